"""One lesson's page, for one visitor: its heading, named controls and figures."""

import gc
import re
import sys
import weakref
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import marimo as mo
import traitlets

from mllib.lesson.controls import (
    MAX_EDITS,
    Control,
    Menu,
    Points,
    Presets,
    Setting,
    Show,
    Slider,
    Switch,
    token,
    tokens_of,
    value_label,
)
from mllib.lesson.course import NO_TITLE, Course, CourseError, current_course
from mllib.lesson.experiment import Experiment, embed
from mllib.lesson.links import Link
from mllib.lesson.overview import overview
from mllib.lesson.presenting import present_button
from mllib.lesson.runner import Runner
from mllib.lesson.search import search_button
from mllib.lesson.source import button
from mllib.numerics.quick import IN_BROWSER
from mllib.viz.figure import FigureWidget, Row
from mllib.viz.gestures import Drag
from mllib.viz.runtime import page_script

STATIC = Path(__file__).parent / "static"
STATIC_NOTE = (
    "This is a static copy: each figure shows its default settings. "
    "Sliders and dragging need the live version."
)

Controls = Sequence[Control | Presets | str | Iterable[Control]]
"""Controls, lists of them, or the names of those that another cell made."""


class PageWidget(anywidget.AnyWidget):
    """Invisible. It carries the page's script, and reports which figures are on screen."""

    @property
    def _esm(self) -> str:
        return page_script(STATIC)

    visitor = traitlets.Bool().tag(sync=True)
    editing = traitlets.Bool().tag(sync=True)
    notes = traitlets.List(traitlets.Unicode()).tag(sync=True)


