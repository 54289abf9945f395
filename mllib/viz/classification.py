"""Pictures of a straight boundary between classes, and of the scores behind it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mllib.arrays import Data, Floats
from mllib.datasets import Dataset
from mllib.linear.families import sigmoid
from mllib.studies.classification import OUT_OF_SIGHT, Race, log_loss, logit
from mllib.viz.contours import contours
from mllib.viz.frames import Rows, curves
from mllib.viz.images import on_grid
from mllib.viz.marks import points
from mllib.viz.panels import Axis, Layer, Panel
from mllib.viz.plane import shading
from mllib.viz.strokes import paths, zero_line
from mllib.viz.theme import GREEN, PURPLE

LOGITS = (-8, 8)
RUNNERS = {"Gradient descent": PURPLE, "Newton": GREEN}
GAPS = (OUT_OF_SIGHT, 1)


def boundary_rows(thetas: Mapping[str, Data], data: Dataset) -> Rows:
    """Rows for `lines`: where each θᵀx is 0. A θ with no slopes has no boundary."""
    reach = 3 * np.abs(data.bounds).max()
    return paths({name: zero_line(theta[1:], theta[0], reach) for name, theta in thetas.items()})


def sigmoid_shading(theta: Floats, data: Dataset) -> Rows:
    p = sigmoid(on_grid(lambda X: logit(theta, X), data.bounds, 80))
    return shading(np.stack([1 - p, p], axis=-1), data)


def side_shading(theta: Floats, data: Dataset) -> Rows:
    """Two flat colours, for a model that has no degrees of belief."""
    side = 0.25 * np.sign(on_grid(lambda X: logit(theta, X), data.bounds, 150))
    return shading(np.stack([0.5 - side, 0.5 + side], axis=-1), data)


def logit_panel(*layers: Layer, data: str, y: Axis, title: str) -> Panel:
    return Panel(
        *layers,
        points(data, size=34),
        x=Axis(
            "Score, z (cut off at ±8)",
            (LOGITS[0] - 0.4, LOGITS[1] + 0.4),
            format="d",
            ticks=[-8, -4, 0, 4, 8],
        ),
        y=y,
        title=title,
        aspect=0.85,
        heights=(190, 310),
    )


def logit_entries(z: Floats, y: Data) -> dict[str, Any]:
    """Each point against the sigmoid, and on its loss curve. Far scores are drawn at the edge."""
    every, z = np.linspace(*LOGITS, 81), z.clip(*LOGITS)
    return {
        "sigmoid": curves(every, {"σ(z)": sigmoid(every)}),
        "labels": {"x": z, "y": y, "label": y},
        "misses": {"x": z, "x2": z, "y": y, "y2": sigmoid(z)},
        "losses": curves(every, {f"If y = {k}": log_loss(every, k) for k in (0, 1)}),
        "paid": {"x": z, "y": log_loss(z, y), "label": y},
    }


def race_entries(race: Race, step: int) -> dict[str, Any]:
    runners = dict(zip(RUNNERS, (race.descent, race.newton), strict=True))
    walked, by_step, by_work, now_step, now_work = {}, {}, {}, {}, {}
    for name, runner in runners.items():
        gap = runner.gap[: np.count_nonzero(runner.gap > GAPS[0]) + 1].clip(*GAPS)
        t, now = np.arange(len(gap), dtype=float), slice(step + 1)
        t[0] = np.nan  # the start has no place on a log axis
        walked[name] = runner.weights[now].round(3)
        by_step[name] = np.column_stack([t, gap])
        by_work[name] = np.column_stack([t * runner.work / race.descent.work, gap])
        now_step[name], now_work[name] = by_step[name][now][-1], by_work[name][now][-1]
    levels = np.array([0.06, 0.13, 0.21, 0.3, 0.4, 0.5, 0.6, 0.7]) ** 2
    return {
        "rings": contours(race.offsets, race.offsets, race.surface, levels),
        "paths": paths(walked),
        "by_step": paths(by_step),
        "by_work": paths(by_work),
        "now_step": paths(now_step),
        "now_work": paths(now_work),
    }
