"""The same search for features with few distinct values: count the samples that have each."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.memory import CACHE, in_steps
from mllib.trees.splits import OpenNodes, Splits, chosen, first_least

# Cells, as rank·m + feature, with a column for each sample: for all, or for those at some places.
Entries: TypeAlias = tuple[Ints, Ints | None]

MOST_CELLS = 8 * CACHE  # that are held at once


def worth_counting(task: OpenNodes, m: int) -> bool:
    """Whether the histograms of m features are small beside the samples that would fill them."""
    n, few = task.nodes.length, task.ranks.few
    n_cells = (few - 1) * len(task.nodes.sizes) * task.terms.n_sums
    return m > 2 and n_cells <= 2 * n and 200 * few <= m * n


class Tally:
    """Histograms of some nodes' terms. Their axes are the sum, the rank, the feature and the node.

    Rank 0 is never on the right of a cut, so it need not be counted: one-hot data is mostly 0.
    """

    def __init__(self, task: OpenNodes) -> None:
        self.task, self.ranks, self.nodes = task, task.ranks, task.nodes
        self.totals = task.terms.totals(task.nodes).astype(np.float64)[:, None, None]
        self.n_cells = self.ranks.few * len(self.nodes.sizes)  # of each feature and sum

    def can_decide(self, features: Ints) -> bool:
        """Whether all the features have few values, and there is room for every cut's cost."""
        most_values = self.ranks.n_values[features].max()
        return bool(most_values <= self.ranks.few) and self.n_cells * len(features) <= MOST_CELLS

    def best(self, features: Ints) -> Splits:
        costs = np.concatenate([*self._candidates(features)], axis=1)
        nodes, least = self.nodes, costs.min(axis=0)
        choice = first_least(least)
        feature = chosen(features, choice)
        cut = first_least(costs[:, choice, np.arange(len(choice))])
        ranks = self.task.ranks_in(feature[None])
        n_left = nodes.sum(ranks[0] <= nodes.spread(cut))
        order, _ = self.task.sorter().sort(ranks)
        return Splits(least.min(axis=0), feature, nodes.starts + n_left - 1, order[0])

    def shortlist(self, features: Ints) -> Ints:
        """The features still worth sorting: those with many values, and the best of the others."""
        countable = self.ranks.n_values[features] <= self.ranks.few
        counted = np.where(countable, features, self.ranks.n_values.argmin())
        least = np.vstack([costs.min(axis=0) for costs in self._candidates(counted)])
        best = first_least(np.where(countable, least, np.inf))
        dropped = countable & (np.arange(len(features))[:, None] != best)
        kept = dropped.argsort(axis=0, kind="stable")[: len(features) - dropped.sum(axis=0).min()]
        return np.take_along_axis(features, kept, axis=0)

    def _candidates(self, features: Ints) -> Iterator[Floats]:
        """The children's cost for a cut after each rank, in blocks of (cuts, features, nodes)."""
        d, n_nodes, rows = len(self.ranks.table), len(self.nodes.sizes), self.task.rows
        step, fits = CACHE // 2 // len(rows), self.n_cells * d * len(self.totals) <= MOST_CELLS
        if fits and 2 * len(features) > d and self.ranks.is_sparse:
            lists = in_steps(self.ranks.nonzero_cells, step)
            costs = self._costs(d, ((some.take(rows, axis=1), None) for some in lists))
            wanted = features * n_nodes + np.arange(n_nodes)
            yield costs.reshape(len(costs), -1).take(wanted, axis=1, mode="clip")
        else:
            for some in in_steps(features, step):
                yield self._costs(len(some), [self._entries(some)])

    def _entries(self, features: Ints) -> Entries:
        m, ranks = len(features), self.task.ranks_in(features)
        if self.ranks.is_sparse:
            (found,) = (ranks.ravel() > 0).nonzero()
            feature = found // self.nodes.length
            cells = ranks.take(found).astype(np.intp) * m + feature
            return cells[None], found - feature * self.nodes.length
        kind = np.min_scalar_type(self.ranks.few * m)
        return ranks.astype(kind) * m + np.arange(m, dtype=kind)[:, None], None

    def _histograms(self, m: int, entries: Iterable[Entries]) -> Ints:
        """Where leaves have a least size, the samples are counted as one more sum."""
        terms, ids, n_nodes = self.task.terms, self.nodes.ids, len(self.nodes.sizes)
        sums = np.zeros((terms.n_sums + (self.task.leaf_size > 1), self.n_cells * m), np.int64)
        for cells, places in entries:
            cells = np.multiply(cells, n_nodes, dtype=np.intp)
            cells += ids if places is None else ids.take(places)
            (terms if places is None else terms.take(places)).add_to(sums[: terms.n_sums], cells)
            if self.task.leaf_size > 1:
                sums[-1] += np.bincount(cells.ravel(), minlength=sums.shape[1])
        return sums.reshape(len(sums), -1, m, n_nodes)

    def _costs(self, m: int, entries: Iterable[Entries]) -> Floats:
        beyond = self._histograms(m, entries)[:, 1:].astype(np.float64)
        for higher, lower in pairwise(beyond.swapaxes(0, 1)[::-1]):  # far faster than cumsum
            lower += higher
        cost, right = self.task.target.cost, beyond[: len(self.totals)]
        costs = cost(self.totals - right) + cost(right)
        if (least := self.task.leaf_size) > 1:
            costs[np.minimum(beyond[-1], self.nodes.sizes - beyond[-1]) < least] = np.inf
        return np.fmin(costs, np.inf, out=costs)  # an empty side gave 0/0
