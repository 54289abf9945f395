"""Run a lesson without a browser, and redraw its figures at any settings.

    python -m tests.notebooks.driver [LESSON ...] [--settings 200] [--print]

drives each lesson through that many seeded random settings, and reports what went wrong.
"""

import argparse
import importlib.util
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path

from mllib.lesson.controls import Edit, Edits

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(path.stem for path in NOTEBOOKS.glob("*.py"))


class Lesson:
    def __init__(self, name: str) -> None:
        spec = importlib.util.spec_from_file_location(f"lesson_{name}", NOTEBOOKS / f"{name}.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        self.outputs, self.definitions = module.app.run()
        self.page = self.definitions["page"]

    def set(self, settings: dict) -> None:
        """Set these controls, and put all others at their defaults."""
        for control in self.page.controls.values():
            value = settings.get(control.setting.name, control.setting.default)
            control._value = Edits.parse(value) if control.setting.kind == "points" else value

    def draw(self, name: str, **settings) -> dict:
        """A figure's last frame at these settings."""
        figure = self.page.figures[name]
        self.set(settings)
        figure.live(figure.draw)
        return figure.widget.frame

    def ends(self, name: str) -> Iterator[dict]:
        """Every control at its lowest, and then at its highest."""
        settings = [c.setting for c in self.page.figures[name].controls if c.setting.values]
        for end in (0, -1):
            yield {setting.name: setting.values[end] for setting in settings}

    def random_settings(self, name: str, rng: random.Random) -> dict:
        """Half of the controls are at an end."""
        chosen = {}
        for setting in (control.setting for control in self.page.figures[name].controls):
            if setting.kind == "points":
                moves = [
                    Edit(row, rng.random(), rng.random(), 0) for row in range(rng.randrange(3))
                ]
                chosen[setting.name] = Edits(moves).token
            else:
                ends = [setting.values[0], setting.values[-1]]
                chosen[setting.name] = rng.choice(rng.choice([ends, setting.values]))
        return chosen


def fault(frame: dict) -> str | None:
    """What is wrong with a last frame. A problem counts as an answer if it is in our own words."""
    if not frame["says"]:
        return "no sentence"
    if re.search(r"\b(nan|inf|None)\b|np\.\w+\(|\bNaN\b", frame["says"]):
        return f"a broken number in: {frame['says']}"
    ours = frame["says"].endswith(".") and not re.search("broadcast|shape|array", frame["says"])
    if frame["state"] == "problem" and not ours:
        return f"an unexplained error: {frame['says']}"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=LESSONS)
    parser.add_argument("--settings", type=int, default=200)
    parser.add_argument("--print", action="store_true", help="print every sentence")
    args = parser.parse_args()
    for name in args.lessons:
        lesson, rng, faults, start = Lesson(name), random.Random(0), 0, time.process_time()
        figures = list(lesson.page.figures)
        for k in range(args.settings if figures else 0):
            figure = figures[k % len(figures)]
            settings = lesson.random_settings(figure, rng)
            try:
                frame = lesson.draw(figure, **settings)
                wrong = fault(frame)
            except Exception as error:
                wrong = repr(error)
            faults += bool(wrong)
            if wrong or args.print:
                print(f"{figure} {settings}\n    {'FAULT ' + wrong if wrong else frame['says']}")
        print(f"{name}: {faults} faults, {time.process_time() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
