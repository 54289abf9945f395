"""Sums over rows that hold up whatever the columns' offsets and scales.

`weights` always sum to 1 here. Tall tables are read in blocks of rows that stay in cache.
"""

import numpy as np

from mllib.arrays import Floats
from mllib.linear.design import Design

BLOCK_SIZE = 2**15  # numbers
LARGE = 2**20  # numbers; a smaller table is cheap to copy
EPSILON = float(np.finfo(np.float64).eps)


def row_blocks(n: int, width: int, at_least: int = 1) -> list[slice]:
    rows = max(BLOCK_SIZE // max(width, 1), at_least)
    if 0 < n <= rows:
        return [slice(0, n)]
    return [slice(start, start + rows) for start in range(0, n, rows)]


def sample_rows(X: Floats) -> Floats:
    """Up to about a thousand rows, evenly spaced."""
    return X[:: len(X) // 1000 + 1]


def few_rows(X: Floats) -> Floats:
    """A sample that is cheap to sort: the wider the table, the fewer its rows, down to about 40."""
    sample = sample_rows(X)
    return sample[:: max(1, min(len(sample) // 40, sample.size // 2**14))]


def column_means(X: Floats, weights: Floats | None = None) -> Floats:
    """Summed as offsets from one row, so that a constant column's mean is exactly its value."""
    weights = np.full(len(X), 1 / len(X)) if weights is None else weights
    anchor = X[weights.argmax()]
    blocks = row_blocks(len(X), X.shape[1], at_least=8)
    mean: Floats = anchor + sum(weights[rows] @ (X[rows] - anchor) for rows in blocks)
    return mean


def spares_centring(X: Floats, centre: Floats, spreads: float) -> bool:
    """Whether X is large, and each column's centre lies within so many of its spreads of 0."""
    if X.size < LARGE or not (X.flags.c_contiguous or X.flags.f_contiguous):
        return False
    spread = np.median(np.abs(X[:: len(X) // 64 + 1] - centre), axis=0)
    return bool((np.abs(centre) <= spreads * spread).all())


def column_norms(A: Floats) -> Floats:
    """√Σᵢ Aᵢⱼ², even where the squares would overflow or vanish."""
    with np.errstate(over="ignore"):
        norms: Floats = np.sqrt(np.einsum("ij,ij->j", A, A))
    extreme = (norms < 1e-140) | (norms > 1e140)
    if extreme.any():
        norms[extreme] = np.hypot.reduce(A[:, extreme], axis=0, initial=0)
    return norms


def column_spreads(X: Floats, weights: Floats, centre: Floats) -> Floats:
    """√Σᵢ wᵢ (xᵢⱼ − centreⱼ)², even where the squares would overflow or vanish."""
    variances = np.zeros(X.shape[1])
    with np.errstate(over="ignore", invalid="ignore"):
        for rows in row_blocks(len(X), X.shape[1], at_least=8):
            offsets = X[rows] - centre
            variances += weights[rows] @ np.square(offsets, out=offsets)
    spreads = np.sqrt(variances)
    if (extreme := ~((spreads > 1e-140) & (spreads < 1e140))).any():
        spreads[extreme] = column_norms(
            (X[:, extreme] - centre[extreme]) * np.sqrt(weights)[:, None]
        )
    return spreads


def nonzero(scale: Floats) -> Floats:
    """A scale that is safe to divide by: 1 in place of 0."""
    safe: Floats = scale + (scale == 0)
    return safe


def gram(X: Floats | Design, weights: Floats) -> Floats:
    """Xᵀ diag(weights) X."""
    if isinstance(X, Design) and np.ptp(weights) == 0:  # then the rows need no copying
        mean, covariance = moments(X.X)
        centre = np.r_[X.fit_intercept, mean - X.shift]
        products: Floats = np.pad(covariance, (1, 0)) + np.outer(centre, centre)
        return float(weights.sum()) * products
    total = np.zeros((X.shape[1], X.shape[1]))
    for rows in row_blocks(len(X), X.shape[1], at_least=2 * X.shape[1]):
        block = X[rows] * np.sqrt(weights[rows, None])
        total += block.T @ block
    return total


def moments(X: Floats, weights: Floats | None = None, centre: bool = True) -> tuple[Floats, Floats]:
    """The mean μ, and the covariance Σᵢ wᵢ (xᵢ − μ)(xᵢ − μ)ᵀ. Unless `centre`, μ is taken as 0.

    Multiplying before centring would cancel away the digits of data far from the origin. Any point
    near μ avoids that, so equally weighted rows are read only once. The origin may be one.
    """
    n, d = X.shape
    if weights is not None and np.ptp(weights) == 0:
        weights = None
    near = column_means(sample_rows(X)) if weights is None else column_means(X, weights)
    roots = np.ones(n) if weights is None else np.sqrt(n * weights)
    as_given = weights is None and spares_centring(X, near, spreads=3)
    near *= not as_given
    offset, products = np.zeros(d), np.zeros((d, d))
    for rows in row_blocks(n, d, at_least=2 * d):
        block = X[rows] if as_given else X[rows] - near
        if weights is not None:
            block *= roots[rows, None]
        offset += roots[rows] @ block
        products += block.T @ block
    offset /= n
    mean, covariance = near + offset, products / n - np.outer(offset, offset)
    return (mean, covariance) if centre else (np.zeros(d), covariance + np.outer(mean, mean))
