"""An experiment on the page: its controls, its live figure, and the code folded under it."""

import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import marimo as mo
from anywidget import AnyWidget

from mllib.lesson.controls import Control, Presets, tokens_of
from mllib.lesson.runner import BAD_SETTINGS, Draw, Runner
from mllib.lesson.source import code, fold, source_of
from mllib.viz.figure import FigureWidget


class Experiment:
    """Made by `Page.figure`. Show it in the cell that makes it, and draw it with `live`."""

    def __init__(
        self,
        name: str,
        widget: FigureWidget,
        runner: Runner,
        controls: Sequence[Control | Presets],
        more: Sequence[Control | Presets],
        source: Sequence[Any],
        sklearn: str,
    ) -> None:
        self.name, self.widget, self.sklearn = name, widget, sklearn
        self.controls = [item for item in (*controls, *more) if not isinstance(item, Presets)]
        self.draw: Draw | None = None
        self.source, self._runner, self._problem = source, runner, ""
        self._element = embed(widget, self, runner.visitor)
        self._toolbars = _toolbar(controls), _toolbar(more)

    def live(self, draw: Draw) -> None:
        """Decorate the function that draws this figure, in a cell of its own.

        marimo reruns that cell when a control or a model that the function reads has changed. The
        function returns a `Frame` or, for long work, a `Follow`. A `ValueError` or
        `DivergenceError` from it is shown in place of the figure.
        """
        self.draw = draw
        self._runner.cancel(self.name)  # or its last frame could pass for one of the new settings
        self.widget.request += 1
        self.widget.settings = tokens_of(self.controls)
        if self._problem:
            return self.widget.show_problem(self._problem)
        cell = mo.Thread()  # never started: it only tells us when marimo discards this cell
        self._runner.run(self.name, self.widget, draw, lambda: cell.should_exit)

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """For the one cell that fits this figure's model, so that the figure can say why it failed.

        Without it, `marimo run` would hide the error and leave the last picture in place.
        """
        self._runner.cancel(self.name)
        self._problem = ""
        try:
            yield
        except BAD_SETTINGS as error:
            self._problem = str(error)

    def _display_(self) -> mo.Html:
        toolbar, more = self._toolbars
        parts = [
            toolbar,
            fold("More settings", more, "ml-more") if more else "",
            self._element.text,
            "<div class='ml-folds'>",
            fold("The code that ran", source_of(self.source)) if self.source else "",
            fold("In scikit-learn", code(self.sklearn)) if self.sklearn else "",
            "<button data-action='share'>Link to this</button></div>",
        ]
        return mo.Html(f"<div class='ml-card' data-figure='{self.name}'>{''.join(parts)}</div>")


def embed(widget: AnyWidget, owner: object, visitor: bool) -> mo.ui.anywidget:
    """Put a widget in the page. Global registries would keep it, and its data, for good."""
    if visitor:
        weakref.finalize(owner, widget.close).atexit = False
    return mo.ui.anywidget(widget)


def _toolbar(controls: Sequence[Control | Presets]) -> str:
    items = "".join(
        item.html() if isinstance(item, Presets) else item.setting.html(item.text, item.initial)
        for item in controls
    )
    return f"<div class='ml-toolbar'>{items}</div>" if items else ""
