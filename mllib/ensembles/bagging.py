"""Bagging: fit any model to B bootstrap samples, and average the B answers."""

from dataclasses import dataclass
from typing import Any

from mllib.ensembles.averaging import AveragingClassifier, AveragingRegressor
from mllib.ensembles.members import MetaEstimator, checked_member
from mllib.trees import DecisionTreeClassifier, DecisionTreeRegressor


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
