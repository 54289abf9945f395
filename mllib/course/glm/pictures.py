"""Pictures of a generalised linear model of one feature: its score, mean and distribution."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mllib.arrays import Data, Floats
from mllib.course.glm.experiments import Distribution, Sample, cost_map, scores, working_problem
from mllib.viz.contours import contours
from mllib.viz.frames import Rows, curves, stack
from mllib.viz.gestures import Gesture
from mllib.viz.marks import band, boxes, class_key, lines, points, rule
from mllib.viz.panels import Axis, Key, Layer, Panel, unbounded
from mllib.viz.reach import axis_reach
from mllib.viz.strokes import arrow
from mllib.viz.theme import BLUE, COLOURS, GOLD, INK, PURPLE

INPUT = Axis("Input, x", (-2.1, 2.1), format="d", ticks=[-2, -1, 0, 1, 2])
HEIGHTS = {
    "gaussian": Axis("Number, y", (-5, 6)),
    "bernoulli": Axis("Label y, and its probability", (-0.06, 1.06)),
    "poisson": Axis("Count, y", (-0.8, 24.5)),
    "categorical": Axis("Probability of each class", (-0.06, 1.16)),
}
OUTCOMES = {
    "gaussian": Axis("Number, y", (-7, 7)),
    "bernoulli": Axis("Label, y", (-0.7, 1.7)),
    "poisson": Axis("Count, y", (-0.8, 27.8)),
    "categorical": Axis("Class, y", (-0.7, 2.7)),
}
PARTITIONS = dict(zip(OUTCOMES, [(-1, 4), (-0.5, 3.5), (-1, 14), (-0.5, 3.5)], strict=True))
MOMENTS = dict(zip(OUTCOMES, [(-3, 3), (0, 1), (0, 14), (0, 1)], strict=True))
PULLS = {"Pulls up": GOLD, "Pulls down": PURPLE}
CLASSES = ("class 0", "class 1", "class 2")
CLASS_COLOURS = dict(zip(CLASSES, COLOURS, strict=False))
_GRID = np.linspace(INPUT.domain[0], INPUT.domain[1], 85)


def model_lines(data: str) -> Layer:
    """One dark curve, or a curve for each class. The frame entry `<data>_key` explains them."""
    layer = lines(data, CLASS_COLOURS | {"Model": INK})
    return Layer(layer.charts, [f"{data}_key"], layer.probed)


def score_panel(*layers: Layer, title: str, gestures: Sequence[Gesture] = ()) -> Panel:
    y, eta = Axis("Score, η", (-5, 5), room=48, name="score"), unbounded(model_lines("eta"))
    return Panel(*layers, eta, x=INPUT, y=y, title=title, aspect=0.9, gestures=gestures)


def mean_panel(*layers: Layer, title: str, gestures: Sequence[Gesture] = ()) -> Panel:
    y, layers = Axis(name="height", room=46), (points(size=30), *layers, model_lines("mean"))
    return Panel(*layers, x=INPUT, y=y, title=title, aspect=1.3, gestures=gestures)


def distribution_panel(title: str) -> Panel:
    bars = boxes("bars", CLASS_COLOURS | {"p(y)": PURPLE}, opacity=0.7)
    bell = band("bell", {"p(y)": PURPLE}, opacity=0.7)
    return Panel(
        unbounded(Layer([*bars.charts, *bell.charts], ["chance_key"])),  # the tails have no end
        rule("centre", "x", "{centre_label}", INK, dashed=False),
        x=Axis(name="outcomes", format="d"),
        y=Axis(name="chance", room=46),
        title=title,
        aspect=1,
    )


def model_entries(sample: Sample, theta: Floats) -> dict[str, Any]:
    """Entries for a `score_panel` and a `mean_panel`. Classes are rows of marks along the top."""
    eta, several = scores(theta, _GRID), len(theta) > 1
    names = CLASSES if several else ["Model"]
    keys = [Key(name, colour) for name, colour in CLASS_COLOURS.items()]
    data = {"x": sample.x, "y": sample.y, "label": 0}
    if several:
        tips = np.take(CLASSES, sample.y.astype(int))
        data |= {"y": 1.12 - 0.04 * sample.y, "label": sample.y, "tip": tips}
    return {
        "eta": curves(_GRID, dict(zip(names, eta.T, strict=True))),
        "mean": curves(_GRID, dict(zip(names, sample.family.mean(eta).T, strict=True))),
        "eta_key": keys if several else [Key("η", INK)],
        "mean_key": keys if several else [Key("Mean, h", INK)],
        "points": data,
        "classes": class_key(CLASSES) if several else [Key("Data", BLUE, "circle")],
        "height": HEIGHTS[sample.name],
    }


def spread_entries(sample: Sample, theta: Floats) -> dict[str, Any]:
    """A `band` about the mean, two standard deviations each way. Labels have none."""
    if sample.name not in ("gaussian", "poisson"):
        return {}
    eta = scores(theta, _GRID)[:, 0]
    h, reach = sample.family.mean(eta), 2 * np.sqrt(sample.family.variance(eta))
    low, label = h - reach, "± 2 standard deviations"
    if sample.name == "poisson":
        low, label = np.maximum(low, 0), f"{label}, down to 0"
    return {"spread": {"x": _GRID, "y": low, "y2": h + reach}, "spread_label": label}


def miss_rows(x: Floats, y: Floats, h: Floats) -> Rows:
    """Rows for `segments`, from each point to its mean, in the series of `PULLS`."""
    return {"x": x, "x2": x, "y": y, "y2": h, "series": np.where(y > h, "Pulls up", "Pulls down")}


def target_entries(sample: Sample, theta: Floats) -> dict[str, Any]:
    """The next Newton step's targets, sized by weight, and a score axis that holds 19 in 20."""
    targets, w = working_problem(sample.family, scores(theta, sample.x)[:, 0], sample.y)
    reach, tips = axis_reach(np.quantile(np.abs(targets), 0.95), 5), [f"Weight {v:.3g}" for v in w]
    return {
        "targets": {"x": sample.x, "y": targets, "size": 12 + 70 * w / w.max(), "tip": tips},
        "score": Axis("Score, η", (-reach, reach)),
    }


