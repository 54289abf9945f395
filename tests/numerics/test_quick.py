import numpy as np
import pytest

from mllib.numerics import quick


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("in_browser", [False, True])
def test_both_forms_of_tanh_are_right_to_rounding(monkeypatch, in_browser, dtype):
    monkeypatch.setattr(quick, "IN_BROWSER", in_browser)
    z = np.r_[np.linspace(-20, 20, 4001), -np.inf, -1e30, 1e30, np.inf, np.nan].astype(dtype)
    expected = np.tanh(z)
    assert quick.tanh_in_place(z) is z
    np.testing.assert_allclose(z, expected, rtol=0, atol=2 * np.finfo(dtype).eps)


def test_a_mask_becomes_numbers_in_the_same_layout():
    mask = (np.random.default_rng(0).random((3, 4, 5)) < 0.5).mT
    numbers = quick.zero_or_one(mask, np.float32)
    np.testing.assert_array_equal(numbers, mask.astype(np.float32), strict=True)
    assert numbers.mT.flags.c_contiguous
