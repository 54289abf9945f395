"""The support vector classifier: f(x) = Σᵢ αᵢ yᵢ k(xᵢ, x) + b, with the α from `smo`.

`fit_machine` is the whole of it for two classes. With more, `SVC` fits one to each pair of classes.
"""

import math
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints
from mllib.base import Classifier
from mllib.class_weights import ClassWeight, class_weights
from mllib.errors import ConvergenceWarning, warn
from mllib.kernels.functions import Kernel, choose_kernel
from mllib.kernels.gram import GramRows
from mllib.kernels.one_against_one import OneAgainstOne
from mllib.kernels.smo import smo
from mllib.numerics.distances import centred
from mllib.numerics.matrices import rough_medians, row_blocks
from mllib.validation import as_labels, as_matrix, as_weights, check_choice, check_int, check_number

MAX_WHOLE = 700  # rows; with more, it is quicker to make only the rows of K that SMO asks for


def fit_machine(
    kernel: Kernel, X: Floats, y: Floats, C: Floats, tol: float, max_iter: int
) -> tuple[Floats, float, int]:
    """Solve the dual for labels of −1 and 1. Gives each row's yα, b, and the number of updates."""
    K = kernel(X, X) if len(X) <= MAX_WHOLE else GramRows(kernel, X)
    limit = 100_000 + 100 * len(X) if max_iter == -1 else check_int("max_iter", max_iter)
    for numbered in enumerate(smo(K, y, C, tol, limit, shortcuts=True)):
        updates, step = numbered
    if updates == limit and step.violation >= tol:
        message = f"SMO had not converged after {limit} updates. Standardise X, or lower C."
        warn(message, ConvergenceWarning)
    return y * step.alpha, step.b, updates


