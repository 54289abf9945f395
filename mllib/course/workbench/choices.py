"""The workbench makes its controls again for each table and target. This keeps their settings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import marimo as mo

from mllib.course.workbench.upload import Source
from mllib.lesson.controls import Setting, token
from mllib.lesson.page import Page
from mllib.tables import Study
from mllib.tables.words import numbered

COLUMN_MENUS = ("target", "split_by", "shown", "along", "across", "up")


@dataclass(frozen=True, kw_only=True)
class Ticks(Setting):
    """Where the visitor overruled a column's part. A link has positions alone: `off_2*on_5`."""

    names: Sequence[str]

    def parse(self, text: str) -> dict[str, bool]:
        known = {self.write({name: on}): (name, on) for name in self.names for on in (False, True)}
        if not known.keys() >= set(parts := text.split("*")):
            raise ValueError(f"{text!r} is not a list of columns.")
        return dict(known[part] for part in parts)

    def write(self, ticks: Mapping[str, bool]) -> str:
        return "*".join(f"{'on' if on else 'off'}_{self.names.index(c)}" for c, on in ticks.items())


class Choices:
    """What one visitor has chosen. A new control starts from `page.link`, so it is kept there."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._source: Source | None = None
        self.looks = Counter[str | None]()
        """How often each target's test rows have been seen."""
        self._ticks: dict[str, bool] = {}  # where the visitor overruled a column's part

    def remember(self) -> None:
        """Call this before controls are made again. One that was not moved keeps no setting."""
        for name, control in self._page.controls.items():
            if control.value != control.initial:
                control.initial = control.value
                self._page.link.query[name] = token(control.value)

    def move_to(self, source: Source) -> None:
        """Carry the choices over to the same data, read again. Other data starts afresh."""
        old, self._source, query = self._source, source, self._page.link.query
        if old is None:
            self._ticks = self._page.link.start(self._setting) or {}
            query.pop("columns", None)
            return
        self.remember()
        self._page.controls.clear()
        self._page.figures.clear()
        renamed = _matching_columns(old, source)
        if not renamed and source.digest != old.digest:
            query.clear()
        before, now = old.table.columns, source.table.columns
        place = {str(before.index(a)): str(now.index(b)) for a, b in renamed.items()}
        for menu in COLUMN_MENUS:
            if (position := query.pop(menu, None)) in ("none", *place):
                query[menu] = place.get(position, "none")
        self.looks = Counter({renamed[c]: n for c, n in self.looks.items() if c in renamed})
        self._ticks = {renamed[c]: on for c, on in self._ticks.items() if c in renamed}

    def column_picker(self, study: Study) -> mo.ui.multiselect:
        """It starts with the study's features, changed as the visitor has changed them before."""
        names, usual = study.table.columns, set(study.features)
        options = {k: v for k, v in zip(numbered(names), names, strict=True) if v != study.target}
        ticked = {name for name in options.values() if self._ticks.get(name, name in usual)}

        def record(value: Sequence[object]) -> None:
            for name in ticked ^ set(map(str, value)):
                ticked.symmetric_difference_update([name])
                self._ticks[name] = name in ticked
                if (name in ticked) == (name in usual):
                    del self._ticks[name]

        labels = [label for label, name in options.items() if name in ticked]
        return mo.ui.multiselect(options, labels, full_width=True, on_change=record)

    def ticks_for_links(self) -> mo.Html:
        """A hidden control, from which the page's address takes the ticks."""
        text = self._setting.write(self._ticks)
        control = self._setting.html(mo.ui.text(text).text, text)
        return mo.Html(f"<div hidden data-ticks='{text}'>{control}</div>")

    @property
    def _setting(self) -> Ticks:
        names = self._source.table.columns if self._source else []
        return Ticks("columns", "", "points", "", names=names)  # the kind whose value is free text

    @property
    def added(self) -> list[str]:
        """The columns that the visitor has put back, though they were left out."""
        return [name for name, on in self._ticks.items() if on]


def _matching_columns(old: Source, new: Source) -> dict[str, str]:
    """Each old column's new name. It is empty if the new table holds other data."""
    before, now = old.table.columns, new.table.columns
    shared = {name: name for name in before if name in now}
    if old.digest != new.digest:
        return shared if len(shared) > max(len(before), len(now)) / 2 else {}
    if len(before) != len(now):
        return shared
    # The same file under another encoding, or header line, has its columns in the same places.
    return {a: b for a, b in zip(before, now, strict=True) if b not in shared} | shared
