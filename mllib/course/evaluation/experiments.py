"""Experiments on a classifier's scores: thresholds, costs, calibration and confidence intervals."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mllib import datasets
from mllib.arrays import Floats, Ints
from mllib.cache import cached
from mllib.course.common.sweep import Sweep, sweep
from mllib.ensembles import RandomForestClassifier
from mllib.generative import GaussianNB
from mllib.linear import LogisticRegression
from mllib.metrics.classes import confusion_counts
from mllib.neighbors import KNeighborsClassifier
from mllib.pipeline import make_pipeline
from mllib.preprocessing import StandardScaler
from mllib.trees import DecisionTreeClassifier

FORECASTERS = {
    "Logistic regression": "logistic",
    "Naive Bayes": "bayes",
    "Shallow forest": "forest",
}
RIVALS = {"Naive Bayes": "bayes", "Decision tree": "tree", "Nearest neighbours": "neighbours"}
TRAINING, HELD_OUT, TEST = 400, 1000, 4000  # rows, in the experiment on calibration
TEST_SIZES = (25, 50, 75, 100, 150, 200, 300, 400)


def make_model(name: str) -> Any:
    return {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
        "neighbours": make_pipeline(StandardScaler(), KNeighborsClassifier()),
        "bayes": GaussianNB(),
        "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
        "forest": RandomForestClassifier(50, max_depth=2, random_state=0),
    }[name]


def patients(n: int, prevalence: float, separation: float, seed: int) -> tuple[Floats, Ints]:
    """One measurement: N(0, 1) for the negatives, and N(separation, 1) for the positives."""
    y = (np.arange(n) < round(n * prevalence)).astype(np.intp)
    return (np.random.default_rng(seed).normal(size=n) + separation * y)[:, None], y


def counts_at(y: Ints, scores: Floats, threshold: float) -> Ints:
    """[[TN, FP], [FN, TP]], when a score of at least `threshold` is predicted positive."""
    return confusion_counts(y, (scores >= threshold).astype(np.intp))


def precision_and_recall(counts: Ints) -> tuple[float, float]:
    """From [[TN, FP], [FN, TP]]. In the place of 0 / 0 it gives 0."""
    (_, fp), (fn, tp) = counts
    return tp / max(tp + fp, 1), tp / max(tp + fn, 1)


def pair_outcomes(y: Ints, scores: Floats) -> Floats:
    """1 where a positive (row) outscores a negative (column), ½ for a tie, and otherwise 0.

    Rows and columns run from the highest score down.
    """
    positives, negatives = (np.sort(scores[y == label])[::-1] for label in (1, 0))
    return (np.sign(positives[:, None] - negatives) + 1) / 2


def best_threshold(cost_fp: float, cost_fn: float, weight: float = 1) -> float:
    """The threshold of least expected cost, for a model that gave its positives this weight."""
    return weight * cost_fp / (weight * cost_fp + cost_fn)


def mean_cost(counts: Ints, cost_fp: float, cost_fn: float) -> float:
    (_, fp), (fn, _) = counts
    return float((cost_fp * fp + cost_fn * fn) / counts.sum())


@cached()
def similar_features(d: int, seed: int) -> tuple[Floats, Ints]:
    """d strongly correlated features, and a class that depends on their mean, with noise."""
    X, target = datasets.redundant(TRAINING + HELD_OUT + TEST, seed=seed, d=d)
    return X, (target > 0).astype(np.intp)


@cached()
def forecasts(d: int, seed: int) -> Iterator[Sweep]:
    """Each forecaster's P(class 1), for the held-out rows and then for the test rows."""
    X, y = similar_features(d, seed)

    def forecast(name: str) -> Any:
        return make_model(name).fit(X[:TRAINING], y[:TRAINING]).predict_proba(X[TRAINING:])[:, 1]

    return sweep(forecast, FORECASTERS.values())


def platt_scaling(held_out: Floats, y: Ints, new: Floats) -> Floats:
    """Fit σ(a · logit(p) + b) to held-out probabilities and their classes. Apply it to `new`."""

    def logits(p: Floats) -> Floats:
        p = p.clip(1e-6, 1 - 1e-6)[:, None]  # 0 and 1 have no logit
        return np.log(p / (1 - p))

    return LogisticRegression().fit(logits(held_out), y).predict_proba(logits(new))[:, 1]


@cached()
def diagnoses(name: str, seed: int) -> tuple[Ints, Floats]:
    """400 random rows of the breast cancer data, and P(malignant) from a fit to the other 169."""
    X, y = datasets.breast_cancer()
    test, training = np.split(np.random.default_rng(seed).permutation(len(y)), [TEST_SIZES[-1]])
    return test, make_model(name).fit(X[training], y[training]).predict_proba(X[test])[:, 1]


@cached()
def right_answers(rival: str, seed: int) -> Floats:
    """A row for logistic regression and one for its rival, with 1 for each right prediction."""
    y, both = datasets.breast_cancer().y, (diagnoses(name, seed) for name in ("logistic", rival))
    return np.array([(p >= 0.5) == y[rows] for rows, p in both], dtype=float)


def bootstrap_accuracies(right: Floats, repeats: int = 1000) -> Floats:
    """Each model's accuracy on resampled test sets. All the models get the same rows."""
    n = right.shape[1]
    rows = np.random.default_rng(0).integers(n, size=(repeats, n))
    return np.array([model[rows].mean(axis=1) for model in right])


def interval(values: Floats) -> Floats:
    """The ends of the middle 95% of the values along the last axis. Each is one of the values."""
    return np.quantile(values, [0.025, 0.975], axis=-1, method="nearest")


@cached()
def resampled(rival: str, seed: int) -> Iterator[Sweep]:
    right = right_answers(rival, seed)
    return sweep(lambda n: bootstrap_accuracies(right[:, :n]), TEST_SIZES)
