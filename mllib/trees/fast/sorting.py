"""Boosting's trees on small data: sort the rows within their nodes, a level at a time."""

import numpy as np

from mllib.arrays import Bools, Floats, Ints
from mllib.numerics.quick import SORT
from mllib.trees.fast.bins import Bins
from mllib.trees.fast.memory import in_steps
from mllib.trees.fast.residuals import Notes, ResidualGrower, Settings
from mllib.trees.fast.segments import equals_next
from mllib.trees.impurity import squared_cost

MOST_ROWS = 2**21  # so that node, bin and row fit one integer
CELLS = 2**14  # values that are worked on at a time, so that they stay in the processor's cache


class SortingGrower(ResidualGrower):
    """A node keeps the same stretch of places in every feature's order, from `start` to `end`.

    Each value has a key that packs its node's start, its bin and its sample into one integer.
    """

    def __init__(self, X: Floats, bins: Bins, settings: Settings) -> None:
        if len(X) > MOST_ROWS:
            raise ValueError(f"Exact splits need at most {MOST_ROWS:,} rows: set max_bins.")
        K, sizes = settings.n_trees, bins.features.sizes
        bin_bits = int(sizes.max() - 1).bit_length()
        # Features are drawn tree by tree, and 64-bit keys are very slow to sort in a browser.
        fit_together = K * X.size <= CELLS and 2 * (K * len(X)).bit_length() + bin_bits < 32
        super().__init__(X, bins, settings, K if fit_together and settings.m == len(sizes) else 1)
        n = self.together * len(X)
        self.bits = (n - 1).bit_length()
        self.node_bits = self.bits + bin_bits
        kind: type[np.integer] = np.int32 if self.node_bits + self.bits < 32 else np.int64
        keys = np.tile(bins.table, self.together).astype(kind) << self.bits
        self.step = max(CELLS // n, 1)
        self.all_keys = in_steps(keys | np.arange(n, dtype=kind), self.step)
        self.has_ties = bool(sizes.min() < len(X))
        self.cells = np.tile(bins.cells, (self.together, 1))
        self.edges, self.counts = np.zeros(n + 1), np.empty(0)

    def draw(self, w: Floats) -> None:
        """Lay out and sort the roots, which are the same in every round until the next draw."""
        super().draw(w)
        self.keys = [part.take(self.drawn, axis=1) for part in self.all_keys]
        if (n := len(self.drawn)) != len(self.counts):
            size = n // self.together
            self.roots = [(k, k * size, (k + 1) * size) for k in range(self.together)]
            self.root_at, self.counts = np.arange(n) // size, np.arange(1.0, n + 1)
            self.bounds = np.array([self.root_at, self.root_at + 1]) * size
            starts = np.arange(0, n, size, dtype=self.keys[0].dtype)
            self.labels = (starts << self.node_bits).repeat(len(w))
        self.at_roots = self._sort(self.labels)

    def _grow(self, notes: Notes, terms: Ints) -> Ints:
        margin, least_size = self.limits.min_samples_leaf, self.limits.min_samples_split
        cell, low, high = self.cells.item, self.bins.low.item, self.bins.high.item
        labels = self.labels.copy()  # where each sample's node starts, as the top of a key
        bounds, node_at, level, depth = self.bounds.copy(), self.root_at.copy(), self.roots, 0
        starts, ends = bounds[0], bounds[1]  # of each place's node
        while level and depth < self.limits.max_depth:
            parts = self._sort(labels) if depth else self.at_roots
            costs, N, S = self._costs(*parts[0], terms, bounds)
            if len(parts) > 1:
                costs = np.vstack([costs, *(self._costs(*p, terms, bounds)[0] for p in parts[1:])])

            parents, level, depth = level, [], depth + 1
            for node, start, end in parents:
                if end - start < least_size:
                    continue
                j, cut = self._choose(costs[:, start + margin - 1 : end - margin])
                cut, order = cut + start + margin, parts[j // self.step][0][j % self.step]
                cost = costs.item(j, cut - 1)
                if self._worth_it(cost, N.item(end - 1), S.item(end - 1), order[start:end]):
                    below, above = cell(order.item(cut - 1), j), cell(order.item(cut), j)
                    left = notes.split(node, j, high(below), low(above))
                    labels[order[cut:end]] = cut << self.node_bits
                    node_at[start], node_at[cut] = left, left + 1
                    if depth < self.limits.max_depth:
                        starts[cut:end] = ends[start:cut] = cut
                        level += (left, start, cut), (left + 1, cut, end)
        return node_at.take(labels >> self.node_bits)

    def _sort(self, labels: Ints) -> list[tuple[Ints, Bools | None]]:
        """The samples by node and then by bin, and whether the next one's bin is the same."""
        parts: list[tuple[Ints, Bools | None]] = []
        labels = labels[self.drawn] if len(self.others) else labels
        for some in self.keys:
            keys = some + labels
            keys.sort(kind=SORT)
            order = (keys & (1 << self.bits) - 1).astype(np.intp)
            parts.append((order, equals_next(keys >> self.bits) if self.has_ties else None))
        return parts

    def _costs(
        self, order: Ints, tied: Bools | None, terms: Ints, bounds: Ints
    ) -> tuple[Floats, Floats, Floats]:
        """The children's cost for a cut after each place, and the sums N and S on either side."""
        bounds = bounds[:, None]
        S = self._sums(terms, order, bounds)
        if self.weighted:
            N = np.abs(self._sums(self.weights, order, bounds))
        else:
            N = np.abs(self.counts - bounds)
        sides = squared_cost((N, S), self.l2)
        costs = sides[0] + sides[1]
        if tied is not None:
            np.putmask(costs, tied, np.inf)
        return costs, N, S

    def _sums(self, terms: Ints, order: Ints, bounds: Ints) -> Floats:
        """The sum left of each cut, and minus the sum right of it: (2, features, places)."""
        running = np.add.accumulate(terms.take(order, mode="clip"), axis=1).astype(np.float64)
        # Where one node ends and the next starts, the running sums of all features agree.
        self.edges[1 : order.shape[1] + 1] = running[0]
        return running - self.edges.take(bounds)
