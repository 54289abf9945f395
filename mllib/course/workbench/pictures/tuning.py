"""One model's validation curve, beside its errors. Both fill in fold by fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mllib.arrays import Array
from mllib.course.workbench.pictures.axes import (
    DRAWN_ROWS,
    LABEL_LETTERS,
    ColumnPanel,
    axis_along,
    dated,
    padded,
)
from mllib.course.workbench.pictures.remarks import (
    amount,
    check,
    progress,
    sample_note,
    score,
    score_and_spread,
    score_title,
)
from mllib.metrics import confusion_matrix
from mllib.tables import Choice, Problem, Standing, Study
from mllib.tables.columns import kind_of
from mllib.tables.dates import YEAR_DAYS
from mllib.tables.problem import thinned
from mllib.tables.scoring import Answers
from mllib.tables.words import cut_apart, short
from mllib.viz import marks
from mllib.viz.frames import Frame, Rows, curves
from mllib.viz.magnitudes import counted
from mllib.viz.panels import Axis, Layer, Panel
from mllib.viz.theme import BLUE, GREEN, ORANGE, TRAINING, VALIDATION

SCORES = {"Training": TRAINING, "Validation": VALIDATION}
NUMBERED_CLASSES = 10


@dataclass(frozen=True)
class Curve:
    """A standing for each step of one slider, as far as they have got."""

    axis: Axis
    at: int
    """The step that the slider is at."""
    standings: Sequence[Standing | None]
    before: Sequence[Standing | None]
    """The last curve that was finished. It is drawn pale until this one is."""


def tuning_panels(problem: Problem) -> list[Panel]:
    curve = ColumnPanel(
        marks.band("band", SCORES, "From the worst fold to the best"),
        Layer(marks.lines("before", SCORES, opacity=0.25).charts),
        marks.lines("curve", SCORES, dots=True),
        marks.rule("chosen", "x", "Your setting"),
        x=Axis(name="setting"),
        y=Axis(name="score", room=60),
        title="Validation curve",
    )
    if problem.task == "regression":
        return [
            curve,
            ColumnPanel(
                marks.rule("zero", "y"),
                marks.dots("residuals", {"One row": BLUE}, size=22, opacity=0.6, strokeWidth=0),
                x=Axis(name="predicted"),
                y=Axis(name="actual", room=70),
                title="Residuals, out of fold",
            ),
        ]
    return [
        curve,
        ColumnPanel(
            marks.boxes("cells", {"Right": GREEN, "Wrong": ORANGE}),
            marks.labels("counts"),
            x=Axis(name="predicted"),
            y=Axis(name="actual", room=100),
            title="Confusion matrix, out of fold",
            aspect=1.2,
        ),
    ]


def tuning_frame(study: Study, choice: Choice, curve: Curve) -> Frame:
    problem, chosen = study.problem_of(choice), curve.standings[curve.at]
    check(chosen)
    share, nothing = progress(curve.standings), np.empty(0)
    said = chosen.out_of_fold[1] if chosen else Answers(nothing, nothing, nothing)
    errors = _residuals if problem.task == "regression" else _confusion
    steps, before = _scored(curve.standings), _scored(curve.before if share < 1 else [])
    folds = [
        s
        for row in (*steps.values(), *before.values())
        for s in (*row.scores, *row.training_scores)
    ]
    low = max(np.floor(10 * min(folds, default=0) - 0.1) / 10, -5)
    domain = low, 1 + 0.03 * (1 - low)
    if problem.scorer.metric.is_loss:
        domain = 0, 1.05 * max(folds, default=0) or 1
    return Frame(
        _summary(problem, curve, said) + sample_note(study, choice.full) if share == 1 else "",
        progress=share,
        setting=curve.axis,
        score=Axis(score_title(problem), domain),
        curve=_means(steps),
        before=_means(before),
        band={
            "x": list(steps),
            "y": [min(row.scores) for row in steps.values()],
            "y2": [max(row.scores) for row in steps.values()],
            "series": "Validation",
        },
        chosen={"x": curve.at},
        **errors(problem, said.actual, said.predicted),
    )


def _scored(standings: Sequence[Standing | None]) -> dict[int, Standing]:
    return {k: row for k, row in enumerate(standings) if row and row.scores}


def _means(steps: dict[int, Standing]) -> Rows:
    training = [np.mean(row.training_scores) for row in steps.values()]
    return curves(
        list(steps), {"Training": training, "Validation": [row.mean for row in steps.values()]}
    )


def _summary(problem: Problem, curve: Curve, said: Answers) -> str:
    steps, sign = _scored(curve.standings), problem.scorer.metric.sign
    chosen, best = steps[curve.at], max(steps, key=lambda k: sign * steps[k].mean)
    if problem.task == "regression":
        miss = np.abs(said.actual - said.predicted).mean()
        errors = f"Its mean absolute error is **{amount(problem, miss)}**."
    else:
        wrong = (said.actual != said.predicted).sum()
        errors = f"It gets **{wrong:,} of {len(said.actual):,}** rows wrong."
    top = score(problem, steps[best].mean)
    peak = f"The curve is best at {(curve.axis.labels or ())[best]}, with {top}."
    if top == score(problem, chosen.mean):
        peak = "No step of the curve does better."
    seen = score(problem, float(np.mean(chosen.training_scores)))
    return (
        f"Cross-validated {problem.metric} is {score_and_spread(problem, chosen, bold=True)}, "
        f"against {seen} on the training rows. {errors} {peak}"
    )


def _confusion(problem: Problem, y: Array, predicted: Array) -> dict[str, Any]:
    counts, k = np.zeros((0, 0), dtype=int), len(problem.classes)
    if len(y):
        counts = confusion_matrix(y, predicted, labels=np.arange(k))
    actual, said = np.nonzero(counts)
    names, n = cut_apart(problem.classes.tolist(), 40), counts[actual, said]
    labels = cut_apart(problem.classes.tolist(), LABEL_LETTERS)
    return {
        "predicted": Axis("Predicted", (-0.5, len(names) - 0.5), labels=labels),
        "actual": Axis("Actual", (len(names) - 0.5, -0.5), labels=labels),
        "cells": {
            "x": said - 0.48,
            "x2": said + 0.48,
            "y": actual - 0.48,
            "y2": actual + 0.48,
            "series": np.where(actual == said, "Right", "Wrong"),
            "opacity": 0.15 + 0.5 * n / counts.sum(axis=1)[actual],
            "tip": [
                f"{names[i]}, predicted as {names[j]}: {counted(counts[i, j], 'row')}"
                for i, j in zip(actual, said, strict=True)
            ],
        },
        "counts": {"x": said, "y": actual, "text": n} if len(names) <= NUMBERED_CLASSES else None,
    }


def _residuals(problem: Problem, actual: Array, said: Array) -> dict[str, Any]:
    rows, target = thinned(np.arange(len(said)), DRAWN_ROWS), problem.target_column
    residuals, title = (actual - said)[rows], "Actual − predicted"
    if kind_of(target) == "date":
        residuals, title = residuals * YEAR_DAYS, f"{title}, in days"
    reach = np.abs(residuals).max(initial=0)
    domain = padded([*np.quantile(problem.y[problem.sample], [0.001, 0.999]), *said[rows]])
    across = axis_along(target, domain, f"Predicted {short(target.name)}")
    up = Axis(title, padded([-reach, reach]))
    return {
        "predicted": across,
        "actual": up,
        "residuals": dated({"x": said[rows], "y": residuals}, across, up),
        "zero": {"y": 0},
    }
