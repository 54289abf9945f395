"""The playground's picture: a network with a heatmap in each unit, beside what it predicts.

A unit is numbered 10 · layer + place, counting places from 1. The inputs are layer 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mllib import nn
from mllib.arrays import Array, Data, Floats
from mllib.course.common.formulas import number, unit_backward, unit_forward
from mllib.course.common.training import Run
from mllib.course.networks.playground import INPUTS, SQUARE, STOPS, Config
from mllib.datasets import Dataset
from mllib.nn.training import RUNAWAY
from mllib.viz.frames import stack
from mllib.viz.gestures import Pick
from mllib.viz.images import class_pixels, grid, on_grid, picture, signed_pixels
from mllib.viz.magnitudes import scientific
from mllib.viz.marks import class_key, image, mark
from mllib.viz.panels import Axis, Key, Layer, Panel
from mllib.viz.plane import scatter
from mllib.viz.theme import BLUE, FAINT, GREY, INK, ORANGE

MOST_LAYERS, MOST_UNITS = 4, 8
POINTS = range(1, 401)  # those that can be ringed
UNITS = [0, *(10 * i + j + 1 for i in range(MOST_LAYERS + 2) for j in range(MOST_UNITS))]

# The diagram is laid out in the pixels of its heatmaps.
TILE, PITCH, WIDTH, HEIGHT, HEADING = 20, 24, 280, 192, 12
SURFACE = 64


def unit_name(code: int) -> str:
    layer, place = divmod(code, 10)
    return f"layer {layer}, unit {place}" if layer else f"input {place}" if place else "the output"


def network_panel(pick: str) -> Panel:
    """Pointing at a unit sets the control `pick` to its number."""
    edge = {
        "stroke": {"expr": f"datum.value > 0 ? '{ORANGE}' : '{BLUE}'"},
        "strokeWidth": {"expr": "0.6 + 3.2 * datum.size"},
        "opacity": {"expr": "(0.35 + 0.5 * datum.size) * (datum.dim ? 0.15 : 1)"},
    }
    # x and y are left for a point along the edge, where its tooltip answers.
    ends: dict[str, Any] = {
        "x": {"field": "left", "type": "quantitative"},
        "y": {"field": "start", "type": "quantitative"},
        "x2": {"field": "right"},
        "y2": {"field": "end"},
    }
    frame = {
        "filled": False,
        "stroke": {"expr": f"datum.lit ? '{INK}' : '{FAINT}'"},
        "strokeWidth": {"expr": "datum.lit ? 2.5 : 1"},
        "cornerRadius": 2,
        "clip": False,
    }
    text = {"align": {"expr": "datum.align"}, "fontSize": 12, "color": GREY, "clip": False}
    return Panel(
        Layer([mark("edges", "rule", "", edge, **ends)], ["diagram_key"]),
        image("heatmaps", smooth=True),
        Layer([mark("units", "rect", "x y x2 y2", frame)]),
        Layer([mark("names", "text", "x y", text, text={"field": "text"})]),
        x=Axis(domain=(0, WIDTH), hidden=True),
        y=Axis(domain=(0, HEIGHT + HEADING), hidden=True),
        title="{diagram_title}",
        aspect=WIDTH / (HEIGHT + HEADING),
        exact=True,
        heights=(240, 340),
        gestures=[Pick(pick)],
    )


def prediction_pixels(P: Floats, head: str, strength: float = 0.42) -> Array:
    """A head's predictions, of shape (..., outputs), in the colours of the points."""
    if head == "softmax":
        return class_pixels(P, strength)
    return signed_pixels(2 * P[..., 0] - 1 if head == "sigmoid" else P[..., 0], 1, strength)


def surface(config: Config, run: Run) -> dict[str, Any]:
    """Rows for an image of a run's latest predictions."""
    P = on_grid(lambda X: run.net.predict(run.theta, config.features(X)), SQUARE, SURFACE)
    return picture(prediction_pixels(P, run.net.head.name), SQUARE)


def sample_rows(data: Dataset) -> dict[str, Any]:
    """Rows for `points`. A numeric target shows its sign as a class, and its size as size."""
    rows = {"x": data.X[:, 0].round(3), "y": data.X[:, 1].round(3)}
    if data.class_names:
        return rows | {"label": data.y}
    size = (8 + 36 * np.minimum(np.abs(data.y), 1.5)).round()
    tips = [f"y: {number(y)}" for y in data.y]
    return rows | {"label": (data.y > 0).astype(int), "size": size, "tip": tips}


def sample_entries(data: Dataset) -> dict[str, Any]:
    """Frame entries for a `plane`, with points that can be picked."""
    return scatter(data) | {
        "points": sample_rows(data) | {"item": np.arange(1, len(data.y) + 1)},
        "classes": class_key(data.class_names or ("y < 0", "y > 0 (size: |y|, up to 1.5)")),
    }


