import numpy as np
import pytest

from mllib.viz.strokes import arrow, paths, zero_line


def test_an_arrow_has_a_shaft_and_two_equal_barbs_that_point_back():
    rows = arrow(np.array([3.0, 0]), 0.5, start=np.array([1, 1]))
    assert (rows["x"] == 4).all()
    assert rows["x2"].tolist() == [1, 3.5, 3.5]
    assert rows["y2"][1:].mean() == pytest.approx(1)
    assert np.isfinite(arrow(np.zeros(2), 0.5)["x2"]).all()


def test_a_zero_line_has_a_sum_of_zero():
    ends = zero_line((3, -4), 2, reach=5)
    assert ends @ [3, -4] + 2 == pytest.approx([0, 0])
    assert np.linalg.norm(ends[1] - ends[0]) == pytest.approx(10)
    assert np.isnan(zero_line((0, 0), 2, reach=5)).all()


def test_a_single_point_is_a_path_too():
    rows = paths({"walk": np.eye(2), "here": (5, 6)})
    assert rows["y"].tolist() == [0, 1, 6]
    assert rows["series"].tolist() == ["walk", "walk", "here"]
