"""Each value's place among the distinct values of its feature: all that a split depends on."""

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.fast.memory import CACHE
from mllib.trees.fast.segments import Segments

MANY_INDICATORS = 32


class Ranks:
    def __init__(self, X: Floats) -> None:
        n, d = X.shape
        self.table = np.zeros((d, n), dtype=np.uint16 if n <= 2**16 else np.uint32)
        step = max(CACHE // 8 // n, 1)
        for first in range(0, d, step):
            columns = np.ascontiguousarray(X[:, first : first + step].T)
            _rank(columns, out=self.table[first : first + step])
        self.n_values = self.table.max(axis=1).astype(np.intp) + 1  # in each feature
        self.n_ranks = int(self.n_values.max())
        self.is_indicator = self.n_values <= 2
        self.mostly_indicators = np.count_nonzero(self.is_indicator) >= max(d / 2, MANY_INDICATORS)
        self.has_ties = bool(self.n_values.min() < n)

    def look_up(self, features: Ints, rows: Ints, nodes: Segments) -> Ints:
        """Shape (m, samples), for features of shape (m, nodes), or (m, 1) if all nodes agree."""
        if features.shape[1] == 1:
            return self.table[features.ravel()].take(rows, axis=1, mode="clip")
        cells = (features * self.table.shape[1]).repeat(nodes.sizes, axis=1)
        cells += rows
        return self.table.take(cells, mode="clip")


def _rank(columns: Floats, out: Ints) -> None:
    above = columns > columns.min(axis=1, keepdims=True)
    if (~above | (columns == columns.max(axis=1, keepdims=True))).all():
        out[:] = above  # two values need no sorting
        return
    order = columns.argsort() + np.arange(0, columns.size, columns.shape[1])[:, None]
    ordered, ranks = columns.take(order, mode="clip"), np.zeros_like(out)
    np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1, out=ranks[:, 1:])
    out.ravel()[order] = ranks
