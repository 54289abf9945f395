"""Small regression trees, grown one after another on the same rows, as boosting needs them.

A round is over in a fraction of a millisecond, so a grower only notes down its splits. They become
a `Tree` later, many rounds at a time.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.grow import Limits
from mllib.trees.impurity import squared_cost, squared_error
from mllib.trees.segments import keep_freed_memory
from mllib.trees.splits import Ranks, midpoint
from mllib.trees.structure import Tree
from mllib.trees.targets import PRECISION


@dataclass(eq=False)
class Sapling:
    splits: list[float] = field(default_factory=list)  # node, feature, value below, value above, …
    depth: list[int] = field(default_factory=lambda: [0])
    sums: Floats = field(init=False)  # in each leaf: the number of rows, Σw, Σwr and Σwr²
    value: Floats = field(init=False)

    def split(self, node: int, feature: int, below: float, above: float) -> int:
        """Note a split between two values of a feature, and return its left child."""
        self.splits += (node, feature, below, above)
        self.depth += (self.depth[node] + 1,) * 2
        return len(self.depth) - 2


def as_tree(saplings: Sequence[Sapling]) -> Tree:
    """The saplings as one `Tree`. An inner node holds the mean of the values below it."""
    sizes = np.array([len(sapling.depth) for sapling in saplings])
    owner = np.arange(len(saplings)).repeat(sizes)
    node, feature, below, above = np.reshape([x for s in saplings for x in s.splits], (-1, 4)).T
    split_owner = np.arange(len(saplings)).repeat(sizes // 2)
    sums = np.concatenate([sapling.sums for sapling in saplings], axis=1)
    count, weight, total, squares = sums
    value = np.concatenate([sapling.value for sapling in saplings])
    tree = Tree.from_splits(
        node.astype(np.intp) + (sizes.cumsum() - sizes)[split_owner],
        2 * np.arange(len(node)) + 1 + split_owner,
        feature.astype(np.intp),
        midpoint(below, above),
        value=value[:, None],
        impurity=np.empty(len(owner)),
        n_node_samples=np.empty(len(owner), dtype=np.intp),
        weighted_n_node_samples=weight,
        depth=np.array([depth for sapling in saplings for depth in sapling.depth]),
        owner=owner,
    )
    for nodes, left in reversed(list(tree.levels())):
        sums[:, nodes] = sums[:, left] + sums[:, left + 1]
        share = weight[left] / weight[nodes]
        value[nodes] = share * value[left] + (1 - share) * value[left + 1]
    tree.n_node_samples[:] = count
    tree.impurity[:] = np.maximum(squared_error(total / weight, squares / weight), 0)
    return tree


class SaplingGrower:
    """Fits residuals by least squares. Its subclasses differ in how they sum over the rows.

    As in the other trees, weights and residuals are scaled to integers, whose sums are exact.
    """

    def __init__(
        self, X: Floats, w: Floats, limits: Limits, l2: float, m: int, rng: np.random.Generator
    ) -> None:
        keep_freed_memory()
        self.X, self.w, self.limits, self.m, self.rng = X, w, limits, m, rng
        self.least_size = max(limits.min_samples_split, 2 * limits.min_samples_leaf)
        self.weighted = bool(np.any((w != 1) & (w != 0)))
        self.weight_unit = _unit(w.sum()) if self.weighted else 1.0
        self.weights = np.ceil(w / self.weight_unit).astype(np.int64)
        self.l2 = l2 / self.weight_unit

    def grow(self, r: Floats, w: Floats, rows: Ints | None) -> tuple[Sapling, Ints]:
        """A tree for the residuals of `rows` (or of all rows), and the leaf of each of them.

        `w` is the weight of those rows, and 0 elsewhere.
        """
        wr = w * r
        unit = _unit(float(np.abs(wr).sum()))
        self.r, self.least_gain = r, self.limits.min_impurity_decrease
        if self.least_gain:
            self.least_gain *= w.sum() / unit / unit * self.weight_unit
        sapling, leaf = Sapling(), np.zeros(len(r), dtype=np.intp)
        with np.errstate(divide="ignore", invalid="ignore"):  # empty sides are never chosen
            self._grow(sapling, leaf, (wr / unit).astype(np.int64), rows)
        n_nodes = len(sapling.depth)
        count = np.bincount(leaf if rows is None else leaf[rows], minlength=n_nodes)
        weight = np.bincount(leaf, w, n_nodes) if self.weighted else count
        sums = count, weight, np.bincount(leaf, wr, n_nodes), np.bincount(leaf, wr * r, n_nodes)
        sapling.sums = np.array(sums, dtype=np.float64)
        return sapling, leaf

    def _grow(self, sapling: Sapling, leaf: Ints, terms: Ints, rows: Ints | None) -> None:
        raise NotImplementedError

    def _choose(self, costs: Floats) -> tuple[int, int]:
        """The feature and cut of least cost, among m random features of those that can be cut."""
        d, width = costs.shape
        if self.m == d:
            return divmod(int(costs.argmin()), int(width))
        drawn = self.rng.permutation(d)
        choice, cut = divmod(int(costs[drawn[: self.m]].argmin()), width)
        if costs[drawn[choice], cut] == math.inf:
            choice = (costs.min(axis=1)[drawn] < math.inf).argmax()
            cut = costs[drawn[choice]].argmin()
        return int(drawn[choice]), int(cut)

    def _worth_it(self, cost: float, N: float, S: float, rows: Ints) -> bool:
        """Whether to split a node with sums N and S into children with this cost."""
        whole = float(squared_cost((N, S), self.l2))
        gain, rounding = whole - cost, -1e-9 * whole
        if gain > rounding:
            return gain >= self.least_gain
        # A split that gains nothing may open the way to one that does, unless the node is pure.
        return gain >= -rounding and not self.least_gain and bool(np.ptp(self.r[rows]) > 0)


def _unit(total: float) -> float:
    """The power of two that measures a total as an integer just under 2^PRECISION."""
    return math.ldexp(1, max(math.frexp(total)[1] - PRECISION, -1074))


class SortingGrower(SaplingGrower):
    """Tries every threshold, a level at a time: one sort puts each node's rows side by side."""

    MOST_ROWS = 2**21  # so that node, rank and row fit one integer

    def prepare(self, ranks: Ranks) -> "SortingGrower":
        n = len(self.X)
        if n > self.MOST_ROWS:
            raise ValueError(f"Exact splits need at most {self.MOST_ROWS:,} rows: set max_bins.")
        self.bits = (n - 1).bit_length()
        kind: type[np.integer] = np.int32 if 3 * self.bits < 32 else np.int64
        self.keys = ranks.table.astype(kind) << self.bits | np.arange(n, dtype=kind)
        self.has_ties = bool(ranks.table.max(axis=1).min() < n - 1)
        return self

    def _grow(self, sapling: Sapling, leaf: Ints, terms: Ints, rows: Ints | None) -> None:
        all_keys = self.keys if rows is None else self.keys.take(rows, axis=1)
        n, margin = all_keys.shape[1], self.limits.min_samples_leaf
        label = np.zeros(len(leaf), dtype=all_keys.dtype)  # where each row's node starts
        bounds = np.zeros((2, n), dtype=np.intp)  # for each place, where its node starts and ends
        bounds[1] = n
        counts, node_at = np.arange(n + 1.0)[None], np.zeros(n, dtype=np.intp)
        level, depth = [(0, 0, n)], 0
        while level and depth < self.limits.max_depth:
            keys = all_keys + ((label if rows is None else label[rows]) << 2 * self.bits)
            keys.sort()
            order = (keys & (1 << self.bits) - 1).astype(np.intp)
            S = _running_sums(terms, order)
            N = _running_sums(self.weights, order) if self.weighted else counts
            (N_start, N_end), (S_start, S_end) = N[0].take(bounds), S[0].take(bounds)
            N_at, S_at = N[:, 1:], S[:, 1:]
            costs = squared_cost((N_at - N_start, S_at - S_start), self.l2)
            costs += squared_cost((N_end - N_at, S_end - S_at), self.l2)
            if self.has_ties:
                keys >>= self.bits
                np.putmask(costs[:, :-1], keys[:, 1:] == keys[:, :-1], np.inf)

            parents, level, depth = level, [], depth + 1
            for node, start, end in parents:
                if end - start < self.least_size:
                    continue
                j, cut = self._choose(costs[:, start + margin - 1 : end - margin])
                cut, ordered = cut + start + margin, order[j]
                sums = N.item(end) - N.item(start), S.item(end) - S.item(start)
                if self._worth_it(costs.item(j, cut - 1), *sums, ordered[start:end]):
                    below, above = ordered.item(cut - 1), ordered.item(cut)
                    left = sapling.split(node, j, self.X.item(below, j), self.X.item(above, j))
                    level += (left, start, cut), (left + 1, cut, end)
                    label[ordered[cut:end]] = bounds[0, cut:end] = bounds[1, start:cut] = cut
                    node_at[start], node_at[cut] = left, left + 1
        node_at.take(label, out=leaf)


def _running_sums(terms: Ints, order: Ints) -> Floats:
    """The sums of the first 0, 1, …, n terms, in each feature's order."""
    sums = np.zeros((len(order), order.shape[1] + 1))
    sums[:, 1:] = terms.take(order, mode="clip").cumsum(axis=1)
    return sums
