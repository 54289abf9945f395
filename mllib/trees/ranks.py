"""Turn the values of features into ranks, and a cut between two ranks back into a threshold."""

from functools import cached_property

import numpy as np

from mllib.arrays import Bools, Floats, Ints
from mllib.trees.memory import CACHE
from mllib.trees.segments import Segments


class Ranks:
    """Each value's place among the distinct values of its feature: all that a split depends on."""

    def __init__(self, X: Floats) -> None:
        self.X, (n, d) = X, X.shape
        self.table = np.empty((d, n), dtype=np.uint16 if n <= 2**16 else np.uint32)
        step = max(CACHE // 8 // n, 1)
        for first in range(0, d, step):
            columns = np.ascontiguousarray(X[:, first : first + step].T)
            _rank(columns, out=self.table[first : first + step])
        self.n_values: Ints = self.table.max(axis=1).astype(np.intp) + 1  # in each feature
        self.n_ranks = int(self.n_values.max())
        self.has_ties = bool(self.n_values.min() < n)
        usual = np.sort(self.n_values)[3 * d // 4]
        near_usual = self.n_values[2 * self.n_values <= 3 * usual]
        self.few = max(int(near_usual.max()), 2)  # most features have no more values than this

    @cached_property
    def is_sparse(self) -> bool:
        """Whether most ranks are 0, as in one-hot columns."""
        return bool(4 * np.count_nonzero(self.table) < self.table.size)

    @cached_property
    def nonzero_cells(self) -> Ints:
        """A column for each row: rank·d + feature, wherever one of few ranks is above 0."""
        d = len(self.table)
        kind = np.min_scalar_type(self.few * d)
        ranks = self.table.T.astype(kind, order="C")
        ranks[:, self.n_values > self.few] = 0
        cells = ranks * d + np.arange(d, dtype=kind)
        return np.ascontiguousarray(pack_rows(cells, ranks > 0, padding=0).T)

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


def _rank(columns: Floats, out: Ints) -> None:
    above = columns > columns.min(axis=1, keepdims=True)
    if (~above | (columns == columns.max(axis=1, keepdims=True))).all():
        out[:] = above  # two values need no sorting
        return
    order, ordered = _sort_each(columns)
    ranks = np.zeros_like(out)
    np.cumsum(ordered[:, 1:] != ordered[:, :-1], axis=1, out=ranks[:, 1:])
    out.ravel()[order] = ranks


def _sort_each(columns: Floats) -> tuple[Ints, Floats]:
    """The flat places that sort each column, and its sorted values.

    sort is twice as fast as argsort, so each value carries its place in its own last bits. That
    can swap two values that differ only there, which a second, nearly idle sort puts right.
    """
    n = columns.shape[1]
    mask, firsts = (1 << n.bit_length()) - 1, np.arange(0, columns.size, n)[:, None]
    keys = columns.view(np.int64) & ~mask
    keys |= np.arange(n)
    keys.view(np.float64).sort()
    keys &= mask
    order = keys.astype(np.intp, copy=False)
    order += firsts
    ordered = columns.take(order, mode="clip")
    if (ordered[:, 1:] < ordered[:, :-1]).any():
        order = np.take_along_axis(order, ordered.argsort(kind="stable"), axis=1)
        columns.take(order, mode="clip", out=ordered)
    return order, ordered


def pack_rows(values: Ints, keep: Bools, padding: int) -> Ints:
    """The kept values of each row, side by side, and padded to the length of the longest."""
    lengths = np.count_nonzero(keep, axis=1)
    packed = np.full((len(values), max(lengths.max(), 1)), padding, dtype=values.dtype)
    packed[np.arange(packed.shape[1]) < lengths[:, None]] = values[keep]
    return packed


def midpoint(low: Floats, high: Floats) -> Floats:
    """A threshold t with low ≤ t < high, even for neighbouring or enormous floats."""
    middle = low / 2 + high / 2
    return np.where((low <= middle) & (middle < high), middle, low)
