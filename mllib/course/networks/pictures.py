"""Rows for the lesson's smaller pictures."""

from typing import Any

import numpy as np

from mllib import viz
from mllib.arrays import Array, Data, Floats
from mllib.course.common.network_pictures import bundle, unit_lines, without_straight_runs
from mllib.course.common.training import Run
from mllib.course.networks.experiments import Fit
from mllib.course.networks.playground_pictures import SURFACE, prediction_pixels, sample_rows
from mllib.datasets import Dataset
from mllib.numerics.special import sigmoid

HIDDEN = np.array([(-1.1, 1.1), (-1.1, 1.1)])  # room for two tanh units


def playground_losses(run: Run) -> dict[str, Array]:
    """Rows for `lines` on log axes: the training loss from step 1, and any test loss."""
    rows = viz.curves(run.t[1:], dict(zip(["Training", "Test"], run.losses[1:].T, strict=False)))
    x, y = np.log(rows["x"]) / np.log(3000), np.log10(rows["y"].clip(1e-300)) / 5
    return without_straight_runs(rows, x, y, widest=0.03)


def head_targets(data: Dataset, head: str) -> tuple[list[str], dict[str, Any]]:
    """The names of a head's outputs, and frame entries that show the samples at their targets."""
    x, y = data.X[:, 0], data.y
    if head == "identity":
        return ["ŷ"], {
            "points": {"x": x, "y": y, "label": 0, "opacity": 0.5},
            "classes": viz.class_key(["Samples"]),
            "targets": viz.Axis("y", (-2.2, 2.2)),
        }
    # With an output for each class, a sample's target is 1 for the output of its own class.
    return [f"P(class {k})" for k in ([1] if head == "sigmoid" else range(3))], {
        "points": {"x": x, "y": y if head == "sigmoid" else 1, "label": y},
        "classes": viz.class_key([f"class {k}" for k in np.unique(y)]),
        "targets": viz.Axis("Probability (dots: targets)", (-0.05, 1.05)),
    }


def terms_table(data: Dataset, terms: Floats) -> dict[str, Any]:
    """Rows for a `Listing`: each point's term of the gradient, and then their mean."""
    table = np.vstack([terms, terms.mean(axis=0)]) + 0.0  # adding 0 turns −0 into 0
    return {
        "Point": [*(f"({x1:g}, {x2:g})" for x1, x2 in data.X), "Mean"],
        "y": [*map(str, data.y), ""],
        **{f"(h − y) x{j}": column for j, column in zip("₀₁₂", table.T, strict=True)},
        "lit": np.arange(len(table)) == len(terms),
    }


def xor_tiles(run: Run, data: Dataset, captions: Data, solved: Data) -> dict[str, Any]:
    """Frame entries for the predictions of twenty networks, with the four points on each."""
    cells = viz.on_grid(lambda X: X, data.bounds, 32).reshape(-1, 2)
    P = run.net.predict(run.theta, cells).reshape(20, 32, 32, 2)
    corners = (
        viz.in_tiles(x, data.bounds, 20, 5) | {"label": y} for x, y in zip(*data, strict=True)
    )
    return {
        "starts": viz.tiles(viz.class_pixels(P), captions, 5) | {"lit": solved},
        "corners": viz.stack(*corners),
        "classes": viz.class_key(data.class_names),
    }


def xor_losses(run: Run, outcomes: Data) -> dict[str, Array]:
    """Rows for `lines`: each network's loss from step 1, under the name of its outcome."""
    rows = bundle(run.t[1:], run.losses[1:, 0], outcomes, 60)
    return without_straight_runs(rows, np.log(rows["x"]) / np.log(1000), rows["y"] / 1.2)


def kink_trails(t: Data, fit: Fit, series: str) -> dict[str, Array]:
    """Rows for `lines`: the place of each kink at the steps `t`, from step 1.

    As a weight changes sign, its kink goes to infinity and returns from the other side, so a new
    line begins there.
    """
    turns = np.cumsum(np.diff(fit.rightward, axis=0), axis=0, dtype=float)
    rows, turned = (bundle(t[1:], values, series, 60) for values in (fit.kinks[1:], turns))
    rows["group"] += fit.kinks.shape[1] * turned["y"].astype(int)
    return without_straight_runs(rows, np.log(rows["x"]) / np.log(2000), rows["y"] / 4)


def bent_plane(run: Run, data: Dataset, bend: float) -> dict[str, Any]:
    """A grid and the points, `bend` of the way from the inputs to the last two hidden units."""
    last = len(run.net.sizes) - 1
    lines, along = np.meshgrid(np.linspace(-2, 2, 11), np.linspace(-2, 2, 61), indexing="ij")
    mesh = np.concatenate([np.dstack([lines, along]), np.dstack([along, lines])])

    def moved(X: Floats) -> Data:
        return (1 - bend) * X / 2 + bend * run.net.forward(run.theta, X).A[last - 1]

    def grid_rows(points: Floats) -> dict[str, Array]:
        x, y = points.reshape(-1, 2).T.round(3)
        rows = {"x": x, "y": y, "group": np.arange(len(points)).repeat(points.shape[1])}
        return without_straight_runs(rows, x / np.ptp(HIDDEN), y / np.ptp(HIDDEN))

    x, y = moved(data.X).T.round(3)
    entries = {
        "mesh": grid_rows(mesh[:, [0, -1]]),
        "bent_mesh": grid_rows(moved(mesh.reshape(-1, 2)).reshape(mesh.shape)),
        "bent_points": sample_rows(data) | {"x": x, "y": y},
    }
    if bend < 1:
        return entries
    W, b = run.net.weights(run.theta)[last]
    P = viz.on_grid(lambda A: sigmoid(A @ W + b), HIDDEN, SURFACE)
    return entries | {
        "head": viz.picture(prediction_pixels(P, "sigmoid"), HIDDEN),
        "line": unit_lines(W, b),
    }
