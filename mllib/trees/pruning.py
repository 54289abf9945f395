"""Cost-complexity pruning: the smallest subtree T that minimises R(T) + α·|leaves of T|."""

import heapq
from typing import NamedTuple

import numpy as np

from mllib.arrays import Bools, Floats, Ints
from mllib.trees.impurity import TINY, misclassification
from mllib.trees.structure import Tree

MEASURES = ("impurity", "misclassification")


class PruningPath(NamedTuple):
    """Each α at which the best subtree changes, with that subtree's R and number of leaves."""

    ccp_alphas: Floats
    impurities: Floats
    n_leaves: Ints


def node_risks(tree: Tree, measure: str) -> Floats:
    """R(t) = N_t/N · I(t): what each node would add to the tree's R as a leaf."""
    impurity = tree.impurity if measure == "impurity" else misclassification(tree.value.T)
    weight = tree.weighted_n_node_samples
    return weight / weight[tree.roots][tree.owner] * impurity


def collapse_alphas(tree: Tree, risk: Floats) -> Floats:
    """The α from which each node is no longer split.

    A branch is worth α = (R(t) − R(branch)) / (its number of splits). Working upwards, each split
    takes in the branches below it that are worth more than it is, since they last as long as it
    does. The others are weaker links, and are cut before it.
    """
    alphas = np.zeros(tree.node_count)
    gains, left = tree.decreases(risk).tolist(), tree.children_left.tolist()
    links: dict[int, list[tuple[float, float, int]]] = {}  # heaps of (−α, gain, splits)
    for node in np.flatnonzero(~tree.is_leaf)[::-1].tolist():
        few, below = sorted((links.pop(left[node], []), links.pop(left[node] + 1, [])), key=len)
        for link in few:
            heapq.heappush(below, link)
        gain, splits = gains[node], 1
        while below and -below[0][0] >= gain / splits:
            _, more_gain, more_splits = heapq.heappop(below)
            gain, splits = gain + more_gain, splits + more_splits
        heapq.heappush(below, (-gain / splits, gain, splits))
        links[node] = below
        alphas[node] = max(gain / splits, TINY)  # α = 0 means no pruning at all
    for nodes, children in tree.levels():
        for child in (children, children + 1):
            alphas[child] = np.minimum(alphas[child], alphas[nodes])
    return alphas


def is_cut(alphas: Floats, alpha: Floats | float) -> Bools:
    """Whether pruning at `alpha` cuts these links, allowing for rounding."""
    return alphas * (1 - 1e-9) <= alpha


def prune(tree: Tree, alphas: Floats, alpha: float) -> Tree:
    """The subtree for one α, given the tree's `collapse_alphas`."""
    return tree.keep(np.flatnonzero((tree.depth == 0) | ~is_cut(alphas[tree.parent], alpha)))


def pruning_path(tree: Tree, risk: Floats, alphas: Floats) -> PruningPath:
    splits = np.flatnonzero(~tree.is_leaf)
    splits = splits[alphas[splits].argsort()]
    steps = np.append(0, alphas[splits])
    risks = risk[tree.is_leaf].sum() + np.append(0, tree.decreases(risk)[splits].cumsum())
    (last,) = np.append(~is_cut(steps[1:], steps[:-1]), True).nonzero()
    return PruningPath(steps[last], risks[last], tree.n_leaves - last)
