"""A file's cells as text, each row with the number of the line that it came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from mllib.arrays import Bools, Ints
from mllib.tables.reading.limits import MARGIN, MAX_LINES, check_shape
from mllib.tables.words import TableError

BATCH = 200_000  # cells that are held as Python strings at one time
PADDING = " \t\r\n\0\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[pl.Series]
    """Text without its padding. An empty cell is null."""
    lines: Ints
    widths: Ints
    """How many fields each line had, empty ones included."""
    separator: str | None
    """None for a spreadsheet."""

    def __len__(self) -> int:
        return len(self.lines)

    def keep(self, rows: Bools) -> "Grid":
        if rows.all():
            return self
        mask = pl.Series(rows)
        columns = [column.filter(mask) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows], widths=self.widths[rows])

    def row(self, i: int) -> list[str | None]:
        return [column[int(i)] for column in self.columns]

    def head(self, rows: int) -> list[list[str | None]]:
        return [list(row) for row in zip(*(c.head(rows) for c in self.columns), strict=True)]

    def where(self, i: int) -> str:
        return f"{'line' if self.separator else 'row'} {self.lines[i]}"


def gather(records: Iterable[tuple[int, Sequence[str]]], separator: str | None) -> Grid:
    """Numbered rows of any lengths as columns. It stops as soon as they pass a limit."""
    cells = pl.Series([], dtype=pl.String)
    batch: list[str] = []
    lines: list[int] = []
    widths: list[int] = []
    widest = 0
    for line, record in records:
        if not any(record):
            if line > MAX_LINES:
                raise TableError(f"The file has more than the limit of {MAX_LINES:,} lines.")
            continue
        batch += record
        lines.append(line)
        widths.append(len(record))
        if len(batch) > BATCH or len(record) > widest:
            widest = max(widest, len(record))
            check_shape(len(lines), widest, MARGIN)
            cells.append(_tidy(batch))
            batch = []
    check_shape(len(lines), widest, MARGIN)
    cells = cells.append(_tidy([*batch, ""])).rechunk()  # short rows point at this last, empty cell
    counts = np.array(widths, dtype=np.intp)
    starts = counts.cumsum() - counts
    columns = [
        cells.gather(np.where(j < counts, starts + j, len(cells) - 1)) for j in range(widest)
    ]
    if cells.null_count() == len(cells):
        raise TableError("The file is empty.")
    return Grid(columns, np.array(lines), counts, separator)


def _tidy(cells: list[str]) -> pl.Series:
    text = pl.Series(cells, dtype=pl.String).str.strip_chars(PADDING)
    if not "".join(cells).isascii():
        # Labels that look the same are the same, however the accent or the space is stored.
        text = text.str.normalize("NFC").str.replace_all("\xa0", " ", literal=True)
    return text.set(text == "", None)
