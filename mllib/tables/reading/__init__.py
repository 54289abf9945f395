"""From a file, as people really save them, to a typed table.

A format's module gives a `Grid` of text. `header` and `layout` find the table in it, and `values`
and `numbers` decide what each column holds. Parquet has names and types, and skips all that.
"""

import os
from dataclasses import dataclass

import polars as pl

from mllib.tables.reading import delimited, parquet, workbook
from mllib.tables.reading.layout import find_table
from mllib.tables.reading.limits import MAX_BYTES, check_bytes, check_shape
from mllib.tables.reading.values import typed_columns
from mllib.tables.words import TableError
from mllib.validation import check_choice, check_int

Source = bytes | bytearray | memoryview | str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Reading:
    table: pl.DataFrame
    notes: tuple[str, ...]
    """What was done to get the table. They quote the file, so show them as plain text."""


def read_table(path_or_bytes: Source, **options: str | int | None) -> pl.DataFrame:
    """The table in a CSV, TSV, xlsx or Parquet file. The options are `read_with_notes`'s."""
    return read_with_notes(path_or_bytes, **options).table  # type: ignore[arg-type]


def read_with_notes(
    path_or_bytes: Source,
    *,
    decimal: str | None = None,
    stray: str | None = None,
    header_line: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Reading:
    """The table and how it was read, or a `TableError` that names the cause and the line.

    `decimal` ("." or ",") settles numbers such as 1,234. `stray` says what a few words in a
    column of numbers are: "missing", or a sign that the column is "text". `header_line` is the
    line that holds the column names, or 0 for none. What is None is worked out from the file.
    """
    check_choice("decimal", decimal, (None, ".", ","))
    check_choice("stray", stray, (None, "missing", "text"))
    check_choice("separator", separator, (None, *delimited.SEPARATORS))
    if header_line is not None:
        check_int("header_line", header_line, 0)
    data, notes = _load(path_or_bytes), list[str]()
    if data.startswith(b"\x1f\x8b"):
        raise TableError(
            "The file is compressed with gzip. Unpack it, and choose the table inside."
        )
    if data.startswith(b"PAR1\x15") or data[:4] == data[-4:] == b"PAR1":
        return Reading(parquet.read(data, notes), tuple(notes))
    if data.startswith(b"PK\x03\x04"):
        grid = workbook.read(data, sheet, notes)
    else:
        grid = delimited.read(data, encoding, separator, notes)
    body = find_table(grid, header_line, notes)
    check_shape(len(body), len(body.columns))
    return Reading(pl.DataFrame(typed_columns(body, decimal, stray, notes)), tuple(notes))


def _load(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            check_bytes(os.fstat(file.fileno()).st_size)
            source = file.read(MAX_BYTES + 1)
    elif not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(f"Pass a path or bytes, not {type(source).__name__}.")
    check_bytes(len(source))
    return bytes(source)
