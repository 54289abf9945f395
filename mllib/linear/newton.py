"""One step of damped Newton's method, also called iteratively reweighted least squares."""

import numpy as np

from mllib.arrays import Floats
from mllib.linear.factors import solve_symmetric
from mllib.linear.objective import Objective


def newton_step(H: Floats, gradient: Floats) -> Floats:
    """Δ = −H⁻¹∇J: the jump to the bottom of the quadratic that matches J here."""
    return -solve_symmetric(H, gradient.ravel()).reshape(gradient.shape)


def damp(
    J: Objective,
    theta: Floats,
    step: Floats,
    eta: Floats,
    change: Floats,
    cost: float,
    promised: float,
) -> tuple[Floats, Floats, float]:
    """Halve the step until J falls by a fair part of what its slope promised; the new θ, η and J.

    `change` is what the step adds to η. A rise in J within rounding is no reason to halve.
    """
    for _ in range(200):
        new_theta, new_eta = theta + step, eta + change
        if (new_cost := J.cost(new_theta, new_eta)) <= cost * (1 + 1e-13) - 1e-4 * promised:
            return new_theta, new_eta, new_cost
        step, change, promised = step / 2, change / 2, promised / 2
    return theta, eta, cost


def balanced(theta: Floats) -> Floats:
    """Softmax sees only differences between classes, so their θ can be made to sum to zero."""
    return theta if len(theta) == 1 else theta - theta.mean(axis=0)


def pin_common_shift(H: Floats, K: int) -> Floats:
    """Adding one vector to every class's θ leaves softmax alone. Give that direction curvature."""
    if K > 1:
        p = len(H) // K
        same_feature = np.einsum("kjlj->klj", H.reshape(K, p, K, p))  # a view
        same_feature += H.diagonal().reshape(K, p).min(axis=0)
    return H
