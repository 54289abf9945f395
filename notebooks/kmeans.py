import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="k-means")

with app.setup:
    import warnings

    import marimo as mo
    import numpy as np

    from mllib import KMeans, viz
    from mllib.course.common.stepping import up_to
    from mllib.course.kmeans import experiments, pictures, practice, verdicts
    from mllib.course.kmeans.experiments import BOUNDS, STARTS
    from mllib.errors import ConvergenceWarning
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
    from mllib.unsupervised.kmeans import assign, kmeans_plus_plus, lloyd, move, squared_distances
    from mllib.unsupervised.silhouette import silhouette
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.grids import count_grid

    SHAPES = {"Round groups": "blobs", "Two moons": "moons", "No groups at all": "even"}
    RUNS = 40

    # A start may leave a centre with no points. The figures say so themselves.
    warnings.filterwarnings("ignore", "Only", ConvergenceWarning, module="__main__")


@app.cell
def heading():
    page = Page(
        "kmeans",
        "Nobody has labelled these points. Can two simple steps find the groups?",
        title="k-means",
        part="Without labels",
        summary="Find groups by assigning and averaging.",
    )
    page
    return (page,)


@app.cell
def opening_figure(page):
    step = page.slider(
        "step",
        "Half-step",
        [*range(41), None],
        1,
        show=lambda at: "end" if at is None else str(at),
        fps=2,
    )
    K = page.slider("K", "Clusters, K", range(1, 9), 4)
    start = page.menu("start", "Start", {name: rule for rule, name in STARTS.items()}, "random")
    start_seed = page.seed("start_seed", "Start")
    shape = page.menu("shape", "Data", SHAPES, "blobs")
    groups = page.slider("groups", "Round groups", range(2, 7), 4)
    spread = page.slider("spread", "Spread of a group", steps(0.3, 1, 0.05), 0.8)
    n = page.slider("n", "Points, n", [20, 50, 100, 200, 300, 500], 200)
    seed = page.seed("seed")
    dragged = page.points("dragged", "Undo my drags", resets=["K", "start", "start_seed"])
    opening = page.figure(
        "opening",
        [
            pictures.plane(
                pictures.spoke_layer(),
                *pictures.layers("", *pictures.trail_layers()),
                title="{title}",
                heights=(220, 300),
                gestures=[viz.Edit("dragged", "starts")],
            ),
            Panel(
                viz.lines("future", {"Still to come": viz.FAINT}, dots=True, strokeWidth=1.2),
                viz.lines("past", {"SSE so far": viz.INK}, pin=True, strokeWidth=1.6),
                viz.dots("actions", {"After assign": viz.PURPLE, "After move": viz.GOLD}, size=70),
                viz.rule("now", "x", "Now"),
                x=Axis("Half-step", (0, 20), format="d", name="half_steps"),
                y=Axis("Sum of squared errors, SSE", (20, 30_000), log=True, room=62, name="sse"),
                title="The loss never rises",
                aspect=1.2,
                heights=(190, 300),
                gestures=[viz.Drag({"step": "px"})],
            ),
        ],
        controls=[step, K, start, start_seed],
        more=[shape, groups, spread, n, seed, dragged],
        description=(
            "Points coloured by their nearest centre, the centres' cells and trails, and the SSE "
            "after each half-step."
        ),
        source=[squared_distances, assign, move, lloyd],
        sklearn="""
            from sklearn.cluster import KMeans

            model = KMeans(4, init="random", n_init=1, tol=0).fit(X)
            model.cluster_centers_, model.labels_, model.inertia_  # inertia is the SSE
        """,
    )
    opening
    return (
        K,
        dragged,
        groups,
        n,
        opening,
        seed,
        shape,
        spread,
        start,
        start_seed,
        step,
    )


@app.cell
def opening_fit(
    K,
    dragged,
    groups,
    n,
    opening,
    seed,
    shape,
    spread,
    start,
    start_seed,
):
    with opening.showing_errors():
        X = experiments.sample(shape.value, groups.value, spread.value, n.value, seed.value)
        [_placed] = experiments.place(X, K.value, start.value, start_seed.value)
        model = KMeans(K.value, init=dragged.value.move(_placed)[: K.value], tol=0).fit(X)
        history = model.half_steps(X)
    return X, history, model


