import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Gradient boosting")

with app.setup:
    from functools import partial

    import marimo as mo
    import numpy as np

    from mllib import GradientBoostingClassifier, GradientBoostingRegressor, viz
    from mllib.course.boosting import experiments, pictures, practice
    from mllib.course.common import round_pictures, variance
    from mllib.course.common.rounds import TEST_SEED, history, require_both_classes, sample, stops
    from mllib.course.common.sentences import accuracies, moves
    from mllib.ensembles.gradient_boosting import gradient_round
    from mllib.ensembles.losses import (
        AbsoluteLoss,
        HuberLoss,
        LogisticLoss,
        MultinomialLoss,
        SquaredLoss,
    )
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
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import scientific, signed

    SHAPES = ["spirals", "moons", "wave", "circle", "quadrants", "diagonal", "pocket"]
    LOSSES = {"Squared": "squared_error", "Absolute": "absolute_error", "Huber": "huber"}
    NUS = [0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1]
    VIEWS = {"each tree": "each", "the sum so far": "sum"}
    OTHER_NUS = ["ν = 1", "ν = 0.3", "ν = 0.1", "ν = 0.03"]
    OTHER_DEPTHS = ["depth 1", "depth 2", "depth 3", "depth 6"]
    TEST_ERROR = Axis("Mean squared error", (2, 32), log=True)


