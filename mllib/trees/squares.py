"""Running sums for Gini impurity, in a time that does not grow with the number of classes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.impurity import gini_cost
from mllib.trees.segments import Segments

UNIT = 2.0**42  # squared counts reach 2¹⁰⁴, and are kept as whole multiples of this
LIGHTEST = 2**28  # the squares of lighter samples would be lost in that rounding


class RunningSquares:
    """N and Σₖ countₖ² on both sides of every cut.

    A sample that crosses the cut changes the count of its own class only. So the samples are
    grouped by class to find each one's change to the squares, and the changes are then summed.
    """

    width = 8
    cost = staticmethod(gini_cost)

    def __init__(self, weights: Ints, classes: Ints, nodes: Segments) -> None:
        self.weights, self.classes, self.nodes = weights, classes, nodes
        cells = classes.astype(np.intp) * len(nodes.sizes) + nodes.ids
        sizes = np.bincount(cells)
        (filled,) = sizes.nonzero()
        self.groups = Segments(sizes[filled])  # one for each class in each node
        counts = np.bincount(cells, weights)[filled].astype(np.float64)
        self.in_group = self.groups.bounds(counts.astype(np.int64))
        self.in_node = nodes.bounds(nodes.sum(weights))
        self.group_squares, squares = _squares(counts), np.zeros(len(nodes.sizes), dtype=np.int64)
        np.add.at(squares, filled % len(nodes.sizes), self.group_squares)
        self.squares_before, whole = nodes.bounds(squares)
        self.squares_through = self.squares_before + whole
        self.equal_weights = nodes.is_constant(weights)
        if self.equal_weights:  # then neither depends on the order of the samples
            self.N = _sides(weights[None], *self.in_node)
            self.changes = self._changes(weights.take(classes.argsort(kind="stable"))[None])

    def children(self, order: Ints) -> Iterator[tuple[slice, Any, Any]]:
        """The sums on the left and on the right of a cut after each place in each row of order."""
        by_class = self.classes.take(order, mode="clip").argsort(kind="stable")
        by_class += np.arange(0, order.size, order.shape[1])[:, None]
        if not self.equal_weights:
            weights = self.weights.take(order, mode="clip")
            self.N = _sides(weights, *self.in_node)
            self.changes = self._changes(weights.take(by_class, mode="clip"))
        left, right = np.empty((2, *order.shape), dtype=np.int64)
        for side, change in zip((left, right), self.changes, strict=True):
            side.ravel()[by_class] = change
            np.add.accumulate(side, axis=1, out=side)
        left -= self.squares_before
        right += self.squares_through
        yield slice(None), (self.N[0], left * UNIT), (self.N[1], right * UNIT)

    def _changes(self, weights: Ints) -> list[Ints]:
        """What each sample, in the order of the groups, adds to the squares of either side."""
        changes, starts = [], self.groups.starts
        at_first: list[int | Ints] = [0, self.group_squares]
        for counts, initial in zip(_sides(weights, *self.in_group), at_first, strict=True):
            squares = _squares(counts)
            change = np.empty_like(squares)
            np.subtract(squares[:, 1:], squares[:, :-1], out=change[:, 1:])
            change[:, starts] = squares[:, starts] - initial
            changes.append(change)
        return changes


def _sides(weights: Ints, before: Ints, whole: Ints) -> tuple[Floats, Floats]:
    """Within each run, the weight up to each place and the weight after it."""
    left = np.add.accumulate(weights, axis=1)
    left -= before
    return left.astype(np.float64), (whole - left).astype(np.float64)


def _squares(counts: Floats) -> Ints:
    return (counts * counts / UNIT).astype(np.int64)
