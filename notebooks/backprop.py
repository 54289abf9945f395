import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Backpropagation")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import nn, viz
    from mllib.course.backprop import experiments, pictures, practice, timing
    from mllib.course.common.formulas import ACTIVATIONS, number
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
    from mllib.nn import passes
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import scientific

    HEADS = ["identity", "sigmoid", "softmax"]
    DEPTHS = (2, 3, 4, 6, 10, 15, 20, 30, 50)


@app.cell
def heading():
    page = Page(
        "backprop",
        "The network's prediction is wrong. How should each weight change?",
        title="Backpropagation",
        part="Neural networks",
        summary="Get every gradient from one backward pass.",
    )
    page
    return (page,)


@app.cell
def trip_figure(page):
    stage = page.slider(
        "stage",
        "Stage",
        range(len(pictures.STAGES)),
        len(pictures.STAGES) - 1,
        show=lambda k: pictures.STAGES[k].name,
        fps=0.5,
    )
    x1 = page.slider("x1", "Input, x₁", steps(-2, 2, 0.1), 1)
    x2 = page.slider("x2", "Input, x₂", steps(-2, 2, 0.1), -0.8)
    label = page.slider("label", "True class, y", [0, 1], 1)
    activation = page.menu("activation", "Activation, f", ACTIVATIONS, "tanh")
    start = page.seed("start", "Weights")
    rate = page.slider("rate", "Step size, α", [0.01, 0.03, 0.1, 0.3, 1], 0.1)
    trip = page.figure(
        "trip",
        [
            pictures.network_panel(),
            viz.Listing("worksheet", "Forward, then back", code=True, height=340, aspect=2.3),
        ],
        controls=[stage, x1, x2, label],
        more=[activation, start, rate],
        description=(
            "A tiny network with each unit's sum, output and δ, beside every step of the forward "
            "and backward pass with its shape and numbers."
        ),
        source=[nn.Dense, nn.Activation.backward, nn.Head.gradient, passes.backward],
    )
    trip
    return activation, label, rate, stage, start, trip, x1, x2


@app.cell
def trip_fit(activation, label, rate, start, trip, x1, x2):
    with trip.showing_errors():
        network = nn.mlp(pictures.SIZES, activation.value, "sigmoid")
        # With weights of one decimal, the sums can be followed by hand.
        theta = network.initialize(nn.scaled(1.3), nn.normal(0.3), seed=start.value).round(1)
        X, y = [[x1.value, x2.value]], [label.value]
        backprop = network.backprop(theta, X, y)  # every Z, A, δ and gradient
        loss_after = network.loss(theta - rate.value * backprop.gradient, X, y)
    return backprop, loss_after


