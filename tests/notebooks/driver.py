"""Run a lesson without a browser, and redraw its figures at any settings.

    python -m tests.notebooks.driver [LESSON ...] [--settings 200] [--only FIGURE ...] [--print]

drives each lesson through that many seeded random settings, and reports what went wrong.
`--print` also shows every sentence, and which entries were off the scale.
"""

import argparse
import importlib.util
import json
import random
import re
import time
import traceback
from collections.abc import Iterator
from html import unescape
from pathlib import Path

from marimo._runtime import dataflow

from mllib.lesson.controls import Control, Edit, Edits
from mllib.lesson.course import Course
from mllib.lesson.marimo_internals import ControlGroup, set_value
from tests.notebooks.claims import Shown, check_claims
from tests.notebooks.scales import check_scales

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(["index", *Course(NOTEBOOKS).names])


class Lesson:
    def __init__(self, name: str) -> None:
        self.name = name
        spec = importlib.util.spec_from_file_location(f"lesson_{name}", NOTEBOOKS / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        self.outputs, self.definitions = module.app.run()
        self.page, self.graph = self.definitions["page"], module.app._graph

    def fit_cells(self, name: str) -> list:
        """In order, the cells between a figure's controls and the cell that draws it."""
        cells, code = self.graph.cells, self.page.figures[name].draw.__code__
        own = [
            key
            for key, cell in cells.items()
            if cell.body and cell.body.co_filename == code.co_filename
        ]
        names = {
            key
            for key, value in self.definitions.items()
            if isinstance(value, Control | ControlGroup)
        }
        readers = {key for key, cell in cells.items() if cell.refs & names}
        moved = readers.union(*map(self.graph.descendants, readers))
        between = moved & self.graph.ancestors(own[0])
        order = dataflow.topological_sort(self.graph, between)
        return [cells[key] for key in order if "page" not in cells[key].refs]

    def refit(self, name: str) -> None:
        """Run those cells again, as marimo does when a control moves."""
        variables = self.page.figures[name].draw.__globals__
        for cell in self.fit_cells(name):
            exec(cell.body, variables)
            eval(cell.last_expr, variables)

    def set(self, settings: dict) -> None:
        """Set these controls, and put all others at their defaults."""
        for control in self.page.controls.values():
            set_value(control, settings.get(control.setting.name, control.setting.default))

    def draw(self, name: str, **settings) -> dict:
        """A figure's last frame at these settings."""
        figure = self.page.figures[name]
        self.set(settings)
        self.refit(name)
        figure.live(figure.draw)
        return figure.widget.frame

    def check(self, name: str, **settings) -> Shown:
        """Draw a figure, and hold its sentence and its marks against its numbers."""
        frame = self.draw(name, **settings)
        values = {key: control.value for key, control in self.page.controls.items()}
        shown = Shown(frame, values)
        assert fault(frame) is None, fault(frame)
        check_claims(self.name, name, shown)
        check_scales(self.page.figures[name].widget, shown)
        return shown

    def presets(self, name: str) -> Iterator[dict]:
        """The settings of each button that leads to this figure: tours and misconceptions."""
        html = "".join(getattr(output, "text", "") for output in self.outputs)
        for preset in re.findall(f"data-target='{name}' data-preset=\"(.*?)\"", html):
            tokens = json.loads(unescape(preset))
            yield {key: self.page.controls[key].setting.parse(tokens[key]) for key in tokens}

    def ends(self, name: str) -> Iterator[dict]:
        """Every control at its lowest, and then at its highest."""
        settings = [c.setting for c in self.page.figures[name].controls if c.setting.values]
        for end in (0, -1):
            yield {setting.name: setting.values[end] for setting in settings}

    def random_settings(self, name: str, rng: random.Random) -> dict:
        """Half of the controls are at an end."""
        chosen = {}
        figure = self.page.figures[name]
        gestures = [
            gesture for chart in figure.widget.charts.values() for gesture in chart.gestures
        ]
        addable = {gesture.control for gesture in gestures if getattr(gesture, "adds", None)}
        for setting in (control.setting for control in figure.controls):
            if setting.kind == "points":
                rows = [*range(rng.randrange(3))]
                rows += [None] * rng.choice([0, 1, 6]) * (setting.name in addable)
                moves = [
                    Edit(row, rng.random(), rng.random(), rng.randrange(2) * (row is None))
                    for row in rows
                ]
                chosen[setting.name] = Edits(moves).token
            else:
                ends = [setting.values[0], setting.values[-1]]
                chosen[setting.name] = rng.choice(rng.choice([ends, setting.values]))
        return chosen


def fault(frame: dict) -> str | None:
    """What is wrong with the wording of a last frame."""
    if not frame["says"]:
        return "no sentence"
    if re.search(r"\b(nan|inf|None)\b|np\.\w+\(|\bNaN\b", frame["says"]):
        return f"a broken number in: {frame['says']}"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=LESSONS)
    parser.add_argument("--settings", type=int, default=200)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--print", action="store_true")
    args = parser.parse_args()
    for name in args.lessons:
        lesson, rng, faults, start = Lesson(name), random.Random(1), 0, time.process_time()
        figures = args.only or list(lesson.page.figures)
        for k in range(args.settings if figures else 0):
            figure = figures[k % len(figures)]
            settings = lesson.random_settings(figure, rng)
            try:
                shown = lesson.check(figure, **settings)
                if args.print:
                    print(f"{figure} {settings}\n    {shown.says} {shown.off_scale or ''}")
            except Exception as error:
                faults += 1
                says = lesson.page.figures[figure].widget.frame["says"]
                line = traceback.extract_tb(error.__traceback__)[-1].line
                print(f"{figure} {settings}\n    {says}\n    FAULT {error!r} in: {line}")
        print(f"{name}: {faults} faults, {time.process_time() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
