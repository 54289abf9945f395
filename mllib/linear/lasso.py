"""The lasso: minimise J(θ) = 1/(2n) ‖y − Xθ‖² + α Σⱼ |θⱼ| by coordinate descent.

With the other coefficients held still, the best θⱼ has a formula, and it is often exactly 0.
"""

from dataclasses import KW_ONLY, dataclass
from typing import TypeVar

import numpy as np

from mllib.arrays import Data, Floats
from mllib.errors import ConvergenceWarning, warn
from mllib.linear.base import LinearRegressor
from mllib.numerics.distances import centred
from mllib.numerics.matrices import column_means
from mllib.numerics.solving import qr_triangle
from mllib.validation import as_matrix, as_vector, check_int, check_number

Number = TypeVar("Number", float, Floats)
MAX_SOLVED = 300  # coefficients; with more, a linear solve costs more than the sweeps that it saves


def soft_threshold(z: Number, threshold: float) -> Number:
    """Move z towards 0 by `threshold`, and stop at 0."""
    return (z > threshold) * (z - threshold) + (z < -threshold) * (z + threshold)


def coordinate_sweep(X: Floats, y: Floats, theta: Floats, alpha: float) -> Floats:
    """θ after each θⱼ in turn is set to its best value, soft_threshold(xⱼᵀr / n, α) / (xⱼᵀxⱼ / n).

    Here xⱼ is column j, and r is the residual that the other columns leave.
    """
    n, theta, residual = len(X), theta.astype(float), y - X @ theta
    for j, x in enumerate(X.T):
        size, old = float(x @ x) / n, float(theta[j])
        correlation = float(x @ residual) / n + size * old
        theta[j] = new = soft_threshold(correlation, alpha) / size if size > 0 else 0.0
        if new != old:
            residual -= (new - old) * x
    return theta


def solve_with_signs(X: Floats, y: Floats, theta: Floats, alpha: float) -> Floats:
    """A shortcut for correlated columns, where sweeps alone would take thousands of small steps.

    While no sign changes, J is quadratic in the θⱼ that are not 0, and one solve finds its minimum.
    Go there. If a θⱼ reaches 0 on the way, leave it at 0 and solve again.
    """
    theta = theta.copy()
    while 0 < len(active := theta.nonzero()[0]) <= MAX_SOLVED:
        A, old = X[:, active], theta[active]
        H = A.T @ A
        H.flat[:: len(H) + 1] *= 1 + 1e-12  # in case columns repeat
        step = np.linalg.solve(H, (y - A @ old) @ A - len(X) * alpha * np.sign(old))
        reach = -step / old  # above 1 where the step would cross 0
        first = reach.argmax()
        theta[active] = old + step / max(reach[first], 1)
        if reach[first] <= 1:
            break
        theta[active[first]] = 0
    return theta


def duality_gap(residual: Floats, correlations: Floats, theta: Floats, alpha: float) -> float:
    """A bound on how far J(θ) is above its minimum. `correlations` is Xᵀ residual / n.

    At the minimum no correlation exceeds α. The residual, scaled to obey that, solves the dual.
    """
    largest = np.abs(correlations).max()
    scale = alpha / largest if largest > alpha else 1.0
    misfit = (1 - scale) ** 2 * (residual @ residual) / (2 * len(residual))
    return float(misfit + alpha * np.abs(theta).sum() - scale * (correlations @ theta))


def coordinate_descent(
    X: Floats, y: Floats, theta: Floats, alpha: float, max_iter: int, tol: float
) -> tuple[Floats, float, int]:
    """Sweep until the duality gap is below tol · mean(y²). Gives θ, the gap and the sweeps made."""
    n, size, previous = len(X), y @ y, None
    for sweeps in range(max_iter + 1):
        theta = solve_with_signs(X, y, theta, alpha)
        residual = y - X @ theta
        correlations = residual @ X / n
        gap = duality_gap(residual, correlations, theta, alpha)
        stalled = previous is not None and ((residual - previous) ** 2).sum() <= 1e-26 * size
        if gap <= tol * size / n or stalled:
            break
        if sweeps == max_iter:
            message = f"The lasso had not converged after max_iter={max_iter} at alpha={alpha:.3g}."
            warn(f"{message} Raise max_iter or alpha, or standardise X.", ConvergenceWarning)
            break
        moving = (theta != 0) | (np.abs(correlations) > alpha)  # the others would stay at 0
        theta[moving], previous = coordinate_sweep(X[:, moving], y, theta[moving], alpha), residual
    return theta, gap, sweeps


