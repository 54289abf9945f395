"""Bootstrap samples, and predictions for the rows that they leave out of the bag."""

from collections.abc import Iterable

import numpy as np

from mllib.arrays import Floats, Ints


def bootstrap_counts(rng: np.random.Generator, weights: Floats, size: int, B: int) -> Ints:
    """How often each row is drawn, in B samples of `size` draws with replacement: shape (B, n).

    A row's chance at each draw is its share of the weight.
    """
    n, equal = len(weights), weights.min() == weights.max()
    edges = weights.cumsum()
    counts = np.empty((B, n), dtype=np.int32)
    for some in np.array_split(counts, min(B, 1 + B * max(size, n) // 2**16)):
        u = rng.random((len(some), size))
        rows = (u * n).astype(np.intp) if equal else edges.searchsorted(u * edges[-1], "right")
        rows += np.arange(0, some.size, n)[:, None]
        some[:] = np.bincount(rows.ravel(), minlength=some.size).reshape(some.shape)
    return counts


def out_of_bag_average(
    answers: Iterable[tuple[slice, Floats]], counts: Ints, n_outputs: int
) -> Floats:
    """Each row's mean answer from the members that never drew it, or NaN if there are none.

    The answers come in blocks of members, each of shape (members, n, outputs).
    """
    out, total = counts == 0, np.zeros((counts.shape[1], n_outputs))
    for members, block in answers:
        total += np.einsum("bn,bnk->nk", out[members], block)
    with np.errstate(invalid="ignore"):
        average: Floats = total / out.sum(axis=0)[:, None]
    return average
