"""Sentences about AdaBoost's rounds."""

import numpy as np

from mllib.arrays import Floats
from mllib.course.adaboost.experiments import first_perfect_round
from mllib.course.common.sentences import accuracies
from mllib.datasets import Dataset
from mllib.ensembles import AdaBoostClassifier
from mllib.viz.magnitudes import counted, signed


def stump_rule(ada: AdaBoostClassifier, t: int) -> str:
    """Round t's stump, in words."""
    stump = ada.trees_.select(range(t - 1, t))
    left, right = stump.value[-2:].argmax(axis=1)[[0, -1]]
    if left == right:
        return f"class {left} everywhere"
    feature, threshold = "₁₂"[stump.feature[0]], signed(stump.threshold[0])
    return f"class 1 where x{feature} {'>' if right else '≤'} {threshold}"


def stump_weight(ada: AdaBoostClassifier, t: int) -> str:
    """Stump t's ε and α, with the digits that it takes to get one from the other."""
    epsilon, alpha = ada.estimator_errors_[t - 1], ada.alphas_[t - 1]
    if epsilon == 0:
        return "It makes no mistakes: **ε = 0**, so **α = ∞**, and it decides the vote alone."
    return (
        f"Its weighted error is **ε = {epsilon:#.4g}**, "
        f"so its weight in the vote is **α = {alpha:.3f}**."
    )


def vote_accuracy(ada: AdaBoostClassifier, t: int, train: Dataset, test: Dataset | None) -> str:
    def accuracy(data: Dataset) -> float:
        return float(np.mean((ada.staged_scores(data.X, t - 1, t)[0] > 0) == data.y))

    return accuracies(accuracy(train), None if test is None else accuracy(test))


def early_end(ada: AdaBoostClassifier, t: int) -> str:
    """Why there is no round after t, if the run ends there before its limit."""
    if t < ada.n_estimators_ or t == ada.n_estimators:
        return ""
    if ada.estimator_errors_[-1] == 0:
        return " Boosting stops here: a perfect stump leaves no mistakes to reweight."
    return " Boosting stops here: with the new weights, no stump is better than guessing."


def way_to_zero(training: Floats) -> str:
    """From the training error after every round."""
    perfect = first_perfect_round(training)
    rises = counted((np.diff(training[:perfect]) > 0).sum(), "time")
    if perfect:
        return f"It first reaches zero in **round {perfect}**, and on the way it rises {rises}."
    return f"It never reaches zero, and it rises {rises}."
