"""Decide what each column of text holds, from all of its rows."""

from collections import defaultdict

import polars as pl

from mllib.tables.reading.grid import Grid
from mllib.tables.reading.numbers import Numbers, read_numbers
from mllib.tables.words import TableError, listed, quote

MISSING = ("NA", "N/A", "n/a", "N/a", "#N/A", "<NA>", "?", "NaN", "nan", "NULL", "null", "\\N")
NO_NUMBER = (
    *(word.lower() for word in MISSING),
    *("none", "nil", "missing", "n.a.", "n.d.", "nat", "-", "--", "–", "—", ".", "..", "..."),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
)
"""Missing among numbers and dates. Among words, "None" and "-" may be real answers."""

PLAIN_NUMBER = r"^-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?$"

DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y")
DAYS_IN_WORDS = ("%d %B %Y", "%d-%b-%Y", "%B %d, %Y")
TIMES = (" %H:%M:%S%.f", "T%H:%M:%S%.f", " %H:%M", "T%H:%M", "T%H:%M:%S%.f%#z", " %H:%M:%S%.f%#z")

Remarks = defaultdict[str, list[str]]
"""The columns that each remark applies to."""


def typed_columns(
    body: Grid, decimal: str | None, stray: str | None, notes: list[str]
) -> list[pl.Series]:
    remarks: Remarks = defaultdict(list)
    # polars takes a name such as ^a.*$ for a pattern, so each starts with a space meanwhile.
    texts = [column.alias(f" {column.name}") for column in body.columns]
    columns = [_typed(text, body, stray, remarks) for text in texts]
    # A column that can be read only one way shows which decimal mark the file uses.
    marks = {c.mark for c in columns if isinstance(c, Numbers) and not c.fits_both}
    result = [
        _settle(column, text, body, decimal, marks, remarks)
        if isinstance(column, Numbers)
        else column
        for column, text in zip(columns, texts, strict=True)
    ]
    notes += [f"{remark} in {listed(names)}." for remark, names in remarks.items()]
    return [new.alias(old.name) for new, old in zip(result, body.columns, strict=True)]


def _typed(text: pl.Series, body: Grid, stray: str | None, remarks: Remarks) -> pl.Series | Numbers:
    if text.null_count() < len(text) and text.str.contains(PLAIN_NUMBER).all():
        return read_numbers(text)  # most columns, which need none of the questions below
    short = text.filter(text.str.len_bytes() <= 8).unique()
    blanks = short.filter(short.str.to_lowercase().is_in(NO_NUMBER)).sort().to_list()
    values, typed = _without(text, blanks), None
    if values.null_count() < len(values):
        typed = _booleans(values)
        if typed is None:
            typed = _dates(values, remarks)
    result = _numbers(values, body, stray, remarks) if typed is None else typed
    if result is None:
        blanks = [word for word in blanks if word in MISSING]
        result = _without(text, blanks)
        _remark_on_spelling(result, remarks)
    if blanks:
        remarks[f"Read {listed(blanks)} as missing"].append(text.name)
    return result


def _without(text: pl.Series, words: list[str]) -> pl.Series:
    return text.replace(words, [None] * len(words)) if words else text


def _booleans(values: pl.Series) -> pl.Series | None:
    if values.drop_nulls()[0].lower() not in ("true", "false"):
        return None
    lower = values.str.to_lowercase()
    return lower == "true" if lower.drop_nulls().is_in(["true", "false"]).all() else None


def _dates(values: pl.Series, remarks: Remarks) -> pl.Series | None:
    """Dates, if all the formats that fit every row agree. Otherwise the text loses nothing."""
    first = values.drop_nulls().head(1)
    if not first.str.contains(r"^(\d{4}[-/]\d|\w{1,9}[-/. ]\w{1,9},?[-/. ]\d{4})").all():
        return None
    readings = []
    for form in (day + time for day in DAYS + DAYS_IN_WORDS for time in ("", *TIMES)):
        kind = pl.Datetime("us") if "%H" in form else pl.Date()
        if not first.str.strptime(kind, form, strict=False).has_nulls():
            dates = values.str.strptime(kind, form, strict=False)
            if dates.null_count() == values.null_count():
                readings.append(dates)
    if not readings or not values.str.contains(r"\d{4}").all():
        return None
    if not all(readings[0].equals(other) for other in readings):
        remarks["Day and month cannot be told apart, so dates stay text"].append(values.name)
        return None
    dates = readings[0]
    if dates.dtype == pl.Datetime and (dates.dt.truncate("1d") == dates).all():
        return dates.dt.date()
    return dates