@dataclass(frozen=True)
class Scene:
    """One moment of a run, seen forwards or backwards, with one unit and one point picked out."""

    config: Config
    run: Run
    data: Dataset
    backward: bool = False
    picked: int = 0
    point: int = 1

    def entries(self, tests: Sequence[Dataset] = ()) -> dict[str, Any]:
        """Frame entries for `network_panel` and for a `plane`, which may also show test points."""
        data, (layer, place) = self.data, self._unit
        if self._has_pick:
            title = ("δ of " if self.backward and layer else "") + unit_name(self.picked)
            shading = picture(self._pixels(SURFACE, 0.5)[layer][place], SQUARE)
        else:
            title, shading = "the prediction", surface(self.config, self.run)
            if self.picked:
                title = f"no {unit_name(self.picked)}: {title}"
        heights = not (data.class_names or self._has_pick)
        what = ("∂L/∂w", "δ") if self.backward else ("Weight", "Output")
        return sample_entries(data) | {
            "ring": {"x": data.X[self._row, 0], "y": data.X[self._row, 1]},
            "test_points": stack(*map(sample_rows, tests)) | {"size": 9} if tests else None,
            "test_key": [Key("Test points (small)", GREY, "dots") for _ in tests],
            "surface": shading,
            "surface_key": [Key("ŷ, −1 or less to 1 or more", BLUE, "ramp", to=ORANGE)] * heights,
            "title": title if title[0] == "δ" else title.capitalize(),
            "diagram_title": "The gradients" if self.backward else "Point at a unit",
            "diagram_key": [
                Key(f"{what[0]} below 0", BLUE),
                Key("above 0 (thick: large)", ORANGE),
                Key(f"{what[1]}, − to +", BLUE, "ramp", to=ORANGE),
            ],
            **self._diagram(),
        }

    def available(self) -> dict[str, Sequence[int]]:
        """The steps, units and points that exist. A diverged run ends at the next stop."""
        last = np.searchsorted(STOPS, self.run.t[-1]) if self.run.diverged else len(STOPS)
        return {
            "step": STOPS[: last + 1],
            "unit": [0, *self._codes],
            "point": POINTS[: len(self.data.y)],
        }

    def says(self, test: Dataset | None = None) -> str:
        """How the run stands, and the picked unit's arithmetic at the ringed point."""
        run, t = self.run, self.run.t[-1]
        if run.diverged:
            weights = f"the weights of step {t - 1}" if t > 1 else "the starting weights"
            return (
                f"**Training diverged at step {t}**, where the loss passed {scientific(RUNAWAY)}. "
                f"The pictures show {weights}. Lower the step size α."
            )
        losses = [scientific(loss) for loss in run.losses[-1]]
        status = f"Step {t}: loss **{losses[0]}**"
        status += " on the drawn points" if test is None else f", test **{losses[1]}**"
        if self.data.class_names:
            X, y = test or self.data
            status += f" ({run.accuracy(self.config.features(X), y):.0%} right)"
        if run.losses[-1, 0] > 2 * run.losses[0, 0]:
            status += f". It began at {scientific(run.losses[0, 0])}: **try a smaller step size**"
        return f"{status}. At the ring, {self._formula()}."

    def _formula(self) -> str:
        (layer, place), p = self._unit, self._pass([self._row])
        name = unit_name(10 * layer + place + 1)
        if layer == 0:
            return f"{INPUTS[self.config.inputs][place]} = **{number(p.A[0][0, place])}**"
        function = self.config.activation
        if layer == len(p.W):
            function = self.run.net.head.name
            name = {"identity": "ŷ", "sigmoid": "P(class 1)"}.get(function, f"P(class {place})")
        if self.backward:
            return f"{name} has {unit_backward(p, layer, place, self.config.activation)}"
        verb = "has" if function == "softmax" else "="
        return f"{name} {verb} {unit_forward(p, layer, place, function)}"

    @property
    def _row(self) -> int:
        return min(self.point, len(self.data.y)) - 1

    @property
    def _has_pick(self) -> bool:
        return self.picked in self._codes

    @cached_property
    def _codes(self) -> list[int]:
        """The number of each unit that this network has."""
        return [10 * i + j + 1 for i, size in enumerate(self.run.net.sizes) for j in range(size)]

    @property
    def _unit(self) -> tuple[int, int]:
        """The picked unit, or else the output; of several, that of the ringed point's class."""
        sizes = self.run.net.sizes
        if self._has_pick:
            return divmod(self.picked - 1, 10)
        return len(sizes) - 1, int(self.data.y[self._row]) if sizes[-1] > 1 else 0

    def _pass(self, rows: list[int] | slice) -> nn.Backprop:
        """Forward and back over these points, with no dropout."""
        X, y = self.config.features(self.data.X[rows]), self.data.y[rows]
        return self.config.network(self.data).backprop(self.run.theta, X, y)

    @cached_property
    def _backprop(self) -> nn.Backprop:
        return self._pass(slice(None))

    def _pixels(self, size: int, strength: float) -> list[Array]:
        """For each layer, an image of each unit over the plane."""
        net, cells = self.run.net, np.stack(np.meshgrid(*grid(SQUARE, size)), axis=-1)
        A = net.forward(self.run.theta, self.config.features(cells.reshape(-1, 2))).A
        *maps, P = (a.T.reshape(-1, size, size) for a in A.values())
        images = [_heatmaps(outputs, 1, strength) for outputs in maps]
        if self.backward:
            deltas = [_blur(self.data.X, delta, size) for delta in self._backprop.delta.values()]
            return [images[0], *(_heatmaps(d, 1e-300, strength) for d in _relative(deltas))]
        alone = P[..., None] * np.eye(len(P))[:, None, None]  # each class without the others
        return [*images, prediction_pixels(alone, net.head.name, strength)]

    def _diagram(self) -> dict[str, Any]:
        net, inputs = self.run.net, INPUTS[self.config.inputs]
        lefts = np.linspace(5 * max(map(len, inputs)) + 3, WIDTH - TILE - 8, len(net.sizes)).round()
        tops = [(HEIGHT + PITCH * k) / 2 - PITCH * np.arange(k) - 2 for k in net.sizes]
        layer = np.repeat(np.arange(len(tops)), net.sizes)
        x, y, codes = lefts[layer], np.concatenate(tops), np.array(self._codes)
        lit = codes == 10 * self._unit[0] + self._unit[1] + 1
        columns = [
            picture(_column(tiles), [(left, left + TILE), (top[-1] - PITCH, top[0])])
            for tiles, left, top in zip(self._pixels(TILE, 0.85), lefts, tops, strict=True)
        ]
        headings = ["Inputs", *(f"Layer {i}" for i in range(1, len(tops) - 1)), "Output"]
        return {
            "heatmaps": stack(*columns),
            "units": {"x": x, "x2": x + TILE, "y": y - TILE, "y2": y, "item": codes, "lit": lit},
            "edges": self._edges(lefts, [top - TILE / 2 for top in tops]),
            "names": stack(
                {"x": lefts + TILE / 2, "y": HEIGHT + 5, "text": headings, "align": "center"},
                {"x": lefts[0] - 3, "y": tops[0] - TILE / 2, "text": inputs, "align": "right"},
            ),
        }

    def _edges(self, lefts: Floats, middles: list[Data]) -> dict[str, Array]:
        if self.backward:
            name, values = "∂L/∂w", list(self._backprop.dW.values())
            sizes = _relative(values)
        else:
            name, values = "w", [W for W, _ in self.run.net.weights(self.run.theta).values()]
            sizes = [np.tanh(W / 3) for W in values]
        layer, place = self._unit
        outgoing = self.backward or layer == 0  # the edges that the picked unit's formula uses
        tables = []
        for i, (value, size) in enumerate(zip(values, sizes, strict=True)):
            source, target = np.indices(value.shape).reshape(2, -1)
            left, right = lefts[i] + TILE, lefts[i + 1]
            start, end = middles[i][source], middles[i + 1][target]
            used = (i + (not outgoing) == layer) & ((source if outgoing else target) == place)
            tables.append(
                {
                    "left": left,
                    "right": right,
                    "start": start,
                    "end": end,
                    "x": round(0.55 * left + 0.45 * right),
                    "y": (0.55 * start + 0.45 * end).round(),
                    "value": np.sign(value).ravel().astype(int),
                    "size": np.abs(size).ravel().round(2),
                    "dim": self._has_pick & ~used,
                    "tip": [
                        f"Unit {j + 1} to unit {k + 1}: {name} = {number(v)}"
                        for (j, k), v in np.ndenumerate(value)
                    ],
                }
            )
        return stack(*tables)


