"""Least absolute deviations: maximum likelihood when the noise is Laplace, not Gaussian."""

from dataclasses import dataclass

import numpy as np

from mllib.arrays import Floats
from mllib.errors import ConvergenceWarning, warn
from mllib.linear.base import LinearRegressor
from mllib.linear.coordinates import choose_coordinates
from mllib.linear.newton import newton_step
from mllib.numerics.matrices import gram
from mllib.validation import check_int


def least_absolute(X: Floats, y: Floats, w: Floats, max_iter: int) -> tuple[Floats, bool]:
    """The θ that minimises Σᵢ wᵢ |yᵢ − θᵀxᵢ|, and whether it was reached.

    Split each residual into its parts, r = above − below, and let u in (−1, 1) stand for its sign.
    At the optimum Σ wᵢuᵢxᵢ = 0 and above·(1 − u) = below·(1 + u) = 0. An interior-point method
    asks for a small μ in place of that last 0 and shrinks it. Each step is weighted least squares.
    """
    sign = np.array([[1.0], [-1.0]])
    theta = np.zeros(X.shape[1])
    parts = np.maximum(sign * y, 0) + 1  # above, below
    slack = np.ones_like(parts)  # 1 − u, 1 + u
    for _ in range(max_iter):
        gap = w @ (parts * slack).sum(axis=0)  # how far the loss can be from its least
        if gap < 1e-10:
            return theta, True
        mu, u = gap / 20, (slack[1] - slack[0]) / 2
        reweight = 1 / (parts / slack).sum(axis=0)
        target = y - X @ theta - mu / slack[0] + mu / slack[1]
        step = newton_step(gram(X, w * reweight), -(w * (reweight * target + u)) @ X)
        d_slack = -sign * reweight * (target - X @ step)
        d_parts = (mu - parts * d_slack) / slack - parts
        t = _step_inside(d_parts / parts)
        theta, parts = theta + t * step, parts + t * d_parts
        slack += _step_inside(d_slack / slack) * d_slack
    return theta, False


def _step_inside(relative_change: Floats) -> float:
    """The longest step, up to 1, that keeps positive quantities positive."""
    return 0.99 / max(0.99, -float(relative_change.min()))


@dataclass(eq=False, repr=False, kw_only=True)
class LeastAbsoluteDeviations(LinearRegressor):
    """The line through the conditional median. How far away an outlier lies makes no difference.

    Parameters
    ----------
    max_iter : the most steps of the interior-point method.
    fit_intercept : whether θ has a constant term.

    Example
    -------
    >>> X, y = [[0], [1], [2], [3], [4]], [0, 2, 4, 6, 100]
    >>> LeastAbsoluteDeviations().fit(X, y).coef_.round(3)
    array([2.])
    """

    max_iter: int = 200

    def _solve(self, X: Floats, y: Floats, weights: Floats, n: float) -> Floats:
        max_iter = check_int("max_iter", self.max_iter)
        frame = choose_coordinates(X, weights, 0.0, self.fit_intercept)
        centre = float(np.median(y)) if self.fit_intercept else 0.0
        sizes = np.abs(y - centre)
        unit = float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0
        theta, reached = least_absolute(frame.Z, (y - centre) / unit, weights, max_iter)
        if not reached:
            warn(f"The fit had not converged after max_iter={max_iter} steps.", ConvergenceWarning)
        theta = frame.to_user(theta * unit)
        theta[0] += centre
        return theta
