"""Distances from many centres to many rows, as one matrix product."""

import numpy as np

from mllib.arrays import Floats, Ints
from mllib.linear.design import layout
from mllib.linear.matrices import few_rows, row_blocks

ALL = slice(None)
MANY_CENTRES = 48


def middle(X: Floats) -> Floats:
    """A typical value of each column. It is one of the values, so whole numbers stay whole."""
    sample = few_rows(X)
    median: Floats = np.partition(sample, len(sample) // 2, axis=0)[len(sample) // 2]
    return median


class Points:
    """Rows stored as (x, 1, ‖x‖²), whose product with (−2c, ‖c‖², 1) is ‖x − c‖².

    That sum cancels badly far from the origin. So rows and centres are measured from an `origin`
    among the data, and any distance that is still tiny beside ‖x‖² is redone by subtraction.
    """

    def __init__(self, X: Floats, origin: Floats) -> None:
        self.n, self.d = X.shape
        self.table = np.empty((self.n, self.d + 2), order=layout(self.d))
        self.X, self.squares = self.table[:, :-2], self.table[:, -1]
        self.table[:, -2] = 1
        with np.errstate(over="ignore"):
            for rows in row_blocks(self.n, self.d):
                block = np.subtract(X[rows], origin, out=self.X[rows], order=layout(self.d))
                np.einsum("ij,ij->i", block, block, out=self.squares[rows])
        largest = self.squares.max()
        if largest > 1e290 or (largest < 1e-290 and self.X.any()):
            raise ValueError("X is too large or too small to square: rescale its columns first.")
        self._doubtful_below = 1e-6 * self.squares

    def squared_distances(self, centres: Floats, rows: slice = ALL) -> Floats:
        """(…, n) for centres of shape (…, d)."""
        flat = centres.reshape(-1, self.d)
        distances = self._expand(flat) @ self.table[rows].T
        self._redo_doubtful(distances, flat, rows)
        return distances.reshape(*centres.shape[:-1], -1)

    def nearest(self, centres: Floats) -> tuple[Ints, Floats]:
        """Each row's nearest centre, the first of any that tie, and its squared distance.

        Centres of shape (runs, K, d) give two arrays of shape (runs, n).
        """
        runs, K, d = centres.shape
        if K >= MANY_CENTRES:
            found = [self._nearest_of_many(run) for run in centres]
            return np.array([labels for labels, _ in found]), np.array([low for _, low in found])
        flat = centres.reshape(-1, d)
        expanded = self._expand(flat)
        countdown = np.arange(K, 0, -1, dtype=np.min_scalar_type(K))[:, None]
        labels, least = np.empty((runs, self.n), countdown.dtype), np.empty((runs, self.n))
        for rows in row_blocks(self.n, runs * K, at_least=512):
            distances = (expanded @ self.table[rows].T).reshape(runs, K, -1)
            low = np.minimum.reduce(distances, axis=1, out=least[:, rows])
            if np.count_nonzero(low < self._doubtful_below[rows]):
                self._redo_doubtful(distances.reshape(runs * K, -1), flat, rows)
                distances.min(axis=1, out=low)
            # argmin across rows of memory is several times slower than this.
            is_least = (distances == low[:, None]).view(np.uint8)
            np.maximum.reduce(is_least * countdown, axis=1, out=labels[:, rows])
        return K - labels, least

    def _nearest_of_many(self, centres: Floats) -> tuple[Ints, Floats]:
        """With each row's distances side by side in memory, where a long argmin is quick."""
        expanded = np.ascontiguousarray(self._expand(centres).T)
        labels, least = np.empty(self.n, np.min_scalar_type(len(centres))), np.empty(self.n)
        for rows in row_blocks(self.n, len(centres), at_least=256):
            distances = self.table[rows] @ expanded
            each, nearest = np.arange(len(distances)), distances.argmin(axis=1)
            if np.count_nonzero(distances[each, nearest] < self._doubtful_below[rows]):
                self._redo_doubtful(distances.T, centres, rows)
                nearest = distances.argmin(axis=1)
            labels[rows], least[rows] = nearest, distances[each, nearest]
        return labels, least

    def totals(self, labels: Ints, weights: Floats, K: int, former: Ints | None = None) -> Floats:
        """(Σ wx, Σ w) of each cluster, (runs, K, d + 1); or its gain since `former` labels."""
        table = self.table
        if former is not None:
            moved = np.flatnonzero((labels != former).any(axis=0))
            table, weights = table[moved], weights[moved]
            labels, former = labels[:, moved], former[:, moved]
        clusters = np.arange(K, dtype=labels.dtype)[:, None]
        totals = np.zeros((len(labels) * K, self.d + 2))
        for rows in row_blocks(len(table), len(totals), at_least=512):
            members = (labels[:, None, rows] == clusters).astype(np.float64)
            if former is not None:
                members -= former[:, None, rows] == clusters
            block = table[rows]
            if len(totals) > 2 * self.d:  # weight the smaller of the two factors
                block = block * weights[rows, None]
            else:
                members *= weights[rows]
            totals += members.reshape(len(totals), -1) @ block
        return totals[:, :-1].reshape(len(labels), K, -1)

    def _expand(self, centres: Floats) -> Floats:
        expanded = np.empty((len(centres), self.d + 2))
        np.multiply(centres, -2, out=expanded[:, :-2])
        expanded[:, -2], expanded[:, -1] = np.vecdot(centres, centres), 1
        return expanded

    def _redo_doubtful(self, distances: Floats, centres: Floats, rows: slice) -> None:
        doubtful = (distances < self._doubtful_below[rows]).ravel().nonzero()[0]
        for some in row_blocks(len(doubtful), self.d):
            centre, row = np.divmod(doubtful[some], distances.shape[1])
            offsets = self.X[rows][row] - centres.take(centre, axis=0)
            distances[centre, row] = np.vecdot(offsets, offsets)
