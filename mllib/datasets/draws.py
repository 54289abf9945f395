"""Random numbers for n rows, of which the first do not depend on n."""

import numpy as np

from mllib.arrays import Bools, Floats
from mllib.validation import check_int, check_number

BLOCK = 20


class Draws:
    """Each column of numbers comes from a stream of its own, so it can grow without moving."""

    def __init__(self, n: int, seed: int) -> None:
        self.n = check_int("n", n)
        self._seeds = np.random.SeedSequence(check_int("seed", seed, 0))

    def uniform(self, low: float = 0, high: float = 1) -> Floats:
        return self._stream().uniform(low, high, self.n)

    def normal(self) -> Floats:
        return self._stream().standard_normal(self.n)

    def cube(self, d: int, low: float = 0, high: float = 1) -> Floats:
        return np.column_stack([self.uniform(low, high) for _ in range(d)])

    def cloud(self, d: int) -> Floats:
        return np.column_stack([self.normal() for _ in range(d)])

    def chosen(self, name: str, share: float) -> Bools:
        """A random `share` of the rows. A larger share keeps the rows of a smaller one.

        Each block of 20 rows has one ticket in each twentieth of [0, 1), so 10% of 200 rows is
        exactly 20 of them, which independent coins would seldom give.
        """
        blocks = -(-self.n // BLOCK)
        places = self._stream().random((blocks, BLOCK)).argsort(axis=1).ravel()[: self.n]
        return (places + self.uniform()) / BLOCK < check_number(name, share, 0, 1, "[]")

    def _stream(self) -> np.random.Generator:
        return np.random.default_rng(self._seeds.spawn(1)[0])
