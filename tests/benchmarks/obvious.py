import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium")

with app.setup:
    import altair as alt
    import marimo as mo
    import numpy as np
    import polars as pl
    from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier

    from mllib import datasets, viz


@app.cell
def sliders():
    # The obvious way to write the main figures: scikit-learn or plain numpy, and a new Altair chart
    # for each move. It is given every easy advantage: images for surfaces, and no thumbnails.
    depth = mo.ui.slider(1, 13, value=6, label="depth")
    m = mo.ui.slider(1, 2, label="m")
    nu = mo.ui.slider(0.05, 1, 0.05, value=0.1, label="nu")
    gain = mo.ui.slider(0.5, 3, 0.05, value=1, label="gain")
    mo.hstack([depth, m, nu, gain])
    return depth, gain, m, nu


@app.cell
def forest_chart(depth, m):
    _X, _y = _data = datasets.wave()
    _forest = RandomForestClassifier(100, max_depth=depth.value, max_features=m.value).fit(_X, _y)
    _picture = viz.picture(
        viz.class_pixels(viz.on_grid(_forest.predict_proba, _data.bounds)), _data.bounds
    )
    _surface = (
        alt.Chart(pl.DataFrame(_picture))
        .mark_image(aspect=False)
        .encode(x="x", x2="x2", y="y", y2="y2", url="image")
    )
    _points = (
        alt.Chart(pl.DataFrame({"x": _X[:, 0], "y": _X[:, 1], "label": _y}))
        .mark_point()
        .encode(x="x", y="y", color="label:N")
    )
    (_surface + _points).properties(
        height=150,
        title=f"depth {depth.value} m {m.value}",
        usermeta={"embedOptions": {"renderer": "svg"}},
    )


@app.cell
def boosting_chart(nu):
    _test = datasets.friedman(1000, seed=1)
    _model = GradientBoostingRegressor(n_estimators=1000, learning_rate=nu.value).fit(
        *datasets.friedman()
    )
    _errors = [((stage - _test.y) ** 2).mean() for stage in _model.staged_predict(_test.X)]
    alt.Chart(pl.DataFrame({"round": range(1000), "mse": _errors})).mark_line().encode(
        x="round", y="mse"
    ).properties(height=150, title=f"nu {nu.value}", usermeta={"embedOptions": {"renderer": "svg"}})


@app.cell
def gain_chart(gain):
    _rng = np.random.default_rng(0)
    _weights = gain.value / 10 * _rng.standard_normal((20, 100, 100))
    _layers, _delta, _gradients = [_rng.standard_normal((100, 100))], np.ones((100, 100)), []
    for _W in _weights:
        _layers.append(np.tanh(_layers[-1] @ _W))
    for _W, _A in zip(_weights[::-1], _layers[:0:-1], strict=True):
        _delta = (_delta * (1 - _A**2)) @ _W.T
        _gradients.insert(0, _delta.std())
    _sizes = pl.DataFrame(
        {"layer": range(20), "activation": np.std(_layers[1:], axis=(1, 2)), "gradient": _gradients}
    ).unpivot(index="layer")
    alt.Chart(_sizes).mark_line().encode(
        x="layer", y=alt.Y("value").scale(type="log"), color="variable"
    ).properties(
        height=150, title=f"gain {gain.value}", usermeta={"embedOptions": {"renderer": "svg"}}
    )


if __name__ == "__main__":
    app.run()
