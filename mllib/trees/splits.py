"""The exact search for the best split, in many nodes at once: sort, and try every cut."""

from typing import NamedTuple

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.memory import CACHE, in_steps
from mllib.trees.ranks import Ranks
from mllib.trees.segments import Segments, Sorter
from mllib.trees.sums import Terms
from mllib.trees.targets import TOLERANCE, Target


class Splits(NamedTuple):
    cost: Floats  # of the two children together; infinite where a node cannot be split
    feature: Ints
    last_left: Ints  # the place in `order` of the left child's last sample
    order: Ints  # the samples, with each node's sorted by its chosen feature


class OpenNodes(NamedTuple):
    """Some nodes that are to be split, with their samples' rows and terms."""

    ranks: Ranks
    target: Target
    nodes: Segments
    rows: Ints
    terms: Terms
    leaf_size: int

    def ranks_in(self, features: Ints) -> Ints:
        """The samples' ranks in their nodes' features, of shape (m, samples)."""
        return self.ranks.look_up(features, self.rows, self.nodes)

    def sorter(self) -> Sorter:
        return Sorter(self.nodes, self.ranks.n_ranks, self.ranks.has_ties)

    def gains(self, splits: Splits) -> Floats:
        """What the splits gain, on the scale of the terms. Mere rounding counts as nothing."""
        gains = self.target.cost(self.terms.totals(self.nodes).astype(np.float64)) - splits.cost
        return np.where(gains > TOLERANCE, gains, 0)


class Search:
    def __init__(self, task: OpenNodes) -> None:
        nodes = task.nodes
        self.task, self.sorter = task, task.sorter()
        self.sums = task.target.running_sums(task.terms, nodes)
        self.too_small = nodes.ends - 1  # the cuts that leave too few samples on one side
        if task.leaf_size > 1:
            n_left = nodes.places + 1 - nodes.spread(nodes.starts)
            n_right = nodes.spread(nodes.sizes) - n_left
            (self.too_small,) = (np.minimum(n_left, n_right) < task.leaf_size).nonzero()

    def candidates(self, features: Ints) -> tuple[Floats, Ints]:
        """The children's cost for a cut after each sample, sorted by each feature; and the order.

        Running sums give every left child in one pass, and the right child is what remains.
        """
        order, tied = self.sorter.sort(self.task.ranks_in(features))
        costs, cost = np.empty(order.shape), self.sums.cost
        for cuts, left, right in self.sums.children(order):
            np.add(cost(left), cost(right), out=costs[:, cuts])
        costs[:, self.too_small] = np.inf
        if tied is not None:
            np.putmask(costs, tied, np.inf)  # no threshold lies between equal values
        return costs, order

    def best(self, features: Ints) -> Splits:
        nodes = self.task.nodes
        step = max(CACHE // (self.sums.width * nodes.length), 1)
        if step >= len(features):
            costs, order = self.candidates(features)
            cost, choice, last_left = nodes.argmin(costs, TOLERANCE)
            order = order.take(nodes.spread(choice * nodes.length) + nodes.places)
            return Splits(cost, chosen(features, choice), last_left, order)
        # Too many to hold at once: keep only the best cut of each part, and sort the winner again.
        parts = in_steps(features, step)
        found = [nodes.argmin(self.candidates(part)[0], TOLERANCE) for part in parts]
        costs, choices, cuts = map(np.array, zip(*found, strict=True))
        part = first_least(costs)
        feature = chosen(features, part * step + chosen(choices, part))
        order, _ = self.sorter.sort(self.task.ranks_in(feature[None]))
        return Splits(costs.min(axis=0), feature, chosen(cuts, part), order[0])


def first_least(costs: Floats) -> Ints:
    """The first row that holds each column's least cost, allowing for rounding."""
    first: Ints = (costs <= costs.min(axis=0) + TOLERANCE).argmax(axis=0)
    return first


def chosen(table: Ints, choice: Ints) -> Ints:
    """Each node's chosen row of its own column, or of the one column that all nodes share."""
    entries: Ints = table[choice, 0 if table.shape[1] == 1 else np.arange(len(choice))]
    return entries
