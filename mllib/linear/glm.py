"""Generalised linear models. Three assumptions make each of them:

1. given x, y follows an exponential family with natural parameter η;
2. the prediction is its mean, h(x) = a′(η);
3. η = θᵀx.
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from mllib.arrays import Data, Floats, Ints
from mllib.base import Regressor
from mllib.linear.base import IterativeModel, LinearClassifier, weighted_rows
from mllib.linear.coordinates import Coordinates, choose_coordinates
from mllib.linear.families import (
    BERNOULLI,
    FAMILIES,
    POISSON,
    Bernoulli,
    Categorical,
    Family,
    Gaussian,
    Poisson,
    logsumexp,
    softmax,
)
from mllib.linear.matrices import nonzero, solve_symmetric
from mllib.linear.newton import NEVER_EXACT, head_start, minimise, pin_common_shift
from mllib.linear.objective import Objective
from mllib.linear.path import as_path
from mllib.validation import (
    as_matrix,
    as_vector,
    as_weights,
    check_choice,
    check_number,
    encode_labels,
)

SOFTMAX = Categorical(axis=0)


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
        statistic: Floats,
        weights: Floats,
        total: float,
        penalty: float,
        init: tuple[Data, Data],
        squeeze: bool,
    ) -> None:
        """`statistic` is T(y), of shape (K, n). With `squeeze`, coef_ loses its class axis."""
        check_choice("solver", self.solver, ("newton", "gd"))
        self._check_iteration()
        start = self._start(len(statistic), X.shape[1], *init)
        null = _null_scores(family, statistic, weights) * self._has_intercept()
        errors = np.full_like(start, np.nan)
        eta: Floats
        with np.errstate(over="ignore", invalid="ignore"):  # a step that overflows is halved
            if self.solver == "gd":
                theta = self._descend(family, X, statistic, weights, penalty, start)
                eta = theta[:, :1] + theta[:, 1:] @ X.T
                loss = float(family.loss(eta, statistic).ravel() @ weights)
            else:
                frame = choose_coordinates(X, weights, penalty, self.fit_intercept)
                J = Objective(family, frame.Z, statistic, weights, frame.penalty)
                if init[0] is None and init[1] is None:
                    start = np.column_stack([null, np.zeros((len(null), J.X.shape[1] - 1))])
                    start = head_start(J, start)
                else:
                    start = frame.from_user(start, X)
                theta, eta = self._newton(J, frame, start)
                loss = J.loss(eta)
                if penalty == 0 and self.converged_ and start.size <= NEVER_EXACT:
                    errors = _standard_errors(J, frame, eta, total)
        self.deviance_ = 2 * total * loss
        self.null_deviance_ = 2 * total * float(family.loss(null, statistic).ravel() @ weights)
        self._store(theta[0] if squeeze else theta)
        self.intercept_stderr_ = errors[0, 0] if squeeze else errors[:, 0]
        self.coef_stderr_ = errors[0, 1:] if squeeze else errors[:, 1:]

    def _newton(self, J: Objective, frame: Coordinates, start: Floats) -> tuple[Floats, Floats]:
        """Run Newton's method, record its path, and return the last θ and η."""
        run = minimise(J, _balanced(start), max_iter=self.max_iter, tol=self.tol)
        thetas = frame.to_user(np.array(run.thetas))
        self.path_ = as_path(range(len(thetas)), thetas, run.costs)
        self.n_iter_ = len(thetas) - 1
        self.converged_, self.diverged_ = run.outcome == "converged", False
        if run.outcome == "no optimum":
            self._warn(
                "No optimum exists: the features separate some outcomes perfectly, so the loss "
                "keeps falling as the coefficients grow without end. Their size here is arbitrary; "
                "add a penalty to fix it."
            )
        elif run.outcome == "stopped" and self.tol > 0:
            self._warn(
                f"Newton's method had not converged after {self.n_iter_} steps. "
                "Raise max_iter or strengthen the penalty."
            )
        return thetas[-1], run.eta


def _balanced(theta: Floats) -> Floats:
    """Softmax sees only differences between classes, so their θ can be made to sum to zero."""
    return theta if len(theta) == 1 else theta - theta.mean(axis=0)


