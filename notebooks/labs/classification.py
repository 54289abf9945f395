import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: linear classifiers")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import LogisticRegression, datasets, viz
    from mllib.course.classification import experiments, pictures
    from mllib.course.classification.lab import EXERCISES, standardised_split
    from mllib.lesson import Page, steps
    from mllib.lesson.lab import LIBRARY, SERIES, YOURS, Lab, compare, scoreboard
    from mllib.metrics import log_loss as mean_log_loss
    from mllib.numerics.design import with_intercept
    from mllib.numerics.special import one_hot
    from mllib.viz import Axis, Frame, Panel


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-classification",
        "Write five small functions, and use them to diagnose tumours and to read handwritten digits.",
        title="Build logistic and softmax regression",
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
def sigmoid_text():
    mo.md(r"""
    ## 1. The sigmoid

    This lab follows [the lesson on linear classifiers](classification.py). Each example has a score
    $z = \theta^\top x$. The **sigmoid** turns it into the probability of class 1:

    $$
    h = \sigma(z) = \frac1{1 + e^{-z}}
    $$
    """)


@app.function
def sigmoid(z):
    """Return σ(z) for each score. z and the answer have shape (n,).

    It must also work for scores as large as ±800.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def sigmoid_check(lab):
    my_sigmoid = lab.check(lambda: sigmoid)
    my_sigmoid
    return (my_sigmoid,)


@app.cell(hide_code=True)
def loss_text():
    mo.md(r"""
    ## 2. The logistic loss

    The **loss** of one example is $-y\log h - (1 - y)\log(1 - h)$. A computer rounds $h$ to exactly 1
    when $z$ is large, and then $\log(1 - h)$ is infinite. So use this equal form, which needs no $h$:

    $$
    \text{loss} = \log(1 + e^z) - yz
    $$

    For a very large $z$, even $e^z$ is too large for the computer. This is called an **overflow**.
    `np.logaddexp(a, b)` computes $\log(e^a + e^b)$ without one.
    """)


@app.function
def log_loss(z, y):
    """Return the loss of each example, for scores as large as ±800.

    The scores z, the labels y (0 or 1) and the answer all have shape (n,).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def loss_check(lab):
    my_loss = lab.check(lambda: log_loss)
    my_loss
    return (my_loss,)


@app.cell(hide_code=True)
def curves_figure(page):
    label = page.menu("label", "True label", {"y = 0": 0, "y = 1": 1}, 1)
    curves = page.figure(
        "curves",
        [
            Panel(
                viz.lines(name, SERIES, dashed=[YOURS]),
                x=Axis("Score, z", (-6, 6)),
                y=y,
                title=title,
                heights=(170, 220),
            )
            for name, y, title in [
                ("sigmoid", Axis("Probability of class 1", (0, 1)), "The sigmoid"),
                ("loss", Axis("Loss", (0, 6.5)), "The loss of one example"),
            ]
        ],
        controls=[label],
        description="The sigmoid and the logistic loss against the score, from your code and the library's.",
    )
    curves
    return curves, label


@app.cell(hide_code=True)
def curves_draw(curves, label, my_loss, my_sigmoid):
    @curves.live
    def _():
        z, y = np.linspace(-6, 6, 61), np.full(61, float(label.value))
        h, loss = compare(lambda f: f(z), my_sigmoid), compare(lambda f: f(z, y), my_loss)
        return Frame(
            f"Sigmoid: {h.note} Loss: {loss.note}",
            sigmoid=viz.curves(z, h.series),
            loss=viz.curves(z, loss.series),
        )

    return


@app.cell(hide_code=True)
def gradient_text():
    mo.md(r"""
    ## 3. The gradient

    The cost $J$ is the mean loss. The matrix $X$ has a row for each example, and its first column is
    all ones. You can call your `sigmoid`.

    $$
    \nabla J(\theta) = \frac1n \sum_{i=1}^n \big(\sigma(\theta^\top x_i) - y_i\big)\, x_i
    $$

    The figure starts at $\theta = 0$, and repeats $\theta \leftarrow \theta - \alpha \nabla J(\theta)$,
    as in [linear regression](regression.py#descent). The library's solution serves every linear model.
    In this lab its `weights` are all $1/n$, and its `penalty` is 0.
    """)


