"""What a model has learned: the columns that it relies on, and its surface over two of them."""

from collections.abc import Sequence

import numpy as np

from mllib.arrays import Floats
from mllib.course.workbench.pictures.axes import (
    DRAWN_ROWS,
    ColumnPanel,
    axis_along,
    axis_of,
    dated,
    padded,
)
from mllib.course.workbench.pictures.remarks import amount, check, progress, sample_note, score
from mllib.tables import Choice, Problem, Standing, Study
from mllib.tables.columns import written
from mllib.tables.problem import thinned
from mllib.tables.span import Span
from mllib.tables.words import cut_apart, short
from mllib.viz import marks
from mllib.viz.frames import Frame, bars
from mllib.viz.images import class_pixels, picture, signed_pixels
from mllib.viz.magnitudes import counted
from mllib.viz.panels import Axis, Key, Layer, Panel
from mllib.viz.theme import BLUE, COLOURS, GREY, ORANGE, VALIDATION

RANKED_COLUMNS = 10
AXIS_ROOM = 96  # pixels, enough for a date


def reliance_panels() -> list[Panel]:
    by_class = {
        "color": marks.lookup("label", dict(enumerate(COLOURS))),
        "detail": {"field": "label", "type": "nominal"},
    }
    return [
        Panel(
            marks.boxes("falls", {"The mean over folds": VALIDATION}, opacity=0.3),
            marks.dots("folds", {"One fold": VALIDATION}, size=28),
            x=Axis(name="fall"),
            y=Axis(labels=[""], room=150, name="columns"),
            title="{ranked}",
        ),
        ColumnPanel(
            Layer([marks.mark("joined", "line", "x y", {"strokeWidth": 2}, **by_class)]),
            marks.points("averages"),
            x=Axis(name="column"),
            y=Axis(name="average", room=AXIS_ROOM),
            title="Partial dependence",
        ),
    ]


def reliance_frame(
    study: Study, choice: Choice, falls: Floats, span: Span, at: Floats, means: Floats
) -> Frame:
    """`falls` is (folds so far, columns), and `means` is the mean prediction `at` each position."""
    problem = study.problem_of(choice)
    if problem.task == "classification":
        groups, names = _groups(problem)
        means = means @ groups
        average = Axis("Mean probability", (-0.03, 1.03))
        most = max(np.ptp(means, axis=0).max(), 0.01)
        change = f"a class's probability by at most **{most:.2f}**"
    else:
        names = [f"Mean predicted {short(problem.target)}"]
        usual = np.quantile(problem.y[study.rows(choice.full)], [0.1, 0.9])
        average = axis_along(
            problem.target_column, padded([*usual, *means.ravel()]), "Mean prediction"
        )
        change = f"the mean prediction by at most **{amount(problem, float(np.ptp(means)))}**"
    rows = {
        "x": np.tile(at, len(names)),
        "y": means.T.ravel(),
        "label": np.arange(len(names)).repeat(len(at)),
    }
    along = axis_of(span, study.table)
    order = np.argsort(-falls.mean(axis=0), kind="stable")[:RANKED_COLUMNS]
    shown, mine = falls[:, order], falls[:, study.features.index(span.name)].mean()
    in_units = problem.task == "regression" and problem.scorer.metric.is_loss
    least = 0.0005 * (float(np.std(problem.y[problem.sample])) if in_units else 1)
    cost = score(problem, mine) if mine >= least else "nothing"
    if (top := shown[:, 0].mean()) < least:
        says = f"**No shuffle** harms the {problem.metric}. Moving along the column that you chose"
    else:
        says = f"Shuffling the top column costs **{score(problem, top)}** in {problem.metric}. " + (
            "It is the one that you chose, and moving along it"
            if study.features[order[0]] == span.name
            else f"Shuffling the one that you chose costs {cost}, and moving along it"
        )
    ranked = [study.features[j] for j in order]
    worsening = "Rise" if problem.scorer.metric.is_loss else "Fall"
    return Frame(
        f"{says} changes {change}." + sample_note(study, choice.full),
        progress=len(falls) / problem.folds.get_n_splits(study.rows(choice.full)),
        ranked="Permutation importance" + f": the top {len(order)}" * (len(order) < falls.shape[1]),
        fall=Axis(f"{worsening} in {problem.metric}", padded([0, 20 * least, *shown.ravel()])),
        columns=Axis(labels=cut_apart(ranked, 22)),
        falls=bars(shown.mean(axis=0), tip=[short(name, 80) for name in ranked]),
        folds={"x": shown.ravel(), "y": np.tile(np.arange(len(order)), len(falls))},
        column=along,
        average=average,
        averages=dated(rows | {"size": 80 if span.labels else 14}, along, average),
        joined=None if span.labels else rows,
        classes=marks.class_key(names),
    )


