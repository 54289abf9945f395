"""What a forest can tell about itself: its members' worth, its out-of-bag error, its features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mllib import datasets
from mllib.arrays import Data, Floats, Ints
from mllib.datasets import Dataset
from mllib.ensembles import RandomForestClassifier, RandomForestRegressor
from mllib.inspection import permutation_importance
from mllib.metrics import mean_squared_error
from mllib.studies import HELD_OUT_SEED
from mllib.studies.sharing import resumable
from mllib.studies.variance import PROBLEMS

PREVIEW = 10  # the first trees of a forest are the same whatever B, so they can be shown early


def accuracies(forest: RandomForestClassifier, test: Dataset) -> tuple[float, Floats]:
    """The forest's accuracy, and that of each of its trees alone."""
    each = forest.predict_each(test.X)
    together = forest.classes_[each.sum(axis=0).argmax(axis=1)] == test.y
    alone = forest.classes_[each.argmax(axis=2)] == test.y
    return float(together.mean()), alone.mean(axis=1)


def hard_and_soft_vote(p: Floats) -> tuple[float, float]:
    """From each tree's P(class 1): the share of trees that vote for it, and their mean P."""
    return float((p > 0.5).mean()), float(p.mean())


def share_left_out(n: Data) -> Data:
    """(1 − 1/n)ⁿ: the chance that n draws all miss one row. It tends to 1/e."""
    return (1 - 1 / n) ** n


@dataclass(frozen=True)
class OutOfBag:
    """Mean squared errors on noisy y, of shape (seeds, B). Trees not yet grown give NaN."""

    progress: float
    training: Floats
    oob: Floats
    test: Floats
    unscored: Ints  # by B, for the first seed: the rows that every tree has seen
    left_out: float  # the share of rows that a bootstrap sample missed


@resumable()
def out_of_bag(n: int, m: int, B: int, seed: int = 0, repeats: int = 1) -> Iterator[OutOfBag]:
    """Friedman's function, with the three errors after each further tree."""
    test = datasets.friedman(1000, seed=HELD_OUT_SEED)
    errors = np.full((3, repeats, B), np.nan)
    rounds = [(0, min(PREVIEW, B)), *((repeat, B) for repeat in range(repeats))]
    for step, (repeat, size) in enumerate(rounds):
        X, y = datasets.friedman(n, seed=seed + repeat)
        forest = RandomForestRegressor(size, max_features=m, random_state=seed + repeat).fit(X, y)
        misses = (forest.staged_oob_predict(X) - y) ** 2
        scored = np.isfinite(misses).sum(axis=1)
        errors[:, repeat, :size] = (
            ((forest.staged_predict(X) - y) ** 2).mean(axis=1),
            np.nansum(misses, axis=1) / scored,
            ((forest.staged_predict(test.X) - test.y) ** 2).mean(axis=1),
        )
        if repeat == 0:
            unscored, left_out = n - scored, float((forest.bootstrap_counts_ == 0).mean())
        training, oob, tested = errors.copy()
        progress = step / repeats or size / B / (repeats + 1)
        yield OutOfBag(progress, training, oob, tested, unscored, left_out)


@dataclass(frozen=True)
class Tuning:
    progress: float
    m: Ints
    oob: Floats
    test: Floats


@resumable()
def tune_m(problem: str, n: int, B: int, seed: int = 0) -> Iterator[Tuning]:
    """One training set, and a forest for every m."""
    (X, y), test = PROBLEMS[problem](n, seed), PROBLEMS[problem](1000, HELD_OUT_SEED)
    d, oob, tested = X.shape[1], [], []
    for m in range(1, d + 1):
        forest = RandomForestRegressor(B, max_features=m, oob_score=True, random_state=seed).fit(
            X, y
        )
        scored = np.isfinite(forest.oob_prediction_)
        oob.append(mean_squared_error(y[scored], forest.oob_prediction_[scored]))
        tested.append(mean_squared_error(test.y, forest.predict(test.X)))
        yield Tuning(m / d, np.arange(1, m + 1), np.array(oob), np.array(tested))


@dataclass(frozen=True)
class Importance:
    progress: float
    impurity: Floats  # shares of the impurity removed
    permutation: Floats  # the rise in held-out MSE

    @property
    def useless_shares(self) -> tuple[float, float]:
        """How much of each kind of importance goes to the five features that y ignores."""
        rises = np.maximum(self.permutation, 0)
        return float(self.impurity[5:].sum()), float(rises[5:].sum() / (rises.sum() or 1))


@resumable()
def importances(n: int, m: int, noise: float, B: int, seed: int = 0) -> Iterator[Importance]:
    train = datasets.friedman(n, noise, seed)
    test = datasets.friedman(300, noise, HELD_OUT_SEED)
    for size, shuffles in ((min(PREVIEW, B - 1), 1), (B, 3)):
        forest = RandomForestRegressor(size, max_features=m, random_state=seed).fit(
            train.X, train.y
        )
        shuffled = permutation_importance(
            forest,
            test.X,
            test.y,
            scoring="neg_mean_squared_error",
            n_repeats=shuffles,
            random_state=seed,
        )
        yield Importance(size / B, forest.feature_importances_, shuffled.importances_mean)
