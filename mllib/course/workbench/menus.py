"""The workbench's controls, which are made again for each table and each target."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import marimo as mo
import numpy as np

from mllib.course.workbench.download import Download
from mllib.course.workbench.upload import Source, notes
from mllib.lesson.controls import Menu, Presets
from mllib.lesson.page import Page
from mllib.tables import METRICS, Study
from mllib.tables.scoring import metrics_for
from mllib.tables.words import numbered, quote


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


def suitable(study: Study, metric: str | None) -> str | None:
    return metric if metric in metrics_for(len(study.problem.classes)) else None


def study_notes(study: Study, split: str | None, metric: str | None) -> mo.Html:
    """How the rows are split, and what was set aside. Controls that do not apply are hidden."""
    idle = ["full"] * (len(study.rows(False)) == len(study.rows(True)))
    idle += ["split_by"] * (split not in ("group", "time") or study.target is None)
    idle += ["metric", "split", "task"] * (study.target is None)
    if not study.is_supervised:
        return hidden(idle)
    problem = study.problem
    texts = [problem.split.reason, *problem.notes]
    texts += [
        f"{quote(name)} is left out, as {why}."
        for name, why in study.left_out.items()
        if name not in problem.left_out
    ]
    if problem.positive is not None:
        share = np.mean(problem.y[problem.train] == problem.positive)
        advice = " Few rows may reach a threshold of 0.5: use a lower one, or compare by ROC AUC."
        texts.append(
            f"The positive class is {quote(problem.positive)}, with {100 * share:.2g}% of the "
            "training rows." + advice * bool(share < 0.1)
        )
    if metric and not suitable(study, metric):
        unsuited = METRICS[metric]
        texts.append(f"The metric is {problem.metric}, as {unsuited.label} needs {unsuited.needs}.")
    return notes(texts, hidden(idle).text)


def hidden(names: Iterable[str]) -> mo.Html:
    """Hide controls that do not apply. Their figure stays mounted, and they keep their values."""
    rules = "".join(
        f"[data-control={name}], .ml-toolbar:has(> [data-control={name}]:only-child) "
        "{ display: none !important; }"
        for name in names
    )
    return mo.Html(f"<style>{rules}</style>")


def column_menu(
    page: Page,
    name: str,
    label: str,
    source: Source,
    among: Iterable[str | None],
    default: str | None,
    blank: str = "none",
) -> Menu:
    """Its value is a column's position, or None: a share link never holds a name."""
    position = {column: j for j, column in enumerate(source.table.columns)}
    labels, options = numbered(source.table.columns), dict[str, int | None]()
    for column in among:
        options |= {blank: None} if column is None else {labels[position[column]]: position[column]}
    return page.menu(name, label, options, None if default is None else position[default])


def most_varied(source: Source, among: Sequence[str]) -> list[str]:
    """The columns that make the best axes: numbers of many values first, in the table's order."""
    coarse = {c.name: c.kind == "category" or c.distinct <= 10 for c in source.columns}
    return sorted(among, key=coarse.__getitem__)