def surface_panel() -> Panel:
    return ColumnPanel(
        Layer(marks.image("surface").charts, ["shading"]),
        marks.points(size=38),
        x=Axis(name="across"),
        y=Axis(name="up", room=AXIS_ROOM),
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
    check(*standings)
    pair, whole = (row.mean if row else 0 for row in standings)
    problem, rows = study.problem_of(choice), thinned(study.rows(choice.full), DRAWN_ROWS)
    if problem.task == "classification":
        groups, names = _groups(problem)
        labels = groups.argmax(axis=1)[problem.scorer.codes(problem.y[rows])]
        pixels = class_pixels(values @ groups)
        shading = Key("Prediction: faint where unsure", GREY, "ramp")
    else:
        middle = float(np.mean(problem.y[rows]))
        reach = float(np.abs(values - middle).max()) or 1
        labels = (problem.y[rows] > middle).astype(int)
        least, mean, most = (written(middle + k * reach, problem.target_column) for k in (-1, 0, 1))
        names = [f"Below the mean, {mean}", "Above it"]
        pixels = signed_pixels(values[..., 0] - middle, reach, 0.55)
        shading = Key(f"Prediction, {least} to {most}", BLUE, "ramp", to=ORANGE)
    # Rows with the same label would hide one another.
    scatter = np.random.default_rng(0).uniform(-0.3, 0.3, (2, len(rows)))
    x, y = (
        span.positions(study.table.get_column(span.name)[rows]) + shift * bool(span.labels)
        for span, shift in zip(spans, scatter, strict=True)
    )
    across, up = (axis_of(span, study.table) for span in spans)
    points = {"x": x, "y": y, "label": labels, "tip": [f"Row {row + 1:,}" for row in rows]}
    return Frame(
        f"From these two columns alone, the model's cross-validated {problem.metric} is "
        f"**{score(problem, pair)}**. "
        + f"From all {len(study.features)} it is **{score(problem, whole)}**. "
        * (len(study.features) > 2)
        + f"The picture has {counted(np.isfinite(x + y).sum(), 'training row')}."
        + sample_note(study, choice.full),
        progress=progress(standings),
        across=across,
        up=up,
        surface=picture(pixels, [(span.low, span.high) for span in spans]),
        shading=[shading],
        points=dated(points, across, up),
        classes=marks.class_key(names),
    )


def _groups(problem: Problem) -> tuple[Floats, list[str]]:
    """A 0/1 matrix that gives each class a colour; the smallest classes share the last one."""
    sizes = np.bincount(problem.scorer.codes(problem.y[problem.sample]))
    if len(sizes) <= len(COLOURS):
        return np.eye(len(sizes)), cut_apart(problem.classes.tolist(), 40)
    own = np.sort(np.argsort(-sizes, kind="stable")[: len(COLOURS) - 1])
    groups = np.eye(len(sizes))[:, own]
    names = cut_apart(problem.classes[own].tolist(), 40)
    return np.c_[groups, 1 - groups.sum(axis=1)], [*names, f"({len(sizes) - len(own)} others)"]
