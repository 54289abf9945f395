"""Fit on some folds and score on the one that is left, for each fold in turn."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from mllib.arrays import Data, Floats, Ints
from mllib.base import clone, model_kind
from mllib.model_selection.folds import GroupKFold, KFold, LeaveOneOut, Splitter, StratifiedKFold
from mllib.model_selection.rows import Split, count_rows, take_rows
from mllib.model_selection.scoring import SCORES, Scoring, score_model
from mllib.validation import check_choice, check_int

Folds = int | Splitter | LeaveOneOut | Iterable[Split] | None


def cross_val_score(
    estimator: Any,
    X: Data,
    y: Data = None,
    *,
    groups: Data = None,
    cv: Folds = 5,
    scoring: Scoring = None,
) -> Floats:
    """Each fold's score, from a fresh copy of the model fitted on the other folds.

    `cv` is a splitter, a list of (train, test) row positions, or a number of unshuffled folds.
    Those keep `groups` together if there are any, and are otherwise stratified for a classifier.
    """
    splits = make_splits(cv, estimator, X, y, groups)
    return fold_scores([estimator], X, y, groups, splits, scoring)["test"].ravel()


def fold_scores(
    models: list[Any],
    X: Data,
    y: Data,
    groups: Data,
    splits: Iterable[Split],
    scoring: Scoring,
    sides: tuple[str, ...] = ("test",),
) -> dict[str, Floats]:
    """For the "test" side, and the "train" side if asked, scores of shape (models, folds)."""
    if scoring is not None and not callable(scoring):
        check_choice("scoring", scoring, SCORES)
    scores: dict[str, list[float]] = {side: [] for side in sides}
    for train, test in splits:
        rows = {"train": train, "test": test}
        data = {side: (take_rows(X, at), take_rows(y, at)) for side, at in rows.items()}
        inner_groups = take_rows(groups, train)
        for template in models:
            model = fit_copy(template, *data["train"], inner_groups)
            for side in sides:
                scores[side].append(score_model(model, *data[side], scoring))
    return {side: np.reshape(scores[side], (-1, len(models))).T for side in sides}


def fit_copy(template: Any, X: Data, y: Data, groups: Data) -> Any:
    """A fitted copy. A model that makes folds of its own, as a search does, gets the groups."""
    model = clone(template)
    if groups is not None and "groups" in inspect.signature(model.fit).parameters:
        return model.fit(X, y, groups=groups)
    return model.fit(X, y)


def make_splits(cv: Any, estimator: Any, X: Data, y: Data, groups: Data) -> Iterator[Split]:
    """The training and test positions that a `cv` argument stands for."""
    n = count_rows(X, X if y is None else y)
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        plain = StratifiedKFold if model_kind(estimator) == "classifier" else KFold
        k = check_int("cv", 5 if cv is None else cv, 2)
        cv = plain(k) if groups is None else GroupKFold(k)
    pair = None
    for pair in cv.split(X, y, groups) if hasattr(cv, "split") else cv:
        if not hasattr(pair, "__len__") or len(pair) != 2:
            raise ValueError("Each item of cv must be a pair: training rows and test rows.")
        yield _positions(pair[0], n), _positions(pair[1], n)
    if pair is None:
        raise ValueError("cv gave no splits. A generator works only once: make it a list.")


def _positions(rows: Data, n: int) -> Ints:
    found = np.asarray(rows)
    if found.dtype == bool and found.shape == (n,):
        found = np.flatnonzero(found)
    whole = found.ndim == 1 and found.size > 0 and found.dtype.kind in "iu"
    if not whole or found.min() < 0 or found.max() >= n:
        raise ValueError(f"Each side of a split in cv must list row positions, from 0 to {n - 1}.")
    return found
