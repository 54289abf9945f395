"""Pictures of a line through points, and of the bowl that its cost makes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mllib.arrays import Data, Floats
from mllib.cache import cached
from mllib.course.regression.experiments import DEGREES, PENALTIES, Bowl, ErrorCurves, hypothesis
from mllib.datasets import Dataset
from mllib.linear import LocallyWeightedRegression
from mllib.viz.frames import Rows, curves, spread, stack
from mllib.viz.gestures import Drag, Gesture
from mllib.viz.images import on_grid, picture, signed_pixels
from mllib.viz.magnitudes import signed, vector
from mllib.viz.marks import dots, image, lines, rule
from mllib.viz.panels import Axis, Key, Layer, Panel, unbounded
from mllib.viz.strokes import xy
from mllib.viz.theme import BLUE, GREEN, GREY, INK, TRAINING, VALIDATION

X_RANGE, Y_RANGE = (-4, 6), (-3, 5.5)
INTERCEPTS, SLOPES = (-2, 4), (-1.5, 2.5)
ERRORS = {"Training": TRAINING, "Validation": VALIDATION}
SINE_RANGE, ERROR_RANGE = (-2.2, 2.2), (0.01, 10)


def data_panel(*layers: Layer, title: str, gestures: Sequence[Gesture] = (), tall: int) -> Panel:
    """Points over further layers, on equal axes so that a square looks square."""
    return Panel(
        *layers,
        dots("points", {"Data": BLUE}, size=70),
        x=Axis("Input, x", X_RANGE),
        y=Axis("Output, y", Y_RANGE, room=44),
        title=title,
        aspect=np.ptp(X_RANGE) / np.ptp(Y_RANGE),
        exact=True,
        heights=(190, tall),
        gestures=gestures,
    )


def bowl_layers() -> list[Layer]:
    rings = lines("rings", {"Equal cost": GREY}, strokeWidth=1, opacity=0.6)
    return [
        image("depth", Key("Lower cost", BLUE, "ramp"), smooth=True),
        unbounded(replace(rings, probed=None)),
        dots("bottom", {"Lowest": GREEN}, shape="cross", size=150),
    ]


def bowl_panel(*layers: Layer, title: str, drag: Drag, tall: int) -> Panel:
    """Every line as a point. The axes are equal, so that a gradient crosses a contour squarely."""
    return Panel(
        *bowl_layers(),
        *layers,
        x=Axis("Intercept, θ₀", INTERCEPTS),
        y=Axis("Slope, θ₁", SLOPES, room=48),
        title=title,
        aspect=np.ptp(INTERCEPTS) / np.ptp(SLOPES),
        exact=True,
        heights=(170, tall),
        gestures=[drag],
    )


def error_panel(name: str, x: Axis, title: str, control: str, *layers: Layer) -> Panel:
    """The entry `name` holds the two error curves, and `name_now` the setting in use."""
    return Panel(
        *layers,
        rule(f"{name}_now", "x", "This setting"),
        lines(name, ERRORS, dots=True, pin=True),
        x=x,
        y=Axis("Mean squared error", ERROR_RANGE, log=True, ticks=[0.01, 0.1, 1, 10]),
        title=title,
        aspect=0.95,
        gestures=[Drag({control: "px"})],
    )


def error_series(errors: Floats) -> dict[str, Floats]:
    """(..., 2) as two named series."""
    return dict(zip(ERRORS, np.moveaxis(errors, -1, 0), strict=True))


def error_entries(errors: ErrorCurves) -> dict[str, Any]:
    """The first sample's errors by degree and by penalty, and their range if there are several."""
    entries: dict[str, Any] = {
        "by_degree": curves(DEGREES, error_series(errors.by_degree[0])),
        "by_penalty": curves(PENALTIES, error_series(errors.by_penalty[0])),
    }
    if len(errors.by_degree) > 1:
        entries["degree_range"] = spread(DEGREES, error_series(errors.by_degree))
        entries["penalty_range"] = spread(PENALTIES, error_series(errors.by_penalty))
        entries["range_label"] = "Range"
    return entries


def sine_panel(*layers: Layer, title: str, gestures: Sequence[Gesture] = ()) -> Panel:
    return Panel(
        lines("truth", {"True function": INK}, dashed=["True function"], strokeWidth=1.2),
        *layers,
        x=Axis("Input, x", (0, 1)),
        y=Axis("Output, y", SINE_RANGE, room=44),
        title=title,
        aspect=1.6,
        gestures=gestures,
    )


def sample_rows(data: Dataset, **columns: Data) -> Rows:
    return {"x": data.X[:, 0], "y": data.y, **columns}


def line_rows(thetas: Mapping[str, Data], ends: Sequence[float] = X_RANGE) -> Rows:
    """Rows for `lines`: a straight line for each named (intercept, slope)."""
    x = np.array(ends, dtype=float)
    return curves(x, {name: hypothesis(theta, x) for name, theta in thetas.items()})


