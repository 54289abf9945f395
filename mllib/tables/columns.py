"""What each column holds, and whether a model can learn from it."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from mllib.arrays import Floats

Kind = Literal["number", "date", "category"]

BARS = 20
ID_NAME = r"(?i:(^|[\W_])(id|uuid|guid|key)$|^id[\W_]|^row\W?(names?|number)?$)|[a-z]I[dD]$"


@dataclass(frozen=True)
class Bar:
    """A category, or the numbers from `low` to `high`."""

    label: str
    count: int
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    kind: Kind
    missing: int
    """Empty cells, and numbers that are not finite."""
    distinct: int
    distribution: tuple[Bar, ...]
    """At most 20 bars, which together count every value that is not missing."""
    left_out: str | None
    """Why models do not use the column unless they are told to, or None."""


def profile(table: pl.DataFrame) -> list[ColumnProfile]:
    profiles = []
    for column in table:
        values, kind = present(column), kind_of(column)
        bars = _counts(values) if kind == "category" else _histogram(values.to_numpy())
        missing, reason = len(column) - len(values), why_left_out(column, table.width)
        profiles.append(ColumnProfile(column.name, kind, missing, values.n_unique(), bars, reason))
    return profiles


def usable_columns(table: pl.DataFrame) -> list[str]:
    return [column.name for column in table if why_left_out(column, table.width) is None]


def pick(table: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """The columns of exactly these names. `select` would take `*` and `^a.*$` for patterns."""
    return pl.DataFrame([table.get_column(name) for name in names])


def kind_of(column: pl.Series) -> Kind:
    if column.dtype in (pl.Date, pl.Datetime):
        return "date"
    return "number" if column.dtype.is_numeric() or column.dtype.is_temporal() else "category"


def as_numbers(column: pl.Series) -> Floats:
    """NaN where missing. A date is a year with a fraction, and a time is in seconds."""
    column = column.alias("")
    if column.dtype in (pl.Date, pl.Datetime):
        column = 1970 + column.dt.epoch("ms") / (365.2425 * 86_400_000)
    elif column.dtype.is_temporal():
        column = column.cast(pl.Duration("us")).dt.total_microseconds() / 1e6
    numbers = column.cast(pl.Float64).to_numpy()
    return np.where(np.isfinite(numbers), numbers, np.nan)


def as_text(column: pl.Series) -> pl.Series:
    """Labels, in a series with no name that polars could take for a pattern."""
    column = column.alias("")
    return column.dt.to_string("iso") if column.dtype == pl.Duration else column.cast(pl.String)


def present(column: pl.Series) -> pl.Series:
    """The values that are not missing, as text or as floats."""
    if kind_of(column) == "category":
        return as_text(column).drop_nulls()
    return pl.Series(as_numbers(column)).drop_nans()


def why_left_out(column: pl.Series, table_width: int) -> str | None:
    values = present(column)
    n, distinct = len(values), values.n_unique()
    if n == 0:
        return "empty: it has no values"
    if distinct == 1 and n == len(column):
        return "constant: every row has the same value"
    if kind_of(column) == "category":
        words = values.head(1000).str.count_matches(r"\S+").to_numpy().mean()
        if distinct == n >= 5 or (distinct > 20 and (distinct > n / 2 or words > 8)):
            what = "free text" if words >= 3 else "an id"
            return f"{what}: {distinct:,} different values in {n:,} rows"
    elif kind_of(column) == "number" and distinct > n / 2 and (values == values.floor()).all():
        if re.search(ID_NAME, column.name):
            return "an id: it is named like one, and seldom repeats"
        numbers = values.to_numpy()
        counts_rows = distinct == n >= 10 and numbers.min() in (0, 1) and numbers.max() <= 1.05 * n
        if counts_rows and table_width > 2:  # beside one other column, it is the x of a curve
            return "an id: it numbers the rows"
    return None


def by_frequency(labels: pl.Series) -> pl.DataFrame:
    """Each label and its count, commonest first, and in alphabetical order among equals."""
    counts = labels.alias("label").value_counts()
    return counts.sort("count", "label", descending=[True, False], nulls_last=True)


def _counts(labels: pl.Series) -> tuple[Bar, ...]:
    counts = by_frequency(labels)
    shown = counts.head(BARS if len(counts) <= BARS else BARS - 1)
    bars = [Bar(label, count) for label, count in shown.rows()]
    if rest := len(counts) - len(shown):
        bars.append(Bar(f"({rest:,} others)", len(labels) - sum(bar.count for bar in bars)))
    return tuple(bars)


def _histogram(numbers: Floats) -> tuple[Bar, ...]:
    values, counts = np.unique(numbers, return_counts=True)
    if len(values) <= BARS:
        pairs = zip(values.tolist(), counts.tolist(), strict=True)
        return tuple(Bar(f"{value:.10g}", count, value, value) for value, count in pairs)
    edges = np.unique(2 * np.linspace(values[0] / 2, values[-1] / 2, BARS + 1))  # cannot overflow
    bins = np.searchsorted(edges[1:-1], values, side="right")
    totals = np.bincount(bins, counts, len(edges) - 1)
    return tuple(
        Bar(f"{low:.6g} to {high:.6g}", int(total), float(low), float(high))
        for low, high, total in zip(edges[:-1], edges[1:], totals, strict=True)
    )
