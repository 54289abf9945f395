"""Sums over rows that stay accurate whatever the columns' offsets and scales.

A long table is read in blocks of rows, so that it is never copied whole.
"""

import numpy as np

from mllib.arrays import Floats
from mllib.numerics.quick import SORT

BLOCK_SIZE = 2**15  # numbers
EPSILON = float(np.finfo(np.float64).eps)


def row_blocks(n: int, width: int, at_least: int = 1) -> list[slice]:
    """Slices that cover n rows, each with about `BLOCK_SIZE` numbers."""
    rows = max(BLOCK_SIZE // max(width, 1), at_least)
    return [slice(start, start + rows) for start in range(0, n, rows)]


def nonzero(scale: Floats) -> Floats:
    """A scale that is safe to divide by: 1 in place of 0."""
    return scale + (scale == 0)


def rough_medians(X: Floats) -> Floats:
    """Each column's median over up to 64 evenly spaced rows. It is one of the column's values."""
    sample = np.sort(X[:: len(X) // 64 + 1], axis=0, kind=SORT)
    return sample[len(sample) // 2]


def column_means(X: Floats, weights: Floats) -> Floats:
    """Σᵢ wᵢxᵢ, for weights that sum to 1. A constant column's mean is exactly its value."""
    anchor = X[weights.argmax()]
    blocks = row_blocks(len(X), X.shape[1], at_least=8)
    return anchor + sum(weights[rows] @ (X[rows] - anchor) for rows in blocks)


def column_norms(A: Floats) -> Floats:
    """√Σᵢ Aᵢⱼ², even where the squares would overflow or vanish."""
    with np.errstate(over="ignore"):
        norms = np.sqrt(np.einsum("ij,ij->j", A, A))
    if (extreme := (norms < 1e-140) | (norms > 1e140)).any():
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
        offsets = X[:, extreme] - centre[extreme]
        spreads[extreme] = column_norms(offsets * np.sqrt(weights)[:, None])
    return spreads


def gram(X: Floats, weights: Floats, centre: Floats | None = None) -> Floats:
    """Σᵢ wᵢ xᵢxᵢᵀ = XᵀWX, with any `centre` taken off each row first.

    About the mean, with weights that sum to 1, it is the covariance matrix.
    """
    n, d = X.shape
    if n * d * d < 10**5:  # small enough to need no blocks
        Z = X if centre is None else X - centre
        return (Z.T * weights) @ Z
    total, roots = np.zeros((d, d)), np.sqrt(weights)[:, None]
    for rows in row_blocks(n, d, at_least=2 * d):
        block = (X[rows] if centre is None else X[rows] - centre) * roots[rows]
        total += block.T @ block
    return total
