"""What the linear estimators share: their parameters θ, and fitting them by gradient descent."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from mllib.arrays import Array, Data, Floats, Seed
from mllib.base import Classifier, Estimator, Regressor
from mllib.errors import ConvergenceWarning, DivergenceError, warn
from mllib.linear.descent import descend
from mllib.linear.newton import Objective
from mllib.numerics.design import with_intercept
from mllib.numerics.families import Family
from mllib.validation import (
    as_matrix,
    as_rng,
    as_vector,
    as_weights,
    check_choice,
    check_int,
    check_number,
)


def weighted_rows(X: Floats, y: Array, sample_weight: Data) -> tuple[Floats, Array, Floats, float]:
    """X and y without rows of weight zero, the weights scaled to sum 1, and their former sum.

    The last axis of y runs over the rows.
    """
    if sample_weight is None:
        return X, y, np.full(len(X), 1 / len(X)), len(X)
    weights = as_weights(sample_weight, len(X))
    if not weights.all():
        X, y, weights = X[weights > 0], y[..., weights > 0], weights[weights > 0]
    total = float(weights.sum())
    return X, y, weights / total, total


@dataclass(eq=False, repr=False, kw_only=True)
class LinearModel(Estimator):
    fit_intercept: bool = True

    def _store(self, theta: Floats) -> None:
        """θ is (1 + d,) or (K, 1 + d), with the intercept first."""
        if not np.isfinite(theta).all():
            raise ValueError("The coefficients overflow: bring X and y to more moderate units.")
        self.intercept_: Any = float(theta[0]) if theta.ndim == 1 else theta[:, 0].copy()
        self.coef_ = theta[..., 1:].copy()

    def _scores(self, X: Data) -> Floats:
        """η = θᵀx."""
        return self._check_query(X) @ self.coef_.T + self.intercept_


class LinearRegressor(LinearModel, Regressor):
    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        matrix = as_matrix(X)
        self._store(self._solve(*weighted_rows(matrix, as_vector(y, len(matrix)), sample_weight)))
        self._remember_columns(X)
        return self

    def predict(self, X: Data) -> Floats:
        return self._scores(X)

    def _solve(self, X: Floats, y: Floats, weights: Floats, n: float) -> Floats:
        """θ, with the intercept first. The weights sum to 1, and stand for n rows."""
        raise NotImplementedError


class LinearClassifier(LinearModel, Classifier):
    def decision_function(self, X: Data) -> Floats:
        """θᵀx: a column for each class or, with two classes, one score that favours the second."""
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict(self, X: Data) -> Array:
        scores = self.decision_function(X)
        winners = (scores > 0).astype(np.intp) if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[winners]


@dataclass(eq=False, repr=False, kw_only=True)
class IterativeModel(LinearModel):
    """A linear model that offers `solver="gd"`.

    Parameters
    ----------
    fit_intercept : whether θ has a constant term. It is never penalised.
    max_iter : the most Newton steps, or passes over the data.
    tol : stop once J can fall by only about tol² of itself. 0 runs every pass, with no warning.
    learning_rate : the step size α of descent. "auto" picks one that is safe for the data.
    batch_size : the rows in each update. None is batch descent, and 1 is stochastic descent.
    on_divergence : "raise" a DivergenceError, or "keep" the path so far and set `diverged_`.
    random_state : the seed for shuffling the rows into batches.

    `fit` starts from `coef_init` and `intercept_init`, if they are given.
    """

    learning_rate: float | Literal["auto"] = "auto"
    batch_size: int | None = None
    max_iter: int = 100
    tol: float = 1e-4
    on_divergence: Literal["raise", "keep"] = "raise"
    random_state: Seed = None

    def _start(self, K: int, d: int, coef_init: Data, intercept_init: Data) -> Floats:
        """θ of shape (K, 1 + d): zero wherever the user gave no value."""
        theta = np.zeros((K, 1 + d))
        for name, given, part in [
            ("intercept_init", intercept_init, theta[:, :1]),
            ("coef_init", coef_init, theta[:, 1:]),
        ]:
            if given is not None:
                values = as_vector(np.ravel(given), name=name)
                if values.size != part.size:
                    raise ValueError(f"{name} has {values.size} values; {part.size} are needed.")
                part[:] = values.reshape(part.shape)
        if not self.fit_intercept and theta[:, 0].any():
            raise ValueError("intercept_init was given, but fit_intercept is False.")
        return theta

    def _descend(
        self, family: Family, X: Floats, y: Floats, weights: Floats, penalty: float, start: Floats
    ) -> Floats:
        """Run gradient descent, record its path, and return the last θ."""
        check_choice("on_divergence", self.on_divergence, ("raise", "keep"))
        epochs, tol = check_int("max_iter", self.max_iter), check_number("tol", self.tol)
        rate, size = None, len(X)
        if self.learning_rate != "auto":
            rate = check_number("learning_rate", self.learning_rate, ends="()")
        if self.batch_size is not None:
            size = min(check_int("batch_size", self.batch_size), size)
        penalties = np.append(0, np.full(X.shape[1], penalty))
        J = Objective(family, with_intercept(X, self.fit_intercept), y, weights, penalties)
        with np.errstate(over="ignore", invalid="ignore"):  # reported below, as divergence
            run, diverged = descend(J, start, rate, size, epochs, tol, as_rng(self.random_state))
        if diverged and self.on_divergence == "raise":
            raise DivergenceError(
                f"Gradient descent diverged at learning_rate={self.learning_rate!r}: the cost grew "
                f"from {run.path.cost[0]:.3g} without settling. Lower the rate or standardise X."
            )
        self.path_, self.n_iter_ = run.path, run.epochs
        self.converged_, self.diverged_ = run.converged, diverged
        if tol > 0 and size == len(X) and not (run.converged or diverged):
            message = (
                f"Gradient descent had not converged after max_iter={self.max_iter} steps. "
                "Standardise X, raise max_iter, or use the default solver."
            )
            warn(message, ConvergenceWarning)
        return run.path.theta[-1].reshape(start.shape)
