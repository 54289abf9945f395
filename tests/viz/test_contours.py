import numpy as np
import pytest

from mllib.viz.contours import contours

XS, YS = np.linspace(-2, 2, 60), np.linspace(-3, 3, 70)


def test_a_bowl_gives_whole_circles():
    rows = contours(XS, YS, XS**2 + YS[:, None] ** 2, [0.25, 2.25])
    radius = np.hypot(rows["x"], rows["y"])
    length = np.hypot(rows["x2"] - rows["x"], rows["y2"] - rows["y"])
    for r in (0.5, 1.5):
        assert length[abs(radius - r) < 0.01].sum() == pytest.approx(2 * np.pi * r, rel=0.01)
    assert length.sum() == pytest.approx(4 * np.pi, rel=0.01)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("level", [0.5, -0.5])
def test_a_saddle_keeps_its_two_branches_apart(sign, level):
    ends = np.array([-1.0, 1.0])
    rows = contours(ends, ends, sign * np.outer(ends, ends), level)
    middle = (rows["x"] + rows["x2"]) * (rows["y"] + rows["y2"]) / 4
    assert (sign * middle / level > 1).tolist() == [True, True]


def test_missing_values_and_unreached_levels_draw_nothing():
    values = np.where(YS[:, None] > 0, np.nan, XS)
    assert contours(XS, YS, values, 0.5)["y"].max() <= 0
    assert len(contours(XS, YS, values, 9)["x"]) == 0
