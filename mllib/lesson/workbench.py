"""The workbench's controls, which are made again for each table and each target."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import marimo as mo

from mllib.lesson.controls import Menu, Presets, token
from mllib.lesson.download import Download
from mllib.lesson.page import Page
from mllib.lesson.upload import Source, notes
from mllib.tables import Study
from mllib.tables.words import numbered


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


def study_notes(study: Study) -> mo.Html:
    """What was set aside. The switch for the full fit shows only where there is a sample."""
    sampled = len(study.rows(False)) < len(study.rows(True))
    texts = study.problem.notes if study.is_supervised else ()
    return notes(texts, hidden([] if sampled else ["full"]).text)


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
