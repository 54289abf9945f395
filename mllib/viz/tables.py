"""The workbench's pictures of a table: its columns, its leaderboard and its clusters.

The table's own words go into listings, axes, keys and tips, which are all drawn as text. None
goes into a sentence, where stars would mean bold.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from mllib.arrays import Data
from mllib.tables import MODELS, ColumnProfile, Standing, Study, as_text
from mllib.tables.columns import kind_of
from mllib.tables.explain import Span, number
from mllib.tables.problem import FOLDS, thinned
from mllib.tables.structure import MAX_CLUSTERS, Structure
from mllib.viz import marks
from mllib.viz.frames import Frame, bars
from mllib.viz.magnitudes import counted
from mllib.viz.panels import Axis, Key, Layer, Listing, Panel
from mllib.viz.theme import BLUE, GREEN, INK

DRAWN_ROWS = 1_000
SPARKS = "▁▂▃▄▅▆▇"


class ColumnPanel(Panel):
    """A panel whose axes show numbers or labels, as the `Axis` of each frame has it."""

    def describe(self) -> dict[str, Any]:
        about = super().describe()
        for channel, length in (("x", "width"), ("y", "height")):
            labels = f"{channel}_axis.labels"
            plain = "replace(datum.label, regexp(',', 'g'), '')"  # a number may be a year
            about["spec"]["layer"][0]["encoding"][channel]["axis"] |= {
                "labelExpr": f"{labels} ? {labels}[datum.value] || '' : {plain}",
                "tickCount": {"expr": f"{labels} ? length({labels}) : ceil({length} / 70)"},
                "labelLimit": 90 if channel == "x" else self.padding["left"] - 26,
                "labelFlush": False,
            }
        return about


def short(value: object, longest: int = 40) -> str:
    """A name or a label on one line."""
    words = "(missing)" if value is None else " ".join(str(value).split())
    return words if len(words) <= longest else words[: longest - 1] + "…"


def numbered(names: Sequence[str]) -> list[str]:
    """Names with their positions, so that no two look alike and none means anything to a chart."""
    return [f"{j}. {short(name)}" for j, name in enumerate(names, start=1)]


def axis_of(span: Span) -> Axis:
    labels = [short(label) for label in span.labels] if span.labels else None
    return Axis(short(span.name), (span.low, span.high), labels=labels)


def padded(values: Data) -> tuple[float, float]:
    """A domain with a little room around these values."""
    low, high = float(np.min(values)), float(np.max(values))
    margin = 0.05 * (high - low) or 0.5
    return low - margin, high + margin


def sample_note(study: Study, full: bool) -> str:
    used, all_rows = len(study.rows(full)), len(study.rows(True))
    return f" Fitted on a **sample** of {used:,} of {all_rows:,} rows." * (used < all_rows)


def progress(standings: Sequence[Standing | None]) -> float:
    folds = [FOLDS if row.done else len(row.scores) for row in standings if row]
    return sum(folds) / (FOLDS * len(standings))


def board_panels() -> list[Panel | Listing]:
    return [
        Panel(
            marks.boxes("bars", {"": BLUE}, opacity=0.22),
            Layer(marks.dots("folds", {"One fold": GREEN}, size=40).charts, ["key"], "folds"),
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
    labels = [
        f"{name}:  {scored[k].mean:.3f} ± {scored[k].spread:.3f}"
        if k in scored
        else f"{name}: failed"
        if board[k]
        else name
        for k, name in enumerate(MODELS)
    ]
    low = 0 if problem.task == "classification" else -0.2
    at = np.array(list(scored))
    means = np.maximum([row.mean for row in scored.values()], low)
    folds = [(k, score) for k, row in scored.items() for score in row.scores]
    return Frame(
        _verdict(study, list(scored.values())) + sample_note(study, full),
        progress=progress(board),
        title=f"Predicting {short(problem.target)}: {problem.task}",
        score=Axis(f"Cross-validated {problem.metric}", (low - 0.01, 1.02)),
        ranks=Axis(labels=labels),
        bars={"x": 0 * means, "x2": means, "y": at - 0.36, "y2": at + 0.36},
        means={"x": means, "y": at - 0.36, "y2": at + 0.36},
        folds={
            "x": [max(score, low) for _, score in folds],
            "y": [k for k, _ in folds],
            "tip": [f"Off the scale: {score:.3g}" * (score < low) for _, score in folds],
        },
        key=[Key("One fold", GREEN, "circle"), Key("The mean", INK, "line")],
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


def column_panels() -> list[list[Panel | Listing]]:
    histogram = ColumnPanel(
        marks.boxes("counts", {"": BLUE}, opacity=0.75),
        x=Axis(name="values"),
        y=Axis("Rows", name="rows", room=62),
        title="One column",
        aspect=1,
        heights=(215, 215),
    )
    return [
        [Listing("columns", "Every column", height=240, aspect=3), histogram],
        [Listing("head", "The first rows", height=150)],
    ]


def columns_frame(study: Study, columns: Sequence[ColumnProfile], shown: int) -> Frame:
    used = set(study.features)
    roles = [
        "the target"
        if column.name == study.target
        else "used"
        if column.name in used
        else f"left out, as {column.left_out or 'you chose'}"
        for column in columns
    ]
    names, gaps = numbered(study.table.columns), sum(column.missing for column in columns)
    left_out = sum(role.startswith("left out") for role in roles)
    return Frame(
        f"**{counted(len(study.table), 'row')}** and {counted(len(columns), 'column')} were read, "
        f"with {counted(gaps, 'missing value')}. "
        f"The models learn from **{counted(len(used), 'column')}**"
        + (f". The list says why they leave out {left_out}." if left_out else "."),
        columns={
            "Column": names,
            "Type": [column.kind for column in columns],
            "Missing": [column.missing for column in columns],
            "Distinct": [column.distinct for column in columns],
            "Distribution": [_sparks(column) for column in columns],
            "Part": roles,
            "lit": np.arange(len(columns)) == shown,
        },
        head=dict(zip(names, map(_cells, study.table.head(20)), strict=True)),
        **_histogram(columns[shown]),
    )


def cluster_panels() -> list[list[Panel | Listing]]:
    scatter = Panel(
        marks.points(size=34),
        x=Axis(name="first"),
        y=Axis(name="second"),
        title="The rows, along two components",
        aspect=1.5,
    )
    elbow = Panel(
        marks.lines(
            "elbow", {"Variance left within clusters": BLUE, "Silhouette": GREEN}, dots=True
        ),
        marks.rule("chosen", "x", "Your K"),
        x=Axis("Clusters, K", (0.8, MAX_CLUSTERS + 0.2), format="d"),
        y=Axis("Share, or score", (0, 1.03)),
        title="How many clusters?",
        aspect=1.2,
    )
    return [[scatter, elbow], [Listing("clusters", "What sets each apart", height=165)]]


def clusters_frame(study: Study, found: Structure, k: int, full: bool) -> Frame | None:
    if not found.done and len(found.kmeans) < k:
        return None
    k = min(k, len(found.kmeans))
    kmeans, shares = found.kmeans[k - 1], [*found.pca.explained_variance_ratio_, 0]
    left = [fit.inertia_ / found.kmeans[0].inertia_ for fit in found.kmeans]
    rows = thinned(np.arange(len(found.coordinates)), DRAWN_ROWS)
    x, y = found.coordinates[rows].T
    silhouette = found.silhouettes[k - 1]
    scored = f", and a silhouette of **{silhouette:.2f}** (1 is far apart, 0 is touching)"
    return Frame(
        f"{counted(k, 'cluster')} leave **{left[k - 1]:.0%}** of the variance within them"
        f"{scored * bool(np.isfinite(silhouette))}. The picture shows {sum(shares[:2]):.0%} of the "
        f"variance, and {len(rows):,} rows." + sample_note(study, full),
        progress=1 if found.done else len(found.kmeans) / (MAX_CLUSTERS + 1),
        first=Axis(f"Component 1 ({shares[0]:.0%})", padded(x)),
        second=Axis(f"Component 2 ({shares[1]:.0%})", padded(y)),
        points={
            "x": x,
            "y": y,
            "label": kmeans.labels_[rows],
            "tip": [f"Row {row + 1:,}" for row in study.rows(full)[rows]],
        },
        classes=marks.class_key([f"Cluster {j + 1}" for j in range(k)]),
        elbow={
            "x": np.tile(np.arange(len(left)) + 1, 2),
            "y": [*left, *found.silhouettes],
            "series": np.repeat(["Variance left within clusters", "Silhouette"], len(left)),
        },
        chosen={"x": k},
        clusters={
            "Cluster": [str(j + 1) for j in range(k)],
            "Rows": [f"{n:,}" for n in np.bincount(kmeans.labels_, minlength=k)],
            "Compared with all rows": [
                short(found.traits(c), 140) for c in kmeans.cluster_centers_
            ],
        },
    )


def _verdict(study: Study, rows: Sequence[Standing]) -> str:
    if not rows:
        return "No model could be fitted: the list says why."
    best, metric = max(rows, key=lambda row: row.mean), study.problem.metric
    close = [row.name for row in rows if row.mean >= best.mean - best.spread]
    if "baseline" in close:
        return (
            f"**No model clearly beats the baseline**, which ignores every column: the best "
            f"{metric} is {best.mean:.3f}, and its folds vary by {best.spread:.3f}."
        )
    close.remove(best.name)
    return f"**{best.name.capitalize()}** leads, with {metric} **{best.mean:.3f}**. " + (
        f"Within its spread of {best.spread:.3f}, and so perhaps as good: {', '.join(close)}."
        if close
        else f"No other model is within its spread of {best.spread:.3f}."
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


def _sparks(column: ColumnProfile) -> str:
    counts = np.array([bar.count for bar in column.distribution])
    if len(counts) > 10:
        counts = np.add.reduceat(counts, np.arange(0, len(counts), 2))
    return "".join(SPARKS[round(n / counts.max() * (len(SPARKS) - 1))] for n in counts.tolist())


def _cells(column: pl.Series) -> list[str | None]:
    if column.dtype.is_float() and kind_of(column) == "number":
        return [None if value is None else number(value, 6) for value in column]
    return [None if value is None else short(value) for value in as_text(column)]


def _histogram(column: ColumnProfile) -> dict[str, Any]:
    shown = column.distribution
    heights = np.array([bar.count for bar in shown])
    tips = [f"{short(bar.label)}: {counted(bar.count, 'row')}" for bar in shown]
    entries: dict[str, Any] = {"rows": Axis("Rows", (0, 1.05 * heights.max(initial=1)))}
    if all(bar.low == bar.high for bar in shown):
        labels = [short(bar.label) for bar in shown]
        axis = Axis(short(column.name), (-0.5, max(len(shown), 1) - 0.5), labels=labels)
        return entries | {"values": axis, "counts": bars(heights, upright=True, tip=tips)}
    low, high = np.array([(bar.low, bar.high) for bar in shown]).T
    return entries | {
        "values": Axis(short(column.name), (low[0], high[-1])),
        "counts": {"x": low, "x2": high, "y": 0, "y2": heights, "tip": tips},
    }