class Page:
    """`lesson` is the notebook's file name without .py, or lab-NAME for labs/NAME.py.

    Write it, `title`, `part` and `summary` as plain strings: the start page reads the source.
    """

    def __init__(
        self, lesson: str, question: str, *, title: str = "", part: str = "", summary: str = ""
    ) -> None:
        visitor = mo.app_meta().request is not None or IN_BROWSER
        if visitor:
            _tune_interpreter()
        self.name, self.question = lesson, question
        self._is_lab = lesson.startswith("lab-")
        self.title, self.part, self.summary = title or lesson, part, summary
        self.controls: dict[str, Control] = {}
        self.figures: dict[str, Experiment] = {}
        self.link = Link(mo.query_params().to_dict() if mo.running_in_notebook() else {})
        if not title:
            self.link.notes[f"This notebook cannot join a course: {NO_TITLE}"] = None
        self.runner = Runner(visitor)

    @cached_property
    def widget(self) -> PageWidget:
        """Made only when the page is shown, so a live site's worker does not need the scripts."""
        visitor = self.runner.visitor
        # In a browser marimo always says "edit", but only labs are edited there.
        editing = self._is_lab if IN_BROWSER else visitor and mo.app_meta().mode == "edit"
        widget = PageWidget(visitor=visitor, editing=editing, notes=list(self.link.notes))
        hear = weakref.WeakMethod(self._hear)  # the widget must not keep the page alive
        widget.on_msg(lambda _, message, __: (method := hear()) and method(**message))
        return widget

    def slider(
        self,
        name: str,
        label: str,
        values: Iterable[Any],
        default: Any,
        *,
        show: Show = "{:,g}",
        fps: float | None = None,
    ) -> Slider:
        """With `fps`, it gets buttons to step back, play at that rate, and step forward."""
        values = list(values)
        labels = [value_label(value, show) for value in values]
        options = {"fps": fps} if fps else {}
        return Slider(
            *self._declare(Setting(name, label, "slider", default, values, labels, options))
        )

    def seed(self, name: str, what: str = "Sample") -> Slider:
        """A slider that draws `what` afresh."""
        return self.slider(name, f"{what} (seed)", range(20), 0)

    def menu(
        self, name: str, label: str, options: Mapping[str, Any] | Sequence[str], default: Any
    ) -> Menu:
        """`options` maps labels to values. Links hold the values: use short words or numbers."""
        values = list(options.values() if isinstance(options, Mapping) else options)
        return Menu(*self._declare(Setting(name, label, "menu", default, values, list(options))))

    def switch(self, name: str, label: str, default: bool = False) -> Switch:
        setting = Setting(name, label, "switch", default, [False, True], ["off", "on"])
        return Switch(*self._declare(setting))

    def points(self, name: str, label: str = "Undo my edits", resets: Sequence[str] = ()) -> Points:
        """Records an `Edit` gesture. Its button clears it, as does moving a control in `resets`."""
        options = {"resets": resets, "most": MAX_EDITS}
        return Points(*self._declare(Setting(name, label, "points", "", options=options)))

    def figure(
        self,
        name: str,
        *rows: Row,
        description: str,
        controls: Controls = (),
        more: Controls = (),
        source: Sequence[Any] = (),
        sklearn: str = "",
        downloads: Mapping[str, str] | None = None,
    ) -> Experiment:
        """Rows of Altair charts or panels under two to four `controls`, with `more` in a fold.

        `description` stands in for the picture. `source` lists library functions to display.
        `downloads` maps a button's label to a file name, whose stem names a text entry to save.
        """
        if not self.figures:
            self.runner.on_screen.add(name)
        widget = FigureWidget(name, rows, description, downloads or {})
        shown, folded = self._resolve(controls), self._resolve(more)
        self.figures[name] = Experiment(name, widget, self.runner, shown, folded, source, sklearn)
        self.controls |= {control.setting.name: control for control in self.figures[name].controls}
        for gesture in (gesture for chart in widget.charts.values() for gesture in chart.gestures):
            for control in gesture.sets if isinstance(gesture, Drag) else [gesture.control]:
                if not isinstance(control, str) or control not in self.controls:
                    raise ValueError(
                        f"A {gesture.kind} in {name!r} needs the name of one of its controls, "
                        "as a string. List that control in `controls` or `more`."
                    )
        return self.figures[name]

    def overview(self, goals: Sequence[str], needs: Sequence[str] = ()) -> mo.Html:
        """For the cell after the opening figure. Each goal continues "You will learn to".

        Both are markdown. The reading time and the link to the lab are added.
        """
        return overview(self._course, self.name, goals, needs)

    def footer(self) -> mo.Html:
        """The last cell: links to the neighbouring lessons, shown where they lead somewhere."""
        self.link.note_unknown(self.controls)
        order = ["index", *self._course.names]
        if self.name in order:
            at = order.index(self.name)
            before, after = order[:at][-1:], order[at + 1 :][:1]
        elif (lesson := self.name.removeprefix("lab-")) in order:
            before, after = [lesson], order[order.index(lesson) + 1 :][:1]
        else:
            before, after = [name for name in ["index"] if name in self._course.pages], []
        links = [_link(name, f"← {self._title_of(name)}") for name in before]
        if f"lab-{self.name}" in self._course.pages:
            links.append(_link(f"lab-{self.name}", "This lesson's lab"))
        links += [_link(name, f"{self._title_of(name)} →") for name in after]
        self.widget.notes = list(self.link.notes)
        return mo.Html(f"<nav class='ml-neighbours' aria-label='Lessons'>{''.join(links)}</nav>")

    def _display_(self) -> mo.Html:
        others = {"index": "All lessons", "reference": "Reference"}
        links = "".join(_link(name, text) for name, text in others.items() if name != self.name)
        tools, static = self._search, ""
        if self.name not in others:
            tools += "" if self._is_lab else present_button()
            tools += button("Share these settings", "share")
        if not self.runner.visitor and self.name != "reference":
            static = f"<p class='ml-note ml-copy'>{STATIC_NOTE}</p>"
        theme = "<button class='ml-button' data-action='theme' aria-label='Dark theme'></button>"
        return mo.Html(
            f"<style>{_style()}</style><div class='ml-heading' data-page='{escape(self.name)}' "
            f"data-pages='{' '.join(self._course.pages)}'>"
            f"<div class='ml-kicker'>{links}<span>{escape(self.part)}</span></div>"
            f"<h1>{escape(self.title)}</h1><div class='ml-actions'>{tools}{theme}</div>"
            f"<p class='ml-question'>{escape(self.question)}</p>"
            f"{static}<div class='ml-notes' role='status'></div></div>{self._element.text}"
        )

    @cached_property
    def _element(self) -> mo.ui.anywidget:
        return embed(self.widget, self, self.runner.visitor)

    @cached_property
    def _search(self) -> str:
        return search_button(self._course, self, self.runner.visitor)

    @cached_property
    def _course(self) -> Course:
        """A lesson still opens if its course.toml is broken, with a note and no links."""
        try:
            return current_course()
        except CourseError as error:
            self.link.notes[str(error)] = None
            return Course(STATIC)  # a folder with no lessons

    def _title_of(self, name: str) -> str:
        try:
            return self._course.lesson(name).title
        except CourseError as error:
            self.link.notes[str(error)] = None
            return name

    def _hear(self, on_screen: list[str], hidden: bool, resume: bool = False) -> None:
        """Word from the browser. To `resume` after lost messages, it needs all that we have."""
        self.runner.hear(on_screen, hidden)
        if resume:
            for figure in self.figures.values():
                figure.widget.send_state("frame")
            self.widget.send({"settings": tokens_of(self.controls.values())})

    def _declare(self, setting: Setting) -> tuple[Setting, Any]:
        """A setting, and the value that it starts at on this visit."""
        if not re.fullmatch(r"[A-Za-z]\w*", setting.name) or setting.name in Link.RESERVED:
            raise ValueError(f"{setting.name!r} cannot name a control.")
        if setting.kind != "points" and setting.default not in setting.values:
            raise ValueError(f"{token(setting.default)} is not among the values of {setting.name}.")
        return setting, self.link.start(setting)

    def _resolve(self, controls: Controls) -> list[Control | Presets]:
        found: list[Control | Presets] = []
        for item in controls:
            if isinstance(item, str):
                if item not in self.controls:
                    raise ValueError(f"No earlier figure has a control named {item!r}.")
                found.append(self.controls[item])
            else:
                found.extend([item] if isinstance(item, Control | Presets) else item)
        return found


@cache
def _style() -> str:
    return "".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.css")))


@cache
def _tune_interpreter() -> None:
    sys.setswitchinterval(0.0005)  # the server shares it, and would wait 5 ms for each turn
    gc.freeze()  # or a collection would now and then stop a slider to look through every module


def _link(page: str, text: str) -> str:
    return f"<a data-lesson='{page}'>{escape(text)}</a>"
