"""The workbench's controls: the upload, menus of columns, notes and downloads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import marimo as mo
import polars as pl

from mllib import tables
from mllib.datasets import PENGUINS_CSV
from mllib.lesson.controls import Menu, Presets, token
from mllib.lesson.download import Download
from mllib.lesson.page import Page
from mllib.lesson.source import fold
from mllib.tables import ColumnProfile, Study, TableError
from mllib.tables.reading.delimited import SEPARATORS
from mllib.tables.reading.limits import MAX_BYTES
from mllib.tables.words import numbered, short

ENCODINGS = (
    *("utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp1257", "cp874", "mac-roman", "koi8-r", "gb18030", "big5", "shift-jis", "euc-jp", "cp949"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """A file that has been read."""

    name: str
    options: Mapping[str, Any]
    table: pl.DataFrame
    notes: tuple[str, ...]
    columns: Sequence[ColumnProfile]
    is_example: bool = False

    @classmethod
    def read(cls, name: str, data: bytes, options: Mapping[str, Any]) -> "Source":
        given = {option: value for option, value in options.items() if value not in (None, "")}
        reading = tables.read_with_notes(data, **given)
        return cls(name, given, reading.table, reading.notes, tables.profile(reading.table))

    @classmethod
    def example(cls) -> "Source":
        table = tables.read_table(PENGUINS_CSV.read_bytes())
        return cls("penguins.csv", {}, table, (), tables.profile(table), is_example=True)

    @property
    def usable(self) -> list[str]:
        return [column.name for column in self.columns if column.left_out is None]


@dataclass(frozen=True)
class Unlinked(Presets):
    """A place in a figure's toolbar for elements that no share link records."""

    buttons: Mapping[str, Any] = field(default_factory=dict, init=False)
    elements: Sequence[mo.Html | Download]
    wide: bool = False

    def html(self) -> str:
        caption = f"<div class='ml-caption'>{escape(self.label)}</div>" if self.label else ""
        row = "".join(element.text for element in self.elements)
        if not self.wide:
            row = f"<div style='display: flex; flex-wrap: wrap; gap: 6px'>{row}</div>"
        return f"<div class='ml-control{' ml-presets' * (not self.wide)}'>{caption}{row}</div>"


def file_button() -> mo.ui.file:
    """It takes any name of file, since the reader goes by the contents."""
    return mo.ui.file(label="Upload a file", max_size=MAX_BYTES)


def reading_options() -> mo.ui.dictionary:
    """A control for each argument of `read_table`, none of them set."""

    def menu(label: str, options: Mapping[str, Any]) -> mo.ui.dropdown:
        return mo.ui.dropdown({"automatic": None, **options}, "automatic", label=label)

    controls: dict[str, Any] = {
        "decimal": menu("Decimal mark", {"point: 1,234.5": ".", "comma: 1.234,5": ","}),
        "stray": menu("Words among numbers", {"are missing": "missing", "make it text": "text"}),
        "header_line": menu(
            "Names are on", {"no line": 0} | {f"line {n}": n for n in range(1, 101)}
        ),
        "separator": menu("Separator", {name: sign for sign, name in SEPARATORS.items()}),
        "encoding": menu("Encoding", {name: name for name in ENCODINGS}),
        "sheet": mo.ui.text(placeholder="automatic", label="Sheet"),
    }
    return mo.ui.dictionary(controls)


def upload_bar(page: Page, upload: mo.ui.file) -> mo.Html:
    if not page.runner.visitor:
        return notes(["To use a file of your own, run: mllib run workbench"])
    return side_by_side(
        upload, _aside(f"CSV, TSV, xlsx or Parquet. {tables.LIMITS} Nothing is saved.")
    )


def reading_report(source: Source, options: mo.ui.dictionary) -> mo.Html:
    shape = f"{source.table.height:,} rows and {source.table.width:,} columns"
    return notes([f"Read {short(source.name, 80)}: {shape}.", *source.notes], _option_fold(options))


def refusal(name: str, error: TableError, options: mo.ui.dictionary) -> mo.Html:
    """Why a file was not read, with the control that would settle it."""
    remedy = options[error.option].text if error.option in options.elements else ""
    message = f"{short(name, 80)} was not read, so the results below are unchanged. {error}"
    return notes(
        [message], f"<div class='ml-remedy'>{remedy}</div>{_option_fold(options)}", "alert"
    )


def notes(texts: Iterable[str], after: str = "", role: str = "status") -> mo.Html:
    """Sentences that may quote the visitor's file, as text and nothing more."""
    lines = "".join(f"<p class='ml-note'>{escape(short(text, 600))}</p>" for text in texts)
    return mo.Html(f"<div role='{role}'>{lines}</div>{after}")


def study_notes(study: Study) -> mo.Html:
    """What was set aside. The switch for the full fit shows only where there is a sample."""
    sampled = len(study.rows(False)) < len(study.rows(True))
    texts = study.problem.notes if study.is_supervised else ()
    return notes(texts, hidden([] if sampled else ["full"]).text)


def side_by_side(*items: object) -> mo.Html:
    return mo.hstack(items, justify="start", align="center", wrap=True, gap=1)


def hidden(names: Iterable[str]) -> mo.Html:
    """Hide controls that do not apply. Their figure stays mounted, and they keep their values."""
    rules = "".join(f"[data-control={name}] {{ display: none !important; }}" for name in names)
    return mo.Html(f"<style>{rules}</style>")


def column_menu(
    page: Page,
    name: str,
    label: str,
    source: Source,
    among: Iterable[str | None],
    default: str | None,
) -> Menu:
    """Its value is a column's position, or None: a share link never holds a name."""
    position = {column: j for j, column in enumerate(source.table.columns)}
    labels, options = numbered(source.table.columns), dict[str, int | None]()
    for column in among:
        options |= (
            {"none": None} if column is None else {labels[position[column]]: position[column]}
        )
    return page.menu(name, label, options, None if default is None else position[default])


def column_picker(source: Source) -> mo.ui.multiselect:
    options = dict(zip(numbered(source.table.columns), source.table.columns, strict=True))
    usable = set(source.usable)
    chosen = [label for label, name in options.items() if name in usable]
    return mo.ui.multiselect(options, chosen, full_width=True)


def most_varied(source: Source, among: Sequence[str]) -> list[str]:
    """The columns that make the best axes: numbers of many values first, in the table's order."""
    coarse = {c.name: c.kind == "category" or c.distinct <= 10 for c in source.columns}
    return sorted(among, key=coarse.__getitem__)


def start_afresh(page: Page) -> None:
    """A new table takes no setting from the link, nor from the last table."""
    page.link.query.clear()
    page.controls.clear()
    page.figures.clear()


def carry_over(page: Page) -> None:
    """Controls that are about to be made again will start where the visitor left them."""
    for name, control in page.controls.items():
        page.link.query.pop(name, None)
        if control.value != control.setting.default:
            page.link.query[name] = token(control.value)


def _aside(text: str) -> mo.Html:
    return mo.Html(f"<span style='color: var(--ml-grey); font-size: 0.85rem'>{escape(text)}</span>")


def _option_fold(options: mo.ui.dictionary) -> str:
    return fold("Reading options", side_by_side(*options.elements.values()).text)
