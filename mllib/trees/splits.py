"""The exact search for the best split, in many nodes at once."""

import math
from typing import NamedTuple

import numpy as np

from mllib.arrays import Array, Floats, Ints
from mllib.trees.impurity import Cost
from mllib.trees.ranks import Ranks
from mllib.trees.segments import CACHE, Segments, Sorter
from mllib.trees.sums import RunningSums, Terms
from mllib.trees.targets import TOLERANCE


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
        self.sorter = Sorter(nodes, ranks.n_ranks, ranks.has_ties)
        self.sums = RunningSums(terms, nodes)
        self.too_small = nodes.ends - 1  # the cuts that leave too few samples on one side
        if leaf_size > 1:
            n_left = nodes.places + 1 - nodes.spread(nodes.starts)
            n_right = nodes.spread(nodes.sizes) - n_left
            (self.too_small,) = (np.minimum(n_left, n_right) < leaf_size).nonzero()

    def candidates(self, features: Ints) -> tuple[Floats, Ints]:
        """The children's cost for a cut after each sample, sorted by each feature; and the order.

        Running sums give every left child in one pass, and the right child is what remains.
        """
        order, tied = self.sorter.sort(self.ranks.look_up(features, self.rows, self.nodes))
        pieces = [self.cost(left) + self.cost(right) for left, right in self.sums.children(order)]
        costs = pieces[0] if len(pieces) == 1 else np.hstack(pieces)
        costs[:, self.too_small] = np.inf
        if tied is not None:
            np.putmask(costs, tied, np.inf)
        return costs, order

    def best(self, features: Ints) -> Splits:
        """Each node's best split on its column of `features`. The earlier feature wins a tie."""
        n_cells = self.ranks.usual * len(self.nodes.sizes)
        if len(features) > 2 and n_cells * max(2, self.terms.n_sums // 2) <= len(self.rows):
            features = self._shortlist(features)
        step = max(CACHE // (self.terms.n_sums * len(self.rows)), 1)
        if step >= len(features):
            return self._best_of_few(features)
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
        if len(features) == 1:
            return Splits(cost, _chosen(features, choice), last_left, order[0])
        chosen_order = order.take(self.nodes.spread(choice * len(self.rows)) + self.nodes.places)
        return Splits(cost, _chosen(features, choice), last_left, chosen_order)

    def _shortlist(self, features: Ints) -> Ints:
        """The features still worth sorting: those with many values, and the best of the others."""
        countable = self.ranks.n_values[features] <= self.ranks.usual
        counted = np.where(countable, features, self.ranks.n_values.argmin())
        step = max(2 * CACHE // (len(self.rows) * max(self.terms.n_sums // 2, 1)), 1)
        parts = [self._count(counted[i : i + step]) for i in range(0, len(features), step)]
        least = np.where(countable, np.concatenate(parts), np.inf)
        best = (least <= least.min(axis=0) + TOLERANCE).argmax(axis=0)
        if countable.all():
            return _chosen(features, best)[None]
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
        costs = self.cost(self.sums.totals[:, None, None] * 1.0 - right) + self.cost(right)
        n_right = beyond_each_cut(np.bincount(cells, minlength=math.prod(shape)))[0]
        costs[np.minimum(n_right, self.nodes.sizes - n_right) < self.leaf_size] = np.inf
        least: Floats = costs.min(axis=0, initial=np.inf)
        return least

    def gains(self, splits: Splits) -> Floats:
        """What the splits gain, on the scale of the terms. Mere rounding counts as nothing."""
        gains = self.cost(self.sums.totals.astype(np.float64)) - splits.cost
        return np.where(gains > TOLERANCE, gains, 0)


def _chosen(features: Ints, choice: Ints) -> Ints:
    chosen: Ints = features[choice, 0 if features.shape[1] == 1 else np.arange(len(choice))]
    return chosen
