"""CSV and its relatives: from bytes to a grid of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import chardet

from mllib.tables.reading.grid import Grid, gather
from mllib.tables.reading.limits import TableError
from mllib.tables.reading.numbers import NUMBER_LIKE

# In order of preference: text is full of commas, but has tabs and semicolons only on purpose.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

# What spreadsheets save. Shift-JIS and Big5 are left to the `encoding` option: a French file
# with a few accents is valid in both, and would be taken for them.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "gb18030", "cp949"),
)


def read(data: bytes, encoding: str | None, separator: str | None, notes: list[str]) -> Grid:
    text = _decode(data, encoding, notes)
    if not re.search(r'[^\s,;|"]', text):
        raise TableError("The file is empty.")
    if re.match(r'\s*(\[\s*[\[{]|\{\s*"|<[!?]|<html|<table)', text, re.IGNORECASE):
        raise TableError("The file holds JSON, HTML or XML. Save the table as CSV or xlsx.")
    if hint := re.match(r'"?sep=([\t;|,])"?[\t;|,]*(?=[\r\n])', text):  # Excel's convention
        text, separator = text[hint.end() :], separator or hint[1]
    separator = separator or _find_separator(text[:500_000])
    if separator is None:  # one column: split at a character that text does not hold
        return gather(_records(text, "\x1f", notes), "\x1f")
    if separator != ",":
        notes.append(f"Values are separated by {SEPARATORS[separator]}.")
    return gather(_records(text, separator, notes), separator)


def _decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    name = encoding or chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, no_match_encoding=None
    ).get("encoding")
    if name is None:
        raise TableError(
            "The file is not text in a known encoding, nor xlsx or Parquet. Save it as UTF-8 CSV.",
            "encoding",
        )
    try:
        text = data.decode(name)
    except (UnicodeError, LookupError) as error:
        raise TableError(f"The file cannot be read as {name}: {error}.", "encoding") from None
    if encoding is None and not name.lower().startswith(("utf", "ascii")):
        notes.append(
            f"The text is not Unicode, and was read as {name}. If letters look wrong, "
            "choose the encoding or save the file as UTF-8."
        )
    return text.removeprefix("\ufeff")


def _records(text: str, separator: str, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each record, with the line on which it starts."""
    if '" ' in text and separator != " ":  # padding between a closing quote and the separator
        text = re.sub(rf'"(?<!"") +(?=[{separator}\r\n]|\Z)', '"', text)
    source = io.StringIO(text, newline=None)
    lines = map(str.strip, source) if separator == " " else source
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line, told = 1, False
    try:
        for record in reader:
            if reader.line_num > line and not told:
                notes.append(f"A quoted value runs from line {line} to line {reader.line_num}.")
                told = True
            yield line, record
            line = reader.line_num + 1
    except csv.Error:
        raise TableError(
            f"A value on line {line} opens a quotation mark and does not close it at its end, "
            f"or is longer than {csv.field_size_limit():,} characters."
        ) from None


def _find_separator(sample: str) -> str | None:
    """The separator that cuts the most lines into equally many clean pieces."""
    rows = {separator: _first_rows(sample, separator) for separator in SEPARATORS}
    spaced, whole = rows.pop(" "), _first_rows(sample, "\x1f")
    scores = {separator: _regularity(cut) for separator, cut in rows.items()}
    best = max(scores, key=scores.__getitem__)
    if scores[best] == 0:
        cells = [cell for row in spaced[1:] for cell in row]
        numbers = sum(bool(re.fullmatch(NUMBER_LIKE, cell)) for cell in cells)
        regular = len({len(row) for row in spaced}) == 1 and len(spaced[0]) > 1
        return " " if regular and numbers > len(cells) / 2 else None
    lone_name = len(whole) > 1 and len(rows[best][0]) == 1
    if lone_name and all(re.fullmatch(NUMBER_LIKE, row[0].strip()) for row in whole[1:]):
        return None  # one column of numbers such as 1,5
    return best


def _first_rows(sample: str, separator: str) -> list[list[str]]:
    rows = []
    with suppress(TableError):  # the wrong separator trips over quotes; the sample may end in one
        for _, row in islice(_records(sample, separator, []), 200):
            if "".join(row).strip():
                rows.append(row)
    return rows


def _regularity(rows: list[list[str]]) -> float:
    """The rows of the commonest width, counted up to twice if no separator is left in them."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (widths.total() < len(rows) / 3 and len(rows[0]) == 1):
        return 0
    width, count = widths.most_common(1)[0]
    cells = [cell.strip() for row in rows if len(row) == width for cell in row[:20]]
    clean = sum(not re.search("[\t;|,]", c) or bool(re.fullmatch(NUMBER_LIKE, c)) for c in cells)
    return count * (1 + clean / len(cells))
