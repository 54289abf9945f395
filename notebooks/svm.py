import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Support vector machines")

with app.setup:
    import altair as alt
    import marimo as mo
    import numpy as np

    from mllib import (
        SVC,
        KernelRidge,
        LocallyWeightedRegression,
        LogisticRegression,
        Ridge,
        datasets,
        viz,
    )
    from mllib.course.common.stepping import up_to
    from mllib.course.svm import experiments, kernels, pictures, practice, verdicts
    from mllib.kernels import polynomial_kernel, rbf_kernel
    from mllib.kernels.ridge import dual_coefficients
    from mllib.kernels.smo import hinge_loss, smo, update_pair
    from mllib.lesson import (
        DataPicker,
        Follow,
        Page,
        choice_question,
        derivation,
        derive,
        log_steps,
        misconception,
        number_question,
        practice_questions,
        steps,
    )
    from mllib.numerics.special import softplus
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import counted, scientific, signed, vector
    from mllib.viz.reach import axis_reach
    from mllib.viz.strokes import xy

    DATA = {"Two groups, apart": "apart", "Two groups, mixed": "mixed", "Four points": "four"}


@app.cell
def heading():
    page = Page(
        "svm",
        "Many lines separate these classes. Which points decide the best one? Drag them and see.",
        title="Support vector machines",
        part="Generalisation, Bayes and kernels",
        summary="Find the widest margin, and bend it with a kernel.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    shape = page.menu("shape", "Data", DATA, "apart")
    C = page.slider(
        "C",
        "Cost of slack, C",
        [*log_steps(0.01, 100, (1, 3)), None],
        None,
        show=lambda cost: "∞, hard" if cost is None else f"{cost:g}",
    )
    _tools = {"moves a point": None, "adds y = −1": 0, "adds y = +1": 1}
    tool = page.menu("tool", "The pointer", _tools, None)
    edits = page.points("edits", resets=["shape", "seed"])
    n = page.slider("n", "Points in the two groups, n", [0, 2, 6, 10, 20, 40, 100], 20)
    seed = page.seed("seed")

    def _alone():
        return viz.scatter(experiments.groups(shape.value, n.value, seed.value, edits.value))

    opening = page.figure(
        "opening",
        [
            pictures.line_panel(
                pictures.rings(),
                title="Drag a point with a ring, then one without",
                tall=325,
                gestures=[viz.Edit("edits", adds="tool", alone=_alone)],
            ),
            viz.Listing(
                "vectors",
                "Each point's weight: the support vectors are first",
                height=370,
                aspect=0.9,
            ),
        ],
        controls=[shape, C, tool, edits],
        more=[n, seed],
        description=(
            "Two classes, the line with the widest margin between them, and a table of the "
            "points' weights, which are 0 except for the support vectors."
        ),
        source=[smo, update_pair],
        sklearn="""
            from sklearn.svm import SVC

            model = SVC(kernel="linear", C=100).fit(X, y)  # a large C is nearly a hard margin
            model.coef_, model.intercept_, model.support_vectors_
            model.dual_coef_  # y times α
        """,
    )
    opening
    return C, edits, n, opening, seed, shape


@app.cell
def opening_fit(C, edits, n, opening, seed, shape):
    with opening.showing_errors():
        data = experiments.groups(shape.value, n.value, seed.value, edits.value)
        model = experiments.fit_line(data, C.value)
    return data, model


@app.cell
def opening_draw(data, model, opening):
    @opening.live
    def _():
        [w], [b], X, y = model.coef_, model.intercept_, data.X, experiments.signs(data)
        alpha = np.zeros(len(X))
        alpha[model.support_] = np.abs(model.dual_coef_[0])
        return Frame(
            f"The score is f(x) = wᵀx + b, with w = {vector(w)} and b = {signed(b)}. "
            f"{verdicts.width(w)} It depends on **{len(model.support_)} of the {len(X)}** points.",
            support=xy(model.support_vectors_),
            vectors=pictures.weight_table(X, y, alpha, y * (X @ w + b)),
            **viz.scatter(data),
            **pictures.straight(w, b),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "tell the functional margin from the geometric margin",
            "go from the widest margin to the primal problem, and then to its dual",
            "find the support vectors from the KKT conditions, and make an SMO update",
            "use a kernel, test whether it is valid, and choose γ and C",
        ],
        needs=[
            "[linear classifiers and their losses](classification.py#margins)",
            "[cross-validation](generalization.py#folds)",
            "dot products and partial derivatives",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    The [perceptron](classification.py#perceptron) stops at any line that separates the classes. A
    **support vector machine** (SVM) chooses the line that is farthest from the nearest points. Then a
    small change in a point is least likely to change its class. The points that hold the line in
    place are the **support vectors**. Moving any other point changes nothing, until it crosses the
    dashed line of its class.

    - **Hypothesis.** The score is $f(x) = w^\top x + b$, and the prediction is its sign. In this
      lesson the labels are $y = -1$ and $y = +1$. The boundary $f(x) = 0$ is a **hyperplane**: a line
      for two features, and a plane for three.
    - **Loss.** A narrow margin is bad, and so is a point inside the margin.
    - **Optimiser.** SMO, which finds a weight $\alpha_i$ ("alpha") for each example.

    ## Two kinds of margin

    The **functional margin** $M_i$ of an example is its score times its label. It is positive if the
    prediction is right. But doubling $w$ and $b$ doubles $M_i$, and leaves the boundary where it was.
    So divide by $\lVert w \rVert$, the length of $w$. This gives the **geometric margin** $D_i$, the
    real distance to the boundary.

    <!-- formula: Functional and geometric margin | 函数间隔与几何间隔 -->
    $$
    M_i = y_i (w^\top x_i + b) \qquad D_i = \frac{M_i}{\lVert w \rVert}
    $$

    The **margin** of the whole training set is that of its worst example. In the figure, make the
    geometric margin as wide as you can. Then change $\lVert w \rVert$ until the functional margin is 1.
    """)


@app.cell(hide_code=True)
def distance_derivation():
    derive(
        "The distance to the boundary",
        r"The vector $w$ is at a right angle to the boundary, and points to the side of $y = +1$. Take "
        r"an example $(x, y)$ at the distance $D$ from the boundary.",
        (
            r"p := x - D\, y\, \frac{w}{\lVert w \rVert}",
            r"Go back a distance $D$ along the unit vector. This reaches the nearest point $p$ of the boundary.",
        ),
        (r"w^\top p + b = 0", "Every point of the boundary has the score 0."),
        (
            r"w^\top x + b - D\, y\, \lVert w \rVert = 0",
            r"Put in $p$, and use $w^\top w = \lVert w \rVert^2$.",
        ),
        (
            r"D = \frac{y\, (w^\top x + b)}{\lVert w \rVert}",
            r"Multiply by $y$, use $y^2 = 1$, and solve for $D$.",
        ),
    )


@app.cell
def margins_figure(page):
    angle = page.slider("angle", "Direction of w", range(-30, 91), 15, show="{}°")
    shift = page.slider("shift", "Position of the line", steps(-2, 2, 0.02), 0.1)
    length = page.slider("length", "Length of w, ‖w‖", steps(0.4, 4, 0.05), 0.5)
    margins_seed = page.seed("margins_seed")

    _angle = alt.X("angle:Q", title="Direction of w, in degrees").scale(domain=(-30, 90))
    _margin = alt.Y("margin:Q", title="Geometric margin").scale(domain=(-2.5, 1.5))
    _best = (
        alt.Chart(alt.NamedData("best"), title="Drag to turn the line")
        .mark_line(color=viz.GREEN, description="At the best position")
        .encode(_angle, _margin)
    )
    _zero = alt.Chart(alt.NamedData("zero")).mark_rule().encode(_margin)
    _yours = (
        alt.Chart(alt.NamedData("yours"))
        .mark_circle(color=viz.PURPLE, size=130, description="Your line")
        .encode(_angle, _margin)
    )
    _across = (
        "(px - 1.5) * cos(control.angle * PI / 180) + (py - 1.5) * sin(control.angle * PI / 180)"
    )
    margins = page.figure(
        "margins",
        [
            pictures.line_panel(
                viz.segments("distance", {"Geometric margin": viz.PURPLE}, strokeWidth=3.5),
                pictures.rings("worst", "Worst example", viz.PURPLE),
                title="Drag to move the line",
                gestures=[viz.Drag({"shift": _across})],
            ),
            viz.Plot(_zero + _best + _yours, aspect=1.1, gestures=[viz.Drag({"angle": "px"})]),
        ],
        controls=[angle, shift, length, margins_seed],
        description=(
            "A line that you place between two classes, with its distance to the worst example, "
            "beside the widest margin for each direction."
        ),
        source=[experiments.functional_margins, experiments.geometric_margins],
    )
    margins
    return angle, length, margins, margins_seed, shift


@app.cell
def margins_fit(margins, margins_seed):
    with margins.showing_errors():
        apart = experiments.groups("apart", 20, margins_seed.value)
        widest = experiments.fit_line(apart, None)
    return apart, widest


@app.cell
def margins_draw(angle, apart, length, margins, shift, widest):
    @margins.live
    def _():
        X, y, angles = apart.X, experiments.signs(apart), np.arange(-30.0, 91)
        w, b = experiments.line(angle.value, shift.value, length.value)
        M, D = experiments.functional_margins(w, b, X, y), experiments.geometric_margins(w, b, X, y)
        worst = X[[D.argmin()]]
        return Frame(
            f"The functional margin is **{signed(M.min())}**, and the geometric margin is "
            f"**{signed(D.min())}**. {verdicts.by_hand(D.min(), 1 / np.linalg.norm(widest.coef_))}",
            worst=xy(worst),
            distance=pictures.towards(worst, w, -(worst @ w + b)),
            best={"angle": angles, "margin": experiments.best_margins(apart, angles)},
            yours={"angle": angle.value, "margin": D.min()},
            zero={"margin": 0},
            **viz.scatter(apart),
            **pictures.straight(w, b),
        )

    return


@app.cell(hide_code=True)
def primal_text():
    mo.md(r"""
    We are free to choose the scale, so let the functional margin be 1. The dashed lines then touch the
    nearest points, and the geometric margin is $1/\lVert w \rVert$. The widest margin has the shortest
    $w$. This is the **hard-margin** SVM:

    <!-- formula: Hard-margin SVM | 硬间隔支持向量机 -->
    $$
    \begin{gathered}
    \min_{w,\, b}\ \tfrac12 \lVert w \rVert^2 \\
    \text{subject to} \quad y_i (w^\top x_i + b) \ge 1
    \end{gathered}
    $$

    There is one **constraint** for each example. The problem is convex, so any local minimum is the best answer.
    """)


@app.cell(hide_code=True)
def primal_derivation():
    derive(
        "From the widest margin to the primal problem",
        r"Take any $w$ and $b$ that separate the classes. We want to maximise their geometric margin $D$.",
        (
            r"M := \min_i y_i (w^\top x_i + b), \quad D = \frac{M}{\lVert w \rVert}",
            r"The worst example sets the margin. Since the classes are separated, $M > 0$.",
        ),
        (
            r"\tilde w := \frac wM, \quad \tilde b := \frac bM",
            r"Divide both parameters by $M$. The boundary does not move.",
        ),
        (
            r"y_i (\tilde w^\top x_i + \tilde b) \ge 1",
            r"Every functional margin was at least $M$, so now it is at least 1. These are the constraints.",
        ),
        (
            r"D = \frac1{\lVert \tilde w \rVert}",
            r"This is because $\lVert \tilde w \rVert = \lVert w \rVert / M$.",
        ),
        (
            r"\tfrac12 \lVert \tilde w \rVert^2 = \frac1{2D^2}",
            r"So the largest $D$ gives the least $\tfrac12 \lVert \tilde w \rVert^2$, which is easy to differentiate.",
        ),
    )


@app.cell(hide_code=True)
def soft_text():
    mo.md(r"""
    ## A soft margin

    If the classes overlap, no line meets all the constraints. So give each example a **slack
    variable** $\xi_i \ge 0$ ("xi"), and ask only for $M_i \ge 1 - \xi_i$. Each unit of slack costs $C$.
    The least slack that an example needs is its **hinge loss**, $\xi_i = \max(0, 1 - M_i)$. This gives
    the **soft-margin** SVM:

    <!-- formula: Soft-margin SVM | 软间隔支持向量机 -->
    $$
    \min_{w,\, b}\ \tfrac12 \lVert w \rVert^2 + C \sum_{i=1}^n \max(0,\ 1 - M_i)
    $$

    This is a loss plus an L2 penalty, as in [logistic regression](classification.py#separable). Only the
    loss is different. The hinge loss is exactly 0 beyond the margin, so those points have no effect.
    The logistic loss is never 0, so every point has some effect. In both models, a small $C$ is strong
    regularisation. Here it gives a wide margin, with many points inside it. An SVM's score is not a probability.
    """)


@app.cell
def soft_figure(page):
    soft_C = page.slider("soft_C", "Cost of slack, C", log_steps(0.01, 100), 1)
    soft_n = page.slider("soft_n", "Points, n", [10, 20, 30, 60, 100], 30)
    soft_seed = page.seed("soft_seed")
    soft_edits = page.points("soft_edits", resets=["soft_seed"])

    def _alone():
        return viz.scatter(
            experiments.groups("mixed", soft_n.value, soft_seed.value, soft_edits.value)
        )

    soft = page.figure(
        "soft",
        [
            pictures.line_panel(
                viz.unbounded(viz.lines("logistic", {"Logistic regression": viz.GREEN})),
                viz.unbounded(viz.segments("slack", {"Slack": viz.PURPLE}, strokeWidth=2)),
                pictures.rings(),
                title="Drag any point",
                gestures=[viz.Edit("soft_edits", alone=_alone)],
            ),
            Panel(
                viz.rule("one", "x", "M = 1"),
                viz.lines("losses", {"Hinge loss": viz.PURPLE, "Logistic loss": viz.GREEN}),
                viz.points("costs", size=50),
                x=Axis("Functional margin, M", (-3, 6)),
                y=Axis("Loss", (-0.15, 4)),
                title="Each point's hinge loss is its slack",
                aspect=1.1,
            ),
        ],
        controls=[soft_C, soft_n, soft_seed, soft_edits],
        description=(
            "A soft margin with a stroke for each point's slack, beside the hinge loss and the "
            "logistic loss as functions of the margin."
        ),
        source=[hinge_loss, experiments.functional_margins],
        sklearn="""
            from sklearn.linear_model import LogisticRegression
            from sklearn.svm import SVC

            SVC(kernel="linear", C=1).fit(X, y)
            LogisticRegression(C=1).fit(X, y)  # the same penalty, with the logistic loss
        """,
    )
    soft
    return soft, soft_C, soft_edits, soft_n, soft_seed


@app.cell
def soft_fit(soft, soft_C, soft_edits, soft_n, soft_seed):
    with soft.showing_errors():
        mixed = experiments.groups("mixed", soft_n.value, soft_seed.value, soft_edits.value)
        soft_model = experiments.fit_line(mixed, soft_C.value)
        logistic = LogisticRegression(C=soft_C.value).fit(*mixed)
    return logistic, mixed, soft_model


@app.cell
def soft_draw(logistic, mixed, soft, soft_model):
    @soft.live
    def _():
        [w], [b], X, y = soft_model.coef_, soft_model.intercept_, mixed.X, experiments.signs(mixed)
        M, slack = experiments.functional_margins(w, b, X, y), hinge_loss(y, X @ w + b)
        inside, t = slack > 1e-5, np.linspace(-3, 6, 46)
        return Frame(
            f"{verdicts.width(w)} The total slack is **{slack.sum():.2f}**, from "
            f"{counted(inside.sum(), 'point')}, with {np.sum(M < 0)} on the wrong side of the "
            f"boundary. There are **{len(soft_model.support_)}** support vectors.",
            support=xy(soft_model.support_vectors_),
            slack=pictures.towards(X[inside], w, (y * slack)[inside]),
            logistic=pictures.level(logistic.coef_[0], logistic.intercept_[0]),
            losses=viz.curves(t, {"Hinge loss": hinge_loss(1, t), "Logistic loss": softplus(-t)}),
            costs={"x": M, "y": slack, "label": mixed.y},
            one={"x": 1},
            **viz.scatter(mixed),
            **pictures.straight(w, b),
        )

    return


@app.cell(hide_code=True)
def dual_text():
    mo.md(r"""
    ## The dual problem

    The problem in $w$ and $b$ is the **primal problem**. Give each constraint a **Lagrange multiplier**
    $\alpha_i \ge 0$, and subtract each product from the objective. The result is the **Lagrangian**. Minimising it over
    $w$, $b$ and $\xi$ gives $w = \sum_i \alpha_i y_i x_i$, and leaves the **dual problem**:

    <!-- formula: SVM dual problem | 支持向量机的对偶问题 -->
    $$
    \begin{gathered}
    \max_\alpha\ W(\alpha) = \sum_i \alpha_i - \tfrac12 \sum_{i,j} \alpha_i \alpha_j y_i y_j\, x_i^\top x_j \\
    \text{subject to} \quad 0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0
    \end{gathered}
    $$

    For a hard margin, $C = \infty$. The dual is never above the primal, and their difference is the
    **duality gap**. At the solution the gap is 0, and every example meets the **KKT conditions**
    (after Karush, Kuhn and Tucker):

    <!-- formula: KKT conditions of the SVM | 支持向量机的 KKT 条件 -->
    $$
    \begin{aligned}
    \alpha_i = 0 \ &\Rightarrow\ M_i \ge 1 \\
    0 < \alpha_i < C \ &\Rightarrow\ M_i = 1 \\
    \alpha_i = C \ &\Rightarrow\ M_i \le 1
    \end{aligned}
    $$

    So a point beyond its dashed line has $\alpha_i = 0$, and adds nothing to $w$. The support vectors
    are the points with $\alpha_i > 0$. Any point with $0 < \alpha_i < C$ gives $b = y_i - w^\top x_i$.
    """)


@app.cell(hide_code=True)
def dual_derivation():
    derive(
        "From the primal to the dual",
        r"The constraints are $M_i - 1 + \xi_i \ge 0$ and $\xi_i \ge 0$. Give them the multipliers "
        r"$\alpha_i \ge 0$ and $r_i \ge 0$. Where the constraints hold, the Lagrangian $L$ is at most the "
        "primal objective. So its minimum is a lower bound, which the dual makes as high as possible.",
        (
            r"L(w) := \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i "
            r"- \sum_i \alpha_i \big(y_i (w^\top x_i + b) - 1 + \xi_i\big) - \sum_i r_i \xi_i",
            r"Subtract each constraint times its multiplier. $L$ also depends on $b$ and $\xi$.",
        ),
        (
            r"= \tfrac12 \lVert w \rVert^2 - w^\top \sum_i \alpha_i y_i x_i + \sum_i \alpha_i "
            r"- b \sum_i \alpha_i y_i + \sum_i (C - \alpha_i - r_i)\, \xi_i",
            r"Collect the terms in $w$, in $b$ and in each $\xi_i$.",
        ),
        (
            r"\sum_i \alpha_i y_i = 0, \quad C - \alpha_i - r_i = 0",
            r"Set the derivatives in $b$ and in $\xi_i$ to zero. Since $r_i \ge 0$, this gives $\alpha_i \le C$.",
        ),
        (r"\nabla_w L(w) = w - \sum_i \alpha_i y_i x_i", r"Now take the gradient in $w$."),
        (r"\hat w := \sum_i \alpha_i y_i x_i", "It is zero at this weighted sum of the examples."),
        (
            r"L(\hat w) = \tfrac12 \lVert \hat w \rVert^2 - \hat w^\top \hat w + \sum_i \alpha_i",
            "Put these three results into the second line. Its last two terms are zero.",
        ),
        (
            r"= \sum_i \alpha_i - \tfrac12 \lVert \hat w \rVert^2",
            r"Use $\hat w^\top \hat w = \lVert \hat w \rVert^2$.",
        ),
        (
            r"= \sum_i \alpha_i - \tfrac12 \sum_{i,j} \alpha_i \alpha_j y_i y_j\, x_i^\top x_j",
            r"Multiply out $\hat w^\top \hat w$. This is $W(\alpha)$.",
        ),
    )


@app.cell(hide_code=True)
def gap_derivation():
    derive(
        "The duality gap, and the KKT conditions",
        r"Take any $\alpha$ that meets the dual's constraints, and any $b$. Let $w = \sum_i \alpha_i y_i x_i$ "
        r"and $\xi_i = \max(0, 1 - M_i)$. Call the primal objective $P$.",
        (
            r"\sum_i \alpha_i M_i = w^\top \sum_i \alpha_i y_i x_i + b \sum_i \alpha_i y_i = \lVert w \rVert^2",
            r"Put in $M_i = y_i (w^\top x_i + b)$. The first sum is $w$, and the second is 0.",
        ),
        (
            r"P - W = \lVert w \rVert^2 + C \sum_i \xi_i - \sum_i \alpha_i",
            r"Subtract $W = \sum_i \alpha_i - \tfrac12 \lVert w \rVert^2$ from $P = \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i$.",
        ),
        (
            r"= \sum_i \alpha_i (M_i - 1) + C \sum_i \xi_i",
            r"Replace $\lVert w \rVert^2$ by the first line.",
        ),
        (
            r"= \sum_i \alpha_i (M_i - 1 + \xi_i) + \sum_i (C - \alpha_i)\, \xi_i",
            r"Add and subtract $\sum_i \alpha_i \xi_i$.",
        ),
        (
            r"\ge 0",
            r"No factor is negative, so the gap is 0 only if every product is 0. This is **complementary "
            r"slackness**. If $\alpha_i < C$, then $\xi_i = 0$, so $M_i \ge 1$. If $\alpha_i > 0$, then "
            r"$M_i = 1 - \xi_i \le 1$.",
        ),
    )


@app.cell(hide_code=True)
def smo_text():
    mo.md(r"""
    **Sequential minimal optimisation** (SMO) solves the dual. One $\alpha_i$ cannot change alone,
    because $\sum_i \alpha_i y_i$ must stay 0. So SMO takes a pair that breaks the KKT conditions, and
    moves it to its best values. The dual rises at every update. The primal can go up or down.

    In the last chart below, a point that is off the grey line breaks the KKT conditions. Step through
    the updates until none does. Then choose "Four points" with $C = 10$, and check the end by hand. The
    point $(0, 0)$ has $y = -1$, and $(2, 0)$, $(0, 2)$ and $(3, 3)$ have $y = +1$. Their multipliers are
    1, ½, ½ and 0, which gives $w = (1, 1)$ and $b = -1$.
    """)


@app.cell(hide_code=True)
def smo_derivation():
    derive(
        "One SMO update",
        r"Add $y_i t$ to $\alpha_i$, and subtract $y_j t$ from $\alpha_j$. Then $\sum_l \alpha_l y_l$ does "
        r"not change. Let $G(t)$ be the gain in $W = \sum_l \alpha_l - \tfrac12 \lVert w \rVert^2$.",
        (
            r"G(t) = t\, (y_i - y_j) - \tfrac12 \lVert w + t\, (x_i - x_j) \rVert^2 + \tfrac12 \lVert w \rVert^2",
            r"Since $y^2 = 1$, the vector $w = \sum_l \alpha_l y_l x_l$ changes by $t\,(x_i - x_j)$.",
        ),
        (
            r"= t\, (y_i - y_j) - t\, w^\top (x_i - x_j) - \tfrac12 t^2 \lVert x_i - x_j \rVert^2",
            "Multiply out the square.",
        ),
        (
            r"= t\, (E_j - E_i) - \tfrac12 \eta\, t^2",
            r"Name the errors $E_l = w^\top x_l - y_l$, and let $\eta = \lVert x_i - x_j \rVert^2$.",
        ),
        (
            r"G'(t) = E_j - E_i - \eta\, t",
            "This is a parabola that opens downwards. Differentiate it.",
        ),
        (
            r"\hat t = \frac{E_j - E_i}{\eta}",
            r"Set the derivative to zero. If this step would take either $\alpha$ below 0 or above $C$, stop at that limit.",
        ),
    )


@app.cell
def dual_figure(page):
    step = page.slider(
        "step",
        "Update",
        [*range(41), None],
        2,
        show=lambda at: "end" if at is None else str(at),
        fps=2,
    )
    dual_C = page.slider("dual_C", "Cost of slack, C", [0.03, 0.1, 0.3, 1, 3, 10], 0.3)
    dual_shape = page.menu("dual_shape", "Data", DATA, "mixed")
    dual_seed = page.seed("dual_seed")
    dual = page.figure(
        "dual",
        [
            pictures.line_panel(
                pictures.rings("pair", "The pair that moved", viz.PURPLE),
                title="A larger point has a larger α",
                tall=250,
            ),
            Panel(
                viz.rule("now", "x", "Now"),
                viz.lines("objectives", {"Primal": viz.GOLD, "Dual": viz.GREEN}, dashed=["Primal"]),
                x=Axis("Update", (0, 20), format="d", name="updates"),
                y=Axis("Objective", (0, 1), name="objective"),
                title="The gap closes",
                aspect=0.9,
                heights=(190, 250),
                gestures=[viz.Drag({"step": "px"})],
            ),
            Panel(
                viz.unbounded(viz.lines("allowed", {"KKT holds here": viz.FAINT}, strokeWidth=7)),
                viz.points("conditions", size=50),
                x=Axis("Functional margin, M", (-2, 5)),
                y=Axis("α / C", (-0.08, 1.08)),
                title="The KKT conditions",
                aspect=0.9,
                heights=(190, 250),
            ),
        ],
        controls=[step, dual_C, dual_shape, dual_seed],
        description=(
            "SMO one update at a time: the boundary and each point's multiplier, the primal and "
            "dual objectives, and each point's place in the KKT conditions."
        ),
        source=[update_pair, smo],
    )
    dual
    return dual, dual_C, dual_seed, dual_shape, step


@app.cell
def dual_fit(dual, dual_C, dual_seed, dual_shape):
    with dual.showing_errors():
        dual_data, history = experiments.updates(dual_shape.value, dual_C.value, dual_seed.value)
        objectives = {"Primal": [s.primal for s in history], "Dual": [s.dual for s in history]}
    return dual_data, history, objectives


@app.cell
def dual_draw(dual, dual_data, history, objectives, step):
    @dual.live
    def _():
        last = len(history) - 1
        at = last if step.value is None else min(step.value, last)
        now, X, largest = history[at], dual_data.X, max(state.alpha.max() for state in history)
        sizes, tips = 22 + 190 * now.alpha / largest, [f"α = {alpha:.3f}" for alpha in now.alpha]
        return Frame(
            verdicts.update(now, at, last),
            available={"step": up_to(step.setting.values, last)},
            pair=xy(X[list(now.pair or ())], size=520),
            objectives=viz.curves(range(last + 1), objectives),
            now={"x": at},
            updates=Axis("Update", (0, axis_reach(last, 5))),
            objective=Axis("Objective", (0, 1.1 * max(objectives["Primal"]))),
            allowed={"x": [-2, 1, 1, 5], "y": [1, 1, 0, 0]},
            conditions={"x": now.y * now.scores, "y": now.alpha / now.C, "label": dual_data.y},
            **viz.scatter(dual_data, size=sizes, tip=tips),
            **pictures.straight((now.alpha * now.y) @ X, now.b),
        )

    return


@app.cell(hide_code=True)
def lift_text():
    mo.md(r"""
    ## The kernel trick

    No line separates a disc from the ring around it. So add a
    [feature](classification.py#features). The **feature map**
    $\phi(x) = \big(x_1,\ x_2,\ s\,(x_1^2 + x_2^2)\big)$ lifts each point by its squared distance from
    the centre. Set $s$ to 0, and raise it until a flat plane separates the classes. In the original two features, that
    plane is a circle. Any $s > 0$ makes such a plane possible. But a very small lift needs a very long
    $w$, so the soft margin accepts errors instead.

    More features cost more time. But the dual uses the examples only in dot products, and so does the
    score. So we never need $\phi$ itself. We need only the **kernel** $k(x, z) = \phi(x)^\top \phi(z)$.
    Replacing every dot product by a kernel is the **kernel trick**:

    <!-- formula: Score of a kernel SVM | 核支持向量机的决策函数 -->
    $$
    f(x) = \sum_i \alpha_i y_i\, k(x_i, x) + b
    $$

    The **polynomial kernel** $(x^\top z + 1)^p$ stands for all products of up to $p$ features. With
    100 features and $p = 5$ there are about 97 million of them, but the kernel needs one dot product.
    """)


@app.cell(hide_code=True)
def square_derivation():
    derive(
        "A squared dot product is a kernel",
        r"Take two features, and the map $\phi(x) = (x_1^2,\ \sqrt2\, x_1 x_2,\ x_2^2)$.",
        (r"(x^\top z)^2 = (x_1 z_1 + x_2 z_2)^2", "Write out the dot product."),
        (r"= x_1^2 z_1^2 + 2 x_1 x_2 z_1 z_2 + x_2^2 z_2^2", "Multiply out the square."),
        (
            r"= x_1^2 \cdot z_1^2 + (\sqrt2\, x_1 x_2)(\sqrt2\, z_1 z_2) + x_2^2 \cdot z_2^2",
            r"Split each term into a part in $x$ and the same part in $z$.",
        ),
        (r"= \phi(x)^\top \phi(z)", "This is a dot product in three dimensions."),
    )


@app.cell
def lift_figure(page):
    lift_height = page.slider("lift_height", "Lift, s", steps(0, 1.5, 0.02), 1)
    lift_turn = page.slider("lift_turn", "Turn the view", range(-90, 91, 5), 25, show="{}°")
    lift_tilt = page.slider("lift_tilt", "Look from above", range(0, 31, 2), 6, show="{}°")
    lift_seed = page.seed("lift_seed")
    lift = page.figure(
        "lift",
        [
            pictures.space_panel(),
            viz.plane(
                *pictures.curve_layers(), title="In the original features", heights=(220, 300)
            ),
        ],
        controls=[lift_height, lift_turn, lift_tilt, lift_seed],
        description=(
            "A disc and a ring of points lifted into three dimensions, where a plane separates "
            "them, beside the circle that this plane makes in two dimensions."
        ),
        source=[kernels.lifted],
        sklearn="""
            import numpy as np
            from sklearn.svm import SVC

            SVC(kernel="linear", C=10).fit(np.column_stack([X, (X**2).sum(axis=1)]), y)
            SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=10).fit(X, y)  # all squares and products
        """,
    )
    lift
    return lift, lift_height, lift_seed, lift_tilt, lift_turn


@app.cell
def lift_fit(lift, lift_height, lift_seed):
    with lift.showing_errors():
        rings = kernels.rings(60, lift_seed.value)
        raised = kernels.lifted(rings.X, lift_height.value)
        plane_model = SVC(kernel="linear", C=10).fit(raised, rings.y)
    return plane_model, raised, rings


@app.cell
def lift_draw(
    lift,
    lift_height,
    lift_tilt,
    lift_turn,
    plane_model,
    raised,
    rings,
):
    @lift.live
    def _():
        [w], [b], s = plane_model.coef_, plane_model.intercept_, lift_height.value
        right = np.sum(plane_model.predict(raised) == rings.y)
        scores = viz.on_grid(lambda X: kernels.lifted(X, s) @ w + b, rings.bounds, 60)
        return Frame(
            f"A linear SVM with C = 10 finds w = {vector(w)}, and gets **{right} of {len(raised)}** "
            f"points right. {'The plane separates the classes.' if right == len(raised) else 'Lift the points higher.'}",
            **viz.scatter(rings),
            **pictures.curved(scores, rings, plane_model.support_),
            **pictures.space(raised, rings.y, w, b, lift_turn.value, lift_tilt.value),
        )

    return


@app.cell(hide_code=True)
def rbf_text():
    mo.md(r"""
    ## Going further

    ### The RBF kernel

    The most common kernel is the **radial basis function** (RBF) kernel, or Gaussian kernel. Its feature
    map has infinitely many dimensions.

    <!-- formula: RBF kernel | 径向基函数核 -->
    $$
    k(x, z) = \exp\bigl(-\gamma \lVert x - z \rVert^2\bigr)
    $$

    Each support vector adds a bell shape to the score. A small $\gamma$ ("gamma") gives wide bells and
    a smooth boundary. A large $\gamma$ gives narrow bells, which can surround single points. A larger
    $C$ also fits the training set more closely. So choose both together, by
    [cross-validation](generalization.py#folds). The kernel depends on distances, so standardise features
    that have different units.

    Far from all the support vectors, the bells are almost 0 and the score is almost $b$. So a
    boundary that runs through an empty region means little.
    """)


@app.cell
def rbf_figure(page):
    gamma = page.slider("gamma", "Gamma, γ", kernels.GAMMAS, 3)
    rbf_C = page.slider("rbf_C", "Cost of slack, C", kernels.COSTS, 1)
    picker = DataPicker(
        page,
        shape="moons",
        shapes=["moons", "circle", "quadrants", "wave", "spirals"],
        n=100,
        noise=0.15,
        sizes=[30, 50, 100, 150, 200],
    )
    rbf = page.figure(
        "rbf",
        [
            viz.plane(
                *pictures.curve_layers(size=34),
                title="Drag any point",
                heights=(220, 320),
                gestures=[picker.gesture],
            ),
            pictures.search_panel(),
        ],
        controls=[gamma, rbf_C, picker.controls[0]],
        more=[picker.controls[1:]],
        description=(
            "The curved boundary of an SVM with the RBF kernel, beside a map of its "
            "cross-validated accuracy for each γ and C."
        ),
        source=[rbf_kernel, kernels.grid_search],
        sklearn="""
            from sklearn.model_selection import GridSearchCV
            from sklearn.svm import SVC

            search = GridSearchCV(SVC(kernel="rbf"), {"gamma": [0.1, 1, 10], "C": [1, 10]}, cv=5)
            search.fit(X, y).best_params_
        """,
    )
    rbf
    return gamma, picker, rbf, rbf_C


@app.cell
def rbf_fit(gamma, picker, rbf, rbf_C):
    with rbf.showing_errors():
        curved_data = picker.dataset
        _y = experiments.signs(curved_data)
        rbf_model = SVC(C=rbf_C.value, gamma=gamma.value).fit(curved_data.X, _y)
        rbf_accuracy = rbf_model.score(curved_data.X, _y)
    return curved_data, rbf_accuracy, rbf_model


@app.cell
def rbf_draw(curved_data, rbf, rbf_accuracy, rbf_model):
    @rbf.live
    def _():
        row, column = kernels.COSTS.index(rbf_model.C), kernels.GAMMAS.index(rbf_model.gamma)
        at = row * len(kernels.GAMMAS) + column
        scores = viz.on_grid(rbf_model.decision_function, curved_data.bounds, 70)
        plane = viz.scatter(curved_data) | pictures.curved(scores, curved_data, rbf_model.support_)
        plane["classes"] = viz.class_key(["class 0, y = −1", "class 1, y = +1"])

        def frame(search):
            entries = plane | pictures.search_cells(search.values, at)
            if search.progress < 1:
                return Frame(**entries)
            return Frame(
                f"With {len(rbf_model.support_)} support vectors, the accuracy is **{rbf_accuracy:.0%}** "
                f"in training and **{search.values[at]:.0%}** in five-fold cross-validation. "
                + verdicts.fit(rbf_accuracy, search.values[at], search.values.max()),
                **entries,
            )

        return Follow(frame, kernels.grid_search(curved_data))

    return


@app.cell(hide_code=True)
def gram_text():
    mo.md(r"""
    ### What makes a kernel valid?

    Not every measure of similarity is a dot product of features. To test one, make its **Gram matrix**
    $K$, with the entries $K_{ij} = k(x_i, x_j)$. **Mercer's theorem** says that $k$ is a valid kernel
    exactly when $K$ is symmetric and **positive semi-definite** for every set of points. This means
    that $v^\top K v \ge 0$ for every vector $v$, so no eigenvalue of $K$ is negative.

    One negative eigenvalue proves that a function is not a kernel. For a valid kernel, the number of
    positive eigenvalues is at most the number of features in $\phi$.
    """)


@app.cell(hide_code=True)
def gram_derivation():
    derive(
        "A Gram matrix is positive semi-definite",
        r"Let $k(x, z) = \phi(x)^\top \phi(z)$, and take any vector $v$ of $n$ numbers.",
        (r"v^\top K v = \sum_{i,j} v_i K_{ij} v_j", "Write out the matrix product."),
        (r"= \sum_{i,j} v_i v_j\, \phi(x_i)^\top \phi(x_j)", "Put in the kernel."),
        (
            r"= \Big(\sum_i v_i\, \phi(x_i)\Big)^\top \Big(\sum_j v_j\, \phi(x_j)\Big)",
            "The double sum is a product of two single sums.",
        ),
        (
            r"= \Big\lVert \sum_i v_i\, \phi(x_i) \Big\rVert^2 \ge 0",
            "Both sums are the same vector, and a squared length is never negative.",
        ),
    )


@app.cell
def gram_figure(page):
    _kernels = {
        "Linear: xᵀz": "linear",
        "Square: (xᵀz)²": "square",
        "RBF: exp(−γ‖x − z‖²)": "rbf",
        "tanh(γ xᵀz)": "tanh",
        "1 if γ‖x − z‖² < 1, else 0": "near",
    }
    similarity = page.menu("similarity", "k(x, z)", _kernels, "square")
    gram_gamma = page.slider("gram_gamma", "Gamma, γ (if used)", log_steps(0.1, 10), 1)
    gram_edits = page.points("gram_edits")
    gram = page.figure(
        "gram",
        [
            viz.plane(
                viz.points(size=60),
                viz.labels("numbers", viz.GREY, dx=7, dy=-7, align="left", fontSize=11, clip=True),
                title="Drag any point",
                heights=(200, 240),
                gestures=[viz.Edit("gram_edits")],
            ),
            Panel(
                viz.image("matrix", viz.Key("{range}", viz.BLUE, "ramp", to=viz.ORANGE)),
                x=Axis("Point j", (0.5, 12.5), format="d"),
                y=Axis("Point i", (12.5, 0.5), ticks=[2, 4, 6, 8, 10, 12], room=44),
                title="The Gram matrix",
                aspect=1,
                exact=True,
                heights=(200, 240),
            ),
            Panel(
                viz.segments("stems", {"": viz.FAINT}),
                viz.dots(
                    "tips",
                    {"Positive": viz.GREEN, "Zero": viz.GREY, "Negative": viz.PURPLE},
                    size=80,
                ),
                x=Axis("From the largest to the lowest", (0.4, 12.6), format="d"),
                y=Axis("Eigenvalue", (-2, 12)),
                title="Its eigenvalues",
                aspect=1,
                heights=(190, 240),
            ),
        ],
        controls=[similarity, gram_gamma, gram_edits],
        description="Twelve points, the matrix of their similarities, and its eigenvalues.",
        source=[kernels.gram_matrix, polynomial_kernel, kernels.square_features],
        sklearn="""
            import numpy as np
            from sklearn.metrics.pairwise import polynomial_kernel

            np.linalg.eigvalsh(polynomial_kernel(X, degree=2, gamma=1, coef0=0))
        """,
    )
    gram
    return gram, gram_edits, gram_gamma, similarity


@app.cell
def gram_draw(gram, gram_edits, gram_gamma, similarity):
    @gram.live
    def _():
        twelve = kernels.rings(12, 1, gram_edits.value)
        X, order = twelve.X[:12], np.arange(1, 13)
        K = kernels.gram_matrix(similarity.value, X, gram_gamma.value)
        values, limit = kernels.eigenvalues(K), np.abs(K).max() or 1
        says = verdicts.validity(values, similarity.value in ("linear", "square", "rbf"))
        if similarity.value == "square":
            phi = kernels.square_features(X)
            gap = scientific(np.abs(K - phi @ phi.T).max())
            says += f" With the three features of φ, (xᵀz)² and φ(x)ᵀφ(z) differ by at most {gap}."
        series = np.array(["Negative", "Zero", "Positive"])[np.sign(values).astype(int) + 1]
        return Frame(
            says,
            numbers=xy(X, text=order),
            matrix=viz.picture(viz.signed_pixels(K[::-1], limit), [(0.5, 12.5), (0.5, 12.5)]),
            range=f"From {signed(-limit)} to {limit:.2f}",
            stems={"x": order, "x2": order, "y": 0, "y2": values},
            tips={"x": order, "y": values, "series": series},
            **viz.scatter(twelve),
        )

    return


@app.cell(hide_code=True)
def ridge_text():
    mo.md(r"""
    ### Kernels for regression

    The trick works for any method that needs only dot products. In
    [ridge regression](regression.py#curve), the best $w$ is again a weighted sum of the examples. This
    gives **kernel ridge regression**:

    $$
    f(x) = \sum_i a_i\, k(x_i, x) \qquad a = (K + \lambda I)^{-1} y
    $$

    Like [locally weighted regression](regression.py#local), it keeps all the data. But it solves one
    system for all queries. That system is $n \times n$, which is slow for a large $n$. A cheaper way is
    ridge regression on $h$ **random features**. With random cosines, the fit tends to that of the RBF
    kernel as $h$ grows. Random tanh units are a [network's hidden layer](networks.py#kernel) that is
    never trained. They tend to another kernel.
    """)


@app.cell(hide_code=True)
def ridge_derivation():
    derive(
        "Kernel ridge regression",
        r"Let row $i$ of the matrix $\Phi$ be $\phi(x_i)$, so that $K = \Phi\Phi^\top$. Ridge regression "
        r"finds the $w$ with the least $\lVert \Phi w - y \rVert^2 + \lambda \lVert w \rVert^2$.",
        (
            r"\Phi^\top (\Phi w - y) + \lambda w = 0",
            "At the minimum, the gradient is zero. Divide it by 2.",
        ),
        (
            r"a := \frac{y - \Phi w}{\lambda}, \quad w = \Phi^\top a",
            r"Solve for the last $w$. So $w$ is a weighted sum of the $\phi(x_i)$.",
        ),
        (r"\lambda a = y - \Phi\Phi^\top a = y - K a", r"Put this $w$ into the definition of $a$."),
        (
            r"a = (K + \lambda I)^{-1} y",
            r"Collect the terms in $a$, and solve. Only the kernel is left.",
        ),
    )


@app.cell
def ridge_figure(page):
    ridge_gamma = page.slider("ridge_gamma", "Gamma, γ", log_steps(0.3, 1000, (1, 3)), 10)
    penalty = page.slider("penalty", "Ridge penalty, λ", log_steps(0.001, 10, (1, 3)), 0.1)
    h = page.slider("h", "Random features, h", [1, 2, 3, 5, 10, 30, 100, 300], 3)
    unit = page.menu("unit", "Random units", {"Cosine": "cos", "Tanh": "tanh"}, "cos")
    tau = page.slider("tau", "Local regression's bandwidth, τ", steps(0.02, 0.3, 0.01), 0.08)
    ridge_seed = page.seed("ridge_seed")
    feature_seed = page.seed("feature_seed", "Random features")

    _x, _y = alt.X("x:Q").scale(domain=(0, 1)), alt.Y("y:Q").scale(domain=(-2.4, 2.4))
    _sample = alt.Chart(alt.NamedData("sample"), title="Three fits to the same 30 points")

    def _curve(entry, label, colour, **style):
        return alt.Chart(alt.NamedData(entry)).mark_line(description=label, color=colour, **style)

    _chart = alt.layer(
        _curve("truth", "True function", viz.FAINT),
        _sample.mark_circle(size=50, description="Training point"),
        _curve("by_local", "Local regression", viz.GOLD, strokeWidth=1.3),
        _curve("by_kernel", "Kernel ridge", viz.PURPLE),
        _curve("by_features", "Random features", viz.GREEN, strokeDash=[5, 4]),
    ).encode(_x, _y)
    ridge = page.figure(
        "ridge",
        viz.Plot(_chart, aspect=2.6),
        controls=[ridge_gamma, penalty, h, unit],
        more=[tau, ridge_seed, feature_seed],
        description=(
            "A noisy sine, fitted by kernel ridge regression, by ridge regression on random "
            "features, and by locally weighted regression."
        ),
        source=[dual_coefficients, kernels.random_features],
        sklearn="""
            from sklearn.kernel_approximation import RBFSampler
            from sklearn.kernel_ridge import KernelRidge
            from sklearn.linear_model import Ridge

            KernelRidge(alpha=0.1, kernel="rbf", gamma=10).fit(X, y)
            cosines = RBFSampler(gamma=10, n_components=100).fit_transform(X)
            Ridge(alpha=0.1, fit_intercept=False).fit(cosines, y)
        """,
    )
    ridge
    return feature_seed, h, penalty, ridge, ridge_gamma, ridge_seed, tau, unit


@app.cell
def ridge_fit(
    feature_seed,
    h,
    penalty,
    ridge,
    ridge_gamma,
    ridge_seed,
    tau,
    unit,
):
    def features(X):
        return kernels.random_features(
            X, h.value, ridge_gamma.value, unit.value, feature_seed.value
        )

    with ridge.showing_errors():
        sine = datasets.sine(30, seed=ridge_seed.value)
        kernel_ridge = KernelRidge(penalty.value, kernel="rbf", gamma=ridge_gamma.value).fit(*sine)
        random_ridge = Ridge(alpha=penalty.value, fit_intercept=False).fit(features(sine.X), sine.y)
        local = LocallyWeightedRegression(tau=tau.value).fit(*sine)
    return features, kernel_ridge, local, random_ridge, sine


@app.cell
def ridge_draw(features, kernel_ridge, local, random_ridge, ridge, sine):
    @ridge.live
    def _():
        X = np.linspace(0, 1, 161)[:, None]
        curves = {
            "truth": sine.truth(X),
            "by_kernel": kernel_ridge.predict(X),
            "by_features": random_ridge.predict(features(X)),
            "by_local": local.predict(X),
        }
        truth, *fits = curves.values()
        errors = np.mean((fits - truth) ** 2, axis=1)
        return Frame(
            f"Against the true function, the mean squared error is **{errors[0]:.3f}** for kernel "
            f"ridge, **{errors[1]:.3f}** for random features and **{errors[2]:.3f}** for local "
            f"regression. Random features differ from kernel ridge by up to "
            f"{np.abs(fits[0] - fits[1]).max():.2f}.",
            sample={"x": sine.X[:, 0], "y": sine.y},
            **{name: {"x": X[:, 0], "y": y} for name, y in curves.items()},
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - An SVM maximises the geometric margin. With the functional margin fixed at 1, it minimises
      $\tfrac12 \lVert w \rVert^2$.
    - A soft margin is the hinge loss plus an L2 penalty. A smaller $C$ is stronger regularisation.
    - In the dual, $w = \sum_i \alpha_i y_i x_i$. Only the support vectors have $\alpha_i > 0$.
    - The dual needs only dot products, so a kernel can replace them. A valid kernel has positive
      semi-definite Gram matrices.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                "With “Four points” in the first figure, the hard margin has $w = (1, 1)$. How far "
                "apart are the two dashed lines? Give two decimal places.",
                2
                / np.linalg.norm(
                    experiments.fit_line(experiments.groups("four", 4, 0), None).coef_
                ),
                r"Each is $1/\lVert w \rVert$ from the boundary, so they are $2/\sqrt2 = 1.41$ apart.",
                within=0.01,
                name="width",
            ),
            choice_question(
                r"At the solution, an example has the functional margin 0.4. What is its $\alpha$?",
                {
                    "0.": "That needs a margin of at least 1.",
                    "Between 0 and C.": "That needs a margin of exactly 1.",
                    "C.": "It has the slack 0.6. It is classified correctly, but is inside the margin.",
                },
                "C.",
                name="kkt",
            ),
            choice_question(
                "An RBF SVM is right on every training point, and poor on new ones. What should you try?",
                {
                    "A larger γ.": "Narrower bells fit single points even more closely.",
                    "A larger C.": "That makes each training error cost even more.",
                    "A smaller γ, or a smaller C.": "It overfits, and both give a smoother boundary.",
                },
                "A smaller γ, or a smaller C.",
                name="overfitting",
            ),
            derivation(
                r"With one feature, **show** that $k(x, z) = e^{-\gamma (x - z)^2}$ is a kernel, by "
                r"finding its feature map. Use the series $e^u = \sum_{m=0}^\infty u^m/m!$.",
                r"""
                Multiply out the square, and use the series for the middle factor:

                $$
                k(x, z) = e^{-\gamma x^2}\, e^{2\gamma xz}\, e^{-\gamma z^2}
                = \sum_{m=0}^\infty e^{-\gamma x^2}\, \frac{(2\gamma)^m x^m z^m}{m!}\, e^{-\gamma z^2}
                $$

                Each term is $\phi_m(x)\, \phi_m(z)$, where

                $$
                \phi_m(x) = \sqrt{\frac{(2\gamma)^m}{m!}}\; x^m\, e^{-\gamma x^2}
                $$

                So $k$ is a dot product, with one feature for each $m = 0, 1, 2, \dots$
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
def misconceptions(gram, margins, rbf, soft):
    mo.vstack(
        [
            misconception(
                "A larger functional margin means a better boundary.",
                "A longer $w$ raises the functional margin, and the boundary does not move.",
                margins,
                length=4,
            ),
            misconception(
                "The support vectors are the few points that lie on the dashed lines.",
                "Every point with slack is one too. With a small $C$, that can be nearly all of them.",
                soft,
                soft_C=0.01,
            ),
            misconception(
                "An SVM maximises the margin, so it cannot overfit.",
                "With a large γ it surrounds each training point, and does badly on new ones.",
                rbf,
                gamma=300,
                rbf_C=10,
            ),
            misconception(
                "Any measure of similarity can be a kernel.",
                "“1 if two points are near, else 0” gives a negative eigenvalue, so no feature map exists.",
                gram,
                similarity="near",
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Boser, Guyon and Vapnik, *A Training Algorithm for Optimal Margin Classifiers* (1992).
    - Cortes and Vapnik, *Support-Vector Networks* (1995), for the soft margin.
    - John Platt, *Sequential Minimal Optimization: A Fast Algorithm for Training Support Vector
      Machines* (1998).
    - Fan, Chen and Lin, *Working Set Selection Using Second Order Information for Training Support
      Vector Machines* (2005), for the choice of the pair.
    - Rahimi and Recht, *Random Features for Large-Scale Kernel Machines* (2007).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
