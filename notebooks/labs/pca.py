import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: principal components")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import PCA, datasets, viz
    from mllib.course.pca import experiments, pictures
    from mllib.course.pca.lab import EXERCISES
    from mllib.lesson import Page, steps
    from mllib.lesson.lab import LIBRARY, SERIES, YOURS, Lab, compare, scoreboard
    from mllib.model_selection import train_test_split
    from mllib.viz import Frame
    from mllib.viz.strokes import xy


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-pca",
        "Write five small functions, and use them to compress handwritten digits.",
        title="Build principal component analysis",
        part="Lab",
    )
    page
    return (page,)


@app.cell(hide_code=True)
def how_to(page):
    lab = Lab(page, EXERCISES)
    lab
    return (lab,)


@app.cell(hide_code=True)
def covariance_text():
    mo.md(r"""
    ## 1. The covariance matrix

    This lab follows [the lesson on principal components](pca.py). The matrix $X$ has a row for each of
    $n$ points, and a column for each of $d$ features. First **centre** it: subtract the mean $\bar x$ from
    every row. The divisor is usually $n - 1$, and some books use $n$.

    $$
    \Sigma = \frac1{\text{divisor}} \sum_{i=1}^n (x_i - \bar x)(x_i - \bar x)^\top
    $$
    """)


@app.function
def covariance(X, divisor):
    """Return Σ, an array of shape (d, d).

    X has shape (n, d), and it is not centred yet. Do not change it.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def covariance_check(lab):
    my_covariance = lab.check(lambda: covariance)
    my_covariance
    return (my_covariance,)


@app.cell(hide_code=True)
def axes_text():
    mo.md(r"""
    ## 2. The components

    The components are the unit **eigenvectors** of $\Sigma$. Each eigenvalue $\lambda$ is the variance
    along its eigenvector:

    $$
    \Sigma v = \lambda v
    $$

    `np.linalg.eigh` solves this for a symmetric matrix. Print its answer, and look at the order and the
    layout. Both $v$ and $-v$ are correct.
    """)


@app.function
def principal_axes(covariance):
    """Return the pair (variances, components), from the largest variance to the smallest.

    covariance is Σ. variances has shape (d,). components has shape (d, d), with one unit
    eigenvector in each row.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def axes_check(lab):
    my_axes = lab.check(lambda: principal_axes)
    my_axes
    return (my_axes,)


@app.cell(hide_code=True)
def cloud_figure(page):
    tilt = page.slider("tilt", "Tilt of the cloud", range(0, 181, 5), 30, show="{}°")
    width = page.slider("width", "Width of the cloud", steps(0.2, 1.5, 0.1), 0.8)
    cloud = page.figure(
        "cloud",
        pictures.square(
            viz.dots("points", {"Point": viz.GREY}, size=30),
            viz.lines("components", SERIES, dashed=[YOURS]),
            title="Each component, ± two standard deviations",
            heights=(240, 320),
        ),
        controls=[tilt, width],
        description="A cloud of points with its two components, from your code and the library's.",
    )
    cloud
    return cloud, tilt, width


@app.cell(hide_code=True)
def cloud_draw(cloud, my_axes, my_covariance, tilt, width):
    @cloud.live
    def _():
        mean = np.array([1.0, 0.5])
        X = experiments.cloud(100, width.value, tilt.value) + mean

        def half_axes(covariance, principal_axes):
            variances, components = principal_axes(covariance(X, len(X) - 1))
            return 2 * np.sqrt(variances)[:, None] * components * np.copysign(1, components[:, :1])

        both = compare(half_axes, my_covariance, my_axes)
        lines = [
            xy(mean + np.array([-half, half]), series=who, group=k)
            for who, halves in both.series.items()
            for k, half in enumerate(halves)
        ]
        return Frame(
            both.note, points=xy(X), components=viz.stack(*lines), **pictures.square_axes(7)
        )

    return


@app.cell(hide_code=True)
def needed_text():
    mo.md(r"""
    ## 3. How many components?

    A common rule is to keep the fewest components that explain more than a given share of the variance,
    such as 90%. Find the smallest $k$ for which

    $$
    \frac{\lambda_1 + \dots + \lambda_k}{\lambda_1 + \dots + \lambda_d} > \text{share}
    $$
    """)


