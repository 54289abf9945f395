"""Every kind of model on the same folds, reported as each fold ends."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mllib.arrays import Array, Bools, Ints
from mllib.ensembles import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from mllib.generative import GaussianNB, LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from mllib.linear import LogisticRegression, Ridge
from mllib.neighbors import KNeighborsClassifier, KNeighborsRegressor
from mllib.nn import MLPClassifier, MLPRegressor
from mllib.tables.baseline import DummyClassifier, DummyRegressor
from mllib.tables.calibrated import CalibratedSVC
from mllib.tables.memory import fit_within_memory
from mllib.tables.prepare import TableModel
from mllib.tables.problem import Problem
from mllib.tables.scoring import Answers, Scorer
from mllib.tables.words import TableError
from mllib.trees import DecisionTreeClassifier, DecisionTreeRegressor
from mllib.validation import check_choice

ESTIMATORS: dict[str, tuple[Any, Any]] = {
    "baseline": (DummyClassifier, DummyRegressor),
    "linear": (LogisticRegression, Ridge),
    "tree": (DecisionTreeClassifier, DecisionTreeRegressor),
    "forest": (RandomForestClassifier, RandomForestRegressor),
    "boosting": (GradientBoostingClassifier, GradientBoostingRegressor),
    "network": (MLPClassifier, MLPRegressor),
    "neighbours": (KNeighborsClassifier, KNeighborsRegressor),
    "bayes": (GaussianNB, None),
    "lda": (LinearDiscriminantAnalysis, None),
    "qda": (QuadraticDiscriminantAnalysis, None),
    "svm": (CalibratedSVC, None),
}
MODELS = tuple(name for name, (_, regressor) in ESTIMATORS.items() if regressor)
"""The models for either task."""
CLASSIFIERS = tuple(name for name in ESTIMATORS if name not in MODELS)
"""The models for classes only."""
OFF_THE_BOARD = ("qda", "svm")  # too slow with many classes and columns, or with many rows
ORDERED = ("forest", "boosting", "neighbours", "lda", "qda", "svm")  # slow with many 0/1 features

RESCORED_ROWS = 500


class ScoredFold(NamedTuple):
    rows: Ints
    """The held-out rows, as positions in `problem.training_data`."""
    held_out: Answers
    seen: Answers
    """About rows that the fold's model was fitted to: at most 500 or so, evenly spaced."""
    unseen: int


@dataclass(frozen=True, eq=False)
class Standing:
    """One model's row of the leaderboard, after the folds that have ended."""

    name: str
    model: TableModel
    """Unfitted."""
    rows: int
    """How many rows the folds share out: fewer than `problem.train`, if they are a sample."""
    n_folds: int
    scorer: Scorer = field(repr=False)
    folds: tuple[ScoredFold, ...] = field(default=(), repr=False)
    error: str | None = None

    @staticmethod
    def unscored(problem: Problem, model: TableModel, name: str, full: bool) -> "Standing":
        rows = problem.training_rows(full)
        return Standing(name, model, len(rows), problem.folds.get_n_splits(rows), problem.scorer)

    def with_fold(self, fold: ScoredFold) -> "Standing":
        return replace(self, folds=(*self.folds, fold))

    def judged(self, scorer: Scorer, threshold: float) -> "Standing":
        """The same fits, under another metric or threshold."""
        folds = tuple(
            ScoredFold(rows, held_out.at(threshold), seen.at(threshold), unseen)
            for rows, held_out, seen, unseen in self.folds
        )
        return replace(self, scorer=scorer, folds=folds)

    @property
    def unseen(self) -> int:
        """Values in the scored rows whose category their training folds did not have."""
        return sum(fold.unseen for fold in self.folds)

    @cached_property
    def scores(self) -> tuple[float, ...]:
        return tuple(self.scorer.metric.measure(fold.held_out) for fold in self.folds)

    @cached_property
    def training_scores(self) -> tuple[float, ...]:
        return tuple(self.scorer.metric.measure(fold.seen) for fold in self.folds)

    @property
    def out_of_fold(self) -> tuple[Ints, Answers]:
        """The rows that have been held out so far, and what was said of each while it was."""
        rows = np.concatenate([fold.rows for fold in self.folds])
        return rows, Answers.joined([fold.held_out for fold in self.folds])

    @property
    def scored(self) -> Bools:
        """Which of the rows have been held out so far. Split by time, the earliest never are."""
        return np.isin(np.arange(self.rows), self.out_of_fold[0] if self.folds else [])

    @property
    def answers(self) -> Array:
        """For each scored row, the prediction of the model that did not see it."""
        classes = self.scorer.classes
        said = np.zeros(self.rows, dtype=int if len(classes) else float)
        for fold in self.folds:
            said[fold.rows] = fold.held_out.predicted
        return classes[said] if len(classes) else said

    @property
    def predicted(self) -> Array | None:
        """The answers, once every row has one."""
        return self.answers if self.scored.all() else None

    @property
    def done(self) -> bool:
        return len(self.folds) == self.n_folds or self.error is not None

    @property
    def mean(self) -> float:
        return float(np.mean(self.scores)) if self.scores else np.nan

    @property
    def spread(self) -> float:
        """The standard deviation of the folds' scores."""
        return float(np.std(self.scores)) if self.scores else np.nan


