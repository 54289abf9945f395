"""The leaderboard, and what stands in for it when there is no target."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mllib.course.workbench.pictures.remarks import (
    model_label,
    named,
    progress,
    sample_note,
    score,
    score_and_spread,
    score_title,
    unstarred,
)
from mllib.tables import MODELS, Choice, Problem, Standing, Study, leaderboard_models
from mllib.tables.structure import Structure
from mllib.tables.words import short
from mllib.viz import marks
from mllib.viz.frames import Frame, bars
from mllib.viz.magnitudes import counted
from mllib.viz.panels import Axis, Key, Layer, Listing, Panel
from mllib.viz.theme import INK, VALIDATION

NEAR_PERFECT = 0.98


def board_panels() -> list[Panel | Listing]:
    return [
        Panel(
            marks.boxes("bars", {"": VALIDATION}, opacity=0.22),
            Layer(marks.dots("folds", {"One fold": VALIDATION}, size=40).charts, ["key"], "folds"),
            Layer([marks.mark("means", "rule", "x y y2", {"color": INK, "strokeWidth": 2.5})]),
            x=Axis(name="score"),
            y=Axis(labels=MODELS, room=172, name="ranks"),
            title="{title}",
            aspect=1.9,
            heights=(215, 235),
        ),
        Listing("facts", "{facts_title}", height=245, aspect=1.3),
    ]


def board_frame(study: Study, board: Sequence[Standing | None], choice: Choice) -> Frame:
    """`choice` gives the metric, and says whether every row was used."""
    problem = study.problem_of(choice)
    scored = {k: row for k, row in enumerate(board) if row and row.scores}
    names = map(model_label, leaderboard_models(problem))
    labels = [_label(problem, name, row) for name, row in zip(names, board, strict=True)]
    at, means = np.array(list(scored)), np.array([row.mean for row in scored.values()])
    folds = [(k, fold) for k, row in scored.items() for fold in row.scores]
    share, failed = progress(board), [row for row in board if row and row.error]
    if share == 1 and failed and (len(scored) < 2 or 0 not in scored):
        return refusal_frame(study, str(failed[-1].error))
    says = _verdict(study, problem, board) + sample_note(study, choice.full) if share == 1 else ""
    if failed:
        reasons: dict[str, list[str]] = {}
        for row in failed:
            reasons.setdefault(unstarred(str(row.error)), []).append(model_label(row.name))
        says += "".join(f" Not fitted: {', '.join(who)}. {why}" for why, who in reasons.items())
    return Frame(
        says,
        progress=share,
        title=f"Predicting {short(problem.target)}: {problem.task}",
        score=Axis(score_title(problem), _domain(problem, scored.get(0))),
        ranks=Axis(labels=labels),
        bars={"x": 0 * means, "x2": means, "y": at - 0.36, "y2": at + 0.36},
        means={"x": means, "y": at - 0.36, "y2": at + 0.36},
        folds={"x": [fold for _, fold in folds], "y": [k for k, _ in folds]},
        key=[Key("One fold", VALIDATION, "circle"), Key("The mean", INK, "line")],
        facts_title="How the rows are used",
        facts=_accounts(study, board, choice.full),
    )


def refusal_frame(study: Study, reason: str) -> Frame:
    """An empty board. An error would leave the axes as they were, with the last scores on them."""
    return Frame(
        f"**There are no scores.** {unstarred(reason)}",
        title="No columns" if study.target is None else f"Cannot predict {short(study.target)}",
        score=Axis("Score"),
        ranks=Axis(labels=MODELS),
    )


def components_frame(study: Study, found: Structure, full: bool) -> Frame:
    """The leaderboard's panels, when there is no target."""
    shares, features = found.pca.explained_variance_ratio_, found.preparer.get_feature_names_out()
    leaders = [
        ", ".join(f"{row[j]:+.2f} {short(features[j], 24)}" for j in np.argsort(-np.abs(row))[:3])
        for row in found.pca.components_
    ]
    return Frame(
        "With no target there is nothing to predict, but there may be structure. Two principal "
        f"components hold **{shares[:2].sum():.0%}** of the variance of "
        f"{counted(len(features), 'prepared feature')}. The clusters are further down."
        + sample_note(study, full),
        title="No target: principal components",
        score=Axis("Share of the variance", (0, 1)),
        ranks=Axis(labels=[f"component {j + 1}:  {s:.1%}" for j, s in enumerate(shares)]),
        bars=bars(shares),
        facts_title="The features in each component",
        facts={"Component": np.arange(len(shares)) + 1, "Its largest weights": leaders},
    )


