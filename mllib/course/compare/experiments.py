"""Many models on one problem, and what choosing among them does to a score."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mllib import datasets
from mllib.arrays import Data, Floats, Ints
from mllib.cache import cached
from mllib.course.common.sweep import Sweep, sweep
from mllib.datasets import HELD_OUT_SEED, Dataset
from mllib.ensembles import GradientBoostingClassifier, RandomForestClassifier
from mllib.generative import GaussianNB, LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from mllib.kernels import SVC
from mllib.linear import LogisticRegression
from mllib.neighbors import KNeighborsClassifier
from mllib.nn import MLPClassifier
from mllib.nn.training import TrainingLoss
from mllib.pipeline import make_pipeline
from mllib.preprocessing import PolynomialFeatures, StandardScaler
from mllib.trees import DecisionTreeClassifier

VALIDATION_SIZES = (20, 30, 50, 80, 120, 200, 300)
TEST_SIZE = 1000


class BudgetedNetwork(MLPClassifier):
    """A network that is meant to spend all of its `max_iter` steps, and so gives no warning."""

    def _warn_if_unfinished(self, objective: TrainingLoss, converged: bool) -> None:
        pass


def candidates(product: bool = False) -> dict[str, Any]:
    """Unfitted, and simplest first. A tree that may never split predicts the commonest class."""
    network = BudgetedNetwork((16,), solver="lbfgs", alpha=0.3, max_iter=40, random_state=0)
    products = [PolynomialFeatures(interaction_only=True, include_bias=False)] if product else []
    return {
        "Majority": DecisionTreeClassifier(min_samples_split=10**9),
        "Logistic": make_pipeline(StandardScaler(), *products, LogisticRegression()),
        **{f"Tree {depth}": DecisionTreeClassifier(max_depth=depth) for depth in (1, 2, 4, 8)},
        "Forest": RandomForestClassifier(21, max_features=1, random_state=0),
        "Boosting": GradientBoostingClassifier(n_estimators=30, learning_rate=0.3, max_depth=3),
        "Network": make_pipeline(StandardScaler(), network),
    }


def other_candidates() -> dict[str, Any]:
    """Unfitted: logistic regression again, three Gaussian models, and two that use distances."""
    return {
        "Logistic": make_pipeline(StandardScaler(), LogisticRegression()),
        "LDA": LinearDiscriminantAnalysis(),
        "Naive Bayes": GaussianNB(),
        "QDA": QuadraticDiscriminantAnalysis(reg_param=0.001),
        "Neighbours": KNeighborsClassifier(5),
        "SVM": SVC(C=10),
    }


NAMES, OTHER_NAMES = tuple(candidates()), tuple(other_candidates())


@cached(16)
def fit_others(data: Dataset) -> list[Any]:
    return [model.fit(*data) for model in other_candidates().values()]


def standard_error(accuracy: Data, n: int) -> Data:
    """√(p(1 − p)/n): how far an accuracy measured on n points typically is from the true p."""
    return np.sqrt(accuracy * (1 - accuracy) / n)


def chance_of_a_lucky_winner(q: float, models: int) -> float:
    """1 − (1 − q)^M: that any of M independent models is lucky, if each is with probability q."""
    return 1 - (1 - q) ** models


def winner(validation: Floats) -> Ints:
    """The model with the best validation score, along the first axis. A tie goes to the simpler."""
    return validation.argmax(axis=0)


@cached(256)
def trial(noise: float, seed: int = 0) -> Iterator[Sweep]:
    """Fit every candidate to 80 points. Its row says which fresh points it gets right."""
    X, y = datasets.quadrants(80, noise, seed)
    fresh = datasets.quadrants(max(VALIDATION_SIZES) + TEST_SIZE, noise, HELD_OUT_SEED + seed)
    return sweep(lambda model: model.fit(X, y).predict(fresh.X) == fresh.y, candidates().values())


def accuracies(right: Floats, size: int) -> tuple[Floats, Floats]:
    """Each model's accuracy on a trial's first `size` points (validation), and on the test set."""
    return right[:, :size].mean(axis=1), right[:, -TEST_SIZE:].mean(axis=1)


@dataclass(frozen=True)
class SelectionBias:
    """Validation and test accuracy, stacked: shape (2, validation sizes, repeats so far)."""

    progress: float
    chosen: Floats  # of whichever model won on validation
    fixed: Floats  # of the forest, named beforehand


def resplit(right: Floats, splits: int, rng: np.random.Generator) -> Floats:
    """Split one trial's fresh points into validation and test, again and again.

    Gives both accuracies of every model, as (2, models, validation sizes, splits).
    """
    sizes = np.array(VALIDATION_SIZES)
    shuffled = rng.random((right.shape[1], splits)).argsort(axis=0)[: sizes[-1]]
    hits = right[:, shuffled].cumsum(axis=1)  # (models, validation points so far, splits)
    validation = hits[:, sizes - 1] / sizes[:, None]
    test = (right.sum(axis=1)[:, None, None] - hits[:, -1:]) / TEST_SIZE
    return np.array(np.broadcast_arrays(validation, test))


@cached()
def selection_bias(
    noise: float, trials: int, splits: int, seed: int = 0
) -> Iterator[SelectionBias]:
    """Choose on validation `splits` times for each of several training sets."""
    rng = np.random.default_rng(seed)
    chosen, fixed = np.empty((2, 2, len(VALIDATION_SIZES), 0))
    for done in range(trials):
        for result in trial(noise, seed * trials + done):
            yield SelectionBias((done + result.progress) / (trials + 1), chosen, fixed)
        scores = resplit(result.values, splits, rng)
        won = np.take_along_axis(scores, winner(scores[0])[None, None], axis=1)[:, 0]
        chosen = np.dstack([chosen, won])
        fixed = np.dstack([fixed, scores[:, NAMES.index("Forest")]])
    yield SelectionBias(1, chosen, fixed)


def mean_gap(scores: Floats) -> Floats:
    """Validation minus test accuracy at each validation size, in percentage points."""
    validation, test = scores
    return 100 * (validation - test).mean(axis=1)