def fewer_rows(table: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """An X and y of at most d + 1 rows, with the same J as the weighted rows of `table` = [X, y].

    In table = QR, the matrix Q keeps lengths, so R poses the same problem. The weights sum to 1.
    """
    n, width = table.shape
    R = qr_triangle(table, weights, None) if n > width else table * np.sqrt(weights)[:, None]
    R = np.asfortranarray(R * np.sqrt(len(R)))
    return R[:, :-1], R[:, -1]


def lasso_path(
    X: Data,
    y: Data,
    *,
    eps: float = 1e-3,
    alphas: Data = 100,
    max_iter: int = 1000,
    tol: float = 1e-4,
) -> tuple[Floats, Floats, Floats]:
    """The penalties from large to small, θ at each in a column, and the duality gaps.

    Each fit starts from the one before. There is no intercept, so centre X and y first.

    Parameters
    ----------
    eps : the smallest penalty as a share of the largest, which is the least that makes θ = 0.
    alphas : the number of penalties, evenly spaced on a log scale, or the penalties themselves.
    max_iter, tol : as in `Lasso`.

    Example
    -------
    >>> lasso_path([[-1], [1]], [-2, 2], alphas=[2, 1.5, 0.5])[1].round(3)
    array([[0. , 0.5, 1.5]])
    """
    matrix, max_iter, tol = as_matrix(X), check_int("max_iter", max_iter), check_number("tol", tol)
    n, d = matrix.shape
    table = centred(np.column_stack([matrix, as_vector(y, n)]), np.zeros(d + 1))
    rows, target = fewer_rows(table, np.full(n, 1 / n))
    if np.ndim(alphas) == 0:
        shares = np.geomspace(1, check_number("eps", eps, 0, 1, "(]"), check_int("alphas", alphas))
        alphas = (np.abs(target @ rows / len(rows)).max() or 1e-15) * shares
    penalties = np.sort(as_vector(alphas, name="alphas"))[::-1]
    check_number("Each of alphas", penalties[-1])
    theta: Floats = np.zeros(d)
    coefs, gaps = np.empty((d, len(penalties))), np.empty(len(penalties))
    for i, alpha in enumerate(penalties.tolist()):
        theta, gaps[i], _ = coordinate_descent(rows, target, theta, alpha, max_iter, tol)
        coefs[:, i] = theta
    return penalties, coefs, gaps


@dataclass(eq=False, repr=False)
class Lasso(LinearRegressor):
    """Minimises 1/(2n) Σᵢ (θᵀxᵢ − yᵢ)² + alpha Σⱼ |θⱼ|, which sets some slopes to exactly 0.

    Parameters
    ----------
    alpha : the penalty λ. The larger it is, the fewer columns are used.
    fit_intercept : whether θ has a constant term. It is not penalised.
    max_iter : the most sweeps over the columns.
    tol : stop once `dual_gap_`, a bound on how far the cost can still fall, is below tol · Var(y).

    Example
    -------
    >>> X = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    >>> Lasso(alpha=1).fit(X, [-3.5, -2.5, 2.5, 3.5]).coef_.round(3)  # unpenalised: 3 and 0.5
    array([2., 0.])
    """

    alpha: float = 1.0
    _: KW_ONLY
    max_iter: int = 1000
    tol: float = 1e-4

    def _solve(self, X: Floats, y: Floats, weights: Floats, n: float) -> Floats:
        alpha, tol = check_number("alpha", self.alpha), check_number("tol", self.tol)
        table, d = np.column_stack([X, y]), X.shape[1]
        # The best line passes through the means, so the slopes come from the centred data.
        mean = column_means(table, weights) if self.fit_intercept else np.zeros(d + 1)
        X, y = fewer_rows(centred(table, mean), weights)
        slopes, self.dual_gap_, self.n_iter_ = coordinate_descent(
            X, y, np.zeros(d), alpha, check_int("max_iter", self.max_iter), tol
        )
        return np.concatenate([[mean[d] - mean[:d] @ slopes], slopes])
