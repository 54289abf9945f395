import threading
import time
from types import SimpleNamespace

import pytest

from mllib.errors import DivergenceError
from mllib.lesson import runner as runner_module
from mllib.lesson.runner import Follow, Runner
from mllib.viz import Frame


class Screen:
    def __init__(self):
        self.seen = []

    def show(self, frame):
        self.seen.append(frame.says)

    def show_problem(self, message):
        self.seen.append(f"problem: {message}")

    def show_waiting(self):
        self.seen.append("waiting")


def counting(name, steps):
    """Each of its steps takes a whole turn."""

    def study():
        for k in range(1, steps + 1):
            time.sleep(runner_module.TURN_SECONDS)
            yield SimpleNamespace(progress=k / steps, says=f"{name}{k}")

    return lambda: Follow(lambda result: Frame(result.says), study())


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def idle():
    return all(thread.name != "mllib-runner" for thread in threading.enumerate())


def visited(*on_screen):
    runner = Runner(visitor=True)
    runner.hear(on_screen)
    return runner, Screen()


def test_with_no_visitor_only_the_finished_frame_is_shown():
    screen = Screen()
    Runner(visitor=False).run("a", screen, counting("a", 50))
    assert screen.seen == ["a50"]


def test_a_visitor_gets_the_first_frame_at_once_and_the_last_later():
    runner, screen = visited("a")
    runner.run("a", screen, counting("a", 50))
    assert screen.seen[0] == "a1"
    until(idle)
    assert screen.seen[-1] == "a50"


def test_superseded_work_is_never_shown_again():
    runner, screen = visited("a")
    runner.run("a", screen, counting("old", 10**9))
    until(lambda: len(screen.seen) > 1)
    runner.run("a", screen, counting("new", 3))
    until(idle)
    after = screen.seen[screen.seen.index("new1") :]
    assert after[-1] == "new3"
    assert all(says.startswith("new") for says in after)


def test_abandoned_work_ends_without_a_word():
    runner, screen = visited("a")
    gone = threading.Event()

    def study():
        time.sleep(runner_module.TURN_SECONDS)
        yield "first"
        gone.set()
        raise NameError("marimo has deleted the cell's variables")

    runner.run("a", screen, lambda: Follow(Frame, study()), gone.is_set)
    until(idle)
    assert screen.seen == ["first"]


def test_figures_on_screen_go_first():
    runner, screen = visited("near")
    runner.run("far", screen, counting("far", 1))
    runner.run("near", screen, counting("near", 5))
    until(idle)
    assert screen.seen[0] == "waiting"
    assert screen.seen[-2:] == ["near5", "far1"]


def test_work_stops_when_the_visitor_leaves_and_resumes_if_they_return(monkeypatch):
    monkeypatch.setattr(runner_module, "ABSENT_SECONDS", 0.1)
    runner, screen = visited("a")
    returned = threading.Event()

    def study():
        while not returned.is_set():
            yield None
        yield "done"

    runner.run("a", screen, lambda: Follow(Frame, study()))
    until(idle)
    assert screen.seen == ["waiting"]
    returned.set()
    monkeypatch.undo()
    runner.hear(["a"])
    until(lambda: screen.seen[-1] == "done")


def test_work_goes_on_for_a_hidden_tab_that_is_seldom_heard_from(monkeypatch):
    monkeypatch.setattr(runner_module, "ABSENT_SECONDS", 0)
    runner, screen = visited()
    runner.hear(["a"], hidden=True)
    runner.run("a", screen, counting("a", 50))
    until(idle)
    assert screen.seen[-1] == "a50"


@pytest.mark.parametrize("kind", [ValueError, DivergenceError])
def test_bad_settings_are_shown_in_the_librarys_words(kind):
    def draw():
        raise kind("It cannot be.")

    screen = Screen()
    Runner(visitor=False).run("a", screen, draw)
    assert screen.seen == ["problem: It cannot be."]


def test_a_bug_is_shown_to_a_visitor_and_raised_in_a_script():
    runner, screen = visited("a")
    runner.run("a", screen, lambda: {}["key"])
    assert "bug in the lesson: KeyError" in screen.seen[0]
    with pytest.raises(KeyError):
        Runner(visitor=False).run("a", screen, lambda: {}["key"])


def test_studies_run_side_by_side_and_only_frames_that_are_shown_are_made():
    made, order = [], []

    def study(name, steps):
        for k in range(1, steps + 1):
            order.append(name)
            yield SimpleNamespace(progress=k / steps, k=k)

    def frame(a, b):
        made.append((a.k, b.k))
        return Frame()

    Runner(visitor=False).run("a", Screen(), lambda: Follow(frame, study("a", 4), study("b", 2)))
    assert made == [(4, 2)]
    assert "".join(order) == "ababaa"


def test_a_figure_that_nobody_waits_for_is_drawn_only_on_screen(monkeypatch):
    monkeypatch.setattr(runner_module, "IDLE_SECONDS", 0)
    runner, screen = visited()
    runner.only_on_screen.add("a")
    runner.run("a", screen, counting("a", 1))
    runner.run("b", screen, counting("b", 3))
    until(lambda: "b3" in screen.seen)
    assert "a1" not in screen.seen
    runner.hear(["a"])
    until(idle)
    assert screen.seen[-1] == "a1"
