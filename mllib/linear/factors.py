"""Solving and factorising, with care for columns that differ in scale or depend on one another.

`weights` always sum to 1 here.
"""

from collections.abc import Callable

import numpy as np

from mllib.arrays import Floats
from mllib.linear.matrices import EPSILON, column_norms, nonzero, row_blocks

MANY_COLUMNS = 20  # with fewer, QR is as quick as looking for redundant ones


def unit_diagonal(H: Floats) -> tuple[Floats, Floats]:
    """C and s with H = diag(s) C diag(s): C is H without the columns' units."""
    scale = nonzero(np.sqrt(H.diagonal()))
    return H / scale / scale[:, None], scale


def solve_symmetric(H: Floats, b: Floats) -> Floats:
    """H⁻¹b for a positive semi-definite H, with a nudge the size of rounding if it is singular."""
    C, scale = unit_diagonal(H)
    C.flat[:: len(C) + 1] = 1 + 4 * len(C) * EPSILON
    x: Floats = (np.linalg.solve(C, (b.T / scale).T).T / scale).T
    return x


def is_well_conditioned(covariance: Floats, mean: Floats) -> bool:
    """Whether solving with this covariance keeps about ten digits."""
    variance = covariance.diagonal()
    if not ((variance > 1e-280) & (variance < 1e280)).all():
        return False
    if (np.sqrt(variance) < 1e-10 * np.abs(mean)).any():  # it may be nothing but rounding
        return False
    try:  # succeeds only if every eigenvalue of the correlation matrix is above 1e-5
        np.linalg.cholesky(covariance - np.diag(1e-5 * variance))
    except np.linalg.LinAlgError:
        return False
    return True


def triangle(X: Floats, weights: Floats, mean: Floats | None) -> Floats:
    """R in the QR factorisation of the weighted rows, centred if `mean` is given.

    RᵀR is the covariance, but R is found without squaring the condition number.
    """
    n, d = X.shape
    R = np.empty((0, d + (mean is not None)))
    for rows in row_blocks(n, d, at_least=8 * d):
        block = X[rows]
        if mean is not None:  # a column of ones takes out what rounding left of the mean
            block = np.column_stack([np.ones(len(block)), block - mean])
        stack = np.vstack([R, block * np.sqrt(weights[rows, None])])
        R = np.asarray(np.linalg.qr(stack, mode="r"))
    return R if mean is None else R[1:, 1:]


def rounding_level(d: int) -> float:
    """The most that rounding leaves of a combination of d columns of size 1 that should be 0."""
    return float(100 * EPSILON * d**0.5)


def reliable_svd(R: Floats, mean: Floats | None) -> tuple[Floats, Floats, Floats, Floats]:
    """U, s, Vᵀ and `size` with R = U diag(s) Vᵀ diag(size), less directions that are only rounding.

    A number's rounding error goes with its size, so each column is measured against its own size
    before centring. A small column beside a huge one is then never mistaken for noise.
    """
    size = nonzero(np.hypot(column_norms(R), 0 if mean is None else mean))
    U, s, Vt = np.linalg.svd(R / size, full_matrices=False)
    keep = s > rounding_level(R.shape[1])
    return U[:, keep], s[keep], Vt[keep], size


def row_space(X: Floats, ridge: float) -> tuple[Floats, Callable[[Floats], Floats]]:
    """A wide table in as many columns as it has rows: Z with X = Z Qᵀ, and the map φ ↦ Qφ.

    Q is orthonormal, so a penalty on φ is the same penalty on Qφ. Z is the Cholesky factor of XXᵀ
    if rounding in XXᵀ is negligible beside the `ridge` that the fit adds to it; else QR finds it.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        kernel = X @ X.T
    rounding = 8 * EPSILON * kernel.trace()
    if 1e-280 < rounding < 1e-7 * ridge:
        Z = np.linalg.cholesky(kernel + rounding * np.eye(len(X)))
        return Z, lambda phi: _back_substitute(Z, phi) @ X
    order = np.argsort(-column_norms(X))  # large columns first, or they would swamp the small
    Q, R = np.linalg.qr(X[:, order].T)
    return R.T, lambda phi: (phi @ Q.T)[..., np.argsort(order)]


def _back_substitute(L: Floats, b: Floats) -> Floats:
    """bL⁻¹ for a lower triangular L, some columns at a time from the last."""
    x = np.zeros_like(b)
    for start in reversed(range(0, len(L), 64)):
        some = slice(start, start + 64)
        x[..., some] = np.linalg.solve(L[some, some].T, (b[..., some] - x @ L[:, some]).T).T
    return x


def interpolator(centred: Floats, mean: Floats | None) -> Callable[[Floats], Floats] | None:
    """y ↦ Xᵀ(XXᵀ)⁻¹y, the shortest slopes that fit every row of a wide X exactly.

    If X has had its `mean` taken off, y must sum to 0 too. None if XXᵀ is not well conditioned.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        kernel = centred @ centred.T
        if mean is not None:  # centred rows sum to 0; fill in that direction, which y lacks
            kernel += kernel.trace() / kernel.size
    if not is_well_conditioned(
        kernel, np.zeros(1) if mean is None else column_norms(mean[:, None])
    ):
        return None
    return lambda y: solve_symmetric(kernel, y.T).T @ centred


def pin_redundancies(X: Floats, weights: Floats, mean: Floats, H: Floats) -> tuple[Floats, Floats]:
    """H + NNᵀ, and columns N with (X − mean) N = 0, as a full set of one-hot columns has.

    Solving with H + NNᵀ gives the fit that has no part along N, which is the shortest. H only
    suggests the directions, since it cannot tell small from zero: the rows must confirm each.
    """
    C, scale = unit_diagonal(H)
    values, vectors = np.linalg.eigh(C)
    flat = vectors[:, values < 1e-10]
    takes_part = np.abs(flat).max(axis=1, initial=0) > 1e-13
    N = flat * (takes_part / scale)[:, None]
    left, faint = np.zeros(N.shape[1]), H.diagonal() < 1e-280
    for rows in row_blocks(len(X), len(H), at_least=256):
        centred = X[rows] - mean
        left += weights[rows] @ (centred @ N) ** 2
        if centred[:, faint].any():  # too small to square, so H is blind to it
            return H, N[:, :0]
    N = N[:, left <= rounding_level(len(H)) ** 2]
    N /= column_norms(N / scale[:, None])
    return H + N @ N.T, N


def pivots(N: Floats) -> list[int]:
    """As many rows of N as it has columns, each as far as can be from the span of those before."""
    chosen = []
    for _ in range(N.shape[1]):
        chosen.append(int(np.vecdot(N, N).argmax()))
        row = N[chosen[-1]]
        N = N - np.outer(N @ row, row / (row @ row))
    return chosen
