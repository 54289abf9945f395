import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Neural networks")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import nn, viz
    from mllib.course.common.formulas import ACTIVATIONS, number
    from mllib.course.common.network_pictures import bundle, unit_lines
    from mllib.course.networks import experiments, pictures, playground, practice, random_features
    from mllib.course.networks.picker import PlaygroundPicker, square_sample
    from mllib.course.networks.playground_pictures import (
        MOST_LAYERS,
        MOST_UNITS,
        POINTS,
        UNITS,
        Scene,
        network_panel,
        prediction_pixels,
        surface,
        unit_name,
    )
    from mllib.lesson import (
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
        tour_buttons,
    )
    from mllib.linear import Perceptron
    from mllib.linear.perceptron import perceptron_pass
    from mllib.nn.optimizers import adam
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import counted, vector


@app.cell
def heading():
    page = Page(
        "networks",
        "Each unit can draw only one straight line. Press play: how do they draw a spiral together?",
        title="Neural networks",
        part="Neural networks",
        summary="Let the model learn its own features.",
    )
    page
    return (page,)


@app.cell
def playground_figure(page):
    step = page.slider("step", "Training step", playground.STOPS, 150, fps=30)
    layers = page.slider("layers", "Hidden layers", range(MOST_LAYERS + 1), 2)
    width = page.slider("width", "Units in each", range(1, MOST_UNITS + 1), 8)
    backward = page.switch("backward", "Backward view")
    activation = page.menu("activation", "Activation", ACTIVATIONS | {"none": "identity"}, "tanh")
    inputs = page.menu(
        "inputs",
        "Inputs",
        {
            "x₁ and x₂": "plain",
            "with squares": "squares",
            "with x₁x₂": "product",
            "with sines": "sines",
            "all seven": "all",
        },
        "plain",
    )
    optimiser = page.menu(
        "optimiser",
        "Optimiser",
        {"gradient descent": "sgd", "momentum": "momentum", "Adam": "adam"},
        "adam",
    )
    rate = page.slider("rate", "Step size, α", log_steps(0.001, 10), 0.03)
    l2 = page.slider("l2", "L2 penalty, λ", [0, *log_steps(1e-4, 0.1, (1, 3))], 0)
    dropout = page.slider("dropout", "Dropout", steps(0, 0.5, 0.05), 0, show="{:.0%}")
    batch = page.slider(
        "batch", "Batch size", [1, 4, 16, 64, None], None, show=lambda size: str(size or "all")
    )
    start = page.seed("start", "Start")
    unit = page.slider("unit", "Unit shown", UNITS, 0, show=unit_name)
    point = page.slider("point", "Point in the ring", POINTS, 1)
    show_test = page.switch("show_test", "Show test points")
    data = PlaygroundPicker(page)
    _shape, *_sample = data.controls
    opening = page.figure(
        "playground",
        [
            network_panel(pick="unit"),
            viz.plane(
                viz.Layer(viz.image("surface", smooth=True).charts, ["surface_key"]),
                viz.Layer(viz.points("test_points").charts, ["test_key"]),
                viz.points(size=24),
                viz.dots("ring", {"Point in the formula": viz.INK}, shape="ring", size=190),
                title="{title}",
                gestures=[data.gesture, viz.Pick("point")],
                heights=(220, 310),
                first_on_phone=True,
            ),
            Panel(
                viz.lines("losses", {"Training": viz.TRAINING, "Test": viz.TEST}, pin=True),
                x=Axis("Step", (1, 3000), log=True),
                y=Axis("Loss", (1e-4, 10), log=True, room=62, name="loss_axis"),
                title="{loss_title}",
                aspect=0.62,
                heights=(190, 280),
                gestures=[viz.Drag({"step": "px"})],
            ),
        ],
        controls=[step, _shape, layers, width],
        more=[
            [activation, inputs, optimiser, rate, l2, dropout, batch, start],
            [*_sample, backward, show_test, unit, point],
        ],
        description=(
            "A network with a heatmap in each unit and its weights on the edges, beside its "
            "prediction and its training and test loss."
        ),
        source=[playground.train, nn.Dense.forward, nn.Tanh, nn.Head.loss, adam],
        sklearn="""
            from sklearn.neural_network import MLPClassifier

            steps = dict(batch_size=len(X), max_iter=150, n_iter_no_change=150)
            net = MLPClassifier((8, 8), "tanh", learning_rate_init=0.03, alpha=0, **steps)
            net.fit(X, y).predict_proba(X)
        """,
        downloads={"Weights": "weights.json"},
    )
    opening
    return (
        activation,
        backward,
        batch,
        data,
        dropout,
        inputs,
        l2,
        layers,
        opening,
        optimiser,
        point,
        rate,
        show_test,
        start,
        step,
        unit,
        width,
    )


@app.cell
def playground_fit(
    activation,
    batch,
    data,
    dropout,
    inputs,
    l2,
    layers,
    opening,
    optimiser,
    rate,
    start,
    width,
):
    with opening.showing_errors():
        sample, *test = data.samples()
        config = playground.Config(
            hidden=(width.value,) * layers.value,
            activation=activation.value,
            inputs=inputs.value,
            optimiser=optimiser.value,
            rate=rate.value,
            l2=l2.value,
            dropout=dropout.value,
            batch=batch.value,
            seed=start.value,
        )
        training = playground.train(config, sample, *test)  # a study: it runs only as far as asked
        network = training.net
    return config, network, sample, test, training


