import numpy as np

from mllib.viz.grids import count_grid, number_grid


def test_a_grid_of_numbers_keeps_their_places_and_signs():
    cells, texts = number_grid(np.array([[0.5, -1], [0, 0.25]]))
    assert (texts["x"][1], texts["y"][1], texts["text"][1]) == (1, 0, "−1.00")
    assert cells["series"][1] == "Negative"


def test_a_count_of_zero_is_blank():
    _, texts = count_grid(np.array([[0, 3], [1, 0]]))
    assert [texts[name].tolist() for name in ("x", "y", "text")] == [[1, 0], [0, 1], [3, 1]]
