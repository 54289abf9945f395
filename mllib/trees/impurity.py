"""How mixed a node is, and how much a split gains.

Classes run along the first axis. Any further axes hold separate nodes or candidate splits, so
the same lines score one split by hand or a million at once.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from mllib.arrays import Floats

Impurity: TypeAlias = Callable[[Floats], Floats]
Cost: TypeAlias = Callable[[Any], Floats]

TINY = np.finfo(np.float64).tiny


def gini(p: Floats) -> Floats:
    """I = 1 − Σₖ pₖ²: the chance that two samples drawn from the node differ in class."""
    impurity: Floats = 1 - (p * p).sum(axis=0)
    return impurity


def entropy(p: Floats) -> Floats:
    """I = −Σₖ pₖ log₂ pₖ, in bits, where 0 log 0 = 0."""
    impurity: Floats = 0 - np.sum(p * np.log2(np.maximum(p, TINY)), axis=0)
    return impurity


def misclassification(p: Floats) -> Floats:
    """I = 1 − maxₖ pₖ: the error of predicting the commonest class."""
    impurity: Floats = 1 - np.max(p, axis=0)
    return impurity


def squared_error(mean: Floats, mean_of_squares: Floats) -> Floats:
    """I = E[y²] − E[y]²: the mean squared error of predicting the node's mean."""
    return mean_of_squares - mean**2


def class_cost(impurity: Impurity, counts: Floats) -> Floats:
    """N·I(p) for a node that holds N samples, counts[k] of them in class k."""
    N: Floats = counts.sum(axis=0)
    return N * impurity(counts / N)


def gini_cost(sums: tuple[Floats, Floats]) -> Floats:
    """N·I = N − Q/N for a node with sums = (N, Q = Σₖ counts[k]²): Gini from just two sums."""
    N, Q = sums
    return N - Q / N


def squared_cost(sums: Floats | tuple[Any, Any], l2: float = 0) -> Floats:
    """N·I = Σy² − S²/N for a node with sums = (N, S = Σy), less the Σy² that no split changes.

    Trees score two-class Gini with this too: 2p(1 − p) is half the squared error of labels y = ±1.
    A penalty λ·value² on the leaf shrinks its value to S/(N + λ), and the cost with it.
    """
    N, S = sums
    cost: Floats = S * S
    cost /= -l2 - N
    return cost


def gain(cost: Cost, left: Floats, right: Floats) -> Floats:
    """N·g = N·I(parent) − N_left·I(left) − N_right·I(right), where cost gives each N·I."""
    return cost(left + right) - cost(left) - cost(right)


IMPURITIES: dict[str, Impurity] = {
    "gini": gini,
    "entropy": entropy,
    "log_loss": entropy,
    "misclassification": misclassification,
}
