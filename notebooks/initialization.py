import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Initialisation")

with app.setup:
    from functools import partial

    import marimo as mo
    import numpy as np

    from mllib import nn, viz
    from mllib.course.common.network_pictures import bundle, loss_curves, unit_lines
    from mllib.course.initialization import experiments, pictures, practice
    from mllib.course.initialization.experiments import KEPT, LAYERS, predicted_size
    from mllib.lesson import (
        Follow,
        Page,
        Presets,
        choice_question,
        derivation,
        derive,
        log_steps,
        misconception,
        number_question,
        practice_questions,
        steps,
    )
    from mllib.nn.initializers import scaled_sd
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import counted, scientific

    ACTIVATIONS = {"tanh": "tanh", "ReLU": "relu", "sigmoid": "sigmoid", "none": "identity"}
    GAINS = sorted([*steps(0.5, 2.5, 0.05), 2**0.5])
    SIZES = {
        "tanh": (1e-7, 1e3),
        "relu": (1e-10, 1e6),
        "sigmoid": (1e-18, 1e3),
        "identity": (1e-7, 1e9),
    }


@app.cell
def heading():
    page = Page(
        "initialization",
        "Twenty layers, before any training. Does the signal reach the last one?",
        title="Initialisation",
        part="Neural networks",
        summary="Keep the signal's size through twenty layers.",
    )
    page
    return (page,)


@app.function
def gain_label(g):
    return "√2" if g == 2**0.5 else f"{g:.2f}"


@app.cell
def opening_figure(page):
    gain = page.slider("gain", "Gain, g", GAINS, 0.7, show=gain_label)
    activation = page.menu("activation", "Activation", ACTIVATIONS, "tanh")
    width = page.slider("width", "Units in a layer", [20, 30, 50, 100, 150], 100)
    seed = page.seed("seed", "Weights")
    luck = page.switch("luck", "Is it luck? Repeat 5 times")
    _presets = {
        "Xavier": {"activation": "tanh", "gain": 1.0},
        "He": {"activation": "relu", "gain": 2**0.5},
        "Saturate": {"activation": "tanh", "gain": 2.0},
        "Explode": {"activation": "relu", "gain": 2.0},
    }
    opening = page.figure(
        "opening",
        pictures.profile_panels("Formula", viz.INK),
        controls=[gain, activation, Presets("Try", _presets)],
        more=[width, seed, luck],
        description=(
            "The size of the activations and of the gradients at each of twenty layers, on log "
            "axes, beside histograms of five layers' activations."
        ),
        source=[
            nn.scaled,
            scaled_sd,
            predicted_size,
            experiments.deep_network,
            experiments.profile,
        ],
    )
    opening
    return activation, gain, luck, opening, seed, width


@app.cell
def opening_fit(activation, gain, opening, seed, width):
    with opening.showing_errors():
        network, _at_gain_1, X, y = experiments.deep_network(
            activation.value, width.value, seed.value
        )
        theta = gain.value * _at_gain_1  # the biases are 0, so only the weights change
        backprop = network.backprop(theta, X, y)  # every Z, A and δ
        profile = experiments.profile(backprop, activation.value)
    return (profile,)


