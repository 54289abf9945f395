"""Frame entries for AdaBoost: points sized by their weights, and the margins of a vote."""

from typing import Any

import numpy as np

from mllib import viz
from mllib.arrays import Array, Floats
from mllib.course.adaboost import experiments
from mllib.course.common.round_pictures import thinned
from mllib.course.common.rounds import History, stops
from mllib.datasets import Dataset
from mllib.ensembles import AdaBoostClassifier
from mllib.trees import paint_each

SMALLEST_AREA = viz.Layer([], [viz.Key("Smallest dots: not to scale", viz.GREY, "circle")])


def areas(weights: Floats, typical: float = 30) -> Floats:
    """Point sizes in proportion to weight, but never too small to see."""
    sizes: Floats = np.maximum(typical * weights / max(weights.mean(), 1e-300), 5)
    return sizes.round(1)


def ringed(data: Dataset, chosen: Array, sizes: Floats) -> dict[str, Any]:
    """Rows for a ring around each chosen point, whatever its size."""
    x, y = data.X[chosen].T
    return {"x": x, "y": y, "size": ((np.sqrt(1.3 * sizes[chosen]) + 3) ** 2).round(1)}


def weighted_points(data: Dataset, w: Floats, sizes: Floats) -> dict[str, Any]:
    return viz.scatter(data, size=sizes, tip=[f"weight {v:.3g}" for v in w])["points"]


def sides(step: Floats, strength: float = 0.42) -> Array:
    """Pixels for the class that a stump chooses."""
    return viz.signed_pixels(np.sign(step), strength=strength)


def stump(ada: AdaBoostClassifier, data: Dataset, t: int) -> dict[str, Any]:
    """Round t's stump, under the weights that it was fitted to, with its mistakes ringed."""
    X, y = data.X, data.y
    w = ada.staged_weights(X, y, t - 1, t)[0]
    F = np.r_[np.zeros((1, len(X))), ada.staged_scores(X, max(t - 2, 0), t)]
    sizes = areas(w, 48 * min(1, 150 / len(X)))
    step = paint_each(ada, *viz.grid(data.bounds), 1, t - 1)[0, ..., 0]
    return {
        "stump": viz.picture(sides(step, 0.2), data.bounds),
        "weighted": weighted_points(data, w, sizes),
        "wrong": ringed(data, (F[-1] > F[-2]) != y, sizes),
    }


def loss_shares(stages: list[experiments.Stage], t: int) -> dict[str, Any]:
    """Round t's weights on the curve of their share of the loss. The axes hold every round's."""
    stage, yF = stages[t - 1], np.array([each.y * each.F for each in stages])
    along = np.linspace(yF.min() - 0.2, yF.max() + 0.2, 80)
    share = np.exp(-along) / experiments.exponential_loss(stage.y, stage.F).sum()
    _, apart = np.unique(yF[t - 1].round(9), return_index=True)  # many points share a score
    return {
        "share": viz.curves(along, {"Share of the loss": share}),
        "weights": {"x": yF[t - 1, apart], "y": stage.weights[apart]},
        "zero": {"x": 0},
        "scores": viz.Axis("y·F before this round", (along[0], along[-1])),
        "heights": viz.Axis("Weight", (0, 1.1 * max(each.weights.max() for each in stages))),
    }


def margins(run: History, t: int, perfect: int | None) -> dict[str, Any]:
    """Their distribution after round t and at the first zero error, and the least in each round."""
    rounds = {"After round t": t} | ({"At first zero error": perfect} if perfect else {})
    spread = []
    for name, k in rounds.items():
        m = experiments.sorted_margins(run, k)
        spread.append(viz.curves(np.r_[m[0], m], {name: np.linspace(0, 1, len(m) + 1)}))
    entries = {"spread": viz.stack(*spread), "perfect": {"x": perfect} if perfect else None}
    if run.model:
        least = experiments.smallest_margins(run.model, run.samples["Training"])
        entries["least"] = thinned({"Smallest margin": least}, perfect or 1, first=30)
    return entries


def weighted_plane(name: str, run: History, t: int, w: Floats) -> dict[str, Any]:
    """A model's vote after round t, under points sized by their weights w."""
    train, sizes = run.samples["Training"], areas(w, 18)
    axes_and_key = {k: v for k, v in viz.scatter(train).items() if k != "points"}
    return axes_and_key | {
        f"{name}_points": weighted_points(train, w, sizes),
        f"{name}_surface": viz.shading(run.surface(t), train),
        f"{name}_flipped": ringed(train, train.flipped, sizes),
    }


def weight_on_flipped(ada: History, logistic: History) -> dict[str, Array] | None:
    """For each run that has ended, a curve of the share of the weight on the flipped points."""
    train, curves = ada.samples["Training"], []
    for name, run, weights in [
        ("AdaBoost", ada, experiments.exponential_weights),
        ("Logistic loss", logistic, experiments.logistic_weights),
    ]:
        if run.model:
            held = weights(experiments.signed_scores(run.model, train)) @ train.flipped
            curves.append(viz.curves(stops(run.rounds), {name: held}))
    return viz.stack(*curves) or None
