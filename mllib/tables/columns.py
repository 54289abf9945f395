"""What each column holds, and whether a model can learn from it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import polars as pl

from mllib.arrays import Floats
from mllib.tables.dates import as_dates, as_years
from mllib.tables.words import number, unique_names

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
        bars = _counts(values) if kind == "category" else _histogram(values.to_numpy(), column)
        missing, reason = len(column) - len(values), _why_left_out(column, values, table.width)
        profiles.append(ColumnProfile(column.name, kind, missing, values.n_unique(), bars, reason))
    return profiles


def usable_columns(table: pl.DataFrame) -> list[str]:
    return [c.name for c in table if not _why_left_out(c, present(c), table.width)]


def pick(table: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """The columns of exactly these names. `select` would take `*` and `^a.*$` for patterns."""
    return pl.DataFrame([table.get_column(name) for name in names])


def beside(table: pl.DataFrame, added: list[pl.Series]) -> pl.DataFrame:
    """The table with more columns, renamed where the table has taken their names."""
    columns = [*table, *added]
    names = unique_names(column.name for column in columns)
    return pl.DataFrame([column.alias(name) for column, name in zip(columns, names, strict=True)])


def kind_of(column: pl.Series) -> Kind:
    if column.dtype in (pl.Date, pl.Datetime):
        return "date"
    return "number" if column.dtype.is_numeric() or column.dtype.is_temporal() else "category"


def as_numbers(column: pl.Series) -> Floats:
    """NaN where missing. A date is a year with a fraction, and a time is in seconds."""
    column = column.alias("")
    if column.dtype in (pl.Date, pl.Datetime):
        column = as_years(column)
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
    numbers = as_numbers(column)
    return pl.Series(numbers[~np.isnan(numbers)])


def is_whole(numbers: pl.Series) -> bool:
    return not np.modf(numbers.to_numpy())[0].any()


def written(value: float, like: pl.Series, digits: int = 4) -> str:
    """One of `as_numbers(like)`, as its owner would write it."""
    if kind_of(like) != "date":
        return number(value, digits)
    return str(as_dates(value, "D" if like.dtype == pl.Date else "s")).replace("T", " ")


def _why_left_out(column: pl.Series, values: pl.Series, table_width: int) -> str | None:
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
    elif kind_of(column) == "number" and distinct > n / 2 and is_whole(values):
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


def _histogram(numbers: Floats, column: pl.Series) -> tuple[Bar, ...]:
    values, counts = np.unique(numbers, return_counts=True)
    if len(values) <= BARS:
        pairs = zip(values.tolist(), counts.tolist(), strict=True)
        return tuple(Bar(written(x, column, 10), count, x, x) for x, count in pairs)
    edges = np.unique(2 * np.linspace(values[0] / 2, values[-1] / 2, BARS + 1))  # cannot overflow
    bins = np.searchsorted(edges[1:-1], values, side="right")
    totals = np.bincount(bins, counts, len(edges) - 1)
    ends = [(written(edge, column, 6), edge) for edge in edges.tolist()]
    return tuple(
        Bar(f"{start} to {end}", int(total), low, high)
        for ((start, low), (end, high)), total in zip(pairwise(ends), totals, strict=True)
    )
