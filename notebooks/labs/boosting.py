import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: gradient boosting")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import GradientBoostingClassifier, datasets, viz
    from mllib.course.boosting.lab import EXERCISES
    from mllib.course.boosting.plain_loop import tree_fitter
    from mllib.course.common.two_surfaces import surfaces, two_planes
    from mllib.ensembles.losses import LogisticLoss
    from mllib.lesson import Page, steps
    from mllib.lesson.lab import SERIES, YOURS, Lab, compare, scoreboard
    from mllib.model_selection import train_test_split
    from mllib.numerics.special import sigmoid
    from mllib.viz import Axis, Frame, Panel


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-boosting",
        "Write four small functions, and add up small trees to classify tumours.",
        title="Build gradient boosting",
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
def start_text():
    mo.md(r"""
    ## 1. The first score

    This lab follows [the lesson on gradient boosting](boosting.py#newton), for two classes. The labels
    $y_i$ are 0 or 1. The score $F$ is the **log-odds** of class 1, so its probability is
    $p = \sigma(F) = 1/(1 + e^{-F})$.

    The model starts with the best constant. If a share $\bar y$ of the labels are 1, that is

    $$
    F_0 = \log\frac{\bar y}{1 - \bar y}
    $$
    """)


@app.function
def initial_score(y):
    """Return F₀, one number. y has shape (n,), and holds both 0s and 1s."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def start_check(lab):
    my_start = lab.check(lambda: initial_score)
    my_start
    return (my_start,)


@app.cell(hide_code=True)
def residuals_text():
    mo.md(r"""
    ## 2. Pseudo-residuals

    The logistic loss is $L = \log(1 + e^F) - yF$. Each tree is fitted to its negative gradient, the
    **pseudo-residuals**:

    $$
    r_i = -\frac{\partial L}{\partial F_i} = y_i - \sigma(F_i)
    $$
    """)


@app.function
def pseudo_residuals(y, F):
    """Return r, an array of shape (n,). y and F have shape (n,), and F can be very large."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def residuals_check(lab):
    my_residuals = lab.check(lambda: pseudo_residuals)
    my_residuals
    return (my_residuals,)


@app.cell(hide_code=True)
def leaf_text():
    mo.md(r"""
    ## 3. The value of a leaf

    All the rows of a leaf get the same change $\gamma$ in their score. It is one **Newton step**, with
    the leaf penalty $\lambda$:

    $$
    \gamma = \frac{\sum_i r_i}{\sum_i p_i(1-p_i) + \lambda}, \qquad p_i = \sigma(F_i)
    $$

    The library's solution finds the values of all the leaves at once. Its `leaves.sum` gives one sum
    for each leaf.
    """)


@app.function
def leaf_value(y, F, l2):
    """Return γ, one number. y and F hold the rows of one leaf, and l2 is λ."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def leaf_check(lab):
    my_leaf = lab.check(lambda: leaf_value)
    my_leaf
    return (my_leaf,)


@app.cell(hide_code=True)
def newton_figure(page):
    p = page.slider("p", "Probability so far, p", steps(0.2, 0.8, 0.05), 0.3)
    l2 = page.slider("l2", "Leaf penalty, λ", [0, 0.3, 1, 3, 10], 1)
    newton = page.figure(
        "newton",
        Panel(
            viz.lines("curves", SERIES, dashed=[YOURS]),
            x=Axis("Rows of class 1, out of 10", (0, 10), format="d"),
            y=Axis("The leaf's value, γ", (-5.5, 5.5)),
            title="A leaf of ten rows with the same p",
            aspect=3,
        ),
        controls=[p, l2],
        description="A leaf's value against its number of rows of class 1, from your code and from the library's.",
    )
    newton
    return l2, newton, p


@app.cell(hide_code=True)
def newton_draw(l2, my_leaf, my_residuals, newton, p):
    @newton.live
    def _():
        F, ones = np.full(10, np.log(p.value / (1 - p.value))), range(11)

        def values(pseudo_residuals, leaf_value):
            return [leaf_value(1.0 * (np.arange(10) < k), F, l2.value) for k in ones]

        both = compare(values, my_residuals, my_leaf)
        return Frame(both.note, curves=viz.curves(ones, both.series))

    return


@app.cell(hide_code=True)
def loop_text():
    mo.md(r"""
    ## 4. The loop

    Start every score at $F_0$. In each round, fit a tree to the pseudo-residuals. Find the value
    $\gamma_k$ of each leaf $k$, with $\lambda = 0$. Then add $\nu$ times that value to the score of
    every training row, and every query, in the leaf:

    $$
    F(x) \leftarrow F(x) + \nu\,\gamma_k \quad \text{for } x \text{ in leaf } k
    $$

    The search for splits is given to you. `tree = fit_tree(X, r)` fits a small regression tree.
    `tree` is a function: `tree(X)` gives the number of the leaf that each row of `X` reaches. Some
    numbers are not used.
    """)


@app.function
def boost(X, y, queries, rounds, nu, fit_tree):
    """Train on X and y for so many rounds. Return the score F of each row of queries.

    X has shape (n, d), and y has shape (n,). queries has shape (q, d), and F has shape (q,).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def loop_check(lab):
    my_loop = lab.check(lambda: boost)
    my_loop
    return (my_loop,)


@app.cell(hide_code=True)
def model_figure(page):
    rounds = page.slider("rounds", "Rounds", range(31), 15, fps=3)
    nu = page.slider("nu", "Shrinkage, ν", [0.05, 0.1, 0.2, 0.3, 0.5], 0.3)
    depth = page.slider("depth", "Depth", range(1, 4), 2)
    model = page.figure(
        "model",
        two_planes(),
        controls=[rounds, nu, depth],
        description="The boosted model's prediction at each place, from your code and from the library's.",
    )
    model
    return depth, model, nu, rounds


@app.cell(hide_code=True)
def model_draw(
    depth,
    model,
    my_leaf,
    my_loop,
    my_residuals,
    my_start,
    nu,
    rounds,
):
    @model.live
    def _():
        sample = datasets.moons(150)

        def chances(initial_score, pseudo_residuals, leaf_value, boost):
            def score(queries):
                return boost(*sample, queries, rounds.value, nu.value, tree_fitter(depth.value))

            return sigmoid(viz.on_grid(score, sample.bounds, 60))

        both = compare(chances, my_start, my_residuals, my_leaf, my_loop)
        return Frame(both.note, **surfaces(sample, both.series))

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Wolberg, Mangasarian and Street took 30 measurements of each of 569 breast tumours. The task is to
    say which are cancer. Your functions add 40 trees of depth 2, with $\nu = 0.1$. They are trained on
    three quarters of the rows, and tested on the rest.
    """)


@app.cell(hide_code=True)
def scores(my_leaf, my_loop, my_residuals, my_start):
    _X, _X_test, _y, _y_test = train_test_split(*datasets.breast_cancer(), random_state=0)

    def _scores(F):
        return {
            "Test accuracy": np.mean((F > 0) == _y_test),
            "Mean logistic loss on the test set": LogisticLoss()(_y_test, F).mean(),
        }

    def _yours(initial_score, pseudo_residuals, leaf_value, boost):
        return _scores(boost(_X, _y, _X_test, 40, 0.1, tree_fitter(2)))

    _model = GradientBoostingClassifier(n_estimators=40, max_depth=2, max_bins=None).fit(_X, _y)
    _library = _scores(_model.decision_function(_X_test))
    scoreboard(_yours, my_start, my_residuals, my_leaf, my_loop, library=_library)


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
