"""Classification stumps for the same rows under ever new weights: sort once, then only sum."""

from functools import partial

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.impurity import Impurity, class_cost
from mllib.trees.ranks import midpoint
from mllib.trees.structure import Tree
from mllib.trees.targets import PRECISION, TOLERANCE

MOST_SUMS = 2**17  # rows × features × classes. Beyond this, ordinary trees are quicker.


class Stumps:
    def __init__(self, X: Floats, codes: Ints, n_classes: int, impurity: Impurity) -> None:
        self.columns, self.impurity = np.ascontiguousarray(X.T), impurity
        self.cost = partial(class_cost, impurity)
        self.order = self.columns.argsort()
        ordered = np.take_along_axis(self.columns, self.order, axis=1)
        self.is_class = codes[self.order] == np.arange(n_classes)[:, None, None]
        # A cut follows a sample whose neighbour is larger. These are their places, and thresholds.
        self.feature, self.place = (ordered[:, :-1] < ordered[:, 1:]).nonzero()
        self.cuts = self.feature * len(X) + self.place
        self.threshold = midpoint(ordered.take(self.cuts), ordered.take(self.cuts + 1))
        self.fitted: list[tuple[int, Floats]] = []

    def fit(self, w: Floats) -> Ints:
        """Fit one more stump to positive weights that sum to 1, and classify the rows with it."""
        scaled = np.ceil(w * 2.0**PRECISION).astype(np.int64)
        sums = scaled.take(self.order, mode="clip") * self.is_class
        sums = sums.cumsum(axis=2, out=sums).reshape(len(sums), -1)
        sides = np.empty((len(sums), 2, len(self.cuts)))
        sides[:, 0] = sums.take(self.cuts, axis=1, mode="clip")
        np.subtract(sums[:, -1:] * 1.0, sides[:, 0], out=sides[:, 1])
        each = self.cost(sides)
        costs = each[0] + each[1]
        best = int((costs <= costs.item(costs.argmin()) + TOLERANCE).argmax())
        counts = sides[:, :, best].copy()
        self.fitted.append((best, counts))
        goes_right = self.columns[self.feature.item(best)] > self.threshold.item(best)
        classes: Ints = counts.argmax(axis=0).take(goes_right.view(np.int8))
        return classes

    def as_tree(self, rounds: range) -> Tree:
        """Some of the stumps that were fitted, as one `Tree`."""
        best = np.array([self.fitted[t][0] for t in rounds])
        sides = np.stack([self.fitted[t][1] for t in rounds], axis=1) / 2.0**PRECISION
        counts = np.dstack([sides.sum(axis=2), sides]).reshape(len(sides), -1)
        shares, n, n_left = counts / counts.sum(axis=0), self.order.shape[1], self.place[best] + 1
        roots = 3 * np.arange(len(rounds))
        return Tree.from_splits(
            roots,
            roots + 1,
            self.feature[best],
            self.threshold[best],
            value=shares.T,
            impurity=self.impurity(shares),
            n_node_samples=np.column_stack([n + 0 * n_left, n_left, n - n_left]).ravel(),
            weighted_n_node_samples=counts.sum(axis=0),
            depth=np.tile([0, 1, 1], len(rounds)),
            owner=np.arange(len(rounds)).repeat(3),
        )
