"""Compare clusters with known groups. A cluster's number means nothing, so pair them up first."""

from itertools import permutations

import numpy as np

from mllib.arrays import Ints


def contingency_table(a: Ints, b: Ints) -> Ints:
    """A square table: how many points have each label in a and each in b. −1 is left out."""
    K, known = max(a.max(), b.max()) + 1, (a >= 0) & (b >= 0)
    return np.bincount((a * K + b)[known], minlength=K * K).reshape(K, K)


def best_pairing(a: Ints, b: Ints) -> Ints:
    """For each label in a, a different label in b, so that the most points match."""
    table = contingency_table(a, b)
    orders = np.array(list(permutations(range(len(table)))))
    return orders[table[np.arange(len(table)), orders].sum(axis=1).argmax()]


def share_placed(labels: Ints, groups: Ints) -> float:
    """Of the points that have a group, the share whose cluster is paired with that group."""
    return float((best_pairing(labels, groups)[labels] == groups)[groups >= 0].mean())
