"""Newton's method for generalised linear models, or iteratively reweighted least squares (IRLS).

    model   h(x) = a′(η), where η = θᵀx and a is the family's log-partition function
    cost    J(θ) = Σᵢ wᵢ loss(ηᵢ, yᵢ) + ½ Σⱼ λⱼ θⱼ²
    step    θ ← θ − H⁻¹∇J, where H = ∇²J

θ has a row for each of K scores, and η and y are K x n. K is 1 unless the model is a softmax.
"""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np

from mllib.arrays import Floats
from mllib.linear.hessian_free import FEW_PARAMETERS, MAX_HESSIAN, hessian_free_step, product_budget
from mllib.numerics.families import Family
from mllib.numerics.matrices import BLOCK_SIZE, gram, row_blocks

Outcome: TypeAlias = Literal["converged", "no optimum", "stopped"]


@dataclass
class Objective:
    """J and its derivatives. A caller that already has the scores η of θ may pass them in."""

    family: Family
    X: Floats  # (n, p); column 0 multiplies the intercept
    y: Floats  # (K, n)
    weights: Floats  # (n,), with sum 1
    penalty: Floats  # (p,), the λⱼ

    @classmethod
    def mean_loss(cls, family: Family, X: Floats, y: Floats) -> Self:
        """Every row has the weight 1/n, and there is no penalty."""
        return cls(family, X, y, np.full(len(X), 1 / len(X)), np.zeros(X.shape[1]))

    def cost(self, theta: Floats, eta: Floats | None = None) -> float:
        """J = Σᵢ wᵢ loss(ηᵢ, yᵢ) + ½ Σⱼ λⱼ θⱼ²."""
        eta = theta @ self.X.T if eta is None else eta
        loss = np.vdot(self.weights, self.family.loss(eta, self.y))
        return float(loss + np.vdot(self.penalty * theta, theta) / 2)

    def gradient(self, theta: Floats, eta: Floats | None = None) -> Floats:
        """∇J = Σᵢ wᵢ (h(xᵢ) − yᵢ) xᵢ + λθ. It has this form in every family."""
        eta = theta @ self.X.T if eta is None else eta
        h = self.family.mean(eta)
        return (self.weights * (h - self.y)) @ self.X + self.penalty * theta

    def hessian(self, eta: Floats) -> Floats:
        """H = Σᵢ wᵢ a″(ηᵢ) xᵢxᵢᵀ + λI: least squares' XᵀX, with each row reweighted by a″."""
        if len(eta) > 1:
            return softmax_hessian(self, eta)
        X, w = self.X, self.weights * self.family.variance(eta[0])
        H = (X.T * w) @ X if X.size < BLOCK_SIZE else gram(X, w)  # the same sum, block by block
        H.flat[:: len(H) + 1] += self.penalty
        return H


def newton_step(H: Floats, gradient: Floats) -> Floats:
    """Δ = −H⁻¹∇J: the step to the bottom of the quadratic that matches J here."""
    scale = np.sqrt(H.diagonal())
    scale[scale == 0] = 1
    rows = H / scale[:, None]  # each equation in its own units, so that rounding treats all alike
    rows.flat[:: len(H) + 1] = scale * (1 + 1e-15 * len(H))  # in case H is singular
    return -np.linalg.solve(rows, gradient.ravel() / scale).reshape(gradient.shape)


def damp(
    J: Objective, theta: Floats, step: Floats, cost: float, expected: float
) -> tuple[Floats, Floats, float]:
    """Halve the step until J falls by some part of the `expected` fall. Gives the new θ, η and J.

    A rise in J that is only rounding is no reason to halve.
    """
    for _ in range(200):
        new_theta = theta + step
        eta = new_theta @ J.X.T
        if (new_cost := J.cost(new_theta, eta)) <= cost * (1 + 1e-13) - 1e-4 * expected:
            return new_theta, eta, new_cost
        step, expected = step / 2, expected / 2
    return theta, theta @ J.X.T, cost


