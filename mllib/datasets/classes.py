"""Classes in the plane.

Where a boundary cuts a filled square, `noise` is the share of labels that are flipped. Where
points gather round curves or centres, it is the standard deviation of their scatter.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from mllib.arrays import Bools, Floats, Ints
from mllib.datasets.dataset import Dataset, Rule, Turning, rotation, synthetic
from mllib.datasets.draws import Draws
from mllib.validation import as_vector, check_int, check_number

Region = Callable[[Floats, Floats], Bools]


def grid16(flip: bool = False) -> Dataset:
    """The points {1, 2, 4, 5}², of class 1 where both exceed 3. `flip` mislabels (2, 2)."""
    X = np.array([(x1, x2) for x1 in (1, 2, 4, 5) for x2 in (1, 2, 4, 5)], dtype=float)
    rule, flipped = _rule(lambda x1, x2: (x1 > 3) & (x2 > 3)), (X == 2).all(axis=1) & bool(flip)
    return synthetic(X, rule(X) ^ flipped, rule, (0, 6), classes=2, flipped=flipped)


def xor() -> Dataset:
    """The corners of the unit square, of class 1 where exactly one coordinate is 1."""
    X, rule = np.array([(0, 0), (0, 1), (1, 0), (1, 1)], dtype=float), _rule(_opposite_sides)
    return synthetic(X, rule(X), rule, (-0.5, 1.5), classes=2)


def wave(n: int = 300, noise: float = 0.1, seed: int = 0) -> Dataset:
    """Class 1 above x₂ = 0.5 + 0.3 sin 2πx₁."""
    return _square(_above_wave, n, noise, seed)


def pocket(n: int = 1000, noise: float = 0, seed: int = 0) -> Dataset:
    """Class 1 inside [0.35, 0.65]², which is 9% of the square."""
    return _square(_in_pocket, n, noise, seed)


def diagonal(n: int = 200, noise: float = 0, seed: int = 0) -> Dataset:
    """Class 1 where x₂ > x₁. Rotation turns only the boundary: at 45° class 1 is x₁ < ½."""
    return _square(np.less, n, noise, seed, turning="boundary")


def circle(n: int = 300, noise: float = 0, seed: int = 0) -> Dataset:
    """Class 1 where x₁² + x₂² < 2/π, which is half of [−1, 1]²."""
    return _square(_in_circle, n, noise, seed, low=-1)


def quadrants(n: int = 200, noise: float = 0.05, seed: int = 0) -> Dataset:
    """Class 1 where x₁ and x₂ lie on different sides of ½."""
    return _square(_opposite_sides, n, noise, seed)


def spirals(n: int = 400, noise: float = 0.05, seed: int = 0) -> Dataset:
    """Two arms: t ~ U[0.1, 1], at radius t and angle 4πt + π·class."""
    return _two_curves(_arm, (0.1, 1), Draws(n, seed), noise, (-1.25, 1.25))


def moons(n: int = 200, noise: float = 0.1, seed: int = 0) -> Dataset:
    """Two interlocking half circles, placed as in scikit-learn's `make_moons`."""
    return _two_curves(_moon, (0, np.pi), Draws(n, seed), noise, [(-1.5, 2.5), (-1.75, 2.25)])


def blobs(
    n: int = 300,
    noise: float = 0.7,
    seed: int = 0,
    *,
    groups: int = 3,
    spread: float | Sequence[float] = 1,
    sizes: float | Sequence[float] = 1,
) -> Dataset:
    """Round Gaussian groups, centred on a ring of radius 3. The truth is the likeliest group.

    Group k has standard deviation noise·spread[k], and points in proportion to sizes[k].
    """
    groups, draw = check_int("groups", groups, 2, 6), Draws(n, seed)
    centres = 3 * _unit(np.pi / 4 + 2 * np.pi * np.arange(groups) / groups)
    sd = check_number("noise", noise) * _per_group("spread", spread, groups)
    weights = _per_group("sizes", sizes, groups)

    def likeliest(X: Floats) -> Ints:
        variance = np.maximum(sd**2, 1e-12)
        distance2 = ((X[:, None] - centres) ** 2).sum(axis=2)
        return (np.log(weights / variance) - distance2 / (2 * variance)).argmax(axis=1)

    # The i-th point of group k is due at time (i + ½)/weight: every prefix is in proportion.
    due = (np.arange(draw.n) + 0.5) / weights[:, None]
    y = due.ravel().argsort(kind="stable")[: draw.n] // draw.n
    X = centres[y] + sd[y, None] * draw.cloud(2)
    return synthetic(X, y, likeliest, (-6, 6), classes=groups, turning="disc")


