"""Directions in a plane with equal axes: arrows, lines through a point, and shadows on them."""

from collections.abc import Sequence

import numpy as np

from mllib.arrays import Array, Data, Floats
from mllib.viz.frames import stack
from mllib.viz.gestures import Drag, Gesture
from mllib.viz.panels import Axis, Layer, Panel


def square(
    *layers: Layer,
    title: str,
    name: str = "axes",
    heights: tuple[int, int] = (220, 300),
    gestures: Sequence[Gesture] = (),
) -> Panel:
    """Equal axes, on which a right angle looks like one. `reaching` gives their ends."""
    x, y = Axis("x₁", name=f"{name}_x"), Axis("x₂", name=f"{name}_y", room=42)
    return Panel(
        *layers, x=x, y=y, title=title, aspect=1, exact=True, heights=heights, gestures=gestures
    )


def reaching(
    reach: float, name: str = "axes", titles: Sequence[str] = ("x₁", "x₂")
) -> dict[str, Axis]:
    """Frame entries for a `square`: both axes run from −reach to reach."""
    ends = (-float(reach), float(reach))
    return {f"{name}_x": Axis(titles[0], ends), f"{name}_y": Axis(titles[1], ends)}


def room_for(X: Floats) -> float:
    """A reach that holds these points, however they are turned about the origin."""
    return max(5.0, float(np.ceil(2 * np.hypot(*X.T).max() + 0.2)) / 2)


def swivel(control: str, period: int) -> Drag:
    """Sets a slider to the pointer's angle about the origin. A line's period is 180°."""
    return Drag({control: f"(atan2(py, px) * 180 / PI + 360) % {period}"})


def xy(points: Data, **columns: Data) -> dict[str, Data]:
    """Rows for `dots` or `lines`, from one point or an array of shape (n, 2)."""
    x, y = np.transpose(points)
    return {"x": x, "y": y, **columns}


def between(starts: Data, ends: Data, **columns: Data) -> dict[str, Data]:
    """Rows for `segments`: a stroke from each start to its end."""
    x2, y2 = np.transpose(ends)
    return xy(starts, x2=x2, y2=y2, **columns)


def line_along(v: Floats, through: Data = 0, **columns: Data) -> dict[str, Data]:
    """Rows for `segments`: a line that runs off both sides of its panel."""
    return between(through - 100 * v, through + 100 * v, **columns)


def arrow(vector: Floats, head: float, start: Data = 0, **columns: Data) -> dict[str, Array]:
    """Rows for `segments`: a shaft, and two barbs of length `head` or less."""
    tip = start + vector
    back = -vector * min(head / (float(np.hypot(*vector)) or 1), 0.6)
    side = 0.45 * np.array([-back[1], back[0]])
    return stack(
        between([tip] * 3, [tip - vector, tip + back + side, tip + back - side], **columns)
    )


def number_grid(values: Floats) -> tuple[dict[str, Data], dict[str, Data]]:
    """Rows for `boxes` and `labels`: a matrix of numbers from −1 to 1, on two axes of labels."""
    row, column = np.indices(values.shape).reshape(2, -1)
    flat: Array = values.ravel()
    cells = {
        "x": column - 0.48,
        "x2": column + 0.48,
        "y": row - 0.47,
        "y2": row + 0.47,
        "series": np.where(flat < 0, "Negative", "Positive"),
        "opacity": 0.6 * np.abs(flat),
        "tip": [signed(value, 4) for value in flat],
    }
    return cells, {"x": column, "y": row, "text": [signed(value) for value in flat]}


def signed(value: float, digits: int = 2) -> str:
    """A number with a true minus sign, and none on a zero."""
    return f"{value:z.{digits}f}".replace("-", "−")


def pair(vector: Floats) -> str:
    return f"({', '.join(signed(value) for value in vector)})"
