"""A boundary with its margins, the lifted points in three dimensions, and the grid search."""

from typing import Any

import numpy as np

from mllib import viz
from mllib.arrays import Data, Floats
from mllib.course.svm.experiments import BOUNDS, CENTRE
from mllib.course.svm.kernels import COSTS, GAMMAS
from mllib.datasets import Dataset
from mllib.datasets.dataset import rotation
from mllib.viz import Axis, Layer, Panel
from mllib.viz.contours import contour_lines, contours
from mllib.viz.grids import cells
from mllib.viz.magnitudes import signed
from mllib.viz.strokes import between, xy, zero_line

BOUNDARY, MARGINS = "Boundary, f = 0", "f = ±1"
SIDES = viz.Key("Score f, from −1 to +1", viz.BLUE, "ramp", to=viz.ORANGE)
NO_WEIGHT = 1e-5  # below this, ‖w‖ is only the solver's error


def rings(data: str = "support", label: str = "Support vector", colour: str = viz.INK) -> Layer:
    return viz.dots(data, {label: colour}, shape="ring", size=260, strokeWidth=1.5)


def line_panel(*layers: Layer, tall: int = 300, **options: Any) -> Panel:
    """For `straight` and `viz.scatter`. The layers go on top."""
    return Panel(
        viz.image("sides", SIDES, smooth=True),
        viz.unbounded(viz.lines("lines", {BOUNDARY: viz.INK, MARGINS: viz.GREY}, dashed=[MARGINS])),
        viz.points(size=70),
        *layers,
        x=Axis("x₁", name="x1"),
        y=Axis("x₂", name="x2", room=42),
        aspect=1.25,
        exact=True,
        heights=(180, tall),
        **options,
    )


def level(w: Floats, b: float, **columns: Data) -> dict[str, Data]:
    """Rows for the line wᵀx + b = 0."""
    return xy(CENTRE + zero_line(w, b + w @ CENTRE, 8), **columns)


def straight(w: Floats, b: float) -> dict[str, Any]:
    """The shading, and the lines on which f is −1, 0 and 1."""
    scores = viz.on_grid(lambda X: X @ w + b, BOUNDS, 80)
    names = {-1: MARGINS, 1: MARGINS, 0: BOUNDARY} if np.hypot(*w) > NO_WEIGHT else {}
    return {
        "sides": viz.picture(viz.signed_pixels(scores, strength=0.16), BOUNDS),
        "lines": viz.stack(*(level(w, b - f, series=name, group=f) for f, name in names.items())),
    }


def towards(X: Floats, w: Floats, changes: Floats) -> dict[str, Data]:
    """Rows for `segments`: from each point along w, until its score has changed by so much."""
    return between(X, X + np.outer(changes, w) / (w @ w)) if np.hypot(*w) > NO_WEIGHT else {}


def weight_table(X: Floats, y: Floats, alpha: Floats, margins: Floats) -> dict[str, Any]:
    """Rows for a listing: the support vectors first, and then the others from the nearest."""
    order = np.lexsort((margins.round(4), alpha == 0))
    return {
        "x₁": [signed(value) for value in X[order, 0]],
        "x₂": [signed(value) for value in X[order, 1]],
        "y": np.where(y[order] > 0, "+1", "−1"),
        "y·f(x)": [signed(value) for value in margins[order]],
        "Weight, α": [f"{value:.3g}" if value < 1 else f"{value:,.2f}" for value in alpha[order]],
        "lit": alpha[order] > 0,
    }


def curve_layers(prefix: str = "", size: float = 42) -> list[Layer]:
    """For `curved` and `viz.scatter`."""
    return [
        viz.image(f"{prefix}sides", SIDES, smooth=True),
        contour_lines(f"{prefix}margins", MARGINS),
        contour_lines(f"{prefix}edge", BOUNDARY, viz.INK, width=2),
        viz.points(size=size),
        viz.dots(
            f"{prefix}support",
            {"Support vector": viz.INK},
            shape="ring",
            size=3 * size,
            strokeWidth=0.8,
        ),
    ]


