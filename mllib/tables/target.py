"""The column to predict: which it is, whether it holds classes, and which rows have one."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import polars as pl

from mllib.arrays import Array, Bools, Data
from mllib.tables.columns import as_numbers, as_text, by_frequency, is_whole, kind_of, present
from mllib.tables.convert import as_column, as_table
from mllib.tables.times import is_time
from mllib.tables.words import TableError, listed, quote

Task = Literal["classification", "regression"]

MIN_ROWS = 15  # two in each fold, once the test set is taken
MIN_CLASS_ROWS = 3  # one to hold back, one to validate on, and one to learn from
MAX_CLASSES = 50
TARGET_NAMES = ("target", "label", "class", "outcome", "response", "species", "survived", "y")


def suggest_target(table: Data, usable: Sequence[str]) -> str | None:
    """A column that is named like a target, or else the last that could be one."""
    frame = as_table(table)
    named = [name for name in usable if name.casefold() in TARGET_NAMES]
    for name in [*named, *reversed(usable)] if len(usable) > 1 else []:
        column = frame.get_column(name)
        values = present(column)
        # Rows are left blank to be predicted, but only a name says so of most of them.
        enough = min(MIN_ROWS, len(column) / 2) if name in named else len(column) / 2
        if len(values) < enough or values.n_unique() < 2:
            continue
        if name not in named and (column.dtype.is_temporal() or is_time(column)):
            continue
        counts = by_frequency(values)["count"] if kind_of(column) == "category" else None
        if counts is None or (len(counts) <= MAX_CLASSES and counts[1] >= MIN_CLASS_ROWS):
            return name
    return None


def infer_task(column: Data) -> Task:
    """Classes are words, any two values, or up to ten whole numbers that keep recurring."""
    values = present(target := as_column(column))
    if kind_of(target) == "category" or values.n_unique() <= 2:
        return "classification"
    few = values.n_unique() <= min(10, len(values) / 5)
    return "classification" if few and is_whole(values) else "regression"


def target_values(column: pl.Series, task: Task) -> tuple[Array, Bools]:
    """The target in every row, and whether the row has one. Classes are integers or text."""
    if kind_of(column) == "category":
        if task == "regression":
            raise TableError(
                f"{quote(column.name)} holds labels, so it needs classification.", "task"
            )
        known = as_text(column).is_not_null().to_numpy()
    else:
        numbers = as_numbers(column)
        known = ~np.isnan(numbers)
        if task == "regression":
            return numbers, known
        if column.dtype.is_numeric() and (numbers[known] % 1 == 0).all():
            whole = column.alias("").cast(pl.Int64, strict=False)
            if whole.null_count() == (~known).sum():
                return whole.fill_null(0).to_numpy(), known
    # Objects, because fixed-width text would give every row the size of the longest label.
    return as_text(column).fill_null("").to_numpy(), known


def in_rare_class(labels: Array, target: pl.Series, notes: list[str]) -> Bools:
    series = pl.Series(labels.tolist())
    counts = by_frequency(series)
    rare = counts.filter(pl.col("count") < MIN_CLASS_ROWS)["label"]
    rows, kept = series.is_in(rare.implode()).to_numpy(), len(counts) - len(rare)
    if kept > MAX_CLASSES or rows.sum() > len(rows) / 2:
        raise TableError(
            f"{quote(target.name)} has {len(counts):,} different values in {len(rows):,} rows: too "
            f"many to be classes (at most {MAX_CLASSES}, of {MIN_CLASS_ROWS} rows or more each). "
            f"Choose {'regression, or ' * (kind_of(target) != 'category')}another target.",
            "task",
        )
    if kept == 1 and len(rare):
        raise TableError(
            f"Only one class of {quote(target.name)} has {MIN_CLASS_ROWS} rows or more."
        )
    if len(rare):
        notes.append(
            f"Rows set aside because their class has fewer than {MIN_CLASS_ROWS}: "
            f"{rows.sum():,} ({listed(rare.to_list())})."
        )
    return rows
