"""Sum, sort and search within many nodes at once.

The samples of a node lie side by side on the last axis of an array, and the nodes follow one
another. One numpy call then does for every node what a textbook does in a loop over them.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mllib.arrays import Array, Bools, Floats, Ints

CACHE = 200_000  # numbers that are worked on at a time, so that they stay in the processor's cache


class Segments:
    """Consecutive runs of the given sizes, none of them empty."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes = sizes
        self.ends: Ints = np.add.accumulate(sizes)
        self.starts: Ints = self.ends - sizes
        self.ids: Ints = np.arange(len(sizes)).repeat(sizes)  # the run that each place is in

    @property
    def places(self) -> Ints:
        return np.arange(len(self.ids))

    def spread(self, per_run: Array) -> Array:
        """Each run's value, at all of its places."""
        return per_run.take(self.ids, axis=-1, mode="clip")

    def sum(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def is_constant(self, values: Array) -> bool:
        """Whether every run holds just one value."""
        return bool((values == self.spread(values[self.starts])).all())

    def argmin(self, table: Floats, tolerance: float) -> tuple[Floats, Ints, Ints]:
        """Each run's least entry of a 2-D table, with its row and place. The first tie wins."""
        least = np.minimum.reduceat(np.minimum.reduce(table), self.starts)
        (hits,) = (table <= self.spread(least + tolerance)).ravel().nonzero()
        first = self.sizes + table.size
        np.minimum.at(first, self.ids[hits % len(self.ids)], hits)
        row, place = np.divmod(first, len(self.ids))
        return least, row, place


class Sorter:
    """Sorts ranks within every run.

    Run, rank and place are packed into one integer, because sort is much faster than argsort;
    and into 32 bits if they fit, because that is twice as fast again.
    """

    def __init__(self, runs: Segments, n_ranks: int, has_ties: bool) -> None:
        n, self.has_ties = len(runs.ids), has_ties
        width = 1 << (n - 1).bit_length()
        self.kind: type[np.integer] = np.uint32
        self.width: Any = width
        self.origin: Ints | None = None
        fits = len(runs.sizes) * n_ranks * width < 2**32
        if fits or len(runs.sizes) == 1:
            self.kind = np.uint32 if fits else np.int64
            self.base: Array = np.arange(n, dtype=self.kind)
            self.base += runs.ids.astype(self.kind) * (n_ranks * width)
            return
        # Count places from the start of each run instead, so that short runs need fewer bits.
        widths = np.int64(1) << np.frexp(runs.sizes - 1)[1]
        spans = widths * n_ranks
        spans += -spans % widths.max()
        if spans.sum() >= 2**32:
            self.kind = np.int64
        self.origin = runs.spread(runs.starts)
        self.width = runs.spread(widths.astype(self.kind))
        self.base = (runs.spread(spans.cumsum() - spans - runs.starts) + runs.places).astype(
            self.kind
        )

    def sort(self, ranks: Ints) -> tuple[Ints, Bools | None]:
        """The order that sorts each row's runs, and whether the next sorted rank is the same."""
        keys, mask = ranks.astype(self.kind), self.width - 1
        keys *= self.width
        keys += self.base
        keys.sort()
        order = (keys & mask).astype(np.intp, copy=False)
        if self.origin is not None:
            order += self.origin
        if not self.has_ties:
            return order, None
        keys |= mask
        tied = np.empty(keys.shape, dtype=bool)
        np.equal(keys.ravel()[:-1], keys.ravel()[1:], out=tied.ravel()[:-1])
        tied[:, -1] = True
        return order, tied


def keep_freed_memory() -> None:
    """Stop the C allocator from returning each temporary array's pages to the system.

    Fetching them again can take a third of the time. Once it has seen one large block freed, glibc
    keeps twice that much in hand. The block is never written to, so it costs nothing.
    """
    np.empty(2**24, dtype=np.uint8)


def blocks(sizes: Ints, limit: int) -> Iterator[tuple[slice, slice]]:
    """Groups of whole runs, as (runs, places), each a single run or at most `limit` places."""
    ends = sizes.cumsum()
    run = place = 0
    while run < len(sizes):
        stop = max(int(ends.searchsorted(place + limit, side="right")), run + 1)
        yield slice(run, stop), slice(place, int(ends[stop - 1]))
        run, place = stop, int(ends[stop - 1])
