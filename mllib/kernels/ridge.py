"""Kernel ridge regression: f(x) = Σᵢ aᵢ k(xᵢ, x), where (K + λI) a = y.

This is ridge regression on the features φ(x), without ever forming them.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Literal, Self

import numpy as np

from mllib.arrays import Data, Floats
from mllib.base import Regressor
from mllib.errors import warn
from mllib.kernels.functions import Kernel, choose_kernel
from mllib.kernels.gram import GramRows, kernel_times, solve_in_blocks
from mllib.numerics.distances import centred
from mllib.numerics.matrices import EPSILON, rough_medians
from mllib.validation import as_matrix, as_vector, as_weights, check_number

MAX_WHOLE = 3500  # rows; K and two copies of it then take 294 MB


def dual_coefficients(K: Floats, y: Floats, penalty: float | Floats) -> Floats:
    """a = (K + λI)⁻¹ y. A row of weight w has the penalty λ / w."""
    system = K.astype(float)
    system.flat[:: len(K) + 1] += penalty
    return np.linalg.solve(system, y)


@dataclass(eq=False, repr=False)
class KernelRidge(Regressor):
    """Minimises Σᵢ (f(xᵢ) − yᵢ)² + alpha ‖f‖². There is no intercept, so centre y first.

    `fit` sets `dual_coef_` (a) and `X_fit_`.

    Parameters
    ----------
    alpha : the penalty λ. With 0, f passes through every training row if it can.
    kernel : "linear", "poly", "rbf", or a function of two matrices.
    gamma, degree, coef0 : the kernel's parameters. The default gamma is 1 / d.

    Example
    -------
    >>> model = KernelRidge(1e-6, kernel="poly", degree=2).fit([[0], [1], [2]], [0, 1, 4])
    >>> model.predict([[3]]).round(3)
    array([9.])
    """

    alpha: float = 1.0
    _: KW_ONLY
    kernel: Literal["linear", "poly", "rbf"] | Kernel = "linear"
    gamma: float | None = None
    degree: int = 3
    coef0: float = 1.0

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        alpha, matrix = check_number("alpha", self.alpha), as_matrix(X)
        n, d = matrix.shape
        weights = as_weights(sample_weight, n)
        self.X_fit_, target = matrix[weights > 0], as_vector(y, n)[weights > 0]
        gamma = 1 / d if self.gamma is None else self.gamma
        self._kernel = choose_kernel(self.kernel, self.degree, gamma, self.coef0)
        # Distances are the same from any origin, and one among the rows keeps their digits.
        self._origin = rough_medians(self.X_fit_) if self.kernel == "rbf" else np.zeros(d)
        self._rows = centred(self.X_fit_, self._origin)
        if alpha == 0:
            self.dual_coef_ = self._interpolate(target)
        else:
            self.dual_coef_ = self._solve(target, alpha / weights[weights > 0])
        self._remember_columns(X)
        return self

    def predict(self, X: Data) -> Floats:
        queries = centred(self._check_query(X), self._origin)
        return kernel_times(self._kernel, queries, self._rows, self.dual_coef_)

    def _solve(self, y: Floats, penalty: Floats) -> Floats:
        X = self._rows
        K = self._kernel(X, X) if len(X) <= MAX_WHOLE else GramRows(self._kernel, X)
        try:
            if isinstance(K, GramRows):
                a = solve_in_blocks(K, y, penalty)
            else:
                a = dual_coefficients(K, y, penalty)
            rounding = EPSILON * np.abs(K.diagonal()).max() * np.hypot.reduce(a)  # in Σ aᵢ k(xᵢ, x)
            if rounding <= 0.01 * np.abs(y).max():
                return a
        except np.linalg.LinAlgError:
            pass
        raise ValueError(
            f"alpha={self.alpha:g} is so small beside the kernel's values that rounding would hide "
            "the answer. Standardise X, or raise alpha."
        )

    def _interpolate(self, y: Floats) -> Floats:
        if len(y) > MAX_WHOLE:
            raise ValueError(f"With more than {MAX_WHOLE:,} rows, alpha must be above 0.")
        a, _, rank, _ = np.linalg.lstsq(self._kernel(self._rows, self._rows), y, rcond=1e-12)
        if rank < len(y):
            warn("With alpha=0 the kernel matrix is singular, so this is a least-squares fit.")
        return a
