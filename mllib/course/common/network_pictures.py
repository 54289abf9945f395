"""Rows for the pictures that the lessons on networks share: many curves, losses, units' lines."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mllib.arrays import Array, Data, Floats
from mllib.viz.frames import stack
from mllib.viz.strokes import between, zero_line


def bundle(
    x: Data, curves: Floats, series: str | Sequence[str], most: int = 200
) -> dict[str, Array]:
    """Rows for `lines`: a curve for each column of `curves`, thinned to at most `most` points."""
    n, count = curves.shape
    kept = np.linspace(0, n - 1, min(n, most)).round().astype(np.intp)
    group = np.arange(count).repeat(len(kept))
    return {
        "x": np.tile(np.asarray(x)[kept], count).round(4),
        "y": curves[kept].T.ravel().round(6),
        "series": np.broadcast_to(series, count)[group],
        "group": group,
    }


def without_straight_runs(
    rows: Mapping[str, Array], x: Floats, y: Floats, widest: float = np.inf
) -> dict[str, Array]:
    """Rows for `lines`, less those that lie on the line between their neighbours, to the pixel.

    x and y say where each row is drawn, in widths and heights of the chart. Dropping a row never
    leaves a gap in x of more than `widest`.
    """
    line, kept = rows["group" if "group" in rows else "series"], np.arange(len(x))
    for _ in range(4):  # each round may drop every other row
        a, b, c = kept[:-2:2], kept[1:-1:2], kept[2::2]
        with np.errstate(all="ignore"):
            step, chord = (x[k] - x[a] + 1j * (y[k] - y[a]) for k in (b, c))
            nearest = np.nan_to_num((step / chord).real).clip(0, 1) * chord
            straight = (abs(step - nearest) < 0.001) & (chord.real < widest)
        kept = np.delete(kept, 1 + 2 * np.flatnonzero(straight & (line[a] == line[c])))
    return {name: column[kept] for name, column in rows.items()}


def loss_curves(losses: Mapping[str, Floats], every: int = 1, points: int = 200) -> dict[str, Any]:
    """Rows for `lines`. A long curve keeps each stretch's extremes, so no spike is lost."""

    def rows(series: str, loss: Floats) -> dict[str, Data]:
        t = np.arange(len(loss))
        if (stretch := 2 * len(loss) // points) > 2:
            blocks = loss[: len(loss) // stretch * stretch].reshape(-1, stretch)
            ends = np.array([blocks.argmin(axis=1), blocks.argmax(axis=1)])
            t = np.unique(
                np.r_[0, (ends + t[: blocks.size : stretch]).ravel(), t[blocks.size - 1 :]]
            )
        return {"x": every * t, "y": loss[t], "series": series}

    return stack(*(rows(series, loss) for series, loss in losses.items()))


def unit_lines(W: Floats, b: Data) -> dict[str, Data]:
    """Rows for `segments`: the line x·w + b = 0 of each unit that has any weight."""
    alive = W.any(axis=0)
    return between(*zero_line(W[:, alive], np.ravel(b)[alive], reach=4))
