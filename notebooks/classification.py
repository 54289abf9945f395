import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Linear classifiers")

with app.setup:
    import altair as alt
    import marimo as mo
    import numpy as np

    from mllib import GLM, LogisticRegression, viz
    from mllib.course.classification import experiments, pictures, practice, verdicts
    from mllib.course.common.stepping import up_to
    from mllib.lesson import (
        DataPicker,
        Follow,
        Page,
        Presets,
        choice_question,
        derivation,
        derive,
        misconception,
        number_question,
        practice_questions,
        steps,
    )
    from mllib.linear.newton import Objective, newton_step
    from mllib.linear.perceptron import perceptron_pass
    from mllib.numerics.descent import descent_step
    from mllib.numerics.special import sigmoid, softmax
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.contours import contour_lines
    from mllib.viz.magnitudes import scientific, signed
    from mllib.viz.strokes import xy

    LONG_RUN = [*range(10), *range(10, 100, 5), *range(100, 301, 25)]
    MISTAKES = 150  # that are shown one by one
    LOSSES = {"0–1": viz.INK, "Logistic": viz.BLUE, "Hinge": viz.GREEN, "Exponential": viz.ORANGE}


@app.cell
def heading():
    page = Page(
        "classification",
        "Where should the line between two classes go, and how sure should we be? Drag it, then "
        "press play.",
        title="Linear classifiers",
        part="Linear models",
        summary="Turn a score into a probability, and a line into a decision.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    step = page.slider("step", "Steps of descent", range(61), 0, fps=8)
    angle = page.slider("angle", "Your line's angle", range(-180, 181, 2), -76, show="{}°")
    offset = page.slider("offset", "Its offset", steps(-5, 5, 0.1), 1)
    steepness = page.slider("steepness", "Its steepness", steps(0.1, 3, 0.1), 0.8)
    spread = page.slider("spread", "Spread of the classes", steps(1, 3, 0.1), 2.4)
    seed = page.seed("seed")
    edits = page.points("edits", resets=["seed"])
    _along = "px * cos(control.angle * PI / 180) + py * sin(control.angle * PI / 180)"
    opening = page.figure(
        "opening",
        [
            viz.plane(
                viz.image("surface", viz.SHADING, smooth=True),
                viz.unbounded(
                    viz.lines("lines", {"Yours": viz.GREY, "z = 0": viz.INK}, dashed=["Yours"])
                ),
                viz.points(),
                title="Drag the line to slide, elsewhere to turn",
                gestures=[
                    viz.Edit("edits"),
                    viz.Drag(
                        {"offset": _along, "step": "0"}, f"abs({_along} - control.offset) < 1"
                    ),
                    viz.Drag({"angle": "atan2(py, px) * 180 / PI", "step": "0"}, f"{_along} > 0"),
                    viz.Drag({"angle": "atan2(-py, -px) * 180 / PI", "step": "0"}),
                ],
                heights=(220, 310),
            ),
            pictures.logit_panel(
                viz.segments("misses", {"Error, h − y": viz.FAINT}),
                viz.lines("sigmoid", {"σ(z)": viz.INK}),
                data="labels",
                y=Axis("Probability of class 1", (-0.04, 1.04), room=46),
                title="From score to probability",
            ),
            pictures.logit_panel(
                viz.unbounded(
                    viz.lines(
                        "losses", {"If y = 0": viz.BLUE, "If y = 1": viz.ORANGE}, strokeWidth=1.3
                    )
                ),
                data="paid",
                y=Axis("Loss", room=44, name="loss"),
                title="Each point's loss",
            ),
        ],
        controls=[step, angle, offset, steepness],
        more=[spread, seed, edits],
        description=(
            "A movable line between two classes, with each point's score turned into a "
            "probability and then into a loss."
        ),
        source=[experiments.logit, experiments.log_loss, sigmoid, Objective.gradient, descent_step],
        sklearn="""
            import numpy as np
            from sklearn.linear_model import LogisticRegression

            # Version 1.10 replaced C by alpha = 1/C.
            penalty = {"alpha": 0} if hasattr(LogisticRegression(), "alpha") else {"C": np.inf}
            LogisticRegression(**penalty).fit(X, y).predict_proba(X)
        """,
    )
    opening
    return angle, edits, offset, opening, seed, spread, steepness, step


@app.cell
def opening_fit(angle, edits, offset, opening, seed, spread, steepness):
    with opening.showing_errors():
        X, y = data = experiments.two_groups(50, spread.value, seed.value, edits.value, reach=10)
        yours = experiments.line_parameters(angle.value, offset.value, steepness.value)
        model = LogisticRegression(
            C=np.inf, solver="gd", learning_rate=0.3, max_iter=60, tol=0, on_divergence="keep"
        ).fit(X, y, intercept_init=yours[0], coef_init=yours[1:])
    return X, data, model, y, yours


@app.cell
def opening_draw(X, data, model, opening, step, y, yours):
    @opening.live
    def _():
        path, t = model.path_, step.value
        scores = experiments.logit(path.theta, X)
        z = scores[:, t]
        right = (
            f"gets **{((z > 0) == y).sum()} of {len(y)}** right, at a cost of **J = "
            f"{path.cost[t]:.3f}**"
        )
        sizes = "A point with a larger error is drawn larger."
        return Frame(
            f"At step {t} the line {right}; yours had {path.cost[0]:.3f}. {sizes}"
            if t
            else f"Your line {right}. {sizes} "
            f"Starting from here, 60 steps of descent reach J = {path.cost[-1]:.3f}.",
            surface=pictures.sigmoid_shading(path.theta[t], data),
            lines=pictures.boundary_rows({"Yours": yours, "z = 0": path.theta[t]}, data),
            **viz.scatter(data, size=30 + 130 * abs(sigmoid(z) - y)),
            **pictures.logit_entries(scores, t, y),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "turn a linear score into a probability, with the sigmoid or with softmax",
            "derive the loss and the gradient of logistic and softmax regression",
            "take a step of the perceptron and of Newton's method by hand",
            "explain why linearly separable data needs a penalty",
        ],
        needs=[
            "[gradient descent](regression.py#descent) and [maximum likelihood](regression.py#squares)",
            "logarithms and the chain rule",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    In **classification**, the output $y$ is a class. Here it is 0 or 1: for example, an email is spam
    or it is not. As in [linear regression](regression.py#opening), each point gets a linear **score**,
    $z = \theta^\top x = \theta_0 + \theta_1x_1 + \theta_2x_2$, where $x_0 = 1$. It is zero on a straight line,
    the **decision boundary**. It is positive on the side of class 1, and negative on the other side.

    **Logistic regression** turns the score into a probability with the **sigmoid** function $\sigma$
    ("sigma"). This S-shaped function maps every number to a value between 0 and 1:

    <!-- formula: Logistic regression | 逻辑回归 -->
    $$
    h(x) = \sigma(z) = \frac1{1 + e^{-z}}, \quad z = \theta^\top x
    $$

    - **Hypothesis.** $h(x)$ is the probability that $y = 1$. Solving for the score gives
      $z = \log\frac{h}{1 - h}$, so it is also called the **logit**, or log-odds.
    - **Loss.** Each label follows a **Bernoulli distribution**: it is 1 with probability $h$, and 0
      with probability $1 - h$. The **logistic loss** is minus the logarithm of the probability of the
      true label. A prediction that is confident and wrong has a very large loss.
    - **Optimiser.** Gradient descent on the mean loss $J$, with step size $\alpha$.

    <!-- formula: Logistic loss | 对数损失；二元交叉熵 -->
    $$
    \text{loss} = -y\log h - (1 - y)\log(1 - h)
    $$
    """)


@app.cell(hide_code=True)
def likelihood_derivation():
    derive(
        "From the Bernoulli likelihood to the logistic loss",
        "Write $h_i$ for $h(x_i)$. We assume that the $n$ labels are independent, given their inputs.",
        (
            r"p(y_i \mid x_i; \theta) = h_i^{y_i} (1 - h_i)^{1 - y_i}",
            "One formula covers both labels. It is $h_i$ if $y_i = 1$, and $1 - h_i$ if $y_i = 0$.",
        ),
        (
            r"L(\theta) = \prod_{i=1}^n h_i^{y_i} (1 - h_i)^{1 - y_i}",
            "The likelihood is the probability of all the labels. Independent probabilities multiply.",
        ),
        (
            r"\log L(\theta) = \sum_{i=1}^n \log\big(h_i^{y_i} (1 - h_i)^{1 - y_i}\big)",
            "The logarithm of a product is the sum of the logarithms.",
        ),
        (
            r"= \sum_{i=1}^n \big(y_i \log h_i + (1 - y_i) \log(1 - h_i)\big)",
            r"Use that rule again, and $\log a^b = b \log a$.",
        ),
        (
            r"= -n\,J(\theta)",
            "Each term is the negative of a loss, and $J$ is the mean loss. So the largest likelihood is at the lowest cost.",
        ),
    )


@app.cell(hide_code=True)
def update_text():
    mo.md(r"""
    ## The gradient

    The update has the same form as the [LMS rule](regression.py#descent) of linear regression. Only
    $h$ has changed. Each example counts in proportion to its error, $h - y$. The lesson on
    [generalised linear models](glm.py#gradient) explains why the two rules are the same.

    <!-- formula: Logistic regression update | 逻辑回归的更新规则 -->
    $$
    \theta \leftarrow \theta - \alpha \cdot \tfrac1n \textstyle\sum_i \big(h(x_i) - y_i\big)\,x_i
    $$
    """)


@app.cell(hide_code=True)
def sigmoid_derivation():
    derive(
        "The derivative of the sigmoid",
        r"The gradient needs $\sigma'(z)$. Some books write $g$ for $\sigma$.",
        (
            r"\sigma'(z) = \frac{d}{dz} (1 + e^{-z})^{-1}",
            "Write the fraction as a power.",
        ),
        (
            r"= -(1 + e^{-z})^{-2} \cdot (-e^{-z})",
            "Use the chain rule. The derivative of $1 + e^{-z}$ is $-e^{-z}$.",
        ),
        (
            r"= \frac1{1 + e^{-z}} \cdot \frac{e^{-z}}{1 + e^{-z}}",
            "The two minus signs cancel. Split the result into two fractions.",
        ),
        (
            r"= \frac1{1 + e^{-z}} \cdot \Big(1 - \frac1{1 + e^{-z}}\Big)",
            "In the second numerator, write $e^{-z}$ as $(1 + e^{-z}) - 1$.",
        ),
        (
            r"= \sigma(z)\,\big(1 - \sigma(z)\big)",
            r"Each fraction is $\sigma(z)$.",
        ),
    )


@app.cell(hide_code=True)
def gradient_derivation():
    derive(
        "The gradient of the logistic loss",
        r"The loss of example $i$ depends on $\theta_j$ through $z_i = \theta^\top x_i$ and $h_i = \sigma(z_i)$.",
        (
            r"\frac{\partial\,\text{loss}_i}{\partial h_i} = -\frac{y_i}{h_i} + \frac{1 - y_i}{1 - h_i}",
            r"The derivative of $\log h$ is $1/h$, and that of $\log(1 - h)$ is $-1/(1 - h)$.",
        ),
        (
            r"\frac{\partial\,\text{loss}_i}{\partial z_i} = \Big(-\frac{y_i}{h_i} + \frac{1 - y_i}{1 - h_i}\Big)\, h_i (1 - h_i)",
            r"Use the chain rule: multiply by $\sigma'(z_i) = h_i(1 - h_i)$.",
        ),
        (
            r"= -y_i (1 - h_i) + (1 - y_i)\, h_i",
            "Multiply out. The first fraction loses its $h_i$, and the second its $1 - h_i$.",
        ),
        (
            "= -y_i + y_i h_i + h_i - y_i h_i",
            "Remove the brackets.",
        ),
        (
            "= h_i - y_i",
            "The two terms $y_i h_i$ cancel.",
        ),
        (
            r"\frac{\partial\,\text{loss}_i}{\partial \theta_j} = (h_i - y_i)\, x_{ij}",
            r"Use the chain rule again. The only term of $z_i$ that contains $\theta_j$ is $\theta_j x_{ij}$.",
        ),
        (
            r"\nabla J(\theta) = \frac1n \sum_{i=1}^n (h_i - y_i)\, x_i",
            "Take the mean over the examples, and collect all $j$ in one vector.",
        ),
    )


@app.cell(hide_code=True)
def perceptron_text():
    mo.md(r"""
    ## The perceptron

    The **perceptron** is older and simpler. Its $h$ is 1 if $z > 0$, and 0 if $z < 0$. A score of
    exactly 0 counts as a mistake. It visits the points one by one, and makes this update for each:

    <!-- formula: Perceptron rule | 感知机更新规则 -->
    $$
    \theta \leftarrow \theta - \big(h(x_i) - y_i\big)\,x_i
    $$

    If the prediction is right, nothing changes. After a mistake, it adds $x_i$ to $\theta$ for class 1,
    or subtracts $x_i$ for class 0. Here $x_1$ and $x_2$ are measured from the middle of the picture.

    Data is **linearly separable** if some line gets every point right. The perceptron is then certain
    to stop, at the first such line that it finds. Otherwise it never stops. In both cases it predicts
    only a class, and no probability.
    """)


@app.cell
def perceptron_figure(page):
    mistake = page.slider(
        "mistake",
        "Mistakes made",
        [*range(MISTAKES + 1), None],
        3,
        show=lambda at: "end" if at is None else str(at),
        fps=3,
    )
    taught = DataPicker(
        page,
        "taught",
        shape="diagonal",
        shapes=["diagonal", "wave", "moons", "quadrants"],
        n=30,
        noise=0,
        sizes=[0, 10, 20, 30, 50, 80],
    )
    _diagonal = {"taught_shape": "diagonal", "taught_n": 30, "mistake": 0}
    _labels = {
        "Clean": _diagonal | {"taught_noise": 0},
        "10% flipped": _diagonal | {"taught_noise": 0.1},
    }
    perceptron = page.figure(
        "perceptron",
        [
            viz.plane(
                viz.image(
                    "surface",
                    viz.Key("Predicts 0", viz.BLUE, "area"),
                    viz.Key("Predicts 1", viz.ORANGE, "area"),
                ),
                viz.unbounded(
                    viz.lines("lines", {"Before": viz.GREY, "Now": viz.INK}, dashed=["Before"])
                ),
                viz.points(size=55),
                viz.dots("next", {"Next mistake": viz.INK}, shape="ring", size=300),
                title="The boundary: points can be dragged",
                gestures=[taught.gesture],
                heights=(220, 300),
            ),
            Panel(
                viz.lines("wrong", {"Points wrong": viz.PURPLE}, strokeWidth=1.6),
                viz.dots("now", {"Now": viz.INK}, size=100, clip=False),
                x=Axis("Mistakes made", (0, 100), format="d", name="made"),
                y=Axis("Share of points wrong", (0, 1), format=".0%"),
                title="A correction can make things worse",
                aspect=1.6,
                gestures=[viz.Drag({"mistake": "px"})],
            ),
        ],
        controls=[mistake, Presets("Labels", _labels)],
        more=[taught.controls],
        description=(
            "The perceptron's boundary jumps after each mistake, beside the share of points that "
            "it gets wrong."
        ),
        source=[perceptron_pass, experiments.run_perceptron],
        sklearn="""
            from sklearn.linear_model import Perceptron

            Perceptron(tol=None, max_iter=100).fit(X, y)
        """,
    )
    perceptron
    return mistake, perceptron, taught


@app.cell
def perceptron_draw(mistake, perceptron, taught):
    @perceptron.live
    def _():
        shown, sample = taught.dataset, experiments.centred(taught.dataset)
        run, n = experiments.run_perceptron(sample, MISTAKES), len(sample.X)

        last = len(run.theta) - 1
        t = last if mistake.value is None else min(mistake.value, last)
        before, now = experiments.in_own_units(run.theta[[max(t - 1, 0), t]], shown)
        state = (
            f"After mistake {t:,} the perceptron gets **{run.wrong[t]} of {n}** wrong."
            if t
            else "It starts at θ = 0, where every score is 0 and counts as wrong."
        )
        return Frame(
            f"{state} {verdicts.perceptron(run, sample)}",
            available={"mistake": up_to(mistake.setting.values, last)},
            surface=pictures.side_shading(now, shown),
            lines=pictures.boundary_rows({"Before": before, "Now": now}, shown),
            next=xy(shown.X[run.row[t : t + 1]]),
            wrong=viz.curves(np.arange(len(run.wrong)), {"Points wrong": run.wrong / n}),
            now={"x": t, "y": run.wrong[t] / n},
            made=Axis("Mistakes made", (0, 25 * np.ceil(last / 25))),
            **viz.scatter(shown),
        )

    return


@app.cell(hide_code=True)
def newton_text():
    mo.md(r"""
    ## Newton's method

    Logistic regression has no [normal equation](regression.py#normal) to solve. But near any $\theta$,
    its cost is close to a quadratic function. **Newton's method** moves to the minimum of that
    quadratic, and repeats. It uses the gradient $\nabla J$ and the **Hessian** $H$, which is the matrix
    of second derivatives:

    <!-- formula: Newton's method | 牛顿法 -->
    $$
    \begin{gathered}
    \theta \leftarrow \theta - H^{-1}\nabla J \\
    H = \tfrac1n \textstyle\sum_i h_i(1 - h_i)\,x_ix_i^\top
    \end{gathered}
    $$

    **Fisher scoring** replaces $H$ by its expected value over the labels. This $H$ does not contain the
    labels, so the two methods are the same here.
    """)


@app.cell(hide_code=True)
def newton_derivation():
    derive(
        "Newton's step from a quadratic model",
        r"Let $g$ and $H$ be the gradient and the Hessian at the current $\theta$. We look for the best step, $\hat\Delta$.",
        (
            r"J(\theta + \Delta) \approx J(\theta) + g^\top \Delta + \tfrac12 \Delta^\top H \Delta",
            r"This is the Taylor expansion to second order, for a small step $\Delta$. Call the right side $Q(\Delta)$.",
        ),
        (
            r"\nabla_\Delta\, Q(\Delta) = g + H\Delta",
            r"$J(\theta)$ is a constant. Use $\nabla_\Delta\, g^\top\Delta = g$, and $\nabla_\Delta\, \Delta^\top "
            r"H\Delta = 2H\Delta$ for a symmetric $H$.",
        ),
        (
            r"g + H\hat\Delta = 0",
            "Set the gradient to zero. This gives the minimum of $Q$ if $H$ is positive definite.",
        ),
        (
            r"\hat\Delta = -H^{-1} g",
            "Subtract $g$, and multiply by the inverse of $H$.",
        ),
        (
            r"\theta \leftarrow \theta - H^{-1} g",
            r"Take that step. With one parameter, this is $\theta - J'(\theta)/J''(\theta)$.",
        ),
    )


@app.cell(hide_code=True)
def hessian_derivation():
    derive(
        "The Hessian of logistic regression, and why the cost is convex",
        r"Entry $(j, k)$ of $H$ is the derivative, in $\theta_k$, of entry $j$ of the gradient.",
        (
            r"H_{jk} = \frac{\partial}{\partial \theta_k} \frac1n \sum_{i=1}^n (h_i - y_i)\, x_{ij}",
            "Start from the gradient above.",
        ),
        (
            r"= \frac1n \sum_{i=1}^n \frac{\partial h_i}{\partial \theta_k}\, x_{ij}",
            r"Only $h_i$ depends on $\theta$.",
        ),
        (
            r"= \frac1n \sum_{i=1}^n h_i (1 - h_i)\, x_{ik}\, x_{ij}",
            r"Use the chain rule, with $\sigma'(z_i) = h_i(1 - h_i)$ and $\partial z_i/\partial\theta_k = x_{ik}$.",
        ),
        (
            r"H = \frac1n \sum_{i=1}^n h_i (1 - h_i)\, x_i x_i^\top",
            r"The matrix $x_i x_i^\top$ has $x_{ij} x_{ik}$ as its entry $(j, k)$.",
        ),
        (
            r"v^\top H v = \frac1n \sum_{i=1}^n h_i (1 - h_i)\, (v^\top x_i)^2",
            r"This is the second derivative of $J$ along any vector $v$. Note that $x_i^\top v = v^\top x_i$.",
        ),
        (
            r"\ge 0",
            "No factor is negative. So $H$ is positive semi-definite, and $J$ is convex: every local minimum is a"
            " global minimum.",
        ),
    )


@app.cell(hide_code=True)
def race_text():
    mo.md(r"""
    Newton's method needs fewer steps than gradient descent, but each step is more work. With $d$
    features, a gradient takes about $nd$ operations, and a Hessian about $nd^2$. Below, each method runs
    until it reaches the target: a cost within 0.0001 of the minimum. Descent uses the largest step size
    that can never pass the lowest point in its direction.

    The first two charts show only two features. In the first chart, any other features are 0. In the
    second, the other weights are fixed at Newton's final values.

    Then try separable points. They have no best $\theta$: when a line separates them, a longer $\theta$
    always has a lower cost. To draw your own points, choose "Draw my own" and click in the first chart.
    "The pointer", under "More settings", chooses their class.
    """)


@app.cell
def newton_figure(page):
    race_step = page.slider("race_step", "Step", LONG_RUN, 5, fps=3)
    race_d = page.slider("race_d", "Features, d", [2, 5, 10, 20, 30, 50], 2)
    race_rho = page.slider("race_rho", "Their correlation", steps(0, 0.9, 0.1), 0.8)
    race_n = page.slider("race_n", "Points, n", [0, 20, 50, 100, 200, 500], 500)
    race_separable = page.switch("race_separable", "Make them separable")
    race_seed = page.seed("race_seed")
    _tools = {"moves a point": None, "adds class 0": 0, "adds class 1": 1}
    race_tool = page.menu("race_tool", "The pointer", _tools, None)
    race_edits = page.points("race_edits", resets=["race_n", "race_separable", "race_seed"])
    _points = {
        "Overlapping": {"race_n": 500, "race_separable": False, "race_tool": None},
        "Separable": {"race_n": 500, "race_separable": True, "race_tool": None},
        "Draw my own": {"race_n": 0, "race_tool": 0},
    }

    def _alone():
        settings = race_d, race_rho, race_seed, race_n, race_separable, race_edits
        return viz.scatter(experiments.correlated(*(control.value for control in settings)))

    def _progress(name, title, x_title):
        return Panel(
            viz.rule("finish", "y", "Target"),
            viz.lines(f"by_{name}", pictures.METHODS, pin=True),
            viz.dots(f"now_{name}", pictures.METHODS, size=90),
            x=Axis(
                x_title,
                (0.9, 1.1 * experiments.RACE_STEPS),
                log=True,
                ticks=[1, 3, 10, 30, 100, 300],
            ),
            y=Axis("J minus its minimum", pictures.GAPS, log=True, room=60),
            title=title,
            aspect=2.4,
            heights=(150, 170),
        )

    newton = page.figure(
        "newton",
        [
            viz.plane(
                viz.points(size=50),
                viz.unbounded(viz.lines("lines", pictures.METHODS, dashed=["Newton"])),
                title="The two boundaries",
                gestures=[viz.Edit("race_edits", adds="race_tool", alone=_alone)],
                heights=(170, 240),
            ),
            Panel(
                contour_lines("rings", "Equal cost"),
                viz.lines("paths", pictures.METHODS, dots=True),
                x=Axis("Weight θ₁", name="first"),
                y=Axis("Weight θ₂", room=44, name="second"),
                title="A slice through the cost",
                aspect=1,
                exact=True,
                heights=(170, 240),
            ),
        ],
        [
            _progress("step", "Counting steps", "Steps"),
            _progress("work", "Counting arithmetic", "Work, in steps of descent"),
        ],
        controls=[race_step, race_d, race_rho, Presets("Points", _points)],
        more=[race_tool, race_n, race_separable, race_seed, race_edits],
        description=(
            "Newton's method and gradient descent on the same points: their boundaries, weights, "
            "steps and arithmetic."
        ),
        source=[
            newton_step,
            Objective.hessian,
            experiments.descent_work,
            experiments.newton_work,
        ],
        sklearn="""
            import numpy as np
            from sklearn.linear_model import LogisticRegression

            # Version 1.10 replaced C by alpha = 1/C.
            penalty = {"alpha": 0} if hasattr(LogisticRegression(), "alpha") else {"C": np.inf}
            LogisticRegression(**penalty, solver="newton-cholesky").fit(X, y).n_iter_
        """,
    )
    newton
    return (
        newton,
        race_d,
        race_edits,
        race_n,
        race_rho,
        race_seed,
        race_separable,
        race_step,
        race_tool,
    )


@app.cell
def newton_draw(
    newton,
    race_d,
    race_edits,
    race_n,
    race_rho,
    race_seed,
    race_separable,
    race_step,
    race_tool,
):
    race_tool  # it changes no number, but a frame must answer every control of its figure

    @newton.live
    def _():
        settings = race_d, race_rho, race_seed, race_n, race_separable, race_edits
        sample = experiments.correlated(*(control.value for control in settings))

        def frame(race):
            last = max(len(race.descent.gap), len(race.newton.gap)) - 1
            return Frame(
                verdicts.race(race),
                available={"race_step": up_to(LONG_RUN, last)},
                finish={"y": experiments.FINISH},
                **pictures.race_entries(race, sample, race_step.value),
            )

        return Follow(frame, experiments.race(sample))


@app.cell(hide_code=True)
def softmax_text():
    mo.md(r"""
    ## Softmax regression

    With $K$ classes, each class $k$ has its own parameters $\theta_k$ and its own score,
    $z_k = \theta_k^\top x$. **Softmax** turns the scores into probabilities. The exponential makes them
    positive, and the division makes them add up to one:

    <!-- formula: Softmax | Softmax 函数 -->
    $$
    p_k = P(y = k \mid x) = \frac{e^{z_k}}{\sum_{j=1}^K e^{z_j}}
    $$

    The loss is again minus the logarithm of the true class's probability. It is called the
    **cross-entropy**. Its gradient is again an error times the input. The indicator
    $\mathbf{1}\{y = k\}$ is 1 if the true class is $k$, and 0 otherwise.

    <!-- formula: Cross-entropy and its gradient | 交叉熵及其梯度 -->
    $$
    \begin{gathered}
    \text{loss} = -\log p_y \\
    \nabla_{\theta_k} \text{loss} = \big(p_k - \mathbf{1}\{y = k\}\big)\, x
    \end{gathered}
    $$
    """)


@app.cell(hide_code=True)
def softmax_derivation():
    derive(
        "The gradient of softmax regression",
        r"Take one example $x$ whose true class is $y$. We differentiate its loss in one score $z_k$, and then in $\theta_k$.",
        (
            r"\text{loss} = -\log \frac{e^{z_y}}{\sum_j e^{z_j}}",
            r"Put softmax into $-\log p_y$.",
        ),
        (
            r"= -z_y + \log \sum_j e^{z_j}",
            r"Use $\log(a/b) = \log a - \log b$, and $\log e^{z_y} = z_y$. Next, differentiate each of the two terms.",
        ),
        (
            r"\frac{\partial z_y}{\partial z_k} = \mathbf{1}\{y = k\}",
            "The first term: $z_y$ is $z_k$ itself if $y = k$. Otherwise it does not depend on $z_k$.",
        ),
        (
            r"\frac{\partial}{\partial z_k} \log \sum_j e^{z_j} = \frac1{\sum_j e^{z_j}} \cdot "
            r"\frac{\partial}{\partial z_k} \sum_j e^{z_j}",
            r"The second term: use the chain rule. The derivative of $\log u$ is $1/u$.",
        ),
        (
            r"= \frac{e^{z_k}}{\sum_j e^{z_j}}",
            "Only one term of the sum contains $z_k$. It is $e^{z_k}$, which is its own derivative.",
        ),
        (
            "= p_k",
            "This is softmax again.",
        ),
        (
            r"\frac{\partial\,\text{loss}}{\partial z_k} = p_k - \mathbf{1}\{y = k\}",
            "Subtract the first result from the second.",
        ),
        (
            r"\nabla_{\theta_k} \text{loss} = \frac{\partial\,\text{loss}}{\partial z_k}\, \nabla_{\theta_k} z_k",
            r"Use the chain rule. No other score depends on $\theta_k$.",
        ),
        (
            r"= \big(p_k - \mathbf{1}\{y = k\}\big)\, x",
            r"The gradient of $\theta_k^\top x$ is $x$. Descent raises the score of the true class, and lowers all the others.",
        ),
    )


@app.cell(hide_code=True)
def two_classes_derivation():
    derive(
        "Softmax with two classes is logistic regression",
        "Let the two classes have the scores $z_1$ and $z_2$.",
        (
            r"p_1 = \frac{e^{z_1}}{e^{z_1} + e^{z_2}}",
            "This is softmax with $K = 2$.",
        ),
        (
            r"= \frac1{1 + e^{-(z_1 - z_2)}}",
            "Divide the numerator and the denominator by $e^{z_1}$.",
        ),
        (
            r"= \sigma\big((\theta_1 - \theta_2)^\top x\big)",
            r"This is logistic regression with $\theta = \theta_1 - \theta_2$. Only the difference between the scores matters.",
        ),
    )


@app.cell(hide_code=True)
def borders_text():
    mo.md(r"""
    Two classes are equally probable where their scores are equal, so every boundary is straight. The
    figure also adds a [ridge penalty](regression.py#curve), $\tfrac12\lambda\lVert\theta\rVert^2$, to
    $J$. Here $\lVert\theta\rVert^2$ is the sum of the squared weights, without the intercepts. The next
    section shows why a penalty is needed.
    """)


@app.cell
def softmax_figure(page):
    _sets = {"Penguins": "penguins"} | {f"{k} blobs": f"blobs{k}" for k in range(2, 7)}
    classes_data = page.menu("classes_data", "Data", _sets, "penguins")
    classes_penalty = page.slider(
        "classes_penalty", "Penalty, λ", [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10], 0.03
    )
    query = page.points("query", "Put the query back", resets=["classes_data"])
    _names = Axis(labels=["a"], name="names", room=72)
    _bars = (
        alt.Chart(alt.NamedData("frame:chances"))
        .mark_rect(clip=True, fill=alt.expr(f"{list(viz.COLOURS)}[datum.label]"))
        .encode(x="x:Q", y="y:Q", x2="x2", y2="y2")
    )
    classes = page.figure(
        "classes",
        [
            viz.plane(
                viz.image(
                    "surface", viz.Key("Most probable class (faint: unsure)", viz.GREY, "ramp")
                ),
                viz.points(size=24),
                viz.dots("query", {"Query": viz.INK}, shape="ring", size=260, strokeWidth=3),
                title="Drag the ring",
                gestures=[viz.Edit("query", "query")],
                heights=(220, 310),
            ),
            Panel(
                viz.Layer([_bars]),
                x=Axis("Probability", (0, 1), format=".0%"),
                y=_names,
                title="At the query",
                aspect=0.9,
            ),
            viz.Listing("working", "The calculation", height=200, aspect=1.1),
        ],
        controls=[classes_data, classes_penalty, query],
        description=(
            "Softmax regression divides the plane with straight borders, and gives each class a "
            "probability at a movable query."
        ),
        source=[softmax, experiments.gap_to_logistic],
        sklearn="""
            from sklearn.linear_model import LogisticRegression

            alpha = 0.03 * len(X)  # λn
            # Version 1.10 replaced C by alpha = 1/C.
            penalty = {"alpha": alpha} if hasattr(LogisticRegression(), "alpha") else {"C": 1 / alpha}
            LogisticRegression(**penalty).fit(X, y).predict_proba(X)
        """,
    )
    classes
    return classes, classes_data, classes_penalty, query


@app.cell
def softmax_fit(classes, classes_data, classes_penalty):
    with classes.showing_errors():
        classes_sample = experiments.many_classes(classes_data.value)
        softmax_model = GLM(family="categorical", alpha=classes_penalty.value, tol=1e-8)
        softmax_model.fit(*classes_sample)
    return classes_sample, softmax_model


@app.cell
def softmax_draw(classes, classes_sample, query, softmax_model):
    @classes.live
    def _():
        X, y = sample = classes_sample
        at = query.value.move([sample.bounds @ [0.56, 0.44]])[:1]
        z, names = softmax_model.intercept_ + softmax_model.coef_ @ at[0], sample.class_names
        p, right = softmax(z), (softmax_model.predict(X).argmax(axis=1) == y).mean()
        chance = f"{p.max():.1%}" if p.max() < 0.999 else "over 99.9%"
        says = (
            f"At the ring, **{names[p.argmax()]}** has the highest score, and a probability of "
            f"**{chance}**. The model gets {right:.1%} of its {len(y)} training points right."
        )
        if len(names) == 2:
            gap = scientific(experiments.gap_to_logistic(softmax_model, sample))
            says += f" Logistic regression's probabilities differ from these by **{gap}** at most."
        return Frame(
            says,
            surface=viz.shading(viz.on_grid(softmax_model.predict, sample.bounds), sample),
            query=xy(at),
            chances=viz.bars(
                p, label=np.arange(len(p)), series=names, tip=[f"{share:.1%}" for share in p]
            ),
            names=Axis(labels=names),
            working={
                "Class": names,
                "Score, z": z.round(2),
                "exp(z)": np.exp(z).round(2),
                "Probability": p.round(3),
                "lit": p == p.max(),
            },
            **viz.scatter(sample),
        )

    return


@app.cell(hide_code=True)
def separable_text():
    mo.md(r"""
    ## Going further

    ### Separable data needs a penalty

    Suppose that a line separates the classes. Doubling $\theta$ keeps the same line, and makes every
    prediction more confident. The loss falls each time, so there is no best $\theta$. Its length
    $\lVert\theta\rVert$ grows without limit, and the sigmoid becomes a step.

    The ridge penalty, also called the **L2 penalty**, gives large weights a cost, so the growth stops.
    Drag one point into the middle of the other class, and it also stops without a penalty.
    """)


@app.cell
def separable_figure(page):
    easy_step = page.slider("easy_step", "Steps of descent", LONG_RUN[1:], 300, fps=8)
    easy_penalty = page.slider(
        "easy_penalty", "Penalty, λ", [0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1], 0.1
    )
    easy_edits = page.points("easy_edits")
    _runs = {"No penalty": viz.PURPLE, "With the penalty": viz.GREEN}
    separable = page.figure(
        "separable",
        [
            *(
                viz.plane(
                    viz.image(name, viz.SHADING, smooth=True),
                    viz.points(),
                    title=title,
                    gestures=[viz.Edit("easy_edits")],
                    heights=(190, 260),
                )
                for name, title in zip(["free", "held"], _runs, strict=True)
            ),
            Panel(
                viz.rule("now", "x", "Now"),
                viz.lines("lengths", _runs, pin=True),
                x=Axis("Steps of descent", (1, 300), log=True),
                y=Axis("Length of the weights, ‖θ‖", (0, 3), room=44, name="length"),
                title="How large θ has grown",
                aspect=1.1,
                heights=(190, 260),
                gestures=[viz.Drag({"easy_step": "px"})],
            ),
        ],
        controls=[easy_step, easy_penalty, easy_edits],
        description=(
            "On separable points the weights keep growing without a penalty, and stop growing with "
            "one."
        ),
        source=[Objective.cost, experiments.descend],
        sklearn="""
            from sklearn.linear_model import LogisticRegression

            alpha = 0.1 * len(X)  # λn
            # Version 1.10 replaced C by alpha = 1/C.
            penalty = {"alpha": alpha} if hasattr(LogisticRegression(), "alpha") else {"C": 1 / alpha}
            LogisticRegression(**penalty).fit(X, y)
        """,
    )
    separable
    return easy_edits, easy_penalty, easy_step, separable


@app.cell
def separable_draw(easy_edits, easy_penalty, easy_step, separable):
    @separable.live
    def _():
        sample, t = experiments.two_groups(40, 0.9, 0, easy_edits.value), easy_step.value
        free = experiments.descend(sample, (0, 0, 0), 0.5, 300)
        held = experiments.descend(sample, (0, 0, 0), 0.5, 300, easy_penalty.value)

        paths = {"No penalty": free, "With the penalty": held}
        lengths = {name: np.linalg.norm(path.coef, axis=1) for name, path in paths.items()}
        verdict = (
            "A line separates these points, so without a penalty it **will never stop growing**."
            if experiments.is_separable(sample)
            else "No line separates these points, so **both have a limit**."
        )
        return Frame(
            f"At step {t:,}, ‖θ‖ is **{lengths['No penalty'][t]:.2f}** with no penalty and "
            f"**{lengths['With the penalty'][t]:.2f}** with λ = {easy_penalty.value:g}. {verdict}",
            free=pictures.sigmoid_shading(free.theta[t], sample),
            held=pictures.sigmoid_shading(held.theta[t], sample),
            lengths=viz.curves(LONG_RUN[1:], {k: v[LONG_RUN[1:]] for k, v in lengths.items()}),
            length=Axis(
                "Length of the weights, ‖θ‖", (0, max(3, np.ceil(lengths["No penalty"].max())))
            ),
            now={"x": t},
            **viz.scatter(sample),
        )

    return


@app.cell(hide_code=True)
def margin_text():
    mo.md(r"""
    ### Four loss functions

    A point's **margin** $M$ is its score $z$ for class 1, and $-z$ for class 0. It is positive when the
    prediction is right, and large when it is also confident. We would like to minimise the **0–1 loss**,
    which is 1 for each mistake. But its slope is zero, so gradient descent cannot use it. Three
    **surrogate losses** have a slope, and are never below the 0–1 loss:

    - **Logistic**, $\log(1 + e^{-M}) / \log 2$. This is our loss from above, scaled to be 1 at $M = 0$.
    - **Hinge**, $\max(0, 1 - M)$, which [support vector machines](svm.py) use.
    - **Exponential**, $e^{-M}$, which [AdaBoost](adaboost.py) uses.

    A point with a steeper loss changes $\theta$ more in each step. We say that it *pulls* harder.
    """)


@app.cell
def margin_figure(page):
    margin = page.slider("margin", "Margin, M", steps(-2, 3, 0.05), -1)
    _cases = {
        "Confident and wrong": {"margin": -2},
        "Only just right": {"margin": 0.3},
        "Confident and right": {"margin": 3},
    }
    margins = page.figure(
        "margins",
        [
            Panel(
                viz.rule("now", "x", "This margin"),
                viz.lines(name, LOSSES),
                viz.Layer(viz.dots(f"{name}_now", LOSSES, size=90).charts),
                x=Axis("Margin, M (right when positive)", (-2.1, 3.1)),
                y=Axis(label, (-0.2, 7.7), room=42),
                title=title,
                heights=(190, 270),
                gestures=[viz.Drag({"margin": "px"})],
            )
            for name, label, title in [
                ("losses", "Loss", "The point's loss"),
                ("pulls", "Downhill slope of the loss", "How hard it pulls"),
            ]
        ],
        controls=[margin, Presets("A point that is", _cases)],
        description=(
            "The 0–1, logistic, hinge and exponential losses against the margin, and their slopes."
        ),
        source=[experiments.margin_losses, experiments.margin_pulls],
    )
    margins
    return margin, margins


@app.cell
def margin_draw(margin, margins):
    @margins.live
    def _():
        m, every = np.array(margin.value), np.sort([*np.linspace(-2, 3, 101), 1e-9, 1 - 1e-9])
        loss, pull = experiments.margin_losses(m), experiments.margin_pulls(m)
        return Frame(
            f"At margin {signed(margin.value)} the 0–1 loss is {loss['0–1']:.0f}, logistic "
            f"**{loss['Logistic']:.2f}**, hinge **{loss['Hinge']:.2f}** and exponential "
            f"**{loss['Exponential']:.2f}**. {verdicts.margin(margin.value)}",
            losses=viz.curves(every, experiments.margin_losses(every)),
            pulls=viz.curves(every, experiments.margin_pulls(every)),
            losses_now=viz.curves(m, loss),
            pulls_now=viz.curves(m, pull),
            now={"x": m},
        )

    return


@app.cell(hide_code=True)
def features_text():
    mo.md(r"""
    ### Curved boundaries from a linear model

    No straight line separates a disc from the points around it. But the model needs to be linear only
    in $\theta$. We can first compute new features from the inputs, with a **feature map**.

    Measure $x_1$ and $x_2$ from the middle of the picture. The disc is where $x_1^2 + x_2^2$ is small.
    Two opposite quadrants are where $x_1x_2$ is negative. In these new features, each boundary is
    straight. Here you must choose the features. [Trees](trees.py) and [neural networks](networks.py)
    learn their own.
    """)


@app.cell
def features_figure(page):
    squares = page.switch("squares", "Add x₁² and x₂²", True)
    product = page.switch("product", "Add x₁x₂")
    shaped = DataPicker(
        page,
        "shaped",
        shape="circle",
        shapes=["circle", "quadrants", "pocket", "wave", "moons"],
        n=200,
        noise=0,
    )
    features = page.figure(
        "features",
        [
            viz.plane(
                *viz.classifier_layers(size=26),
                title="The original features",
                gestures=[shaped.gesture],
                heights=(200, 280),
            ),
            Panel(
                viz.points("lifted", size=26),
                x=Axis("x₁² + x₂²", (-0.05, 2.05)),
                y=Axis("x₁x₂", (-1.05, 1.05), room=48),
                title="The same points, in new features",
                aspect=1,
                exact=True,
                heights=(200, 280),
            ),
            Panel(
                viz.boxes("weights", {"For class 0": viz.BLUE, "For class 1": viz.ORANGE}),
                x=Axis("Weight, θ", (-20, 20), name="weight"),
                y=Axis(labels=["x₁", "x₂", "x₁²", "x₂²", "x₁x₂"], room=40),
                title="The fitted weights",
                aspect=0.8,
                heights=(170, 280),
            ),
        ],
        controls=[shaped.controls[0], squares, product],
        more=[shaped.controls[1:]],
        description=(
            "Logistic regression with squares and products draws curved boundaries, which are "
            "straight in the new features."
        ),
        source=[experiments.quadratic_features],
        sklearn="""
            import numpy as np
            from sklearn.linear_model import LogisticRegression

            # Version 1.10 replaced C by alpha = 1/C.
            penalty = {"alpha": 1 / 30} if hasattr(LogisticRegression(), "alpha") else {"C": 30}
            LogisticRegression(**penalty).fit(np.column_stack([X, X**2]), y)  # X runs from −1 to 1
        """,
    )
    features
    return features, product, shaped, squares


@app.cell
def features_fit(features, product, shaped, squares):
    with features.showing_errors():

        def expand(X):
            bounds = shaped.dataset.bounds
            return experiments.quadratic_features(X, bounds, squares.value, product.value)

        straight = LogisticRegression(C=30).fit(*experiments.centred(shaped.dataset))
        curved = LogisticRegression(C=30).fit(expand(shaped.dataset.X), shaped.dataset.y)
    return curved, expand, straight


@app.cell
def features_draw(
    curved,
    expand,
    features,
    product,
    shaped,
    squares,
    straight,
):
    @features.live
    def _():
        sample, weights = shaped.dataset, curved.coef_[0]
        new = sample if shaped.is_drawn else shaped.held_out(1000)
        scored = f"the {len(new.y)} training points" if shaped.is_drawn else "1,000 new points"
        right = f"gets **{curved.score(expand(new.X), new.y):.1%}** of {scored} right"
        x1, x2 = experiments.centred(sample).X.T
        most = max(20, 10 * np.ceil(abs(weights).max() / 10))
        probabilities = viz.on_grid(lambda X: curved.predict_proba(expand(X)), sample.bounds)
        return Frame(
            f"With the added features, logistic regression {right}. "
            f"With only x₁ and x₂ it gets **{straight.score(*experiments.centred(new)):.1%}**."
            if squares.value or product.value
            else f"With only x₁ and x₂ the boundary has to be straight, and it {right}.",
            surface=viz.shading(probabilities, sample),
            lifted={"x": x1**2 + x2**2, "y": x1 * x2, "label": sample.y},
            weights=viz.bars(
                weights,
                series=np.where(weights > 0, "For class 1", "For class 0"),
                tip=[f"{w:.2f}" for w in weights],
            ),
            weight=Axis("Weight, θ", (-most, most)),
            **viz.scatter(sample),
            **viz.true_boundary(sample),
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - A linear classifier computes a score. The sigmoid, or softmax, turns scores into probabilities.
    - Its gradient is the error times the input, $(h - y)\,x$, just as in linear regression.
    - Newton's method needs only a few steps, but the work in each grows with the square of the
      number of features.
    - On separable data the perceptron stops. The weights of logistic regression grow without limit,
      unless there is a penalty.
    - The boundary is straight in the features, and you choose the features.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                r"With $\theta = (-1, 2, 1)$, intercept first, what is the probability of class 1 "
                r"at $x_1 = x_2 = 1$?",
                sigmoid(np.array(2.0)),
                r"The score is $-1 + 2 + 1 = 2$, and $1/(1 + e^{-2}) = 0.88$.",
                name="sigmoid_value",
            ),
            number_question(
                r"Three classes have the scores $0$, $0$ and $\log 8$. What probability does "
                r"softmax give the third?",
                softmax(np.log([1, 1, 8]))[2],
                r"The exponentials are 1, 1 and 8, so its probability is $8/10 = 0.8$.",
                name="softmax_value",
            ),
            choice_question(
                r"You multiply all of a logistic regression's $\theta$ by ten. What changes?",
                {
                    "The boundary moves.": "A score that was zero is still zero.",
                    "The accuracy rises.": (
                        "Every score keeps its sign, so every prediction keeps its class."
                    ),
                    "Only its confidence.": (
                        "The probabilities move towards 0 and 1, so each mistake has a much larger loss."
                    ),
                },
                "Only its confidence.",
                name="scaled_weights",
            ),
            derivation(
                r"**Show** that the logistic loss equals $\log(1 + e^z) - yz$, and that this is "
                r"$\log(1 + e^{-M})$ for the margin $M$.",
                r"""
                Write the sigmoid as $h = e^z/(1 + e^z)$. Then $1 - h = 1/(1 + e^z)$, and

                $$
                \begin{aligned}
                \log h &= z - \log(1 + e^z) \\
                \log(1 - h) &= -\log(1 + e^z)
                \end{aligned}
                $$

                Put both into $-y\log h - (1 - y)\log(1 - h)$. The logarithm appears $y + (1 - y) = 1$
                times, so the loss is $\log(1 + e^z) - yz$.

                If $y = 0$, then $M = -z$, and the loss is $\log(1 + e^{-M})$. If $y = 1$, then $M = z$,
                and the loss is $\log(1 + e^z) - \log e^z = \log(e^{-M} + 1)$.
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
def misconceptions(features, newton, perceptron):
    mo.vstack(
        [
            misconception(
                "With enough time, the perceptron finds the best line.",
                "If wrong labels leave no line that separates the points, it never stops, and "
                "its latest line may be a poor one.",
                perceptron,
                taught_noise=0.1,
                mistake=100,
            ),
            misconception(
                "Fewer steps means less work.",
                "With 50 uncorrelated features, descent reaches the target with less "
                "arithmetic than Newton's method.",
                newton,
                race_d=50,
                race_rho=0,
                race_step=20,
            ),
            misconception(
                "Logistic regression can only draw straight boundaries.",
                "They are straight in its features. One product is enough for the quadrants.",
                features,
                shaped_shape="quadrants",
                squares=False,
                product=True,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Frank Rosenblatt, *The Perceptron: A Probabilistic Model for Information Storage and
      Organization in the Brain* (1958).
    - Albert Novikoff, *On Convergence Proofs on Perceptrons* (1962).
    - David Cox, *The Regression Analysis of Binary Sequences* (1958).
    - Albert and Anderson, *On the Existence of Maximum Likelihood Estimates in Logistic Regression
      Models* (1984).
    - The penguins were measured by Kristen Gorman and Palmer Station LTER, Antarctica.
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
