"""Send rows down many trees at once."""

from collections.abc import Iterator

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.segments import keep_freed_memory
from mllib.trees.structure import Tree

WALKERS = 2**15  # pairs of a tree and a row that walk together, few enough to stay in cache


def leaf_blocks(tree: Tree, X: Floats) -> Iterator[tuple[slice, slice, Ints]]:
    """The leaf that each row reaches in each tree, in blocks: (trees, rows, leaves)."""
    keep_freed_memory()
    is_leaf, roots = tree.is_leaf, tree.roots
    # A leaf leads back to itself, so a walker that has arrived can wait there.
    left = np.where(is_leaf, np.arange(tree.node_count), tree.children_left)
    threshold = np.where(is_leaf, np.inf, tree.threshold)
    feature = np.maximum(tree.feature, 0).astype(np.intp)
    deepest = tree.max_depth
    usual = int(np.average(tree.depth[is_leaf], weights=tree.n_node_samples[is_leaf]) + 1)

    def walk(node: Ints, offset: Ints, values: Floats, depth: int, steps: int) -> Ints:
        for _ in range(min(steps, deepest - depth)):
            cells = feature.take(node, mode="clip")
            cells += offset
            goes_right = values.take(cells, mode="clip") > threshold.take(node, mode="clip")
            node = left.take(node, mode="clip")
            node += goes_right
        if depth + steps < deepest and len(on := np.flatnonzero(~is_leaf.take(node))):
            node[on] = walk(node[on], offset[on], values, depth + steps, 2 + depth // 4)
        return node

    n_rows = min(len(X), WALKERS // min(len(roots), 8))
    n_trees = WALKERS // n_rows
    for first_row in range(0, len(X), n_rows):
        rows = slice(first_row, first_row + n_rows)
        values = X[rows].ravel()
        offsets = np.tile(np.arange(0, len(values), X.shape[1]), min(n_trees, len(roots)))
        for first_tree in range(0, len(roots), n_trees):
            trees = slice(first_tree, first_tree + n_trees)
            node = roots[trees].repeat(len(X[rows]))
            leaves = walk(node, offsets[: len(node)], values, 0, usual)
            yield trees, rows, leaves.reshape(-1, len(X[rows]))


def find_leaves(tree: Tree, X: Floats) -> Ints:
    """The leaf that each row reaches in each tree, of shape (trees, n)."""
    found = np.empty((tree.n_trees, len(X)), dtype=np.intp)
    for trees, rows, leaves in leaf_blocks(tree, X):
        found[trees, rows] = leaves
    return found


def value_blocks(tree: Tree, X: Floats) -> Iterator[tuple[slice, slice, Floats]]:
    """What each tree says of each row, in blocks of shape (trees, rows, outputs)."""
    value = np.ascontiguousarray(tree.value)
    for trees, rows, leaves in leaf_blocks(tree, X):
        yield trees, rows, value.take(leaves, axis=0, mode="clip")
