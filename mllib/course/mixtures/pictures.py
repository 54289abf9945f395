"""A mixture in the plane or on a line: its components, and points coloured by responsibility."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mllib.arrays import Array, Floats
from mllib.course.common.ellipses import ellipse
from mllib.unsupervised.mixture import Mixture
from mllib.viz.frames import stack
from mllib.viz.gestures import Gesture
from mllib.viz.marks import dots, lines, mark
from mllib.viz.panels import Axis, Key, Layer, Panel, unbounded
from mllib.viz.strokes import xy
from mllib.viz.theme import BLUE, COLOURS, FAINT, GREY, INK, ORANGE, PAPER, SHAPES

COMPONENTS = {"Component 1": BLUE, "Component 2": ORANGE}

# The browser blends the colours, since a dark page has other ones.
_BLEND = ", ".join(
    " + ".join(f"(datum.r{k} || 0) * rgb('{c}').{channel}" for k, c in enumerate(COLOURS, 1))
    for channel in "rgb"
)
_COLOUR = {"expr": f"{list(COLOURS)}[datum.label]"}
_POINT: dict[str, Any] = {
    "filled": True,
    "fill": {"expr": f"datum.label < 0 ? '{FAINT}' : '' + rgb({_BLEND})"},
    "shape": {"expr": f"{list(SHAPES)}[max(datum.label, 0)]"},
    "size": {"expr": "datum.label % 2 == 1 ? 60 : 38"},
    "opacity": 1,
    "stroke": PAPER,
    "strokeWidth": 0.5,
}


def point_layer(data: str = "points") -> Layer:
    key = Key("Point (blended colour)", GREY, "circle")
    return Layer([mark(data, "point", "x y", _POINT)], [key], probed=data)


def plane(
    *more: Layer,
    title: str,
    prefix: str = "",
    tall: int = 300,
    gestures: Sequence[Gesture] = (),
) -> Panel:
    """A panel for `mixture_entries`. Give two panels of one figure different prefixes."""
    outline = {"stroke": _COLOUR, "strokeWidth": 2, "fill": _COLOUR, "fillOpacity": 0.07}
    paths = {"detail": {"field": "label", "type": "nominal"}, "order": {"value": None}}
    mean = {"filled": True, "fill": _COLOUR, "size": 130, "stroke": INK, "opacity": 1}
    ellipses, means = f"{prefix}ellipses", f"{prefix}means"
    return Panel(
        unbounded(Layer([mark(ellipses, "line", "x y", outline, **paths)], [f"{ellipses}_key"])),
        point_layer(f"{prefix}points"),
        Layer([mark(means, "point", "x y", mean)], [Key("Mean", INK, "ring")], means),
        *more,
        x=Axis("x₁", (-6, 6)),
        y=Axis("x₂", (-6, 6), room=42),
        title=title,
        aspect=1,
        exact=True,
        heights=(min(220, tall), tall),
        gestures=gestures,
    )


def start_layer() -> Layer:
    return dots("starts", {"Start": INK}, shape="diamond", size=120)


def line_panel(*more: Layer, title: str, top: float, tall: int = 260) -> Panel:
    """A panel for `line_entries`."""
    return Panel(
        unbounded(lines("bells", COMPONENTS, dashed=["Component 2"])),
        point_layer(),
        *more,
        x=Axis("x", (-6, 6)),
        y=Axis("Weight × density", (-0.16 * top, top), format=".1f"),
        title=title,
        heights=(190, tall),
    )


def blended(X: Floats, responsibilities: Floats | None) -> dict[str, Any]:
    """Rows for `point_layer`. The shape is that of the most responsible component."""
    if responsibilities is None:
        return xy(X.round(3), label=-1)
    r = responsibilities.round(3)
    form = "Responsibilities: " + ", ".join(["%.2f"] * r.shape[1])
    return xy(
        X.round(3),
        label=responsibilities.argmax(axis=1),
        tip=[form % tuple(row) for row in r.tolist()],
        **{f"r{k}": column for k, column in enumerate(r.T, 1)},
    )


def mixture_entries(
    X: Floats, mixture: Mixture, responsibilities: Floats | None, prefix: str = ""
) -> dict[str, Any]:
    weights, means, covariances = mixture
    if covariances.ndim < 3:  # each Σ is a diagonal, or one variance
        covariances = covariances.reshape(len(means), -1, 1) * np.eye(2)
    outlines = [xy(ellipse(means[k], covariances[k]).round(3), label=k) for k in range(len(means))]
    tips = [f"Component {k}, with weight {weight:.2f}" for k, weight in enumerate(weights, 1)]
    return {
        f"{prefix}points": blended(X, responsibilities),
        f"{prefix}ellipses": stack(*outlines),
        f"{prefix}ellipses_key": [Key("2 standard deviations" * bool(covariances.any()), GREY)],
        f"{prefix}means": xy(means, label=range(len(means)), weight=weights, tip=tips),
    }


def line_entries(
    X: Floats, mixture: Mixture, responsibilities: Floats | None, top: float
) -> dict[str, Any]:
    """Two components on a line, and the points under them. The points' heights mean nothing."""
    heights = -top * (0.04 + 0.04 * (np.arange(len(X)) % 3))
    return {
        "points": blended(np.column_stack([X, heights]), responsibilities),
        "bells": _bells(mixture),
    }


def _bells(mixture: Mixture) -> dict[str, Array]:
    """φ N(x; μ, σ²), at steps of σ/10, so that even a very narrow peak is drawn."""
    t, (weights, means, variances) = np.linspace(-5, 5, 101), mixture
    parts = zip(COMPONENTS, weights, means.ravel(), np.sqrt(variances.ravel()), strict=True)
    bell = np.exp(-t * t / 2) / np.sqrt(2 * np.pi)
    return stack(
        *(
            {"x": mean + sd * t, "y": weight * bell / sd, "series": name}
            for name, weight, mean, sd in parts
            if sd > 0
        )
    )


def likelihood_entries(log_likelihoods: Floats, at: int) -> dict[str, Any]:
    """The log-likelihood after each half-step of a run: up to half-step `at`, and still to come."""
    every = np.arange(len(log_likelihoods))
    done = every[1 : at + 1]
    kinds = np.where(done % 2, "After an E-step", "After an M-step")
    return {
        "future": {"x": every[at:], "y": log_likelihoods[at:]},
        "past": {"x": every[: at + 1], "y": log_likelihoods[: at + 1]},
        "actions": {"x": done, "y": log_likelihoods[done], "series": kinds},
        "now": {"x": at},
        "half_steps": Axis("Half-step", (0, max(40, every[-1]) + 0.5)),
    }
