"""Logistic and softmax regression: the Bernoulli and categorical GLMs, as a classifier."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mllib.arrays import Data, Floats, Ints
from mllib.class_weights import ClassWeight, class_weights
from mllib.linear.base import LinearClassifier, weighted_rows
from mllib.linear.families import SOFTMAX
from mllib.linear.glm import GeneralisedLinearModel
from mllib.numerics.families import BERNOULLI
from mllib.numerics.special import logsumexp, softmax
from mllib.validation import as_matrix, as_weights, check_number, encode_labels


@dataclass(eq=False, repr=False, kw_only=True)
class LogisticRegression(GeneralisedLinearModel, LinearClassifier):
    """P(y = 1 | x) = σ(θᵀx), or softmax for more than two classes.

    Parameters
    ----------
    C : the fit minimises C Σᵢ lossᵢ + ½‖coef‖², so `C=np.inf` is plain maximum likelihood.
    class_weight : "balanced", or a dict from label to weight.
    solver : "newton", or "gd" for gradient descent.
    fit_intercept, max_iter, tol and the settings of descent : see `IterativeModel`.

    Example
    -------
    >>> model = LogisticRegression().fit([[1], [2], [3], [4]], ["fail", "fail", "pass", "pass"])
    >>> model.predict([[5]]).tolist(), model.predict_proba([[2.5]]).round(3).tolist()
    (['pass'], [[0.5, 0.5]])
    """

    max_iter: int = 500  # nearly separable classes can take more than 100 damped steps
    C: float = 1.0
    class_weight: ClassWeight = None

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        *,
        coef_init: Data = None,
        intercept_init: Data = None,
    ) -> Self:
        C, matrix = check_number("C", self.C, ends="(]"), as_matrix(X)
        self.classes_, codes = encode_labels(y, len(matrix), allow_one=False)
        if sample_weight is not None or self.class_weight is not None:
            sample_weight = self._row_weights(codes, as_weights(sample_weight, len(matrix)))
        rows, codes, weights, n = weighted_rows(matrix, codes, sample_weight)
        T = np.eye(len(self.classes_)).take(codes, axis=1)  # row k is 1 where y is class k
        family, T = (BERNOULLI, T[1:]) if len(T) == 2 else (SOFTMAX, T)
        init = (coef_init, intercept_init)
        theta, errors = self._fit_family(family, rows, T, weights, n, 1 / (C * n), init)
        self._store(theta)
        self.intercept_stderr_, self.coef_stderr_ = errors[:, 0], errors[:, 1:]
        self._remember_columns(X)
        return self

    def predict_proba(self, X: Data) -> Floats:
        return softmax(self._class_scores(X), axis=0).T

    def predict_log_proba(self, X: Data) -> Floats:
        eta = self._class_scores(X)
        eta -= logsumexp(eta, axis=0)
        return eta.T

    def _row_weights(self, codes: Ints, weights: Floats) -> Floats:
        if self.class_weight is not None:
            weights = weights * class_weights(self.class_weight, self.classes_, codes, weights)
        if not (totals := np.bincount(codes, weights)).all():
            raise ValueError(f"Every row of class {self.classes_[totals.argmin()]} has weight 0.")
        return weights

    def _class_scores(self, X: Data) -> Floats:
        """(K, n). Two classes are a softmax over the scores 0 and θᵀx."""
        eta = np.ascontiguousarray(self._scores(X).T)
        return np.vstack([np.zeros_like(eta), eta]) if len(eta) == 1 else eta
