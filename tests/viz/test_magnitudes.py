from mllib.viz.magnitudes import counted, scientific, vector


def test_numbers_have_true_minus_signs_and_zero_has_none():
    assert vector([-1.5, -0.001]) == "(−1.50, 0.00)"


def test_powers_of_ten_appear_only_at_the_extremes():
    assert [scientific(x) for x in (0.0341, 1234, -3.21e-6)] == ["0.034", "1,200", "−3.2 × 10⁻⁶"]


def test_one_thing_is_singular():
    assert [counted(k, "leaf", "leaves") for k in (0, 1)] == ["0 leaves", "1 leaf"]
    assert counted(1200, "step") == "1,200 steps"
