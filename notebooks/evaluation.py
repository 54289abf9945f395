import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Evaluating a classifier")

with app.setup:
    import altair as alt
    import marimo as mo
    import numpy as np

    from mllib import LogisticRegression, datasets, viz
    from mllib.calibration import calibration_curve
    from mllib.course.evaluation import experiments, pictures, practice, verdicts
    from mllib.course.evaluation.experiments import HELD_OUT, TEST_SIZES, TRAINING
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
    from mllib.metrics import brier_score_loss, f1_score, log_loss, roc_auc_score
    from mllib.metrics.classes import confusion_counts
    from mllib.metrics.curves import roc_points, threshold_counts, trapezoid_area
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import counted

    DASHED = [5, 4]
    THRESHOLDS = steps(0, 1, 0.01)


@app.cell
def heading():
    page = Page(
        "evaluation",
        "A test can miss an ill patient, or alarm a healthy one. Where should its threshold be?",
        title="Evaluating a classifier",
        part="In practice",
        summary="Choose a threshold, and a score that fits the task.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    threshold = page.slider("threshold", "Threshold, t", steps(0, 1, 0.02), 0.5)
    separation = page.slider("separation", "Distance between classes", steps(0, 3, 0.1), 1.5)
    prevalence = page.slider(
        "prevalence", "Share of positives", steps(0.1, 0.9, 0.05), 0.4, show="{:.0%}"
    )
    seed = page.seed("seed")
    _size = {"aspect": 1.4, "heights": (150, 155)}
    opening = page.figure(
        "opening",
        Panel(
            viz.boxes("bars", pictures.OUTCOMES),
            viz.rule("cut", "x", "Threshold: drag it", viz.INK, dashed=False),
            x=Axis("Score: probability of being ill"),
            y=Axis("True class", labels=pictures.CLASSES, room=80),
            title="How many patients get each score",
            aspect=7,
            heights=(120, 120),
            gestures=[viz.Drag({"threshold": "px"})],
        ),
        [
            pictures.matrix_panel(**_size),
            pictures.curve_panel("roc", **_size),
            pictures.curve_panel("pr", **_size),
        ],
        controls=[threshold, separation, prevalence, seed],
        description=(
            "A threshold cuts the score histograms of two classes. It gives a confusion matrix, a "
            "point on the ROC curve and a point on the precision-recall curve."
        ),
        source=[confusion_counts, experiments.precision_and_recall, threshold_counts, roc_points],
        sklearn="""
            from sklearn.linear_model import LogisticRegression
            from sklearn.metrics import confusion_matrix, precision_recall_curve, roc_curve

            scores = LogisticRegression().fit(X, y).predict_proba(X_test)[:, 1]
            confusion_matrix(y_test, scores >= 0.5)
            roc_curve(y_test, scores), precision_recall_curve(y_test, scores)
        """,
    )
    opening
    return opening, prevalence, seed, separation, threshold


@app.cell
def fit_model(opening, prevalence, seed, separation):
    with opening.showing_errors():
        _kind = prevalence.value, separation.value
        model = LogisticRegression().fit(*experiments.patients(1000, *_kind, 100 + seed.value))
        X_test, y_test = experiments.patients(2000, *_kind, seed.value)
        scores = model.predict_proba(X_test)[:, 1]
    return scores, y_test


@app.cell
def opening_draw(opening, scores, threshold, y_test):
    @opening.live
    def _():
        counts = experiments.counts_at(y_test, scores, threshold.value)
        return Frame(
            verdicts.describe_counts(counts),
            **pictures.histograms(y_test, scores, threshold.value),
            **pictures.matrix(counts),
            **pictures.curves(y_test, scores, counts),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "compute precision, recall and the ROC curve from a classifier's scores",
            "choose a metric for a rare class, and a threshold from the costs",
            "check whether predicted probabilities are right, and correct them",
            "say whether one model is really better than another",
        ],
        needs=[
            "[logistic regression](classification.py#opening)",
            "[validation on held-out rows](generalization.py#folds)",
            "Bayes' rule, as in [generative models](generative.py)",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    Above, each of 2,000 invented patients has one measurement, $x$. A logistic regression, fitted to
    other patients, turns it into a score. The ill patients
    are the **positive class**. The classifier predicts "positive" if the score is at least the
    **decision threshold** $t$. That gives four outcomes, which the **confusion matrix** counts.

    - A **true positive** (TP) is an ill patient who is found. A **false negative** (FN) is one who
      is missed.
    - A **true negative** (TN) is a healthy patient who is called healthy. A **false positive** (FP)
      is a false alarm.

    <!-- formula: Precision and recall | 查准率与查全率 -->
    $$
    \begin{aligned}
    \text{precision} & = \frac{\text{TP}}{\text{TP} + \text{FP}} \\[8pt]
    \text{recall} & = \frac{\text{TP}}{\text{TP} + \text{FN}}
    \end{aligned}
    $$

    **Precision** is the share of the alarms that are right. **Recall** is the share of the ill who
    are found. It is also called the true positive rate (TPR), or **sensitivity**. The **false positive
    rate** (FPR) is $\text{FP}/(\text{FP} + \text{TN})$, and $1 - \text{FPR}$ is the **specificity**.
    The **F1 score** is the harmonic mean of precision and recall, so it is high only if both are.

    <!-- formula: F1 score | F1 分数 -->
    $$
    F_1 = \frac{2\,\text{TP}}{2\,\text{TP} + \text{FP} + \text{FN}}
    $$

    Drag the threshold to the left. The recall rises, but so does the FPR, and the precision usually
    falls. The **ROC curve** plots recall against FPR for every threshold. A perfect classifier reaches
    its top left corner. The **precision-recall curve** shows the same thresholds, and the area under
    it is the **average precision** (AP). The threshold only moves you along these curves. To improve
    the curves themselves, you need better scores.

    ## What the area under the ROC curve means

    The area under the ROC curve, the **AUC**, judges the ranking with no threshold. It equals the
    probability that a random positive scores higher than a random negative, with a tie counted as a
    half. So guessing gives 0.5. With $P$ positive scores $u_i$ and $N$ negative scores $v_j$,

    <!-- formula: AUC | ROC 曲线下面积 -->
    $$
    \text{AUC} = \frac{\#\{u_i > v_j\} + \frac12 \#\{u_i = v_j\}}{PN}
    $$

    Here $\#$ counts pairs. Below, each tile is one pair. Read the scores from the highest down: the curve goes up at each
    positive, and right at each negative. Drag a point sideways to change its score. Its height means nothing.
    """)


@app.cell(hide_code=True)
def auc_derivation():
    derive(
        "The area counts pairs",
        r"There are $P$ positives with scores $u_i$, and $N$ negatives with scores $v_j$. Each "
        r"negative moves the ROC curve to the right by $1/N$, when the threshold reaches its score. "
        r"$\mathbf{1}\{\cdot\}$ is 1 if true, and 0 if false.",
        (
            r"a_j := \frac1P \sum_{i=1}^P \mathbf{1}\{u_i > v_j\}",
            "This is the recall just before the threshold reaches $v_j$: the height where that move starts.",
        ),
        (
            r"b_j := a_j + \frac1P \sum_{i=1}^P \mathbf{1}\{u_i = v_j\}",
            "Positives with the same score cross the threshold together with it. So the move ends at this height.",
        ),
        (
            r"\text{AUC} = \sum_{j=1}^N \frac1N \cdot \frac{a_j + b_j}{2}",
            "The area under a straight move is its width times its mean height. "
            "Tied negatives share one move, and each adds $1/N$ to its width.",
        ),
        (
            r"= \frac1N \sum_{j=1}^N \Big(a_j + \frac1{2P} \sum_{i=1}^P \mathbf{1}\{u_i = v_j\}\Big)",
            "Put in $b_j$.",
        ),
        (
            r"= \frac1{PN} \sum_{j=1}^N \sum_{i=1}^P \Big(\mathbf{1}\{u_i > v_j\} + \tfrac12 \mathbf{1}\{u_i = v_j\}\Big)",
            "Put in $a_j$. This is a mean over all $PN$ pairs.",
        ),
    )


@app.cell
def pairs_figure(page):
    pairs_separation = page.slider(
        "pairs_separation", "Distance between classes", steps(-2, 3, 0.5), 1
    )
    pairs_seed = page.seed("pairs_seed")
    pairs_edits = page.points("pairs_edits", resets=["pairs_separation", "pairs_seed"])
    pairs = page.figure(
        "pairs",
        [
            Panel(
                viz.points(size=110),
                viz.labels("rounded", dx=14),
                x=Axis("Score, rounded to a whole number", (-0.5, 10.5), format="d"),
                y=Axis("", (-1, 14), hidden=True),
                title="Six positives and eight negatives",
                gestures=[viz.Edit("pairs_edits")],
            ),
            Panel(
                viz.boxes("tiles", pictures.PAIRS, opacity=0.55, stroke=viz.PAPER),
                viz.lines("roc", {"ROC curve": viz.INK}, strokeWidth=3, clip=False),
                x=Axis("False positive rate"),
                y=Axis("Recall"),
                title="The 48 pairs",
                aspect=1,
                exact=True,
            ),
        ],
        controls=[pairs_separation, pairs_seed, pairs_edits],
        description="Each pair of a positive and a negative is a tile. The ROC curve passes above the pairs in the right order.",
        source=[experiments.pair_outcomes, trapezoid_area],
        sklearn="""
            from sklearn.metrics import roc_auc_score

            roc_auc_score([0, 0, 1, 1], [2, 5, 5, 8])  # 3.5 of 4 pairs
        """,
    )
    pairs
    return pairs, pairs_edits, pairs_seed, pairs_separation


@app.cell
def pairs_draw(pairs, pairs_edits, pairs_seed, pairs_separation):
    @pairs.live
    def _():
        X, y = experiments.patients(14, 6 / 14, pairs_separation.value, pairs_seed.value)
        placed = np.column_stack([5 + 2 * X[:, 0] - pairs_separation.value, np.arange(14)])
        x, height = pairs_edits.value.move(placed.round().clip(0, [10, 13]))[:14].T
        scores = x.round().clip(0, 10).astype(int)
        outcomes = experiments.pair_outcomes(y, scores)
        fpr, tpr = roc_points(*threshold_counts(y == 1, scores)[:2])
        higher, tied = np.sum(outcomes == 1), np.sum(outcomes == 0.5)
        return Frame(
            f"The positive is higher in {counted(higher, 'pair')}, and tied in {tied}: "
            f"({higher} + {tied}/2) / 48 = **{outcomes.mean():.3f}**. "
            f"The area under the curve is **{trapezoid_area(fpr, tpr):.3f}**.",
            points={"x": x, "y": height, "label": y},
            rounded={"x": x.clip(-0.5, 10.5), "y": height.clip(-1, 14), "text": scores},
            classes=viz.class_key(pictures.CLASSES),
            tiles=pictures.pair_tiles(outcomes),
            roc={"x": fpr, "y": tpr},
        )

    return


@app.cell(hide_code=True)
def rare_text():
    mo.md(r"""
    ## When positives are rare

    The share of positives is the **prevalence**, $\pi$. If it is far from a half, there is **class
    imbalance**. Recall is measured on the positives alone, and FPR on the negatives alone. So the ROC
    curve does not depend on $\pi$, except by chance. Precision mixes the two classes, and it does.

    <!-- formula: Precision from the prevalence | 由患病率求查准率 -->
    $$
    \text{precision} = \frac{\pi \cdot \text{TPR}}{\pi \cdot \text{TPR} + (1 - \pi) \cdot \text{FPR}}
    $$

    Here the score is the measurement itself, for 20,000 patients. Move $\pi$ from 50% down to 1%. A
    small share of very many negatives soon outnumbers the true positives. Accuracy then misleads too:
    a model that always says "negative" is right $1 - \pi$ of the time, and finds nobody.
    """)


@app.cell(hide_code=True)
def precision_derivation():
    derive(
        "Precision from the prevalence",
        r"There are $n$ examples, and a share $\pi$ of them is positive. (This $\pi$ is not 3.14.)",
        (
            r"\text{TP} = n\,\pi \cdot \text{TPR}",
            r"There are $n\pi$ positives, and the share TPR of them is found.",
        ),
        (
            r"\text{FP} = n\,(1 - \pi) \cdot \text{FPR}",
            r"There are $n(1 - \pi)$ negatives, and the share FPR of them gives a false alarm.",
        ),
        (
            r"\frac{\text{TP}}{\text{TP} + \text{FP}} = \frac{\pi \cdot \text{TPR}}{\pi \cdot \text{TPR} + (1 - \pi) \cdot \text{FPR}}",
            r"Put both in, and cancel $n$. This is Bayes' rule for $P(\text{ill} \mid \text{alarm})$.",
        ),
    )


@app.cell
def rare_figure(page):
    rare_share = page.slider(
        "rare_share",
        "Prevalence, π",
        [0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5],
        0.02,
        show="{:.1%}",
    )
    rare_threshold = page.slider("rare_threshold", "Threshold", steps(-1, 4, 0.1), 1)
    rare_separation = page.slider(
        "rare_separation", "Distance between classes", steps(0, 4, 0.1), 2
    )
    rare = page.figure(
        "rare",
        [
            pictures.matrix_panel(aspect=1.1),
            pictures.curve_panel("roc", aspect=1.1),
            pictures.curve_panel("pr", aspect=1.1),
        ],
        controls=[rare_share, rare_threshold, rare_separation],
        description="As positives become rare, the ROC curve stays in place and the precision-recall curve falls.",
        source=[experiments.patients, experiments.counts_at],
        sklearn="""
            from sklearn.metrics import average_precision_score, roc_auc_score

            roc_auc_score(y, X[:, 0]), average_precision_score(y, X[:, 0])
        """,
    )
    rare
    return rare, rare_separation, rare_share, rare_threshold


@app.cell
def rare_draw(rare, rare_separation, rare_share, rare_threshold):
    @rare.live
    def _():
        X, y = experiments.patients(20_000, rare_share.value, rare_separation.value, seed=0)
        counts = experiments.counts_at(y, X[:, 0], rare_threshold.value)
        return Frame(
            f"{verdicts.describe_counts(counts)} Always saying “negative” gives {1 - y.mean():.1%}.",
            **pictures.matrix(counts),
            **pictures.curves(y, X[:, 0], counts),
        )

    return


@app.cell(hide_code=True)
def costs_text():
    mo.md(r"""
    ## Let the costs choose the threshold

    A threshold of 0.5 is right only if both mistakes cost the same. Say that a false positive costs
    $c_{\text{FP}}$, and a false negative costs $c_{\text{FN}}$. If the score is the true probability of
    the positive class, the expected cost is lowest at

    <!-- formula: Threshold of least cost | 代价最小的阈值 -->
    $$
    t^* = \frac{c_{\text{FP}}}{c_{\text{FP}} + c_{\text{FN}}}
    $$

    A **class weight** is another way to reach the same decisions. Count each positive $w$ times in
    training, and the model's odds, $p/(1 - p)$, become about $w$ times too large. With
    $w = c_{\text{FN}}/c_{\text{FP}}$, the best threshold moves to 0.5, but the scores are no longer true
    probabilities. Below, a false positive costs 1, and 30% of the 10,000 test patients are ill.
    """)


@app.cell(hide_code=True)
def costs_derivation():
    derive(
        "The threshold of least cost",
        "One example is positive with probability $p$. A right prediction costs nothing.",
        (
            r"C_1 := (1 - p)\,c_{\text{FP}}, \quad C_0 := p\,c_{\text{FN}}",
            "These are the expected costs. Predicting 1 is wrong with probability $1 - p$, and predicting 0 with probability $p$.",
        ),
        (
            r"C_1 \le C_0 \iff c_{\text{FP}} - p\,c_{\text{FP}} \le p\,c_{\text{FN}}",
            "Predict 1 when that costs no more. Multiply out.",
        ),
        (
            r"\iff c_{\text{FP}} \le p\,(c_{\text{FP}} + c_{\text{FN}})",
            r"Add $p\,c_{\text{FP}}$ to both sides.",
        ),
        (
            r"\iff p \ge \frac{c_{\text{FP}}}{c_{\text{FP}} + c_{\text{FN}}}",
            "Divide by the sum of the costs, which is positive.",
        ),
    )


@app.cell(hide_code=True)
def weights_derivation():
    derive(
        "What a class weight does",
        "At one $x$, a share $p$ of the examples is positive. The model predicts $q$ there, and each "
        "positive has the weight $w$. The model is flexible enough to choose any $q$.",
        (
            r"L(q) := -w\,p \log q - (1 - p) \log(1 - q)",
            "This is the expected log loss, with the weight.",
        ),
        (r"L'(q) = -\frac{w\,p}{q} + \frac{1 - p}{1 - q}", r"The derivative of $\log q$ is $1/q$."),
        (
            r"\frac{w\,p}{\hat q} = \frac{1 - p}{1 - \hat q}",
            r"$L$ is convex, so the best prediction $\hat q$ makes the derivative zero.",
        ),
        (
            r"\frac{\hat q}{1 - \hat q} = w\,\frac{p}{1 - p}",
            r"Rearrange. The odds are multiplied by $w$. With $w = 1$, $\hat q = p$: the log loss rewards the true probability.",
        ),
        (
            r"w\,\frac{t^*}{1 - t^*} = \frac{w\,c_{\text{FP}}}{c_{\text{FN}}}",
            r"At $p = t^*$ the true odds are $c_{\text{FP}}/c_{\text{FN}}$. So these are the model's odds there.",
        ),
        (
            r"t_w = \frac{w\,c_{\text{FP}}}{w\,c_{\text{FP}} + c_{\text{FN}}}",
            r"Odds of $a/b$ mean a probability of $a/(a + b)$. This is the best threshold for the weighted model.",
        ),
    )


@app.cell
def costs_figure(page):
    _ratios = [0.2, 0.5, 1, 2, 3, 4, 5, 7, 9, 14, 19]
    cost_fn = page.slider("cost_fn", "Cost of a false negative", _ratios, 4)
    costs_threshold = page.slider("costs_threshold", "Threshold, t", THRESHOLDS, 0.5)
    weight = page.slider("weight", "Class weight of positives, w", _ratios, 1)
    costs_seed = page.seed("costs_seed")

    _t = alt.X("threshold:Q", title="Threshold, t").scale(domain=(0, 1))
    _cost = alt.Y("cost:Q", title="Mean cost per patient").scale(domain=(0, 1.5))
    _curve = alt.Chart(alt.NamedData("curve"), title="The cost of each threshold").mark_line(
        color=viz.ORANGE, description="Measured cost"
    )
    _now = alt.Chart(alt.NamedData("now")).mark_circle(
        color=viz.INK, size=110, description="Your threshold"
    )
    _formula = alt.Chart(alt.NamedData("formula")).mark_rule(
        color=viz.GREEN, strokeDash=DASHED, description="The formula's threshold"
    )
    _x = alt.X("x:Q", title="Measurement, x").scale(domain=(-3, 4))
    _chances = alt.Chart(alt.NamedData("chances"), title="The model's score").encode(_x)
    _score = _chances.mark_line(description="Score").encode(
        alt.Y("score:Q", title="Probability of positive").scale(domain=(0, 1))
    )
    _plain = _chances.mark_line(color=viz.GREY, strokeDash=DASHED, description="With w = 1")
    _cut = alt.Chart(alt.NamedData("now")).mark_rule(color=viz.INK, description="Your threshold")

    costs = page.figure(
        "costs",
        [
            viz.Plot(
                _formula.encode(_t) + _curve.encode(_t, _cost) + _now.encode(_t, _cost),
                gestures=[viz.Drag({"costs_threshold": "px"})],
                pin=True,
            ),
            viz.Plot(
                _score + _plain.encode(y="unweighted:Q") + _cut.encode(y="threshold:Q"),
                gestures=[viz.Drag({"costs_threshold": "py"})],
            ),
        ],
        controls=[cost_fn, costs_threshold, weight, costs_seed],
        description="The measured cost is lowest near the formula's threshold. A class weight shifts the model's scores.",
        source=[experiments.best_threshold, experiments.mean_cost],
        sklearn="""
            from sklearn.linear_model import LogisticRegression

            LogisticRegression().fit(X, y).predict_proba(X)[:, 1] >= 1 / (1 + 4)  # move the threshold
            LogisticRegression(class_weight={0: 1, 1: 4}).fit(X, y).predict(X)  # or weight the class
        """,
    )
    costs
    return cost_fn, costs, costs_seed, costs_threshold, weight


@app.cell
def fit_weighted(costs, costs_seed, weight):
    with costs.showing_errors():
        _training = experiments.patients(2000, 0.3, 1.5, 100 + costs_seed.value)
        unweighted = LogisticRegression().fit(*_training)
        weighted = LogisticRegression(class_weight={0: 1, 1: weight.value}).fit(*_training)
        _X, ill = experiments.patients(10_000, 0.3, 1.5, costs_seed.value)
        weighted_scores = weighted.predict_proba(_X)[:, 1]
        matrices = [experiments.counts_at(ill, weighted_scores, _t) for _t in THRESHOLDS]
    return ill, matrices, unweighted, weighted, weighted_scores


@app.cell
def costs_draw(
    cost_fn,
    costs,
    costs_threshold,
    ill,
    matrices,
    unweighted,
    weight,
    weighted,
    weighted_scores,
):
    @costs.live
    def _():
        def cost(t):
            return experiments.mean_cost(
                experiments.counts_at(ill, weighted_scores, t), 1, cost_fn.value
            )

        t, x = costs_threshold.value, np.linspace(-3, 4, 71)[:, None]
        curve = [experiments.mean_cost(counts, 1, cost_fn.value) for counts in matrices]
        best = experiments.best_threshold(1, cost_fn.value, weight.value)
        return Frame(
            f"Your threshold costs **{cost(t):.3f}** per patient. The formula gives t = {best:.3f}, "
            f"which costs **{cost(best):.3f}**. The lowest point of the measured curve is "
            f"{min(curve):.3f}, at t = {THRESHOLDS[np.argmin(curve)]:.2f}.",
            curve={"threshold": THRESHOLDS, "cost": curve},
            now={"threshold": t, "cost": cost(t)},
            formula={"threshold": best},
            chances={
                "x": x[:, 0],
                "score": weighted.predict_proba(x)[:, 1],
                "unweighted": unweighted.predict_proba(x)[:, 1],
            },
        )

    return


@app.cell(hide_code=True)
def calibration_text():
    mo.md(r"""
    ## Does 80% mean 80%?

    That formula needs **calibrated** scores: of the examples that get 0.8, about 80% must be
    positive. A **reliability diagram** checks this. It sorts the test examples into ten bins by their
    score, and plots each bin's share of positives against its mean score. Two numbers judge the
    probabilities, and lower is better: the log loss, and the **Brier score**. Example $i$ has the
    score $p_i$ and the class $y_i$, which is 0 or 1.

    <!-- formula: Brier score | 布里尔分数 -->
    $$
    \frac1n \sum_{i=1}^n (p_i - y_i)^2
    $$

    The features here are strongly correlated. [Naive Bayes](generative.py) treats them as independent,
    so it counts the same evidence many times. A [forest](forests.py) of shallow trees averages coarse
    predictions, so with many features it avoids 0 and 1. Logistic regression is close to the true model.

    **Platt scaling** corrects a score $p$ to $\sigma(az + b)$, where $z = \log\frac{p}{1 - p}$ is its logit. It fits
    $a$ and $b$ by logistic regression, on rows that the model was not trained on. With $a > 0$ it keeps
    the ranking, and so the AUC, except that we treat all scores within $10^{-6}$ of 0 or 1 as tied.
    With very few rows, it can make the probabilities worse.
    """)


@app.cell
def calibration_figure(page):
    forecaster = page.menu("forecaster", "Model", experiments.FORECASTERS, "bayes")
    features = page.slider("features", "Correlated features, d", [1, 2, 3, 5, 10, 15, 20], 10)
    platt_rows = page.slider(
        "platt_rows", "Held-out rows for Platt", [20, 50, 100, 200, 500, HELD_OUT], 500
    )
    calibration_seed = page.seed("calibration_seed")
    _stages = {"As fitted": viz.ORANGE, "After Platt scaling": viz.BLUE}
    calibration = page.figure(
        "calibration",
        [
            Panel(
                viz.lines("perfect", {"Calibrated": viz.GREY}, strokeWidth=1.2),
                viz.lines("reliability", _stages, dashed=["After Platt scaling"], dots=True),
                x=Axis("Mean score in the bin"),
                y=Axis("Share of positives", room=46),
                title="Reliability diagram",
                aspect=1,
            ),
            Panel(
                viz.boxes("shares", _stages),
                x=Axis("Score"),
                y=Axis("Share of the test rows", (0, 0.6), format=".0%"),
                title="The size of each bin",
                aspect=1,
            ),
            viz.Listing("table", "On 4,000 test rows", aspect=1.4),
        ],
        controls=[forecaster, features, platt_rows, calibration_seed],
        description="A model's reliability curve before and after Platt scaling, with the scores of three models.",
        source=[calibration_curve, experiments.platt_scaling],
        sklearn="""
            from sklearn.calibration import CalibratedClassifierCV, calibration_curve
            from sklearn.naive_bayes import GaussianNB

            # It holds out rows by cross-validation.
            model = CalibratedClassifierCV(GaussianNB(), method="sigmoid").fit(X, y)
            calibration_curve(y_test, model.predict_proba(X_test)[:, 1], n_bins=10)
        """,
    )
    calibration
    return calibration, calibration_seed, features, forecaster, platt_rows


@app.cell
def calibration_draw(
    calibration,
    calibration_seed,
    features,
    forecaster,
    platt_rows,
):
    @calibration.live
    def _():
        labels = experiments.similar_features(features.value, calibration_seed.value)[1][TRAINING:]
        y, m = labels[HELD_OUT:], platt_rows.value
        at = list(experiments.FORECASTERS.values()).index(forecaster.value)

        def frame(result):
            if result.progress < 1:
                return None
            found = []  # each model's probabilities, before and after
            for p in result.values:
                found += [p[HELD_OUT:], experiments.platt_scaling(p[:m], labels[:m], p[HELD_OUT:])]
            before, after = found[2 * at : 2 * at + 2]
            return Frame(
                verdicts.judge_calibration(y, before, after),
                table={
                    "Model": ["Logistic", "+ Platt", "Naive Bayes", "+ Platt", "Forest", "+ Platt"],
                    "Brier": [f"{brier_score_loss(y, p):.3f}" for p in found],
                    "Log loss": [f"{log_loss(y, p):.3f}" for p in found],
                    "AUC": [f"{roc_auc_score(y, p):.3f}" for p in found],
                    "lit": np.arange(6) // 2 == at,
                },
                **pictures.reliability(y, {"As fitted": before, "After Platt scaling": after}),
            )

        return Follow(frame, experiments.forecasts(features.value, calibration_seed.value))

    return


@app.cell(hide_code=True)
def intervals_text():
    mo.md(r"""
    ## Going further

    ### Is the difference real?

    Another test set would give another accuracy. The [bootstrap](forests.py#vote) shows by how much:
    draw $n$ of the $n$ test rows with replacement, score them, and repeat 1,000 times. The middle 95% of
    those scores is a **confidence interval**. Its width shrinks like $1/\sqrt n$. With very few
    mistakes it is too narrow, and with none it has no width at all.

    To compare two models, do not ask whether their intervals overlap. Use a **paired comparison**: score
    both on the same drawn rows, and take the interval of the *difference*. A row that is hard for both
    then cancels. The interval shows what another test set could change. It does not show what another
    training set could change.

    These are real data: 30 measurements of 569 breast masses, from Wolberg, Mangasarian and Street.
    The models train on 169 of them.
    """)


@app.cell
def intervals_figure(page):
    test_size = page.slider("test_size", "Test rows, n", TEST_SIZES, 100)
    rival = page.menu("rival", "The other model", experiments.RIVALS, "bayes")
    split_seed = page.seed("split_seed", "Split")
    _models = {"Logistic regression": viz.BLUE, "The other model": viz.ORANGE}
    intervals = page.figure(
        "intervals",
        [
            Panel(
                viz.band("bands", _models, "95% interval"),
                viz.lines("accuracies", _models, dashed=["The other model"]),
                viz.rule("now", "x", "This n"),
                x=Axis("Test rows, n", (25, 400), log=True),
                y=Axis("Accuracy", (0.75, 1.005), format=".0%"),
                title="Each model alone",
                gestures=[viz.Drag({"test_size": "px"})],
            ),
            Panel(
                viz.boxes("differences", {"Bootstrap samples": viz.GREEN}, opacity=0.6),
                viz.rule("zero", "x", "No difference"),
                viz.segments("interval", {"95% interval of the difference": viz.INK}),
                x=Axis("Logistic regression minus the other", (-0.15, 0.25), format=".0%"),
                y=Axis("Count, with the largest at 1", (0, 1.15)),
                title="The paired difference in accuracy",
            ),
        ],
        controls=[test_size, rival, split_seed],
        description="Bootstrap intervals of two accuracies narrow as the test set grows, beside the interval of their difference.",
        source=[experiments.bootstrap_accuracies, experiments.interval],
        sklearn="""
            import numpy as np
            from sklearn.utils import resample

            # right_a and right_b hold 1 for each test row that a model gets right, and 0 otherwise.
            differences = [resample(right_a - right_b).mean() for _ in range(1000)]
            np.quantile(differences, [0.025, 0.975])
        """,
    )
    intervals
    return intervals, rival, split_seed, test_size


@app.cell
def intervals_draw(intervals, rival, split_seed, test_size):
    @intervals.live
    def _():
        n, right = test_size.value, experiments.right_answers(rival.value, split_seed.value)
        names = "Logistic regression", "The other model"
        accuracies = np.transpose([right[:, :size].mean(axis=1) for size in TEST_SIZES])
        here = experiments.bootstrap_accuracies(right[:, :n])
        low, high = experiments.interval(here[0] - here[1])

        def frame(result):
            ends = experiments.interval(result.values).transpose(2, 0, 1)  # model, end, size
            return Frame(
                verdicts.judge_difference(right[:, :n], here),
                accuracies=viz.curves(TEST_SIZES, dict(zip(names, accuracies, strict=True))),
                bands=viz.spread(
                    TEST_SIZES[: len(result.values)], dict(zip(names, ends, strict=True))
                ),
                now={"x": n},
                differences=pictures.differences(here[0] - here[1], n),
                zero={"x": 0},
                interval={"x": low, "x2": high, "y": 1.08, "y2": 1.08, "size": 4},
            )

        return Follow(frame, experiments.resampled(rival.value, split_seed.value))

    return


@app.cell(hide_code=True)
def mistakes_text():
    mo.md(r"""
    ### Look at the mistakes

    A score says how often a model is wrong, but not why. **Error analysis** means reading the wrong
    rows, to find what they have in common. Mistakes near the border between the classes need better
    features. A confident mistake may be an unusual case, or a wrong label. If you then change the model,
    these rows have become a validation set, and you need a new test set.

    The list starts with the most confident mistake, and marks the missed cancers. The chart shows
    two of the 30 features. In their names, "worst" means the mean of the three largest values in the image.
    """)


@app.cell
def mistakes_figure(page):
    suspect = page.menu(
        "suspect", "Model", {"Logistic regression": "logistic"} | experiments.RIVALS, "logistic"
    )
    mistakes_threshold = page.slider(
        "mistakes_threshold", "Threshold, t", steps(0.05, 0.95, 0.05), 0.5
    )
    mistakes_seed = page.seed("mistakes_seed", "Split")
    mistakes = page.figure(
        "mistakes",
        [
            viz.plane(
                viz.points(size=30),
                viz.dots("rings", {"Mistake": viz.INK}, shape="ring", size=170),
                title="400 test rows",
            ),
            viz.Listing("wrong", "The mistakes", height=380),
        ],
        controls=[suspect, mistakes_threshold, mistakes_seed],
        description="The breast cancer test rows, with a ring on each mistake, beside a list of those rows.",
        source=[experiments.diagnoses],
        sklearn="""
            from sklearn.linear_model import LogisticRegression
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
            X_test[model.predict(X_test) != y_test]
        """,
    )
    mistakes
    return mistakes, mistakes_seed, mistakes_threshold, suspect


@app.cell
def mistakes_draw(mistakes, mistakes_seed, mistakes_threshold, suspect):
    @mistakes.live
    def _():
        rows, p = experiments.diagnoses(suspect.value, mistakes_seed.value)
        y, t = datasets.breast_cancer().y[rows], mistakes_threshold.value
        (tn, fp), (fn, tp) = experiments.counts_at(y, p, t)
        confident = np.sum(((p >= t) != y) & (np.abs(p - y) > 0.9))
        return Frame(
            f"It misses **{fn} of the {fn + tp}** malignant masses, and gives a false alarm for "
            f"**{fp} of the {fp + tn}** benign ones. In {confident} of these mistakes, it gives the "
            "true class a probability under 10%.",
            **pictures.wrong_rows(rows, p, t),
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - A classifier is a score and a threshold. The AUC judges the ranking, the Brier score and the log
      loss judge the probabilities, and the confusion matrix judges the decisions.
    - With a rare class, report precision and recall. Compare accuracy with always predicting the
      larger class.
    - With calibrated scores, the best threshold is $c_{\text{FP}}/(c_{\text{FP}} + c_{\text{FN}})$.
      Otherwise, choose it on a validation set.
    - Give an interval with every score, and pair the rows when you [compare models](compare.py).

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
                "You replace each predicted probability $p$ by $p^2$. Which of these cannot change?",
                {
                    "The AUC.": "Squaring keeps the order of numbers between 0 and 1, and the AUC uses only the order.",
                    "The Brier score.": "It uses the values themselves, and they have changed.",
                    "The recall at a threshold of 0.5.": "A score of 0.6 becomes 0.36, and crosses the threshold.",
                },
                "The AUC.",
                name="squared_scores",
            ),
            choice_question(
                "You raise the threshold. Which of these can never rise?",
                {
                    "Precision.": "It usually rises, though it can also fall.",
                    "Recall.": "TP can only fall or stay, and the number of positives is fixed.",
                    "Accuracy.": "It rises if more negatives than positives cross the threshold.",
                },
                "Recall.",
                name="raise_threshold",
            ),
            number_question(
                "One example in five is positive, and a classifier always predicts positive. What is its $F_1$?",
                f1_score([1, 0, 0, 0, 0], [1] * 5),
                r"For every five examples, TP = 1, FP = 4 and FN = 0. So $F_1 = 2/(2 + 4) = 0.333$.",
                name="always_positive",
            ),
            derivation(
                r"**Show** that the expected Brier score is lowest when a model predicts the true "
                r"probability. Let $y = 1$ with probability $p$, and let the model predict $q$.",
                r"""
                The squared error is $(q - 1)^2$ with probability $p$, and $q^2$ otherwise. So its
                expectation is

                $$
                p\,(q - 1)^2 + (1 - p)\,q^2 = q^2 - 2pq + p
                $$

                Add and subtract $p^2$, to get $(q - p)^2 + p(1 - p)$. The second term does not depend on
                $q$. The first is lowest, at 0, when $q = p$. A loss with this property is called a
                proper scoring rule.
                """,
            ),
            mo.md("## Common misconceptions"),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def misconceptions(calibration, costs, intervals, rare):
    mo.vstack(
        [
            misconception(
                "A classifier with 99% accuracy is good.",
                "If 1% of the examples are positive, it can reach that and find almost none of them.",
                rare,
                rare_share=0.01,
                rare_threshold=4,
            ),
            misconception(
                "The threshold should be 0.5.",
                "Let a miss cost nine times as much as a false alarm. A threshold of 0.5 then costs over twice as much as 0.1.",
                costs,
                cost_fn=9,
            ),
            misconception(
                "A high AUC means that the probabilities are right.",
                "Here naive Bayes ranks as well as logistic regression, but its probabilities are far too extreme.",
                calibration,
                features=20,
            ),
            misconception(
                "The model with the higher test accuracy is the better one.",
                "On a small test set, the difference is often within the range of chance.",
                intervals,
                test_size=50,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Hanley and McNeil, *The Meaning and Use of the Area under a Receiver Operating Characteristic (ROC) Curve* (1982).
    - Davis and Goadrich, *The Relationship between Precision-Recall and ROC Curves* (2006).
    - Charles Elkan, *The Foundations of Cost-Sensitive Learning* (2001).
    - Glenn Brier, *Verification of Forecasts Expressed in Terms of Probability* (1950).
    - John Platt, *Probabilistic Outputs for Support Vector Machines and Comparisons to Regularized Likelihood Methods* (1999).
    - Niculescu-Mizil and Caruana, *Predicting Good Probabilities with Supervised Learning* (2005).
    - Bradley Efron, *Bootstrap Methods: Another Look at the Jackknife* (1979).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
