"""A table's columns, as numbers or as labels."""

import time
from typing import Literal

import numpy as np
import polars as pl

from mllib.arrays import Data, Floats, Ints
from mllib.tables.convert import as_column, as_table
from mllib.tables.dates import as_dates, as_years
from mllib.tables.words import number, unique_names

Kind = Literal["number", "date", "category"]


def pick(table: Data, names: list[str]) -> pl.DataFrame:
    """The columns of exactly these names. `select` would take `*` and `^a.*$` for patterns."""
    columns = as_table(table)
    return pl.DataFrame([columns.get_column(name) for name in names])


def beside(table: pl.DataFrame, added: list[pl.Series]) -> pl.DataFrame:
    """The table with more columns, renamed where the table has taken their names."""
    columns = [*table, *added]
    names = unique_names(column.name for column in columns)
    return pl.DataFrame([column.alias(name) for column, name in zip(columns, names, strict=True)])


def kind_of(column: pl.Series) -> Kind:
    if column.dtype in (pl.Date, pl.Datetime):
        return "date"
    return "number" if column.dtype.is_numeric() or column.dtype.is_temporal() else "category"


def as_numbers(values: Data) -> Floats:
    """NaN where missing. A date is a year with a fraction, and a time is in seconds."""
    column = as_column(values).alias("")
    if column.dtype in (pl.Date, pl.Datetime):
        column = as_years(column)
    elif column.dtype.is_temporal():
        column = column.cast(pl.Duration("us")).dt.total_microseconds() / 1e6
    numbers = column.cast(pl.Float64).to_numpy()
    return np.where(np.isfinite(numbers), numbers, np.nan)


def as_text(values: Data) -> pl.Series:
    """Labels, in a series with no name that polars could take for a pattern."""
    column = as_column(values).alias("")
    return column.dt.to_string("iso") if column.dtype == pl.Duration else column.cast(pl.String)


def present(column: pl.Series) -> pl.Series:
    """The values that are not missing, as text or as floats."""
    if kind_of(column) == "category":
        return as_text(column).drop_nulls()
    numbers = as_numbers(column)
    return pl.Series(numbers[~np.isnan(numbers)])


def is_whole(numbers: pl.Series) -> bool:
    x = numbers.to_numpy()
    return bool((np.rint(x) == x).all())


def written(value: float, like: pl.Series, digits: int = 4) -> str:
    """One of `as_numbers(like)`, as its owner would write it."""
    if like.dtype == pl.Time and 0 <= value < 24 * 3600:
        return time.strftime("%H:%M:%S", time.gmtime(value))
    if kind_of(like) != "date":
        return number(value, digits)
    return str(as_dates(value, "D" if like.dtype == pl.Date else "s")).replace("T", " ")


def by_frequency(labels: pl.Series) -> pl.DataFrame:
    """Each label and its count, commonest first, and in alphabetical order among equals."""
    counts = labels.alias("label").value_counts()
    return counts.sort("count", "label", descending=[True, False], nulls_last=True)


def first_twins(columns: list[pl.Series]) -> Ints:
    """For each row, the position of the first row that has the same values in all the columns."""
    rows = pl.DataFrame([column.alias(str(j)) for j, column in enumerate(columns)])
    first = pl.col("row").min().over(rows.columns)
    return rows.with_row_index("row").select(first).to_series().to_numpy().astype(np.intp)