@app.cell
def opening_draw(activation, gain, luck, opening, profile, seed, width):
    @opening.live
    def _():
        f, g = activation.value, gain.value
        # The sigmoid puts out about ½ however small its input, so it has no forward formula.
        up = {} if f == "sigmoid" else {"Formula": predicted_size(g, KEPT[f], LAYERS)}
        down = {"Formula": predicted_size(g, KEPT[f], 20 - LAYERS)}
        verdict = profile.verdict
        if f == "tanh" and profile.saturated > 0.05:
            verdict = f"{profile.saturated:.0%} of layer 20 is **saturated**, so the formula fails."

        def frame(repeats=None):
            return Frame(
                f"Layer 20's activations are **{scientific(profile.growth)}** times the size of "
                f"layer 1's. Layer 1's gradient is **{scientific(profile.backward[0])}** times the "
                f"size of layer 20's. {verdict}",
                **pictures.profile_entries(profile, f, SIZES[f], up, down),
                **(pictures.range_entries(repeats.profiles) if repeats else {}),
            )

        if not luck.value:
            return frame()
        return Follow(frame, experiments.repeats(profile, f, g, width.value, seed.value))

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "explain vanishing and exploding gradients",
            "derive Xavier and He initialisation from the variance of a unit's sum",
            "explain why the starting weights must be random",
            "compute BatchNorm, and say how norms and residual connections help",
        ],
        needs=[
            "[the forward pass](networks.py#playground) and [backpropagation](backprop.py#trip)",
            "the mean and variance of a random variable, and independence",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    A network's starting weights are drawn at random. This is called **initialisation**, and the size of
    the weights matters. Every layer multiplies the signal by some factor, and these factors multiply
    together. $0.7^{20}$ is less than 0.001, and $1.4^{20}$ is more than 800.

    The gradient goes back through the same weights. If it shrinks at each layer, the early layers learn
    almost nothing: this is the **vanishing gradient** problem. If it grows at each layer, the steps are
    far too large: this is the **exploding gradient** problem.

    - **Hypothesis.** A stack of layers. Each takes the outputs $A$ of the layer before, computes the sums
      $Z = AW + b$, and outputs its **activations** $f(Z)$.
    - **Loss.** Any. Above, it is the squared error for 32 random inputs with random targets.
    - **Optimiser.** Gradient descent, before its first step. The biases $b$ start at 0. The weights $W$ are
      Gaussian, with mean 0 and standard deviation $g/\sqrt{\text{fan\_in}}$. The **fan-in** is the number
      of inputs to a unit, and $g$ is the **gain**.

    Here **size** means the root mean square: square the values, take their mean, and take its square
    root. A layer's gradient means $\delta = \partial L/\partial Z$.

    The weights multiply the mean square by $g^2$, and $f$ keeps a share $c$ of it. So $l$ layers multiply
    the mean square by $(g^2c)^l$, in either direction. The dashed line shows the square root of this:

    <!-- formula: Signal size after l layers | 经过 l 层后的信号大小 -->
    $$
    \text{size} = (g^2 c)^{l/2}
    $$
    """)


@app.cell(hide_code=True)
def variance_derivation():
    derive(
        "The variance of a unit's sum",
        r"A unit has $k$ inputs $a_j$, each with mean square $\mathbb E[a_j^2] = q$. Its weights have mean 0 and "
        r"variance $v = g^2/k$. They are independent of each other and of the inputs. Its sum is $z = \sum_j a_j "
        "w_j$.",
        (
            r"\mathbb E[z] = \sum_{j=1}^k \mathbb E[a_j]\, \mathbb E[w_j] = 0",
            "For independent variables, the mean of a product is the product of the means.",
        ),
        (
            r"\operatorname{Var}(z) = \mathbb E[z^2]",
            "The mean is 0, so the variance is the mean square.",
        ),
        (
            r"= \sum_{i=1}^k \sum_{j=1}^k \mathbb E[a_i\, a_j\, w_i\, w_j]",
            "Multiply out the square. The mean of a sum is the sum of the means.",
        ),
        (
            r"= \sum_{i=1}^k \sum_{j=1}^k \mathbb E[a_i\, a_j]\, \mathbb E[w_i\, w_j]",
            "The weights are independent of the inputs.",
        ),
        (
            r"= \sum_{j=1}^k \mathbb E[a_j^2]\, \mathbb E[w_j^2]",
            r"If $i \ne j$, then $\mathbb E[w_i w_j] = \mathbb E[w_i]\,\mathbb E[w_j] = 0$. Only the terms with $i = j$ "
            "remain.",
        ),
        (
            r"= k\,v\,q",
            "There are $k$ terms, and each is $q$ times $v$.",
        ),
        (
            "= g^2 q",
            "Put in $v = g^2/k$. So the weights multiply the mean square by $g^2$.",
        ),
    )


@app.cell(hide_code=True)
def he_text():
    mo.md(r"""
    We want $g^2c = 1$, so that the size stays the same. ReLU sets half of its inputs to zero, so
    $c = \frac12$ and $g = \sqrt2$. This is **He initialisation**:

    <!-- formula: He initialisation | He 初始化 -->
    $$
    \operatorname{Var}(w) = \frac2{\text{fan\_in}}
    $$
    """)


@app.cell(hide_code=True)
def he_derivation():
    derive(
        "He initialisation, for ReLU",
        r"As before, $\mathbb E[z^2] = kvq$. Each weight is as likely to be $-w$ as $w$, so $z$ and $-z$ have the "
        r"same distribution. The unit's output is $\max(z, 0)$.",
        (
            r"\mathbb E[\max(z, 0)^2] = \mathbb E[\max(-z, 0)^2]",
            "Replacing $z$ by $-z$ does not change any mean.",
        ),
        (
            r"= \frac12\, \mathbb E\big[\max(z, 0)^2 + \max(-z, 0)^2\big]",
            "Two equal numbers are both equal to their average.",
        ),
        (
            r"= \frac12\, \mathbb E[z^2]",
            "For any $z$, one of the two terms is $z^2$, and the other is 0.",
        ),
        (
            r"= \frac{kv}2\, q",
            "This is the next layer's $q$. So every layer multiplies $q$ by $kv/2$.",
        ),
        (
            r"\frac{kv}2 = 1 \iff v = \frac2k",
            "Choose the variance that makes this factor 1.",
        ),
    )


@app.cell(hide_code=True)
def xavier_text():
    mo.md(r"""
    Near zero, $\tanh z \approx z$, so $c = 1$ and $g = 1$. This is **Xavier initialisation**, for layers
    of equal width. In general it also uses the **fan-out**, the number of units in the layer:

    <!-- formula: Xavier initialisation | Xavier 初始化 -->
    $$
    \operatorname{Var}(w) = \frac2{\text{fan\_in} + \text{fan\_out}}
    $$
    """)


@app.cell(hide_code=True)
def xavier_derivation():
    derive(
        "Xavier initialisation, for tanh",
        "A layer has $k$ inputs and $m$ units, and its weights have variance $v$. The signal is small, so $f(z) "
        r"\approx z$ and $f'(z) \approx 1$. Each unit's $\delta_j$ has mean square $r$. We assume that the "
        r"$\delta_j$ are independent of the weights.",
        (
            r"kvq = q \iff v = \frac1k",
            "Going forward, the mean square $q$ becomes $kvq$. This variance keeps it the same.",
        ),
        (
            r"u := \sum_{j=1}^m \delta_j w_j",
            "Going back, one input gets this gradient, through its $m$ outgoing weights.",
        ),
        (
            r"\mathbb E[u^2] = \sum_{j=1}^m \mathbb E[\delta_j^2]\, \mathbb E[w_j^2] = m\,v\,r",
            "This sum has the same form as $z$. So again only the squared terms remain.",
        ),
        (
            r"mvr = r \iff v = \frac1m",
            "This variance keeps the gradient's mean square the same.",
        ),
        (
            r"\frac{kv + mv}2 = 1 \iff v = \frac2{k + m}",
            r"If $k \ne m$, the two factors cannot both be 1. So make their average 1.",
        ),
    )


@app.cell(hide_code=True)
def saturation_text():
    mo.md(r"""
    The sigmoid's slope is at most $\frac14$. So for its gradient, $c$ is at most $\frac1{16}$.

    For tanh, the formula is true only while the signal is small. It fails when tanh **saturates**, that is,
    when its inputs reach its flat ends. Press *Saturate*. The formula rises above the chart. The real
    activations keep their size, but many of them are near ±1, and the gradient grows as it goes back.

    ## Why divide by the square root?

    Look at one layer. A unit adds up fan_in terms, each an input times a weight. The terms have random
    signs, so they partly cancel. Their variances add, so the size of the sum grows as
    $\sqrt{\text{fan\_in}}$. One fixed standard deviation (sd) cannot suit both a narrow layer and a wide one.
    """)


@app.cell
def layer_figure(page):
    fan_in = page.slider("fan_in", "Inputs, fan_in", map(int, log_steps(1, 1000)), 100)
    layer_sd = page.slider("layer_sd", "Weights' sd", log_steps(0.01, 2), 0.5)
    layer_scaled = page.switch("layer_scaled", "Divide the sd by √fan_in")
    layer = page.figure(
        "layer",
        [
            Panel(
                viz.boxes("sums", {"The sums z": viz.SKY, "All beyond ±6": viz.GOLD}, opacity=0.6),
                viz.lines("slope", {"Slope of tanh": pictures.BACKWARD}),
                x=Axis("A unit's sum, z", (-6.6, 6.6)),
                y=Axis("Slope; tallest bar = 1", (0, 1.05)),
                title="The distribution of the sums",
                aspect=1.8,
                heights=(180, 230),
            ),
            Panel(
                viz.lines("rules", {"Fixed sd": viz.ORANGE, "Divided by √fan_in": viz.GREEN}),
                viz.dots("now", {"Measured": viz.INK}, size=110, clip=False),
                x=Axis("Inputs to a unit, fan_in", (1, 1000), log=True),
                y=Axis("Size of z", (0.005, 100), log=True),
                title="How the size depends on fan_in",
                heights=(180, 230),
                gestures=[viz.Drag({"fan_in": "px"})],
            ),
        ],
        controls=[fan_in, layer_sd, layer_scaled],
        description=(
            "A histogram of one layer's sums under the slope of tanh, beside their size against "
            "the number of inputs."
        ),
        source=[experiments.weighted_sums, experiments.saturated_share],
    )
    layer
    return fan_in, layer, layer_scaled, layer_sd


@app.cell
def layer_draw(fan_in, layer, layer_scaled, layer_sd):
    @layer.live
    def _():
        sd = layer_sd.value
        Z = experiments.weighted_sums(fan_in.value, sd, layer_scaled.value)
        z, ends = np.linspace(-6.6, 6.6, 133), np.array([1, 1000])
        return Frame(
            f"With fan_in = {fan_in.value} and inputs of size 1, the sums have size "
            f"**{scientific(nn.rms(Z))}**. Where tanh's slope is under 0.1, almost no gradient "
            "passes. The share of the sums there is "
            f"**{experiments.saturated_share('tanh', Z):.0%}**.",
            sums=pictures.sums_histogram(Z),
            slope=viz.curves(z, {"Slope of tanh": nn.Tanh().derivative(z, np.tanh(z))}),
            rules=viz.curves(ends, {"Fixed sd": sd * ends**0.5, "Divided by √fan_in": [sd, sd]}),
            now={"x": fan_in.value, "y": nn.rms(Z)},
        )

    return


@app.cell(hide_code=True)
def symmetry_text():
    mo.md(r"""
    ## Why must the weights be random?

    [Linear regression](regression.py#descent) can start from zeros. A network cannot. Suppose that two
    hidden units have the same incoming weights and the same outgoing weights. They compute the same
    output and get the same gradient. So they take the same step, and they stay equal. A whole layer of
    equal units acts as a single unit. Making the units differ is called **symmetry breaking**.

    Zeros are even worse. With tanh, the hidden units output 0, so their outgoing weights get no
    gradient. Those weights are 0, so no gradient goes back through them. Only the output bias can learn.

    Here one hidden layer of tanh units learns a circle, from three starts. Each unit draws
    one line, where its sum is zero. Press play. Then add a little random noise to the equal start. With
    eight units, noise of size $10^{-4}$ is usually enough for them to separate and learn the circle.
    """)


@app.cell
def symmetry_figure(page):
    symmetry_step = page.slider("symmetry_step", "Step", range(0, 301, 4), 300, fps=15)
    symmetry_width = page.slider("symmetry_width", "Hidden units", range(2, 13), 8)
    nudge = page.slider(
        "nudge", "Added noise", [0, 1e-12, 1e-9, 1e-6, 1e-4, 0.01], 0, show=scientific
    )
    symmetry_seed = page.seed("symmetry_seed", "Sample and weights")
    symmetry = page.figure(
        "symmetry",
        [
            viz.plane(
                viz.image(f"surface{k}", viz.SHADING, smooth=True),
                viz.points(size=22),
                viz.unbounded(viz.segments(f"units{k}", {"A unit's line": viz.INK}, opacity=0.6)),
                title=f"{{title{k}}}",
                heights=(180, 205),
            )
            for k in range(3)
        ],
        [
            Panel(
                viz.lines(f"weights{k}", {"One unit": viz.GREEN}, strokeWidth=1.6),
                viz.rule("now", "x", "This step"),
                x=Axis("Step", (0, 300)),
                y=Axis("Incoming, ‖w‖", (0, 9), room=46),
                title=start,
                aspect=1.7,
                heights=(110, 115),
                gestures=[viz.Drag({"symmetry_step": "px"})],
            )
            for k, start in enumerate(["From zeros", "From equal units", "From a random start"])
        ],
        controls=[symmetry_step, symmetry_width, nudge],
        more=[symmetry_seed],
        description=(
            "Networks trained from zeros, from equal units and from random weights: their "
            "predictions, their units' lines and their weights over time."
        ),
        source=[experiments.three_starts, nn.Network.equal_units],
        sklearn="""
            from sklearn.neural_network import MLPClassifier

            # scikit-learn always starts at random, with Xavier's rule.
            steps = dict(batch_size=len(X), max_iter=300, n_iter_no_change=300)
            MLPClassifier((8,), "tanh", learning_rate_init=0.03, alpha=0, **steps).fit(X, y)
        """,
    )
    symmetry
    return nudge, symmetry, symmetry_seed, symmetry_step, symmetry_width


@app.cell
def symmetry_draw(
    nudge,
    symmetry,
    symmetry_seed,
    symmetry_step,
    symmetry_width,
):
    @symmetry.live
    def _():
        t, width = symmetry_step.value, symmetry_width.value
        sample, new = experiments.circle(symmetry_seed.value)

        def frame(whole):
            run, entries = whole.up_to(t), {}
            right = run.accuracy(*new)
            lengths = np.linalg.norm(run.net.weights(whole.thetas)[1][0], axis=-2).round(3)
            for k, start in enumerate(["Zeros", "Equal units", "Random"]):
                P = viz.on_grid(partial(run.net.predict, run.theta[k]), sample.bounds, 48)
                entries |= {
                    f"title{k}": f"{start}: {right[k]:.0%} right",
                    f"surface{k}": viz.shading(P, sample),
                    f"units{k}": unit_lines(*run.net.weights(run.theta[k])[1]),
                    f"weights{k}": bundle(whole.t, lengths[:, k], "One unit", 38),
                }
            equal, random = (experiments.distinct_units(run.net, theta) for theta in run.theta[1:])
            return Frame(
                f"At step {t} the equal start has **{counted(equal, 'distinct unit')}** of "
                f"{width}, and gets **{right[1]:.0%}** of 500 new points right. The random start "
                f"has {random}, and gets **{right[2]:.0%}**. From zeros, every point gets the same "
                f"answer, and **{right[0]:.0%}** are right.",
                now={"x": t},
                **viz.scatter(sample),
                **entries,
            )

        return Follow(frame, experiments.three_starts(width, nudge.value, symmetry_seed.value))

    return


@app.cell(hide_code=True)
def cures_text():
    mo.md(r"""
    ## Layers that correct a bad gain

    The right gain helps only at the start, because training then changes the weights. So deep networks
    include layers that control the size of the signal.

    **Batch normalisation** (BatchNorm) standardises each unit's sums over the $n$ examples of the batch.
    It subtracts their mean $\mu$, and divides by their standard deviation. Then it applies a learned
    scale $\gamma$ and shift $\beta$. A tiny $\varepsilon$ prevents division by zero.

    <!-- formula: Batch normalisation | 批量归一化 -->
    $$
    \hat z_i = \frac{z_i - \mu}{\sqrt{\sigma^2 + \varepsilon}}, \qquad \text{output}_i = \gamma \hat z_i + \beta
    $$

    The gain multiplies $z_i$, $\mu$ and $\sigma$ by the same number, so it cancels. For prediction,
    BatchNorm uses averages of $\mu$ and $\sigma^2$ that were saved during training.
    """)


@app.cell(hide_code=True)
def norm_derivation():
    derive(
        "The backward pass of BatchNorm",
        r"Take one unit. Its mean is $\mu = \frac1n \sum_i z_i$, its variance is $\sigma^2 = \frac1n \sum_i (z_i -"
        r" \mu)^2$, and $s = \sqrt{\sigma^2 + \varepsilon}$. Let $u_i = (z_i - \mu)/s$ stand for $\hat z_i$. We "
        r"know $D_i = \partial L/\partial u_i$, which is $\gamma$ times the output's gradient.",
        (
            r"\frac{\partial \mu}{\partial z_j} = \frac1n",
            "Changing one example's sum also changes the mean.",
        ),
        (
            r"\frac{\partial s}{\partial z_j} = \frac1{2s} \cdot \frac2n \sum_{i=1}^n (z_i - \mu)\Big(\mathbf{1}\{i = j\} - "
            r"\frac1n\Big)",
            r"Use the chain rule on the root, and then on each square. $\mathbf{1}\{i = j\}$ is 1 if $i = j$, and 0 if not.",
        ),
        (
            r"= \frac{z_j - \mu}{n\,s} = \frac{u_j}n",
            r"The differences $z_i - \mu$ add up to 0, so the part with $-\frac1n$ is 0.",
        ),
        (
            r"\frac{\partial u_i}{\partial z_j} = \frac1s \Big(\mathbf{1}\{i = j\} - \frac1n\Big) - \frac{z_i - \mu}{s^2} "
            r"\cdot \frac{u_j}n",
            r"Use the quotient rule on $(z_i - \mu)/s$, with lines 1 and 3.",
        ),
        (
            r"= \frac1s \Big(\mathbf{1}\{i = j\} - \frac1n - \frac{u_i u_j}n\Big)",
            r"Take out $1/s$, and use $(z_i - \mu)/s = u_i$.",
        ),
        (
            r"\frac{\partial L}{\partial z_j} = \sum_{i=1}^n D_i\, \frac{\partial u_i}{\partial z_j}",
            "$z_j$ changes every $u_i$. The chain rule adds up these paths.",
        ),
        (
            r"= \frac1s \Big(D_j - \frac1n \sum_{i=1}^n D_i - \frac{u_j}n \sum_{i=1}^n D_i u_i\Big)",
            "Put in line 5. The second term comes through the mean, and the third through the variance.",
        ),
    )


@app.cell(hide_code=True)
def residual_text():
    mo.md(r"""
    **Layer normalisation** (LayerNorm) does the same for each example, over the layer's units.

    A **residual connection** adds a layer's input to its output. Here $F$ is the usual layer, and $s$ is a
    fixed scale. The signal and the gradient can pass along this shortcut without meeting any weight.

    <!-- formula: Residual connection | 残差连接 -->
    $$
    A_l = A_{l-1} + s\,F(A_{l-1})
    $$

    The figure adds these methods to the twenty layers from the top of the page. None of them is perfect.
    With ReLU and BatchNorm, the gradient grows as it goes back. Residual connections stop a signal from
    vanishing, but every layer adds to it. So they also need a small $s$, or a norm.
    """)


@app.cell
def cures_figure(page):
    cures_gain = page.slider("cures_gain", "Gain, g", GAINS, 0.7, show=gain_label)
    norm = page.menu(
        "norm", "Norm", {"none": None, "BatchNorm": "batch", "LayerNorm": "layer"}, "layer"
    )
    shortcut = page.menu(
        "shortcut",
        "Residual connections",
        {"none": None, "s = 1": 1, "s = 1/5": 0.2, "s = 1/20": 0.05},
        None,
    )
    cures_activation = page.menu(
        "cures_activation", "Activation", {"tanh": "tanh", "ReLU": "relu"}, "relu"
    )
    cures_seed = page.seed("cures_seed", "Weights")
    cures = page.figure(
        "cures",
        pictures.profile_panels("Plain layers", viz.GREY),
        controls=[cures_gain, norm, shortcut, cures_activation],
        more=[cures_seed],
        description=(
            "Activation and gradient sizes over twenty layers, with and without a norm or "
            "residual connections."
        ),
        source=[nn.LayerNorm.forward, nn.LayerNorm.backward, nn.Residual],
    )
    cures
    return cures, cures_activation, cures_gain, cures_seed, norm, shortcut


@app.cell
def cures_draw(
    cures,
    cures_activation,
    cures_gain,
    cures_seed,
    norm,
    shortcut,
):
    @cures.live
    def _():
        f, g = cures_activation.value, cures_gain.value
        plain = experiments.probe(f, g, 100, cures_seed.value)
        cured = experiments.probe(f, g, 100, cures_seed.value, norm.value, shortcut.value)

        sizes = (1e-10, 1e12) if f == "relu" else (1e-7, 1e3)
        up, plain_up = (scientific(net.growth) for net in (cured, plain))
        hint = "" if norm.value or shortcut.value else " Choose a norm or residual connections."
        return Frame(
            f"From layer 1 to layer 20 the activations are multiplied by **{up}**, and by "
            f"{plain_up} in plain layers. Going back, the gradient is multiplied by "
            f"**{scientific(cured.backward[0])}**, and by {scientific(plain.backward[0])} in plain layers.{hint}",
            **pictures.profile_entries(
                cured, f, sizes, {"Plain layers": plain.forward}, {"Plain layers": plain.backward}
            ),
        )

    return


@app.cell(hide_code=True)
def training_text():
    mo.md(r"""
    ## Does it matter to training?

    Four deep ReLU networks, each 12 units wide, start from the same weights. They take 300 steps of
    size 0.003 on the circle. Guessing would have a loss of $\log 2 \approx 0.69$.

    Start with the gain of 0.3. Then try He's $\sqrt2$, and then a larger gain. Both optimisers are kinds
    of gradient descent, and the next lesson explains them. [Adam](optimizers.py#adam) divides each gradient
    by its own size. So it can learn from a gradient that is too small for [momentum](optimizers.py#memory).
    Norms and residual connections have limits too: try 12 layers and a gain of 3.
    """)


@app.cell
def training_figure(page):
    training_gain = page.slider(
        "training_gain",
        "Gain, g",
        [0.1, 0.2, 0.3, 0.5, 0.7, 1, 2**0.5, 2, 2.5, 3],
        0.3,
        show=gain_label,
    )
    training_depth = page.slider("training_depth", "Hidden layers", range(2, 13), 8)
    optimiser = page.menu(
        "optimiser", "Optimiser", {"Momentum": "momentum", "Adam": "adam"}, "momentum"
    )
    training_seed = page.seed("training_seed", "Run")
    training = page.figure(
        "training",
        [
            Panel(
                viz.lines(
                    "losses",
                    dict(
                        zip(
                            experiments.CURES,
                            [viz.INK, viz.GOLD, viz.GREEN, viz.PURPLE],
                            strict=True,
                        )
                    ),
                    dashed=["Residual"],
                    pin=True,
                ),
                x=Axis("Step", (0, 300)),
                y=Axis("Cross-entropy", (1e-4, 1e3), log=True, room=62),
                title="The training loss",
                aspect=1.7,
                heights=(200, 290),
            ),
            viz.thumbnails(
                "surfaces",
                4,
                2,
                viz.Layer([], [viz.SHADING]),
                title="What each has learned",
                heights=(260, 335),
            ),
        ],
        controls=[training_gain, training_depth, optimiser, training_seed],
        description=(
            "Loss curves and predictions of a plain deep network, and of the same network with "
            "BatchNorm, LayerNorm or residual connections."
        ),
        source=[experiments.train_deep],
    )
    training
    return optimiser, training, training_depth, training_gain, training_seed


@app.cell
def training_draw(
    optimiser,
    training,
    training_depth,
    training_gain,
    training_seed,
):
    @training.live
    def _():
        sample, new = experiments.circle(training_seed.value)
        settings = training_gain.value, training_depth.value, optimiser.value, training_seed.value

        def frame(*runs):
            scores, losses, images = {}, {}, []
            for cure, run in zip(experiments.CURES, runs, strict=True):
                losses[cure] = run.step_loss
                if run.diverged:
                    scores[cure], P = "diverged", np.full((2, 2, 2), 0.5)
                else:
                    size = 48 if run.progress == 1 else 16
                    scores[cure] = f"{run.accuracy(*new):.0%}"
                    P = viz.on_grid(partial(run.net.predict, run.theta), sample.bounds, size)
                images.append(viz.class_pixels(P, 0.6))
            listed = ", ".join(f"{cure} **{score}**" for cure, score in scores.items())
            why = " Diverged: the loss became over 100 times its starting value."
            return Frame(
                "Share of 500 new points right after 300 steps: "
                f"{listed}.{why if 'diverged' in listed else ''}",
                losses=loss_curves(losses),
                surfaces=viz.tiles(images, [f"{c}: {score}" for c, score in scores.items()], 2),
            )

        return Follow(
            frame, *(experiments.train_deep(cure, *settings) for cure in experiments.CURES)
        )

    return


@app.cell(hide_code=True)
def wide_text():
    mo.md(r"""
    ## Going further

    ### A formula that allows for saturation

    In a wide layer the sums $z$ are almost Gaussian. Their standard deviation is $g$ times the size of
    the input. So we can average over this Gaussian, and we need no constant $c$. With $\mathbb E$ for that
    average,

    $$
    \text{size out} = \sqrt{\mathbb E\big[f(z)^2\big]}
    $$

    Going back, the layer multiplies the gradient's size by $g\sqrt{\mathbb E[f'(z)^2]}$.

    Each layer's output size is the next layer's input size. The first chart draws this as a staircase.
    For tanh, it approaches the point where the curve meets the diagonal. For $g \le 1$, that point is 0.
    For $g > 1$, the activations reach a constant size. But then each layer makes the gradient larger, and
    moves nearby inputs further apart. The border between these two cases is called the **edge of chaos**.
    ReLU's curve is a straight line, so only $g = \sqrt2$ keeps the size constant.

    The second chart averages the factor over all the layers. The first few layers have not yet reached
    the constant size, so tanh's curve crosses 1 at a gain a little above 1.
    """)


@app.cell
def wide_figure(page):
    wide_gain = page.slider("wide_gain", "Gain, g", GAINS, 1.5, show=gain_label)
    wide_activation = page.menu("wide_activation", "Activation", ACTIVATIONS, "tanh")
    wide = page.figure(
        "wide",
        [
            Panel(
                viz.lines(
                    "layer_map",
                    {
                        "One layer": pictures.FORWARD,
                        "No change": viz.GREY,
                        "Twenty layers": viz.ORANGE,
                    },
                    dashed=["No change"],
                    strokeWidth=1.8,
                ),
                viz.dots("input", {"The input": viz.ORANGE}),
                x=Axis("Size in", (0, 1.5)),
                y=Axis("Size out", (0, 1.5)),
                title="Forward",
                aspect=1.2,
            ),
            Panel(
                viz.rule("one", "y", "No change"),
                viz.lines("factors", {"Formula": pictures.BACKWARD}),
                viz.dots("measured", {"Measured, with 100 units": viz.INK}, size=110, clip=False),
                x=Axis("Gain, g", (0.5, 2.5)),
                y=Axis("Gradient's factor per layer", (0, 2.6)),
                title="Backward",
                gestures=[viz.Drag({"wide_gain": "px"})],
            ),
        ],
        controls=[wide_gain, wide_activation],
        description=(
            "The size of a layer's output against that of its input, with a staircase of twenty "
            "layers, beside the gradient's factor against the gain."
        ),
        source=[experiments.through_a_layer, experiments.wide_limit],
    )
    wide
    return wide, wide_activation, wide_gain


@app.cell
def wide_draw(wide, wide_activation, wide_gain):
    @wide.live
    def _():
        f, g, every = wide_activation.value, wide_gain.value, np.linspace(0, 1.5, 46)
        sizes, factor = experiments.wide_limit(f, g)
        net = experiments.probe(f, g, 100, 0)

        gains, factors = experiments.factor_by_gain(f)
        one_layer = {"One layer": experiments.through_a_layer(f, g, every)[0], "No change": every}
        return Frame(
            f"The formula gives layer 20 a size of **{scientific(sizes[-1])}**; a real network "
            f"gives {scientific(net.forward[-1])}. It says that the average layer multiplies the "
            f"gradient by **{factor:.2f}**, and we measure {net.gradient_factor:.2f}.",
            layer_map=viz.stack(
                viz.curves(every, one_layer),
                pictures.cobweb(sizes) | {"series": "Twenty layers"},
            ),
            input={"x": 1, "y": 1},
            factors=viz.curves(gains, {"Formula": factors}),
            measured={"x": g, "y": net.gradient_factor},
            one={"y": 1},
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - Each layer multiplies the signal and the gradient by a factor. If it is not near 1, they vanish or explode.
    - In layers of equal width, use weights with variance $1/\text{fan\_in}$ for tanh (Xavier), and
      $2/\text{fan\_in}$ for ReLU (He).
    - The weights must be random, because equal units stay equal. The biases can start at zero.
    - Norms and residual connections make the gain matter less.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                "A ReLU layer has 200 inputs. What standard deviation does He initialisation give "
                "its weights?",
                (2 / 200) ** 0.5,
                r"The variance is $2/200 = 0.01$, so the standard deviation is **0.1**.",
                within=0.002,
                name="he_sd",
            ),
            number_question(
                "Ten ReLU layers start with gain 2. By what factor do they multiply the size of "
                "the signal?",
                predicted_size(2, KEPT["relu"], 10),
                r"Here $g^2c = 4 \times \frac12 = 2$, so the factor is $2^{10/2}$, which is **32**.",
                within=0.5,
                name="relu_growth",
            ),
            choice_question(
                "A tanh network has random weights, and every bias is 0. Is its symmetry broken?",
                {
                    "Yes.": (
                        "The units already differ in their weights, so they get different "
                        "gradients, and their biases soon differ too."
                    ),
                    "No: the biases will stay equal.": (
                        "A bias's gradient is its unit's δ, and that differs from unit to unit."
                    ),
                    "Only with mini-batches.": (
                        "Mini-batches do not break symmetry: equal units see the same batch, and get "
                        "the same gradient from it."
                    ),
                },
                "Yes.",
                name="zero_biases",
            ),
            derivation(
                r"**Derive** the right variance of the weights for leaky ReLU, whose slope below "
                r"zero is $s$.",
                r"""
                With $k$ inputs of mean square $q$, and weights of variance $v$, we have
                $\mathbb E[z^2] = kvq$. The distribution of $z$ is symmetric, so half of this comes from
                $z > 0$ and half from $z < 0$. Leaky ReLU keeps the first half, and multiplies the
                second half by $s^2$:

                $$
                \mathbb E\big[f(z)^2\big] = \frac{1 + s^2}2\,kvq
                $$

                This equals $q$ when $v = 2/\big((1 + s^2)\,k\big)$. With $s = 0$, that is He's $2/k$.
                With $s = 1$, the layer is linear, and it is $1/k$.
                """,
            ),
            derivation(
                "**Show** that two hidden units with equal weights, in and out, stay equal under "
                "gradient descent.",
                r"""
                Call them $j$ and $k$. Equal incoming weights and biases give $z_j = z_k$ and
                $a_j = a_k$ on every example. With $u_j$ for the outgoing weights of unit $j$, and
                $\delta'$ for the next layer's gradient,

                $$
                \delta_j = f'(z_j)\; u_j \cdot \delta'
                $$

                Since $u_j = u_k$, we have $\delta_j = \delta_k$. For an input $x$, the gradients
                are $x\,\delta_j$ for the incoming weights, $\delta_j$ for the bias and $a_j\delta'$
                for the outgoing weights. All three match, so the units are equal after the step,
                and by induction after every step.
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
def misconceptions(cures, opening, symmetry):
    mo.vstack(
        [
            misconception(
                "A zero start is fine: training will fix it.",
                "No weight ever leaves zero. Only the output bias learns, however many units there are.",
                symmetry,
                symmetry_width=12,
            ),
            misconception(
                "Small weights are the safe choice.",
                "With tanh at gain 0.5, about a millionth of the signal is left after twenty layers.",
                opening,
                gain=0.5,
                luck=True,
            ),
            misconception(
                "If the activations keep their size, the gradient does too.",
                "A saturated tanh network keeps its size, while its gradient grows with every "
                "layer that it goes back.",
                opening,
                gain=2.5,
            ),
            misconception(
                "Residual connections make the gain unimportant.",
                "They prevent vanishing, but not growth. With s = 1 and no norm, the signal "
                "explodes even at He's gain.",
                cures,
                cures_gain=2**0.5,
                norm=None,
                shortcut=1,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Glorot and Bengio, *Understanding the Difficulty of Training Deep Feedforward Neural Networks* (2010).
    - He, Zhang, Ren and Sun, *Delving Deep into Rectifiers* (2015) and *Deep Residual Learning
      for Image Recognition* (2016).
    - Ioffe and Szegedy, *Batch Normalization* (2015); Ba, Kiros and Hinton, *Layer Normalization* (2016).
    - Schoenholz, Gilmer, Ganguli and Sohl-Dickstein, *Deep Information Propagation* (2017), for
      the edge of chaos.
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
