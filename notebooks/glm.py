import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Generalised linear models")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import GLM, viz
    from mllib.course.glm import experiments, pictures, practice, verdicts
    from mllib.lesson import (
        Page,
        choice_question,
        derivation,
        derive,
        misconception,
        number_question,
        practice_questions,
        steps,
    )
    from mllib.linear.inference import standard_errors
    from mllib.linear.newton import damp, irls, newton_step
    from mllib.numerics.families import BERNOULLI, Family, Poisson
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.contours import contour_lines
    from mllib.viz.magnitudes import counted, vector

    FAMILIES = {
        "Gaussian: numbers": "gaussian",
        "Bernoulli: yes or no": "bernoulli",
        "Poisson: counts": "poisson",
        "Categorical: classes": "categorical",
    }
    MODELS = {"Least squares": viz.ORANGE, "Poisson": viz.GREEN}


@app.cell
def heading():
    page = Page(
        "glm",
        "Numbers, labels and counts are very different outputs. How can one straight line predict them "
        "all?",
        title="Generalised linear models",
        part="Linear models",
        summary="One method for numbers, labels and counts.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    family = page.menu("family", "Kind of output", FAMILIES, "poisson")
    query = page.slider("query", "Query, x", steps(-2, 2, 0.05), 0.5, fps=15)
    n = page.slider("n", "Points, n", [40, 60, 100, 200, 400], 100)
    seed = page.seed("seed")
    _query, _drag = viz.rule("query", "x", "Query"), [viz.Drag({"query": "px"})]
    _spread = viz.band("spread", {"": viz.PURPLE}, "{spread_label}")

    def _at(name):
        return viz.dots(name, {"At the query": viz.PURPLE}, shape="ring", size=170)

    opening = page.figure(
        "opening",
        [
            pictures.score_panel(_query, _at("eta_at"), title="A linear score…", gestures=_drag),
            pictures.mean_panel(
                _spread, _query, _at("mean_at"), title="…gives the mean…", gestures=_drag
            ),
            pictures.distribution_panel(title="…of a whole distribution"),
        ],
        controls=[family, query, n, seed],
        description=(
            "A linear score, the mean that it gives, and the distribution of the output at "
            "a movable query."
        ),
        source=[experiments.scores, GLM.predict, Family.log_density],
        sklearn="""
            import numpy as np
            from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor

            LinearRegression().fit(X, y)  # Gaussian
            PoissonRegressor(alpha=0).fit(X, y)  # Poisson

            # Version 1.10 replaced C by alpha = 1/C.
            penalty = {"alpha": 0} if hasattr(LogisticRegression(), "alpha") else {"C": np.inf}
            LogisticRegression(**penalty).fit(X, y)  # Bernoulli and categorical
        """,
    )
    opening
    return family, n, opening, query, seed


@app.cell
def opening_fit(family, n, opening, seed):
    with opening.showing_errors():
        data = experiments.simulate(family.value, n.value, seed.value)
        model = GLM(family=family.value).fit(data.X, data.y)
    return data, model


@app.cell
def opening_draw(data, family, model, opening, query):
    @opening.live
    def _():
        q, theta = query.value, experiments.parameters(model)
        eta, h = experiments.scores(theta, np.array([q]))[0], model.predict([[q]]).ravel()
        shape = experiments.distribution(family.value, eta)
        tallest = 0.5 if family.value in ("gaussian", "poisson") else 1
        return Frame(
            f"At x = {q:g} {verdicts.prediction(family.value, eta, h)}",
            query={"x": q},
            eta_at={"x": q, "y": eta},
            mean_at={"x": q, "y": h},
            **pictures.model_entries(data, theta),
            **pictures.spread_entries(data, theta),
            **pictures.distribution_entries(family.value, shape, tallest),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "write the Bernoulli, Gaussian, Poisson and categorical distributions in exponential-family form",
            "build a model from three assumptions, and explain where the sigmoid and softmax come from",
            "find a mean and a variance from the log-partition function",
            "fit any of these models by iteratively reweighted least squares",
        ],
        needs=[
            "[logistic regression](classification.py#opening) and [Newton's method](classification.py#newton)",
            "[maximum likelihood](regression.py#squares), and the mean and variance of a distribution",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    [Linear regression](regression.py#descent) and [logistic regression](classification.py#opening) have
    the same update rule. The reason is that both are **generalised linear models** (GLMs). A GLM is
    built from three assumptions:

    1. Given $x$, the output $y$ has a distribution from an **exponential family**, with a parameter
       $\eta$ ("eta").
    2. We predict the mean of that distribution.
    3. $\eta$ is linear in the features: $\eta = \theta^\top x$. This is the score that the last lesson
       called $z$.

    You choose only the family, to suit the kind of output. It decides the three parts of the model.

    - **Hypothesis.** The family's mean at that score: $\eta$ itself, its sigmoid, $e^\eta$ or softmax.
      This function of $\eta$ is the **response function**. Its inverse, from the mean to $\eta$, is the
      **link function**.
    - **Loss.** The negative log-likelihood, $-\log p(y; \eta)$.
    - **Optimiser.** Newton's method, with the same code for every family.

    ## The exponential family

    An exponential family is a set of distributions that can be written as

    <!-- formula: Exponential family | 指数族 -->
    $$
    p(y; \eta) = b(y)\, \exp\big(\eta^\top T(y) - a(\eta)\big)
    $$

    - $\eta$ is the **natural parameter**. Each value of it gives one distribution.
    - $T(y)$ is the **sufficient statistic**: all that we need to know about $y$. Usually $T(y) = y$.
    - $b(y)$ is the **base measure**, a factor that does not depend on $\eta$.
    - $a(\eta)$ is the **log-partition function**. It makes the probabilities add up to one.

    To put a distribution in this form, write it as the exponential of its logarithm. Then collect the
    terms that contain both $y$ and the parameter.
    """)


@app.cell(hide_code=True)
def bernoulli_derivation():
    derive(
        "The Bernoulli as an exponential family, and the sigmoid",
        r"The label $y$ is 1 with probability $\phi$, and 0 otherwise. So its mean is $\phi$.",
        (
            r"p(y; \phi) = \phi^y (1 - \phi)^{1 - y}",
            r"This is $\phi$ if $y = 1$, and $1 - \phi$ if $y = 0$.",
        ),
        (
            r"= \exp\big(y \log \phi + (1 - y) \log(1 - \phi)\big)",
            r"Any positive number is the exponential of its logarithm. Use $\log(uv) = \log u + \log v$, and $\log"
            r" u^y = y \log u$.",
        ),
        (
            r"= \exp\big(y \log \phi - y \log(1 - \phi) + \log(1 - \phi)\big)",
            "Multiply out the factor $1 - y$.",
        ),
        (
            r"= \exp\Big(y \log \frac{\phi}{1 - \phi} + \log(1 - \phi)\Big)",
            r"Collect the two terms that contain $y$, with $\log u - \log v = \log(u/v)$.",
        ),
        (
            r"\eta = \log \frac{\phi}{1 - \phi}, \quad a(\eta) = -\log(1 - \phi)",
            r"Compare with $b(y) \exp(\eta\,T(y) - a(\eta))$, where $T(y) = y$ and $b(y) = 1$. The natural "
            "parameter is the log-odds.",
        ),
        (
            r"e^{-\eta} = \frac{1 - \phi}{\phi} = \frac1\phi - 1",
            r"Now solve for $\phi$. Take the exponential of $-\eta$.",
        ),
        (
            r"\phi = \frac1{1 + e^{-\eta}}",
            r"Add 1, and take the reciprocal. The mean is the sigmoid of $\eta$. With $\eta = \theta^\top x$, this"
            " is logistic regression.",
        ),
        (
            r"1 - \phi = \frac{e^{-\eta}}{1 + e^{-\eta}} = \frac1{1 + e^\eta}",
            r"Subtract from 1. Then multiply the numerator and the denominator by $e^\eta$.",
        ),
        (
            r"a(\eta) = \log(1 + e^\eta)",
            r"Put this into $a = -\log(1 - \phi)$.",
        ),
    )


@app.cell(hide_code=True)
def gaussian_derivation():
    derive(
        "The Gaussian as an exponential family",
        r"The mean is $\mu$. We fix the variance at 1, because it does not change the best $\theta$.",
        (
            r"p(y; \mu) = \frac1{\sqrt{2\pi}} \exp\big(-\tfrac12 (y - \mu)^2\big)",
            "This is the Gaussian density.",
        ),
        (
            r"= \frac1{\sqrt{2\pi}} \exp\big(-\tfrac12 y^2 + \mu y - \tfrac12 \mu^2\big)",
            "Multiply out the square.",
        ),
        (
            r"= \frac{e^{-y^2/2}}{\sqrt{2\pi}} \cdot \exp\big(\mu y - \tfrac12 \mu^2\big)",
            r"Move the term without $\mu$ to the front.",
        ),
        (
            r"\eta = \mu, \quad a(\eta) = \tfrac12 \eta^2, \quad b(y) = \frac{e^{-y^2/2}}{\sqrt{2\pi}}",
            r"Compare with the general form, where $T(y) = y$. The mean is $\eta$ itself. With $\eta = \theta^\top"
            " x$, this is linear regression.",
        ),
    )


@app.cell(hide_code=True)
def poisson_derivation():
    derive(
        "The Poisson as an exponential family",
        r"The count $y$ is 0, 1, 2 or more. Its mean is $\mu$, which many books call $\lambda$.",
        (
            r"p(y; \mu) = \frac{\mu^y e^{-\mu}}{y!}",
            "This is the Poisson distribution.",
        ),
        (
            r"= \frac1{y!} \exp(y \log \mu - \mu)",
            r"Write $\mu^y$ as $\exp(y \log \mu)$, and add the exponents.",
        ),
        (
            r"\eta = \log \mu, \quad a(\eta) = \mu, \quad b(y) = \frac1{y!}",
            "Compare with the general form, where $T(y) = y$.",
        ),
        (
            r"\mu = e^\eta, \quad a(\eta) = e^\eta",
            r"Solve for the mean. With $\eta = \theta^\top x$, this is Poisson regression.",
        ),
    )


@app.cell(hide_code=True)
def categorical_derivation():
    derive(
        "The categorical as an exponential family, and softmax",
        r"Class $k$ of $K$ has the probability $\phi_k$. Here $T(y)$ is a vector: $T_k$ is 1 if $y = k$, and 0 otherwise.",
        (
            r"p(y; \phi) = \prod_{k=1}^K \phi_k^{T_k}",
            "Every factor is 1, except that of the true class.",
        ),
        (
            r"= \exp\Big(\sum_{k=1}^K T_k \log \phi_k\Big)",
            "Write it as the exponential of its logarithm.",
        ),
        (
            r"= \exp\Big(\sum_{k=1}^K T_k \log \frac{\phi_k}{\phi_K} + \sum_{k=1}^K T_k \log \phi_K\Big)",
            "The probabilities add up to 1, so only $K - 1$ of them are free. Measure each against the last: "
            r"subtract $\log \phi_K$, and add it again.",
        ),
        (
            r"= \exp\Big(\sum_{k=1}^K T_k \log \frac{\phi_k}{\phi_K} + \log \phi_K\Big)",
            "Exactly one $T_k$ is 1, so they add up to 1.",
        ),
        (
            r"\eta_k = \log \frac{\phi_k}{\phi_K}, \quad a(\eta) = -\log \phi_K",
            r"Compare with the general form, where $b(y) = 1$. Note that $\eta_K = 0$.",
        ),
        (
            r"\phi_k = \phi_K\, e^{\eta_k}",
            r"Now solve for the probabilities. Take the exponential of $\eta_k$.",
        ),
        (
            r"1 = \phi_K \sum_{j=1}^K e^{\eta_j}",
            r"Add this up over all the classes. It tells us $\phi_K$.",
        ),
        (
            r"\phi_k = \frac{e^{\eta_k}}{\sum_j e^{\eta_j}}, \quad a(\eta) = \log \sum_j e^{\eta_j}",
            r"Put $\phi_K$ into the two earlier lines. The mean of $T(y)$ is the softmax of $\eta$. With $\eta_k ="
            r" \theta_k^\top x$, this is softmax regression.",
        ),
    )


@app.cell(hide_code=True)
def moments_text():
    mo.md(r"""
    The log-partition function also gives the mean and the **variance**, which is the average squared
    distance from the mean. Its slope is the mean of $T(y)$, and its curvature is the variance:

    <!-- formula: Mean and variance from the log-partition function | 由对数配分函数求均值与方差 -->
    $$
    \begin{aligned}
    a'(\eta) &= \mathbb{E}[T(y)] \\
    a''(\eta) &= \operatorname{Var}\big(T(y)\big)
    \end{aligned}
    $$

    In the figure, the Gaussian has variance 1. The categorical family has a score for each class, and
    the slider moves the score of class 0. Its $T(y)$ is one-hot: 1 for the class of $y$, and 0 for the others.
    """)


@app.cell(hide_code=True)
def moments_derivation():
    derive(
        "The derivatives of the log-partition function are the mean and the variance",
        r"Let $\eta$ be one number. For a continuous $y$, replace each sum by an integral.",
        (
            r"1 = \sum_y b(y)\, e^{\eta\,T(y) - a(\eta)}",
            "The probabilities add up to one.",
        ),
        (
            r"e^{a(\eta)} = \sum_y b(y)\, e^{\eta\,T(y)}",
            r"Multiply by $e^{a(\eta)}$, which does not depend on $y$.",
        ),
        (
            r"a'(\eta)\, e^{a(\eta)} = \sum_y T(y)\, b(y)\, e^{\eta\,T(y)}",
            r"Differentiate both sides in $\eta$, with the chain rule.",
        ),
        (
            r"a'(\eta) = \sum_y T(y)\, b(y)\, e^{\eta\,T(y) - a(\eta)}",
            r"Divide by $e^{a(\eta)}$.",
        ),
        (
            r"= \sum_y T(y)\, p(y; \eta) = \mathbb{E}[T(y)]",
            "Each value is multiplied by its probability. That is the definition of the mean.",
        ),
        (
            r"a''(\eta) = \sum_y T(y)\, \big(T(y) - a'(\eta)\big)\, p(y; \eta)",
            r"Differentiate again. The chain rule multiplies $p$ by the derivative of its exponent, $T(y) - a'(\eta)$.",
        ),
        (
            r"= \mathbb{E}[T(y)^2] - a'(\eta)\, \mathbb{E}[T(y)]",
            "Multiply out. Each of the two sums is a mean.",
        ),
        (
            r"= \mathbb{E}[T(y)^2] - \big(\mathbb{E}[T(y)]\big)^2",
            r"We have already shown that $a'(\eta)$ is the mean.",
        ),
        (
            r"= \operatorname{Var}\big(T(y)\big)",
            "The mean of the square minus the square of the mean is the variance.",
        ),
    )


@app.cell
def family_figure(page):
    shown = page.menu("shown", "Family", FAMILIES, "bernoulli")
    eta = page.slider("eta", "Natural parameter, η", steps(-2.5, 2.5, 0.05), 0.8, fps=15)
    rival = page.slider("rival", "Class 1's score (class 2 has 0)", steps(-2.5, 2.5, 0.1), 0.5)
    _eta, _drag = Axis("Natural parameter, η", (-2.6, 2.6)), [viz.Drag({"eta": "px"})]
    _moments = {"Slope, a′": viz.ORANGE, "Curvature, a″": viz.GREEN}
    families = page.figure(
        "families",
        [
            pictures.distribution_panel(title="The distribution"),
            Panel(
                viz.lines("a", {"a(η)": viz.INK}),
                viz.unbounded(
                    viz.segments("tangent", {"Tangent": viz.ORANGE}, dashed=True, strokeWidth=2)
                ),
                viz.dots("touch", {"This η": viz.INK}, size=90),
                x=_eta,
                y=Axis(name="partition", room=44),
                title="The log-partition function",
                aspect=1,
                gestures=_drag,
            ),
            Panel(
                viz.lines("derivatives", _moments, dashed=["Curvature, a″"]),
                viz.dots("mean", {"Mean": viz.ORANGE}, size=90),
                viz.dots("variance", {"Variance": viz.GREEN}, shape="ring", size=230),
                x=_eta,
                y=Axis(name="moments", room=46),
                title="Its derivatives",
                aspect=1,
                gestures=_drag,
            ),
        ],
        viz.Listing("table", "The four families", height=118),
        controls=[shown, eta],
        more=[rival],
        description=(
            "A distribution as its score moves, with its log-partition function, whose slope and curvature "
            "match its mean and variance."
        ),
        source=[Family.log_density, Poisson, experiments.Distribution],
    )
    families
    return eta, families, rival, shown


@app.cell
def family_draw(eta, families, rival, shown):
    @families.live
    def _():
        name, at, others = shown.value, eta.value, (rival.value, 0)
        shape = experiments.distribution(
            name, np.array([at, *others] if name == "categorical" else [at])
        )
        every = np.linspace(-2.6, 2.6, 105)
        a, slope, curvature = experiments.along_first_score(name, every, others)
        here, tilt, bend = experiments.along_first_score(name, np.array([at]), others)[:, 0]

        what = "the indicator of class 0" if name == "categorical" else "y"
        return Frame(
            f"Summed over the distribution, {what} has mean **{shape.mean:z.3f}** and variance "
            f"**{shape.variance:.3f}**. At η = {at:g}, the slope of a is **{tilt:z.3f}** and its "
            f"curvature is **{bend:.3f}**.",
            a=viz.curves(every, {"a(η)": a}),
            tangent={"x": at - 2, "y": here - 2 * tilt, "x2": at + 2, "y2": here + 2 * tilt},
            touch={"x": at, "y": here},
            derivatives=viz.curves(every, {"Slope, a′": slope, "Curvature, a″": curvature}),
            mean={"x": at, "y": shape.mean},
            variance={"x": at, "y": shape.variance},
            partition=Axis("a(η)", pictures.PARTITIONS[name]),
            moments=Axis("Mean or variance", pictures.MOMENTS[name]),
            table=pictures.family_table(name),
            **pictures.distribution_entries(name, shape, 0.5 if name == "gaussian" else 1),
        )

    return


@app.cell(hide_code=True)
def gradient_text():
    mo.md(r"""
    ## Every family has the same gradient

    The hypothesis is the mean, so $h(x) = a'(\theta^\top x)$. The cost $J$ is the mean loss. In every
    family, its gradient is the mean of the error $h - y$ times the input:

    <!-- formula: Gradient of a generalised linear model | 广义线性模型的梯度 -->
    $$
    \nabla J = \frac1n \sum_{i=1}^n \big(h(x_i) - y_i\big)\, x_i
    $$

    So each point pulls the curve towards itself, in proportion to its error. At the best $\theta$, these
    pulls add up to zero. Try to find that $\theta$ by hand. In the categorical family you move the line
    of class 0, and $y$ is 1 for that class and 0 for the others.
    """)


@app.cell(hide_code=True)
def gradient_derivation():
    derive(
        "The gradient of any generalised linear model",
        r"Let $T(y) = y$, and $\eta_i = \theta^\top x_i$.",
        (
            r"J(\theta) = -\frac1n \sum_{i=1}^n \log p(y_i; \eta_i)",
            "The cost is the mean negative log-likelihood.",
        ),
        (
            r"= \frac1n \sum_{i=1}^n \big(a(\eta_i) - \eta_i y_i - \log b(y_i)\big)",
            "Put in the exponential-family form. The logarithm cancels the exponential.",
        ),
        (
            r"\nabla J(\theta) = \frac1n \sum_{i=1}^n \big(a'(\eta_i) - y_i\big)\, \nabla_\theta\, \eta_i",
            r"Use the chain rule. The term $\log b(y_i)$ does not depend on $\theta$.",
        ),
        (
            r"= \frac1n \sum_{i=1}^n \big(h(x_i) - y_i\big)\, x_i",
            r"$a'(\eta_i)$ is the mean, which is our prediction. The gradient of $\theta^\top x_i$ is $x_i$.",
        ),
        (
            r"\nabla^2 J(\theta) = \frac1n \sum_{i=1}^n a''(\eta_i)\, x_i x_i^\top",
            "Differentiate again in the same way, to get the Hessian. A variance is never negative, so $J$ is "
            "convex in every family.",
        ),
    )


@app.cell
def gradient_figure(page):
    pulled = page.menu("pulled", "Family", FAMILIES, "poisson")
    intercept = page.slider("intercept", "Intercept, θ₀", steps(-2, 2, 0.02), 0.6)
    slope = page.slider("slope", "Slope, θ₁", steps(-1, 3, 0.02), 0.1)
    extra_x = page.slider("extra_x", "Ringed point, x", steps(-2, 2, 0.05), -1)
    extra_y = page.slider(
        "extra_y", "Ringed point, y (or the nearest allowed)", steps(-4, 24, 0.25), 5
    )
    gradient = page.figure(
        "gradient",
        [
            pictures.score_panel(
                viz.dots("handles", {"Handle": viz.INK}, shape="diamond", size=170),
                title="Drag the line",
                gestures=[
                    viz.Drag({"intercept": "py - control.slope * px"}, when="abs(px) < 0.6"),
                    viz.Drag({"slope": "(py - control.intercept) / px"}),
                ],
            ),
            pictures.mean_panel(
                # The points and the mean mark the ends of these.
                viz.unbounded(viz.segments("misses", pictures.PULLS)),
                viz.dots("extra", {"Movable": viz.INK}, shape="ring", size=200),
                title="The errors: drag the ringed point",
                gestures=[viz.Drag({"extra_x": "px", "extra_y": "py"})],
            ),
            Panel(
                contour_lines("rings", "Equal cost"),
                viz.unbounded(viz.segments("downhill", {"Downhill": viz.ORANGE}, strokeWidth=2.5)),
                viz.dots("best", {"Fit": viz.GREEN}, shape="cross", size=130),
                viz.dots("here", {"Yours": viz.INK}, size=120, clip=False),
                x=Axis("Intercept, θ₀", (-2, 2)),
                y=Axis("Slope, θ₁", (-1, 3), room=44),
                title="The cost: drag the dot",
                aspect=1,
                exact=True,
                gestures=[viz.Drag({"intercept": "px", "slope": "py"})],
            ),
        ],
        controls=[pulled, intercept, slope],
        more=[extra_x, extra_y],
        description=(
            "A line set by hand, the error at each point, and the gradient both from the shared "
            "formula and by finite differences."
        ),
        source=[experiments.gradient, experiments.cost, experiments.numerical_gradient],
    )
    gradient
    return extra_x, extra_y, gradient, intercept, pulled, slope


@app.cell
def gradient_fit(extra_x, extra_y, gradient, pulled):
    with gradient.showing_errors():
        pulled_data = experiments.simulate(pulled.value, 40, 0, (extra_x.value, extra_y.value))
        pulled_model = GLM(family=pulled.value).fit(pulled_data.X, pulled_data.y)
    return pulled_data, pulled_model


@app.cell
def gradient_draw(gradient, intercept, pulled_data, pulled_model, slope):
    @gradient.live
    def _():
        sample, best = pulled_data, experiments.parameters(pulled_model)
        theta = np.vstack([[intercept.value, slope.value], best[1:]])
        formula = experiments.gradient(sample, theta)[0]
        nudged = experiments.numerical_gradient(sample, theta)[0]

        x, y = sample.x, sample.T[:, 0]
        h, handles = sample.family.mean(experiments.scores(theta, x))[:, 0], np.array([0, 1.0])
        J, least = experiments.cost(sample, theta), experiments.cost(sample, best)
        advice = (
            "**The pulls almost balance:** no line has a much lower cost."
            if least + 0.002 > J
            else f"The best line has the cost {least:.3f}."
        )
        entries = pictures.model_entries(sample, theta)
        return Frame(
            f"Your line has the cost J = {J:.3f}. {advice} The gradient, the mean of (h − y)x, is "
            f"**{vector(formula, 3)}**. Changing θ₀ and θ₁ a little, and measuring J, gives "
            f"**{vector(nudged, 3)}**.",
            handles={"x": handles, "y": experiments.scores(theta, handles)[:, 0]},
            misses=pictures.miss_rows(x, y, h),
            extra={"x": x[-1], "y": entries["points"]["y"][-1]},
            **pictures.cost_entries(sample, theta, best, formula),
            **entries,
        )

    return


@app.cell(hide_code=True)
def solver_text():
    mo.md(r"""
    ## Iteratively reweighted least squares

    [Newton's method](classification.py#newton) also needs the second derivative, which is the variance
    $a''(\eta)$. Its step is the same as a weighted least-squares fit. Each example has a weight $w_i$,
    and a **working target** $t_i$ in place of $y_i$:

    <!-- formula: Iteratively reweighted least squares | 迭代重加权最小二乘法 -->
    $$
    \begin{gathered}
    w_i = a''(\eta_i), \quad t_i = \eta_i + \frac{y_i - h(x_i)}{w_i} \\
    \theta \leftarrow (X^\top W X)^{-1} X^\top W t
    \end{gathered}
    $$

    $W$ is the diagonal matrix of the weights. If the mean were linear in $\eta$, the score $t_i$ would
    give example $i$ no error. We fit a line to the targets, compute new targets and weights, and repeat.
    This is **iteratively reweighted least squares** (IRLS).

    If a step would raise the cost, the solver halves it until the cost falls. Near the end, each step
    about doubles the number of correct digits. The first targets can be large, so the axis of the middle
    chart grows to show them.
    """)


@app.cell(hide_code=True)
def irls_derivation():
    derive(
        "Newton's step is weighted least squares",
        "The rows of $X$ are the examples, and the vector $h$ holds their predictions.",
        (
            r"\nabla J = \frac1n X^\top (h - y), \quad H = \frac1n X^\top W X",
            "These are the gradient and the Hessian from above, with the sums written as matrix products.",
        ),
        (
            r"\theta_{\text{new}} = \theta - H^{-1}\, \nabla J",
            "This is Newton's step.",
        ),
        (
            r"= \theta + (X^\top W X)^{-1} X^\top (y - h)",
            "Put in both. The $n$ from $H^{-1}$ cancels the $1/n$ in the gradient.",
        ),
        (
            r"= (X^\top W X)^{-1} \big(X^\top W X \theta + X^\top (y - h)\big)",
            r"Write $\theta$ as $(X^\top W X)^{-1} X^\top W X\theta$, and take the inverse outside the bracket.",
        ),
        (
            r"= (X^\top W X)^{-1} X^\top W \big(X\theta + W^{-1} (y - h)\big)",
            r"Take $X^\top W$ outside too. In the second term, use $W W^{-1} = I$.",
        ),
        (
            r"= (X^\top W X)^{-1} X^\top W t",
            r"Entry $i$ of the bracket is $\eta_i + (y_i - h_i)/w_i$, which is $t_i$.",
        ),
        (
            r"= \arg\min_u \sum_{i=1}^n w_i\, (u^\top x_i - t_i)^2",
            r"This sum has the gradient $2X^\top W(Xu - t)$ in $u$. It is zero at the line above.",
        ),
    )


@app.cell
def solver_figure(page):
    solved = page.menu("solved", "Family", FAMILIES, "poisson")
    step = page.slider("step", "Newton step", range(11), 2, fps=1.2)
    start_0 = page.slider("start_0", "Start, θ₀", steps(-2, 2, 0.1), 0)
    start_1 = page.slider("start_1", "Start, θ₁", steps(-1, 1, 0.1), 0)
    solver = page.figure(
        "solver",
        [
            pictures.mean_panel(title="The fit so far"),
            pictures.score_panel(
                viz.dots("targets", {"Target (size: weight)": viz.GOLD}, opacity=0.7),
                viz.unbounded(viz.lines("next", {"Next": viz.PURPLE}, dashed=["Next"])),
                title="The least-squares problem",
            ),
            Panel(
                viz.lines("gaps", {"Each step": viz.PURPLE}, dots=True, pin=True),
                viz.rule("settled", "x", "Within 10⁻¹²", viz.GREEN, dashed=False),
                viz.rule("now", "x", "Now"),
                x=Axis("Newton step", (-0.3, 10.3), format="d"),
                y=Axis("J minus its minimum", (1e-12, 100), log=True, room=60),
                title="The cost at each step",
                aspect=0.9,
                gestures=[viz.Drag({"step": "px"})],
            ),
        ],
        controls=[solved, step, start_0, start_1],
        description=(
            "Each Newton step fits a weighted line to working targets, and the cost falls to its "
            "minimum in a few steps."
        ),
        source=[experiments.working_problem, newton_step, damp, irls],
        sklearn="""
            from sklearn.linear_model import PoissonRegressor

            PoissonRegressor(alpha=0, solver="newton-cholesky").fit(X, y)
        """,
    )
    solver
    return solved, solver, start_0, start_1, step


@app.cell
def solver_draw(solved, solver, start_0, start_1, step):
    @solver.live
    def _():
        sample = experiments.simulate(solved.value, 60, 0)
        run = experiments.newton(sample, (start_0.value, start_1.value))

        last = len(run.gap) - 1  # its gap is lost in rounding, so a line marks it
        t = min(step.value, last)
        theta, after = run.theta[t], run.theta[min(t + 1, last)]
        note = verdicts.next_step(sample, theta, after, t == last)
        return Frame(
            f"At step {t} the cost is **{experiments.cost(sample, theta):.12f}**. From this start "
            f"the solver needs **{counted(last, 'step')}** to reach the minimum, to twelve decimals. "
            f"{note}",
            available={"step": range(last + 1)},
            next=pictures.score_rows(after),
            gaps=viz.curves(np.arange(last), {"Each step": run.gap[:last]}),
            now={"x": t},
            settled={"x": last},
            **({} if solved.value == "categorical" else pictures.target_entries(sample, theta)),
            **pictures.model_entries(sample, theta),
        )

    return


@app.cell(hide_code=True)
def counts_text():
    mo.md(r"""
    ## Poisson regression on real counts

    The RAND Health Insurance Experiment recorded how often people visited a doctor in a year. It also
    recorded an index of their chronic (long-term) diseases. In least squares, each unit of that index
    *adds* $\theta_1$ visits. In **Poisson regression**, each unit *multiplies* the visits by
    $e^{\theta_1}$:

    <!-- formula: Poisson regression | 泊松回归 -->
    $$
    h(x) = e^{\theta^\top x}, \quad p(y \mid x) = \frac{h^y e^{-h}}{y!}
    $$

    For most people, the two models predict a similar mean. But they disagree about the spread. Least
    squares is the Gaussian GLM. It assumes the same variance at every mean, so it also gives some
    probability to negative counts.
    """)


@app.cell
def counts_figure(page):
    disease = page.slider("disease", "Chronic-disease index", range(46), 10)
    counts_n = page.slider("counts_n", "Records, n", [100, 200, 500, 1000, 2019], 2019)
    counts_seed = page.seed("counts_seed", "Which records")
    counts = page.figure(
        "counts",
        [
            Panel(
                viz.rule("now", "x", "This index"),
                viz.dots("groups", {"Group mean (size: records)": viz.BLUE}, opacity=0.6),
                viz.lines("means", MODELS, pin=True),
                viz.Layer(viz.dots("predicted", MODELS, size=70).charts),
                x=Axis("Chronic-disease index", (-1.5, 60)),
                y=Axis("Visits in a year", (-1, 25), room=44),
                title="The mean",
                gestures=[viz.Drag({"disease": "px"})],
            ),
            Panel(
                viz.boxes("seen", {"Observed": viz.FAINT}),
                viz.lines("expected", MODELS, dots=True),
                x=Axis("Visits in a year", (-8.5, 15.5), name="visits"),
                y=Axis("Share of records", (0, 0.45), format=".0%"),
                title="How often each count occurs",
            ),
        ],
        controls=[disease, counts_n],
        more=[counts_seed],
        description=(
            "Least squares and Poisson regression on visits to a doctor: their means, and the "
            "counts that each expects."
        ),
        source=[experiments.visits, experiments.Visits.expected_shares],
        sklearn="""
            from sklearn.linear_model import LinearRegression, PoissonRegressor

            LinearRegression().fit(X, y)
            PoissonRegressor(alpha=0).fit(X, y)
        """,
    )
    counts
    return counts, counts_n, counts_seed, disease


@app.cell
def counts_draw(counts, counts_n, counts_seed, disease):
    @counts.live
    def _():
        visits = experiments.visits(1, counts_n.value, counts_seed.value)
        models = dict(zip(MODELS, (visits.line, visits.poisson), strict=True))

        x, every, k = visits.X[:, 0], np.linspace(0, 60, 61), np.arange(-8.0, 16)
        size, centre, mean, _ = experiments.grouped(x, visits.y, x // 4)
        means = {name: model.predict(every[:, None]) for name, model in models.items()}
        seen, (bell, poisson) = (visits.y == k[:, None]).mean(axis=1), visits.expected_shares(k)
        now = {name: h[disease.value] for name, h in means.items()}
        return Frame(
            f"At index {disease.value}, least squares predicts **{now['Least squares']:.1f}** "
            f"visits and Poisson **{now['Poisson']:.1f}** (× "
            f"{np.exp(visits.poisson.coef_[0]):.3f} for each unit). Least squares expects "
            f"**{visits.below_zero:.0%}** of all counts to be negative. Poisson never does, but "
            f"it expects {poisson[k == 0][0]:.0%} zeros where there are {seen[k == 0][0]:.0%}.",
            groups={
                "x": centre,
                "y": mean,
                "size": 15 + 14 * np.sqrt(size),
                "tip": [f"Records: {s:.0f}" for s in size],
            },
            means=viz.curves(every, means),
            now={"x": disease.value},
            predicted=viz.curves(disease.value, now),
            visits=Axis(
                f"Visits in a year ({(visits.y > k[-1]).mean():.1%} of records have over "
                f"{k[-1]:g})",
                (-8.5, 15.5),
            ),
            seen=pictures.count_bars(k, seen, tip=[f"{share:.1%}" for share in seen]),
            expected=viz.curves(k, {"Least squares": bell, "Poisson": poisson}),
        )

    return


@app.cell(hide_code=True)
def doubt_text():
    mo.md(r"""
    ## Going further

    ### How certain is each weight?

    The Hessian at the fit also gives each weight a **standard error**. This is the weight's standard
    deviation from one sample to another, if the family is right. The variance of a Poisson count equals
    its mean. Real counts often vary more, because people differ in ways that the features do not record.
    The variance divided by the mean is the **dispersion**. To correct the standard errors, multiply them
    by its square root.

    Here the model has seven features. Coinsurance and the deductible are two kinds of payment by the
    patient. People rated their own health, and each rating is compared with "excellent".

    To measure the fit, a GLM uses the **deviance** in place of the sum of squared residuals. It is
    twice the amount by which the total loss exceeds that of a perfect fit.
    """)


@app.cell
def doubt_figure(page):
    doubt_n = page.slider("doubt_n", "Records, n", [750, 1000, 1500, 2019], 2019)
    simulated = page.switch("simulated", "Replace the counts with true Poisson draws")
    doubt_seed = page.seed("doubt_seed")
    _features = [
        "Disease index, per 10",
        "Physical limitation",
        "Log coinsurance",
        "Deductible plan",
        "Good health",
        "Fair health",
        "Poor health",
    ]
    doubt = page.figure(
        "doubt",
        [
            Panel(
                viz.lines("assumed", {"Variance = mean": viz.GREEN}),
                viz.dots("groups", {"A tenth of the records": viz.BLUE}, size=70),
                x=Axis("Mean visits", (1, 10), log=True),
                y=Axis("Variance of visits", (0.5, 200), log=True),
                title="Records grouped by their prediction",
                aspect=1.1,
                heights=(190, 260),
            ),
            Panel(
                viz.rule("zero", "x", "No effect"),
                viz.segments("intervals", {"As fitted": viz.GREEN, "Corrected": viz.PURPLE}),
                viz.dots("weights", {"Weight": viz.INK}),
                x=Axis("Weight, θ", (-1.5, 1.5)),
                y=Axis(labels=_features, room=118),
                title="Weights ± two standard errors",
                heights=(190, 260),
            ),
        ],
        controls=[doubt_n, simulated],
        more=[doubt_seed],
        description=(
            "The variance of the counts against their mean, and each weight's interval before and "
            "after correction."
        ),
        source=[experiments.Visits.dispersion.fget, standard_errors],
    )
    doubt
    return doubt, doubt_n, doubt_seed, simulated


@app.cell
def doubt_draw(doubt, doubt_n, doubt_seed, simulated):
    @doubt.live
    def _():
        visits = experiments.visits(7, doubt_n.value, doubt_seed.value, simulated.value)
        model, widening = visits.poisson, np.sqrt(visits.dispersion)

        h, row, units = model.predict(visits.X), np.arange(7), np.array([10, 1, 1, 1, 1, 1, 1])
        theta, error = units * model.coef_, units * model.coef_stderr_
        _, _, mean, variance = experiments.grouped(
            h, visits.y, h.argsort().argsort() * 10 // len(h)
        )
        reach = {"Corrected": 2 * widening * error, "As fitted": 2 * error}
        verdict = verdicts.standard_errors(theta, error, widening)
        return Frame(
            f"The dispersion is **{visits.dispersion:.2f}**, {verdict}. The features explain "
            f"{visits.deviance_explained:.0%} of the deviance.",
            assumed=viz.curves([1, 10], {"Variance = mean": [1, 10]}),
            groups={"x": mean, "y": variance},
            intervals=pictures.interval_rows(theta, reach),
            weights={"x": theta, "y": row},
            zero={"x": 0},
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - Choose the family to suit the output. The hypothesis and the loss follow from it.
    - The first derivative of the log-partition function is the mean, and the second is the variance.
    - Every GLM here has the gradient $(h - y)\,x$, and is fitted by a few steps of weighted least
      squares.
    - The family is an assumption. Check the spread before you trust the standard errors.

    The last layer of a [neural network](networks.py) is a GLM. [Gradient boosting](boosting.py) fits its
    trees to the same errors, $y - h$.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                r"A Poisson regression has $\theta_1 = 0.2$, and predicts 3 visits. What does it "
                r"predict when $x$ is 5 higher?",
                3 * np.exp(0.2 * 5),
                r"The score rises by $0.2 \times 5 = 1$, which multiplies the mean by $e$: "
                r"$3e = 8.15$.",
                within=0.06,
                name="poisson_factor",
            ),
            number_question(
                r"For the Bernoulli family, $a(\eta) = \log(1 + e^\eta)$. What is the variance of "
                r"$y$ at $\eta = 0$?",
                BERNOULLI.variance(np.zeros(1))[0],
                r"The slope $a'$ is the sigmoid $h$, and $a'' = h(1 - h)$. At $\eta = 0$, "
                r"$h = \tfrac12$, so it is $0.25$.",
                name="bernoulli_variance",
            ),
            choice_question(
                "You want to predict how many bicycles cross a bridge in a minute. Which family "
                "do you try first?",
                {
                    "Gaussian.": (
                        "It would expect negative counts at night, and the same spread at every "
                        "hour."
                    ),
                    "Poisson.": (
                        "The output is a count with no fixed upper limit. Check its dispersion "
                        "afterwards."
                    ),
                    "Categorical.": (
                        "It would treat 7 and 8 as unrelated classes, and could never predict a "
                        "count that it has not seen."
                    ),
                },
                "Poisson.",
                name="choose_family",
            ),
            derivation(
                r"**Show** that the geometric distribution, $p(y; \phi) = (1 - \phi)^{y-1}\phi$ for "
                r"$y = 1, 2, \dots$, is an exponential family. Then find its mean from $a(\eta)$.",
                r"""
                Write it as the exponential of its logarithm, and collect the terms that contain $y$:

                $$
                p = \exp\Big(y \log(1 - \phi) - \log\frac{1 - \phi}{\phi}\Big)
                $$

                So $T(y) = y$, $b(y) = 1$ and $\eta = \log(1 - \phi)$. Then $\phi = 1 - e^\eta$, and

                $$
                a(\eta) = \log\frac{1 - \phi}{\phi} = \eta - \log(1 - e^\eta)
                $$

                The mean is $a'(\eta) = 1 + e^\eta/(1 - e^\eta) = 1/(1 - e^\eta)$, which is $1/\phi$.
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
def misconceptions(doubt, opening, solver):
    mo.vstack(
        [
            misconception(
                "A linear model's predictions lie on a straight line.",
                "Only its score does. The response function turns the score into the mean, which can be a curve.",
                opening,
                family="categorical",
            ),
            misconception(
                "On a convex cost, a full Newton step always helps.",
                "Far from the fit, the quadratic is a poor model of the cost, and the step must be made "
                "shorter.",
                solver,
                start_0=-2,
                step=0,
            ),
            misconception(
                "If the output is a count, it is Poisson.",
                "These counts vary several times as much as Poisson counts, so the model's intervals "
                "are far too narrow.",
                doubt,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Nelder and Wedderburn, *Generalized Linear Models* (1972).
    - Robert Wedderburn, *Quasi-likelihood Functions, Generalized Linear Models, and the
      Gauss–Newton Method* (1974).
    - McCullagh and Nelder, *Generalized Linear Models*, second edition (1989).
    - The visits are every tenth record of the RAND Health Insurance Experiment, as used by Cameron
      and Trivedi in *Microeconometrics* (2005).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
