"""A sample, with what a figure needs to know about where it came from."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mllib.arrays import Array, Bools, Data, Floats
from mllib.validation import as_matrix, check_number

Rule = Callable[[Floats], Array]
Turning = Literal["box", "disc", "boundary"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset:
    """`X, y = dataset` unpacks it. Its arrays are read-only, so it is safe to cache and share."""

    X: Floats
    """Shape (n, d), also when d = 1."""
    y: Array
    """Shape (n,): numbers, or classes 0, ..., k − 1."""
    bounds: Floats
    """Shape (d, 2): where to put each axis's ends, whatever the seed, size and noise."""
    flipped: Bools
    """Shape (n,): the rows whose label was flipped, or that were made outliers."""
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...] = ()
    """Empty where y is a number."""
    target_name: str = "y"
    rule: Rule | None = None
    """The function behind `truth`. Real data has none."""
    turning: Turning = "box"
    """What `rotated` turns: points that fill a box or a disc, or the boundary alone."""

    def __post_init__(self) -> None:
        for name in ("X", "y", "bounds", "flipped"):
            frozen = np.array(getattr(self, name))
            frozen.flags.writeable = False
            object.__setattr__(self, name, frozen)

    def __iter__(self) -> Iterator[Array]:
        return iter((self.X, self.y))

    def __repr__(self) -> str:
        target = f"{len(self.class_names)} classes" if self.class_names else "numeric target"
        return f"<Dataset: {len(self.X)} rows x {self.X.shape[1]} features, {target}>"

    def truth(self, X: Data) -> Array:
        """The function without its noise, or the true class, at any points."""
        if self.rule is None:
            raise ValueError("Nobody knows the true function behind this data set.")
        points = as_matrix(X)
        if points.shape[1] != self.X.shape[1]:
            raise ValueError(
                f"X has {points.shape[1]} features, but this data set has {self.X.shape[1]}."
            )
        return self.rule(points)

    def rotated(self, degrees: float) -> "Dataset":
        """The data and its truth, turned anticlockwise about the centre of `bounds`.

        A box needs more room for its corners, and gets the same room at every angle but 0.
        """
        if self.X.shape[1] != 2:
            raise ValueError(f"Only 2 features can be rotated; there are {self.X.shape[1]}.")
        if check_number("degrees", degrees, -math.inf, ends="()") == 0:
            return self
        centre, R, rule = self.bounds.mean(axis=1), rotation(degrees), self.rule
        turned = replace(self, rule=rule and (lambda X: rule((X - centre) @ R + centre)))
        if self.turning == "boundary":
            return replace(turned, y=turned.truth(self.X) ^ self.flipped)
        turned = replace(turned, X=(self.X - centre) @ R.T + centre)
        if self.turning == "disc":
            return turned
        radius = np.linalg.norm(self.bounds[:, 1] - centre)
        return replace(turned, bounds=centre[:, None] + [-radius, radius], turning="disc")


def grid(bounds: Data, size: int = 100) -> tuple[Floats, Floats]:
    """The centres of size x size cells that cover `bounds`, as (xs, ys)."""
    (left, right), (bottom, top) = bounds
    centres = (np.arange(size) + 0.5) / size
    return left + (right - left) * centres, bottom + (top - bottom) * centres


def rotation(degrees: float) -> Floats:
    """The matrix that turns a column vector anticlockwise."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]]).round(15)  # a quarter turn is exact


def synthetic(
    X: Floats,
    y: Array,
    rule: Rule,
    bounds: Data,
    *,
    classes: int = 0,
    flipped: Bools | None = None,
    turning: Turning = "box",
) -> Dataset:
    """A data set with features x₁, x₂, ... and numbered classes. One pair of bounds serves all."""
    n, d = X.shape
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    return Dataset(
        X=X,
        y=y,
        rule=rule,
        bounds=np.broadcast_to(np.asarray(bounds, dtype=float), (d, 2)),
        flipped=np.zeros(n, dtype=bool) if flipped is None else flipped,
        feature_names=tuple(f"x{j + 1}".translate(subscripts) if d > 1 else "x" for j in range(d)),
        class_names=tuple(f"class {k}" for k in range(classes)),
        turning=turning,
    )
