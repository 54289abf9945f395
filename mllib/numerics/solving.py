"""Solving and factorising, with care for columns that differ in scale or depend on one another."""

from collections.abc import Callable

import numpy as np

from mllib.arrays import Floats
from mllib.numerics.matrices import EPSILON, column_norms, nonzero, row_blocks


def invert(H: Floats) -> Floats:
    """H⁻¹ for a positive semi-definite H, whatever the units of its rows and columns."""
    scale = nonzero(np.sqrt(H.diagonal()))
    units = np.outer(scale, scale)
    return np.linalg.inv(H / units + 4 * len(H) * EPSILON * np.eye(len(H))) / units


def qr_triangle(X: Floats, weights: Floats, mean: Floats | None) -> Floats:
    """R in the QR factorisation of the weighted rows, centred if `mean` is given.

    RᵀR is the covariance, but R is found without squaring X, which would lose half the digits.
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


def scaled_svd(R: Floats, mean: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """U, s, Vᵀ and `size` with R = U diag(s) Vᵀ diag(size), less directions that are only rounding.

    A number's rounding error goes with its size, so each column is measured against its own size
    before centring. A small column beside a huge one is then never mistaken for noise.
    """
    size = nonzero(np.hypot(column_norms(R), mean))
    U, s, Vt = np.linalg.svd(R / size, full_matrices=False)
    keep = s > 100 * EPSILON * np.sqrt(R.shape[1])
    return U[:, keep], s[keep], Vt[keep], size


def row_basis(X: Floats) -> Floats:
    """n orthonormal columns that span the n rows of a wide X.

    A penalised θ lies in that span: any other part would add to the penalty and change no score.
    """
    order = np.argsort(-column_norms(X))  # large columns first, or they would swamp the small
    return np.linalg.qr(X[:, order].T).Q[np.argsort(order)]


def conjugate_gradients(
    times_H: Callable[[Floats], Floats],
    precondition: Callable[[Floats], Floats],
    b: Floats,
    reduction: float,
    max_iter: int,
) -> tuple[Floats, bool]:
    """Solve Hx = b from products with H alone. `precondition` is a cheap likeness of H⁻¹.

    Gives x, and whether the residual's squared size fell to `reduction` times its start.
    """
    x, residual = np.zeros_like(b), b.copy()
    direction = precondition(residual)
    size = start = np.vdot(residual, direction)
    for _ in range(max_iter):
        if size <= reduction * start:
            return x, True
        product = times_H(direction)
        if (curvature := np.vdot(direction, product)) <= 0:
            break
        x += size / curvature * direction
        residual -= size / curvature * product
        z = precondition(residual)
        previous, size = size, np.vdot(residual, z)
        direction = z + size / previous * direction
    return x, False
