"""Generalised linear models. Three assumptions make each of them:

1. given x, y follows an exponential family with natural parameter η;
2. the prediction is its mean, h(x) = a′(η);
3. η = θᵀx.

`newton.py` has the cost, and the loop that minimises it.
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from mllib.arrays import Data, Floats
from mllib.base import Regressor
from mllib.errors import ConvergenceWarning, warn
from mllib.linear.base import IterativeModel, weighted_rows
from mllib.linear.coordinates import choose_coordinates
from mllib.linear.families import FAMILIES, SOFTMAX, checked_target
from mllib.linear.hessian_free import MAX_HESSIAN
from mllib.linear.inference import standard_errors
from mllib.linear.newton import Objective, head_start, irls
from mllib.numerics.families import Family
from mllib.numerics.path import Path
from mllib.validation import (
    as_matrix,
    as_weights,
    check_choice,
    check_int,
    check_number,
    encode_labels,
)

NO_OPTIMUM = (
    "No optimum exists: the features separate some outcomes perfectly, so the loss keeps falling "
    "as the coefficients grow without end. Their size here is arbitrary; add a penalty to fix it."
)


@dataclass(eq=False, repr=False, kw_only=True)
class GeneralisedLinearModel(IterativeModel):
    """Fits any family by Newton's method or by gradient descent. Fitted attributes:

    path_: θ and J at every step.
    converged_: False if the solver stopped early or no optimum exists.
    deviance_, null_deviance_: twice the total loss, of the fit and of a model with no features.
    coef_stderr_, intercept_stderr_: standard errors. They are NaN unless Newton's method reached
        an unpenalised optimum, and for coefficients of columns that depend on one another.
    """

    solver: Literal["newton", "gd"] = "newton"

    def _fit_family(
        self,
        family: Family,
        X: Floats,
        y: Floats,
        weights: Floats,
        n: float,
        penalty: float,
        init: tuple[Data, Data],
    ) -> tuple[Floats, Floats]:
        """θ and its standard errors, both (K, 1 + d). y is T(y), and n the total weight."""
        check_choice("solver", self.solver, ("newton", "gd"))
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        max_iter, tol = check_int("max_iter", self.max_iter), check_number("tol", self.tol)
        K, d = len(y), X.shape[1]
        mean = y @ weights[:, None]
        safe_mean = mean.clip(*family.means)
        constant = family.link(safe_mean) * self.fit_intercept  # the best η with no features
        errors = np.full((K, 1 + d), np.nan)

        with np.errstate(over="ignore", invalid="ignore"):  # a step that overflows is halved
            if self.solver == "gd":
                theta = self._descend(family, X, y, weights, penalty, self._start(K, d, *init))
                outcome = "converged"  # or descent has given its own warning
                if self.converged_ and penalty == 0 and self._separates(family, X, y, weights):
                    outcome = "no optimum"
            else:
                frame = choose_coordinates(X, weights, penalty, self.fit_intercept)
                J = Objective(family, frame.Z, y, weights, frame.penalty)
                start: Floats = np.zeros((K, len(J.penalty)))
                start[:, :1] = constant
                if init[0] is not None or init[1] is not None:
                    start = frame.from_user(self._start(K, d, *init), X)
                elif len(X) > max(20_000, 300 * start.size) and family.name != "gaussian":
                    start = head_start(J, start)

                thetas, costs, outcome = irls(J, start, max_iter, tol)

                path = frame.to_user(np.array(thetas))
                steps, theta = np.arange(len(path)), path[-1]
                self.path_ = Path(path[:, 0] if K == 1 else path, steps, np.array(costs))
                self.n_iter_, self.diverged_ = len(path) - 1, False
                self.converged_ = outcome == "converged"
                if penalty == 0 and self.converged_ and start.size <= MAX_HESSIAN:
                    errors = standard_errors(J, thetas[-1], n, frame)

        # If an outcome never occurs, the intercept grows for ever, since it has no penalty.
        never_occurs = (safe_mean != mean).any() and not np.ptp(y, axis=1).all()
        if outcome == "no optimum" or (never_occurs and self.fit_intercept):
            self.converged_, errors[:] = False, np.nan
            warn(NO_OPTIMUM, ConvergenceWarning)
        elif outcome == "stopped" and tol > 0:
            message = f"Newton's method had not converged after {self.n_iter_} steps."
            warn(f"{message} Raise max_iter or strengthen the penalty.", ConvergenceWarning)
        penalised = np.vdot(penalty * theta[:, 1:], theta[:, 1:])
        self.deviance_ = n * max(float(2 * self.path_.cost[-1] - penalised), 0)
        self.null_deviance_ = 2 * n * float(np.vdot(weights, family.loss(constant, y)))
        return theta, errors

    def _separates(self, family: Family, X: Floats, y: Floats, weights: Floats) -> bool:
        """Descent stops where J is flat. Newton's method can tell if that is no lowest point."""
        frame = choose_coordinates(X, weights, 0.0, self.fit_intercept)
        J = Objective(family, frame.Z, y, weights, frame.penalty)
        return irls(J, np.zeros((len(y), len(J.penalty))), 100, 1e-4)[2] == "no optimum"


