"""The leaderboard, and what stands in for it when there is no target."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mllib.tables import (
    MODELS,
    Standing,
    Study,
)
from mllib.tables.structure import Structure
from mllib.tables.words import short
from mllib.viz import marks
from mllib.viz.frames import Frame, bars
from mllib.viz.magnitudes import counted
from mllib.viz.panels import Axis, Key, Layer, Listing, Panel
from mllib.viz.theme import INK, VALIDATION
from mllib.viz.workbench.remarks import (
    progress,
    sample_note,
    score,
    score_and_spread,
)


def board_panels() -> list[Panel | Listing]:
    return [
        Panel(
            marks.boxes("bars", {"": VALIDATION}, opacity=0.22),
            Layer(marks.dots("folds", {"One fold": VALIDATION}, size=40).charts, ["key"], "folds"),
            Layer([marks.mark("means", "rule", "x y y2", {"color": INK, "strokeWidth": 2.5})]),
            x=Axis(name="score"),
            y=Axis(labels=MODELS, room=165, name="ranks"),
            title="{title}",
            aspect=1.9,
            heights=(200, 235),
        ),
        Listing("facts", "{facts_title}", height=245, aspect=1.3),
    ]


def board_frame(study: Study, board: Sequence[Standing | None], full: bool) -> Frame:
    problem = study.problem
    scored = {k: row for k, row in enumerate(board) if row and row.scores}
    labels = [_label(name, row) for name, row in zip(MODELS, board, strict=True)]
    low = 0 if problem.task == "classification" else -0.2
    at = np.array(list(scored))
    means = np.maximum([row.mean for row in scored.values()], low)
    folds = [(k, fold) for k, row in scored.items() for fold in row.scores]
    return Frame(
        _verdict(study, list(scored.values())) + sample_note(study, full),
        progress=progress(board),
        title=f"Predicting {short(problem.target)}: {problem.task}",
        score=Axis(f"Cross-validated {problem.metric}", (low - 0.01, 1.02)),
        ranks=Axis(labels=labels),
        bars={"x": 0 * means, "x2": means, "y": at - 0.36, "y2": at + 0.36},
        means={"x": means, "y": at - 0.36, "y2": at + 0.36},
        folds={
            "x": [max(fold, low) for _, fold in folds],
            "y": [k for k, _ in folds],
            "tip": [f"Off the scale: {score(fold)}" * (fold < low) for _, fold in folds],
        },
        key=[Key("One fold", VALIDATION, "circle"), Key("The mean", INK, "line")],
        facts_title="Where the rows went",
        facts=_accounts(study, board, full),
    )


def components_frame(study: Study, found: Structure, full: bool) -> Frame:
    """The leaderboard's panels, when there is no target."""
    shares, features = found.pca.explained_variance_ratio_, found.preparer.get_feature_names_out()
    leaders = [
        ", ".join(f"{row[j]:+.2f} {short(features[j], 24)}" for j in np.argsort(-np.abs(row))[:3])
        for row in found.pca.components_
    ]
    return Frame(
        "With no target there is nothing to predict, but there is a shape to find. Two principal "
        f"components hold **{shares[:2].sum():.0%}** of the variance of "
        f"{counted(len(features), 'prepared feature')}. The clusters are further down."
        + sample_note(study, full),
        title="No target: principal components",
        score=Axis("Share of the variance", (0, 1)),
        ranks=Axis(labels=[f"component {j + 1}:  {s:.1%}" for j, s in enumerate(shares)]),
        bars=bars(shares),
        facts_title="What each is made of",
        facts={"Component": np.arange(len(shares)) + 1, "Its largest weights": leaders},
    )


def _label(name: str, row: Standing | None) -> str:
    if row is None:
        return name
    return f"{name}: failed" if row.error else f"{name}:  {score_and_spread(row)}"


def _verdict(study: Study, rows: Sequence[Standing]) -> str:
    if not rows:
        return "No model could be fitted: the list says why."
    best, metric = max(rows, key=lambda row: row.mean), study.problem.metric
    close = [row.name for row in rows if row.mean >= best.mean - best.spread]
    if "baseline" in close:
        return (
            f"**No model clearly beats the baseline**, which ignores every column: the best "
            f"{metric} is {score(best.mean)}, and its folds vary by {score(best.spread)}."
        )
    tied = [row.name for row in rows if score(row.mean) == score(best.mean)]
    if len(tied) > 1:
        return (
            f"{len(tied)} models share the lead, with {metric} **{score(best.mean)}**: "
            f"{', '.join(tied)}. Among equals, prefer the simpler."
        )
    close.remove(best.name)
    return f"**{best.name.capitalize()}** leads, with {metric} **{score(best.mean)}**. " + (
        f"Within its spread of {score(best.spread)}, and so perhaps as good: {', '.join(close)}."
        if close
        else f"No other model is within its spread of {score(best.spread)}."
    )


def _accounts(study: Study, board: Sequence[Standing | None], full: bool) -> dict[str, Any]:
    problem, used = study.problem, len(study.rows(full))
    lines: dict[str, int | None] = {
        "Shared among the five folds": used,
        "Not in the sample": len(problem.train) - used,
        "Held back for the test": len(problem.test),
        "Set aside: no target": len(problem.no_target),
        "Set aside: class too rare": len(problem.rare),
        "All rows": len(problem.table),
        "Cells with a label new to their fold": max((r.unseen for r in board if r), default=0),
    }
    lines |= {f"{row.name} failed: {row.error}": None for row in board if row and row.error}
    return {"Rows": list(lines), "Count": list(lines.values())}
