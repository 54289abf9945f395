"""Judge a model on rows that it was not fitted on."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from mllib import metrics
from mllib.arrays import Data, Floats, Ints, Seed
from mllib.base import Classifier, clone
from mllib.validation import as_labels, as_rng, check_choice, check_int, check_number, encode_labels

Split = tuple[Ints, Ints]
Scorer = Callable[[Any, Data, Data], float]

# Each is a function of (y, the model's answers), and higher is better.
SCORES: dict[str, Callable[..., float]] = {
    "accuracy": metrics.accuracy_score,
    "r2": metrics.r2_score,
    "neg_mean_squared_error": lambda y, predicted: -metrics.mean_squared_error(y, predicted),
    "neg_mean_absolute_error": lambda y, predicted: -metrics.mean_absolute_error(y, predicted),
    "neg_log_loss": lambda y, p, labels: -metrics.log_loss(y, p, labels=labels),
}


def split_scorer(model: Any, name: str) -> tuple[Callable[[Data], Data], Callable[..., float]]:
    """A named score in two halves: the method to ask the model, and the judge of (y, answers)."""
    check_choice("scoring", name, SCORES)
    if name == "neg_log_loss":
        return model.predict_proba, partial(SCORES[name], labels=model.classes_)
    return model.predict, SCORES[name]


def train_test_split(
    *arrays: Data,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: Seed = None,
    shuffle: bool = True,
    stratify: Data = None,
) -> list[Any]:
    """Each array's training rows, then its test rows. A size is a share or a number of rows.

    With `stratify`, each part gets its share of every class, to the nearest row.
    """
    n = _common_length(*arrays)
    n_train, n_test = _sizes(n, train_size, test_size)
    rng = as_rng(random_state)
    order: Ints = rng.permutation(n) if shuffle else np.arange(n)
    if stratify is None:
        train, test = order[:n_train], order[n_train : n_train + n_test]
    elif not shuffle:
        raise ValueError("stratify needs shuffle=True.")
    else:
        codes = np.unique(as_labels(stratify, n, "stratify"), return_inverse=True)[1]
        train, rest = _take_in_proportion(order, codes, n_train, rng)
        test, _ = _take_in_proportion(rest, codes, n_test, rng)
    return [_take(array, rows) for array in arrays for rows in (train, test)]


@dataclass
class KFold:
    """Cut the rows into `n_splits` folds, and test on each in turn."""

    n_splits: int = 5
    _: KW_ONLY
    shuffle: bool = False
    random_state: Seed = None

    def split(self, X: Data, y: Data = None, groups: None = None) -> Iterator[Split]:
        """The positions of the training rows and of the test rows, for each fold."""
        n, k = _common_length(X), check_int("n_splits", self.n_splits, 2)
        if k > n:
            raise ValueError(f"n_splits is {k}, but there are only {n} rows.")
        if self.random_state is not None and not self.shuffle:
            raise ValueError("random_state has no effect unless shuffle=True.")
        order = as_rng(self.random_state).permutation(n) if self.shuffle else np.arange(n)
        codes = self._strata(y, n)[order]
        # Deal the rows out like cards, class after class; then hand each class its fold numbers
        # in rising order, so that an unshuffled fold is a run of neighbours.
        by_class, dealt = codes.argsort(kind="stable"), np.arange(n) % k
        fold = np.empty(n, dtype=np.intp)
        fold[order[by_class]] = dealt[np.lexsort((dealt, codes[by_class]))]
        return ((np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(k))

    def get_n_splits(self, X: Data = None, y: Data = None, groups: None = None) -> int:
        return self.n_splits

    def _strata(self, y: Data, n: int) -> Ints:
        return np.zeros(n, dtype=np.intp)


class StratifiedKFold(KFold):
    """Folds that each hold their share of every class."""

    def _strata(self, y: Data, n: int) -> Ints:
        if y is None:
            raise ValueError("StratifiedKFold needs the classes: call split(X, y).")
        codes = encode_labels(y, n)[1]
        first_rows: Ints = np.unique(codes, return_index=True)[1]
        return first_rows[codes]  # classes in order of appearance: their names do not matter


def cross_val_score(
    estimator: Any,
    X: Data,
    y: Data = None,
    *,
    cv: int | KFold | Iterable[Split] | None = 5,
    scoring: str | Scorer | None = None,
) -> Floats:
    """Each fold's score, from a fresh copy of the model fitted on the other folds.

    A number of folds means unshuffled ones, stratified for a classifier.
    """
    _common_length(X, X if y is None else y)
    if scoring is not None and not callable(scoring):
        check_choice("scoring", scoring, SCORES)
    splitter: Any = 5 if cv is None else cv
    if not hasattr(splitter, "split") and not isinstance(splitter, Iterable):
        splitter = (StratifiedKFold if _classifies(estimator) else KFold)(splitter)
    scores = []
    for train, test in splitter.split(X, y) if hasattr(splitter, "split") else splitter:
        model = clone(estimator).fit(_take(X, train), _take(y, train))
        scores.append(_score(model, _take(X, test), _take(y, test), scoring))
    return np.array(scores, dtype=float)


def _score(model: Any, X: Data, y: Data, scoring: str | Scorer | None) -> float:
    if isinstance(scoring, str):
        ask, judge = split_scorer(model, scoring)
        return judge(y, ask(X))
    return scoring(model, X, y) if scoring else float(model.score(X, y))


def _classifies(model: Any) -> bool:
    if type(model).__module__.startswith("sklearn."):
        return bool(model.__sklearn_tags__().estimator_type == "classifier")
    return isinstance(model, Classifier)


def _common_length(*arrays: Data) -> int:
    lengths = [len(array) for array in arrays]
    if len(set(lengths)) != 1:
        raise ValueError(f"Pass arrays with the same number of rows; these have {lengths}.")
    return lengths[0]


def _sizes(n: int, train_size: float | None, test_size: float | None) -> tuple[int, int]:
    def rows(name: str, size: float, to_whole: Callable[[float], int]) -> int:
        if isinstance(size, Integral):
            return check_int(name, size)
        return to_whole(round(n * check_number(name, size, 0, 1, "()"), 9))  # 0.07·100 is 7

    if train_size is None:
        n_test = rows("test_size", 0.25 if test_size is None else test_size, math.ceil)
        n_train = n - n_test
    else:
        n_train = rows("train_size", train_size, math.floor)
        n_test = n - n_train if test_size is None else rows("test_size", test_size, math.ceil)
    if min(n_train, n_test) < 1 or n_train + n_test > n:
        raise ValueError(f"{n} rows cannot give {n_train} for training and {n_test} for testing.")
    return n_train, n_test


def _take_in_proportion(rows: Ints, codes: Ints, count: int, rng: np.random.Generator) -> Split:
    """`count` of the rows and the rest, with each class's quota set by largest remainder."""
    classes = codes[rows]
    sizes = np.bincount(classes).astype(np.int64)
    quota, remainder = np.divmod(sizes * count, len(rows))
    quota[np.lexsort((rng.random(len(sizes)), -remainder))[: count - quota.sum()]] += 1
    by_class = classes.argsort(kind="stable")
    taken = np.empty(len(rows), dtype=bool)
    taken[by_class] = np.arange(len(rows)) < (sizes.cumsum() - sizes + quota)[classes[by_class]]
    return rows[taken], rows[~taken]


def _take(data: Data, rows: Ints) -> Data:
    """Those rows of an array, a list, or a polars or pandas table, as the same kind of thing."""
    if data is None:
        return None
    if isinstance(data, list | tuple | range):
        return [data[row] for row in rows]
    return data.iloc[rows] if hasattr(data, "iloc") else data[rows]
