"""Many models combined: by averaging, or by boosting."""

from mllib.ensembles.bagging import BaggingClassifier, BaggingRegressor
from mllib.ensembles.forest import RandomForestClassifier, RandomForestRegressor

__all__ = [
    "BaggingClassifier",
    "BaggingRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
]
