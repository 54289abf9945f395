import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: support vector machines")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import SVC, datasets, viz
    from mllib.course.svm import experiments, pictures
    from mllib.course.svm.lab import EXERCISES, train
    from mllib.lesson import Page
    from mllib.lesson.lab import LIBRARY, SERIES, YOURS, Lab, compare, scoreboard
    from mllib.preprocessing import StandardScaler
    from mllib.viz import Axis, Frame, Panel


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-svm",
        "Write four small functions, and train a kernel SVM on real medical data.",
        title="Build a support vector machine",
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
def hinge_text():
    mo.md(r"""
    ## 1. The hinge loss

    This lab follows [the lesson on support vector machines](svm.py). Each label $y_i$ is $-1$ or $+1$,
    and $f(x_i)$ is the example's score. Its **hinge loss** is also its slack:

    $$
    \xi_i = \max\big(0,\ 1 - y_i f(x_i)\big)
    $$
    """)


@app.function
def hinge_loss(y, scores):
    """Return the loss of each example. y, scores and the result all have shape (n,)."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def hinge_check(lab):
    my_hinge = lab.check(lambda: hinge_loss)
    my_hinge
    return (my_hinge,)


@app.cell(hide_code=True)
def kernel_text():
    mo.md(r"""
    ## 2. The RBF kernel

    The SVM sees the examples only through a **kernel**. Compute it for every pair of a row $x_i$ of
    one matrix and a row $z_j$ of another:

    $$
    K_{ij} = \exp\bigl(-\gamma \lVert x_i - z_j \rVert^2\bigr)
    $$
    """)


@app.function
def rbf_kernel(X, Z, gamma):
    """Return K, of shape (n, m).

    X has shape (n, d), Z has shape (m, d), and gamma is a number above 0.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def kernel_check(lab):
    my_kernel = lab.check(lambda: rbf_kernel)
    my_kernel
    return (my_kernel,)


@app.cell(hide_code=True)
def bell_figure(page):
    bell_gamma = page.slider("bell_gamma", "Gamma, γ", [0.1, 0.3, 1, 3, 10], 1)
    bell = page.figure(
        "bell",
        Panel(
            viz.lines("bells", SERIES, dashed=[YOURS]),
            x=Axis("x", (-3, 3)),
            y=Axis("k(x, 0)", (0, 1.05)),
            title="The kernel between x and 0",
            aspect=3,
            heights=(170, 200),
        ),
        controls=[bell_gamma],
        description="The bell shape of the RBF kernel, from your code and from the library's.",
    )
    bell
    return bell, bell_gamma


@app.cell(hide_code=True)
def bell_draw(bell, bell_gamma, my_kernel):
    @bell.live
    def _():
        x = np.linspace(-3, 3, 121)
        both = compare(lambda k: k(x[:, None], np.zeros((1, 1)), bell_gamma.value)[:, 0], my_kernel)
        return Frame(both.note, bells=viz.curves(x, both.series))

    return


@app.cell(hide_code=True)
def update_text():
    mo.md(r"""
    ## 3. One SMO update

    SMO changes two multipliers at a time. Their errors are $E_i$ and $E_j$, and
    $\eta = K_{ii} + K_{jj} - 2K_{ij}$. You are given these numbers. The best step is

    $$
    \begin{gathered}
    t = \frac{E_j - E_i}{\eta} \\
    \alpha_i \leftarrow \alpha_i + y_i t \qquad \alpha_j \leftarrow \alpha_j - y_j t
    \end{gathered}
    $$

    Each $\alpha$ must stay between 0 and its $C$. If one would leave that range, shorten $t$ so that
    it just reaches the limit. Use the same $t$ for both, so that $\sum_l \alpha_l y_l$ stays 0.
    """)


@app.function
def update_pair(alpha, y, errors, eta, C):
    """Return the two new multipliers, as a pair.

    alpha, y, errors and C are pairs: first for example i, and then for example j.
    eta is a number above 0. The step t may be positive or negative.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def update_check(lab):
    my_update = lab.check(lambda: update_pair)
    my_update
    return (my_update,)


@app.cell(hide_code=True)
def movable_text():
    mo.md(r"""
    ## 4. Which examples can move?

    A step with $t > 0$ raises $y_i \alpha_i$ and lowers $y_j \alpha_j$. So $i$ must be an example whose
    $y\alpha$ can still rise, and $j$ one whose $y\alpha$ can still fall. The limits are

    $$
    0 \le \alpha_l \le C_l
    $$

    Take care with the sign: where $y = -1$, $y\alpha$ rises when $\alpha$ falls.
    """)


@app.function
def movable(alpha, y, C):
    """Return (rises, falls): where y * alpha can still rise, and where it can still fall.

    Both are arrays of True and False. They, alpha, y and C all have shape (n,).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def movable_check(lab):
    my_movable = lab.check(lambda: movable)
    my_movable
    return (my_movable,)


