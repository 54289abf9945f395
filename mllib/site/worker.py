"""The Python behind a lesson in a live site.

The visitor reads the lesson's static page, which stays on screen. `worker.mjs` runs the notebook
beside it, with no outputs: it hears where the controls stand, and answers with frames.

That serves a lesson in which only figures change. `python -m mllib.site.worker NOTEBOOK` fails, and
says why, for any other notebook.
"""

import asyncio
import json
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mllib.lesson.controls import Control, token
from mllib.lesson.links import Link
from mllib.lesson.marimo_internals import REACTIVE, Cell, ControlGroup, cells_of, set_value
from mllib.lesson.page import Page
from mllib.lesson.runner import REST_SECONDS
from mllib.viz.frames import to_json


class Worker:
    """Runs a notebook's cells in order and, as marimo would, again when their controls move."""

    def __init__(self, notebook: Path, query: Mapping[str, str], post: Callable[[str], None]):
        self.cells = _in_order(cells_of(notebook))
        self.variables: dict[str, Any] = {"__name__": "__main__", "__file__": str(notebook)}
        self.page: Page | None = None
        self._link, self._post = Link(query), post
        self._asked = dict(query)  # tokens that have yet to reach their controls
        self._reached = 0  # the number of cells that have had their first turn
        self._sources: dict[str, set[str]] = {}  # for each variable, the controls that it follows
        self._moved: set[str] = set()
        self._asked_for: set[tuple[str, int]] = set()  # each request, as the last cell left it
        self._at_defaults = False  # whether the running cell follows no control that has moved

    async def start(self) -> None:
        for _ in self.first_turns():
            await asyncio.sleep(REST_SECONDS)  # so that a move is heard
        assert self.page, "The lesson's first cells failed."
        self._link.note_unknown(self.page.controls)
        self._send(awake=True, notes=list(self._link.notes))

    def first_turns(self) -> Iterator[None]:
        for cell in self.cells:
            if cell.defines or cell.is_setup or self.controls_behind(cell):  # or it is only prose
                self._try(cell)
            self._reached += 1
            self._set_controls()
            yield

    def hear(self, message: str) -> None:
        """From the page: the figures on screen, and the tokens of any controls that have moved."""
        said = json.loads(message)
        if self.page:
            self.page.runner.hear(said["on_screen"], said["hidden"])
        if tokens := said.get("tokens"):
            self._asked |= tokens
            self._link.query |= tokens
            self._set_controls()
            self._send(heard=True)

    def controls_behind(self, cell: Cell) -> set[str]:
        return set().union(*(self._sources.get(name, ()) for name in cell.reads))

    def run(self, cell: Cell) -> Any:
        """Run one cell, and return what it would show."""
        behind = self.controls_behind(cell)
        for name in cell.defines:
            self.variables.pop(name, None)
        self._at_defaults = not behind & self._moved
        try:
            exec(cell.body or "", self.variables)
            return eval(cell.shown or "None", self.variables)
        finally:
            for name in cell.defines:
                value = self.variables.get(name)
                self._sources[name] = behind | _control_names(value)
                self.page = value if isinstance(value, Page) else self.page
            for name, _ in self._requests() - self._asked_for:
                self._watch(name)
            self._asked_for = self._requests()

    def _set_controls(self) -> None:
        """Move the controls that exist by now, and run the cells that follow them again."""
        controls, moved = self.page.controls if self.page else {}, set()
        for name in self._asked.keys() & controls.keys():
            control, asked = controls[name], self._asked.pop(name)
            before = token(control.value)
            set_value(control, self._link.start(control.setting))
            if token(control.value) != asked:
                self._send(correction=[name, asked, token(control.value)])
            if token(control.value) != before:
                moved.add(name)
        self._moved |= moved
        for cell in self.cells[: self._reached] if moved else ():
            if self.controls_behind(cell) & moved:
                self._try(cell)

    def _try(self, cell: Cell) -> None:
        """As in marimo, one cell's failure leaves the others working, and a move tries it again."""
        try:
            self.run(cell)
        except Exception:
            traceback.print_exc()

    def _requests(self) -> set[tuple[str, int]]:
        figures = self.page.figures if self.page else {}
        return {(name, figure.widget.request) for name, figure in figures.items()}

    def _watch(self, name: str) -> None:
        """A figure has been made or asked for. At the defaults, the page already has its frame.

        Then it is drawn only while on screen, so that a first move finds the caches filled.
        """
        assert self.page
        self.page.figures[name].widget.observe(self._send_frame, "frame")
        unwanted = self.page.runner.only_on_screen
        (unwanted.add if self._at_defaults else unwanted.discard)(name)

    def _send_frame(self, change: Any) -> None:
        assert self.page
        name, figure = change.owner.figure["name"], change.owner
        is_new = (name, figure.request) not in self._asked_for
        if not (self._at_defaults if is_new else name in self.page.runner.only_on_screen):
            self._send(figure=name, frame=change.new)

    def _send(self, **message: Any) -> None:
        self._post(to_json(message))


def obstacle(notebook: Path) -> str:
    """What this notebook does that a `Worker` cannot show, if anything."""
    worker = Worker(notebook, {}, lambda _: None)
    for cell in worker.cells:
        shown = worker.run(cell)
        if worker.page:
            worker.page.runner.visitor = True  # so that no study is run to its end
        if worker.controls_behind(cell) and (shown is not None or "mo" in cell.reads):
            return "A cell shows a result outside a figure."
        values = [shown, *map(worker.variables.get, cell.defines)]
        if any(isinstance(v, REACTIVE) and not isinstance(v, Control) for v in values):
            return "It has one of marimo's own controls."
    return "" if worker.page else "It has no Page."


def _in_order(cells: list[Cell]) -> list[Cell]:
    """As they stand in the notebook, except that none comes before a cell that it reads."""
    ordered, waiting = [], list(cells)
    while waiting:
        undefined = set().union(*(cell.defines for cell in waiting))
        ordered.append(next(c for c in waiting if not (c.reads - c.defines) & undefined))
        waiting.remove(ordered[-1])
    return ordered


def _control_names(value: Any) -> set[str]:
    items = value.controls if isinstance(value, ControlGroup) else [value]
    return {item.setting.name for item in items if isinstance(item, Control)}


if __name__ == "__main__":
    sys.exit(obstacle(Path(sys.argv[1])) or None)