@dataclass(eq=False, repr=False, kw_only=True)
class SVC(Classifier):
    """The boundary with the widest margin, at a cost of C for each unit of slack.

    `fit` sets `support_` (the rows with α > 0), `support_vectors_`, `dual_coef_` (their yα),
    `intercept_` (b), `n_support_` and `n_iter_`. A linear kernel also gives `coef_` (w).

    Parameters
    ----------
    C : the cost of slack. `np.inf` is a hard margin, and an error if none exists.
    kernel : "linear", "poly", "rbf", or a function of two matrices.
    degree, gamma, coef0 : the kernel's parameters. For gamma, "scale" is 1 / (d · X.var()),
        and "auto" is 1 / d.
    tol : stop once no pair of rows breaks the KKT conditions by this much.
    class_weight : multiplies each class's C. A dict from label to weight, or "balanced".
    max_iter : the most updates for one machine. −1 allows 100,000 and 100 more for each row.

    Example
    -------
    >>> model = SVC(kernel="linear", C=np.inf, tol=1e-9)
    >>> model = model.fit([[0, 0], [2, 0], [0, 2], [3, 3]], [0, 1, 1, 1])
    >>> model.coef_.round(3), model.intercept_.round(3), model.dual_coef_.round(3)
    (array([[1., 1.]]), array([-1.]), array([[-1. ,  0.5,  0.5]]))
    """

    C: float = 1.0
    kernel: Literal["linear", "poly", "rbf"] | Kernel = "rbf"
    degree: int = 3
    gamma: float | Literal["scale", "auto"] = "scale"
    coef0: float = 0.0
    tol: float = 1e-3
    class_weight: ClassWeight = None
    max_iter: int = -1
    decision_function_shape: Literal["ovr", "ovo"] = "ovr"

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        C = check_number("C", self.C, 0, math.inf, "(]")
        check_choice("decision_function_shape", self.decision_function_shape, ("ovr", "ovo"))
        tol, matrix = check_number("tol", self.tol, 0, 2, "()"), as_matrix(X)
        kept, codes, weights = self._weighted_rows(y, len(matrix), sample_weight)
        rows = self._prepare_kernel(matrix[kept])

        self._pairs = OneAgainstOne(len(self.classes_))
        machines = [
            fit_machine(self._kernel, rows[both], signs, C * weights[both], tol, self.max_iter)
            for both, signs in self._pairs.problems(codes)
        ]
        coefficients, b, updates = zip(*machines, strict=True)

        # Only the rows with α > 0 are needed from now on.
        table = self._pairs.dual_coef(codes, coefficients)
        support = np.flatnonzero(table.any(axis=0))
        support = support[codes[support].argsort(kind="stable")]
        self.support_, self.support_vectors_ = kept[support], matrix[kept[support]]
        self.dual_coef_, self._vectors = table[:, support], rows[support]
        self.n_support_ = np.bincount(codes[support], minlength=len(self.classes_))
        self.intercept_ = self._b = np.array(b)
        self.n_iter_ = np.array(updates)
        vars(self).pop("coef_", None)
        if self.kernel == "linear":
            self.coef_ = self._weighted_sums(self._vectors.T).T  # w = Σᵢ αᵢ yᵢ xᵢ
            self.intercept_ = self._b - self.coef_ @ self._origin
        self._remember_columns(X)
        return self

    def decision_function(self, X: Data) -> Floats:
        """With two classes, f(x), which favours the second and is ±1 on the margins.

        With more, each class's votes, plus up to ⅓ for how clearly it won them, or with
        `decision_function_shape="ovo"` each pair's f(x).
        """
        scores = self._scores(X)
        if len(self.classes_) == 2:
            return scores[:, 0]
        return scores if self.decision_function_shape == "ovo" else self._pairs.class_scores(scores)

    def predict(self, X: Data) -> Array:
        scores = self._scores(X)
        return self.classes_[self._pairs.votes(scores).argmax(axis=1)]

    def _scores(self, X: Data) -> Floats:
        """f(x) = Σᵢ αᵢ yᵢ k(xᵢ, x) + b, for each row and machine."""
        rows = centred(self._check_query(X), self._origin)
        blocks = row_blocks(len(rows), len(self._vectors), at_least=32)
        sums = [self._weighted_sums(self._kernel(rows[block], self._vectors)) for block in blocks]
        return np.concatenate(sums) + self._b

    def _weighted_sums(self, A: Floats) -> Floats:
        return self._pairs.weighted_sums(A, self.dual_coef_, self.n_support_)

    def _weighted_rows(self, y: Data, n: int, sample_weight: Data) -> tuple[Ints, Ints, Floats]:
        """Set `classes_`. The positions, classes and weights of the rows with a weight above 0."""
        codes, weights = self._learn_classes(y, n), as_weights(sample_weight, n)
        if self.class_weight is not None:
            weights = weights * class_weights(self.class_weight, self.classes_, codes, weights)
        if len(kept := weights.nonzero()[0]) < n:
            codes = self._learn_classes(as_labels(y, n)[kept], len(kept))
        if len(self.classes_) < 2:
            raise ValueError(f"y has only one class ({self.classes_[0]}); SVC needs at least two.")
        return kept, codes, weights[kept]

    def _prepare_kernel(self, X: Floats) -> Floats:
        """Choose the kernel, and return the rows as it is to see them."""
        # These two give the same machine from any origin, and one among the rows keeps digits.
        shifts = self.kernel in ("linear", "rbf")
        self._origin = rough_medians(X) if shifts else np.zeros(X.shape[1])
        rows = centred(X, self._origin)
        self._kernel = choose_kernel(self.kernel, self.degree, self._choose_gamma(X), self.coef0)
        return rows

    def _choose_gamma(self, X: Floats) -> float:
        if not isinstance(self.gamma, str):
            return self.gamma
        check_choice("gamma, unless it is a number,", self.gamma, ("scale", "auto"))
        if self.gamma == "auto":
            return 1 / X.shape[1]
        variance = float(X.var())
        if self.kernel == "rbf" and variance > 1e3 * X.var(axis=0).mean():
            warn(
                'gamma="scale" is far too small here, because the columns lie much further from '
                "each other than they vary. Standardise X, or give gamma a number."
            )
        return 1 / X.shape[1] / (variance or 1)
