"""The sums on either side of every cut, which are all that the cost of a split needs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.segments import CACHE, Segments

MANY = 2048  # samples, from which saving arithmetic matters more than saving calls


class Terms(NamedTuple):
    """What each sample adds to the sums of its side of a split.

    Either `amounts` has a row for each sum, or it has one row and `classes` names the sum it joins.
    """

    n_sums: int
    amounts: Ints
    classes: Ints | None = None

    def at(self, places: Ints) -> Ints:
        """The terms of some samples in full, of shape (n_sums, *places.shape)."""
        amounts = self.amounts.take(places, axis=1, mode="clip")
        if self.classes is None:
            return amounts
        every = np.arange(self.n_sums, dtype=self.classes.dtype).reshape(-1, *[1] * places.ndim)
        terms: Ints = amounts * (self.classes.take(places, mode="clip") == every)
        return terms

    def histogram(self, cells: Ints, n_cells: int) -> Floats:
        """The sums over the samples in each cell, of shape (n_sums, n_cells)."""
        if self.classes is not None:
            cells, n_cells = cells + self.classes.astype(np.intp) * n_cells, self.n_sums * n_cells
        sums = [np.bincount(cells, amounts, n_cells) for amounts in self.amounts]
        return np.array(sums, dtype=np.float64).reshape(self.n_sums, -1)

    def totals(self, nodes: Segments) -> Ints:
        if self.classes is None:
            return nodes.sum(self.amounts)
        return self.histogram(nodes.ids, len(nodes.sizes)).astype(np.int64)

    def take(self, places: Ints) -> "Terms":
        classes = None if self.classes is None else self.classes[places]
        return Terms(self.n_sums, self.amounts.take(places, axis=1), classes)


class RunningSums:
    """Adds up the terms of some nodes, with their samples in any order.

    A running sum passes on from node to node, so each node subtracts what came before it. The sum
    may overflow and wrap around, but these differences do not.
    """

    def __init__(self, terms: Terms, nodes: Segments) -> None:
        self.terms, self.totals = terms, terms.totals(nodes)
        n, totals = len(nodes.ids), self.totals[:, None]
        self.before = np.add.accumulate(totals, axis=2) - totals
        self.whole = totals.astype(np.float64)
        self.step = max(CACHE // 8 // terms.n_sums, 1)  # one large node comes in pieces
        if len(nodes.sizes) > 1:
            self.before, self.whole = nodes.spread(self.before), nodes.spread(self.whole)
            self.step = n
        self.N_left: Floats | None = None
        if n >= MANY and terms.classes is None and nodes.is_constant(terms.amounts[0]):
            # Where samples weigh the same, N is the same in every order, and is summed only once.
            N_left = np.add.accumulate(terms.amounts[0]) - self.before[0, 0]
            self.N_left, self.N = N_left.astype(np.float64), self.whole[0, 0]
            self.terms = Terms(1, terms.amounts[1:])
            self.before, self.whole = self.before[1:], self.whole[1:]

    def children(self, order: Ints) -> Iterator[tuple[Any, Any]]:
        """The sums on the left and on the right of a cut after each place in each row of order."""
        before, n = self.before, order.shape[1]
        for first in range(0, n, self.step):
            piece = slice(first, first + self.step)
            sums = self.terms.at(order[:, piece])
            np.add.accumulate(sums, axis=2, out=sums)
            sums -= before
            if piece.stop < n:
                before = -sums[..., -1:]
            left = sums.astype(np.float64)
            right = np.subtract(self.whole, left, out=sums.view(np.float64))
            if self.N_left is None:
                yield left, right
            else:
                yield (self.N_left[piece], left[0]), (self.N - self.N_left[piece], right[0])
