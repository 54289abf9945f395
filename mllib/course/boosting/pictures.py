"""Frame entries for gradient boosting: a round's tree, other runs' curves, a strip of trees."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np

from mllib import viz
from mllib.arrays import Array, Data, Floats
from mllib.course.boosting.experiments import interaction
from mllib.course.common.round_pictures import SHEET, sheet, staircase, thinned
from mllib.course.common.rounds import History, stops
from mllib.datasets import Dataset
from mllib.ensembles import GradientBoostingClassifier
from mllib.trees import paint_each

OTHER_COLOURS = (viz.GREY, viz.PURPLE, viz.SKY, viz.INK)  # none is training, validation or test


def tree_pixels(step: Floats, nu: float, strength: float = 0.6) -> Array:
    """A tree's heights from −2 to 2, given the step ν·h that it adds to F."""
    return viz.signed_pixels(step / nu, 2, strength)


def tree(model: GradientBoostingClassifier, data: Dataset, t: int, r: Floats) -> dict[str, Any]:
    """Round t's tree, under points sized by the residuals r that it was fitted to."""
    step = paint_each(model, *viz.grid(data.bounds), 1, t - 1)[0, ..., 0]
    sizes, tips = (6 + 150 * np.abs(r)).round(1), [f"residual {value:.3g}" for value in r]
    return {
        "tree": viz.picture(tree_pixels(step, model.learning_rate, 0.45), data.bounds),
        "residuals": viz.scatter(data, size=sizes, tip=tips)["points"],
    }


def interaction_map(F: Floats) -> dict[str, Any]:
    return viz.picture(viz.signed_pixels(interaction(F), 4), [(0, 1), (0, 1)])


def error_parts(bias2: Floats, variance: Floats) -> dict[str, Array]:
    return thinned({"Variance": variance, "Bias²": bias2, "Their sum": variance + bias2})


def thinned_range(series: Mapping[str, Sequence[Floats]]) -> dict[str, Array]:
    """Rows for `band`, from several runs of each series, as far as all of them have come."""
    t = np.array(stops(min(len(run) for runs in series.values() for run in runs)))
    return viz.spread(t, {name: [run[t - 1] for run in runs] for name, runs in series.items()})


def other_runs(names: Sequence[str]) -> viz.Layer:
    """Thin test curves for up to four other runs. The key lists only those that are drawn."""
    lines = viz.lines("others", dict(zip(names, OTHER_COLOURS, strict=True)), strokeWidth=1.4)
    return replace(lines, key=["others_key"])


def other_run_entries(runs: Mapping[str, History], names: Sequence[str]) -> dict[str, Any]:
    return {
        "others": thinned({name: run.errors["Test"] for name, run in runs.items()}),
        "others_key": [viz.Key(name, OTHER_COLOURS[names.index(name)]) for name in runs],
    }


def strip(pick: str, title: str) -> viz.Panel:
    """A row of thumbnails of functions of one variable, which `strip_entries` fills."""
    line = (
        alt.Chart(alt.NamedData("frame:strip_lines"))
        .mark_line(clip=True, color=viz.GREEN, strokeWidth=1.8, order=False)
        .encode(x="x:Q", y="y:Q", detail="series:N")
    )
    panel = viz.thumbnails(
        "strip", SHEET, SHEET, viz.Layer([line]), title=title, pick=pick, heights=(30, 95)
    )
    panel.x = replace(panel.x, room=12)  # a phone's tiles are too small to hold their captions
    return panel


def strip_entries(functions: Floats, limit: float, rounds: range, t: int) -> dict[str, Any]:
    """Each row of `functions` is drawn across a tile whose height runs from −limit to limit."""
    blank = viz.signed_pixels(np.zeros((len(rounds), 1, 1)))
    rows, across = sheet(blank, rounds, t, str, SHEET), np.linspace(0, 1, functions.shape[1])
    drawn = (
        staircase(left + across, {str(k): bottom + 0.5 + 0.45 * f / limit})
        for k, left, bottom, f in zip(rounds, rows["x"], rows["y"], functions, strict=True)
    )
    return {"strip": rows, "strip_lines": viz.stack(*drawn)}


def stems(x: Data, base: Data, top: Data) -> dict[str, Any]:
    """Rows for `segments`: an upright stroke at each x."""
    return {"x": x, "x2": x, "y": base, "y2": top}