def suitable_models(problem: Problem) -> tuple[str, ...]:
    return MODELS if problem.task == "regression" else MODELS + CLASSIFIERS


def leaderboard_models(problem: Problem) -> tuple[str, ...]:
    return tuple(name for name in suitable_models(problem) if name not in OFF_THE_BOARD)


def make_model(problem: Problem, name: str, **params: Any) -> TableModel:
    """The model of that name, unfitted. `params` go to its estimator."""
    check_choice("name", name, MODELS + CLASSIFIERS)
    if name not in suitable_models(problem):
        raise TableError(f"The model {name} needs classes. Choose from {', '.join(MODELS)}.")
    estimator = ESTIMATORS[name][problem.task == "regression"]()
    settings = _settings(name, problem)
    if "random_state" in estimator.get_params() and name != "linear":
        settings["random_state"] = problem.seed
    return TableModel(
        estimator.set_params(**settings | params),
        scale=name not in ("baseline", "tree", "forest", "boosting"),
        ordered=name in ORDERED and problem.has_many_labels,
        positive=problem.positive,
    )


def cross_validate(
    problem: Problem, model: TableModel, *, name: str = "model", full: bool = False
) -> Iterator[Standing]:
    """The model's standing after each fold. A model that fails ends with an `error`."""
    standing = start = Standing.unscored(problem, model, name, full)
    for train, held_out in problem.folds.split(problem.training_rows(full)):
        try:
            fitted = fit_within_memory(problem, model, full, train)
            standing = standing.with_fold(score_fold(problem, fitted, full, train, held_out))
        except (ValueError, ArithmeticError) as error:
            yield replace(start, error=str(error))
            return
        del fitted  # or a job that is waiting would hold on to it
        yield standing


def cross_validate_rounds(
    problem: Problem, models: Sequence[TableModel], full: bool
) -> Iterator[list[Standing]]:
    """The same for boosted models that differ only in their rounds, fewest first.

    Only the last is fitted. Each of the others is its first few rounds.
    """
    standings = starts = [Standing.unscored(problem, model, "boosting", full) for model in models]
    for fold in problem.folds.split(problem.training_rows(full)):
        try:
            longest = fit_within_memory(problem, models[-1], full, fold[0])
            standings = [
                row.with_fold(score_fold(problem, _first_rounds(longest, row.model), full, *fold))
                for row in standings
            ]
        except (ValueError, ArithmeticError) as error:
            yield [replace(start, error=str(error)) for start in starts]
            return
        yield standings


def score_fold(
    problem: Problem, fitted: TableModel, full: bool, train: Ints, held_out: Ints
) -> ScoredFold:
    """Predict the held-out rows and, in the same call, some of those that were learned from."""
    seen, n = problem.some_of(train, RESCORED_ROWS, full), len(held_out)
    rows = problem.training_rows(full)[np.concatenate([held_out, seen])]
    X = problem.X[rows]
    said = problem.scorer.answers(fitted, X, problem.y[rows])
    return ScoredFold(held_out, said[:n], said[n:], sum(fitted.preparer_.unseen(X).values()))


def leaderboard(problem: Problem, *, full: bool = False) -> Iterator[tuple[Standing, ...]]:
    """The board so far, after each fold of each model."""
    board: dict[str, Standing] = {}
    for name in leaderboard_models(problem):
        for standing in cross_validate(problem, make_model(problem, name), name=name, full=full):
            board[name] = standing
            yield tuple(board.values())


def _first_rounds(fitted: TableModel, shorter: TableModel) -> TableModel:
    early = copy(fitted)
    early.estimator_ = copy(fitted.estimator_)
    early.estimator_.n_estimators_ = shorter.estimator.n_estimators
    return early


def _settings(name: str, problem: Problem) -> dict[str, Any]:
    """Quick settings that are fixed beforehand: tuning on the folds would bias the scores."""
    if name == "tree":
        return {"max_depth": 6, "min_samples_leaf": 5 if len(problem.train) >= 100 else 1}
    if name == "neighbours":
        rows = len(problem.train)
        return {"n_neighbors": 15 if rows >= 200 else 5 if rows >= 40 else 1}
    classes = len(problem.classes)
    if name == "forest":
        return {"n_estimators": 60 if classes <= 20 else 30} | (
            {"max_features": 0.5} if problem.task == "regression" else {}
        )
    if name == "boosting":
        # A round grows a tree for each class, so many classes get fewer and longer steps.
        rounds, rate = (100, 0.1) if classes <= 5 else (50, 0.2) if classes <= 20 else (25, 0.2)
        return {"n_estimators": rounds, "learning_rate": rate, "max_bins": 64}
    if name == "network":
        if len(problem.train) < 1000:  # too few rows to spare some for early stopping
            return {
                "hidden_layer_sizes": (32,),
                "solver": "lbfgs",
                "activation": "tanh",  # L-BFGS needs a smooth loss to settle
                "alpha": 3.0,
                "tol": 1e-3,
                "max_iter": 500,
            }
        return {"hidden_layer_sizes": (32,), "learning_rate_init": 0.01, "early_stopping": True}
    # A 0/1 feature often has no variance within a class, so these three are given a little.
    return {
        "bayes": {"var_smoothing": 0.01},
        "lda": {"shrinkage": 0.1},
        "qda": {"reg_param": 0.1},
    }.get(name, {})
