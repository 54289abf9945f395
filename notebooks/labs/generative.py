import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: generative classifiers")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import (
        LinearDiscriminantAnalysis,
        MultinomialNB,
        QuadraticDiscriminantAnalysis,
        datasets,
        viz,
    )
    from mllib.course.generative import experiments, messages, pictures
    from mllib.course.generative.lab import EXERCISES
    from mllib.lesson import Page
    from mllib.lesson.lab import LIBRARY, SERIES, YOURS, Lab, compare, scoreboard
    from mllib.viz import Axis, Frame, Panel


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-generative",
        "Write five small functions, and classify penguins and digits by Bayes' rule.",
        title="Build GDA and naive Bayes",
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
def estimates_text():
    mo.md(r"""
    ## 1. GDA's estimates

    This lab follows [the lesson on generative classifiers](generative.py). There are $n$ examples
    with $d$ features, in the classes $0, \dots, K - 1$. Class $k$ has $n_k$ of them. Write
    $r_i = x_i - \mu_{y_i}$ for an example's offset from the mean of its own class.

    $$
    \phi_k = \frac{n_k}n \qquad \mu_k = \frac1{n_k} \sum_{i:\, y_i = k} x_i
    $$

    The classes can share one covariance $\Sigma$, or each can have its own $\Sigma_k$:

    $$
    \Sigma = \frac1n \sum_{i=1}^n r_i r_i^\top \qquad \Sigma_k = \frac1{n_k} \sum_{i:\, y_i = k} r_i r_i^\top
    $$
    """)


@app.function
def gda_estimates(X, y, shared):
    """Return (priors, means, covariance). The first two have shapes (K,) and (K, d).

    X has shape (n, d), and y has shape (n,). If shared is True, covariance has shape (d, d).
    Otherwise it has shape (K, d, d).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def estimates_check(lab):
    my_estimates = lab.check(lambda: gda_estimates)
    my_estimates
    return (my_estimates,)


@app.cell(hide_code=True)
def density_text():
    mo.md(r"""
    ## 2. The Gaussian density

    Far from the mean, a density is so small that it rounds to 0. So we work with its logarithm.

    $$
    \begin{aligned}
    \log p(x) = -\tfrac12 \big(d \log 2\pi + \log|\Sigma| \\
    {} + (x - \mu)^\top \Sigma^{-1} (x - \mu)\big)
    \end{aligned}
    $$
    """)


@app.function
def gaussian_log_density(X, mean, covariance):
    """Return log p(x) for each row of X, in an array of shape (n,).

    X has shape (n, d), mean has shape (d,), and covariance has shape (d, d).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def density_check(lab):
    my_density = lab.check(lambda: gaussian_log_density)
    my_density
    return (my_density,)


@app.cell(hide_code=True)
def posterior_text():
    mo.md(r"""
    ## 3. Bayes' rule

    Let $a_k = \log p(x \mid y = k) + \log \phi_k$. These numbers can be as low as $-1000$, where
    $e^{a_k}$ rounds to 0. So subtract the largest of them, $m$. This does not change the ratio.

    $$
    p(y = k \mid x) = \frac{e^{a_k - m}}{\sum_l e^{a_l - m}}
    $$
    """)


@app.function
def posterior(log_joint):
    """Return p(y = k | x), of shape (n, K). Each row sums to 1.

    log_joint has shape (n, K). Its row i holds the numbers a for example i.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def posterior_check(lab):
    my_posterior = lab.check(lambda: posterior)
    my_posterior
    return (my_posterior,)


@app.function(hide_code=True)
def gda(gda_estimates, gaussian_log_density, posterior, X, y, shared, queries):
    priors, means, covariance = gda_estimates(X, y, shared)
    covariances = np.array([covariance] * len(means)) if shared else covariance
    densities = [
        gaussian_log_density(queries, *both) for both in zip(means, covariances, strict=True)
    ]
    return means, covariances, posterior(np.transpose(densities) + np.log(priors))


@app.cell(hide_code=True)
def planes_figure(page):
    shared = page.switch("shared", "Share one covariance")
    _shapes = {"Crossed": "crossed", "Parallel": "parallel", "One inside the other": "inside"}
    shape = page.menu("shape", "Data", _shapes, "crossed")
    seed = page.seed("seed")
    planes = page.figure(
        "planes",
        [
            viz.plane(*pictures.model_layers(who), title=title, heights=(200, 280))
            for who, title in {YOURS: "Your code", LIBRARY: "The library"}.items()
        ],
        controls=[shared, shape, seed],
        description="Fitted Gaussians and their posterior, from your code and from the library's.",
    )
    planes
    return planes, seed, shape, shared


@app.cell(hide_code=True)
def planes_draw(
    my_density,
    my_estimates,
    my_posterior,
    planes,
    seed,
    shape,
    shared,
):
    @planes.live
    def _():
        data, size = experiments.clouds(shape.value, 60, seed.value), 50
        cells = viz.on_grid(np.array, data.bounds, size).reshape(-1, 2)
        both = compare(
            lambda *functions: gda(*functions, *data, shared.value, cells),
            my_estimates,
            my_density,
            my_posterior,
        )
        entries = viz.scatter(data)
        for who, (means, covariances, p) in both.series.items():
            entries |= pictures.gaussians(means, covariances, who)
            entries |= pictures.surface(np.clip(p, 0, 1).reshape(size, size, 2), who)
        return Frame(both.note, **entries)

    return


@app.cell(hide_code=True)
def smoothing_text():
    mo.md(r"""
    ## 4. Smoothed counts

    Now replace the Gaussians by the multinomial model of naive Bayes. Word $j$ occurs $c_{jk}$ times
    in the training messages of class $k$. Add $\alpha$ to each of the $d$ counts:

    $$
    \log \phi_{j|k} = \log \frac{c_{jk} + \alpha}{\sum_{l=1}^d (c_{lk} + \alpha)}
    $$
    """)


@app.function
def smoothed_log_probabilities(counts, alpha):
    """Return log φ, of shape (K, d).

    counts has shape (K, d), with a row for each class. alpha is a number above 0.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def smoothing_check(lab):
    my_smoothing = lab.check(lambda: smoothed_log_probabilities)
    my_smoothing
    return (my_smoothing,)


