"""A design matrix that is never written out, so that fitting a large table does not copy it."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from mllib.arrays import Floats, Ints


def layout(width: int) -> Literal["F", "C"]:
    """numpy loops slowly along short rows, so a narrow table is kept column by column."""
    return "F" if width < 32 else "C"


@dataclass(frozen=True)
class Design:
    """Acts as Z = [1, X − shift] in `A @ Z`, `A @ Z.T` and `Z[rows]`.

    The shift is taken off after multiplying, so it must not be far larger than the columns' spread.
    """

    X: Floats
    fit_intercept: bool
    shift: Floats
    transposed: bool = False
    __array_ufunc__ = None  # numpy then leaves `A @ Z` to __rmatmul__

    @property
    def T(self) -> Self:
        return replace(self, transposed=True)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.X), 1 + self.X.shape[1]

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, rows: slice | Ints) -> Floats:
        X = self.X[rows]
        order = layout(X.shape[1])
        Z = np.empty((len(X), self.shape[1]), order=order)
        Z[:, 0] = self.fit_intercept
        np.subtract(X, self.shift, out=Z[:, 1:], order=order)
        return Z

    def __rmatmul__(self, A: Floats) -> Floats:
        if self.transposed:
            scores: Floats = A[:, 1:] @ self.X.T
            scores += (A[:, 0] * self.fit_intercept - A[:, 1:] @ self.shift)[:, None]
            return scores
        sums = A.sum(axis=1, keepdims=True)
        return np.hstack([sums * self.fit_intercept, A @ self.X - sums * self.shift])