@app.cell(hide_code=True)
def loop_text():
    mo.md(r"""
    ## The loop

    The lab joins your functions like this. It starts with every $\alpha$ at 0.

    1. Compute each error, $E_i = \sum_l \alpha_l y_l K_{li} - y_i$.
    2. Among the examples that can rise, let $i$ have the lowest error. Among those that can fall, let
       $j$ have the highest.
    3. If $E_j - E_i < 0.001$, the KKT conditions hold. Stop, with $b = -(E_i + E_j)/2$.
    4. Otherwise update this pair, and go back to step 1.
    """)


@app.cell(hide_code=True)
def planes_figure(page):
    updates = page.slider(
        "updates", "Most updates", [*range(1, 11), 15, 20, 30, 50, 100, 300], 100, fps=2
    )
    gamma = page.slider("gamma", "Gamma, γ", [0.1, 0.3, 1, 3, 10, 30], 1)
    C = page.slider("C", "Cost of slack, C", [0.1, 1, 10], 10)
    planes = page.figure(
        "planes",
        [
            viz.plane(*pictures.curve_layers(who), title=title, heights=(200, 280))
            for who, title in {YOURS: "Your code", LIBRARY: "The library"}.items()
        ],
        controls=[updates, gamma, C],
        description="An SVM's boundary after so many updates, from your code and from the library's.",
    )
    planes
    return C, gamma, planes, updates


@app.cell(hide_code=True)
def planes_draw(C, gamma, my_kernel, my_movable, my_update, planes, updates):
    @planes.live
    def _():
        moons, size = datasets.moons(40, 0.2), 40
        data = experiments.labelled(*moons, moons.bounds)
        X, y, cells = data.X, experiments.signs(data), viz.on_grid(np.array, data.bounds, size)

        def machine(rbf_kernel, update_pair, movable):
            K = rbf_kernel(X, X, gamma.value).round(12)  # so that rounding does not decide a tie
            alpha, b = train(movable, update_pair, K, y, C.value, updates.value)
            return alpha, rbf_kernel(cells.reshape(-1, 2), X, gamma.value) @ (alpha * y) + b

        both, entries = compare(machine, my_kernel, my_update, my_movable), viz.scatter(data)
        for who, (alpha, scores) in both.series.items():
            entries |= pictures.curved(scores.reshape(size, size), data, alpha > 0, who)
        return Frame(both.note, **entries)

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Wolberg, Mangasarian and Street measured the cell nuclei in 569 breast masses. Your SVM learns from
    half of the rows whether a mass is malignant, and is tested on the others. The 30 features are
    standardised, and the SVM has $\gamma = 1/30$ and $C = 1$.
    """)


@app.cell(hide_code=True)
def scores(my_hinge, my_kernel, my_movable, my_update):
    _data = datasets.breast_cancer()
    _rows, _signs = StandardScaler().fit(_data.X[::2]).transform(_data.X), experiments.signs(_data)
    _X, _y, _new_X, _new_y = _rows[::2], _signs[::2], _rows[1::2], _signs[1::2]

    def _scores(scores, hinge_loss, support_vectors):
        return {
            "Test accuracy": np.mean(np.sign(scores) == _new_y),
            "Mean hinge loss on the test rows": hinge_loss(_new_y, scores).mean(),
            "Support vectors": int(support_vectors),
        }

    def _yours(hinge_loss, rbf_kernel, update_pair, movable):
        alpha, b = train(movable, update_pair, rbf_kernel(_X, _X, 1 / 30), _y, 1.0)
        scores = rbf_kernel(_new_X, _X, 1 / 30) @ (alpha * _y) + b
        return _scores(scores, hinge_loss, np.sum(alpha > 0))

    _model = SVC(C=1, gamma=1 / 30).fit(_X, _y)
    _library = _scores(
        _model.decision_function(_new_X), my_hinge.exercise.solution, len(_model.support_)
    )
    scoreboard(_yours, my_hinge, my_kernel, my_update, my_movable, library=_library)


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
