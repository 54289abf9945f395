"""Find the table among a file's titles, blank lines, repeated headers, totals and footnotes."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from mllib.arrays import Bools, Ints
from mllib.tables.reading.grid import Grid
from mllib.tables.reading.header import Row, find_header, is_number, is_word, numeric_columns
from mllib.tables.reading.limits import MARGIN
from mllib.tables.reading.numbers import UNIT
from mllib.tables.words import TableError, listed, quote, unique_names

TOTAL = r"(grand |sub)?(totals?|totale|sum|summe|gesamt|合计|合計|итого)\s*:?"
AVERAGE = r"(average|mean)\s*:?"
FOOTNOTE = r"(?i)# |[*†©]|```|(notes?|sources?)\s*:|\(?\d+ rows"


def find_table(grid: Grid, header_line: int | None, notes: list[str]) -> Grid:
    """The rows of data alone, in named columns."""
    grid = grid.keep(_filled(grid) > 0)
    top = grid.head(MARGIN + 20)
    numeric = numeric_columns(top)
    if header_line is None:
        at, named = find_header(grid, top, numeric)
    elif header_line == 0 or header_line in grid.lines:
        at, named = int(np.searchsorted(grid.lines, header_line)), header_line > 0
    else:
        raise TableError(f"Line {header_line} is empty, so it is no header.", "header_line")
    header, width = [cell if named else None for cell in grid.row(at)], int(grid.widths[at])
    if not named:
        notes.append(f"Found no column names: {grid.where(at)} is read as the first row of data.")

    position = np.arange(len(grid))
    repeats = _rows_equal_to(grid, header, among=position > at)
    extras = {
        "above the header": position < at,
        "as a repeat of the header": repeats,
        "as units": (position == at + 1) & (named and _is_units(top[at + 1 : at + 2], numeric)),
        "as a note": _notes(grid, at, repeats, numeric),
    }
    for reason, rows in extras.items():
        _report(grid, rows, reason, notes)
    body = grid.keep(~np.any(list(extras.values()), axis=0) & (position >= at + named))
    while len(body) > 2 and _ends_in_total(body, numeric):
        last = np.arange(len(body)) == len(body) - 1
        _report(body, last, "as a summary of the rows above", notes)
        body = body.keep(~last)
    if len(body) == 0:
        raise TableError(f"The file has column names on {grid.where(at)}, but no rows of data.")
    if named and _has_row_names(body, header, width):
        header, width = [None, *header[:-1]], width + 1
    _check_widths(body, width, grid.where(at))
    return _name_columns(body, header, notes)


def _filled(grid: Grid) -> Ints:
    counts = np.full(len(grid), len(grid.columns), dtype=np.int32)
    for column in filter(pl.Series.has_nulls, grid.columns):
        counts -= column.is_null().to_numpy()
    return counts


def _is_units(rows: list[Row], numeric: list[int]) -> bool:
    """Words or dashes over the numbers, and nothing elsewhere: no record looks like that."""
    cells = {j: cell for row in rows for j, cell in enumerate(row) if cell not in (None, "-")}
    known = any(re.fullmatch(rf"{UNIT}|[(\[].+[)\]]", str(cell)) for cell in cells.values())
    return (known or len(cells) != 1) and all(j in numeric and is_word(c) for j, c in cells.items())


def _rows_equal_to(grid: Grid, row: Row, among: Bools) -> Bools:
    """In a single column, a value that equals the name is just a value."""
    pairs = [(column, cell) for column, cell in zip(grid.columns, row, strict=True) if cell]
    same = among & (len(pairs) > 1)
    for column, cell in pairs:
        if same.any():
            same &= column.eq_missing(cell).to_numpy()
    return same


def _notes(grid: Grid, at: int, repeats: Bools, numeric: list[int]) -> Bools:
    """Comment lines, titles above a repeated header, and remarks below the last row of data."""
    filled = _filled(grid)
    found = np.zeros(len(grid), dtype=bool)
    if filled[at] < 2 and filled[-1] < 2 and np.median(filled) < 2:
        return found
    j = next(j for j, cell in enumerate(grid.row(at)) if cell is not None or grid.separator)
    first, short = grid.columns[j], grid.widths < grid.widths[at]
    found |= short & first.str.starts_with("#").fill_null(False).to_numpy()
    found[:-1] |= repeats[1:] & (filled[:-1] == 1)
    gaps = np.diff(grid.lines, prepend=0) > 1
    gaps &= gaps.mean() < 0.5  # a double-spaced file sets nothing apart
    end = len(grid)
    for i in range(len(grid) - 1, max(at + 1, len(grid) - MARGIN), -1):
        marked = re.match(FOOTNOTE, first[i] or "") and (short[i] or filled[i] <= filled[at] / 2)
        lone = filled[i] == 1 and is_word(first[i]) and (first == first[i]).sum() == 1
        prose = short[i] and " " in (first[i] or "") and not any(map(is_number, grid.row(i)))
        if not (marked or lone or prose):
            break
        if (
            marked
            or gaps[i]
            or (j in numeric and is_word(first[i]))
            or (lone and short[i] and " " in first[i])
        ):
            end = i
    found[end:] = True
    found[: at + 1] = False
    return found


def _ends_in_total(body: Grid, numeric: list[int]) -> bool:
    """Whether the last row is one word such as "Total", found nowhere above, and numbers."""
    row = body.row(len(body) - 1)
    words = [j for j, cell in enumerate(row) if is_word(cell)]
    summary = f"(?i){TOTAL}|{AVERAGE}" if len(body) > 10 else f"(?i){TOTAL}"  # or else a grade
    return (
        bool(numeric)
        and len(words) == 1
        and not any(row[: words[0]])
        and bool(re.fullmatch(summary, str(row[words[0]])))
        and (body.columns[words[0]] == row[words[0]]).sum() == 1
    )


def _report(grid: Grid, rows: Bools, reason: str, notes: list[str]) -> None:
    if rows.any():
        first, more = int(rows.argmax()), int(rows.sum()) - 1
        text = quote(" ".join(filter(None, grid.row(first))))
        others = f" and {more} more" if more else ""
        notes.append(f"Skipped {grid.where(first)} ({text}){others} {reason}.")


def _has_row_names(body: Grid, header: Row, width: int) -> bool:
    """R writes no header field at all above its row names, which count from 1."""
    return (
        header[0] is not None
        and bool((body.widths == width + 1).all())
        and body.columns[width].null_count() < len(body)
        and body.columns[0].to_list() == [str(i + 1) for i in range(len(body))]
    )


def _check_widths(body: Grid, width: int, header_place: str) -> None:
    """A row with a field too many or too few would put values under the wrong names."""
    used = [j + 1 for j, column in enumerate(body.columns) if column.null_count() < len(body)]
    wrong = body.widths < min(width, max(used))
    for column in body.columns[width:]:
        wrong |= column.is_not_null().to_numpy()
    if wrong.any():
        i, more = int(wrong.argmax()), int(wrong.sum()) - 1
        advice = (
            "A separator is missing, or the line is cut short."
            if body.widths[i] < width
            else "A name is missing, or a value that holds the separator needs quotation marks."
        )
        raise TableError(
            f"There are {width} fields on {header_place}, but {body.widths[i]} on {body.where(i)}, "
            f"which starts {quote(' '.join(filter(None, body.row(i))))}. {advice}"
            + (f" {more:,} later lines do not fit either." if more else "")
        )


def _name_columns(body: Grid, header: Row, notes: list[str]) -> Grid:
    pairs = [
        (" ".join(name.split()) if name else None, column)
        for name, column in zip(header, body.columns, strict=True)
        if name or column.null_count() < len(body)
    ]
    name, first = pairs[0]
    if name in (None, "Unnamed: 0") and any(name for name, _ in pairs[1:]):
        numbers = first.cast(pl.UInt32, strict=False)
        if not numbers.has_nulls() and numbers.n_unique() == len(numbers):
            notes.append("Dropped the unnamed first column, which numbers the rows.")
            del pairs[0]
    wanted = [name or f"column_{j}" for j, (name, _) in enumerate(pairs, 1)]
    names = unique_names(wanted)
    if renamed := [new for new, old in zip(names, wanted, strict=True) if new != old]:
        notes.append(f"Repeated column names became {listed(renamed)}.")
    return replace(body, columns=[c.alias(n) for n, (_, c) in zip(names, pairs, strict=True)])
