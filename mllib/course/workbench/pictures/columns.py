"""What was read: every column, the first rows, and one column's distribution."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from mllib.course.workbench.pictures.axes import LABEL_LETTERS, ColumnPanel, axis_along
from mllib.tables import ColumnProfile, Study, as_text
from mllib.tables.words import cut_apart, number, numbered, short
from mllib.viz import marks
from mllib.viz.frames import Frame, bars
from mllib.viz.magnitudes import counted
from mllib.viz.panels import Axis, Listing, Panel
from mllib.viz.theme import BLUE

SPARKS = "▁▂▃▄▅▆▇"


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
    roles = [_role(column, study, used) for column in columns]
    names, gaps = numbered(study.table.columns), sum(column.missing for column in columns)
    left_out = sum(role.startswith("left out") for role in roles)
    return Frame(
        f"**{counted(len(study.table), 'row')}** and {counted(len(columns), 'column')} were read, "
        f"with {counted(gaps, 'missing value') if gaps else 'nothing missing'}. "
        f"The models learn from **{counted(len(used), 'column')}**"
        + (f". The list says why they leave out {left_out}." if left_out else "."),
        columns={
            "Column": names,
            "Type": [column.kind for column in columns],
            "Missing": [column.missing for column in columns],
            "Distinct": [column.distinct for column in columns],
            "Distribution": [_sparks(column) for column in columns],
            "Role": roles,
            "lit": np.arange(len(columns)) == shown,
        },
        head=dict(zip(names, map(cells, study.table.head(20)), strict=True)),
        **_histogram(columns[shown], study.table.to_series(shown)),
    )


def _role(column: ColumnProfile, study: Study, used: set[str]) -> str:
    if column.name == study.target:
        return "the target"
    why = column.left_out or study.left_out.get(column.name) or "you chose"
    return "used" if column.name in used else f"left out, as {why}"


def _sparks(column: ColumnProfile) -> str:
    counts = np.array([bar.count for bar in column.distribution])
    if len(counts) > 10:
        counts = np.add.reduceat(counts, np.arange(0, len(counts), 2))
    return "".join(SPARKS[round(n / counts.max() * (len(SPARKS) - 1))] for n in counts.tolist())


def cells(column: pl.Series) -> list[str | None]:
    if column.dtype.is_float():
        return [None if value is None else number(value, 6) for value in column]
    return [None if value is None else short(value) for value in as_text(column)]


def _histogram(column: ColumnProfile, values: pl.Series) -> dict[str, Any]:
    shown = column.distribution
    heights = np.array([bar.count for bar in shown])
    tips = [f"{short(bar.label, 50)}: {counted(bar.count, 'row')}" for bar in shown]
    entries: dict[str, Any] = {"rows": Axis("Rows", (0, 1.05 * heights.max(initial=1)))}
    if all(bar.low == bar.high for bar in shown):
        labels = cut_apart([bar.label for bar in shown], LABEL_LETTERS)
        axis = Axis(short(column.name), (-0.5, max(len(shown), 1) - 0.5), labels=labels)
        return entries | {"values": axis, "counts": bars(heights, upright=True, tip=tips)}
    low, high = np.array([(bar.low, bar.high) for bar in shown]).T
    return entries | {
        "values": axis_along(values, (low[0], high[-1])),
        "counts": {"x": low, "x2": high, "y": 0, "y2": heights, "tip": tips},
    }