def irls(
    J: Objective, theta: Floats, max_iter: int, tol: float
) -> tuple[list[Floats], list[float], Outcome]:
    """Take damped Newton steps until one is expected to lower J by less than tol² of itself.

    Gives θ and J at the start and after every step, and how the run ended.
    """
    eta: Floats = theta @ J.X.T
    cost = J.cost(theta, eta)
    thetas, costs = [theta], [cost]
    budget = product_budget(J) if theta.size > FEW_PARAMETERS else 0
    is_quadratic = J.family.name == "gaussian"
    unbounded = not is_quadratic and not J.penalty.any()  # θ may be able to grow for ever
    negligible = (1e-10 if unbounded else 1e-15) * min(cost, 1.0)
    for _ in range(max_iter):
        gradient = J.gradient(theta, eta)
        if budget:  # there are many parameters, so try to do without H
            step, solved = hessian_free_step(J, eta, gradient, cost, budget)
            budget = budget if solved or theta.size > MAX_HESSIAN else 0
        if not budget:
            step = newton_step(J.hessian(eta), gradient)
        expected = -float(np.vdot(gradient, step))  # the fall in J, if its slope held
        theta, eta, cost = damp(J, theta, step, cost, expected)
        thetas.append(theta)
        costs.append(cost)

        stalled = expected <= negligible or cost >= costs[-2]
        if stalled or expected <= tol**2 * cost:
            # J also flattens out where no optimum exists, but there the scores keep moving.
            change = step @ J.X.T
            if is_quadratic or np.abs(change).max() < 0.1:
                return thetas, costs, "converged"
            if stalled and expected <= max(negligible, 1e-12):
                separated = unbounded and typical_change(J, eta, change) > 1e-3
                return thetas, costs, "no optimum" if separated else "converged"
            if stalled:
                break
    return thetas, costs, "stopped"


def head_start(J: Objective, theta: Floats) -> Floats:
    """On a long table, a rough fit to every 10th row saves about half the steps on all of them."""
    weights = J.weights[::10]
    sample = Objective(J.family, J.X[::10].copy(), J.y[:, ::10], weights / weights.sum(), J.penalty)
    return min(theta, irls(sample, theta, max_iter=10, tol=0.1)[0][-1], key=J.cost)


def typical_change(J: Objective, eta: Floats, change: Floats) -> float:
    """The mean size of a change in the scores, with each row weighted by its part in J's fall.

    A far-out row whose outcome is already certain may move a great deal, but it has no part.
    """
    if len(eta) > 1:
        change = change - (J.family.mean(eta) * change).sum(axis=0)
    parts = J.weights * J.family.variance(eta) * change**2
    return (parts * np.abs(change)).sum() / parts.sum() if parts.any() else np.inf


def softmax_hessian(J: Objective, eta: Floats) -> Floats:
    """With K classes a″ is the matrix diag(h) − hhᵀ, so H has K x K blocks.

    Block (k, l) is −Σᵢ wᵢ hₖhₗ xᵢxᵢᵀ. Since hₖ(1 − hₖ) is the sum of the other hₖhₗ, a block on the
    diagonal is minus the sum of the others in its row, plus λI.
    """
    K, (n, p) = len(eta), J.X.shape
    h = J.family.mean(eta) * np.sqrt(J.weights)
    H = np.zeros((K * p, K * p))
    for rows in row_blocks(n, K * p, at_least=K * p):
        hx = (h[:, None, rows] * J.X[rows].T).reshape(K * p, -1)
        H -= hx @ hx.T
    blocks = H.reshape(K, p, K, p)
    diagonal = np.einsum("kikj->kij", blocks)  # a view into H
    diagonal[:] = 0
    diagonal[:] = np.diag(J.penalty) - blocks.sum(axis=2)
    # Adding one vector to every class's θ changes no probability, which can make H singular.
    # No step goes in that direction, so it is safe to give it some curvature.
    same_feature = np.einsum("kjlj->klj", blocks)
    same_feature += H.diagonal().reshape(K, p).min(axis=0)
    return H