def count_bars(outcomes: Floats, heights: Floats, **columns: Data) -> Rows:
    """Rows for `boxes`: a bar on each whole number."""
    return {"x": outcomes - 0.4, "x2": outcomes + 0.4, "y": 0, "y2": heights, **columns}


def distribution_entries(name: str, shape: Distribution, tallest: float) -> dict[str, Any]:
    """The axis ends at `tallest`, or at 1 if the distribution would not fit under that."""
    y, p = shape.y, shape.density
    tips = [f"p({outcome:g}) = {chance:.3f}" for outcome, chance in zip(y, p, strict=True)]
    series = CLASSES if name == "categorical" else "p(y)"
    bars = count_bars(y, p, series=series, tip=tips)
    centre = {"centre": {"x": shape.mean}, "centre_label": "Its mean"}
    return {
        **({} if name == "categorical" else centre),
        **({"bell": {"x": y, "y": p, "y2": 0}} if name == "gaussian" else {"bars": bars}),
        "outcomes": OUTCOMES[name],
        "chance": Axis(
            "Density" if name == "gaussian" else "Probability",
            (0, tallest if p.max() <= tallest else 1),
        ),
        "chance_key": [] if name == "categorical" else [Key("p(y)", PURPLE, "square")],
    }


def cost_entries(sample: Sample, theta: Floats, best: Floats, gradient: Floats) -> dict[str, Rows]:
    """The contours of J, with an arrow straight downhill from the first line's θ."""
    intercepts, slopes, J = cost_map(sample, tuple(map(tuple, best[1:])))
    levels = J.min() + np.quantile(J - J.min(), np.linspace(0.12, 0.94, 8) ** 2)
    downhill = -0.6 * gradient / max(np.hypot(*gradient), 0.02)
    return {
        "rings": contours(intercepts, slopes, J, levels),
        "downhill": arrow(downhill, 0.18, theta[0], tip="The direction only"),
        "here": {"x": theta[0, 0], "y": theta[0, 1]},
        "best": {"x": best[0, 0], "y": best[0, 1]},
    }


def score_rows(theta: Floats) -> Rows:
    """Rows for `lines`: a straight line for each row of θ, all in one series."""
    x = _GRID[[0, -1]]
    etas = enumerate(scores(theta, x).T)
    return stack(*({"x": x, "y": eta, "series": "Next", "group": k} for k, eta in etas))


def interval_rows(theta: Floats, reaches: Mapping[str, Floats]) -> Rows:
    """Rows for `segments`: two intervals about each weight, the first thin and the second thick."""
    row = np.arange(len(theta))
    return stack(
        *(
            {"x": theta - r, "x2": theta + r, "y": row, "y2": row, "series": name, "size": width}
            for (name, r), width in zip(reaches.items(), (2, 7), strict=True)
        )
    )


def family_table(lit: str) -> Rows:
    """Rows for a `Listing`, with one family highlighted."""
    return {
        "Family": [name.title() for name in OUTCOMES],
        "b(y)": ["exp(−y²/2) / √(2π)", "1", "1 / y!", "1"],
        "T(y)": ["y", "y", "y", "one-hot"],
        "a(η)": ["η²/2", "log(1 + exp η)", "exp η", "log Σₖ exp ηₖ"],
        "Mean, h = a′": ["η", "sigmoid(η)", "exp η", "softmax(η)"],
        "Variance, a″": ["1", "h(1 − h)", "h", "hₖ(1 − hₖ)"],
        "lit": [name == lit for name in OUTCOMES],
    }
