import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="AdaBoost")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import AdaBoostClassifier, DecisionTreeClassifier, GradientBoostingClassifier, viz
    from mllib.course.adaboost import experiments, pictures, practice, verdicts
    from mllib.course.adaboost.experiments import STUMP
    from mllib.course.common import round_pictures
    from mllib.course.common.rounds import sample, stops
    from mllib.course.common.stepping import up_to
    from mllib.ensembles.adaboost import error_bounds, learner_weight, reweight, weighted_error
    from mllib.lesson import (
        DataPicker,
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
    from mllib.trees import paint
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import scientific, signed

    SHAPES = ["circle", "wave", "diagonal", "pocket", "quadrants", "moons", "spirals"]


@app.cell
def heading():
    page = Page(
        "adaboost",
        "One straight split is only a little better than a guess. How can many of them draw a circle?",
        title="AdaBoost",
        part="Trees and ensembles",
        summary="Fit each new stump to the earlier ones' mistakes.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    t = page.slider("t", "Round, t", range(1, 121), 22, fps=3)
    tiles_show = page.menu(
        "tiles_show", "Thumbnails show", {"each stump": "each", "the vote so far": "sum"}, "each"
    )
    data = DataPicker(page, shape="circle", shapes=SHAPES, n=150, noise=0)
    _shape, _n, _noise, *_rest = data.controls
    opening = page.figure(
        "opening",
        [
            viz.plane(
                viz.image("stump"),
                viz.points("weighted"),
                viz.dots("wrong", {"Its mistakes": viz.INK}, shape="ring", strokeWidth=0.8),
                pictures.SMALLEST_AREA,
                title="{stump_title}",
            ),
            *round_pictures.sum_panels("t", data.gesture),
        ],
        controls=[t, _shape, _noise, tiles_show],
        more=[_n, _rest],
        description=(
            "One round's stump over points sized by weight, the vote of all "
            "stumps so far, and thumbnails of twelve rounds."
        ),
        source=[AdaBoostClassifier.fit_rounds, weighted_error, learner_weight, reweight],
        sklearn="""
            from sklearn.ensemble import AdaBoostClassifier

            # Its stumps minimise Gini impurity, not the weighted error, so its rounds differ.
            ada = AdaBoostClassifier(n_estimators=120).fit(X, y)
            ada.estimator_errors_  # ε
            ada.estimator_weights_ / 2  # α
        """,
    )
    opening
    return data, opening, t, tiles_show


@app.cell
def fit_ada(data, opening):
    with opening.showing_errors():
        experiments.require_a_useful_stump(data.dataset)
        _stump = DecisionTreeClassifier(max_depth=1, criterion="misclassification")
        ada = AdaBoostClassifier(_stump, n_estimators=120).fit(*data.dataset)
    return (ada,)


@app.cell
def opening_draw(ada, data, opening, t, tiles_show):
    @opening.live
    def _():
        train, test = data.dataset, None if data.is_drawn else data.held_out()
        now = min(t.value, ada.n_estimators_)
        captions = [
            f"α {alpha:.2f}" if epsilon else "α ∞"
            for alpha, epsilon in zip(ada.alphas_, ada.estimator_errors_, strict=True)
        ]
        step_pixels = pictures.sides if tiles_show.value == "each" else None
        return Frame(
            f"Stump {now} says {verdicts.stump_rule(ada, now)}. {verdicts.stump_weight(ada, now)} "
            f"The vote gets {verdicts.vote_accuracy(ada, now, train, test)}."
            f"{verdicts.early_end(ada, now)}",
            available={"t": range(1, ada.n_estimators_ + 1)},
            stump_title=f"Stump {now}: area is weight",
            title=f"The vote after round {now}",
            **pictures.stump(ada, train, now),
            **round_pictures.sum_entries(ada, train, now, captions, step_pixels),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "work one round of AdaBoost by hand",
            r"derive $\alpha$ and the weights from the exponential loss",
            "show why the training error falls, and say when the test error does not",
        ],
        needs=[
            "[how a tree chooses a split](trees.py#split)",
            r"the derivatives of $e^x$ and $\log x$",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    A **stump** is a tree with one question. It is a **weak learner**: only a little better than a
    guess. **Boosting** fits weak learners one after another, each to correct the earlier ones. After
    each stump, **AdaBoost** raises the **weight** of the misclassified points. So those points
    matter more to the next stump.

    Move the round back to 1. Then step forward, and watch the ringed points grow. Some stumps give
    the same answer on both sides. They move the whole vote towards one class.

    - **Hypothesis.** A weighted vote, $F(x) = \sum_t \alpha_t h_t(x)$. Stump $h_t$ answers $+1$ for
      class 1 and $-1$ for class 0, and $\alpha_t$ is its weight in the vote. The sign of the
      **score** $F$ is the prediction.
    - **Loss.** The **exponential loss**, $\sum_i e^{-y_i F(x_i)}$. The labels $y_i$ are also $\pm 1$.
    - **Optimiser.** Add one stump at a time, and never change the earlier ones. This is called
      **forward stagewise fitting**.

    Each of the $n$ points starts with the weight $w_i = 1/n$. Round $t$ then has three steps.
    First, find the stump with the least **weighted error**, the total weight of its mistakes:

    <!-- formula: Weighted error | 加权错误率 -->
    $$
    \varepsilon_t = \sum_{i:\, h_t(x_i) \ne y_i} w_i
    $$

    Second, give the stump its weight in the vote. All logarithms here are natural. A stump that
    only guesses has $\varepsilon_t = \frac12$, and gets the weight 0.

    <!-- formula: Weight of a weak learner | 弱学习器的权重 -->
    $$
    \alpha_t = \frac12 \log \frac{1-\varepsilon_t}{\varepsilon_t}
    $$

    Third, multiply the weight of each mistake by $e^{\alpha_t}$, and each other weight by
    $e^{-\alpha_t}$. Divide by their sum $Z_t$, so that they add up to 1 again:

    <!-- formula: AdaBoost's weight update | AdaBoost 的样本权重更新 -->
    $$
    w_i \leftarrow \frac{w_i\, e^{-\alpha_t y_i h_t(x_i)}}{Z_t}
    $$

    ## Where does α come from?

    All three steps follow from the loss. Keep the score so far fixed, and add $\alpha h$ to it. If
    $w_i$ is point $i$'s **share of the loss**, the total loss is multiplied by

    $$
    Z(\alpha) = (1-\varepsilon)\,e^{-\alpha} + \varepsilon\,e^{\alpha}
    $$
    """)


@app.cell(hide_code=True)
def stump_derivation():
    derive(
        "Step 1: the best stump has the least weighted error",
        "Write $F_i$ for the score so far at point $i$, and $h_i$ for the new stump's answer. "
        r"Let $L(\alpha)$ be the loss after we add $\alpha h$, where $\alpha > 0$.",
        (
            r"L(\alpha) = \sum_i e^{-y_i (F_i + \alpha h_i)}",
            "Put the new score into the exponential loss.",
        ),
        (r"= \sum_i e^{-y_i F_i}\, e^{-\alpha y_i h_i}", "Use $e^{a+b} = e^a e^b$."),
        (
            r"w_i := \frac{e^{-y_i F_i}}{L(0)}",
            "Define each point's weight as its share of the loss so far. These weights add up to 1.",
        ),
        (
            r"Z(\alpha) = \frac{L(\alpha)}{L(0)} = \sum_i w_i\, e^{-\alpha y_i h_i}",
            "Divide line 2 by $L(0)$, the loss before the step.",
        ),
        (
            r"= \sum_{i:\, h_i = y_i} w_i\, e^{-\alpha} + \sum_{i:\, h_i \ne y_i} w_i\, e^{\alpha}",
            "$y_i h_i$ is $+1$ where the stump is right, and $-1$ where it is wrong.",
        ),
        (
            r"= (1-\varepsilon)\,e^{-\alpha} + \varepsilon\,e^{\alpha}",
            r"The weights of the mistakes add up to $\varepsilon$, and the others to "
            r"$1 - \varepsilon$.",
        ),
        (
            r"= e^{-\alpha} + \varepsilon\,(e^{\alpha} - e^{-\alpha})",
            r"Collect the terms in $\varepsilon$. The bracket is positive, so a smaller $\varepsilon$ "
            "gives a smaller loss.",
        ),
    )


@app.cell(hide_code=True)
def alpha_derivation():
    derive(
        "Step 2: the best α",
        r"The stump is now fixed, with $0 < \varepsilon < \frac12$. We look for $\alpha_t$, the "
        r"$\alpha$ with the least $Z(\alpha)$.",
        (
            r"Z'(\alpha) = -(1-\varepsilon)\,e^{-\alpha} + \varepsilon\,e^{\alpha}",
            "Differentiate each term.",
        ),
        (
            r"Z''(\alpha) = Z(\alpha) > 0",
            "Differentiate again. So $Z$ is convex, and a zero slope gives its minimum.",
        ),
        (r"\varepsilon\,e^{\alpha_t} = (1-\varepsilon)\,e^{-\alpha_t}", "Set line 1 to zero."),
        (
            r"e^{2\alpha_t} = \frac{1-\varepsilon}\varepsilon",
            r"Multiply both sides by $e^{\alpha_t}/\varepsilon$.",
        ),
        (
            r"\alpha_t = \frac12 \log\frac{1-\varepsilon}\varepsilon",
            "Take the logarithm, and divide by 2.",
        ),
        (
            r"Z(\alpha_t) = (1-\varepsilon) \sqrt{\frac\varepsilon{1-\varepsilon}} + \varepsilon "
            r"\sqrt{\frac{1-\varepsilon}\varepsilon}",
            r"The square root of line 4 gives $e^{\alpha_t}$. Put it into $Z$.",
        ),
        (
            r"= 2\sqrt{\varepsilon\,(1-\varepsilon)}",
            "The two terms are equal. This least value is $Z_t$, and it is below 1.",
        ),
    )


@app.cell(hide_code=True)
def weights_derivation():
    derive(
        "Step 3: the new weights",
        "The next round needs $w'_i$, each point's share of the loss after the step. The symbols "
        "are those of step 1.",
        (
            r"w'_i = \frac{e^{-y_i (F_i + \alpha h_i)}}{L(\alpha)}",
            "Divide the point's new loss by the new total.",
        ),
        (
            r"= \frac{e^{-y_i F_i}\, e^{-\alpha y_i h_i}}{L(0)\, Z(\alpha)}",
            r"Split the exponential, and use $L(\alpha) = L(0)\,Z(\alpha)$.",
        ),
        (
            r"= \frac{w_i\, e^{-\alpha y_i h_i}}{Z(\alpha)}",
            "$e^{-y_i F_i}/L(0)$ is the old weight. At the start $F = 0$, so every weight is $1/n$.",
        ),
    )


@app.cell(hide_code=True)
def step_text():
    mo.md(r"""
    Drag along the curve of $Z(\alpha)$ to look for its minimum.
    """)


@app.cell
def step_figure(page):
    step_alpha = page.slider("step_alpha", "Your step, α", steps(-0.25, 1, 0.01), 0.7)
    step_t = page.slider("step_t", "Round, t", range(1, 31), 15, fps=2)
    step_seed = page.seed("step_seed")
    step = page.figure(
        "step",
        [
            Panel(
                viz.lines(
                    "loss",
                    {"All points": viz.INK, "Right ones": viz.GREEN, "Mistakes": viz.PURPLE},
                ),
                viz.rule("formula", "x", "The formula's α"),
                viz.dots("searched", {"Found by search": viz.INK}, shape="ring", size=200),
                viz.dots("yours", {"Yours": viz.GOLD}, size=130, clip=False),
                x=Axis("Step, α", (-0.25, 1)),
                y=Axis("Loss after the step ÷ loss before", (0, 1.6)),
                title="The loss after adding the new stump",
                gestures=[viz.Drag({"step_alpha": "px"})],
            ),
            Panel(
                viz.unbounded(viz.lines("share", {"Share of the loss": viz.GREY}, strokeWidth=1.4)),
                viz.dots("weights", {"A point's weight in AdaBoost": viz.BLUE}, clip=False),
                viz.rule("zero", "x", "Misclassified to the left"),
                x=Axis("y·F before this round", name="scores"),
                y=Axis("Weight", format=".1%", name="heights", room=60),
                title="The weights are shares of the loss",
            ),
        ],
        controls=[step_alpha, step_t, step_seed],
        description=(
            "Exponential loss against the size of the step, beside each point's "
            "weight on the curve of its share of the loss."
        ),
        source=[experiments.exponential_loss, experiments.golden_section, learner_weight],
    )
    step
    return step, step_alpha, step_seed, step_t


@app.cell
def step_draw(step, step_alpha, step_seed, step_t):
    @step.live
    def _():
        stages = experiments.stages(sample("circle", 300, 0, step_seed.value), 30)
        stage, alphas = stages[step_t.value - 1], np.linspace(-0.25, 1, 51)
        shares, wrong = stage.shares(alphas[:, None]), stage.h != stage.y
        losses = {
            "All points": shares.sum(axis=1),
            "Right ones": shares @ ~wrong,
            "Mistakes": shares @ wrong,
        }
        found = stage.searched_alpha()
        yours, least = stage.shares(step_alpha.value).sum(), stage.shares(found).sum()
        return Frame(
            f"Your step multiplies the loss by **{yours:.3f}**; the best gives {least:.3f}. "
            f"A numerical search finds it at **α = {found:.6f}**. The formula, with "
            f"ε = {stage.epsilon:.7f}, says **{stage.alpha:.6f}**: a difference of "
            f"{scientific(abs(found - stage.alpha))}.",
            loss=viz.curves(alphas, losses),
            formula={"x": stage.alpha},
            searched={"x": found, "y": least},
            yours={"x": step_alpha.value, "y": yours},
            **pictures.loss_shares(stages, step_t.value),
        )

    return


@app.cell(hide_code=True)
def bounds_text():
    mo.md(r"""
    At the best step, the two coloured curves cross. So with the new weights, this stump's mistakes
    have exactly half of the weight. It is now no better than a guess, and the next stump must be
    different.

    ## Why the training error must fall

    Call $\gamma_t = \frac12 - \varepsilon_t$ the stump's **edge**: how much better it is than a guess.
    The training error has two upper bounds:

    <!-- formula: AdaBoost's training error bound | AdaBoost 的训练误差界 -->
    $$
    \begin{aligned}
    \text{training error} &\le \prod_t 2\sqrt{\varepsilon_t(1-\varepsilon_t)} \\
    &\le \exp\Big({-2}\sum_t \gamma_t^2\Big)
    \end{aligned}
    $$
    """)


@app.cell(hide_code=True)
def bound_derivation():
    derive(
        "The bound on the training error",
        r"Let $F_i$ be the score of point $i$ after $T$ rounds. $\mathbf{1}\{A\}$ is 1 if $A$ is "
        "true, and 0 if not.",
        (
            r"\text{error} \le \frac1n \sum_{i=1}^n \mathbf{1}\{y_i F_i \le 0\}",
            "A point can be wrong only if its score is 0 or has the wrong sign.",
        ),
        (
            r"\le \frac1n \sum_{i=1}^n e^{-y_i F_i}",
            "The exponential is at least 1 for those points, and positive for all the others.",
        ),
        (
            r"= \prod_{t=1}^T Z_t",
            "This mean loss starts at 1, because $F$ starts at 0. Round $t$ multiplies it by $Z_t$.",
        ),
        (
            r"= \prod_{t=1}^T 2\sqrt{\varepsilon_t\,(1-\varepsilon_t)}",
            "Use the least $Z$, from the derivation of α. This is the first bound.",
        ),
        (
            r"= \prod_{t=1}^T \sqrt{1 - 4\gamma_t^2}",
            r"$\varepsilon_t(1-\varepsilon_t) = (\frac12 - \gamma_t)(\frac12 + \gamma_t) = \frac14 - \gamma_t^2$. "
            "Move the 2 inside the root.",
        ),
        (
            r"\le \prod_{t=1}^T \sqrt{e^{-4\gamma_t^2}}",
            r"Use $1 - x \le e^{-x}$. It is true because $e^{-x}$ is convex, and $1 - x$ is its "
            "tangent at 0.",
        ),
        (
            r"= \exp\Big({-2} \sum_{t=1}^T \gamma_t^2\Big)",
            "The root halves each exponent, and the product adds the exponents.",
        ),
    )


@app.cell(hide_code=True)
def edge_text():
    mo.md(r"""
    If every edge is at least some $\gamma > 0$, the bound falls exponentially. Once it is below $1/n$,
    no point can be wrong. The figure shows 2,000 rounds on 300 points of the circle. The two bounds
    are almost equal, because the edges are small.
    """)


@app.cell
def bounds_figure(page):
    bounds_t = page.slider("bounds_t", "Round, t", stops(2000), 200, show="{:,}", fps=12)
    bounds_rule = page.menu(
        "bounds_rule",
        "Stumps minimise",
        {"weighted error": "misclassification", "Gini impurity": "gini"},
        "misclassification",
    )
    bounds_seed = page.seed("bounds_seed")
    bounds = page.figure(
        "bounds",
        [
            round_pictures.over_rounds(
                viz.lines(
                    "errors",
                    {
                        "Training": viz.TRAINING,
                        "Test": viz.TEST,
                        "∏ 2√(ε(1 − ε))": viz.INK,
                        "exp(−2Σγ²)": viz.GOLD,
                    },
                    dashed=["exp(−2Σγ²)"],
                    pin=True,
                ),
                last=2000,
                y=Axis("Error", (0, 1), format=".0%"),
                title="Bounds on the training error",
                drag="bounds_t",
                aspect=1.8,
            ),
            round_pictures.over_rounds(
                viz.dots(
                    "epsilon",
                    {"A stump (later, only some are drawn)": viz.PURPLE},
                    size=26,
                    clip=False,
                ),
                viz.rule("half", "y", "Guessing", viz.INK, dashed=False),
                last=2000,
                y=Axis("Weighted error, ε", (0.25, 0.52)),
                title="The stumps' task gets harder",
                drag="bounds_t",
                aspect=1.2,
            ),
        ],
        controls=[bounds_t, bounds_rule, bounds_seed],
        description=(
            "Training error under two falling bounds, and test error, "
            "beside the stumps' weighted errors."
        ),
        source=[error_bounds],
        sklearn="""
            from sklearn.ensemble import AdaBoostClassifier

            # This matches “Gini impurity”: scikit-learn has no stump that minimises the weighted error.
            ada = AdaBoostClassifier(n_estimators=2000).fit(X, y)
            [1 - accuracy for accuracy in ada.staged_score(X, y)]
        """,
    )
    bounds
    return bounds, bounds_rule, bounds_seed, bounds_t


@app.cell
def bounds_draw(bounds, bounds_rule, bounds_seed, bounds_t):
    @bounds.live
    def _():
        def frame(run):
            t, training = run.reached(bounds_t.value), run.errors["Training"]
            tight, loose = error_bounds(run.epsilon)
            smooth = {"Test": run.errors["Test"], "∏ 2√(ε(1 − ε))": tight, "exp(−2Σγ²)": loose}
            jagged = round_pictures.staircase(np.arange(1, run.rounds + 1), {"Training": training})
            return Frame(
                f"One stump gets {run.error('Test', 1):.0%} of new points wrong. After round {t:,} "
                f"the training error is **{training[t - 1]:.1%}**, under a bound of "
                f"{scientific(100 * tight[t - 1])}%. {verdicts.way_to_zero(training)} "
                "Only the bounds fall in every round.",
                errors=viz.stack(jagged, round_pictures.thinned(smooth)),
                epsilon=round_pictures.thinned(
                    {"A stump (later, only some are drawn)": run.epsilon}
                ),
                half={"y": 0.5},
                now={"x": bounds_t.value},
            )

        stump = DecisionTreeClassifier(max_depth=1, criterion=bounds_rule.value)
        model = AdaBoostClassifier(stump, n_estimators=2000)
        return Follow(frame, experiments.on_circle(model, bounds_seed.value))

    return


@app.cell(hide_code=True)
def margins_text():
    mo.md(r"""
    The derivation chose stumps with the least weighted error, so this lesson uses those. By default,
    `AdaBoostClassifier` chooses stumps by Gini impurity, as scikit-learn does. Its
    `estimator_weights_` are $2\alpha$, as in some books. Doubling every $\alpha$ changes no prediction.

    ## What is left to learn at zero error?

    The loss is never zero, so AdaBoost continues. It now changes how *clearly* each point wins its
    vote. A point's **margin** is $-1$ if every stump gets it wrong, and $+1$ if every stump gets it
    right:

    <!-- formula: Margin of a vote | 加权投票的间隔 -->
    $$
    \text{margin}_i = \frac{y_i F(x_i)}{\sum_t \alpha_t}
    $$

    Later rounds tend to raise the smallest margins, and to lower many of the others. This is the
    usual explanation of why AdaBoost overfits slowly. [Support vector machines](svm.py) also make
    the smallest margin large. But the test error does not always continue to fall: try several samples.
    """)


@app.cell
def margins_figure(page):
    margins_t = page.slider(
        "margins_t", "Round, t", [k for k in stops(2000) if k >= 30], 2000, show="{:,}", fps=12
    )
    margins_seed = page.seed("margins_seed")
    _perfect = viz.rule("perfect", "x", "First zero error", viz.GREEN, dashed=False)
    margins = page.figure(
        "margins",
        [
            Panel(
                viz.lines(
                    "spread",
                    {"After round t": viz.BLUE, "At first zero error": viz.GREEN},
                    interpolate="step-after",
                ),
                viz.rule("boundary", "x", "Tie", viz.FAINT, dashed=False),
                x=Axis("Margin", (-0.15, 0.5)),
                y=Axis("Points with at most this margin", (0, 1), format=".0%"),
                title="All 300 margins",
                aspect=1.1,
            ),
            round_pictures.over_rounds(
                viz.lines("least", {"Smallest margin": viz.BLUE}),
                _perfect,
                first=30,
                last=2000,
                y=Axis("Margin", (-0.15, 0.1)),
                title="The smallest, from round 30",
                drag="margins_t",
                aspect=1.1,
            ),
            round_pictures.over_rounds(
                viz.lines("errors", {"Test": viz.TEST}, pin=True),
                _perfect,
                first=30,
                last=2000,
                y=Axis("Error", (0, 0.16), format=".0%"),
                title="On new points",
                drag="margins_t",
                aspect=1.1,
            ),
        ],
        controls=[margins_t, margins_seed],
        description="The distribution of margins, the smallest margin by round, and the test error by round.",
        source=[experiments.margins],
    )
    margins
    return margins, margins_seed, margins_t


@app.cell
def margins_draw(margins, margins_seed, margins_t):
    @margins.live
    def _():
        def frame(run):
            t = run.reached(margins_t.value) if run.model else run.rounds
            perfect = experiments.first_perfect_round(run.errors["Training"]) if run.model else None
            smallest, then = experiments.sorted_margins(run, t)[0], ""
            if perfect:
                at_zero = scientific(experiments.sorted_margins(run, perfect)[0])
                then = f"; at the first zero error, in round {perfect}, it is {at_zero}"
            best_t, best = run.best("Test")
            return Frame(
                f"After round {t:,} the smallest margin is **{signed(smallest, 3)}**{then}. The "
                f"test error is **{run.error('Test', t):.1%}**, against a best of {best:.1%} in "
                f"round {best_t:,}.",
                boundary={"x": 0},
                errors=round_pictures.thinned({"Test": run.errors["Test"]}, first=30),
                now={"x": margins_t.value},
                **pictures.margins(run, t, perfect),
            )

        model = AdaBoostClassifier(STUMP, n_estimators=2000)
        return Follow(frame, experiments.on_circle(model, margins_seed.value))

    return


@app.cell(hide_code=True)
def noise_text():
    mo.md(r"""
    ## When some labels are wrong

    AdaBoost treats a difficult point and a mislabelled point in the same way. It raises the weight
    of both, until the vote fits them. The figure compares it with stumps that are boosted with
    [the logistic loss](classification.py#margins), $\log(1 + e^{-yF})$. The slope of that loss is
    always between $-1$ and 0, so one point's effect is limited. That model also multiplies each step
    by a factor $\nu$, as [the next lesson](boosting.py#shrinkage) explains.

    The logistic loss does not solve the problem. After 2,000 rounds at $\nu = 0.1$, its test error is
    usually lower. But that is mostly because its steps are smaller. Set $\nu$ to 1, and it overfits
    about as much as AdaBoost. With noisy labels, stop either model early.
    """)


@app.cell
def noise_figure(page):
    noise_t = page.slider("noise_t", "Round, t", stops(2000), 2000, show="{:,}", fps=12)
    noise_share = page.slider(
        "noise_share", "Labels flipped", steps(0, 0.25, 0.05), 0.1, show="{:.0%}"
    )
    noise_nu = page.slider("noise_nu", "Logistic model's step, ν", [0.03, 0.1, 0.3, 1], 0.1)
    noise_seed = page.seed("noise_seed")
    _losses = {"AdaBoost": viz.PURPLE, "Logistic loss": viz.GREEN}
    _planes = [
        viz.plane(
            viz.image(f"{name}_surface", viz.SHADING),
            viz.points(f"{name}_points"),
            viz.dots(f"{name}_flipped", {"Flipped": viz.INK}, shape="ring", strokeWidth=1),
            pictures.SMALLEST_AREA,
            title=f"{title}: area is weight",
        )
        for name, title in [("ada", "AdaBoost"), ("logistic", "Logistic loss")]
    ]
    _errors = round_pictures.over_rounds(
        viz.lines("errors", _losses, pin=True),
        last=2000,
        y=Axis(
            "Test error",
            (0.1, 0.6),
            log=True,
            format=".0%",
            ticks=[0.03, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5],
            name="error_axis",
        ),
        title="On new points, as noisy as these",
        drag="noise_t",
        aspect=1.3,
    )
    _held = round_pictures.over_rounds(
        viz.lines("held", _losses),
        last=2000,
        y=Axis("Share", (0, 0.6), format=".0%"),
        title="Weight on the flipped points",
        drag="noise_t",
        aspect=6,
        heights=(110, 110),
    )
    noise = page.figure(
        "noise",
        [*_planes, _errors],
        _held,
        controls=[noise_t, noise_share, noise_nu, noise_seed],
        description=(
            "AdaBoost and logistic boosting on noisy labels: their predictions, "
            "test errors, and the weight on the flipped points."
        ),
        source=[experiments.exponential_weights, experiments.logistic_weights],
        sklearn="""
            from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier

            AdaBoostClassifier(n_estimators=2000).fit(X, y)  # with Gini stumps
            GradientBoostingClassifier(n_estimators=2000, max_depth=1, learning_rate=0.1).fit(X, y)
        """,
    )
    noise
    return noise, noise_nu, noise_seed, noise_share, noise_t


@app.cell
def noise_draw(noise, noise_nu, noise_seed, noise_share, noise_t):
    @noise.live
    def _():
        t, flips = noise_t.value, noise_share.value

        def frame(ada, logistic):
            train = ada.samples["Training"]
            y = experiments.signs(train)
            w_ada = experiments.exponential_weights(y * ada.scores("Training", t))
            w_logistic = experiments.logistic_weights(y * logistic.scores("Training", t))
            on_flipped = (
                f" The flipped {flips:.0%} of the points have **{w_ada @ train.flipped:.0%}** of "
                f"AdaBoost's weight, and {w_logistic @ train.flipped:.0%} of the logistic model's."
            )
            best_t, best = ada.best("Test")
            errors = {"AdaBoost": ada.errors["Test"], "Logistic loss": logistic.errors["Test"]}
            return Frame(
                f"AdaBoost's test error is least in round {best_t:,}, at {best:.1%}. After round "
                f"{t:,} it is **{ada.error('Test', t):.1%}**, against "
                f"**{logistic.error('Test', t):.1%}** with logistic loss.{on_flipped if flips else ''}",
                errors=round_pictures.thinned(errors),
                error_axis=Axis("Test error", (0.02 + flips, 0.56)),
                held=pictures.weight_on_flipped(ada, logistic),
                now={"x": t},
                **pictures.weighted_plane("ada", ada, t, w_ada)
                | pictures.weighted_plane("logistic", logistic, t, w_logistic),
            )

        models = [
            AdaBoostClassifier(STUMP, n_estimators=2000),
            GradientBoostingClassifier(
                n_estimators=2000, max_depth=1, learning_rate=noise_nu.value
            ),
        ]
        return Follow(frame, *(experiments.on_circle(m, noise_seed.value, flips) for m in models))

    return


@app.cell(hide_code=True)
def parts_text():
    mo.md(r"""
    ## Going further

    ### Why stumps are enough for a circle

    Each stump uses one feature. Add up the stumps on $x_1$, and then those on $x_2$. This shows that
    the vote is **additive**: $F = f_1(x_1) + f_2(x_2)$. A circle is additive too. Measured from its
    centre, the inside is where $c - x_1^2 - x_2^2 > 0$, for a constant $c$.

    The quadrants are not additive, because the effect of $x_1$ depends on $x_2$. No sum of stumps
    can represent that. Rotate the quadrants by 45°, and stumps can learn them.
    """)


@app.cell
def parts_figure(page):
    parts_t = page.slider("parts_t", "Round, t", stops(200), 200, fps=8)
    parts_data = DataPicker(page, "parts", shape="circle", shapes=SHAPES, noise=0)
    _shape, _n, _noise, _angle, *_rest = parts_data.controls
    parts = page.figure(
        "parts",
        [
            viz.plane(
                *viz.classifier_layers(size=22), title="The vote", gestures=[parts_data.gesture]
            ),
            Panel(
                viz.lines("functions", {"f₁(x₁)": viz.PURPLE, "f₂(x₂)": viz.GREEN}),
                x=Axis("x₁ or x₂", name="either"),
                y=Axis("Contribution to F", name="height"),
                title="Its two parts",
                aspect=1.6,
            ),
        ],
        controls=[parts_t, _shape, _angle],
        more=[_n, _noise, _rest],
        description="A vote of stumps, beside the function of each feature that it is the sum of.",
        source=[experiments.additive_parts],
    )
    parts
    return parts, parts_data, parts_t


@app.cell
def fit_parts(parts, parts_data):
    with parts.showing_errors():
        experiments.require_a_useful_stump(parts_data.dataset)
        parts_ada = AdaBoostClassifier(STUMP, n_estimators=200).fit(*parts_data.dataset)
    return (parts_ada,)


@app.cell
def parts_draw(parts, parts_ada, parts_data, parts_t):
    @parts.live
    def _():
        ada, train = parts_ada, parts_data.dataset
        test = None if parts_data.is_drawn else parts_data.held_out()
        t, (xs, ys) = min(parts_t.value, ada.n_estimators_), viz.grid(train.bounds)
        f1, f2 = experiments.additive_parts(ada.paint_scores(xs, ys, t)[..., 0])
        last = experiments.additive_parts(ada.paint_scores(xs, ys)[..., 0])
        reach = np.ceil(1.05 * np.abs([f1, f2, *last]).max() + 0.01)
        infinite = f" Its α is infinite, and is drawn as {ada.alphas_[t - 1]:g}."
        return Frame(
            f"After round {t}, the sign of f₁ + f₂ gets {verdicts.vote_accuracy(ada, t, train, test)}."
            f"{verdicts.early_end(ada, t)}{'' if ada.estimator_errors_[t - 1] else infinite}",
            available={"parts_t": up_to(stops(200), ada.n_estimators_)},
            surface=viz.shading(paint(ada, xs, ys, t), train),
            functions=viz.stack(
                round_pictures.staircase(xs, {"f₁(x₁)": f1}),
                round_pictures.staircase(ys, {"f₂(x₂)": f2}),
            ),
            either=Axis("x₁ or x₂", (train.bounds.min(), train.bounds.max())),
            height=Axis("Contribution to F", (-reach, reach)),
            **viz.scatter(train),
            **viz.true_boundary(train),
        )

    return


@app.cell(hide_code=True)
def odds_text():
    mo.md(r"""
    ### The score is half the log-odds

    Suppose that a point at $x$ is in class 1 with probability $P$. Its **log-odds** are
    $\log\frac{P}{1-P}$. The score with the least expected loss is half of that. So a score gives a
    probability, through [the sigmoid](classification.py#opening) $\sigma$:

    <!-- formula: Probability from AdaBoost's score | 由 AdaBoost 得分得到概率 -->
    $$
    P = \sigma(2F) = \frac{1}{1 + e^{-2F}}
    $$
    """)


@app.cell(hide_code=True)
def odds_derivation():
    derive(
        "The best score is half the log-odds",
        "The label $y$ is $+1$ with probability $P$, and $-1$ with probability $1 - P$. We look "
        "for $F^*$, the score with the least expected loss.",
        (
            r"\mathbb{E}\big[e^{-yF}\big] = P e^{-F} + (1-P)\,e^{F}",
            "Multiply the loss for each label by its probability.",
        ),
        (
            r"\frac{d}{dF} \mathbb{E}\big[e^{-yF}\big] = -P e^{-F} + (1-P)\,e^{F}",
            "Differentiate. The loss is convex, so a zero slope gives its minimum.",
        ),
        (r"e^{2F^*} = \frac P{1-P}", "Set the slope to zero, and multiply by $e^{F^*}/(1-P)$."),
        (r"F^* = \frac12 \log\frac P{1-P}", "Take the logarithm, and divide by 2."),
        (r"e^{-2F^*} = \frac1P - 1", "To find $P$, take the reciprocal of both sides of line 3."),
        (r"P = \frac1{1 + e^{-2F^*}}", "Add 1, and take the reciprocal again."),
    )


@app.cell(hide_code=True)
def estimate_text():
    mo.md(r"""
    To check this, we draw labels with a probability that we know. With 2,000 points and about 30
    rounds, the estimate is good. With 50 points and 200 rounds, it is too close to 0 and 1. For two
    classes, the library's `predict_proba` is $\sigma(2F)$. scikit-learn uses a different formula.
    """)


@app.cell
def odds_figure(page):
    odds_t = page.slider("odds_t", "Round, t", stops(200), 30, fps=8)
    odds_n = page.slider("odds_n", "Points, n", [50, 100, 200, 500, 1000, 2000], 2000, show="{:,}")
    odds_seed = page.seed("odds_seed")
    odds = page.figure(
        "odds",
        [
            Panel(
                viz.lines("scores", {"Half the true log-odds": viz.INK, "F": viz.PURPLE}),
                x=Axis("x", (0, 1)),
                y=Axis("Score", (-3, 3), name="score_axis"),
                title="The score",
            ),
            Panel(
                viz.points(size=16),
                viz.lines(
                    "chances",
                    {"True P": viz.INK, "σ(2F)": viz.PURPLE, "σ(F)": viz.GOLD},
                    dashed=["σ(F)"],
                ),
                x=Axis("x", (0, 1)),
                y=Axis("P(class 1)", (-0.05, 1.05)),
                title="The probability, and up to 200 labels",
            ),
        ],
        controls=[odds_t, odds_n, odds_seed],
        description=(
            "AdaBoost's score against half the true log-odds, and its "
            "probability against the true one."
        ),
        source=[experiments.half_log_odds, experiments.probability],
    )
    odds
    return odds, odds_n, odds_seed, odds_t


@app.cell
def fit_odds(odds, odds_n, odds_seed):
    with odds.showing_errors():
        coin_flips = experiments.coin_flips(odds_n.value, odds_seed.value)
        odds_ada = AdaBoostClassifier(STUMP, n_estimators=200).fit(*coin_flips)
    return coin_flips, odds_ada


@app.cell
def odds_draw(coin_flips, odds, odds_ada, odds_t):
    @odds.live
    def _():
        (X, y), x, few = coin_flips, np.linspace(0, 1, 300), np.linspace(0, 1, 61)
        staged, truth = odds_ada.staged_scores(x[:, None]), coin_flips.truth(x[:, None])
        F, reach = staged[: odds_t.value][-1], max(2, np.ceil(np.abs(staged).max()))
        guesses = {"σ(2F)": experiments.probability(F), "σ(F)": experiments.probability(F / 2)}
        doubled, plain = (round(np.abs(p - truth).mean(), 3) for p in guesses.values())
        overfitted = (
            " Here F has overfitted so far that halving it helps." if plain < doubled else ""
        )
        return Frame(
            f"On average σ(2F) is **{doubled:.3f}** from the true probability. "
            f"Without the 2, σ(F) is **{plain:.3f}** from it.{overfitted}",
            available={"odds_t": up_to(stops(200), odds_ada.n_estimators_)},
            scores=viz.stack(
                viz.curves(few, {"Half the true log-odds": experiments.half_log_odds(few)}),
                round_pictures.staircase(x, {"F": F}),
            ),
            score_axis=Axis("Score", (-reach, reach)),
            chances=viz.stack(
                viz.curves(few, {"True P": coin_flips.truth(few[:, None])}),
                round_pictures.staircase(x, guesses),
            ),
            points={"x": X[:200, 0], "y": y[:200], "label": y[:200]},
            classes=viz.class_key(coin_flips.class_names),
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - AdaBoost adds one weak learner at a time. Earlier mistakes get more weight in the next fit.
    - The weights and $\alpha$ both come from one loss, $e^{-yF}$.
    - A bound on the training error falls in every round. The error itself can rise in a round.
    - After the training error is zero, the smallest margins still tend to grow. But the test error
      can rise, especially with wrong labels.
    - A vote of stumps is additive, and its score estimates half the log-odds.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                r"Ten points have equal weights, and a stump gets two of them wrong. "
                r"What is its weight in the vote, $\alpha$?",
                learner_weight(0.2),
                r"$\varepsilon = 0.2$, so $\alpha = \frac12\log(0.8/0.2) = \log 2 = 0.693$.",
                within=0.01,
                name="stump_weight",
            ),
            number_question(
                "After that round, what is the weight of one of the two mistakes?",
                reweight(np.full(10, 0.1), np.arange(10) < 2, learner_weight(0.2))[0],
                "The mistakes double to 0.2 and the rest halve to 0.05. The total "
                "is 0.8, so each mistake gets **0.25**. Together they have half of "
                "the weight, as in every round.",
                name="mistake_weight",
            ),
            number_question(
                "A point's score is $F = 1$. What probability of class 1 does that give?",
                experiments.probability(np.array(1.0)),
                r"$\sigma(2) = 1/(1 + e^{-2}) = 0.88$.",
                within=0.01,
                name="score_of_one",
            ),
            choice_question(
                "The training error has just reached zero. What do further rounds do?",
                {
                    "Nothing: there are no mistakes to reweight.": (
                        "The weights follow each stump's mistakes, not the vote's. "
                        "Each stump still makes many."
                    ),
                    "They keep lowering the loss.": (
                        "Every round multiplies the exponential loss by less than 1."
                    ),
                    "They keep lowering the test error.": (
                        "It may fall, but it can also rise, even with correct labels."
                    ),
                },
                "They keep lowering the loss.",
                name="after_zero_error",
            ),
            derivation(
                "**Show** that after the weights are updated, the last stump has a weighted error of "
                "exactly ½.",
                r"""
                Its mistakes had the total weight $\varepsilon$. Each one is multiplied by $e^{\alpha}/Z$. With
                $e^{\alpha} = \sqrt{(1-\varepsilon)/\varepsilon}$ and $Z = 2\sqrt{\varepsilon(1-\varepsilon)}$,
                their new total is

                $$
                \frac{\varepsilon\,e^{\alpha}}Z = \frac{\sqrt{\varepsilon(1-\varepsilon)}}{2\sqrt{\varepsilon(1-\varepsilon)}} = \frac12
                $$

                This gives a quick way to work by hand. Divide the weight of each mistake by $2\varepsilon$,
                and each other weight by $2(1-\varepsilon)$.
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
def misconceptions(bounds, noise, parts):
    mo.vstack(
        [
            misconception(
                "Boosting cannot overfit.",
                "Flip a tenth of the labels, and those points get more weight. "
                "The test error falls at first, and then slowly rises.",
                noise,
            ),
            misconception(
                "Every round lowers the training error.",
                "Every round lowers the exponential loss. The number of "
                "mistakes can go up or down.",
                bounds,
                bounds_t=10,
            ),
            misconception(
                "Enough stumps can learn any boundary.",
                "A vote of stumps is additive. On the quadrants it fits some training "
                "points, and is only about as good as a guess on new ones.",
                parts,
                parts_shape="quadrants",
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Freund and Schapire, *A Decision-Theoretic Generalization of On-Line Learning and an
      Application to Boosting* (1997).
    - Schapire, Freund, Bartlett and Lee, *Boosting the Margin* (1998).
    - Friedman, Hastie and Tibshirani, *Additive Logistic Regression: a Statistical View of
      Boosting* (2000).
    - Long and Servedio, *Random Classification Noise Defeats All Convex Potential Boosters* (2010).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
