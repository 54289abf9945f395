import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mllib.lesson import Edits, log_steps, steps
from mllib.lesson.controls import MAX_EDITS, Setting, token
from mllib.lesson.links import Link
from mllib.lesson.picker import SHAPES, sample

DEPTH = Setting("depth", "Depth", "slider", 3, [1, 3, 10, None])
SHAPE = Setting("shape", "Shape", "menu", "wave", ["wave", "moons"])
LUCK = Setting("luck", "Luck", "switch", False, [False, True])
DRAWN = Setting("drawn", "Undo", "points", "")


@pytest.mark.parametrize(
    ("setting", "text", "value"),
    [
        (DEPTH, "10", 10),
        (DEPTH, "none", None),
        (DEPTH, "8.5", 10),
        (SHAPE, "moons", "moons"),
        (LUCK, "1", True),
        (DRAWN, "3_0.5_-1e-05_0*new_1_2_1", "3_0.5_-1e-05_0*new_1_2_1"),
    ],
)
def test_version_1_links(setting, text, value):
    link = Link({"v": "1", setting.name: text})
    assert link.start(setting) == value
    assert not link.notes


@pytest.mark.parametrize("setting", [DEPTH, SHAPE, LUCK, DRAWN])
@pytest.mark.parametrize(
    "text",
    [
        "11",
        "nan",
        "-inf",
        "<b>",
        "0_nan_0_0",
        "-1_0_0_0",
        "new_0_0_9",
        "new_0_0_0*" * (MAX_EDITS + 1),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_value_gives_the_default_and_a_short_note(setting, text):
    link = Link({setting.name: text})
    assert link.start(setting) == setting.default
    (note,) = link.notes
    assert setting.name in note
    assert len(note) < 120


@given(st.text())
def test_no_text_breaks_a_control(text):
    for setting in (DEPTH, SHAPE, LUCK):
        assert Link({setting.name: text}).start(setting) in setting.values
    Edits.parse(Link({"drawn": text}).start(DRAWN))


def test_a_newer_format_is_not_guessed_at():
    link = Link({"v": "2", "depth": "10"})
    assert link.start(DEPTH) == 3
    assert "newer" in next(iter(link.notes))


def test_steps_are_round_and_have_distinct_tokens():
    assert steps(-0.2, 0.3, 0.1) == [-0.2, -0.1, 0, 0.1, 0.2, 0.3]
    assert [token(x) for x in log_steps(0.003, 0.1)][:3] == ["0.003", "0.005", "0.01"]
    assert token(steps(-0.3, 0.3, 0.1)[3]) == "0"


@pytest.mark.parametrize("shape", SHAPES)
def test_edits_move_and_add_points(shape):
    plain = sample(shape, 10, 0.1, 30, 0, Edits())
    edited = sample(shape, 10, 0.1, 30, 0, Edits.parse("2_0.5_0.25_0*50_0_0_0*new_0.1_0.2_2"))
    np.testing.assert_array_equal(edited.X[[2, 10]], [[0.5, 0.25], [0.1, 0.2]])
    np.testing.assert_array_equal(edited.X[3:10], plain.X[3:])
    assert edited.y.tolist() == [*plain.y, 2]
    assert len(edited.class_names) == 3
