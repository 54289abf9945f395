"""Boosting's trees on large data: put each feature's values in bins, and sum over the bins."""

import numpy as np

from mllib.arrays import Ints
from mllib.trees.impurity import squared_cost
from mllib.trees.saplings import Sapling, SaplingGrower
from mllib.trees.splits import Ranks

CELLS = 2**15  # values that are added to a histogram at a time


class HistogramGrower(SaplingGrower):
    """Tries the thresholds between bins, a node at a time."""

    def prepare(self, ranks: Ranks, max_bins: int) -> "HistogramGrower":
        """Give each value a bin of its own if there are enough, and else bins of equal weight."""
        (n, d), width = self.X.shape, min(max_bins, ranks.n_ranks)
        self.bins = np.empty((d, n), dtype=np.min_scalar_type(width))
        self.low, self.high = np.full((d, width), np.inf), np.full((d, width), -np.inf)
        for j in range(d):
            rank = ranks.table[j].astype(np.intp)
            weight = np.bincount(rank, self.w)
            bin_of = np.arange(len(weight))
            if len(weight) > width:
                middle = (weight.cumsum() - weight / 2) / weight.sum()
                bin_of = np.minimum(middle * width, width - 1).astype(np.intp)
            self.bins[j] = bins = bin_of.take(rank)
            column = self.X[:, j].copy()
            np.minimum.at(self.low[j], bins, column)
            np.maximum.at(self.high[j], bins, column)
        kind = np.min_scalar_type(d * width)
        self.cells = np.add(self.bins.T, np.arange(0, d * width, width, dtype=kind), order="C")
        self.bits = n.bit_length()
        self.precision = min(self.precision, 62 - self.bits)
        return self

    def _grow(self, sapling: Sapling, terms: Ints, rows: Ints | None) -> Ints:
        # The low bits of each term count its row, so that one pass sums both.
        packed, leaf = terms << self.bits | 1, np.zeros(len(terms), dtype=np.intp)
        rows = np.arange(len(terms)) if rows is None else rows
        waiting = [(0, rows, self._running_sums(packed, rows))]
        while waiting:
            node, rows, sums = waiting.pop()
            split = self._best_split(sums, rows) if len(rows) >= self.least_size else None
            if split is None:
                leaf[rows] = node
                continue
            j, cut, following = split
            left = sapling.split(node, j, self.high.item(j, cut), self.low.item(j, following))
            goes_right = self.bins[j].take(rows, mode="clip") > cut
            if sapling.depth[left] >= self.limits.max_depth:
                leaf[rows] = goes_right + left
                continue
            # Only the smaller child is summed: the larger one is what remains of its parent.
            children = [(left, rows.compress(~goes_right)), (left + 1, rows.compress(goes_right))]
            small, large = sorted(children, key=lambda child: len(child[1]))
            small_sums = self._running_sums(packed, small[1])
            sums -= small_sums
            waiting += (*large, sums), (*small, small_sums)
        return leaf

    def _running_sums(self, packed: Ints, rows: Ints) -> Ints:
        """The terms, and any weights, summed up to each bin of each feature: (1 or 2, d, bins)."""
        d, width = self.low.shape
        sources = [packed, self.weights] if self.weighted else [packed]
        sums = np.zeros((len(sources), d, width), dtype=np.int64)
        step = max(CELLS // d, 1)
        for first in range(0, len(rows), step):
            some = rows[first : first + step]
            cells = self.cells.take(some, axis=0, mode="clip").ravel().astype(np.intp)
            for k, source in enumerate(sources):
                np.add.at(sums[k].ravel(), cells, source.take(some, mode="clip").repeat(d))
        return sums.cumsum(axis=2, out=sums)

    def _best_split(self, sums: Ints, rows: Ints) -> tuple[int, int, int] | None:
        """The feature, the last bin that goes left, and the first on the right that has a row."""
        count, least = sums[0] & (1 << self.bits) - 1, self.limits.min_samples_leaf
        N_left = (sums[1] if self.weighted else count).astype(np.float64)
        S_left = (sums[0] >> self.bits).astype(np.float64)
        N, S = N_left.item(-1), S_left.item(-1)
        costs = squared_cost((N_left, S_left), self.l2)
        costs += squared_cost((N - N_left, S - S_left), self.l2)
        j, cut = self._choose(costs) if self.m == len(costs) else (0, -1)
        if not least <= count.item(j, cut) <= len(rows) - least:  # seldom, so it is checked late
            np.putmask(costs, np.minimum(count, len(rows) - count) < least, np.inf)
            j, cut = self._choose(costs)
        if not self._worth_it(costs.item(j, cut), N, S, rows):
            return None
        return j, cut, int(count[j].searchsorted(count[j, cut], side="right"))
