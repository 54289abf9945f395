"""Boosting's trees on large data: sum the residuals in each bin, a node at a time."""

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.fast.bins import Bins
from mllib.trees.fast.residuals import Notes, ResidualGrower, Settings
from mllib.trees.fast.sorting import SortingGrower
from mllib.trees.impurity import squared_cost

CELLS = 2**15  # values that are added to a histogram at a time


def residual_grower(X: Floats, settings: Settings, max_bins: int | str | None) -> ResidualGrower:
    """Both growers make the same splits. Histograms are quicker where a bin holds many rows."""
    bins = Bins(X, settings.w, max_bins)
    is_large = X.size > 6000 and X.size > 6 * bins.features.length
    return (HistogramGrower if is_large else SortingGrower)(X, bins, settings)


class HistogramGrower(ResidualGrower):
    def __init__(self, X: Floats, bins: Bins, settings: Settings) -> None:
        super().__init__(X, bins, settings)
        n, self.features = len(X), bins.features
        # The fullest bin is not summed but inferred, which spares most work on one-hot data.
        fullest = np.array([np.bincount(each).argmax() for each in bins.table])
        self.skipped = self.features.starts + fullest
        is_summed = bins.cells != self.skipped.astype(bins.cells.dtype)
        lengths = np.count_nonzero(is_summed, axis=1)
        self.spare = self.features.length  # a cell that pads the shorter rows
        self.cells = np.full((n, max(lengths.max(), 1)), self.spare, dtype=bins.cells.dtype)
        self.cells[np.arange(self.cells.shape[1]) < lengths[:, None]] = bins.cells[is_summed]
        self.bits = n.bit_length()
        self.precision = min(self.precision, 62 - self.bits)

    def _grow(self, notes: Notes, terms: Ints) -> Ints:
        # The low bits of each term count its row, so that one pass sums both.
        packed, leaf = terms << self.bits | 1, np.zeros(len(terms), dtype=np.intp)
        waiting = [(0, self.drawn, self._running_sums(packed, self.drawn))]
        least_size = self.limits.min_samples_split
        while waiting:
            node, rows, sums = waiting.pop()
            if len(rows) < least_size or not (split := self._best_split(sums, rows)):
                leaf[rows] = node
                continue
            j, cut, following = split
            left = notes.split(node, j, self.bins.high.item(cut), self.bins.low.item(following))
            goes_right = self.bins.table[j].take(rows) > cut - self.features.starts.item(j)
            if notes.depth[left] >= self.limits.max_depth:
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
        """The terms, and any weights, summed up to each bin of each feature: (1 or 2, cells)."""
        sources = [packed, self.weights] if self.weighted else [packed]
        sums, width = np.zeros((len(sources), self.spare + 1), dtype=np.int64), self.cells.shape[1]
        terms, step = [source.take(rows, mode="clip") for source in sources], max(CELLS // width, 1)
        for first in range(0, len(rows), step):
            some = slice(first, first + step)
            cells = self.cells.take(rows[some], axis=0).ravel().astype(np.intp)
            for k, each in enumerate(terms):
                np.add.at(sums[k], cells, each[some].repeat(width))
        for k, each in enumerate(terms):
            histogram, total = sums[k, :-1], each.sum()
            histogram[self.skipped] = total - self.features.sum(histogram)
            histogram[self.features.starts[1:]] -= total  # each feature starts again from 0
        return sums[:, :-1].cumsum(axis=1)

    def _best_split(self, sums: Ints, rows: Ints) -> tuple[int, int, int] | None:
        """The feature, the last cell that goes left, and the first on the right that has a row."""
        count, least = sums[0] & (1 << self.bits) - 1, self.limits.min_samples_leaf
        N_left = (sums[1] if self.weighted else count).astype(np.float64)
        S_left = (sums[0] >> self.bits).astype(np.float64)
        N, S = N_left.item(-1), S_left.item(-1)
        costs = squared_cost((N_left, S_left), self.l2)
        costs += squared_cost((N - N_left, S - S_left), self.l2)
        cut = int(costs.argmin())
        if self.m < self.X.shape[1] or not least <= count.item(cut) <= len(rows) - least:
            np.putmask(costs, np.minimum(count, len(rows) - count) < least, np.inf)
            cut = self._best_cell(costs)
        if not self._worth_it(costs.item(cut), N, S, rows):
            return None
        j = self.features.ids.item(cut)
        rest = count[cut : self.features.ends.item(j)]
        return j, cut, cut + int(rest.searchsorted(rest[0], side="right"))

    def _best_cell(self, costs: Floats) -> int:
        j, _ = self._choose(np.minimum.reduceat(costs, self.features.starts)[:, None])
        first = self.features.starts.item(j)
        return first + int(costs[first : self.features.ends.item(j)].argmin())
