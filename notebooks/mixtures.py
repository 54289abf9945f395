import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Gaussian mixtures and EM")

with app.setup:
    import altair as alt
    import marimo as mo
    import numpy as np

    from mllib import GaussianMixture, viz
    from mllib.course.common.stepping import up_to
    from mllib.course.common.sweep import sweep
    from mllib.course.mixtures import experiments, pictures, practice, verdicts
    from mllib.course.mixtures.experiments import MEANS, MODELS, RUNS, VARIANCES, elbo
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
    from mllib.unsupervised.mixture import (
        constrained_m_step,
        count_parameters,
        e_step,
        em,
        log_joint,
        m_step,
    )
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.marks import DASH
    from mllib.viz.strokes import xy

    LOG_LIKELIHOOD = "Mean log-likelihood"


@app.cell
def heading():
    page = Page(
        "mixtures",
        "These groups overlap. What if each point could belong partly to several of them?",
        title="Gaussian mixtures and EM",
        part="Without labels",
        summary="Share each point among several clusters.",
    )
    page
    return (page,)


@app.function
def or_end(step):
    """How a step slider writes its value."""
    return "end" if step is None else str(step)


@app.function
def now_rule(label):
    """An Altair rule at the frame entry `now`."""
    rule = alt.Chart(alt.NamedData("now")).mark_rule(strokeDash=DASH, description=label)
    return rule.encode(x="x:Q")


@app.cell
def opening_figure(page):
    step = page.slider("step", "Half-step", [*range(80), None], 3, show=or_end, fps=4)
    K = page.slider("K", "Components, K", range(1, 6), 3)
    _shapes = {"Three tilted groups": "tilted", "A cross": "cross", "Four round groups": "blobs"}
    shape = page.menu("shape", "Data", _shapes, "tilted")
    start_seed = page.seed("start_seed", "Start")
    seed = page.seed("seed")
    dragged = page.points("dragged", "Undo my drags", resets=["K", "start_seed"])
    opening = page.figure(
        "opening",
        [
            pictures.plane(
                pictures.start_layer(),
                title="Press play, or drag a start (◆)",
                tall=330,
                gestures=[viz.Edit("dragged", "starts")],
            ),
            Panel(
                viz.lines("future", {"Still to come": viz.FAINT}, strokeWidth=1.4),
                viz.lines("past", {"So far": viz.INK}, pin=True, strokeWidth=1.4),
                viz.dots("actions", {"After an E-step": viz.PURPLE, "After an M-step": viz.GOLD}),
                viz.rule("now", "x", "Now"),
                x=Axis("Half-step", (0, 40), format="d", name="half_steps"),
                y=Axis(LOG_LIKELIHOOD, (-5.2, -3.2)),
                title="The log-likelihood never falls",
                aspect=1.3,
                heights=(190, 330),
                gestures=[viz.Drag({"step": "px"})],
            ),
        ],
        controls=[step, K, shape, start_seed],
        more=[seed, dragged],
        description=(
            "Points coloured by their responsibilities, an ellipse for each component, and the "
            "log-likelihood after each half-step."
        ),
        source=[log_joint, e_step, m_step, em],
        sklearn="""
            from sklearn.mixture import GaussianMixture

            model = GaussianMixture(3, init_params="random_from_data").fit(X)
            model.weights_, model.means_, model.covariances_
            model.predict_proba(X)  # the responsibilities
            model.score(X)  # the mean log-likelihood
        """,
    )
    opening
    return K, dragged, opening, seed, shape, start_seed, step


@app.cell
def opening_fit(K, dragged, opening, seed, shape, start_seed):
    with opening.showing_errors():
        X, _ = experiments.sample(shape.value, seed.value)
        _means = dragged.value.move(experiments.random_points(X, K.value, start_seed.value))
        start = experiments.start_at(_means[: K.value])
        history = experiments.run_em(X, start)
    return X, history, start


