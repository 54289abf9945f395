"""The AdaBoost lab's exercises, and its picture of the weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mllib import datasets, viz
from mllib.arrays import Floats
from mllib.course.adaboost import pictures
from mllib.course.adaboost.experiments import signs
from mllib.course.adaboost.plain_loop import adaboost, fit_stump
from mllib.course.common.two_surfaces import TITLES
from mllib.datasets import Dataset
from mllib.ensembles.adaboost import learner_weight, reweight, weighted_error
from mllib.lesson.lab import Exercise, Function

rng = np.random.default_rng(0)

# w and wrong. The first can be worked out by hand.
ROUNDS = [
    (np.array([0.1, 0.2, 0.3, 0.4]), np.array([False, True, False, False])),
    (np.full(5, 0.2), np.array([True, False, False, True, False])),
    (rng.dirichlet(np.ones(12)), rng.random(12) < 0.4),
]

# X, y and the queries.
LINE = np.arange(1.0, 7)[:, None], np.array([1.0, 1, -1, -1, -1, 1]), np.array([[0.0], [4], [9]])
CIRCLE = datasets.circle(20, 0)


def learner_weight_of_two_classes(epsilon: float) -> float:
    return learner_weight(epsilon)


def never_reweighted(X: Floats, y: Floats, queries: Floats, rounds: int, fit: Function) -> Floats:
    return rounds * adaboost(X, y, queries, 1, fit)


def last_stump_only(X: Floats, y: Floats, queries: Floats, rounds: int, fit: Function) -> Floats:
    return adaboost(X, y, queries, rounds, fit) - adaboost(X, y, queries, rounds - 1, fit)


def equal_votes(X: Floats, y: Floats, queries: Floats, rounds: int, fit: Function) -> Any:
    return sum(np.sign(last_stump_only(X, y, queries, t + 1, fit)) for t in range(rounds))


EXERCISES = [
    Exercise(
        weighted_error,
        ROUNDS,
        hints=[
            "`w[wrong]` holds the weights of the mistakes.",
            "Add them up. The weights already add up to 1, so there is nothing to divide by.",
        ],
        mistakes={
            "This is the weight of the points that are right. Add up the others.": (
                lambda w, wrong: w[~wrong].sum()
            ),
            "This is the ordinary error, which ignores the weights.": lambda w, wrong: wrong.mean(),
            "This is the mean weight of a mistake. Take the sum.": lambda w, wrong: w[wrong].mean(),
        },
    ),
    Exercise(
        learner_weight_of_two_classes,
        [(0.2,), (0.5,), (0.01,), (0.7,)],
        name="learner_weight",
        shown=[learner_weight],
        hints=[
            "`np.log` is the natural logarithm.",
            "The fraction needs brackets: `(1 - epsilon) / epsilon`. The library's version also "
            "has a term for $K$ classes, which is 0 for two.",
        ],
        mistakes={
            "The ½ is missing. Some books leave it out, but they use another weight update.": (
                lambda epsilon: 2 * learner_weight(epsilon)
            ),
            "The fraction is inverted. A small error must give a large, positive α.": (
                lambda epsilon: -learner_weight(epsilon)
            ),
            "This logarithm has base 2. Use `np.log`.": lambda e: learner_weight(e) / np.log(2),
            "This logarithm has base 10. Use `np.log`.": lambda e: learner_weight(e) / np.log(10),
        },
    ),
    Exercise(
        reweight,
        [(*given, alpha) for given, alpha in zip(ROUNDS, (np.log(2), 0.5, 1.3), strict=True)],
        hints=[
            "`np.where(wrong, alpha, -alpha)` gives the exponent for each point.",
            "Multiply `w` by the exponential of that. Then divide the result by its own sum.",
        ],
        mistakes={
            "The new weights do not add up to 1. Divide them by their sum.": (
                lambda w, wrong, alpha: w * np.exp(np.where(wrong, alpha, -alpha))
            ),
            "The mistakes get less weight. They must get more: check the sign of α.": (
                lambda w, wrong, alpha: reweight(w, wrong, -alpha)
            ),
            "Only one group of points changes. Use exp(α) for mistakes, and exp(−α) for others.": (
                lambda w, wrong, alpha: reweight(w, wrong, alpha / 2)
            ),
            "The old weights are lost. Multiply each one by its factor.": (
                lambda w, wrong, alpha: reweight(np.ones(len(w)), wrong, alpha)
            ),
        },
    ),
    Exercise(
        adaboost,
        [
            (*LINE, 1, fit_stump),
            (*LINE, 2, fit_stump),
            (CIRCLE.X, signs(CIRCLE), rng.random((7, 2)), 5, fit_stump),
        ],
        hints=[
            "Before the loop, make `w = np.full(len(y), 1 / len(y))` and "
            "`F = np.zeros(len(queries))`.",
            "In each round, `h = fit_stump(X, y, w)` and `wrong = h(X) != y`. Then call your three "
            "functions in order, and add `alpha * h(queries)` to `F`.",
        ],
        mistakes={
            "Every round finds the same stump. Keep the result: `w = reweight(…)`.": (
                never_reweighted
            ),
            "Only the last stump votes. Add each stump's vote to F.": last_stump_only,
            "Every stump has the same weight. Multiply each one's answer by its α.": equal_votes,
            "These are the predictions. Return the score F, and not its sign.": (
                lambda *arguments: np.sign(adaboost(*arguments))
            ),
            "These are the scores of the training rows. Add `alpha * h(queries)`.": (
                lambda X, y, queries, *rest: adaboost(X, y, X, *rest)
            ),
        },
    ),
]


def weight_planes() -> list[viz.Panel]:
    return [
        viz.plane(viz.points(who), pictures.SMALLEST_AREA, title=f"{title}: area is weight")
        for who, title in TITLES.items()
    ]


def weighted(data: Dataset, results: Mapping[str, Floats]) -> dict[str, Any]:
    """Frame entries for `weight_planes`, from each side's weights."""
    entries = {name: entry for name, entry in viz.scatter(data).items() if name != "points"}
    for who, w in results.items():
        entries[who] = pictures.weighted_points(data, w, pictures.areas(np.abs(w), 70))
    return entries