def tilted_cloud(n: int = 200, noise: float = 0.6, seed: int = 0, *, angle: float = 30) -> Dataset:
    """A Gaussian with standard deviation 2 along the direction `angle`, and `noise` across it.

    The class is the side of the long axis: the very thing that the first component discards.
    """
    R = rotation(check_number("angle", angle, -math.inf, ends="()"))
    X = (Draws(n, seed).cloud(2) * [2, check_number("noise", noise)]) @ R.T
    rule = _rule(lambda x1, x2: x1 * R[0, 1] + x2 * R[1, 1] > 1e-12)
    return synthetic(X, rule(X), rule, (-7, 7), classes=2, turning="disc")


def _opposite_sides(x1: Floats, x2: Floats) -> Bools:
    return (x1 > 0.5) ^ (x2 > 0.5)


def _above_wave(x1: Floats, x2: Floats) -> Bools:
    return x2 > 0.5 + 0.3 * np.sin(2 * np.pi * x1)


def _in_pocket(x1: Floats, x2: Floats) -> Bools:
    return (np.minimum(x1, x2) >= 0.35) & (np.maximum(x1, x2) <= 0.65)


def _in_circle(x1: Floats, x2: Floats) -> Bools:
    return x1**2 + x2**2 < 2 / np.pi


def _arm(t: Floats, k: Ints) -> Floats:
    return t[:, None] * _unit(4 * np.pi * t + np.pi * k)


def _moon(t: Floats, k: Ints) -> Floats:
    return np.where(k[:, None] == 0, _unit(t), np.array([1, 0.5]) - _unit(t))


@lru_cache(32)  # samples of one shape share their rule, so its boundary is traced once
def _rule(region: Region) -> Rule:
    return lambda X: region(X[:, 0], X[:, 1]).astype(np.intp)


def _unit(angle: Floats) -> Floats:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _square(
    region: Region, n: int, noise: float, seed: int, low: float = 0, turning: Turning = "box"
) -> Dataset:
    """Uniform points in [low, 1]², of class 1 inside `region`, with some labels flipped."""
    draw, rule = Draws(n, seed), _rule(region)
    X, flipped = draw.cube(2, low), draw.chosen("noise", noise)
    y = rule(X) ^ flipped
    return synthetic(X, y, rule, (low, 1), classes=2, flipped=flipped, turning=turning)


def _two_curves(
    curve: Callable[[Floats, Ints], Floats],
    span: tuple[float, float],
    draw: Draws,
    noise: float,
    bounds: object,
) -> Dataset:
    """Points scattered round curve(t, class). The true class is that of the nearer curve."""
    y = np.arange(draw.n) % 2
    X = curve(draw.uniform(*span), y) + check_number("noise", noise) * draw.cloud(2)
    return synthetic(X, y, _nearer(curve, span), bounds, classes=2, turning="disc")


@lru_cache(32)
def _nearer(curve: Callable[[Floats, Ints], Floats], span: tuple[float, float]) -> Rule:
    labels = np.arange(600) % 2
    marks = curve(np.linspace(*span, 300).repeat(2), labels)

    def nearer(X: Floats) -> Ints:
        # ‖x − m‖² = ‖x‖² − 2(x·m − ‖m‖²/2), taken in blocks that stay in cache.
        half_norms = (marks**2).sum(axis=1) / 2
        blocks = np.array_split(X, len(X) // 128 + 1)
        return np.concatenate([labels[(B @ marks.T - half_norms).argmax(axis=1)] for B in blocks])

    return nearer


def _per_group(name: str, values: float | Sequence[float], groups: int) -> Floats:
    numbers = as_vector(np.atleast_1d(values), name=name)
    if len(numbers) not in (1, groups) or numbers.min() <= 0:
        raise ValueError(f"{name} must be one positive number, or {groups} of them; got {values}.")
    return np.broadcast_to(numbers, groups)
