import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: the ROC curve")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import datasets, metrics, viz
    from mllib.course.evaluation import experiments
    from mllib.course.evaluation.lab import EXERCISES
    from mllib.lesson import Page, steps
    from mllib.lesson.lab import SERIES, YOURS, Lab, compare, scoreboard
    from mllib.viz import Axis, Frame, Panel


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-evaluation",
        "Write five small functions, and judge a test for breast cancer.",
        title="Build the ROC curve",
        part="Lab",
    )
    page
    return (page,)


@app.cell(hide_code=True)
def how_to(page):
    lab = Lab(page, EXERCISES)
    lab
    return (lab,)


@app.cell(hide_code=True)
def confusion_text():
    mo.md(r"""
    ## 1. The confusion matrix

    This lab follows [the lesson on evaluating a classifier](evaluation.py). Class 0 is negative, and
    class 1 is positive. Entry $(i, j)$ counts the examples of true class $i$ that are predicted as $j$.

    $$
    \begin{pmatrix} \text{TN} & \text{FP} \\ \text{FN} & \text{TP} \end{pmatrix}
    $$
    """)


@app.function
def confusion_counts(truth, predicted):
    """Return the counts, in an array of shape (2, 2).

    truth and predicted have shape (n,), and hold the whole numbers 0 and 1.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def confusion_check(lab):
    my_confusion = lab.check(lambda: confusion_counts)
    my_confusion
    return (my_confusion,)


@app.cell(hide_code=True)
def rates_text():
    mo.md(r"""
    ## 2. Precision and recall

    Precision looks at one column of the matrix, and recall at one row. Where a fraction is $0/0$, use 0.
    So the precision below drops to 0 once the threshold is above every score.

    $$
    \text{precision} = \frac{\text{TP}}{\text{TP} + \text{FP}}, \quad
    \text{recall} = \frac{\text{TP}}{\text{TP} + \text{FN}}
    $$
    """)


@app.function
def precision_and_recall(counts):
    """Return two numbers: (precision, recall). counts is a confusion matrix of shape (2, 2)."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def rates_check(lab):
    my_rates = lab.check(lambda: precision_and_recall)
    my_rates
    return (my_rates,)


@app.cell(hide_code=True)
def trade_figure(page):
    separation = page.slider("separation", "Distance between classes", steps(0, 3, 0.25), 1.5)
    prevalence = page.slider(
        "prevalence", "Share of positives", steps(0.1, 0.9, 0.1), 0.3, show="{:.0%}"
    )
    trade = page.figure(
        "trade",
        [
            Panel(
                viz.lines(name.lower(), SERIES, dashed=[YOURS]),
                x=Axis("Threshold", (-2, 4)),
                y=Axis(name, (0, 1.02)),
            )
            for name in ("Precision", "Recall")
        ],
        controls=[separation, prevalence],
        description="Precision and recall at each threshold, from your code and from the library's.",
    )
    trade
    return prevalence, separation, trade


@app.cell(hide_code=True)
def trade_draw(my_confusion, my_rates, prevalence, separation, trade):
    @trade.live
    def _():
        X, y = experiments.patients(300, prevalence.value, separation.value, seed=0)
        thresholds = np.linspace(-2, 4, 41)

        def rates(confusion_counts, precision_and_recall):
            matrices = [confusion_counts(y, (X[:, 0] >= t).astype(int)) for t in thresholds]
            return np.array([precision_and_recall(counts) for counts in matrices])

        both = compare(rates, my_confusion, my_rates)
        return Frame(
            both.note,
            precision=viz.curves(thresholds, {who: v[:, 0] for who, v in both.series.items()}),
            recall=viz.curves(thresholds, {who: v[:, 1] for who, v in both.series.items()}),
        )

    return


@app.cell(hide_code=True)
def thresholds_text():
    mo.md(r"""
    ## 3. Every threshold

    The counts change only where the threshold $t$ passes a score. So use each distinct score as a
    threshold, from the highest down. An example is predicted positive if its score $s_i \ge t$.

    $$
    \text{TP}(t) = \sum_{i:\, y_i = 1} \mathbf{1}\{s_i \ge t\}, \quad
    \text{FP}(t) = \sum_{i:\, y_i = 0} \mathbf{1}\{s_i \ge t\}
    $$
    """)


