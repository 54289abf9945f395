"""The Newton step for many parameters: by conjugate gradients, without forming the Hessian H."""

from typing import TYPE_CHECKING

import numpy as np

from mllib.arrays import Floats
from mllib.numerics.matrices import nonzero, row_blocks
from mllib.numerics.solving import conjugate_gradients

if TYPE_CHECKING:
    from mllib.linear.newton import Objective

FEW_PARAMETERS = 64  # up to here, every step is the exact one
MAX_HESSIAN = 2500  # parameters; a larger H would take too much memory


def product_budget(J: "Objective") -> int:
    """How many products with H cost as much as one exact step; 0 if that step is the better way."""
    K, (n, p) = len(J.y), J.X.shape
    P = K * p
    if P > MAX_HESSIAN:
        return 500
    budget = (n * P**2 + P**3) // (n * p * (4 * K + 12) + 100 * n * K + 500_000)
    return budget if budget >= 4 else 0


def hessian_free_step(
    J: "Objective", eta: Floats, gradient: Floats, cost: float, budget: int
) -> tuple[Floats, bool]:
    """Roughly −H⁻¹∇J, and whether `budget` products with H were enough to find it."""
    is_softmax = len(eta) > 1
    variance = J.family.variance(eta)
    diagonal = np.tile(J.penalty, (len(eta), 1))
    for rows in row_blocks(len(J.weights), len(J.penalty), at_least=64):
        diagonal += (J.weights[rows] * variance[:, rows]) @ J.X[rows] ** 2
    diagonal = nonzero(diagonal)
    curvature = J.family.mean(eta) if is_softmax else variance

    def times_H(v: Floats) -> Floats:
        """Hv = Σᵢ wᵢ a″(ηᵢ) (vᵀxᵢ) xᵢ + λv. For a softmax, a″ is diag(h) − hhᵀ."""
        change = v @ J.X.T
        if is_softmax:
            change -= np.einsum("kn,kn->n", curvature, change)
        change *= curvature
        change *= J.weights
        return change @ J.X + J.penalty * v

    def precondition(residual: Floats) -> Floats:
        z = residual / diagonal
        if is_softmax:  # stay among the θ that sum to zero over the classes
            z -= z.sum(axis=0) / (1 / diagonal).sum(axis=0) / diagonal
        return z

    # Solve more closely as the optimum nears, but no more closely than J can show.
    left = max(np.vdot(gradient, precondition(gradient)) / cost, 1e-12) if cost > 0 else 1e-12
    reduction = min(0.03, max(left**0.5, 1e-12 / left))
    return conjugate_gradients(times_H, precondition, -gradient, reduction, budget)
