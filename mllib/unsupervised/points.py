"""Distances from many centres to many rows, as one matrix product."""

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.linear.matrices import row_blocks, sample_rows

ALL = slice(None)


def middle(X: Floats) -> Floats:
    """A typical value of each column. It is one of the values, so whole numbers stay whole."""
    sample = sample_rows(X)
    median: Floats = np.partition(sample, len(sample) // 2, axis=0)[len(sample) // 2]
    return median


class Points:
    """Rows stored as (x, 1, ‖x‖²), whose product with (−2c, ‖c‖², 1) is ‖x − c‖².

    That sum cancels badly far from the origin. So rows and centres are measured from an `origin`
    among the data, and any distance that is still tiny beside ‖x‖² is redone by subtraction.
    """

    def __init__(self, X: Floats, origin: Floats) -> None:
        self.n, self.d = X.shape
        self.table = np.empty((self.n, self.d + 2))
        self.X, squares = self.table[:, :-2], self.table[:, -1]
        with np.errstate(over="ignore"):
            for rows in row_blocks(self.n, self.d):
                block = np.subtract(X[rows], origin, out=self.X[rows])
                self.table[rows, -2] = 1
                squares[rows] = np.einsum("ij,ij->i", block, block)
        self.squares = squares.copy()
        largest = self.squares.max()
        if largest > 1e290 or (largest < 1e-290 and self.X.any()):
            raise ValueError("X is too large or too small to square: rescale its columns first.")
        self._doubtful_below = 1e-6 * self.squares

    def squared_distances(self, centres: Floats, rows: slice = ALL) -> Floats:
        """(…, n) for centres of shape (…, d)."""
        flat = centres.reshape(-1, self.d)
        distances = self._distances(flat, self._expand(flat), rows)
        return distances.reshape(*centres.shape[:-1], -1)

    def nearest(self, centres: Floats) -> tuple[Ints, Floats]:
        """Each row's nearest centre, the first of any that tie, and its squared distance.

        Centres of shape (runs, K, d) give two arrays of shape (runs, n).
        """
        runs, K, d = centres.shape
        flat = centres.reshape(-1, d)
        expanded = self._expand(flat)
        countdown = np.arange(K, 0, -1, dtype=np.min_scalar_type(K))[:, None]
        labels, least = np.empty((runs, self.n), countdown.dtype), np.empty((runs, self.n))
        for rows in row_blocks(self.n, runs * K, at_least=512):
            distances = self._distances(flat, expanded, rows).reshape(runs, K, -1)
            low = distances.min(axis=1, out=least[:, rows])
            # argmin across rows of memory is several times slower than this.
            labels[:, rows] = K - ((distances == low[:, None]) * countdown).max(axis=1)
        return labels, least

    def totals(self, labels: Ints, weights: Floats, K: int, subset: Ints | None = None) -> Floats:
        """(Σ wx, Σ w) of each cluster, as (runs, K, d + 1), over all rows or a subset of them."""
        table = self.table
        if subset is not None:
            table, labels, weights = table[subset], labels[:, subset], weights[subset]
        clusters = np.arange(K, dtype=labels.dtype)[:, None]
        totals = np.zeros((len(labels) * K, self.d + 2))
        for rows in row_blocks(len(table), len(totals), at_least=512):
            members = (labels[:, None, rows] == clusters) * weights[rows]
            totals += members.reshape(len(totals), -1) @ table[rows]
        return totals[:, :-1].reshape(len(labels), K, -1)

    def _expand(self, centres: Floats) -> Floats:
        expanded = np.ones((len(centres), self.d + 2))
        expanded[:, :-2], expanded[:, -2] = -2 * centres, np.vecdot(centres, centres)
        return expanded

    def _distances(self, centres: Floats, expanded: Floats, rows: slice) -> Floats:
        distances: Floats = expanded @ self.table[rows].T
        doubtful = np.flatnonzero(distances < self._doubtful_below[rows])
        for some in row_blocks(len(doubtful), self.d):
            centre, row = np.divmod(doubtful[some], distances.shape[1])
            offsets = self.X[rows][row] - centres[centre]
            distances[centre, row] = np.vecdot(offsets, offsets)
        return distances
