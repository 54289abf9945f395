import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: Gaussian mixtures")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import GaussianMixture, KMeans, datasets
    from mllib.course.mixtures import experiments
    from mllib.course.mixtures.lab import EXERCISES, side_by_side, two_planes
    from mllib.lesson import Page, steps
    from mllib.lesson.lab import Lab, compare, scoreboard
    from mllib.preprocessing import StandardScaler
    from mllib.viz import Frame


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-mixtures",
        "Write four small functions, and fit a Gaussian to each species of penguin without its label.",
        title="Build EM for a Gaussian mixture",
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
def density_text():
    mo.md(r"""
    ## 1. One Gaussian

    This lab follows [the lesson on Gaussian mixtures](mixtures.py). There are $n$ points $x_i$,
    each with $d$ features. A density can be too small for the computer, so we work with its
    logarithm. $|\Sigma|$ is the determinant of the covariance matrix.

    $$
    \begin{aligned}
    \log \mathcal N(x; \mu, \Sigma) = -\tfrac12 \big(d \log 2\pi + \log |\Sigma| \\
    {} + (x - \mu)^\top \Sigma^{-1} (x - \mu)\big)
    \end{aligned}
    $$
    """)


@app.function
def gaussian_log_density(X, mean, covariance):
    """Return the log density of each row of X, in an array of shape (n,).

    X has shape (n, d), mean has shape (d,), and covariance has shape (d, d).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def density_check(lab):
    my_density = lab.check(lambda: gaussian_log_density)
    my_density
    return (my_density,)


@app.cell(hide_code=True)
def joint_text():
    mo.md(r"""
    ## 2. Every point with every component

    A mixture has $K$ components. Component $k$ has the weight $\phi_k$, the mean $\mu_k$ and the
    covariance $\Sigma_k$. Call your `gaussian_log_density` once for each.

    $$
    A_{ik} = \log \phi_k + \log \mathcal N(x_i; \mu_k, \Sigma_k)
    $$
    """)


@app.function
def log_joint(X, mixture):
    """Return A, an array of shape (n, K).

    mixture is a tuple (weights, means, covariances), with shapes (K,), (K, d) and (K, d, d).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def joint_check(lab):
    my_joint = lab.check(lambda: log_joint)
    my_joint
    return (my_joint,)


@app.cell(hide_code=True)
def e_step_text():
    mo.md(r"""
    ## 3. The E-step

    The density of a point is $p(x_i) = \sum_k \exp A_{ik}$. For a far point, every term can round
    to 0. So first take out the row's largest value, $a_i = \max_k A_{ik}$. The **responsibilities**
    $r_{ik}$ then follow from Bayes' rule.

    $$
    \begin{aligned}
    \log p(x_i) &= a_i + \log \sum_k \exp(A_{ik} - a_i) \\
    r_{ik} &= \exp\big(A_{ik} - \log p(x_i)\big)
    \end{aligned}
    $$
    """)


