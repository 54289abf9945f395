"""Sum, sort and search within many nodes at once.

The samples of a node lie side by side on the last axis of an array, and the nodes follow one
another. One numpy call then does for every node what a textbook does in a loop over them.
"""

from collections.abc import Iterator

import numpy as np

from mllib.arrays import Array, Bools, Floats, Ints


class Segments:
    """Consecutive runs of the given sizes, none of them empty."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes = sizes
        self.ends: Ints = sizes.cumsum()
        self.starts: Ints = self.ends - sizes
        self.ids: Ints = np.arange(len(sizes)).repeat(sizes)  # the run that each place is in

    def spread(self, per_run: Array) -> Array:
        """Each run's value, at all of its places."""
        return per_run.take(self.ids, axis=-1, mode="clip")

    def sum(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def cumsum(self, values: Ints, totals: Ints) -> Ints:
        """Running sums that restart with each run, given the runs' totals. Overwrites `values`."""
        if len(self.sizes) > 1:
            values[..., self.starts[1:]] -= totals[..., :-1]
        return values.cumsum(axis=-1, out=values)

    def sort(self, ranks: Ints, rank_bits: int) -> tuple[Ints, Bools]:
        """The order that sorts every run, and whether each sorted rank equals the next in its run.

        Run, rank and place are packed into one integer: sorting is much faster than argsort.
        """
        n = len(self.ids)
        place_bits = (n - 1).bit_length()
        bits = (len(self.sizes) - 1).bit_length() + rank_bits + place_bits
        kind: type[np.integer] = np.int32 if bits < 32 else np.int64
        keys = ranks.astype(kind)
        keys <<= place_bits
        keys |= (self.ids.astype(kind) << rank_bits + place_bits) | np.arange(n, dtype=kind)
        keys.sort()
        order = (keys & (1 << place_bits) - 1).astype(np.intp, copy=False)
        keys >>= place_bits
        tied = np.empty(keys.shape, dtype=bool)
        np.equal(keys.ravel()[:-1], keys.ravel()[1:], out=tied.ravel()[:-1])
        tied[..., -1] = False
        return order, tied

    def argmin(self, table: Floats, tolerance: float) -> tuple[Floats, Ints, Ints]:
        """Each run's least entry of a 2-D table, with its row and place. The first tie wins."""
        least = np.minimum.reduceat(table.min(axis=0), self.starts)
        (hits,) = (table <= self.spread(least + tolerance)).ravel().nonzero()
        first = np.full(len(least), table.size)
        np.minimum.at(first, self.ids[hits % len(self.ids)], hits)
        row, place = np.divmod(first, len(self.ids))
        return least, row, place


def blocks(sizes: Ints, limit: int) -> Iterator[tuple[slice, slice]]:
    """Groups of whole runs, as (runs, places), each a single run or at most `limit` places."""
    ends = sizes.cumsum()
    run = place = 0
    while run < len(sizes):
        stop = max(int(ends.searchsorted(place + limit, side="right")), run + 1)
        yield slice(run, stop), slice(place, int(ends[stop - 1]))
        run, place = stop, int(ends[stop - 1])
