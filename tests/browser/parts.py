import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium")

with app.setup:
    import time

    import numpy as np

    from mllib import viz
    from mllib.lesson import (
        DataPicker,
        Page,
        Presets,
        choice_question,
        misconception,
        number_question,
        steps,
    )


@app.cell
def heading():
    page = Page("trees", "Does every shared part of a lesson work?")
    page
    return (page,)


@app.cell
def plane_figure(page):
    data = DataPicker(page, n=20)
    tile = page.slider("tile", "Tile", range(5), 0, fps=20)
    plane = page.figure(
        "plane",
        [
            viz.plane(*viz.classifier_layers(), title="Tile {tile}", gestures=[data.gesture]),
            viz.thumbnails("tiles", 4, 2, pick="tile"),
        ],
        controls=[tile, Presets("Presets", {"Last": {"tile": 4}})],
        more=[data.controls],
        description="A data set beside four tiles.",
        source=[viz.grid],
        sklearn="import sklearn",
    )
    plane
    return data, plane, tile


@app.cell
def plane_draw(data, plane, tile):
    @plane.live
    def _():
        sample = data.dataset
        truth = np.eye(3)[viz.on_grid(sample.truth, sample.bounds)]
        return viz.Frame(
            f"**{len(sample.X)} points**, the first at {sample.X[0, 0]:.3f}; tile {tile.value}.",
            tile=str(tile.value),
            surface=viz.shading(truth, sample),
            tiles=viz.tiles([viz.class_pixels(truth)] * 4, list("abcd"), 2),
            **viz.scatter(sample),
            **viz.true_boundary(sample),
        )

    return


@app.cell
def slow_figure(page):
    work = page.slider("work", "Steps of work", [-1, 1, 2, 20, 2000], 1)
    where = page.slider("where", "Marker", steps(1, 100, 1), 10)
    slow = page.figure(
        "slow",
        [
            viz.Panel(
                viz.lines("curve", {"=1+1": viz.BLUE}, pin=True, dots=True),
                viz.rule("marker", "x", "Marker"),
                x=viz.Axis("x", (1, 100), log=True, name="across"),
                y=viz.Axis("y", (0, 3)),
                gestures=[viz.Drag({"where": "px"})],
            ),
            viz.Panel(
                viz.boxes("bars", {"Bar": viz.GREEN}),
                x=viz.Axis("Length", (0, 1), format=".0%"),
                y=viz.Axis(labels=["a"], name="names", room=90),
            ),
            viz.Listing("table", "A table"),
        ],
        controls=[work, where],
        description="A curve that takes its time, with text that must stay text.",
    )
    slow
    return slow, where, work


@app.cell
def slow_draw(slow, where, work):
    @slow.live
    def _():
        if work.value < 0:
            raise ValueError("Work cannot be negative.")
        hostile = "<img src=x onerror=console.error(1)>"
        for step in range(1, work.value + 1):
            time.sleep(0.02)
            yield viz.Frame(
                f"Did {step} steps at {where.value:g}. {hostile}",
                progress=step / work.value,
                curve=viz.curves([1, 10, 50, 100], {"=1+1": [1, 2, np.nan, np.inf]}),
                marker={"x": where.value},
                across=viz.Axis("len [cm] it's a.b", (1, 100)),
                names=viz.Axis(labels=["PT08.S1", hostile]),
                bars={"x": 0, "x2": [0.3, 0.8], "y": [-0.3, 0.7], "y2": [0.3, 1.3]},
                table={hostile: [1.5, None], "name": [hostile, "b"], "lit": [True, False]},
            )

    return


@app.cell
def exercises(slow):
    import marimo as mo

    mo.vstack(
        [
            number_question("What is $1/4$?", 0.25, "A quarter."),
            choice_question("Which?", {"This one": "Because.", "That one": "Not so."}, "This one"),
            misconception("Work is free", "It is not.", slow, work=20),
        ]
    )


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
