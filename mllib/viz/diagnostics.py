"""The workbench's pictures of one model: its errors, and what it has learned."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mllib.arrays import Array, Floats
from mllib.metrics import confusion_matrix
from mllib.tables import Choice, Problem, Standing, Study, TableError, TableModel
from mllib.tables.explain import Span, number, rules
from mllib.tables.problem import FOLDS, thinned
from mllib.tables.study import Verdict
from mllib.viz import marks
from mllib.viz.frames import Frame, bars
from mllib.viz.images import class_pixels, picture, signed_pixels
from mllib.viz.magnitudes import counted
from mllib.viz.panels import Axis, Key, Layer, Panel
from mllib.viz.tables import (
    DRAWN_ROWS,
    ColumnPanel,
    axis_of,
    padded,
    progress,
    sample_note,
    short,
)
from mllib.viz.theme import BLUE, COLOURS, GREEN, GREY, ORANGE, TRAINING, VALIDATION

SCORES = {"Training": TRAINING, "Validation": VALIDATION}
RANKED_COLUMNS = 10
NUMBERED_CLASSES = 10


def tuning_panels(problem: Problem) -> list[Panel]:
    curve = ColumnPanel(
        marks.band("band", SCORES, "From the worst fold to the best"),
        marks.lines("curve", SCORES, dots=True),
        marks.rule("chosen", "x", "Your setting"),
        x=Axis(name="setting"),
        y=Axis(name="score"),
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
    labels = [short(label) for label in problem.classes]
    return [
        curve,
        ColumnPanel(
            marks.boxes("cells", {"Right": GREEN, "Wrong": ORANGE}),
            marks.labels("counts"),
            x=Axis("Predicted", (-0.5, len(labels) - 0.5), name="predicted"),
            y=Axis("Actual", (len(labels) - 0.5, -0.5), name="actual", room=100),
            title="Confusion matrix, out of fold",
            aspect=1.2,
        ),
    ]


def tuning_frame(
    study: Study,
    choice: Choice,
    axis: Axis,
    at: int,
    standings: Sequence[Standing | None],
) -> Frame | None:
    """`standings` are for each label of `axis`, and the one `at` is the choice's own."""
    problem, chosen = study.problem, standings[at]
    _check(chosen)
    done = {k: row for k, row in enumerate(standings) if row and row.done and row.scores}
    if chosen is None or chosen.predicted is None:
        return None
    training = [np.mean(row.training_scores) for row in done.values()]
    worst, top = np.array([(min(row.scores), max(row.scores)) for row in done.values()]).T
    best = max(done, key=lambda k: done[k].mean)
    low = max(np.floor(10 * min(*worst, *training) - 0.1) / 10, -1)
    y = problem.y[study.rows(choice.full)]
    errors, remark = (_residuals if problem.task == "regression" else _confusion)(
        problem, y, chosen.predicted
    )
    peak = f"The curve peaks at {(axis.labels or ())[best]}, with {done[best].mean:.3f}."
    return Frame(
        f"Cross-validated {problem.metric} is **{chosen.mean:.3f}** ± {chosen.spread:.3f}, against "
        f"{np.mean(chosen.training_scores):.3f} on rows it was fitted to. {remark} "
        f"{peak if done[best].mean > chosen.mean else 'No setting on the curve does better.'}"
        + sample_note(study, choice.full),
        progress=progress(standings),
        setting=axis,
        score=Axis(problem.metric.capitalize(), (low, 1 + 0.03 * (1 - low))),
        curve={
            "x": [*done, *done],
            "y": [*training, *(row.mean for row in done.values())],
            "series": np.repeat(list(SCORES), len(done)),
        },
        band={"x": list(done), "y": worst, "y2": top, "series": "Validation"},
        chosen={"x": at},
        **errors,
    )


def reliance_panels() -> list[Panel]:
    by_class = {
        "color": marks.lookup("label", dict(enumerate(COLOURS))),
        "detail": {"field": "label", "type": "nominal"},
    }
    return [
        Panel(
            marks.boxes("falls", {"The mean over folds": BLUE}, opacity=0.45),
            marks.dots("folds", {"One fold": GREEN}, size=28),
            x=Axis(name="fall"),
            y=Axis(labels=[""], room=135, name="columns"),
            title="{ranked}",
        ),
        ColumnPanel(
            Layer([marks.mark("joined", "line", "x y", {"strokeWidth": 2}, **by_class)]),
            marks.points("averages"),
            x=Axis(name="column"),
            y=Axis(name="average", room=66),
            title="Partial dependence",
        ),
    ]


