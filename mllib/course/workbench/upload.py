"""A visitor's file: the button that takes it, the options for reading it, and how that went."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from html import escape
from typing import Any

import marimo as mo
import polars as pl

from mllib import tables
from mllib.course.workbench.reading_options import option_fold
from mllib.datasets import PENGUINS_CSV
from mllib.lesson.page import Page
from mllib.tables import ColumnProfile, Reading, TableError
from mllib.tables.words import short

QUICK_CELLS = 500_000


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """A file that has been read."""

    name: str
    options: Mapping[str, Any]
    reading: Reading
    columns: Sequence[ColumnProfile]
    digest: bytes
    """Of the file's contents."""
    is_example: bool = False

    @classmethod
    def read(cls, name: str, data: bytes, options: Mapping[str, Any]) -> "Source":
        given = {option: value for option, value in options.items() if value not in (None, "")}
        reading = tables.read_with_notes(data, **given)
        return cls(name, given, reading, tables.profile(reading.table), sha256(data).digest())

    @classmethod
    def example(cls) -> "Source":
        return replace(cls.read("penguins.csv", PENGUINS_CSV.read_bytes(), {}), is_example=True)

    @property
    def table(self) -> pl.DataFrame:
        return self.reading.table

    @property
    def usable(self) -> list[str]:
        return [column.name for column in self.columns if column.left_out is None]

    @property
    def is_large(self) -> bool:
        """Whether the page would be seen to wait while its rows are split."""
        return self.table.height * self.table.width > QUICK_CELLS


def attempt(name: str, data: bytes, options: Mapping[str, Any]) -> Source | TableError:
    try:
        return Source.read(name, data, options)
    except TableError as error:
        return error
    except Exception as error:  # or the page would say "Reading" for ever
        logging.getLogger("mllib").exception("A file could not be read")
        return TableError(f"The reader failed: {error!r}")


def forget_lost_upload(page: Page) -> bool:
    """Whether the address holds settings for an upload, which the penguins must not be given."""
    if lost := "upload" in page.link.query:
        page.link.query.clear()
    return lost


def whereabouts(source: Source, lost: bool) -> mo.Html | None:
    """`data-upload` tells the page's script to mark the address as that of an upload."""
    if not source.is_example:
        return mo.Html("<span data-upload hidden></span>")
    gone = (
        "The uploaded file is gone, since a file is never saved or put in a link. These are the "
        "penguins, with their own settings. Upload your file again to go on."
    )
    return notes([gone], role="alert") if lost else None


def upload_bar(page: Page, button: mo.ui.file) -> mo.Html:
    if not page.runner.visitor:
        return notes(["To use a file of your own, run: mllib run workbench"])
    limits = f"CSV, TSV, xlsx or Parquet. {tables.LIMITS} Nothing is saved."
    aside = mo.Html(f"<span style='color: var(--ml-grey); font-size: 0.85rem'>{limits}</span>")
    return mo.hstack([button, aside], justify="start", align="center", wrap=True, gap=1)


def report(name: str, outcome: Source | TableError | None, options: mo.ui.dictionary) -> mo.Html:
    """How the reading went. A refusal comes with the control that would settle it."""
    name = short(name, 80)
    if outcome is None:
        return notes([f"Reading {name}…"], option_fold(options))
    if isinstance(outcome, Source):
        rows, columns = outcome.table.shape
        texts = [f"Read {name}: {rows:,} rows and {columns:,} columns.", *outcome.reading.notes]
        return notes(texts, option_fold(options, outcome.reading.sample))
    remedy = options[outcome.option].text if outcome.option in options.elements else ""
    message = f"{name} was not read, so the results below are unchanged. {outcome}"
    return notes([message], f"<div class='ml-remedy'>{remedy}</div>{option_fold(options)}", "alert")


def notes(texts: Iterable[str], after: str = "", role: str = "status") -> mo.Html:
    """Sentences that may quote the visitor's file, as text and nothing more."""
    lines = "".join(f"<p class='ml-note'>{escape(short(text, 600))}</p>" for text in texts)
    return mo.Html(f"<div role='{role}'>{lines}</div>{after}")
