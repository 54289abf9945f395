"""Conjugate gradients: Newton's step from products with the Hessian, without forming it."""

from collections.abc import Callable

import numpy as np

from mllib.arrays import Floats


def conjugate_gradients(
    times_hessian: Callable[[Floats], Floats],
    diagonal: Floats,
    gradient: Floats,
    cost: float,
    budget: int,
) -> tuple[Floats, int]:
    """Roughly the Newton step, closer as the optimum nears; and how many products it took.

    That is the whole `budget` if it failed. `diagonal` need only resemble the diagonal of H.
    """

    def precondition(residual: Floats) -> Floats:
        z = residual / diagonal
        if len(z) > 1:  # stay among the θ that sum to zero over the classes
            z -= z.sum(axis=0) / (1 / diagonal).sum(axis=0) / diagonal
        return z

    step, residual = np.zeros_like(gradient), -gradient
    direction = precondition(residual)
    size = float(np.vdot(residual, direction))
    goal = size * min(0.03, max(size / cost, 0) ** 0.5) if cost > 0 else size
    goal = max(goal, min(0.03 * size, 1e-12 * cost))  # no finer than the answer can use
    for used in range(budget):
        if size <= goal:
            return step, used
        pushed = times_hessian(direction)
        if (curvature := float(np.vdot(direction, pushed))) <= 0:
            break
        step += size / curvature * direction
        residual -= size / curvature * pushed
        z = precondition(residual)
        previous, size = size, float(np.vdot(residual, z))
        direction = z + size / previous * direction
    return step, budget
