import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: AdaBoost")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import AdaBoostClassifier, datasets, viz
    from mllib.course.adaboost.experiments import STUMP, probability, signs
    from mllib.course.adaboost.lab import EXERCISES, weight_planes, weighted
    from mllib.course.adaboost.plain_loop import fit_stump
    from mllib.course.common.two_surfaces import surfaces, two_planes
    from mllib.lesson import Page
    from mllib.lesson.lab import Lab, compare, scoreboard
    from mllib.model_selection import train_test_split
    from mllib.viz import Frame


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-adaboost",
        "Write four small functions, and turn weak stumps into a strong classifier.",
        title="Build AdaBoost",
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
def error_text():
    mo.md(r"""
    ## 1. The weighted error

    This lab follows [the lesson on AdaBoost](adaboost.py#step). The labels $y_i$ are $+1$ or $-1$, and so
    are the answers $h(x_i)$ of a stump. Each of the $n$ points has a weight $w_i$, and the weights add
    up to 1. A stump's **weighted error** is the total weight of its mistakes:

    $$
    \varepsilon = \sum_{i:\, h(x_i) \ne y_i} w_i
    $$
    """)


@app.function
def weighted_error(w, wrong):
    """Return ε, one number.

    w and wrong have shape (n,). wrong is True where the stump makes a mistake, and False elsewhere.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def error_check(lab):
    my_error = lab.check(lambda: weighted_error)
    my_error
    return (my_error,)


@app.cell(hide_code=True)
def alpha_text():
    mo.md(r"""
    ## 2. The stump's weight in the vote

    A stump with a smaller error gets a larger weight. Use the natural logarithm.

    $$
    \alpha = \frac12 \log \frac{1-\varepsilon}{\varepsilon}
    $$
    """)


@app.function
def learner_weight(epsilon):
    """Return α, one number. epsilon is above 0 and below 1."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def alpha_check(lab):
    my_alpha = lab.check(lambda: learner_weight)
    my_alpha
    return (my_alpha,)


@app.cell(hide_code=True)
def reweight_text():
    mo.md(r"""
    ## 3. New weights for the points

    Multiply the weight of each mistake by $e^{\alpha}$, and each other weight by $e^{-\alpha}$. Then
    divide by their sum $Z$, so that they add up to 1.

    $$
    w_i \leftarrow \frac{w_i\, e^{-\alpha y_i h(x_i)}}{Z}
    $$
    """)


@app.function
def reweight(w, wrong, alpha):
    """Return the new weights, in a new array of shape (n,). Do not change the old ones."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def reweight_check(lab):
    my_reweight = lab.check(lambda: reweight)
    my_reweight
    return (my_reweight,)


@app.cell(hide_code=True)
def weights_figure(page):
    updates = page.slider("updates", "Rounds", range(21), 5, fps=2)
    weights_seed = page.seed("weights_seed")
    weights = page.figure(
        "weights",
        weight_planes(),
        controls=[updates, weights_seed],
        description="Points sized by their weights after so many rounds, from your code and from the library's.",
    )
    weights
    return updates, weights, weights_seed


@app.cell(hide_code=True)
def weights_draw(
    my_alpha,
    my_error,
    my_reweight,
    updates,
    weights,
    weights_seed,
):
    @weights.live
    def _():
        sample = datasets.circle(60, 0, weights_seed.value)
        X, y = sample.X, signs(sample)

        def after_rounds(weighted_error, learner_weight, reweight):
            w = np.full(len(y), 1 / len(y))
            for _ in range(updates.value):
                wrong = fit_stump(X, y, w)(X) != y
                w = reweight(w, wrong, learner_weight(weighted_error(w, wrong)))
            return w

        both = compare(after_rounds, my_error, my_alpha, my_reweight)
        return Frame(both.note, **weighted(sample, both.series))

    return


@app.cell(hide_code=True)
def loop_text():
    mo.md(r"""
    ## 4. The loop

    Start with $w_i = 1/n$. In each round, fit a stump to the weighted points, find its $\varepsilon$
    and its $\alpha$, and update the weights. The **score** of a new point is the weighted vote:

    $$
    F(x) = \sum_{t=1}^T \alpha_t\, h_t(x)
    $$

    The search for a stump is given to you. `h = fit_stump(X, y, w)` finds the stump with the least
    weighted error. `h` is a function: `h(X)` gives $+1$ or $-1$ for each row of `X`. In this lab, no
    stump has an error of 0.
    """)


@app.function
def adaboost(X, y, queries, rounds, fit_stump):
    """Train on X and y for so many rounds. Return the score F of each row of queries.

    X has shape (n, d), and y has shape (n,). queries has shape (q, d), and F has shape (q,).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def loop_check(lab):
    my_loop = lab.check(lambda: adaboost)
    my_loop
    return (my_loop,)


@app.cell(hide_code=True)
def vote_figure(page):
    rounds = page.slider("rounds", "Rounds, T", range(1, 61), 30, fps=3)
    vote_seed = page.seed("vote_seed")
    vote = page.figure(
        "vote",
        two_planes(),
        controls=[rounds, vote_seed],
        description="The vote of the stumps at each place, from your code and from the library's.",
    )
    vote
    return rounds, vote, vote_seed


@app.cell(hide_code=True)
def vote_draw(
    my_alpha,
    my_error,
    my_loop,
    my_reweight,
    rounds,
    vote,
    vote_seed,
):
    @vote.live
    def _():
        sample = datasets.circle(150, 0, vote_seed.value)

        def chances(weighted_error, learner_weight, reweight, adaboost):
            def score(queries):
                return adaboost(sample.X, signs(sample), queries, rounds.value, fit_stump)

            return probability(viz.on_grid(score, sample.bounds, 60))

        both = compare(chances, my_error, my_alpha, my_reweight, my_loop)
        return Frame(both.note, **surfaces(sample, both.series))

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Wolberg, Mangasarian and Street took 30 measurements of each of 569 breast tumours. The task is to
    say which are cancer. Your functions are trained on three quarters of the rows, and tested on the rest.
    """)


@app.cell(hide_code=True)
def scores(my_alpha, my_error, my_loop, my_reweight):
    _tumours = datasets.breast_cancer()
    _X, _X_test, _y, _y_test = train_test_split(_tumours.X, signs(_tumours), random_state=0)

    def _scores(predict):
        return {
            f"Test accuracy after round {T}": np.mean(predict(T) == _y_test) for T in (1, 5, 50)
        }

    def _yours(weighted_error, learner_weight, reweight, adaboost):
        return _scores(lambda T: np.sign(adaboost(_X, _y, _X_test, T, fit_stump)))

    _library = _scores(
        lambda T: AdaBoostClassifier(STUMP, n_estimators=T).fit(_X, _y).predict(_X_test)
    )
    scoreboard(_yours, my_error, my_alpha, my_reweight, my_loop, library=_library)


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
