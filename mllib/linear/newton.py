"""Damped Newton's method, also called iteratively reweighted least squares, for every family."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mllib.arrays import Floats
from mllib.linear.families import Bernoulli, Gaussian
from mllib.linear.matrices import nonzero, solve_symmetric
from mllib.linear.objective import Objective

ALWAYS_EXACT = 64  # parameters; up to here every step is the textbook one
NEVER_EXACT = 2500  # beyond this the Hessian would take too much memory
COSTLY = 5e7  # multiply-adds in one Hessian
STALE = 15  # products in one step, after which the diagonal of H is worked out afresh

Outcome = Literal["converged", "no optimum", "stopped"]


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
    theta = balanced(theta)
    eta = J.scores(theta)
    thetas, costs = [theta], [J.cost(theta, eta)]
    quadratic = isinstance(J.family, Gaussian)
    can_escape = not quadratic and (not J.penalty.any() or _lacks_an_outcome(J))
    flat = (1e-10 if can_escape else 1e-15) * min(costs[0], 1.0)
    directions = _Directions(J)
    for _ in range(max_iter):
        gradient = J.gradient(theta, eta)
        step = directions.find(eta, gradient, costs[-1])
        change, promised = J.scores(step), -float(np.vdot(gradient, step))
        theta, eta, cost = damp(J, theta, step, eta, change, costs[-1], promised)
        thetas.append(theta)
        costs.append(cost)
        exhausted = promised <= flat or cost >= costs[-2]
        if exhausted or promised <= tol**2 * cost:
            if quadratic or np.abs(change).max() < 0.1:
                return Newton(thetas, costs, eta, "converged")
            if promised <= flat or (exhausted and promised < 1e-12):
                escaping = can_escape and _reach(J, eta, change) > 1e-3
                return Newton(thetas, costs, eta, "no optimum" if escaping else "converged")
            if exhausted:
                break
    return Newton(thetas, costs, eta, "stopped")


def _lacks_an_outcome(J: Objective) -> bool:
    """Then the intercept, which has no penalty, can run away."""
    all_ones = isinstance(J.family, Bernoulli) and J.y.all()
    return J.has_intercept and bool(all_ones or not J.y.any(axis=1).all())


def _reach(J: Objective, eta: Floats, change: Floats) -> float:
    """How far a step moves the scores, averaged over the rows by their part in its gain.

    A far-out row that was decided long ago may move a great deal, but it gains nothing.
    """
    spread = J.family.variance(eta)
    if len(eta) > 1:
        change = change - (J.family.mean(eta) * change).sum(axis=0)
    gains = J.weights * spread * change**2
    return float((gains * np.abs(change)).sum() / gains.sum()) if gains.any() else np.inf


def _can_sample(J: Objective) -> bool:
    return len(J.X) >= max(20_000, 500 * len(J.y) * len(J.penalty)) and bool(J.penalty.any())


def head_start(J: Objective, theta: Floats) -> Floats:
    """On a very long table, start from the fit to every 16th row, which is nearly free."""
    if not _can_sample(J):
        return theta
    X, y, weights = np.asfortranarray(J.X[::16]), J.y[:, ::16].copy(), J.weights[::16]
    sample = Objective(J.family, X, y, weights / weights.sum(), 16 * J.penalty)
    if _lacks_an_outcome(sample):
        return theta
    guess = minimise(sample, theta, max_iter=10, tol=0.05).thetas[-1]
    # The intercept alone sets the scores of θ. Rows unlike the sample can make the guess worse.
    better = J.cost(guess, J.scores(guess)) < J.loss(theta[:, :1] * J.has_intercept)
    return guess if better else theta


class _Directions:
    """Solves HΔ = −∇J by the cheaper way.

    With many parameters, conjugate gradients usually need only a few products with H. Once they
    have cost as much as forming H would, the problem is a hard one and later steps are exact.
    A costly H is used again for as long as it still cuts the error fourfold in a step, and on a
    very long table the first one comes from every 8th row.
    """

    def __init__(self, J: Objective) -> None:
        self.J = J
        K, (n, p) = len(J.y), J.X.shape
        P = K * p
        self.reuses = n * P**2 > COSTLY and bool(J.penalty.any())
        self.H: Floats | None = None
        self.diagonal: Floats | None = None
        self.promised = 0.0
        self.exact, self.affordable = P <= ALWAYS_EXACT, P <= NEVER_EXACT
        product_cost = n * p * (4 * K + 12) + 100 * n * K + 500_000
        self.budget = (n * P**2 + P**3) // product_cost if self.affordable else 500

    def find(self, eta: Floats, gradient: Floats, cost: float) -> Floats:
        if not self.exact and self.budget >= 4:
            if self.diagonal is None:
                self.diagonal = nonzero(self.J.hessian_diagonal(eta))
            product = self.J.hessian_product(eta)
            rough, used = conjugate_gradients(product, self.diagonal, gradient, cost, self.budget)
            if used > STALE:
                self.diagonal = None
            if used < self.budget or not self.affordable:
                return rough
            self.exact = True
        if self.H is None and self.reuses and _can_sample(J := self.J):
            sample = Objective(J.family, J.X[::8], J.y[:, ::8], 8 * J.weights[::8], J.penalty)
            self.H, self.promised = pin_common_shift(sample.hessian(eta[:, ::8]), len(eta)), np.inf
        step = None if self.H is None else newton_step(self.H, gradient)
        if step is None or -np.vdot(gradient, step) > self.promised / 16:
            H = pin_common_shift(self.J.hessian(eta), len(eta))
            step, self.H = newton_step(H, gradient), H if self.reuses else None
        self.promised = -float(np.vdot(gradient, step))
        return step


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
