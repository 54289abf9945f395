"""The workbench on tables other than its penguins."""

import asyncio
import functools
import gc
import json
import queue
import runpy
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from mllib import tables
from mllib.course.workbench import menus, tuning, upload
from mllib.course.workbench.background import Background
from mllib.course.workbench.choices import Choices
from mllib.course.workbench.download import Download, DownloadWidget
from mllib.course.workbench.pictures.tuning import tuning_frame
from mllib.course.workbench.upload import Source
from mllib.lesson import Page
from mllib.tables import memory
from mllib.tables import problem as problem_module
from mllib.tables.scoring import metrics_for
from mllib.tables.words import cut_apart
from tests.notebooks.driver import Lesson, fault

RNG = np.random.default_rng(0)
X = RNG.normal(size=90).round(2)
AWKWARD = pl.DataFrame(
    {
        "**PT08.S1**": np.where(np.arange(90) % 9, X, np.inf),
        "len [cm]": [date(2020, 1, 1) + timedelta(7 * i) for i in range(90)],
        "a:b": RNG.choice(["<b>", "**it's**", "NA"], 90),
        "it's": 3 * X + RNG.normal(size=90),
    }
)
TABLES = {
    "a number from awkward columns": AWKWARD,
    "eight classes from one column": pl.DataFrame({"x": X, "y": [f"**{i % 8}" for i in range(90)]}),
    "fifteen rows of labels": pl.DataFrame(
        {"a": [*"xyz"] * 5, "b": [*"pqpqq"] * 3, "y": [*"mnm"] * 5}
    ),
    "one column": pl.DataFrame({"x": [1.5, 2.5, 2.5]}),
    "too few rows": AWKWARD.head(6),
    "nothing usable": pl.DataFrame({"id": range(20), "same": 1}),
}


def workbench(monkeypatch, table):
    source = Source.read("my file.csv", table.write_csv().encode(), {})
    monkeypatch.setattr(Source, "example", lambda: source)
    return Lesson("workbench")


def shared_entries():
    """In every cache but those of the course's own code and text."""
    own = [f"mllib.lesson.{name}" for name in ("source", "practice", "derivations", "course")]
    own += ["mllib.lesson.page", "mllib.viz.runtime"]  # the style sheets and the scripts
    caches = [o for o in gc.get_objects() if type(o) is functools._lru_cache_wrapper]
    ours = [c for c in caches if c.__module__.startswith("mllib") and c.__module__ not in own]
    return sum(cache.cache_info().currsize for cache in ours)


@pytest.mark.parametrize("name", TABLES)
def test_every_figure_draws_or_says_why_not(name, monkeypatch):
    before = shared_entries()
    lesson = workbench(monkeypatch, TABLES[name])
    assert shared_entries() == before
    assert len(lesson.page.figures) == (10 if name in list(TABLES)[:3] else 3)
    for figure in lesson.page.figures.values():
        frame = figure.widget.frame
        assert fault(frame) is None
        assert "*PT08" not in frame["says"]
        if frame["state"] == "done":
            lesson.check(figure.name)
        assert frame["state"] == "done" or TABLES[name] is not AWKWARD, frame["says"]


def test_a_sample_is_announced_and_the_script_matches_the_page(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(problem_module, "SAMPLE_ROWS", (30, 40))
    lesson = workbench(monkeypatch, AWKWARD)
    for name in ("board", "tune", "mistakes", "reliance", "surface", "rules", "script", "clusters"):
        assert "**sample** of 40 of 72" in lesson.page.figures[name].widget.frame["says"]

    frame = lesson.draw("script", model="boosting", rounds=10, rate=0.3, full=True)
    assert "sample" not in frame["says"]
    script = "\n".join(json.loads(frame["entries"]["score"])["line"])
    assert "n_estimators=10" in script
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["score.py"])
    AWKWARD.write_csv("my file.csv")
    (tmp_path / "score.py").write_text(script, encoding="utf-8")
    runpy.run_path("score.py")
    assert capsys.readouterr().out.split(": ")[-1].strip() in frame["says"]

    for model in tables.MODELS[1:]:  # the sliders start where the leaderboard's model is
        study = lesson.definitions["study"]
        lesson.draw("script", model=model)
        assert study.standing(tuning.chosen(lesson.page, study)) is study.standing(
            tuning.Choice(model)
        )


