import base64
import json
import struct
import zlib
from dataclasses import replace

import altair as alt
import numpy as np
import pytest

from mllib import DecisionTreeClassifier, datasets, viz
from mllib.course.trees import diagram
from mllib.viz.frames import as_columns, to_json


def decoded(**entries):
    return json.loads(to_json(as_columns(entries)))


def test_numbers_that_are_not_finite_become_gaps():
    rows = decoded(rows={"x": 2, "y": [1, np.nan, np.inf]})["rows"]
    assert rows == {"x": [2, 2, 2], "y": [1, None, None]}


def test_columns_must_agree_in_length():
    with pytest.raises(TypeError, match="differ in length"):
        decoded(rows={"x": [1, 2], "y": [1, 2, 3]})


def test_a_band_covers_the_seeds_that_have_finished():
    rows = viz.spread([1, 2], {"a": np.array([[1, 5], [3, 2], [np.nan, np.nan]])})
    assert (rows["y"].tolist(), rows["y2"].tolist()) == ([1, 2], [3, 5])


def test_an_image_has_its_lowest_row_at_the_bottom():
    pixels = viz.class_pixels(np.array([[[1.0, 0.0]], [[0.5, 0.5]], [[0.0, 1.0]]]), strength=1)
    file = base64.b64decode(viz.png(pixels).split(",")[1])
    assert struct.unpack(">II", file[16:24]) == (1, 3)
    lines = zlib.decompress(file[file.index(b"IDAT") + 4 :])
    top, middle, bottom = (lines[k + 1 : k + 5].hex() for k in (0, 5, 10))
    assert (top, middle[6:], bottom) == (viz.ORANGE[1:] + "ff", "00", viz.BLUE[1:] + "ff")


def test_the_true_boundary_lies_on_the_curve():
    rows = viz.true_boundary(datasets.circle())["boundary"]
    np.testing.assert_allclose(np.hypot(rows["x"], rows["y"]), (2 / np.pi) ** 0.5, atol=0.002)


def test_the_true_boundary_is_traced_once_for_each_rule_and_bounds():
    data = datasets.circle()
    traced = viz.true_boundary(data)
    assert viz.true_boundary(datasets.circle(seed=1)) is traced
    assert viz.true_boundary(replace(data, bounds=data.bounds / 2)) == {}  # all inside the circle


def test_a_trees_three_views_light_the_same_path():
    X, y = data = datasets.grid16()
    model = DecisionTreeClassifier().fit(X, y)
    path = model.decision_path([[4.5, 1.5]])[0]
    boxes, rules = (
        diagram.leaf_boxes(model.tree_, data, path),
        diagram.tree_rules(model, data, path),
    )
    assert [boxes[side][-1] for side in ("x", "y", "x2", "y2", "lit")] == [3, 0, 6, 3, True]
    lit = [rule.split() for rule, on in zip(rules["rule"], rules["lit"], strict=True) if on]
    assert lit == [["x1", ">", "3.0"], ["x2", "<=", "3.0"], ["class:", "0"]]
    rows = diagram.tree_rows(model.tree_, data, 2, path)
    assert rows["edges"]["lit"].sum() == 2
    np.testing.assert_allclose(rows["tips"]["x"], [1 / 6, 1 / 2, 5 / 6])


def test_layers_are_valid_vega_lite():
    series = {"a": viz.BLUE, "b": viz.GREY}
    layers = [
        *viz.classifier_layers(),
        viz.lines("a", series, dashed=["b"], dots=True, pin=True),
        *(make("a", series) for make in (viz.band, viz.dots, viz.segments, viz.boxes)),
        viz.rule("a", "x"),
        viz.labels("a"),
    ]
    charts = [chart for layer in layers for chart in layer.charts]
    assert len(alt.LayerChart(layer=charts).to_dict(validate=True)["layer"]) == len(charts)
