"""Ask any fitted model which features it relies on, and how."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mllib.arrays import Array, Data, Floats, Seed
from mllib.model_selection.scoring import Scoring, method_for, score_answers
from mllib.validation import (
    as_labels,
    as_matrix,
    as_rng,
    as_vector,
    check_choice,
    check_int,
    check_number,
)

CELLS = 2**20  # altered copies of X are predicted together, up to this many numbers at a time


class Importances(NamedTuple):
    importances_mean: Floats  # (d,)
    importances_std: Floats  # (d,)
    importances: Floats  # (d, n_repeats)


class Dependence(NamedTuple):
    average: Floats  # (outputs, *grid)
    grid_values: list[Floats]  # one array for each feature


def permutation_importance(
    estimator: Any,
    X: Data,
    y: Data,
    *,
    scoring: Scoring = None,
    n_repeats: int = 5,
    random_state: Seed = None,
) -> Importances:
    """How far the score falls when one feature's column is shuffled: s(X) − s(X with j shuffled).

    `scoring` is a name in `model_selection.SCORES`, or a function of (estimator, X, y) where
    higher is better. The default is accuracy for a classifier and R² otherwise.
    """
    matrix, rng = _checked(estimator, X), as_rng(random_state)
    (n, d), repeats = matrix.shape, check_int("n_repeats", n_repeats)
    y = as_labels(y, n)

    def versions() -> Iterator[Floats]:
        yield matrix
        for j in np.arange(d).repeat(repeats):
            shuffled = matrix.copy()
            shuffled[:, j] = rng.permutation(matrix[:, j])
            yield shuffled

    if callable(scoring):
        scores = [scoring(estimator, _like(X, version), y) for version in versions()]
    else:
        name = scoring or ("accuracy" if hasattr(estimator, "classes_") else "r2")
        every = _predict_all(method_for(estimator, name), X, versions())
        scores = [score_answers(estimator, name, y, answers) for answers in every]
    falls = scores[0] - np.reshape(scores[1:], (d, repeats))
    return Importances(falls.mean(axis=1), falls.std(axis=1), falls)


def partial_dependence(
    estimator: Any,
    X: Data,
    features: int | str | Sequence[int | str],
    *,
    grid_resolution: int = 100,
    percentiles: tuple[float, float] = (0.05, 0.95),
    custom_values: dict[int | str, Data] | None = None,
) -> Dependence:
    """The mean prediction when every row has these features set to each point of a grid.

    A classifier gives probabilities: of the second class if there are two, and otherwise of each.
    """
    matrix, names = _checked(estimator, X), list(getattr(X, "columns", []))
    asked = [features] if isinstance(features, int | np.integer | str) else list(features)
    columns = [_position(feature, names, matrix.shape[1]) for feature in asked]
    if not columns or len(set(columns)) < len(columns):
        raise ValueError(f"features must name one or more different columns; got {features!r}.")
    grids = [
        as_vector(custom_values[feature], name="custom_values")
        if custom_values and feature in custom_values
        else _grid(matrix[:, j], grid_resolution, percentiles)
        for feature, j in zip(asked, columns, strict=True)
    ]
    shape = [len(grid) for grid in grids]

    def versions() -> Iterator[Floats]:
        for point in np.ndindex(*shape):
            fixed = matrix.copy()
            fixed[:, columns] = [grid[i] for grid, i in zip(grids, point, strict=True)]
            yield fixed

    predict = estimator.predict
    if hasattr(estimator, "classes_"):
        if not hasattr(estimator, "predict_proba"):
            raise ValueError(f"{estimator!r} has no predict_proba, so there is nothing to average.")
        predict = estimator.predict_proba
    means = np.array([p.mean(axis=0) for p in _predict_all(predict, X, versions())])
    average = means.T.reshape(-1, *shape)
    return Dependence(average[1:] if len(average) == 2 else average, grids)


def _checked(estimator: Any, X: Data) -> Floats:
    """X as a matrix, once the estimator has had the chance to object to it."""
    matrix = as_matrix(X)
    estimator.predict(_like(X, matrix[:1]))
    return matrix


def _like(X: Data, matrix: Floats) -> Data:
    """The matrix as the kind of frame that X is, since a model may go by column names."""
    if hasattr(X, "columns"):
        return type(X)(dict(zip(X.columns, matrix.T, strict=True)))
    return matrix


def _predict_all(
    predict: Callable[[Data], Array], X: Data, versions: Iterator[Floats]
) -> Iterator[Array]:
    """The predictions for each version of X, from few large calls."""
    for first in versions:
        batch = [first, *islice(versions, max(CELLS // first.size - 1, 0))]
        yield from np.split(np.asarray(predict(_like(X, np.concatenate(batch)))), len(batch))


def _position(feature: int | str, names: list[str], d: int) -> int:
    if isinstance(feature, str):
        check_choice("A feature's name", feature, names)
        return names.index(feature)
    return check_int("A feature's position", feature, 0, d - 1)


def _grid(column: Floats, resolution: int, percentiles: tuple[float, float]) -> Floats:
    """The column's distinct values if they are few, or even steps between two percentiles."""
    low = check_number("The lower percentile", percentiles[0], 0, 1)
    high = check_number("The upper percentile", percentiles[1], low, 1, "(]")
    distinct = np.unique(column)
    if len(distinct) < check_int("grid_resolution", resolution, low=2):
        return distinct
    start, stop = np.quantile(column, [low, high])
    return np.linspace(start, stop, resolution, dtype=np.float64)
