"""Grow CART trees: many at once, a level at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mllib.arrays import Array, Floats, Ints
from mllib.trees.draws import FeatureDraws, child_keys
from mllib.trees.ranks import Ranks, midpoint
from mllib.trees.segments import CACHE, Segments, blocks, keep_freed_memory
from mllib.trees.splits import Search, Splits
from mllib.trees.structure import Tree, join
from mllib.trees.targets import Summary, Target

BATCH = 2**16  # trees grow together until they hold this many samples
BLOCK = 2**15  # and their nodes are searched in blocks of at most this many


@dataclass(frozen=True)
class Limits:
    """When a node must stay a leaf."""

    max_depth: float = np.inf
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_impurity_decrease: float = 0

    @property
    def least_size(self) -> int:
        """The fewest samples that can be split."""
        return max(self.min_samples_split, 2 * self.min_samples_leaf)


class Frontier(NamedTuple):
    """Some nodes that have yet to be looked at, with the samples of each side by side."""

    rows: Ints
    w: Floats
    sizes: Ints
    owner: Ints
    keys: Ints  # which decide each node's draw of features

    def in_blocks(self, limit: int) -> Iterator["Frontier"]:
        for some, at in blocks(self.sizes, limit):
            yield Frontier(
                self.rows[at], self.w[at], self.sizes[some], self.owner[some], self.keys[some]
            )


class Grown(NamedTuple):
    """Some nodes of one depth, and how some of them are split."""

    owner: Ints
    sizes: Ints
    weight: Floats
    value: Floats
    impurity: Floats
    parents: Ints  # the nodes that are split
    feature: Ints
    below: Ints  # the rows on either side of each threshold
    above: Ints


class Grower:
    def __init__(
        self, ranks: Ranks, target: Target, limits: Limits, draws: FeatureDraws | None = None
    ) -> None:
        self.ranks, self.target, self.limits, self.draws = ranks, target, limits, draws
        keep_freed_memory()
        # Few samples let all m features be searched together; many make good use of each feature's
        # ranks while they are in cache, as long as their sort keys fit 32 bits.
        n, d = ranks.X.shape
        together = CACHE // (target.n_sums * (draws.m if draws else d))
        wanted = max(min(max(together, n), 2**31 // ranks.n_ranks), BLOCK // 8)
        self.block = min(wanted, max(BLOCK // max(target.n_sums // 4, 1), 1))
        self.all_features = np.arange(d)[:, None]

    def grow(self, weights: Array) -> Tree:
        """One tree for each row of `weights`, of shape (B, n). A sample of weight 0 is left out."""
        batches = blocks(np.count_nonzero(weights, axis=1), BATCH)
        # A cut after a node's last sample divides by zero, and is never chosen.
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            return join([self._assemble(self._levels(weights, trees)) for trees, _ in batches])

    def _levels(self, weights: Array, trees: slice) -> Iterator[tuple[int, Grown]]:
        """All the nodes of these trees with their depth, level by level."""
        self.least_gain = self.limits.min_impurity_decrease * weights[trees].sum(axis=1)
        following, depth = [self._roots(weights[trees], trees)], 0
        while following:
            level = following[0] if len(following) == 1 else Frontier(*_joined(following))
            following = []
            for block in level.in_blocks(self.block) if len(level.rows) > self.block else [level]:
                grown, children = self._split(block, depth)
                yield depth, grown
                following += [children] if children else []
            depth += 1

    def _roots(self, weights: Array, trees: slice) -> Frontier:
        owner = np.arange(len(weights))
        keys = self.draws.root_keys[trees] if self.draws else owner
        (cells,) = (weights.ravel() > 0).nonzero()
        sizes, n = np.count_nonzero(weights, axis=1), weights.shape[1]
        w = weights.ravel() if len(cells) == weights.size else weights.take(cells)
        cells -= (n * owner).repeat(sizes)
        return Frontier(cells, w.astype(np.float64, copy=False), sizes, owner, keys)

    def _split(self, block: Frontier, depth: int) -> tuple[Grown, Frontier | None]:
        """Describe the nodes, and split those that the limits allow. Their children come next."""
        target, limits = self.target, self.limits
        rows, w, sizes, owner, keys = block
        nodes = Segments(sizes)
        summary = target.summarise(rows, w, nodes)
        described = owner, sizes, *summary
        is_open = summary.impurity > 0
        if limits.least_size > 2:
            is_open &= sizes >= limits.least_size
        parents: Ints = is_open.nonzero()[0]
        if depth >= limits.max_depth or not len(parents):
            return Grown(*described, *[parents[:0]] * 4), None
        if len(parents) < len(is_open):
            (kept,) = nodes.spread(is_open).nonzero()
            rows, w, summary = rows.take(kept), w.take(kept), summary.take(parents)
            nodes, owner, keys = Segments(sizes[parents]), owner[parents], keys[parents]

        terms = target.terms(rows, w, nodes, summary)
        search = Search(self.ranks, target, nodes, rows, terms, limits.min_samples_leaf)
        cost, feature, last_left, order = splits = self._search(search, keys)
        worth = cost < np.inf
        if limits.min_impurity_decrease > 0:
            worth &= target.unscale(search.gains(splits), summary) >= self.least_gain[owner]
        del terms, search

        first_right = last_left + 1
        below, above = rows[order[last_left]], rows[order.take(first_right, mode="clip")]
        if nodes.is_one_long_run:  # its ranks are read fastest in the rows' order
            goes_right = np.zeros(nodes.length, dtype=bool)
            goes_right[order[first_right.item() :]] = True
            order = np.concatenate([*(~goes_right).nonzero(), *goes_right.nonzero()])
        sizes = nodes.sizes.repeat(2)  # of the children: left, right, left, right, …
        sizes[::2] = first_right - nodes.starts
        sizes[1::2] -= sizes[::2]
        if np.count_nonzero(worth) < len(worth):
            order, sizes = order[nodes.spread(worth)], sizes[worth.repeat(2)]
            parents, feature, owner = parents[worth], feature[worth], owner[worth]
            below, above, keys = below[worth], above[worth], keys[worth]
        owner = owner.repeat(2)
        keys = child_keys(keys) if self.draws else owner
        children = Frontier(rows.take(order), w.take(order), sizes, owner, keys)
        return Grown(*described, parents, feature, below, above), children if len(order) else None

    def _search(self, search: Search, keys: Ints) -> Splits:
        if self.draws is None:
            return search.best(self.all_features)
        splits = search.best(self.draws.deal(keys, self.draws.m))
        stuck = splits.cost == np.inf
        if self.draws.m < self.draws.d and stuck.any():
            self._draw_again(self.draws, search, keys, splits, stuck)
        return splits

    def _draw_again(
        self, draws: FeatureDraws, search: Search, keys: Ints, splits: Splits, stuck: Array
    ) -> None:
        """Where all m features were constant, go on to the first one that is not."""
        (places,) = search.nodes.spread(stuck).nonzero()
        nodes, rows = Segments(search.nodes.sizes[stuck]), search.rows[places]
        ranks = self.ranks.table.take(rows, axis=1)
        varies = np.logical_or.reduceat(
            ranks != nodes.spread(ranks[:, nodes.starts]), nodes.starts, axis=1
        )
        dealt, each = draws.deal(keys[stuck], draws.d), np.arange(len(nodes.sizes))
        feature = dealt[varies[dealt, each].argmax(axis=0), each]
        terms = search.terms.take(places)
        again = Search(self.ranks, self.target, nodes, rows, terms, search.leaf_size)
        found = again.best(feature[None])
        splits.cost[stuck], splits.feature[stuck] = found.cost, found.feature
        splits.last_left[stuck], splits.order[places] = places[found.last_left], places[found.order]

    def _assemble(self, levels: Iterator[tuple[int, Grown]]) -> Tree:
        depths, parts = zip(*levels, strict=True)
        widths = np.array([len(part.sizes) for part in parts])
        firsts = (widths.cumsum() - widths).repeat([len(part.parents) for part in parts])
        nodes, X = Grown(*_joined(parts)), self.ranks.X
        del parts
        weight, value, impurity = self.target.finish(
            Summary(nodes.weight, nodes.value, nodes.impurity)
        )
        threshold = midpoint(X[nodes.below, nodes.feature], X[nodes.above, nodes.feature])
        return Tree.from_splits(
            nodes.parents + firsts,
            np.arange(len(nodes.sizes) - 2 * len(firsts), len(nodes.sizes), 2, dtype=np.int32),
            nodes.feature.astype(np.int32),
            threshold,
            value=value,
            impurity=impurity,
            n_node_samples=nodes.sizes.astype(np.int32),
            weighted_n_node_samples=weight,
            depth=np.array(depths, dtype=np.int32).repeat(widths),
            owner=nodes.owner.astype(np.int32),
        )


def _joined(parts: Sequence[tuple[Array, ...]]) -> Iterator[Array]:
    """Each field of some records, end to end."""
    return map(np.concatenate, zip(*parts, strict=True))