@app.function
def threshold_counts(positive, scores):
    """Return three arrays, (fp, tp, thresholds), each with one entry for each distinct score.

    positive holds True or False for each example. It and scores have shape (n,).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def thresholds_check(lab):
    my_thresholds = lab.check(lambda: threshold_counts)
    my_thresholds
    return (my_thresholds,)


@app.cell(hide_code=True)
def roc_text():
    mo.md(r"""
    ## 4. The ROC curve

    Turn the counts into rates. There are $P$ positives and $N$ negatives, and you can find both numbers
    in the counts. Start with the point $(0, 0)$, for a threshold above every score.

    $$
    \text{FPR} = \frac{\text{FP}}{N}, \quad \text{TPR} = \frac{\text{TP}}{P}
    $$
    """)


@app.function
def roc_points(fp, tp):
    """Return two arrays, (fpr, tpr), each one entry longer than fp.

    fp and tp come from threshold_counts. Both classes are present.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def roc_check(lab):
    my_roc = lab.check(lambda: roc_points)
    my_roc
    return (my_roc,)


@app.cell(hide_code=True)
def area_text():
    mo.md(r"""
    ## 5. The area under it

    Join the points by straight lines. The area under each line is its width times its mean height. This
    is the **trapezoid rule**, and it is what counts a tie as a half.

    $$
    \text{area} = \sum_k (x_{k+1} - x_k)\,\frac{y_k + y_{k+1}}{2}
    $$
    """)


@app.function
def trapezoid_area(x, y):
    """Return the area, which is one number. x and y have the same length, and x never falls."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def area_check(lab):
    my_area = lab.check(lambda: trapezoid_area)
    my_area
    return (my_area,)


@app.cell(hide_code=True)
def curve_figure(page):
    n = page.slider("n", "Examples, n", [10, 20, 50, 100, 200], 50)
    rounding = page.slider("rounding", "Round the scores to", [0.01, 0.1, 0.5, 1, 2], 0.5)
    seed = page.seed("seed")
    curve = page.figure(
        "curve",
        Panel(
            viz.lines("roc", SERIES, dashed=[YOURS], dots=True),
            x=Axis("False positive rate", (-0.02, 1.02)),
            y=Axis("True positive rate", (-0.02, 1.02)),
            title="{areas}",
            aspect=1,
            exact=True,
        ),
        controls=[n, rounding, seed],
        description="The ROC curve and its area, from your code and from the library's.",
    )
    curve
    return curve, n, rounding, seed


@app.cell(hide_code=True)
def curve_draw(curve, my_area, my_roc, my_thresholds, n, rounding, seed):
    @curve.live
    def _():
        X, y = experiments.patients(n.value, 0.4, 1.2, seed.value)
        scores = np.round(X[:, 0] / rounding.value)

        def roc(threshold_counts, roc_points, trapezoid_area):
            fpr, tpr = roc_points(*threshold_counts(y == 1, scores)[:2])
            return np.column_stack([fpr, tpr]), trapezoid_area(fpr, tpr)

        both = compare(roc, my_thresholds, my_roc, my_area)
        lines = [
            {"x": points[:, 0], "y": points[:, 1], "series": who}
            for who, (points, _) in both.series.items()
        ]
        areas = ", ".join(f"{who.lower()} {area:.3f}" for who, (_, area) in both.series.items())
        return Frame(both.note, roc=viz.stack(*lines), areas=f"AUC: {areas}")

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Wolberg, Mangasarian and Street measured 569 breast masses. A logistic regression is fitted to 169
    of them. Your functions judge its probabilities of "malignant" for the other 400.
    """)


@app.cell(hide_code=True)
def scores(my_area, my_confusion, my_rates, my_roc, my_thresholds):
    _rows, _p = experiments.diagnoses("logistic", 0)
    _y, _predicted = datasets.breast_cancer().y[_rows], (_p >= 0.5).astype(int)
    _labels = "Precision at a threshold of 0.5", "Recall at a threshold of 0.5", "AUC"

    def _yours(
        confusion_counts, precision_and_recall, threshold_counts, roc_points, trapezoid_area
    ):
        rates = precision_and_recall(confusion_counts(_y, _predicted))
        area = trapezoid_area(*roc_points(*threshold_counts(_y == 1, _p)[:2]))
        return dict(zip(_labels, [*rates, area], strict=True))

    _library = [
        metrics.precision_score(_y, _predicted),
        metrics.recall_score(_y, _predicted),
        metrics.roc_auc_score(_y, _p),
    ]
    _checks = my_confusion, my_rates, my_thresholds, my_roc, my_area
    scoreboard(_yours, *_checks, library=dict(zip(_labels, _library, strict=True)))


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
