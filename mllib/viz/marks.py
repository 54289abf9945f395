"""The layers that panels are made of. Each draws the frame entry that it names.

Columns have fixed names, so a user's column name is only ever shown as text: `x`, `y`, `x2`, `y2`,
`series`, `label`, `size`, `opacity`, `text`. Any row may add a `tip` for its tooltip.
Extra keyword arguments are Vega-Lite mark properties.
"""

from collections.abc import Collection, Mapping
from typing import Any

import altair as alt

from mllib.viz.panels import Key, Layer
from mllib.viz.theme import COLOURS, GREY, INK, PAPER, SHAPES

Series = Mapping[str, str]
"""The colour of each value of the `series` column. The values are the key's labels."""

DASH = [5, 4]


def mark(data: str, kind: str, fields: str, style: Mapping[str, Any], **encoding: Any) -> Any:
    """An Altair chart over named data. `fields` lists its position columns, as in "x y x2"."""
    positions = {
        name: {"field": name} if name.endswith("2") else {"field": name, "type": "quantitative"}
        for name in fields.split()
    }
    return alt.Chart(
        alt.NamedData(f"frame:{data}"),  # the prefix keeps clear of Vega's own names
        mark=alt.MarkDef(type=kind, **{"clip": True, **style}),  # type: ignore[arg-type]
        encoding=alt.FacetedEncoding(**positions, **encoding),
    )


def lookup(column: str, values: Mapping[Any, Any]) -> dict[str, Any]:
    """An encoding that maps a column's values one by one. It needs no scale that layers share."""
    *rest, (_, last) = values.items()
    tests = [{"test": {"field": column, "equal": key}, "value": value} for key, value in rest]
    return {"condition": tests, "value": last} if tests else {"value": last}


def per_row(column: str, default: float) -> dict[str, Any]:
    """A mark property that rows may set in a column of their own."""
    return {"expr": f"isValid(datum.{column}) ? datum.{column} : {default}"}


def lines(
    data: str,
    series: Series,
    *,
    dashed: Collection[str] = (),
    dots: bool = False,
    pin: bool = False,
    **style: Any,
) -> Layer:
    """x, y, series: a line through the rows in order, for each series and each `group` in it."""
    style = {
        "strokeWidth": 2.2,
        "strokeJoin": "round",
        "order": False,
        "invalid": "break-paths-show-domains",
    } | style
    encoding = {
        "color": lookup("series", series),
        "strokeDash": lookup("series", {s: DASH if s in dashed else [1, 0] for s in series}),
        "detail": [{"field": "series", "type": "nominal"}, {"field": "group", "type": "nominal"}],
    }
    charts = [mark(data, "line", "x y", style, **encoding)]
    if dots:
        charts.append(mark(data, "circle", "x y", {"opacity": 1}, color=encoding["color"]))
    if pin:
        ghost = style | {"opacity": 0.3, "strokeWidth": 4}
        charts.insert(0, mark(f"{data}:pinned", "line", "x y", ghost, **encoding))
    key = [
        Key(name, colour, "dash" if name in dashed else "line") for name, colour in series.items()
    ]
    return Layer(charts, key, probed=data, pinned=data if pin else None)


def band(data: str, series: Series, label: str = "", **style: Any) -> Layer:
    """x, y, y2, series: the area between two curves. Use a `{name}` label if it comes and goes."""
    detail = {"field": "series", "type": "nominal"}
    style = {"opacity": 0.17} | style
    chart = mark(data, "area", "x y y2", style, color=lookup("series", series), detail=detail)
    colour, *others = set(series.values())
    return Layer([chart], [Key(label, GREY if others else colour, "area")])


def dots(
    data: str, series: Series, *, shape: str = "circle", size: float = 45, **style: Any
) -> Layer:
    """x, y, series, and optionally size and opacity. The shape "ring" circles what is under it."""
    style = {"size": per_row("size", size), "opacity": per_row("opacity", 1)} | style
    if shape == "ring":
        style = {"strokeWidth": 2} | style
    else:
        style = {"shape": shape, "filled": True, "stroke": PAPER, "strokeWidth": 0.8} | style
    chart = mark(data, "point", "x y", style, color=lookup("series", series))
    return Layer([chart], [Key(name, colour, shape) for name, colour in series.items()], data)


def points(data: str = "points", *, size: float = 42, classes: str = "classes") -> Layer:
    """x, y, label (0, 1, ...), and optionally size and opacity: samples in their class's style."""
    style = {
        "filled": True,
        "stroke": PAPER,
        "strokeWidth": 0.7,
        # Vega sizes the box around a shape, and a triangle fills less of its box than a circle.
        "size": {"expr": f"({per_row('size', size)['expr']}) * (datum.label % 2 ? 1.6 : 1)"},
        "opacity": per_row("opacity", 1),
        "shape": {"expr": f"{list(SHAPES)}[datum.label % {len(SHAPES)}]"},
        "fill": {"expr": f"{list(COLOURS)}[datum.label % {len(COLOURS)}]"},
    }
    return Layer([mark(data, "point", "x y", style)], [classes], probed=data)


def class_key(names: Collection[str]) -> list[Key]:
    """The frame entry that explains `points`."""
    return [
        Key(name, COLOURS[k % len(COLOURS)], SHAPES[k % len(SHAPES)])
        for k, name in enumerate(names)
    ]


def image(data: str, *key: Key, smooth: bool = False) -> Layer:
    """image, x, x2, y, y2, as `picture` and `tiles` make them."""
    style = {"aspect": False, "smooth": smooth}
    return Layer([mark(data, "image", "x x2 y y2", style, url={"field": "image"})], key)


def rule(data: str, at: str, label: str = "", colour: str = GREY, *, dashed: bool = True) -> Layer:
    """x or y, as `at` says: a line across the whole panel."""
    style = {"color": colour, "strokeWidth": 1.4, "strokeDash": DASH if dashed else [1, 0]}
    return Layer(
        [mark(data, "rule", at, style)], [Key(label, colour, "dash" if dashed else "line")]
    )


def segments(data: str, series: Series, *, dashed: bool = False, **style: Any) -> Layer:
    """x, y, x2, y2, series, and optionally size (the width) and opacity: straight strokes."""
    style = {
        "strokeWidth": per_row("size", 1.5),
        "opacity": per_row("opacity", 1),
        "strokeDash": DASH if dashed else [1, 0],
    } | style
    chart = mark(data, "rule", "x y x2 y2", style, color=lookup("series", series))
    return Layer(
        [chart], [Key(name, c, "dash" if dashed else "line") for name, c in series.items()]
    )


def boxes(data: str, series: Series, *, outline: bool = False, **style: Any) -> Layer:
    """x, y, x2, y2, series, and optionally opacity: rectangles, which also serve as bars."""
    style = {"opacity": per_row("opacity", 1), "filled": not outline} | style
    chart = mark(data, "rect", "x y x2 y2", style, color=lookup("series", series))
    return Layer(
        [chart], [Key(name, c, "frame" if outline else "square") for name, c in series.items()]
    )


def labels(data: str, colour: str = INK, **style: Any) -> Layer:
    """x, y, text."""
    lines = {"expr": "split(datum.text + '', '\\n')"}
    return Layer(
        [mark(data, "text", "x y", {"color": colour, "clip": False, "text": lines} | style)]
    )
