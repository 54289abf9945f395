"""Grow the trees that `cart.build` would: many at once, a level at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mllib.arrays import Array, Floats, Ints
from mllib.trees.fast.criteria import as_target
from mllib.trees.fast.draws import FeatureDraws, child_keys
from mllib.trees.fast.memory import CACHE, blocks, keep_freed_memory
from mllib.trees.fast.ranks import Ranks
from mllib.trees.fast.search import Search
from mllib.trees.fast.segments import Segments
from mllib.trees.impurity import Criterion
from mllib.trees.settings import Limits
from mllib.trees.structure import Tree, midpoint

BLOCK = 2**15  # the most samples whose nodes are searched together


class Frontier(NamedTuple):
    """Some nodes that have yet to be looked at, with the samples of each side by side."""

    rows: Ints
    w: Floats
    sizes: Ints
    owner: Ints  # the tree of each node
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
    """Without `draws`, every node may split on any feature."""

    def __init__(
        self, X: Floats, y: Array, criterion: Criterion, limits: Limits, draws: FeatureDraws | None
    ) -> None:
        keep_freed_memory()
        self.X, self.ranks, self.target = X, Ranks(X), as_target(y, criterion)
        self.limits, self.draws, self.every = limits, draws, np.arange(X.shape[1])[:, None]
        # Few samples let all m features be searched together; many make good use of each feature's
        # ranks while they are in cache, as long as their sort keys fit 32 bits.
        (n, d), n_sums = X.shape, self.target.n_sums
        together = CACHE // (n_sums * (draws.m if draws else d))
        wanted = max(min(max(together, n), 2**31 // self.ranks.n_ranks), BLOCK // 8)
        self.block = min(wanted, max(BLOCK // max(n_sums // 4, 1), 1))

    def grow(self, weights: Array) -> Tree:
        """One tree for each row of `weights`, of shape (B, n). A sample of weight 0 is left out."""
        self.min_gain = self.limits.min_gain * weights.sum(axis=1)
        following, grown, depths, depth = [self._roots(weights)], [], [], 0
        # A cut after a node's last sample divides by zero, and is never chosen.
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            while following:
                level = following[0] if len(following) == 1 else Frontier(*_joined(following))
                following, is_large = [], len(level.rows) > self.block
                for block in level.in_blocks(self.block) if is_large else [level]:
                    nodes, children = self._split(block, depth)
                    grown.append(nodes)
                    depths.append(depth)
                    following += [children] if children else []
                depth += 1
        return self._assemble(grown, depths)

    def _roots(self, weights: Array) -> Frontier:
        owner, sizes = np.arange(len(weights)), np.count_nonzero(weights, axis=1)
        keys = self.draws.root_keys(len(owner)) if self.draws else owner
        (cells,) = (weights.ravel() > 0).nonzero()
        rows = cells - (weights.shape[1] * owner).repeat(sizes)
        return Frontier(rows, weights.take(cells).astype(np.float64), sizes, owner, keys)

    def _split(self, block: Frontier, depth: int) -> tuple[Grown, Frontier | None]:
        """Describe the nodes, and split those that the limits allow. Their children come next."""
        target, limits = self.target, self.limits
        rows, w, sizes, owner, keys = block
        nodes = Segments(sizes)
        summary = target.describe(rows, w, nodes)
        described = owner, sizes, *summary
        is_open = summary.impurity > 0
        if limits.min_samples_split > 2:
            is_open &= sizes >= limits.min_samples_split
        parents: Ints = is_open.nonzero()[0]
        if depth >= limits.max_depth or not len(parents):
            return Grown(*described, *[parents[:0]] * 4), None
        if len(parents) < len(is_open):
            (kept,) = nodes.spread(is_open).nonzero()
            rows, w, summary = rows.take(kept), w.take(kept), summary.take(parents)
            nodes, owner, keys = Segments(sizes[parents]), owner[parents], keys[parents]

        terms = target.terms(rows, w, nodes, summary)
        search = Search(self.ranks, target, limits.min_samples_leaf, nodes, rows, terms)
        splits = search.best_of_drawn(self.draws, keys) if self.draws else search.best(self.every)
        worth = splits.cost < np.inf
        if limits.min_gain > 0:
            worth &= target.unscale(search.gains(splits), summary) >= self.min_gain[owner]

        order, first_right = splits.order, splits.last_left + 1
        below, above = rows[order[splits.last_left]], rows[order.take(first_right, mode="clip")]
        sizes = nodes.sizes.repeat(2)  # of the children: left, right, left, right, …
        sizes[::2] = first_right - nodes.starts
        sizes[1::2] -= sizes[::2]
        made = parents, splits.feature, below, above
        if np.count_nonzero(worth) < len(worth):
            order, sizes = order[nodes.spread(worth)], sizes[worth.repeat(2)]
            made = parents[worth], splits.feature[worth], below[worth], above[worth]
            owner, keys = owner[worth], keys[worth]
        owner = owner.repeat(2)
        keys = child_keys(keys) if self.draws else owner
        children = Frontier(rows.take(order), w.take(order), sizes, owner, keys)
        return Grown(*described, *made), children if len(order) else None

    def _assemble(self, parts: list[Grown], depths: list[int]) -> Tree:
        widths = np.array([len(part.sizes) for part in parts])
        firsts = (widths.cumsum() - widths).repeat([len(part.parents) for part in parts])
        nodes, X = Grown(*_joined(parts)), self.X
        parts.clear()
        return Tree.from_splits(
            nodes.parents + firsts,
            np.arange(len(nodes.sizes) - 2 * len(firsts), len(nodes.sizes), 2, dtype=np.int32),
            nodes.feature.astype(np.int32),
            midpoint(X[nodes.below, nodes.feature], X[nodes.above, nodes.feature]),
            value=nodes.value,
            impurity=nodes.impurity,
            n_node_samples=nodes.sizes.astype(np.int32),
            weighted_n_node_samples=nodes.weight,
            depth=np.array(depths, dtype=np.int32).repeat(widths),
            owner=nodes.owner.astype(np.int32),
        )


def _joined(parts: Sequence[tuple[Array, ...]]) -> Iterator[Array]:
    """Each field of some records, end to end."""
    return map(np.concatenate, zip(*parts, strict=True))
