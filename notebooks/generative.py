import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Generative classifiers")

with app.setup:
    import altair as alt
    import marimo as mo
    import numpy as np

    from mllib import BernoulliNB, MultinomialNB, viz
    from mllib.course.generative import experiments, messages, pictures, practice, verdicts
    from mllib.course.generative.experiments import BOUNDS, SIZES
    from mllib.generative.bayes import posterior
    from mllib.generative.discriminant import gda_estimates
    from mllib.generative.naive_bayes import count_log_likelihoods, smoothed_log_probabilities
    from mllib.lesson import (
        Follow,
        Page,
        choice_question,
        derivation,
        derive,
        misconception,
        number_question,
        practice_questions,
        steps,
    )
    from mllib.numerics.gaussian import draw_gaussians, gaussian_log_density
    from mllib.numerics.special import sigmoid
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import scientific, signed, vector
    from mllib.viz.strokes import xy

    COVARIANCES = {
        "Shared (LDA)": "shared",
        "Separate (QDA)": "separate",
        "Diagonal (naive Bayes)": "diagonal",
    }
    DATA = {"Crossed": "crossed", "Parallel": "parallel", "One inside the other": "inside"}


@app.cell
def heading():
    page = Page(
        "generative",
        "Can a model tell two classes apart by learning what each one looks like? Drag a point.",
        title="Generative classifiers",
        part="Generalisation, Bayes and kernels",
        summary="Model each class, and let Bayes' rule decide.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    covariance = page.menu("covariance", "Covariance", COVARIANCES, "separate")
    prior = page.slider(
        "prior",
        "Prior of class 1, φ",
        [None, 0.01, *steps(0.05, 0.95, 0.05), 0.99],
        None,
        show=lambda share: "fitted" if share is None else f"{share:g}",
    )
    shape = page.menu("shape", "Data", DATA, "crossed")
    draw_seed = page.seed("draw_seed", "New points")
    n = page.slider("n", "Points, n", [0, 4, 6, 10, 20, 30, 50, 100, 200], 30)
    seed = page.seed("seed")
    _tools = {"moves a point": None, "adds class 0": 0, "adds class 1": 1}
    tool = page.menu("tool", "The pointer", _tools, None)
    edits = page.points("edits", resets=["shape", "seed"])

    def _alone():
        return viz.scatter(experiments.clouds(shape.value, n.value, seed.value, edits.value))

    opening = page.figure(
        "opening",
        [
            viz.plane(
                *pictures.model_layers(),
                title="A Gaussian for each class: drag any point",
                heights=(220, 310),
                gestures=[viz.Edit("edits", adds="tool", alone=_alone)],
            ),
            viz.plane(
                viz.points("drawn", size=24),
                *pictures.gaussian_layers(),
                title="200 new points, made by the model",
                heights=(220, 310),
            ),
        ],
        controls=[covariance, prior, shape, draw_seed],
        more=[n, seed, tool, edits],
        description=(
            "Two classes of points, each with a fitted Gaussian, over the posterior. Beside them "
            "are new points sampled from the same Gaussians."
        ),
        source=[gda_estimates, gaussian_log_density, posterior, draw_gaussians],
        sklearn="""
            from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

            model = QuadraticDiscriminantAnalysis(store_covariance=True).fit(X, y)
            model.priors_, model.means_, model.covariance_, model.predict_proba(X)
        """,
    )
    opening
    return covariance, draw_seed, edits, n, opening, prior, seed, shape


@app.cell
def opening_fit(covariance, edits, n, opening, prior, seed, shape):
    with opening.showing_errors():
        data = experiments.clouds(shape.value, n.value, seed.value, edits.value)
        model = experiments.fit_gaussians(data, covariance.value, prior.value)
    return data, model


@app.cell
def opening_draw(data, draw_seed, model, opening):
    @opening.live
    def _():
        priors, means, covariances = experiments.class_gaussians(model)
        new, labels = experiments.new_points(model, 200, draw_seed.value)
        return Frame(
            f"The means are μ₀ = {vector(means[0])} and μ₁ = {vector(means[1])}. With the prior "
            f"φ = **{priors[1]:.2f}**, Bayes' rule gets **{np.sum(model.predict(data.X) == data.y)} "
            f"of {len(data.y)}** points right, and {labels.sum()} of the new points are class 1.",
            drawn=xy(new.round(3), label=labels),
            **viz.scatter(data, size=65 if len(data.y) < 100 else 35),
            **pictures.gaussians(means, covariances),
            **pictures.surface(viz.on_grid(model.predict_proba, BOUNDS, pictures.GRID)),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "turn a model of each class into a classifier, with Bayes' rule",
            "derive the estimates of Gaussian discriminant analysis, and its logistic posterior",
            "say when a generative model is better than logistic regression, and when it is worse",
            "classify a message by hand, with naive Bayes and Laplace smoothing",
        ],
        needs=[
            "[maximum likelihood](regression.py#squares)",
            "[logistic regression](classification.py#opening)",
            "conditional probability",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    [Logistic regression](classification.py#opening) learns $p(y \mid x)$ directly. It is a
    **discriminative model**: it knows where the boundary is, but not what the classes look like. A
    **generative model** learns how the data are made. It has two parts. The **class prior** $p(y)$
    says how common each class is. The **class-conditional distribution** $p(x \mid y)$ says where
    the points of that class lie.

    To make a new point, draw a class from the prior, and then draw $x$ from that class. To classify
    a point, use **Bayes' rule**. It gives the **posterior**: the probability of each class after we
    have seen $x$.

    <!-- formula: Bayes' rule | 贝叶斯公式 -->
    $$
    p(y = k \mid x) = \frac{p(x \mid y = k)\, p(y = k)}{\sum_l p(x \mid y = l)\, p(y = l)}
    $$

    The model above is **Gaussian discriminant analysis** (GDA).

    - **Hypothesis.** Class 1 has the prior $\phi$ ("phi"). Class $k$ is a **multivariate Gaussian**
      in $d$ features. Its mean $\mu_k$ ("mu") is its centre. Its **covariance matrix** $\Sigma$
      ("sigma") sets its width and its direction. The ellipses lie one and two standard deviations
      from the mean.
    - **Loss.** The negative logarithm of the **joint likelihood**, $\prod_i p(x_i \mid y_i)\, p(y_i)$.
    - **Optimiser.** None is needed. The best parameters are counts and averages.

    <!-- formula: Multivariate Gaussian density | 多元高斯密度 -->
    $$
    p(x \mid k) = \frac{\exp\bigl(-\tfrac12 (x - \mu_k)^\top \Sigma^{-1} (x - \mu_k)\bigr)}{(2\pi)^{d/2}\, |\Sigma|^{1/2}}
    $$

    Here $|\Sigma|$ is the determinant. Let class $k$ have $n_k$ of the $n$ examples. If the classes
    share one $\Sigma$, the maximum-likelihood estimates are

    <!-- formula: GDA's estimates | 高斯判别分析的参数估计 -->
    $$
    \begin{gathered}
    \hat\phi = \frac{n_1}n \qquad \hat\mu_k = \frac1{n_k} \sum_{i:\, y_i = k} x_i \\
    \hat\Sigma = \frac1n \sum_{i=1}^n (x_i - \hat\mu_{y_i})(x_i - \hat\mu_{y_i})^\top
    \end{gathered}
    $$

    If each class has its own $\Sigma_k$, take the last average over that class alone. Now raise the
    prior in the figure. The ellipses stay still, but the region of class 1 grows.
    """)


@app.cell(hide_code=True)
def means_derivation():
    derive(
        "GDA's prior and means",
        r"The joint log-likelihood is $\ell = \sum_i \log p(x_i \mid y_i) + \sum_i \log p(y_i)$. "
        r"Write $r_i = x_i - \mu_{y_i}$ for a point's offset from the mean of its class.",
        (
            r"\sum_i \log p(y_i) = n_1 \log\phi + n_0 \log(1 - \phi)",
            r"$p(y_i)$ is $\phi$ for the $n_1$ examples of class 1, and $1 - \phi$ for the others.",
        ),
        (
            r"\frac{\partial \ell}{\partial \phi} = \frac{n_1}{\phi} - \frac{n_0}{1 - \phi}",
            r"No other part of $\ell$ contains $\phi$.",
        ),
        (
            r"n_1 (1 - \hat\phi) = n_0 \hat\phi",
            "Set this to zero, and multiply by both denominators.",
        ),
        (r"\hat\phi = \frac{n_1}{n_0 + n_1}", "So the prior is the share of class 1."),
        (
            r"\log p(x_i \mid y_i) = -\tfrac d2 \log(2\pi) - \tfrac12 \log|\Sigma| - \tfrac12 r_i^\top \Sigma^{-1} r_i",
            "For the means, take the logarithm of the Gaussian density.",
        ),
        (
            r"\nabla_{\mu_k} \ell = \Sigma^{-1} \sum_{i: y_i = k} (x_i - \mu_k)",
            r"Only the examples of class $k$ contain $\mu_k$. Use $\nabla_r\, r^\top A r = 2Ar$ for a "
            r"symmetric $A$. The chain rule gives a factor $-1$.",
        ),
        (
            r"\sum_{i: y_i = k} x_i - n_k \hat\mu_k = 0",
            r"Set the gradient to zero, and multiply by $\Sigma$. The sum has $n_k$ terms.",
        ),
        (
            r"\hat\mu_k = \frac1{n_k} \sum_{i: y_i = k} x_i",
            "So each mean is the average of its class.",
        ),
    )


@app.cell(hide_code=True)
def covariance_derivation():
    derive(
        "GDA's covariance",
        r"It is easier to work with $A = \Sigma^{-1}$. Let $f(A)$ be the part of $\ell$ that contains "
        r"it, and let $r_i = x_i - \hat\mu_{y_i}$.",
        (
            r"f(A) = -\frac n2 \log|A^{-1}| - \frac12 \sum_{i=1}^n r_i^\top A r_i",
            "Add up the last two terms of the log-density, over all $n$ examples.",
        ),
        (
            r"= \frac n2 \log|A| - \frac12 \sum_{i=1}^n r_i^\top A r_i",
            r"The determinant of an inverse is $|A^{-1}| = 1/|A|$.",
        ),
        (
            r"\nabla_A\, r_i^\top A r_i = r_i r_i^\top",
            r"In $r^\top A r = \sum_{j,l} r_j A_{jl} r_l$, the entry $A_{jl}$ is multiplied by $r_j r_l$.",
        ),
        (
            r"\nabla_A \log|A| = A^{-1}",
            r"This standard result for a symmetric matrix is like $(\log a)' = 1/a$ for a number.",
        ),
        (
            r"\nabla_A f(A) = \frac n2 \Sigma - \frac12 \sum_{i=1}^n r_i r_i^\top",
            r"Use both results, and $A^{-1} = \Sigma$.",
        ),
        (r"\hat\Sigma = \frac1n \sum_{i=1}^n r_i r_i^\top", "Set the gradient to zero."),
    )


@app.cell(hide_code=True)
def boundary_text():
    mo.md(r"""
    ## The covariance decides the boundary

    The boundary is where both classes are equally probable. There the **log-odds**,
    $\log p(y = 1 \mid x) - \log p(y = 0 \mid x)$, is zero. Each Gaussian adds a term that is
    quadratic in $x$.

    - **One shared covariance.** The quadratic terms cancel, and the boundary is a straight line.
      This is **linear discriminant analysis** (LDA).
    - **Separate covariances.** They do not cancel, and the boundary is a **conic**: an ellipse, a
      parabola or a hyperbola. This is **quadratic discriminant analysis** (QDA).
    - **Diagonal covariances.** The ellipses cannot turn, because the features are treated as
      independent within each class. This is **Gaussian naive Bayes**.

    With a shared covariance, the posterior is exactly the sigmoid $\sigma$ of logistic regression:

    <!-- formula: GDA's logistic posterior | 高斯判别分析的后验概率 -->
    $$
    \begin{gathered}
    p(y = 1 \mid x) = \sigma(\theta^\top x + \theta_0) \\
    \theta = \Sigma^{-1}(\mu_1 - \mu_0) \\
    \theta_0 = \log\frac{\phi}{1 - \phi} - \tfrac12 \theta^\top (\mu_0 + \mu_1)
    \end{gathered}
    $$

    The figure follows a straight path through the plane. Turn the path, and change the covariance.
    """)


@app.cell(hide_code=True)
def logistic_derivation():
    derive(
        "A shared covariance gives a logistic posterior",
        r"Write $p_k = p(x \mid y = k)$ for the two Gaussian densities, and $P$ for the posterior "
        r"$p(y = 1 \mid x)$.",
        (r"P = \frac{\phi p_1}{\phi p_1 + (1 - \phi) p_0}", "This is Bayes' rule."),
        (
            r"= \frac1{1 + \frac{(1 - \phi) p_0}{\phi p_1}}",
            r"Divide the top and the bottom by $\phi p_1$.",
        ),
        (
            r"z := \log\frac{\phi}{1 - \phi} + \log\frac{p_1}{p_0}, \quad P = \frac1{1 + e^{-z}}",
            r"So $P = \sigma(z)$, where $z$ is the log-odds. This holds for any two densities.",
        ),
        (
            r"\log\frac{p_1}{p_0} = \tfrac12 (x - \mu_0)^\top \Sigma^{-1} (x - \mu_0) - \tfrac12 (x - \mu_1)^\top \Sigma^{-1} (x - \mu_1)",
            "Both Gaussians have the same denominator, so only their exponents remain.",
        ),
        (
            r"= (\mu_1 - \mu_0)^\top \Sigma^{-1} x - \tfrac12 \big(\mu_1^\top \Sigma^{-1} \mu_1 - \mu_0^\top \Sigma^{-1} \mu_0\big)",
            r"Multiply out. The two terms $x^\top \Sigma^{-1} x$ cancel, because $\Sigma$ is shared.",
        ),
        (
            r"= (\mu_1 - \mu_0)^\top \Sigma^{-1} \big(x - \tfrac12 (\mu_0 + \mu_1)\big)",
            r"Factorise, as in $a^2 - b^2 = (a - b)(a + b)$. This works because $\Sigma^{-1}$ is symmetric.",
        ),
        (
            r"z = \theta^\top x + \log\frac{\phi}{1 - \phi} - \tfrac12 \theta^\top (\mu_0 + \mu_1)",
            r"Put this into $z$, with $\theta = \Sigma^{-1}(\mu_1 - \mu_0)$. The terms without $x$ are $\theta_0$.",
        ),
    )


@app.cell
def conics_figure(page):
    conics_covariance = page.menu("conics_covariance", "Covariance", COVARIANCES, "shared")
    conics_shape = page.menu("conics_shape", "Data", DATA, "crossed")
    turn = page.slider("turn", "Direction of the path", range(-90, 91, 5), 0, show="{}°")
    conics_seed = page.seed("conics_seed")

    _along = alt.X("t:Q", title="Position on the path").scale(domain=(-5, 5))
    _path, _tie = alt.Chart(alt.NamedData("along")), alt.Chart(alt.NamedData("tie"))
    _z = alt.Y("z:Q", title="Log-odds of class 1").scale(domain=(-40, 40))
    _p = alt.Y("p:Q", title="Posterior of class 1").scale(domain=(-0.02, 1.02))
    _level = _tie.mark_rule(strokeDash=[5, 4], description="Equally probable")
    _odds = _path.mark_line(color=viz.PURPLE, description="Bayes' rule").encode(_along, _z)
    _posterior = _path.mark_line(color=viz.PURPLE, description="Bayes' rule").encode(_along, _p)
    _formula = (
        alt.Chart(alt.NamedData("formula"))
        .mark_point(color=viz.INK, strokeWidth=1.3, description="σ(θᵀx + θ₀) of LDA")
        .encode(_along, _p)
    )
    conics = page.figure(
        "conics",
        [
            viz.plane(
                *pictures.model_layers(),
                viz.lines("path", {"Path": viz.PURPLE}, dashed=["Path"]),
                title="The boundary",
                heights=(200, 250),
                gestures=[viz.Drag({"turn": "atan(py / px) * 180 / PI"})],
            ),
            viz.Plot((_level.encode(_z) + _odds).properties(title="The log-odds"), aspect=1),
            viz.Plot((_posterior + _formula).properties(title="The posterior"), aspect=1),
        ],
        controls=[conics_covariance, conics_shape, turn, conics_seed],
        description=(
            "The boundary of a Gaussian model, and its log-odds and posterior along a straight "
            "path, beside the logistic function that a shared covariance gives."
        ),
        source=[gda_estimates, experiments.logistic_parameters],
        sklearn="""
            from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
            from sklearn.naive_bayes import GaussianNB

            model = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
            model.coef_, model.intercept_  # θ and θ₀
            GaussianNB().fit(X, y)  # diagonal covariances
        """,
    )
    conics
    return conics, conics_covariance, conics_seed, conics_shape, turn


@app.cell
def conics_fit(conics, conics_covariance, conics_seed, conics_shape):
    with conics.showing_errors():
        conics_data = experiments.clouds(conics_shape.value, 80, conics_seed.value)
        conics_model = experiments.fit_gaussians(conics_data, conics_covariance.value)
        _priors, _means, _shared = gda_estimates(*conics_data)
        theta, theta_0 = experiments.logistic_parameters(_priors[1], _means, _shared)
    return conics_data, conics_model, theta, theta_0


@app.cell
def conics_draw(
    conics,
    conics_covariance,
    conics_data,
    conics_model,
    theta,
    theta_0,
    turn,
):
    @conics.live
    def _():
        t, angle = np.linspace(-5, 5, 201), np.radians(turn.value)
        path = np.outer(t, [np.cos(angle), np.sin(angle)])
        p, logistic = conics_model.predict_proba(path)[:, 1], sigmoid(path @ theta + theta_0)
        gap = np.abs(p - logistic).max()
        if conics_covariance.value == "shared":
            says = (
                f"The boundary is **a line**, with θ = {vector(theta)} and θ₀ = {signed(theta_0)}. "
                f"Bayes' rule and σ(θᵀx + θ₀) differ only by rounding, at most {scientific(gap)}."
            )
        else:
            says = (
                f"The boundary is **{experiments.conic(conics_model)}**, and the log-odds along the "
                f"path is a parabola. The posterior differs from that of LDA by up to {gap:.2f}."
            )
        return Frame(
            says,
            path=xy(path[[0, -1]], series="Path"),
            along={"t": t, "z": experiments.log_odds(conics_model, path), "p": p},
            formula={"t": t[::8], "p": logistic[::8]},
            tie={"z": 0},
            **viz.scatter(conics_data, size=28),
            **pictures.gaussians(*experiments.class_gaussians(conics_model)[1:]),
            **pictures.surface(viz.on_grid(conics_model.predict_proba, BOUNDS, pictures.GRID)),
        )

    return


@app.cell(hide_code=True)
def race_text():
    mo.md(r"""
    ## Generative or discriminative?

    Gaussian classes with a shared covariance give a logistic posterior. The reverse is not true: many
    other distributions give one too. So the generative model makes the **stronger assumption**. If
    that is about right, the model needs fewer examples. If it is wrong, more examples may not help.

    Here ten features are independent Gaussians, and each is 0.6 higher in class 1. This is just what
    naive Bayes assumes. We fit logistic regression with no penalty, so it
    [overfits a small sample](classification.py#separable). Now break the assumption in two ways.

    - **Copy a feature.** Naive Bayes counts each copy as new evidence. Logistic regression shares
      one weight between the copies.
    - **Add an outlier.** One training example of class 1 moves far out, on its own side of the
      boundary. It changes the mean and the variances of its class. Logistic regression already gets
      it right, and reacts much less.
    """)


@app.cell
def race_figure(page):
    race_n = page.slider("race_n", "Training examples, n", SIZES, 30)
    copies = page.slider("copies", "Copies of feature 1", [0, 1, 2, 3, 5, 10], 0)
    outlier = page.slider("outlier", "Outlier's shift in each feature", [0, 3, 10, 30, 100], 0)

    _n = alt.X("n:Q", title="Training examples, n").scale(type="log", domain=(18, 2200))
    _error = alt.Y("error:Q", title="Test error").scale(domain=(0.15, 0.52)).axis(format=".0%")
    _bayes = (
        alt.Chart(alt.NamedData("bayes"), title=f"The mean of {experiments.REPEATS} training sets")
        .mark_line(color=viz.PURPLE, description="Naive Bayes")
        .encode(_n, _error)
    )
    _logistic = (
        alt.Chart(alt.NamedData("logistic"))
        .mark_line(color=viz.GREEN, strokeDash=[5, 4], description="Logistic regression")
        .encode(_n, _error)
    )
    _least = (
        alt.Chart(alt.NamedData("least")).mark_rule(description="The true boundary").encode(_error)
    )
    _now = (
        alt.Chart(alt.NamedData("now"))
        .mark_circle(color=viz.INK, size=70, description="This n")
        .encode(_n, _error)
    )
    race = page.figure(
        "race",
        [
            viz.Plot(
                _least + _bayes + _logistic + _now,
                aspect=1.6,
                gestures=[viz.Drag({"race_n": "px"})],
                pin=True,
            ),
            Panel(
                viz.boxes(
                    "shares", {"Naive Bayes (upper)": viz.PURPLE, "Logistic (lower)": viz.GREEN}
                ),
                viz.rule("fair", "x", "True share"),
                x=Axis("Share of the total weight", (0, 0.6), format=".0%"),
                y=Axis("Feature", labels=["1, with copies", *map(str, range(2, 11))], room=110),
                title="How much each feature counts, at this n",
                aspect=1.2,
                heights=(230, 300),
            ),
        ],
        controls=[race_n, copies, outlier],
        description=(
            "The test error of naive Bayes and of logistic regression against the number of "
            "training examples, and the share of the weight that each gives to each feature."
        ),
        source=[experiments.shifted, experiments.rivals, experiments.weight_shares],
        sklearn="""
            from sklearn.linear_model import LogisticRegression
            from sklearn.naive_bayes import GaussianNB

            GaussianNB().fit(X, y)
            LogisticRegression(C=1e10).fit(X, y)  # almost no penalty
        """,
    )
    race
    return copies, outlier, race, race_n


@app.cell
def race_draw(copies, outlier, race, race_n):
    @race.live
    def _():
        n, at = race_n.value, SIZES.index(race_n.value)

        def frame(study):
            errors, shares = experiments.averages(study)
            sizes = SIZES[: len(errors)]
            curves = {
                "bayes": {"n": sizes, "error": errors[:, 0]},
                "logistic": {"n": sizes, "error": errors[:, 1]},
                "least": {"error": experiments.true_boundary_error()},
                "fair": {"x": 1 / experiments.FEATURES},
            }
            if n not in sizes:
                return Frame(**curves)
            now, (bayes, logistic) = errors[at], shares[at]
            return Frame(
                f"With {n:,} examples, the test error is **{now[0]:.1%}** for naive Bayes and "
                f"**{now[1]:.1%}** for logistic regression. {verdicts.race(now)} Their shares of "
                f"weight on the first feature are {bayes[0]:.0%} and {logistic[0]:.0%}.",
                now={"n": n, "error": now},
                shares=pictures.paired_bars(
                    {"Naive Bayes (upper)": bayes, "Logistic (lower)": logistic}
                ),
                **curves,
            )

        return Follow(frame, experiments.rivals(copies.value, outlier.value))

    return


@app.cell(hide_code=True)
def words_text():
    mo.md(r"""
    ## Naive Bayes on words

    Is a message spam ($y = 1$) or normal mail ($y = 0$)? List $d$ words, the **vocabulary**, and let
    $x_j = 1$ if word $j$ is in the message. There are $2^d$ possible vectors $x$, far too many to
    learn a probability for each. **Naive Bayes** assumes that the features are **conditionally
    independent**: once we know the class, one word tells us nothing about another.

    <!-- formula: Naive Bayes assumption | 朴素贝叶斯假设 -->
    $$
    p(x \mid y) = \prod_{j=1}^d p(x_j \mid y)
    $$

    Now each class $k$ needs only one number $\phi_{j|k}$ for each word. The logarithm turns the
    product into a sum, so each word adds its own term to the log-odds:

    <!-- formula: Log-odds of naive Bayes | 朴素贝叶斯的对数几率 -->
    $$
    z = \log\frac{\phi}{1 - \phi} + \sum_{j=1}^d \log\frac{p(x_j \mid y = 1)}{p(x_j \mid y = 0)}
    $$

    There are two ways to describe a message.

    - In the **Bernoulli event model**, $\phi_{j|k}$ is the probability that a message contains word
      $j$. An absent word is evidence too, and gives the factor $1 - \phi_{j|k}$.
    - In the **multinomial event model**, a message is written one word at a time, and $\phi_{j|k}$
      is the probability that the next word is word $j$. Here $x_j$ is a count. Each use gives the
      factor $\phi_{j|k}$, and an absent word gives none.

    Maximum likelihood estimates $\phi_{j|k}$ by counting. But a word that was never seen gets
    probability 0, and one 0 makes the whole product 0. **Laplace smoothing** adds $\alpha = 1$ to
    the count of every outcome. With a general $\alpha$:

    <!-- formula: Laplace smoothing | 拉普拉斯平滑 -->
    $$
    \begin{aligned}
    \text{Bernoulli:} \quad \hat\phi_{j|k} &= \frac{m_{jk} + \alpha}{n_k + 2\alpha} \\[6pt]
    \text{multinomial:} \quad \hat\phi_{j|k} &= \frac{c_{jk} + \alpha}{\sum_l c_{lk} + d\alpha}
    \end{aligned}
    $$

    Class $k$ has $n_k$ messages. Word $j$ is in $m_{jk}$ of them, and is used $c_{jk}$ times in
    all. The training messages below are not real mail. Each is four words, generated from known
    probabilities, and none contains "webinar". Switch that word on, and set $\alpha$ to 0.
    """)


@app.cell(hide_code=True)
def smoothing_derivation():
    derive(
        "Counting, and Laplace smoothing",
        r"Take one word and one class, in the Bernoulli model. Of $n$ messages, $m$ contain the word. "
        r"Call its probability $q$. By independence, we can fit each word alone.",
        (
            r"\ell(q) := \log\big(q^m (1 - q)^{n - m}\big) = m \log q + (n - m) \log(1 - q)",
            r"Each message with the word gives a factor $q$. Each of the others gives $1 - q$.",
        ),
        (
            r"f(q) := \ell(q) + \alpha \log q + \alpha \log(1 - q)",
            r"Add the logarithm of a prior on $q$ that is proportional to $q^\alpha (1 - q)^\alpha$, a "
            r"Beta distribution. It says that $q$ is unlikely to be 0 or 1.",
        ),
        (
            r"f'(q) = \frac{m + \alpha}{q} - \frac{n - m + \alpha}{1 - q}",
            "Collect the terms, and differentiate.",
        ),
        (
            r"(m + \alpha)(1 - \hat q) = (n - m + \alpha)\, \hat q",
            "Set this to zero, and multiply by both denominators.",
        ),
        (
            r"\hat q = \frac{m + \alpha}{n + 2\alpha}",
            r"So smoothing is a [MAP estimate](generalization.py#priors). With $\alpha = 0$ it is maximum likelihood, $m/n$.",
        ),
    )


@app.cell
def words_figure(page):
    event = page.menu(
        "event",
        "Event model",
        {"Bernoulli": "bernoulli", "Multinomial": "multinomial"},
        "bernoulli",
    )
    alpha = page.slider("alpha", "Smoothing, α", [0, 0.01, 0.1, 0.5, 1, 2, 5, 10, 100], 1)
    words_n = page.slider("words_n", "Messages, n", [5, 10, 20, 50, 100, 300, 1000], 50)
    uses = page.slider("uses", "Uses of each word", range(1, 4), 1)
    free = page.switch("free", "free", True)
    prize = page.switch("prize", "prize")
    click = page.switch("click", "click", True)
    today = page.switch("today", "today")
    meeting = page.switch("meeting", "meeting")
    report = page.switch("report", "report", True)
    webinar = page.switch("webinar", "webinar")
    words_seed = page.seed("words_seed")
    words = page.figure(
        "words",
        [
            pictures.sum_panel(),
            Panel(
                viz.boxes("estimates", pictures.MAIL),
                viz.dots("truth", {"True value": viz.INK}, shape="diamond", size=50),
                x=Axis("Probability of the word, φ", (0, 1)),
                y=Axis(labels=messages.WORDS, room=66),
                title="What the model has learned",
                aspect=1.1,
                heights=(220, 280),
            ),
        ],
        controls=[free, prize, click, today, meeting, report, webinar, event, alpha, words_n, uses],
        more=[words_seed],
        description=(
            "The log-odds of spam as a running sum, with a bar for the prior and for each word, "
            "beside each word's estimated probability in each class."
        ),
        source=[smoothed_log_probabilities, count_log_likelihoods, messages.evidence],
        sklearn="""
            from sklearn.naive_bayes import BernoulliNB, MultinomialNB

            # counts has a row for each message, and a column for each word
            BernoulliNB(alpha=1).fit(counts, y).predict_proba(counts)
            MultinomialNB(alpha=1).fit(counts, y).feature_log_prob_  # log φ
        """,
    )
    words
    return (
        alpha,
        click,
        event,
        free,
        meeting,
        prize,
        report,
        today,
        uses,
        webinar,
        words,
        words_n,
        words_seed,
    )


@app.cell
def words_fit(alpha, event, words, words_n, words_seed):
    with words.showing_errors():
        _kind = BernoulliNB if event.value == "bernoulli" else MultinomialNB
        _counts, _is_spam = messages.training_messages(words_n.value, words_seed.value)
        spam_filter = _kind(alpha=alpha.value).fit(_counts, _is_spam)
    return (spam_filter,)


@app.cell
def words_draw(
    click,
    free,
    meeting,
    prize,
    report,
    spam_filter,
    today,
    uses,
    webinar,
    words,
):
    @words.live
    def _():
        switches = free, prize, click, today, meeting, report, webinar
        counts = uses.value * np.array([switch.value for switch in switches])
        log_joint = spam_filter.predict_joint_log_proba([counts])
        names = [
            f"{word} × {count}" if count > 1 else word if count else f"no {word}"
            for word, count in zip(messages.WORDS, counts, strict=True)
        ]
        text = " ".join(np.repeat(messages.WORDS, counts > 0))
        phi, truth = np.exp(spam_filter.feature_log_prob_), messages.true_probabilities(spam_filter)
        estimates = pictures.paired_bars(dict(zip(pictures.MAIL, phi, strict=True)))
        return Frame(
            f"The message {f'has the words “{text}”' if text else 'is empty'}. "
            + verdicts.spam(*log_joint[0].tolist(), posterior(log_joint)[0, 1]),
            estimates=estimates,
            truth={"x": truth.ravel(), "y": (estimates["y"] + estimates["y2"]) / 2},
            **pictures.running_sum(messages.evidence(spam_filter, counts), names),
        )

    return


@app.cell(hide_code=True)
def digits_text():
    mo.md(r"""
    ## Going further

    ### What does a digit look like?

    The Bernoulli model also reads handwriting. Each of these real digits has $8 \times 8$ pixels, with an
    amount of ink from 0 to 16. Call a pixel "on" if its ink is above a threshold, and treat it as a
    word. Then $\phi_{j|k}$ is the probability that pixel $j$ is on in digit $k$, and we can draw it.

    Samples show what a generative model has missed. Here each pixel is drawn independently, so the
    strokes break into dots. The assumption is clearly false. The classifier can still work, because
    it only needs the right class to have the highest posterior.
    """)


@app.cell
def digits_figure(page):
    digits_n = page.slider("digits_n", "Training digits, n", [10, 20, 50, 100, 300, 1000], 1000)
    threshold = page.slider("threshold", "On if the ink is above", range(16), 7)
    digits_alpha = page.slider("digits_alpha", "Smoothing, α", [0.01, 0.1, 1, 10, 100], 1)
    digits_draw_seed = page.seed("digits_draw_seed", "New digits")
    digits_seed = page.seed("digits_seed", "Training set")
    digits = page.figure(
        "digits",
        [
            viz.thumbnails(
                "real", 10, 5, title="Real test digits → prediction", heights=(110, 170)
            ),
            viz.thumbnails(
                "learned", 10, 5, title="φ: stronger is more often on", heights=(110, 170)
            ),
            viz.thumbnails("made", 10, 5, title="Samples from the model", heights=(110, 170)),
        ],
        controls=[digits_n, threshold, digits_alpha, digits_draw_seed],
        more=[digits_seed],
        description=(
            "Ten real digits, the probability that naive Bayes gives to each pixel of each digit, "
            "and ten digits sampled from those probabilities."
        ),
        source=[smoothed_log_probabilities, experiments.new_digit],
        sklearn="""
            from sklearn.datasets import load_digits
            from sklearn.naive_bayes import BernoulliNB

            BernoulliNB(alpha=1, binarize=7).fit(*load_digits(return_X_y=True))
        """,
    )
    digits
    return (
        digits,
        digits_alpha,
        digits_draw_seed,
        digits_n,
        digits_seed,
        threshold,
    )


@app.cell
def digits_fit(digits, digits_alpha, digits_n, digits_seed, threshold):
    with digits.showing_errors():
        ink, digit = experiments.digit_rows(digits_seed.value)
        reader = BernoulliNB(alpha=digits_alpha.value, binarize=threshold.value)
        reader.fit(ink[: digits_n.value], digit[: digits_n.value])
    return digit, ink, reader


@app.cell
def digits_draw(digit, digits, digits_draw_seed, ink, reader):
    @digits.live
    def _():
        X, y, at = ink[1000:], digit[1000:], 10 * digits_draw_seed.value
        predicted, confidence = reader.predict(X), reader.predict_proba(X).max(axis=1)
        made = [experiments.new_digit(reader, k, at + k) for k in range(10)]
        captions = [f"{k} → {guess}" for k, guess in enumerate(predicted[at : at + 10])]
        return Frame(
            f"The model gets **{np.mean(predicted == y):.1%}** of {len(y)} test digits right. On "
            f"average it gives its own answer a probability of **{confidence.mean():.1%}**.",
            real=pictures.digit_sheet(X[at : at + 10] > reader.binarize, captions),
            learned=pictures.digit_sheet(np.exp(reader.feature_log_prob_)),
            made=pictures.digit_sheet(made),
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    Without labels, a generative model leads to [mixtures of Gaussians](mixtures.py). To test whether a
    posterior can be trusted as a probability, see [the lesson on evaluation](evaluation.py).

    ## What to remember

    - A generative model learns $p(y)$ and $p(x \mid y)$, and classifies by Bayes' rule. It can also
      make new examples.
    - GDA's estimates are a share, the class means and a covariance. A shared covariance gives a
      straight boundary and a logistic posterior. Separate ones give a conic.
    - A strong assumption helps when it is right and the data are few. Logistic regression assumes
      less, and is safer when the assumption is wrong.
    - Naive Bayes adds one term to the log-odds for each feature. Smooth the counts, so that no
      probability is 0.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                "A word is in none of 8 spam messages. What probability does the Bernoulli model "
                "give it in spam, with Laplace smoothing?",
                np.exp(smoothed_log_probabilities(np.array([0, 8]), 1))[0],
                "There are two outcomes, present and absent. So it is $(0 + 1)/(8 + 2) = 0.1$.",
                name="smoothed_zero",
            ),
            choice_question(
                "In LDA, you raise the prior of class 1. What happens to the boundary?",
                {
                    "It turns.": r"Its direction depends on $\theta$, which does not contain $\phi$.",
                    "It moves towards class 0, and keeps its direction.": (
                        r"Only $\theta_0$ rises, so more of the plane belongs to class 1."
                    ),
                    "It moves towards class 1, and keeps its direction.": (
                        "That would make the region of class 1 smaller."
                    ),
                },
                "It moves towards class 0, and keeps its direction.",
                name="prior_moves",
            ),
            choice_question(
                "What does naive Bayes assume?",
                {
                    "The features are independent.": (
                        "They need not be. “Free” and “prize” occur together, because both occur in spam."
                    ),
                    "The features are independent within each class.": (
                        "This is conditional independence, given $y$."
                    ),
                    "The classes are equally common.": "The prior is learned from the data.",
                },
                "The features are independent within each class.",
                name="assumption",
            ),
            derivation(
                r"A count $x$ has a Poisson distribution in each class: $p(x \mid y = k) = "
                r"e^{-\lambda_k} \lambda_k^x / x!$. **Show** that the posterior is a logistic function "
                "of $x$. What does this say about GDA and logistic regression?",
                r"""
                As for GDA, the posterior is $\sigma(z)$, where $z$ is the log-odds. The factor $x!$ is
                the same in both classes, so it cancels:

                $$
                z = \log\frac{\phi}{1 - \phi} + \lambda_0 - \lambda_1 + x \log\frac{\lambda_1}{\lambda_0}
                $$

                This is $\theta x + \theta_0$, with $\theta = \log(\lambda_1/\lambda_0)$. So a logistic
                posterior does not imply Gaussian classes. Logistic regression is a correct model for
                these data, but GDA is not.
                """,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def practice_text():
    mo.md(r"""
    ## Practice

    Work these on paper. **Another one** gives the same question with new numbers.
    """)


@app.cell(hide_code=True)
def practice_problems():
    practice_questions(*practice.QUESTIONS)


@app.cell(hide_code=True)
def misconceptions_text():
    mo.md(r"""
    ## Common misconceptions
    """)


@app.cell(hide_code=True)
def misconceptions(conics, digits, race, words):
    mo.vstack(
        [
            misconception(
                "A Gaussian model gives each point to the class with the nearest mean.",
                "The covariances count too. A narrow class can lie inside a wide one.",
                conics,
                conics_covariance="separate",
                conics_shape="inside",
            ),
            misconception(
                "With enough data, naive Bayes is as good as logistic regression.",
                "More data cannot repair a wrong assumption. Copies are still counted many times.",
                race,
                copies=10,
                race_n=2000,
            ),
            misconception(
                "A word that the model has never seen is simply ignored.",
                "If it is in the vocabulary and there is no smoothing, it makes the posterior 0/0.",
                words,
                webinar=True,
                alpha=0,
            ),
            misconception(
                "Naive Bayes is useless unless the features are independent.",
                "Neighbouring pixels are far from independent, and it still reads most digits "
                "correctly. But it is more confident than it should be.",
                digits,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Ronald Fisher, *The Use of Multiple Measurements in Taxonomic Problems* (1936).
    - Bradley Efron, *The Efficiency of Logistic Regression Compared to Normal Discriminant
      Analysis* (1975).
    - McCallum and Nigam, *A Comparison of Event Models for Naive Bayes Text Classification* (1998).
    - Ng and Jordan, *On Discriminative vs. Generative Classifiers: A Comparison of Logistic
      Regression and Naive Bayes* (2001).
    - The digits are by Alpaydin and Kaynak, from the UCI Machine Learning Repository (CC BY 4.0).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
