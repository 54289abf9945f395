"""AdaBoost's loop as the lab has it: two classes, no checks, and no model to keep."""

from collections.abc import Callable

import numpy as np

from mllib.arrays import Floats
from mllib.base import clone
from mllib.course.adaboost.experiments import STUMP
from mllib.ensembles.adaboost import learner_weight, reweight, weighted_error

Stump = Callable[[Floats], Floats]


def fit_stump(X: Floats, y: Floats, w: Floats) -> Stump:
    return clone(STUMP).fit(X, y, sample_weight=w).predict


def adaboost(
    X: Floats, y: Floats, queries: Floats, rounds: int, fit_stump: Callable[..., Stump]
) -> Floats:
    """The loop of `AdaBoostClassifier.fit_rounds`, adding up F = Σ α·h at the queries."""
    w, F = np.full(len(y), 1 / len(y)), np.zeros(len(queries))
    for _ in range(rounds):
        h = fit_stump(X, y, w)
        wrong = h(X) != y
        alpha = learner_weight(weighted_error(w, wrong))
        F = F + alpha * h(queries)
        w = reweight(w, wrong, alpha)
    return F
