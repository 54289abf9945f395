"""What holds for every lesson. A new notebook joins by existing."""

import ast
import inspect
import json
import random
import re

import pytest

from tests.notebooks import record
from tests.notebooks.driver import LESSONS, Lesson, fault


@pytest.mark.parametrize("name", [name for name in LESSONS if name != "index"])
def test_lesson(name, subtests):
    lesson = Lesson(name)
    page, rng = lesson.page, random.Random(0)
    assert page.figures
    record.check(name, page)

    for figure in page.figures.values():
        with subtests.test(figure.name):
            frame = figure.widget.frame
            assert frame["state"] == "done", frame["says"]
            assert fault(frame) is None
            check_wiring(figure, page)
            ast.parse(inspect.cleandoc(figure.sklearn))
            for settings in [*lesson.ends(figure.name), lesson.random_settings(figure.name, rng)]:
                assert fault(lesson.draw(figure.name, **settings)) is None, settings

    if name != "workbench":
        html = "".join(getattr(output, "text", "") for output in lesson.outputs)
        assert len(re.findall("<summary>Answer<", html)) >= 3
        assert "<summary>Solution<" in html
        assert "ml-myth" in html


def check_wiring(figure, page):
    """Every entry of the frame is drawn by some panel, and every gesture has its controls."""
    layout = figure.widget.figure
    assert len(layout["description"]) > 20
    used = json.dumps([layout["rows"], layout["downloads"]])
    for entry in figure.widget.frame["entries"]:
        assert re.search(f'[":{{]{entry}[".}}]', used), f"No panel draws {entry}."
    for panel in (panel for row in layout["rows"] for panel in row if "spec" in panel):
        for gesture in panel["gestures"]:
            assert set(gesture.get("sets") or [gesture["control"]]) <= set(page.controls)
