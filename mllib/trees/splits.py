"""The exact search for the best split, in many nodes at once."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints
from mllib.trees.impurity import IMPURITIES, Cost, gain
from mllib.trees.segments import Segments, Sorter
from mllib.trees.targets import TOLERANCE, Classes, Numbers, Target, Terms
from mllib.validation import as_vector, as_weights, check_choice, encode_labels

CACHE = 100_000  # numbers that are worked on at a time, so that they stay in the processor's cache


class Ranks:
    """Each value's place among the distinct values of its feature: all that a split depends on."""

    def __init__(self, X: Floats) -> None:
        n, d = X.shape
        self.table = np.empty((d, n), dtype=np.uint16 if n <= 2**16 else np.uint32)
        step = max(CACHE // 4 // n, 1)
        for first in range(0, d, step):
            columns = np.ascontiguousarray(X[:, first : first + step].T)
            above = columns > columns.min(axis=1, keepdims=True)
            if (~above | (columns == columns.max(axis=1, keepdims=True))).all():
                self.table[first : first + step] = above  # two values need no sorting
                continue
            order = columns.argsort() + np.arange(0, columns.size, n)[:, None]
            ordered = columns.take(order)
            ranks = np.zeros(columns.shape, dtype=self.table.dtype)
            np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1, out=ranks[:, 1:])
            self.table[first : first + step].ravel()[order] = ranks
        self.n_values: Ints = self.table.max(axis=1).astype(np.intp) + 1  # in each feature
        self.n_ranks = int(self.n_values.max())
        self.usual = int(np.sort(self.n_values)[3 * d // 4])  # most features have no more values

    def look_up(self, features: Ints, rows: Ints, nodes: Segments) -> Ints:
        """Shape (m, samples), for features of shape (m, nodes), or (m, 1) if all nodes agree."""
        if features.shape[1] == 1:
            return self.table.take(features[:, 0], axis=0).take(rows, axis=1, mode="clip")
        cells = (features * self.table.shape[1]).repeat(nodes.sizes, axis=1)
        cells += rows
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


class Search:
    """Some nodes, with their samples' rows and terms."""

    def __init__(
        self, ranks: Ranks, cost: Cost, nodes: Segments, rows: Ints, terms: Terms, leaf_size: int
    ) -> None:
        self.ranks, self.cost, self.nodes = ranks, cost, nodes
        self.rows, self.terms, self.leaf_size = rows, terms, leaf_size
        self.sorter = Sorter(nodes, ranks.n_ranks)
        self.totals = terms.totals(nodes)
        # Running sums pass on from node to node, so each node subtracts what came before it. They
        # may overflow and wrap around, but these differences do not.
        self.before, self.whole = self.totals.cumsum(axis=1) - self.totals, self.totals * 1.0
        if len(nodes.sizes) > 1:
            self.before, self.whole = nodes.spread(self.before), nodes.spread(self.whole)
        self.too_small = np.zeros(len(rows), dtype=bool)
        self.too_small[nodes.ends - 1] = True
        if leaf_size > 1:
            n_left = nodes.places + 1 - nodes.spread(nodes.starts)
            self.too_small = np.minimum(n_left, nodes.spread(nodes.sizes) - n_left) < leaf_size

    def candidates(self, features: Ints) -> tuple[Floats, Ints]:
        """The children's cost for a cut after each sample, sorted by each feature; and the order.

        Running sums give every left child in one pass, and the right child is what remains.
        """
        order, tied = self.sorter.sort(self.ranks.look_up(features, self.rows, self.nodes))
        pieces = [self.cost(left) + self.cost(right) for left, right in self._children(order)]
        costs = pieces[0] if len(pieces) == 1 else np.hstack(pieces)
        np.putmask(costs, tied | self.too_small, np.inf)
        return costs, order

    def _children(self, order: Ints) -> Iterator[tuple[Floats, Floats]]:
        """The sums on the left and right of each cut. One large node comes in pieces."""
        before, whole = self.before[:, None], self.whole[:, None]
        step = max(CACHE // 4 // self.terms.n_sums, 1) if len(self.nodes.sizes) == 1 else order.size
        for first in range(0, len(self.rows), step):
            sums = self.terms.at(order[:, first : first + step])
            sums.cumsum(axis=2, out=sums)
            sums -= before
            left, before = sums.astype(np.float64), -sums[..., -1:]
            yield left, np.subtract(whole, left, out=sums.view(np.float64))

    def best(self, features: Ints) -> Splits:
        """Each node's best split on its column of `features`. The earlier feature wins a tie."""
        n_cells = self.ranks.usual * len(self.nodes.sizes)
        if len(features) > 2 and n_cells * max(2, self.terms.n_sums // 2) <= len(self.rows):
            features = self._shortlist(features)
        step = max(CACHE // (self.terms.n_sums * len(self.rows)), 1)
        best = self._best_of_few(features[:step])
        for first in range(step, len(features), step):
            rival = self._best_of_few(features[first : first + step])
            if (wins := rival.cost < best.cost - TOLERANCE).any():
                for kept, offered in zip(best[:3], rival[:3], strict=True):
                    np.putmask(kept, wins, offered)
                np.putmask(best.order, self.nodes.spread(wins), rival.order)
            del rival
        return best

    def _best_of_few(self, features: Ints) -> Splits:
        costs, order = self.candidates(features)
        cost, choice, last_left = self.nodes.argmin(costs, TOLERANCE)
        if len(features) > 1:
            order = order.take(self.nodes.spread(choice * len(self.rows)) + self.nodes.places)
        return Splits(cost, _chosen(features, choice), last_left, order.ravel())

    def _shortlist(self, features: Ints) -> Ints:
        """The features still worth sorting: those with many values, and the best of the others."""
        countable = self.ranks.n_values[features] <= self.ranks.usual
        counted = np.where(countable, features, self.ranks.n_values.argmin())
        step = max(4 * CACHE // (len(self.rows) * max(self.terms.n_sums // 2, 1)), 1)
        parts = [self._count(counted[i : i + step]) for i in range(0, len(features), step)]
        least = np.where(countable, np.concatenate(parts), np.inf)
        best = (least <= least.min(axis=0) + TOLERANCE).argmax(axis=0)
        dropped = countable & (np.arange(len(features))[:, None] != best)
        kept = dropped.argsort(axis=0, kind="stable")[: len(features) - dropped.sum(axis=0).min()]
        return np.take_along_axis(features, kept, axis=0)

    def _count(self, features: Ints) -> Floats:
        """Each feature's least cost in each node, from a histogram of its few distinct values."""
        ranks, n = self.ranks.look_up(features, self.rows, self.nodes), len(self.rows)
        shape = (self.ranks.usual, len(features), len(self.nodes.sizes))
        # Rank 0 is never on the right of a cut, so it needs no counting: one-hot data is mostly 0.
        (found,) = (ranks.ravel() > 0).nonzero()
        feature = found // n
        places = found - feature * n
        cells = (ranks.take(found).astype(np.intp) * shape[1] + feature) * shape[2]
        cells += self.nodes.ids.take(places)

        def beyond_each_cut(histogram: Array) -> Array:
            return histogram.reshape(-1, *shape)[:, :0:-1].cumsum(axis=1)

        right = beyond_each_cut(self.terms.take(places).histogram(cells, math.prod(shape)))
        costs = self.cost(self.totals[:, None, None] * 1.0 - right) + self.cost(right)
        n_right = beyond_each_cut(np.bincount(cells, minlength=math.prod(shape)))[0]
        costs[np.minimum(n_right, self.nodes.sizes - n_right) < self.leaf_size] = np.inf
        least: Floats = costs.min(axis=0, initial=np.inf)
        return least

    def gains(self, splits: Splits) -> Floats:
        """What the splits gain, on the scale of the terms. Mere rounding counts as nothing."""
        gains = self.cost(self.totals.astype(np.float64)) - splits.cost
        return np.where(gains > TOLERANCE, gains, 0)


def _chosen(features: Ints, choice: Ints) -> Ints:
    chosen: Ints = features[choice, 0 if features.shape[1] == 1 else np.arange(len(choice))]
    return chosen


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
    sums = target.terms(rows, w, node, summary).at(node.places).cumsum(axis=1).astype(np.float64)
    gains = gain(target.cost, sums[:, cuts], sums[:, -1:] - sums[:, cuts])
    return thresholds, target.unscale(gains * (gains > TOLERANCE), summary) / summary.weight
