"""What AdaBoost minimises, what it does to margins and bad labels, and what its score means."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from mllib.arrays import Data, Floats
from mllib.base import clone
from mllib.cache import cached
from mllib.course.common.rounds import (
    TEST_SEED,
    History,
    history,
    require_both_classes,
    sample,
    stops,
)
from mllib.datasets import Dataset
from mllib.datasets.dataset import synthetic
from mllib.datasets.draws import Draws
from mllib.ensembles import AdaBoostClassifier
from mllib.ensembles.adaboost import learner_weight
from mllib.ensembles.additive import Additive
from mllib.numerics.special import sigmoid, softmax
from mllib.trees import DecisionTreeClassifier

STUMP = DecisionTreeClassifier(max_depth=1, criterion="misclassification")


def require_a_useful_stump(data: Dataset) -> None:
    """For points that a learner can edit. A refusal says what to do on the page."""
    require_both_classes(data)
    if clone(STUMP).fit(data.X, data.y).score(data.X, data.y) <= 0.5:
        raise ValueError(
            "Every stump gets half of these points wrong, so boosting cannot start. "
            "Move a point, or add one."
        )


def on_circle(model: Additive, seed: int, flips: float = 0) -> Iterator[History]:
    """The history of a model fitted to 300 points of the circle, and tested on 2,000."""
    test = sample("circle", 2000, flips, TEST_SEED)
    return history(model, sample("circle", 300, flips, seed), Test=test)


def signs(data: Dataset) -> Floats:
    """The labels as −1 and +1."""
    return 2.0 * data.y - 1


def exponential_loss(y: Floats, F: Floats) -> Floats:
    """L = exp(−y·F), for labels y = ±1."""
    return np.exp(-y * F)


def golden_section(f: Callable[[float], float], low: float, high: float) -> float:
    """Where a convex f is least: narrow the bracket by the golden ratio, using only f's values."""
    while high - low > 1e-10:
        reach = (high - low) * (math.sqrt(5) - 1) / 2
        if f(high - reach) < f(low + reach):
            high = low + reach
        else:
            low = high - reach
    return (low + high) / 2


@dataclass(frozen=True)
class Stage:
    """One round, seen as a step down the exponential loss."""

    y: Floats
    F: Floats  # before the round
    h: Floats
    weights: Floats  # as AdaBoost's own updates left them
    epsilon: float
    alpha: float

    def shares(self, alpha: Data) -> Floats:
        """Each point's loss after a step α·h, as a share of the total loss before it."""
        before = exponential_loss(self.y, self.F).sum()
        return exponential_loss(self.y, self.F + alpha * self.h) / before

    def searched_alpha(self) -> float:
        """The best step, found without the formula."""
        return golden_section(lambda alpha: float(self.shares(alpha).sum()), -5, 5)


@cached()
def stages(data: Dataset, count: int) -> list[Stage]:
    y, F, found = signs(data), np.zeros(len(data.y)), []
    for step in AdaBoostClassifier(STUMP, n_estimators=count).fit_rounds(data.X, data.y):
        h = np.where(step.wrong, -y, y)
        found.append(Stage(y, F, h, step.weights, step.error, step.alpha))
        F = F + step.alpha * h
    return found


def first_perfect_round(training_errors: Floats) -> int | None:
    return int(training_errors.argmin()) + 1 if training_errors.min() == 0 else None


def margins(y: Floats, F: Floats, epsilon: Floats) -> Floats:
    """y·F / Σα: the right class's lead, as a share of the weight of all the stumps so far."""
    return y * F / sum(map(learner_weight, epsilon.tolist()))


@cached(8)
def sorted_margins(run: History, t: int) -> Floats:
    """On the training set, after round t."""
    y, F = signs(run.samples["Training"]), run.scores("Training", t)
    return np.sort(margins(y, F, run.epsilon[:t]))


@cached(16)
def smallest_margins(model: AdaBoostClassifier, data: Dataset) -> Floats:
    """After each round."""
    yF = signs(data) * model.staged_scores(data.X)
    return yF.min(axis=1) / model.alphas_.cumsum()


@cached(16)
def signed_scores(model: Additive, data: Dataset) -> Floats:
    """y·F on the training set, at each of the `stops`."""
    at = np.array(stops(model.n_estimators_)) - 1
    return signs(data) * model.staged_scores(data.X)[at]


def exponential_weights(yF: Floats) -> Floats:
    """w ∝ exp(−yF): the worse a point is classified, the more it weighs, without limit."""
    return softmax(-yF)


def logistic_weights(yF: Floats) -> Floats:
    """w ∝ σ(−yF), the probability given to the wrong class: never more than 1."""
    wrong = sigmoid(-yF)
    return wrong / wrong.sum(axis=-1, keepdims=True)


def additive_parts(F: Floats) -> tuple[Floats, Floats]:
    """f₁ and f₂ with F = f₁(x₁) + f₂(x₂) on a grid. Each takes half of the constant."""
    return F.mean(axis=0) - F.mean() / 2, F.mean(axis=1) - F.mean() / 2


def half_log_odds(x: Floats) -> Floats:
    """The truth behind `coin_flips`: ½ log(P/(1 − P)) = 1.2 sin 2πx."""
    return 1.2 * np.sin(2 * np.pi * x)


def probability(F: Floats) -> Floats:
    """P(y = +1) = σ(2F)."""
    return sigmoid(2 * F)


@cached()
def coin_flips(n: int, seed: int) -> Dataset:
    """Labels drawn with a known probability, which is the data set's `truth`."""

    def truth(X: Floats) -> Floats:
        return probability(half_log_odds(X[:, 0]))

    draw = Draws(n, seed)
    X = draw.cube(1)
    return synthetic(X, (draw.uniform() < truth(X)).astype(np.intp), truth, (0, 1), classes=2)