@app.cell
def heading():
    page = Page(
        "boosting",
        "Each small tree learns only what the earlier trees got wrong. How good can their sum be?",
        title="Gradient boosting",
        part="Trees and ensembles",
        summary="Lower any loss, one small tree at a time.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    t = page.slider("t", "Round, t", range(1, 37), 20, fps=4)
    nu = page.slider("nu", "Shrinkage, ν", NUS, 0.3)
    depth = page.slider("depth", "Depth", range(1, 7), 4)
    tiles_show = page.menu("tiles_show", "Thumbnails show", VIEWS, "each")
    data = DataPicker(page, shape="spirals", shapes=SHAPES)
    opening = page.figure(
        "opening",
        [
            viz.plane(
                viz.image(
                    "tree",
                    viz.Key("Tree: from ≤ −2 to ≥ 2", viz.BLUE, "ramp", to=viz.ORANGE),
                ),
                viz.points("residuals"),
                title="{tree_title}",
            ),
            *round_pictures.sum_panels("t", data.gesture),
        ],
        controls=[t, nu, depth, tiles_show],
        more=[data.controls],
        description=(
            "One round's tree over points sized by their residuals, the sum of all "
            "trees so far, and thumbnails of twelve rounds."
        ),
        source=[gradient_round, LogisticLoss.residual],
        sklearn="""
            from sklearn.ensemble import GradientBoostingClassifier

            model = GradientBoostingClassifier(n_estimators=36, learning_rate=0.3, max_depth=4)
            list(model.fit(X, y).staged_predict_proba(X))
        """,
    )
    opening
    return data, depth, nu, opening, t, tiles_show


@app.cell
def fit_model(data, depth, nu, opening):
    with opening.showing_errors():
        require_both_classes(data.dataset)
        model = GradientBoostingClassifier(
            n_estimators=36, learning_rate=nu.value, max_depth=depth.value
        ).fit(*data.dataset)
    return (model,)


@app.cell
def opening_draw(data, model, opening, t, tiles_show):
    @opening.live
    def _():
        train, now = data.dataset, t.value
        r = model.staged_residuals(*train, now - 1, now)[0]
        training = 1 - model.staged_error(*train)
        scores = training if data.is_drawn else 1 - model.staged_error(*data.held_out())
        right = accuracies(training[now - 1], None if data.is_drawn else scores[now - 1])
        captions = [f"{score:.0%}" for score in scores]
        each_tree = partial(pictures.tree_pixels, nu=model.learning_rate)
        step_pixels = each_tree if tiles_show.value == "each" else None
        return Frame(
            f"Tree {now} is fitted to residuals whose mean size is "
            f"**{scientific(np.abs(r).mean())}**. With it the model gets {right}. "
            f"Each thumbnail gives its round's {'training' if data.is_drawn else 'test'} accuracy.",
            tree_title=f"Tree {now}: size shows residual",
            title=f"The sum after round {now}",
            **pictures.tree(model, train, now, r),
            **round_pictures.sum_entries(model, train, now, captions, step_pixels),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "work one round of gradient boosting by hand",
            "derive the pseudo-residuals of a loss, and the value of a leaf",
            "choose the shrinkage, the depth and the number of rounds",
        ],
        needs=[
            "[regression trees](trees.py#regression)",
            "[gradient descent](regression.py#descent)",
            "[logistic regression](classification.py#opening), for the parts on classes",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    A [forest](forests.py#opening) grows each tree separately. **Gradient boosting** grows them one
    after another, as [AdaBoost](adaboost.py#opening) does. It starts with a constant prediction, and
    finds each point's **residual**: the part of its target that is not yet predicted. It fits a small
    tree to the residuals, adds a fraction of that tree to the model, and repeats.

    Move the round back to 1, and press play. The points get smaller as their residuals fall.

    - **Hypothesis.** A constant plus a sum of small trees, $F(x) = F_0 + \nu \sum_t h_t(x)$. The
      fraction $\nu$ is the **shrinkage**, or learning rate. For two classes, $F$ is the log-odds of
      class 1. The residual is then the label, 0 or 1, minus the probability of class 1.
    - **Loss.** Any $L(y, F)$ that has a slope, such as squared, absolute or logistic loss.
    - **Optimiser.** Gradient descent, in which every step is a tree.

    ## One round by hand

    Regression is the simplest case. Here are six points, and the trees are **stumps**, with one
    split each. $F_0$ is the mean of $y$. In round $t$, the residual is $y - F_{t-1}(x)$. Each leaf of
    the new tree $h_t$ predicts [the mean](trees.py#regression) of its residuals, and

    <!-- formula: Gradient boosting update | 梯度提升的更新公式 -->
    $$
    F_t(x) = F_{t-1}(x) + \nu\,h_t(x)
    $$

    Check a row of the table (its point has a ring), then step forward. You can also drag the points.
    """)


@app.cell
def hand_figure(page):
    hand_t = page.slider("hand_t", "Round, t", range(1, 21), 1, fps=1.5)
    hand_nu = page.slider("hand_nu", "Shrinkage, ν", steps(0.1, 1, 0.1), 0.5)
    hand_row = page.slider("hand_row", "Row to check", range(1, 7), 6)
    hand_edits = page.points("hand_edits")
    hand = page.figure(
        "hand",
        [
            Panel(
                viz.segments("gaps", {"Residual": viz.PURPLE}),
                viz.lines("fits", {"Old F": viz.GREY, "New F": viz.BLUE}, dashed=["Old F"]),
                viz.dots("points", {"Data": viz.INK}, size=90),
                viz.dots("row", {"This row": viz.GOLD}, shape="ring", size=330),
                x=Axis("x", (0.5, 6.5), format="d"),
                y=Axis("y", (0, 6)),
                title="The model",
                aspect=1.1,
                gestures=[viz.Edit("hand_edits")],
            ),
            Panel(
                viz.segments("stems", {"": viz.PURPLE}),
                viz.lines("stump", {"Tree, h": viz.GREEN}),
                viz.dots("residuals", {"Residual": viz.PURPLE}),
                x=Axis("x", (0.5, 6.5), format="d"),
                y=Axis("y − old F", (-3, 3), name="residual_axis"),
                title="The residuals",
                aspect=1.1,
            ),
            viz.Listing("table", "This round", height=230, aspect=1.5),
        ],
        controls=[hand_t, hand_nu, hand_row, hand_edits],
        description=(
            "Six points with the model before and after a round, the tree fitted to "
            "their residuals, and the same numbers as a table."
        ),
        source=[gradient_round, SquaredLoss.residual, SquaredLoss.leaf_values],
        sklearn="""
            from sklearn.ensemble import GradientBoostingRegressor

            X, y = [[1], [2], [3], [4], [5], [6]], [0.4, 0.6, 1.4, 0.8, 4.0, 4.8]
            model = GradientBoostingRegressor(n_estimators=1, learning_rate=0.5, max_depth=1)
            model.fit(X, y).predict(X)
        """,
    )
    hand
    return hand, hand_edits, hand_nu, hand_row, hand_t


@app.cell
def fit_hand(hand, hand_edits, hand_nu):
    with hand.showing_errors():
        six_points = hand_edits.value.move(experiments.SIX_POINTS)
        hand_model = GradientBoostingRegressor(
            n_estimators=20, learning_rate=hand_nu.value, max_depth=1
        ).fit(six_points[:, :1], six_points[:, 1])
    return hand_model, six_points


@app.cell
def hand_draw(hand, hand_edits, hand_model, hand_row, hand_t, six_points):
    @hand.live
    def _():
        (x, y), along = six_points.T, np.linspace(0.5, 6.5, 600)
        t, nu, i = hand_t.value, hand_model.learning_rate, hand_row.value - 1
        old, new = experiments.before_and_after(hand_model, x[:, None], t)
        before, after = experiments.before_and_after(hand_model, along[:, None], t)
        h, reach = (new - old) / nu, max(3, np.ceil(np.abs(y - y.mean()).max()))
        columns = {"x": x, "y": y, "Old F": old, "Residual": y - old, "h(x)": h, "New F": new}
        equals = "=" if t == 1 and not hand_edits.value else "≈"
        step = f"{'−' if round(h[i], 2) < 0 else '+'} {nu:g} × {abs(h[i]):.2f}"
        mse = moves(np.mean((y - old) ** 2), np.mean((y - new) ** 2), 3)
        return Frame(
            f"At x = {x[i]:.3g} the old model predicts {signed(old[i])}, and the tree predicts {signed(h[i])}. "
            f"The new prediction is **{signed(old[i])} {step} {equals} {signed(new[i])}**. "
            f"The mean squared error {mse}.",
            points={"x": x, "y": y},
            row={"x": x[i], "y": y[i]},
            gaps=pictures.stems(x, old, y),
            fits=round_pictures.staircase(along, {"Old F": before, "New F": after}),
            stems=pictures.stems(x, 0, y - old),
            residuals={"x": x, "y": y - old},
            residual_axis=Axis("y − old F", (-reach, reach)),
            stump=round_pictures.staircase(along, {"Tree, h": (after - before) / nu}),
            table={name: column.round(2) + 0.0 for name, column in columns.items()}
            | {"lit": np.arange(len(x)) == i},
        )

    return


@app.cell(hide_code=True)
def descent_text():
    mo.md(r"""
    ## Why “gradient”?

    Treat the prediction at each training point as a separate parameter. Gradient descent would move
    it along the negative gradient of the loss. That is the point's **pseudo-residual**:

    <!-- formula: Pseudo-residual | 伪残差 -->
    $$
    r_i = -\frac{\partial L(y_i, F)}{\partial F}\,\bigg|_{F = F_{t-1}(x_i)}
    $$

    For squared loss, it is the ordinary residual $y - F$. For **absolute loss**, it is only the sign
    of the residual. **Huber loss** is squared for errors up to a size $\delta$, and grows in a straight
    line after that. So its pseudo-residual is clipped: it stays between $-\delta$ and $\delta$.
    """)


@app.cell(hide_code=True)
def residual_derivation():
    derive(
        "The pseudo-residuals of three losses",
        "Take one point, with the target $y$ and the prediction $F$. Let $u = y - F$ be its "
        "residual.",
        (r"\frac{\partial u}{\partial F} = -1", "The target $y$ is a constant."),
        (
            r"-\frac{\partial}{\partial F} \frac{u^2}2 = -u\, \frac{\partial u}{\partial F} = u",
            "This is squared loss. Use the chain rule.",
        ),
        (
            r"-\frac{\partial |u|}{\partial F} = -\operatorname{sign}(u)\, \frac{\partial u}{\partial F} = "
            r"\operatorname{sign}(u)",
            "This is absolute loss. The slope of $|u|$ is $+1$ for $u > 0$, and $-1$ for $u < 0$. At "
            "0 we use 0.",
        ),
        (
            r"-\frac{\partial}{\partial F} \delta\,\Big(|u| - \frac\delta2\Big) = \delta \operatorname{sign}(u)",
            r"This is Huber loss where $|u| > \delta$. For smaller errors it is squared loss, and "
            "line 2 applies.",
        ),
    )


@app.cell(hide_code=True)
def tree_text():
    mo.md(r"""
    But a step at the training points does not tell us what to predict at a new $x$. So we fit a
    regression tree to the $r_i$, and add that tree. This is gradient descent in the space of functions.
    """)


@app.cell(hide_code=True)
def downhill_derivation():
    derive(
        "A small step along the tree lowers the loss",
        "Write $F_i$ for the prediction at point $i$, and $h_i$ for the tree's value there. Leaf "
        "$k$ has the set of points $R_k$. Its value $c_k$ is the mean of their $N_k$ "
        "pseudo-residuals.",
        (
            r"\sum_i \big(L(y_i, F_i + \nu h_i) - L(y_i, F_i)\big)",
            r"This is the change in the loss when we add $\nu$ times the tree.",
        ),
        (
            r"\approx -\nu \sum_i r_i h_i",
            r"For a small $\nu$, each term is the slope, $-r_i$, times the step, $\nu h_i$.",
        ),
        (
            r"= -\nu \sum_k c_k \sum_{i \in R_k} r_i",
            "Group the points by leaf. All the points in leaf $k$ have $h_i = c_k$.",
        ),
        (r"= -\nu \sum_k N_k\, c_k^2", "The inner sum is $N_k c_k$, because $c_k$ is the mean."),
        (
            r"\le 0",
            "A square is never negative. So the loss falls, unless every leaf's value is 0.",
        ),
    )


@app.cell(hide_code=True)
def refit_text():
    mo.md(r"""
    In practice, the $r_i$ choose only the splits. Each leaf then gets the value that minimises the
    real loss of its points. For squared loss, that is the mean of $y - F$. For absolute loss, it is
    the median.
    """)


@app.cell
def descent_figure(page):
    descent_t = page.slider("descent_t", "Round, t", range(1, 49), 3, fps=3)
    descent_loss = page.menu("descent_loss", "Loss", LOSSES, "squared_error")
    descent_nu = page.slider("descent_nu", "Shrinkage, ν", NUS, 0.3)
    descent_depth = page.slider("descent_depth", "Depth", range(1, 5), 2)
    descent_show = page.menu("descent_show", "Thumbnails show", VIEWS, "each")
    descent_seed = page.seed("descent_seed")
    _size = {"x": Axis("x", (0, 1)), "aspect": 1.8, "heights": (190, 240)}
    descent = page.figure(
        "descent",
        [
            Panel(
                viz.dots("points", {"Data": viz.GREY}, size=30),
                viz.lines(
                    "fits",
                    {"Truth": viz.INK, "Old F": viz.FAINT, "New F": viz.BLUE},
                    dashed=["Truth"],
                ),
                y=Axis("y", (-2.1, 2.1)),
                title="The sum so far",
                **_size,
            ),
            Panel(
                viz.segments("stems", {"": viz.PURPLE}, opacity=0.3),
                viz.dots("residuals", {"Pseudo-residual, r": viz.PURPLE}, size=30),
                viz.lines("tree", {"Tree, h": viz.GREEN}),
                y=Axis("Step", (-2.1, 2.1)),
                title="Pseudo-residuals, and their tree",
                **_size,
            ),
        ],
        pictures.strip("descent_t", "{strip_title}"),
        controls=[descent_t, descent_loss, descent_nu, descent_depth],
        more=[descent_show, descent_seed],
        description=(
            "A boosted fit to a noisy sine, the pseudo-residuals with the tree fitted to "
            "them, and thumbnails of the trees that add up to the fit."
        ),
        source=[gradient_round, SquaredLoss.residual, AbsoluteLoss.residual, HuberLoss.residual],
        sklearn="""
            from sklearn.ensemble import GradientBoostingRegressor

            # The other losses are loss="absolute_error", and loss="huber" with alpha=0.7.
            GradientBoostingRegressor(n_estimators=48, learning_rate=0.3, max_depth=2).fit(X, y)
        """,
    )
    descent
    return (
        descent,
        descent_depth,
        descent_loss,
        descent_nu,
        descent_seed,
        descent_show,
        descent_t,
    )


@app.cell
def fit_descent(
    descent,
    descent_depth,
    descent_loss,
    descent_nu,
    descent_seed,
):
    with descent.showing_errors():
        sine = sample("sine", 60, 0.3, descent_seed.value)
        sine_model = GradientBoostingRegressor(
            loss=descent_loss.value,
            alpha=0.7,
            n_estimators=48,
            learning_rate=descent_nu.value,
            max_depth=descent_depth.value,
        ).fit(*sine)
    return sine, sine_model


@app.cell
def descent_draw(descent, descent_show, descent_t, sine, sine_model):
    @descent.live
    def _():
        (X, y), model, t, nu = sine, sine_model, descent_t.value, sine_model.learning_rate
        truth, r = experiments.true_sine(), model.staged_residuals(X, y, t - 1, t)[0]
        x, F0 = truth.X[:, 0], model.initial_score_[0]
        F = np.r_[np.full((1, len(x)), F0), model.staged_scores(truth.X)]
        h, shown = np.diff(F, axis=0) / nu, round_pictures.sheet_of(t, 48)
        errors, apart = ((F - truth.y) ** 2).mean(axis=1), descent_show.value == "each"
        small, total = h if apart else F[1:], f"F = {signed(F0)} + {nu:g} × the sum of the trees"
        residuals = {
            "squared_error": "Each pseudo-residual is the point's error, y − F.",
            "absolute_error": "Each pseudo-residual is only a sign, for an error of any size.",
            "huber": f"Pseudo-residuals are clipped at δ = {scientific(np.abs(r).max())}, "
            "chosen in each round so that 70% of the errors are within it.",
        }
        return Frame(
            f"{residuals[model.loss]} With {nu:g} × tree {t} added, the mean squared distance "
            f"from the true curve **{moves(errors[t - 1], errors[t], 3)}**.",
            points={"x": X[:, 0], "y": y},
            fits=viz.stack(
                viz.curves(x[::7], {"Truth": truth.y[::7]}),
                round_pictures.staircase(x, {"Old F": F[t - 1], "New F": F[t]}),
            ),
            stems=pictures.stems(X[:, 0], 0, r),
            residuals={"x": X[:, 0], "y": r},
            tree=round_pictures.staircase(x, {"Tree, h": h[t - 1]}),
            strip_title=f"{total if apart else 'The sum after each round'}: point at one",
            **pictures.strip_entries(small[np.array(shown) - 1], np.abs(small).max(), shown, t),
        )

    return


@app.cell(hide_code=True)
def shrinkage_text():
    mo.md(r"""
    ## Small steps, and when to stop

    With $\nu = 1$, each tree is added in full, including the noise that it has fitted. With a smaller
    $\nu$, the mistakes of one tree matter less. More rounds are needed, but the best test error is
    usually lower. Below $\nu = 0.1$, it improves very little. The data is 300 rows of Friedman's
    function, which has five useful features and five useless ones:

    $$
    \begin{aligned}
    y = {} & 10\sin(\pi x_1x_2) + 20(x_3 - \tfrac12)^2 \\
    & + 10x_4 + 5x_5 + \text{noise}
    \end{aligned}
    $$

    The training error never rises, so it cannot tell us when to stop. **Early stopping** uses the
    error on 200 validation rows. It stops when that error has not improved for a number of rounds,
    called the **patience**. Then it keeps the best round. The test set only checks that choice. If
    we chose the round on the test set, the model would [look better than it is](evaluation.py).
    """)


@app.cell
def shrinkage_figure(page):
    shrinkage_nu = page.slider("shrinkage_nu", "Shrinkage, ν", NUS, 0.1)
    shrinkage_depth = page.slider("shrinkage_depth", "Depth", range(1, 7), 3)
    shrinkage_patience = page.slider(
        "shrinkage_patience", "Patience", [1, 2, 5, 10, 20, 50, 100], 50
    )
    shrinkage_also = page.menu(
        "shrinkage_also",
        "Compare with",
        {"ν = 1": "one", "ν = 1, 0.3, 0.1, 0.03": "four", "three more samples": "luck"},
        "one",
    )
    shrinkage_seed = page.seed("shrinkage_seed")
    shrinkage = page.figure(
        "shrinkage",
        [
            round_pictures.over_rounds(
                viz.lines("errors", {"Training": viz.TRAINING, "Validation": viz.VALIDATION}),
                viz.dots("kept", {"Round kept": viz.INK}, shape="ring", size=160, clip=False),
                viz.rule("stopped", "x", "Stops"),
                last=1000,
                y=Axis("Mean squared error", (0, 32)),
                title="What you can see while fitting",
            ),
            round_pictures.over_rounds(
                viz.band("range", {"Test": viz.TEST}, "{range_label}"),
                pictures.other_runs(OTHER_NUS),
                viz.lines("test", {"This ν": viz.TEST}, pin=True, strokeWidth=2.8),
                viz.dots("judged", {"Round kept": viz.INK}, shape="ring", size=160, clip=False),
                last=1000,
                y=TEST_ERROR,
                title="On the test set",
            ),
        ],
        controls=[shrinkage_nu, shrinkage_depth, shrinkage_patience, shrinkage_also],
        more=[shrinkage_seed],
        description=(
            "Training, validation and test error over 1,000 rounds, with "
            "the round that early stopping keeps."
        ),
        source=[experiments.early_stop],
        sklearn="""
            from sklearn.ensemble import GradientBoostingRegressor

            # It holds out a tenth of X for validation, and keeps every round that it ran.
            model = GradientBoostingRegressor(n_estimators=1000, learning_rate=0.1, n_iter_no_change=50)
            model.fit(X, y).n_estimators_
        """,
    )
    shrinkage
    return (
        shrinkage,
        shrinkage_also,
        shrinkage_depth,
        shrinkage_nu,
        shrinkage_patience,
        shrinkage_seed,
    )


@app.function
def best_tests(runs):
    """Such as "3.61 at depth 1, 3.50 at depth 3"."""
    return ", ".join(f"{run.best('Test')[1]:.2f} at {name}" for name, run in runs.items())


@app.cell
def shrinkage_draw(
    shrinkage,
    shrinkage_also,
    shrinkage_depth,
    shrinkage_nu,
    shrinkage_patience,
    shrinkage_seed,
):
    @shrinkage.live
    def _():
        nu, seed, also = shrinkage_nu.value, shrinkage_seed.value, shrinkage_also.value
        nus = [
            each
            for each in {"one": [1], "four": [1, 0.3, 0.1, 0.03], "luck": []}[also]
            if each != nu
        ]
        seeds = [seed + 1, seed + 2, seed + 3] if also == "luck" else []

        def boost(nu, seed):
            model = GradientBoostingRegressor(
                n_estimators=1000, learning_rate=nu, max_depth=shrinkage_depth.value
            )
            return history(model, **experiments.friedman_samples(seed))

        def frame(run, *others):
            if seeds:
                tests = [each.errors["Test"] for each in (run, *others)]
                bests = [test.min() for test in tests]
                versus = f" Over four samples it ranges from {min(bests):.2f} to {max(bests):.2f}."
                entries = {"range": pictures.thinned_range({"Test": tests}), "range_label": "Range"}
            else:
                named = {f"ν = {each:g}": other for each, other in zip(nus, others, strict=True)}
                versus = f" Compare {best_tests(named)}." if named else ""
                entries = pictures.other_run_entries(named, OTHER_NUS)

            kept, stopped = experiments.early_stop(
                run.errors["Validation"], shrinkage_patience.value
            )
            stopped_early = stopped - kept == shrinkage_patience.value
            ending = f"stops in round {stopped:,}" if stopped_early else "runs to the end"
            best_t, best = run.best("Test")
            seen = {name: run.errors[name] for name in ("Training", "Validation")}
            return Frame(
                f"At ν = {nu:g}, the fit {ending}. Early stopping keeps **round {kept:,}**, whose "
                f"test error is **{run.error('Test', kept):.2f}**. The lowest test error is "
                f"{best:.2f}, in round {best_t:,}.{versus}",
                errors=round_pictures.thinned(seen, kept, stopped),
                kept={"x": kept, "y": run.error("Validation", kept)},
                stopped={"x": stopped} if stopped_early else None,
                test=round_pictures.thinned({"This ν": run.errors["Test"]}, kept),
                judged={"x": kept, "y": run.error("Test", kept)},
                **entries,
            )

        others = [boost(each, seed) for each in nus] + [boost(nu, each) for each in seeds]
        return Follow(frame, boost(nu, seed), *others)

    return


@app.cell(hide_code=True)
def depth_text():
    mo.md(r"""
    ## Depth is how many features can interact

    Two features have an **interaction** if the effect of one depends on the other. A path through a
    tree of depth $k$ uses at most $k$ features. So a sum of stumps is
    [additive](adaboost.py#parts): it has no interactions. Depth 2 allows pairs, which is enough for
    Friedman's function. Much deeper trees mostly fit noise.

    To measure an interaction, give $x_1$ two values $a$ and $a'$, and give $x_2$ two values $b$ and
    $b'$. Keep the other features fixed. The **mixed difference** is

    $$
    \begin{aligned}
    D = {} & F(a,b) - F(a,b') \\
    & - F(a',b) + F(a',b')
    \end{aligned}
    $$
    """)


@app.cell(hide_code=True)
def additive_derivation():
    derive(
        "An additive model has no mixed difference",
        "Let $F(x_1, x_2) = f(x_1) + g(x_2)$. The other features add only a constant, which we "
        "include in $f$.",
        ("F(a,b) - F(a,b') = g(b) - g(b')", "Both terms contain $f(a)$, so it cancels."),
        (
            "F(a',b) - F(a',b') = g(b) - g(b')",
            "In the same way, $f(a')$ cancels. The effect of $x_2$ does not depend on $x_1$.",
        ),
        (r"D = \big(g(b) - g(b')\big) - \big(g(b) - g(b')\big) = 0", "$D$ is line 1 minus line 2."),
    )


@app.cell(hide_code=True)
def maps_text():
    mo.md(r"""
    The figure reports the mean of $|D|$ over random rows. Its maps show $F$ minus its additive part,
    with the other features at $\frac12$. From 300 rows, the trees learn only part of the true pattern.
    A larger mixed difference is not always better, because fitted noise also adds to it.
    """)


@app.cell
def order_figure(page):
    order_depth = page.slider("order_depth", "Depth", range(1, 7), 2)
    order_all = page.switch("order_all", "Compare depths 1, 2, 3 and 6")
    order_seed = page.seed("order_seed")
    _scale = viz.Key("From −4 or less to 4 or more", viz.BLUE, "ramp", to=viz.ORANGE)
    order = page.figure(
        "order",
        [
            round_pictures.over_rounds(
                viz.lines("test", {"This depth": viz.TEST}, pin=True, strokeWidth=2.8),
                pictures.other_runs(OTHER_DEPTHS),
                last=1000,
                y=TEST_ERROR,
                title="On the test set, at ν = 0.1",
                aspect=1.1,
            ),
            viz.plane(viz.image("learnt", _scale), title="Learned interaction"),
            viz.plane(viz.image("real", _scale), title="True interaction"),
        ],
        controls=[order_depth, order_all, order_seed],
        description=(
            "Test error by round for a depth, and maps of the interaction between "
            "two features, as learned and as it really is."
        ),
        source=[experiments.mixed_difference, experiments.interaction],
        sklearn="""
            from sklearn.ensemble import GradientBoostingRegressor

            GradientBoostingRegressor(n_estimators=1000, learning_rate=0.1, max_depth=2).fit(X, y)
        """,
    )
    order
    return order, order_all, order_depth, order_seed


@app.cell
def order_draw(order, order_all, order_depth, order_seed):
    @order.live
    def _():
        depth, probes = order_depth.value, experiments.interaction_probes()
        depths = [k for k in (1, 2, 3, 6) if k != depth][: None if order_all.value else 1]
        blank = " Stumps are additive, so their map is blank." if depth == 1 else ""

        def boost(depth):
            model = GradientBoostingRegressor(n_estimators=1000, learning_rate=0.1, max_depth=depth)
            return history(model, **experiments.friedman_samples(order_seed.value), **probes)

        def frame(run, *others):
            named = {f"depth {k}": other for k, other in zip(depths, others, strict=True)}
            learned = experiments.mixed_difference(run.scores("Corners", 1000))
            true = experiments.mixed_difference(probes["Corners"].y)
            return Frame(
                f"At depth {depth}, the mixed difference after 1,000 rounds is **{learned:.2f}**; "
                f"the true function's is {true:.2f}. The best test error is "
                f"**{run.best('Test')[1]:.2f}**. Compare {best_tests(named)}.{blank}",
                test=round_pictures.thinned({"This depth": run.errors["Test"]}),
                learnt=pictures.interaction_map(run.scores("Slice", 1000)),
                real=pictures.interaction_map(probes["Slice"].y),
                **pictures.other_run_entries(named, OTHER_DEPTHS),
            )

        return Follow(frame, *map(boost, [depth, *depths]))

    return


@app.cell(hide_code=True)
def outliers_text():
    mo.md(r"""
    ## Going further

    ### The loss is a model of the noise

    Squared loss and absolute loss are each [a negative log-likelihood](regression.py#squares). Squared loss assumes
    Gaussian noise, in which a very large error is almost impossible. So the model changes a lot to
    fit an outlier. Absolute loss assumes Laplace noise, in which large errors are more common. The
    figure has 200 points, and at first 20 of them are outliers. The trees have depth 2, and $\nu = 0.1$.

    Huber loss is between the two. In the early rounds, the outliers have little effect on it. But
    they still have the largest pseudo-residuals. So a later tree puts an outlier alone in a leaf,
    and that leaf fits it. Raise the smallest leaf to 10 rows to prevent this.
    """)


@app.cell
def outliers_figure(page):
    outliers_t = page.slider("outliers_t", "Round, t", stops(500), 500, fps=10)
    outliers_count = page.slider("outliers_count", "Outliers", range(0, 41, 10), 20)
    outliers_cover = page.slider(
        "outliers_cover", "Errors within Huber's δ", steps(0.1, 0.9, 0.1), 0.7, show="{:.0%}"
    )
    outliers_leaf = page.slider("outliers_leaf", "Smallest leaf", [1, 2, 3, 5, 10, 20], 1)
    outliers_seed = page.seed("outliers_seed")
    _losses = {"Squared": viz.ORANGE, "Huber": viz.GREEN, "Absolute": viz.BLUE}
    outliers = page.figure(
        "outliers",
        [
            Panel(
                viz.dots("points", {"Data": viz.GREY}, size=22),
                viz.lines("fits", _losses, strokeWidth=1.6),
                x=Axis("x", (0, 1)),
                y=Axis("y", (-7.5, 7.5)),
                title="Three fits",
                aspect=1.7,
            ),
            round_pictures.over_rounds(
                viz.lines("errors", _losses, pin=True),
                last=500,
                y=Axis("Mean squared error", (0.003, 6), log=True),
                title="Against the true curve",
                drag="outliers_t",
                aspect=1.2,
            ),
        ],
        controls=[outliers_t, outliers_count, outliers_cover, outliers_leaf],
        more=[outliers_seed],
        description=(
            "Fits to a sine with outliers under three losses, and each "
            "one's error against the true curve."
        ),
        source=[SquaredLoss, AbsoluteLoss, HuberLoss],
        sklearn="""
            from sklearn.ensemble import GradientBoostingRegressor

            for loss in ["squared_error", "huber", "absolute_error"]:  # only Huber loss uses alpha
                GradientBoostingRegressor(loss=loss, alpha=0.7, n_estimators=500, max_depth=2).fit(X, y)
        """,
    )
    outliers
    return (
        outliers,
        outliers_count,
        outliers_cover,
        outliers_leaf,
        outliers_seed,
        outliers_t,
    )


@app.cell
def outliers_draw(
    outliers,
    outliers_count,
    outliers_cover,
    outliers_leaf,
    outliers_seed,
    outliers_t,
):
    @outliers.live
    def _():
        t, truth = outliers_t.value, experiments.true_sine()
        train = sample("sine", 200, 0.3, outliers_seed.value, outliers=outliers_count.value / 200)

        def boost(loss, **settings):
            model = GradientBoostingRegressor(
                loss=loss,
                n_estimators=500,
                max_depth=2,
                min_samples_leaf=outliers_leaf.value,
                **settings,
            )
            return history(model, train, Truth=truth)

        def frame(squared, huber, absolute):
            runs = {"Squared": squared, "Huber": huber, "Absolute": absolute}
            now = [run.error("Truth", t) for run in runs.values()]
            best = [run.best("Truth")[1] for run in runs.values()]
            fits = {name: run.scores("Truth", t) for name, run in runs.items()}
            return Frame(
                f"After round {t}, the error against the true curve is **{now[0]:.3f}** with "
                f"squared loss, **{now[1]:.3f}** with Huber and **{now[2]:.3f}** with absolute "
                f"loss. At their best rounds they reach {best[0]:.3f}, {best[1]:.3f} and {best[2]:.3f}.",
                points={"x": train.X[:, 0], "y": train.y},
                fits=round_pictures.staircase(truth.X[:, 0], fits),
                errors=round_pictures.thinned(
                    {name: run.errors["Truth"] for name, run in runs.items()}
                ),
                now={"x": t},
            )

        huber = boost("huber", alpha=outliers_cover.value)
        return Follow(frame, boost("squared_error"), huber, boost("absolute_error"))

    return


@app.cell(hide_code=True)
def newton_text():
    mo.md(r"""
    ### Classification: a Newton step in every leaf

    Let the labels be 0 and 1, and let $F$ be the log-odds. Then the probability of class 1 is
    $p = \sigma(F)$, where $\sigma$ is the sigmoid. The logistic loss and its pseudo-residual are

    <!-- formula: Logistic loss and its pseudo-residual | 对数损失及其伪残差 -->
    $$
    L = \log(1 + e^F) - yF, \qquad r = y - p
    $$
    """)


@app.cell(hide_code=True)
def logistic_derivation():
    derive(
        "The slope and curvature of the logistic loss",
        "The sigmoid is $p = e^F/(1 + e^F)$, so $1 - p = 1/(1 + e^F)$.",
        (
            r"L = -y \log p - (1-y) \log(1-p)",
            "The loss is the negative log-likelihood of the label.",
        ),
        (
            r"= -y\,\big(F - \log(1 + e^F)\big) + (1-y) \log(1 + e^F)",
            r"Put in $p$ and $1 - p$, and use $\log(a/b) = \log a - \log b$.",
        ),
        (r"= \log(1 + e^F) - yF", r"The two terms with $y \log(1 + e^F)$ cancel."),
        (
            r"\frac{\partial L}{\partial F} = \frac{e^F}{1 + e^F} - y = p - y",
            "Use the chain rule. The pseudo-residual is the negative of this, $y - p$.",
        ),
        (
            r"\frac{\partial^2 L}{\partial F^2} = \frac{e^F\,(1 + e^F) - e^F e^F}{(1 + e^F)^2}",
            "Differentiate again, with the quotient rule.",
        ),
        (
            r"= \frac{e^F}{1 + e^F} \cdot \frac1{1 + e^F} = p\,(1-p)",
            "The numerator is $e^F$. This second derivative is the curvature.",
        ),
    )


@app.cell(hide_code=True)
def leaf_text():
    mo.md(r"""
    For this loss, there is usually no formula for a leaf's best value $\gamma$. So we take one step of
    [Newton's method](classification.py#newton): approximate the loss by a parabola, and go to its
    minimum. The sums are over the leaf's rows:

    <!-- formula: Newton step for a leaf | 叶结点取值的牛顿步 -->
    $$
    \gamma = \frac{\sum_i r_i}{\sum_i p_i(1-p_i) + \lambda}
    $$
    """)


@app.cell(hide_code=True)
def leaf_derivation():
    derive(
        "The Newton step for a leaf",
        r"Add $\gamma$ to the score $F_i$ of every row in the leaf. Let $J(\gamma)$ be their "
        r"total loss, plus a penalty. We look for $\gamma^*$, the minimum of a parabola that "
        "approximates $J$.",
        (
            r"J(\gamma) = \sum_i L(y_i, F_i + \gamma) + \frac\lambda2 \gamma^2",
            r"With $\lambda = 0$, there is no penalty.",
        ),
        (r"J'(0) = -\sum_i r_i", "Each row's slope is $-r_i$. The penalty has no slope at 0."),
        (
            r"J''(0) = \sum_i p_i\,(1-p_i) + \lambda",
            r"Each row's curvature is $p_i(1-p_i)$, and the penalty's is $\lambda$.",
        ),
        (
            r"J(\gamma) \approx J(0) + J'(0)\,\gamma + \frac12 J''(0)\,\gamma^2",
            r"This is the Taylor series up to $\gamma^2$: a parabola with the same value, slope and "
            "curvature at 0.",
        ),
        (
            r"J'(0) + J''(0)\,\gamma^* = 0",
            "Set the parabola's slope to zero. Its curvature is positive, so this is its minimum.",
        ),
        (
            r"\gamma^* = -\frac{J'(0)}{J''(0)} = \frac{\sum_i r_i}{\sum_i p_i\,(1-p_i) + \lambda}",
            r"Solve for $\gamma^*$, and put in lines 2 and 3.",
        ),
    )


@app.cell(hide_code=True)
def penalty_text():
    mo.md(r"""
    With $\lambda = 0$, this is a weighted mean of $r_i/w_i$, with the weights $w_i = p_i(1-p_i)$. That
    is one step of [iteratively reweighted least squares](glm.py#solver). If a leaf is confident
    and wrong, its curvature is small, and the step can go much too far. XGBoost and LightGBM add the
    **leaf penalty** $\frac12\lambda\gamma^2$, which makes the step shorter.
    """)


@app.cell
def newton_figure(page):
    newton_ones = page.slider("newton_ones", "Rows of class 1, out of 10", range(11), 7)
    newton_p = page.slider("newton_p", "Their probability so far, p", steps(0.1, 0.9, 0.05), 0.3)
    newton_l2 = page.slider("newton_l2", "Leaf penalty, λ", [0, 0.1, 0.3, 1, 2, 3, 5, 10], 0)
    newton = page.figure(
        "newton",
        Panel(
            viz.unbounded(
                viz.lines(
                    "loss",
                    {"Loss and penalty": viz.BLUE, "Parabola": viz.GOLD},
                    dashed=["Parabola"],
                )
            ),
            viz.dots("step", {"Before": viz.INK, "After": viz.GOLD}, size=90),
            viz.rule("jump", "x", "Newton's step", viz.GOLD, dashed=False),
            viz.dots(
                "best", {"Lowest on this chart": viz.BLUE}, shape="ring", size=160, clip=False
            ),
            x=Axis("The leaf's value, γ", (-10.5, 10.5)),
            y=Axis("Loss of the ten rows", (0, 30)),
            title="One leaf",
            aspect=3,
            heights=(190, 230),
        ),
        controls=[newton_ones, newton_p, newton_l2],
        description=(
            "A leaf's logistic loss against its value, with the parabola "
            "whose lowest point is Newton's step."
        ),
        source=[LogisticLoss.residual, LogisticLoss.leaf_values],
    )
    newton
    return newton, newton_l2, newton_ones, newton_p


@app.cell
def newton_draw(newton, newton_l2, newton_ones, newton_p):
    @newton.live
    def _():
        p, y = newton_p.value, 1.0 * (np.arange(10) < newton_ones.value)
        leaf = experiments.Leaf(y, np.log(p / (1 - p)), newton_l2.value)
        jump = leaf.newton_step
        gamma = np.union1d(np.linspace(-10.5, 10.5, 421), jump)
        drawn = np.union1d(np.linspace(-10.5, 10.5, 141), jump)
        heights = {"Loss and penalty": leaf.loss(drawn), "Parabola": leaf.parabola(drawn)}
        before, after = leaf.loss(np.array([0, jump]))
        lowest = leaf.loss(gamma).argmin()
        worse = ": the step goes much too far" if round(after, 2) > round(before, 2) else ""
        outcome = (
            f"With the full step, the loss **{moves(before, after, 2)}**{worse}. "
            f"The lowest on this chart is {leaf.loss(gamma)[lowest]:.2f}."
        )
        if abs(jump) < 1e-9:
            outcome = "The residuals cancel: p is already the share of class 1."
        return Frame(
            f"Newton's step is **γ = {signed(leaf.r.sum())} / ({leaf.curvature:.3f} + {leaf.l2:g}) "
            f"= {signed(jump)}**. {outcome}",
            loss=viz.curves(drawn, heights),
            step={"x": [0, jump], "y": [before, after], "series": ["Before", "After"]},
            jump={"x": jump},
            best={"x": gamma[lowest], "y": leaf.loss(gamma)[lowest]},
        )

    return


@app.cell(hide_code=True)
def classes_text():
    mo.md(r"""
    ### More classes, and three kinds of regularisation

    With three or more classes, each class has its own score, and each round fits one tree for each
    class. [Softmax](classification.py#classes) turns the scores into probabilities. On overlapping
    groups like these, boosting with no regularisation soon becomes too confident.

    Apart from $\nu$, XGBoost and LightGBM have several kinds of regularisation. One is the leaf
    penalty $\lambda$. Two others are forms of **subsampling**, as in a forest. Each round can use only a
    random share of the rows. Each split can try only $m$ of the features. None of these always helps,
    so choose them on a validation set. These trees have depth 3, and $\nu = 0.1$.
    """)


@app.cell
def classes_figure(page):
    classes_t = page.slider("classes_t", "Round, t", stops(150), 150, fps=8)
    classes_l2 = page.slider("classes_l2", "Leaf penalty, λ", [0, 0.3, 1, 3, 10, 30, 100], 10)
    classes_rows = page.slider(
        "classes_rows", "Rows per round", steps(0.2, 1, 0.1), 1, show="{:.0%}"
    )
    classes_m = page.slider("classes_m", "Features tried per split, m", [1, 2], 2)
    classes_K = page.slider("classes_K", "Classes", [2, 3, 4], 3)
    classes_seed = page.seed("classes_seed")
    classes = page.figure(
        "classes",
        [
            viz.plane(viz.image("plain"), viz.points(size=18), title="Plain boosting"),
            viz.plane(viz.image("surface"), viz.points(size=18), title="Your settings"),
            round_pictures.over_rounds(
                viz.lines(
                    "losses",
                    {"Training": viz.TRAINING, "Test": viz.TEST, "Test, plain": viz.PURPLE},
                    pin=True,
                ),
                last=150,
                y=Axis("Mean log loss", (0, 1.4), name="loss_axis"),
                title="The loss",
                drag="classes_t",
                aspect=1.2,
            ),
        ],
        controls=[classes_t, classes_l2, classes_rows, classes_m],
        more=[classes_K, classes_seed],
        description=(
            "Boosted predictions for overlapping classes, shaded by the most probable class, "
            "without and with regularisation, and their log losses."
        ),
        source=[MultinomialLoss.residual, MultinomialLoss.leaf_values],
        sklearn="""
            from sklearn.ensemble import GradientBoostingClassifier, HistGradientBoostingClassifier

            GradientBoostingClassifier(n_estimators=150).fit(X, y)  # plain; it has subsample and max_features
            # Only this one has a leaf penalty. It also chooses its splits by the penalised gain.
            HistGradientBoostingClassifier(
                max_iter=150, max_depth=3, min_samples_leaf=1, l2_regularization=10
            ).fit(X, y)
        """,
    )
    classes
    return (
        classes,
        classes_K,
        classes_l2,
        classes_m,
        classes_rows,
        classes_seed,
        classes_t,
    )


@app.cell
def classes_draw(
    classes,
    classes_K,
    classes_l2,
    classes_m,
    classes_rows,
    classes_seed,
    classes_t,
):
    @classes.live
    def _():
        t, K = classes_t.value, classes_K.value
        train = experiments.overlapping_groups(200, K, classes_seed.value)
        test = experiments.overlapping_groups(1000, K, TEST_SEED)

        def boost(**settings):
            model = GradientBoostingClassifier(n_estimators=150, random_state=0, **settings)
            return history(model, train, experiments.LogLossCurve, Test=test)

        def frame(yours, plain):
            losses = yours.errors | {"Test, plain": plain.errors["Test"]}
            highest = max(each.max() for each in losses.values())
            return Frame(
                f"After round {t}, the test loss is **{yours.error('Test', t):.3f}** with your "
                f"settings and **{plain.error('Test', t):.3f}** with plain boosting. At their best "
                f"rounds they reach {yours.best('Test')[1]:.3f} and {plain.best('Test')[1]:.3f}. "
                "Stronger shading is a more confident prediction.",
                plain=viz.shading(plain.surface(t), train),
                surface=viz.shading(yours.surface(t), train),
                losses=round_pictures.thinned(losses),
                loss_axis=Axis("Mean log loss", (0, max(1.4, highest))),
                now={"x": t},
                **viz.scatter(train),
            )

        yours = boost(
            l2_regularization=classes_l2.value,
            subsample=classes_rows.value,
            max_features=classes_m.value,
        )
        return Follow(frame, yours, boost())

    return


@app.cell(hide_code=True)
def rival_text():
    mo.md(r"""
    ### Bagging compared with boosting

    Both methods add up trees, but for different reasons. We fit each to the same ten training sets of
    200 rows from Friedman's function. The error against the true function
    [has two parts](forests.py#measured). The **variance** is how much the ten fits differ. The **bias**
    is how far their mean is from the truth, and the error contains its square.

    Bagging starts from a deep tree with high variance, and lowers the variance. With a small $\nu$,
    boosting starts from a simple model with high bias, and lowers the bias.
    """)


@app.cell
def rival_figure(page):
    rival_t = page.slider("rival_t", "Trees", stops(100)[1:], 100)
    rival_nu = page.slider("rival_nu", "Boosting's ν", NUS, 0.2)
    rival_depth = page.slider("rival_depth", "Boosting's depth", range(1, 5), 2)
    rival_seed = page.seed("rival_seed", "Training sets")
    rival = page.figure(
        "rival",
        [
            Panel(
                viz.lines(name, {"Variance": viz.BLUE, "Bias²": viz.GOLD, "Their sum": viz.ORANGE}),
                viz.rule("now", "x", "This many"),
                x=Axis("Trees", (1, 100), log=True),
                y=Axis("Squared error", (0, 27)),
                title=title,
                aspect=1.7,
                gestures=[viz.Drag({"rival_t": "px"})],
            )
            for name, title in [
                ("bagged", "Bagging full trees"),
                ("boosted", "Boosting small trees"),
            ]
        ],
        controls=[rival_t, rival_nu, rival_depth],
        more=[rival_seed],
        description="Bias and variance against the number of trees, for bagging and for boosting.",
        source=[variance.bias_and_variance, experiments.boosted_parts],
    )
    rival
    return rival, rival_depth, rival_nu, rival_seed, rival_t


@app.cell
def rival_draw(rival, rival_depth, rival_nu, rival_seed, rival_t):
    @rival.live
    def _():
        t, seed = rival_t.value, rival_seed.value

        def change(values):
            return moves(values[0], values[:t][-1], 1)

        def frame(forests, boosted):
            bagged = forests.by_m[10]  # with m = d, a forest is bagging
            return Frame(
                f"From one tree to {t}, bagging's **variance {change(bagged.variance)}**, and its "
                f"bias² {change(bagged.bias2)}. Boosting's **bias² {change(boosted.bias2)}**, and "
                f"its variance {change(boosted.variance)}.",
                bagged=pictures.error_parts(bagged.bias2, bagged.variance),
                boosted=pictures.error_parts(boosted.bias2, boosted.variance),
                now={"x": t},
            )

        return Follow(
            frame,
            variance.forest_variance("friedman10", (10,), B=100, R=10, seed=seed),
            experiments.boosted_parts(rival_nu.value, rival_depth.value, T=100, R=10, seed=seed),
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - Each round fits a small tree to the negative gradient of the loss, and adds $\nu$ times that tree.
    - Use a small $\nu$, and choose the number of rounds on a validation set.
    - The depth sets how many features can interact. Stumps give an additive model.
    - Choose the loss to match the noise. Only $F_0$, the pseudo-residuals and the leaf values change.
    - Bagging lowers the variance. Boosting lowers the bias, and too many rounds can overfit.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                r"The model predicts 2 at a point. The next tree predicts 2.4 there, "
                r"and $\nu = 0.5$. What is the new prediction?",
                2 + 0.5 * 2.4,
                r"$2 + 0.5 \times 2.4 = 3.2$.",
                name="one_update",
            ),
            number_question(
                r"A leaf holds four rows with $p = 0.5$, and three are of class 1. "
                r"What is its Newton step, with $\lambda = 1$?",
                experiments.Leaf(np.array([1.0, 1, 1, 0]), 0, 1).newton_step,
                r"$\sum r = 3 \times 0.5 - 0.5 = 1$ and $\sum p(1-p) = 1$, so $\gamma = 1/(1 + 1) = 0.5$.",
                name="newton_value",
            ),
            choice_question(
                r"The truth is $y = x_1x_2x_3$. What is the least depth at which boosted trees can learn it?",
                {
                    "1, with enough rounds.": "A sum of stumps is additive, for any number of rounds.",
                    "2.": "A sum of functions of two features each cannot make a product of three.",
                    "3.": "A path must ask about all three features for them to interact.",
                },
                "3.",
                name="least_depth",
            ),
            choice_question(
                r"At $\nu = 0.1$ the best round is about 200. Where would you expect it at $\nu = 0.05$?",
                {
                    "About 100.": "Shorter steps need more rounds to go the same distance.",
                    "About 200.": r"The best round depends strongly on $\nu$, so the two are tuned together.",
                    "About 400.": (
                        r"For small $\nu$, progress depends roughly on $\nu$ "
                        r"times the number of rounds."
                    ),
                },
                "About 400.",
                name="half_the_step",
            ),
            derivation(
                r"**Derive** the best constant $F_0$ for the logistic loss, if a share $\bar y$ of the "
                "$n$ labels are 1.",
                r"""
                Every row has the same probability, $p = \sigma(F_0)$, and the slope $p - y_i$. Set the total
                slope to zero:

                $$
                \sum_{i=1}^n (p - y_i) = n\,(p - \bar y) = 0
                $$

                So $p = \bar y$. The loss is convex, so this is its minimum. $F_0$ is the log-odds of $p$, which
                gives $F_0 = \log\frac{\bar y}{1 - \bar y}$.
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
def misconceptions(descent, order, outliers):
    mo.vstack(
        [
            misconception(
                "Boosting cannot overfit: as in a forest, more trees do no harm.",
                "Each new tree fits the residuals, and in the end those are only noise. "
                "Even with no outliers, the error against the true curve starts to rise.",
                outliers,
                outliers_count=0,
            ),
            misconception(
                "Deeper trees make a better model.",
                "On Friedman's function, depth 6 is even worse than stumps.",
                order,
                order_depth=6,
            ),
            misconception(
                "Boosting always fits the residuals, y − F.",
                "Only with squared loss. It fits the negative gradient, which "
                "for absolute loss is just a sign.",
                descent,
                descent_loss="absolute_error",
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Jerome Friedman, *Greedy Function Approximation: a Gradient Boosting Machine* (2001) and
      *Stochastic Gradient Boosting* (2002).
    - Mason, Baxter, Bartlett and Frean, *Boosting Algorithms as Gradient Descent* (1999).
    - Chen and Guestrin, *XGBoost: a Scalable Tree Boosting System* (2016).
    - Ke and others, *LightGBM: a Highly Efficient Gradient Boosting Decision Tree* (2017).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
