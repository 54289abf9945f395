"""Sums and factorisations that hold up whatever the columns' offsets and scales.

`weights` always sum to 1 here. Tall tables are read in blocks of rows that stay in cache.
"""

from collections.abc import Callable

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


def column_means(X: Floats, weights: Floats | None = None) -> Floats:
    """Summed as offsets from one row, so that a constant column's mean is exactly its value."""
    weights = np.full(len(X), 1 / len(X)) if weights is None else weights
    anchor = X[weights.argmax()]
    mean: Floats = anchor + sum(weights[rows] @ (X[rows] - anchor) for rows in row_blocks(*X.shape))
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


def nonzero(scale: Floats) -> Floats:
    """A scale that is safe to divide by: 1 in place of 0."""
    safe: Floats = scale + (scale == 0)
    return safe


def gram(X: Floats | Design, weights: Floats) -> Floats:
    """Xᵀ diag(weights) X."""
    roots = np.sqrt(weights)[:, None]
    total = np.zeros((X.shape[1], X.shape[1]))
    for rows in row_blocks(len(X), X.shape[1], at_least=2 * X.shape[1]):
        block = X[rows] * roots[rows]
        total += block.T @ block
    return total


def moments(X: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """The mean μ, and the covariance Σᵢ wᵢ (xᵢ − μ)(xᵢ − μ)ᵀ.

    Multiplying before centring would cancel away the digits of data far from the origin. Any point
    near μ avoids that, so equally weighted rows are read only once. The origin may be one.
    """
    n, d = X.shape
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
    return near + offset, products / n - np.outer(offset, offset)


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
        return Z, lambda phi: np.linalg.solve(Z.T, phi.T).T @ X
    order = np.argsort(-column_norms(X))  # large columns first, or they would swamp the small
    Q, R = np.linalg.qr(X[:, order].T)
    return R.T, lambda phi: (phi @ Q.T)[..., np.argsort(order)]