def _heatmaps(maps: Floats, least: float, strength: float) -> Array:
    """Each map on a scale of its own, which reaches its largest value or else `least`."""
    reach = np.abs(maps).max(axis=(1, 2), keepdims=True, initial=least)
    return signed_pixels(maps / reach, 1, strength)


def _blur(X: Floats, values: Floats, size: int) -> Floats:
    """A map for each column of `values`, in which each point leaves a small Gaussian spot."""
    across, up = (
        np.exp(-0.5 * ((x[:, None] - cells) / 0.15) ** 2)
        for x, cells in zip(X.T, grid(SQUARE, size), strict=True)
    )
    maps: Floats = (values.T[:, None, :] * up.T) @ across
    return maps


def _relative(arrays: list[Floats]) -> list[Floats]:
    """On one scale from −1 to 1, with a square root so that the small ones can still be seen."""
    largest = max(np.abs(array).max() for array in arrays) or 1
    return [np.sign(array) * np.sqrt(np.abs(array) / largest) for array in arrays]


def _column(tiles: Array) -> Array:
    """A layer's heatmaps as one image, the first on top, with a clear gap under each."""
    spaced = np.zeros((len(tiles), PITCH, TILE, 4), dtype=np.uint8)
    spaced[:, -TILE:] = tiles[::-1]
    return spaced.reshape(-1, TILE, 4)