@app.function
def e_step(X, mixture):
    """Return a pair: the responsibilities, and the mean of log p(x) over the points.

    The responsibilities have shape (n, K).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def e_step_check(lab):
    my_e_step = lab.check(lambda: e_step)
    my_e_step
    return (my_e_step,)


@app.cell(hide_code=True)
def shares_figure(page):
    variance = page.slider("variance", "Variance of each component", steps(0.5, 5, 0.5), 2)
    means_seed = page.seed("means_seed", "Means")
    shares = page.figure(
        "shares",
        two_planes(),
        controls=[variance, means_seed],
        description="Points coloured by their responsibilities, from your code and from the library's.",
    )
    shares
    return means_seed, shares, variance


@app.cell(hide_code=True)
def shares_draw(means_seed, my_density, my_e_step, my_joint, shares, variance):
    @shares.live
    def _():
        X, _ = experiments.sample("tilted")
        mixture = experiments.start_at(
            experiments.random_points(X, 3, means_seed.value), variance.value
        )

        def one_e_step(gaussian_log_density, log_joint, e_step):
            return mixture, e_step(X, mixture)[0]

        both = compare(one_e_step, my_density, my_joint, my_e_step)
        return Frame(both.note, **side_by_side(X, both.series))

    return


@app.cell(hide_code=True)
def m_step_text():
    mo.md(r"""
    ## 4. The M-step

    Fit each component to its share of the points, $n_k = \sum_i r_{ik}$. You may assume that every
    $n_k$ is positive. The covariance uses the **new** mean.

    $$
    \begin{aligned}
    \phi_k &= \frac{n_k}{n}, \qquad \mu_k = \frac1{n_k} \sum_i r_{ik}\, x_i \\
    \Sigma_k &= \frac1{n_k} \sum_i r_{ik} (x_i - \mu_k)(x_i - \mu_k)^\top
    \end{aligned}
    $$

    EM is now a short loop. The figure below runs it with your functions:

    ```python
    for _ in range(iterations):
        responsibilities, log_likelihood = e_step(X, mixture)
        mixture = m_step(X, responsibilities)
    ```
    """)


@app.function
def m_step(X, responsibilities):
    """Return the new mixture: (weights, means, covariances).

    The shapes are (K,), (K, d) and (K, d, d).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def m_step_check(lab):
    my_m_step = lab.check(lambda: m_step)
    my_m_step
    return (my_m_step,)


@app.function(hide_code=True)
def iterate(e_step, m_step, X, mixture, iterations):
    for _ in range(iterations):
        mixture = m_step(X, e_step(X, mixture)[0])
    return mixture


@app.cell(hide_code=True)
def whole_figure(page):
    iterations = page.slider("iterations", "Iterations", range(21), 8, fps=3)
    start_seed = page.seed("start_seed", "Start")
    whole = page.figure(
        "whole",
        two_planes(),
        controls=[iterations, start_seed],
        description="The mixture after so many iterations of EM, from your code and from the library's.",
    )
    whole
    return iterations, start_seed, whole


@app.cell(hide_code=True)
def whole_draw(
    iterations,
    my_density,
    my_e_step,
    my_joint,
    my_m_step,
    start_seed,
    whole,
):
    @whole.live
    def _():
        X, _ = experiments.sample("tilted")
        start = experiments.start_at(experiments.random_points(X, 3, start_seed.value))

        def fitted(gaussian_log_density, log_joint, e_step, m_step):
            mixture = iterate(e_step, m_step, X, start, iterations.value)
            return mixture, e_step(X, mixture)[0]

        both = compare(fitted, my_density, my_joint, my_e_step, my_m_step)
        return Frame(both.note, **side_by_side(X, both.series))

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Kristen Gorman and Palmer Station LTER took four measurements of 342 penguins of three species.
    Your functions get the standardised measurements, but not the species. They start from three
    clusters of [k-means](kmeans.py), and run for 40 iterations.
    """)


@app.cell(hide_code=True)
def scores(my_density, my_e_step, my_joint, my_m_step):
    _X, _species = datasets.penguins()
    _X = StandardScaler().fit_transform(_X)

    def _scores(responsibilities, log_likelihood):
        share = experiments.share_placed(responsibilities.argmax(axis=1), _species)
        return {
            "Mean log-likelihood": log_likelihood,
            "Share of penguins grouped with their species": share,
        }

    def _yours(gaussian_log_density, log_joint, e_step, m_step):
        start = m_step(_X, np.eye(3)[KMeans(3, n_init=10, random_state=0).fit(_X).labels_])
        return _scores(*e_step(_X, iterate(e_step, m_step, _X, start, 40)))

    _model = GaussianMixture(3, n_init=5, tol=1e-6, max_iter=500, random_state=0).fit(_X)
    _library = _scores(_model.predict_proba(_X), _model.score(_X))
    scoreboard(_yours, my_density, my_joint, my_e_step, my_m_step, library=_library)


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
