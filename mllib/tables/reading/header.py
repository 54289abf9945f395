"""Which line of a file holds the column names: the one with words where numbers lie below."""

import re
from itertools import pairwise

from mllib.tables.reading.grid import Grid
from mllib.tables.reading.numbers import NUMBER_LIKE
from mllib.tables.reading.values import NO_NUMBER
from mllib.tables.words import TableError, listed

YEAR = r"(19|20)\d\d([-/].*)?"
NUMBER_OR_DATE = re.compile(NUMBER_LIKE + r"|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T].*)?")

Row = list[str | None]


def is_number(cell: str | None) -> bool:
    return cell is not None and bool(NUMBER_OR_DATE.fullmatch(cell))


def is_word(cell: str | None) -> bool:
    return cell is not None and not is_number(cell) and cell.lower() not in NO_NUMBER


def numeric_columns(top: list[Row]) -> list[int]:
    """The columns that hold mostly numbers or dates, once past any titles."""
    columns = zip(*top[len(top) // 2 :], strict=True)
    return [
        j
        for j, cells in enumerate(columns)
        if sum(map(is_number, cells)) > sum(map(is_word, cells))
    ]


def find_header(grid: Grid, top: list[Row], numeric: list[int]) -> tuple[int, bool]:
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
        return sum(map(is_word, cells)) > sum(map(is_number, cells))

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
    if any(is_word(row[j]) for j in numeric):
        return True
    for j, column in enumerate(grid.columns):
        if j not in numeric and is_word(row[j]) and column.n_unique() <= len(column) / 2:
            return bool((column == row[j]).sum() == 1)  # a label would come again
    cells = [str(cell) for cell in row if is_number(cell)]
    below = [str(cell) for cell in grid.row(len(grid) - 1) if is_number(cell)]
    if cells and all(re.fullmatch(YEAR, cell) for cell in cells):
        return not all(re.fullmatch(YEAR, cell) for cell in below)
    if len(cells) > 1 and cells == [str(j) for j in range(len(cells))]:
        return len(cells) > 2 or not all(cell.isdigit() for cell in below)
    if any(map(is_word, row)):
        raise TableError(
            f"Cannot tell whether {grid.where(at)} ({listed(list(filter(None, row)))}) holds "
            f"column names or data. Choose {grid.lines[at]} as the header's line, or 0 for none.",
            "header_line",
        )
    return False
