import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Independent components")

with app.setup:
    import altair as alt
    import marimo as mo
    import numpy as np

    from mllib import PCA, FastICA, viz
    from mllib.course.common.stepping import up_to
    from mllib.course.ica import experiments, pictures, practice, sounds, verdicts
    from mllib.course.ica.experiments import ANGLES, KINDS, MIXING, SAMPLES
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
    from mllib.unsupervised.ica import CONTRASTS, decorrelate, fastica, ica_update, whiten
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import counted, scientific, vector
    from mllib.viz.marks import DASH

    SIGNALS = ("Source", "Mixture", "Output")
    NOT_GAUSSIAN = {"Uniform": "uniform", "Laplace": "laplace"}
    SCALES = steps(0.1, 3, 0.1)


@app.cell
def heading():
    page = Page(
        "ica",
        "Two microphones hear a tune and a siren at the same time. Can you get each sound back?",
        title="Independent components",
        part="Without labels",
        summary="Separate signals that have been mixed.",
    )
    page
    return (page,)


@app.function
def rule_at(data, label):
    """An upright Altair rule at the frame entry `data`."""
    return (
        alt.Chart(alt.NamedData(data)).mark_rule(strokeDash=DASH, description=label).encode(x="x:Q")
    )


@app.function
def by_angle(title, y):
    """An Altair curve of the frame entry `by_angle`."""
    x = (
        alt.X("x:Q", title="Angle of rotation (degrees)")
        .scale(domain=(-3, 183))
        .axis(values=[0, 45, 90, 135, 180])
    )
    return alt.Chart(alt.NamedData("by_angle"), title=title).mark_line(color=viz.INK).encode(x, y)


@app.cell
def opening_figure(page):
    _loudness = steps(-1, 1, 0.05)
    a11 = page.slider("a11", "Tune in mic 1, a₁₁", _loudness, 1)
    a12 = page.slider("a12", "Siren in mic 1, a₁₂", _loudness, 0.7)
    a21 = page.slider("a21", "Tune in mic 2, a₂₁", _loudness, 0.4)
    a22 = page.slider("a22", "Siren in mic 2, a₂₂", _loudness, 1)
    method = page.menu("method", "Unmix by", {"ICA": "ica", "PCA, with whitening": "pca"}, "ica")
    start_seed = page.seed("start_seed", "ICA's start")
    opening = page.figure(
        "opening",
        [
            pictures.waves(
                "",
                SIGNALS,
                "Each signal, scaled to the same height",
                aspect=1.3,
                heights=(270, 290),
            ),
            pictures.cloud(
                "mixtures",
                "Mixture",
                *pictures.column_layers(),
                title="The microphones: drag an arrow",
                reach=2.1,
                tall=270,
                gestures=pictures.column_drags(),
            ),
            pictures.cloud(
                "outputs", "Output", title="The outputs of {method}", reach=2.7, tall=270
            ),
        ],
        controls=[a11, a12, a21, a22],
        more=[method, start_seed],
        description=(
            "The waveforms of two sources, two mixtures and two outputs, beside the mixtures and "
            "the outputs as clouds of points."
        ),
        source=[whiten, ica_update, fastica, sounds.sources],
        sklearn="""
            from sklearn.decomposition import FastICA

            model = FastICA(2, random_state=0)
            outputs = model.fit_transform(X)  # a row for each instant, a column for each microphone
            model.mixing_  # A, up to the order, sign and scale of its columns
        """,
    )
    opening
    return a11, a12, a21, a22, method, opening, start_seed


@app.cell
def opening_fit(a11, a12, a21, a22, method, opening, start_seed):
    with opening.showing_errors():
        A = np.array([[a11.value, a12.value], [a21.value, a22.value]], dtype=float)
        X = sounds.instants() @ A.T
        model = (
            FastICA(2, tol=1e-8, random_state=start_seed.value)
            if method.value == "ica"
            else PCA(2, whiten=True)
        )
        model = model.fit(X) if np.linalg.matrix_rank(A) == 2 else None
    return A, X, model


@app.cell
def opening_draw(A, X, method, model, opening):
    @opening.live
    def _():
        S, name, weights = sounds.instants(), method.value.upper(), np.vstack([np.eye(2), A])
        texts = ["s₁, the tune", "s₂, the siren", *pictures.formulas("x", A)]
        entries = {"method": name, "mixtures": pictures.points(X), **pictures.column_entries(A)}
        if model is None:
            return Frame(
                verdicts.SINGULAR, **entries, **pictures.wave_entries("", SIGNALS, weights, texts)
            )

        # What the outputs hold of each source. A perfect answer has one zero in each row.
        Y, WA = model.transform(X), (model.transform(A.T) - model.transform([[0, 0]])).T
        return Frame(
            "The microphones' correlations with the tune and the siren are "
            f"{verdicts.pair(experiments.correlations(S, X))}. {name} sees only the microphones. "
            f"Its outputs' correlations are {verdicts.pair(experiments.correlations(S, Y))}.",
            outputs=pictures.points(Y),
            **entries,
            **pictures.wave_entries(
                "", SIGNALS, np.vstack([weights, WA]), texts + pictures.formulas("y", WA)
            ),
        )

    return


