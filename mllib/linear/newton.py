"""Damped Newton's method, also called iteratively reweighted least squares, for every family."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from mllib.arrays import Floats
from mllib.linear.conjugate import conjugate_gradients
from mllib.linear.factors import solve_symmetric
from mllib.linear.families import Bernoulli, Gaussian
from mllib.linear.matrices import nonzero
from mllib.linear.objective import Objective

ALWAYS_EXACT = 64  # parameters; up to here every step is the textbook one
NEVER_EXACT = 2500  # beyond this the Hessian would take too much memory
COSTLY = 5e7  # multiply-adds in one Hessian
LONG = 20_000  # rows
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


class Point(NamedTuple):
    theta: Floats
    eta: Floats
    cost: float


def at(J: Objective, theta: Floats) -> Point:
    theta = balanced(theta)
    eta = J.scores(theta)
    return Point(theta, eta, J.cost(theta, eta))


@dataclass(frozen=True)
class Newton:
    thetas: list[Floats]
    costs: list[float]
    eta: Floats
    outcome: Outcome
    H: Floats | None  # the Hessian at the end, if it is known


def minimise(J: Objective, start: Point, *, max_iter: int, tol: float) -> Newton:
    """Take damped Newton steps until one would improve J by less than tol² of itself.

    Where no optimum exists J flattens out too, but each step still moves some score by about 1,
    whereas near an optimum the steps vanish. That tells the two apart.
    """
    theta, eta, cost = start
    thetas, costs = [theta], [cost]
    quadratic = isinstance(J.family, Gaussian)
    can_escape = not quadratic and (not J.penalty.any() or _lacks_an_outcome(J))
    flat = (1e-10 if can_escape else 1e-15) * min(costs[0], 1.0)
    directions = _Directions(J)
    stretches = theta.size > ALWAYS_EXACT and not (quadratic or can_escape)
    outcome: Outcome = "stopped"
    for _ in range(max_iter):
        gradient = J.gradient(theta, eta)
        step = directions.find(eta, gradient, costs[-1])
        change, promised = J.scores(step), -float(np.vdot(gradient, step))
        theta, eta, cost = damp(J, theta, step, eta, change, costs[-1], promised)
        if stretches and costs[-1] - cost > 0.55 * promised > 0.01 * cost:
            theta, eta, cost = _stretch(J, Point(theta, eta, cost), step, change)
        if directions.H is not None and not quadratic:
            directions.drift += _largest(change)
        thetas.append(theta)
        costs.append(cost)
        exhausted = promised <= flat or cost >= costs[-2]
        if exhausted or promised <= tol**2 * cost:
            if quadratic or _largest(change) < 0.1:
                outcome = "converged"
                break
            if promised <= flat or (exhausted and promised < 1e-12):
                escaping = can_escape and _reach(J, eta, change) > 1e-3
                outcome = "no optimum" if escaping else "converged"
                break
            if exhausted:
                break
    return Newton(thetas, costs, eta, outcome, directions.H if quadratic else None)


def _stretch(J: Objective, here: Point, step: Floats, change: Floats) -> Point:
    """Go on in the same direction while J falls. Nearly separable classes make steps too short."""
    for _ in range(8):
        theta, eta = here.theta + step / 2, here.eta + change / 2
        if not (cost := J.cost(theta, eta)) < here.cost:
            break
        here = Point(theta, eta, cost)
    return here


def _largest(change: Floats) -> float:
    return max(float(change.max()), -float(change.min()))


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
    return len(J.X) >= max(LONG, 500 * len(J.y) * len(J.penalty)) and bool(J.penalty.any())


def head_start(J: Objective, theta: Floats, cost: float) -> Point:
    """The intercept-only θ or, on a very long table, the fit to every 16th row if it costs less."""
    if _can_sample(J):
        X, y, weights = np.asfortranarray(J.X[::16]), J.y[:, ::16].copy(), J.weights[::16]
        penalty = np.minimum(16 * J.penalty, J.penalty + 1 / len(X))  # fewer rows need more
        sample = Objective(J.family, X, y, weights / weights.sum(), penalty)
        if not _lacks_an_outcome(sample):
            guess = at(J, minimise(sample, at(sample, theta), max_iter=10, tol=0.05).thetas[-1])
            if guess.cost < cost:
                return guess
    return Point(theta, np.broadcast_to(theta[:, :1], J.y.shape), cost)


class _Directions:
    """Solves HΔ = −∇J by the cheaper way.

    With many parameters, conjugate gradients usually need only a few products with H. Once they
    have cost as much as forming H would, the problem is a hard one and later steps are exact.
    A costly H is used again for as long as it still cuts the error fourfold in a step, and on a
    very long table the first one comes from every 8th row. A cheap H is used again only
    if a fresh one could do no better than rounding.
    """

    def __init__(self, J: Objective) -> None:
        self.J = J
        K, (n, p) = len(J.y), J.X.shape
        P = K * p
        self.costly = n * P**2 > COSTLY and bool(J.penalty.any())
        self.H: Floats | None = None
        self.diagonal: Floats | None = None
        self.promised = 0.0
        self.drift = 0.0  # the most that a score has moved since H was formed
        self.affordable = P <= NEVER_EXACT
        self.constant = isinstance(J.family, Gaussian)
        # Standard errors will need that one H in any case.
        needed = self.constant and not J.penalty.any() and self.affordable
        self.exact = P <= ALWAYS_EXACT or needed
        product_cost = n * p * (4 * K + 12) + 100 * n * K + 500_000
        self.budget = (n * P**2 + P**3) // product_cost if self.affordable else 500

    def find(self, eta: Floats, gradient: Floats, cost: float) -> Floats:
        J = self.J
        if not self.exact and self.budget >= 4:
            if self.diagonal is None:
                self.diagonal = nonzero(J.hessian_diagonal(eta))
            product = J.hessian_product(eta)
            rough, used = conjugate_gradients(product, self.diagonal, gradient, cost, self.budget)
            if used > STALE:
                self.diagonal = None
            if used < self.budget or not self.affordable:
                return rough
            self.exact = True
        if self.H is None and _can_sample(J) and not self.constant:
            sample = Objective(J.family, J.X[::8], J.y[:, ::8], 8 * J.weights[::8], J.penalty)
            self.H = pin_common_shift(sample.hessian(eta[:, ::8]), len(eta))
            self.promised, self.drift = np.inf, np.inf
        step = None if self.H is None else newton_step(self.H, gradient)
        if step is None or not self._serves(-float(np.vdot(gradient, step)), cost):
            H = pin_common_shift(J.hessian(eta), len(eta))
            step, self.drift = newton_step(H, gradient), 0.0
            self.H = H if self.costly or self.constant or len(J.X) >= LONG else None
        self.promised = -float(np.vdot(gradient, step))
        return step

    def _serves(self, promised: float, cost: float) -> bool:
        """Whether the kept H will do. Scores that drift by δ change it by about a share δ."""
        if self.promised == np.inf or self.constant:
            return True
        if self.costly:
            return promised <= self.promised / 16
        return self.drift**2 * promised <= 1e-14 * cost
