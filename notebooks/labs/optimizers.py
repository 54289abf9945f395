import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: Optimisers")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import viz
    from mllib.course.optimizers import pictures
    from mllib.course.optimizers.lab import EXERCISES, adamw, library_scores, path, your_scores
    from mllib.course.optimizers.surfaces import START, Valley
    from mllib.lesson import Page, steps
    from mllib.lesson.lab import LIBRARY, SERIES, YOURS, Lab, compare, scoreboard
    from mllib.viz import Axis, Frame, Panel


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-optimizers",
        "Write four update rules, and compare them on a valley and on handwritten digits.",
        title="Build momentum and Adam",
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
def sgd_text():
    mo.md(r"""
    ## 1. Gradient descent

    This lab follows [the lesson on optimisers](optimizers.py). Each function takes **one step**. It is given
    the parameters $\theta$ and their gradient $g$, which are vectors of the same length. It returns new
    arrays, and does not change the old ones. The simplest rule is

    $$
    \theta \leftarrow \theta - \alpha g
    $$
    """)


@app.function
def sgd(theta, g, alpha):
    """Return the new theta."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def sgd_check(lab):
    my_sgd = lab.check(lambda: sgd)
    my_sgd
    return (my_sgd,)


@app.cell(hide_code=True)
def momentum_text():
    mo.md(r"""
    ## 2. Momentum

    **Momentum** keeps a velocity $v$, which starts at zero. Update $v$ first, and then step with the new $v$.

    $$
    v \leftarrow \beta v + g, \qquad \theta \leftarrow \theta - \alpha v
    $$
    """)


@app.function
def momentum(theta, g, v, alpha, beta):
    """Return the pair (new theta, new v)."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def momentum_check(lab):
    my_momentum = lab.check(lambda: momentum)
    my_momentum
    return (my_momentum,)


@app.cell(hide_code=True)
def adam_text():
    mo.md(r"""
    ## 3. Adam

    **Adam** keeps moving averages of the gradient and of its square. Both start at zero, and the steps are
    numbered $t = 1, 2, \dots$ Every operation acts on each entry separately.

    $$
    \begin{aligned}
    m &\leftarrow \beta_1 m + (1 - \beta_1)\,g \\
    v &\leftarrow \beta_2 v + (1 - \beta_2)\,g^2 \\
    \hat m &= m/(1 - \beta_1^t), \quad \hat v = v/(1 - \beta_2^t) \\
    \theta &\leftarrow \theta - \alpha\,\hat m/(\sqrt{\hat v} + \varepsilon)
    \end{aligned}
    $$
    """)


@app.function
def adam(theta, g, m, v, t, alpha, beta1, beta2, eps):
    """Return (new theta, new m, new v).

    Return m and v without their bias correction, because the next step continues from them.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def adam_check(lab):
    my_adam = lab.check(lambda: adam)
    my_adam
    return (my_adam,)


@app.cell(hide_code=True)
def valley_figure(page):
    rule = page.menu(
        "rule",
        "Optimiser",
        {"Gradient descent": "sgd", "Momentum": "momentum", "Adam": "adam"},
        "momentum",
    )
    alpha = page.slider("alpha", "Step size, α", steps(0.01, 0.18, 0.01), 0.15)
    beta = page.slider("beta", "Momentum, β", steps(0, 0.95, 0.05), 0.8)
    valley = page.figure(
        "valley",
        [
            pictures.panel({who: SERIES[who]}, title=title, name=who)
            for who, title in {YOURS: "Your code", LIBRARY: "The library"}.items()
        ],
        controls=[rule, alpha, beta],
        description="Seventy steps down a winding valley, with your update rule and with the library's.",
    )
    valley
    return alpha, beta, rule, valley


@app.cell(hide_code=True)
def valley_draw(alpha, beta, my_adam, my_momentum, my_sgd, rule, valley):
    @valley.live
    def _():
        surface = Valley("winding", 100)

        def descend(update):
            return path(
                rule.value, update, surface.gradient, np.array(START), alpha.value, beta.value, 70
            )

        both = compare(
            descend, {"sgd": my_sgd, "momentum": my_momentum, "adam": my_adam}[rule.value]
        )
        entries = pictures.ground(surface, name=YOURS) | pictures.ground(surface, name=LIBRARY)
        for who, thetas in both.series.items():
            entries |= pictures.paths({who: thetas}, name=who)
        return Frame(both.note, **entries)

    return


@app.cell(hide_code=True)
def decay_text():
    mo.md(r"""
    ## 4. Weight decay

    **Weight decay** of strength $\lambda$ shrinks every weight directly. **AdamW** does this before each step of Adam.
    In the figure, the loss is lowest at $\theta = 3$, but the decay pulls $\theta$ towards 0.

    $$
    \theta \leftarrow \theta - \alpha\lambda\theta
    $$
    """)


@app.function
def decay(theta, alpha, weight_decay):
    """Return the new theta. weight_decay is the strength, lambda."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def decay_check(lab):
    my_decay = lab.check(lambda: decay)
    my_decay
    return (my_decay,)


@app.cell(hide_code=True)
def shrinking_figure(page):
    strength = page.slider("strength", "Strength, λ", steps(0, 2, 0.1), 0.5)
    shrinking = page.figure(
        "shrinking",
        Panel(
            viz.lines("curves", SERIES, dashed=[YOURS]),
            x=Axis("Step", (0, 100)),
            y=Axis("Weight, θ", (0, 4)),
            title="AdamW on the loss ½(θ − 3)², with α = 0.1",
            aspect=3,
        ),
        controls=[strength],
        description="One weight under AdamW. Stronger decay holds it further below the loss's minimum.",
    )
    shrinking
    return shrinking, strength


@app.cell(hide_code=True)
def shrinking_draw(my_adam, my_decay, shrinking, strength):
    @shrinking.live
    def _():
        def weight(adam, decay):
            update = adamw(adam, decay, strength.value)
            return path("adam", update, lambda theta: theta - 3, np.zeros(1), 0.1, 0.9, 100)[:, 0]

        both = compare(weight, my_adam, my_decay)
        return Frame(both.note, curves=viz.curves(range(101), both.series))

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Alpaydin and Kaynak collected 1,797 handwritten digits, each of 8 × 8 pixels. A network of sizes
    [64, 16, 10] takes 30 steps on 600 of them, and is tested on the others. The library computes the
    gradients, and your functions take the steps. Every run has the same start, and $\beta = 0.9$.
    The library's AdamW does not decay the biases, so the last scores may differ a little.
    """)


@app.cell(hide_code=True)
def scores(my_adam, my_decay, my_momentum, my_sgd):
    scoreboard(your_scores, my_sgd, my_momentum, my_adam, my_decay, library=library_scores())


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
