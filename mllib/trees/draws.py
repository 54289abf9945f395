"""Which m features each node may split on.

A node's draw depends only on its tree's key and the turns that lead to it. So a tree is the same
whichever others grow beside it, and a deeper tree begins with the splits of a shallower one.
"""

import numpy as np

from mllib.arrays import Ints

MIXERS = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9], dtype=np.uint64)


class FeatureDraws:
    """Shuffled decks of the d features. A node's key picks one deck, and where to cut it."""

    def __init__(self, rng: np.random.Generator, d: int, m: int, n_trees: int) -> None:
        self.d, self.m = d, m
        n_decks = max(min(2**12 // d, d**3), 16)
        decks = rng.random((n_decks, d)).argsort()
        self.cards = np.hstack([decks, decks]).ravel()
        self.cuts = (2 * d * np.arange(n_decks)[:, None] + np.arange(d)).ravel()
        self.root_keys = rng.integers(2**64, size=n_trees, dtype=np.uint64)

    def deal(self, keys: Ints, count: int) -> Ints:
        """The first `count` features of each node, of shape (count, nodes)."""
        draw, n = (keys >> 33).astype(np.intp), len(self.cuts)
        cut = self.cuts.take(draw - draw // n * n)  # the remainder, several times faster than %
        dealt: Ints = self.cards.take(cut + np.arange(count)[:, None], mode="clip")
        return dealt


def child_keys(keys: Ints) -> Ints:
    """Two new keys for each: the left child's, then the right child's."""
    children: Ints = ((keys ^ keys >> 31) + 1).repeat(2)
    children[::2] *= MIXERS[0]
    children[1::2] *= MIXERS[1]
    return children