@app.cell(hide_code=True)
def listen():
    sounds.listen_buttons(
        "opening", "formulas", ["Tune", "Siren", "Mic 1", "Mic 2", "Output 1", "Output 2"]
    )


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "separate mixed signals by whitening and a rotation",
            "say what ICA cannot know, and why Gaussian sources cannot be separated",
            "find the density of a linear map, and derive ICA's likelihood",
            "compute one update of FastICA",
        ],
        needs=[
            "[principal components](pca.py#eigen)",
            "[maximum likelihood](regression.py#squares)",
            "the inverse and the determinant of a matrix",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    This is the **cocktail party problem**. There are $d$ **sources** $s$, and $d$ microphones. Each
    microphone records its own weighted sum of the sources. The weights form the **mixing matrix**
    $A$. We see only the recordings $x$, and want an **unmixing matrix** $W$ whose outputs $y$ are
    the sources again.

    <!-- formula: ICA model | 独立成分分析模型 -->
    $$
    x = As, \qquad y = Wx
    $$

    With $A$ known, $W = A^{-1}$. **Independent component analysis** (ICA) finds $W$ without $A$.

    - **Hypothesis.** The sources are **independent**: the value of one tells you nothing about the
      others. So their joint density is the product of their own densities.
    - **Loss.** How Gaussian the outputs are, or minus their log-likelihood.
    - **Optimiser.** Gradient ascent on the likelihood, or the quicker FastICA.

    Each dot above is one instant of time. Two independent sounds fill a rectangle, and $A$ turns it
    into a parallelogram. Its sides are parallel to the columns of $A$. ICA makes it a rectangle
    again. Every cloud in this lesson shows at most 400 of its points.

    We made these mixtures, so we can score the result. We pair each source with one output, and give
    their correlation without its sign. A correlation of 1 means that the source came back exactly.

    ## Whiten, then rotate

    First centre the data. Then turn it to its [principal axes](pca.py#eigen), and divide each axis
    by its standard deviation. This is **whitening**. If the covariance of $x$ is
    $U \Lambda U^\top$, with eigenvectors in $U$ and eigenvalues in $\Lambda$, then

    <!-- formula: Whitening | 白化 -->
    $$
    z = Kx, \qquad K = \Lambda^{-1/2}\, U^\top.
    $$

    The two parts of $z$ are uncorrelated, and have variance 1. We call such data **white**.
    PCA stops here. But $z$ stays white after **any** rotation, so variances cannot tell us which
    rotation gives the sources. Uncorrelated is weaker than independent.
    """)


@app.cell(hide_code=True)
def whitening_derivation():
    derive(
        "After whitening, only a rotation is left",
        r"Let the sources have mean 0 and variance 1. They are independent, so "
        r"$\mathbb E[ss^\top] = I$. The eigenvectors are orthonormal, so $U^\top U = I$.",
        (
            r"\mathbb E[zz^\top] = K\, \mathbb E[xx^\top]\, K^\top",
            "Put in $z = Kx$. $K$ is constant, so it comes out of the mean.",
        ),
        (
            r"= \Lambda^{-1/2} U^\top U \Lambda U^\top U \Lambda^{-1/2}",
            "Put in $K$, and the covariance of $x$.",
        ),
        (
            r"= \Lambda^{-1/2} \Lambda \Lambda^{-1/2} = I",
            r"Use $U^\top U = I$ twice. So $z$ is white.",
        ),
        (
            r"\mathbb E[zz^\top] = KA\, \mathbb E[ss^\top]\, (KA)^\top",
            "Now compute the same covariance from $z = KAs$.",
        ),
        (
            r"(KA)(KA)^\top = I",
            "The two answers must agree. So $KA$ is an **orthogonal matrix**: a rotation, perhaps "
            "with a reflection. In two dimensions, one angle is all that is left to find.",
        ),
    )


@app.cell(hide_code=True)
def kurtosis_text():
    mo.md(r"""
    A sum of independent variables tends to be more Gaussian than its parts. This is the idea of the
    **central limit theorem**. So we rotate until the outputs are as far from Gaussian as possible.
    One measure is the **excess kurtosis** $\kappa$ ("kappa"). For mean 0 and variance 1, it is

    <!-- formula: Excess kurtosis | 超额峰度 -->
    $$
    \kappa = \mathbb E[y^4] - 3.
    $$

    It is 0 for a Gaussian. A uniform source is flat, and has $\kappa = -1.2$. A Laplace source has a
    sharp peak and heavy tails, like speech, and has $\kappa = 3$. Below, **non-Gaussianity** is the
    mean of $|\kappa|$ over the two outputs. Rotate to its peak.
    """)


@app.cell(hide_code=True)
def kurtosis_derivation():
    derive(
        "The kurtosis of a mixture",
        r"An output is $y = a s_1 + b s_2$. The sources are independent, with mean 0, variance 1 and "
        r"excess kurtoses $\kappa_1$ and $\kappa_2$. The output has variance 1, so $a^2 + b^2 = 1$.",
        (
            r"\mathbb E[y^4] = \mathbb E[a^4 s_1^4 + 4a^3 b s_1^3 s_2 + 6a^2 b^2 s_1^2 s_2^2 + 4ab^3 s_1 s_2^3 + b^4 s_2^4]",
            "Expand the fourth power.",
        ),
        (
            r"= a^4\, \mathbb E[s_1^4] + 6a^2 b^2 + b^4\, \mathbb E[s_2^4]",
            "For independent variables, the mean of a product is the product of the means. A first "
            "power has mean 0, and a square has mean 1.",
        ),
        (
            r"= a^4 (\kappa_1 + 3) + 6a^2 b^2 + b^4 (\kappa_2 + 3)",
            r"Use the definition of $\kappa$.",
        ),
        (r"= a^4 \kappa_1 + b^4 \kappa_2 + 3(a^2 + b^2)^2", "The other three terms form a square."),
        (r"\kappa = a^4 \kappa_1 + b^4 \kappa_2", "Use $a^2 + b^2 = 1$, and subtract 3."),
        (
            r"|\kappa| \le (a^4 + b^4) \max(|\kappa_1|, |\kappa_2|)",
            r"And $a^4 + b^4 = 1 - 2a^2b^2$, which is below 1 unless $a$ or $b$ is 0. So $|\kappa|$ "
            "is largest when $y$ is a single source.",
        ),
    )


@app.cell
def rotate_figure(page):
    rotate_angle = page.slider(
        "rotate_angle", "Angle of rotation", range(181), 0, show="{}°", fps=15
    )
    rotate_kind = page.menu("rotate_kind", "Both sources", KINDS, "uniform")
    rotate_seed = page.seed("rotate_seed")
    _top = alt.param(name="kurtosis_domain", value=(0, 1.4))
    _curve = by_angle("Drag to the peak", alt.Y("y:Q", title="Non-Gaussianity").scale(domain=_top))
    rotate = page.figure(
        "rotate",
        [
            pictures.cloud(
                "mixtures",
                "Mixture",
                viz.unbounded(viz.segments("axes", {"Principal axis": viz.INK}, dashed=True)),
                title="The mixtures",
                reach=4,
                tall=210,
            ),
            pictures.cloud("outputs", "Output", title="Whitened, then rotated", reach=4, tall=210),
            Panel(
                viz.boxes("bars", {"Output 1": viz.GREEN}, opacity=0.6),
                viz.lines("bell", {"Gaussian": viz.INK}, dashed=["Gaussian"], strokeWidth=1.6),
                x=Axis("y₁", (-4.5, 4.5)),
                y=Axis("Density", (0, 0.75)),
                title="The histogram of output 1",
                heights=(150, 210),
            ),
        ],
        viz.Plot(
            (_curve + rule_at("now", "This angle")).add_params(_top),
            aspect=7,
            heights=(110, 110),
            gestures=[viz.Drag({"rotate_angle": "px"})],
        ),
        controls=[rotate_angle, rotate_kind, rotate_seed],
        description=(
            "Mixtures, the same points whitened and rotated, the histogram of one output, and the "
            "non-Gaussianity at every angle."
        ),
        source=[whiten, experiments.excess_kurtosis],
        sklearn="""
            from scipy.stats import kurtosis
            from sklearn.decomposition import PCA

            Z = PCA(whiten=True).fit_transform(X)
            kurtosis(Z)  # the excess kurtosis of each column
        """,
    )
    rotate
    return rotate, rotate_angle, rotate_kind, rotate_seed


@app.cell
def rotate_fit(rotate, rotate_kind, rotate_seed):
    with rotate.showing_errors():
        white = experiments.mixed([rotate_kind.value] * 2, 2000, rotate_seed.value)
        non_gaussianity = experiments.non_gaussianity(
            (rotate_kind.value,) * 2, 2000, rotate_seed.value
        )
    return non_gaussianity, white


@app.cell
def rotate_draw(non_gaussianity, rotate, rotate_angle, rotate_kind, white):
    @rotate.live
    def _():
        Y = white.Z @ experiments.unmixing(rotate_angle.value).T
        return Frame(
            verdicts.rotation(
                rotate_angle.value, non_gaussianity, experiments.correlations(white.S, Y)
            ),
            mixtures=pictures.points(white.X),
            axes=pictures.directions(white.K),
            outputs=pictures.points(Y),
            by_angle={"x": ANGLES, "y": non_gaussianity},
            kurtosis_domain=(0, 4.5 if rotate_kind.value == "laplace" else 1.4),
            now={"x": rotate_angle.value},
            **pictures.histogram_entries(Y[:, 0]),
        )

    return


@app.cell(hide_code=True)
def recover_text():
    mo.md(r"""
    ## Gaussian sources cannot be separated

    Two independent Gaussians of variance 1 make a round cloud. It looks the same after any
    rotation, so no amount of data can show the correct angle. ICA needs all the sources except one to
    be non-Gaussian.

    Here FastICA runs on 20 samples. Each run is scored by the lower of its two correlations with the
    sources. Even the worst angle scores about $\cos 45^\circ = 0.71$. Make one source Gaussian, and
    then both.
    """)


@app.cell(hide_code=True)
def gaussian_derivation():
    derive(
        "A rotation does not change independent Gaussians",
        r"Let $p$ be the density of two independent standard Gaussians. Let $R$ be a rotation, so "
        r"$R^\top R = I$.",
        (
            r"p(s) = \frac1{\sqrt{2\pi}} e^{-s_1^2/2} \cdot \frac1{\sqrt{2\pi}} e^{-s_2^2/2}",
            "The densities of independent variables multiply.",
        ),
        (
            r"= \frac1{2\pi} \exp\big(-\tfrac12 s^\top s\big)",
            "Add the exponents. Only the length of $s$ matters.",
        ),
        (
            r"= \frac1{2\pi} \exp\big(-\tfrac12 (Rs)^\top (Rs)\big)",
            r"Put $R^\top R = I$ between $s^\top$ and $s$.",
        ),
        (
            r"= p(Rs)",
            "So $Rs$ has the same distribution as $s$. The mixing matrices $A$ and $AR$ give data "
            "with the same distribution, and we cannot choose between them.",
        ),
    )


@app.cell
def recover_figure(page):
    recover_first = page.menu("recover_first", "Source 1", KINDS, "laplace")
    recover_second = page.menu("recover_second", "Source 2", KINDS, "laplace")
    recover_n = page.slider("recover_n", "Points, n", [50, 100, 200, 500, 1000, 2000], 2000)
    recover_sample = page.slider("recover_sample", "Sample", range(1, SAMPLES + 1), 1)
    recover = page.figure(
        "recover",
        [
            pictures.cloud(
                "white",
                "Whitened",
                *pictures.direction_layers("Found by FastICA"),
                title="One sample, whitened",
                reach=4.5,
            ),
            viz.Plot(
                by_angle(
                    "Is there a peak?", alt.Y("y:Q", title="Non-Gaussianity").scale(domain=(0, 4.5))
                ),
                aspect=1,
                heights=(170, 240),
            ),
            Panel(
                viz.dots("scores", {"One run": viz.GREEN}, size=60),
                viz.dots("shown", {"On show": viz.INK}, shape="ring", size=200),
                x=Axis("Sample", (0, SAMPLES + 1), format="d"),
                y=Axis("Lower correlation", (0.6, 1.02)),
                title="Twenty samples: point at one",
                aspect=1.1,
                heights=(170, 240),
                gestures=[viz.Pick("recover_sample")],
            ),
        ],
        controls=[recover_first, recover_second, recover_n, recover_sample],
        description=(
            "A whitened sample with the true and the estimated source directions, its non-Gaussianity "
            "at every angle, and how well twenty samples are unmixed."
        ),
        source=[experiments.recover, experiments.correlations],
        sklearn="""
            import numpy as np
            from sklearn.decomposition import FastICA

            S = np.random.default_rng(0).laplace(size=(2000, 2))
            Y = FastICA(random_state=0).fit_transform(S @ [[1, 0.3], [0.4, 0.6]])
            np.corrcoef(S.T, Y.T)[:2, 2:]
        """,
    )
    recover
    return recover, recover_first, recover_n, recover_sample, recover_second


@app.cell
def recover_draw(
    recover,
    recover_first,
    recover_n,
    recover_sample,
    recover_second,
):
    @recover.live
    def _():
        kinds, n, seed = (
            (recover_first.value, recover_second.value),
            recover_n.value,
            recover_sample.value - 1,
        )
        data, (W, score) = experiments.mixed(kinds, n, seed), experiments.recover(kinds, n, seed)
        curve = experiments.non_gaussianity(kinds, n, seed)
        luck = (
            " Both sources are Gaussian, so a high score is only luck."
            if set(kinds) == {"gaussian"}
            else ""
        )

        def frame(runs):
            scores, samples = runs.values, range(1, len(runs.values) + 1)
            return Frame(
                f"This sample scores **{score:.4f}**. Over {SAMPLES} samples, the median is "
                f"**{np.median(scores):.4f}** and the lowest is **{scores.min():.4f}**.{luck}",
                white=pictures.points(data.Z),
                truth=pictures.directions((data.K @ MIXING).T),
                found=pictures.directions(W),
                by_angle={"x": ANGLES, "y": curve},
                scores={"x": samples, "y": scores, "item": samples},
                shown={"x": seed + 1, "y": score},
            )

        return Follow(frame, experiments.recoveries(kinds, n))

    return


@app.cell(hide_code=True)
def ambiguity_text():
    mo.md(r"""
    ## Order, sign and scale cannot be known

    A loud source far away sounds like a quiet one nearby. Multiply a source by any $c \ne 0$, and
    divide its column of $A$ by $c$: the recordings do not change. Nor do they change if we swap two
    sources and their two columns. These are the **ambiguities of ICA**.

    So ICA gives every output variance 1. The order and the signs depend on its random start. Unlike
    principal components, independent components have no first and no last.
    """)


@app.cell
def ambiguity_figure(page):
    ambiguity_scale = page.slider(
        "ambiguity_scale", "Multiply the tune by", [-2, -1, -0.5, 0.5, 1, 2], -2
    )
    ambiguity_swap = page.switch("ambiguity_swap", "Swap the sources")
    ambiguity_seed = page.seed("ambiguity_seed", "ICA's start")
    _titles = {
        "Source": "Other sources, s′",
        "Mixture": "The same recordings",
        "Output": "The outputs of ICA",
    }
    ambiguity = page.figure(
        "ambiguity",
        [
            pictures.waves(kind, [kind], title, aspect=1.6, heights=(130, 170))
            for kind, title in _titles.items()
        ],
        controls=[ambiguity_scale, ambiguity_swap, ambiguity_seed],
        description="Sources that are scaled or swapped, the recordings that stay the same, and the outputs of ICA.",
        source=[FastICA.fit],
        sklearn="""
            from sklearn.decomposition import FastICA

            [FastICA(random_state=seed).fit(X).components_ for seed in range(3)]
        """,
    )
    ambiguity
    return ambiguity, ambiguity_scale, ambiguity_seed, ambiguity_swap


@app.cell
def ambiguity_fit(ambiguity, ambiguity_scale, ambiguity_seed, ambiguity_swap):
    with ambiguity.showing_errors():
        change = np.diag([ambiguity_scale.value, 1.0])[:: -1 if ambiguity_swap.value else 1]
        other_A = MIXING @ np.linalg.inv(change)
        _X = sounds.instants() @ change.T @ other_A.T
        other_model = FastICA(2, tol=1e-8, random_state=ambiguity_seed.value).fit(_X)
    return change, other_A, other_model


@app.cell
def ambiguity_draw(ambiguity, change, other_A, other_model):
    @ambiguity.live
    def _():
        recorded = other_A @ change
        found = other_model.components_ @ recorded
        return Frame(
            f"With the columns {vector(other_A[:, 0])} and {vector(other_A[:, 1])} in A, the recordings "
            f"stay the same. From this start, output 1 is {verdicts.which_source(found[0])}, and "
            f"output 2 is {verdicts.which_source(found[1])}.",
            **pictures.wave_entries(
                "Source", ["Source"], change, pictures.formulas("s′", change), 2.1
            ),
            **pictures.wave_entries(
                "Mixture", ["Mixture"], recorded, pictures.formulas("x", other_A, "s′"), 2.1
            ),
            **pictures.wave_entries(
                "Output", ["Output"], found, pictures.formulas("y", found), 2.1
            ),
        )

    return


@app.cell(hide_code=True)
def density_text():
    mo.md(r"""
    ## ICA as maximum likelihood

    Suppose that we know the density $p_s$ of the sources. The density of $x = As$ is **not** simply
    $p_s(Wx)$. If $s$ is uniform between 0 and 1, then $x = 2s$ is uniform between 0 and 2, and its
    density is $\frac12$. The same probability covers twice the length. In $d$ dimensions, a matrix
    multiplies every volume by the absolute value of its **determinant**. With $W = A^{-1}$, this
    gives the **change of variables** formula:

    <!-- formula: Density of a linear map | 线性变换的密度 -->
    $$
    p_x(x) = p_s(Wx)\, |\det W|
    $$
    """)


@app.cell(hide_code=True)
def scaling_derivation():
    derive(
        "The density of a scaled variable",
        r"Let $x = as$ with $a > 0$, and $w = 1/a$. $F_x(t)$ is the probability that $x \le t$, and "
        r"$F_s(t)$ is the probability that $s \le t$.",
        (r"F_x(t) = F_s(wt)", r"$as \le t$ is the same event as $s \le wt$."),
        (r"p_x(t) = \frac{d}{dt} F_s(wt)", "A density is the derivative of such a probability."),
        (
            r"= p_s(wt)\, w",
            r"Use the chain rule. If $a < 0$, then $F_x(t) = 1 - F_s(wt)$, and the factor is $-w$. "
            "In both cases it is $|w|$.",
        ),
    )


@app.cell(hide_code=True)
def map_derivation():
    derive(
        "The density of a linear map",
        r"Take a very small box of volume $v$ around $s$. The matrix $A$ maps it to a region around "
        r"$x = As$, of volume $|\det A|\, v$.",
        (
            r"p_x(x)\, |\det A|\, v = p_s(s)\, v",
            "Both regions hold the same probability. In a very small region, probability is density times volume.",
        ),
        (r"p_x(x) = \frac{p_s(s)}{|\det A|}", r"Divide both sides by $|\det A|\, v$."),
        (r"= p_s(Wx)\, |\det W|", r"Use $s = Wx$. And $WA = I$, so $\det W = 1/\det A$."),
    )


@app.cell(hide_code=True)
def likelihood_text():
    mo.md(r"""
    We must choose a density for each source, and it cannot be Gaussian. A common choice is the
    **logistic density** $\sigma'$, the derivative of the [sigmoid](classification.py#opening). Let
    $w_j^\top$ be row $j$ of $W$. The mean log-likelihood of $n$ instants is then

    <!-- formula: ICA log-likelihood | ICA 的对数似然 -->
    $$
    \ell(W) = \frac1n \sum_{i,j} \log \sigma'(w_j^\top x_i) + \log |\det W|.
    $$

    The first term, the density term, is highest at $W = 0$, where every output is silent. The term
    $\log |\det W|$ prevents this. Below, the data is whitened, and $W$ is a rotation times a scale $c$.

    The logistic density has heavier tails than a Gaussian, so it suits Laplace sources. For uniform
    sources it is the wrong choice, and the most likely angle mixes them completely.
    """)


@app.cell(hide_code=True)
def gradient_derivation():
    derive(
        "The likelihood of ICA, and its gradient",
        r"Take one instant $x$, with outputs $y = Wx$. Its log-likelihood is $\ell$, and $\alpha$ is a step size.",
        (
            r"\ell = \log \Big(|\det W| \prod_j \sigma'(y_j)\Big)",
            "Use the density of a linear map. The sources are independent, so their densities multiply.",
        ),
        (
            r"= \log |\det W| + \sum_j \big(\log \sigma(y_j) + \log(1 - \sigma(y_j))\big)",
            r"The logarithm of a product is a sum, and $\sigma' = \sigma(1 - \sigma)$.",
        ),
        (
            r"\frac{\partial}{\partial y_j} \big(\log \sigma(y_j) + \log(1 - \sigma(y_j))\big) = 1 - 2\sigma(y_j)",
            r"By the chain rule, the two terms have the derivatives $1 - \sigma$ and $-\sigma$.",
        ),
        (
            r"\nabla_W \log |\det W| = W^{-\top}",
            r"This is a rule of matrix calculus. $W^{-\top}$ is the transpose of the inverse. For one "
            r"number, it says that $\log |w|$ has the slope $1/w$.",
        ),
        (
            r"\nabla_W \ell = \big(1 - 2\sigma(y)\big)\, x^\top + W^{-\top}",
            r"The entry $W_{jk}$ changes only $y_j$, at the rate $x_k$. Here $\sigma$ acts on each entry of $y$.",
        ),
        (
            r"W \leftarrow W + \alpha \Big(\big(1 - 2\sigma(Wx)\big)\, x^\top + W^{-\top}\Big)",
            "This is stochastic gradient ascent for ICA.",
        ),
    )


@app.cell
def likelihood_figure(page):
    likelihood_scale = page.slider("likelihood_scale", "Scale, c", SCALES, 1.5)
    likelihood_angle = page.slider(
        "likelihood_angle", "Angle of rotation", range(181), 0, show="{}°"
    )
    likelihood_kind = page.menu("likelihood_kind", "Both sources", NOT_GAUSSIAN, "laplace")
    _x = alt.X("x:Q", title="Scale, c").scale(domain=(0, 3))
    _y = alt.Y("y:Q", title="Mean over the points").scale(domain=(-8, 3))
    _terms = alt.layer(
        alt.Chart(alt.NamedData("density_term"), title="The two terms, and their sum")
        .mark_line(color=viz.PURPLE, strokeDash=DASH, description="Density term")
        .encode(_x, _y),
        alt.Chart(alt.NamedData("determinant"))
        .mark_line(color=viz.GOLD, description="log |det W|")
        .encode(_x, _y),
        alt.Chart(alt.NamedData("total"))
        .mark_line(color=viz.INK, strokeWidth=3, description="Log-likelihood")
        .encode(_x, _y),
        rule_at("scale", "This scale"),
    )
    _angles = by_angle(
        "The log-likelihood by angle",
        alt.Y("y:Q", title="Gain over the lowest").scale(domain=(0, 0.17)),
    )
    _size = {"aspect": 1.1, "heights": (180, 240)}
    likelihood = page.figure(
        "likelihood",
        [
            pictures.cloud("outputs", "Output", title="The outputs", reach=8),
            viz.Plot(_terms, gestures=[viz.Drag({"likelihood_scale": "px"})], **_size),
            viz.Plot(
                _angles + rule_at("angle", "This angle"),
                gestures=[viz.Drag({"likelihood_angle": "px"})],
                **_size,
            ),
        ],
        controls=[likelihood_scale, likelihood_angle, likelihood_kind],
        description=(
            "The outputs of one W, the two terms of the log-likelihood at every scale, and the "
            "log-likelihood at every angle."
        ),
        source=[experiments.log_logistic_density, experiments.likelihood_terms],
    )
    likelihood
    return likelihood, likelihood_angle, likelihood_kind, likelihood_scale


@app.cell
def likelihood_draw(
    likelihood,
    likelihood_angle,
    likelihood_kind,
    likelihood_scale,
):
    @likelihood.live
    def _():
        c, R = likelihood_scale.value, experiments.unmixing(likelihood_angle.value)
        S, _, Z, _ = experiments.mixed([likelihood_kind.value] * 2)
        first, second = np.transpose(
            [experiments.likelihood_terms(Z, scale * R) for scale in SCALES]
        )
        total, at, curve = first + second, SCALES.index(c), experiments.likelihood_by_angle(Z, c)
        peak = curve[:90].argmax()
        found = experiments.correlations(S, Z @ experiments.unmixing(peak).T)
        return Frame(
            f"The density term is {first[at]:.3f} and log |det W| is {second[at]:z.3f}, so the "
            f"log-likelihood is **{total[at]:.3f}**. The best scale is **{SCALES[total.argmax()]:g}**. The best "
            f"angle is **{peak}°**, where the correlations with the sources are {verdicts.pair(found)}.",
            outputs=pictures.points(c * Z @ R.T),
            density_term={"x": SCALES, "y": first},
            determinant={"x": SCALES, "y": second},
            total={"x": SCALES, "y": total},
            by_angle={"x": ANGLES, "y": curve - curve.min()},
            scale={"x": c},
            angle={"x": likelihood_angle.value},
        )

    return


@app.cell(hide_code=True)
def fixed_text():
    mo.md(r"""
    ## Going further

    ### FastICA, a step at a time

    Gradient ascent needs a step size and the right density. **FastICA** needs neither. It works on
    whitened data, and measures an output by the mean of a **contrast function** $G(y)$. The choice
    $y^4/4$ gives the kurtosis. The usual choice is $\log \cosh y$, which outliers affect less. With
    $g = G'$, each row $w$ of $W$ gets this update:

    <!-- formula: FastICA update | FastICA 迭代公式 -->
    $$
    w \leftarrow \mathbb E\big[z\, g(w^\top z)\big] - \mathbb E\big[g'(w^\top z)\big]\, w
    $$

    $\mathbb E$ is the mean over the points. Then $W$ is replaced by the nearest orthogonal matrix,
    so that two rows cannot find the same source. We repeat this until $W$ no longer turns, which is
    a **fixed point** of the update. Near the answer, it usually takes only a few updates.
    """)


@app.cell(hide_code=True)
def fixed_derivation():
    derive(
        "FastICA is Newton's method",
        r"We want a maximum or a minimum of $\mathbb E[G(w^\top z)]$, with $w^\top w = 1$. Let $\beta$ be "
        r"a Lagrange multiplier, and write $\gamma = \mathbb E[g'(w^\top z)]$.",
        (
            r"F := \nabla_w \Big(\mathbb E[G(w^\top z)] - \frac\beta2 (w^\top w - 1)\Big)",
            "At the answer, this gradient $F$ is zero.",
        ),
        (r"F = \mathbb E[z\, g(w^\top z)] - \beta w", "Use the chain rule."),
        (
            r"\frac{\partial}{\partial w} \big(\mathbb E[z\, g(w^\top z)] - \beta w\big) = \mathbb E[zz^\top g'(w^\top z)] - \beta I",
            "To solve $F = 0$ by Newton's method, we need the Jacobian of $F$.",
        ),
        (
            r"\approx \mathbb E[zz^\top]\, \gamma - \beta I",
            r"Treat $zz^\top$ and $g'$ as independent. This is the only approximation.",
        ),
        (
            r"= (\gamma - \beta) I",
            r"The data is white, so $\mathbb E[zz^\top] = I$. This Jacobian is easy to invert.",
        ),
        (
            r"w - \frac{F}{\gamma - \beta} = \frac{(\gamma - \beta) w - \mathbb E[z\, g(w^\top z)] + \beta w}{\gamma - \beta}",
            "Take Newton's step, and write it as one fraction.",
        ),
        (
            r"= \frac{\mathbb E[z\, g(w^\top z)] - \gamma w}{\beta - \gamma}",
            r"The terms $\beta w$ cancel. The top is FastICA's update. The bottom changes only the "
            "length and the sign of $w$, so we can leave it out.",
        ),
    )


@app.cell
def fixed_figure(page):
    fixed_step = page.slider("fixed_step", "Update", range(13), 1, fps=1.5)
    fixed_start = page.slider("fixed_start", "Starting angle", range(0, 91), 0, show="{}°")
    fixed_contrast = page.menu(
        "fixed_contrast",
        "Contrast, G",
        {"log cosh y": "logcosh", "y⁴/4": "cube", "−exp(−y²/2)": "exp"},
        "logcosh",
    )
    fixed_kind = page.menu("fixed_kind", "Both sources", KINDS, "uniform")
    _turns = (
        alt.Chart(alt.NamedData("turns"), title="How far each update turns W")
        .mark_line(point=True)
        .encode(
            alt.X("x:Q", title="Update").scale(domain=(0, 12)).axis(format="d", tickMinStep=1),
            alt.Y("y:Q", title="Turn (degrees)").scale(type="log", domain=(1e-6, 100)),
        )
    )
    fixed = page.figure(
        "fixed",
        [
            pictures.cloud(
                "white",
                "Whitened",
                *pictures.direction_layers("Row of W"),
                title="The whitened points",
                reach=4,
                tall=270,
            ),
            viz.Plot(
                _turns + rule_at("now", "Now"),
                heights=(190, 270),
                gestures=[viz.Drag({"fixed_step": "px"})],
                pin=True,
            ),
        ],
        controls=[fixed_step, fixed_start, fixed_contrast, fixed_kind],
        description="The rows of W and the true source directions, beside the angle by which each update turns W.",
        source=[ica_update, decorrelate, fastica],
        sklearn="""
            import numpy as np
            from sklearn.decomposition import FastICA

            FastICA(fun="logcosh", w_init=np.eye(2)).fit(X).n_iter_
        """,
    )
    fixed
    return fixed, fixed_contrast, fixed_kind, fixed_start, fixed_step


@app.cell
def fixed_fit(fixed, fixed_contrast, fixed_kind, fixed_start):
    with fixed.showing_errors():
        sample = experiments.mixed([fixed_kind.value] * 2)
        _start, _contrast = experiments.unmixing(fixed_start.value), CONTRASTS[fixed_contrast.value]
        path = [step.W for step in fastica(sample.Z, _start, _contrast, tol=1.5e-10, max_iter=12)]
    return path, sample


@app.cell
def fixed_draw(fixed, fixed_step, path, sample):
    @fixed.live
    def _():
        last, turns = len(path) - 1, experiments.turns(path)
        at = min(fixed_step.value, last)
        what = (
            f"Update {at} turns W by **{scientific(turns[at - 1])}°**."
            if at
            else "This is the start."
        )
        if at == last and turns[-1] < 0.001:
            what = f"After {counted(at, 'update')}, W turns by under 0.001°: a **fixed point**."
        found = experiments.correlations(sample.S, sample.Z @ path[at].T)
        return Frame(
            f"{what} The outputs' correlations with the sources are {verdicts.pair(found, 4)}.",
            available={"fixed_step": up_to(fixed_step.setting.values, last)},
            white=pictures.points(sample.Z),
            truth=pictures.directions((sample.K @ MIXING).T),
            found=pictures.directions(path[at]),
            turns={"x": range(1, last + 1), "y": turns},
            now={"x": at},
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - ICA finds independent sources from their linear mixtures, $x = As$, without knowing $A$.
    - Whitening makes the signals uncorrelated. ICA then rotates them until they are least Gaussian.
    - At most one source may be Gaussian. The order, sign and scale of the sources cannot be known.
    - The density of $x$ is $p_s(Wx)\, |\det W|$. Without the determinant, $W = 0$ would be most likely.
    - The model has no echoes and no delays. Sound in a real room has both, and needs more than this.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                "$s$ is uniform between 0 and 1, and $x = -4s$. What is the density of $x$ at $x = -1$?",
                experiments.linear_map_density(1, [[-4]]),
                r"Here $w = -\frac14$, so the density is $1 \times |w| = 0.25$.",
                name="density_of_a_multiple",
            ),
            choice_question(
                "Three independent sources are mixed. In which case can ICA **not** separate all three?",
                {
                    "All three are uniform.": "They may have the same distribution, if it is not Gaussian.",
                    "One is Gaussian, and two are Laplace.": (
                        "After whitening, two directions fix the third. So one Gaussian source is allowed."
                    ),
                    "Two are Gaussian, and one is Laplace.": (
                        "ICA finds the Laplace source. But every rotation of the two Gaussians is equally good."
                    ),
                },
                "Two are Gaussian, and one is Laplace.",
                name="gaussian_sources",
            ),
            choice_question(
                "You shuffle the instants of a recording, in the same way for every microphone. What happens to $W$?",
                {
                    "It stays the same.": "ICA uses only means over the instants, and these do not depend on the order.",
                    "ICA can no longer find it.": "ICA never looks at the waveforms. It sees only the cloud of points.",
                    "Its rows are shuffled.": "The rows of $W$ belong to the sources, and not to the instants.",
                },
                "It stays the same.",
                name="shuffled",
            ),
            derivation(
                r"**Derive** why a Gaussian density cannot choose the rotation. Let the data be white, let "
                r"$W = cR$ for a rotation $R$, and give each source the standard Gaussian density. Find $\ell(W)$.",
                r"""
                In $d$ dimensions, $|\det W| = c^d$. The density of the sources is
                $(2\pi)^{-d/2} \exp(-\frac12 \lVert s \rVert^2)$. So

                $$
                \begin{aligned}
                \ell(W) = {} & -\frac1{2n} \sum_i \lVert cRz_i \rVert^2 \\
                & - \frac d2 \log 2\pi + d \log c.
                \end{aligned}
                $$

                A rotation keeps lengths, so $\lVert cRz_i \rVert^2 = c^2 \lVert z_i \rVert^2$. The data
                is white, so the mean of $\lVert z_i \rVert^2$ is $d$:

                $$
                \ell(W) = d \big(\log c - \tfrac12 c^2 - \tfrac12 \log 2\pi\big).
                $$

                This is highest at $c = 1$, and $R$ does not appear in it. Every rotation is equally likely.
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
def misconceptions(ambiguity, likelihood, opening, recover):
    mo.vstack(
        [
            misconception(
                "Uncorrelated signals are independent, so PCA can separate the sounds.",
                "The outputs of PCA are uncorrelated, but each still holds both sounds. Listen to them.",
                opening,
                method="pca",
            ),
            misconception(
                "With enough data, ICA separates any independent sources.",
                "With two Gaussian sources, the angle that it finds is random, however many points it has.",
                recover,
                recover_first="gaussian",
                recover_second="gaussian",
            ),
            misconception(
                "ICA tells you which source was louder.",
                "A tune twice as loud, with half of its column of $A$, gives the same recordings.",
                ambiguity,
                ambiguity_scale=2,
            ),
            misconception(
                "The density of $x$ is just the density of the sources at $Wx$.",
                "That is the density term alone. It is highest when $W$ shrinks every output to 0.",
                likelihood,
                likelihood_scale=0.1,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Christian Jutten and Jeanny Hérault, *Blind Separation of Sources, Part I* (1991).
    - Pierre Comon, *Independent Component Analysis, a New Concept?* (1994), for what can and cannot
      be known.
    - Anthony Bell and Terrence Sejnowski, *An Information-Maximization Approach to Blind Separation
      and Blind Deconvolution* (1995), for the gradient rule.
    - Aapo Hyvärinen, *Fast and Robust Fixed-Point Algorithms for Independent Component Analysis*
      (1999), for FastICA.
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