def reliance_frame(
    study: Study, choice: Choice, falls: Floats, span: Span, at: Floats, means: Floats
) -> Frame:
    """`falls` is (folds so far, columns), and `means` is the mean prediction `at` each position."""
    problem = study.problem
    if problem.task == "classification":
        groups, names = _groups(problem)
        means = means @ groups
        average = Axis("Mean probability", (-0.03, 1.03))
        change = f"a class's probability by at most **{np.ptp(means, axis=0).max():.2f}**"
    else:
        names = [f"Mean predicted {short(problem.target)}"]
        usual = np.quantile(problem.y[study.rows(choice.full)], [0.1, 0.9])
        average = Axis("Mean prediction", padded([*usual, *means.ravel()]))
        change = f"the mean prediction by at most **{number(float(np.ptp(means)))}**"
    rows = {
        "x": np.tile(at, len(names)),
        "y": means.T.ravel(),
        "label": np.arange(len(names)).repeat(len(at)),
    }
    entries: dict[str, Any] = {
        "column": axis_of(span),
        "average": average,
        "averages": rows | {"size": 80 if span.labels else 14},
        "joined": None if span.labels else rows,
        "classes": marks.class_key(names),
    }
    order = np.argsort(-falls.mean(axis=0), kind="stable")[:RANKED_COLUMNS]
    shown, mine = falls[:, order], falls[:, study.features.index(span.name)].mean()
    return Frame(
        f"Shuffling the top column costs **{shown[:, 0].mean():.3f}** in {problem.metric}. "
        f"Shuffling the one you chose costs {round(mine, 3) + 0:.3f}, and moving along it changes "
        f"{change}." + sample_note(study, choice.full),
        progress=len(falls) / FOLDS,
        ranked="Permutation importance" + f": the top {len(order)}" * (len(order) < falls.shape[1]),
        fall=Axis(f"Fall in {problem.metric}", padded([0, 0.01, *shown.ravel()])),
        columns=Axis(labels=[short(study.features[j]) for j in order]),
        falls=bars(shown.mean(axis=0)),
        folds={"x": shown.ravel(), "y": np.tile(np.arange(len(order)), len(falls))},
        **entries,
    )


def surface_panel() -> Panel:
    return ColumnPanel(
        Layer(marks.image("surface").charts, ["shading"]),
        marks.points(size=38),
        x=Axis(name="across"),
        y=Axis(name="up", room=80),
        aspect=2,
        heights=(250, 350),
    )


def surface_frame(
    study: Study,
    choice: Choice,
    spans: Sequence[Span],
    values: Floats,
    standings: Sequence[Standing | None],
) -> Frame:
    """`values` is the surface of the model of two columns, which is the first of two standings."""
    _check(*standings)
    pair, whole = (row.mean if row else np.nan for row in standings)
    problem, rows = study.problem, thinned(study.rows(choice.full), DRAWN_ROWS)
    if problem.task == "classification":
        groups, names = _groups(problem)
        labels = groups.argmax(axis=1)[np.searchsorted(problem.classes, problem.y[rows])]
        pixels = class_pixels(values @ groups)
        shading = Key("Prediction: pale where unsure", GREY, "ramp")
    else:
        middle = float(np.mean(problem.y[rows]))
        reach = float(np.abs(values - middle).max()) or 1
        labels = (problem.y[rows] > middle).astype(int)
        names = [f"Below the mean, {number(middle)}", "Above it"]
        pixels = signed_pixels(values[..., 0] - middle, reach, 0.55)
        ends = f"{number(middle - reach)} to {number(middle + reach)}"
        shading = Key(f"Prediction, {ends}", BLUE, "ramp", to=ORANGE)
    # Rows with the same label would hide one another.
    scatter = np.random.default_rng(0).uniform(-0.3, 0.3, (2, len(rows)))
    x, y = (
        span.positions(study.table.get_column(span.name).gather(rows)) + shift * bool(span.labels)
        for span, shift in zip(spans, scatter, strict=True)
    )
    return Frame(
        f"From these two columns alone, the model's cross-validated {problem.metric} is "
        f"**{pair:.3f}**. From all {len(study.features)} it is **{whole:.3f}**. "
        f"The points are {np.isfinite(x + y).sum():,} training rows."
        + sample_note(study, choice.full),
        progress=progress(standings),
        across=axis_of(spans[0]),
        up=axis_of(spans[1]),
        surface=picture(pixels, [(span.low, span.high) for span in spans]),
        shading=[shading],
        points={"x": x, "y": y, "label": labels, "tip": [f"Row {row + 1:,}" for row in rows]},
        classes=marks.class_key(names),
    )