@app.cell
def playground_draw(
    backward,
    config,
    network,
    opening,
    point,
    sample,
    show_test,
    step,
    test,
    training,
    unit,
):
    @opening.live
    def _():
        loss_name = "Half the squared error" if network.head.name == "identity" else "Cross-entropy"

        def frame(run):
            scene = Scene(config, run, sample, backward.value, unit.value, point.value)
            return Frame(
                scene.says(*test),
                available=scene.available(),
                losses=pictures.playground_losses(run),
                loss_title="Loss" if run.progress == 1 else f"Training: step {run.t[-1]}",
                loss_axis=Axis(loss_name, (1e-4, 10)),
                weights=playground.weights_file(config, run),
                **scene.entries(test if show_test.value else []),
            )

        return Follow(frame, training.up_to(step.value))

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "compute a network's forward pass and its loss by hand",
            "explain why a network needs a non-linear activation function",
            "show that one hidden layer can solve XOR, and that a linear model cannot",
            "say what universal approximation does and does not promise",
        ],
        needs=[
            "[logistic regression and the softmax](classification.py#classes)",
            "[gradient descent](regression.py#descent)",
            "matrix products",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    A linear model can use only the [features that you give it](classification.py#features). A
    **neural network** learns its own features. Each small square above is a **unit**, or **neuron**. It
    takes a weighted sum of the units to its left, adds a **bias**, and applies an **activation
    function** $f$. Its heatmap shows its output at every point of the plane. A column of units between
    the inputs and the output is a **hidden layer**. Given $x_1$ and $x_2$, each unit of the first
    layer divides the plane along a line. Later layers combine these lines.

    - **Hypothesis.** The layers $l = 1, 2, \dots$ are computed in order. This is the **forward pass**.
    - **Loss.** Cross-entropy for classes, and half the squared error for numbers.
    - **Optimiser.** Gradient descent with step size $\alpha$, or a variant such as [Adam](optimizers.py#adam).
      The gradients come from [backpropagation](backprop.py#trip), which is the next lesson.

    <!-- formula: Forward pass | 前向传播 -->
    $$
    Z_l = A_{l-1}W_l + b_l, \qquad A_l = f(Z_l)
    $$

    $A_0 = X$ holds the inputs, with one row for each of the $n$ examples. $W_l$ has one row for each
    input of the layer, and one column for each of its units. The biases $b_l$ are added to every row,
    and $f$ acts on each entry.

    Point at a unit to enlarge it. Point at a data point to put its numbers in the formula. For a
    numeric target, choose the shape *hill* or *ripples*. When you change a setting, the network
    **trains again from step 0**. So you always see one whole run, and **Pin** compares two runs fairly.

    Under *More settings* you can draw your own points. With $n = 0$ they are the only points, so
    there is no test set. You can also switch to the **backward view** of the loss $L$. Each edge then
    shows $\partial L/\partial w$ for its weight $w$, and all edges use one scale. Each unit shows
    $\delta = \partial L/\partial z$ at each point, on its own scale. Here $z$ is its weighted sum.
    """)


@app.cell(hide_code=True)
def tour(opening):
    _tour = {
        "From the start": {"step": 0},
        "Four lines make a circle": {"data_shape": "circle", "layers": 1, "width": 4, "step": 300},
        "Good inputs need no layers": {"data_shape": "circle", "layers": 0, "inputs": "squares"},
        "Three classes": {"data_shape": "blobs", "data_noise": 0.1, "layers": 1, "width": 4},
        "Regression": {"data_shape": "ripples", "step": 500},
        "Overfitting": {"data_shape": "wave", "data_noise": 0.2, "data_n": 100, "step": 1000},
        "…reduced by dropout": {
            "data_shape": "wave",
            "data_noise": 0.2,
            "data_n": 100,
            "step": 1000,
            "dropout": 0.3,
        },
        "Backward view": {"backward": True},
        "Vanishing gradients": {"layers": 4, "activation": "sigmoid", "backward": True, "step": 0},
        "Too large a step": {"data_shape": "hill", "optimiser": "sgd", "rate": 3},
    }
    tour_buttons(
        "**Things to try.** Each button changes the settings of the first figure. Then press play.",
        opening,
        _tour,
    )


@app.cell(hide_code=True)
def head_text():
    mo.md(r"""
    ## Learned features, and a head you already know

    Look at the last layer alone. It is called the **output layer**, or **head**. It is a
    [generalised linear model](glm.py#families) whose inputs are the last hidden layer's outputs
    $a_1, a_2, \dots$ The other layers learn features on which this linear model works well. The kind
    of target decides which head to use.

    | Target | Head | Loss |
    |:--|:--|:--|
    | a number | identity | half the squared error |
    | one of two classes | sigmoid | binary cross-entropy |
    | one of many classes | softmax | cross-entropy |

    A softmax head has one score $z_k$ for each class. For an example of class $y$, its loss can be
    computed directly from the scores:

    <!-- formula: Cross-entropy from the scores | 由得分计算交叉熵 -->
    $$
    -\log p_y = \log \sum_k e^{z_k} - z_y
    $$
    """)


@app.cell(hide_code=True)
def entropy_derivation():
    derive(
        "Cross-entropy from the scores",
        "The softmax gives class $y$ the probability $p_y$. Let $m$ be the largest score.",
        (
            r"-\log p_y = -\log \frac{e^{z_y}}{\sum_k e^{z_k}}",
            "Put in the definition of the softmax.",
        ),
        (
            r"= \log \sum_k e^{z_k} - z_y",
            r"Use $\log(a/b) = \log a - \log b$, and $\log e^z = z$.",
        ),
        (
            r"= \log \Big(e^m \sum_k e^{z_k - m}\Big) - z_y",
            "A computer cannot store a number such as $e^{1000}$. So take the factor $e^m$ out of the sum.",
        ),
        (
            r"= m + \log \sum_k e^{z_k - m} - z_y",
            "Now no exponent is above 0, so nothing can overflow. Programs use this form.",
        ),
    )


@app.cell
def head_figure(page):
    head_step = page.slider("head_step", "Training step", playground.stops(500), 300, fps=15)
    head_kind = page.menu(
        "head_kind",
        "Target",
        {"a number": "identity", "two classes": "sigmoid", "three classes": "softmax"},
        "identity",
    )
    head_width = page.slider("head_width", "Hidden units", range(1, 9), 3)
    head_activation = page.menu("head_activation", "Activation", ACTIVATIONS, "tanh")
    _x = Axis("x", (-2, 2))
    _outputs = {"ŷ": viz.BLUE} | {f"P(class {k})": viz.COLOURS[k] for k in range(3)}
    head = page.figure(
        "head",
        [
            Panel(
                viz.lines("features", {"One unit's output": viz.PURPLE}, strokeWidth=1.6),
                x=_x,
                y=Axis("Feature, a", (-1.1, 1.1), name="outputs"),
                title="What the hidden layer learns",
            ),
            Panel(
                viz.points(size=22),
                viz.Layer(
                    viz.lines("plain", _outputs, dashed=_outputs, strokeWidth=1.2).charts,
                    [viz.Key("Head on x alone", glyph="dash")],
                ),
                viz.Layer(
                    viz.lines("fit", _outputs).charts,
                    [viz.Key("Head on the features")],
                    probed="fit",
                ),
                x=_x,
                y=Axis("y", (-2.2, 2.2), name="targets"),
                title="The head's prediction",
                first_on_phone=True,
            ),
        ],
        controls=[head_step, head_kind, head_width, head_activation],
        description=(
            "The curves that a few hidden units have learned, beside the prediction that a linear "
            "head makes from them."
        ),
        source=[nn.Head.predict, nn.Head.loss, nn.Head.gradient],
        sklearn="""
            import numpy as np
            from sklearn.neural_network import MLPRegressor

            steps = dict(batch_size=len(X), max_iter=300, n_iter_no_change=300)
            net = MLPRegressor(
                hidden_layer_sizes=[3], activation="tanh", learning_rate_init=0.03, alpha=0, **steps
            ).fit(X, y)
            features = np.tanh(X @ net.coefs_[0] + net.intercepts_[0])
        """,
    )
    head
    return head, head_activation, head_kind, head_step, head_width


@app.cell
def head_draw(head, head_activation, head_kind, head_step, head_width):
    @head.live
    def _():
        kind, f, x = head_kind.value, head_activation.value, np.linspace(-2, 2, 101)
        study = experiments.train_head(kind, head_width.value, f)
        plain, plain_loss = experiments.plain_glm(kind, x)
        names, targets = pictures.head_targets(experiments.line_sample(kind), kind)

        def frame(run):
            _, features, prediction = run.net.forward(run.theta, x[:, None]).A.values()
            return Frame(
                f"On x alone, the best {kind} head has a loss of **{plain_loss:.3f}**. On the "
                f"features learned by step {run.t[-1]}, the same kind of head has "
                f"**{run.losses[-1, 0]:.3f}**.",
                features=bundle(x, features, "One unit's output"),
                fit=bundle(x, prediction, names),
                plain=bundle(x, plain, names),
                outputs=Axis("Feature, a", (-1.1, 1.1) if f in ("tanh", "sigmoid") else (-0.5, 10)),
                **targets,
            )

        return Follow(frame, study.up_to(head_step.value))

    return


@app.cell(hide_code=True)
def bend_text():
    mo.md(r"""
    ## Without an activation, depth adds nothing

    If there is no activation function, two layers are equal to a single linear layer.
    """)


@app.cell(hide_code=True)
def linear_derivation():
    derive(
        "Two linear layers are one linear layer",
        "With no activation, the first layer's output is $A_1 = XW_1 + b_1$.",
        (
            "Z_2 = (XW_1 + b_1)W_2 + b_2",
            "Put $A_1$ into $Z_2 = A_1W_2 + b_2$.",
        ),
        (
            "= X(W_1W_2) + (b_1W_2 + b_2)",
            "Multiply out. The brackets in a matrix product can be moved.",
        ),
        (
            r"W := W_1W_2, \quad b := b_1W_2 + b_2",
            "Neither of these depends on $X$.",
        ),
        (
            "Z_2 = XW + b",
            "This is one linear layer. Repeat the argument for any number of layers.",
        ),
    )


@app.cell(hide_code=True)
def activations_text():
    mo.md(r"""
    Almost any non-linear activation prevents this. Three are common: the sigmoid $\sigma$, **tanh** and **ReLU**.

    <!-- formula: Activation functions | 激活函数 -->
    $$
    \begin{aligned}
    \sigma(z) &= \frac1{1 + e^{-z}} \\
    \tanh z &= \frac{e^z - e^{-z}}{e^z + e^{-z}} \\
    \operatorname{ReLU}(z) &= \max(z, 0)
    \end{aligned}
    $$

    The slope $f'$ matters, because training multiplies gradients by it. With $a = f(z)$:

    <!-- formula: Derivatives of the activations | 激活函数的导数 -->
    $$
    \begin{aligned}
    \sigma'(z) &= a(1 - a) \\
    \tanh'(z) &= 1 - a^2 \\
    \operatorname{ReLU}'(z) &= \mathbf{1}\{z > 0\}
    \end{aligned}
    $$

    The sigmoid and tanh are almost flat at both ends. ReLU has slope 1 above zero, and slope 0 below.
    Its sharp corner at zero is called a **kink**. **Leaky ReLU** has a slope of 0.01 below zero, and
    **GELU** has a smooth curve in place of the kink.
    """)


@app.cell(hide_code=True)
def tanh_derivation():
    derive(
        "The derivative of tanh",
        r"Write $u = e^z - e^{-z}$ and $v = e^z + e^{-z}$, so that $a = \tanh z = u/v$.",
        (
            r"\frac{du}{dz} = v, \quad \frac{dv}{dz} = u",
            "The derivative of $e^{-z}$ is $-e^{-z}$.",
        ),
        (
            r"\frac{da}{dz} = \frac{v \cdot v - u \cdot u}{v^2}",
            "Use the quotient rule: $(u/v)' = (u'v - uv')/v^2$.",
        ),
        (
            r"= 1 - \Big(\frac uv\Big)^2",
            "Divide each term by $v^2$.",
        ),
        (
            "= 1 - a^2",
            "So the slope can be computed from the unit's output alone.",
        ),
    )


@app.cell
def bend_figure(page):
    bend_activation = page.menu("bend_activation", "Activation", ACTIVATIONS, "tanh")
    bend_z = page.slider("bend_z", "Weighted sum, z", steps(-3, 3, 0.1), 1)
    bend_layers = page.slider("bend_layers", "Layers of 6 units", range(1, 6), 2)
    bend_shape = page.menu("bend_shape", "Shape", ["moons", "circle", "quadrants"], "moons")
    bend = page.figure(
        "bend",
        [
            Panel(
                viz.rule("now", "x", "This z", viz.FAINT),
                viz.lines("f", {"f(z)": viz.PURPLE, "Slope, f′(z)": viz.GREEN}, pin=True),
                x=Axis("z", (-3, 3)),
                y=Axis("Value", (-1.2, 3)),
                title="The activation",
                aspect=1,
                heights=(190, 270),
                gestures=[viz.Drag({"bend_z": "px"})],
            ),
            *(
                viz.plane(
                    viz.image(name, viz.SHADING, smooth=True),
                    viz.points(size=22),
                    title=title,
                    heights=(190, 270),
                )
                for name, title in {
                    "bent": "With this activation",
                    "straight": "With no activation",
                }.items()
            ),
        ],
        controls=[bend_activation, bend_z, bend_layers, bend_shape],
        description=(
            "An activation and its slope, beside the same network trained with it and without it."
        ),
        source=[playground.collapse, nn.Sigmoid, nn.Tanh, nn.ReLU, nn.LeakyReLU, nn.GELU],
        sklearn="""
            from sklearn.neural_network import MLPClassifier

            steps = dict(learning_rate_init=0.03, alpha=0, max_iter=200, n_iter_no_change=200)
            nets = [MLPClassifier((6, 6), f, **steps).fit(X, y) for f in ("tanh", "identity")]
        """,
    )
    bend
    return bend, bend_activation, bend_layers, bend_shape, bend_z


@app.cell
def bend_draw(bend, bend_activation, bend_layers, bend_shape, bend_z):
    @bend.live
    def _():
        f = nn.ACTIVATIONS[bend_activation.value]
        z = np.append(np.linspace(-3, 3, 240), bend_z.value)  # the curve, and then the chosen z
        a = f.function(z)
        slope = f.derivative(z, a)
        points, hidden = square_sample(bend_shape.value, 200, 0.05), (6,) * bend_layers.value
        with_f = playground.Config(hidden=hidden, activation=bend_activation.value)
        without = playground.Config(hidden=hidden, activation="identity")

        def frame(bent, straight):
            W, b = playground.collapse(straight.net, straight.theta)
            return Frame(
                f"At z = {number(z[-1])}, f = {number(a[-1])} and f′ = {number(slope[-1])}. After "
                f"200 steps the loss is **{bent.losses[-1, 0]:.3f}** with the activation and "
                f"**{straight.losses[-1, 0]:.3f}** without; logistic regression gets "
                f"{experiments.best_line_loss(points):.3f}. Without it, the layers equal one layer: "
                f"weights {number(W[0, 0])} and {number(W[1, 0])}, bias {number(b[0, 0])}.",
                f=viz.curves(z[:-1], {"f(z)": a[:-1], "Slope, f′(z)": slope[:-1]}),
                now={"x": z[-1]},
                bent=surface(with_f, bent),
                straight=surface(without, straight),
                **viz.scatter(points),
            )

        return Follow(frame, *(playground.train(c, points).up_to(200) for c in (with_f, without)))

    return


@app.cell(hide_code=True)
def gate_text():
    mo.md(r"""
    There are three ways to make a linear model non-linear. You can **design** features by hand, such
    as $x_1^2$. You can use a very large **fixed** set of features, as [kernel methods](svm.py) do. Or
    you can **learn** the features, as a network does.

    ## XOR: four points that no line can separate

    **XOR** is 1 when exactly one of its two inputs is 1. The [perceptron](classification.py#perceptron)
    moves its line after each mistake, and stops when there are no mistakes. On XOR it never stops.
    Logistic regression fails in another way. Its gradient is the mean of $(h - y)\,x$, where $h$ is the
    predicted probability and $x_0 = 1$. At $\theta = 0$ the four terms cancel, so $\theta$ never moves.
    """)


@app.cell
def gate_figure(page):
    gate_mistakes = page.slider(
        "gate_mistakes",
        "Mistakes corrected",
        [*range(41), None],
        2,
        show=lambda t: "all" if t is None else str(t),
        fps=3,
    )
    gate_name = page.menu("gate_name", "Problem", {"XOR": "xor", "OR": "or", "AND": "and"}, "xor")
    gate = page.figure(
        "gate",
        [
            viz.plane(
                viz.image("surface", viz.SHADING),
                viz.unbounded(viz.segments("line", {"Boundary": viz.INK})),
                viz.points(size=120),
                viz.dots("next", {"Next mistake": viz.INK}, shape="ring", size=520),
                title="The perceptron",
                heights=(190, 220),
            ),
            Panel(
                viz.lines("passes", {"Mistakes": viz.PURPLE}, dots=True),
                x=Axis("Pass through the four points", (0, 31), format="d"),
                y=Axis("Mistakes", (-0.2, 4.2), format="d"),
                title="Do the mistakes stop?",
                heights=(190, 220),
            ),
            viz.Listing("pulls", "Logistic regression at θ = 0", height=170),
        ],
        controls=[gate_mistakes, gate_name],
        description=(
            "The perceptron's line on four points, its mistakes in each pass, and the four terms "
            "of logistic regression's gradient."
        ),
        source=[perceptron_pass, experiments.gradient_terms],
        sklearn="""
            from sklearn.linear_model import Perceptron

            Perceptron(tol=None, max_iter=30).fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
        """,
    )
    gate
    return gate, gate_mistakes, gate_name


@app.cell
def gate_fit(gate, gate_name):
    with gate.showing_errors():
        gate_points = experiments.gate(gate_name.value)
        perceptron = Perceptron(tol=None, max_iter=30).fit(*gate_points)
    return gate_points, perceptron


@app.cell
def gate_draw(gate, gate_mistakes, gate_points, perceptron):
    @gate.live
    def _():
        (X, y), path = gate_points, perceptron.path_
        last = len(path.row)
        t = last if gate_mistakes.value is None else min(gate_mistakes.value, last)
        b, w = path.theta[t, 0], path.theta[t, 1:]
        sides = viz.on_grid(lambda X: np.sign(X @ w + b), gate_points.bounds, 200)
        right = np.sum((2 * y - 1) * (X @ w + b) > 0)
        ending = "It **still makes mistakes** in pass 30."
        if perceptron.converged_:
            ending = f"It **stops after {last} in all**."
        terms = experiments.gradient_terms(gate_points, np.zeros(3))
        gradient = terms.mean(axis=0)
        verdict = "it starts to learn" if gradient.any() else "it stays at ½ everywhere"
        return Frame(
            f"After {counted(t, 'mistake')}, the perceptron has **{right} of the 4** points "
            f"clearly on the right side. {ending} Logistic regression's gradient at θ = 0 is "
            f"**{vector(gradient)}**, so {verdict}.",
            available={"gate_mistakes": range(last + 1)} if last <= 40 else None,
            surface=viz.picture(viz.signed_pixels(sides, 1, 0.25), gate_points.bounds),
            line=unit_lines(w[:, None], b),
            next=dict(zip("xy", X[path.row[t : t + 1]].T, strict=True)),
            passes=viz.curves(
                np.arange(perceptron.n_iter_) + 1, {"Mistakes": perceptron.mistakes_}
            ),
            pulls=pictures.terms_table(gate_points, terms),
            **viz.scatter(gate_points),
        )

    return


@app.cell(hide_code=True)
def xor_text():
    mo.md(r"""
    A network with two hidden units can *represent* XOR. But training may not *find* the right weights.
    The loss is **non-convex**: it can have local minima and flat regions, so the result depends on the
    start. Here are twenty networks that differ only in their random starting weights. Each is trained
    by Adam with $\alpha = 0.05$. Under each picture is the number of points that it gets clearly right.

    A ReLU unit that gives 0 at all four points is **dead**. Its slope is 0, so its weights get no
    gradient. (GELU falls a little before it rises, so a single GELU unit can solve XOR.)
    """)


@app.cell
def xor_figure(page):
    xor_step = page.slider("xor_step", "Training step", playground.stops(1000), 1000, fps=15)
    xor_width = page.slider("xor_width", "Hidden units", range(1, 9), 2)
    xor_activation = page.menu("xor_activation", "Activation", ACTIVATIONS, "tanh")
    xor_starts = page.slider("xor_starts", "Twenty starts (seed)", range(10), 0)
    xor = page.figure(
        "xor",
        [
            viz.thumbnails(
                "starts",
                20,
                5,
                viz.points("corners", size=34),
                title="Twenty starts; the solved ones are framed",
                heights=(300, 400),
            ),
            Panel(
                viz.rule("guess", "y", "Guessing: log 2"),
                viz.lines(
                    "losses", {"Solved": viz.GREEN, "Not solved": viz.PURPLE}, strokeWidth=1.3
                ),
                x=Axis("Step", (1, 1000), log=True),
                y=Axis("Cross-entropy", (-0.02, 1.2)),
                title="Their losses",
                heights=(220, 360),
                gestures=[viz.Drag({"xor_step": "px"})],
            ),
        ],
        controls=[xor_step, xor_width, xor_activation, xor_starts],
        description=(
            "The predictions and loss curves of twenty networks trained on XOR from different "
            "starts."
        ),
        source=[experiments.train_xor, experiments.xor_outcomes],
        sklearn="""
            from sklearn.neural_network import MLPClassifier

            X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
            steps = dict(learning_rate_init=0.05, alpha=0, max_iter=1000, n_iter_no_change=1000)
            # This is one start. Each random_state gives another.
            MLPClassifier([2], "tanh", random_state=0, **steps).fit(X, y).predict_proba(X)
        """,
    )
    xor
    return xor, xor_activation, xor_starts, xor_step, xor_width


@app.cell
def xor_draw(xor, xor_activation, xor_starts, xor_step, xor_width):
    @xor.live
    def _():
        study = experiments.train_xor(xor_width.value, xor_activation.value, xor_starts.value)

        def frame(run):
            right, alive = experiments.xor_outcomes(run)
            solved, dead = right == 4, alive == 0
            captions = np.where(dead, "all dead", [f"{k} of 4" for k in right])
            says = (
                f"At step {run.t[-1]:,}, XOR is solved from **{solved.sum()} of the 20** starts. "
                "That means each point's true class has a probability above 0.6."
            )
            if dead.any():
                says += (
                    f" In **{counted(dead.sum(), 'start')}** every unit is dead, and the mean loss "
                    f"is {run.losses[-1, 0, dead].mean():.3f}. Guessing has a loss of log 2 = 0.693."
                )
            outcomes = np.where(solved, "Solved", "Not solved")
            return Frame(
                says,
                losses=pictures.xor_losses(run, outcomes),
                guess={"y": np.log(2)},
                **pictures.xor_tiles(run, experiments.gate("xor"), captions, solved),
            )

        return Follow(frame, study.up_to(xor_step.value))

    return


@app.cell(hide_code=True)
def space_text():
    mo.md(r"""
    ## The network bends space

    The head's decision boundary is always a straight line. So the hidden layers must move the points
    until a straight line separates the classes. Here the last hidden layer has only two tanh units,
    $a_1$ and $a_2$, so we can plot the new position of each point. Play *Bend* to watch the plane
    move. Play *Training step* to watch the network learn this movement.

    Now choose the circle. If *Layer before* is none or 2 units, the network cannot separate the inside
    from the outside. With 3 units or more it can. That layer has a third dimension, in which it lifts
    the inside away from the outside.
    """)


@app.cell
def space_figure(page):
    space_bend = page.slider("space_bend", "Bend", steps(0, 1, 0.025), 1, show="{:.0%}", fps=20)
    space_step = page.slider("space_step", "Training step", playground.stops(1000), 200, fps=20)
    space_shape = page.menu(
        "space_shape", "Shape", ["moons", "circle", "quadrants", "wave"], "moons"
    )
    space_width = page.slider(
        "space_width",
        "Layer before",
        [0, 2, 3, 4, 6, 8],
        4,
        show=lambda k: f"{k} units" if k else "none",
    )
    space_start = page.seed("space_start", "Start")
    _mesh = {"Grid": viz.GREY}
    space = page.figure(
        "space",
        [
            viz.plane(
                viz.image("surface", viz.SHADING, smooth=True),
                viz.Layer(
                    viz.lines("mesh", _mesh, strokeWidth=0.6).charts, [viz.Key("Grid", viz.GREY)]
                ),
                viz.points(size=26),
                title="Input space",
            ),
            Panel(
                viz.image("head", smooth=True),
                viz.Layer(viz.lines("bent_mesh", _mesh, strokeWidth=0.6).charts),
                viz.unbounded(viz.segments("line", {"The head's line": viz.INK})),
                viz.points("bent_points", size=26),
                x=Axis("a₁", pictures.HIDDEN[0].tolist()),
                y=Axis("a₂", pictures.HIDDEN[1].tolist(), room=46),
                title="{title}",
                aspect=1,
                exact=True,
                heights=(220, 340),
                first_on_phone=True,
            ),
        ],
        controls=[space_bend, space_step, space_shape, space_width],
        more=[space_start],
        description=(
            "Points and a grid in the input plane, and the same points and grid as the last "
            "hidden layer sees them."
        ),
        source=[nn.Dense.forward, nn.Activation.forward],
    )
    space
    return space, space_bend, space_shape, space_start, space_step, space_width


@app.cell
def space_draw(
    space,
    space_bend,
    space_shape,
    space_start,
    space_step,
    space_width,
):
    @space.live
    def _():
        shape, share = space_shape.value, space_bend.value
        points = square_sample(shape, 200, 0.025 if shape == "moons" else 0)
        hidden = (space_width.value, 2) if space_width.value else (2,)
        narrow = playground.Config(hidden=hidden, l2=0.001, seed=space_start.value)

        def frame(run):
            return Frame(
                f"At step {run.t[-1]:,}, the head's straight line through hidden space gets "
                f"**{run.accuracy(*points):.1%}** of the points right. In input space, logistic "
                f"regression's line gets **{experiments.best_line(points).score(*points):.1%}**.",
                title="Hidden space" if share == 1 else f"{share:.0%} of the way there",
                surface=surface(narrow, run),
                **viz.scatter(points),
                **pictures.bent_plane(run, points, share),
            )

        return Follow(frame, playground.train(narrow, points).up_to(space_step.value))

    return


@app.cell(hide_code=True)
def universal_text():
    mo.md(r"""
    ## Going further

    ### Universal approximation

    One hidden layer, if it is wide enough, can come as close as you like to any continuous function on
    a closed, bounded range. This is the **universal approximation** theorem. With ReLU we can write
    the weights down. Use $h$ units with evenly spaced kinks on $[0, 1]$, and join the function's values
    there by straight lines. For $g(x) = \sin 2\pi x$, the largest error tends to

    <!-- formula: Error of a ReLU interpolant | ReLU 分段线性插值的误差 -->
    $$
    \frac{\max |g''|}{8h^2} = \frac{(2\pi)^2}{8h^2} \approx \frac{4.93}{h^2}
    $$

    The theorem says only that good weights exist. It does not say that training will find them.
    A trained kink can lie far from the data, and even outside the middle chart.
    """)


@app.cell(hide_code=True)
def interpolant_derivation():
    derive(
        "The error between two kinks",
        "Two kinks are $w = 1/h$ apart. Let $t$ be the distance from the left one. On so short a piece, $g$ is "
        r"almost a parabola: $g(t) = a + bt + \frac c2 t^2$, where $c = g''$.",
        (
            r"s(t) := a + \Big(b + \frac c2 w\Big)\,t",
            "The network draws this straight line. It equals $g$ at $t = 0$ and at $t = w$.",
        ),
        (
            r"|s(t) - g(t)| = \frac{|c|}2\, t\,(w - t)",
            "Subtract. The terms $a$ and $bt$ cancel.",
        ),
        (
            r"= \frac{|c|}2 \Big(\frac{w^2}4 - \big(t - \tfrac w2\big)^2\Big)",
            "Complete the square.",
        ),
        (
            r"\le \frac{|c|\,w^2}8",
            "A square is never negative. The error is largest in the middle, at $t = w/2$.",
        ),
        (
            r"= \frac{|c|}{8h^2}",
            r"Put in $w = 1/h$. For $\sin 2\pi x$, the largest $|c|$ is $(2\pi)^2$.",
        ),
    )


@app.cell
def universal_figure(page):
    universal_h = page.slider("universal_h", "Hidden units, h", experiments.WIDTHS, 16)
    universal_step = page.slider(
        "universal_step", "Training step", playground.stops(2000), 2000, fps=20
    )
    universal_start = page.seed("universal_start", "Start")
    _models = {"Written down": viz.GREEN, "Trained": viz.PURPLE}
    universal = page.figure(
        "universal",
        [
            Panel(
                viz.lines("target", {"sin 2πx": viz.FAINT}, strokeWidth=6),
                viz.lines("fits", _models, strokeWidth=1.6),
                viz.Layer(
                    viz.dots("kinks", _models, size=30).charts, [viz.Key("Kink", glyph="circle")]
                ),
                x=Axis("x", (0, 1)),
                y=Axis("y", (-1.5, 1.5)),
                title="Two networks of one size",
                aspect=1.2,
            ),
            Panel(
                viz.boxes("range", {"Range of the data": viz.FAINT}, opacity=0.3),
                viz.unbounded(  # a kink lies at −b/w, which has no bound
                    viz.lines("trails", {"One unit's kink": viz.PURPLE}, strokeWidth=1)
                ),
                x=Axis("Step", (1, 2000), log=True),
                y=Axis("Kink's position, x", (-1.5, 2.5)),
                title="Where the kinks went",
                aspect=0.9,
                gestures=[viz.Drag({"universal_step": "px"})],
            ),
            Panel(
                viz.lines("law", {"4.93/h²": viz.INK}, dashed=["4.93/h²"], strokeWidth=1.2),
                viz.lines("errors", _models, dots=True, pin=True),
                viz.rule("now", "x", "This h", viz.FAINT),
                x=Axis("Hidden units, h", (3.5, 72), log=True, ticks=experiments.WIDTHS),
                y=Axis("Largest error", (0.001, 10), log=True, room=60),
                title="Error by width",
                aspect=0.9,
                gestures=[viz.Drag({"universal_h": "px"})],
            ),
        ],
        controls=[universal_h, universal_step, universal_start],
        description=(
            "A written-down ReLU network and a trained one on a sine, the paths of the trained "
            "kinks, and both errors by width."
        ),
        source=[experiments.interpolant, experiments.train_sine, experiments.trained_fit],
    )
    universal
    return universal, universal_h, universal_start, universal_step


@app.cell
def universal_draw(universal, universal_h, universal_start, universal_step):
    @universal.live
    def _():
        h, x, widths = universal_h.value, experiments.FINE, experiments.WIDTHS
        written = {k: experiments.written_fit(k) for k in widths}

        def frame(run):
            trained = {k: experiments.trained_fit(run, k) for k in widths}
            models = {"Written down": written, "Trained": trained}
            fits = {name: model[h] for name, model in models.items()}
            errors = {name: [model[k].error for k in widths] for name, model in models.items()}
            return Frame(
                f"With {h} units written down, the largest error is **{written[h].error:.3g}**, or "
                f"{written[h].error * h**2:.2f}/h². After {counted(run.t[-1], 'step')} of Adam it is "
                f"**{trained[h].error:.2g}**, with **{trained[h].inside} of the {h}** kinks among "
                "the data. A unit whose kink lies outside is linear or dead on the data.",
                target=viz.curves(x[::8], {"sin 2πx": experiments.target(x[::8])}),
                fits=viz.curves(x[::4], {name: fit.values[::4] for name, fit in fits.items()}),
                kinks=viz.stack(*(fit.bends | {"series": name} for name, fit in fits.items())),
                range={"x": 1, "x2": 2000, "y": 0, "y2": 1},
                trails=pictures.kink_trails(run.t, trained[h], "One unit's kink"),
                law=viz.curves(widths, {"4.93/h²": np.pi**2 / 2 / np.square(widths)}),
                errors=viz.curves(widths, errors),
                now={"x": h},
            )

        study = experiments.train_sine(universal_start.value)
        return Follow(frame, study.up_to(universal_step.value))

    return


@app.cell(hide_code=True)
def frozen_text():
    mo.md(r"""
    ### Does the learning matter, or only the width?

    Draw a hidden layer of $h$ tanh units at random, with weights and biases from $N(0, s^2)$. Make two
    copies. Train the whole of the first copy, with 600 steps of Adam. In the second copy, **freeze**
    the hidden layer: never change it. Fit only its head, which is logistic regression with a very small
    penalty, by [Newton's method](classification.py#newton). These **random features** work too, if there
    are enough of them. Learned features usually need fewer units.
    """)


@app.cell
def frozen_figure(page):
    frozen_h = page.slider("frozen_h", "Hidden units, h", random_features.WIDTHS, 20)
    frozen_s = page.slider("frozen_s", "Starting weights' sd, s", [1, 2, 3], 1)
    frozen_start = page.seed("frozen_start", "Start")
    _widths = Axis("Hidden units, h", (4, 1200), log=True, ticks=[5, 20, 100, 1000])
    _drag, _now = [viz.Drag({"frozen_h": "px"})], viz.rule("now", "x", "This h", viz.FAINT)
    frozen = page.figure(
        "frozen",
        [
            *(
                viz.plane(
                    viz.image(name, viz.SHADING, smooth=True),
                    viz.points(size=12),
                    title=title,
                    heights=(190, 240),
                )
                for name, title in {
                    "learned": "Learned features",
                    "random": "Random features",
                }.items()
            ),
            Panel(
                _now,
                viz.rule("goal", "y", "90%"),
                viz.lines(
                    "accuracies", {"Learned": viz.PURPLE, "Random": viz.GREEN}, dots=True, pin=True
                ),
                x=_widths,
                y=Axis("Test accuracy", (0.45, 1), format=".0%"),
                title="How many units are needed",
                aspect=0.85,
                heights=(190, 240),
                gestures=_drag,
            ),
            Panel(
                _now,
                viz.lines("moves", {"Learned": viz.PURPLE}, dots=True, pin=True),
                x=_widths,
                y=Axis("‖change‖ / ‖start‖", (0.4, 40), log=True),
                title="How far the layer moved",
                aspect=0.85,
                heights=(190, 240),
                gestures=_drag,
            ),
        ],
        controls=[frozen_h, frozen_s, frozen_start],
        description=(
            "Learned and random features on two spirals, their test accuracy by width, and how "
            "far the learned weights moved."
        ),
        source=[random_features.learned_and_frozen, random_features.solve_head],
        sklearn="""
            import numpy as np
            from sklearn.linear_model import LogisticRegression

            rng = np.random.default_rng(0)
            features = np.tanh(X @ rng.normal(size=(2, 20)) + rng.normal(size=20))
            # Features 100 times as large make the default penalty 10,000 times weaker.
            LogisticRegression(solver="newton-cholesky").fit(100 * features, y)
        """,
    )
    frozen
    return frozen, frozen_h, frozen_s, frozen_start


@app.cell
def frozen_draw(frozen, frozen_h, frozen_s, frozen_start):
    @frozen.live
    def _():
        h, spirals = frozen_h.value, random_features.TRAINING

        def shading(model):
            return viz.picture(prediction_pixels(model.surface, "sigmoid"), spirals.bounds)

        def frame(found):
            learned, random = found.learned, found.frozen
            accuracies = {
                name: [model.accuracy for model in models.values()]
                for name, models in {"Learned": learned, "Random": random}.items()
            }
            moves = [model.moved for model in learned.values()]
            says, surfaces = "", {}
            if h in learned:
                few, many = (
                    random_features.narrowest(m) or "not on the chart" for m in (learned, random)
                )
                says = (
                    f"With {h} units, learned features get **{learned[h].accuracy:.1%}** of 1,000 new "
                    f"points right, and random ones **{random[h].accuracy:.1%}**. The first width to "
                    f"reach 90% is **{few}** if learned and **{many}** if random. The narrowest "
                    f"layer moved {moves[0]:.1f} times its starting size, and the widest {moves[-1]:.1f}."
                )
                surfaces = {"learned": shading(learned[h]), "random": shading(random[h])}
            return Frame(
                says,
                accuracies=viz.curves(list(learned), accuracies),
                moves=viz.curves(list(learned), {"Learned": moves}),
                goal={"y": 0.9},
                now={"x": h},
                **surfaces,
                **viz.scatter(spirals),
            )

        return Follow(frame, random_features.sweep(h, frozen_s.value, frozen_start.value))

    return


@app.cell(hide_code=True)
def kernel_text():
    mo.md(r"""
    ### A very wide layer is a kernel

    In a wider layer each unit needs to move less, so freezing the layer loses less. A head that is
    fitted to frozen features uses them only through a similarity between two inputs $x$ and $x'$.
    This similarity is called a **kernel**:

    <!-- formula: Kernel of a hidden layer | 隐层对应的核函数 -->
    $$
    k(x, x') = \frac1h \sum_{j=1}^h a_j(x)\,a_j(x')
    $$

    It is an average over random units. So as $h$ grows, it depends less on the random draw. An
    infinitely wide random layer gives one fixed kernel, which is a fixed set of features again.

    A similar result holds when every layer is trained. With suitable scaling, a very wide network
    trains like a linear model with a fixed kernel, the **neural tangent kernel**.
    """)


@app.cell(hide_code=True)
def kernel_derivation():
    derive(
        "The head needs only the kernel",
        "Start the head's weights $w_j$ at 0. Each step of gradient descent adds multiples of the training "
        r"examples' features. So $w_j = \frac1h \sum_i c_i\, a_j(x_i)$ for some numbers $c_i$. Take a new input "
        "$u$.",
        (
            r"\sum_{j=1}^h w_j\, a_j(u) = \sum_{j=1}^h \frac1h \sum_{i=1}^n c_i\, a_j(x_i)\, a_j(u)",
            "This is the head's score, without its bias. Put in $w_j$.",
        ),
        (
            r"= \sum_{i=1}^n c_i\, \frac1h \sum_{j=1}^h a_j(x_i)\, a_j(u)",
            "Change the order of the two sums.",
        ),
        (
            r"= \sum_{i=1}^n c_i\, k(x_i, u)",
            "The inner sum is the kernel. The features appear nowhere else.",
        ),
    )


@app.cell
def kernel_figure(page):
    kernel_h = page.slider("kernel_h", "Hidden units, h", [int(h) for h in log_steps(1, 3000)], 10)
    kernel_s = page.slider("kernel_s", "Starting weights' sd, s", [1, 2, 3], 3)
    kernel_x = page.slider("kernel_x", "Compare with x′", steps(-2, 2, 0.1), 0.5)
    kernel = page.figure(
        "kernel",
        Panel(
            viz.rule("now", "x", "x′"),
            viz.lines("draws", {"Five random layers": viz.GREEN}, strokeWidth=1.3),
            viz.lines("limit", {"An infinite layer": viz.INK}),
            x=Axis("x", (-2, 2)),
            y=Axis("Similarity, k(x, x′)", (-1.05, 1.05)),
            title="One input, and random tanh units",
            aspect=3,
            heights=(190, 220),
            gestures=[viz.Drag({"kernel_x": "px"})],
        ),
        controls=[kernel_h, kernel_s, kernel_x],
        description=(
            "The kernels of five random hidden layers approach one fixed curve as the layers widen."
        ),
        source=[random_features.kernel],
    )
    kernel
    return kernel, kernel_h, kernel_s, kernel_x


@app.cell
def kernel_draw(kernel, kernel_h, kernel_s, kernel_x):
    @kernel.live
    def _():
        x, query, h, s = random_features.LINE, kernel_x.value, kernel_h.value, kernel_s.value
        draws = np.array([random_features.kernel(x, query, h, s, seed) for seed in range(5)])
        limit = random_features.limit_kernel(query, s)
        return Frame(
            f"With h = {h}, the five layers differ from the infinite one by "
            f"**{nn.rms(draws - limit):.3f}**, "
            "as a root mean square. With 4 times as many units, expect half of this.",
            draws=bundle(x, draws.T, "Five random layers"),
            limit=viz.curves(x, {"An infinite layer": limit}),
            now={"x": query},
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - A network is a set of learned features, followed by a generalised linear model.
    - Depth helps only with a non-linear activation. Without one, all the layers are equal to one linear layer.
    - Hidden layers move the points until a straight line can separate the classes.
    - Good weights may exist, and yet training may not find them. Extra units make success more likely.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                "A network has 2 inputs, two hidden layers of 8 units, and 1 output. How many "
                "weights and biases does it have?",
                nn.mlp([2, 8, 8, 1]).n_parameters,
                r"Each unit has a weight for every unit before it, and one bias: "
                r"$8 \times 3 + 8 \times 9 + 1 \times 9 = 105$.",
                within=0.5,
                name="parameters",
            ),
            number_question(
                "Every hidden unit of a ReLU network is dead. What is the lowest cross-entropy "
                "that it can reach on XOR?",
                np.log(2),
                r"Only the output's bias is left, so all four points get one probability. The best "
                r"is ½, and $-\log \frac12 = 0.693$.",
                name="dead_loss",
            ),
            choice_question(
                "You stack ten wide layers with no activation, and end with a sigmoid head. What "
                "boundary can it draw?",
                {
                    "Any curve, if the layers are wide enough.": (
                        "Width helps only if each unit has a non-linear activation."
                    ),
                    "A curve with up to ten bends.": (
                        "A linear function of a linear function is still linear."
                    ),
                    "A straight line.": (
                        "The product of the matrices is one matrix, so this is logistic regression."
                    ),
                },
                "A straight line.",
                name="linear_stack",
            ),
            derivation(
                "**Derive** that no line separates XOR, and then write down a network of two ReLU "
                "units that computes it.",
                r"""
                Let the score be $w_1x_1 + w_2x_2 + b$. Class 1 needs $w_1 + b > 0$ and $w_2 + b > 0$, so
                $w_1 + w_2 + 2b > 0$. Class 0 needs $b \le 0$ and $w_1 + w_2 + b \le 0$, so
                $w_1 + w_2 + 2b \le 0$. Both cannot hold.

                Now let $u = x_1 + x_2$, which is 0, 1, 1 and 2 at the four points. Then

                $$
                \max(u, 0) - 2\max(u - 1, 0)
                $$

                is 0, 1, 1 and 0. Each $\max$ is one ReLU unit, and the head's weights are $1$ and $-2$.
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
def misconceptions(bend, universal, xor):
    mo.vstack(
        [
            misconception(
                "Universal approximation explains why deep learning works.",
                "It is about one hidden layer, and it says nothing about training or new data. "
                "Here training leaves about half of the 64 kinks outside the data. Its error is many "
                "times larger than that of the weights that we can write down.",
                universal,
                universal_h=64,
            ),
            misconception(
                "More layers always make a more powerful model.",
                "Only with an activation between them. Five linear layers are still logistic regression.",
                bend,
                bend_layers=5,
            ),
            misconception(
                "If a network can represent the answer, training will find it.",
                "Two ReLU units can compute XOR exactly, but training fails from most starts.",
                xor,
                xor_activation="relu",
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Minsky and Papert, *Perceptrons* (1969).
    - Rumelhart, Hinton and Williams, *Learning Representations by Back-propagating Errors* (1986).
    - George Cybenko, *Approximation by Superpositions of a Sigmoidal Function* (1989).
    - Rahimi and Recht, *Random Features for Large-Scale Kernel Machines* (2007).
    - Smilkov, Carter, Sculley, Viégas and Wattenberg, *Direct-Manipulation Visualization of Deep
      Networks* (2017), whose TensorFlow Playground put a heatmap in each unit.
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
