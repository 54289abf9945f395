"""The cost of every cut in many nodes, from running sums over the sorted samples."""

from typing import NamedTuple

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.fast.segments import Segments
from mllib.trees.impurity import Cost

UNIT = 2.0**42  # squared counts reach 2¹⁰⁴, and are kept as whole multiples of this
LIGHTEST = 2**28  # the squares of lighter samples would be lost in that rounding


class Terms(NamedTuple):
    """What each sample adds to the sums of its side of a split.

    Either `amounts` has a row for each sum, or it has one row and `classes` names the sum it joins.
    """

    n_sums: int
    amounts: Ints
    classes: Ints | None = None

    def take(self, places: Ints) -> "Terms":
        classes = None if self.classes is None else self.classes[places]
        return Terms(self.n_sums, self.amounts.take(places, axis=1), classes)

    def at(self, order: Ints) -> Ints:
        """The terms in full, for samples in each row's order: shape (n_sums, *order.shape)."""
        amounts = self.amounts.take(order, axis=1, mode="clip")
        if self.classes is None:
            return amounts
        every = np.arange(self.n_sums, dtype=self.classes.dtype)[:, None, None]
        return amounts * (self.classes.take(order, mode="clip") == every)

    def by_group(self, groups: Ints, n_groups: int) -> Ints:
        """The sums of each group, given each sample's group: shape (n_sums, n_groups)."""
        sums = np.zeros((self.n_sums, n_groups), dtype=np.int64)
        which = np.arange(self.n_sums)[:, None] if self.classes is None else self.classes
        cells = which.astype(np.intp) * n_groups + groups
        np.add.at(sums.ravel(), cells.ravel(), self.amounts.ravel())
        return sums

    def by_node(self, nodes: Segments) -> Ints:
        if self.classes is None:
            return nodes.sum(self.amounts)
        return self.by_group(nodes.ids, len(nodes.sizes))


class RunningSums:
    """One running sum gives every left child, and the right child is what remains."""

    def __init__(self, terms: Terms, nodes: Segments, cost: Cost) -> None:
        self.terms, self.cost, self.width = terms, cost, terms.n_sums
        self.before, whole = nodes.bounds(terms.by_node(nodes)[:, None])
        self.whole = whole.astype(np.float64)

    def costs(self, order: Ints) -> Floats:
        """The two children's cost, for a cut after each place in each row of `order`."""
        sums = self.terms.at(order)
        np.add.accumulate(sums, axis=2, out=sums)
        sums -= self.before
        left = sums.astype(np.float64)
        right = np.subtract(self.whole, left, out=sums.view(np.float64))
        return self.cost(left) + self.cost(right)


class RunningSquares:
    """Gini's N·I = N − Σₖ countₖ² / N, in a time that does not grow with the number of classes.

    A sample that crosses the cut changes the count of its own class only. So the samples are
    grouped by class to find each one's change to the squares, and the changes are then summed.
    """

    width = 8

    def __init__(self, weights: Ints, classes: Ints, nodes: Segments) -> None:
        self.weights, self.classes = weights, classes
        cells = classes.astype(np.intp) * len(nodes.sizes) + nodes.ids
        sizes = np.bincount(cells)
        (filled,) = sizes.nonzero()
        self.groups = Segments(sizes[filled])  # one for each class in each node
        counts = np.bincount(cells, weights)[filled].astype(np.float64)
        self.in_group = self.groups.bounds(counts.astype(np.int64))
        self.in_node = nodes.bounds(nodes.sum(weights))
        self.group_squares, squares = _squares(counts), np.zeros(len(nodes.sizes), dtype=np.int64)
        np.add.at(squares, filled % len(nodes.sizes), self.group_squares)
        before, whole = nodes.bounds(squares)
        self.offsets = -before, before + whole  # which start each node's sums afresh

    def costs(self, order: Ints) -> Floats:
        by_class = self.classes.take(order, mode="clip").argsort(kind="stable")
        by_class += np.arange(0, order.size, order.shape[1])[:, None]
        weights, starts = self.weights.take(order, mode="clip"), self.groups.starts
        N = _sides(weights, *self.in_node)
        counts = _sides(weights.take(by_class, mode="clip"), *self.in_group)
        costs = N[0] + N[1]
        for side in (0, 1):  # the left starts with none of each class, and the right with all
            squares = _squares(counts[side])
            change, total = np.empty((2, *order.shape), dtype=np.int64)
            np.subtract(squares[:, 1:], squares[:, :-1], out=change[:, 1:])
            change[:, starts] = squares[:, starts] - side * self.group_squares
            total.ravel()[by_class] = change
            np.add.accumulate(total, axis=1, out=total)
            total += self.offsets[side]
            costs -= total * UNIT / N[side]
        return costs


def _sides(weights: Ints, before: Ints, whole: Ints) -> tuple[Floats, Floats]:
    """Within each run, the weight up to each place and the weight after it."""
    left = np.add.accumulate(weights, axis=1)
    left -= before
    return left.astype(np.float64), (whole - left).astype(np.float64)


def _squares(counts: Floats) -> Ints:
    return (counts * counts / UNIT).astype(np.int64)
