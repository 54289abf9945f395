"""Boosting's trees on large data: put each feature's values in bins, and sum over the bins."""

import numpy as np

from mllib.arrays import Array, Floats, Ints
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
        for j, rank in enumerate(ranks.table):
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
        return self

    def _grow(self, sapling: Sapling, leaf: Ints, terms: Ints, rows: Ints | None) -> None:
        # One complex number carries a row's weight and residual, so one pass sums both.
        pairs = np.empty(len(terms), dtype=np.complex128)
        pairs.real, pairs.imag = self.weights, terms
        rows = np.arange(len(terms)) if rows is None else rows
        waiting = [(0, rows, self._running_sums(pairs, rows))]
        while waiting:
            node, rows, sums = waiting.pop()
            split = self._best_split(sums, rows) if len(rows) >= self.least_size else None
            if split is None:
                leaf[rows] = node
                continue
            j, cut = split
            following = int(sums[0, j].searchsorted(sums[0, j, cut], side="right"))
            left = sapling.split(node, j, self.high.item(j, cut), self.low.item(j, following))
            goes_right = self.bins[j].take(rows, mode="clip") > cut
            if sapling.depth[left] >= self.limits.max_depth:
                leaf[rows] = goes_right + left
                continue
            # Only the smaller child is summed: the larger one is what remains of its parent.
            children = [(left, rows.compress(~goes_right)), (left + 1, rows.compress(goes_right))]
            small, large = sorted(children, key=lambda child: len(child[1]))
            small_sums = self._running_sums(pairs, small[1])
            sums -= small_sums
            waiting += (*large, sums), (*small, small_sums)

    def _running_sums(self, pairs: Array, rows: Ints) -> Floats:
        """Σw and Σwr up to each bin of each feature, and maybe the count: (2 or 3, d, bins)."""
        d, width = self.low.shape
        histogram = np.zeros(d * width, dtype=np.complex128)
        counts = np.zeros(d * width) if self.weighted and self.limits.min_samples_leaf > 1 else None
        step = max(CELLS // d, 1)
        for first in range(0, len(rows), step):
            some = rows[first : first + step]
            cells = self.cells.take(some, axis=0, mode="clip").ravel().astype(np.intp)
            np.add.at(histogram, cells, pairs.take(some, mode="clip").repeat(d))
            if counts is not None:
                np.add.at(counts, cells, 1.0)
        parts = [histogram.real, histogram.imag] + ([] if counts is None else [counts])
        sums = np.array(parts, dtype=np.int64).reshape(-1, d, width)
        return sums.cumsum(axis=2, out=sums).astype(np.float64)

    def _best_split(self, left: Floats, rows: Ints) -> tuple[int, int] | None:
        """The feature, and the last bin that goes left."""
        N, S, *count = left[:, 0, -1].tolist()
        right = left[:, :1, -1:] - left
        costs = squared_cost(left[:2], self.l2)
        costs += squared_cost(right[:2], self.l2)
        smaller = np.minimum(left[2], right[2]) if count else np.minimum(left[0], right[0])
        np.putmask(costs, smaller < self.limits.min_samples_leaf, np.inf)
        j, cut = self._choose(costs)
        return (j, cut) if self._worth_it(costs.item(j, cut), N, S, rows) else None
