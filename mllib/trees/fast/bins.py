"""Group each feature's values into bins. Boosting's trees cut only between bins."""

import numpy as np

from mllib.arrays import Floats
from mllib.trees.fast.ranks import Ranks
from mllib.trees.fast.segments import Segments
from mllib.validation import check_choice, check_int

EXACT_VALUES = 2048  # by default, splits are exact while no feature has more distinct values
BINS = 255  # and beyond that, each feature gets at most this many bins


class Bins:
    """Each value has a bin of its own if there are enough. Otherwise bins have equal weight.

    The bins of all features are numbered in one sequence, and those numbers are called cells.
    """

    def __init__(self, X: Floats, w: Floats, max_bins: int | str | None) -> None:
        ranks = Ranks(X)
        if isinstance(max_bins, str):
            check_choice("max_bins, unless it is an integer or None,", max_bins, ["auto"])
            max_bins = BINS if ranks.n_ranks > EXACT_VALUES else None
        most = ranks.n_ranks if max_bins is None else check_int("max_bins", max_bins, low=2)
        for j in np.flatnonzero(ranks.n_values > most):
            rank = ranks.table[j].astype(np.intp)
            weight = np.bincount(rank, w)
            middle = (weight.cumsum() - weight / 2) / weight.sum()
            ranks.table[j] = np.minimum(middle * most, most - 1).take(rank)
        self.table = ranks.table  # (d, n): each value's bin within its feature
        self.features = Segments(np.minimum(ranks.n_values, min(most, len(X))))
        n_cells = self.features.length
        self.cells = self.table.T.astype(np.min_scalar_type(n_cells), order="C")  # (n, d)
        self.cells += self.features.starts.astype(self.cells.dtype)
        self.low, self.high = np.full(n_cells, np.inf), np.full(n_cells, -np.inf)
        np.minimum.at(self.low, self.cells.ravel(), X.ravel())
        np.maximum.at(self.high, self.cells.ravel(), X.ravel())