def handle_rows(theta: Data) -> Rows:
    """One handle at x = 0 to slide the line, and one to tilt it, at the first place in view."""
    places = np.r_[np.linspace(5, 1.6, 35), -2]
    heights = hypothesis(theta, places)
    in_view = (Y_RANGE[0] + 0.3 < heights) & (heights < Y_RANGE[1] - 0.3)
    x = np.array([0, places[in_view.argmax()]])
    return {"x": x, "y": hypothesis(theta, x)}


def residual_rows(theta: Data, data: Dataset) -> Rows:
    """Rows for `segments`, from each point to the line."""
    x = data.X[:, 0]
    return {"x": x, "x2": x, "y": data.y, "y2": hypothesis(theta, x)}


def square_rows(theta: Data, data: Dataset) -> Rows:
    """Rows for `boxes`: a square on each residual, on the side that the line leaves clear."""
    sides = residual_rows(theta, data)
    r = sides["y2"] - sides["y"]
    tips = [f"Residual {value:.2f}, area {value**2:.2f}" for value in r]
    return {**sides, "x2": sides["x"] + np.copysign(1, theta[1]) * r, "tip": tips}


@cached()
def bowl_entries(bowl: Bowl, centred: bool = False) -> dict[str, Rows]:
    """J is quadratic, so its contours are exact ellipses. They are evenly spaced in distance."""
    centre = np.zeros(2) if centred else bowl.best
    angle = np.linspace(0, 2 * np.pi, 61)
    stretch = np.sqrt(bowl.curvatures[-1] / bowl.curvatures)
    ring = bowl.directions * stretch @ [np.cos(angle), np.sin(angle)]
    radii = np.array([0.12, 0.3, 0.55, 0.85, 1.2, 1.6, 2.05, 2.55, 3.1])
    x, y = (centre[:, None, None] + ring[:, None] * radii[:, None]).round(3)
    bounds = [(-3, 3), (-3, 3)] if centred else [INTERCEPTS, SLOPES]
    radius = on_grid(lambda t: np.hypot(*((t - centre) @ bowl.directions / stretch).T), bounds, 48)
    return {
        "depth": picture(signed_pixels(-np.exp(-radius), strength=0.35), bounds),
        "rings": {"x": x.ravel(), "y": y.ravel(), "group": np.arange(x.size) // len(angle)},
        "bottom": {"x": centre[0], "y": centre[1]},
    }


def bell_rows(theta: Data, density: Floats, residuals: Floats) -> Rows:
    """Rows for `lines`: the noise's density, stood on its side at three places along the line."""
    width = np.where(density > 0.01 * density.max(), 0.9 * density / density.max(), np.nan)
    return stack(
        *(
            {"x": x + width, "y": hypothesis(theta, x) + residuals, "group": x}
            for x in np.array([-3.0, 1.0, 4.8])
        )
    )


@cached()
def _heights(function: Callable[[Floats], Floats], data: Dataset) -> Rows:
    return picture(signed_pixels(on_grid(function, data.bounds, 26), strength=0.6), data.bounds)


def oval_entries(model: LocallyWeightedRegression, data: Dataset, query: Data) -> dict[str, Any]:
    """The truth and the predictions over a plane, and the points' weights at one query."""
    angle = np.linspace(0, 2 * np.pi, 61)
    ring = model.tau * np.linalg.cholesky(model.covariance) @ [np.cos(angle), np.sin(angle)]
    w = model.weights([query])[0]
    return {
        "truth": _heights(data.truth, data),
        "fit": _heights(model.predict, data),
        "ring": xy(query + ring.T),
        "points": xy(data.X, size=12 + 150 * w, tip=[f"Weight {weight:.3f}" for weight in w]),
    }


def normal_equation_rows(X: Floats, y: Floats, theta: Floats, singular: bool) -> dict[str, Any]:
    """Rows for a code `Listing`: the normal equation, filled in."""

    def written_out(row: Floats, total: float) -> str:
        terms = " + ".join(f"{signed(v):>5} θ{'₀₁₂'[j]}" for j, v in enumerate(row))
        return f"{terms} = {signed(total):>5}"

    table = ["│" + "".join(f"{signed(v):>6}" for v in row) + " │" for row in X]
    text = [
        f"{'X':<{len(table[0]) + 2}}y",
        *(f"{row}  │{signed(v):>6} │" for row, v in zip(table, y, strict=True)),
        " ",
        "XᵀX θ = Xᵀy, written out:",
        *map(written_out, X.T @ X, X.T @ y),
        " ",
        f"{'Shortest' if singular else 'Only'} answer: θ = {vector(theta)}",
    ]
    return {"text": text, "lit": np.arange(len(text)) == len(text) - 1}


def equation(theta: Data) -> str:
    """Such as h(x) = 1.00 − 0.25x."""
    intercept, slope = theta
    return f"h(x) = {intercept:z.2f} {'−' if round(slope, 2) < 0 else '+'} {abs(slope):.2f}x"