def _numbers(values: pl.Series, body: Grid, stray: str | None, remarks: Remarks) -> Numbers | None:
    present = len(values) - values.null_count()
    if values.str.contains(r"\d|^[-+]?[iI]nf").sum() <= present / 2:
        return None
    long = values.str.contains(r"^\d{19,}$").any() and not values.str.contains(r"[.,]\d").any()
    if long or values.str.contains(r"^[-+]?0\d+$").any():
        remarks["Kept digits as labels, for their leading zeros or length,"].append(values.name)
        return None
    numbers = read_numbers(values)
    best = numbers.by_mark[numbers.mark]
    odd = best.is_null() & values.is_not_null()
    if not odd.any():
        return numbers
    count, i = int(odd.sum()), int(odd.arg_true()[0])
    example = f"{quote(values[i])} on {body.where(i)}"
    unreadable = (numbers.by_mark["."].is_null() & numbers.by_mark[","].is_null() & odd).any()
    # Grades 0, 1, 2 and 3+ are labels. A measurement with a few words in it is a mistake.
    measured = best.dtype.is_float() or best.n_unique() > 12 or count == 1
    if unreadable and not (measured and count <= max(1, present / 10) and present > 2):
        stray = "text"
    if stray is None:
        cause = "is not a number" if unreadable else "has the other decimal mark"
        raise TableError(
            f"Column {quote(values.name)} holds numbers, but {example} {cause}"
            + (f" ({count:,} values in all)" if count > 1 else "")
            + ". Correct it, or choose to read stray values as missing, or their columns as text.",
            "stray",
        )
    if stray == "missing":
        remarks[f"Read {count:,} stray values as missing, first {example},"].append(values.name)
        return numbers
    if count < present / 2:
        remarks[f"Kept numbers as text, beside values such as {example},"].append(values.name)
    return None


def _settle(
    numbers: Numbers,
    text: pl.Series,
    body: Grid,
    decimal: str | None,
    marks: set[str],
    remarks: Remarks,
) -> pl.Series:
    """The column under its decimal mark. Where both fit, the rest of the file must decide."""
    mark = numbers.mark
    if numbers.fits_both and numbers.disputed.any():
        i = int(numbers.disputed.arg_true()[0])
        if decimal or len(marks) == 1:
            mark = decimal or next(iter(marks))
        elif marks or "," in text[i] or body.separator == ";":
            raise TableError(
                f"{quote(text[i])} on {body.where(i)}, in column {quote(text.name)}, could be "
                f"{numbers.by_mark['.'][i]} or {numbers.by_mark[','][i]}. Choose the decimal mark.",
                "decimal",
            )
    if mark == "," and text.str.contains(",", literal=True).any():
        remarks["Read commas as decimal marks"].append(text.name)
    other, name = (",", "commas") if mark == "." else (".", "points")
    if text.str.contains(other, literal=True).any():
        remarks[f"Read {name} as thousands separators"].append(text.name)
    if numbers.unit:
        remarks[f"Dropped the unit {quote(numbers.unit)}"].append(text.name)
    return numbers.by_mark[mark]


def _remark_on_spelling(text: pl.Series, remarks: Remarks) -> None:
    """Only the owner knows whether "Male" and "male." are one label, so they are pointed out."""
    labels = text.drop_nulls().unique()
    if 1 < len(labels) <= 1000:
        keys = labels.str.normalize("NFKC").str.to_lowercase().str.strip_chars(".")
        if (twins := keys.is_duplicated()).any():
            alike = labels.filter(keys == keys.filter(twins).min()).sort().to_list()
            remarks[f"{listed(alike)} look alike, but stay different labels"].append(text.name)
