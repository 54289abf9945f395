import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Optimisers")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import nn, viz
    from mllib.course.common.network_pictures import loss_curves
    from mllib.course.optimizers import experiments, pictures, practice, regularizers, surfaces
    from mllib.course.optimizers.surfaces import ARRIVED, STEEP, Valley, descend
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
    from mllib.nn import optimizers
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import counted, scientific, signed

    NAMES = {"gd": "Gradient descent", "momentum": "Momentum", "adam": "Adam"}
    SPOKEN = {"gd": "gradient descent", "momentum": "momentum", "adam": "Adam"}
    COLOURS = {"Gradient descent": viz.ORANGE, "Momentum": viz.BLUE, "Adam": viz.GREEN}
    SHAPES = {
        "Winding valley": "winding",
        "Straight valley": "straight",
        "Plateau": "plateau",
        "Uneven valley": "bumpy",
    }
    KAPPAS = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500]


@app.cell
def heading():
    page = Page(
        "optimizers",
        "All three see the same slope. Why do some reach the minimum so much sooner?",
        title="Optimisers",
        part="Neural networks",
        summary="Reach the minimum sooner with momentum and Adam.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    shape = page.menu("shape", "Surface", SHAPES, "winding")
    alpha = page.slider("alpha", "Step size, α", steps(0.005, 0.4, 0.005), 0.15)
    beta = page.slider("beta", "Momentum, β", steps(0, 0.99, 0.01), 0.8)
    step = page.slider("step", "Step", range(201), 70, fps=20)
    kappa = page.slider("kappa", "Condition number, κ", KAPPAS, 100)
    start_1 = page.slider("start_1", "Start, θ₁", steps(-4.9, 1.9, 0.05), -4.2)
    start_2 = page.slider("start_2", "Start, θ₂", steps(-1.7, 1.7, 0.05), 1.3)
    opening = page.figure(
        "opening",
        [
            pictures.panel(
                COLOURS,
                title="The loss from above: drag the start",
                heights=(230, 330),
                gestures=[viz.Drag({"start_1": "px", "start_2": "py"})],
            ),
            Panel(
                viz.rule("arrived", "y", "Goal", viz.FAINT, dashed=False),
                pictures.unkeyed(viz.lines("losses", COLOURS, strokeWidth=1.8, pin=True)),
                viz.rule("now", "x", "This step"),
                x=Axis("Step", (0, 200)),
                y=Axis("Loss", (1e-6, 100), log=True, room=62),
                title="The race",
                aspect=0.85,
                heights=(230, 320),
                gestures=[viz.Drag({"step": "px"})],
            ),
        ],
        controls=[shape, alpha, beta, step],
        more=[kappa, start_1, start_2],
        description=(
            "The paths of gradient descent, momentum and Adam over the contours of a narrow "
            "valley, beside their losses step by step."
        ),
        source=[optimizers.sgd, optimizers.momentum, optimizers.adam, Valley],
    )
    opening
    return alpha, beta, kappa, opening, shape, start_1, start_2, step


@app.cell
def opening_fit(alpha, beta, kappa, opening, shape, start_1, start_2):
    with opening.showing_errors():
        surface, start = Valley(shape.value, kappa.value), (start_1.value, start_2.value)
        gd = descend(surface, "gd", alpha.value, start=start)
        momentum = descend(surface, "momentum", alpha.value, beta.value, start)
        adam = descend(surface, "adam", alpha.value, beta.value, start)
    return adam, gd, momentum, surface


@app.cell
def opening_draw(adam, gd, momentum, opening, step, surface):
    @opening.live
    def _():
        runs = {"Gradient descent": gd, "Momentum": momentum, "Adam": adam}
        says = (
            "The goal is a loss that stays below 0.001, within 200 steps. Here gradient descent "
            f"**{gd.outcome}**, momentum **{momentum.outcome}** and Adam **{adam.outcome}**."
        )
        if any(run.diverged for run in runs.values()):
            says += " Steps that are too long go further past the minimum each time."
        return Frame(
            says,
            **pictures.ground(surface),
            **pictures.paths({name: run.theta for name, run in runs.items()}, step.value),
            losses=loss_curves({name: run.loss for name, run in runs.items()}),
            arrived={"y": ARRIVED},
            now={"x": step.value},
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "derive the largest step size at which gradient descent converges",
            "compute steps of momentum and of Adam by hand",
            "derive Adam's bias correction",
            "choose a batch size, a schedule for the step size, and a regulariser",
        ],
        needs=[
            "[gradient descent](regression.py#descent) and [backpropagation](backprop.py#trip)",
            "geometric series, and eigenvalues for one derivation",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    An optimiser cannot see the whole loss surface. It knows only the slope at its current position.
    The difficulty is that a loss is rarely a round bowl. It is usually a narrow valley, where the
    steepest way down goes across the valley, and not towards the minimum. Press play, and compare three
    optimisers. (An arrow on a chart's edge marks a curve that goes outside the chart.)

    - **Hypothesis.** Any model, with all its parameters in one vector $\theta$. Here there are only
      two, so we can draw them.
    - **Loss.** $L(\theta)$, the height of the surface. Its **gradient** $g$ points in the steepest direction uphill.
    - **Optimiser.** The rule that turns gradients into steps. **Gradient descent** uses only the
      latest gradient. **Momentum** also remembers the earlier ones. **Adam** remembers them too (above,
      with the same $\beta$), and gives each parameter its own step size.

    ## One step size, two directions

    Gradient descent moves against the gradient. The **step size** $\alpha$ is also called the **learning rate**.

    $$
    \theta \leftarrow \theta - \alpha g
    $$

    Take a single direction, with $L = \frac12 h\theta^2$. The second derivative $h$ is the **curvature**.
    The minimum is at 0, so $\theta$ itself is the error. Each step multiplies the error by $1 - \alpha h$.
    If $\alpha > 1/h$, the step goes past the minimum. If $\alpha > 2/h$, the error grows: descent
    **diverges**. So $2/h$ is the **stability limit**. With many parameters, the curvatures are the
    eigenvalues $\lambda$ of the [Hessian](classification.py#newton), and the largest sets the limit:

    <!-- formula: Stability limit of gradient descent | 梯度下降的稳定条件 -->
    $$
    \alpha < \frac2{\lambda_{\max}}
    $$
    """)


@app.cell(hide_code=True)
def limit_derivation():
    derive(
        "The stability limit",
        r"Let $L = \frac12 h\theta^2$ with $h > 0$, so the gradient is $h\theta$. Write $\theta_t$ for the error "
        "after $t$ steps.",
        (
            r"\theta_t := \theta_{t-1} - \alpha h\,\theta_{t-1}",
            "This is one step of gradient descent.",
        ),
        (
            r"= (1 - \alpha h)\,\theta_{t-1}",
            "So every step multiplies the error by the same factor.",
        ),
        (
            r"= (1 - \alpha h)^t\,\theta_0",
            "Repeat this $t$ times. The error tends to 0 only if the factor is between $-1$ and $1$.",
        ),
        (
            r"|1 - \alpha h| < 1 \iff 1 - \alpha h > -1",
            r"The factor is always below 1, because $\alpha h > 0$.",
        ),
        (
            r"\iff \alpha < \frac2h",
            r"Solve for $\alpha$. At exactly $2/h$, the error changes sign at each step and keeps its size.",
        ),
    )


@app.cell(hide_code=True)
def eigenvalue_derivation():
    derive(
        "The stability limit with many parameters",
        r"Near a minimum at 0, a smooth loss is close to $\frac12 \theta^\top H\theta$ plus a constant. The "
        r"Hessian $H$ is symmetric, and the gradient is $H\theta$. Let $u$ be a unit eigenvector: $Hu = \lambda "
        r"u$. The error along $u$ is $u^\top\theta$.",
        (
            r"u^\top(\theta - \alpha H\theta) = u^\top\theta - \alpha\,(Hu)^\top\theta",
            r"This is the error along $u$ after one step. $H$ is symmetric, so $u^\top H = (Hu)^\top$.",
        ),
        (
            r"= (1 - \alpha\lambda)\,u^\top\theta",
            r"Use $Hu = \lambda u$. So each eigenvector is a separate problem, with $h = \lambda$.",
        ),
        (
            r"\alpha < \min_i \frac2{h_i} \iff \alpha < \frac2{\lambda_{\max}}",
            "The error must shrink for all the eigenvalues $h_i$. The largest gives the lowest limit.",
        ),
    )


@app.cell(hide_code=True)
def valley_text():
    mo.md(r"""
    A straight valley is two such problems that must share one $\alpha$. Across it, $h = 10$. Along
    it, $h$ is $\kappa$ times smaller, where $\kappa$ is the [condition number](regression.py#units). The steep
    direction sets the stability limit, and the flat direction sets the number of steps.
    """)


@app.cell(hide_code=True)
def best_derivation():
    derive(
        "The best step size for a valley",
        r"The curvatures are $h$ along the valley and $\kappa h$ across it. A step keeps $1 - \alpha h$ of the "
        r"error along it. If the step goes past the minimum across it, it keeps $\alpha\kappa h - 1$ of that "
        "error.",
        (
            r"1 - \alpha h = \alpha\kappa h - 1 \iff \alpha = \frac2{(\kappa + 1)\,h}",
            r"A larger $\alpha$ lowers the first share and raises the second. So the worse of the two is smallest when they "
            "are equal.",
        ),
        (
            r"1 - \frac2{(\kappa + 1)\,h}\, h = 1 - \frac2{\kappa + 1}",
            r"Put this $\alpha$ into $1 - \alpha h$.",
        ),
        (
            r"= \frac{\kappa - 1}{\kappa + 1}",
            r"Each step removes only about $2/\kappa$ of the error. So the number of steps is proportional to $\kappa$.",
        ),
    )


@app.cell
def descent_figure(page):
    descent_alpha = page.slider("descent_alpha", "Step size, α", steps(0.002, 0.22, 0.002), 0.18)
    descent_kappa = page.slider("descent_kappa", "Condition number, κ", KAPPAS, 20)
    descent = page.figure(
        "descent",
        [
            pictures.panel(
                {"Gradient descent": viz.ORANGE}, title="Sixty steps", heights=(200, 245)
            ),
            Panel(
                viz.rule("one", "y", "No progress"),
                viz.lines("factors", pictures.ERRORS),
                pictures.unkeyed(viz.dots("now", pictures.ERRORS, size=120)),
                x=Axis("Step size, α", (0, 0.225)),
                y=Axis("Error kept, |1 − αh|", (0, 1.3)),
                title="The error left after one step",
                aspect=1.2,
                heights=(200, 245),
                gestures=[viz.Drag({"descent_alpha": "px"})],
            ),
        ],
        pictures.errors_panel(60, "Each direction on its own"),
        controls=[descent_alpha, descent_kappa],
        description=(
            "Gradient descent goes from side to side down a straight valley. Each direction's error shrinks by "
            "its own factor, drawn against the step size."
        ),
        source=[optimizers.sgd, surfaces.shrinkage, surfaces.best_step],
    )
    descent
    return descent, descent_alpha, descent_kappa


@app.cell
def descent_draw(descent, descent_alpha, descent_kappa):
    @descent.live
    def _():
        a, valley = descent_alpha.value, Valley("straight", descent_kappa.value)
        path = descend(valley, "gd", a, steps=60)

        curvatures = dict(zip(pictures.ERRORS, (STEEP / valley.kappa, STEEP), strict=True))
        along, across = (surfaces.shrinkage(a, h) for h in curvatures.values())
        best, every = surfaces.best_step(valley.kappa), np.linspace(0, 0.225, 91)
        verdict = "The error across grows, so it **diverges**. " if across > 1 else ""
        if np.isclose(across, 1):
            verdict = (
                "α is **exactly at the stability limit**: the error across stays the same size. "
            )
        return Frame(
            f"Each step keeps **{100 * along:.5g}%** of the error along the valley and "
            f"**{100 * across:.5g}%** of the error across it. {verdict}The best step size, "
            f"α = {best:.4g}, keeps {surfaces.shrinkage(best, STEEP):.1%} of both.",
            **pictures.ground(valley),
            **pictures.paths({"Gradient descent": path.theta}),
            errors=pictures.errors(path.theta),
            factors=viz.curves(
                every, {name: surfaces.shrinkage(every, h) for name, h in curvatures.items()}
            ),
            now={"x": a, "y": [along, across], "series": list(curvatures)},
            one={"y": 1},
        )

    return


@app.cell(hide_code=True)
def momentum_text():
    mo.md(r"""
    ## Momentum remembers

    Think of a heavy ball that rolls down the surface. It keeps a share $\beta$ of its **velocity** $v$,
    and each new gradient gives it a push:

    <!-- formula: Momentum | 动量法 -->
    $$
    v \leftarrow \beta v + g, \qquad \theta \leftarrow \theta - \alpha v
    $$

    So a step is the sum of all the pushes so far. A push from $k$ steps ago is multiplied by $\beta^k$.
    At $\alpha = 0.15$ and $\beta = 0.8$, the pushes across the valley keep changing sign, and mostly
    cancel. The pushes along it have the same sign, and add up. On a constant slope, the result is an
    **effective step size**:

    <!-- formula: Effective step size of momentum | 动量法的有效步长 -->
    $$
    \alpha\,(1 + \beta + \beta^2 + \dots) = \frac\alpha{1 - \beta}
    $$
    """)


@app.cell(hide_code=True)
def momentum_derivation():
    derive(
        "Momentum on a constant slope",
        r"The gradient is the same number $g$ at every step. The velocity starts at $v_0 = 0$, and $0 \le \beta < "
        "1$.",
        (
            r"v_t := \beta v_{t-1} + g",
            r"This is the update. It gives $v_1 = g$, $v_2 = g + \beta g$, and so on.",
        ),
        (
            r"= g \sum_{k=0}^{t-1} \beta^k",
            r"Each step multiplies all the old terms by $\beta$, and adds one new $g$.",
        ),
        (
            r"v_t - \beta v_t = g \sum_{k=0}^{t-1} \big(\beta^k - \beta^{k+1}\big) = g\,(1 - \beta^t)",
            r"Subtract $\beta$ times the sum. All the terms cancel, except the first and the last.",
        ),
        (
            r"v_t = g\, \frac{1 - \beta^t}{1 - \beta}",
            r"Divide by $1 - \beta$.",
        ),
        (
            r"\lim_{t \to \infty} \alpha g\, \frac{1 - \beta^t}{1 - \beta} = \frac\alpha{1 - \beta}\, g",
            r"The step is $\alpha v_t$, and $\beta^t$ tends to 0.",
        ),
    )


@app.cell
def memory_figure(page):
    memory_step = page.slider("memory_step", "Step", range(31), 12, fps=4)
    memory_beta = page.slider("memory_beta", "Momentum, β", steps(0, 0.95, 0.01), 0.8)
    memory_alpha = page.slider("memory_alpha", "Step size, α", steps(0.01, 0.19, 0.01), 0.15)
    ARROWS = {"Kept from before": viz.PURPLE, "New push": viz.ORANGE, "The step": viz.BLUE}
    _drag = [viz.Drag({"memory_step": "px"})]
    _pushes = [
        Panel(
            viz.boxes(name, {"As given": viz.FAINT, "As remembered": viz.PURPLE}),
            x=Axis("Step", (-1, 31)),
            y=Axis("Push, −αg", (-most, most)),
            title=title,
            aspect=1.9,
            heights=(110, 115),
            gestures=_drag,
        )
        for name, title, most in [
            ("along", "Pushes along the valley", 0.1),
            ("across", "Pushes across it", 2.6),
        ]
    ]
    memory = page.figure(
        "memory",
        [
            pictures.panel(
                {"Momentum": viz.BLUE}, title="A straight valley, κ = 100", heights=(180, 215)
            ),
            Panel(
                viz.segments("arrows", ARROWS, strokeWidth=2.6, strokeCap="round"),
                x=Axis(domain=(-1.3, 1.3), hidden=True),
                y=Axis(domain=(-1, 1), hidden=True),
                title="The next step, enlarged",
                aspect=1.3,
                exact=True,
                heights=(180, 235),
            ),
        ],
        [
            *_pushes,
            Panel(
                viz.rule("limit", "y", "1/(1 − β)"),
                viz.lines("steady", {"Momentum": viz.BLUE}),
                x=Axis("Step", (0, 40)),
                y=Axis("Step ÷ push", (0, 21), room=44),
                title="The step on a constant slope",
                aspect=1.7,
                heights=(110, 115),
            ),
        ],
        controls=[memory_step, memory_beta, memory_alpha],
        description=(
            "Momentum's next step as the sum of what it keeps from before and a new push, with the "
            "past pushes that it remembers in each direction."
        ),
        source=[optimizers.momentum, surfaces.remembered_pushes, surfaces.effective_step],
    )
    memory
    return ARROWS, memory, memory_alpha, memory_beta, memory_step


@app.cell
def memory_fit(memory, memory_alpha, memory_beta):
    with memory.showing_errors():
        narrow_valley = Valley("straight", 100)
        ball = descend(narrow_valley, "momentum", memory_alpha.value, memory_beta.value, steps=30)
    return ball, narrow_valley


@app.cell
def memory_draw(
    ARROWS,
    ball,
    memory,
    memory_alpha,
    memory_beta,
    memory_step,
    narrow_valley,
):
    @memory.live
    def _():
        t, a, b = memory_step.value, memory_alpha.value, memory_beta.value
        given, kept = -a * ball.gradient[: t + 1], surfaces.remembered_pushes(ball, t, a, b)
        total, net = np.abs(kept).sum(axis=0), np.abs(kept.sum(axis=0))
        along, across = (
            f"pushes of total length {scientific(total[k])} make a step of **{scientific(net[k])}**"
            for k in (0, 1)
        )
        return Frame(
            f"Along the valley, {along}. Across it, {across}. On a constant slope the effective step "
            f"size would be α/(1 − β) = **{surfaces.effective_step(a, b):.3g}**.",
            **pictures.ground(narrow_valley),
            **pictures.paths({"Momentum": ball.theta}, t),
            arrows=pictures.step_arrows(list(ARROWS), kept[:-1].sum(axis=0), kept[-1]),
            along=pictures.columns({"As given": given[:, 0], "As remembered": kept[:, 0]}),
            across=pictures.columns({"As given": given[:, 1], "As remembered": kept[:, 1]}),
            steady=viz.curves(np.arange(41), {"Momentum": surfaces.on_a_steady_slope(b, 41)}),
            limit={"y": surfaces.effective_step(1, b)},
        )

    return


@app.cell(hide_code=True)
def map_text():
    mo.md(r"""
    ## Every step size and every momentum

    Each of the 4,500 cells of this map is a real run. Along the bottom edge $\beta = 0$, so momentum is
    plain gradient descent there. The formulas below are for momentum in the straight valley.

    The ball behaves like a weight on a spring, with $1 - \beta$ as the friction. With too much
    friction it moves slowly. With too little, it **oscillates**: it swings from side to side. Between the
    two is **critical damping**, at ${\beta = (1 - \sqrt{\alpha h})^2}$. Momentum also raises the stability
    limit, from $2/h$ to $2(1+\beta)/h$. With the best $\alpha$ and $\beta$, its number of steps is
    proportional to $\sqrt\kappa$, and not to $\kappa$.
    """)


@app.cell(hide_code=True)
def damping_derivation():
    derive(
        "Momentum's stability limit and critical damping",
        r"Let $L = \frac12 h\theta^2$. Momentum computes $v_t = \beta v_{t-1} + h\theta_{t-1}$, and then $\theta_t"
        r" = \theta_{t-1} - \alpha v_t$. Write $c = 1 + \beta - \alpha h$.",
        (
            r"\theta_{t+1} = \theta_t - \alpha\beta v_t - \alpha h\,\theta_t",
            r"Put $v_{t+1} = \beta v_t + h\theta_t$ into the step.",
        ),
        (
            r"= c\,\theta_t - \beta\,\theta_{t-1}",
            r"The step before was $-\alpha v_t = \theta_t - \theta_{t-1}$. Put this in, and collect the terms.",
        ),
        (
            r"r^{t+1} = c\,r^t - \beta r^{t-1} \iff r^2 - cr + \beta = 0",
            r"Try $\theta_t = r^t$, and divide by $r^{t-1}$. The error tends to 0 if both roots $r$ have size below 1.",
        ),
        (
            r"(-1)^2 + c + \beta > 0 \iff \alpha < \frac{2(1 + \beta)}h",
            r"As $\alpha$ grows, one root falls below $-1$. Until then, the quadratic is positive at $r = -1$.",
        ),
        (
            r"c^2 = 4\beta \iff \alpha h = 1 - 2\sqrt\beta + \beta",
            r"The roots are equal when the discriminant is 0. For $c > 0$, this means $c = 2\sqrt\beta$.",
        ),
        (
            r"\iff \beta = \big(1 - \sqrt{\alpha h}\big)^2",
            r"The right side was $(1 - \sqrt\beta)^2$. With a larger $\beta$, the roots are complex, and the error oscillates.",
        ),
    )


@app.cell
def map_figure(page):
    map_alpha = page.slider("map_alpha", "Step size, α", surfaces.ALPHAS.tolist(), 0.15)
    map_beta = page.slider("map_beta", "Momentum, β", surfaces.BETAS.tolist(), 0.68)
    map_kappa = page.slider("map_kappa", "Condition number, κ", KAPPAS, 50)
    map_shape = page.menu("map_shape", "Surface", SHAPES, "straight")
    map_rule = page.menu(
        "map_rule",
        "Optimiser",
        {"Momentum": "momentum", "Nesterov (looks a step ahead)": "nesterov", "Adam": "adam"},
        "momentum",
    )
    _damping = {
        label: {
            "map_alpha": 0.15,
            "map_beta": b,
            "map_kappa": 50,
            "map_shape": "straight",
            "map_rule": "momentum",
        }
        for label, b in {"Slow": 0.2, "Critical": 0.68, "Oscillating": 0.94}.items()
    }
    _theory = viz.lines(
        "theory",
        {"Stability limit": viz.ORANGE, "Critical damping": viz.INK},
        dashed=["Critical damping"],
        strokeWidth=1.4,
    )
    speeds = page.figure(
        "map",
        [
            Panel(
                viz.image(
                    "arrival",
                    viz.Key("Arrives (a stronger colour is sooner)", viz.BLUE, "ramp"),
                    viz.Key("Diverges", viz.ORANGE, "area"),
                    viz.Key("Neither", viz.FAINT, "frame"),
                ),
                viz.unbounded(viz.Layer(_theory.charts, ["theory_key"])),
                viz.dots("fastest", {"Fastest": viz.GOLD}, shape="diamond", size=130, clip=False),
                viz.dots("now", {"This run": viz.INK}, shape="ring", size=190, clip=False),
                x=Axis("Step size, α", (0.0025, 0.4525)),
                y=Axis("Momentum, β", (-0.01, 0.99), room=46),
                title="Steps to a loss below 0.001: drag the ring",
                aspect=1.6,
                heights=(200, 225),
                gestures=[viz.Drag({"map_alpha": "px", "map_beta": "py"})],
            ),
            pictures.panel({"Its path": viz.BLUE}, title="This run", heights=(190, 225)),
        ],
        pictures.errors_panel(100, "Its first hundred steps in each direction"),
        controls=[map_alpha, map_beta, map_kappa, Presets("Damping", _damping)],
        more=[map_shape, map_rule],
        description=(
            "A map of step size against momentum, shaded by how soon each pair converges, beside "
            "the path of the chosen pair."
        ),
        source=[
            surfaces.convergence_map,
            surfaces.stable_below,
            surfaces.critical_beta,
            optimizers.nesterov,
        ],
    )
    speeds
    return map_alpha, map_beta, map_kappa, map_rule, map_shape, speeds


@app.cell
def map_draw(map_alpha, map_beta, map_kappa, map_rule, map_shape, speeds):
    @speeds.live
    def _():
        a, b, rule = map_alpha.value, map_beta.value, map_rule.value
        valley = Valley(map_shape.value, map_kappa.value)
        path = descend(valley, rule, a, b)
        why = ": it is past the stability limit" if path.diverged else ""
        formulas_hold = (rule, valley.shape) == ("momentum", "straight")

        def frame(found):
            best_a, best_b, soonest = found.fastest
            return Frame(
                f"With α = {a:g} and β = {b:g}, this run **{path.outcome}**{why}. {found.verdict}",
                arrival=pictures.arrival_map(found),
                fastest={"x": best_a, "y": best_b} if soonest < np.inf else None,
                now={"x": a, "y": b},
                errors=pictures.errors(path.theta[:101]),
                **pictures.ground(valley),
                **pictures.paths({"Its path": path.theta}),
                **(pictures.theory(STEEP / valley.kappa) if formulas_hold else {}),
            )

        return Follow(frame, surfaces.convergence_map(valley, rule))

    return


@app.cell(hide_code=True)
def adam_text():
    mo.md(r"""
    ## Adam gives each parameter its own step size

    Adam keeps two **moving averages** for each parameter. $m$ is the average of its gradient. $v$ is now
    the average of the gradient's *square*, and not a velocity. At step $t = 1, 2, \dots$

    <!-- formula: Adam | Adam 算法 -->
    $$
    \begin{aligned}
    m &\leftarrow \beta_1 m + (1-\beta_1)\,g \\
    v &\leftarrow \beta_2 v + (1-\beta_2)\,g^2 \\
    \theta &\leftarrow \theta - \alpha\,\hat m / (\sqrt{\hat v} + \varepsilon)
    \end{aligned}
    $$

    Here $\beta_2 = 0.999$, and a tiny $\varepsilon$ prevents division by zero. Both averages start at 0, so
    at first they are too small. The hats mark the **bias correction**, which removes this error:

    <!-- formula: Adam's bias correction | Adam 的偏差修正 -->
    $$
    \hat m = \frac m{1 - \beta_1^t}, \qquad \hat v = \frac v{1 - \beta_2^t}
    $$
    """)


@app.cell(hide_code=True)
def bias_derivation():
    derive(
        "Adam's bias correction",
        r"Suppose that the gradients $g_1, g_2, \dots$ all have the same mean $\mu$. We want to estimate $\mu$. "
        r"Start from $m_0 = 0$, and write $\beta$ for $\beta_1$.",
        (
            r"m_t := \beta m_{t-1} + (1 - \beta)\,g_t",
            r"This is the update. It gives $m_1 = (1 - \beta)\,g_1$, then $m_2 = (1 - \beta)(\beta g_1 + g_2)$, and so on.",
        ),
        (
            r"\mathbb E[m_t] = \mathbb E\Big[(1 - \beta) \sum_{i=1}^t \beta^{t-i} g_i\Big]",
            r"Each $g_i$ enters with the factor $1 - \beta$. Each of the $t - i$ later steps multiplies it by $\beta$.",
        ),
        (
            r"= (1 - \beta) \sum_{i=1}^t \beta^{t-i} \mu",
            r"Take the mean of each term: $\mathbb E[g_i] = \mu$.",
        ),
        (
            r"= \mu \sum_{i=1}^t \big(\beta^{t-i} - \beta^{t-i+1}\big)",
            r"Move $1 - \beta$ inside the sum.",
        ),
        (
            r"= (1 - \beta^t)\,\mu",
            r"All the terms cancel, except $\beta^0$ and $-\beta^t$. So $m_t$ is too small.",
        ),
        (
            r"\mathbb E\Big[\frac{m_t}{1 - \beta^t}\Big] = \mu",
            r"So $\hat m$ is unbiased. The same steps, with $g^2$ and $\beta_2$, give $\hat v$.",
        ),
    )


@app.cell(hide_code=True)
def ratio_text():
    mo.md(r"""
    The ratio $\hat m/\sqrt{\hat v}$ has no units. It is near ±1 while a parameter's gradients stay the same,
    and near 0 when they cancel. Its size can be above 1 when the latest gradients are larger than the earlier
    ones. This happens most with a small $\beta_1$.

    Multiply the loss by 1,000. Adam's path stays the same, except for the tiny effect of $\varepsilon$.
    But Adam rescales each parameter separately, so it helps most when a valley lies along an axis. Turn
    the valley, and both parameters get large gradients from its steep sides.
    """)


@app.cell
def adam_figure(page):
    adam_step = page.slider("adam_step", "Step", range(1, 201), 40, fps=15)
    adam_scale = page.slider(
        "adam_scale", "Multiply the loss by", [0.001, 0.01, 0.1, 1, 10, 100, 1000], 1
    )
    adam_tilt = page.slider("adam_tilt", "Turn the valley", range(0, 46, 5), 0, show="{}°")
    adam_alpha = page.slider("adam_alpha", "Step size, α", steps(0.02, 0.4, 0.02), 0.1)
    adam_beta = page.slider("adam_beta", "Momentum, β₁", steps(0, 0.95, 0.05), 0.9)
    adam_kappa = page.slider("adam_kappa", "Condition number, κ", KAPPAS, 100)
    TURNED = ((-5, 1.5), (-3.6, 2))
    _parameters, _drag = {"θ₁": viz.SKY, "θ₂": viz.GOLD}, [viz.Drag({"adam_step": "px"})]
    adaptive = page.figure(
        "adam",
        [
            pictures.panel(
                {"Adam": viz.GREEN}, title="The path", bounds=TURNED, heights=(200, 280)
            ),
            Panel(
                pictures.unkeyed(
                    viz.lines("means", _parameters, strokeWidth=1, opacity=0.7),
                    viz.Key("Thin: |m̂|", viz.FAINT),
                ),
                pictures.unkeyed(
                    viz.lines("sizes", _parameters, strokeWidth=3), viz.Key("Thick: √v̂", viz.GREY)
                ),
                viz.rule("now", "x"),
                x=Axis("Step", (0, 200)),
                y=Axis("Size", (1e-8, 1e5), log=True, room=64),
                title="What Adam remembers",
                aspect=0.95,
                heights=(200, 280),
                gestures=_drag,
            ),
            Panel(
                viz.lines("ratios", _parameters, strokeWidth=1.8),
                viz.rule("now", "x", "This step"),
                x=Axis("Step", (0, 200)),
                y=Axis("−m̂/√v̂", (-1.2, 1.2), room=48, name="ratio_axis"),
                title="Its steps, in units of α",
                aspect=0.95,
                heights=(200, 280),
                gestures=_drag,
            ),
        ],
        controls=[adam_step, adam_scale, adam_tilt, adam_alpha],
        more=[adam_beta, adam_kappa],
        description=(
            "Adam's path down a valley that can be turned, with its two moving averages for each "
            "parameter and the steps that they give."
        ),
        source=[optimizers.adam, surfaces.adam_averages],
    )
    adaptive
    return (
        TURNED,
        adam_alpha,
        adam_beta,
        adam_kappa,
        adam_scale,
        adam_step,
        adam_tilt,
        adaptive,
    )


@app.cell
def adam_fit(
    adam_alpha,
    adam_beta,
    adam_kappa,
    adam_scale,
    adam_tilt,
    adaptive,
):
    with adaptive.showing_errors():
        turned_valley, _start = surfaces.tilted(adam_kappa.value, adam_tilt.value, adam_scale.value)
        adam_path = descend(turned_valley, "adam", adam_alpha.value, adam_beta.value, _start)
        m, root_v = surfaces.adam_averages(adam_path, adam_beta.value)
    return adam_path, m, root_v, turned_valley


@app.cell
def adam_draw(
    TURNED,
    adam_path,
    adam_scale,
    adam_step,
    adaptive,
    m,
    root_v,
    turned_valley,
):
    @adaptive.live
    def _():
        t = adam_step.value

        def each(values):
            return viz.curves(np.arange(1, len(m) + 1), {"θ₁": values[:, 0], "θ₂": values[:, 1]})

        (first, second), ratios = root_v[t - 1], -m / root_v
        longest = np.abs(ratios).max()
        reach = 1.5 if longest < 1.5 else 8
        return Frame(
            f"At step {t}, √v̂ is {scientific(first)} for θ₁ and {scientific(second)} for θ₂, so "
            "their own step "
            f"sizes, α/√v̂, are in the ratio **{scientific(second / first)} to 1**. Adam is now "
            f"**{scientific(np.hypot(*adam_path.theta[t]))}** from the minimum. "
            f"The longest move of one parameter in the whole run is {longest:.1f}α.",
            **pictures.ground(turned_valley, TURNED, adam_scale.value),
            **pictures.paths({"Adam": adam_path.theta}, t),
            means=each(np.abs(m)),
            sizes=each(root_v),
            ratios=each(ratios.round(3)),
            ratio_axis=Axis("−m̂/√v̂", (-reach, reach)),
            now={"x": t},
        )

    return


@app.cell(hide_code=True)
def race_text():
    mo.md(r"""
    ## Going further

    ### A race on a real network

    A network with 50 hidden ReLU units learns two spirals from 400 points. Every step uses all the
    points. The three optimisers start from the same weights, with $\beta = 0.9$. Each has its own range of
    step sizes. Whether gradient descent reaches the others in the end depends on its step size and the seed.

    With a large step size, the loss can **spike**: it rises suddenly, and then falls again. A network's
    curvature often grows during training, until it reaches the stability limit. Training then continues
    near that limit, with spikes. This is called the **edge of stability**. Adam can spike too, most often
    at its largest step size. Tiny rounding errors decide when a spike comes, so another computer may show other spikes.
    """)


@app.cell
def race_figure(page):
    race_step = page.slider("race_step", "Step", experiments.RACE_STOPS, 3000, fps=8)
    race_gd = page.slider("race_gd", "Gradient descent's α", experiments.RATES["gd"], 1)
    race_momentum = page.slider("race_momentum", "Momentum's α", experiments.RATES["momentum"], 0.1)
    race_adam = page.slider("race_adam", "Adam's α", experiments.RATES["adam"], 0.03)
    race_seed = page.slider("race_seed", "Sample and weights (seed)", range(10), 0)
    race = page.figure(
        "race",
        Panel(
            viz.rule("low", "y", "Loss of 0.2", viz.FAINT, dashed=False),
            viz.lines("losses", COLOURS, strokeWidth=1.4, pin=True),
            viz.rule("now", "x", "This step"),
            x=Axis("Step", (0, 3000)),
            y=Axis("Training loss", (1e-3, 50), log=True),
            title="Cross-entropy on the spirals",
            aspect=6,
            heights=(140, 145),
            gestures=[viz.Drag({"race_step": "px"})],
        ),
        [
            viz.plane(
                viz.image(rule, viz.SHADING, smooth=True),
                viz.points(size=12),
                title=f"{{{rule}_title}}",
                heights=(180, 190),
            )
            for rule in NAMES
        ],
        controls=[race_step, race_gd, race_momentum, race_adam],
        more=[race_seed],
        description=(
            "Training loss of gradient descent, momentum and Adam on two spirals, above what each "
            "network predicts at the chosen step."
        ),
        source=[experiments.spirals_training],
        sklearn="""
            from sklearn.neural_network import MLPClassifier
            from sklearn.preprocessing import scale

            shared = dict(batch_size=len(X), max_iter=3000, n_iter_no_change=3000, alpha=0)
            rules = {
                "gd": dict(solver="sgd", learning_rate_init=1, momentum=0),
                "momentum": dict(solver="sgd", learning_rate_init=0.1, nesterovs_momentum=False),
                "adam": dict(solver="adam", learning_rate_init=0.03),
            }
            MLPClassifier((50,), **rules["adam"], **shared).fit(scale(X), y).loss_curve_
        """,
    )
    race
    return race, race_adam, race_gd, race_momentum, race_seed, race_step


@app.cell
def race_draw(race, race_adam, race_gd, race_momentum, race_seed, race_step):
    @race.live
    def _():
        t, (model, test) = race_step.value, experiments.spirals(race_seed.value)
        rates = {"gd": race_gd.value, "momentum": race_momentum.value, "adam": race_adam.value}

        def frame(*runs):
            entries, losses, arrivals, spikes = {}, {}, [], []
            for rule, run in zip(rates, runs, strict=True):
                name, theta = NAMES[rule], run.up_to(t).theta
                entries[rule] = viz.shading(model.surface(theta, 60), model.sample)
                entries[f"{rule}_title"] = f"{name}: {model.accuracy(theta, test):.0%} on test"
                losses[name], k = run.step_loss, experiments.first_below(run.step_loss)
                never = "never (it diverges)" if run.diverged else "not within 3,000"
                arrivals.append(f"{SPOKEN[rule]} **{never if k is None else f'{k:,}'}**")
                if 2 < (spike := experiments.worst_spike(run.step_loss)) < np.inf:
                    spikes.append(f"{SPOKEN[rule]} {scientific(spike)}")
            says = f"Steps until the loss first falls below 0.2: {', '.join(arrivals)}."
            if spikes:
                says += " The worst spike, as a multiple of the best loss before it: "
                says += f"{', '.join(spikes)}."
            return Frame(
                says,
                losses=loss_curves(losses),
                low={"y": experiments.LOW_LOSS},
                now={"x": t},
                **viz.scatter(model.sample),
                **entries,
            )

        studies = [
            experiments.train_on_spirals(rule, a, race_seed.value) for rule, a in rates.items()
        ]
        return Follow(frame, *studies)

    return


@app.cell(hide_code=True)
def twelve_text():
    mo.md(r"""
    ### The lowest training loss may not give the best model

    We judge an optimiser by the training loss, but we judge a model by its loss on new points. Here are
    all three optimisers at all four step sizes, from seed 0. Each faint line follows one run as both
    losses change. Where a line rises as it goes left, the network is [overfitting](regression.py#curve).
    """)


@app.cell
def twelve_figure(page):
    twelve_step = page.slider("twelve_step", "Step", experiments.RACE_STOPS, 3000, fps=8)
    twelve_rule = page.menu(
        "twelve_rule", "Loss curves of", {name: rule for rule, name in NAMES.items()}, "gd"
    )
    SHADES = {
        "Smallest α": viz.INK,
        "Second": viz.GOLD,
        "Third": viz.PURPLE,
        "Largest α": viz.FAINT,
    }
    twelve = page.figure(
        "twelve",
        [
            Panel(
                viz.lines("losses", SHADES, strokeWidth=1.3),
                viz.rule("now", "x", "This step"),
                x=Axis("Step", (0, 3000)),
                y=Axis("Training loss", (1e-3, 100), log=True, room=60),
                title="{title}",
                gestures=[viz.Drag({"twelve_step": "px"})],
            ),
            Panel(
                pictures.unkeyed(viz.lines("trails", COLOURS, strokeWidth=1, opacity=0.3)),
                viz.dots("heads", COLOURS, size=90),
                viz.dots("best", {"Best on test": viz.INK}, shape="ring", size=280),
                x=Axis("Training loss", (1e-3, 10), log=True),
                y=Axis("Test loss", (0.07, 10), log=True),
                title="Twelve runs",
            ),
        ],
        controls=[twelve_step, twelve_rule],
        description=(
            "One optimiser's loss curves at four step sizes, beside test loss against training "
            "loss for all twelve runs."
        ),
        source=[experiments.twelve_runs, experiments.spirals_training],
    )
    twelve
    return SHADES, twelve, twelve_rule, twelve_step


@app.cell
def twelve_draw(SHADES, twelve, twelve_rule, twelve_step):
    @twelve.live
    def _():
        t, shown = twelve_step.value, twelve_rule.value
        settings = [(rule, a) for rule, rates in experiments.RATES.items() for a in rates]
        series = [NAMES[rule] for rule, _ in settings]
        names = [f"{SPOKEN[rule]} at α = {a:g}" for rule, a in settings]

        def frame(eight, four):
            runs = eight.apart() + four.apart()
            trails = [
                {"x": run.step_loss[run.t], "y": run.losses[:, 0], "series": series[k], "group": k}
                for k, run in enumerate(run.up_to(t) for run in runs)
            ]
            train, test = np.array([(trail["x"][-1], trail["y"][-1]) for trail in trails]).T
            lowest, best = train.argmin(), test.argmin()
            says = (
                f"At step {t:,}, {names[lowest]} has the lowest training loss, "
                f"{scientific(train[lowest])}, and a test loss of **{test[lowest]:.3f}**. "
            )
            if test[lowest] - test[best] < 0.001:
                says += "No other test loss is lower by 0.001 or more."
            else:
                says += (
                    f"But {names[best]}, with a training loss of {scientific(train[best])}, "
                    f"has the lowest test loss: **{test[best]:.3f}**."
                )
            curves = [runs[settings.index((shown, a))].step_loss for a in experiments.RATES[shown]]
            return Frame(
                says if t else "All twelve runs start from the same weights.",
                title=f"{NAMES[shown]}, α = {', '.join(map(str, experiments.RATES[shown]))}",
                losses=loss_curves(dict([*zip(SHADES, curves, strict=True)][::-1])),
                trails=viz.stack(*trails),
                heads={"x": train, "y": test, "series": series, "tip": names},
                best={"x": train[best], "y": test[best], "tip": names[best]} if t else None,
                now={"x": t},
            )

        return Follow(frame, *experiments.twelve_runs())

    return


@app.cell(hide_code=True)
def batch_text():
    mo.md(r"""
    ### Cheap, noisy gradients

    The loss is a mean over the examples. So a random **mini-batch** of $B$ examples gives an estimate of its
    gradient. Using this estimate is **stochastic gradient descent**. One pass through all the examples is an
    **epoch**.

    Far from the minimum, the examples' gradients agree, so a few examples are enough. Near the minimum they
    point in different directions, and $\theta$ keeps moving at random. A larger batch or a smaller step
    reduces this noise. So start with long steps, and **decay** them: make them shorter over time. Here the
    model is a line, $wx + b$, and the data have 256 rows.
    """)


@app.cell(hide_code=True)
def noise_derivation():
    derive(
        "The noise in a mini-batch gradient",
        "Draw $B$ examples independently at random. For one parameter, each gives a gradient $g_i$. Its mean is "
        r"the full gradient $\mu$, and its variance is $\sigma^2$.",
        (
            r"\mathbb E\Big[\frac1B \sum_{i=1}^B g_i\Big] = \frac1B \sum_{i=1}^B \mathbb E[g_i] = \mu",
            "So the mini-batch gradient is unbiased: it is right on average.",
        ),
        (
            r"\operatorname{Var}\Big(\frac1B \sum_{i=1}^B g_i\Big) = \frac1{B^2} \operatorname{Var}\Big(\sum_{i=1}^B g_i\Big)",
            "A constant factor is squared when it comes out of a variance.",
        ),
        (
            r"= \frac1{B^2} \sum_{i=1}^B \operatorname{Var}(g_i)",
            "The variances of independent variables add.",
        ),
        (
            r"= \frac{\sigma^2}B",
            "To halve the noise's standard deviation, you need 4 times as many examples.",
        ),
    )


@app.cell
def batch_figure(page):
    batch_size = page.slider("batch_size", "Rows in a batch", [2**k for k in range(8)], 4)
    batch_alpha = page.slider(
        "batch_alpha", "Step size, α", [0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2], 0.1
    )
    batch_decay = page.switch("batch_decay", "Decay α to zero")
    batch_seed = page.seed("batch_seed")
    AROUND, OFFSETS = ((-3, 1.5), (-1.5, 3)), ("w − best w", "b − best b")
    _runs = {"Mini-batches": viz.PURPLE, "All rows": viz.ORANGE}
    batches = page.figure(
        "batches",
        [
            pictures.panel(
                _runs, title="300 steps", bounds=AROUND, axes=OFFSETS, heights=(220, 290)
            ),
            Panel(
                viz.lines("losses", _runs, strokeWidth=1.5, pin=True),
                x=Axis("Rows used", (1, 1e5), log=True),
                y=Axis("Loss above its minimum", (1e-6, 100), log=True, room=66),
                title="Progress for the work done",
                aspect=1.8,
                heights=(200, 290),
            ),
        ],
        controls=[batch_size, batch_alpha, batch_decay],
        more=[batch_seed],
        description=(
            "The noisy path of mini-batch descent beside the smooth path of full-batch "
            "descent, and their losses against the rows used."
        ),
        source=[experiments.noisy_descent, nn.cosine_decay],
        sklearn="""
            from sklearn.linear_model import SGDRegressor

            SGDRegressor(penalty=None, learning_rate="constant", eta0=0.1).fit(X, y)  # batches of one
        """,
    )
    batches
    return (
        AROUND,
        OFFSETS,
        batch_alpha,
        batch_decay,
        batch_seed,
        batch_size,
        batches,
    )


@app.cell
def batch_draw(
    AROUND,
    batch_alpha,
    batch_decay,
    batch_seed,
    batch_size,
    batches,
):
    @batches.live
    def _():
        *_, bowl, best = experiments.noisy_line(batch_seed.value)
        sizes = {"Mini-batches": batch_size.value, "All rows": experiments.ROWS}
        settings = batch_alpha.value, batch_decay.value, batch_seed.value

        def frame(*runs):
            offsets, curves, work = {}, [], []
            for (name, size), run in zip(sizes.items(), runs, strict=True):
                offsets[name] = run.thetas - best
                excess, rows = bowl.loss(offsets[name]), size * run.t
                curves.append({"x": rows[1:], "y": excess[1:], "series": name})
                k = experiments.first_below(excess, 0.1)
                work.append(f"over {rows[-1]:,}" if k is None else f"{rows[k]:,}")
            jitter = bowl.loss(offsets["Mini-batches"][-30:]).mean()
            return Frame(
                f"To come within 0.1 of the lowest loss, batches of {batch_size.value} use "
                f"**{work[0]}** rows, and full batches use {work[1]}. Over their last 30 steps, the "
                f"small batches are **{scientific(jitter)}** above it on average.",
                losses=viz.stack(*curves),
                **pictures.ground(bowl, AROUND, 0.5),
                **pictures.paths(offsets),
            )

        return Follow(
            frame, *(experiments.noisy_descent(size, *settings) for size in sizes.values())
        )

    return


@app.cell(hide_code=True)
def schedule_text():
    mo.md(r"""
    ### Warm up, then decay

    An untrained network is often far from its targets, and its loss has a high curvature. So a step size
    that is safe later can make it diverge at the start. A **warm-up** raises $\alpha$ slowly from zero.
    Below, three hidden layers fit a noisy sine, with momentum and mini-batches. Each curve is the median of
    five random starts. If most of them diverge, the curve ends with an arrow at the top.
    """)


@app.cell
def schedule_figure(page):
    peak = page.slider("peak", "Peak step size, α", experiments.PEAKS, 0.1)
    warm_up = page.slider("warm_up", "Steps of warm-up", [5, 10, 20, 40, 60, 100, 150], 60)
    schedule_batch = page.slider("schedule_batch", "Rows in a batch", [4, 8, 16], 8)
    PLANS = {"Constant": viz.INK, "Decay": viz.GOLD, "Warm-up": viz.SKY, "Both": viz.PURPLE}
    _decays = ["Decay", "Both"]
    _loss = Axis("Loss (diverged: ∞)", (0.003, 12), log=True)
    schedules = page.figure(
        "schedules",
        [
            Panel(
                viz.lines("factors", PLANS, dashed=_decays),
                x=Axis("Step", (0, 300)),
                y=Axis("Share of the peak α", (0, 1.05), format=".0%"),
                title="Four schedules",
                aspect=1,
            ),
            Panel(
                viz.lines("losses", PLANS, dashed=_decays),
                x=Axis("Step", (0, 300)),
                y=_loss,
                title="Training at this peak",
                aspect=1,
            ),
            Panel(
                viz.lines("ends", PLANS, dashed=_decays, dots=True),
                viz.rule("now", "x", "This peak"),
                x=Axis(
                    "Peak step size, α", (0.0025, 0.25), log=True, ticks=[0.003, 0.01, 0.03, 0.1]
                ),
                y=_loss,
                title="The end, at every peak",
                aspect=1,
                gestures=[viz.Drag({"peak": "px"})],
            ),
        ],
        controls=[peak, warm_up, schedule_batch],
        description=(
            "Four schedules for the step size, the loss curves that they give, and their final "
            "losses at each peak step size."
        ),
        source=[experiments.schedule, nn.warmup, nn.cosine_decay, experiments.scheduled],
    )
    schedules
    return PLANS, peak, schedule_batch, schedules, warm_up


@app.cell
def schedule_draw(PLANS, peak, schedule_batch, schedules, warm_up):
    @schedules.live
    def _():
        at, rise = experiments.PEAKS.index(peak.value), warm_up.value
        plans = [(0, False), (0, True), (rise, False), (rise, True)]  # warm-up steps, and decay
        t = np.unique([*range(0, 301, 5), rise - 1])
        factors = [list(map(experiments.schedule(*plan), t)) for plan in plans]

        def frame(*runs):
            curves, ends, said = {}, {}, []
            for name, run in zip(PLANS, runs, strict=True):
                median = np.median(run.losses[:, 0], axis=-1)  # a row a stop, a column a peak
                curves[name], ends[name] = median[:, at], median[-1]
                end = scientific(median[-1, at]) if median[-1, at] < np.inf else "diverged"
                said.append(f"{name.lower()} **{end}**")
            cold, _, warm, _ = (np.isinf(run.losses[-1, 0, at]).sum() for run in runs)
            return Frame(
                f"The median final loss at α = {peak.value:g}: {', '.join(said)}. Of the five "
                f"starts, {cold} diverged at a constant step size and {warm} after a warm-up.",
                factors=viz.curves(t, dict(zip(PLANS, factors, strict=True))),
                losses=loss_curves(curves, every=experiments.SCHEDULE_EVERY),
                ends=viz.curves(experiments.PEAKS, ends),
                now={"x": peak.value},
            )

        return Follow(
            frame, *(experiments.scheduled(*plan, schedule_batch.value) for plan in plans)
        )

    return


@app.cell(hide_code=True)
def scaling_text():
    mo.md(r"""
    ### Make the valley round

    Narrow valleys often come from the units of the data. Suppose that we fit $wx + b$. If the feature $x$ is
    far from zero, a change in $b$ can cancel a change in $w$. This makes a valley. If $x$ varies over a
    large range, the loss is much more sensitive to $w$ than to $b$. This makes a valley too.

    **Standardising** subtracts the feature's mean and divides by its standard deviation. It removes both
    valleys. With several features, the valleys that come from their correlation remain.
    """)


@app.cell
def scaling_figure(AROUND, OFFSETS, page):
    feature_mean = page.slider("feature_mean", "The feature's mean", steps(0, 3, 0.1), 1.5)
    feature_sd = page.slider("feature_sd", "Its standard deviation", steps(0.4, 4, 0.1), 0.7)
    _runs = {"Raw": viz.ORANGE, "Standardised": viz.PURPLE}
    scaling = page.figure(
        "scaling",
        [
            *(
                pictures.panel(
                    {name: colour},
                    title=f"{name} feature",
                    name=name,
                    bounds=AROUND,
                    axes=OFFSETS,
                    heights=(200, 260),
                )
                for name, colour in _runs.items()
            ),
            Panel(
                viz.lines("losses", _runs, pin=True),
                x=Axis("Step", (-3, 100)),
                y=Axis("Loss above its minimum", (1e-6, 100), log=True, room=66),
                title="Gradient descent",
                aspect=1,
                heights=(200, 260),
            ),
        ],
        controls=[feature_mean, feature_sd],
        description=(
            "The loss of a line is a narrow valley on a raw feature and a round bowl on the "
            "standardised one."
        ),
        source=[surfaces.line_bowl, experiments.raw_and_standardised],
        sklearn="""
            from sklearn.linear_model import SGDRegressor
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            make_pipeline(StandardScaler(), SGDRegressor()).fit(X, y)
        """,
    )
    scaling
    return feature_mean, feature_sd, scaling


@app.cell
def scaling_draw(AROUND, feature_mean, feature_sd, scaling):
    @scaling.live
    def _():
        raw, standardised = experiments.raw_and_standardised(feature_mean.value, feature_sd.value)
        runs, entries = {}, {}
        for name, bowl in {"Raw": raw, "Standardised": standardised}.items():
            steepest = bowl.steepest
            runs[name] = descend(bowl, "gd", 1 / steepest, start=experiments.OFFSET, steps=100)
            entries |= pictures.ground(bowl, AROUND, steepest / 3, name)
            entries |= pictures.paths({name: runs[name].theta}, name=name)

        return Frame(
            f"Standardising takes κ from **{scientific(raw.condition_number)}** to "
            f"**{scientific(standardised.condition_number)}**. The goal is to come within 0.001 in 100 "
            f"steps of α = 1/h, for the largest curvature h. The raw fit **{runs['Raw'].outcome}** and "
            f"the standardised one **{runs['Standardised'].outcome}**.",
            losses=loss_curves({name: run.loss for name, run in runs.items()}),
            **entries,
        )

    return


@app.cell(hide_code=True)
def decay_text():
    mo.md(r"""
    ### AdamW: weight decay is not an L2 penalty

    An **L2 penalty** adds $\frac\lambda2\theta^2$ to the loss, and so adds $\lambda\theta$ to the gradient.
    Here $\lambda$ is its strength. **Weight decay** shrinks each weight directly, by $\alpha\lambda\theta$ at
    each step. For gradient descent, these are the same thing:

    <!-- formula: Weight decay | 权重衰减 -->
    $$
    \theta - \alpha\,(g + \lambda\theta) = (1 - \alpha\lambda)\,\theta - \alpha g
    $$

    But Adam divides the whole gradient by $\sqrt{\hat v}$, including the $\lambda\theta$. So the penalty has
    little effect on a weight with large gradients. **AdamW** applies the decay separately, with no division.

    The figure shows weights that the model does not need. Their gradients are pure noise, of three sizes.
    All the weights start at 1, and $\alpha = 0.01$.
    """)


@app.cell
def decay_figure(page):
    strength = page.slider("strength", "Strength, λ", steps(0, 2, 0.1), 0.5)
    ratio = page.slider(
        "ratio", "Ratio between the gradients' sizes", [1, 2, 3, 5, 10, 30, 100], 10
    )
    GROUPS = {"Small gradients": viz.SKY, "Medium": viz.PURPLE, "Large": viz.GOLD}
    decay = page.figure(
        "decay",
        [
            Panel(
                viz.lines(name, GROUPS),
                viz.lines("plain", {"(1 − αλ)ᵗ": viz.INK}, dashed=["(1 − αλ)ᵗ"], strokeWidth=1.3),
                x=Axis("Step, t", (0, 300)),
                y=Axis("Mean of 100 weights", (-0.1, 1.1)),
                title=title,
                aspect=1.7,
                heights=(180, 230),
            )
            for name, title in {"l2": "Adam with an L2 penalty", "adamw": "AdamW"}.items()
        ],
        controls=[strength, ratio],
        description=(
            "Under Adam with an L2 penalty, weights shrink at rates that depend on their "
            "gradients. Under AdamW they all shrink alike."
        ),
        source=[regularizers.useless_weights, optimizers.decay],
    )
    decay
    return GROUPS, decay, ratio, strength


@app.cell
def decay_fit(decay, ratio, strength):
    with decay.showing_errors():
        l2, adamw = regularizers.useless_weights(strength.value, ratio.value)
    return adamw, l2


@app.cell
def decay_draw(GROUPS, adamw, decay, l2, strength):
    @decay.live
    def _():
        t = np.arange(0, 301, 5)
        plain = (1 - regularizers.DECAY_ALPHA * strength.value) ** t
        return Frame(
            "After 300 steps with the L2 penalty, the weights with small gradients are at "
            f"**{signed(l2[-1, 0])}** and those with large ones at **{signed(l2[-1, 2])}**. With "
            f"AdamW they are at **{signed(adamw[-1, 0])}** and **{signed(adamw[-1, 2])}**.",
            plain=viz.curves(t, {"(1 − αλ)ᵗ": plain}),
            l2=viz.curves(t, dict(zip(GROUPS, l2[t].T, strict=True))),
            adamw=viz.curves(t, dict(zip(GROUPS, adamw[t].T, strict=True))),
        )

    return


@app.cell(hide_code=True)
def regularise_text():
    mo.md(r"""
    ### Four ways to reduce overfitting

    This network has about 1,200 weights, but only a few points to learn from, and some have the wrong
    label. A good optimiser will fit the wrong labels too. [Regularisation](generalization.py) makes that harder.

    - **Weight decay** keeps the weights small, which keeps the surface smooth.
    - **Dropout** sets a random share of the hidden units to zero. It chooses again for each point at each step.
      With a share $p$, it divides the other units by $1 - p$, so that the mean output stays the same.
    - **Input noise** moves the points a little at every step. It is the simplest **data augmentation**.
      It teaches the network that nearby points have the same label.
    - **Early stopping** goes back to the step with the lowest loss on a **validation set**. Here that is
      100 points that are not used for training.
    """)


@app.cell
def regularise_figure(page):
    weight_decay = page.slider(
        "weight_decay", "Weight decay, λ", [0, 0.1, 0.3, 0.5, 1, 2, 3, 5, 10], 3
    )
    dropout = page.slider("dropout", "Dropout", steps(0, 0.8, 0.1), 0, show="{:.0%}")
    input_noise = page.slider("input_noise", "Input noise (in sd)", steps(0, 1, 0.1), 0)
    stop_early = page.switch("stop_early", "Stop early")
    data = DataPicker(
        page,
        shape="diagonal",
        shapes=["diagonal", "circle", "moons", "wave", "quadrants"],
        n=50,
        noise=0.15,
        sizes=[10, 20, 30, 50, 80, 100, 150],
    )
    _off = {"weight_decay": 0, "dropout": 0, "input_noise": 0, "stop_early": False}
    _alone = {
        "Decay": _off | {"weight_decay": 3},
        "Dropout": _off | {"dropout": 0.6},
        "Noise": _off | {"input_noise": 0.4},
        "Stopping": _off | {"stop_early": True},
    }
    _losses = {"Training": viz.TRAINING, "Validation": viz.VALIDATION}
    regularise = page.figure(
        "regularise",
        [
            *(
                viz.plane(
                    *viz.classifier_layers(name),
                    title=title,
                    gestures=[data.gesture],
                    heights=(200, 270),
                    first_on_phone=name == "held",
                )
                for name, title in {"free": "No regulariser", "held": "Regularised"}.items()
            ),
            Panel(
                pictures.unkeyed(
                    viz.lines("free_losses", _losses, dashed=_losses, strokeWidth=1.3),
                    viz.Key("No regulariser", viz.GREY, "dash"),
                ),
                viz.lines("held_losses", _losses),
                viz.dots("stop", {"Step used": viz.INK}, shape="ring", size=150, clip=False),
                x=Axis("Step", (0, 600)),
                y=Axis("Cross-entropy", (1e-5, 50), log=True, room=62),
                title="The two losses",
                aspect=1,
                heights=(200, 270),
            ),
        ],
        controls=[weight_decay, dropout, input_noise, stop_early],
        more=[Presets("One at a time", _alone), data.controls],
        description=(
            "A network's predictions on a small noisy sample without and with regularisers, "
            "beside their training and validation losses."
        ),
        source=[
            regularizers.regularised,
            optimizers.decay,
            nn.Dropout,
            nn.Noise,
            regularizers.early_stop,
        ],
        sklearn="""
            from sklearn.neural_network import MLPClassifier

            # The nearest match: alpha is an L2 penalty. There is no AdamW, dropout or input noise.
            # To stop early, set early_stopping=True and a small n_iter_no_change.
            steps = dict(learning_rate_init=0.01, max_iter=600, n_iter_no_change=600)
            MLPClassifier((32, 32), alpha=1, **steps).fit(X, y)
        """,
    )
    regularise
    return data, dropout, input_noise, regularise, stop_early, weight_decay


@app.cell
def regularise_draw(
    data,
    dropout,
    input_noise,
    regularise,
    stop_early,
    weight_decay,
):
    @regularise.live
    def _():
        sample, validation, test = data.dataset, data.held_out(100, 1), data.held_out(1000)
        model = regularizers.large_model(sample)
        chosen = weight_decay.value, dropout.value, input_noise.value

        def frame(free, held):
            used = regularizers.early_stop(held) if stop_early.value else held
            entries, scores = {}, {}
            for name, run, theta in [("free", free, free.theta), ("held", held, used.theta)]:
                training, validated = run.losses.T
                entries[name] = viz.shading(model.surface(theta, 70), sample)
                entries[f"{name}_losses"] = viz.curves(
                    run.t, {"Training": training, "Validation": validated}
                )
                scores[name] = (
                    f"{model.accuracy(theta, sample):.0%} of its training points right and "
                    f"**{model.accuracy(theta, test):.1%}** of new points, with a test loss of "
                    f"**{model.loss(theta, test):.2f}**"
                )
            how = f" and stopped at step {used.t[-1]}" if stop_early.value else ""
            second = f"Regularised{how}, it gets {scores['held']}."
            return Frame(
                f"With no regulariser, the network gets {scores['free']}. "
                + (second if any(chosen) or stop_early.value else "No regulariser is on yet."),
                stop={"x": used.t[-1], "y": used.losses[-1, 1]},
                **viz.scatter(sample),
                **viz.true_boundary(sample),
                **entries,
            )

        studies = [regularizers.regularised(sample, validation, *s) for s in [(0, 0, 0), chosen]]
        return Follow(frame, *studies)

    return


@app.cell(hide_code=True)
def thinning_text():
    mo.md(r"""
    ### Dropout is a kind of bagging

    Each choice of dropped units makes a different, smaller network, called a **thinned** network. Dropout
    trains a very large number of these, and they share their weights. To predict, it uses all the units.
    The result is close to the average of all the thinned networks, just as a
    [random forest](forests.py#opening) averages its trees. This network learns from the points in the figure above.
    """)


@app.cell
def thinning_figure(page):
    thinning_rate = page.slider(
        "thinning_rate", "Dropout", steps(0.1, 0.8, 0.1), 0.5, show="{:.0%}"
    )
    thinning_B = page.slider("thinning_B", "Thinned networks averaged, B", range(1, 25), 12)
    thinning = page.figure(
        "thinning",
        [
            viz.thumbnails("members", 6, 3, title="The first thinned networks", heights=(200, 270)),
            *(
                viz.plane(
                    viz.image(name, viz.SHADING, smooth=True),
                    viz.points(size=30),
                    title=title,
                    heights=(180, 240),
                )
                for name, title in {"average": "Their average", "whole": "Every unit on"}.items()
            ),
        ],
        controls=[thinning_rate, thinning_B],
        description=(
            "The predictions of several thinned copies of one network, their average, and the "
            "prediction of the whole network."
        ),
        source=[regularizers.thinned, regularizers.alone_and_averaged],
    )
    thinning
    return thinning, thinning_B, thinning_rate


@app.cell
def thinning_draw(data, thinning, thinning_B, thinning_rate):
    @thinning.live
    def _():
        sample, validation, test = data.dataset, data.held_out(100, 1), data.held_out(500)
        model, rate, B = regularizers.large_model(sample), thinning_rate.value, thinning_B.value

        def frame(run):
            members = regularizers.thinned(model.net, run.theta, rate, B)
            alone, averaged = regularizers.alone_and_averaged(model, members, test)
            each = np.array([model.surface(theta, 32) for theta in members])
            captions = [f"network {b + 1}" for b in range(min(B, 6))]
            return Frame(
                f"On 500 new points, a thinned network gets **{alone:.1%}** right on average. The "
                f"average of {counted(B, 'such network')} gets **{averaged:.1%}**, and the whole "
                f"network, in a single pass, **{model.accuracy(run.theta, test):.1%}**.",
                members=viz.tiles(viz.class_pixels(each[:6]), captions, 3),
                average=viz.shading(each.mean(axis=0), sample),
                whole=viz.shading(model.surface(run.theta, 32), sample),
                **viz.scatter(sample),
            )

        return Follow(frame, regularizers.regularised(sample, validation, 0, rate, 0))

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - The steepest direction limits the step size, and the flattest sets the number of steps.
      Standardise your inputs.
    - Momentum adds up the gradients that agree, and the others cancel. Its effective step size is
      $\alpha/(1-\beta)$.
    - Adam divides each parameter's step by the size of its own gradients. For weight decay, use AdamW.
    - Mini-batches give cheap but noisy steps. Use a warm-up for a stable start, and decay the step size to
      reduce the noise at the end.
    - A lower training loss does not always mean a better model. Regularise, and use a validation set.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                r"A valley has curvatures 0.5 and 8. Above what step size does gradient descent diverge?",
                surfaces.stable_below(0, 8),
                r"Only the steepest direction matters: $2/8$, which is **0.25**.",
                name="stability_limit",
            ),
            number_question(
                r"You use $\alpha = 0.1$ with $\beta = 0.9$, and raise $\beta$ to 0.99. Which "
                r"$\alpha$ keeps the effective step size the same?",
                surfaces.effective_step(0.1, 0.9) * (1 - 0.99),
                r"It was $0.1/(1 - 0.9) = 1$. Now $\alpha/0.01 = 1$, so $\alpha$ is **0.01**.",
                within=0.0005,
                name="effective_step",
            ),
            choice_question(
                r"Two parameters have gradients of 0.01 and 100. How do Adam's first steps for "
                r"them compare?",
                {
                    "The second is 10,000 times longer.": (
                        "That is gradient descent. Adam divides each gradient by its own size."
                    ),
                    "The second is 100 times longer.": (
                        r"The square root cancels the square in $v$, so the gradient's size cancels "
                        r"completely."
                    ),
                    "They are the same.": (
                        r"At the first step $\hat m = g$ and $\sqrt{\hat v} = |g|$, so both move "
                        r"by $\alpha$."
                    ),
                },
                "They are the same.",
                name="adam_first_step",
            ),
            derivation(
                r"**Show** that on $L = \frac12 h\theta^2$, more momentum than critical damping makes "
                r"the error shrink more slowly.",
                r"""
                The error is a combination of $r_1^t$ and $r_2^t$, where $r_1$ and $r_2$ are the roots of

                $$
                r^2 - (1 + \beta - \alpha h)\,r + \beta = 0
                $$

                The product of the roots is the constant term, $\beta$. Beyond critical damping, they are
                complex conjugates, so they have the same size. That size must be $\sqrt\beta$.

                So the oscillation shrinks by the factor $\sqrt\beta$ at each step. A larger $\beta$ brings
                this factor closer to 1.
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
def misconceptions(decay, descent, opening, speeds, twelve):
    mo.vstack(
        [
            misconception(
                "The gradient points at the minimum.",
                "It is perpendicular to the contours. In a narrow valley, that is almost "
                "perpendicular to the direction of the minimum.",
                descent,
                descent_kappa=100,
                descent_alpha=0.19,
            ),
            misconception(
                "More momentum is always faster.",
                "Beyond critical damping, the error oscillates around the minimum. More momentum "
                "only makes it oscillate for longer.",
                speeds,
                map_beta=0.96,
            ),
            misconception(
                "Adam needs no tuning, and always wins.",
                r"On a constant slope, each parameter moves by about $\alpha$ a step, however steep "
                r"the slope is. "
                r"With a small $\alpha$, as here, momentum arrives long before it.",
                opening,
                shape="straight",
                kappa=10,
                alpha=0.02,
            ),
            misconception(
                "The lowest training loss gives the best model.",
                "On the spirals at step 3,000, the run with the lowest training loss has a higher "
                "test loss than some slower runs.",
                twelve,
                twelve_rule="adam",
            ),
            misconception(
                "Weight decay and an L2 penalty are the same thing.",
                "Only for plain gradient descent. Under Adam, the penalty has little effect on a weight "
                "with large gradients.",
                decay,
                ratio=100,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Robbins and Monro, *A Stochastic Approximation Method* (1951).
    - Boris Polyak, *Some Methods of Speeding Up the Convergence of Iteration Methods* (1964), for
      the heavy ball.
    - Gabriel Goh, *Why Momentum Really Works* (Distill, 2017).
    - Kingma and Ba, *Adam: A Method for Stochastic Optimization* (2015).
    - Loshchilov and Hutter, *Decoupled Weight Decay Regularization* (2019).
    - Srivastava, Hinton, Krizhevsky, Sutskever and Salakhutdinov, *Dropout: A Simple Way to
      Prevent Neural Networks from Overfitting* (2014).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
