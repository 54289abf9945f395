"""The two pictures that most lessons share: a 2-D data set, and a sheet of thumbnails."""

from functools import lru_cache
from typing import Any

import numpy as np

from mllib.arrays import Data, Floats
from mllib.base import Classifier
from mllib.datasets import Dataset
from mllib.datasets.dataset import Rule
from mllib.viz.gestures import Pick
from mllib.viz.images import class_pixels, grid, on_grid, picture, tile_extent
from mllib.viz.marks import class_key, image, mark, points
from mllib.viz.panels import Axis, Key, Layer, Panel
from mllib.viz.theme import BLUE, FAINT, GREY, INK, ORANGE

SHADING = Key("Prediction", BLUE, "ramp", to=ORANGE)


def plane(*layers: Layer, heights: tuple[int, int] = (220, 340), **options: Any) -> Panel:
    """A square panel over two features. `scatter` gives its axes, points and key."""
    x, y = Axis("x₁", name="x1"), Axis("x₂", name="x2", room=46)
    return Panel(*layers, x=x, y=y, aspect=1, exact=True, heights=heights, **options)


def classifier_layers(surface: str = "surface", size: float = 42) -> list[Layer]:
    """A model's shading, the true boundary (if the frame has `boundary`), and the samples."""
    dotted = mark("boundary", "circle", "x y", {"size": 4, "color": INK, "opacity": 0.85})
    truth = Layer([dotted], ["boundary_key"])
    return [image(surface, SHADING), truth, points(size=size)]


def scatter(data: Dataset, **columns: Data) -> dict[str, Any]:
    """Frame entries for a `plane`. `columns` may give each point a size, opacity or tip."""
    return {
        "x1": Axis(data.feature_names[0], data.bounds[0].tolist()),
        "x2": Axis(data.feature_names[1], data.bounds[1].tolist()),
        "points": {"x": data.X[:, 0], "y": data.X[:, 1], "label": data.y, **columns},
        "classes": class_key(data.class_names),
    }


def shading(probabilities: Floats, data: Dataset) -> dict[str, Any]:
    """Rows for a surface, from class probabilities on `grid(data.bounds)`."""
    return picture(class_pixels(probabilities), data.bounds)


def by_class(probabilities: Floats, model: Classifier, data: Dataset) -> Floats:
    """A column for every class of the data set, even if the model's sample lacked one."""
    if len(model.classes_) == len(data.class_names):
        return probabilities
    full = np.zeros((*probabilities.shape[:-1], len(data.class_names)))
    full[..., model.classes_] = probabilities
    return full


def true_boundary(data: Dataset) -> dict[str, Any]:
    """Frame entries that trace, as a dotted line, where the true class changes."""
    return {} if data.rule is None else _trace(data.rule, tuple(map(tuple, data.bounds)))


@lru_cache(32)
def _trace(rule: Rule, bounds: tuple[tuple[float, ...], ...]) -> dict[str, Any]:
    size = 60
    xs, ys = grid(bounds, size)
    labels = on_grid(rule, bounds, size)
    across, up = np.nonzero(labels[:, 1:] != labels[:, :-1]), np.nonzero(labels[1:] != labels[:-1])
    inside = np.r_[np.c_[xs[across[1]], ys[across[0]]], np.c_[xs[up[1]], ys[up[0]]]]
    outside = np.r_[np.c_[xs[across[1] + 1], ys[across[0]]], np.c_[xs[up[1]], ys[up[0] + 1]]]
    if len(inside) == 0:
        return {}
    for _ in range(5):  # bisect each pair of neighbours that disagree
        middle = (inside + outside) / 2
        same = (rule(middle) == rule(inside))[:, None]
        inside, outside = np.where(same, middle, inside), np.where(same, outside, middle)
    return {
        "boundary": {"x": inside[:, 0], "y": inside[:, 1]},
        "boundary_key": [Key("True boundary", INK, "dots")],
    }


def thumbnails(
    data: str,
    count: int,
    columns: int,
    *layers: Layer,
    title: str = "",
    pick: str | None = None,
    heights: tuple[int, int] = (220, 380),
) -> Panel:
    """Room for `count` images from `tiles`. Rows whose `lit` is true get a heavy frame.

    Pointing at one sets the control `pick`. Further layers draw in the tiles' own coordinates.
    """
    width, height = tile_extent(count, columns)
    frame = {
        "fill": "transparent",
        "stroke": {"expr": f"datum.lit ? '{INK}' : '{FAINT}'"},
        "strokeWidth": {"expr": "datum.lit ? 2.5 : 0.8"},
        "clip": False,
    }
    size = {"expr": "clamp(scale('x', 1) / 6, 10, 12)"}  # to fit the gap between small tiles
    caption = {"align": "left", "baseline": "top", "dy": 2, "fontSize": size, "color": GREY}
    captions = mark(data, "text", "x y", caption | {"clip": False}, text={"field": "text"})
    return Panel(
        image(data),
        *layers,
        Layer([captions, mark(data, "rect", "x y x2 y2", frame)]),
        x=Axis(domain=(0, width), hidden=True),
        y=Axis(domain=(-height, 0), hidden=True),
        title=title,
        aspect=width / height,
        exact=True,
        heights=heights,
        gestures=[Pick(pick)] if pick else [],
    )
