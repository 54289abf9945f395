import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Generalisation")

with app.setup:
    import altair as alt
    import marimo as mo
    import numpy as np

    from mllib import KNeighborsRegressor, SelectKBest, datasets, viz
    from mllib.course.common.noise import noise_error
    from mllib.course.generalization import experiments, penalties, pictures, practice, verdicts
    from mllib.course.generalization.experiments import GRID, TRUTH
    from mllib.lesson import (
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
    from mllib.linear.lasso import coordinate_sweep, soft_threshold
    from mllib.linear.least_squares import normal_equation
    from mllib.model_selection.folds import k_fold_indices
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import counted, signed, vector

    DASHED = [5, 4]


@app.cell
def heading():
    page = Page(
        "generalization",
        "With another training set, you would get another model. How wrong is yours on new data?",
        title="Generalisation",
        part="Generalisation, Bayes and kernels",
        summary="Trade bias against variance, and estimate the error on new data.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    kind = page.menu(
        "kind",
        "Model",
        {"Polynomial": "polynomial", "Nearest neighbours": "neighbours"},
        "polynomial",
    )
    flexibility = page.slider(
        "flexibility",
        "Degree (or k)",
        range(10),
        8,
        show=lambda level: f"{level} (k = {experiments.NEIGHBOURS[level]})",
    )
    n = page.slider("n", "Points, n", [20, 25, 30, 40, 60, 100, 200], 20)
    noise = page.slider("noise", "Noise, σ", steps(0, 0.6, 0.1), 0.3)
    seed = page.seed("seed", "Training sets")
    _parts = {"Test error": viz.TEST, "Bias²": viz.GOLD, "Variance": viz.BLUE, "Noise": viz.GREY}
    opening = page.figure(
        "opening",
        [
            pictures.sine_panel(
                viz.lines("fits", {"One fit": viz.BLUE}, strokeWidth=1.2, opacity=0.4),
                viz.dots("points", {"One training set": viz.GREY}, size=30),
                viz.lines("average", {"Average fit": viz.GOLD}, strokeWidth=3.5),
                title="The fits to 20 training sets",
            ),
            Panel(
                viz.rule("now", "x", "This model", viz.FAINT, dashed=False),
                viz.lines("parts", _parts, dashed=["Bias²", "Noise"], pin=True),
                viz.dots("totals", {"": viz.TEST}),
                x=Axis("Degree", labels=[], name="levels"),
                y=Axis("Mean squared error", (0, 0.7)),
                title="The three parts of the test error",
                gestures=[viz.Drag({"flexibility": "px"})],
            ),
        ],
        controls=[kind, flexibility, n, noise],
        more=[seed],
        description=(
            "Curves fitted to many training sets spread around the true function, beside their "
            "bias, variance and test error at each level of flexibility."
        ),
        source=[experiments.error_parts, experiments.make_model, KNeighborsRegressor.predict],
        sklearn="""
            from sklearn.linear_model import LinearRegression
            from sklearn.neighbors import KNeighborsRegressor
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import PolynomialFeatures

            make_pipeline(PolynomialFeatures(8), LinearRegression()).fit(X, y)
            KNeighborsRegressor(n_neighbors=2).fit(X, y)
        """,
    )
    opening
    return flexibility, kind, n, noise, opening, seed


@app.cell
def fit_models(flexibility, kind, n, noise, opening, seed):
    with opening.showing_errors():
        training_sets = [
            experiments.even_set(n.value, noise.value, seed.value, _r) for _r in range(20)
        ]
        models = [
            experiments.make_model(kind.value, flexibility.value).fit(*_data)
            for _data in training_sets
        ]
    return models, training_sets


@app.cell
def opening_draw(
    flexibility,
    kind,
    models,
    n,
    noise,
    opening,
    seed,
    training_sets,
):
    @opening.live
    def _():
        name, level, sigma = kind.value, flexibility.value, noise.value
        fan = pictures.sine_curves([model.predict(GRID) for model in models])
        X, y = training_sets[0]

        def frame(*by_level):
            parts = np.array([experiments.error_parts(r.values, TRUTH, sigma) for r in by_level])
            bias2, variance, error = parts.T
            return Frame(
                verdicts.judge_parts(parts, name, level, sigma),
                points={"x": X[:, 0], "y": y},
                average={"x": GRID[:, 0], "y": by_level[level].values.mean(axis=0).round(3)},
                parts=viz.curves(
                    range(10),
                    {"Noise": sigma**2, "Bias²": bias2, "Variance": variance, "Test error": error},
                ),
                totals={"x": level, "y": error[level]},
                now={"x": level},
                levels=pictures.level_names(name),
                **fan,
            )

        studies = [experiments.refits(name, k, n.value, sigma, seed.value) for k in range(10)]
        return Follow(frame, *studies)

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "split the test error into bias², variance and noise",
            "decide between more data and a richer model",
            "estimate the test error by cross-validation, without leakage",
            "explain why the lasso sets coefficients to zero, and ridge does not",
        ],
        needs=[
            "[least squares](regression.py#normal), and [overfitting](regression.py#curve)",
            "[maximum likelihood](regression.py#squares)",
            "the expectation and the variance of a random variable",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    A model **generalises** if it predicts well on examples that it has not seen. Its expected error
    on them is the **generalisation error**, which a large test set measures. Above, the data are
    $y = f(x) + \varepsilon$. Here $f(x) = \sin 2\pi x$, the $x$ are spread evenly, and the noise
    $\varepsilon$ has standard deviation $\sigma$. We invented these data, so we can draw 100 training
    sets, and fit a model $h$ to each. The first chart shows 20 of these fits. Call the average of all 100 $\bar h$.

    <!-- formula: Bias–variance decomposition | 偏差-方差分解 -->
    $$
    \begin{aligned}
    & \mathbb{E}\big[(y - h)^2\big] \\
    & = \underbrace{(f - \bar h)^2}_{\text{bias}^2} + \underbrace{\mathbb{E}\big[(h - \bar h)^2\big]}_{\text{variance}} +
    \underbrace{\sigma^2}_{\text{noise}}
    \end{aligned}
    $$

    - **Bias** is the distance from the average fit to the truth. Set the degree to 1: the lines agree
      with each other, and all are wrong. The model underfits.
    - **Variance** is the spread of the fits around their average. Set the degree to 9: each curve
      follows its own noise. The model overfits.
    - The noise is the **irreducible error**. Even the true function makes it.

    More flexibility usually lowers the bias and raises the variance. This is the **bias–variance
    trade-off**. The chart averages each part over $x$, and an arrow marks a value beyond its axis.
    """)


@app.cell(hide_code=True)
def decomposition_derivation():
    derive(
        "Bias, variance and noise",
        r"Fix one $x$. The prediction $h$ is random, because the training set is. Its mean is "
        r"$\bar h$. A new target is $y = f + \varepsilon$. Its noise has mean 0 and variance "
        r"$\sigma^2$, and is independent of $h$.",
        (
            r"\mathbb{E}\big[(y - h)^2\big] = \mathbb{E}\big[(f - h + \varepsilon)^2\big]",
            r"Put in $y = f + \varepsilon$.",
        ),
        (
            r"= \mathbb{E}\big[(f - h)^2\big] + 2\,\mathbb{E}\big[(f - h)\,\varepsilon\big] + \mathbb{E}[\varepsilon^2]",
            "Multiply out. The expectation of a sum is the sum of the expectations.",
        ),
        (
            r"= \mathbb{E}\big[(f - h)^2\big] + \sigma^2",
            r"By independence, the middle term is $2\,\mathbb{E}[f - h]\,\mathbb{E}[\varepsilon] = 0$.",
        ),
        (
            r"= \mathbb{E}\big[\big((f - \bar h) - (h - \bar h)\big)^2\big] + \sigma^2",
            r"Subtract and add $\bar h$.",
        ),
        (
            r"= (f - \bar h)^2 - 2(f - \bar h)\,\mathbb{E}[h - \bar h] + \mathbb{E}\big[(h - \bar h)^2\big] + \sigma^2",
            r"Multiply out again. $f - \bar h$ is not random, so it comes out of the expectation.",
        ),
        (
            r"= (f - \bar h)^2 + \mathbb{E}\big[(h - \bar h)^2\big] + \sigma^2",
            r"$\mathbb{E}[h - \bar h] = 0$, because $\bar h$ is the mean of $h$. Bias², variance and noise remain.",
        ),
    )


@app.cell(hide_code=True)
def neighbours_text():
    mo.md(r"""
    ### Nearest neighbours

    The menu above has a second model, **$k$-nearest neighbours** ($k$-NN). For it, a *small* $k$ is flexible.

    - **Hypothesis.** Find $N_k(x)$, the $k$ training examples nearest to $x$, and average their
      targets. For classes, let them vote.
    - **Loss.** The squared error: the mean is the constant that fits those $k$ targets best.
    - **Optimiser.** None. It only stores the data, so it is non-parametric, like
      [locally weighted regression](regression.py#local).

    <!-- formula: k-nearest neighbours | k 近邻 -->
    $$
    h(x) = \frac1k \sum_{i \in N_k(x)} y_i
    $$
    """)


@app.cell(hide_code=True)
def learning_text():
    mo.md(r"""
    ## More data, or a richer model?

    With real data you cannot see the bias or the variance. But you can train on a part of your data,
    and plot both errors against its size $n$. This is a **learning curve**.

    - A **wide gap** between the training error and the test error means high variance. More data
      closes it, and so does a simpler model.
    - Curves that **meet at a high error** mean high bias. More data cannot remove that. Use more
      features, or a more flexible model.

    Compare degree 1 with degree 9. Each curve is the median of 20 samples.
    """)


@app.cell
def learning_figure(page):
    learning_degree = page.slider("learning_degree", "Degree", range(10), 6)
    learning_n = page.slider("learning_n", "Training points, n", experiments.SIZES, 16)
    learning_noise = page.slider("learning_noise", "Noise, σ", steps(0.1, 0.6, 0.1), 0.3)
    learning_seed = page.seed("learning_seed")

    _n = alt.X("n:Q", title="Training points, n").scale(type="log", domain=(12, 400))
    _errors = alt.Chart(alt.NamedData("errors"), title="The learning curve").encode(_n)
    _test = _errors.mark_line(color=viz.TEST, description="Test error").encode(
        alt.Y("test:Q", title="Mean squared error").scale(domain=(0, 0.8))
    )
    _training = _errors.mark_line(
        color=viz.TRAINING, strokeDash=DASHED, description="Training error"
    ).encode(y="training:Q")
    _floor = alt.Chart(alt.NamedData("floor")).mark_rule(description="Noise").encode(y="noise:Q")
    _now = alt.Chart(alt.NamedData("now")).mark_rule(strokeDash=DASHED, description="This n")

    learning = page.figure(
        "learning",
        [
            pictures.sine_panel(
                viz.dots("points", {"Training point": viz.TRAINING}, size=30),
                viz.lines("fits", {"Fit": viz.ORANGE}),
                title="One of the samples",
            ),
            viz.Plot(
                _floor + _now.encode(_n) + _test + _training,
                gestures=[viz.Drag({"learning_n": "px"})],
                pin=True,
            ),
        ],
        controls=[learning_degree, learning_n, learning_noise, learning_seed],
        description="Training error and test error approach each other as the training set grows.",
        source=[experiments.learning_errors],
        sklearn="""
            from sklearn.linear_model import LinearRegression
            from sklearn.model_selection import learning_curve

            sizes, training, test = learning_curve(LinearRegression(), X, y, scoring="neg_mean_squared_error")
        """,
    )
    learning
    return learning, learning_degree, learning_n, learning_noise, learning_seed


@app.cell
def fit_polynomial(
    learning,
    learning_degree,
    learning_n,
    learning_noise,
    learning_seed,
):
    with learning.showing_errors():
        sample = experiments.training_set(
            learning_n.value, learning_noise.value, learning_seed.value, 0
        )
        polynomial = experiments.make_model("polynomial", learning_degree.value).fit(*sample)
    return polynomial, sample


@app.cell
def learning_draw(
    learning,
    learning_degree,
    learning_noise,
    learning_seed,
    polynomial,
    sample,
):
    @learning.live
    def _():
        sigma = learning_noise.value
        floor = noise_error(datasets.sine(2000, sigma, datasets.HELD_OUT_SEED))

        def frame(result):
            training, test = np.median(result.values, axis=0)
            return Frame(
                verdicts.judge_learning(training, test, len(sample.y), floor),
                errors={"n": experiments.SIZES, "training": training, "test": test},
                floor={"noise": floor},
                now={"n": len(sample.y)},
                points={"x": sample.X[:, 0], "y": sample.y},
                **pictures.sine_curves([polynomial.predict(GRID)]),
            )

        study = experiments.learning_errors(learning_degree.value, sigma, learning_seed.value)
        return Follow(frame, study)

    return


@app.cell(hide_code=True)
def folds_text():
    mo.md(r"""
    ## Estimating the error from one data set

    The simplest estimate is **hold-out validation**: keep a part of the rows out of training, and
    measure the error on them. With few rows, the result depends strongly on which rows you kept out.
    Below, hold-out keeps out a third of them.

    **$k$-fold cross-validation** uses every row. Shuffle the rows, and cut them into $k$ **folds**
    $F_1, \dots, F_k$. (This $k$ is not the number of neighbours.) In round $j$, fit a model $h_{-j}$
    without fold $j$, and test it on that fold. With $k = n$ it is called **leave-one-out**.

    <!-- formula: k-fold cross-validation | k 折交叉验证 -->
    $$
    \text{CV} = \frac1k \sum_{j=1}^k \frac1{|F_j|} \sum_{i \in F_j} \big(h_{-j}(x_i) - y_i\big)^2
    $$

    Choose the hyperparameters with the lowest CV error, and then fit again on all the rows. The lower
    chart divides each estimate by the true error of that last model, so 1 is exactly right.

    - **2 folds** tend to give too high an estimate, because each round trains on only half the rows.
      With more folds, this effect is much smaller than the spread of the estimates.
    - **Hold-out** tests on few rows, so its estimates spread widely.
    - **10 folds** are about as good as leave-one-out, with fewer fits.
    """)


@app.cell
def folds_figure(page):
    method = page.menu("method", "Method", experiments.METHODS, 5)
    fold = page.slider("fold", "Round", range(1, experiments.ROWS + 1), 1, fps=2)
    folds_degree = page.slider("folds_degree", "Degree", range(1, 6), 3)
    folds_seed = page.seed("folds_seed", "Data set")
    folds = page.figure(
        "folds",
        [
            Panel(
                viz.boxes("cells", pictures.ROLES),
                x=Axis("Row of the data", (0.5, experiments.ROWS + 0.5), format="d"),
                y=Axis("Round", labels=[], name="rounds", room=42),
                title="The folds",
                aspect=2.4,
                heights=(140, 150),
                gestures=[viz.Drag({"fold": "py + 1"})],
            ),
            pictures.sine_panel(
                viz.dots("training", {"Training": viz.TRAINING}, size=30),
                viz.dots("validation", {"Validation": viz.VALIDATION}, shape="square", size=70),
                viz.lines("fits", {"Fit": viz.ORANGE}),
                title="{round}",
                aspect=2.4,
                heights=(140, 150),
            ),
        ],
        Panel(
            viz.rule("exact", "x", "Exactly right"),
            viz.dots("ratios", {"One data set": viz.SKY}, size=26),
            viz.segments("medians", {"Median": viz.INK}),
            viz.dots("own", {"The data set above": viz.ORANGE}, shape="diamond", size=130),
            x=Axis("Estimate ÷ true error", (0.1, 10), log=True),
            y=Axis(labels=list(experiments.METHODS), room=96),
            title="The estimates from 100 data sets",
            aspect=6,
            heights=(130, 130),
        ),
        controls=[method, fold, folds_degree, folds_seed],
        description=(
            "The training and validation rows of each round, one round's fit, and how five "
            "estimates of the error spread around the true error."
        ),
        source=[experiments.validation_error, k_fold_indices],
        sklearn="""
            from sklearn.linear_model import LinearRegression
            from sklearn.model_selection import KFold, cross_val_score

            folds = KFold(5, shuffle=True, random_state=0)  # or LeaveOneOut()
            -cross_val_score(LinearRegression(), X, y, cv=folds, scoring="neg_mean_squared_error").mean()
        """,
    )
    folds
    return fold, folds, folds_degree, folds_seed, method


@app.cell
def folds_draw(fold, folds, folds_degree, folds_seed, method):
    @folds.live
    def _():
        degree, splits = folds_degree.value, experiments.splits_of(method.value)
        data = datasets.sine(experiments.ROWS, experiments.NOISE, folds_seed.value)
        shown = min(fold.value, len(splits)) - 1
        training, validation = splits[shown]
        X, y = experiments.powers(data.X, degree), data.y
        theta = normal_equation(X[training], y[training])
        error = experiments.validation_error(normal_equation, X, y, [splits[shown]])
        *own, true_error = experiments.estimates(data, degree)
        at = list(experiments.METHODS.values()).index(method.value)

        def frame(result):
            ratios = result.values[:, :-1] / result.values[:, -1:]
            low, median, high = np.quantile(ratios, [0.1, 0.5, 0.9], axis=0)
            return Frame(
                f"With {counted(len(splits), 'round')} the estimate is **{own[at]:,.3f}**, and the "
                f"true error is {true_error:.3f}. Over 100 data sets, this method gives a median of "
                f"**{median[at]:.2f}** times the true error, and 80 of the estimates lie between "
                f"{low[at]:.2f} and {high[at]:,.2f} times.",
                available={"fold": range(1, len(splits) + 1)},
                round=f"Round {shown + 1}: validation error {error:,.3f}",
                training={"x": data.X[training, 0], "y": y[training]},
                validation={"x": data.X[validation, 0], "y": y[validation]},
                exact={"x": 1},
                ratios=pictures.strips(ratios),
                medians=pictures.ticks(median),
                own={"x": np.divide(own, true_error), "y": range(len(own))},
                **pictures.fold_grid(splits, shown),
                **pictures.sine_curves([experiments.powers(GRID, degree) @ theta]),
            )

        return Follow(frame, experiments.repeated_estimates(degree))

    return


@app.cell(hide_code=True)
def penalty_text():
    mo.md(r"""
    ## Ridge and lasso

    A penalty on large coefficients adds some bias, and removes variance. Let $J$ be the least-squares
    cost, $\frac1{2n}\lVert X\theta - y\rVert^2$. Ridge regression adds the L2 penalty
    $\frac\lambda2 \sum_j \theta_j^2$ to it. (As $J$ is a mean, [the first lesson's](regression.py#curve)
    $\lambda$ is $n$ times this one.) The **lasso** adds the **L1 penalty**, and minimises

    <!-- formula: Lasso | Lasso 回归（L1 正则化） -->
    $$
    \frac1{2n}\lVert X\theta - y\rVert^2 + \lambda \sum_{j=1}^d |\theta_j|
    $$

    With two coefficients, the points with equal L2 penalty form a circle. Those with equal L1
    penalty form a diamond. At the solution, a contour of $J$ just touches that shape. If it crossed
    the shape, a point inside would have both a lower $J$ and a lower penalty.

    The diamond has corners on the axes, and a contour often touches at a corner. There, one
    coefficient is exactly 0. A solution with many zeros is called **sparse**.
    """)


@app.cell
def penalty_figure(page):
    strength = page.slider("strength", "Penalty, λ", steps(0, 3, 0.05), 0.9)
    best_1 = page.slider("best_1", "Least-squares θ₁", steps(-2.4, 2.4, 0.1), 2)
    best_2 = page.slider("best_2", "Least-squares θ₂", steps(-2.4, 2.4, 0.1), 0.9)
    correlation = page.slider("correlation", "Correlation of features", steps(-0.8, 0.8, 0.1), -0.4)
    penalty = page.figure(
        "penalty",
        [
            pictures.penalty_panel("ridge", "Ridge", "Equal L2 penalty"),
            pictures.penalty_panel("lasso", "Lasso", "Equal L1 penalty"),
        ],
        controls=[strength, best_1, best_2, correlation],
        description="Contours of the cost touch a circle for ridge, and a diamond for the lasso.",
        source=[penalties.ridge_and_lasso, coordinate_sweep, soft_threshold],
        sklearn="""
            from sklearn.linear_model import Lasso, Ridge

            Ridge(alpha=len(X) * 0.9).fit(X, y).coef_  # alpha is nλ
            Lasso(alpha=0.9).fit(X, y).coef_  # alpha is λ
        """,
    )
    penalty
    return best_1, best_2, correlation, penalty, strength


@app.cell
def fit_ridge_and_lasso(best_1, best_2, correlation, penalty, strength):
    with penalty.showing_errors():
        best = np.array([best_1.value, best_2.value])
        design, targets = penalties.two_features(best, correlation.value)
        ridge, lasso = penalties.ridge_and_lasso(design, targets, strength.value)
    return best, design, lasso, ridge


@app.cell
def penalty_draw(best, design, lasso, penalty, ridge):
    @penalty.live
    def _():
        where = [
            "on a side of the diamond, so it uses both features",
            "at a **corner**, so it uses only one feature",
            "at the origin, so it uses no feature",
        ][np.sum(np.abs(lasso.coef_) < 1e-9)]
        return Frame(
            f"Ridge gives θ = {vector(ridge.coef_)}. The lasso gives θ = **{vector(lasso.coef_)}**. "
            f"That is {where}.",
            zero={"x": 0, "y": 0},
            best={"x": best[0], "y": best[1]},
            **pictures.touching("ridge", design, best, ridge.coef_, 2),
            **pictures.touching("lasso", design, best, lasso.coef_, 1),
        )

    return


@app.cell(hide_code=True)
def coordinate_text():
    mo.md(r"""
    $|\theta_j|$ has no derivative at 0, so the lasso has no normal equation. It is fitted by
    **coordinate descent**: set one coefficient to its best value, hold the others still, and go on to
    the next. That best value comes from the **soft threshold**, which moves a number towards 0 by
    $\lambda$, and stops at 0.

    <!-- formula: Soft threshold | 软阈值 -->
    $$
    S(z, \lambda) = \operatorname{sign}(z)\,\max(|z| - \lambda,\ 0)
    $$
    """)


@app.cell(hide_code=True)
def coordinate_derivation():
    derive(
        "The lasso's update of one coefficient",
        r"Let $x$ be one column of $X$, and $t$ its coefficient. Let $r$ be $y$ minus the "
        r"prediction of all the other columns. We look for the best $t$.",
        (
            r"g(t) := \frac1{2n}\lVert r - t\,x\rVert^2 + \lambda |t|",
            "This is the cost, without the penalties of the other coefficients. They do not change.",
        ),
        (
            r"a := \frac{x^\top x}{n}, \quad z := \frac{x^\top r}{n}",
            "Name two numbers. For a standardised column, $a = 1$.",
        ),
        (r"g(t) = \frac a2\, t^2 - z\,t + \lambda |t| + g(0)", "Multiply out the square."),
        (
            r"g'(t) = a\,t - z + \lambda \operatorname{sign}(t)",
            r"Away from 0, the slope of $|t|$ is $+1$ or $-1$.",
        ),
        (
            r"\frac{z - \lambda}{a} > 0 \iff z > \lambda",
            r"For $t > 0$, the slope is zero at $t = (z - \lambda)/a$. But that point must be positive.",
        ),
        (
            r"\frac{z + \lambda}{a} < 0 \iff z < -\lambda",
            r"For $t < 0$, the slope is zero at $t = (z + \lambda)/a$. But that point must be negative.",
        ),
        (
            r"\hat t = \frac1a \operatorname{sign}(z)\,\max(|z| - \lambda,\ 0)",
            r"If $|z| \le \lambda$, then $g$ rises on both sides of 0, so the best value is 0. "
            r"$S(z, \lambda)/a$ covers all three cases.",
        ),
    )


@app.cell(hide_code=True)
def paths_text():
    mo.md(r"""
    ### Which features does the lasso keep?

    These are real data: ten measurements of 442 patients with diabetes, and how far the disease had
    gone a year later. Standardise the features first, or the penalty would depend on their units.
    A **regularisation path** shows each coefficient against $\lambda$. Read it from right to left.
    The lasso takes in one feature after another, so it does **feature selection**. Here bmi is the
    body mass index, bp is the blood pressure, and s1 to s6 are blood tests. The table marks the
    features that the lasso uses.
    """)


@app.cell
def paths_figure(page):
    paths_strength = page.slider("paths_strength", "Penalty, λ", penalties.STRENGTHS, 10)
    patients = page.slider("patients", "Patients, n", [50, 100, 200, 300, 442], 442)

    _colours = pictures.FEATURES
    _strength = alt.X("λ:Q", title="Penalty, λ").scale(type="log", domain=(0.01, 100))
    _now = alt.Chart(alt.NamedData("now")).mark_rule(strokeDash=DASHED, description="This λ")

    def _plot(name):
        lines = (
            alt.Chart(alt.NamedData(name.lower()), title=name)
            .mark_line()
            .encode(
                _strength,
                alt.Y("coefficient:Q", title="Coefficient").scale(domain=(-40, 40)),
                alt.Color("group:N").scale(domain=list(_colours), range=list(_colours.values())),
                detail="feature:N",
            )
        )
        drag = viz.Drag({"paths_strength": "px"})
        return viz.Plot(lines + _now.encode(_strength), aspect=1.1, gestures=[drag])

    paths = page.figure(
        "paths",
        [_plot("Ridge"), _plot("Lasso"), viz.Listing("table", "At this λ", height=310, aspect=0.7)],
        controls=[paths_strength, patients],
        description="As the penalty grows, ridge coefficients approach zero, and lasso coefficients reach it.",
        source=[penalties.coefficient_paths],
        sklearn="""
            from sklearn.linear_model import lasso_path
            from sklearn.preprocessing import StandardScaler

            strengths, coefficients, _ = lasso_path(StandardScaler().fit_transform(X), y - y.mean())
        """,
    )
    paths
    return paths, paths_strength, patients


@app.cell
def paths_draw(paths, paths_strength, patients):
    @paths.live
    def _():
        found, strength = penalties.coefficient_paths(patients.value), paths_strength.value
        by_ridge, by_lasso = found.at(strength)
        return Frame(
            f"At λ = {strength:g}, {verdicts.describe_lasso(found.names, by_lasso)}, and ridge uses "
            f"{np.count_nonzero(by_ridge)}. As λ is lowered, the lasso takes in "
            f"{', '.join(found.names[:5])} first.",
            ridge=pictures.path_rows(found, found.ridge),
            lasso=pictures.path_rows(found, found.lasso),
            now={"λ": strength},
            table={
                "Feature": found.names,
                "Ridge": by_ridge.round(2),
                "Lasso": by_lasso.round(2) + 0.0,
                "lit": by_lasso != 0,
            },
        )

    return


@app.cell(hide_code=True)
def priors_text():
    mo.md(r"""
    ## Going further

    ### A penalty is a prior

    Maximum likelihood asks which $\theta$ makes the data most probable. A Bayesian also states a
    **prior** $p(\theta)$: how probable each $\theta$ is before we see the data. By Bayes' rule, the
    **posterior** $p(\theta \mid y)$ is the likelihood times the prior, divided by a constant. Its
    highest point is the **maximum a posteriori (MAP)** estimate.

    <!-- formula: MAP estimate | 最大后验估计 -->
    $$
    \theta_{\text{MAP}} = \arg\max_\theta\ p(y \mid \theta)\, p(\theta)
    $$

    A Gaussian prior gives ridge, and a Laplace prior gives the lasso. A narrow prior is a strong
    penalty. Below, there is one coefficient. The Laplace prior has a sharp point at 0, and the top of
    the posterior stays on it until the data give strong enough evidence.
    """)


@app.cell(hide_code=True)
def map_derivation():
    derive(
        "Ridge and lasso as MAP estimates",
        r"The noise is Gaussian, with variance $\sigma^2$. The $d$ coefficients have independent "
        r"priors. Write $c_1, c_2, c_3$ for terms that do not contain $\theta$.",
        (
            r"-\log p(\theta \mid y) = -\log p(y \mid \theta) - \log p(\theta) + \log p(y)",
            "Take the logarithm of Bayes' rule, and change the sign. The MAP estimate minimises this.",
        ),
        (
            r"-\log p(y \mid \theta) = \frac{n}{\sigma^2} J(\theta) + c_1",
            r"The Gaussian log-likelihood is $-\sum_i (h(x_i) - y_i)^2 / 2\sigma^2$, plus a constant. That sum is $2nJ$.",
        ),
        (
            r"-\log p(\theta) = -\sum_{j=1}^d \log\Big(\frac1{\sqrt{2\pi}\,s}\, e^{-\theta_j^2/(2s^2)}\Big)",
            "Take a Gaussian prior, with mean 0 and standard deviation $s$. The log of a product is a sum.",
        ),
        (
            r"= \frac1{2s^2} \sum_{j=1}^d \theta_j^2 + c_2",
            "The logarithm undoes the exponential.",
        ),
        (
            r"-\log p(\theta \mid y) = \frac{n}{\sigma^2}\Big(J(\theta) + \frac{\sigma^2}{2ns^2} \sum_{j=1}^d \theta_j^2\Big) + c_3",
            r"Add the terms, and take out $n/\sigma^2$. The bracket is the ridge cost, with $\lambda = \sigma^2/(ns^2)$.",
        ),
        (
            r"-\sum_{j=1}^d \log\Big(\frac1{2b}\, e^{-|\theta_j|/b}\Big) = \frac1b \sum_{j=1}^d |\theta_j| + d \log(2b)",
            r"Now take a Laplace prior of scale $b$, in place of the Gaussian.",
        ),
        (
            r"\frac{n}{\sigma^2} J(\theta) + \frac1b \sum_j |\theta_j| "
            r"= \frac{n}{\sigma^2}\Big(J(\theta) + \frac{\sigma^2}{nb} \sum_j |\theta_j|\Big)",
            r"The bracket is the lasso cost, with $\lambda = \sigma^2/(nb)$. In both cases, more data weakens the penalty.",
        ),
    )


@app.cell
def priors_figure(page):
    prior_z = page.slider("prior_z", "Least-squares estimate", steps(-3, 3, 0.1), 1.2)
    prior_error = page.slider("prior_error", "Its standard error, σ/√n", steps(0.2, 2, 0.1), 1)
    prior_s = page.slider("prior_s", "Prior's standard deviation", steps(0.2, 3, 0.1), 1)
    priors = page.figure(
        "priors",
        [
            pictures.prior_panel("gaussian", "Gaussian prior: ridge"),
            pictures.prior_panel("laplace", "Laplace prior: lasso"),
        ],
        controls=[prior_z, prior_error, prior_s],
        description="A prior times a likelihood gives a posterior, for a Gaussian and for a Laplace prior.",
        source=[penalties.map_estimates, penalties.log_priors],
    )
    priors
    return prior_error, prior_s, prior_z, priors


@app.cell
def priors_draw(prior_error, prior_s, prior_z, priors):
    @priors.live
    def _():
        settings = prior_z.value, prior_error.value, prior_s.value
        gaussian, laplace = penalties.map_estimates(*settings)
        return Frame(
            f"The likelihood is highest at {signed(prior_z.value)}. The MAP estimate is "
            f"**{signed(gaussian, 3)}** with the Gaussian prior, and "
            f"**{signed(laplace, 3) if laplace else 'exactly 0'}** with the Laplace prior.",
            **pictures.beliefs(*settings),
        )

    return


@app.cell(hide_code=True)
def leak_text():
    mo.md(r"""
    ### How to get a high score from pure noise

    Every feature here is random noise, so the true accuracy of any classifier is 50%. But among
    many features, some match the labels by chance. Keep those, and cross-validate a
    [logistic regression](classification.py) on them: it seems to work.

    The choice of features saw the labels of the validation rows. This is **data leakage**. Every step
    that learns from data must be repeated inside each round, on the training rows only. A
    **pipeline** joins the steps into one model, so that cross-validation does this for you.
    """)


@app.cell
def leak_figure(page):
    leak_d = page.slider("leak_d", "Noise features", [20, 50, 100, 200, 500, 1000, 2000], 2000)
    leak_keep = page.slider("leak_keep", "Features kept", [2, 3, 5, 10, 15, 20], 20)
    leak_n = page.slider("leak_n", "Rows, n", [20, 30, 50, 70, 100], 50)
    leak_seed = page.seed("leak_seed", "Data sets")
    leak = page.figure(
        "leak",
        [
            Panel(
                viz.points(),
                x=Axis("Best feature", (-4, 4)),
                y=Axis("Second best feature", (-4, 4), room=42),
                title="Noise that matches the labels",
                aspect=1,
                exact=True,
                heights=(190, 250),
            ),
            Panel(
                viz.rule("chance", "x", "True accuracy"),
                viz.dots("scores", {"One data set": viz.SKY}, size=70),
                viz.segments("means", {"Mean": viz.INK}),
                x=Axis("5-fold accuracy", (0, 1.02), format=".0%"),
                y=Axis(labels=["Before the folds", "In a pipeline"], room=108),
                title="When are the features chosen?",
                aspect=1.8,
                heights=(150, 250),
            ),
        ],
        controls=[leak_d, leak_keep, leak_n, leak_seed],
        description="Accuracy on pure noise is high if features are chosen before the folds, and near 50% in a pipeline.",
        source=[experiments.leaky_and_honest],
        sklearn="""
            from sklearn.feature_selection import SelectKBest
            from sklearn.linear_model import LogisticRegression
            from sklearn.model_selection import cross_val_score
            from sklearn.pipeline import make_pipeline

            cross_val_score(make_pipeline(SelectKBest(k=20), LogisticRegression()), X, y).mean()
        """,
    )
    leak
    return leak, leak_d, leak_keep, leak_n, leak_seed


@app.cell
def leak_draw(leak, leak_d, leak_keep, leak_n, leak_seed):
    @leak.live
    def _():
        n, d, keep, seed = leak_n.value, leak_d.value, leak_keep.value, leak_seed.value
        X, y = experiments.pure_noise(n, d, 10 * seed)
        first, second = (-SelectKBest().fit(X, y).scores_).argsort()[:2]

        def frame(result):
            means = result.values.mean(axis=0)
            same = " All the features are kept, so nothing can leak." if keep == d else ""
            return Frame(
                f"Over 10 data sets, choosing {keep} of {d:,} features before the folds gives an "
                f"accuracy of **{means[0]:.0%}**. Choosing them in a pipeline gives "
                f"**{means[1]:.0%}**. The truth is 50%.{same}",
                points={"x": X[:, first], "y": X[:, second], "label": y},
                classes=viz.class_key(["class 0", "class 1"]),
                chance={"x": 0.5},
                scores=pictures.strips(result.values),
                means=pictures.ticks(means),
            )

        return Follow(frame, experiments.leakage(n, d, keep, seed))

    return


@app.cell(hide_code=True)
def descent_text():
    mo.md(r"""
    ### More parameters than examples

    Does the test error always rise once a model is too flexible? Take $n = 40$ examples of a linear
    function of ten inputs, with noise. Make $p$ random features $\max(0, w_j^\top x)/\sqrt p$, each
    with a fixed random $w_j$, and fit them by least squares.

    At $p = n$, the **interpolation threshold**, just one $\theta$ fits every example exactly. It is
    usually huge, so the variance is huge too. With $p > n$ many $\theta$ fit exactly, and the
    [pseudo-inverse](regression.py#normal) takes the shortest: the **minimum-norm solution**. More
    features allow a shorter one, and the test error falls again. This is **double descent**. A ridge
    penalty also keeps $\theta$ short: at 0.1, the peak is gone. Each curve is the median of 21 samples.
    """)


@app.cell
def descent_figure(page):
    width = page.slider("width", "Random features, p", experiments.WIDTHS, 80)
    descent_penalty = page.slider(
        "descent_penalty", "Ridge penalty, nλ", [0, 0.0001, 0.001, 0.01, 0.1, 1], 0
    )
    descent_noise = page.slider("descent_noise", "Noise, σ", steps(0, 0.6, 0.1), 0.3)
    descent_seed = page.seed("descent_seed", "Samples")

    _p = alt.X("p:Q", title="Random features, p").scale(type="log", domain=(2, 400))
    _fits = alt.Chart(alt.NamedData("errors")).encode(_p)
    _test = _fits.mark_line(color=viz.TEST, description="Test error").encode(
        alt.Y("test:Q", title="Mean squared error").scale(type="log", domain=(0.01, 100))
    )
    _training = (
        alt.Chart(alt.NamedData("training"), title="Error")
        .mark_line(color=viz.TRAINING, strokeDash=DASHED, description="Training error")
        .encode(_p, y="training:Q")
    )
    _norm = _fits.mark_line(color=viz.PURPLE, description="Length of θ").encode(
        alt.Y("norm:Q", title="‖θ‖").scale(type="log", domain=(0.3, 1000))
    )
    _rules = alt.Chart(alt.NamedData("now")).mark_rule(strokeDash=DASHED, description="This p")
    _rules += alt.Chart(alt.NamedData("threshold")).mark_rule(color=viz.FAINT, description="p = n")
    _rules, _drag = _rules.encode(_p), [viz.Drag({"width": "px"})]

    descent = page.figure(
        "descent",
        [
            viz.Plot(_rules + _test + _training, gestures=_drag, pin=True),
            viz.Plot(_rules + _norm.properties(title="Size of the coefficients"), gestures=_drag),
        ],
        controls=[width, descent_penalty, descent_noise, descent_seed],
        description="Test error and the length of the coefficients peak where there are as many features as examples.",
        source=[experiments.random_feature_errors],
        sklearn="""
            import numpy as np
            from sklearn.linear_model import LinearRegression

            W = np.random.default_rng(0).normal(size=(X.shape[1], 200))
            LinearRegression(fit_intercept=False).fit(np.maximum(X @ W, 0), y)  # the minimum-norm fit
        """,
    )
    descent
    return descent, descent_noise, descent_penalty, descent_seed, width


@app.cell
def descent_draw(descent, descent_noise, descent_penalty, descent_seed, width):
    @descent.live
    def _():
        p = width.value

        def frame(result):
            training, test, norm = np.median(result.values, axis=0)
            return Frame(
                verdicts.judge_descent(training, test, p),
                errors={"p": experiments.WIDTHS, "test": test, "norm": norm},
                training={"p": experiments.WIDTHS, "training": training},
                now={"p": p},
                threshold={"p": 40},
            )

        settings = descent_penalty.value, descent_noise.value, descent_seed.value
        return Follow(frame, experiments.double_descent(*settings))

    return


@app.cell(hide_code=True)
def bound_text():
    mo.md(r"""
    ### Why validation works

    A classifier has the true error rate $\varepsilon$. On $n$ new, independent examples we measure
    $\hat\varepsilon$. **Hoeffding's inequality** says that a gap larger than any $\gamma$ becomes very unlikely as $n$ grows:
    $P(|\hat\varepsilon - \varepsilon| > \gamma) \le 2e^{-2\gamma^2 n}$.

    If we try $M$ classifiers and keep the best, *all* $M$ estimates must be good. The **union bound**
    says that the chance of at least one failure is at most the sum of the chances. So there is a
    probability of at least $1 - \delta$ that every classifier has

    <!-- formula: Hoeffding and union bound | 霍夫丁不等式与联合界 -->
    $$
    |\hat\varepsilon - \varepsilon| \le \sqrt{\frac1{2n} \log\frac{2M}{\delta}}
    $$

    The figure draws 500 validation sets, and finds the largest gap on each, for two families of
    classifiers. One family guesses at random. The other predicts class 1 if $x > t$, each with its own $t$.
    Each solid curve shows the gap that is exceeded on only a share $\delta$ of the sets.
    """)


@app.cell(hide_code=True)
def bound_derivation():
    derive(
        "From one classifier to M",
        r"Classifier $j$ has the gap $G_j = |\hat\varepsilon_j - \varepsilon_j|$. The $M$ classifiers "
        r"are fixed before we see the validation set. $\mathbf{1}\{\cdot\}$ is 1 if true and 0 if false, so its "
        r"expectation is a probability.",
        (
            r"P_{\text{fail}} := \mathbb{E}\big[\mathbf{1}\{\max_j G_j > \gamma\}\big]",
            r"This is the probability that at least one gap is above $\gamma$.",
        ),
        (
            r"\le \mathbb{E}\Big[\sum_{j=1}^M \mathbf{1}\{G_j > \gamma\}\Big]",
            r"If the largest gap is above $\gamma$, at least one term of the sum is 1.",
        ),
        (
            r"= \sum_{j=1}^M \mathbb{E}\big[\mathbf{1}\{G_j > \gamma\}\big]",
            r"Each term is now $P(G_j > \gamma)$. This is the union bound. It needs no independence.",
        ),
        (r"\le 2M e^{-2\gamma^2 n}", "Use Hoeffding's inequality for each of the $M$ terms."),
        (
            r"\delta := 2M e^{-2\gamma^2 n}",
            r"Call this bound $\delta$. It is the chance of failure that we accept.",
        ),
        (r"2\gamma^2 n = \log\frac{2M}{\delta}", "Divide by $2M$, and take the logarithm."),
        (
            r"\gamma = \sqrt{\frac1{2n} \log\frac{2M}{\delta}}",
            r"Solve for $\gamma$. Half the gap needs four times the examples, but $M$ counts only through its logarithm.",
        ),
    )


@app.cell
def bound_figure(page):
    bound_n = page.slider("bound_n", "Validation examples, n", [50, 100, 200, 500, 1000, 2000], 200)
    bound_M = page.slider("bound_M", "Classifiers, M", experiments.CANDIDATES, 100)
    delta = page.slider("delta", "Chance of failure, δ", [0.01, 0.02, 0.05, 0.1, 0.2, 0.5], 0.05)

    _M = alt.X("M:Q", title="Classifiers, M").scale(type="log", domain=(1, 1000))
    _gaps = alt.Chart(alt.NamedData("gaps")).encode(_M)
    _bound = _gaps.mark_line(color=viz.INK, strokeDash=DASHED, description="The bound").encode(
        alt.Y("bound:Q", title="Largest gap").scale(domain=(0, 0.36))
    )
    _guessing = _gaps.mark_line(color=viz.ORANGE, description="Random guessers").encode(
        y="guessing:Q"
    )
    _thresholds = _gaps.mark_line(color=viz.BLUE, point=True, description="Rules x > t").encode(
        y="thresholds:Q"
    )
    _now = alt.Chart(alt.NamedData("now"), title="The bound, and the measured gaps")
    _now = _now.mark_rule(color=viz.FAINT, description="This M").encode(_M)

    bound = page.figure(
        "bound",
        viz.Plot(
            _now + _bound + _guessing + _thresholds,
            aspect=3,
            gestures=[viz.Drag({"bound_M": "px"})],
            pin=True,
        ),
        controls=[bound_n, bound_M, delta],
        description="Measured gaps between validation error and true error lie under the bound, and grow slowly with M.",
        source=[experiments.hoeffding_gap, experiments.largest_gaps],
    )
    bound
    return bound, bound_M, bound_n, delta


@app.cell
def bound_draw(bound, bound_M, bound_n, delta):
    @bound.live
    def _():
        every, M, chance = np.array(experiments.CANDIDATES), bound_M.value, delta.value
        limit = experiments.hoeffding_gap(bound_n.value, every, chance)
        at = experiments.CANDIDATES.index(M)

        def frame(result):
            guessing, thresholds = np.quantile(np.concatenate(result.values), 1 - chance, axis=0)
            return Frame(
                f"For M = {M:,}, the bound is **{limit[at]:.3f}**. On {1 - chance:.0%} of the "
                f"validation sets, the largest gap is at most **{guessing[at]:.3f}** for the random "
                f"guessers, and **{thresholds[at]:.3f}** for the rules x > t.",
                gaps={"M": every, "bound": limit, "guessing": guessing, "thresholds": thresholds},
                now={"M": M},
            )

        return Follow(frame, experiments.measured_gaps(bound_n.value))

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ### From the bound to the VC dimension

    The bound also holds for the training error, if the $M$ classifiers are the whole **hypothesis
    class**. Choosing the one with the lowest training error is **empirical risk minimisation**. Its
    true error is then at most $2\gamma$ above the best in the class, where $\gamma$ is the bound.

    Most classes are infinite. But look at the rules $x > t$: their curve becomes flat, because
    similar rules make the same mistakes. What counts is the **VC dimension**: the size of the largest
    set of points that the class can **shatter**, which means label in every possible way. It is 1 for
    the rules $x > t$. It is 3 for straight lines in the plane, which shatter a triangle but no set
    of four points. For linear classifiers with $d$ features it is $d + 1$. A similar bound holds with
    about $\text{VC} \cdot \log n$ in place of $\log M$. So the number of examples that you need grows
    roughly in proportion to the VC dimension.

    ## What to remember

    - Test error = bias² + variance + noise. Flexibility usually trades bias for variance.
    - More data lowers the variance. High bias needs a richer model. Later,
      [averaging many models](forests.py) will lower the variance in another way.
    - Use 5 or 10 folds to choose hyperparameters, with every fitted step inside the folds. The best
      of many scores is [too optimistic](compare.py#curse), so keep a test set as well.
    - Ridge shrinks the coefficients, and the lasso also sets some to 0. They are MAP estimates with a
      Gaussian and a Laplace prior.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def practice_cell():
    practice_questions(*practice.QUESTIONS)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            choice_question(
                "A classifier has a training error of 14% and a validation error of 15%. The task "
                "allows an error of about 2%. What should you try first?",
                {
                    "Collect more examples.": "That closes the gap, but the gap is only 1%.",
                    "Add features, or weaken the penalty.": (
                        "Both errors are high and close together, so the problem is bias."
                    ),
                    "Strengthen the penalty.": "That lowers the variance, and adds even more bias.",
                },
                "Add features, or weaken the penalty.",
                name="diagnosis",
            ),
            number_question(
                r"You compare 6 values of $\lambda$ by 5-fold cross-validation, and then fit the best "
                "on all the data. How many fits is that in all?",
                6 * 5 + 1,
                r"Each value needs 5 fits, and there is one more at the end: $6 \times 5 + 1 = 31$.",
                name="fits",
            ),
            choice_question(
                "What is the training error of 1-nearest neighbour, if all the $x_i$ differ?",
                {
                    "0": "Each training example is its own nearest neighbour. This says nothing about new data.",
                    r"$\sigma^2$": "That is the test error of the true function.",
                    r"$2\sigma^2$": "That is about its *test* error when $n$ is large.",
                },
                "0",
                name="one_neighbour",
            ),
            derivation(
                r"**Derive** the bias and the variance of $k$-nearest neighbours at a point $x$. The "
                r"training inputs are fixed, and only the noise is random.",
                r"""
                The neighbours are fixed, and $y_i = f(x_i) + \varepsilon_i$. With sums over $N_k(x)$,

                $$
                h(x) = \frac1k \sum_i f(x_i) + \frac1k \sum_i \varepsilon_i
                $$

                The second term has mean 0, so the bias is $\frac1k \sum_i f(x_i) - f(x)$. It tends to
                grow with $k$, because the neighbours are then farther from $x$. The $k$ noise terms
                are independent, so the variance is $k\sigma^2/k^2 = \sigma^2/k$.
                """,
            ),
            mo.md("## Common misconceptions"),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def misconceptions(descent, leak, learning, paths):
    mo.vstack(
        [
            misconception(
                "More data always fixes a poor model.",
                "A straight line cannot follow a sine, however many points it sees.",
                learning,
                learning_degree=1,
                learning_n=120,
            ),
            misconception(
                "A cross-validated score can always be trusted.",
                "Only if no step has seen the validation rows. Otherwise even pure noise scores highly.",
                leak,
            ),
            misconception(
                "A strong ridge penalty removes features.",
                "It makes the coefficients small, but not zero. The lasso removes features.",
                paths,
                paths_strength=30,
            ),
            misconception(
                "A model with more parameters than examples cannot generalise.",
                "With 400 features and 40 examples, the minimum-norm fit has a lower test error than "
                "any fit with under 40 features.",
                descent,
                width=400,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Geman, Bienenstock and Doursat, *Neural Networks and the Bias/Variance Dilemma* (1992).
    - Cover and Hart, *Nearest Neighbor Pattern Classification* (1967).
    - Mervyn Stone, *Cross-Validatory Choice and Assessment of Statistical Predictions* (1974).
    - Robert Tibshirani, *Regression Shrinkage and Selection via the Lasso* (1996).
    - Efron, Hastie, Johnstone and Tibshirani, *Least Angle Regression* (2004), for the diabetes data.
    - Ambroise and McLachlan, *Selection Bias in Gene Extraction on the Basis of Microarray Gene-Expression Data* (2002).
    - Belkin, Hsu, Ma and Mandal, *Reconciling Modern Machine-Learning Practice and the Classical Bias–Variance Trade-off* (2019).
    - Wassily Hoeffding, *Probability Inequalities for Sums of Bounded Random Variables* (1963).
    - Vapnik and Chervonenkis, *On the Uniform Convergence of Relative Frequencies of Events to Their Probabilities* (1971).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