def test_points_are_drawn_under_their_own_titles(monkeypatch):
    lesson = workbench(monkeypatch, AWKWARD)
    entries = lesson.page.figures["surface"].widget.frame["entries"]
    across, up, points = (json.loads(entries[name]) for name in ("across", "up", "points"))
    assert (across["title"], up["title"]) == ("**PT08.S1**", "len [cm]")
    assert (across["format"], up["format"]) == ("", "%b %Y")
    assert "len [cm]: 2020-01-" in points["tip"][0]
    assert {x for x in points["x"] if x is not None} <= set(X)
    assert 1 <= points["x"].count(None) <= 10  # the infinite ones are left out

    # Before a new setting's first fold, the figure has the last curve, pale, and no errors yet.
    study, tuner = lesson.definitions["study"], lesson.definitions["tuner"]
    choice = tuner.choice(False, None).but(n_estimators=5)
    curve = next(tuner.curves(choice))
    frame = tuning_frame(study, choice, curve)
    assert (frame.progress, len(frame.entries["before"]["x"])) == (0, 16)
    assert len(frame.entries["residuals"]["x"]) == 0


@pytest.mark.parametrize("target", ["y", "price"])
def test_every_metric_and_threshold_gives_true_sentences(target, monkeypatch):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 150))
    signal = a + 0.5 * rng.normal(size=150)
    y = np.where(signal > 1, "**ill**", "well") if target == "y" else 4e5 + 9e4 * signal
    names = [f"Distance to the nearest {place} station in metres" for place in ("bus", "fire")]
    lesson = workbench(monkeypatch, pl.DataFrame([a, b, y], [*names, target]))
    for k, metric in enumerate(metrics_for(2 * (target == "y"))):
        settings = {"metric": metric, "model": "linear", "threshold": (0.2, 0.5, 0.99)[k % 3]}
        for name in ("board", "tune", "mistakes", "reliance", "script"):
            shown = lesson.check(name, **settings)
            assert shown.state == "done"
            if name == "reliance":
                assert len(set(shown.entries["columns"]["labels"])) == 2
                assert shown.entries["falls"]["tip"] == names
    if target == "y":
        assert "threshold=0.2" in str(lesson.check("script", threshold=0.2).entries["score"])
        for model in ("neighbours", *tables.CLASSIFIERS):
            found = [
                lesson.check("mistakes", model=model, threshold=at).number("finds #")
                for at in (0.05, 0.95)
            ]
            assert found[0] > found[1]
            assert lesson.check("surface", model=model).state == "done"
    else:
        assert lesson.page.controls["model"].setting.values == list(tables.MODELS[1:])


def test_the_board_names_a_model_that_was_not_fitted(monkeypatch):
    monkeypatch.setattr(memory, "MAX_ROWS", dict.fromkeys(memory.MAX_ROWS, 50))
    shown = workbench(monkeypatch, AWKWARD).check("board")
    assert "Not fitted: neighbours. This model compares rows in pairs" in shown.says
    assert shown.entries["ranks"]["labels"][-1] == "neighbours: not fitted"


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["temperature at dawn", "temperature at dusk"], ["tempe… dawn", "tempe… dusk"]),
        (["km to the bus station", "km to the fire station"], ["…bus station", "…fire stat…"]),
        (["北京市朝阳区一号楼住户", "北京市海淀区一号楼住户"], ["…朝阳区…", "…海淀区…"]),
    ],
)
def test_labels_that_are_cut_stay_apart(names, labels):
    assert cut_apart(names, 12) == labels


def test_a_refused_target_leaves_no_score_on_the_board(monkeypatch):
    shown = workbench(monkeypatch, AWKWARD.head(6)).check("board")
    assert "takes 15 rows" in shown.says
    assert shown.entries["ranks"]["labels"] == list(tables.MODELS)


