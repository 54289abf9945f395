import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: Backpropagation")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import MLPClassifier, viz
    from mllib.course.backprop.lab import EXERCISES, both_gradients, descend, digits_start, circle
    from mllib.course.common import network_labs
    from mllib.lesson import Page
    from mllib.lesson.lab import LIBRARY, SERIES, YOURS, Lab, compare, scoreboard
    from mllib.numerics.special import one_hot, softmax  # noqa: F401 (softmax is for the learner)
    from mllib.viz import Axis, Frame, Panel


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-backprop",
        "Write five small functions, and train a network to read handwritten digits.",
        title="Build backpropagation",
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
def output_text():
    mo.md(r"""
    ## 1. δ at the output

    This lab follows [the lesson on backpropagation](backprop.py). The network has tanh hidden layers and
    a softmax head. Its loss $L$ is the mean cross-entropy of $n$ examples. The backward pass starts from
    the last layer's scores $Z$:

    $$
    \delta = \frac{\partial L}{\partial Z} = \frac{P - Y}n, \qquad P = \operatorname{softmax}(Z)
    $$

    The function `softmax(Z)` is already imported. It works on each row.
    """)


@app.function
def output_delta(Z, Y):
    """Return delta, of shape (n, K).

    Z and Y have shape (n, K). Each row of Y is 1 for the true class, and 0 for the others.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def output_check(lab):
    my_output = lab.check(lambda: output_delta)
    my_output
    return (my_output,)


@app.cell(hide_code=True)
def dense_text():
    mo.md(r"""
    ## 2. Back through a dense layer

    A layer computed $Z = AW + b$, and you know its $\delta = \partial L/\partial Z$. Each gradient has
    the same shape as the array that it belongs to.

    $$
    \frac{\partial L}{\partial A} = \delta W^\top \quad
    \frac{\partial L}{\partial W} = A^\top \delta \quad
    \frac{\partial L}{\partial b} = \sum_i \delta_i
    $$
    """)


@app.function
def dense_backward(delta, A, W):
    """Return three arrays: dA of shape (n, d), dW of shape (d, k), and db of shape (k,).

    delta has shape (n, k), A has shape (n, d), and W has shape (d, k).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def dense_check(lab):
    my_dense = lab.check(lambda: dense_backward)
    my_dense
    return (my_dense,)


@app.cell(hide_code=True)
def tanh_text():
    mo.md(r"""
    ## 3. Back through tanh

    The activation computed $A = \tanh Z$, entry by entry. Its slope is $1 - A^2$, so you need only its output:

    $$
    \delta = \frac{\partial L}{\partial Z} = \frac{\partial L}{\partial A} \odot (1 - A^2)
    $$
    """)


@app.function
def tanh_backward(dA, A):
    """Return delta. A is the output of tanh. All three arrays have the same shape."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def tanh_check(lab):
    my_tanh = lab.check(lambda: tanh_backward)
    my_tanh
    return (my_tanh,)


@app.cell(hide_code=True)
def backprop_text():
    mo.md(r"""
    ## 4. The whole chain

    First go forward from $A_0 = X$, and keep each layer's input. Every layer has a tanh, except the last.

    $$
    Z_l = A_{l-1}W_l + b_l, \qquad A_l = \tanh Z_l
    $$

    Then go backward with your three functions, from the last layer to the first.
    """)


@app.function
def backprop(X, Y, layers):
    """Return the gradients as a list of pairs: [(dW1, db1), (dW2, db2), ...].

    layers is [(W1, b1), (W2, b2), ...], of any length. Y is one-hot, as in step 1.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def backprop_check(lab):
    my_backprop = lab.check(lambda: backprop)
    my_backprop
    return (my_backprop,)


@app.cell(hide_code=True)
def training_figure(page):
    alpha = page.slider("alpha", "Step size, α", [0.1, 0.3, 1, 2], 1)
    width = page.slider("width", "Hidden units", [2, 4, 8], 8)
    training = page.figure(
        "training",
        Panel(
            viz.lines("curves", SERIES, dashed=[YOURS]),
            x=Axis("Step", (0, 100)),
            y=Axis("Cross-entropy", (0, 1)),
            title="Gradient descent on a circle of points",
            aspect=3,
        ),
        controls=[alpha, width],
        description="The training loss with your gradients and with the library's.",
    )
    training
    return alpha, training, width


