"""Every kind of model on the same folds, reported as each fold ends."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mllib.arrays import Array
from mllib.base import clone
from mllib.ensembles import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from mllib.linear import LogisticRegression, Ridge
from mllib.nn import MLPClassifier, MLPRegressor
from mllib.tables.baseline import DummyClassifier, DummyRegressor
from mllib.tables.prepare import TableModel
from mllib.tables.problem import FOLDS, Problem
from mllib.trees import DecisionTreeClassifier, DecisionTreeRegressor
from mllib.validation import check_choice

ESTIMATORS: dict[str, tuple[Any, Any]] = {
    "baseline": (DummyClassifier, DummyRegressor),
    "linear": (LogisticRegression, Ridge),
    "tree": (DecisionTreeClassifier, DecisionTreeRegressor),
    "forest": (RandomForestClassifier, RandomForestRegressor),
    "boosting": (GradientBoostingClassifier, GradientBoostingRegressor),
    "network": (MLPClassifier, MLPRegressor),
}
MODELS = tuple(ESTIMATORS)


@dataclass(frozen=True, eq=False, kw_only=True)
class Standing:
    """One model's row of the leaderboard, after the folds that have ended."""

    name: str
    model: TableModel
    """Unfitted."""
    rows: int
    """How many rows the folds share out: fewer than `problem.train`, if they are a sample."""
    scores: tuple[float, ...] = ()
    unseen: int = 0
    """Values in the scored rows whose category their training folds did not have."""
    predicted: Array | None = field(default=None, repr=False)
    """Once done: for each training row, the prediction of the model that did not see it."""
    error: str | None = None

    @property
    def done(self) -> bool:
        return len(self.scores) == FOLDS or self.error is not None

    @property
    def mean(self) -> float:
        return float(np.mean(self.scores)) if self.scores else np.nan

    @property
    def spread(self) -> float:
        """The standard deviation of the folds' scores."""
        return float(np.std(self.scores)) if self.scores else np.nan


def make_model(problem: Problem, name: str, **params: Any) -> TableModel:
    """The leaderboard's model of that name, unfitted. `params` go to its estimator."""
    check_choice("name", name, MODELS)
    estimator = ESTIMATORS[name][problem.task == "regression"]()
    settings = _settings(name, problem)
    if "random_state" in estimator.get_params() and name != "linear":
        settings["random_state"] = problem.seed
    return TableModel(
        estimator.set_params(**settings | params), scale=name in ("linear", "network")
    )


def cross_validate(
    problem: Problem, model: TableModel, *, name: str = "model", full: bool = False
) -> Iterator[Standing]:
    """The model's standing after each fold. A model that fails ends with an `error`."""
    X, y = problem.training_data(full)
    standing, predicted = Standing(name=name, model=model, rows=len(y)), np.empty_like(y)
    for train, held_out in problem.folds.split(X, y):
        try:
            fitted, rows = clone(model).fit(X[train], y[train]), X[held_out]
            predicted[held_out] = fitted.predict(rows)
            score = fitted.measure(y[held_out], predicted[held_out])
        except (ValueError, ArithmeticError) as error:
            yield replace(standing, scores=(), error=str(error))
            return
        unseen = standing.unseen + sum(fitted.preparer_.unseen(rows).values())
        standing = replace(standing, scores=(*standing.scores, score), unseen=unseen)
        yield replace(standing, predicted=predicted) if standing.done else standing


def leaderboard(problem: Problem, *, full: bool = False) -> Iterator[tuple[Standing, ...]]:
    """The board so far, after each fold of each model, with the simplest model first."""
    board: dict[str, Standing] = {}
    for name in MODELS:
        for standing in cross_validate(problem, make_model(problem, name), name=name, full=full):
            board[name] = standing
            yield tuple(board.values())


def _settings(name: str, problem: Problem) -> dict[str, Any]:
    """Sound, quick settings that are fixed beforehand: tuning on the folds would flatter them."""
    if name == "tree":
        return {"max_depth": 6, "min_samples_leaf": 5 if len(problem.train) >= 100 else 1}
    if name == "forest":
        return {"n_estimators": 60} | (
            {"max_features": 0.5} if problem.task == "regression" else {}
        )
    if name == "boosting":
        return {"max_bins": 64}
    if name == "network":
        if len(problem.train) < 1000:  # too few rows to spare some for early stopping
            return {
                "hidden_layer_sizes": (32,),
                "solver": "lbfgs",
                "alpha": 3.0,
                "tol": 1e-3,
                "max_iter": 500,
            }
        return {"hidden_layer_sizes": (32,), "learning_rate_init": 0.01, "early_stopping": True}
    return {}
