"""Least squares: minimise J(θ) = 1/(2n) Σᵢ (θᵀxᵢ − yᵢ)², with or without a ridge penalty."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from mllib.arrays import Data, Floats
from mllib.base import Regressor
from mllib.linear.base import IterativeModel, LinearRegressor, weighted_rows
from mllib.numerics.design import with_intercept
from mllib.numerics.families import GAUSSIAN
from mllib.numerics.matrices import EPSILON, column_means, column_norms, nonzero
from mllib.numerics.solving import qr_triangle, row_basis, scaled_svd
from mllib.validation import as_matrix, as_vector, check_choice, check_number


def normal_equation(X: Floats, y: Floats) -> Floats:
    """θ = (XᵀX)⁻¹ Xᵀy, the point where the gradient Xᵀ(Xθ − y) is zero."""
    return np.linalg.solve(X.T @ X, X.T @ y)


def pseudo_inverse(X: Floats) -> Floats:
    """X⁺ = V S⁺ Uᵀ, where X = U S Vᵀ and S⁺ inverts the singular values that are not zero.

    Of all the θ that minimise J, X⁺y is the shortest.
    """
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    kept = s > s[0] * max(X.shape) * EPSILON
    return Vt[kept].T / s[kept] @ U[:, kept].T


def least_squares(
    X: Floats, y: Floats, weights: Floats, penalty: float, fit_intercept: bool
) -> tuple[Floats, int]:
    """θ, intercept first, that minimises Σᵢ wᵢ (θᵀxᵢ − yᵢ)² + λ‖slopes‖²; and the rank of X.

    The best line passes through the means, so the slopes come from the centred data. Factorise
    those as [X, y] = QR. Q keeps lengths, so the few rows of R pose the same problem, and R is a
    triangle. Unlike the normal equation, this never squares X. The weights sum to 1.
    """
    n, d = X.shape
    table = np.column_stack([X, y])
    mean = column_means(table, weights) if fit_intercept else np.zeros(d + 1)
    if penalty > 0 and n < d:  # the same problem in n columns
        B = row_basis(centred := X - mean[:d])
        theta, rank = least_squares(centred @ B, y, weights, penalty, fit_intercept)
        slopes: Floats = B @ theta[1:]
    else:
        R = qr_triangle(table, weights, mean if fit_intercept else None)
        if penalty > 0:  # a ridge is d more rows, each of which asks for one slope to be zero
            rows = np.vstack([R, np.sqrt(penalty) * np.eye(d, d + 1)])
            R = np.asarray(np.linalg.qr(rows, mode="r"))
        slopes, rank = solve_triangle(R[:d, :d], R[:d, d], mean[:d])
    return np.concatenate([[mean[d] - mean[:d] @ slopes], slopes]), rank


def solve_triangle(R: Floats, y: Floats, mean: Floats) -> tuple[Floats, int]:
    """The slopes that solve R slopes = y, and the rank of R."""
    d = len(mean)
    # Rⱼⱼ is the part of column j that the earlier columns do not explain.
    if len(R) == d and (np.abs(R.diagonal()) > 1e-7 * np.hypot(column_norms(R), mean)).all():
        return np.linalg.solve(R, y), d
    U, s, Vt, size = scaled_svd(R, mean)
    y = y @ U
    if 0 < len(s) < d:
        # Many θ fit equally well. Take the shortest in the user's units, unless those units are so
        # unequal that a real direction would be lost; then it is the shortest in balanced units.
        shortest, _, rank, _ = np.linalg.lstsq(s[:, None] * Vt * size, y, rcond=1e-9)
        if rank == len(s):
            return shortest, len(s)
    return (y / s) @ Vt / size, len(s)


@dataclass(eq=False, repr=False, kw_only=True)
class LinearRegression(IterativeModel, Regressor):
    """Ordinary least squares: h(x) = θᵀx.

    Parameters
    ----------
    solver : "auto" is accurate whatever the columns' scales. "normal" and "pinv" are the textbook
        formulas as written. "gd" is gradient descent, which records `path_`.
    fit_intercept, max_iter, tol and the settings of descent : see `IterativeModel`.

    Example
    -------
    >>> model = LinearRegression().fit([[0], [1], [2]], [1, 3, 5])
    >>> round(model.intercept_, 3), model.coef_.round(3)
    (1.0, array([2.]))
    """

    solver: Literal["auto", "normal", "pinv", "gd"] = "auto"
    max_iter: int = 1000

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        *,
        coef_init: Data = None,
        intercept_init: Data = None,
    ) -> Self:
        check_choice("solver", self.solver, ("auto", "normal", "pinv", "gd"))
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        for name in ("rank_", "path_", "n_iter_", "converged_", "diverged_"):
            vars(self).pop(name, None)  # left by another solver
        matrix = as_matrix(X)
        rows, y, weights, _ = weighted_rows(matrix, as_vector(y, len(matrix)), sample_weight)
        if self.solver == "auto":
            theta, self.rank_ = least_squares(rows, y, weights, 0.0, self.fit_intercept)
        elif self.solver == "gd":
            start = self._start(1, rows.shape[1], coef_init, intercept_init)
            theta = self._descend(GAUSSIAN, rows, y[None], weights, 0.0, start).ravel()
        else:
            theta = self._textbook(rows, y, np.sqrt(weights))
        self._store(theta)
        self._remember_columns(X)
        return self

    def predict(self, X: Data) -> Floats:
        return self._scores(X)

    def _textbook(self, X: Floats, y: Floats, roots: Floats) -> Floats:
        design = with_intercept(X) if self.fit_intercept else X
        design, y = design * roots[:, None], y * roots
        unitless = design / nonzero(column_norms(design))
        if self.solver == "normal" and np.linalg.matrix_rank(unitless.T @ unitless) < len(design.T):
            raise ValueError(
                "XᵀX is singular: a column is, or is nearly, a combination of the others. "
                'Use solver="auto" or solver="pinv".'
            )
        theta = (
            normal_equation(design, y) if self.solver == "normal" else pseudo_inverse(design) @ y
        )
        return theta if self.fit_intercept else np.r_[0, theta]


@dataclass(eq=False, repr=False)
class Ridge(LinearRegressor):
    """Minimises Σᵢ (θᵀxᵢ − yᵢ)² + alpha Σⱼ θⱼ².

    Parameters
    ----------
    alpha : the penalty λ. The larger it is, the more the slopes shrink towards 0.
    fit_intercept : whether θ has a constant term. It is not penalised.

    Example
    -------
    >>> Ridge(alpha=2).fit([[0], [1], [2]], [1, 3, 5]).coef_.round(3)  # half the unpenalised slope
    array([1.])
    """

    alpha: float = 1.0

    def _solve(self, X: Floats, y: Floats, weights: Floats, n: float) -> Floats:
        penalty = check_number("alpha", self.alpha) / n
        return least_squares(X, y, weights, penalty, self.fit_intercept)[0]