@app.cell
def opening_draw(X, history, model, opening, spread, start, step):
    @opening.live
    def _():
        last, sse = len(history) - 1, np.array([state.sse for state in history])
        at = last if step.value is None else min(step.value, last)
        now = history[at]
        lowest = min(len(X) * spread.value**2 / 2, 0.8 * sse[-1])
        highest = max(len(X) * (120 if start.value == "corner" else 40), 1.2 * sse[1])
        return Frame(
            verdicts.half_step(history, at),
            available={"step": up_to(step.setting.values, last)},
            title="Drag a centre" if at < 2 else "Drag a start (◆) to replay from there",
            spokes=pictures.spokes(X, now.labels, now.centers),
            sse=Axis("Sum of squared errors, SSE", (lowest, highest)),
            **pictures.clustering(X, now.labels, now.centers, BOUNDS),
            **pictures.trails(model.centers_path_, at // 2),
            **pictures.sse_entries(sse, at),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "run k-means by hand, and prove that it stops",
            "explain why the start matters, and how k-means++ chooses one",
            "choose the number of clusters with the elbow and the silhouette",
            "recognise data on which k-means fails",
        ],
        needs=[
            "the mean of some points, and the distance between two points",
            "[hypothesis, loss and optimiser](regression.py#opening), the three parts of a model",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    In the earlier lessons, every example had an output $y$. Here there is only $x$, so this is
    **unsupervised learning**. The task is **clustering**: put points that are close together in the same
    group, called a cluster. **k-means** describes the $n$ points by $K$ **centres**, or centroids,
    $\mu_1$ to $\mu_K$ ("mu"). The region nearest to a centre is its **Voronoi cell**.

    - **Hypothesis.** Each point $x_i$ belongs to one cluster, $c(i)$. That cluster's centre represents it.
    - **Loss.** The **sum of squared errors** (SSE), also called the distortion. It adds up the squared
      lengths of the thin lines in the figure. The sign $\lVert\cdot\rVert$ means "the length of".
    - **Optimiser.** **Lloyd's algorithm**, which starts from some centres and repeats two half-steps.

    <!-- formula: k-means loss | k 均值的失真函数 -->
    $$
    \text{SSE} = \sum_{i=1}^n \lVert x_i - \mu_{c(i)} \rVert^2
    $$

    First *assign* each point to its nearest centre. Then *move* each centre to the mean of its $n_k$ points:

    <!-- formula: The two steps of k-means | k 均值的两个步骤 -->
    $$
    \begin{aligned}
    c(i) &\leftarrow \arg\min_k \lVert x_i - \mu_k \rVert^2 \\
    \mu_k &\leftarrow \frac1{n_k} \sum_{i:\, c(i) = k} x_i
    \end{aligned}
    $$

    Each half-step minimises the SSE over one set of unknowns, while the other set is fixed. This is
    called coordinate descent. So neither half-step can raise the SSE. There is only a finite number of
    ways to divide the points into clusters. While the SSE falls, no clustering can appear twice. So
    the algorithm must stop.
    """)


@app.cell(hide_code=True)
def assign_derivation():
    derive(
        "Assigning cannot raise the SSE",
        "The centres are fixed. Before this half-step, point $i$ is in the cluster $c(i)$.",
        (
            r"\text{SSE}_{\text{after}} = \sum_{i=1}^n \min_k \lVert x_i - \mu_k \rVert^2",
            "Each point joins its nearest centre. Its choice changes only its own term of the sum.",
        ),
        (
            r"\le \sum_{i=1}^n \lVert x_i - \mu_{c(i)} \rVert^2",
            "The old centre is one of the $K$ choices, so the minimum cannot be larger than its term.",
        ),
        (
            r"= \text{SSE}_{\text{before}}",
            "This is the definition of the SSE, with the old clusters.",
        ),
    )


@app.cell(hide_code=True)
def move_derivation():
    derive(
        "Moving cannot raise the SSE",
        "The clusters are fixed, so each has its own part of the SSE. Take one cluster, with $m$ points, "
        r"their mean $\bar x$, and any centre $\mu$.",
        (
            r"\sum_{i=1}^m (x_i - \bar x) = \sum_{i=1}^m x_i - m \bar x = 0",
            r"We will need this fact. By the definition of the mean, the points add up to $m \bar x$.",
        ),
        (
            r"\sum_i \lVert x_i - \mu \rVert^2 = \sum_i \lVert (x_i - \bar x) + (\bar x - \mu) \rVert^2",
            r"This is the cluster's part of the SSE. Subtract $\bar x$, and add it again.",
        ),
        (
            r"= \sum_i \lVert x_i - \bar x \rVert^2 + 2 (\bar x - \mu)^\top \sum_i (x_i - \bar x) + m \lVert \bar "
            r"x - \mu \rVert^2",
            r"Use $\lVert a + b \rVert^2 = \lVert a \rVert^2 + 2 b^\top a + \lVert b \rVert^2$. Here $b = \bar x -"
            r" \mu$ is the same in all $m$ terms.",
        ),
        (
            r"= \sum_i \lVert x_i - \bar x \rVert^2 + m \lVert \bar x - \mu \rVert^2",
            "The middle term is zero, by the first line.",
        ),
        (
            r"\ge \sum_i \lVert x_i - \bar x \rVert^2",
            r"The last term is never negative, and it is zero only at $\mu = \bar x$. So the mean is the best centre.",
        ),
    )


@app.cell(hide_code=True)
def starts_text():
    mo.md(r"""
    ## The result depends on the start

    k-means stops when neither half-step lowers the SSE. That may not be the lowest possible SSE. For
    example, two centres can share one group, while a third covers two groups. This is a **local
    minimum**. The figure shows 40 runs from each of four kinds of start.

    - **Spread out.** Take a random point. Then always take the point farthest from the centres so far.
    - **In a corner.** Put all the centres close together, away from the data.
    - **Random points.** Take $K$ of the points, all equally likely.
    - **k-means++.** Take a random point. Then draw each new centre from the points, with the
      probabilities below. The library draws a few, and keeps the one that lowers the SSE most.

    <!-- formula: k-means++ | k-means++ 初始化 -->
    $$
    P(x_i) = \frac{D_i^2}{\sum_l D_l^2}, \quad D_i = \min_k \lVert x_i - \mu_k \rVert
    $$

    $D_i$ is the distance from $x_i$ to the nearest centre so far. So a distant point is more likely.
    """)


@app.cell
def starts_figure(page):
    _runs = [f"{name}, {run + 1}" for name in STARTS.values() for run in range(RUNS)]
    starts_run = page.slider("starts_run", "Run", range(len(_runs)), RUNS, show=_runs.__getitem__)
    starts_K = page.slider("starts_K", "Groups, and K", range(2, 7), 6)
    starts_spread = page.slider("starts_spread", "Spread of a group", steps(0.3, 0.9, 0.1), 0.5)
    starts_seed = page.seed("starts_seed")
    starts = page.figure(
        "starts",
        [
            Panel(
                viz.rule("best", "x", "Lowest found"),
                viz.dots(
                    "finals",
                    {"Within 1% of it": viz.BLUE, "Higher": viz.ORANGE},
                    size=30,
                    strokeWidth=0,
                    opacity=0.7,
                ),
                viz.dots("shown", {"Shown": viz.INK}, shape="ring", size=200),
                x=Axis("Final SSE", (40, 4000), log=True),
                y=Axis(labels=list(STARTS.values()), room=96),
                title="A dot for each run: point at one",
                heights=(220, 300),
                gestures=[viz.Pick("starts_run")],
            ),
            pictures.plane(*pictures.layers("", *pictures.trail_layers()), title="Where it ended"),
        ],
        controls=[starts_run, starts_K, starts_spread, starts_seed],
        description=(
            "The final SSE of forty runs from each of four kinds of start, beside the clusters "
            "that one run ended with."
        ),
        source=[kmeans_plus_plus, experiments.farthest_first],
        sklearn="""
            from sklearn.cluster import KMeans

            KMeans(6, init="k-means++", n_init=10).fit(X)  # keeps the best of ten runs
        """,
    )
    starts
    return starts, starts_K, starts_run, starts_seed, starts_spread


@app.cell
def starts_fit(starts, starts_K, starts_run, starts_seed, starts_spread):
    with starts.showing_errors():
        _K, _seed, (_rule, _run) = starts_K.value, starts_seed.value, divmod(starts_run.value, RUNS)
        starts_X = experiments.sample("blobs", _K, starts_spread.value, seed=_seed)
        _centres = experiments.place(starts_X, _K, list(STARTS)[_rule], _seed, RUNS)[_run]
        one_run = KMeans(_K, init=_centres, tol=0).fit(starts_X)
    return one_run, starts_X


@app.cell
def starts_draw(
    one_run,
    starts,
    starts_K,
    starts_X,
    starts_run,
    starts_seed,
    starts_spread,
):
    @starts.live
    def _():
        K, labels = starts_K.value, one_run.labels_
        ending = pictures.clustering(starts_X, labels, one_run.cluster_centers_, BOUNDS)
        heights = np.add.outer(range(len(STARTS)), np.linspace(-0.35, 0.35, RUNS)).ravel()

        def frame(restarts):
            sse, good = restarts.values.ravel(), experiments.near_lowest(restarts.values)
            counts = zip(STARTS.values(), good.sum(axis=1), strict=False)
            tally = ", ".join(f"{name.lower()} **{count}**" for name, count in counts)
            return Frame(
                f"This run ends at SSE **{one_run.inertia_:,.1f}** with {len(set(labels))} of its "
                f"{K} centres in use. The lowest found is {sse.min():,.1f}. Of {RUNS} runs from "
                f"each start, this many come within 1% of it: {tally}.",
                finals={
                    "x": sse,
                    "y": heights[: len(sse)],
                    "item": range(len(sse)),
                    "tip": starts_run.setting.labels[: len(sse)],
                    "series": np.where(good.ravel(), "Within 1% of it", "Higher"),
                },
                best={"x": sse.min()},
                shown={"x": one_run.inertia_, "y": heights[starts_run.value]},
                **ending,
                **pictures.trails(one_run.centers_path_),
            )

        return Follow(frame, experiments.restarts(K, starts_spread.value, RUNS, starts_seed.value))

    return


@app.cell(hide_code=True)
def choose_text():
    mo.md(r"""
    A centre with no points has no mean to move to. Here it *stays where it is*, and it may never get a
    point. Other libraries, such as scikit-learn, move it to a distant point. So a start in a corner is
    less harmful for them.

    Spreading out often works well on clean groups like these, but it always chooses a distant outlier if
    there is one. The usual advice is k-means++ with several **restarts**: run it again from new starts,
    and keep the run with the lowest SSE. From here on, we use ten runs.

    ## How many clusters?

    $K$ is a hyperparameter, and we cannot choose it by the lowest SSE. One more centre can always lower
    the SSE, until each point has its own centre. Instead, look for an **elbow**: a bend in the curve,
    after which another centre helps only a little. Or give each point a **silhouette**:

    <!-- formula: Silhouette | 轮廓系数 -->
    $$
    s = \frac{b - a}{\max(a, b)}
    $$

    Here $a$ is the point's mean distance to the other points of its own cluster, and $b$ is its mean
    distance to the points of the nearest other cluster. If $s$ is near 1, the point is well inside its
    cluster. Near 0, it is on a boundary. Below 0, it is nearer to another cluster.

    Both methods are only a guide. Make the groups wider, or remove them, and see what each one suggests.
    """)


@app.cell
def choose_figure(page):
    choose_K = page.slider("choose_K", "Clusters, K", range(1, 9), 3)
    choose_shape = page.menu("choose_shape", "Data", SHAPES, "blobs")
    choose_groups = page.slider("choose_groups", "Round groups", range(2, 7), 4)
    choose_spread = page.slider("choose_spread", "Spread of a group", steps(0.3, 1, 0.05), 0.7)
    choose_seed = page.seed("choose_seed")
    _shared = {
        "x": Axis("Clusters, K", labels=list("12345678")),
        "aspect": 1,
        "heights": (170, 240),
        "gestures": [viz.Drag({"choose_K": "px + 1"})],
    }
    choose = page.figure(
        "choose",
        [
            pictures.plane(*pictures.layers(), title="The clusters", heights=(200, 240)),
            Panel(
                viz.lines("elbow", {"SSE": viz.INK}, dots=True, pin=True),
                viz.rule("now", "x", "This K"),
                y=Axis("SSE", (0, 3800), room=60, name="sse"),
                title="Look for an elbow",
                **_shared,
            ),
            Panel(
                viz.lines("means", {"Mean silhouette": viz.PURPLE}, dots=True, pin=True),
                viz.rule("now", "x", "This K"),
                y=Axis("Mean silhouette", (0, 1)),
                title="Look for a peak",
                **_shared,
            ),
        ],
        Panel(
            pictures.silhouette_layer("scores"),
            viz.rule("mean", "y", "Their mean", viz.PURPLE),
            x=Axis("Points, sorted within each cluster", (0, 300)),
            y=Axis("Silhouette, s", (-0.25, 1), format=".1f", ticks=[0, 0.5, 1]),
            title="Each point's silhouette",
            aspect=9,
            heights=(90, 90),
        ),
        controls=[choose_K, choose_shape, choose_groups, choose_spread],
        more=[choose_seed],
        description=(
            "The clusters for one K, the SSE and the mean silhouette for every K, and each "
            "point's own silhouette."
        ),
        source=[silhouette, experiments.best_of_ten],
        sklearn="""
            from sklearn.cluster import KMeans
            from sklearn.metrics import silhouette_score

            models = [KMeans(K, n_init=10).fit(X) for K in range(2, 9)]
            [(model.inertia_, silhouette_score(X, model.labels_)) for model in models]
        """,
    )
    choose
    return (
        choose,
        choose_K,
        choose_groups,
        choose_seed,
        choose_shape,
        choose_spread,
    )


@app.cell
def choose_draw(
    choose,
    choose_K,
    choose_groups,
    choose_seed,
    choose_shape,
    choose_spread,
):
    @choose.live
    def _():
        K, data = choose_K.value, (choose_shape.value, choose_groups.value, choose_spread.value)
        X = experiments.sample(*data, seed=choose_seed.value)
        model, scores = experiments.best_of_ten(*data, K, choose_seed.value)
        found = pictures.clustering(X, model.labels_, model.cluster_centers_, BOUNDS)
        made = {"blobs": f"{choose_groups.value} groups", "moons": "2 moons", "even": "no groups"}

        def frame(by_K):
            sse, means = by_K.values.T
            best = np.nan_to_num(means, nan=-1).argmax()
            here = "One cluster has no neighbour, and so no silhouette."
            if 1 < K <= len(sse):
                here = (
                    f"Going from K = {K - 1} to {K} lowers the SSE by "
                    f"**{1 - sse[K - 1] / sse[K - 2]:.0%}**, and the mean silhouette is then "
                    f"**{scores.mean():.2f}**."
                )
            return Frame(
                f"{here} The silhouette is highest at **K = {best + 1}** ({means[best]:.2f}). The "
                f"data was made with {made[choose_shape.value]}.",
                elbow={"x": range(len(sse)), "y": sse},
                means={"x": range(len(sse)), "y": means},
                now={"x": K - 1},
                sse=Axis("SSE", (0, 5600 if choose_shape.value == "even" else 3800)),
                scores=pictures.silhouettes(scores, model.labels_) if K > 1 else None,
                mean={"y": scores.mean()},
                **found,
            )

        return Follow(frame, experiments.sweep_K(*data, 8, choose_seed.value))

    return


@app.cell(hide_code=True)
def fails_text():
    mo.md(r"""
    ## When the groups are not round

    k-means always returns $K$ cells with straight boundaries, each halfway between two centres. That
    suits round groups with a similar spread. It fails in three common cases:

    - A *curved group*, such as a moon, does not fit in such a cell.
    - Splitting a *wide group* can lower the SSE, even if two narrow groups must then share a centre.
      A [Gaussian mixture](mixtures.py) gives each group its own spread.
    - Distances are squared, so a few *outliers* can get a centre of their own.

    We generated these groups, so we can compare the result with the truth.
    """)


@app.cell
def fails_figure(page):
    fails_case = page.menu(
        "fails_case",
        "Problem",
        {"Moons": "moons", "Unequal spread": "unequal", "Four outliers": "outliers"},
        "moons",
    )
    fails_strength = page.slider(
        "fails_strength", "Its strength", steps(0, 1, 0.05), 1, show="{:.0%}", fps=6
    )
    fails_seed = page.seed("fails_seed")
    fails = page.figure(
        "fails",
        [
            pictures.plane(pictures.members("truth"), title="The true groups", heights=(220, 350)),
            pictures.plane(*pictures.layers(), title="What k-means finds", heights=(220, 350)),
        ],
        controls=[fails_case, fails_strength, fails_seed],
        description=(
            "Groups that are curved, unequal in spread or joined by outliers, beside the clusters "
            "that k-means finds."
        ),
        source=[experiments.sse, experiments.best_pairing],
        sklearn="""
            from sklearn.cluster import DBSCAN, KMeans
            from sklearn.mixture import GaussianMixture

            KMeans(2, n_init=10).fit_predict(X)
            DBSCAN(eps=0.8).fit_predict(X)  # follows dense curves, and leaves outliers out
            GaussianMixture(3).fit_predict(X)  # gives each group a spread of its own
        """,
    )
    fails
    return fails, fails_case, fails_seed, fails_strength


@app.cell
def fails_fit(fails, fails_case, fails_seed, fails_strength):
    with fails.showing_errors():
        hard_X, truth = experiments.hard_case(
            fails_case.value, fails_strength.value, fails_seed.value
        )
        hard_model = KMeans(int(truth.max()) + 1, n_init=10, tol=0, random_state=0).fit(hard_X)
    return hard_X, hard_model, truth


@app.cell
def fails_draw(fails, hard_X, hard_model, truth):
    @fails.live
    def _():
        K, found = hard_model.n_clusters, experiments.match(hard_model, truth)
        true_sse = experiments.sse_of_groups(hard_X, truth)
        return Frame(
            f"With K = {K}, k-means puts **{found.share:.1%}** of the groups' points in the right "
            f"cluster. {verdicts.against_truth(found.share, hard_model.inertia_, true_sse)}",
            **pictures.labelled(
                hard_X, truth, [f"group {k}" for k in "ABC"[:K]], "truth", "outlier"
            ),
            **pictures.clustering(hard_X, found.labels, found.centres, BOUNDS),
        )

    return


@app.cell(hide_code=True)
def units_text():
    mo.md(r"""
    ## Units change the answer

    A distance uses the features as plain numbers, without their units. These 342 penguins differ by a few
    millimetres in bill length, and by hundreds of grams in mass. So mass alone decides the clusters. With
    mass in kilograms, bill length decides them.

    The solution is to [standardise](regression.py#units): subtract each feature's mean, and divide by its
    standard deviation. Each feature then counts equally, in any unit. k-means does not see the species.
    We use them only to judge the result.
    """)


@app.cell
def units_figure(page):
    units_grams = page.slider(
        "units_grams",
        "Mass is counted in units of",
        experiments.GRAMS_PER_UNIT,
        1,
        show=lambda grams: f"{grams} g" if grams < 1000 else f"{grams // 1000} kg",
    )
    units_scale = page.switch("units_scale", "Standardise both features")
    _shared = {
        "x": Axis("Bill length (mm)", experiments.PENGUIN_BOUNDS[0]),
        "y": Axis("Body mass (g)", experiments.PENGUIN_BOUNDS[1], room=60),
        "heights": (190, 250),
    }
    units = page.figure(
        "units",
        [
            pictures.plane(pictures.members("truth", 22), title="The species", **_shared),
            pictures.plane(*pictures.layers(), title="What k-means finds", **_shared),
            Panel(
                viz.lines("raw", {"As measured": viz.INK}, dots=True),
                viz.rule("scaled", "y", "Standardised", viz.PURPLE),
                viz.dots("now", {"Now": viz.INK}, shape="ring", size=200),
                x=Axis("Grams in one unit of mass", (0.7, 15_000), log=True),
                y=Axis("Placed with their species", (0.4, 1), format=".0%"),
                title="Every choice of unit",
                aspect=1,
                heights=(190, 250),
                gestures=[viz.Drag({"units_grams": "px"})],
            ),
        ],
        controls=[units_grams, units_scale],
        description=(
            "Penguin species beside three clusters, and how well the two agree for each unit of "
            "mass."
        ),
        source=[experiments.in_units, experiments.shares_of_distance],
        sklearn="""
            from sklearn.cluster import KMeans
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            make_pipeline(StandardScaler(), KMeans(3, n_init=10)).fit_predict(X)
        """,
    )
    units
    return units, units_grams, units_scale


@app.cell
def units_draw(units, units_grams, units_scale):
    @units.live
    def _():
        X, species = penguins = experiments.penguins()
        divisors, found = experiments.in_units(None if units_scale.value else units_grams.value)
        _, by_mass = experiments.shares_of_distance(X / divisors)
        unit = "Standardised, whatever its unit," if units_scale.value else "In this unit,"
        bounds = experiments.PENGUIN_BOUNDS

        def frame(shares):
            return Frame(
                f"{unit} mass gives **{round(100 * by_mass, 3):g}%** of the squared distances "
                f"between penguins. The clusters place **{found.share:.0%}** of them with their "
                "own species.",
                raw={"x": experiments.GRAMS_PER_UNIT[: len(shares.values)], "y": shares.values},
                scaled={"y": experiments.in_units(None)[1].share},
                now={"x": units_grams.value, "y": found.share},
                **pictures.labelled(X, species, penguins.class_names, "truth"),
                **pictures.clustering(X, found.labels, found.centres, bounds, units=divisors),
            )

        return Follow(frame, experiments.shares_by_unit())

    return


@app.cell(hide_code=True)
def names_text():
    mo.md(r"""
    ## Going further

    ### Cluster numbers have no meaning

    Cluster 1 is simply the centre that was placed first. With another seed, the same groups can get
    different numbers. So never compare two clusterings by their numbers, and never calculate with those
    numbers. First match each cluster with one in the other clustering, as we did to judge the results above.
    """)


@app.cell
def names_figure(page):
    names_seed = page.slider("names_seed", "Second run (seed)", range(1, 21), 1)
    names_K = page.slider("names_K", "Clusters, K", range(2, 7), 4)
    _numbers = list("123456")

    def _run(prefix, title):
        layers = *pictures.layers(prefix), pictures.number_layer(prefix)
        return pictures.plane(*layers, title=title, heights=(180, 270))

    names = page.figure(
        "names",
        [
            _run("a_", "First run"),
            _run("b_", "Second run"),
            Panel(
                viz.boxes("table", {"Points in both": viz.FAINT}),
                viz.labels("counts"),
                x=Axis("Cluster in the second run", labels=_numbers, name="second"),
                y=Axis("Cluster in the first run", labels=_numbers, name="first", room=42),
                title="Where the points went",
                aspect=1,
                exact=True,
                heights=(180, 270),
            ),
        ],
        controls=[names_seed, names_K],
        description=(
            "Two runs of k-means on the same points, and a table of how their cluster numbers "
            "correspond."
        ),
        source=[experiments.contingency_table, experiments.best_pairing],
        sklearn="""
            from sklearn.cluster import KMeans
            from sklearn.metrics import adjusted_rand_score

            first, second = (KMeans(4, n_init=10, random_state=seed).fit(X) for seed in (0, 1))
            adjusted_rand_score(first.labels_, second.labels_)  # 1 if only the numbers differ
        """,
    )
    names
    return names, names_K, names_seed


@app.cell
def names_fit(names, names_K, names_seed):
    with names.showing_errors():
        names_X = experiments.sample("blobs", 4, 0.7, 200)
        first_run = KMeans(names_K.value, n_init=10, random_state=0).fit(names_X)
        second_run = KMeans(names_K.value, n_init=10, random_state=names_seed.value).fit(names_X)
    return first_run, names_X, second_run


@app.cell
def names_draw(first_run, names, names_K, names_X, second_run):
    @names.live
    def _():
        a, b, numbers = first_run, second_run, list("123456"[: names_K.value])
        table, counts = count_grid(experiments.contingency_table(a.labels_, b.labels_))
        return Frame(
            f"The two runs give the same number to **{(a.labels_ == b.labels_).mean():.1%}** of "
            "the points. With the best matching of clusters, they agree on "
            f"**{experiments.match(b, a.labels_).share:.1%}**.",
            table=table,
            counts=counts,
            first=Axis("Cluster in the first run", labels=numbers),
            second=Axis("Cluster in the second run", labels=numbers),
            **pictures.clustering(names_X, a.labels_, a.cluster_centers_, BOUNDS, "a_"),
            **pictures.clustering(names_X, b.labels_, b.cluster_centers_, BOUNDS, "b_"),
        )

    return


@app.cell(hide_code=True)
def codes_text():
    mo.md(r"""
    ### Categories are not distances

    Suppose that you code bus, bike and car as 1, 2 and 3. For k-means, a bike is then the average of a bus
    and a car. Another order gives other distances. **One-hot encoding** gives each category its own column
    of 0s and 1s, so every pair of categories is equally far apart. Each of these 90 simulated journeys has
    a length and a type of transport, and $K = 2$.
    """)


@app.cell
def codes_figure(page):
    codes_coding = page.menu(
        "codes_coding",
        "Coding",
        {
            "bus 1, bike 2, car 3": "bus-bike-car",
            "bike 1, bus 2, car 3": "bike-bus-car",
            "bike 1, car 2, bus 3": "bike-car-bus",
            "One-hot": "onehot",
        },
        "bus-bike-car",
    )
    codes_seed = page.seed("codes_seed")
    codes = page.figure(
        "codes",
        [
            Panel(
                pictures.members(size=44),
                x=Axis("Journey (hours)", (0, 1)),
                y=Axis("Transport", labels=experiments.TRANSPORT, room=64),
                title="The same journeys, under this coding",
                aspect=2.4,
                heights=(140, 160),
            ),
            Panel(
                viz.boxes("distances", {"Distance": viz.FAINT}),
                x=Axis("Distance between their codes", (0, 2.1)),
                y=Axis(labels=list(experiments.category_distances(np.eye(3))), room=84),
                title="Distances in this coding",
                aspect=1.6,
                heights=(140, 160),
            ),
        ],
        controls=[codes_coding, codes_seed],
        description=(
            "Journeys by bike, bus and car in two clusters, beside the distances that the coding "
            "puts between the three."
        ),
        source=[experiments.category_codes],
        sklearn="""
            import numpy as np
            from sklearn.cluster import KMeans
            from sklearn.preprocessing import OneHotEncoder

            columns = OneHotEncoder(sparse_output=False).fit_transform(transport[:, None])
            KMeans(2, n_init=10).fit_predict(np.column_stack([hours, columns]))
        """,
    )
    codes
    return codes, codes_coding, codes_seed


@app.cell
def codes_fit(codes, codes_coding, codes_seed):
    with codes.showing_errors():
        hours, transport = experiments.commuters(codes_seed.value)
        coded = experiments.category_codes(codes_coding.value)
        _X = np.column_stack([hours, coded[transport]])
        journeys = KMeans(2, n_init=10, random_state=0).fit(_X)
    return coded, hours, journeys, transport


@app.cell
def codes_draw(coded, codes, codes_coding, hours, journeys, transport):
    @codes.live
    def _():
        labels, distances = journeys.labels_, experiments.category_distances(coded)
        if codes_coding.value == "onehot":
            claim = "Every pair is equally far apart, so the lengths of the journeys decide."
        else:
            claim = (
                f"This coding puts {max(distances, key=distances.get)} twice as far apart as the "
                "other pairs, only because of the order of a list."
            )
        scattered = np.column_stack([hours, transport + np.linspace(-0.25, 0.25, len(hours))])
        lengths = list(distances.values())
        return Frame(
            f"{claim} k-means groups **{experiments.grouped_together(labels, transport)}** "
            "together.",
            distances=viz.bars(lengths, tip=[f"{length:.3f}" for length in lengths]),
            **pictures.labelled(scattered, labels, ["cluster 1", "cluster 2"]),
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - Assign, move, repeat. The SSE never rises, but it can stop in a local minimum.
    - Start with k-means++, run it several times, and keep the lowest SSE.
    - You choose $K$. The elbow and the silhouette are only a guide, and neither proves that groups exist.
    - k-means looks for round groups of similar spread. Standardise features whose units differ, and
      look at the result.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    mo.vstack(
        [
            number_question(
                "On a line, the points are 1, 2, 6, 11 and 13, and the centres are at 3 and 10. "
                "After one assign and one move, where is the centre that began at 10?",
                KMeans(2, init=[[3], [10]], max_iter=1)
                .fit([[1], [2], [6], [11], [13]])
                .cluster_centers_[1, 0],
                "The boundary is at 6.5, so it gets 11 and 13 and moves to their mean, **12**. The "
                "other centre is already at the mean of 1, 2 and 6.",
                name="one_move",
            ),
            number_question(
                "What is the SSE after that move?",
                experiments.sse(np.array([[1], [2], [6], [11], [13]]), np.array([0, 0, 0, 1, 1])),
                "Around 3 it is $4 + 1 + 9$, and around 12 it is $1 + 1$. That makes **16**, down "
                "from 24.",
                name="sse_after_move",
            ),
            number_question(
                "A point is on average 2 from the rest of its cluster, and 5 and 8 from the two "
                "other clusters. What is its silhouette?",
                silhouette(np.array([2.0]), np.array([5.0]))[0],
                "Only the nearest other cluster counts, so $s = (5 - 2)/5 = 0.6$.",
                name="silhouette_value",
            ),
            choice_question(
                "You cluster customers by age in years and income in pounds, without scaling. "
                "What will the clusters be?",
                {
                    "Groups of similar age.": (
                        "Ages differ by tens, and incomes by thousands. Age adds very little to the "
                        "distance."
                    ),
                    "Groups of similar income.": (
                        "A difference of £1,000 counts as much as 1,000 years. Standardise first."
                    ),
                    "An equal mixture of the two.": (
                        "Only if the two have a similar spread as plain numbers."
                    ),
                },
                "Groups of similar income.",
                name="unscaled_features",
            ),
            derivation(
                r"**Show** that the boundary between the cells of two centres, $\mu_1$ and $\mu_2$, is "
                "straight, and lies halfway between them.",
                r"""
                On the boundary, $\lVert x - \mu_1 \rVert^2 = \lVert x - \mu_2 \rVert^2$. Multiply out
                both sides. The term $x^\top x$ is on both, so it cancels:

                $$
                -2\mu_1^\top x + \mu_1^\top \mu_1 = -2\mu_2^\top x + \mu_2^\top \mu_2
                $$

                Move everything to the left. Use
                $\mu_2^\top \mu_2 - \mu_1^\top \mu_1 = (\mu_2 - \mu_1)^\top (\mu_1 + \mu_2)$, and divide by 2:

                $$
                (\mu_2 - \mu_1)^\top \Big(x - \frac{\mu_1 + \mu_2}2\Big) = 0
                $$

                This equation is linear in $x$, so the boundary is straight. It passes through the
                midpoint of the centres, at a right angle to the line that joins them.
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
def misconceptions(choose, fails, starts):
    mo.vstack(
        [
            misconception(
                "Once it has converged, k-means has found the best clusters.",
                "It has found clusters that neither half-step can improve. Every one of these "
                "runs converged.",
                starts,
            ),
            misconception(
                "The clustering with the lower SSE is closer to the truth.",
                "More centres can always lower the SSE. Even at the right $K$, a straight cut "
                "through two moons has a lower SSE than the true groups.",
                fails,
            ),
            misconception(
                "k-means found clusters, so the data has groups.",
                "It divides any data into $K$ clusters, even data with no groups. The "
                "silhouette still has a highest point.",
                choose,
                choose_shape="even",
                choose_K=4,
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Stuart Lloyd, *Least Squares Quantization in PCM* (written in 1957, published in 1982).
    - James MacQueen, *Some Methods for Classification and Analysis of Multivariate Observations*
      (1967), for the name.
    - David Arthur and Sergei Vassilvitskii, *k-means++: The Advantages of Careful Seeding* (2007).
    - Peter Rousseeuw, *Silhouettes: A Graphical Aid to the Interpretation and Validation of Cluster
      Analysis* (1987).
    - The penguins were measured by Kristen Gorman and Palmer Station LTER, Antarctica.
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
