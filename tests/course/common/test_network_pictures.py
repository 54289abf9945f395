import numpy as np
from numpy.testing import assert_allclose

from mllib.course.common.network_pictures import loss_curves, unit_lines, without_straight_runs


def test_a_units_line_lies_where_its_sum_is_zero():
    W, b = np.array([[1.0, 0, -2], [3, 0, 0.5]]), np.array([[0.5, 0, -1]])
    rows = unit_lines(W, b)
    for x, y in [("x", "y"), ("x2", "y2")]:
        assert_allclose(rows[x] * W[0, ::2] + rows[y] * W[1, ::2], -b[0, ::2])


def test_thinning_a_loss_curve_keeps_its_ends_and_its_spike():
    loss = np.geomspace(1, 0.01, 3001)
    loss[1234] = 50
    rows = loss_curves({"run": loss})
    assert len(rows["x"]) < 210
    assert (np.diff(rows["x"]) > 0).all()
    assert {0, 1234, 3000} <= set(rows["x"].tolist())
    assert_allclose(rows["y"], loss[rows["x"]])


def test_dropping_straight_runs_moves_no_line_by_a_pixel():
    x = np.tile(np.linspace(0, 1, 201), 2)
    y, group = np.r_[np.tanh(20 * x[:201] - 10) / 2, np.arange(201) == 77], np.arange(402) // 201
    rows = without_straight_runs({"x": x, "y": y, "group": group}, x, y)
    assert len(rows["x"]) < 100
    for k in (0, 1):
        kept = rows["group"] == k
        assert rows["x"][kept][[0, -1]].tolist() == [0, 1]
        drawn = np.interp(x[:201], rows["x"][kept], rows["y"][kept])
        steepness = np.hypot(1, np.gradient(drawn, x[:201]))
        assert (abs(drawn - y[group == k]) / steepness).max() < 0.003
