"""Score the cuts of features that have few distinct values: count the samples, and sort nothing."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.impurity import Cost
from mllib.trees.ranks import Ranks
from mllib.trees.segments import CACHE, Segments
from mllib.trees.sums import Terms

# Cells, as rank·m + feature, with a column for each sample: for all, or for those at some places.
Entries: TypeAlias = tuple[Ints, Ints | None]


def worth_counting(ranks: Ranks, m: int, nodes: Segments, n_sums: int) -> bool:
    """Whether the histograms of m features are small beside the samples that would fill them."""
    n, n_cells = nodes.length, (ranks.few - 1) * len(nodes.sizes) * n_sums
    return m > 2 and n_cells <= 2 * n and 200 * ranks.few <= m * n


class Tally:
    """Histograms of some nodes' terms. Their axes are the sum, the rank, the feature and the node.

    Rank 0 is never on the right of a cut, so it need not be counted: one-hot data is mostly 0.
    """

    def __init__(
        self, ranks: Ranks, cost: Cost, nodes: Segments, rows: Ints, terms: Terms, leaf_size: int
    ) -> None:
        self.ranks, self.cost, self.nodes = ranks, cost, nodes
        self.rows, self.terms, self.leaf_size = rows, terms, leaf_size
        self.totals = terms.totals(nodes).astype(np.float64)[:, None, None]
        self.step = max(CACHE // 2 // len(rows), 1)

    def costs(self, features: Ints) -> Iterator[Floats]:
        """The children's cost for a cut after each rank, in blocks of (cuts, features, nodes)."""
        d, n_nodes = len(self.ranks.table), len(self.nodes.sizes)
        fits = self.terms.n_sums * self.ranks.few * d * n_nodes <= 8 * CACHE
        if fits and self.ranks.is_sparse and 2 * len(features) > d:
            lists = self._in_steps(self.ranks.nonzero_cells)
            costs = self._costs(d, ((some.take(self.rows, axis=1), None) for some in lists))
            wanted = features * n_nodes + np.arange(n_nodes)
            yield costs.reshape(len(costs), -1).take(wanted, axis=1, mode="clip")
        else:
            for some in self._in_steps(features):
                yield self._costs(len(some), [self._cells(some)])

    def _in_steps(self, table: Ints) -> list[Ints]:
        return [table[first : first + self.step] for first in range(0, len(table), self.step)]

    def _cells(self, features: Ints) -> Entries:
        m, ranks = len(features), self.ranks.look_up(features, self.rows, self.nodes)
        if self.ranks.is_sparse:
            (found,) = (ranks.ravel() > 0).nonzero()
            feature = found // len(self.rows)
            cells = ranks.take(found).astype(np.intp) * m + feature
            return cells[None], found - feature * len(self.rows)
        kind = np.min_scalar_type(self.ranks.few * m)
        return ranks.astype(kind) * m + np.arange(m, dtype=kind)[:, None], None

    def _costs(self, m: int, entries: Iterable[Entries]) -> Floats:
        """Fill the histograms of m features, and score their cuts."""
        n_sums, n_nodes = self.terms.n_sums, len(self.nodes.sizes)
        # Where leaves have a least size, the samples are counted as one more sum.
        sums = np.zeros((n_sums + (self.leaf_size > 1), self.ranks.few * m * n_nodes), np.int64)
        for cells, places in entries:
            cells = np.multiply(cells, n_nodes, dtype=np.intp)
            cells += self.nodes.ids if places is None else self.nodes.ids.take(places)
            (self.terms if places is None else self.terms.take(places)).add_to(sums[:n_sums], cells)
            if self.leaf_size > 1:
                sums[-1] += np.bincount(cells.ravel(), minlength=sums.shape[1])

        beyond = sums.reshape(len(sums), -1, m, n_nodes)[:, 1:].astype(np.float64)
        by_rank = list(beyond.swapaxes(0, 1))
        for higher, lower in pairwise(reversed(by_rank)):  # several times faster than cumsum
            lower += higher
        costs = self.cost(self.totals - beyond[:n_sums]) + self.cost(beyond[:n_sums])
        if self.leaf_size > 1:
            costs[np.minimum(beyond[-1], self.nodes.sizes - beyond[-1]) < self.leaf_size] = np.inf
        return np.fmin(costs, np.inf, out=costs)  # an empty side gave 0/0