def _domain(problem: Problem, baseline: Standing | None) -> tuple[float, float]:
    """The baseline, which is fitted first, sets the scale, so the axis then holds still."""
    scores = baseline.scores if baseline else (0,)
    if problem.scorer.metric.is_loss:
        return 0, 1.4 * max(scores) or 1
    if problem.task == "classification":
        return -0.01, 1.02
    low = float(np.clip(1.1 * min(scores), -5, -0.2))
    return low, 1 + 0.02 * (1 - low)


def _label(problem: Problem, name: str, row: Standing | None) -> str:
    if row is None:
        return name
    if row.error:
        return f"{name}: not fitted"
    label = f"{name}:  {score_and_spread(problem, row)}"
    return label if len(label) <= 30 else label.split(" ±")[0]


def _verdict(study: Study, problem: Problem, board: Sequence[Standing | None]) -> str:
    rows = [row for row in board if row and row.scores]
    sign, metric = problem.scorer.metric.sign, problem.metric
    best = max(rows, key=lambda row: sign * row.mean)
    top, spread = score(problem, best.mean), score(problem, best.spread)
    close = [model_label(row.name) for row in rows if abs(best.mean - row.mean) <= best.spread]
    if "baseline" in close:
        return (
            f"**No model clearly beats the baseline**, which ignores every column: the best "
            f"{metric} is {top}, and its folds vary by {spread}."
        )
    if problem.scorer.name == "r2" and best.mean <= 0:
        return (
            f"**No model has an R² above 0**: the best is {top}. None predicts the held-out rows "
            "as well as their own mean would."
        )
    close.remove(leader := model_label(best.name))
    tied = [model_label(row.name) for row in rows if score(problem, row.mean) == top]
    if len(tied) > 1:
        says = f"{len(tied)} models share the lead, with {metric} **{top}**: {', '.join(tied)}. "
        after = "In a tie, prefer the simpler model."
    else:
        says = f"**{leader[0].upper()}{leader[1:]}** leads, with {metric} **{top}**. "
        after = f"No other model is within one standard deviation ({spread})."
        if close:
            after = f"Within one standard deviation ({spread}), so perhaps as good: "
            after += f"{', '.join(close)}."
    if best.mean >= NEAR_PERFECT if sign > 0 else best.mean <= rows[0].mean / 20:
        columns = named(study.explaining_columns)
        after = f"That is near perfect. A tree relies most on {columns}. "
        after += "Will you know those values when you predict?"
    return says + after


def _accounts(study: Study, board: Sequence[Standing | None], full: bool) -> dict[str, Any]:
    problem, rows = study.problem, study.rows(full)
    folds = [held_out for _, held_out in problem.folds.split(rows)]
    scored = sum(map(len, folds))
    lines: dict[str, int | None] = {f"Scored in {len(folds)} folds": scored}
    if scored < len(rows):
        lines["Only used for training"] = len(rows) - scored
    lines |= {
        "Not in the sample": len(problem.train) - len(rows),
        "Held back for the test": len(problem.test),
        "Set aside: no target": len(problem.no_target),
        "Set aside: class too rare": len(problem.rare),
        "All rows": len(problem.table),
        "Cells with a label unseen in training": max((r.unseen for r in board if r), default=0),
    }
    return {"Rows": list(lines), "Count": list(lines.values())}
