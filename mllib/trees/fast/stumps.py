"""Classification stumps for the same rows under ever new weights: sort once, then only sum."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mllib.arrays import Array, Floats, Ints
from mllib.trees.fast.criteria import PRECISION, TOLERANCE
from mllib.trees.impurity import Impurity, class_cost, misclassification
from mllib.trees.structure import Tree, midpoint

MOST_SUMS = 2**17  # rows × features × classes. Beyond this, ordinary trees are quicker.


class Stump(NamedTuple):
    feature: int
    threshold: float
    sizes: tuple[int, int, int]  # of the root and its two leaves
    counts: Array  # the weight of each class in each leaf, times 2^PRECISION


class Stumps:
    def __init__(self, X: Floats, codes: Ints, n_classes: int, impurity: Impurity) -> None:
        self.columns, self.impurity, self.K = np.ascontiguousarray(X.T), impurity, n_classes
        self.order, self.cells = self.columns.argsort(), 2 * codes
        ordered = np.take_along_axis(self.columns, self.order, axis=1)
        self.is_class = codes[self.order] == np.arange(n_classes)[:, None, None]
        self.signs = 2 * codes - 1 if n_classes == 2 and impurity is misclassification else None
        # A cut follows a sample whose neighbour is larger. These are their places, and thresholds.
        self.cuts = np.ravel_multi_index((ordered[:, :-1] < ordered[:, 1:]).nonzero(), X.T.shape)
        self.threshold = midpoint(ordered.take(self.cuts), ordered.take(self.cuts + 1))

    def fit(self, w: Floats) -> tuple[Stump, Ints]:
        """The best stump for positive weights that sum to 1, and the class it gives each row."""
        scaled, n = np.ceil(w * 2.0**PRECISION), len(w)
        costs = self._costs(scaled.astype(np.int64))
        best = int((costs <= costs.item(costs.argmin()) + TOLERANCE).argmax())
        threshold, (j, last_left) = self.threshold.item(best), divmod(self.cuts.item(best), n)
        side = (self.columns[j] > threshold).astype(np.intp)
        counts = np.bincount(self.cells + side, scaled, 2 * self.K).reshape(-1, 2)
        stump = Stump(j, threshold, (n, last_left + 1, n - last_left - 1), counts)
        return stump, counts.argmax(axis=0).take(side)

    def _costs(self, weights: Ints) -> Floats:
        """The children's N·I for each cut, up to a constant."""
        if self.signs is not None:  # with y = ±1, a side's mistakes weigh (N − |Σwy|) / 2
            sums = (weights * self.signs).take(self.order, mode="clip").cumsum(axis=1)
            left = sums.take(self.cuts, mode="clip")
            return (np.abs(left) + np.abs(sums.item(-1) - left)) / -2
        sums = (weights.take(self.order, mode="clip") * self.is_class).cumsum(axis=2)
        sides = np.empty((self.K, 2, len(self.cuts)))
        sides[:, 0] = sums.reshape(self.K, -1).take(self.cuts, axis=1, mode="clip")
        np.subtract(sums[:, 0, -1:] * 1.0, sides[:, 0], out=sides[:, 1])
        each = class_cost(self.impurity, sides)
        return each[0] + each[1]


def stumps_as_tree(impurity: Impurity, stumps: Sequence[Stump]) -> Tree:
    feature, threshold, sizes, sides = map(np.array, zip(*stumps, strict=True))
    sides = sides.swapaxes(0, 1) / 2.0**PRECISION
    counts = np.dstack([sides.sum(axis=2), sides]).reshape(len(sides), -1)
    shares, roots = counts / counts.sum(axis=0), 3 * np.arange(len(stumps))
    return Tree.from_splits(
        roots,
        roots + 1,
        feature,
        threshold,
        value=shares.T,
        impurity=impurity(shares),
        n_node_samples=sizes.ravel(),
        weighted_n_node_samples=counts.sum(axis=0),
        depth=np.tile([0, 1, 1], len(stumps)),
        owner=np.arange(len(stumps)).repeat(3),
    )
