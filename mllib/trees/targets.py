"""What a tree predicts: class shares or a mean.

A target describes nodes, and turns samples into the terms whose sums its cost needs. The terms
are integers, scaled to their node. Their running sums are therefore exact: a split's cost does
not depend on the order of the rows, and a light node is as accurate as a heavy one.
"""

from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.impurity import Cost, Impurity, class_cost, gini, squared_cost, squared_error
from mllib.trees.segments import Segments
from mllib.trees.sums import Terms

PRECISION = 52  # a node's weight is scaled to just under 2⁵², where floats still count exactly
TOLERANCE = 256.0  # on that scale, costs closer than this differ only by rounding


class Summary(NamedTuple):
    weight: Floats  # (nodes,)
    value: Floats  # (nodes, outputs)
    impurity: Floats  # (nodes,)

    def take(self, nodes: Ints | slice) -> "Summary":
        return Summary(self.weight[nodes], self.value[nodes], self.impurity[nodes])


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


def whole_weights(w: Floats, nodes: Segments, summary: Summary) -> Ints:
    return np.ceil(w * nodes.spread(weight_scale(summary.weight))).astype(np.int64)


class Classes:
    def __init__(self, codes: Ints, n_classes: int, impurity: Impurity) -> None:
        self.codes = codes.astype(np.min_scalar_type(n_classes))
        self.n_sums, self.impurity = n_classes, impurity
        self.cost: Cost = partial(class_cost, impurity)

    def summarise(self, rows: Ints, w: Floats, nodes: Segments) -> Summary:
        n_nodes = len(nodes.sizes)
        cells = self.codes.take(rows).astype(np.intp) * n_nodes + nodes.ids
        counts = np.bincount(cells, w, self.n_sums * n_nodes).reshape(-1, n_nodes)
        weight = np.add.reduce(counts)
        shares = counts / weight
        return Summary(weight, shares.T, self.impurity(shares))

    def terms(self, rows: Ints, w: Floats, nodes: Segments, summary: Summary) -> Terms:
        return Terms(self.n_sums, whole_weights(w, nodes, summary)[None], self.codes.take(rows))

    def unscale(self, gain: Floats, summary: Summary) -> Floats:
        return gain / weight_scale(summary.weight)

    def finish(self, summary: Summary) -> Summary:
        return summary


class TwoClasses(Classes):
    """For two classes, Gini impurity 2p(1 − p) is half the squared error of labels ±1.

    So their splits can be scored as a regression's are, which takes half the arithmetic.
    """

    def __init__(self, codes: Ints) -> None:
        super().__init__(codes, 2, gini)
        self.cost = squared_cost
        self.ones_and_labels = np.array([np.ones_like(codes), 2 * codes - 1], dtype=np.int8)

    def terms(self, rows: Ints, w: Floats, nodes: Segments, summary: Summary) -> Terms:
        return Terms(2, whole_weights(w, nodes, summary) * self.ones_and_labels.take(rows, 1))

    def unscale(self, gain: Floats, summary: Summary) -> Floats:
        return super().unscale(gain, summary) / 2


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
