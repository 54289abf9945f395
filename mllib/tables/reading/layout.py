"""Find the table among a file's titles, blank lines, repeated headers, totals and footnotes."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from mllib.arrays import Bools, Ints
from mllib.tables.reading.grid import Grid
from mllib.tables.reading.limits import MARGIN
from mllib.tables.reading.numbers import NUMBER_LIKE, UNIT
from mllib.tables.reading.values import NO_NUMBER
from mllib.tables.words import TableError, listed, quote, unique_names

TOTAL = r"(grand |sub)?(totals?|totale|sum|summe|gesamt|合计|合計|итого)\s*:?"
AVERAGE = r"(average|mean)\s*:?"
FOOTNOTE = r"(?i)# |[*†©]|```|(notes?|sources?)\s*:|\(?\d+ rows"
YEAR = r"(19|20)\d\d([-/].*)?"
NUMBER_OR_DATE = re.compile(NUMBER_LIKE + r"|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T].*)?")

Row = list[str | None]


def find_table(grid: Grid, header_line: int | None, notes: list[str]) -> Grid:
    """The rows of data alone, in named columns."""
    grid = grid.keep(_filled(grid) > 0)
    top = grid.head(MARGIN + 20)
    numeric = _numeric_columns(top)
    if header_line is None:
        at, named = _find_header(grid, top, numeric)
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


def _is_number(cell: str | None) -> bool:
    return cell is not None and bool(NUMBER_OR_DATE.fullmatch(cell))


def _is_word(cell: str | None) -> bool:
    return cell is not None and not _is_number(cell) and cell.lower() not in NO_NUMBER


def _numeric_columns(top: list[Row]) -> list[int]:
    """The columns that hold mostly numbers or dates, once past any titles."""
    columns = zip(*top[len(top) // 2 :], strict=True)
    return [
        j
        for j, cells in enumerate(columns)
        if sum(map(_is_number, cells)) > sum(map(_is_word, cells))
    ]


def _find_header(grid: Grid, top: list[Row], numeric: list[int]) -> tuple[int, bool]:
    """The row at which the table starts, and whether that row holds names."""
    filled = [len(row) - row.count(None) for row in top]
    usual = sorted(filled)[len(filled) * 2 // 3]
    wide = [
        i
        for i, row in enumerate(top)
        if (filled[i] > usual / 2 or (usual == 2 and row[0] is None and grid.separator))
        and not (str(row[0]).startswith("# ") and grid.widths[i] != grid.widths[len(top) // 2])
    ] or [0]

    def wordy(i: int) -> bool:
        cells = [top[i][j] for j in numeric]
        return sum(map(_is_word, cells)) > sum(map(_is_number, cells))

    def is_data(i: int) -> bool:
        return not wordy(i) and filled[i] >= min(usual, 3) and not str(top[i][0]).endswith(":")

    def merit(i: int) -> tuple[bool, int, bool]:
        """Export details end in colons, group names repeat, and a gap parts titles from table."""
        gap_below = grid.lines[candidates[-1]] - grid.lines[i] > candidates[-1] - i
        return not str(top[i][0]).endswith(":"), len(set(top[i]) - {None}), not gap_below

    # Rows that could be the header: those above the first two successive rows of data.
    start = next((a for a, b in pairwise(wide) if is_data(a) and is_data(b)), wide[-1])
    if candidates := [i for i in wide if i <= start and wordy(i)]:
        return max(candidates, key=merit), True
    if not numeric:  # nothing but words: the first row that is about as wide as the table
        return next((i for i in wide if filled[i] >= usual - (top[i][0] is None)), wide[0]), True
    at = wide[0]
    if at > 0 and wordy(at - 1) and (filled[at - 1] > 1 or top[at - 1][0] is None):
        return at - 1, True  # a header that leaves most columns unnamed
    return at, len(grid) == 1 or _numbers_are_names(grid, at, numeric)


def _numbers_are_names(grid: Grid, at: int, numeric: list[int]) -> bool:
    """Whether a first row such as `country, 2019, 2020` or `0, 1, 2` is a header after all."""
    row = grid.row(at)
    if any(_is_word(row[j]) for j in numeric):
        return True
    for j, column in enumerate(grid.columns):
        if j not in numeric and _is_word(row[j]) and column.n_unique() <= len(column) / 2:
            return bool((column == row[j]).sum() == 1)  # a label would come again
    cells = [str(cell) for cell in row if _is_number(cell)]
    below = [str(cell) for cell in grid.row(len(grid) - 1) if _is_number(cell)]
    if cells and all(re.fullmatch(YEAR, cell) for cell in cells):
        return not all(re.fullmatch(YEAR, cell) for cell in below)
    if len(cells) > 1 and cells == [str(j) for j in range(len(cells))]:
        return len(cells) > 2 or not all(cell.isdigit() for cell in below)
    if any(map(_is_word, row)):
        raise TableError(
            f"Cannot tell whether {grid.where(at)} ({listed(list(filter(None, row)))}) holds "
            f"column names or data. Choose {grid.lines[at]} as the header's line, or 0 for none.",
            "header_line",
        )
    return False


def _is_units(rows: list[Row], numeric: list[int]) -> bool:
    """Words or dashes over the numbers, and nothing elsewhere: no record looks like that."""
    cells = {j: cell for row in rows for j, cell in enumerate(row) if cell not in (None, "-")}
    known = any(re.fullmatch(rf"{UNIT}|[(\[].+[)\]]", str(cell)) for cell in cells.values())
    return (known or len(cells) != 1) and all(
        j in numeric and _is_word(c) for j, c in cells.items()
    )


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
        lone = filled[i] == 1 and _is_word(first[i]) and (first == first[i]).sum() == 1
        prose = short[i] and " " in (first[i] or "") and not any(map(_is_number, grid.row(i)))
        if not (marked or lone or prose):
            break
        if (
            marked
            or gaps[i]
            or (j in numeric and _is_word(first[i]))
            or (lone and short[i] and " " in first[i])
        ):
            end = i
    found[end:] = True
    found[: at + 1] = False
    return found


def _ends_in_total(body: Grid, numeric: list[int]) -> bool:
    """Whether the last row is one word such as "Total", found nowhere above, and numbers."""
    row = body.row(len(body) - 1)
    words = [j for j, cell in enumerate(row) if _is_word(cell)]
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
