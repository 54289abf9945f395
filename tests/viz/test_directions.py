import numpy as np
import pytest

from mllib.viz.directions import arrow, number_grid, pair, room_for


def test_an_arrow_has_a_shaft_and_two_equal_barbs_that_point_back():
    rows = arrow(np.array([3.0, 0]), 0.5, start=np.array([1, 1]))
    assert (rows["x"] == 4).all()
    assert rows["x2"].tolist() == [1, 3.5, 3.5]
    assert rows["y2"][1:].mean() == pytest.approx(1)
    assert np.isfinite(arrow(np.zeros(2), 0.5)["x2"]).all()


def test_there_is_room_to_turn_the_points():
    assert room_for(np.array([[6.0, -8.0]])) > 10


def test_numbers_have_true_minus_signs_and_zero_has_none():
    assert pair(np.array([-1.5, -0.001])) == "(−1.50, 0.00)"
    cells, texts = number_grid(np.array([[0.5, -1], [0, 0.25]]))
    assert (texts["x"][1], texts["y"][1], texts["text"][1]) == (1, 0, "−1.00")
    assert cells["series"][1] == "Negative"
