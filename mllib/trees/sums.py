"""The sums on either side of every cut, which are all that the cost of a split needs."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.impurity import Cost
from mllib.trees.memory import CACHE
from mllib.trees.segments import Segments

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

    def add_to(self, histogram: Ints, cells: Ints) -> None:
        """Add each sample's terms to the cells that its column names, in (n_sums, cells)."""
        amounts = self.amounts[:, None].repeat(len(cells), axis=1)
        if self.classes is not None:
            cells = cells + self.classes.astype(np.intp) * histogram.shape[1]
        for sums, each in zip(histogram.reshape(len(amounts), -1), amounts, strict=True):
            np.add.at(sums, cells.ravel(), each.ravel())

    def totals(self, nodes: Segments) -> Ints:
        if self.classes is None:
            return nodes.sum(self.amounts)
        totals = np.zeros((self.n_sums, len(nodes.sizes)), dtype=np.int64)
        self.add_to(totals, nodes.ids[None])
        return totals

    def take(self, places: Ints) -> "Terms":
        classes = None if self.classes is None else self.classes[places]
        return Terms(self.n_sums, self.amounts.take(places, axis=1), classes)


class RunningSums:
    """Adds up the terms of some nodes, with their samples in any order."""

    def __init__(self, terms: Terms, nodes: Segments, cost: Cost) -> None:
        self.terms, self.cost, self.width = terms, cost, terms.n_sums
        self.before, self.whole = nodes.bounds(terms.totals(nodes)[:, None])
        self.step = nodes.length
        if len(nodes.sizes) == 1:  # one large node comes in pieces
            self.step = max(CACHE // 8 // terms.n_sums, 1)
            self.before, self.whole = self.before[..., :1], self.whole[..., :1]
        self.whole = self.whole.astype(np.float64)
        self.N_left: Floats | None = None
        if nodes.length > MANY and terms.classes is None and nodes.is_constant(terms.amounts[0]):
            # Where samples weigh the same, N is the same in every order, and is found only once.
            self.N_left = np.arange(1.0, nodes.length + 1)
            self.N_left -= nodes.spread(nodes.starts)
            self.N_left *= terms.amounts[0]
            self.N = self.whole[0, 0]
            self.terms = Terms(1, terms.amounts[1:])
            self.before, self.whole = self.before[1:], self.whole[1:]

    def children(self, order: Ints) -> Iterator[tuple[slice, Any, Any]]:
        """The sums on the left and on the right of a cut after each place in each row of order."""
        before, n = self.before, order.shape[1]
        for first in range(0, n, self.step):
            cuts = slice(first, first + self.step)
            sums = self.terms.at(order[:, cuts])
            np.add.accumulate(sums, axis=2, out=sums)
            sums -= before
            if cuts.stop < n:
                before = -sums[..., -1:]
            left = sums.astype(np.float64)
            right = np.subtract(self.whole, left, out=sums.view(np.float64))
            if self.N_left is None:
                yield cuts, left, right
            else:
                yield cuts, (self.N_left[cuts], left[0]), (self.N - self.N_left[cuts], right[0])
