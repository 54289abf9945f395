"""Turn the values of features into ranks, and a cut between two ranks back into a threshold."""

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.trees.segments import CACHE, Segments


class Ranks:
    """Each value's place among the distinct values of its feature: all that a split depends on."""

    def __init__(self, X: Floats) -> None:
        n, d = X.shape
        self.table = np.empty((d, n), dtype=np.uint16 if n <= 2**16 else np.uint32)
        step = max(CACHE // 8 // n, 1)
        for first in range(0, d, step):
            columns = np.ascontiguousarray(X[:, first : first + step].T)
            above = columns > columns.min(axis=1, keepdims=True)
            if (~above | (columns == columns.max(axis=1, keepdims=True))).all():
                self.table[first : first + step] = above  # two values need no sorting
                continue
            order = columns.argsort() + np.arange(0, columns.size, n)[:, None]
            ordered = columns.take(order)
            ranks = np.zeros(columns.shape, dtype=self.table.dtype)
            np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1, out=ranks[:, 1:])
            self.table[first : first + step].ravel()[order] = ranks
        self.n_values: Ints = self.table.max(axis=1).astype(np.intp) + 1  # in each feature
        self.n_ranks = int(self.n_values.max())
        self.has_ties = bool(self.n_values.min() < n)
        self.usual = int(np.sort(self.n_values)[3 * d // 4])  # most features have no more values

    def look_up(self, features: Ints, rows: Ints, nodes: Segments) -> Ints:
        """Shape (m, samples), for features of shape (m, nodes), or (m, 1) if all nodes agree."""
        if features.shape[1] == 1:
            wanted = features.ravel().tolist()
            first, stop = wanted[0], wanted[0] + len(wanted)
            in_a_row = wanted == list(range(first, stop))  # and so they need no copying
            few: Ints = self.table[first:stop] if in_a_row else self.table[wanted]
            return few.take(rows, axis=1, mode="clip")
        cells = (features * self.table.shape[1]).repeat(nodes.sizes, axis=1)
        cells += rows
        return self.table.take(cells, mode="clip")


def midpoint(low: Floats, high: Floats) -> Floats:
    """A threshold t with low ≤ t < high, even for neighbouring or enormous floats."""
    middle = low / 2 + high / 2
    return np.where((low <= middle) & (middle < high), middle, low)