@app.cell(hide_code=True)
def counts_text():
    mo.md(r"""
    ## 5. The likelihood of a message

    A message uses word $j$ a total of $x_j$ times, and each use gives a factor $\phi_{j|k}$:

    $$
    \log p(x \mid y = k) = \sum_{j=1}^d x_j \log \phi_{j|k}
    $$
    """)


@app.function
def count_log_likelihoods(X, log_probabilities):
    """Return log p(x | y = k) for each message and each class, in an array of shape (n, K).

    X holds counts, and has shape (n, d). log_probabilities is log φ, of shape (K, d).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def counts_check(lab):
    my_counts = lab.check(lambda: count_log_likelihoods)
    my_counts
    return (my_counts,)


@app.function(hide_code=True)
def naive_bayes(smoothed_log_probabilities, count_log_likelihoods, posterior, X, y, alpha, queries):
    counts = np.array([X[y == k].sum(axis=0) for k in np.unique(y)])
    log_likelihoods = count_log_likelihoods(queries, smoothed_log_probabilities(counts, alpha))
    return posterior(log_likelihoods + np.log(np.bincount(y) / len(y)))


@app.cell(hide_code=True)
def spam_figure(page):
    alpha = page.slider("alpha", "Smoothing, α", [0.01, 0.1, 1, 10, 100], 1)
    uses = page.slider("uses", "Uses of the word", range(1, 4), 1)
    spam = page.figure(
        "spam",
        Panel(
            viz.boxes("chances", SERIES),
            x=Axis("Probability of spam", (0, 1)),
            y=Axis(labels=messages.WORDS, room=66),
            title="Messages that use only one word",
            aspect=2.4,
            heights=(220, 260),
        ),
        controls=[alpha, uses],
        description="The probability of spam for each word alone, from your code and from the library's.",
    )
    spam
    return alpha, spam, uses


@app.cell(hide_code=True)
def spam_draw(alpha, my_counts, my_posterior, my_smoothing, spam, uses):
    @spam.live
    def _():
        training, queries = messages.training_messages(50, 0), uses.value * np.eye(7)
        both = compare(
            lambda *functions: naive_bayes(*functions, *training, alpha.value, queries)[:, 1],
            my_smoothing,
            my_counts,
            my_posterior,
        )
        return Frame(both.note, chances=pictures.paired_bars(both.series))

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Your GDA names the species of penguins from four measurements (by Kristen Gorman and Palmer
    Station LTER). Your naive Bayes reads handwritten digits (by Alpaydin and Kaynak): each pixel is a
    word, and its amount of ink is the count. Half of the rows train each model, and half test it.
    """)


@app.cell(hide_code=True)
def scores(my_counts, my_density, my_estimates, my_posterior, my_smoothing):
    (_X, _species), (_ink, _digit) = datasets.penguins(), experiments.digit_rows(0)
    _penguins, _digits = (_X[::2], _species[::2]), (_ink[:900], _digit[:900])

    def _accuracies(lda, qda, bayes):
        return {
            "Accuracy of LDA on penguins": np.mean(lda.argmax(axis=1) == _species[1::2]),
            "Accuracy of QDA on penguins": np.mean(qda.argmax(axis=1) == _species[1::2]),
            "Accuracy of naive Bayes on digits": np.mean(bayes.argmax(axis=1) == _digit[900:]),
        }

    def _yours(estimates, density, posterior, smoothing, counts):
        return _accuracies(
            gda(estimates, density, posterior, *_penguins, True, _X[1::2])[2],
            gda(estimates, density, posterior, *_penguins, False, _X[1::2])[2],
            naive_bayes(smoothing, counts, posterior, *_digits, 1, _ink[900:]),
        )

    _library = _accuracies(
        LinearDiscriminantAnalysis().fit(*_penguins).predict_proba(_X[1::2]),
        QuadraticDiscriminantAnalysis().fit(*_penguins).predict_proba(_X[1::2]),
        MultinomialNB().fit(*_digits).predict_proba(_ink[900:]),
    )
    scoreboard(
        _yours, my_estimates, my_density, my_posterior, my_smoothing, my_counts, library=_library
    )


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
