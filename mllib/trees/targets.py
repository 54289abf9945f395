"""What a tree predicts: class shares or a mean.

A target describes nodes, and turns samples into the terms whose sums its cost needs. The terms
are integers, scaled to their node. Their running sums are therefore exact: a split's cost does
not depend on the order of the rows, and a light node is as accurate as a heavy one.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.impurity import Cost, Impurity, class_cost, gini, squared_cost, squared_error
from mllib.trees.segments import Segments
from mllib.trees.squares import LIGHTEST, RunningSquares
from mllib.trees.sums import RunningSums, Terms

PRECISION = 52  # a node's weight is scaled to just under 2⁵², where floats still count exactly
TOLERANCE = 256.0  # on that scale, costs closer than this differ only by rounding
MANY_COUNTS = 1500  # classes times samples, from which Gini is quicker from sums of squares


class Summary(NamedTuple):
    weight: Floats  # (nodes,)
    value: Floats  # (nodes, outputs)
    impurity: Floats  # (nodes,)

    def take(self, nodes: Ints) -> "Summary":
        return Summary(self.weight[nodes], self.value.take(nodes, axis=0), self.impurity[nodes])


class Target:
    cost: Cost
    n_sums: int

    def summarise(self, rows: Ints, w: Floats, nodes: Segments) -> Summary:
        raise NotImplementedError

    def terms(self, rows: Ints, w: Floats, nodes: Segments, summary: Summary) -> Terms:
        raise NotImplementedError

    def running_sums(self, terms: Terms, nodes: Segments) -> RunningSums | RunningSquares:
        return RunningSums(terms, nodes, self.cost)

    def unscale(self, gain: Floats, summary: Summary) -> Floats:
        """A gain computed from the terms, as N·g in the units of the data."""
        return gain / weight_scale(summary.weight)

    def finish(self, summary: Summary) -> Summary:
        """The summary in the units of the data."""
        return summary


def weight_scale(weight: Floats) -> Floats:
    """The power of two that brings a total weight to just under 2^PRECISION."""
    scale: Floats = np.ldexp(2.0**PRECISION, -np.frexp(weight + 1e-280)[1])
    return scale


def whole_weights(w: Floats, nodes: Segments, summary: Summary) -> Ints:
    return np.ceil(w * nodes.spread(weight_scale(summary.weight))).astype(np.int64)


class Classes(Target):
    def __init__(self, codes: Ints, n_classes: int, impurity: Impurity) -> None:
        self.codes = codes.astype(np.min_scalar_type(n_classes))
        self.n_sums, self.impurity = n_classes, impurity
        self.cost = partial(class_cost, impurity)

    def summarise(self, rows: Ints, w: Floats, nodes: Segments) -> Summary:
        n_nodes = len(nodes.sizes)
        cells = self.codes.take(rows).astype(np.intp) * n_nodes + nodes.ids
        counts = np.bincount(cells, w, self.n_sums * n_nodes).reshape(-1, n_nodes)
        weight = np.add.reduce(counts)
        shares = counts / weight
        return Summary(weight, shares.T, self.impurity(shares))

    def terms(self, rows: Ints, w: Floats, nodes: Segments, summary: Summary) -> Terms:
        return Terms(self.n_sums, whole_weights(w, nodes, summary)[None], self.codes.take(rows))

    def running_sums(self, terms: Terms, nodes: Segments) -> RunningSums | RunningSquares:
        weights, classes = terms.amounts[0], terms.classes
        many = self.n_sums > 3 and self.n_sums * nodes.length > MANY_COUNTS
        if many and classes is not None and self.impurity is gini and weights.min() >= LIGHTEST:
            return RunningSquares(weights, classes, nodes)
        return super().running_sums(terms, nodes)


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


class Numbers(Target):
    n_sums = 2

    def __init__(self, y: Floats) -> None:
        self.exponent = int(np.frexp(np.abs(y).max())[1])
        self.y = np.ldexp(y, -self.exponent)  # exact, and squares can no longer overflow
        self.cost = squared_cost

    def summarise(self, rows: Ints, w: Floats, nodes: Segments) -> Summary:
        # Centred first, so that a large offset in y cannot swamp its spread.
        y = self.y.take(rows)
        weight = nodes.sum(w)
        centre = nodes.sum(w * y) / weight
        y -= nodes.spread(centre)
        wy = w * y
        mean, mean_of_squares = nodes.sum(wy) / weight, nodes.sum(wy * y) / weight
        impurity = squared_error(mean, mean_of_squares)
        impurity[impurity <= 1e-10 * mean_of_squares] = 0  # equal values leave only rounding
        return Summary(weight, (centre + mean)[:, None], impurity)

    def terms(self, rows: Ints, w: Floats, nodes: Segments, summary: Summary) -> Terms:
        scaled = w * nodes.spread(weight_scale(summary.weight))
        residual = self.y.take(rows)
        residual -= nodes.spread(summary.value[:, 0])
        residual *= scaled
        residual /= nodes.spread(np.sqrt(summary.impurity))
        terms = np.empty((2, len(rows)), dtype=np.int64)
        terms[0], terms[1] = np.ceil(scaled, out=scaled), residual
        return Terms(2, terms)

    def unscale(self, gain: Floats, summary: Summary) -> Floats:
        return np.ldexp(super().unscale(gain, summary) * summary.impurity, 2 * self.exponent)

    def finish(self, summary: Summary) -> Summary:
        value = np.ldexp(summary.value, self.exponent)
        return Summary(summary.weight, value, np.ldexp(summary.impurity, 2 * self.exponent))
