"""The gain of every threshold of one feature, as a curve to plot."""

import numpy as np

from mllib.arrays import Data, Floats
from mllib.trees.impurity import IMPURITIES, gain
from mllib.trees.ranks import midpoint
from mllib.trees.segments import Segments
from mllib.trees.targets import TOLERANCE, Classes, Numbers, Target
from mllib.validation import as_vector, as_weights, check_choice, encode_labels


def gain_curve(
    x: Data, y: Data, criterion: str = "gini", sample_weight: Data = None
) -> tuple[Floats, Floats]:
    """Every candidate threshold of one feature, and the gain g of splitting there."""
    check_choice("criterion", criterion, [*IMPURITIES, "squared_error"])
    x = as_vector(x, name="x")
    weights = as_weights(sample_weight, len(x))
    target: Target
    if criterion == "squared_error":
        target = Numbers(as_vector(y, len(x)))
    else:
        classes, codes = encode_labels(y, len(x))
        target = Classes(codes, len(classes), IMPURITIES[criterion])
    rows = np.flatnonzero(weights)
    rows = rows[x[rows].argsort()]
    x, w, node = x[rows], weights[rows], Segments(np.array([len(rows)]))
    cuts = np.flatnonzero(x[:-1] < x[1:])
    thresholds = midpoint(x[cuts], x[cuts + 1])
    summary = target.summarise(rows, w, node)
    if summary.impurity[0] == 0:
        return thresholds, np.zeros(len(cuts))
    sums = target.terms(rows, w, node, summary).at(node.places).cumsum(axis=1).astype(np.float64)
    gains = gain(target.cost, sums[:, cuts], sums[:, -1:] - sums[:, cuts])
    return thresholds, target.unscale(gains * (gains > TOLERANCE), summary) / summary.weight