def _null_scores(family: Family, y: Floats, weights: Floats) -> Floats:
    """The best constant η, of shape (K, 1); merely a far one if the best is infinite."""
    mean = y @ weights[:, None]
    if not isinstance(family, Gaussian):
        mean = np.where(mean > 0, mean, 1e-3)
    return family.link(
        np.where(mean < 1, mean, 1 - 1e-3) if isinstance(family, Bernoulli) else mean
    )


def _standard_errors(J: Objective, frame: Coordinates, eta: Floats, n: float) -> Floats:
    """The square roots of the diagonal of φ (nH)⁻¹, the inverse of the Fisher information.

    The dispersion φ is 1, except that the Gaussian's is estimated from the residuals.
    """
    K, p = len(eta), J.X.shape[1]
    has_intercept = bool(J.X[0, 0])
    dispersion, freedom = 1.0, n - (p - 1) - has_intercept
    if isinstance(J.family, Gaussian):
        dispersion = 2 * n * J.loss(eta) / freedom if freedom > 0 else np.nan
    inverse = solve_symmetric(pin_common_shift(J.hessian(eta), K), np.eye(K * p))
    blocks = _balanced(_balanced(inverse.reshape(K, p, K, p)).transpose(2, 3, 0, 1))
    own = blocks[np.arange(K), :, np.arange(K)]  # (K, p, p): each class's own covariance
    to_user = frame.to_user(np.eye(p))
    unit = nonzero(np.abs(to_user).max(axis=0))  # kept out of the squares, which could overflow
    to_user /= unit
    errors: Floats = unit * np.sqrt(dispersion / n * ((own @ to_user) * to_user).sum(axis=1))
    errors[:, 1:][:, ~frame.identified] = np.nan
    if not (has_intercept and frame.identified.all()):
        errors[:, 0] = np.nan
    return errors


def _class_indicators(codes: Ints, K: int) -> Floats:
    indicators: Floats = (np.arange(K)[:, None] == codes).astype(np.float64)
    return indicators


@dataclass(eq=False, repr=False, kw_only=True)
class LogisticRegression(GeneralisedLinearModel, LinearClassifier):
    """P(y = 1 | x) = σ(θᵀx), or softmax for more than two classes.

    It minimises C Σᵢ lossᵢ + ½‖coef‖², so `C=np.inf` is plain maximum likelihood.
    class_weight: "balanced", or a dict from label to weight.
    """

    C: float = 1.0
    class_weight: Literal["balanced"] | dict[object, float] | None = None

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        *,
        coef_init: Data = None,
        intercept_init: Data = None,
    ) -> Self:
        C = check_number("C", self.C, ends="(]")
        matrix = as_matrix(X)
        codes = self._learn_classes(y, len(matrix))
        self._require_two_classes()
        K = len(self.classes_)
        given = as_weights(sample_weight, len(matrix))
        if self.class_weight is not None:
            given = given * self._class_weights(np.bincount(codes, given).astype(float))[codes]
        if not (totals := np.bincount(codes, given)).all():
            raise ValueError(f"Every row of class {self.classes_[totals.argmin()]} has weight 0.")
        rows, codes, weights, n = weighted_rows(matrix, codes, given)
        indicators = _class_indicators(codes, K)
        family, statistic = (BERNOULLI, indicators[1:]) if K == 2 else (SOFTMAX, indicators)
        init = coef_init, intercept_init
        self._fit_family(family, rows, statistic, weights, n, 1 / (C * n), init, squeeze=False)
        self._remember_columns(X)
        return self

    def predict_proba(self, X: Data) -> Floats:
        return softmax(self._class_scores(X), axis=0).T

    def predict_log_proba(self, X: Data) -> Floats:
        eta = self._class_scores(X)
        eta -= logsumexp(eta, axis=0)
        return eta.T

    def _class_scores(self, X: Data) -> Floats:
        """(K, n). Two classes are a softmax over the scores 0 and θᵀx."""
        eta: Floats = np.ascontiguousarray(self._scores(X).T)
        return np.vstack([np.zeros_like(eta), eta]) if len(eta) == 1 else eta

    def _class_weights(self, totals: Floats) -> Floats:
        if not isinstance(self.class_weight, dict):
            check_choice("class_weight", self.class_weight, ("balanced", None))
            return float(totals.mean()) / nonzero(totals)
        labels = self.classes_.tolist()
        if unknown := [label for label in self.class_weight if label not in labels]:
            raise ValueError(f"class_weight names {unknown}, but the classes are {labels}.")
        return np.array([check_number("class_weight", self.class_weight.get(c, 1)) for c in labels])


