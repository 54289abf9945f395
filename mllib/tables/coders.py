"""How one column becomes features. A coder learns from training rows, and then writes any rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from mllib.arrays import Bools, Floats, Ints
from mllib.preprocessing import StandardScaler
from mllib.tables.columns import as_numbers, as_text, by_frequency

COMMON_LABELS = 30


@dataclass(frozen=True)
class NumberCoder:
    """The median fills the gaps; if there were any in training, a second feature marks them."""

    median: float
    marks_gaps: bool
    mean: float = 0
    scale: float = 1

    @classmethod
    def learn(cls, column: pl.Series, scale: bool) -> Self:
        x = as_numbers(column)
        gaps = np.isnan(x)
        median = 0.0 if gaps.all() else 2 * float(np.median(x[~gaps] / 2))
        if not scale:
            return cls(median, bool(gaps.any()))
        scaler = StandardScaler().fit(np.where(gaps, median, x)[:, None])
        return cls(median, bool(gaps.any()), float(scaler.mean_[0]), float(scaler.scale_[0]))

    def names(self, column: str) -> list[str]:
        return [column, f"{column} is missing"][: 1 + self.marks_gaps]

    def write(self, column: pl.Series, out: Floats) -> None:
        x = as_numbers(column)
        out[:, 0] = (np.where(np.isnan(x), self.median, x) - self.mean) / self.scale
        if self.marks_gaps:
            out[:, 1] = np.isnan(x)


@dataclass(frozen=True, eq=False)
class CategoryCoder:
    """A 0/1 feature for each common label, "missing" among them. Any other label is all zeros."""

    common: list[str | None]
    seen: frozenset[str | None]

    @classmethod
    def learn(cls, column: pl.Series) -> Self:
        seen = by_frequency(as_text(column))["label"].to_list()
        return cls(seen[:COMMON_LABELS], frozenset([None, *seen]))

    def names(self, column: str) -> list[str]:
        return [f"{column} is {'missing' if label is None else label}" for label in self.common]

    def codes(self, column: pl.Series) -> Ints:
        """Each value's position among the common labels, or the position after them."""
        position, other = {label: j for j, label in enumerate(self.common)}, len(self.common)
        return np.array([position.get(label, other) for label in as_text(column).to_list()], int)

    def flags(self, column: pl.Series) -> Bools:
        return np.equal.outer(self.codes(column), np.arange(len(self.common)))

    def write(self, column: pl.Series, out: Floats) -> None:
        out[:] = self.flags(column)

    def unseen(self, column: pl.Series) -> int:
        return sum(label not in self.seen for label in as_text(column).to_list())


@dataclass(frozen=True, eq=False)
class OrderedCoder(CategoryCoder):
    """One feature, in which labels with similar targets lie close. Any other label is average.

    A tree then splits a category in two with one question, where 0/1 features take one a label.
    """

    places: Floats

    @classmethod
    def order(cls, column: pl.Series, targets: Floats) -> Self:
        """`targets` has a centred column for each class, or one for a number."""
        plain = CategoryCoder.learn(column)
        flags = plain.flags(column)
        counts = flags.sum(axis=0)[:, None]
        means = flags.T @ targets / (counts + 1)
        direction = np.linalg.svd(np.sqrt(counts) * means, full_matrices=False)[2][0]
        return cls(plain.common, plain.seen, means @ direction * np.copysign(1, direction[0]))

    def names(self, column: str) -> list[str]:
        return [column]

    def write(self, column: pl.Series, out: Floats) -> None:
        out[:, 0] = np.append(self.places, 0)[self.codes(column)]