@app.cell(hide_code=True)
def training_draw(
    alpha,
    my_backprop,
    my_dense,
    my_output,
    my_tanh,
    training,
    width,
):
    @training.live
    def _():
        X, Y, start = circle(width.value)

        def losses(output_delta, dense_backward, tanh_backward, backprop):
            path = descend(backprop, X, Y, start, alpha.value, 100)[::5]
            networks = (network_labs.network_of(layers, "tanh", "softmax") for layers in path)
            return [net.loss(theta, X, Y) for net, theta in networks]

        both = compare(losses, my_output, my_dense, my_tanh, my_backprop)
        return Frame(both.note, curves=viz.curves(range(0, 101, 5), both.series))

    return


@app.cell(hide_code=True)
def numerical_text():
    mo.md(r"""
    ## 5. A gradient check

    Test backpropagation against **central differences**. Change one entry of $\theta$ at a time. Here
    $e_j$ is a vector of zeros with a 1 at position $j$.

    $$
    \frac{\partial f}{\partial \theta_j} \approx \frac{f(\theta + h e_j) - f(\theta - h e_j)}{2h}
    $$
    """)


@app.function
def numerical_gradient(f, theta, h):
    """Return the estimated gradient of f at theta, of shape (p,).

    f takes a vector of shape (p,), and returns one number. Do not change theta.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def numerical_check(lab):
    my_numerical = lab.check(lambda: numerical_gradient)
    my_numerical
    return (my_numerical,)


@app.cell(hide_code=True)
def check_figure(page):
    h = page.slider(
        "h",
        "Step, h",
        [1e-5, 0.1, 0.5, 1, 2],
        1e-5,
        show=lambda h: f"{h:.5f}".rstrip("0").rstrip("."),
    )
    check = page.figure(
        "check",
        [
            Panel(
                viz.dots(f"{who}rings", {"Finite differences": viz.ORANGE}, shape="ring", size=90),
                viz.dots(f"{who}dots", {"Backpropagation": viz.BLUE}, size=24),
                x=Axis("Parameter", (0, 23), format="d"),
                y=Axis("Gradient", (-0.4, 0.4)),
                title=title,
            )
            for who, title in {YOURS: "Your code", LIBRARY: "The library"}.items()
        ],
        controls=[h],
        description="A small network's 22 gradients, by backpropagation and by finite differences.",
    )
    check
    return check, h


@app.cell(hide_code=True)
def check_draw(
    check,
    h,
    my_backprop,
    my_dense,
    my_numerical,
    my_output,
    my_tanh,
):
    @check.live
    def _():
        def gradients(output_delta, dense_backward, tanh_backward, backprop, numerical_gradient):
            return both_gradients(backprop, numerical_gradient, *circle(4), h.value)

        both = compare(gradients, my_output, my_dense, my_tanh, my_backprop, my_numerical)
        marks = {
            f"{who}{name}": {"x": np.arange(len(values)) + 1, "y": values}
            for who, pair in both.series.items()
            for name, values in zip(["dots", "rings"], pair, strict=True)
        }
        return Frame(f"{both.note} With a small h, each dot should be in its ring.", **marks)

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Alpaydin and Kaynak collected 1,797 handwritten digits, each of 8 × 8 pixels. Your `backprop` trains
    a network of sizes [64, 16, 10] on 600 of them, with 60 steps of gradient descent at $\alpha = 1$.
    The library's `MLPClassifier` does the same, from the same start. The other digits are the test set.
    """)


@app.cell(hide_code=True)
def scores(my_backprop, my_dense, my_output, my_tanh):
    _X, _, _y, _ = network_labs.digits()

    def _yours(output_delta, dense_backward, tanh_backward, backprop):
        layers = descend(backprop, _X, one_hot(_y, 10), digits_start(), 1, 60)[-1]
        return network_labs.digit_scores(*network_labs.network_of(layers, "tanh", "softmax"))

    _plain = {"solver": "sgd", "momentum": 0, "alpha": 0, "batch_size": len(_X)}
    _model = MLPClassifier((16,), "tanh", learning_rate_init=1, random_state=0, **_plain)
    for _step in range(60):
        _model.partial_fit(_X, _y, classes=range(10))
    _library = network_labs.digit_scores(_model.network_, _model.theta_)
    scoreboard(_yours, my_output, my_dense, my_tanh, my_backprop, library=_library)


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