def curved(scores: Floats, data: Dataset, support: Data, prefix: str = "") -> dict[str, Any]:
    """From f on the grid, and the rows that are support vectors."""
    xs, ys = viz.grid(data.bounds, len(scores))
    flat = np.ptp(scores) < 0.01  # its contours would show only the solver's error
    return {
        f"{prefix}sides": viz.picture(viz.signed_pixels(scores, strength=0.2), data.bounds),
        f"{prefix}margins": None if flat else contours(xs, ys, scores, [-1, 1]),
        f"{prefix}edge": contours(xs, ys, scores, 0) | {"opacity": 1},
        f"{prefix}support": xy(data.X[support]),
    }


def space_panel() -> Panel:
    """For `space`."""
    return Panel(
        viz.segments("floor", {"The original plane": viz.FAINT}),
        viz.unbounded(viz.segments("stems", {"Lift": viz.GREY}, opacity=0.25, strokeWidth=1)),
        viz.unbounded(viz.segments("sheet", {"The SVM's plane": viz.GREEN}, strokeWidth=1.2)),
        viz.points("raised", size=50),
        x=Axis(domain=(-1.8, 1.8), hidden=True),
        y=Axis(domain=(-0.9, 2.1), hidden=True),
        title="With the third feature: drag to turn",
        aspect=3.6 / 3,
        exact=True,
        heights=(220, 340),
        gestures=[viz.Drag({"lift_turn": "px * 50", "lift_tilt": "(2.1 - py) * 10"})],
    )


def space(points: Floats, y: Data, w: Floats, b: float, turn: float, tilt: float) -> dict[str, Any]:
    """Points and the plane wᵀφ + b = 0, seen from `tilt` degrees above the floor."""
    cos, sin = rotation(tilt)[:, 0]
    across, away = rotation(turn)
    view = np.array([[*across, 0], [*(sin * away), cos]]).T

    ticks, edge = np.linspace(-1.2, 1.2, 7), np.full(7, 1.2)
    starts, ends = (np.r_[np.c_[ticks, side], np.c_[side, ticks]] for side in (-edge, edge))
    entries = {
        "floor": between(starts @ view[:2], ends @ view[:2], size=0.8),
        "stems": between(points[:, :2] @ view[:2], points @ view),
        "raised": xy(points @ view, label=y),
    }
    if abs(w[2]) > NO_WEIGHT:
        entries["sheet"] = between(
            *(np.c_[X, -(X @ w[:2] + b) / w[2]] @ view for X in (starts, ends))
        )
    return entries


def search_panel() -> Panel:
    """For `search_cells`."""
    return Panel(
        viz.boxes("cells", {"Greener is more accurate": viz.GREEN}),
        viz.labels("percents", fontSize=12),
        viz.boxes("chosen", {"On show": viz.INK}, outline=True, strokeWidth=2.5),
        x=Axis("Gamma, γ", labels=[f"{gamma:g}" for gamma in GAMMAS]),
        y=Axis("C", labels=[f"{C:,g}" for C in COSTS], room=62),
        title="Cross-validated accuracy, in %: pick a cell",
        aspect=1.4,
        heights=(200, 300),
        gestures=[
            viz.Drag({"gamma": "pow(10, round(px) / 2 - 1.5)", "rbf_C": "pow(10, round(py) - 1)"})
        ],
    )


def search_cells(accuracies: Floats, at: int) -> dict[str, Any]:
    rows, columns = np.divmod(np.arange(len(accuracies)), len(GAMMAS))
    texts = [f"{100 * accuracy:.0f}" for accuracy in accuracies]
    strength = 0.6 * np.clip(2 * accuracies - 1, 0, 1) ** 3
    boxes, labels = cells(rows, columns, texts, opacity=strength)
    return {"cells": boxes, "percents": labels, "chosen": cells(*divmod(at, len(GAMMAS)), "")[0]}
