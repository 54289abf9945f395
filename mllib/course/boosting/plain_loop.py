"""Gradient boosting as the lab has it: logistic loss, a leaf at a time, and no model to keep."""

from collections.abc import Callable

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.course.boosting import experiments
from mllib.course.boosting.experiments import LOGISTIC
from mllib.trees import DecisionTreeRegressor

FitTree = Callable[[Floats, Floats], Callable[[Floats], Ints]]


def tree_fitter(depth: int) -> FitTree:
    def fit_tree(X: Floats, r: Floats) -> Callable[[Floats], Ints]:
        return DecisionTreeRegressor(max_depth=depth).fit(X, r).apply

    return fit_tree


def initial_score(y: Floats) -> float:
    return float(LOGISTIC.start(y, np.ones(len(y))))


def pseudo_residuals(y: Floats, F: Floats) -> Floats:
    return LOGISTIC.residual(y, F)


def leaf_value(y: Floats, F: Floats, l2: float) -> float:
    return experiments.leaf_value(y, F, l2)


def boost(
    X: Floats, y: Floats, queries: Floats, rounds: int, nu: float, fit_tree: FitTree
) -> Floats:
    """The loop of `GradientBoostingClassifier.fit_rounds`, adding up F at the queries too."""
    F, at_queries = np.full(len(y), initial_score(y)), np.full(len(queries), initial_score(y))
    for _ in range(rounds):
        tree = fit_tree(X, pseudo_residuals(y, F))
        leaf, query_leaf = tree(X), tree(queries)
        for k in np.unique(leaf):
            step = nu * leaf_value(y[leaf == k], F[leaf == k], 0)
            F[leaf == k] += step
            at_queries[query_leaf == k] += step
    return at_queries
