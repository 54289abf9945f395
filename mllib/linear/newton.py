"""Damped Newton's method, also called iteratively reweighted least squares, for every family."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mllib.arrays import Floats
from mllib.linear.matrices import nonzero, solve_symmetric
from mllib.linear.objective import Objective

ALWAYS_EXACT = 64  # parameters; up to here every step is the textbook one
NEVER_EXACT = 2500  # beyond this the Hessian would take too much memory

Outcome = Literal["converged", "no optimum", "stopped"]


def newton_step(J: Objective, eta: Floats, gradient: Floats) -> Floats:
    """Δ = −H⁻¹∇J: the jump to the bottom of the quadratic that matches J here."""
    H = pin_common_shift(J.hessian(eta), len(eta))
    return -solve_symmetric(H, gradient.ravel()).reshape(gradient.shape)


def damp(cost_at: Callable[[float], float], cost: float, slope: float) -> tuple[float, float]:
    """Halve the step t until J falls by a fair part of what its slope promised. Returns t and J."""
    t = 1.0
    while t > 1e-30:
        if (new_cost := cost_at(t)) <= cost + 1e-4 * t * slope:
            return t, new_cost
        t /= 2
    return 0.0, cost


def pin_common_shift(H: Floats, K: int) -> Floats:
    """Adding one vector to every class's θ leaves softmax alone. Give that direction curvature."""
    if K > 1:
        p = len(H) // K
        j = np.arange(p)
        H.reshape(K, p, K, p)[:, j, :, j] += H.diagonal().reshape(K, p).min(axis=0)[:, None, None]
    return H


@dataclass(frozen=True)
class Newton:
    thetas: list[Floats]
    costs: list[float]
    eta: Floats
    outcome: Outcome


def minimise(J: Objective, theta: Floats, *, max_iter: int, tol: float) -> Newton:
    """Take damped Newton steps from θ until one would improve J by less than tol² of itself.

    Where no optimum exists J flattens out too, but each step still moves some score by about 1,
    whereas near an optimum the steps vanish. That tells the two apart.
    """
    eta = J.scores(theta)
    thetas, costs = [theta], [J.cost(theta, eta)]
    can_escape = not J.penalty.any() and J.family.name != "gaussian"
    flat = (1e-10 if can_escape else 1e-15) * min(costs[0], 1.0)
    directions = _Directions(J)
    for _ in range(max_iter):
        gradient = J.gradient(theta, eta)
        step = directions.find(eta, gradient, costs[-1])
        change, promised = J.scores(step), -float(np.vdot(gradient, step))
        settled = J.family.name == "gaussian" or np.abs(change).max() < 0.1

        def cost_at(t: float, at: tuple[Floats, ...] = (theta, step, eta, change)) -> float:
            return J.cost(at[0] + t * at[1], at[2] + t * at[3])

        done = promised <= flat or (settled and promised <= tol**2 * costs[-1])
        t, cost = (1.0, cost_at(1.0)) if done and settled else damp(cost_at, costs[-1], -promised)
        stalled = cost >= costs[-1]
        theta, eta = theta + t * step, eta + t * change
        thetas.append(theta)
        costs.append(cost)
        if done or stalled:
            if not (done or settled or promised < 1e-12):
                break
            escaping = can_escape and not settled
            return Newton(thetas, costs, eta, "no optimum" if escaping else "converged")
    return Newton(thetas, costs, eta, "stopped")


class _Directions:
    """Solves HΔ = −∇J by the cheaper way.

    With many parameters, conjugate gradients usually need only a few products with H. Once they
    have cost as much as forming H would, the problem is a hard one and later steps are exact.
    """

    def __init__(self, J: Objective) -> None:
        self.J = J
        K, (n, p) = len(J.y), J.X.shape
        P = K * p
        self.exact, self.affordable = P <= ALWAYS_EXACT, P <= NEVER_EXACT
        product_cost = n * p * (4 * K + 12) + 100 * n * K + 500_000
        self.budget = (n * P**2 + P**3) // product_cost if self.affordable else 500

    def find(self, eta: Floats, gradient: Floats, cost: float) -> Floats:
        if not self.exact and self.budget >= 8:
            step, solved = conjugate_gradients(self.J, eta, gradient, cost, self.budget)
            if solved or not self.affordable:
                return step
            self.exact = True
        return newton_step(self.J, eta, gradient)


def conjugate_gradients(
    J: Objective, eta: Floats, gradient: Floats, cost: float, budget: int
) -> tuple[Floats, bool]:
    """Roughly the Newton step, closer as the optimum nears; and whether `budget` sufficed."""
    times_hessian, diagonal = J.hessian_product(eta), nonzero(J.hessian_diagonal(eta))

    def precondition(residual: Floats) -> Floats:
        z = residual / diagonal
        if len(z) > 1:  # stay among the θ that sum to zero over the classes
            z -= z.sum(axis=0) / (1 / diagonal).sum(axis=0) / diagonal
        return z

    step, residual = np.zeros_like(gradient), -gradient
    direction = precondition(residual)
    size = float(np.vdot(residual, direction))
    goal = size * min(0.03, max(size / cost, 0) ** 0.5) if cost > 0 else size
    for _ in range(budget):
        if size <= goal:
            break
        pushed = times_hessian(direction)
        if (curvature := float(np.vdot(direction, pushed))) <= 0:
            break
        step += size / curvature * direction
        residual -= size / curvature * pushed
        z = precondition(residual)
        previous, size = size, float(np.vdot(residual, z))
        direction = z + size / previous * direction
    return step, size <= goal
