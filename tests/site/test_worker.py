"""The Python behind a live lesson, driven as the page would drive it."""

import asyncio
import json

import pytest

from mllib.cli import main
from mllib.site.worker import Worker, obstacle
from tests.notebooks.driver import NOTEBOOKS, Lesson
from tests.site.lecturer import edit

SEEN = {"on_screen": [], "hidden": False}


class Visitor:
    def __init__(self, notebook, **query):
        self.heard = []
        self.worker = Worker(notebook, query, lambda text: self.heard.append(json.loads(text)))

    def start(self):
        asyncio.run(self.worker.start())
        return self

    def move(self, **tokens):
        self.worker.hear(json.dumps(SEEN | {"tokens": tokens}))

    def all(self, kind):
        return [message[kind] for message in self.heard if kind in message]


@pytest.fixture
def starter(tmp_path):
    main(["new", str(tmp_path / "mine.py")])
    return tmp_path / "mine.py"


def test_only_figures_that_a_move_reaches_are_sent_and_they_match_the_notebook():
    visitor = Visitor(NOTEBOOKS / "kmeans.py").start()
    assert visitor.heard == [{"awake": True, "notes": []}]
    lesson = Lesson("kmeans")
    for name, figure in lesson.page.figures.items():
        setting = next(c.setting for c in figure.controls if c.setting.kind == "slider")
        value = next(v for v in setting.values if v != setting.default)
        visitor.heard.clear()
        visitor.move(**{setting.name: str(value)})
        frames = {m["figure"]: m["frame"] for m in visitor.heard if "frame" in m}
        sharing = {n for n, f in lesson.page.figures.items() if setting.name in f.widget.settings}
        assert frames.keys() == sharing
        expected = lesson.draw(name, **{setting.name: value})
        assert [frames[name][part] for part in ("says", "entries", "settings")] == [
            expected[part] for part in ("says", "entries", "settings")
        ]
        visitor.move(**{setting.name: str(setting.default)})


def test_a_move_made_before_the_start_overrides_the_link(starter):
    visitor = Visitor(starter, depth="2")
    visitor.move(depth="5")
    assert [frame["settings"] for frame in visitor.start().all("frame")] == [{"depth": "5"}]


@pytest.mark.parametrize(
    ("query", "taken", "note"),
    [
        ({"v": "1", "depth": "4.8"}, "5", None),
        ({"v": "1", "depth": "deep"}, None, "is not allowed"),
        ({"v": "2", "depth": "5"}, None, "newer version"),
    ],
)
def test_the_page_is_told_what_a_link_was_taken_to_mean(starter, query, taken, note):
    visitor = Visitor(starter, **query).start()
    default = str(visitor.worker.page.controls["depth"].setting.default)
    assert visitor.all("correction") == [["depth", query["depth"], taken or default]]
    assert len(visitor.all("frame")) == (taken is not None)
    (notes,) = visitor.all("notes")
    assert [note in text for text in notes] == ([True] if note else [])


def test_a_fit_that_fails_shows_its_reason_and_the_next_move_recovers(starter):
    edit(starter, "=depth.value", "=depth.value - 1")
    visitor = Visitor(starter).start()
    visitor.move(depth="1")
    visitor.move(depth="4")
    failed, recovered = visitor.all("frame")
    assert (failed["state"], recovered["state"]) == ("problem", "done")
    assert "max_depth" in failed["says"]


def test_a_cell_that_a_link_breaks_leaves_the_figure_working(starter):
    cell = "@app.cell\ndef _(depth):\n    ratio = 1 / (depth.value - 1)\n\n\n"
    edit(starter, "if __name__", f"{cell}if __name__")
    visitor = Visitor(starter, depth="1").start()
    assert visitor.all("awake") == [True]
    assert visitor.all("frame")[-1]["state"] == "done"


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("mo.md('Prose.')", ""),
        ("mo.md(f'The depth is {depth.value}.')", "outside a figure"),
        ("depth.value + 1", "outside a figure"),
        ("own = mo.ui.slider(0, 3)", "marimo's own controls"),
    ],
)
def test_a_notebook_with_other_live_parts_is_left_to_marimo(starter, cell, reason):
    edit(starter, "if __name__", f"@app.cell\ndef _(depth):\n    {cell}\n\n\nif __name__")
    found = obstacle(starter)
    assert reason in found if reason else not found