@app.cell
def opening_draw(X, history, opening, start, step):
    @opening.live
    def _():
        states, last = [history[0], *history], len(history)
        at = last if step.value is None else min(step.value, last)
        now = states[at]
        return Frame(
            verdicts.half_step(history, at),
            available={"step": up_to(step.setting.values, last)},
            starts=xy(start.means),
            **pictures.mixture_entries(X, now.mixture, now.responsibilities if at else None),
            **pictures.likelihood_entries(np.array([s.log_likelihood for s in states]), at),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "compute an E-step and an M-step by hand",
            "derive the ELBO, and prove that EM never lowers the likelihood",
            "explain how k-means is a limit of EM",
            "recognise a local optimum and a collapse, and choose the number of components",
        ],
        needs=[
            "[k-means](kmeans.py#opening)",
            "[maximum likelihood](regression.py#squares)",
            "[Bayes' rule and the multivariate Gaussian](generative.py)",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    [k-means](kmeans.py#opening) puts each point in exactly one cluster. A **Gaussian mixture model**
    gives each point a probability for every cluster. This is **soft clustering**.

    The model says that each point is made in two steps. First choose one of $K$ **components**:
    $z = k$ with probability $\phi_k$ ("phi"), its **mixing weight**. Then draw $x$ from that
    component's Gaussian, with mean $\mu_k$ and covariance matrix $\Sigma_k$. We see $x$ but never
    $z$, so $z$ is a **latent variable**.

    - **Hypothesis.** The density $p(x)$ below. Fitting a density to data is **density estimation**.
      We write $\theta$ for all the parameters $\phi_k$, $\mu_k$ and $\Sigma_k$ together.
    - **Loss.** $-\ell$, where $\ell(\theta) = \sum_i \log p(x_i)$ is the log-likelihood. The figures
      show the mean log-likelihood, $\ell/n$, for which higher is better.
    - **Optimiser.** **Expectation-maximisation**, or EM.

    <!-- formula: Gaussian mixture | 高斯混合模型 -->
    $$
    p(x) = \sum_{k=1}^K \phi_k\, \mathcal N(x; \mu_k, \Sigma_k)
    $$

    If we knew each $z_i$, we could fit each Gaussian to its own points, as
    [discriminant analysis](generative.py) does. If we knew $\theta$, we could find the probability
    of each $z_i$. We know neither, so EM guesses $\theta$ and then repeats two half-steps.

    The **E-step** uses Bayes' rule. The **responsibility** $r_{ik} = p(z_i = k \mid x_i)$ is the
    share of point $i$ that goes to component $k$. A point's colour above is a blend of its shares,
    and its shape shows the largest share.

    <!-- formula: E-step of a Gaussian mixture | 高斯混合的 E 步 -->
    $$
    r_{ik} = \frac{\phi_k\, \mathcal N(x_i; \mu_k, \Sigma_k)}{\sum_j \phi_j\, \mathcal N(x_i; \mu_j, \Sigma_j)}
    $$

    The **M-step** fits each component to its share of the points, $n_k = \sum_i r_{ik}$. Each
    ellipse above holds 86% of its component's probability.

    <!-- formula: M-step of a Gaussian mixture | 高斯混合的 M 步 -->
    $$
    \begin{aligned}
    \phi_k &= \frac{n_k}{n}, \qquad \mu_k = \frac1{n_k} \sum_i r_{ik}\, x_i \\
    \Sigma_k &= \frac1{n_k} \sum_i r_{ik} (x_i - \mu_k)(x_i - \mu_k)^\top
    \end{aligned}
    $$

    ## A lower bound on the log-likelihood

    Why not set the gradient of $\ell$ to zero? Because $\log p(x)$ is the logarithm of a sum, and
    the equations have no closed-form solution. EM works with a simpler function that lies below it.

    The logarithm is concave: a chord between two of its points lies under the curve. So the mean
    of the logarithms is at most the logarithm of the mean. This is
    [Jensen's inequality](trees.py#concavity). Take any probabilities $Q_k$ for the components, and
    apply it to the ratios $p(x, z = k)/Q_k$. The result is the **evidence lower bound**, or ELBO.
    "Evidence" is another name for $p(x)$.

    <!-- formula: Evidence lower bound (ELBO) | 证据下界 -->
    $$
    \log p(x) \ge \sum_k Q_k \log \frac{p(x, z = k)}{Q_k}
    $$

    Here is one point with $p(x) = 0.2$, and two components. Move $Q_1$ until the gap closes.
    """)


@app.cell(hide_code=True)
def elbo_derivation():
    derive(
        "The ELBO, and when it touches",
        r"Take one point $x$, and any $Q_k > 0$ that add up to 1. Write $p(x, k)$ for "
        r"$p(x, z = k)$, and $r_k$ for the responsibility, $p(x, k)/p(x)$.",
        (r"\log p(x) = \log \sum_k p(x, k)", "Add up the ways in which $x$ can be made."),
        (
            r"= \log \sum_k Q_k \frac{p(x, k)}{Q_k}",
            "Multiply and divide by $Q_k$. The sum is now a weighted mean of the ratios.",
        ),
        (
            r"\ge \sum_k Q_k \log \frac{p(x, k)}{Q_k}",
            "Use Jensen's inequality for the concave logarithm. This is the ELBO.",
        ),
        (r"= \sum_k Q_k \log \frac{p(x)\, r_k}{Q_k}", "Use the definition of $r_k$."),
        (
            r"= \sum_k Q_k \log p(x) - \sum_k Q_k \log \frac{Q_k}{r_k}",
            "The logarithm of a product is a sum. Turning a fraction over changes the sign.",
        ),
        (
            r"= \log p(x) - \sum_k Q_k \log \frac{Q_k}{r_k}",
            r"The $Q_k$ add up to 1. The last sum is the gap, called the **KL divergence** of $Q$ "
            r"from $r$. If $Q = r$, each of its terms has $\log 1 = 0$, and the bound touches.",
        ),
    )


@app.cell
def jensen_figure(page):
    jensen_q = page.slider("jensen_q", "Your choice, Q₁", steps(0.1, 0.9, 0.05), 0.25)
    jensen_joint = page.slider("jensen_joint", "p(x, z = 1)", steps(0.02, 0.18, 0.01), 0.14)
    _bounds = (
        alt.Chart(alt.NamedData("bounds"), title="The bound for every choice of Q")
        .mark_line(color=viz.PURPLE, description="ELBO for each Q₁")
        .encode(
            alt.X("x:Q", title="Q₁").scale(domain=(0, 1)),
            alt.Y("y:Q", title="ELBO").scale(domain=(-3.5, -1.4)),
        )
    )
    _top = alt.Chart(alt.NamedData("top")).mark_rule(color=viz.GREEN, description="log p(x)")
    jensen = page.figure(
        "jensen",
        [
            Panel(
                viz.lines("log", {"Logarithm": viz.INK}),
                viz.lines("chord", {"Chord": viz.GREY}, dashed=["Chord"]),
                viz.dots("ratios", {"Ratio 1": viz.BLUE, "Ratio 2": viz.ORANGE}, size=90),
                viz.dots("above", {"log p(x)": viz.GREEN}, shape="ring", size=220),
                viz.dots("below", {"ELBO": viz.PURPLE}, shape="diamond", size=130),
                x=Axis("Ratio, p(x, z = k) / Qₖ", (0, 2)),
                y=Axis("Logarithm", (-4, 1)),
                title="The chord lies under the curve",
                heights=(190, 260),
            ),
            viz.Plot(
                _bounds + _top.encode(y="y:Q") + now_rule("Your choice"),
                heights=(190, 260),
                gestures=[viz.Drag({"jensen_q": "px"})],
            ),
        ],
        controls=[jensen_q, jensen_joint],
        description="The logarithm with a chord under it, beside the ELBO of one point for every choice of Q.",
        source=[experiments.bound_at_one_point],
    )
    jensen
    return jensen, jensen_joint, jensen_q


@app.cell
def jensen_draw(jensen, jensen_joint, jensen_q):
    @jensen.live
    def _():
        q, joint = jensen_q.value, np.array([jensen_joint.value, 0.2 - jensen_joint.value])
        p, ratios, every_q = joint.sum(), joint / [q, 1 - q], np.linspace(0.1, 0.9, 81)
        bound, t = experiments.bound_at_one_point(joint, q), np.geomspace(0.02, 2, 60)
        gap = f"The gap is **{np.log(p) - bound:.3f}**."
        if np.isclose(*ratios):
            gap = "The two ratios are equal, so the bound **touches**."
        ends = {"x": ratios, "y": np.log(ratios)}
        return Frame(
            f"The ELBO is **{bound:.3f}**, and log p(x) is {np.log(p):.3f}. {gap} The "
            f"responsibility of component 1 is {joint[0] / p:.2f}.",
            log={"x": t, "y": np.log(t)},
            chord=ends | {"series": "Chord"},
            ratios=ends | {"series": ["Ratio 1", "Ratio 2"]},
            above={"x": p, "y": np.log(p)},
            below={"x": p, "y": bound},
            bounds={"x": every_q, "y": experiments.bound_at_one_point(joint, every_q)},
            top={"y": np.log(p)},
            now={"x": q},
        )

    return


@app.cell(hide_code=True)
def bound_text():
    mo.md(r"""
    ## EM climbs the bound

    Give each point its own $Q$, and add up their bounds. The total, $\text{ELBO}(Q, \theta)$, is at
    most $\ell(\theta)$. EM raises it in $Q$ and in $\theta$ in turn.

    - The **E-step** sets $Q$ to the responsibilities. The bound now touches $\ell$ at the current $\theta$.
    - The **M-step** keeps $Q$ fixed, and moves $\theta$ to the top of the bound.

    To draw this, we free only one parameter: the mean $\mu$ of component 1. Its variance is 1.
    Component 2 is fixed, with mean 0 and variance 9, and both weights are $\frac12$. Step forward,
    and then try a start on the left.
    """)


@app.cell(hide_code=True)
def ascent_derivation():
    derive(
        "EM never lowers the likelihood",
        r"An iteration starts at $\theta$. Its E-step gives the responsibilities $r$, and its M-step "
        r"gives $\theta'$.",
        (
            r"\ell(\theta') \ge \text{ELBO}(r, \theta')",
            r"The ELBO is a lower bound for every $Q$ and every $\theta$.",
        ),
        (
            r"\ge \text{ELBO}(r, \theta)",
            r"The M-step chose $\theta'$ to maximise the bound. So it is at least as good as $\theta$.",
        ),
        (r"= \ell(\theta)", r"The E-step made the bound touch at $\theta$."),
    )


@app.cell
def bound_figure(page):
    bound_step = page.slider("bound_step", "Half-step", range(31), 3, fps=2)
    bound_start = page.slider("bound_start", "Start, μ", steps(-5, 5, 0.1), 0.2)
    bound_gap = page.slider("bound_gap", "Distance between the groups", steps(0, 6, 0.5), 5)
    _bounds = {"Earlier bounds": viz.FAINT, "The bound (ELBO)": viz.PURPLE}
    bound = page.figure(
        "bound",
        [
            pictures.line_panel(title="The two components", top=0.25, tall=280),
            Panel(
                viz.unbounded(viz.lines("bounds", _bounds, dashed=["Earlier bounds"])),
                viz.lines("likelihood", {"Log-likelihood": viz.INK}),
                viz.dots("on_bound", {"μ, on the bound": viz.PURPLE}, shape="diamond", size=110),
                viz.dots("here", {"μ, on the log-likelihood": viz.INK}, shape="ring", size=170),
                x=Axis("Mean of component 1, μ", (-6, 6)),
                y=Axis(LOG_LIKELIHOOD, (-3.4, -1.4), name="height"),
                title="Drag to choose the start",
                aspect=1.7,
                heights=(190, 280),
                gestures=[viz.Drag({"bound_start": "px"})],
                first_on_phone=True,
            ),
        ],
        controls=[bound_step, bound_start, bound_gap],
        description=(
            "Two components on a line, beside the log-likelihood of one mean and the lower bound "
            "that EM climbs."
        ),
        source=[elbo, experiments.with_mean, experiments.m_step_for_one_mean],
    )
    bound
    return bound, bound_gap, bound_start, bound_step


@app.cell
def bound_fit(bound, bound_gap, bound_start):
    with bound.showing_errors():
        line = experiments.two_groups(bound_gap.value)
        _start = experiments.with_mean(bound_start.value)
        climb = experiments.run_em(line, _start, experiments.m_step_for_one_mean, 15, tol=-np.inf)
    return climb, line


@app.cell
def bound_draw(bound, bound_gap, bound_step, climb, line):
    @bound.live
    def _():
        at, curve = bound_step.value, experiments.likelihood_by_mean(bound_gap.value)
        before, now = climb[max(at - 2, 0)], climb[max(at - 1, 0)]
        means = np.array([state.mixture.means[0, 0] for state in (before, now)])
        scores = np.array([before.log_likelihood, now.log_likelihood])
        height = elbo(line, now.mixture, now.responsibilities)
        e_steps = climb[:at:2][-3:]
        bounds = [
            {"x": MEANS, "y": experiments.bound_by_mean(line, state.responsibilities), "group": k}
            | {"series": "The bound (ELBO)" if state is e_steps[-1] else "Earlier bounds"}
            for k, state in enumerate(e_steps)
        ]
        return Frame(
            verdicts.bound_step(at, means, scores, height),
            likelihood={"x": MEANS, "y": curve},
            bounds=viz.stack(*bounds) if at else None,
            here={"x": means[1], "y": scores[1]},
            on_bound={"x": means[1], "y": height} if at else None,
            height=Axis(LOG_LIKELIHOOD, (curve.min() - 0.1, curve.max() + 0.1)),
            **pictures.line_entries(line, now.mixture, now.responsibilities if at else None, 0.25),
        )

    return


@app.cell(hide_code=True)
def m_step_text():
    mo.md(r"""
    The bound is easy to maximise, because its logarithm is inside the sum. With $Q = r$, and without
    the terms that do not depend on $\theta$, it is

    $$
    \sum_{i,k} r_{ik} \big(\log \phi_k + \log \mathcal N(x_i; \mu_k, \Sigma_k)\big).
    $$

    The weights are separate from the Gaussians, and each Gaussian is separate from the others. So
    we can maximise one part at a time. This gives the three formulas of the M-step.
    """)


@app.cell(hide_code=True)
def mean_derivation():
    derive(
        "The M-step for a mean",
        r"Take one component, and leave out its index $k$. Its part of the bound is "
        r"$F = \sum_i r_i \log \mathcal N(x_i; \mu, \Sigma)$, in $d$ dimensions.",
        (
            r"F = -\frac12 \sum_i r_i \big(d \log 2\pi + \log |\Sigma| + (x_i - \mu)^\top \Sigma^{-1} (x_i - \mu)\big)",
            r"Write out the logarithm of the Gaussian density. $|\Sigma|$ is the determinant.",
        ),
        (
            r"\nabla_\mu F = \sum_i r_i\, \Sigma^{-1} (x_i - \mu)",
            r"Only the last term has $\mu$. For a symmetric $A$, the gradient of $v^\top A v$ is "
            r"$2Av$. Here $v = x_i - \mu$, so the chain rule adds a minus sign.",
        ),
        (
            r"= \Sigma^{-1} \Big(\sum_i r_i x_i - \mu \sum_i r_i\Big)",
            r"Take $\Sigma^{-1}$ out of the sum, and split the sum in two.",
        ),
        (
            r"\hat\mu = \frac{\sum_i r_i x_i}{\sum_i r_i}",
            r"The gradient is zero when the bracket is zero. Solve for $\mu$.",
        ),
    )


@app.cell(hide_code=True)
def covariance_derivation():
    derive(
        "The M-step for a covariance",
        r"Take $F$ as before, and write $v_i = x_i - \hat\mu$. It is easier to use the inverse "
        r"$P = \Sigma^{-1}$, for which $\log |\Sigma| = -\log |P|$.",
        (
            r"F = \frac12 \sum_i r_i \big(\log |P| - v_i^\top P v_i - d \log 2\pi\big)",
            "Write the same $F$ in terms of $P$.",
        ),
        (
            r"\nabla_P \log |P| = P^{-1}, \quad \nabla_P\, v_i^\top P v_i = v_i v_i^\top",
            r"These are two rules of matrix calculus, for a symmetric $P$. With one feature, they "
            r"say that $\log P$ has the slope $1/P$, and that $Pv^2$ has the slope $v^2$.",
        ),
        (
            r"\nabla_P F = \frac12 \sum_i r_i \big(\Sigma - v_i v_i^\top\big)",
            r"Apply both rules, and use $P^{-1} = \Sigma$.",
        ),
        (
            r"\hat\Sigma = \frac{\sum_i r_i v_i v_i^\top}{\sum_i r_i}",
            r"Set the gradient to zero, and solve for $\Sigma$.",
        ),
    )


@app.cell(hide_code=True)
def weights_derivation():
    derive(
        "The M-step for the weights",
        r"The weights' part of the bound is $\sum_k n_k \log \phi_k$. They must add up to 1, so we "
        r"use a Lagrange multiplier $\lambda$.",
        (
            r"\mathcal L := \sum_{j=1}^K n_j \log \phi_j - \lambda \Big(\sum_j \phi_j - 1\Big)",
            r"Subtract $\lambda$ times the constraint.",
        ),
        (
            r"\frac{\partial \mathcal L}{\partial \phi_k} = \frac{n_k}{\phi_k} - \lambda",
            r"Only the terms with $j = k$ contain $\phi_k$.",
        ),
        (r"\hat\phi_k = \frac{n_k}{\lambda}", "Set this derivative to zero."),
        (
            r"1 = \sum_j \hat\phi_j = \frac1\lambda \sum_{j=1}^K n_j = \frac n\lambda",
            "Use the constraint. Each point's responsibilities add up to 1, so the $n_j$ add up to $n$.",
        ),
        (r"\hat\phi_k = \frac{n_k}{n}", r"So $\lambda = n$."),
    )


@app.cell(hide_code=True)
def limit_text():
    mo.md(r"""
    ## k-means is a limit of EM

    Fix equal weights, and give every component the same round covariance, $\sigma^2 I$. EM then
    learns only the means. The responsibilities are a [softmax](classification.py#classes) of the
    squared distances:

    $$
    r_{ik} = \frac{\exp(-\lVert x_i - \mu_k \rVert^2 / 2\sigma^2)}{\sum_j \exp(-\lVert x_i - \mu_j \rVert^2 / 2\sigma^2)}
    $$

    As $\sigma^2$ shrinks, the nearest mean takes the whole point. The E-step becomes the assign step
    of k-means, and the M-step becomes its move step. Below, both methods have the same start.
    """)


@app.cell(hide_code=True)
def limit_derivation():
    derive(
        "Responsibilities become 0 or 1",
        r"Take one point $x$. Let $D_j = \lVert x - \mu_j \rVert^2$, and let $\mu_k$ be nearer to "
        "$x$ than any other mean.",
        (
            r"r_k = \frac{\exp(-\frac{D_k}{2\sigma^2})}{\sum_j \exp(-\frac{D_j}{2\sigma^2})}",
            "Start from the E-step. The equal weights cancel, and so do the Gaussians' constant factors.",
        ),
        (
            r"= \frac1{1 + \sum_{j \ne k} \exp(-\frac{D_j - D_k}{2\sigma^2})}",
            "Divide the top and the bottom by the top. The term with $j = k$ becomes 1.",
        ),
        (
            r"\lim_{\sigma \to 0} \exp\Big(-\frac{D_j - D_k}{2\sigma^2}\Big) = 0",
            r"For each $j \ne k$, $D_j - D_k$ is positive. So the exponent goes to $-\infty$.",
        ),
        (
            r"\lim_{\sigma \to 0} r_k = 1",
            "Only the 1 remains at the bottom. The other shares go to 0.",
        ),
    )


@app.cell
def limit_figure(page):
    limit_variance = page.slider("limit_variance", "Shared variance, σ²", VARIANCES, 2)
    limit_K = page.slider("limit_K", "Components, K", range(2, 7), 4)
    limit_seed = page.seed("limit_seed")

    def _by_variance(data, title, y):
        curve = alt.Chart(alt.NamedData(data), title=title).mark_line(point=True)
        x = alt.X("x:Q", title="Shared variance, σ²").scale(type="log", domain=(0.001, 10))
        drag = viz.Drag({"limit_variance": "px"})
        chart = curve.encode(x, y) + now_rule("This σ²")
        return viz.Plot(chart, aspect=1, heights=(180, 260), gestures=[drag])

    limit = page.figure(
        "limit",
        [
            pictures.plane(
                viz.dots("centres", {"k-means centre": viz.INK}, shape="cross", size=110),
                title="Where EM and k-means end",
                tall=260,
            ),
            _by_variance(
                "hardness",
                "How hard the clusters are",
                alt.Y("y:Q", title="Mean largest responsibility").scale(domain=(0, 1.02)),
            ),
            _by_variance(
                "gaps",
                "How far EM is from k-means",
                alt.Y("y:Q", title="Largest distance to its centre").scale(domain=(0, 4)),
            ),
        ],
        controls=[limit_variance, limit_K, limit_seed],
        description=(
            "EM with one fixed variance and the centres of k-means, beside how alike the two are "
            "at every variance."
        ),
        source=[experiments.soft_clusters, e_step],
        sklearn="""
            from sklearn.cluster import KMeans
            from sklearn.mixture import GaussianMixture

            KMeans(4).fit(X)  # the limit
            GaussianMixture(4, covariance_type="tied").fit(X)  # one shared Σ, which it learns
        """,
    )
    limit
    return limit, limit_K, limit_seed, limit_variance


@app.cell
def limit_draw(limit, limit_K, limit_seed, limit_variance):
    @limit.live
    def _():
        variance, K, seed = limit_variance.value, limit_K.value, limit_seed.value
        end = experiments.soft_clusters(variance, K, seed)
        _, kmeans = experiments.hard_clusters(K, seed)
        hardness, gap = experiments.likeness_to_kmeans(variance, K, seed)
        X, _ = experiments.sample("blobs", seed)
        picture = pictures.mixture_entries(X, end.mixture, end.responsibilities)

        def frame(likeness):
            x, (hardnesses, gaps) = VARIANCES[: len(likeness.values)], likeness.values.T
            return Frame(
                f"At σ² = {variance:g}, a point's largest responsibility is **{hardness:.1%}** on "
                f"average. EM's means end within **{gap:.3f}** of the centres of k-means.",
                centres=xy(kmeans.cluster_centers_),
                hardness={"x": x, "y": hardnesses},
                gaps={"x": x, "y": gaps},
                now={"x": variance},
                **picture,
            )

        return Follow(frame, sweep(lambda v: experiments.likeness_to_kmeans(v, K, seed), VARIANCES))

    return


@app.cell(hide_code=True)
def shapes_text():
    mo.md(r"""
    ## The shape of a component

    k-means [fails on groups that are not round and of equal spread](kmeans.py#fails). A mixture can
    learn each group's shape. The **covariance type** says which shapes are allowed.

    | Type | Shape of a component | Numbers in each $\Sigma_k$ |
    |:--|:--|:--|
    | Spherical | a circle of any size | $1$ |
    | Diagonal | an ellipse along the axes | $d$ |
    | Full | an ellipse at any angle | $d(d + 1)/2$ |

    More parameters need more data. Turn the long groups to 0°, and a diagonal covariance is enough.
    No type can follow a curved moon, and far outliers can still take a whole component. Each
    model here is the best of ten restarts.
    """)


@app.cell
def shapes_figure(page):
    _cases = {
        "Long groups": "long",
        "Unequal spread": "unequal",
        "Moons": "moons",
        "Four outliers": "outliers",
    }
    shapes_case = page.menu("shapes_case", "Data", _cases, "long")
    _types = {name: kind for kind, name in MODELS.items() if kind != "kmeans"}
    shapes_type = page.menu("shapes_type", "Covariance type", _types, "full")
    shapes_turn = page.slider("shapes_turn", "Turn the data", range(0, 91, 5), 40, show="{}°")
    shapes_seed = page.seed("shapes_seed")
    shapes = page.figure(
        "shapes",
        [
            pictures.plane(title="k-means", prefix="hard_", tall=260),
            pictures.plane(title="Gaussian mixture", tall=260),
            Panel(
                viz.boxes("shares", {"On show": viz.PURPLE, "Other types": viz.FAINT}),
                x=Axis("Placed with their own group", (0, 1), format=".0%"),
                y=Axis(labels=list(MODELS.values()), room=68),
                title="All four models",
                aspect=1,
                heights=(150, 260),
            ),
        ],
        controls=[shapes_case, shapes_type, shapes_turn, shapes_seed],
        description=(
            "The clusters of k-means and of a Gaussian mixture, and the share of points that each "
            "type of covariance places with their own group."
        ),
        source=[constrained_m_step, experiments.share_placed],
        sklearn="""
            from sklearn.mixture import GaussianMixture

            for kind in ("spherical", "diag", "full"):
                GaussianMixture(2, covariance_type=kind, n_init=10).fit_predict(X)
        """,
    )
    shapes
    return shapes, shapes_case, shapes_seed, shapes_turn, shapes_type


@app.cell
def shapes_draw(shapes, shapes_case, shapes_seed, shapes_turn, shapes_type):
    @shapes.live
    def _():
        kind, data = shapes_type.value, (shapes_case.value, shapes_turn.value, shapes_seed.value)
        X, groups = experiments.sample(shapes_case.value, shapes_seed.value, shapes_turn.value)
        hard, soft = experiments.fit_shape("kmeans", *data), experiments.fit_shape(kind, *data)
        by_kmeans, by_mixture = (
            experiments.share_placed(r.argmax(axis=1), groups) for _, r in (hard, soft)
        )
        planes = pictures.mixture_entries(X, *hard, "hard_") | pictures.mixture_entries(X, *soft)
        series = ["On show" if model in ("kmeans", kind) else "Other types" for model in MODELS]
        K = int(groups.max()) + 1

        def frame(shares):
            tips = [f"{share:.1%}" for share in shares.values]
            return Frame(
                f"With K = {K}, k-means places **{by_kmeans:.1%}** of the groups' points correctly. "
                f"The mixture with {MODELS[kind].lower()} covariances places **{by_mixture:.1%}**, "
                f"and has {count_parameters(K, 2, kind)} free parameters.",
                shares=viz.bars(shares.values, series=series[: len(tips)], tip=tips),
                **planes,
            )

        return Follow(frame, experiments.shares_by_model(*data))

    return


@app.cell(hide_code=True)
def starts_text():
    mo.md(r"""
    ## Going further

    ### Local optima

    EM only goes uphill. It can stop at a **local optimum**, or on a nearly flat part of $\ell$.
    For example, two components share one group while a third covers two. Here are 20 runs, each
    from $K$ random points. In practice, start from k-means, restart several times, and keep the run
    with the highest likelihood.
    """)


@app.cell
def starts_figure(page):
    starts_run = page.slider("starts_run", "Run", range(1, RUNS + 1), 2)
    starts_K = page.slider("starts_K", "Groups, and K", range(3, 7), 5)
    starts_seed = page.seed("starts_seed")
    starts = page.figure(
        "starts",
        [
            Panel(
                viz.rule("best", "y", "Highest found"),
                viz.dots(
                    "finals", {"Within 0.02 of it": viz.BLUE, "Stopped lower": viz.ORANGE}, size=80
                ),
                viz.dots("shown", {"On show": viz.INK}, shape="ring", size=260),
                x=Axis("Run", (0, RUNS + 1), format="d"),
                y=Axis("Final mean log-likelihood", (-4, -2.6)),
                title="A dot for each run: point at one",
                heights=(190, 280),
                gestures=[viz.Pick("starts_run")],
            ),
            pictures.plane(pictures.start_layer(), title="Where it ended", tall=280),
        ],
        controls=[starts_run, starts_K, starts_seed],
        description="The final log-likelihood of twenty runs of EM, beside the mixture that one run ended with.",
        source=[experiments.run_em],
        sklearn="""
            from sklearn.mixture import GaussianMixture

            GaussianMixture(5, n_init=10).fit(X)  # keeps the best of ten starts from k-means
        """,
    )
    starts
    return starts, starts_K, starts_run, starts_seed


@app.cell
def starts_draw(starts, starts_K, starts_run, starts_seed):
    @starts.live
    def _():
        K, seed, run = starts_K.value, starts_seed.value, starts_run.value
        means, end = experiments.one_run(K, seed, run - 1)
        ending = pictures.mixture_entries(
            experiments.ring(K, seed), end.mixture, end.responsibilities
        )

        def frame(restarts):
            scores, runs = restarts.values, range(1, len(restarts.values) + 1)
            good = scores >= scores.max() - 0.02
            series = np.where(good, "Within 0.02 of it", "Stopped lower")
            return Frame(
                f"Run {run} ends at the log-likelihood **{end.log_likelihood:.3f}**. The highest "
                f"found is {scores.max():.3f}, and **{good.sum()} of the {RUNS}** runs come within "
                "0.02 of it.",
                finals={"x": runs, "y": scores, "item": runs, "series": series},
                best={"y": scores.max()},
                shown={"x": run, "y": end.log_likelihood},
                starts=xy(means),
                **ending,
            )

        return Follow(frame, experiments.restarts(K, seed))

    return


@app.cell(hide_code=True)
def collapse_text():
    mo.md(r"""
    ### A component can collapse

    Put a component's mean exactly on one point. Its density there is $1/\sqrt{2\pi\sigma^2}$, which
    grows without limit as $\sigma^2$ shrinks. The other component still explains the other points.
    So the likelihood has no maximum, and a useless model can have an infinite score. This is a
    **collapse**, also called a singularity. Whether EM goes there depends on the start and on the
    sample.

    The usual remedy is a **variance floor**: no variance may go below a small number. The other
    figures that learn variances use 0.01. A floor keeps the likelihood finite, but the component
    may still describe only one point.
    """)


@app.cell
def collapse_figure(page):
    collapse_step = page.slider(
        "collapse_step", "Iteration", [*range(40), None], 6, show=or_end, fps=2
    )
    collapse_floor = page.slider(
        "collapse_floor",
        "Variance floor",
        [0, 0.0001, 0.001, 0.01, 0.03, 0.1, 0.3],
        0,
        show=lambda floor: f"{floor:g}" if floor else "none",
    )
    collapse_start = page.slider("collapse_start", "Start of mean 2", steps(1, 5, 0.25), 3)
    collapse_seed = page.seed("collapse_seed")

    def _by_iteration(data, title, colour, y):
        last = alt.param(name="iterations", value=(0, 10))
        x = alt.X("x:Q", title="Iteration").scale(domain=last).axis(format="d", tickMinStep=1)
        curve = alt.Chart(alt.NamedData(data), title=title).encode(x, y)
        curve = curve.mark_line(color=colour, point={"color": colour})
        chart = (curve + now_rule("Now")).add_params(last)
        return viz.Plot(
            chart, aspect=1, heights=(170, 240), gestures=[viz.Drag({"collapse_step": "px"})]
        )

    collapse = page.figure(
        "collapse",
        [
            pictures.line_panel(
                viz.rule("spike", "x", "{spike_label}", viz.ORANGE, dashed=False),
                title="Twenty points and one outlier",
                top=0.7,
                tall=240,
            ),
            _by_iteration(
                "variances",
                "The variance of component 2",
                viz.ORANGE,
                alt.Y("y:Q", title="Variance").scale(type="log", domain=(1e-5, 30)),
            ),
            _by_iteration(
                "scores",
                "The log-likelihood",
                viz.INK,
                alt.Y("y:Q", title=LOG_LIKELIHOOD).scale(domain=(-2.6, -0.6)),
            ),
        ],
        controls=[collapse_step, collapse_floor, collapse_start, collapse_seed],
        description=(
            "Two components on a line, one of which narrows on an outlier, beside its variance and "
            "the log-likelihood at each iteration."
        ),
        source=[experiments.m_step_with_floor],
        sklearn="""
            from sklearn.mixture import GaussianMixture

            GaussianMixture(2, reg_covar=0.01).fit(X)  # adds 0.01 to every variance
        """,
    )
    collapse
    return (
        collapse,
        collapse_floor,
        collapse_seed,
        collapse_start,
        collapse_step,
    )


@app.cell
def collapse_fit(collapse, collapse_floor, collapse_seed, collapse_start):
    with collapse.showing_errors():
        few, narrowing = experiments.near_an_outlier(
            collapse_start.value, collapse_floor.value, collapse_seed.value
        )
    return few, narrowing


@app.cell
def collapse_draw(collapse, collapse_floor, collapse_step, few, narrowing):
    @collapse.live
    def _():
        last = len(narrowing) - 1
        at = last if collapse_step.value is None else min(collapse_step.value, last)
        now, every = narrowing[at], range(last + 1)
        spike = {
            "spike": {"x": now.mixture.means[1, 0]},
            "spike_label": "Variance 0",
        }
        return Frame(
            verdicts.collapse(now, collapse_floor.value),
            available={"collapse_step": up_to(collapse_step.setting.values, last)},
            variances={
                "x": every,
                "y": [state.mixture.covariances[1, 0, 0] for state in narrowing],
            },
            scores={"x": every, "y": [state.log_likelihood for state in narrowing]},
            now={"x": at},
            iterations=(0, max(10, last)),
            **pictures.line_entries(few, now.mixture, now.responsibilities, 0.7),
            **(spike if np.isinf(now.log_likelihood) else {}),
        )

    return


@app.cell(hide_code=True)
def choose_text():
    mo.md(r"""
    ### How many components?

    An extra component can always fit the training points at least as well, so their likelihood
    cannot choose $K$. But a mixture is a density, so we can score it on new points. This **held-out
    likelihood** works like any [validation error](generalization.py). Here we hold out 1,000 points.

    With no points to spare, use the **Bayesian information criterion**, or BIC. It adds a penalty
    for each of the $m$ free parameters. Lower is better.

    <!-- formula: Bayesian information criterion (BIC) | 贝叶斯信息准则 -->
    $$
    \text{BIC} = -2\,\ell(\theta) + m \log n
    $$

    With few points, the two methods can disagree, and both can miss the true number of groups.
    """)


@app.cell
def choose_figure(page):
    choose_K = page.slider(
        "choose_K", "Components, K", range(1, experiments.MOST_COMPONENTS + 1), 5
    )
    choose_groups = page.slider("choose_groups", "Groups", range(2, 6), 3)
    choose_n = page.slider("choose_n", "Training points, n", [30, 50, 100, 200, 400], 100)
    choose_seed = page.seed("choose_seed")
    _K = (
        alt.X("x:Q", title="Components, K").scale(domain=(0.5, 6.5)).axis(format="d", tickMinStep=1)
    )
    _range = alt.param(name="bic_domain", value=(600, 1100))
    _bic = (
        alt.Chart(alt.NamedData("bic"), title="BIC: look for the lowest")
        .mark_line(color=viz.PURPLE, point={"color": viz.PURPLE}, description="BIC")
        .encode(_K, alt.Y("y:Q", title="BIC").scale(domain=_range))
    )
    _y = alt.Y("y:Q", title=LOG_LIKELIHOOD).scale(domain=(-5.2, -2.2))
    _training = alt.Chart(alt.NamedData("training"), title="Held out: look for the highest")
    _scores = alt.layer(
        _training.mark_line(color=viz.TRAINING, strokeDash=DASH, description="Training").encode(
            _K, _y
        ),
        alt.Chart(alt.NamedData("held_out"))
        .mark_line(color=viz.VALIDATION, point={"color": viz.VALIDATION}, description="Held out")
        .encode(_K, _y),
    )
    _shared = {"aspect": 1, "heights": (180, 260), "gestures": [viz.Drag({"choose_K": "px"})]}
    choose = page.figure(
        "choose",
        [
            pictures.plane(title="The training points", tall=260),
            viz.Plot((_bic + now_rule("This K")).add_params(_range), **_shared),
            viz.Plot(_scores + now_rule("This K"), **_shared),
        ],
        controls=[choose_K, choose_groups, choose_n, choose_seed],
        description="The mixture for one K, beside the BIC and the training and held-out log-likelihoods for every K.",
        source=[GaussianMixture.bic, count_parameters, experiments.scores_by_K],
        sklearn="""
            from sklearn.mixture import GaussianMixture

            models = [GaussianMixture(K, n_init=3).fit(X[:80]) for K in range(1, 7)]
            [(model.bic(X[:80]), model.score(X[80:])) for model in models]
        """,
    )
    choose
    return choose, choose_K, choose_groups, choose_n, choose_seed


@app.cell
def choose_draw(choose, choose_K, choose_groups, choose_n, choose_seed):
    @choose.live
    def _():
        K, n = choose_K.value, choose_n.value
        data = choose_groups.value, n, choose_seed.value
        (X, _), model = experiments.train_and_held_out(*data), experiments.fit_K(K, *data)
        picture = pictures.mixture_entries(X, experiments.mixture_of(model), model.predict_proba(X))

        def frame(by_K):
            Ks, (bic, training, held_out) = range(1, len(by_K.values) + 1), by_K.values.T
            return Frame(
                verdicts.choice_of_K(by_K.values, K, choose_groups.value)
                if by_K.progress == 1
                else "",
                bic={"x": Ks, "y": bic},
                bic_domain=(6 * n, 10.6 * n),
                training={"x": Ks, "y": training},
                held_out={"x": Ks, "y": held_out},
                now={"x": K},
                **picture,
            )

        return Follow(frame, experiments.scores_by_K(*data))

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - A Gaussian mixture is a density with a latent variable: the component that made each point.
    - The E-step computes the responsibilities. The M-step computes weights, and weighted means and
      covariances.
    - The E-step makes the ELBO touch the log-likelihood, and the M-step maximises the ELBO. So the
      likelihood never falls. This holds for any model with latent variables.
    - k-means is EM with one shared, round covariance that shrinks to zero.
    - Restart several times, set a variance floor, and choose $K$ by BIC or by held-out likelihood.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                "A mixture has 4 components with diagonal covariances, in 10 dimensions. How many "
                "free parameters does it have?",
                count_parameters(4, 10, "diag"),
                "There are 40 numbers in the means and 40 variances. The 4 weights add up to 1, so "
                "3 of them are free. That makes **83**.",
                name="parameters",
            ),
            choice_question(
                "What does an E-step change?",
                {
                    "It raises the log-likelihood.": r"The log-likelihood depends only on $\theta$, which an E-step keeps.",
                    "It raises the ELBO to the log-likelihood.": "It sets $Q$ to the responsibilities, which closes the gap.",
                    "It moves the means.": "That is the M-step.",
                },
                "It raises the ELBO to the log-likelihood.",
                name="e_step",
            ),
            choice_question(
                "All the components start with the same mean, covariance and weight. What does EM do?",
                {
                    "It separates them slowly.": "Nothing in either half-step can tell them apart.",
                    "It keeps them equal.": (
                        "Every responsibility is $1/K$. So each component gets the mean and the "
                        "covariance of all the data, and then stays there."
                    ),
                    "It lowers the likelihood.": "EM never does this.",
                },
                "It keeps them equal.",
                name="equal_start",
            ),
            derivation(
                r"**Derive** the M-step for a spherical component, $\Sigma = \sigma^2 I$, in $d$ dimensions.",
                r"""
                Here $|\Sigma| = (\sigma^2)^d$. Write $v = \sigma^2$, $n_k = \sum_i r_i$ and
                $S = \sum_i r_i \lVert x_i - \mu \rVert^2$. The terms of the bound that contain $v$ are

                $$
                F = -\frac{n_k d}{2} \log v - \frac{S}{2v}.
                $$

                Set the derivative to zero:

                $$
                -\frac{n_k d}{2v} + \frac{S}{2v^2} = 0, \qquad v = \frac{S}{n_k d}.
                $$

                This is the mean of the $d$ variances on the diagonal of the full covariance.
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
def misconceptions(bound, choose, collapse, shapes):
    mo.vstack(
        [
            misconception(
                "The likelihood never falls, so EM finds its maximum.",
                "EM climbs from where it starts. From the left, it stops on the lower of two peaks.",
                bound,
                bound_start=-1,
                bound_step=30,
            ),
            misconception(
                "A higher training likelihood means a better model.",
                "A component that collapses on one point makes the likelihood infinite.",
                collapse,
                collapse_step=None,
            ),
            misconception(
                "More components give a better density.",
                "With 30 points, six components fit the training points well and new points badly.",
                choose,
                choose_K=6,
                choose_n=30,
            ),
            misconception(
                "With full covariances, a component can fit a group of any shape.",
                "A component is always an ellipse. Two of them cannot follow two moons.",
                shapes,
                shapes_case="moons",
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Karl Pearson, *Contributions to the Mathematical Theory of Evolution* (1894), which fits a
      mixture of two Gaussians.
    - Arthur Dempster, Nan Laird and Donald Rubin, *Maximum Likelihood from Incomplete Data via the
      EM Algorithm* (1977).
    - Gideon Schwarz, *Estimating the Dimension of a Model* (1978), for the BIC.
    - Radford Neal and Geoffrey Hinton, *A View of the EM Algorithm that Justifies Incremental,
      Sparse, and Other Variants* (1998), for both half-steps as the ascent of one function.
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
