"""Mixing and unmixing: how non-Gaussian and how likely each rotation is, and what FastICA finds."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from mllib.arrays import Data, Floats
from mllib.cache import cached, final
from mllib.course.common.sweep import Sweep, sweep
from mllib.datasets.dataset import rotation
from mllib.numerics.matrices import row_blocks
from mllib.unsupervised.ica import fastica, whiten

KINDS = {"Uniform": "uniform", "Laplace": "laplace", "Gaussian": "gaussian"}
MIXING = np.array([[1, 0.4], [0.3, 0.6]])
ANGLES = np.arange(181)  # in degrees
SAMPLES = 20


class Mixed(NamedTuple):
    S: Floats  # the sources
    X: Floats  # their mixtures
    Z: Floats  # the mixtures, whitened
    K: Floats  # the whitening matrix


def draw(kind: str, n: int, rng: np.random.Generator) -> Floats:
    """A source with mean 0 and variance 1."""
    if kind == "uniform":
        return rng.uniform(-np.sqrt(3), np.sqrt(3), n)
    return rng.laplace(0, np.sqrt(0.5), n) if kind == "laplace" else rng.normal(size=n)


def mixed(kinds: Sequence[str], n: int = 2000, seed: int = 0) -> Mixed:
    rng = np.random.default_rng(seed)
    S = np.column_stack([draw(kind, n, rng) for kind in kinds])
    X = S @ MIXING.T
    return Mixed(S, X, *whiten(X))


def unmixing(degrees: float) -> Floats:
    """The rotation W whose first row points at this angle."""
    return rotation(degrees).T


def by_angle(measure: Callable[[Floats], Floats], Z: Floats) -> Floats:
    """For each of ANGLES, the sum of both outputs' `measure`. Output 2 is 90° beyond output 1."""
    radians = np.radians(np.arange(180))
    W = np.column_stack([np.cos(radians), np.sin(radians)])
    values = np.concatenate([measure(W[some] @ Z.T) for some in row_blocks(len(W), len(Z))])
    return values[ANGLES % 180] + values[(ANGLES + 90) % 180]


def excess_kurtosis(y: Floats) -> Floats:
    """E[y⁴] / E[y²]² − 3 along the last axis, for values whose mean is 0."""
    squares = y * y
    return np.mean(squares * squares, axis=-1) / np.mean(squares, axis=-1) ** 2 - 3


@cached()
def non_gaussianity(kinds: tuple[str, str], n: int, seed: int) -> Floats:
    """For each of ANGLES, the mean of the two outputs' |excess kurtosis|."""
    return by_angle(lambda y: np.abs(excess_kurtosis(y)), mixed(kinds, n, seed).Z) / 2


def correlations(S: Floats, Y: Floats) -> Floats:
    """|correlation| of each source with its own column of Y, when they are paired at their best."""
    d = S.shape[1]
    table = np.abs(np.corrcoef(S.T, Y.T)[:d, d:])
    return max((table[range(d), order] for order in permutations(range(d))), key=np.sum)


@cached(4 * SAMPLES)
def recover(kinds: tuple[str, str], n: int, seed: int) -> tuple[Floats, float]:
    """FastICA's W after at most 50 updates, and the lower of its two `correlations`."""
    S, _, Z, _ = mixed(kinds, n, seed)
    start = unmixing(np.random.default_rng([seed, 1]).uniform(0, 180))
    W = final(fastica(Z, start, tol=1e-8, max_iter=50)).W
    return W, float(correlations(S, Z @ W.T).min())


def recoveries(kinds: tuple[str, str], n: int) -> Iterator[Sweep]:
    return sweep(lambda seed: recover(kinds, n, seed)[1], range(SAMPLES))


def log_logistic_density(s: Floats) -> Floats:
    """log σ′(s), where σ′ = σ(1 − σ). It is symmetric, and this form cannot overflow."""
    t = -np.abs(s)
    return t - 2 * np.log1p(np.exp(t))


def likelihood_terms(Z: Floats, W: Floats) -> tuple[float, float]:
    """The mean log-likelihood is the sum of two terms: the mean of Σⱼ log σ′(wⱼᵀz), log |det W|."""
    return float(log_logistic_density(W @ Z.T).sum() / len(Z)), float(np.linalg.slogdet(W)[1])


def likelihood_by_angle(Z: Floats, scale: float) -> Floats:
    """For each of ANGLES, the mean log-likelihood of W = scale × rotation."""
    density_term = by_angle(lambda y: log_logistic_density(y).mean(axis=1), scale * Z)
    return density_term + 2 * np.log(scale)


def linear_map_density(source_density: float, A: Data) -> float:
    """The density of x = As, from the density of s at s = A⁻¹x."""
    return float(source_density * abs(np.linalg.det(np.linalg.inv(A))))


def turns(path: Sequence[Floats]) -> Floats:
    """The degrees by which each update turns W's first row. w and −w are the same direction."""
    angles = np.degrees([np.arctan2(W[0, 1], W[0, 0]) for W in path])
    return np.abs((np.diff(angles) + 90) % 180 - 90)
