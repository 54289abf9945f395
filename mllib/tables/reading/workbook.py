"""xlsx: from bytes to a grid of text, so that a sheet is judged as its CSV would be."""

import io
import re
import zipfile

import numpy as np
import polars as pl

from mllib.tables.reading.grid import Grid, gather
from mllib.tables.reading.limits import MARGIN, check_shape, check_unpacked
from mllib.tables.words import TableError, listed, quote

FILLED_CELL = r"<(?:\w+:)?c\s[^>]*[^/]>(?:<(?:\w+:)?v>\d+)?"


def read(data: bytes, sheet: str | None, notes: list[str]) -> Grid:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum  # CSV does without it

    try:
        _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in book.sheet_names:
            raise TableError(f"There is no sheet {quote(sheet)}, only {listed(shown)}.", "sheet")
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False)
            for name in ([sheet] if sheet else shown)
        ]
        areas = [(s.height - 1) * s.width for s in sheets]
        # The first sheet that is more than a cover page.
        chosen = next(s for s, area in zip(sheets, areas, strict=True) if area >= max(areas) / 5)
    except TableError:
        raise
    except Exception as error:  # zip, zlib and the XML reader each have errors of their own
        raise TableError(f"The workbook is damaged: {quote(error, 100)}.") from None
    if others := [name for name in shown if name != chosen.name]:
        notes.append(f"Read the sheet {quote(chosen.name)}, and not {listed(others)}.")
    rows = chosen.iter_rows() if chosen.height else []
    return gather(((i, list(map(_as_text, row))) for i, row in enumerate(rows, 1)), None)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text  # 1.234 is not 1234
    return str(value)


def _check_size(archive: zipfile.ZipFile) -> None:
    """Measure what the reader would build: a full rectangle a sheet, with each string copied.

    A few bytes can ask for a cell a million rows down, and the size that a sheet declares is
    often wrong, so the cells' own addresses are read.
    """
    names = archive.namelist()
    if "xl/workbook.xml" not in names:
        raise TableError(
            "The file is a zip archive, but no xlsx workbook. Unpack it, or save as xlsx."
        )
    check_unpacked(sum(entry.file_size for entry in archive.infolist()))
    strings = b"".join(archive.read(n) for n in names if n.lower().endswith("sharedstrings.xml"))
    lengths = np.diff([end.end() for end in re.finditer(rb"[/:]si>", strings)], prepend=0)
    cells = copied = 0
    for name in names:
        if "worksheets/" not in name or not name.endswith(".xml"):
            continue
        rows = columns = 0
        with archive.open(name) as xml:
            while block := xml.read(2**22):
                text = pl.Series([block.decode("latin-1")])
                tags = pl.Series(text.str.extract_all(FILLED_CELL)[0], dtype=pl.String)
                letters = tags.str.extract(r"""\sr=["']([A-Z]+)""").drop_nulls().unique()
                digits = tags.str.extract(r"""\sr=["'][A-Z]+(\d+)""").drop_nulls().cast(pl.Int64)
                rows = max(rows, int(digits.to_numpy().max(initial=0)))
                columns = max([columns, *map(_column_number, letters)])
                check_shape(rows, columns, MARGIN)
                shared = tags.str.extract(r"""t=["']s["'].*>(\d+)$""").drop_nulls()
                copied += int(lengths[shared.cast(pl.Int32).to_numpy()].sum(dtype=np.int64))
                check_unpacked(copied)
        cells += rows * columns
        check_unpacked(cells * 15)  # about what the cells of one table at the limit take


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
