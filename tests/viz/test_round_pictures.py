import numpy as np
import pytest

from mllib.viz import rounds


def test_a_thinned_curve_keeps_its_ends_and_its_lowest_point():
    errors = np.abs(np.arange(1, 2001) - 777.0)
    rows = rounds.thinned({"Test": errors}, also=87)
    assert {1, 87, 777, 2000} <= set(rows["x"])
    assert len(rows["x"]) < 200
    assert (rows["y"] == errors[rows["x"] - 1]).all()


def test_a_range_goes_as_far_as_its_shortest_run():
    rows = rounds.thinned_range({"Test": [np.zeros(5), np.ones(30)]})
    assert (rows["x"][-1], rows["y"][-1], rows["y2"][-1]) == (5, 0, 1)


def test_a_staircase_draws_the_same_line_with_fewer_points():
    x = np.linspace(0, 1, 100)
    y = np.floor(3.5 * x)
    rows = rounds.staircase(x, {"F": y})
    assert len(rows["x"]) == 8
    assert np.interp(x, rows["x"], rows["y"]) == pytest.approx(y)


def test_pointing_within_a_sheet_never_turns_it():
    assert {rounds.sheet_of(t, 120) for t in range(13, 25)} == {range(13, 25)}
    assert rounds.sheet_of(13, 14) == range(13, 15)


def test_numbers_that_read_alike_do_not_move():
    assert rounds.moves(3.51, 3.46, 1) == "stays at 3.5"
    assert rounds.moves(3.51, 3.46, 2) == "goes from 3.51 to 3.46"
