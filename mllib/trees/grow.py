"""Grow CART trees: many at once, a level at a time."""

from collections.abc import Iterator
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
BLOCK = 2**14  # and their nodes are searched in blocks of at most this many


@dataclass(frozen=True)
class Limits:
    """When a node must stay a leaf."""

    max_depth: float = np.inf
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_impurity_decrease: float = 0


class Level(NamedTuple):
    """The nodes at one depth, and how some of them are split."""

    owner: Ints
    sizes: Ints
    weight: Floats
    value: Floats
    impurity: Floats
    parents: Ints  # the nodes that are split, numbered through all levels
    feature: Ints
    below: Ints  # the rows on either side of each threshold
    above: Ints


class Grower:
    def __init__(
        self, X: Floats, target: Target, limits: Limits, draws: FeatureDraws | None = None
    ) -> None:
        self.X, self.target, self.limits, self.draws = X, target, limits, draws
        keep_freed_memory()
        self.ranks = Ranks(X)
        # Few samples let all m features be searched together; many make good use of each feature's
        # ranks while they are in cache.
        together = CACHE // (target.n_sums * (draws.m if draws else X.shape[1]))
        self.block = min(max(together, len(X), BLOCK // 4), BLOCK // max(target.n_sums // 4, 1))
        self.all_features = np.arange(X.shape[1])[:, None]

    def grow(self, weights: Array) -> Tree:
        """One tree for each row of `weights`, of shape (B, n). A sample of weight 0 is left out."""
        batches = blocks(np.count_nonzero(weights, axis=1), BATCH)
        # A cut after a node's last sample divides by zero, and is never chosen.
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            return join([self._assemble(self._levels(weights, trees)) for trees, _ in batches])

    def _levels(self, weights: Array, trees: slice) -> Iterator[Level]:
        limits, weights = self.limits, weights[trees]
        tree_of_row, rows = weights.nonzero()
        w, nodes = weights[tree_of_row, rows].astype(np.float64), Segments(np.bincount(tree_of_row))
        del tree_of_row
        owner: Ints = np.arange(len(weights))
        self.least_gain = limits.min_impurity_decrease * weights.sum(axis=1)  # for each owner
        keys: Ints = self.draws.root_keys[trees] if self.draws else owner
        least_size = max(limits.min_samples_split, 2 * limits.min_samples_leaf)
        depth = n_above = 0
        while True:
            summary = self.target.summarise(rows, w, nodes)
            level = owner, nodes.sizes, *summary
            is_open = (summary.impurity > 0) & (nodes.sizes >= least_size)
            (parents,) = is_open.nonzero()
            if depth >= limits.max_depth or not len(parents):
                break
            if len(parents) < len(is_open):
                (kept,) = nodes.spread(is_open).nonzero()
                rows, w, summary = rows.take(kept), w.take(kept), summary.take(parents)
                nodes, owner = Segments(nodes.sizes[parents]), owner[parents]
                keys = keys[parents] if self.draws else owner
                del kept

            worth, feature, n_left, order = self._split(rows, w, nodes, summary, keys, owner)
            sizes = nodes.sizes.repeat(2)  # of the children: left, right, left, right, …
            sizes[::2] = n_left
            sizes[1::2] -= n_left
            if (n_splits := np.count_nonzero(worth)) == 0:
                break
            if n_splits < len(worth):
                order, sizes = order[nodes.spread(worth)], sizes[worth.repeat(2)]
                parents, feature = parents[worth], feature[worth]
                owner, keys = owner[worth], keys[worth]
            rows, w, nodes = rows.take(order), w.take(order), Segments(sizes)
            del order
            cut = nodes.starts[1::2]
            yield Level(*level, parents + n_above, feature, rows[cut - 1], rows[cut])
            depth, n_above, owner = depth + 1, n_above + len(is_open), owner.repeat(2)
            keys = child_keys(keys) if self.draws else owner
        yield Level(*level, *[parents[:0]] * 4)  # the last level has no splits

    def _split(
        self, rows: Ints, w: Floats, nodes: Segments, summary: Summary, keys: Ints, owner: Ints
    ) -> tuple[Array, ...]:
        """Whether to split each node, on what, how many samples go left, and their new order."""
        if len(rows) > self.block and len(nodes.sizes) > 1:
            found = []
            for some, at in blocks(nodes.sizes, self.block):
                few = Segments(nodes.sizes[some]), summary.take(some), keys[some], owner[some]
                *chosen, order = self._split(rows[at], w[at], *few)
                found.append((*chosen, order + at.start))
            return tuple(map(np.concatenate, zip(*found, strict=True)))
        target, limits = self.target, self.limits
        terms = target.terms(rows, w, nodes, summary)
        search = Search(self.ranks, target.cost, nodes, rows, terms, limits.min_samples_leaf)
        splits = self._search(search, keys)
        worth = splits.cost < np.inf
        if limits.min_impurity_decrease > 0:
            worth &= target.unscale(search.gains(splits), summary) >= self.least_gain[owner]
        return worth, splits.feature, splits.last_left + 1 - nodes.starts, splits.order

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
        again = Search(self.ranks, search.cost, nodes, rows, terms, search.leaf_size)
        found = again.best(feature[None])
        splits.cost[stuck], splits.feature[stuck] = found.cost, found.feature
        splits.last_left[stuck], splits.order[places] = places[found.last_left], places[found.order]

    def _assemble(self, grown: Iterator[Level]) -> Tree:
        levels = list(grown)
        widths = [len(level.sizes) for level in levels]
        nodes = Level(*map(np.concatenate, zip(*levels, strict=True)))
        del levels
        weight, value, impurity = self.target.finish(
            Summary(nodes.weight, nodes.value, nodes.impurity)
        )
        threshold = midpoint(self.X[nodes.below, nodes.feature], self.X[nodes.above, nodes.feature])
        return Tree.from_splits(
            nodes.parents,
            widths[0] + 2 * np.arange(len(nodes.parents), dtype=np.int32),
            nodes.feature.astype(np.int32),
            threshold,
            value=value,
            impurity=impurity,
            n_node_samples=nodes.sizes.astype(np.int32),
            weighted_n_node_samples=weight,
            depth=np.arange(len(widths), dtype=np.int32).repeat(widths),
            owner=nodes.owner.astype(np.int32),
        )
