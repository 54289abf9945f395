import pytest

from mllib.viz.magnitudes import scientific


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (0.0341, "0.034"), (-1234, "−1,200"), (3.24e-6, "3.2 × 10⁻⁶"), (99999, "1.0 × 10⁵")],
)
def test_two_significant_figures(value, text):
    assert scientific(value) == text
