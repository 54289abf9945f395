import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Choosing a model")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import viz
    from mllib.course.compare import experiments, pictures, practice, transforms, verdicts
    from mllib.course.compare.experiments import NAMES, OTHER_NAMES, VALIDATION_SIZES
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
    from mllib.viz.magnitudes import signed

    TITLES = [
        "The most common class",
        "Logistic regression",
        *(f"A tree of depth {depth}" for depth in (1, 2, 4, 8)),
        "A forest of 21 trees",
        "Boosting, 30 trees of depth 3",
        "A network with 16 hidden units",
    ]
    OTHER_TITLES = [
        "Logistic regression",
        "Linear discriminant analysis",
        "Gaussian naive Bayes",
        "Quadratic discriminant analysis",
        "The 5 nearest neighbours",
        "An SVM, RBF kernel, C = 10",
    ]
    REGIONS = {"A square": "square", "A stripe": "stripe", "Quadrants": "quadrants"}
    AMOUNTS = {
        "angle": "Rotation (degrees)",
        "scale": "x₂ multiplied by",
        "padding": "Columns of noise",
    }


@app.cell
def heading():
    page = Page(
        "compare",
        "Nine models learn from the same points. Which one should you trust?",
        title="Choosing a model",
        part="In practice",
        summary="Compare models fairly, and report a score that you can trust.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    shown = page.slider("shown", "Model on show", range(1, 10), 7, show=lambda k: NAMES[k - 1])
    product = page.switch("product", "Give logistic regression x₁x₂")
    data = DataPicker(
        page,
        shape="quadrants",
        shapes=["quadrants", "diagonal", "circle", "wave", "moons", "spirals"],
        n=80,
        noise=0.05,
        sizes=[20, 30, 50, 80, 120, 200, 300],
    )
    _shape, _n, *_rest = data.controls
    opening = page.figure(
        "opening",
        [
            viz.plane(
                *viz.classifier_layers(),
                title="{title}",
                gestures=[data.gesture],
                heights=(220, 310),
            ),
            viz.thumbnails(
                "models", 9, 3, title="All nine: point at one", pick="shown", heights=(260, 370)
            ),
            viz.Listing("table", "Accuracy", height=260, aspect=0.9),
        ],
        controls=[shown, product, _shape, _n],
        more=_rest,
        description=(
            "Nine models' predictions on the same two classes of points, and a "
            "table of their training and validation accuracy."
        ),
        source=[experiments.candidates],
        sklearn="""
            from sklearn.dummy import DummyClassifier
            from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
            from sklearn.linear_model import LogisticRegression
            from sklearn.neural_network import MLPClassifier
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler
            from sklearn.tree import DecisionTreeClassifier

            network = MLPClassifier((16,), solver="lbfgs", alpha=0.3, max_iter=40)
            models = [
                DummyClassifier(),
                make_pipeline(StandardScaler(), LogisticRegression()),
                *(DecisionTreeClassifier(max_depth=depth) for depth in (1, 2, 4, 8)),
                RandomForestClassifier(21, max_features=1),
                GradientBoostingClassifier(n_estimators=30, learning_rate=0.3),
                make_pipeline(StandardScaler(), network),
            ]
            [model.fit(X, y).score(X_validation, y_validation) for model in models]
        """,
    )
    opening
    return data, opening, product, shown


@app.cell
def fit_models(data, opening, product):
    with opening.showing_errors():
        models = [
            model.fit(*data.dataset) for model in experiments.candidates(product.value).values()
        ]
        _held_out = data.held_out(120, data.elements["seed"].value)
        training = [model.score(*data.dataset) for model in models]
        validation = [model.score(*_held_out) for model in models]
    return models, training, validation


@app.cell
def opening_draw(data, models, opening, product, shown, training, validation):
    @opening.live
    def _():
        k = shown.value - 1
        logistic = "With x₁x₂, logistic" if product.value else "Logistic"
        return Frame(
            f"{verdicts.leaders(validation)} on the 120 validation points, with "
            f"**{max(validation):.1%}**; the majority baseline gets {validation[0]:.1%}. "
            f"{logistic} regression gets **{validation[1]:.1%}**. The depth-8 tree gets "
            f"{training[5]:.1%} in training and {validation[5]:.1%} in validation.",
            title=TITLES[k] + (", with x₁x₂" if product.value and k == 1 else ""),
            **pictures.gallery(models, NAMES, k, data.dataset, training, validation),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "use the training, validation and test sets for their three different jobs",
            "work out the standard error of an accuracy",
            "show that the best of several validation scores is too high on average",
            "choose a method from its assumptions and from what you need",
        ],
        needs=[
            "[overfitting and validation](regression.py#curve)",
            "[trees](trees.py), [forests](forests.py) and [networks](networks.py)",
            "the expectation and the variance of a sum",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    Start with a **baseline** that ignores $x$ and always predicts the most common class. A model
    that cannot beat it has learned nothing. Then score every model on the same validation set,
    which none of them was fitted to. The score here is **accuracy**: the share of points that a
    model gets right. Do not choose by the training score, because
    [a deep tree can reach 100%](trees.py#overfit) by memorising. Above, “Tree 4” is a tree of depth 4,
    and a pale area is one where the model is unsure.

    No straight line separates the quadrants, so logistic regression stays near the baseline. Give
    it the product $x_1x_2$ as [a third feature](classification.py#features), and it comes close to
    the best. Now change the shape. On the diagonal, the network or logistic regression usually
    leads. On the spirals, both are worse than the deep tree, the forest and boosting. Which model
    wins depends on the data, and on the features.

    Choosing a model is called **model selection**. It is itself a kind of fitting, with the same
    three parts.

    - **Hypothesis.** One of $M$ fitted models $h_1, \dots, h_M$, each with its hyperparameters.
    - **Loss.** The share of the $n$ validation points that it gets wrong.
    - **Optimiser.** Try them all, and keep the best. In a tie, keep the simpler model.

    So the winner $w$ is the model with the highest validation accuracy $V_j$:

    <!-- formula: Hold-out model selection | 留出法模型选择 -->
    $$
    \begin{gathered}
    V_j = \frac1n \sum_{i=1}^n \mathbf{1}\{h_j(x_i) = y_i\} \\
    w = \arg\max_j V_j
    \end{gathered}
    $$

    Here $\mathbf{1}\{\cdot\}$ is 1 if the statement inside is true, and 0 if not.

    ## Choose first, and then test once

    Anything that is fitted can be overfitted, and that includes the choice. So hold back a third
    set of points, the **test set**, and do not use it until you have chosen.

    A score also depends on which points happen to be in the set. If a model's true accuracy is $p$,
    its score on $n$ points typically differs from $p$ by one **standard error**:

    <!-- formula: Standard error of an accuracy | 准确率的标准误 -->
    $$
    \text{SE} = \sqrt{\frac{p\,(1-p)}{n}}
    $$
    """)


@app.cell(hide_code=True)
def error_derivation():
    derive(
        "The standard error of an accuracy",
        r"Take one fitted model, and $n$ independent new points. Let $Z_i$ be 1 if it gets point $i$ "
        r"right, and 0 if not. So $Z_i = 1$ with probability $p$. The score is $V = \frac1n \sum_i Z_i$.",
        (
            r"\mathbb{E}[Z_i] = 1 \times p + 0 \times (1 - p) = p",
            "Multiply each value by its probability, and add.",
        ),
        (
            r"\mathbb{E}[V] = \frac1n \sum_{i=1}^n \mathbb{E}[Z_i] = p",
            "The expectation of a sum is the sum of the expectations. So the score is unbiased.",
        ),
        (
            r"\operatorname{Var}(Z_i) = \mathbb{E}[Z_i^2] - (\mathbb{E}[Z_i])^2",
            "A variance is the mean of the square, minus the square of the mean.",
        ),
        (r"= p - p^2 = p\,(1 - p)", r"$Z_i$ is 0 or 1, so $Z_i^2 = Z_i$."),
        (
            r"\operatorname{Var}(V) = \frac1{n^2} \operatorname{Var}\Big(\sum_{i=1}^n Z_i\Big)",
            "A constant factor comes out of a variance as its square.",
        ),
        (
            r"= \frac1{n^2} \sum_{i=1}^n \operatorname{Var}(Z_i)",
            "The points are independent, so their variances add.",
        ),
        (r"= \frac{p\,(1 - p)}{n}", "The sum has $n$ equal terms."),
        (
            r"\text{SE} = \sqrt{\operatorname{Var}(V)} = \sqrt{\frac{p\,(1 - p)}{n}}",
            "The standard error is the score's standard deviation. In practice, put $V$ in place of $p$.",
        ),
    )


@app.cell(hide_code=True)
def reveal_text():
    mo.md(r"""
    These are the nine models on the quadrants, with 80 training points. Make your choice, and then
    reveal the 1,000 test points.
    """)


@app.cell
def reveal_figure(page):
    choice = page.menu(
        "choice",
        "Your choice",
        {"The winner": 0} | {name: k for k, name in enumerate(NAMES, start=1)},
        0,
    )
    revealed = page.switch("revealed", "Reveal the test set")
    reveal_size = page.slider("reveal_size", "Validation points", VALIDATION_SIZES, 120)
    reveal_seed = page.seed("reveal_seed")
    reveal_noise = page.slider(
        "reveal_noise", "Labels flipped", steps(0, 0.3, 0.05), 0.05, show="{:.0%}"
    )
    reveal = page.figure(
        "reveal",
        Panel(
            viz.boxes("chosen", {"Chosen": viz.FAINT}),
            viz.segments("errors", {"± one standard error": viz.VALIDATION}),
            viz.dots("validation", {"Validation": viz.VALIDATION}, size=90, clip=False),
            viz.dots("test", {"Test": viz.TEST}, shape="diamond", size=120, clip=False),
            x=Axis("Accuracy", (0.1, 1), format=".0%", ticks=steps(0.1, 1, 0.1)),
            y=Axis(labels=NAMES, room=68),
            title="Click a row to choose that model",
            aspect=3,
            heights=(230, 240),
            gestures=[viz.Drag({"choice": "round(py) + 1"})],
        ),
        controls=[choice, revealed, reveal_size, reveal_seed],
        more=[reveal_noise],
        description=(
            "Each model's validation accuracy with its standard error "
            "and, once revealed, its test accuracy."
        ),
        source=[
            experiments.trial,
            experiments.accuracies,
            experiments.winner,
            experiments.standard_error,
        ],
        sklearn="""
            from sklearn.model_selection import train_test_split

            # `models` is the list under the first figure.
            X_rest, X_test, y_rest, y_test = train_test_split(X, y, test_size=1000)
            X_train, X_val, y_train, y_val = train_test_split(X_rest, y_rest, test_size=120)
            best = max(models, key=lambda model: model.fit(X_train, y_train).score(X_val, y_val))
            best.score(X_test, y_test)  # once
        """,
    )
    reveal
    return choice, reveal, reveal_noise, reveal_seed, reveal_size, revealed


@app.cell
def reveal_draw(
    choice,
    reveal,
    reveal_noise,
    reveal_seed,
    reveal_size,
    revealed,
):
    @reveal.live
    def _():
        def frame(trial):
            scores, test = experiments.accuracies(trial.values, reveal_size.value)
            error = experiments.standard_error(scores, reveal_size.value)
            rows = np.arange(len(test))
            marks = {
                "validation": {"x": scores, "y": rows},
                "errors": {"x": scores - error, "x2": scores + error, "y": rows, "y2": rows},
                "test": {"x": test, "y": rows} if revealed.value else None,
            }
            if trial.progress < 1:
                return Frame(**marks)
            by_hand = choice.value > 0
            k = choice.value - 1 if by_hand else experiments.winner(scores)
            outcome = (
                verdicts.judge_test(test, k, by_hand)
                if revealed.value
                else f"Its standard error is {100 * error[k]:.1f} percentage points. "
                "The test set is still hidden."
            )
            return Frame(
                f"{verdicts.name_choice(scores, k, by_hand)} {outcome}",
                chosen={"x": 0, "x2": 1, "y": k - 0.5, "y2": k + 0.5, "opacity": 0.3},
                **marks,
            )

        return Follow(frame, experiments.trial(reveal_noise.value, reveal_seed.value))

    return


@app.cell(hide_code=True)
def curse_text():
    mo.md(r"""
    ## The winner's score is too high, on average

    A model can win for two reasons: it is good, or it is lucky in its validation points. The luck
    does not continue on new data. So the winner's expected validation score is at least its
    expected true accuracy $p_w$, and usually more. The gap is the **selection bias**:

    <!-- formula: Selection bias | 选择偏差 -->
    $$
    \mathbb{E}[V_w] \ge \max_j p_j \ge \mathbb{E}[p_w]
    $$
    """)


@app.cell(hide_code=True)
def curse_derivation():
    derive(
        "Why the best validation score is too high",
        r"Model $j$ has true accuracy $p_j$ and validation score $V_j$. The expectation $\mathbb{E}$ "
        r"is over validation sets. The winner $w$ changes with the set. The truly best model, $b$, does not.",
        (
            r"\mathbb{E}[V_w] = \mathbb{E}[\max_j V_j]",
            "The winner is the model with the highest score.",
        ),
        (
            r"\ge \mathbb{E}[V_b]",
            "On every validation set, the highest score is at least the score of $b$. So this is also "
            "true on average. The two sides are equal only if no model ever scores more than $b$.",
        ),
        (r"= p_b", "Model $b$ was not chosen by its score, so its score is unbiased."),
        (r"= \max_j p_j", "This is what “truly best” means."),
        (
            r"\ge \mathbb{E}[p_w]",
            "Whichever model wins, its true accuracy is at most the best one.",
        ),
        (
            r"\mathbb{E}[V_w - p_w] \ge 0",
            "Subtract the last expression from the first. A test score has no such bias, because "
            "the test set takes no part in choosing $w$.",
        ),
    )


@app.cell(hide_code=True)
def repeats_text():
    mo.md(r"""
    More models give more chances to be lucky. Suppose that each of $M$ independent models reaches
    some high score by luck with probability $q$. All of them fail with probability $(1 - q)^M$, so

    <!-- formula: Chance of a lucky winner | 多重比较中偶然胜出的概率 -->
    $$
    P(\text{at least one is lucky}) = 1 - (1 - q)^M
    $$

    In one trial, the test score may be higher or lower than the validation score. So the figure
    repeats the trial 400 times. It uses 10 training sets, and for each, 40 ways of splitting new
    points into validation and test. A dot above the diagonal is a winner whose validation score
    was too high. The second chart compares the winner with the forest, which is chosen in advance and
    not by its score.
    """)


@app.cell
def curse_figure(page):
    curse_size = page.slider("curse_size", "Validation points", VALIDATION_SIZES, 50)
    curse_noise = page.slider(
        "curse_noise", "Labels flipped", steps(0, 0.3, 0.05), 0.15, show="{:.0%}"
    )
    curse_seed = page.seed("curse_seed", "Training sets")
    _series = {"The validation winner": viz.GOLD, "Always the forest": viz.SKY}
    curse = page.figure(
        "curse",
        [
            Panel(
                viz.unbounded(viz.segments("equal", {"Equal scores": viz.GREY}, dashed=True)),
                viz.dots("repeats", {"One repeat": viz.GOLD}, size=24, opacity=0.35, strokeWidth=0),
                x=Axis("Test accuracy", (0.28, 1.02), format=".0%"),
                y=Axis("Validation accuracy", (0.28, 1.02), format=".0%"),
                title="Each winner's two scores",
                aspect=1,
                exact=True,
                heights=(220, 280),
            ),
            Panel(
                viz.rule("level", "y", "No bias"),
                viz.lines("means", _series, dots=True, pin=True),
                viz.dots("now", {"This size": viz.INK}, shape="ring", size=200),
                x=Axis("Validation points", (18, 330), log=True),
                y=Axis("Validation − test (percentage points)", (-2, 16)),
                title="The average gap",
                heights=(230, 280),
                gestures=[viz.Drag({"curse_size": "px"})],
            ),
        ],
        controls=[curse_size, curse_noise, curse_seed],
        description=(
            "The gap between validation and test accuracy over many repeats, for "
            "the winner and for a model chosen in advance."
        ),
        source=[experiments.selection_bias, experiments.resplit],
        sklearn="""
            from sklearn.ensemble import RandomForestClassifier
            from sklearn.model_selection import GridSearchCV, cross_val_score

            search = GridSearchCV(RandomForestClassifier(21), {"max_depth": [1, 2, 4, 8]})
            search.fit(X, y).best_score_  # too high, on average
            cross_val_score(search, X, y).mean()  # tests the whole procedure, including the choice
        """,
    )
    curse
    return curse, curse_noise, curse_seed, curse_size


@app.cell
def curse_draw(curse, curse_noise, curse_seed, curse_size):
    @curse.live
    def _():
        size, k = curse_size.value, VALIDATION_SIZES.index(curse_size.value)
        rules = {"equal": {"x": 0, "y": 0, "x2": 2, "y2": 2}, "level": {"y": 0}}

        def frame(bias):
            if not bias.chosen.size:
                return Frame(**rules)
            scores, test = bias.chosen[:, k]
            chosen, fixed = experiments.mean_gap(bias.chosen), experiments.mean_gap(bias.fixed)
            return Frame(
                f"With {size} validation points, the winner's validation score beats its test "
                f"score in **{(scores > test).mean():.0%}** of repeats. The average gap is "
                f"**{signed(chosen[k], 1)}** percentage points; for the forest, chosen in advance, "
                f"it is **{signed(fixed[k], 1)}**.",
                repeats={"x": test, "y": scores},
                means=viz.curves(
                    VALIDATION_SIZES, {"The validation winner": chosen, "Always the forest": fixed}
                ),
                now={"x": size, "y": chosen[k]},
                **rules,
            )

        return Follow(
            frame, experiments.selection_bias(curse_noise.value, 10, 40, curse_seed.value)
        )

    return


@app.cell(hide_code=True)
def rivals_text():
    mo.md(r"""
    ## Trees against networks

    Each kind of model assumes something about the data. These assumptions are its **inductive
    bias**. Here are three ways to change the features. None of them destroys any information.

    - **Rotate them.** A tree splits along the axes, so it needs [many splits](trees.py#stairs) for
      a sloping boundary. A network's units can point in any direction.
    - **Rescale one.** A tree uses only the order of the values. A network's
      [initial weights](initialization.py) and step sizes assume features of similar size.
    - **Add columns of noise.** A tree picks one feature at a time, and can ignore useless ones.
      Each unit of a network uses them all.
    """)


@app.cell
def rivals_figure(page):
    angle = page.slider("angle", "Rotation", range(0, 91, 5), 45, show="{}°")
    scale = page.slider("scale", "x₂ multiplied by", [1, 3, 10, 30, 100, 300, 1000], 1)
    padding = page.slider("padding", "Columns of noise", range(21), 0)
    standardise = page.switch("standardise", "Standardise the features")
    region = page.menu("region", "Shape", REGIONS, "square")
    rivals_seed = page.seed("rivals_seed")
    rivals = page.figure(
        "rivals",
        [
            viz.plane(
                *viz.classifier_layers(name, 30), title=f"{{{name}_title}}", heights=(220, 300)
            )
            for name in ("Forest", "Network")
        ],
        controls=[angle, scale, padding, standardise],
        more=[region, rivals_seed],
        description=(
            "A forest and a network fitted to the same points, after those "
            "are rotated, rescaled or given columns of noise."
        ),
        source=[transforms.Transform.apply, transforms.forest_and_network],
        sklearn="""
            from sklearn.ensemble import RandomForestClassifier
            from sklearn.neural_network import MLPClassifier
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            forest = RandomForestClassifier(30).fit(X, y)
            network = MLPClassifier((16,), solver="lbfgs", alpha=0.01, max_iter=80).fit(X, y)
            make_pipeline(StandardScaler(), network).fit(X, y)  # with “Standardise the features”
        """,
    )
    rivals
    return angle, padding, region, rivals, rivals_seed, scale, standardise


@app.cell
def rivals_draw(
    angle,
    padding,
    region,
    rivals,
    rivals_seed,
    scale,
    standardise,
):
    @rivals.live
    def _():
        sample = transforms.disc(region.value, 150, rivals_seed.value, angle.value)
        change = transforms.Transform(angle.value, scale.value, padding.value)
        x2 = "x₂" if scale.value == 1 else f"x₂, before it is multiplied by {scale.value}"
        points = (
            viz.scatter(sample) | viz.true_boundary(sample) | {"x2": Axis(x2, sample.bounds[1])}
        )
        note = " The shading shows each with its noise columns set to 0." if padding.value else ""

        def frame(fits):
            entries = points | pictures.shadings(fits, change, sample)
            if fits.progress < 1:
                return Frame(Network_title="Network", **entries)
            return Frame(
                f"Trained on these 150 points, the forest gets **{fits.accuracy['Forest']:.1%}** "
                f"of 1,000 new ones right, and the network **{fits.accuracy['Network']:.1%}**.{note}",
                **entries,
            )

        study = transforms.forest_and_network(
            region.value, rivals_seed.value, change, standardise.value
        )
        return Follow(frame, study)

    return


@app.cell(hide_code=True)
def luck_text():
    mo.md(r"""
    ### Is it luck?

    One sample proves little, so here are three samples, with one change at a time. The results are
    typical, but they do not hold for every problem. Try the quadrants, with columns of noise. No
    single split helps there, so a greedy tree cannot tell the real features from the noise.
    """)


@app.cell
def luck_figure(page):
    luck_change = page.menu(
        "luck_change",
        "Change",
        {"Rotate": "angle", "Rescale": "scale", "Add noise columns": "padding"},
        "padding",
    )
    luck_region = page.menu("luck_region", "Shape", REGIONS, "square")
    luck_standardise = page.switch("luck_standardise", "Standardise the features")
    _series = {"Forest": viz.SKY, "Network": viz.PURPLE}
    luck = page.figure(
        "luck",
        Panel(
            viz.band("range", _series, "Range of three samples"),
            viz.lines("means", _series, dots=True, pin=True),
            x=Axis(labels=list("1234"), name="amounts"),
            y=Axis("Test accuracy", (0.4, 1), format=".0%"),
            title="The same problem, with a larger and larger change",
            aspect=3,
            heights=(200, 230),
        ),
        controls=[luck_change, luck_region, luck_standardise],
        description=(
            "Test accuracy of a forest and a network over three samples, as the "
            "features are rotated, rescaled or given columns of noise."
        ),
        source=[transforms.robustness],
    )
    luck
    return luck, luck_change, luck_region, luck_standardise


@app.cell
def luck_draw(luck, luck_change, luck_region, luck_standardise):
    @luck.live
    def _():
        change = luck_change.value
        amounts = [str(amount) for amount in transforms.CHANGES[change]]

        def frame(found):
            forest, network = found.means.values()
            return Frame(
                f"With no change, the forest averages {forest[0]:.0%} and the network "
                f"{network[0]:.0%}. At the far right the forest gets **{forest[-1]:.0%}**, "
                f"and the network **{network[-1]:.0%}**.",
                means=viz.curves(range(4), found.means),
                range=viz.spread(range(4), found.accuracy),
                amounts=Axis(AMOUNTS[change], labels=amounts),
            )

        return Follow(
            frame, transforms.robustness(luck_region.value, change, luck_standardise.value, 3)
        )

    return


@app.cell(hide_code=True)
def others_text():
    mo.md(r"""
    ## Going further

    ### Five more classifiers

    These learn from the same points as the first figure, with logistic regression for comparison.
    LDA, naive Bayes and QDA are [generative models](generative.py), which fit a Gaussian to each class.

    - **LDA** gives both classes the same covariance, so its boundary is straight.
    - **Naive Bayes** assumes that the features are independent within a class. It can learn the
      circle, but not the quadrants, where the classes differ only in how $x_1$ and $x_2$ vary together.
    - **QDA** gives each class its own covariance. It can learn both shapes, but not the spirals.
    - [**Nearest neighbours**](generalization.py) and the [**SVM**](svm.py) with an RBF kernel assume
      only that nearby points have the same class. They can follow the moons. Both use distances, so
      the features need similar scales.
    """)


@app.cell
def others_figure(opening, page):
    other = page.slider("other", "Model on show", range(1, 7), 4, show=lambda k: OTHER_NAMES[k - 1])
    _shared = [c for c in opening.controls if c.setting.name in ("data_shape", "data_n")]
    others = page.figure(
        "others",
        [
            viz.plane(*viz.classifier_layers(), title="{title}", heights=(220, 310)),
            viz.thumbnails(
                "models", 6, 3, title="All six: point at one", pick="other", heights=(180, 260)
            ),
            viz.Listing("table", "Accuracy", height=190, aspect=0.9),
        ],
        controls=[other, *_shared],
        description=(
            "The predictions of logistic regression, LDA, naive Bayes, QDA, nearest neighbours "
            "and an SVM, and a table of their training and validation accuracy."
        ),
        source=[experiments.other_candidates],
        sklearn="""
            from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
            from sklearn.naive_bayes import GaussianNB
            from sklearn.neighbors import KNeighborsClassifier
            from sklearn.svm import SVC

            models = [
                LinearDiscriminantAnalysis(),
                GaussianNB(),
                QuadraticDiscriminantAnalysis(reg_param=0.001),
                KNeighborsClassifier(5),
                SVC(C=10),
            ]
            [model.fit(X, y).score(X_validation, y_validation) for model in models]
        """,
    )
    others
    return other, others


@app.cell
def others_draw(data, other, others):
    @others.live
    def _():
        sample, held_out = data.dataset, data.held_out(120, data.elements["seed"].value)
        fits, k = experiments.fit_others(sample), other.value - 1
        seen, scores = ([fit.score(*points) for fit in fits] for points in (sample, held_out))
        return Frame(
            f"{verdicts.leaders(scores, OTHER_NAMES)} on the 120 validation points, with "
            f"**{max(scores):.1%}**. Of the generative models, LDA gets {scores[1]:.1%}, "
            f"naive Bayes {scores[2]:.1%} and QDA {scores[3]:.1%}.",
            title=OTHER_TITLES[k],
            **pictures.gallery(fits, OTHER_NAMES, k, sample, seen, scores),
        )

    return


@app.cell(hide_code=True)
def guide_text():
    mo.md(r"""
    ### Which task do you have?

    The models above all do supervised learning: there is a $y$, so held-out points can show which
    model is right. Unsupervised learning has no $y$. Clustering asks which points belong together.
    Dimensionality reduction asks for fewer columns that keep most of the information. Their scores,
    such as the share of the variance that PCA keeps, are not accuracies, and do not promise good predictions.

    | You need | Start with | And check |
    |:--|:--|:--|
    | A prediction that you can explain | [Linear](regression.py) or logistic regression; a [GLM](glm.py) | Patterns in the residuals |
    | Only a few of many columns | The [lasso](generalization.py) | Whether another sample picks the same columns |
    | A classifier from few rows | [LDA](generative.py); QDA if the classes differ in spread | Whether each class looks Gaussian |
    | A quick classifier for word counts | [Naive Bayes](generative.py) | Smoothing; its probabilities are often too extreme |
    | Predictions from similar examples | [Nearest neighbours](generalization.py) | Scaled features, few useless columns, and $k$ |
    | A smooth boundary, from up to about 10,000 rows | An [SVM](svm.py) with an RBF kernel | Scaled features; $C$ and $\gamma$ |
    | Rules that a person can follow | A shallow [tree](trees.py) | Whether another sample gives other rules |
    | Good accuracy on a table, with little tuning | A [random forest](forests.py) | The out-of-bag error; it cannot extrapolate |
    | More accuracy on a table, with tuning | [Gradient boosting](boosting.py) | The number of rounds, on validation data |
    | Features learned from images, sound or text | A [neural network](networks.py) | Scaled inputs; both loss curves; several seeds |
    | Groups, without labels | [k-means](kmeans.py); a [mixture](mixtures.py) if they overlap or are not round | Units, and restarts |
    | Fewer columns | [PCA](pca.py) | Units, and whether the useful information is kept |
    | Signals that were mixed together | [ICA](ica.py) | That at most one source is Gaussian |

    ### Before you believe a score

    - **Is it better than the baseline?** If 95% of the rows are in one class, always predicting that
      class scores 95%.
    - **Was anything fitted on the held-out rows?** Scaling, PCA and choosing features all count as
      fitting. To fit them on held-out rows is data leakage.
    - **Are the held-out rows really new?** Split by person, or by time, if that is how new data
      will arrive.
    - **Is the gap more than luck?** With few rows, use [cross-validation](generalization.py): split
      them into five parts, let each be the validation set in turn, and average the scores.
    - **Do all mistakes cost the same?** If not, accuracy is the wrong score.
      [Count each kind of mistake](evaluation.py).

    The [workbench](workbench.py) makes these checks on a table of your own.

    ## What to remember

    - Fit on the training set, choose on the validation set, and report the test score, once.
    - The winner's validation score is too high on average. The bias is larger when the validation
      set is small, or when you try many models.
    - No method is best on every problem: this is the **no free lunch theorem**. A good feature can
      matter more than the choice of model.
    - Rotation can harm a tree, and rescaling cannot. For a network, the opposite is true.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                "A model gets 90% of 100 validation points right. What is the "
                "standard error, in percentage points?",
                100 * experiments.standard_error(0.9, 100),
                r"$\sqrt{0.9 \times 0.1 / 100} = 0.03$, or **3** points. Another "
                r"model that scores 88% could really be the better one.",
                within=0.05,
                name="standard_error",
            ),
            number_question(
                "How many validation points would reduce that to 1 percentage point?",
                0.9 * 0.1 / 0.01**2,
                "A third of the error needs nine times as many points: **900**.",
                within=1,
                name="more_points",
            ),
            choice_question(
                "You try 200 settings. The best scores 94% in validation, and then "
                "90% on the test set. What do you report?",
                {
                    "94%.": "That is the highest of 200 scores, so it includes good luck.",
                    "90%.": "The test set played no part in the choice, so its score is fair.",
                    "Try more settings, until the test score is 94% too.": (
                        "Then you are choosing on the test set, and have no fair score left."
                    ),
                },
                "90%.",
                name="report",
            ),
            choice_question(
                "One feature is changed from metres to millimetres, and the models are "
                "fitted again. Whose predictions stay the same?",
                {
                    "The forest's.": (
                        "Every threshold is multiplied by 1,000 too, and the "
                        "same rows fall on each side."
                    ),
                    "The network's.": (
                        "That feature now dominates the others at the start of "
                        "training, unless you standardise."
                    ),
                    "Those of k-means.": "That feature now decides nearly all of every distance.",
                },
                "The forest's.",
                name="units",
            ),
            derivation(
                r"**Derive** the size of the selection bias for two equally good models. Both have "
                r"true accuracy $p$. Their scores $V_1$ and $V_2$ are independent and Gaussian, with "
                r"mean $p$ and standard deviation $s$. You may use $\mathbb E|D| = \sigma\sqrt{2/\pi}$ "
                r"for $D \sim \mathcal N(0, \sigma^2)$.",
                r"""
                The larger of two numbers is their mean plus half of the distance between them:

                $$
                \max(V_1, V_2) = \frac{V_1 + V_2 + |V_1 - V_2|}{2}
                $$

                The mean $(V_1 + V_2)/2$ has expectation $p$. The difference $D = V_1 - V_2$ is Gaussian with
                mean 0. Independent variances add, so its standard deviation is $\sigma = s\sqrt2$.
                Therefore

                $$
                \begin{aligned}
                \mathbb E[\max(V_1, V_2)] &= p + \tfrac12\, s\sqrt2\, \sqrt{2/\pi} \\
                &= p + s/\sqrt\pi
                \end{aligned}
                $$

                The bias is about $0.56$ standard errors. So it shrinks as $1/\sqrt n$, like the
                standard error itself.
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
def misconceptions(curse, luck, opening):
    mo.vstack(
        [
            misconception(
                "A linear model cannot solve this problem.",
                "It is linear in its features, and you choose the features. "
                "One product is enough for the quadrants.",
                opening,
                product=True,
                shown=2,
            ),
            misconception(
                "No model was trained on the validation points, so the winner's score is fair.",
                "The choice was fitted to them. With 20 points, luck adds a lot to the winner's score.",
                curse,
                curse_size=20,
            ),
            misconception(
                "A network can learn anything, so it is the safe choice.",
                "It can represent almost anything. With 150 rows and 20 useless columns, it "
                "learns this square much less well than a forest does.",
                luck,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Mervyn Stone, *Cross-Validatory Choice and Assessment of Statistical Predictions* (1974).
    - David Wolpert, *The Lack of A Priori Distinctions Between Learning Algorithms* (1996).
    - Gavin Cawley and Nicola Talbot, *On Over-fitting in Model Selection and Subsequent Selection
      Bias in Performance Evaluation* (2010).
    - Grinsztajn, Oyallon and Varoquaux, *Why Do Tree-Based Models Still Outperform Deep Learning on
      Typical Tabular Data?* (2022).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
