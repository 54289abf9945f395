"""Find the best split of many nodes at once: sort their samples, and try every cut."""

from typing import NamedTuple

import numpy as np

from mllib.arrays import Bools, Floats, Ints
from mllib.trees.fast.criteria import TOLERANCE, Target
from mllib.trees.fast.draws import FeatureDraws
from mllib.trees.fast.memory import CACHE, in_steps
from mllib.trees.fast.ranks import Ranks
from mllib.trees.fast.segments import Segments, Sorter
from mllib.trees.fast.sums import LIGHTEST, RunningSquares, RunningSums, Terms

MANY_COUNTS = 1500  # classes times samples, from which Gini is quicker from sums of squares


class Splits(NamedTuple):
    cost: Floats  # of the two children together; infinite where a node cannot be split
    feature: Ints
    last_left: Ints  # the place in `order` of the left child's last sample
    order: Ints  # the samples, with each node's sorted by its chosen feature


class Search:
    """Some nodes that are to be split, with their samples' rows and terms side by side."""

    def __init__(
        self, ranks: Ranks, target: Target, leaf: int, nodes: Segments, rows: Ints, terms: Terms
    ) -> None:
        self.ranks, self.target, self.leaf = ranks, target, leaf
        self.nodes, self.rows, self.terms = nodes, rows, terms
        self.sorter = Sorter(nodes, ranks.n_ranks, ranks.has_ties)
        self.sums: RunningSums | RunningSquares
        K, weights = terms.n_sums, terms.amounts[0]
        many = target.is_gini and K > 3 and K * nodes.length > MANY_COUNTS
        if many and terms.classes is not None and weights.min() >= LIGHTEST:
            self.sums = RunningSquares(weights, terms.classes, nodes)
        else:
            self.sums = RunningSums(terms, nodes, target.cost)
        self.too_small = nodes.ends - 1  # the cuts that leave too few samples on one side
        if leaf > 1:
            n_left = nodes.places + 1 - nodes.spread(nodes.starts)
            n_right = nodes.spread(nodes.sizes) - n_left
            (self.too_small,) = (np.minimum(n_left, n_right) < leaf).nonzero()

    def best_of_drawn(self, draws: FeatureDraws, keys: Ints) -> Splits:
        """Each node's best split on the m features that it draws."""
        splits = self.best(draws.first(draws.m, keys))
        if draws.m < draws.d and (stuck := splits.cost == np.inf).any():
            self._draw_again(draws.first(draws.d, keys[stuck]), splits, stuck)
        return splits

    def best(self, features: Ints) -> Splits:
        """Each node's best split on its column of `features`. The earlier feature wins a tie."""
        nodes = self.nodes
        are_large = nodes.length >= 2 * self.terms.n_sums * len(nodes.sizes)
        if self.ranks.mostly_indicators and len(features) > 2 and are_large:
            features = self._shortlist(features)
        step = max(CACHE // (self.sums.width * nodes.length), 1)
        if step >= len(features):
            costs, order = self._costs(features)
            cost, choice, last_left = nodes.argmin(costs, TOLERANCE)
            order = order.take(nodes.spread(choice * nodes.length) + nodes.places)
            return Splits(cost, _chosen(features, choice), last_left, order)
        # Too many to hold at once: keep only the best cut of each part, and sort the winner again.
        found = [nodes.argmin(self._costs(part)[0], TOLERANCE) for part in in_steps(features, step)]
        costs, choices, cuts = map(np.array, zip(*found, strict=True))
        part = _first_least(costs)
        feature = _chosen(features, part * step + _chosen(choices, part))
        order, _ = self.sorter.sort(self.ranks.look_up(feature[None], self.rows, nodes))
        return Splits(costs.min(axis=0), feature, _chosen(cuts, part), order[0])

    def gains(self, splits: Splits) -> Floats:
        """What the splits gain, on the scale of the terms. Mere rounding counts as nothing."""
        gains = self.target.cost(self.terms.by_node(self.nodes).astype(np.float64)) - splits.cost
        return np.where(gains > TOLERANCE, gains, 0)

    def _costs(self, features: Ints) -> tuple[Floats, Ints]:
        """The cost of a cut after each sample, when sorted by each feature; and those orders."""
        order, tied = self.sorter.sort(self.ranks.look_up(features, self.rows, self.nodes))
        costs = self.sums.costs(order)
        costs[:, self.too_small] = np.inf
        if tied is not None:
            np.putmask(costs, tied, np.inf)  # no threshold lies between equal values
        return costs, order

    def _shortlist(self, features: Ints) -> Ints:
        """Drop all but each node's best feature of two values, so that far fewer are sorted."""
        is_indicator = self.ranks.is_indicator[features]
        counted = np.where(is_indicator, features, self.ranks.is_indicator.argmax())
        parts = in_steps(counted, 2 * CACHE // self.nodes.length)
        costs = np.vstack([self._indicator_costs(part) for part in parts])
        best = _first_least(np.where(is_indicator, costs, np.inf))
        dropped = is_indicator & (np.arange(len(features))[:, None] != best)
        kept = dropped.argsort(axis=0, kind="stable")[: len(features) - dropped.sum(axis=0).min()]
        return np.take_along_axis(features, kept, axis=0)

    def _indicator_costs(self, features: Ints) -> Floats:
        """The cost of each one's only cut, from the few samples that have its higher value."""
        nodes, cost, shape = self.nodes, self.target.cost, (len(features), len(self.nodes.sizes))
        found = np.flatnonzero(self.ranks.look_up(features, self.rows, nodes) > 0)
        feature = found // nodes.length
        place = found - feature * nodes.length
        cells, n_cells = feature * shape[1] + nodes.ids.take(place), shape[0] * shape[1]
        right = self.terms.take(place).by_group(cells, n_cells).reshape(-1, *shape) * 1.0
        left = self.terms.by_node(nodes)[:, None] - right
        n_right = np.bincount(cells, minlength=n_cells).reshape(shape)
        allowed = np.minimum(n_right, nodes.sizes - n_right) >= self.leaf
        return np.where(allowed, cost(left) + cost(right), np.inf)

    def _draw_again(self, drawn: Ints, splits: Splits, stuck: Bools) -> None:
        """Where all m features were constant, go on to the first one that is not."""
        (places,) = self.nodes.spread(stuck).nonzero()
        nodes, rows = Segments(self.nodes.sizes[stuck]), self.rows[places]
        ranks, each = self.ranks.table.take(rows, axis=1), np.arange(len(nodes.sizes))
        differs = ranks != nodes.spread(ranks[:, nodes.starts])
        varies = np.logical_or.reduceat(differs, nodes.starts, axis=1)
        feature = drawn[varies[drawn, each].argmax(axis=0), each]
        again = Search(self.ranks, self.target, self.leaf, nodes, rows, self.terms.take(places))
        found = again.best(feature[None])
        splits.cost[stuck], splits.feature[stuck] = found.cost, found.feature
        splits.last_left[stuck], splits.order[places] = places[found.last_left], places[found.order]


def _first_least(costs: Floats) -> Ints:
    """The first row that holds each column's least cost, allowing for rounding."""
    return (costs <= costs.min(axis=0) + TOLERANCE).argmax(axis=0)


def _chosen(table: Ints, choice: Ints) -> Ints:
    """Each node's chosen row of its own column, or of the one column that all nodes share."""
    return table[choice, 0 if table.shape[1] == 1 else np.arange(len(choice))]