@app.cell
def trip_draw(activation, backprop, loss_after, rate, stage, trip):
    @trip.live
    def _():
        view = pictures.WorkedPass(backprop, stage.value, activation.value, rate.value, loss_after)
        return Frame(view.says(), worksheet=view.worksheet(), **view.entries())

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "derive backpropagation from the chain rule",
            "do a backward pass by hand, with the right shape at every step",
            "check a gradient by finite differences",
            "count what a gradient costs, in arithmetic and in memory",
        ],
        needs=[
            "[a network's forward pass](networks.py#playground)",
            "[gradient descent](regression.py#descent)",
            "partial derivatives and the chain rule",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    To learn, a network needs the derivative of its loss $L$ with respect to every weight.
    **Backpropagation** computes them all in one **backward pass**. It applies the **chain rule** from
    the output back to the input, and reuses each result. Press play above, or go one stage at a time.

    - **Hypothesis.** In the **forward pass**, layer $l$ computes $Z_l = A_{l-1}W_l + b_l$ and $A_l = f(Z_l)$.
      Each has a row for each of the $n$ examples. $A_0$ is the input, and the
      [head](networks.py#head) turns the last $Z$ into predictions $P$.
      Above, $n = 1$, and the head is the sigmoid $\sigma$. So $P$ is the probability of class 1.
    - **Loss.** The mean, over the examples, of the head's loss for the targets $Y$.
    - **Optimiser.** [Any that uses gradients](optimizers.py#opening). Backpropagation only computes them.

    The key quantity is the **error term** $\delta_l = \partial L/\partial Z_l$. It says how fast the
    loss changes with each unit's sum, and it has the same shape as $Z_l$. There are three rules.

    **First**, at the output layer, $\delta$ is the prediction minus the target, divided by $n$:

    <!-- formula: Error term at the output | 输出层的误差项 -->
    $$
    \delta = (P - Y)/n
    $$
    """)


@app.cell(hide_code=True)
def sigmoid_derivation():
    derive(
        "δ at a sigmoid output",
        r"Example $i$ has the score $z_i$, the prediction $p_i = \sigma(z_i)$ and the class $y_i$, which is 0 or "
        r"1. Its loss is $\ell_i = -y_i \log p_i - (1 - y_i)\log(1 - p_i)$, and $L = \frac1n \sum_i \ell_i$.",
        (
            r"\frac{\partial L}{\partial z_i} = \frac1n\, \frac{\partial \ell_i}{\partial p_i}\, \frac{\partial p_i}{\partial "
            "z_i}",
            r"Only $\ell_i$ depends on $z_i$, and it does so through $p_i$. Use the chain rule.",
        ),
        (
            r"= \frac1n \Big(\frac{1 - y_i}{1 - p_i} - \frac{y_i}{p_i}\Big) \frac{\partial p_i}{\partial z_i}",
            r"The derivative of $\log p$ is $1/p$, and that of $\log(1 - p)$ is $-1/(1 - p)$.",
        ),
        (
            r"= \frac1n \Big(\frac{1 - y_i}{1 - p_i} - \frac{y_i}{p_i}\Big)\, p_i\,(1 - p_i)",
            r"The sigmoid's derivative is $\sigma(1 - \sigma)$.",
        ),
        (
            r"= \frac1n \big((1 - y_i)\,p_i - y_i\,(1 - p_i)\big)",
            "Multiply out. Both denominators cancel.",
        ),
        (
            r"= \frac{p_i - y_i}n",
            "The two terms $y_i p_i$ cancel. The other heads give the same result, as we show under *Going further*.",
        ),
    )


@app.cell(hide_code=True)
def recursion_text():
    mo.md(r"""
    **Second**, each hidden layer's $\delta$ comes from the next layer's $\delta$. Here $\odot$ multiplies
    entry by entry, and $f'$ is the activation's slope.

    <!-- formula: Backpropagation recursion | 反向传播递推公式 -->
    $$
    \delta_l = \big(\delta_{l+1} W_{l+1}^\top\big) \odot f'(Z_l)
    $$
    """)


@app.cell(hide_code=True)
def recursion_derivation():
    derive(
        "From one layer's δ to the layer before",
        "Drop the layer numbers. This layer has sums $Z$ and outputs $A = f(Z)$. The next layer has sums $S = AW "
        r"+ b$, and we already know its error term $D = \partial L/\partial S$. Index $i$ is an example, $j$ is a "
        "unit of this layer, and $k$ is a unit of the next.",
        (
            r"S_{ik} = \sum_m A_{im} W_{mk} + b_k",
            "Write one entry of the matrix product.",
        ),
        (
            r"\frac{\partial L}{\partial A_{ij}} = \sum_k \frac{\partial L}{\partial S_{ik}}\, \frac{\partial S_{ik}}{\partial"
            " A_{ij}}",
            "$A_{ij}$ changes every sum of example $i$ in the next layer. The chain rule adds up these paths.",
        ),
        (
            r"= \sum_k D_{ik} W_{jk}",
            "The first factor is $D_{ik}$. In line 1, $A_{ij}$ is multiplied by $W_{jk}$.",
        ),
        (
            r"= (DW^\top)_{ij}",
            r"$W_{jk}$ is entry $(k, j)$ of $W^\top$. So this sum is an entry of a matrix product.",
        ),
        (
            r"\frac{\partial L}{\partial Z_{ij}} = \frac{\partial L}{\partial A_{ij}}\, f'(Z_{ij})",
            "$Z_{ij}$ changes only $A_{ij} = f(Z_{ij})$. Use the chain rule again.",
        ),
        (
            r"\frac{\partial L}{\partial Z} = (DW^\top) \odot f'(Z)",
            r"Put all the entries together. The left side is $\delta_l$, and $D$ is $\delta_{l+1}$.",
        ),
    )


@app.cell(hide_code=True)
def gradients_text():
    mo.md(r"""
    **Third**, a layer's gradients come from its input and its $\delta$. The sum is over the examples
    $i$. The figure writes these gradients as $\partial W$ and $\partial b$.

    <!-- formula: Gradients of a layer | 权重与偏置的梯度 -->
    $$
    \frac{\partial L}{\partial W_l} = A_{l-1}^\top \delta_l \qquad
    \frac{\partial L}{\partial b_l} = \sum_i \delta_{l,i}
    $$
    """)


@app.cell(hide_code=True)
def gradients_derivation():
    derive(
        "The gradients of the weights and biases",
        r"A layer has the input $A$ and the sums $Z_{ik} = \sum_m A_{im} W_{mk} + b_k$. We know $\delta_{ik} = "
        r"\partial L/\partial Z_{ik}$.",
        (
            r"\frac{\partial L}{\partial W_{jk}} = \sum_{i=1}^n \frac{\partial L}{\partial Z_{ik}}\, \frac{\partial "
            r"Z_{ik}}{\partial W_{jk}}",
            "$W_{jk}$ changes the sum of unit $k$ only, but in every example. The chain rule adds these up.",
        ),
        (
            r"= \sum_{i=1}^n \delta_{ik} A_{ij}",
            "In $Z_{ik}$, the weight $W_{jk}$ is multiplied by $A_{ij}$.",
        ),
        (
            r"= (A^\top \delta)_{jk}",
            r"$A_{ij}$ is entry $(j, i)$ of $A^\top$.",
        ),
        (
            r"\frac{\partial L}{\partial W} = A^\top \delta",
            "Put all the entries together. The result has the same shape as $W$.",
        ),
        (
            r"\frac{\partial L}{\partial b_k} = \sum_{i=1}^n \delta_{ik}",
            "A bias is a weight whose input is always 1.",
        ),
    )


@app.cell(hide_code=True)
def check_text():
    mo.md(r"""
    ## Is the gradient right?

    A network with a wrong gradient often still learns, but less well. So do a **gradient check** by
    **finite differences**. Change one parameter $\theta$ by a small step $h$ in each direction, and
    measure the change in the loss:

    <!-- formula: Central difference | 中心差分 -->
    $$
    \frac{\partial L}{\partial\theta} \approx \frac{L(\theta + h) - L(\theta - h)}{2h}
    $$
    """)


@app.cell(hide_code=True)
def difference_derivation():
    derive(
        "Why step in both directions?",
        r"Let $a$, $b$ and $c$ be the first, second and third derivatives of $L$ at $\theta$. We want to measure "
        "$a$.",
        (
            r"L(\theta + h) \approx L(\theta) + ah + \frac b2 h^2 + \frac c6 h^3",
            "Write the Taylor series. The later terms are much smaller.",
        ),
        (
            r"\frac{L(\theta + h) - L(\theta)}h \approx a + \frac b2 h + \frac c6 h^2",
            r"Subtract $L(\theta)$, and divide by $h$. A step in one direction has an error proportional to $h$.",
        ),
        (
            r"L(\theta - h) \approx L(\theta) - ah + \frac b2 h^2 - \frac c6 h^3",
            "Replace $h$ by $-h$ in line 1. The odd powers change sign.",
        ),
        (
            r"L(\theta + h) - L(\theta - h) \approx 2ah + \frac c3 h^3",
            "Subtract line 3 from line 1. The even powers cancel.",
        ),
        (
            r"\frac{L(\theta + h) - L(\theta - h)}{2h} \approx a + \frac c6 h^2",
            "Divide by $2h$. Now the error is proportional to $h^2$, which is much smaller.",
        ),
    )


@app.cell(hide_code=True)
def error_text():
    mo.md(r"""
    If $h$ is too large, this error is large. If $h$ is too small, rounding errors are large. Below, all
    59 parameters of a network of sizes [3, 5, 4, 3] are checked on four examples. For the two gradients
    $g$ and $\tilde g$, the **relative error** is
    ${\lVert g - \tilde g \rVert / (\lVert g \rVert + \lVert \tilde g \rVert)}$.
    """)


@app.cell
def check_figure(page):
    check_h = page.slider("check_h", "Step, h", experiments.NUDGES, 1e-5, show=scientific)
    check_activation = page.menu("check_activation", "Activation", ACTIVATIONS, "tanh")
    check_head = page.menu("check_head", "Head", HEADS, "softmax")
    check_trap = page.menu(
        "check_trap",
        "Add a problem",
        {"none": "none", "a bug: forget f′": "bug", "zero inputs and biases": "zeros"},
        "none",
    )
    check_central = page.switch("check_central", "Step in both directions", True)
    check_seed = page.seed("check_seed", "Weights and examples")
    check = page.figure(
        "check",
        [
            Panel(
                viz.rule("borders", "x", "Next layer", viz.FAINT),
                viz.dots(
                    "nudged",
                    {"By finite differences": viz.ORANGE},
                    shape="ring",
                    size=60,
                    strokeWidth=1.3,
                ),
                viz.dots("exact", {"By backpropagation": viz.BLUE}, size=24),
                x=Axis("Parameter, from the first layer to the last", (0, 60), format="d"),
                y=Axis("Gradient", (-1, 1), name="gradients"),
                title="Each dot should be in its ring",
                aspect=2,
            ),
            Panel(
                viz.rule("enough", "y", "Passes below this"),
                viz.lines("errors", {"Relative error": viz.PURPLE}, dots=True, pin=True),
                viz.rule("now", "x", "This h", viz.FAINT, dashed=False),
                x=Axis("Step, h", (5e-14, 2), log=True),
                y=Axis("Relative error", (1e-13, 2), log=True, room=62),
                title="The error at every h",
                gestures=[viz.Drag({"check_h": "pow(10, round(log(px) / LN10))"})],
            ),
        ],
        controls=[check_h, check_activation, check_head, check_trap],
        more=[check_central, check_seed],
        description=(
            "The 59 gradients by backpropagation and by finite differences, and their relative "
            "error at each step h."
        ),
        source=[nn.numerical_gradient, nn.GradientCheck, experiments.MissingSlope],
    )
    check
    return (
        check,
        check_activation,
        check_central,
        check_h,
        check_head,
        check_seed,
        check_trap,
    )


@app.cell
def check_draw(
    check,
    check_activation,
    check_central,
    check_h,
    check_head,
    check_seed,
    check_trap,
):
    @check.live
    def _():
        h, every = check_h.value, np.arange(1, 60)
        trial = experiments.Trial(
            check_activation.value,
            check_head.value,
            check_trap.value,
            check_central.value,
            check_seed.value,
        )
        found = experiments.check(trial, h)
        reach = experiments.gradient_reach(trial)

        def frame(sweep):
            errors = sweep.errors
            return Frame(
                f"With h = {scientific(h)}, the relative error is **{scientific(found.error)}**. "
                + experiments.check_verdict(trial, h, errors),
                borders={"x": experiments.LAYER_ENDS[:-1] + 0.5},
                exact={"x": every, "y": found.analytic},
                nudged={"x": every, "y": found.numerical},
                gradients=Axis("Gradient", (-reach, reach)),
                errors=viz.curves(list(errors), {"Relative error": list(errors.values())}),
                enough={"y": experiments.PASS_MARK},
                now={"x": h},
            )

        return Follow(frame, experiments.check_sweep(trial, h))

    return


@app.cell(hide_code=True)
def cost_text():
    mo.md(r"""
    ## All the gradients cost at most three forward passes

    Count the work in **multiply-adds**. The forward pass needs one for each weight and example. In the
    backward pass, a layer computes two products of that same size, $A^\top\delta$ and $\delta W^\top$.
    The first layer needs only $A^\top\delta$, because we do not need the gradient of the inputs.

    Finite differences need at least one whole pass for each parameter. So does **forward mode**
    differentiation. It is exact, but it carries the effect of only one parameter forward at a time.
    Backpropagation is also called **reverse mode**.
    """)


@app.cell
def cost_figure(page):
    cost_layers = page.slider("cost_layers", "Layers of weights", DEPTHS, 2)
    cost_width = page.slider("cost_width", "Hidden width", [10, 30, 100, 300, 1000], 100)
    cost_inputs = page.slider("cost_inputs", "Inputs", [2, 10, 100, 784], 784)
    cost_outputs = page.slider("cost_outputs", "Outputs", [1, 10, 100], 10)
    _names = ["cost_inputs", "cost_width", "cost_layers", "cost_outputs"]
    _examples = {"[784, 100, 10]": (784, 100, 2, 10), "50 equal layers": (100, 100, 50, 100)}
    _ways = ["Forward pass", "Backward pass", "Backprop: both", "Differences", "Forward mode"]
    cost = page.figure(
        "cost",
        [
            Panel(
                viz.boxes(
                    "work",
                    {"Passes of backprop": viz.BLUE, "A pass for each parameter": viz.ORANGE},
                ),
                viz.labels("work_text", align="left", dx=5, fontSize=12),
                x=Axis("Multiply-adds for one example", (1, 1e19), log=True),
                y=Axis(labels=_ways, room=100),
                title="The cost of a gradient",
                aspect=2,
                heights=(190, 230),
            ),
            Panel(
                viz.rule("limit", "y", "Twice"),
                viz.lines("ratios", {"Backward / forward": viz.PURPLE}, pin=True),
                viz.dots("now", {"This network": viz.PURPLE}, size=110, clip=False),
                x=Axis("Layers of weights", (2, 50), log=True),
                y=Axis("Backward / forward", (0.9, 2.1)),
                title="Backward costs at most twice forward",
                heights=(190, 230),
                gestures=[viz.Drag({"cost_layers": "px"})],
            ),
        ],
        controls=[
            cost_layers,
            cost_width,
            cost_inputs,
            Presets(
                "Try",
                {name: dict(zip(_names, sizes, strict=True)) for name, sizes in _examples.items()},
            ),
        ],
        more=[cost_outputs],
        description=(
            "Multiply-adds for backpropagation, finite differences and forward mode, and the "
            "ratio of the backward pass to the forward pass by depth."
        ),
        source=[nn.cost],
    )
    cost
    return cost, cost_inputs, cost_layers, cost_outputs, cost_width


@app.cell
def cost_draw(cost, cost_inputs, cost_layers, cost_outputs, cost_width):
    @cost.live
    def _():
        by_depth = {
            layers: experiments.counts(
                cost_inputs.value, cost_width.value, layers, cost_outputs.value
            )
            for layers in DEPTHS
        }
        c = by_depth[cost_layers.value]
        work = [c.forward, c.backward, c.backprop, c.finite_differences, c.forward_mode]
        kinds = ["Passes of backprop"] * 3 + ["A pass for each parameter"] * 2
        return Frame(
            f"This network has {c.parameters:,} parameters. Its backward pass costs "
            f"**{c.backward / c.forward:.5g}** times its forward pass. Finite differences "
            f"would cost **{c.finite_differences / c.backprop:,.0f}** times as much as "
            f"backpropagation, and forward mode {c.forward_mode / c.backprop:,.0f} times.",
            work=viz.bars(
                np.array(work, float), base=1, series=kinds, tip=[f"{w:,}" for w in work]
            ),
            work_text={
                "x": np.array(work, float),
                "y": np.arange(5),
                "text": [f"{w:,}" if w < 1e7 else scientific(w) for w in work],
            },
            ratios=viz.curves(
                DEPTHS, {"Backward / forward": [d.backward / d.forward for d in by_depth.values()]}
            ),
            now={"x": cost_layers.value, "y": c.backward / c.forward},
            limit={"y": 2},
        )

    return


@app.cell(hide_code=True)
def outer_text():
    mo.md(r"""
    ## One matrix product for all the examples

    For one example, each weight's gradient is its input times its $\delta$. The matrix of all these
    products is an **outer product**. The gradient for $n$ examples is the sum of their outer products,
    and one matrix product computes exactly this sum. Let $a_i$ and $\delta_i$ be the rows of $A$ and $\delta$:

    $$
    \sum_{i=1}^n a_i^\top \delta_i = A^\top \delta
    $$
    """)


@app.cell
def outer_figure(page):
    outer_i = page.slider("outer_i", "Examples added", range(1, 13), 3, fps=1.5)
    outer_n = page.slider("outer_n", "Examples, n", range(1, 13), 12)
    outer = page.figure(
        "outer",
        [
            pictures.matrix_panel("single", "Example {i}'s outer product", (5, 4)),
            pictures.matrix_panel("running", "The sum so far", (5, 4)),
            pictures.matrix_panel("whole", "Aᵀδ, all at once", (5, 4)),
        ],
        controls=[outer_i, outer_n],
        description=(
            "One example's outer product, the running sum of such products, and the single matrix "
            "product that the sum arrives at."
        ),
        source=[experiments.sum_of_outer_products, experiments.one_product],
    )
    outer
    return outer, outer_i, outer_n


@app.cell
def outer_draw(outer, outer_i, outer_n):
    @outer.live
    def _():
        n, i = outer_n.value, min(outer_i.value, outer_n.value)
        A, delta = experiments.layer_signals(n, 5, 4)
        running = experiments.sum_of_outer_products(A[:i], delta[:i])
        whole = experiments.one_product(A, delta)
        gap, singles = np.abs(running - whole).max(), A[:, :, None] * delta[:, None, :]
        limit = np.abs([singles, singles.cumsum(axis=0)]).max()
        says = (
            f"With {i} of the {n} examples added, the sum differs from Aᵀδ by up to "
            f"**{scientific(gap)}**. Add the rest, and they will be equal."
            if i < n
            else "With every example added, the sum **is Aᵀδ**. The largest difference, which comes "
            f"from rounding, is {scientific(gap)}."
        )
        return Frame(
            says,
            available={"outer_i": range(1, n + 1)},
            i=str(i),
            **pictures.matrix_entries("single", singles[i - 1], limit),
            **pictures.matrix_entries("running", running, limit),
            **pictures.matrix_entries("whole", whole, limit),
        )

    return


@app.cell(hide_code=True)
def race_text():
    mo.md(r"""
    Both ways do the same arithmetic, but they take different times. The loop returns to Python for each
    example, and rewrites the whole matrix. The product is one call to code that is optimised for the
    processor. Replacing a loop in this way is called **vectorisation**.

    These times are measured on the computer that runs this page. Each is the fastest of five tries,
    because other programs can slow a try down.
    """)


@app.cell
def race_figure(page):
    race_n = page.slider("race_n", "Examples, n", timing.BATCHES, 1000)
    race_width = page.slider("race_width", "Units on each side", [4, 8, 16, 32, 64, 128], 32)
    race = page.figure(
        "race",
        Panel(
            viz.rule("now", "x", "This n"),
            viz.lines(
                "times",
                {"Loop over examples": viz.ORANGE, "One product": viz.BLUE},
                dots=True,
                pin=True,
            ),
            x=Axis("Examples, n", (0.9, 1100), log=True),
            y=Axis("Microseconds", (0.1, 1e6), log=True, room=66),
            title="Time for one layer's gradient",
            aspect=3,
            heights=(190, 220),
            gestures=[viz.Drag({"race_n": "px"})],
        ),
        controls=[race_n, race_width],
        description=(
            "The measured time of a loop over examples and of one matrix product, by the number of "
            "examples."
        ),
        source=[experiments.sum_of_outer_products, experiments.one_product, timing.Timing],
    )
    race
    return race, race_n, race_width


@app.cell
def race_fit(race, race_width):
    with race.showing_errors():
        # Not cached, so times that were taken on a busy computer reach no other visitor.
        measurement = timing.Timing(race_width.value)
    return (measurement,)


@app.cell
def race_draw(measurement, race, race_n):
    @race.live
    def _():
        n = race_n.value

        def frame(times):
            loop, product = 1e6 * times.seconds.T
            k = min(timing.BATCHES.index(n), len(loop) - 1)
            ways = {"Loop over examples": loop, "One product": product}
            return Frame(
                f"For n = {n:,}, the loop took {scientific(loop[k])} microseconds and the product "
                f"{scientific(product[k])}: a ratio of **{scientific(loop[k] / product[k])}**.",
                times=viz.curves(timing.BATCHES[: len(loop)], ways),
                now={"x": n},
            )

        return Follow(frame, measurement)

    return


@app.cell(hide_code=True)
def logits_text():
    mo.md(r"""
    ## Going further

    ### Where the backward pass begins

    The last layer's sums $Z$ are called scores, or **logits**. Each head has its own loss: half the
    squared error for the identity, and cross-entropy for the sigmoid and the softmax. All three give
    the same gradient, ${(P - Y)/n}$. The reason is that each head is a
    [generalised linear model](glm.py#gradient), and its loss is the negative log-likelihood.
    """)


@app.cell(hide_code=True)
def identity_derivation():
    derive(
        "δ at an identity output",
        r"The prediction is the score itself, $p_i = z_i$. The loss is $L = \frac1n \sum_i \frac12 (z_i - y_i)^2$.",
        (
            r"\frac{\partial L}{\partial z_i} = \frac1n\, \frac{\partial}{\partial z_i} \frac12 (z_i - y_i)^2",
            "Only one term of the sum contains $z_i$.",
        ),
        (
            r"= \frac{z_i - y_i}n",
            r"The 2 from the square cancels the $\frac12$.",
        ),
        (
            r"= \frac{p_i - y_i}n",
            "Use $p_i = z_i$.",
        ),
    )


@app.cell(hide_code=True)
def softmax_derivation():
    derive(
        "δ at a softmax output",
        r"Take one of the $n$ examples. Its scores are $z_j$, and $p_j = e^{z_j}/s$, where $s = \sum_m e^{z_m}$. "
        "Its target is one-hot: $y_j$ is 1 for the true class, and 0 for the others.",
        (
            r"\ell := -\sum_j y_j \log p_j",
            "This is the example's cross-entropy.",
        ),
        (
            r"= -\sum_j y_j\,(z_j - \log s)",
            "Take the logarithm of $e^{z_j}/s$.",
        ),
        (
            r"= \log s - \sum_j y_j z_j",
            "The $y_j$ add up to 1.",
        ),
        (
            r"\frac{\partial \ell}{\partial z_k} = \frac1s\, \frac{\partial s}{\partial z_k} - y_k",
            r"Use the chain rule on $\log s$. Only one term of the sum contains $z_k$.",
        ),
        (
            r"= \frac{e^{z_k}}s - y_k",
            "Only one term of $s$ contains $z_k$.",
        ),
        (
            "= p_k - y_k",
            r"This is the softmax again. $L$ is the mean of $n$ such losses, so divide by $n$ to get $\delta$.",
        ),
    )


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    The figure shows one example with three scores, so $n = 1$.
    """)


@app.cell
def logits_figure(page):
    logits_head = page.menu("logits_head", "Head", HEADS, "softmax")
    logits_z = page.slider("logits_z", "First score, z₁", steps(-4, 4, 0.1), -1)
    logits_y = page.slider("logits_y", "Output whose target is 1", [1, 2, 3], 1)
    logits = page.figure(
        "logits",
        [
            Panel(
                viz.lines("loss", {"Loss": viz.PURPLE}),
                viz.unbounded(viz.segments("tangent", {"Slope P − Y": viz.ORANGE}, strokeWidth=2)),
                viz.dots("now", {"This score": viz.INK}, size=80, clip=False),
                x=Axis("First score, z₁", (-4, 4)),
                y=Axis("Loss", (0, 7), name="losses"),
                title="The formula's slope touches the curve",
                aspect=2.4,
                heights=(170, 200),
                gestures=[viz.Drag({"logits_z": "px"})],
            ),
            viz.Listing("table", "The three scores", height=110, aspect=1.1),
        ],
        controls=[logits_head, logits_z, logits_y],
        description=(
            "The loss against one score, with a tangent whose slope is prediction minus target, "
            "and that slope checked by a finite difference."
        ),
        source=[nn.Head.gradient, experiments.logit_check],
    )
    logits
    return logits, logits_head, logits_y, logits_z


@app.cell
def logits_draw(logits, logits_head, logits_y, logits_z):
    @logits.live
    def _():
        head, z, every = nn.HEADS[logits_head.value], logits_z.value, np.linspace(-4, 4, 81)
        Z, Y = np.array([[z, 0.5, -0.5]]), np.eye(3)[[logits_y.value - 1]]
        P, claimed, measured = experiments.logit_check(head.name, Z, Y)
        loss, slope = head.loss(Z, Y), claimed[0, 0]
        along = Z + (every - z)[:, None, None] * [1, 0, 0]
        return Frame(
            f"For the first score, P − Y = {number(P[0, 0])} − {Y[0, 0]:g} = **{number(slope)}**. "
            f"A finite difference measures **{number(measured[0, 0].round(8))}**.",
            loss=viz.curves(every, {"Loss": head.loss(along, Y)}),
            tangent={"x": z - 1, "x2": z + 1, "y": loss - slope, "y2": loss + slope},
            now={"x": z, "y": loss},
            losses=Axis("Loss", (0, 14 if head.name == "identity" else 7)),
            table={
                "Z": Z[0],
                "P": P[0].round(4),
                "Y": Y[0],
                "(P − Y)/n": claimed[0].round(4),
                "By finite differences": measured[0].round(4),
                "lit": [True, False, False],
            },
        )

    return


@app.cell(hide_code=True)
def memory_text():
    mo.md(r"""
    ### The cost in memory, and the rule of 6

    Backpropagation is fast, but it needs memory. $A^\top\delta$ needs each layer's input $A$. So the
    forward pass must keep all of them, for every example in the batch. Prediction alone can discard
    each $A$ after using it. **Activation checkpointing** saves memory in training too. It keeps only
    some layers' inputs, and computes the others again during the backward pass.

    Counting the work also gives a useful estimate. For each example, a weight is used in three
    multiply-adds: one forward and two backward. A multiply-add is two operations. For a language
    model, the examples are **tokens**, or pieces of words. So the cost of training it is about

    <!-- formula: Cost of training | 训练的计算量 -->
    $$
    \text{operations} \approx 6 \times \text{parameters} \times \text{tokens}
    $$
    """)


@app.cell
def memory_figure(page):
    memory_n = page.slider("memory_n", "Batch size, n", [2**k for k in range(13)], 256)
    memory_layers = page.slider("memory_layers", "Equal layers", DEPTHS, 10)
    memory_width = page.slider("memory_width", "Width", [10, 30, 100, 300, 1000], 100)
    _kinds = {"Kept for the backward pass": viz.ORANGE, "Parameters": viz.BLUE}
    memory = page.figure(
        "memory",
        [
            Panel(
                viz.rule("now", "x", "This n"),
                viz.lines("numbers", _kinds, pin=True),
                x=Axis("Batch size, n", (1, 4096), log=True),
                y=Axis("Numbers in memory", (10, 1e9), log=True, room=66),
                title="Memory grows with the batch",
                heights=(190, 220),
                gestures=[viz.Drag({"memory_n": "px"})],
            ),
            Panel(
                viz.rule("six", "y", "The rule of 6", viz.INK),
                viz.lines("operations", {"Counted": viz.PURPLE}),
                viz.dots("here", {"This network": viz.PURPLE}, size=110, clip=False),
                x=Axis("Equal layers", (2, 50), log=True),
                y=Axis("Operations", (4, 6.2)),
                title="Work for each parameter and example",
                heights=(190, 220),
                gestures=[viz.Drag({"memory_layers": "px"})],
            ),
        ],
        controls=[memory_n, memory_layers, memory_width],
        description=(
            "The numbers kept for the backward pass overtake the parameters as the batch grows, "
            "and the work for each parameter approaches six operations."
        ),
        source=[experiments.operations_per_parameter],
    )
    memory
    return memory, memory_layers, memory_n, memory_width


@app.cell
def memory_draw(memory, memory_layers, memory_n, memory_width):
    @memory.live
    def _():
        n, w, layers = memory_n.value, memory_width.value, memory_layers.value
        one, sizes = experiments.counts(w, w, layers, w), 2 ** np.arange(13)
        work = {
            k: experiments.operations_per_parameter(experiments.counts(w, w, k, w)) for k in DEPTHS
        }
        return Frame(
            f"A batch of {n} keeps **{n * one.kept:,}** numbers for the backward pass, beside "
            f"{one.parameters:,} parameters. Training takes **{work[layers]:.2f}** operations per "
            "parameter and example. It is less than 6, as biases and the first layer need fewer.",
            numbers=viz.curves(
                sizes,
                {"Kept for the backward pass": sizes * one.kept, "Parameters": one.parameters},
            ),
            now={"x": n},
            operations=viz.curves(DEPTHS, {"Counted": list(work.values())}),
            here={"x": layers, "y": work[layers]},
            six={"y": 6},
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - Backpropagation is the chain rule, applied from the loss backwards so that each result is reused.
    - $\delta$ starts as $(P - Y)/n$, and goes back through $W^\top$ and $f'$. A weight's gradient is
      its input times its $\delta$.
    - All the gradients cost at most three forward passes, and the memory to keep each layer's input.
    - Check a gradient by finite differences, with $h$ near $10^{-5}$ and away from kinks.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                r"A tanh unit has output $a = 0.5$, so its slope is $1 - a^2$. Its output goes to one unit, "
                r"through a weight of 2, and that unit has $\delta = -0.4$. What is its own "
                r"$\delta$?",
                -0.4 * 2 * (1 - 0.5**2),
                r"Multiply by the weight, and then by the slope: $-0.4 \times 2 \times 0.75 = -0.6$.",
                name="hidden_delta",
            ),
            number_question(
                "How many multiply-adds does the backward pass of a [784, 100, 10] network take, "
                "for one example?",
                experiments.counts(784, 100, 2, 10).backward,
                r"The last layer does two products of 1000. The first does only $A^\top\delta$, of "
                r"78,400. The total is **80,400**. The forward pass takes 79,400.",
                within=0.5,
                name="backward_cost",
            ),
            choice_question(
                r"$A$ has shape $32 \times 5$ and $\delta$ has shape $32 \times 4$. Which is the "
                r"gradient of $W$?",
                {
                    r"$A$ times $\delta^\top$": "The shapes do not fit: the first matrix has 5 columns, and the second has 4 rows.",
                    r"$A^\top$ times $\delta$": (
                        r"It is $5 \times 4$, like $W$, and it sums over the 32 examples."
                    ),
                    r"$\delta^\top$ times $A$": (
                        r"It has the right numbers, but it is $4 \times 5$: the transpose."
                    ),
                },
                r"$A^\top$ times $\delta$",
                name="gradient_shape",
            ),
            derivation(
                r"**Derive** the four gradients of a two-layer network: $Z_1 = XW_1 + b_1$, "
                r"$A_1 = f(Z_1)$ and $Z_2 = A_1W_2 + b_2$.",
                r"""
                The head gives $\delta_2 = (P - Y)/n$. In example $i$, the weight from unit $j$ to
                unit $k$ adds $A_{ij}W_{jk}$ to $Z_{ik}$ and changes nothing else. So its gradient
                is $\sum_i A_{ij}\delta_{ik}$, and a bias is the same with $A_{ij} = 1$:

                $$
                \frac{\partial L}{\partial W_2} = A_1^\top\delta_2 \qquad
                \frac{\partial L}{\partial b_2} = \sum_i \delta_{2,i}
                $$

                $A_{ij}$ goes to every unit $k$, so its gradient is $\sum_k \delta_{ik}W_{jk}$, an
                entry of $\delta_2W_2^\top$. The activation acts on each entry alone, so
                $\delta_1 = (\delta_2W_2^\top) \odot f'(Z_1)$. Then, as before,

                $$
                \frac{\partial L}{\partial W_1} = X^\top\delta_1 \qquad
                \frac{\partial L}{\partial b_1} = \sum_i \delta_{1,i}
                $$
                """,
            ),
            derivation(
                "**Derive** the cost of forward and reverse mode for a function with $p$ inputs "
                "and $q$ outputs. When is forward mode cheaper?",
                r"""
                The **Jacobian** $J$ is the $q \times p$ matrix of all the derivatives. By the chain rule,
                it is the product of the Jacobians of the steps,
                $J = J_k \cdots J_1$. Forward mode starts with a column $v$ and works
                from the right. That costs about as much as the function, and gives $Jv$: one
                column. So all of $J$ takes $p$ passes. Reverse mode starts with a row and works
                from the left, and all of $J$ takes $q$ passes.

                A loss has $q = 1$ and very many parameters, so reverse mode is cheaper. That is
                backpropagation. Forward mode is cheaper when there are fewer inputs than outputs. It also
                needs no stored activations.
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
def misconceptions(check, cost):
    mo.vstack(
        [
            misconception(
                "A failed gradient check means a bug.",
                "Not on a kink. With zero inputs and biases, every ReLU is at a point with no "
                "derivative. Backpropagation uses 0, a central difference gives ½, and neither is wrong.",
                check,
                check_activation="relu",
                check_trap="zeros",
            ),
            misconception(
                "A smaller step h always gives a better check.",
                "A computer keeps about 16 digits. Subtract two losses that agree in 13 of them, "
                "and only three are left.",
                check,
                check_h=1e-13,
            ),
            misconception(
                "A million gradients must cost a million passes.",
                "They do with finite differences. Backpropagation reuses its results, and "
                "costs less than three passes.",
                cost,
                cost_width=300,
                cost_layers=10,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Seppo Linnainmaa, *Taylor Expansion of the Accumulated Rounding Error* (1976), for reverse mode.
    - Rumelhart, Hinton and Williams, *Learning Representations by Back-propagating Errors* (1986).
    - Baydin, Pearlmutter, Radul and Siskind, *Automatic Differentiation in Machine Learning: a
      Survey* (2018).
    - Kaplan and others, *Scaling Laws for Neural Language Models* (2020), for the rule of 6.
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