def rules_frame(study: Study, fitted: TableModel, standing: Standing, full: bool) -> Frame:
    _check(standing)
    lines = rules(fitted)
    return Frame(
        f"With **{counted(sum(leaf for *_, leaf in lines), 'rule')}**, the cross-validated "
        f"{study.problem.metric} is **{standing.mean:.3f}** ± {standing.spread:.3f}. Each answer "
        "says how many training rows it rests on." + sample_note(study, full),
        rules={"rule": ["    " * indent + short(text, 160) for indent, text, _ in lines]},
    )


def script_frame(study: Study, choice: Choice, standing: Standing, script: str) -> Frame:
    _check(standing)
    return Frame(
        f"The script prints **{standing.mean:.4f} +/- {standing.spread:.4f}**."
        + sample_note(study, choice.full),
        score={"line": [line or " " for line in script.split("\n")[:-1]]},
    )


def looks_frame(study: Study, looks: Sequence[tuple[str, Standing, Verdict]]) -> Frame:
    """Each look at the test set has the model in words, its standing, and its verdict."""
    problem = study.problem
    says = f"**{len(problem.test):,} rows** are held back until you ask."
    if looks:
        _, standing, verdict = looks[-1]
        says = (
            f"On {len(problem.test):,} held-back rows the {problem.metric} is "
            f"**{verdict.score:.3f}**; cross-validation said {standing.mean:.3f}."
        )
        says += sample_note(study, study.looks[len(looks) - 1].full)
    if (seen := study.tally[study.target]) > min(len(looks), 1):
        says += f" You have had **{counted(seen, 'look')}** at them: more tuning spoils the test."
    return Frame(
        says,
        looks={
            "Test": [f"{verdict.score:.3f}" for *_, verdict in looks] or [None],
            "Model": [words for words, _, _ in looks] or ["None yet"],
            "Cross-validation": [f"{row.mean:.3f} ± {row.spread:.3f}" for _, row, _ in looks]
            or [None],
            "Cells with a new label": [verdict.unseen for *_, verdict in looks] or [None],
            "lit": np.arange(len(looks) or 1) == len(looks) - 1,
        },
    )


def _check(*standings: Standing | None) -> None:
    for standing in standings:
        if standing and standing.error:
            raise TableError(standing.error)


def _groups(problem: Problem) -> tuple[Floats, list[str]]:
    """A 0/1 matrix that gives each class a colour; the smallest classes share the last one."""
    sizes = np.unique(problem.y[problem.sample], return_counts=True)[1]
    if len(sizes) <= len(COLOURS):
        return np.eye(len(sizes)), [short(label) for label in problem.classes]
    own = np.sort(np.argsort(-sizes, kind="stable")[: len(COLOURS) - 1])
    groups = np.eye(len(sizes))[:, own]
    names = [short(label) for label in problem.classes[own]]
    return np.c_[groups, 1 - groups.sum(axis=1)], [*names, f"({len(sizes) - len(own)} others)"]


def _confusion(problem: Problem, y: Array, predicted: Array) -> tuple[dict[str, Any], str]:
    counts = confusion_matrix(y, predicted, labels=problem.classes)
    actual, said = np.nonzero(counts)
    names, n = [short(label) for label in problem.classes], counts[actual, said]
    entries = {
        "predicted": Axis("Predicted", (-0.5, len(names) - 0.5), labels=names),
        "actual": Axis("Actual", (len(names) - 0.5, -0.5), labels=names),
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
    return entries, f"It gets **{len(y) - counts.trace():,} of {len(y):,}** rows wrong."


def _residuals(problem: Problem, y: Array, predicted: Array) -> tuple[dict[str, Any], str]:
    residuals, rows = y - predicted, thinned(np.arange(len(y)), DRAWN_ROWS)
    reach = np.abs(residuals[rows]).max()
    entries = {
        "predicted": Axis(
            f"Predicted {short(problem.target)}", padded([*y[rows], *predicted[rows]])
        ),
        "actual": Axis("Actual − predicted", padded([-reach, reach])),
        "residuals": {"x": predicted[rows], "y": residuals[rows]},
        "zero": {"y": 0},
    }
    return entries, f"On average it is out by **{number(np.abs(residuals).mean())}**."