def test_choices_follow_their_columns_when_a_file_is_read_again():
    page = Page("workbench", "")
    choices, data = Choices(page), "é,b,c\n1,2,3\n4,5,7\n".encode()

    def load(data, **options):
        choices.move_to(source := Source.read("a.csv", data, options))
        names = source.table.columns
        menu = menus.column_menu(page, "target", "Target", source, names, names[-1])
        page.controls |= {"target": menu, "K": page.slider("K", "K", range(5), 0)}
        return names[menu.value], page.controls["K"].value, dict(choices.looks)

    load(data)
    page.controls["target"]._value, page.controls["K"]._value, choices.looks["é"] = 0, 3, 2
    assert load(data, encoding="cp1252") == ("Ã©", 3, {"Ã©": 2})
    assert load(data) == ("é", 3, {"é": 2})
    assert load("new,é,b,c\n0,1,2,3\n1,4,5,7\n".encode()) == ("é", 3, {"é": 2})
    assert load(b"x,y\n1,2\n3,5\n") == ("y", 0, {})


@pytest.mark.parametrize(
    ("link", "used"),
    [
        ("off_1*on_0", ["id", "b"]),
        ("off_9", ["a", "b"]),
        ("off_a", ["a", "b"]),
        ("*", ["a", "b"]),
    ],
)
def test_a_link_gives_the_columns_in_use_by_position(link, used, monkeypatch):
    query = SimpleNamespace(to_dict=lambda: {"v": "1", "columns": link})
    monkeypatch.setattr("marimo.running_in_notebook", lambda: True)
    monkeypatch.setattr("marimo.query_params", lambda: query)
    table = pl.DataFrame({"id": range(90), "a": X, "b": np.roll(X, 1), "y": np.roll(X, 2)})
    page = Page("workbench", "", title="Workbench")
    source = Source.read("a.csv", table.write_csv().encode(), {})
    (choices := Choices(page)).move_to(source)
    assert choices.column_picker(tables.Study(table, target="y")).value == used
    page.link.note_unknown([])
    is_valid = "id" in used
    assert len(page.link.notes) == (not is_valid)
    assert f"data-ticks='{link * is_valid}'" in choices.ticks_for_links().text


def test_a_cell_of_ones_own_has_the_table_the_problem_and_the_fitted_model(monkeypatch):
    cell = workbench(monkeypatch, TABLES["eight classes from one column"]).definitions
    assert cell["problem"].table is cell["table"]
    assert len(cell["model"].estimator_.estimators_) == 60
    assert set(cell["model"].predict(cell["table"])) == set(cell["table"]["y"])


def test_a_file_is_read_in_the_background_and_only_the_newest_is_reported(monkeypatch):
    gate, outcomes, read = threading.Event(), [], Source.read
    monkeypatch.setattr(Source, "read", lambda *file: gate.wait() and read(*file))

    async def visit():
        reader = Background()
        for name in ("a.csv", "b.csv", "c.csv"):
            reader.run(
                functools.partial(upload.attempt, name, b"x,y\n1,2\n3,5\n", {}), outcomes.append
            )
            await asyncio.sleep(0.01)
        assert not outcomes
        gate.set()
        await reader._newest

    with ThreadPoolExecutor() as pool:  # a browser test may have left a loop running here
        pool.submit(asyncio.run, visit()).result()
    assert [source.name for source in outcomes] == ["c.csv"]


def test_a_download_is_made_in_the_background_and_says_why_it_failed(monkeypatch):
    gate, sent = threading.Event(), queue.Queue()
    page = SimpleNamespace(runner=SimpleNamespace(visitor=False))
    monkeypatch.setattr(DownloadWidget, "send", lambda _, *message: sent.put(message))
    Download(page, "Save", "a.csv", lambda: gate.wait() and b"data")._start()
    assert sent.empty()
    gate.set()
    assert sent.get(timeout=60) == ({"name": "a.csv"}, [b"data"])
    Download(page, "Save", "a.csv", lambda: tables.read_table(b""))._start()
    assert sent.get(timeout=60) == ({"error": "a.csv could not be made. The file is empty."},)
