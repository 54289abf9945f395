"""Boosting's trees with exact splits: every threshold is tried, a level at a time."""

from typing import NamedTuple

import numpy as np

from mllib.arrays import Bools, Floats, Ints
from mllib.trees.impurity import squared_cost
from mllib.trees.saplings import Sapling, SaplingGrower
from mllib.trees.splits import Ranks

MOST_ROWS = 2**21  # so that node, rank and row fit one integer
CELLS = 2**15  # values that are worked on at a time, so that they stay in the processor's cache


class Arrangement(NamedTuple):
    """For some features, the rows sorted by node and then by value."""

    order: Ints
    tied: Bools | None  # whether the next value is the same


class SortingGrower(SaplingGrower):
    """A node keeps the same stretch of places in every feature's order, from `start` to `end`."""

    def prepare(self, ranks: Ranks) -> "SortingGrower":
        n, d = self.X.shape
        if n > MOST_ROWS:
            raise ValueError(f"Exact splits need at most {MOST_ROWS:,} rows: set max_bins.")
        self.bits = (n - 1).bit_length()
        kind: type[np.integer] = np.int32 if 3 * self.bits < 32 else np.int64
        keys = ranks.table.astype(kind) << self.bits | np.arange(n, dtype=kind)
        self.step = max(CELLS // n, 1)
        self.keys = [keys[first : first + self.step] for first in range(0, d, self.step)]
        self.has_ties = bool(ranks.n_values.min() < n)
        self.at_root = [self._arrange(part.copy()) for part in self.keys]
        self.counts = np.arange(n + 1.0)
        return self

    def _arrange(self, keys: Ints) -> Arrangement:
        keys.sort()
        order = (keys & (1 << self.bits) - 1).astype(np.intp)
        if not self.has_ties:
            return Arrangement(order, None)
        keys >>= self.bits
        tied = np.zeros(keys.shape, dtype=bool)
        np.equal(keys.ravel()[:-1], keys.ravel()[1:], out=tied.ravel()[:-1])
        return Arrangement(order, tied)

    def _grow(self, sapling: Sapling, terms: Ints, rows: Ints | None) -> Ints:
        keys = self.keys if rows is None else [part.take(rows, axis=1) for part in self.keys]
        n, margin, X = keys[0].shape[1], self.limits.min_samples_leaf, self.X
        label = np.zeros(len(terms), dtype=keys[0].dtype)  # where each row's node starts
        starts, ends, node_at = np.zeros((3, n), dtype=np.intp)  # of each place's node
        ends += n
        level, depth = [(0, 0, n)] * (n >= self.least_size), 0
        while level and depth < self.limits.max_depth:
            parts = self.at_root
            if depth or rows is not None:
                shifted = (label if rows is None else label.take(rows)) << 2 * self.bits
                parts = [self._arrange(part + shifted) for part in keys]
            costs, N, S = self._costs(parts[0], terms, starts, ends)
            if len(parts) > 1:
                costs = np.vstack(
                    [costs, *(self._costs(p, terms, starts, ends)[0] for p in parts[1:])]
                )

            parents, level, depth = level, [], depth + 1
            for node, start, end in parents:
                j, cut = self._choose(costs[:, start + margin - 1 : end - margin])
                cut, order = cut + start + margin, parts[j // self.step].order[j % self.step]
                cost = costs.item(j, cut - 1)
                if self._worth_it(cost, N.item(start), S.item(start), order[start:end]):
                    below, above = X.item(order.item(cut - 1), j), X.item(order.item(cut), j)
                    left = sapling.split(node, j, below, above)
                    label[order[cut:end]] = starts[cut:end] = ends[start:cut] = cut
                    node_at[start], node_at[cut] = left, left + 1
                    if cut - start >= self.least_size:
                        level.append((left, start, cut))
                    if end - cut >= self.least_size:
                        level.append((left + 1, cut, end))
        leaves: Ints = node_at[label]
        return leaves

    def _costs(
        self, part: Arrangement, terms: Ints, starts: Ints, ends: Ints
    ) -> tuple[Floats, Floats, Floats]:
        """The children's cost for a cut after each place, and the sums N and S of its node."""
        S_left, S = _sums(terms, part.order, starts, ends)
        if self.weighted:
            N_left, N = _sums(self.weights, part.order, starts, ends)
        else:
            before = self.counts.take(starts)
            N_left, N = self.counts[1 : len(starts) + 1] - before, self.counts.take(ends) - before
        costs = squared_cost((N_left, S_left), self.l2)
        costs += squared_cost((N - N_left, np.subtract(S, S_left, out=S_left)), self.l2)
        if part.tied is not None:
            np.putmask(costs, part.tied, np.inf)
        return costs, N, S


def _sums(terms: Ints, order: Ints, starts: Ints, ends: Ints) -> tuple[Floats, Floats]:
    """The sums from the start of each place's node: up to that place, and to the node's end."""
    running = terms.take(order, mode="clip").cumsum(axis=1).astype(np.float64)
    edges = np.zeros(len(starts) + 1)
    edges[1:] = running[0]  # where one node ends and the next starts, all features agree
    before = edges.take(starts)
    running -= before
    return running, edges.take(ends) - before