@app.function
def gradient(theta, X, y):
    """Return the gradient of J at theta. It has the same shape as theta.

    theta has shape (d + 1,), X has shape (n, d + 1) and y has shape (n,).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def gradient_check(lab):
    my_gradient = lab.check(lambda: gradient)
    my_gradient
    return (my_gradient,)


@app.function(hide_code=True)
def descend(gradient, X, y, alpha, steps):
    path = [np.zeros(y.shape[1:] + X.shape[1:])]
    for _ in range(steps):
        path.append(path[-1] - alpha * gradient(path[-1], X, y))
    return np.array(path)


@app.cell(hide_code=True)
def descent_figure(page):
    step = page.slider("step", "Steps", range(1, 41), 10, fps=5)
    alpha = page.slider("alpha", "Step size, α", steps(0.05, 1, 0.05), 0.1)
    descent = page.figure(
        "descent",
        [
            viz.plane(
                viz.points(),
                viz.unbounded(
                    viz.lines("boundary", {YOURS: viz.INK, LIBRARY: viz.GREEN}, dashed=[YOURS])
                ),
                title="The decision boundary",
                heights=(220, 280),
            ),
            Panel(
                viz.lines("costs", {YOURS: viz.INK, LIBRARY: viz.GREEN}, dashed=[YOURS]),
                x=Axis("Step", (0, 40)),
                y=Axis("Cost, J", (0, 1)),
                title="The mean loss",
                heights=(170, 280),
            ),
        ],
        controls=[step, alpha],
        description="Gradient descent with your functions and the library's: the boundary and the cost.",
    )
    descent
    return alpha, descent, step


@app.cell(hide_code=True)
def descent_draw(alpha, descent, my_gradient, my_loss, my_sigmoid, step):
    @descent.live
    def _():
        data = experiments.two_groups(50, 2.4, 0, reach=10)
        X, y = with_intercept(data.X), data.y.astype(float)

        def run(sigmoid, log_loss, gradient):
            path = descend(gradient, X, y, alpha.value, step.value)
            return path[-1], np.array([log_loss(X @ theta, y).mean() for theta in path])

        both = compare(run, my_sigmoid, my_loss, my_gradient)
        return Frame(
            both.note,
            boundary=pictures.boundary_rows(
                {who: theta for who, (theta, _) in both.series.items()}, data
            ),
            costs=viz.curves(
                range(step.value + 1), {who: J for who, (_, J) in both.series.items()}
            ),
            **viz.scatter(data),
        )

    return


@app.cell(hide_code=True)
def softmax_text():
    mo.md(r"""
    ## 4. Softmax

    With $K$ classes, each example has $K$ scores. **Softmax** turns them into $K$ probabilities.
    Subtracting the same number $m$ from every score does not change them. Choose the example's largest
    score as $m$, and no exponential can overflow:

    $$
    p_k = \frac{e^{z_k}}{\sum_j e^{z_j}} = \frac{e^{z_k - m}}{\sum_j e^{z_j - m}}
    $$
    """)


@app.function
def softmax(z):
    """Return the probabilities, for scores as large as ±800. Each row adds up to 1.

    z and the answer have shape (n, K): a row for each example, and a column for each class.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def softmax_check(lab):
    my_softmax = lab.check(lambda: softmax)
    my_softmax
    return (my_softmax,)


@app.cell(hide_code=True)
def softmax_gradient_text():
    mo.md(r"""
    ## 5. The gradient of softmax regression

    Now $\theta$ is a matrix, whose row $k$ is $\theta_k$. The labels are **one-hot**: $Y_{ik}$ is 1 if
    example $i$ has class $k$, and 0 otherwise. With the probabilities $p_{ik}$ from your `softmax`, row
    $k$ of the gradient is

    $$
    \nabla_{\theta_k} J = \frac1n \sum_{i=1}^n (p_{ik} - Y_{ik})\, x_i
    $$
    """)


