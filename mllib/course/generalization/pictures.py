"""The panels of the lesson on generalisation, and the frame entries that they draw."""

from typing import Any

import numpy as np

from mllib import viz
from mllib.arrays import Floats
from mllib.course.generalization import experiments, penalties
from mllib.course.generalization.experiments import GRID, ROWS, TRUTH
from mllib.model_selection.rows import Split
from mllib.viz import Axis, Layer, Panel
from mllib.viz.grids import cells

Entries = dict[str, Any]

ROLES = {"Training": viz.TRAINING, "Validation": viz.VALIDATION}
FEATURES = dict(zip(["bmi", "s5", "bp", "s3", "sex"], viz.COLOURS, strict=False))
FEATURES["The other five"] = viz.FAINT


def sine_panel(*layers: Layer, **options: Any) -> Panel:
    """Layers over the true function, which `sine_curves` draws."""
    truth = viz.lines("truth", {"True function": viz.INK}, dashed=["True function"])
    return Panel(*layers, truth, x=Axis("x"), y=Axis("y", (-2.5, 2.5), room=42), **options)


def sine_curves(curves: list[Floats]) -> Entries:
    """The entry `fits`, with a line for each row of values on GRID, and the true function.

    A line keeps every third point, and any other at which it bends enough to show.
    """
    x, y = GRID[:, 0], np.array(curves)
    drawn = np.pad(np.abs(np.diff(y, 2)) > 0.01, [(0, 0), (1, 1)])
    drawn[:, ::3] = True
    line, at = drawn.nonzero()
    return {
        "fits": {"x": x[at], "y": y[line, at].round(3), "group": line},
        "truth": viz.curves(x, {"True function": TRUTH.round(3)}),
    }


def fold_grid(splits: list[Split], shown: int) -> Entries:
    """A row of cells for each round. All but the round at position `shown` are faint."""
    row, column = np.indices((len(splits), ROWS)).reshape(2, -1)
    held_out = np.concatenate([np.isin(np.arange(ROWS), rows) for _, rows in splits])
    series = np.where(held_out, "Validation", "Training")
    opacity = np.where(held_out, 1, 0.45) * np.where(row == shown, 1, 0.45)
    boxes, _ = cells(row, column + 1, "", series=series, opacity=opacity.round(2))
    names = [str(j) if len(splits) <= 10 or j % 5 == 0 else "" for j in range(1, len(splits) + 1)]
    return {"cells": boxes, "rounds": Axis("Round", labels=names)}


def strips(values: Floats) -> dict[str, Any]:
    """Rows for `dots`: a strip for each column of values, spread out so that few dots overlap."""
    count, columns = values.shape
    offsets = 0.5 * ((0.618 * np.arange(count) + 0.5) % 1 - 0.5)
    return {"x": values.ravel().round(3), "y": np.add.outer(offsets, range(columns)).ravel()}


def ticks(values: Floats) -> dict[str, Any]:
    """Rows for `segments`: a stroke across each strip, at its value."""
    at = np.arange(len(values))
    return {"x": values, "x2": values, "y": at - 0.38, "y2": at + 0.38, "size": 3}


def penalty_panel(name: str, title: str, shape: str) -> Panel:
    colours = {"Contours of J": viz.FAINT, "The contour that touches": viz.GOLD}
    return Panel(
        viz.rule("zero", "x", colour=viz.FAINT, dashed=False),
        viz.rule("zero", "y", colour=viz.FAINT, dashed=False),
        viz.unbounded(viz.lines(f"{name}_contours", colours, strokeWidth=1.5)),
        viz.unbounded(viz.lines(f"{name}_ball", {shape: viz.BLUE})),
        viz.dots("best", {"Least squares: drag it": viz.INK}, shape="cross", size=130),
        viz.dots(name, {"With the penalty": viz.ORANGE}, size=110),
        x=Axis("θ₁", (-3, 3)),
        y=Axis("θ₂", (-3, 3), room=42),
        title=title,
        aspect=1,
        exact=True,
        heights=(220, 320),
        gestures=[viz.Drag({"best_1": "px", "best_2": "py"})],
    )


def touching(name: str, X: Floats, best: Floats, theta: Floats, norm: int) -> Entries:
    """Contours of J around `best`, and the contour of the penalty, which meet at θ."""
    angle = np.linspace(0, 2 * np.pi, 65)
    circle = np.array([np.cos(angle), np.sin(angle)])
    ball = np.linalg.norm(theta, norm) * circle / np.linalg.norm(circle, norm, axis=0)
    oval = np.linalg.solve(X, circle)  # the moves from `best` that make ‖Xθ − y‖ = 1

    def contour(radius: float, series: str) -> dict[str, Any]:
        x, y = (best[:, None] + radius * oval).round(3)
        return {"x": x, "y": y, "series": series, "group": radius}

    contours = [contour(radius, "Contours of J") for radius in (0.7, 1.4, 2.1, 2.8)]
    contours.append(contour(float(np.linalg.norm(X @ (theta - best))), "The contour that touches"))
    return {
        name: {"x": theta[0], "y": theta[1]},
        f"{name}_ball": {"x": ball[0].round(3), "y": ball[1].round(3)},
        f"{name}_contours": viz.stack(*contours),
    }


def path_rows(paths: penalties.Paths, coefficients: Floats) -> dict[str, Any]:
    groups = [name if name in FEATURES else "The other five" for name in paths.names]
    return viz.stack(
        *(
            {"λ": paths.strengths, "coefficient": row.round(3), "feature": name, "group": group}
            for row, name, group in zip(coefficients, paths.names, groups, strict=True)
        )
    )


def prior_panel(name: str, title: str) -> Panel:
    colours = {"Prior": viz.BLUE, "Likelihood": viz.GREY, "Posterior": viz.ORANGE}
    return Panel(
        viz.lines(name, colours, dashed=["Likelihood"]),
        viz.dots(f"{name}_top", {"MAP estimate": viz.ORANGE}, size=100),
        x=Axis("θ", (-4, 4)),
        y=Axis("Height, with each peak at 1", (0, 1.08)),
        title=title,
        gestures=[viz.Drag({"prior_z": "px"})],
    )


def beliefs(z: float, error: float, s: float) -> Entries:
    """Each prior, the likelihood, and their product."""
    tops = penalties.map_estimates(z, error, s)
    theta = np.union1d(np.linspace(-4, 4, 161), tops)
    fit = -((theta - z) ** 2) / (2 * error**2)
    entries: Entries = {}
    priors = penalties.log_priors(theta, s)
    for name, prior, top in zip(("gaussian", "laplace"), priors, tops, strict=True):
        logs = {"Prior": prior, "Likelihood": fit, "Posterior": prior + fit}
        heights = {label: np.exp(log - log.max()).round(4) for label, log in logs.items()}
        entries |= {name: viz.curves(theta.round(4), heights), f"{name}_top": {"x": top, "y": 1}}
    return entries


def level_names(kind: str) -> Axis:
    if kind == "neighbours":
        return Axis("Neighbours, k", labels=[str(k) for k in experiments.NEIGHBOURS])
    return Axis("Degree", labels=[str(degree) for degree in range(10)])
