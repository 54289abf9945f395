"""Models that ignore the features. A model that cannot beat them has learned nothing."""

from typing import Self

import numpy as np

from mllib.arrays import Array, Data, Floats
from mllib.base import Classifier, Regressor
from mllib.validation import as_matrix, as_vector


class DummyClassifier(Classifier):
    """Always the commonest class, with the classes' shares as probabilities."""

    def fit(self, X: Data, y: Data) -> Self:
        codes = self._learn_classes(y, len(as_matrix(X)))
        self.class_prior_ = np.bincount(codes) / len(codes)
        self._remember_columns(X)
        return self

    def predict_proba(self, X: Data) -> Floats:
        n = len(self._check_query(X))
        return np.tile(self.class_prior_, (n, 1))

    def predict(self, X: Data) -> Array:
        commonest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[commonest])


class DummyRegressor(Regressor):
    """Always the mean."""

    def fit(self, X: Data, y: Data) -> Self:
        self.constant_ = float(as_vector(y, len(as_matrix(X))).mean())
        self._remember_columns(X)
        return self

    def predict(self, X: Data) -> Floats:
        return np.full(len(self._check_query(X)), self.constant_)
