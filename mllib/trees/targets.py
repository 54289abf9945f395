"""What a tree predicts: class shares or a mean.

A target describes nodes, and turns samples into the terms whose sums its cost needs. The terms
are integers, scaled to their node. Their running sums are therefore exact: a split's cost does
not depend on the order of the rows, and a light node is as accurate as a heavy one.
"""

from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.impurity import Cost, Impurity, class_cost, squared_cost, squared_error
from mllib.trees.segments import Segments

PRECISION = 52  # a node's weight is scaled to just under 2⁵², where floats still count exactly
TOLERANCE = 256.0  # on that scale, costs closer than this differ only by rounding


class Summary(NamedTuple):
    weight: Floats  # (nodes,)
    value: Floats  # (nodes, outputs)
    impurity: Floats  # (nodes,)

    def take(self, nodes: Ints | slice) -> "Summary":
        return Summary(self.weight[nodes], self.value[nodes], self.impurity[nodes])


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


class Target(Protocol):
    cost: Cost
    n_sums: int

    def summarise(self, rows: Ints, w: Floats, nodes: Segments) -> Summary: ...

    def terms(self, rows: Ints, w: Floats, nodes: Segments, summary: Summary) -> Terms: ...

    def unscale(self, gain: Floats, summary: Summary) -> Floats:
        """A gain computed from the terms, as N·g in the units of the data."""

    def finish(self, summary: Summary) -> Summary:
        """The summary in the units of the data."""


def weight_scale(weight: Floats) -> Floats:
    """The power of two that brings a total weight to just under 2^PRECISION."""
    scale: Floats = np.ldexp(2.0**PRECISION, -np.frexp(weight + 1e-280)[1])
    return scale


class Classes:
    def __init__(self, codes: Ints, n_classes: int, impurity: Impurity) -> None:
        self.codes = codes.astype(np.min_scalar_type(n_classes))
        self.n_sums, self.impurity = n_classes, impurity
        self.cost: Cost = partial(class_cost, impurity)

    def summarise(self, rows: Ints, w: Floats, nodes: Segments) -> Summary:
        n_nodes = len(nodes.sizes)
        cells = self.codes.take(rows).astype(np.intp) * n_nodes + nodes.ids
        counts = np.bincount(cells, w, self.n_sums * n_nodes).reshape(-1, n_nodes)
        weight = counts.sum(axis=0)
        shares = counts / weight
        return Summary(weight, shares.T, self.impurity(shares))

    def terms(self, rows: Ints, w: Floats, nodes: Segments, summary: Summary) -> Terms:
        scaled = np.ceil(w * nodes.spread(weight_scale(summary.weight))).astype(np.int64)
        return Terms(self.n_sums, scaled[None], self.codes.take(rows))

    def unscale(self, gain: Floats, summary: Summary) -> Floats:
        return gain / weight_scale(summary.weight)

    def finish(self, summary: Summary) -> Summary:
        return summary


class Numbers:
    n_sums = 2

    def __init__(self, y: Floats) -> None:
        self.exponent = int(np.frexp(np.abs(y).max())[1])
        self.y = np.ldexp(y, -self.exponent)  # exact, and squares can no longer overflow
        self.cost: Cost = squared_cost

    def summarise(self, rows: Ints, w: Floats, nodes: Segments) -> Summary:
        # Centred first, so that a large offset in y cannot swamp its spread.
        y = self.y.take(rows)
        weight = nodes.sum(w)
        centre = nodes.sum(w * y) / weight
        y -= nodes.spread(centre)
        wy = w * y
        mean, mean_of_squares = nodes.sum(wy) / weight, nodes.sum(wy * y) / weight
        impurity = squared_error(mean, mean_of_squares)
        impurity *= impurity > 1e-10 * mean_of_squares  # equal values leave only rounding
        return Summary(weight, (centre + mean)[:, None], impurity)

    def terms(self, rows: Ints, w: Floats, nodes: Segments, summary: Summary) -> Terms:
        scaled = w * nodes.spread(weight_scale(summary.weight))
        residual = self.y.take(rows) - nodes.spread(summary.value[:, 0])
        terms = np.empty((2, len(rows)), dtype=np.int64)
        terms[0] = np.ceil(scaled)
        terms[1] = scaled * residual / nodes.spread(np.sqrt(summary.impurity))
        return Terms(2, terms)

    def unscale(self, gain: Floats, summary: Summary) -> Floats:
        return np.ldexp(gain / weight_scale(summary.weight) * summary.impurity, 2 * self.exponent)

    def finish(self, summary: Summary) -> Summary:
        value = np.ldexp(summary.value, self.exponent)
        return Summary(summary.weight, value, np.ldexp(summary.impurity, 2 * self.exponent))
