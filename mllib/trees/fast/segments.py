"""Sum, sort and search within many nodes at once.

The samples of a node lie side by side on the last axis of an array, and the nodes follow one
another. One numpy call then does for every node what a textbook does in a loop over them.
"""

from typing import Any

import numpy as np

from mllib.arrays import Array, Bools, Floats, Ints
from mllib.numerics.quick import SORT


class Segments:
    """Consecutive runs of the given sizes, none of them empty."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes = sizes
        self.ends: Ints = np.add.accumulate(sizes)
        self.starts: Ints = self.ends - sizes
        self.length: int = self.ends.item(-1)
        self.ids = np.arange(len(sizes)).repeat(sizes)  # the run that each place is in

    @property
    def places(self) -> Ints:
        return np.arange(self.length)

    def spread(self, per_run: Array) -> Array:
        """Each run's value, at all of its places."""
        return per_run.take(self.ids, axis=-1, mode="clip")

    def bounds(self, totals: Ints) -> tuple[Ints, Ints]:
        """At each place, the total of all earlier runs and the total of its own.

        A running sum passes on from run to run, so each run subtracts what came before it. The sum
        may overflow and wrap around, but these differences do not.
        """
        return self.spread(np.add.accumulate(totals, axis=-1) - totals), self.spread(totals)

    def sum(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def argmin(self, table: Floats, tolerance: float) -> tuple[Floats, Ints, Ints]:
        """Each run's least entry of a 2-D table, with its row and place. The first tie wins."""
        lowest = table[0] if len(table) == 1 else np.minimum.reduce(table)
        least = np.minimum.reduceat(lowest, self.starts)
        (hits,) = (table <= self.spread(least + tolerance)).ravel().nonzero()
        first = self.sizes + table.size
        np.minimum.at(first, self.ids[hits % self.length], hits)
        row, place = np.divmod(first, self.length)
        return least, row, place


class Sorter:
    """Sorts ranks within every run.

    Run, rank and place are packed into one integer, because sort is much faster than argsort;
    and into 32 bits if they fit, because that is twice as fast again.
    """

    def __init__(self, runs: Segments, n_ranks: int, has_ties: bool) -> None:
        n, self.has_ties = runs.length, has_ties
        width = 1 << (n - 1).bit_length()
        self.kind: type[np.integer] = np.uint32
        self.width: Any = width
        self.origin: Ints | None = None
        fits = len(runs.sizes) * n_ranks * width < 2**32
        if fits or len(runs.sizes) == 1:
            self.kind = np.uint32 if fits else np.int64
            self.base: Array = np.arange(n, dtype=np.uint32)
            if len(runs.sizes) > 1:
                self.base += runs.ids.astype(np.uint32) * (n_ranks * width)
            return
        # Count places from the start of each run instead, so that short runs need fewer bits.
        widths = np.int64(1) << np.frexp(runs.sizes - 1)[1]
        spans = widths * n_ranks
        spans += -spans % widths.max()
        if spans.sum() >= 2**32:
            self.kind = np.int64
        self.origin = runs.spread(runs.starts)
        self.width = runs.spread(widths.astype(self.kind))
        firsts = spans.cumsum() - spans - runs.starts
        self.base = (runs.spread(firsts) + runs.places).astype(self.kind)

    def sort(self, ranks: Ints) -> tuple[Ints, Bools | None]:
        """The order that sorts each row's runs, and whether the next sorted rank is the same."""
        keys, mask = ranks.astype(self.kind), self.width - 1
        keys *= self.width
        keys += self.base
        keys.sort(kind=SORT)
        tied = equals_next(keys | mask) if self.has_ties else None
        keys &= mask
        order = keys.astype(np.intp, copy=False)
        if self.origin is not None:
            order += self.origin
        return order, tied


def equals_next(table: Ints) -> Bools:
    """Whether each entry equals the next in its row. The last has no cut after it, so it counts."""
    tied = np.empty(table.shape, dtype=bool)
    np.equal(table.ravel()[:-1], table.ravel()[1:], out=tied.ravel()[:-1])
    tied[:, -1] = True
    return tied
