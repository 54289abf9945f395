"""Pictures of descent: a loss seen from above, paths across it, and a map of step sizes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mllib.arrays import Floats
from mllib.cache import cached
from mllib.course.optimizers.surfaces import ALPHAS, BETAS, Loss, Map, critical_beta, stable_below
from mllib.viz import strokes
from mllib.viz.contours import contour_lines, contours
from mllib.viz.frames import curves, stack
from mllib.viz.gestures import Gesture
from mllib.viz.images import grid, on_grid, picture, signed_pixels
from mllib.viz.magnitudes import scientific
from mllib.viz.marks import Series, dots, image, lines, lookup, mark
from mllib.viz.panels import Axis, Key, Layer, Panel
from mllib.viz.theme import GOLD, GREY, INK, ORANGE, SKY

Bounds = tuple[tuple[float, float], tuple[float, float]]

WIDE: Bounds = ((-5, 2), (-1.75, 1.75))
LEVELS = 0.04 * 2.5 ** np.arange(8)
ERRORS = {"Along, θ₁": SKY, "Across, θ₂": GOLD}


def panel(
    series: Series,
    *,
    title: str,
    name: str = "",
    bounds: Bounds = WIDE,
    axes: tuple[str, str] = ("θ₁", "θ₂"),
    heights: tuple[int, int] = (150, 300),
    gestures: Sequence[Gesture] = (),
) -> Panel:
    """Paths over contours, on equal axes. `ground` and `paths`, given `name`, make its entries."""
    colour = lookup("series", series)
    beads = mark(f"{name}paths", "circle", "x y", {"size": 13, "opacity": 0.9}, color=colour)
    heads = dots(f"{name}heads", series, size=150)
    return Panel(
        image(f"{name}shade", smooth=True),
        contour_lines(f"{name}contours", "Equal loss", GREY, width=0.7),
        lines(f"{name}paths", series, strokeWidth=1.3),
        Layer([beads, *heads.charts]),
        dots(f"{name}minimum", {"Minimum": INK}, shape="cross", size=90),
        dots(f"{name}start", {"Start": INK}, shape="ring", size=190),
        x=Axis(axes[0], bounds[0]),
        y=Axis(axes[1], bounds[1], room=44),
        title=title,
        aspect=float(np.ptp(bounds[0]) / np.ptp(bounds[1])),
        exact=True,
        heights=heights,
        gestures=gestures,
    )


@cached(64)
def ground(surface: Loss, bounds: Bounds = WIDE, unit: float = 1, name: str = "") -> dict[str, Any]:
    """Contours at multiples of `unit`, over a shade that deepens towards the minimum."""
    size = 44
    height = on_grid(surface.loss, bounds, size) / unit
    depth = np.log(LEVELS[-1] / (height + LEVELS[0])).clip(0)
    return {
        f"{name}shade": picture(signed_pixels(-depth, depth.max(), 0.16), bounds),
        # The square root of a valley's wall is straight, so it interpolates well.
        f"{name}contours": contours(*grid(bounds, size), np.sqrt(height), np.sqrt(LEVELS)),
        f"{name}minimum": {"x": 0, "y": 0},
    }


def paths(thetas: Mapping[str, Floats], t: int | None = None, name: str = "") -> dict[str, Any]:
    """Each path up to step t, with a larger dot at its head. They share their start."""
    end = None if t is None else t + 1
    shown = {}
    for series, theta in thetas.items():
        path = theta[:end].round(3)
        moving = np.flatnonzero((path != path[-1]).any(axis=1))  # after that, no dot would show
        shown[series] = path[: moving.max(initial=-1) + 2]
    return {
        f"{name}paths": strokes.paths(shown),
        f"{name}heads": strokes.paths({series: path[-1] for series, path in shown.items()}),
        f"{name}start": strokes.xy(next(iter(shown.values()))[0]),
    }


def errors_panel(steps: int, title: str) -> Panel:
    """Each parameter's distance from the minimum, as `errors` gives it."""
    return Panel(
        lines("errors", ERRORS, strokeWidth=1.8, pin=True),
        x=Axis("Step", (0, steps)),
        y=Axis("Error", (-4.5, 4.5), room=44),
        title=title,
        aspect=7,
        heights=(90, 90),
    )


def errors(theta: Floats) -> dict[str, Any]:
    return curves(np.arange(len(theta)), dict(zip(ERRORS, theta.T, strict=True)))


def step_arrows(names: Sequence[str], first: Floats, second: Floats) -> dict[str, Any]:
    """Rows for `segments`: two arrows head to tail, and their sum, enlarged to run from −1 to 1."""
    corners = np.array([0 * first, first, first + second])
    corners -= (corners.min(axis=0) + corners.max(axis=0)) / 2
    start, middle, end = 0.9 * corners / max(np.abs(corners).max(), 1e-300)
    ends = [(start, middle), (middle, end), (start, end)]
    tips = [f"({scientific(x)}, {scientific(y)})" for x, y in (first, second, first + second)]
    arrows = [
        strokes.arrow(head - tail, 0.14, tail, series=name, tip=tip)
        for name, (tail, head), tip in zip(names, ends, tips, strict=True)
    ]
    return stack(*reversed(arrows))


def columns(series: Mapping[str, Floats]) -> dict[str, Any]:
    """Rows for `boxes`: a bar at steps 0, 1, 2, … for each series, later ones in front."""
    return stack(
        *(
            {"x": (t := np.arange(len(y))) - 0.4, "x2": t + 0.4, "y": 0, "y2": y, "series": name}
            for name, y in series.items()
        )
    )


def arrival_map(found: Map) -> dict[str, Any]:
    """Blue deepens from 200 steps to 20. Diverged runs are orange, and the rest are clear."""
    speed = np.where(np.isfinite(found.arrival), 1.1 - np.log10(found.arrival / 20).clip(0, 1), 0)
    bounds = [(v[0] - (v[1] - v[0]) / 2, v[-1] + (v[1] - v[0]) / 2) for v in (ALPHAS, BETAS)]
    return picture(signed_pixels(np.where(found.diverged, 0.35, -speed), 1.1, 0.95), bounds)


def theory(h: float) -> dict[str, Any]:
    """Entries for momentum's stability limit, and its critical damping where the curvature is h."""
    return {
        "theory": stack(
            {"x": stable_below(BETAS), "y": BETAS, "series": "Stability limit"},
            {"x": ALPHAS, "y": critical_beta(ALPHAS, h), "series": "Critical damping"},
        ),
        "theory_key": [
            Key("Stability limit", ORANGE),
            Key("Critical damping along the valley", INK, "dash"),
        ],
    }


def unkeyed(layer: Layer, *key: Key) -> Layer:
    """A layer whose marks another layer's key, or `key`, explains."""
    return Layer(layer.charts, key, layer.probed, layer.pinned)