@app.function
def components_needed(variances, share):
    """Return k, a whole number from 1 to d.

    variances has shape (d,), with the largest first. share is above 0 and below 1.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def needed_check(lab):
    my_needed = lab.check(lambda: components_needed)
    my_needed
    return (my_needed,)


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## 4. Project

    The matrix $V$ has the first $k$ components as its *columns*, so it is `components[:k].T`. The
    **scores** are the positions of the centred points along them. Use the mean that you are given: it
    comes from the training rows, and $X$ may hold new rows.

    $$
    T = (X - \bar x)\,V
    $$
    """)


@app.function
def scores(X, mean, V):
    """Return T, an array of shape (n, k).

    X has shape (n, d), mean has shape (d,) and V has shape (d, k).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def scores_check(lab):
    my_scores = lab.check(lambda: scores)
    my_scores
    return (my_scores,)


@app.cell(hide_code=True)
def reconstruct_text():
    mo.md(r"""
    ## 5. Reconstruct

    Each point is rebuilt from the mean, plus each component times its score:

    $$
    \hat X = T\,V^\top + \bar x
    $$
    """)


@app.function
def reconstruct(T, mean, V):
    """Return the rebuilt points, an array of shape (n, d).

    T has shape (n, k), mean has shape (d,) and V has shape (d, k).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def reconstruct_check(lab):
    my_reconstruct = lab.check(lambda: reconstruct)
    my_reconstruct
    return (my_reconstruct,)


@app.function(hide_code=True)
def compress(functions, X, X_new, share):
    covariance, principal_axes, components_needed, scores, reconstruct = functions
    variances, components = principal_axes(covariance(X, len(X) - 1))
    k, mean = int(components_needed(variances, share)), X.mean(axis=0)
    V = components[:k].T
    return k, reconstruct(scores(X_new, mean, V), mean, V)


@app.cell(hide_code=True)
def digits_figure(page):
    share = page.slider(
        "share",
        "Variance to keep",
        [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99],
        0.6,
        show="{:.0%}",
    )
    _signs = viz.Layer(
        [], [viz.Key("Ink", viz.ORANGE, "square"), viz.Key("Below zero", viz.BLUE, "square")]
    )
    digits = page.figure(
        "digits",
        [
            viz.thumbnails(name, 6, 3, _signs, title=title, heights=(150, 220))
            for name, title in [
                ("originals", "Six digits"),
                (YOURS, "Rebuilt by your code"),
                (LIBRARY, "Rebuilt by the library"),
            ]
        ],
        controls=[share],
        description="Six handwritten digits, and their reconstructions from your code and the library's.",
    )
    digits
    return digits, share


@app.cell(hide_code=True)
def digits_draw(
    digits,
    my_axes,
    my_covariance,
    my_needed,
    my_reconstruct,
    my_scores,
    share,
):
    @digits.live
    def _():
        (X, y), _ = experiments.digits()

        def sheet(rows):
            return viz.tiles(pictures.as_pictures(rows / pictures.FULL_INK), y[:6].astype(str), 3)

        checks = my_covariance, my_axes, my_needed, my_scores, my_reconstruct
        both = compare(lambda *functions: compress(functions, X, X[:6], share.value), *checks)
        return Frame(
            f"The library keeps **{both.library[0]}** of the 64 components. {both.note}",
            originals=sheet(X[:6]),
            **{who: sheet(X_hat) for who, (_, X_hat) in both.series.items()},
        )

    return


@app.cell(hide_code=True)
def results_text():
    mo.md(r"""
    ## All together, on real data

    Alpaydin and Kaynak collected these 1,797 handwritten digits. Each has 64 pixels, from 0
    (no ink) to 16. Your functions find the components of three quarters of the pictures, and keep
    90% of their variance. Then they compress and rebuild the other pictures.
    """)


@app.cell(hide_code=True)
def results(my_axes, my_covariance, my_needed, my_reconstruct, my_scores):
    _X, _X_test, _, _ = train_test_split(*datasets.digits(), random_state=0)

    def _results(k, X_hat):
        return {
            "Components kept, of 64": k,
            "Root mean squared error of a test pixel": np.sqrt(np.mean((X_hat - _X_test) ** 2)),
        }

    _pca = PCA(0.9).fit(_X)
    scoreboard(
        lambda *functions: _results(*compress(functions, _X, _X_test, 0.9)),
        my_covariance,
        my_axes,
        my_needed,
        my_scores,
        my_reconstruct,
        library=_results(_pca.n_components_, _pca.inverse_transform(_pca.transform(_X_test))),
    )


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
