"""From a table to a matrix. All that is learned on the way is learned from the rows in `fit`."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from mllib.arrays import Array, Data, Floats
from mllib.base import Classifier, Estimator, clone
from mllib.metrics import accuracy_score, r2_score
from mllib.preprocessing import StandardScaler
from mllib.tables.coders import CategoryCoder, NumberCoder, OrderedCoder
from mllib.tables.columns import kind_of
from mllib.tables.convert import as_table
from mllib.tables.scoring import THRESHOLD
from mllib.tables.words import TableError, quote
from mllib.validation import as_vector, check_number, encode_labels

MAX_PREPARED_CELLS = 100_000_000
BLOCK_CELLS = 2_000_000


@dataclass(eq=False, repr=False, kw_only=True)
class Preparer(Estimator):
    """Fill gaps, encode categories and, with `scale`, standardise numbers.

    With `ordered`, a category is one feature and not many, and `fit` needs the targets: a vector
    of numbers, or a 0/1 column for each class.
    """

    scale: bool = True
    ordered: bool = False

    def fit(self, X: Data, y: Data = None) -> Self:
        X = as_table(X, index=False)
        if X.is_empty():
            raise TableError("X must have at least one row and one column.")
        targets = _centred(y, len(X)) if self.ordered else None
        self.coders_: dict[str, NumberCoder | CategoryCoder] = {}
        for column in X:
            if kind_of(column) != "category":
                self.coders_[column.name] = NumberCoder.learn(column, self.scale)
            elif targets is None:
                self.coders_[column.name] = CategoryCoder.learn(column)
            else:
                self.coders_[column.name] = OrderedCoder.order(column, targets)
        self.sources_ = [name for name, coder in self.coders_.items() for _ in coder.names(name)]
        self._remember_columns(X)
        return self

    def transform(self, X: Data) -> Floats:
        """Columns are found by name, so X may have others too, in any order."""
        self._require_fitted()
        X = as_table(X)
        if len(X) * len(self.sources_) > MAX_PREPARED_CELLS:
            raise TableError(
                f"{len(X):,} rows of {len(self.sources_):,} encoded features are more than the "
                f"limit of {MAX_PREPARED_CELLS:,} numbers. Use a sample, or fewer columns."
            )
        matrix, start = np.empty((len(X), len(self.sources_)), order="F"), 0
        for name, coder in self.coders_.items():
            column, end = X.get_column(name, default=None), start + len(coder.names(name))
            if column is None:
                raise TableError(f"The column {quote(name)} was there in fit, but is not now.")
            text = kind_of(column) == "category" and column.null_count() < len(column)
            if text and isinstance(coder, NumberCoder):
                raise TableError(f"The column {quote(name)} held numbers in fit, but now text.")
            coder.write(column, matrix[:, start:end])
            start = end
        return matrix

    def fit_transform(self, X: Data, y: Data = None) -> Floats:
        return self.fit(X, y).transform(X)

    def get_feature_names_out(self, input_features: None = None) -> Array:
        """Such as `mass`, `mass is missing` and `island is Dream`. `sources_` has their columns."""
        self._require_fitted()
        names = [feature for name, coder in self.coders_.items() for feature in coder.names(name)]
        return np.array(names, dtype=object)

    def unseen(self, X: Data) -> dict[str, int]:
        """For each column that has any, the values that are of a category `fit` never met."""
        self._require_fitted()
        X = as_table(X)
        counts = {
            name: coder.unseen(X.get_column(name))
            for name, coder in self.coders_.items()
            if isinstance(coder, CategoryCoder)
        }
        return {name: count for name, count in counts.items() if count}


@dataclass(eq=False, repr=False)
class TableModel(Estimator):
    """A `Preparer` and an estimator, fitted as one, so that no fold learns from its test rows.

    `scale` standardises the features, and a numeric target too. Trees need neither.
    `ordered` gives each category one feature, in the order of its labels' training targets.
    Of two classes, `positive` is predicted wherever its probability is above `threshold`.
    """

    estimator: Any
    _: KW_ONLY
    scale: bool = True
    ordered: bool = False
    positive: str | int | None = None
    threshold: float = THRESHOLD

    def fit(self, X: Data, y: Data) -> Self:
        X, targets = as_table(X, index=False), y
        if self.ordered and isinstance(self.estimator, Classifier):
            classes, codes = encode_labels(y, len(X))
            targets = np.eye(len(classes))[codes]
        self.preparer_ = Preparer(scale=self.scale, ordered=self.ordered).fit(X, targets)
        self._target: StandardScaler | None = None
        if self.scale and not isinstance(self.estimator, Classifier):
            self._target = StandardScaler()
            y = self._target.fit_transform(as_vector(y)[:, None])[:, 0]
        self.estimator_ = clone(self.estimator).fit(self.preparer_.transform(X), y)
        self._remember_columns(X)
        return self

    @property
    def classes_(self) -> Array:
        self._require_fitted()
        return np.asarray(self.estimator_.classes_)

    def predict(self, X: Data) -> Array:
        if self.positive is not None:
            return self.predict_with_proba(X)[0]
        predicted = self._in_blocks("predict", X)
        if self._target is None:
            return predicted
        return self._target.inverse_transform(predicted[:, None])[:, 0]

    def predict_proba(self, X: Data) -> Floats:
        return self._in_blocks("predict_proba", X)

    def predict_with_proba(self, X: Data) -> tuple[Array, Floats]:
        """Classes and probabilities in one pass. A model without probabilities gives 0 and 1."""
        classes = self.classes_
        if hasattr(self.estimator_, "predict_proba"):
            P = self.predict_proba(X)
        else:
            P = 1.0 * (self._in_blocks("predict", X)[:, None] == classes)
        if self.positive is None:
            return classes[P.argmax(axis=1)], P
        if len(classes) != 2 or self.positive not in classes.tolist():
            raise TableError(f"positive must be one of two classes; got {quote(self.positive)}.")
        k = classes.tolist().index(self.positive)
        above = P[:, k] > check_number("threshold", self.threshold, 0, 1, "[]")
        return classes[np.where(above, k, 1 - k)], P

    def score(self, X: Data, y: Data) -> float:
        """Accuracy for a classifier, and R² otherwise."""
        metric = accuracy_score if isinstance(self.estimator, Classifier) else r2_score
        return metric(y, self.predict(X))

    def _in_blocks(self, method: str, X: Data) -> Array:
        self._require_fitted()
        width = len(self.preparer_.sources_) + len(getattr(self.estimator_, "classes_", ()))
        use, table = getattr(self.estimator_, method), as_table(X)
        blocks = list(table.iter_slices(max(BLOCK_CELLS // width, 1))) or [table]
        return np.concatenate([use(self.preparer_.transform(block)) for block in blocks])


def _centred(y: Data, n: int) -> Floats:
    if y is None or len(y) != n:
        raise TableError("Ordering categories takes a target for every row.")
    return StandardScaler(with_std=False).fit_transform(np.reshape(y, (n, -1)))
