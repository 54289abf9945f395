"""The exact search for the best split, in many nodes at once."""

from typing import NamedTuple

import numpy as np

from mllib.arrays import Bools, Floats, Ints
from mllib.trees.counting import Tally, worth_counting
from mllib.trees.ranks import Ranks
from mllib.trees.segments import CACHE, Segments, Sorter
from mllib.trees.sums import Terms
from mllib.trees.targets import TOLERANCE, Target


class Splits(NamedTuple):
    cost: Floats  # of the two children together; infinite where a node cannot be split
    feature: Ints
    last_left: Ints  # the place in `order` of the left child's last sample
    order: Ints  # the samples, with each node's sorted by its chosen feature


class Search:
    """Some nodes, with their samples' rows and terms."""

    def __init__(
        self, ranks: Ranks, target: Target, nodes: Segments, rows: Ints, terms: Terms, leaf: int
    ) -> None:
        self.ranks, self.target, self.nodes = ranks, target, nodes
        self.rows, self.terms, self.leaf_size = rows, terms, leaf
        self.sorter = Sorter(nodes, ranks.n_ranks, ranks.has_ties)

    def candidates(self, features: Ints) -> tuple[Floats, Ints]:
        """The children's cost for a cut after each sample, sorted by each feature; and the order.

        Running sums give every left child in one pass, and the right child is what remains.
        """
        order, tied = self.sorter.sort(self.ranks.look_up(features, self.rows, self.nodes))
        costs, cost = np.empty(order.shape), self.sums.cost
        for cuts, left, right in self.sums.children(order):
            np.add(cost(left), cost(right), out=costs[:, cuts])
        costs[:, self.too_small] = np.inf
        if tied is not None:
            np.putmask(costs, tied, np.inf)  # no threshold lies between equal values
        return costs, order

    def best(self, features: Ints) -> Splits:
        """Each node's best split on its column of `features`. The earlier feature wins a tie."""
        if not worth_counting(self.ranks, len(features), self.nodes, self.terms.n_sums):
            return self._best_by_sorting(features)
        countable = self.ranks.n_values[features] <= self.ranks.few
        n_cells = self.ranks.few * len(features) * len(self.nodes.sizes)
        if countable.all() and n_cells <= 8 * CACHE:  # every cut's cost can be kept
            return self._best_by_counting(features)
        return self._best_by_sorting(self._shortlist(features, countable))

    def gains(self, splits: Splits) -> Floats:
        """What the splits gain, on the scale of the terms. Mere rounding counts as nothing."""
        gains = self.target.cost(self.terms.totals(self.nodes).astype(np.float64)) - splits.cost
        return np.where(gains > TOLERANCE, gains, 0)

    def _best_by_sorting(self, features: Ints) -> Splits:
        nodes = self.nodes
        self.sums = self.target.running_sums(self.terms, nodes)
        self.too_small = nodes.ends - 1  # the cuts that leave too few samples on one side
        if self.leaf_size > 1:
            n_left = nodes.places + 1 - nodes.spread(nodes.starts)
            n_right = nodes.spread(nodes.sizes) - n_left
            (self.too_small,) = (np.minimum(n_left, n_right) < self.leaf_size).nonzero()

        step = max(CACHE // (self.sums.width * nodes.length), 1)
        if step >= len(features):
            costs, order = self.candidates(features)
            cost, choice, last_left = nodes.argmin(costs, TOLERANCE)
            order = order.take(nodes.spread(choice * nodes.length) + nodes.places)
            return Splits(cost, _chosen(features, choice), last_left, order)
        parts = (features[first : first + step] for first in range(0, len(features), step))
        found = [nodes.argmin(self.candidates(part)[0], TOLERANCE) for part in parts]
        costs, choices, cuts = map(np.array, zip(*found, strict=True))
        part = _first_least(costs)
        feature = _chosen(features, part * step + _chosen(choices, part))
        order, _ = self.sorter.sort(self.ranks.look_up(feature[None], self.rows, nodes))
        return Splits(costs.min(axis=0), feature, _chosen(cuts, part), order[0])

    def _best_by_counting(self, features: Ints) -> Splits:
        nodes, costs = self.nodes, np.concatenate([*self._tally().costs(features)], axis=1)
        least = costs.min(axis=0)
        choice, cost = _first_least(least), least.min(axis=0)
        costs, feature = costs[:, choice, np.arange(len(choice))], _chosen(features, choice)
        ranks = self.ranks.look_up(feature[None], self.rows, nodes)
        n_left = nodes.sum(ranks[0] <= nodes.spread(_first_least(costs)))
        order, _ = self.sorter.sort(ranks)
        return Splits(cost, feature, nodes.starts + n_left - 1, order[0])

    def _shortlist(self, features: Ints, countable: Bools) -> Ints:
        """The features still worth sorting: those with many values, and the best of the others."""
        counted = np.where(countable, features, self.ranks.n_values.argmin())
        least = np.vstack([costs.min(axis=0) for costs in self._tally().costs(counted)])
        best = _first_least(np.where(countable, least, np.inf))
        dropped = countable & (np.arange(len(features))[:, None] != best)
        kept = dropped.argsort(axis=0, kind="stable")[: len(features) - dropped.sum(axis=0).min()]
        return np.take_along_axis(features, kept, axis=0)

    def _tally(self) -> Tally:
        cost = self.target.cost
        return Tally(self.ranks, cost, self.nodes, self.rows, self.terms, self.leaf_size)


def _first_least(costs: Floats) -> Ints:
    """The first row that holds each column's least cost, allowing for rounding."""
    first: Ints = (costs <= costs.min(axis=0) + TOLERANCE).argmax(axis=0)
    return first


def _chosen(table: Ints, choice: Ints) -> Ints:
    """Each node's chosen row of its own column, or of the one column that all nodes share."""
    chosen: Ints = table[choice, 0 if table.shape[1] == 1 else np.arange(len(choice))]
    return chosen
