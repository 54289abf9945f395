"""Small regression trees, grown round after round on the same rows, as boosting needs them.

A round is over in a fraction of a millisecond, so a grower only notes down its splits. They become
a `Tree` later, many rounds at a time.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mllib.arrays import Array, Floats, Ints
from mllib.trees.fast.bins import Bins
from mllib.trees.fast.criteria import PRECISION
from mllib.trees.fast.memory import keep_freed_memory
from mllib.trees.fast.walk import step_down
from mllib.trees.impurity import squared_cost, squared_error
from mllib.trees.settings import Limits
from mllib.trees.structure import Tree, midpoint


class Notes:
    """Trees that grow together. The roots come first, and each split adds the next two nodes."""

    sums: tuple[Array, ...]  # in each leaf: its size, Σw, Σwr and Σwr²

    def __init__(self, n_trees: int) -> None:
        self.splits: list[tuple[int, int, int, float, float]] = []
        self.depth = [0] * n_trees

    def split(self, node: int, feature: int, below: float, above: float) -> int:
        """Note a split between two values of a feature, and return its left child."""
        left = len(self.depth)
        self.splits.append((node, left, feature, below, above))
        self.depth += (self.depth[node] + 1,) * 2
        return left

    def apply(self, X: Floats, samples: Ints) -> Ints:
        """The leaves of some samples. Sample k·n + i is row i of X in tree k."""
        left, feature = list(range(len(self.depth))), [0] * len(self.depth)
        below, above = [math.inf] * len(left), [math.inf] * len(left)  # a leaf leads to itself
        for node, child, j, low, high in self.splits:
            left[node], feature[node], below[node], above[node] = child, j, low, high
        tree = np.array(feature), midpoint(np.array(below), np.array(above)), np.array(left)
        nodes, offsets = np.divmod(samples * X.shape[1], X.size)
        for _ in range(max(self.depth)):
            nodes = step_down(nodes, offsets, X, *tree)
        return nodes


def rounds_as_tree(weight_unit: float, rounds: Sequence[tuple[list[Notes], Floats]]) -> Tree:
    """Each round's trees and leaf values as one `Tree`. An inner node holds its leaves' mean."""
    parts = [notes for grown, _ in rounds for notes in grown]
    sizes, depth = [len(p.depth) for p in parts], np.array([k for p in parts for k in p.depth])
    first = (np.cumsum(sizes) - sizes).repeat([len(p.splits) for p in parts])
    splits = np.reshape([x for p in parts for split in p.splits for x in split], (-1, 5)).T
    node, left, feature = splits[:3].astype(np.intp)
    sums = np.array([np.concatenate(each) for each in zip(*(p.sums for p in parts), strict=True)])
    count, weight, total, squares = sums
    value, owner = np.concatenate([values for _, values in rounds]), (depth == 0).cumsum() - 1
    joined = Tree.from_splits(
        node + first,
        left + first,
        feature,
        midpoint(*splits[3:]),
        value=value[:, None],
        impurity=np.empty(len(depth)),
        n_node_samples=np.empty(len(depth), dtype=np.intp),
        weighted_n_node_samples=weight,
        depth=depth,
        owner=owner,
    )
    levels = list(joined.levels())
    for nodes, left in levels:
        owner[left] = owner[left + 1] = owner[nodes]
    for nodes, left in reversed(levels):
        sums[:, nodes] = sums[:, left] + sums[:, left + 1]
        share = weight[left] / weight[nodes]
        value[nodes] = share * value[left] + (1 - share) * value[left + 1]
    joined.n_node_samples[:] = count
    joined.impurity[:] = np.maximum(squared_error(total / weight, squares / weight), 0)
    weight *= weight_unit
    return joined


class Settings(NamedTuple):
    w: Floats  # of the training rows, and 0 for the others
    n_trees: int  # in a round
    limits: Limits
    l2: float
    m: int
    rng: np.random.Generator


class ResidualGrower:
    """Fits residuals by least squares. Its subclasses differ in how they sum over the rows.

    As in the other trees, weights and residuals are scaled to integers, whose sums are exact.
    Where several trees grow `together`, their samples lie end to end: n for each tree.
    """

    precision = PRECISION

    def __init__(self, X: Floats, bins: Bins, settings: Settings, together: int = 1) -> None:
        keep_freed_memory()
        self.X, self.bins, self.together = np.ascontiguousarray(X), bins, together
        w, _, self.limits, l2, self.m, self.rng = settings
        self.weighted = bool(np.any((w != 1) & (w != 0)))
        self.weight_unit = _unit(together * w.sum(), PRECISION) if self.weighted else 1.0
        self.weights = np.tile(np.ceil(w / self.weight_unit).astype(np.int64), together)
        self.l2 = l2 / self.weight_unit + 1e-100  # so that an empty side costs 0, not 0/0

    def draw(self, w: Floats) -> None:
        """From now on, fit only the rows that have weight in w."""
        self.w = np.concatenate([w] * self.together)
        (self.drawn,), (self.others,) = self.w.nonzero(), (self.w == 0).nonzero()

    def grow(self, r: Floats) -> tuple[Ints, int]:
        """Fit a tree to each row of r, and keep their `notes`.

        It returns every row's leaves, and the number of nodes, counted on from tree to tree.
        """
        self.notes: list[Notes] = []
        leaves, n_nodes = [], 0
        for k in range(0, len(r), self.together):
            notes = Notes(self.together)
            leaves.append(self._fit(notes, r[k : k + self.together].ravel()) + n_nodes)
            self.notes.append(notes)
            n_nodes += len(notes.depth)
        return np.array(leaves).reshape(r.shape), n_nodes

    def _fit(self, notes: Notes, r: Floats) -> Ints:
        w, wr = self.w, self.w * r
        unit = _unit(np.add.reduce(np.abs(wr)), self.precision)
        self.r, self.min_gain = r, self.limits.min_gain
        if self.min_gain:
            self.min_gain *= float(w.sum()) / self.together / unit / unit * self.weight_unit
        leaf, n_nodes = self._grow(notes, (wr / unit).astype(np.int64)), len(notes.depth)
        count = np.bincount(leaf[self.drawn] if len(self.others) else leaf, None, n_nodes)
        weight = np.bincount(leaf, w, n_nodes) if self.weighted else count
        total, squares = np.bincount(leaf, wr, n_nodes), np.bincount(leaf, wr * r, n_nodes)
        notes.sums = count, weight, total, squares
        if len(self.others):
            leaf[self.others] = notes.apply(self.X, self.others)
        return leaf

    def _grow(self, notes: Notes, terms: Ints) -> Ints:
        """Note the splits, and return each sample's leaf. Only the drawn ones need be right."""
        raise NotImplementedError

    def _choose(self, costs: Floats) -> tuple[int, int]:
        """The feature and cut of least cost, among m random features of those that can be cut."""
        d, width = costs.shape
        if self.m == d:
            return divmod(int(costs.argmin()), int(width))
        drawn = self.rng.random(int(d)).argsort()
        choice, cut = divmod(int(costs.take(drawn[: self.m], axis=0).argmin()), width)
        if costs.item(drawn.item(choice), cut) == math.inf:
            choice = (costs.min(axis=1)[drawn] < math.inf).argmax()
            cut = costs[drawn[choice]].argmin()
        return drawn.item(choice), int(cut)

    def _worth_it(self, cost: float, N: float, S: float, rows: Ints) -> bool:
        """Whether to split a node with sums N and S into children with this cost."""
        whole = float(squared_cost((N, S), self.l2))
        gain, rounding = whole - cost, -1e-9 * whole
        if gain > rounding:
            return gain >= self.min_gain
        # A split that gains nothing may open the way to one that does, unless the node is pure.
        return gain >= -rounding and not self.min_gain and bool(np.ptp(self.r[rows]) > 0)


def _unit(total: float, precision: int) -> float:
    """The power of two that measures a total as an integer just under 2^precision."""
    return math.ldexp(1, max(math.frexp(total)[1] - precision, -1074))
