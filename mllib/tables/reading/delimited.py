"""CSV and its relatives: from bytes to a grid of text."""

import csv
import io
import re
from collections.abc import Iterator

import chardet
import clevercsv

from mllib.tables.reading.grid import Grid, gather
from mllib.tables.reading.numbers import NUMBER_LIKE
from mllib.tables.words import TableError

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
SAMPLE_CHARACTERS = 20_000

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
    separator = separator or _find_separator(text)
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
            "The file is not text in a known encoding, nor xlsx or Parquet. If it is compressed, "
            "unpack it. If it is a PDF, an old .xls or has a password, save it as CSV or xlsx.",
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


def _find_separator(text: str) -> str | None:
    """CleverCSV's choice for the first lines, or None for a file of one column."""
    first, *others = lines = _first_lines(text)
    if not re.search("[\t;|,]", first) and all(_is_number(line) for line in others):
        return None  # numbers such as 1,5
    sample = "\n".join(lines).replace("\0", "")
    dialect = clevercsv.Detector().detect(sample, delimiters=_likely_separators(lines))
    separator = dialect.delimiter if dialect else None
    words = " ".join(others).split()
    if separator == " " and sum(map(_is_number, words)) <= len(words) / 2:
        return None  # spaces part numbers, but not words
    return separator or None


def _likely_separators(lines: list[str]) -> list[str]:
    """The signs on most lines. Commas turn up in names and numbers, so they give way in a tie."""
    bare = [re.sub(r'"[^"]*"|(?<=,)\t|\t(?=,)', "", line).strip() for line in lines]
    having = {sign: sum(sign in line for line in bare) for sign in "\t;|,"}
    common = [sign for sign in having if having[sign] > len(lines) / 2]
    rivals = [sign for sign in common if sign != "," and having[sign] >= having[","]]
    return rivals or common or list(SEPARATORS)


def _first_lines(text: str) -> list[str]:
    """Whole lines that are not blank: a few if they are long, and otherwise up to 200."""
    lines, size = list[str](), 0
    for line in re.finditer(r"[^\r\n]+", text):
        if not line[0].isspace():
            # CleverCSV's time grows with the square of a word's length.
            lines.append(re.sub(r'([^\s,;|"]{60})[^\s,;|"]+', r"\1", line[0][:SAMPLE_CHARACTERS]))
            size += len(lines[-1])
        if len(lines) == 200 or (len(lines) >= 5 and size > SAMPLE_CHARACTERS):
            break
    return lines


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(NUMBER_LIKE, text.strip()))
