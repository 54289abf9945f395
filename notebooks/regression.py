import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Linear regression")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import LinearRegression, LocallyWeightedRegression, Ridge, viz
    from mllib.course.common.noise import noise_error
    from mllib.course.common.stepping import up_to
    from mllib.course.regression import experiments, neighbours, pictures, practice, verdicts
    from mllib.lesson import (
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
    from mllib.linear import LeastAbsoluteDeviations
    from mllib.linear.least_squares import normal_equation, pseudo_inverse
    from mllib.linear.local import local_weights, weighted_lines
    from mllib.numerics.descent import descent_step, gradient_descent
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import counted, vector
    from mllib.viz.strokes import paths, xy


@app.cell
def heading():
    page = Page(
        "regression",
        "Which line fits these points best? Drag it until the squares are as small as you can "
        "make them.",
        title="Linear regression",
        part="Linear models",
        summary="Fit a line, and meet hypothesis, loss and optimiser.",
    )
    page
    return (page,)


@app.function
def drag_points(page):
    """The gesture that drags the twelve points of the first two figures."""

    def alone():
        settings = (page.controls[name].value for name in ("noise", "seed", "edits"))
        return {"points": xy(experiments.line_points(12, *settings))}

    return viz.Edit("edits", alone=alone)


@app.cell
def opening_figure(page):
    intercept = page.slider("intercept", "Intercept, θ₀", steps(*pictures.INTERCEPTS, 0.02), 2)
    slope = page.slider("slope", "Slope, θ₁", steps(*pictures.SLOPES, 0.01), 0.1)
    reveal = page.switch("reveal", "Show the best line")
    noise = page.slider("noise", "Noise", steps(0, 1, 0.1), 0.6)
    seed = page.seed("seed")
    edits = page.points("edits", resets=["seed"])
    opening = page.figure(
        "opening",
        [
            pictures.data_panel(
                viz.unbounded(
                    viz.boxes(
                        "squares", {"Squared error": viz.ORANGE}, opacity=0.2, stroke=viz.ORANGE
                    )
                ),
                viz.segments("residuals", {"Residual": viz.ORANGE}),
                viz.unbounded(
                    viz.lines("best", {"{best_label}": viz.GREEN}, dashed=["{best_label}"])
                ),
                viz.unbounded(viz.lines("line", {"Your line": viz.INK})),
                viz.dots("handles", {"Handle": viz.INK}, shape="diamond", size=170),
                title="Drag a handle, or any point",
                gestures=[
                    drag_points(page),
                    viz.Drag(
                        {"intercept": "py - control.slope * px"},
                        when="abs(px) < 1.5",
                        handles="handles",
                    ),
                    viz.Drag({"slope": "(py - control.intercept) / px"}, handles="handles"),
                ],
                tall=315,
            ),
            pictures.bowl_panel(
                viz.dots("here", {"Your line, as a dot": viz.INK}, size=150, clip=False),
                title="A map of all lines: drag the dot",
                drag=viz.Drag({"intercept": "px", "slope": "py"}),
                tall=315,
            ),
        ],
        controls=[intercept, slope, reveal],
        more=[noise, seed, edits],
        description=(
            "A line through twelve points with a square on each error, beside a contour map of "
            "the cost on which that line is one dot."
        ),
        source=[experiments.hypothesis, experiments.cost],
        sklearn="""
            from sklearn.linear_model import LinearRegression

            model = LinearRegression().fit(X, y)
            model.intercept_, model.coef_
        """,
    )
    opening
    return edits, intercept, noise, opening, reveal, seed, slope


@app.cell
def opening_fit(edits, noise, opening, seed):
    with opening.showing_errors():
        X, y = data = experiments.noisy_line(12, noise.value, seed.value, edits.value)
        model = LinearRegression().fit(X, y)
        bowl = experiments.Bowl.around(model, data)
    return X, bowl, data, y


@app.cell
def opening_draw(X, bowl, data, intercept, opening, reveal, slope, y):
    @opening.live
    def _():
        theta = (intercept.value, slope.value)
        J = experiments.cost(theta, X[:, 0], y)
        best = {"best": pictures.line_rows({"{best_label}": bowl.best}), "best_label": "Best line"}
        return Frame(
            f"Your line is {pictures.equation(theta)}. Its cost, half the average area of the "
            f"squares, is J = **{J:.3f}**. {verdicts.line(J, bowl, reveal.value)}",
            points=pictures.sample_rows(data),
            line=pictures.line_rows({"Your line": theta}),
            handles=pictures.handle_rows(theta),
            squares=pictures.square_rows(theta, data),
            residuals=pictures.residual_rows(theta, data),
            here={"x": theta[0], "y": theta[1], "tip": f"J = {J:.3f}"},
            **pictures.bowl_entries(bowl),
            **(best if reveal.value else {}),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "describe a model by its hypothesis, its loss and its optimiser",
            "derive the LMS rule and the normal equation, and use them by hand",
            "recognise underfitting and overfitting from the validation error",
            "show that least squares is maximum likelihood under Gaussian noise",
        ],
        needs=["derivatives and the chain rule", "matrix products, the transpose and the inverse"],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    You have just fitted a model by hand. Each point is one **training example**: an input $x$, such
    as the day's temperature, and an output $y$, such as the number of drinks sold. We have $n$
    examples, numbered $i = 1, \dots, n$, and we want to predict $y$ for a new $x$. Learning from
    examples whose outputs are known is **supervised learning**. When the output is a number, the
    task is **regression**. When it is a class, the task is [classification](classification.py#opening).

    Every model in this course has the same three parts.

    - **Hypothesis.** The kind of function that we allow. Here it is a line,
      $h(x) = \theta_0 + \theta_1 x$. The **parameters** $\theta_0$ and $\theta_1$ ("theta") are its
      intercept and its slope.
    - **Loss.** How bad one error is. The error $h(x_i) - y_i$ is called a **residual**, and the loss
      is half its square. The average loss is the **cost function** $J$.
    - **Optimiser.** The method that finds the parameters with the lowest cost. So far, that was you.

    <!-- formula: Least-squares cost | 最小二乘代价函数 -->
    $$
    J(\theta) = \frac1{2n} \sum_{i=1}^n \big(h(x_i) - y_i\big)^2
    $$

    Two numbers define a line, so every line is one dot on the map. Each ring is a **contour**: all
    its dots have the same cost. $J$ is **convex**, with the shape of a bowl, so it has no local
    minimum other than its lowest point.

    ## Gradient descent

    The computer does not see the whole map. It can only compute the slope of $J$ at the current
    parameters. This is the **gradient**: one partial derivative for each parameter. It points in the
    direction in which $J$ rises fastest. **Gradient descent** takes many small steps in the
    opposite direction:

    <!-- formula: LMS rule | 最小均方更新规则 -->
    $$
    \begin{aligned}
    \theta_0 &\leftarrow \theta_0 - \alpha \cdot \tfrac1n \textstyle\sum_i \big(h(x_i) - y_i\big) \\
    \theta_1 &\leftarrow \theta_1 - \alpha \cdot \tfrac1n \textstyle\sum_i \big(h(x_i) - y_i\big)\, x_i
    \end{aligned}
    $$

    The arrow means "is replaced by". Each example moves the line towards itself, in proportion to
    its residual. This is the **least mean squares** (LMS) rule. The **step size** $\alpha$ ("alpha")
    is also called the **learning rate**. It is a **hyperparameter**: you choose it, and the model
    does not learn it. Press play, then try a larger $\alpha$.
    """)


@app.cell(hide_code=True)
def gradient_derivation():
    derive(
        "The gradient of the cost, and the LMS rule",
        r"Write $x_{i0} = 1$ and $x_{i1} = x_i$. Then $h(x_i) = \sum_k \theta_k x_{ik}$, and one "
        r"calculation covers every parameter $\theta_j$.",
        (
            r"\frac{\partial J}{\partial \theta_j} = \frac{\partial}{\partial \theta_j} \frac1{2n} \sum_{i=1}^n \big(h(x_i) - y_i\big)^2",
            "Start from the definition of $J$.",
        ),
        (
            r"= \frac1{2n} \sum_{i=1}^n \frac{\partial}{\partial \theta_j} \big(h(x_i) - y_i\big)^2",
            "The derivative of a sum is the sum of the derivatives.",
        ),
        (
            r"= \frac1n \sum_{i=1}^n \big(h(x_i) - y_i\big) \frac{\partial h(x_i)}{\partial \theta_j}",
            r"Use the chain rule. The 2 from the square cancels the $\frac12$, and $y_i$ is a constant.",
        ),
        (
            r"= \frac1n \sum_{i=1}^n \big(h(x_i) - y_i\big)\, x_{ij}",
            r"Only one term of $h(x_i)$ contains $\theta_j$. It is $\theta_j x_{ij}$.",
        ),
        (
            r"\theta_j \leftarrow \theta_j - \frac\alpha n \sum_{i=1}^n \big(h(x_i) - y_i\big)\, x_{ij}",
            r"Subtract $\alpha$ times this derivative, for every $j$ at the same time.",
        ),
    )


@app.cell
def descent_figure(page):
    step = page.slider("step", "Step", range(51), 3, fps=5)
    alpha = page.slider("alpha", "Step size, α", steps(0.01, 0.6, 0.01), 0.1)
    start_0 = page.slider("start_0", "Start, θ₀", steps(*pictures.INTERCEPTS, 0.1), -1.5)
    start_1 = page.slider("start_1", "Start, θ₁", steps(*pictures.SLOPES, 0.1), -0.5)
    _sizes = {"Small": 0.02, "Good": 0.2, "Zigzag": 0.44, "Too large": 0.5}
    descent = page.figure(
        "descent",
        [
            pictures.data_panel(
                viz.segments("residuals", {"Residual": viz.ORANGE}),
                viz.unbounded(viz.lines("line", {"Line now": viz.INK})),
                title="The line",
                gestures=[drag_points(page)],
                tall=260,
            ),
            pictures.bowl_panel(
                viz.lines("path", {"To come": viz.FAINT, "So far": viz.PURPLE}, dots=True),
                viz.dots("here", {"Now": viz.INK}, size=120),
                title="Its path: drag to move the start",
                drag=viz.Drag({"start_0": "px", "start_1": "py"}),
                tall=260,
            ),
            Panel(
                viz.rule("least", "y", "Minimum of J", viz.GREEN),
                viz.lines("costs", {"To come": viz.FAINT, "So far": viz.PURPLE}, pin=True),
                x=Axis("Step", (0, 50)),
                y=Axis("Cost, J", (0.001, 10_000), log=True),
                title="Its cost",
                aspect=0.9,
                heights=(170, 260),
                gestures=[viz.Drag({"step": "px"})],
            ),
        ],
        controls=[
            step,
            alpha,
            Presets("Try a step size", {k: {"alpha": a, "step": 20} for k, a in _sizes.items()}),
        ],
        more=[start_0, start_1, "noise", "seed", "edits"],
        description=(
            "Gradient descent step by step: the line among the points, its path on the contour "
            "map, and its cost."
        ),
        source=[experiments.gradient, descent_step, gradient_descent, experiments.descend],
    )
    descent
    return alpha, descent, start_0, start_1, step


@app.cell
def descent_draw(alpha, descent, edits, noise, seed, start_0, start_1, step):
    @descent.live
    def _():
        X, y = sample = experiments.noisy_line(12, noise.value, seed.value, edits.value)
        path = experiments.descend(sample, (start_0.value, start_1.value), alpha.value, 50)

        last = min(np.count_nonzero(path.cost < 1e6), len(path) - 1)  # a million ends the run
        bowl, t, thetas = experiments.bowl(sample), min(step.value, last), path.theta[: last + 1]
        costs = np.column_stack([path.step, path.cost])[: last + 1]
        gradient = vector(experiments.gradient(thetas[t], X[:, 0], y))
        state = (
            f"At step {t} the cost is **{path.cost[t]:,.3f}**, and the gradient is {gradient}."
            if path.cost[t] < 1e6
            else f"The cost passes **a million** at step {t}, so we stop there."
        )
        return Frame(
            f"{state} {verdicts.step_size(alpha.value, bowl, path.cost)}",
            available={"step": range(last + 1)},
            points=pictures.sample_rows(sample),
            line=pictures.line_rows({"Line now": thetas[t]}),
            residuals=pictures.residual_rows(thetas[t], sample),
            path=paths({"To come": thetas[t:], "So far": thetas[: t + 1]}),
            here=paths({"Now": thetas[t]}),
            costs=paths({"To come": costs[t:], "So far": costs[: t + 1]}),
            least={"y": bowl.least},
            **pictures.bowl_entries(bowl),
        )

    return


@app.cell(hide_code=True)
def normal_text():
    mo.md(r"""
    ## The normal equation

    At the minimum of $J$, the gradient is zero. For this cost we can solve that equation directly.
    Put the examples in the **design matrix** $X$, with one row for each. Its first column is all
    ones, for $\theta_0$. It has one more column for each of the $d$ inputs, or **features**. The
    hypothesis is now $h(x) = \theta_0 + \theta_1x_1 + \dots + \theta_dx_d$, written $\theta^\top x$.
    Each $\theta_j$ is the **weight** of its feature. The gradient is zero when $\theta$ solves the
    **normal equation**:

    <!-- formula: Normal equation | 正规方程 -->
    $$
    X^\top X\,\theta = X^\top y
    $$

    The sign $\top$ ("transpose") turns columns into rows. So each entry of $X^\top X$ is the dot
    product of two columns of $X$. The result is one linear equation for each parameter.

    In the figure, add a second feature that only repeats $x$. Two of the equations are now the
    same, so many pairs of weights give the same line. $X^\top X$ has no inverse: it is
    **singular**. The Moore–Penrose **pseudo-inverse** $X^+$ still gives an answer, $\theta = X^+y$.
    Of all the $\theta$ with the least cost, this is the shortest. The last chart draws the two
    weights as one point, and the dashed line is its distance from zero.
    """)


@app.cell(hide_code=True)
def normal_derivation():
    derive(
        "The normal equation",
        r"The vector $X\theta - y$ holds all $n$ residuals. We look for $\hat\theta$, the "
        r"$\theta$ with the least cost.",
        (
            r"J(\theta) = \frac1{2n} (X\theta - y)^\top (X\theta - y)",
            r"For any vector $r$, $r^\top r$ is the sum of its squares. Some books leave out the "
            r"$1/n$, which does not change $\hat\theta$.",
        ),
        (
            r"= \frac1{2n} \big(\theta^\top X^\top X\theta - \theta^\top X^\top y - y^\top X\theta + y^\top y\big)",
            r"Multiply out, with $(X\theta)^\top = \theta^\top X^\top$.",
        ),
        (
            r"= \frac1{2n} \big(\theta^\top X^\top X\theta - 2\theta^\top X^\top y + y^\top y\big)",
            r"$y^\top X\theta$ is a single number, so it equals its transpose, $\theta^\top X^\top y$.",
        ),
        (
            r"\nabla_\theta J(\theta) = \frac1n \big(X^\top X\theta - X^\top y\big)",
            r"Use $\nabla_\theta\, \theta^\top b = b$, and $\nabla_\theta\, \theta^\top A\theta = 2A\theta$ "
            r"for a symmetric $A$. The term $y^\top y$ is a constant.",
        ),
        (
            r"X^\top X\hat\theta = X^\top y",
            "Set the gradient to zero. $J$ is convex, so this gives a minimum.",
        ),
        (
            r"\hat\theta = (X^\top X)^{-1} X^\top y",
            "Multiply by the inverse. It exists if the columns of $X$ are linearly independent.",
        ),
    )


@app.cell
def normal_figure(page):
    copy = page.menu("copy", "Second feature", {"None": 0, "A copy of x": 1, "Twice x": 2}, 0)
    normal_seed = page.seed("normal_seed")
    normal_edits = page.points("normal_edits", resets=["normal_seed"])

    def _alone():
        return {
            "points": xy(experiments.line_points(5, 0.6, normal_seed.value, normal_edits.value))
        }

    normal = page.figure(
        "normal",
        [
            pictures.data_panel(
                viz.unbounded(viz.lines("line", {"Best line": viz.GREEN})),
                title="Drag a point",
                gestures=[viz.Edit("normal_edits", alone=_alone)],
                tall=250,
            ),
            viz.Listing("working", "The normal equation", code=True, height=260, aspect=1.45),
            Panel(
                viz.unbounded(viz.lines("ties", {"{ties_label}": viz.GOLD})),
                viz.unbounded(viz.segments("length", {"Length": viz.GREY}, dashed=True)),
                viz.dots("chosen", {"Answer": viz.GREEN}, size=120),
                x=Axis("Weight of x, θ₁", (-1, 1.5)),
                y=Axis("Weight of the second, θ₂", (-1, 1.5), room=48),
                title="Every best answer",
                aspect=1,
                exact=True,
                heights=(180, 250),
            ),
        ],
        controls=[copy, normal_seed, normal_edits],
        description=(
            "Five points, the normal equation filled in with their numbers, and the set of "
            "weights that solve it."
        ),
        source=[normal_equation, pseudo_inverse],
        sklearn="""
            from sklearn.linear_model import LinearRegression

            LinearRegression().fit(X, y).coef_
            LinearRegression().fit(X[:, [0, 0]], y).coef_  # with a copy of x: the slope, shared equally
        """,
    )
    normal
    return copy, normal, normal_edits, normal_seed


@app.cell
def normal_fit(copy, normal, normal_edits, normal_seed):
    with normal.showing_errors():
        _x, _y = normal_data = experiments.noisy_line(5, 0.6, normal_seed.value, normal_edits.value)
        if copy.value:
            design = np.column_stack([np.ones(len(_x)), _x, copy.value * _x])
            normal_theta = pseudo_inverse(design) @ _y
        else:
            design = np.column_stack([np.ones(len(_x)), _x])
            normal_theta = normal_equation(design, _y)
    return design, normal_data, normal_theta


@app.cell
def normal_draw(copy, design, normal, normal_data, normal_theta):
    @normal.live
    def _():
        k, theta = copy.value, normal_theta
        first, second = theta[1], theta[2] if k else 0
        total, along = first + k * second, np.array([-9, 9])
        ties = {"x": total - k * along, "y": along, "series": "Equally good"}
        if k:
            says = (
                f"XᵀX is **singular**: every pair with θ₁ + {k if k > 1 else ''}θ₂ = {total:.3f} "
                f"draws the same line. The pseudo-inverse picks the shortest, **θ₁ = {first:.3f} "
                f"and θ₂ = {second:.3f}**."
            )
        else:
            says = (
                f"Two equations in two unknowns have one answer, **{pictures.equation(theta)}**. "
                "It needs no iterations and no step size."
            )
        return Frame(
            says,
            points=pictures.sample_rows(normal_data),
            line=pictures.line_rows({"Best line": (theta[0], total)}),
            working=pictures.normal_equation_rows(design, normal_data.y, theta, singular=k > 0),
            chosen={"x": first, "y": second},
            length={"x": 0, "y": 0, "x2": first, "y2": second},
            **({"ties": ties, "ties_label": "Equally good"} if k else {}),
        )

    return


@app.cell(hide_code=True)
def curve_text():
    mo.md(r"""
    ## Underfitting and overfitting

    The same method fits curves. Use $x, x^2, x^3, \dots$ as separate features, up to some
    **degree** (we first rescale $x$ to run from $-1$ to 1). With no penalty, more features never
    raise the error on the **training set**, the points that the model learns from. But we care about
    new points. So we keep some points out of training, as a **validation set**, and measure the
    error there too.

    A model that is too simple has a large error on both sets: it **underfits**. A model that is too
    flexible fits the noise in the training set, and has a large error on new points: it
    **overfits**. Such curves need large weights, so one remedy is to add a cost for large weights.
    This is called **regularisation**. **Ridge regression** adds a **penalty** of strength $\lambda$
    ("lambda"), and minimises

    <!-- formula: Ridge regression | 岭回归 -->
    $$
    \sum_{i=1}^n \big(h(x_i) - y_i\big)^2 + \lambda \sum_{j=1}^d \theta_j^2
    $$

    We measure a fit by its **mean squared error**, which is $2J$. Even the true function has some
    error, because of the noise. Here we say that a curve fits well if its validation error is less
    than 1.5 times that. The same choice returns as [weight decay](optimizers.py#decay) in neural networks.
    """)


@app.cell
def curve_figure(page):
    degree = page.slider("degree", "Degree", experiments.DEGREES, 10)
    penalty = page.slider("penalty", "Ridge penalty, λ", [0, *experiments.PENALTIES], 0)
    curve_n = page.slider("curve_n", "Training points, n", [15, 20, 30, 50, 100, 200], 20)
    curve_luck = page.switch("curve_luck", "Is it luck? Try 5 samples")
    curve_seed = page.seed("curve_seed")
    curve = page.figure(
        "curve",
        [
            pictures.sine_panel(
                viz.dots("unseen", {"Validation": viz.VALIDATION}, size=14, opacity=0.5),
                viz.lines("others", {"{others_label}": viz.GREY}, strokeWidth=1, opacity=0.6),
                viz.lines("fit", {"Fit": viz.PURPLE}, pin=True),
                viz.dots("points", {"Training": viz.TRAINING}, size=60),
                title="The fitted curve",
            ),
            pictures.error_panel(
                "by_degree",
                Axis("Degree", (0.5, 12.5), format="d", ticks=[2, 4, 6, 8, 10, 12]),
                "Every degree, at this λ",
                "degree",
                viz.band("degree_range", pictures.ERRORS, "{range_label}"),
            ),
            pictures.error_panel(
                "by_penalty",
                Axis("Penalty, λ", (3e-10, 100), log=True, ticks=[1e-9, 1e-6, 0.001, 1]),
                "Every λ, at this degree",
                "penalty",
                viz.band("penalty_range", pictures.ERRORS),
            ),
        ],
        controls=[degree, penalty, curve_n, curve_luck],
        more=[curve_seed],
        description=(
            "A polynomial through noisy points, with its training and validation error against "
            "degree and against the ridge penalty."
        ),
        source=[experiments.powers, experiments.polynomial_errors],
        sklearn="""
            from sklearn.linear_model import Ridge
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import PolynomialFeatures

            powers = PolynomialFeatures(10, include_bias=False)
            make_pipeline(powers, Ridge(alpha=0)).fit(2 * X - 1, y)  # alpha is λ
        """,
    )
    curve
    return curve, curve_luck, curve_n, curve_seed, degree, penalty


@app.cell
def curve_fit(curve, curve_luck, curve_n, curve_seed, degree, penalty):
    with curve.showing_errors():
        polynomials = {}
        for _seed in range(curve_seed.value, curve_seed.value + (5 if curve_luck.value else 1)):
            _X, _y = experiments.sine_samples(curve_n.value, _seed)[0]
            _features = experiments.powers(_X, degree.value)
            polynomials[_seed] = Ridge(alpha=penalty.value).fit(_features, _y)
    return (polynomials,)


@app.cell
def curve_draw(curve, curve_n, curve_seed, degree, penalty, polynomials):
    @curve.live
    def _():
        n, k, x = curve_n.value, degree.value, np.linspace(0, 1, 161)
        training, validation = experiments.sine_samples(n, curve_seed.value)
        fit, *others = (
            {"x": x, "y": ridge.predict(experiments.powers(x[:, None], k)), "group": seed}
            for seed, ridge in polynomials.items()
        )

        def frame(errors):
            seen, unseen = errors.by_degree[0, k - 1]
            best = errors.by_degree[0, :, 1].argmin()
            diagnosis = experiments.diagnosis(n, curve_seed.value, k, penalty.value)
            return Frame(
                f"The mean squared error is **{seen:.3f}** on the training points and "
                f"**{unseen:,.3f}** on new ones, where the noise alone gives "
                f"{noise_error(validation):.3f}. {verdicts.DIAGNOSES[diagnosis]} At this λ, "
                f"degree {best + 1} has the least validation error, {errors.by_degree[0, best, 1]:.3f}.",
                truth=viz.curves(x, {"True function": training.truth(x[:, None])}),
                points=pictures.sample_rows(training),
                unseen=pictures.sample_rows(validation),
                fit=fit,
                by_degree_now={"x": k},
                by_penalty_now={"x": penalty.value},
                **pictures.error_entries(errors),
                **({"others": viz.stack(*others), "others_label": "Other fits"} if others else {}),
            )

        return Follow(frame, experiments.error_curves(n, tuple(polynomials), k, penalty.value))

    return


@app.cell(hide_code=True)
def batches_text():
    mo.md(r"""
    ## Going further

    ### Stochastic and mini-batch descent

    The method above is **batch** gradient descent: it reads every example before each step. With
    millions of examples, that is slow. **Stochastic** gradient descent (SGD) takes a step after each
    single example, in a random order. **Mini-batch** descent takes one after each small group.
    Their steps are noisy, but there are many more of them in one **epoch**, which is one pass
    through the data. Near the minimum they keep moving, unless
    [$\alpha$ decreases over time](optimizers.py#schedules). Here all three use the same $\alpha$ on 24 points.
    """)


@app.cell
def batches_figure(page):
    read = page.slider("read", "Points read", range(241), 48, fps=12)
    batches_alpha = page.slider("batches_alpha", "Step size, α", steps(0.01, 0.15, 0.01), 0.08)
    batch_size = page.slider("batch_size", "Points in a mini-batch", [2, 3, 4, 6, 8, 12], 6)
    batches_0 = page.slider("batches_0", "Start, θ₀", steps(*pictures.INTERCEPTS, 0.1), -1.5)
    batches_1 = page.slider("batches_1", "Start, θ₁", steps(*pictures.SLOPES, 0.1), -0.5)
    _methods = {"Stochastic": viz.ORANGE, "Mini-batch": viz.INK, "Batch": viz.PURPLE}
    batches = page.figure(
        "batches",
        [
            pictures.bowl_panel(
                viz.lines("paths", _methods, dots=True, strokeWidth=1.5),
                title="Three paths: drag to move the start",
                drag=viz.Drag({"batches_0": "px", "batches_1": "py"}),
                tall=290,
            ),
            Panel(
                viz.rule("now", "x", "Now"),
                viz.lines("excess", _methods, strokeWidth=1.6, pin=True),
                x=Axis(
                    "Points read (24 make one epoch)", (0, 240), format="d", ticks=steps(0, 240, 48)
                ),
                y=Axis("J above its minimum", (1e-4, 100), log=True, room=62),
                title="Cost by points read",
                aspect=1.5,
                heights=(170, 290),
                gestures=[viz.Drag({"read": "px"})],
            ),
        ],
        controls=[read, batches_alpha, batch_size],
        more=[batches_0, batches_1],
        description=(
            "Batch, mini-batch and stochastic descent on the same contours, and their cost "
            "against the number of points read."
        ),
        source=[descent_step, gradient_descent, experiments.descend],
        sklearn="""
            from sklearn.linear_model import SGDRegressor

            SGDRegressor(penalty=None, learning_rate="constant", eta0=0.08, max_iter=10, tol=None).fit(X, y)
        """,
    )
    batches
    return batch_size, batches, batches_0, batches_1, batches_alpha, read


@app.cell
def batches_draw(
    batch_size,
    batches,
    batches_0,
    batches_1,
    batches_alpha,
    read,
):
    @batches.live
    def _():
        sample, start = experiments.noisy_line(24, 0.6, 0), (batches_0.value, batches_1.value)
        bowl, so_far, excess, news = experiments.bowl(sample), {}, {}, []
        for name, rows in {"Stochastic": 1, "Mini-batch": batch_size.value, "Batch": 24}.items():
            path = experiments.descend(sample, start, batches_alpha.value, 10, rows)
            t = read.value // rows
            so_far[name] = path.theta[: t + 1]
            excess[name] = np.column_stack([rows * path.step, path.cost - bowl.least])
            news.append(f"{name.lower()} descent is at step {t} with J = **{path.cost[t]:.2f}**")
        return Frame(
            f"After reading {counted(read.value, 'point')}, {', '.join(news[:2])}, and {news[2]}. "
            f"The minimum is {bowl.least:.2f}.",
            paths=paths(so_far),
            excess=paths(excess),
            now={"x": read.value},
            **pictures.bowl_entries(bowl),
        )

    return


@app.cell(hide_code=True)
def units_text():
    mo.md(r"""
    ### Feature scaling

    The bowl curves most in one direction, and least in another. Call these curvatures
    $\lambda_{\max}$ and $\lambda_{\min}$. They are the **eigenvalues** of $X^\top X/n$, and are not
    related to the ridge penalty. The larger one limits the step size: batch descent **diverges** if
    $\alpha > 2/\lambda_{\max}$. A step that is safe in the steep direction is slow in the flat one.
    So the number of steps grows with the **condition number** ("kappa"):

    <!-- formula: Condition number | 条件数 -->
    $$
    \kappa = \frac{\lambda_{\max}}{\lambda_{\min}}
    $$

    Measuring $x$ in other units changes $\kappa$. **Standardising** removes this effect: subtract
    the mean of $x$, and divide by its standard deviation. With one feature, the contours become
    circles. With several, they are stretched only if the features are correlated.
    [Momentum](optimizers.py#opening) is another way to move faster in a narrow bowl.
    """)


@app.cell
def units_figure(page):
    units_mean = page.slider("units_mean", "Mean of x", steps(0, 3, 0.1), 2)
    units_spread = page.slider("units_spread", "Standard deviation of x", steps(0.5, 4, 0.1), 1)
    standardise = page.switch("standardise", "Standardise x first")
    units_step = page.slider(
        "units_step",
        "Step",
        [*range(30), *range(30, 100, 5), *range(100, 751, 50)],
        750,
        show=lambda step: "end" if step == 750 else str(step),
        fps=8,
    )
    units = page.figure(
        "units",
        [
            Panel(
                *pictures.bowl_layers(),
                viz.lines("path", {"Descent at the best α": viz.PURPLE}, strokeWidth=1.3),
                viz.dots("here", {"Now": viz.INK}),
                x=Axis("θ₀, from its best value", (-3, 3)),
                y=Axis("θ₁, from its best value", (-2.2, 2.2), room=44),
                title="The bowl",
                aspect=3 / 2.2,
                exact=True,
                heights=(190, 330),
            ),
            Panel(
                viz.lines("theory", {"Theory": viz.INK}, strokeWidth=1.4),
                viz.dots("measured", {"Counted": viz.PURPLE}, size=130, clip=False),
                x=Axis("Condition number, κ", (1, 500), log=True),
                y=Axis("Steps needed", (1, 1000), log=True),
                title="Steps to remove 99.9% of the excess cost",
                aspect=1.1,
                heights=(190, 330),
            ),
        ],
        controls=[units_mean, units_spread, standardise, units_step],
        description=(
            "Descent zigzags along a narrow bowl, and the steps that it needs grow in proportion "
            "to the condition number."
        ),
        source=[experiments.Bowl, experiments.fastest_descent, experiments.steps_in_theory],
        sklearn="""
            from sklearn.linear_model import SGDRegressor
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            make_pipeline(StandardScaler(), SGDRegressor()).fit(X, y)
        """,
    )
    units
    return standardise, units, units_mean, units_spread, units_step


@app.cell
def units_draw(standardise, units, units_mean, units_spread, units_step):
    @units.live
    def _():
        mean, spread = (0, 1) if standardise.value else (units_mean.value, units_spread.value)
        sample = experiments.in_other_units(experiments.noisy_line(12, 0.6, 0), mean, spread)
        bowl, path = experiments.bowl(sample), experiments.fastest_descent(sample)

        needed, so_far = len(path) - 1, path[: units_step.value + 1].round(3)
        kappas, (gentle, steep) = np.geomspace(1, 500, 60), bowl.curvatures
        return Frame(
            f"The curvatures are {steep:.3g} and {gentle:.3g}, so **κ = "
            f"{bowl.condition_number:.3g}** and α must stay below {bowl.largest_step:.4g}. With "
            f"the best α, {bowl.best_step:.4g}, descent needs **{counted(needed, 'step')}**. The "
            "fitted line makes the same predictions in any units.",
            available={"units_step": up_to(units_step.setting.values, needed)},
            path=paths({"Descent at the best α": so_far}),
            here=paths({"Now": so_far[-1]}),
            theory=viz.curves(kappas, {"Theory": experiments.steps_in_theory(kappas)}),
            measured={"x": bowl.condition_number, "y": needed},
            **pictures.bowl_entries(bowl, centred=True),
        )

    return


@app.cell(hide_code=True)
def squares_text():
    mo.md(r"""
    ### Why squares? Maximum likelihood

    Suppose that $y_i = \theta^\top x_i + \varepsilon_i$, where the noise terms $\varepsilon_i$ are
    **independent and identically distributed** (IID). Suppose also that they are **Gaussian**, with
    mean 0 and standard deviation $\sigma$ ("sigma"). This is often reasonable, because noise is
    usually the sum of many small, independent effects. By the **central limit theorem**, such a sum
    is nearly Gaussian.

    The density $p(y \mid x; \theta)$ can be read in two ways. With $\theta$ fixed, it says which
    outputs are probable. With the data fixed, it is a function of $\theta$, called the
    **likelihood** $L(\theta)$. **Maximum likelihood** chooses the $\theta$ with the largest $L$.
    For Gaussian noise,

    <!-- formula: Gaussian log-likelihood | 高斯对数似然 -->
    $$
    -\frac1n \log L(\theta) = \frac{J(\theta)}{\sigma^2} + \log\big(\sigma\sqrt{2\pi}\big)
    $$

    So the most likely line is the one with the least $J$, for every $\sigma$. Other noise gives
    another loss, which is the idea behind [generalised linear models](glm.py#opening). **Laplace**
    noise has a sharp peak and heavy tails, and gives the absolute loss $|h(x) - y|$. An **outlier**,
    a point far from the others, usually moves that line much less.
    """)


@app.cell(hide_code=True)
def likelihood_derivation():
    derive(
        "From Gaussian noise to least squares",
        r"Let $y_i = \theta^\top x_i + \varepsilon_i$, with IID noise "
        r"$\varepsilon_i \sim \mathcal N(0, \sigma^2)$.",
        (
            r"p(y_i \mid x_i; \theta) = \frac1{\sigma\sqrt{2\pi}} \exp\left(-\frac{(y_i - \theta^\top x_i)^2}{2\sigma^2}\right)",
            r"Put $\varepsilon_i = y_i - \theta^\top x_i$ into the Gaussian density.",
        ),
        (
            r"L(\theta) = \prod_{i=1}^n p(y_i \mid x_i; \theta)",
            "The examples are independent, so their densities multiply.",
        ),
        (
            r"\log L(\theta) = \sum_{i=1}^n \log p(y_i \mid x_i; \theta)",
            r"The logarithm turns the product into a sum. This is the **log-likelihood**, $\ell(\theta)$.",
        ),
        (
            r"= -n \log\big(\sigma\sqrt{2\pi}\big) - \frac1{2\sigma^2} \sum_{i=1}^n (y_i - \theta^\top x_i)^2",
            r"Put in line 1. The logarithm cancels $\exp$, and the constant appears $n$ times.",
        ),
        (
            r"= -n \log\big(\sigma\sqrt{2\pi}\big) - \frac n{\sigma^2} J(\theta)",
            r"The sum of the squared residuals is $2nJ(\theta)$.",
        ),
        (
            r"\arg\max_\theta \log L(\theta) = \arg\min_\theta J(\theta)",
            r"Only $J$ depends on $\theta$, and its factor is negative. The logarithm is "
            r"increasing, so this $\theta$ also maximises $L$.",
        ),
    )


@app.cell(hide_code=True)
def probability_derivation():
    derive(
        "A likelihood is not a probability distribution",
        r"Take one example $(x, y)$ with $x \ne 0$, and the model $y = \theta x + \varepsilon$.",
        (
            r"L(\theta) = p(y \mid x; \theta) = \frac1{\sigma\sqrt{2\pi}} \exp\left(-\frac{(y - \theta x)^2}{2\sigma^2}\right)",
            "The likelihood and the density have the same formula. They differ in what varies.",
        ),
        (
            r"\int_{-\infty}^\infty p(y \mid x; \theta) \,dy = 1",
            r"Fix $\theta$ and vary $y$. This is a probability density, so its area is 1.",
        ),
        (
            r"\int_{-\infty}^\infty L(\theta) \,d\theta "
            r"= \frac1{|x|} \int_{-\infty}^\infty \frac{e^{-u^2/(2\sigma^2)}}{\sigma\sqrt{2\pi}} \,du",
            r"Now fix the data and vary $\theta$. Substitute $u = \theta x - y$, so that $du = x\,d\theta$.",
        ),
        (
            r"= \frac1{|x|}",
            r'The Gaussian integral is 1, so the area under $L$ is usually not 1. We say "the '
            r'likelihood of $\theta$", but "the probability of the data".',
        ),
    )


@app.cell
def squares_figure(page):
    belief = page.menu(
        "belief", "Noise", {"Gaussian": "gaussian", "Laplace": "laplace"}, "gaussian"
    )
    sigma = page.slider("sigma", "Its scale, σ", steps(0.6, 2, 0.1), 1)
    outlier_x = page.slider("outlier_x", "Outlier, x", steps(-3.8, 5.8, 0.1), 5)
    outlier_y = page.slider("outlier_y", "Outlier, y", steps(-2.8, 5.3, 0.1), -2)
    squares = page.figure(
        "squares",
        [
            pictures.data_panel(
                viz.unbounded(viz.lines("bells", {"Assumed noise": viz.GREY}, strokeWidth=1.2)),
                viz.unbounded(
                    viz.lines("fits", {"Least squares": viz.PURPLE, "Least absolute": viz.GOLD})
                ),
                viz.dots("outlier", {"Outlier": viz.ORANGE}, size=150),
                title="Drag the outlier",
                gestures=[viz.Drag({"outlier_x": "px", "outlier_y": "py"})],
                tall=300,
            ),
            Panel(
                viz.rule("by_squares", "x", "Least-squares slope", viz.PURPLE),
                viz.rule("by_absolute", "x", "Least-absolute slope", viz.GOLD),
                viz.lines("surprise", {"−log L / n": viz.INK}, pin=True),
                viz.dots("likeliest", {"Most likely": viz.INK}, size=100),
                x=Axis("Slope, θ₁", (-0.5, 1.5)),
                y=Axis("−log L / n (lower is more likely)", (0, 10), room=44),
                title="How likely each slope is",
            ),
        ],
        controls=[belief, sigma, outlier_x, outlier_y],
        description=(
            "The least-squares and least-absolute lines with a movable outlier, beside the "
            "likelihood of each slope."
        ),
        source=[experiments.gaussian_loss, experiments.laplace_loss],
        sklearn="""
            from sklearn.linear_model import LinearRegression, QuantileRegressor

            LinearRegression().fit(X, y)  # Gaussian noise
            QuantileRegressor(alpha=0).fit(X, y)  # Laplace noise
        """,
    )
    squares
    return belief, outlier_x, outlier_y, sigma, squares


@app.cell
def squares_fit(outlier_x, outlier_y, squares):
    with squares.showing_errors():
        clean = experiments.noisy_line(12, 0.4, 0)
        outlying_X = np.vstack([clean.X, [outlier_x.value]])
        outlying_y = np.append(clean.y, outlier_y.value)
        least_squares = LinearRegression().fit(outlying_X, outlying_y)
        least_absolute = LeastAbsoluteDeviations().fit(outlying_X, outlying_y)
    return clean, least_absolute, least_squares, outlying_X, outlying_y


@app.cell
def squares_draw(
    belief,
    clean,
    least_absolute,
    least_squares,
    outlier_x,
    outlier_y,
    outlying_X,
    outlying_y,
    sigma,
    squares,
):
    @squares.live
    def _():
        squared, absolute = map(experiments.parameters, (least_squares, least_absolute))
        theta, loss = {
            "gaussian": (squared, experiments.gaussian_loss),
            "laplace": (absolute, experiments.laplace_loss),
        }[belief.value]
        slopes = np.sort([*np.linspace(-0.5, 1.5, 80), theta[1]])
        residuals = outlying_y - theta[0] - slopes[:, None] * outlying_X.T
        by_slope, r = (
            loss(residuals, sigma.value).mean(axis=1),
            sigma.value * np.linspace(-3, 3, 61),
        )
        return Frame(
            "Without the outlier, least squares finds the slope "
            f"{experiments.bowl(clean).best[1]:.2f}. With it, squared loss gives "
            f"**{squared[1]:.2f}** and absolute loss **{absolute[1]:.2f}**. Under "
            f"{belief.value.title()} noise with σ = {sigma.value:g} the most likely slope is "
            f"{slopes[by_slope.argmin()]:.2f}; it does not depend on σ.",
            points=pictures.sample_rows(clean),
            outlier={"x": outlier_x.value, "y": outlier_y.value},
            fits=pictures.line_rows({"Least squares": squared, "Least absolute": absolute}),
            bells=pictures.bell_rows(theta, np.exp(-loss(r, sigma.value)), r),
            surprise=viz.curves(slopes, {"−log L / n": by_slope}),
            likeliest={"x": slopes[by_slope.argmin()], "y": by_slope.min()},
            by_squares={"x": squared[1]},
            by_absolute={"x": absolute[1]},
        )

    return


@app.cell(hide_code=True)
def local_text():
    mo.md(r"""
    ### Locally weighted regression

    A short piece of a smooth curve is almost straight. To predict at one **query** point $x$,
    **locally weighted regression** fits a line in which each squared residual has the weight

    <!-- formula: Local regression weights | 局部加权回归的权重 -->
    $$
    w_i = \exp\Big(-\frac{(x_i - x)^2}{2\tau^2}\Big)
    $$

    The weight is 1 at the query, and falls with distance. The **bandwidth** $\tau$ ("tau") sets how
    fast it falls. The model keeps all the training data, and fits again for each query, so it is
    **non-parametric**. Linear regression is **parametric**: it keeps only a fixed number of
    parameters, however many examples there are.
    """)


@app.cell
def local_figure(page):
    query = page.slider("query", "Query, x", steps(0, 1, 0.01), 0.35, fps=15)
    tau = page.slider("tau", "Bandwidth, τ", neighbours.BANDWIDTHS, 0.07)
    local_n = page.slider("local_n", "Training points, n", [20, 30, 60, 100], 60)
    local_seed = page.seed("local_seed")
    local = page.figure(
        "local",
        [
            pictures.sine_panel(
                viz.dots("points", {"Data (size: weight)": viz.BLUE}, opacity=0.75),
                viz.lines("fit", {"Every prediction": viz.PURPLE}, pin=True),
                viz.unbounded(viz.lines("line", {"This query's line": viz.ORANGE})),
                viz.dots("query", {"Query": viz.INK}, shape="ring", size=200),
                title="Drag the query",
                gestures=[viz.Drag({"query": "px"})],
            ),
            pictures.error_panel(
                "by_tau", Axis("Bandwidth, τ", (0.008, 2.5), log=True), "Every bandwidth", "tau"
            ),
        ],
        controls=[query, tau, local_n, local_seed],
        description=(
            "Points near a movable query are drawn larger and get a line of their own, beside the "
            "error at each bandwidth."
        ),
        source=[local_weights, weighted_lines],
        sklearn="""
            import numpy as np
            from sklearn.linear_model import LinearRegression

            w = np.exp(-((X[:, 0] - 0.35) ** 2) / (2 * 0.07**2))
            LinearRegression().fit(X, y, sample_weight=w).predict([[0.35]])
        """,
    )
    local
    return local, local_n, local_seed, query, tau


@app.cell
def local_fit(local, local_n, local_seed, tau):
    with local.showing_errors():
        sine = experiments.sine_samples(local_n.value, local_seed.value)[0]
        local_model = LocallyWeightedRegression(tau=tau.value).fit(*sine)
    return local_model, sine


@app.cell
def local_draw(local, local_model, local_n, local_seed, query, sine, tau):
    @local.live
    def _():
        q, x = query.value, np.linspace(0, 1, 201)
        (height,), ((tilt,),) = local_model.local_lines([[q]])
        w, reach = local_model.weights([[q]])[0], max(2.5 * tau.value, 0.08)
        tips = [f"Weight {weight:.3f}" for weight in w]

        errors = neighbours.local_errors(local_n.value, local_seed.value)
        now, best = neighbours.BANDWIDTHS.index(tau.value), errors[:, 1].argmin()
        verdict = (
            "no bandwidth here is clearly better"
            if errors[now, 1] < errors[best, 1] + 0.001
            else f"it is least, {errors[best, 1]:.3f}, at τ = {neighbours.BANDWIDTHS[best]:g}"
        )
        return Frame(
            f"At x = {q:g} the weights of the {len(w)} points add up to {w.sum():.1f}, and their "
            f"line predicts **{height + tilt * q:z.2f}**; the true value is "
            f"{sine.truth([[q]])[0]:z.2f}. The validation error is **{errors[now, 1]:.3f}**; "
            f"{verdict}.",
            truth=viz.curves(x, {"True function": sine.truth(x[:, None])}),
            points=pictures.sample_rows(sine, size=26 + 190 * w, tip=tips),
            fit=viz.curves(x, {"Every prediction": local_model.predict(x[:, None])}),
            line=pictures.line_rows({"This query's line": (height, tilt)}, (q - reach, q + reach)),
            query={"x": q, "y": height + tilt * q},
            by_tau=viz.curves(neighbours.BANDWIDTHS, pictures.error_series(errors)),
            by_tau_now={"x": tau.value},
        )

    return


@app.cell(hide_code=True)
def oval_text():
    mo.md(r"""
    ### Local weights with two features

    With two features, the points of equal weight lie on a circle around the query. But $y$ may
    change fast in one direction, and very little in another. A matrix $\Sigma$ (a capital sigma,
    not a sum) stretches the circle into an ellipse:

    $$
    w_i = \exp\Big(-\frac{(x_i - x)^\top\Sigma^{-1}(x_i - x)}{2\tau^2}\Big)
    $$

    Here $y$ rises and falls in diagonal stripes. Stretching keeps the area of the ellipse, so about
    as many points have a large weight as before. Turn it to lie along the stripes, and then across them.
    """)


@app.cell
def oval_figure(page):
    turn = page.slider("turn", "Direction of the ellipse", neighbours.TURNS, 90, show="{}°")
    stretch = page.slider("stretch", "Its length over its width", [1, 1.5, 2, 3, 4, 6, 9], 4)
    oval_tau = page.slider("oval_tau", "Bandwidth, τ", steps(0.06, 0.2, 0.02), 0.1)
    oval_1 = page.slider("oval_1", "Query, x₁", steps(0, 1, 0.02), 0.5)
    oval_2 = page.slider("oval_2", "Query, x₂", steps(0, 1, 0.02), 0.5)
    _heights = viz.Key("y, from −1 or less to 1 or more", viz.BLUE, "ramp", to=viz.ORANGE)
    oval = page.figure(
        "oval",
        [
            viz.plane(
                viz.image("truth", _heights, smooth=True),
                viz.dots("points", {"Data (size: weight)": viz.INK}, opacity=0.7),
                viz.unbounded(viz.lines("ring", {"Equal weight": viz.PURPLE})),
                title="True function: drag the ellipse",
                gestures=[viz.Drag({"oval_1": "px", "oval_2": "py"})],
                heights=(200, 270),
            ),
            viz.plane(
                viz.image("fit", _heights, smooth=True),
                title="Every prediction",
                heights=(200, 270),
            ),
            Panel(
                viz.rule("round", "y", "With a circle"),
                viz.lines("by_turn", {"Validation": viz.VALIDATION}, dots=True, pin=True),
                viz.dots("now", {"This ellipse": viz.INK}, shape="ring", size=200, clip=False),
                x=Axis("Direction (degrees)", (0, 180), format="d", ticks=[0, 45, 90, 135, 180]),
                y=Axis("Mean squared error", (0, 0.55)),
                title="Every direction",
                aspect=1,
                heights=(190, 270),
                gestures=[viz.Drag({"turn": "px"})],
            ),
        ],
        controls=[turn, stretch, oval_tau],
        more=[oval_1, oval_2],
        description=(
            "An ellipse of nearby points over a striped function, the predictions that it gives, and "
            "their error at every direction."
        ),
        source=[neighbours.oval_covariance, local_weights],
    )
    oval
    return oval, oval_1, oval_2, oval_tau, stretch, turn


@app.cell
def oval_fit(oval, oval_tau, stretch, turn):
    with oval.showing_errors():
        stripes = neighbours.stripes(neighbours.ROWS)
        Sigma = neighbours.oval_covariance(stretch.value, turn.value)
        oval_model = LocallyWeightedRegression(tau=oval_tau.value, covariance=Sigma).fit(*stripes)
    return Sigma, oval_model, stripes


@app.cell
def oval_draw(
    Sigma,
    oval,
    oval_1,
    oval_2,
    oval_model,
    oval_tau,
    stretch,
    stripes,
    turn,
):
    @oval.live
    def _():
        error = neighbours.error(oval_tau.value, stretch.value, turn.value)
        circle = neighbours.error(oval_tau.value, 1, 0)
        aside = f"With a circle of the same area it is **{circle:.3f}**."
        if stretch.value == 1:
            aside = "This is a circle, so turning it changes nothing."
        entries = pictures.oval_entries(oval_model, stripes, (oval_1.value, oval_2.value))

        def frame(errors):
            turns = neighbours.TURNS[: len(errors.values)]
            return Frame(
                f"Σ has the rows {vector(Sigma[0])} and {vector(Sigma[1])}, and the validation "
                f"error is **{error:.3f}**. {aside}",
                by_turn=viz.curves(turns, {"Validation": errors.values}),
                now={"x": turn.value, "y": error},
                round={"y": circle},
                **entries,
            )

        return Follow(frame, neighbours.errors_by_turn(oval_tau.value, stretch.value))

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - A model has a hypothesis, a loss and an optimiser. Here they are a line, the squared error, and
      gradient descent or the normal equation.
    - Gradient descent is slow if its step size is too small, and diverges if it is too large.
      Standardise the features first.
    - The training error is usually lower than the error on new data. Judge a model on a validation set.
    - Least squares is maximum likelihood under Gaussian noise. It gives outliers a large influence.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                r"The eigenvalues of $X^\top X/n$ are 0.5 and 8. Above which step size does batch "
                "gradient descent diverge?",
                experiments.Bowl(np.zeros(2), 0, np.array([0.5, 8]), np.eye(2)).largest_step,
                r"The larger eigenvalue sets the limit: $2/\lambda_{\max} = 2/8 = 0.25$.",
                name="step_limit",
            ),
            choice_question(
                "Which model must keep its training data in order to predict?",
                {
                    "Linear regression.": r"It is parametric: after fitting, it needs only $\theta$.",
                    "Ridge regression on polynomial features.": (
                        "It has more parameters, but their number does not grow with $n$."
                    ),
                    "Locally weighted regression.": (
                        "It is non-parametric: it fits a new line to the data for each query."
                    ),
                },
                "Locally weighted regression.",
                name="non_parametric",
            ),
            choice_question(
                "A curve has a very small training error and a large validation error. What "
                "should you try?",
                {
                    "A higher degree.": "That lets it fit the noise even more closely.",
                    "A stronger penalty, or more data.": (
                        "It is overfitting, and both make it harder to fit the noise."
                    ),
                    "More steps of descent.": (
                        "More steps lower only the training error, which is already very small."
                    ),
                },
                "A stronger penalty, or more data.",
                name="overfitting",
            ),
            derivation(
                r"**Show** that batch gradient descent diverges if $\alpha > 2/\lambda_{\max}$.",
                r"""
                Let $H = X^\top X/n$, and let $e = \theta - \hat\theta$ be the error in the parameters.
                The normal equation says that $X^\top y = X^\top X\hat\theta$, so the gradient is

                $$
                \tfrac1n \big(X^\top X\theta - X^\top y\big) = He
                $$

                One step therefore turns $e$ into $e - \alpha He$. Along an eigenvector of $H$ with
                eigenvalue $\lambda$, this multiplies the error by $1 - \alpha\lambda$. If
                $\alpha > 2/\lambda$, that factor is below $-1$, so the error grows at every step.
                This happens first for the largest eigenvalue.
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
def misconceptions(curve, descent, normal, squares):
    mo.vstack(
        [
            misconception(
                "A larger step size always reaches the minimum sooner.",
                "This holds only for small steps. Above a limit, each step increases the error.",
                descent,
                alpha=0.52,
                step=12,
            ),
            misconception(
                "The lower the training error, the better the model.",
                "Degree 12 has the lowest training error of all, and is far worse than degree 3 "
                "on new points.",
                curve,
                degree=12,
                curve_luck=True,
            ),
            misconception(
                "A feature's weight shows how important it is.",
                "Copy the feature and its weight halves, though no prediction changes.",
                normal,
                copy=1,
            ),
            misconception(
                "One outlier cannot change the line much.",
                "Under squared loss, a point with a larger residual moves the line more.",
                squares,
                outlier_x=5.8,
                outlier_y=-2.8,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Adrien-Marie Legendre, *Nouvelles méthodes pour la détermination des orbites des comètes*
      (1805), for least squares.
    - Widrow and Hoff, *Adaptive Switching Circuits* (1960), for the LMS rule.
    - Roger Penrose, *A Generalized Inverse for Matrices* (1955).
    - Hoerl and Kennard, *Ridge Regression: Biased Estimation for Nonorthogonal Problems* (1970).
    - William Cleveland, *Robust Locally Weighted Regression and Smoothing Scatterplots* (1979).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