class _MeanModel(GeneralisedLinearModel, Regressor):
    """Predicts the family's mean, and minimises mean loss + ½ alpha ‖coef‖²."""

    alpha: float

    def _family(self) -> Family:
        raise NotImplementedError

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        *,
        coef_init: Data = None,
        intercept_init: Data = None,
    ) -> Self:
        family, alpha = self._family(), check_number("alpha", self.alpha)
        matrix = as_matrix(X)
        if categorical := isinstance(family, Categorical):
            self.classes_, codes = encode_labels(y, len(matrix))
            if len(self.classes_) < 2:
                raise ValueError("y has only one class; the categorical family needs at least two.")
            statistic = _class_indicators(codes, len(self.classes_))
        else:
            statistic = _checked_target(family, y, len(matrix))
        rows, kept, weights, n = weighted_rows(matrix, statistic.T, sample_weight)
        init = coef_init, intercept_init
        self._fit_family(family, rows, kept.T, weights, n, alpha, init, squeeze=not categorical)
        self.family_ = family
        self._remember_columns(X)
        return self

    def predict(self, X: Data) -> Floats:
        """h(x) = a′(θᵀx). For the categorical family that is a probability for each class."""
        eta = self._scores(X)
        return self.family_.mean(eta.T).T

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """D², the share of the deviance explained. For the Gaussian family it is R²."""
        eta = np.atleast_2d(self._scores(X).T)
        n = eta.shape[1]
        if isinstance(self.family_, Categorical):
            labels, codes = encode_labels(y, n)
            if unseen := [c for c in labels.tolist() if c not in self.classes_.tolist()]:
                raise ValueError(f"y has classes that fit never saw: {unseen}.")
            statistic = _class_indicators(np.searchsorted(self.classes_, labels)[codes], len(eta))
        else:
            statistic = _checked_target(self.family_, y, n)
        weights = as_weights(sample_weight, n)
        null = _null_scores(self.family_, statistic, weights / weights.sum())
        ours, baseline = (self.family_.loss(e, statistic).ravel() @ weights for e in (eta, null))
        return float(1 - ours / baseline) if baseline > 0 else float(ours == 0)


def _checked_target(family: Family, y: Data, n: int) -> Floats:
    target = as_vector(y, n)
    if np.abs(target).max() > 1e150:
        raise ValueError("y is too large to square: rescale it first.")
    if isinstance(family, Poisson) and target.min() < 0:
        raise ValueError(f"y is negative in row {target.argmin()}, but Poisson counts cannot be.")
    if isinstance(family, Bernoulli) and (other := target[(target != 0) & (target != 1)]).size:
        raise ValueError(f"y holds {other[0]:g}, but the Bernoulli family takes only 0 and 1.")
    return target[None]


@dataclass(eq=False, repr=False, kw_only=True)
class GLM(_MeanModel):
    """Any family in the table, with its canonical link. There is no penalty unless alpha > 0."""

    family: Literal["gaussian", "bernoulli", "poisson", "categorical"] = "gaussian"
    alpha: float = 0.0

    def _family(self) -> Family:
        check_choice("family", self.family, FAMILIES)
        return SOFTMAX if self.family == "categorical" else FAMILIES[self.family]


@dataclass(eq=False, repr=False, kw_only=True)
class PoissonRegressor(_MeanModel):
    """Counts with mean exp(θᵀx). As in scikit-learn it is penalised unless alpha = 0."""

    alpha: float = 1.0

    def _family(self) -> Family:
        return POISSON