class _MeanModel(GeneralisedLinearModel, Regressor):
    """Predicts the family's mean, and minimises mean loss + ½ alpha ‖coef‖²."""

    family: str
    alpha: float

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        *,
        coef_init: Data = None,
        intercept_init: Data = None,
    ) -> Self:
        check_choice("family", self.family, FAMILIES)
        alpha, matrix = check_number("alpha", self.alpha), as_matrix(X)
        if self.family == "categorical":
            self.classes_, codes = encode_labels(y, len(matrix), allow_one=False)
            self.family_: Family = SOFTMAX
            T: Floats = np.eye(len(self.classes_)).take(codes, axis=1)
        else:
            vars(self).pop("classes_", None)
            self.family_ = FAMILIES[self.family]
            T = checked_target(self.family_, y, len(matrix))
        rows, T, weights, n = weighted_rows(matrix, T, sample_weight)
        init = (coef_init, intercept_init)
        theta, errors = self._fit_family(self.family_, rows, T, weights, n, alpha, init)
        if len(T) == 1:
            theta, errors = theta[0], errors[0]
        self._store(theta)
        self.intercept_stderr_, self.coef_stderr_ = errors.T[0], errors[..., 1:]
        self._remember_columns(X)
        return self

    def predict(self, X: Data) -> Floats:
        """h(x) = a′(θᵀx). For the categorical family that is a probability for each class."""
        eta = self._scores(X)
        return self.family_.mean(eta.T).T

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """D², the share of the deviance explained. For the Gaussian family it is R²."""
        eta = np.atleast_2d(self._scores(X).T)
        K, n = eta.shape
        if K > 1:
            labels, codes = encode_labels(y, n)
            if unseen := [c for c in labels.tolist() if c not in self.classes_.tolist()]:
                raise ValueError(f"y has classes that fit never saw: {unseen}.")
            T: Floats = np.eye(K).take(np.searchsorted(self.classes_, labels)[codes], axis=1)
        else:
            T = checked_target(self.family_, y, n)
        weights = as_weights(sample_weight, n)
        mean = T @ weights[:, None] / weights.sum()
        constant = self.family_.link(mean.clip(*self.family_.means))
        ours, baseline = (np.vdot(weights, self.family_.loss(e, T)) for e in (eta, constant))
        return float(1 - ours / baseline) if baseline > 0 else float(ours == 0)


@dataclass(eq=False, repr=False, kw_only=True)
class GLM(_MeanModel):
    """A generalised linear model with its family's canonical link.

    Parameters
    ----------
    family : "gaussian" for real y, "bernoulli" for 0 and 1, "poisson" for counts, or
        "categorical" for labels.
    alpha : the penalty λ in mean loss + ½ λ ‖coef‖².
    solver : "newton", or "gd" for gradient descent.
    fit_intercept, max_iter, tol and the settings of descent : see `IterativeModel`.

    Example
    -------
    >>> model = GLM(family="poisson").fit([[0], [1], [2]], [1, 2, 4])
    >>> model.predict([[3]]).round(3)
    array([8.])
    """

    family: Literal["gaussian", "bernoulli", "poisson", "categorical"] = "gaussian"
    alpha: float = 0.0


@dataclass(eq=False, repr=False, kw_only=True)
class PoissonRegressor(_MeanModel):
    """Counts with the mean exp(θᵀx). As in scikit-learn, it is penalised by default.

    Parameters
    ----------
    alpha : the penalty λ in mean loss + ½ λ ‖coef‖². The other parameters are those of `GLM`.

    Example
    -------
    >>> PoissonRegressor(alpha=0).fit([[0], [1], [2]], [1, 2, 4]).coef_.round(3)  # log 2
    array([0.693])
    """

    family = "poisson"
    alpha: float = 1.0
