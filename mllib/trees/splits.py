"""The exact search for the best split, in many nodes at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mllib.arrays import Data, Floats, Ints
from mllib.trees.impurity import IMPURITIES, Cost, gain
from mllib.trees.segments import Segments
from mllib.trees.targets import TOLERANCE, Classes, Numbers, Target
from mllib.validation import as_vector, as_weights, check_choice, encode_labels

CACHE = 2**16  # how many numbers to work on at a time, so that they stay in the processor's cache


class Ranks:
    """Each value's place among the distinct values of its feature: all that a split depends on."""

    def __init__(self, X: Floats) -> None:
        n, d = X.shape
        self.table = np.empty((d, n), dtype=np.uint16 if n <= 2**16 else np.uint32)
        step = max(CACHE // n, 1)
        for first in range(0, d, step):
            columns = np.ascontiguousarray(X[:, first : first + step].T)
            order = columns.argsort() + np.arange(0, columns.size, n)[:, None]
            ordered = columns.take(order)
            ranks = np.zeros(columns.shape, dtype=self.table.dtype)
            np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1, out=ranks[:, 1:])
            self.table[first : first + step].ravel()[order] = ranks
        self.bits = int(self.table.max()).bit_length()

    def look_up(self, features: Ints, rows: Ints, nodes: Segments) -> Ints:
        """Shape (m, samples), for features of shape (m, nodes), or (m, 1) if all nodes agree."""
        offsets = features * self.table.shape[1]
        cells = rows + (offsets if features.shape[1] == 1 else nodes.spread(offsets))
        return self.table.take(cells, mode="clip")


def midpoint(low: Floats, high: Floats) -> Floats:
    """A threshold t with low ≤ t < high, even for neighbouring or enormous floats."""
    middle = low / 2 + high / 2
    return np.where((low <= middle) & (middle < high), middle, low)


class Splits(NamedTuple):
    cost: Floats  # of the two children together; infinite where a node cannot be split
    feature: Ints
    last_left: Ints  # the place in `order` of the left child's last sample
    order: Ints  # the samples, with each node's sorted by its chosen feature


@dataclass
class Search:
    """Some nodes, with their samples' rows and terms."""

    ranks: Ranks
    cost: Cost
    nodes: Segments
    rows: Ints
    terms: Ints
    min_samples_leaf: int = 1

    def __post_init__(self) -> None:
        nodes = self.nodes
        self.totals = nodes.sum(self.terms)[:, None]
        self.whole = nodes.spread(self.totals.astype(np.float64))
        self.places = np.arange(len(self.rows))
        self.too_small = nodes.ends - 1
        if self.min_samples_leaf > 1:
            n_left = self.places + 1 - nodes.spread(nodes.starts)
            smaller = np.minimum(n_left, nodes.spread(nodes.sizes) - n_left)
            self.too_small = np.flatnonzero(smaller < self.min_samples_leaf)

    def candidates(self, features: Ints) -> tuple[Floats, Ints]:
        """The children's cost for a cut after each sample, sorted by each feature; and the order.

        Running sums give every left child in one pass, and the right child is what remains.
        """
        ranks = self.ranks.look_up(features, self.rows, self.nodes)
        order, tied = self.nodes.sort(ranks, self.ranks.bits)
        terms = self.terms.take(order, axis=1, mode="clip")
        left = self.nodes.cumsum(terms, self.totals).astype(np.float64)
        costs = self.cost(left)
        costs += self.cost(np.subtract(self.whole, left, out=left))
        np.putmask(costs, tied, np.inf)
        costs[:, self.too_small] = np.inf
        return costs, order

    def best(self, features: Ints) -> Splits:
        """Each node's best split on its column of `features`. The earlier feature wins a tie."""
        step = max(CACHE // self.terms.size, 1)
        best = self._best_of_few(features[:step])
        for first in range(step, len(features), step):
            best = self.better(best, self._best_of_few(features[first : first + step]))
        return best

    def better(self, old: Splits, new: Splits) -> Splits:
        wins = new.cost < old.cost - TOLERANCE
        if wins.any():
            for kept, offered in zip(old[:3], new[:3], strict=True):
                np.putmask(kept, wins, offered)
            np.putmask(old.order, self.nodes.spread(wins), new.order)
        return old

    def _best_of_few(self, features: Ints) -> Splits:
        costs, order = self.candidates(features)
        cost, choice, last_left = self.nodes.argmin(costs, TOLERANCE)
        feature = features[choice, 0 if features.shape[1] == 1 else np.arange(len(choice))]
        if len(features) > 1:
            order = order.take(self.nodes.spread(choice * len(self.rows)) + self.places)
        return Splits(cost, feature, last_left, order.ravel())

    def gains(self, splits: Splits) -> Floats:
        """What the splits gain, on the scale of the terms. Mere rounding counts as nothing."""
        gains = self.cost(self.totals[:, 0].astype(np.float64)) - splits.cost
        return np.where(gains > TOLERANCE, gains, 0)


def gain_curve(
    x: Data, y: Data, criterion: str = "gini", sample_weight: Data = None
) -> tuple[Floats, Floats]:
    """Every candidate threshold of one feature, and the gain g of splitting there."""
    check_choice("criterion", criterion, [*IMPURITIES, "squared_error"])
    x = as_vector(x, name="x")
    weights = as_weights(sample_weight, len(x))
    target: Target
    if criterion == "squared_error":
        target = Numbers(as_vector(y, len(x)))
    else:
        classes, codes = encode_labels(y, len(x))
        target = Classes(codes, len(classes), IMPURITIES[criterion])
    rows = np.flatnonzero(weights)
    rows = rows[x[rows].argsort()]
    x, w, node = x[rows], weights[rows], Segments(np.array([len(rows)]))
    cuts = np.flatnonzero(x[:-1] < x[1:])
    thresholds = midpoint(x[cuts], x[cuts + 1])
    summary = target.summarise(rows, w, node)
    if summary.impurity[0] == 0:
        return thresholds, np.zeros(len(cuts))
    sums = target.terms(rows, w, node, summary).cumsum(axis=1).astype(np.float64)
    gains = gain(target.cost, sums[:, cuts], sums[:, -1:] - sums[:, cuts])
    return thresholds, target.unscale(gains * (gains > TOLERANCE), summary) / summary.weight
