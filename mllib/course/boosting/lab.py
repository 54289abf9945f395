"""The gradient boosting lab's exercises."""

import numpy as np

from mllib.arrays import Floats
from mllib.course.boosting.plain_loop import (
    FitTree,
    boost,
    initial_score,
    leaf_value,
    pseudo_residuals,
    tree_fitter,
)
from mllib.ensembles.losses import LogisticLoss
from mllib.lesson.lab import Exercise
from mllib.numerics.special import sigmoid

rng = np.random.default_rng(0)

# y and F. The first can be worked out by hand.
ROWS = [
    (np.array([1.0, 1, 0, 1]), np.zeros(4)),
    (np.array([1.0, 0, 0]), np.array([-1.0, 0, 2])),
    (1.0 * (rng.random(12) < 0.4), rng.normal(size=12)),
]

# X, y and the queries.
LINE = np.arange(1.0, 6)[:, None], np.array([0.0, 0, 1, 0, 1]), np.array([[0.0], [3], [9]])
CLOUD = rng.normal(size=(30, 2)), 1.0 * (rng.random(30) < 0.4), rng.normal(size=(7, 2))


def curvatures(F: Floats) -> Floats:
    return sigmoid(F) * sigmoid(-F)


def never_updated(
    X: Floats, y: Floats, queries: Floats, rounds: int, nu: float, fit_tree: FitTree
) -> Floats:
    return boost(X, y, queries, 1, rounds * nu, fit_tree)


def never_shrunk(
    X: Floats, y: Floats, queries: Floats, rounds: int, nu: float, fit_tree: FitTree
) -> Floats:
    return boost(X, y, queries, rounds, 1, fit_tree)


def fitted_to_labels(
    X: Floats, y: Floats, queries: Floats, rounds: int, nu: float, fit_tree: FitTree
) -> Floats:
    return boost(X, y, queries, rounds, nu, lambda X, _: fit_tree(X, y))


EXERCISES = [
    Exercise(
        initial_score,
        [(y,) for y, _ in ROWS],
        shown=[LogisticLoss.start],
        hints=[
            "The labels are 0 and 1, so `y.mean()` is the share of class 1.",
            "`np.log` is the natural logarithm. Put brackets around `1 - share`.",
        ],
        mistakes={
            "This is the probability of class 1. The score is its log-odds.": np.mean,
            "These are the odds. Take their logarithm.": lambda y: np.exp(initial_score(y)),
            "This is the logarithm of the share. Divide the share by 1 minus the share first.": (
                lambda y: np.log(y.mean())
            ),
        },
    ),
    Exercise(
        pseudo_residuals,
        [*ROWS, (np.array([1.0, 0, 1, 0]), np.array([800.0, 800, -800, -800]))],
        shown=[LogisticLoss.residual],
        hints=[
            "First turn the scores into probabilities: `p = 1 / (1 + np.exp(-F))`.",
            "Subtract `p` from `y`. A row of class 1 must get a positive pseudo-residual.",
        ],
        mistakes={
            "This is the gradient. The pseudo-residual is its negative, y − p.": (
                lambda y, F: -pseudo_residuals(y, F)
            ),
            "y − F is the pseudo-residual of squared loss. Turn F into a probability first.": (
                lambda y, F: y - F
            ),
            "The sigmoid has the wrong sign inside. It is `1 / (1 + np.exp(-F))`.": (
                lambda y, F: pseudo_residuals(y, -F)
            ),
            "`np.exp(F)` overflows for a large F. Write the sigmoid as `1 / (1 + np.exp(-F))`.": (
                lambda y, F: y - np.exp(F) / (1 + np.exp(F))
            ),
        },
    ),
    Exercise(
        leaf_value,
        [(*rows, l2) for rows, l2 in zip(ROWS, (1.0, 0.0, 3.0), strict=True)],
        shown=[LogisticLoss.leaf_values],
        hints=[
            "Call your `pseudo_residuals` to get `r`. Then `p = y - r`.",
            "Find the two sums separately. Add `l2` once, to the second sum. Then divide.",
        ],
        mistakes={
            "The penalty is missing. Add `l2` to the denominator.": (
                lambda y, F, l2: leaf_value(y, F, 0)
            ),
            "The penalty is added for every row. Add it once, after the sum.": (
                lambda y, F, l2: leaf_value(y, F, len(y) * l2)
            ),
            "This is the mean pseudo-residual. Divide by the sum of p(1 − p), and not by n.": (
                lambda y, F, l2: pseudo_residuals(y, F).mean()
            ),
            "It divides row by row. Find the two sums first, and then divide.": (
                lambda y, F, l2: np.sum(pseudo_residuals(y, F) / (curvatures(F) + l2))
            ),
        },
    ),
    Exercise(
        boost,
        [
            (*LINE, 1, 0.5, tree_fitter(1)),
            (*LINE, 2, 0.5, tree_fitter(1)),
            (*CLOUD, 4, 0.3, tree_fitter(2)),
        ],
        hints=[
            "Keep two arrays of scores: one for the training rows, and one for the queries. Make "
            "each with `np.full` and your `initial_score`.",
            "In each round, `tree = fit_tree(X, pseudo_residuals(y, F))` and `leaf = tree(X)`.",
            "For each `k` in `np.unique(leaf)`, give `leaf_value` the rows with `leaf == k`. Add "
            "`nu` times its answer to those rows, and to the queries with `tree(queries) == k`.",
        ],
        mistakes={
            "Every round finds the same tree. Update the scores of the training rows too.": (
                never_updated
            ),
            "The trees are fitted to y. Fit each one to the pseudo-residuals.": fitted_to_labels,
            "The shrinkage is missing. Multiply each leaf's value by `nu`.": never_shrunk,
            "The scores of the queries start at 0. Start them at F₀ too.": (
                lambda *arguments: boost(*arguments) - initial_score(arguments[1])
            ),
            "These are probabilities. Return the score F.": (
                lambda *arguments: sigmoid(boost(*arguments))
            ),
        },
    ),
]