@app.function
def softmax_gradient(theta, X, Y):
    """Return the gradient of the mean cross-entropy. It has the same shape as theta.

    theta has shape (K, d + 1), X has shape (n, d + 1) and Y has shape (n, K).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def softmax_gradient_check(lab):
    my_softmax_gradient = lab.check(lambda: softmax_gradient)
    my_softmax_gradient
    return (my_softmax_gradient,)


@app.cell(hide_code=True)
def classes_figure(page):
    class_steps = page.slider("class_steps", "Steps", [0, 1, 2, 3, 5, 10, 20, 50, 100], 20, fps=2)
    K = page.slider("K", "Classes, K", range(2, 7), 4)
    classes = page.figure(
        "classes",
        [
            viz.plane(
                viz.image(who, viz.Key("Most probable class (faint: unsure)", viz.GREY, "ramp")),
                viz.points(size=24),
                title=title,
                heights=(220, 300),
            )
            for who, title in [(YOURS, "Your code"), (LIBRARY, "The library")]
        ],
        controls=[class_steps, K],
        description="The regions of softmax regression after so many steps, from your code and the library's.",
    )
    classes
    return K, class_steps, classes


@app.cell(hide_code=True)
def classes_draw(K, class_steps, classes, my_softmax, my_softmax_gradient):
    @classes.live
    def _():
        data = experiments.many_classes(f"blobs{K.value}")

        def surface(softmax, softmax_gradient):
            theta = descend(
                softmax_gradient,
                with_intercept(data.X),
                one_hot(data.y, K.value),
                0.1,
                class_steps.value,
            )[-1]
            return viz.on_grid(lambda X: softmax(with_intercept(X) @ theta.T), data.bounds, 60)

        both = compare(surface, my_softmax, my_softmax_gradient)
        surfaces = {who: viz.shading(p.clip(0, 1), data) for who, p in both.series.items()}
        return Frame(both.note, **surfaces, **viz.scatter(data))

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Logistic regression gets 30 measurements of 569 breast tumours, and predicts which are cancer
    (Wolberg, Mangasarian and Street). Softmax regression gets 1,797 pictures of handwritten digits, each
    of 64 pixels (Alpaydin and Kaynak). Each model takes 100 steps with $\alpha = 0.5$, on three quarters
    of the examples, with standardised features. It is tested on the rest.
    """)


@app.cell(hide_code=True)
def scores(my_gradient, my_loss, my_sigmoid, my_softmax, my_softmax_gradient):
    _tumours, _digits = (
        standardised_split(datasets.breast_cancer()),
        standardised_split(datasets.digits()),
    )

    def _scores(loss, h, p):
        return {
            "Tumours: test loss": loss,
            "Tumours: test accuracy": np.mean((h > 0.5) == _tumours.y_test),
            "Digits: test accuracy": np.mean(p.argmax(axis=1) == _digits.y_test),
        }

    def _yours(sigmoid, log_loss, gradient, softmax, softmax_gradient):
        X, X_test, y, y_test = _tumours
        z = with_intercept(X_test) @ descend(gradient, with_intercept(X), y, 0.5, 100)[-1]
        loss = log_loss(z, y_test).mean()
        X, X_test, y, _ = _digits
        theta = descend(softmax_gradient, with_intercept(X), one_hot(y, 10), 0.5, 100)[-1]
        return _scores(loss, sigmoid(z), softmax(with_intercept(X_test) @ theta.T))

    _model = LogisticRegression(C=np.inf, solver="gd", learning_rate=0.5, max_iter=100, tol=0)
    _h, _p = (
        _model.fit(_data.X, _data.y).predict_proba(_data.X_test) for _data in (_tumours, _digits)
    )
    _library = _scores(mean_log_loss(_tumours.y_test, _h), _h[:, 1], _p)
    scoreboard(
        _yours, my_sigmoid, my_loss, my_gradient, my_softmax, my_softmax_gradient, library=_library
    )


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
