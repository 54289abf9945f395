"""Bagging: fit any model to B bootstrap samples, and average the B answers."""

from dataclasses import dataclass
from typing import Any

from mllib.base import Classifier, Estimator, Regressor
from mllib.ensembles.averaging import AveragingClassifier, AveragingRegressor
from mllib.trees import DecisionTreeClassifier, DecisionTreeRegressor


@dataclass(eq=False, repr=False)
class MetaEstimator(Estimator):
    """A model made of copies of another, which is its first parameter."""

    estimator: Any = None


@dataclass(eq=False, repr=False)
class BaggingClassifier(AveragingClassifier, MetaEstimator):
    """Averages the probabilities of copies of `estimator`, by default a fully grown tree."""

    def _member(self) -> Any:
        return checked_member(self.estimator, DecisionTreeClassifier())


@dataclass(eq=False, repr=False)
class BaggingRegressor(AveragingRegressor, MetaEstimator):
    """Averages the predictions of copies of `estimator`, by default a fully grown tree."""

    def _member(self) -> Any:
        return checked_member(self.estimator, DecisionTreeRegressor())


def checked_member(estimator: Any, default: Any) -> Any:
    """`estimator` if it can do the job of `default`, which stands in for None."""
    if estimator is None:
        return default
    if isinstance(estimator, type) or not all(hasattr(estimator, m) for m in ("fit", "predict")):
        raise ValueError(f"estimator must be a model with fit and predict; got {estimator!r}.")
    wanted, other = (
        (Classifier, Regressor) if isinstance(default, Classifier) else (Regressor, Classifier)
    )
    if isinstance(estimator, other):
        raise ValueError(f"estimator must be a {wanted.__name__.lower()}; got {estimator!r}.")
    return estimator
