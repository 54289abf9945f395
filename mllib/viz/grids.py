"""Matrices as shaded cells with their numbers, for `boxes` and `labels` on two axes of labels."""

import numpy as np

from mllib.arrays import Array, Data, Floats, Ints
from mllib.viz.magnitudes import signed

Cells = tuple[dict[str, Data], dict[str, Data]]


def number_grid(values: Floats) -> Cells:
    """Numbers from −1 to 1, in the series "Negative" and "Positive"."""
    row, column = np.indices(values.shape).reshape(2, -1)
    flat: Array = values.ravel()
    return _cells(
        row,
        column,
        [signed(value) for value in flat],
        series=np.where(flat < 0, "Negative", "Positive"),
        opacity=0.6 * np.abs(flat),
        tip=[signed(value, 4) for value in flat],
    )


def count_grid(counts: Ints, opacity_each: float = 1) -> Cells:
    """Whole numbers, deeper as they grow. A zero is left blank."""
    row, column = counts.nonzero()
    shown = counts[row, column]
    return _cells(row, column, shown, opacity=np.minimum(opacity_each * shown, 0.6))


def _cells(row: Data, column: Data, text: Data, **style: Data) -> Cells:
    boxes = {"x": column - 0.48, "x2": column + 0.48, "y": row - 0.47, "y2": row + 0.47}
    return boxes | style, {"x": column, "y": row, "text": text}
