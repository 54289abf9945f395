import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Principal components")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import PCA, viz
    from mllib.course.pca import experiments, pictures, practice, verdicts
    from mllib.lesson import (
        Page,
        Presets,
        choice_question,
        derivation,
        derive,
        misconception,
        number_question,
        practice_questions,
        steps,
    )
    from mllib.unsupervised.pca import components_needed, fix_signs, principal_axes
    from mllib.viz import Axis, Frame, Panel
    from mllib.viz.magnitudes import signed, vector
    from mllib.viz.strokes import arrow, between, xy

    FEATURES = ["Bill length", "Bill depth", "Flipper length", "Body mass"]
    MEASURED = ["Bill length (mm)", "Bill depth (mm)", "Flipper length (mm)", "Body mass (g)"]
    COMPONENTS = {"first": 0, "second": 1}
    JUMPS = {"First component": "first", "Second": "second"}
    FITS = {
        "Fit with leakage, on the test rows": viz.PURPLE,
        "Fit with leakage, on 1,000 new rows": viz.INK,
        "Correct fit, on the test rows": viz.TEST,
    }


@app.cell
def heading():
    page = Page(
        "pca",
        "You may keep only one number for each point. Which direction should you measure?",
        title="Principal components",
        part="Without labels",
        summary="Keep the directions in which the data varies most.",
    )
    page
    return (page,)


@app.function
def angle_name(angle):
    return f"{angle} component" if angle in COMPONENTS else f"{angle}°"


@app.cell
def opening_figure(page):
    angle = page.slider(
        "angle", "Direction", [*range(181), *COMPONENTS], 75, show=angle_name, fps=20
    )
    tilt = page.slider("tilt", "Tilt of the cloud", range(0, 181, 5), 30, show="{}°")
    width = page.slider("width", "Width of the cloud", steps(0.1, 2, 0.1), 0.7)
    n = page.slider("n", "Points, n", [10, 20, 50, 100, 200, 400], 100)
    seed = page.seed("seed")
    _jump = Presets("Jump to", {label: {"angle": to} for label, to in JUMPS.items()})
    opening = page.figure(
        "opening",
        [
            pictures.square(
                viz.segments(
                    "drops", {"Distance to the line": viz.ORANGE}, strokeWidth=1, opacity=0.6
                ),
                viz.unbounded(viz.segments("line", {"Direction": viz.BLUE})),
                viz.dots("points", {"Point": viz.GREY}, size=30),
                viz.dots("shadows", {"Projection": viz.BLUE}, size=30),
                viz.dots("handle", {"Handle": viz.BLUE}, shape="ring", size=260),
                title="Drag to turn the line",
                heights=(220, 315),
                gestures=[pictures.drag_angle("angle", 180)],
            ),
            Panel(
                viz.lines(
                    "curves",
                    {"Variance kept": viz.BLUE, "Error": viz.ORANGE, "Their sum": viz.INK},
                    pin=True,
                ),
                viz.rule("now", "x", "This direction"),
                viz.dots("kept", {"": viz.BLUE}, size=110, clip=False),
                viz.dots("lost", {"": viz.ORANGE}, size=110, clip=False),
                x=Axis("Direction (degrees)", (0, 180), format="d", ticks=[0, 45, 90, 135, 180]),
                y=Axis("Share of the total variance", (0, 1.05), format=".0%"),
                title="More variance kept, less error",
                aspect=1.2,
                heights=(190, 315),
                gestures=[viz.Drag({"angle": "px"})],
            ),
        ],
        controls=[angle, _jump, tilt, width],
        more=[n, seed],
        description=(
            "A cloud of points projected onto a line that can be turned, beside the variance kept "
            "and the error at every angle."
        ),
        source=[experiments.project, experiments.kept_and_lost, experiments.reconstruction_error],
        sklearn="""
            from sklearn.decomposition import PCA

            pca = PCA(1).fit(X)
            pca.components_[0], pca.explained_variance_[0]
        """,
    )
    opening
    return angle, n, opening, seed, tilt, width


@app.cell
def opening_fit(n, opening, seed, tilt, width):
    with opening.showing_errors():
        X = experiments.cloud(n.value, width.value, tilt.value, seed.value)
        pca = PCA().fit(X)
    return X, pca


@app.cell
def opening_draw(X, angle, n, opening, pca, seed, tilt, width):
    @opening.live
    def _():
        axes = {name: experiments.angle_of(pca.components_[k]) for name, k in COMPONENTS.items()}
        degrees = axes.get(angle.value, angle.value)
        v, total, reach = (
            experiments.direction(degrees),
            pca.explained_variance_.sum(),
            pictures.room_for(X),
        )
        (_, X_hat), (kept, lost) = experiments.project(X, v), experiments.kept_and_lost(X, v)
        angles, variances = experiments.every_angle(n.value, width.value, tilt.value, seed.value)
        every = variances / total
        verdict = verdicts.direction(angle.value, kept / total, pca.explained_variance_ratio_[0])
        return Frame(
            f"At {round(degrees, 1):g}° the projections have variance **{kept:.2f}**, or "
            f"{kept / total:.1%} of the total. The error is the rest: **{lost:.2f}**, or "
            f"{lost / total:.1%}. {verdict}",
            points=xy(X),
            shadows=xy(X_hat),
            drops=between(X, X_hat),
            line=pictures.line_along(v),
            handle=xy(np.outer([0.9, -0.9], reach * v)),
            curves=viz.curves(
                angles,
                {"Variance kept": every[0], "Error": every[1], "Their sum": every.sum(axis=0)},
            ),
            now={"x": degrees},
            kept={"x": degrees, "y": kept / total, "series": "Variance kept"},
            lost={"x": degrees, "y": lost / total, "series": "Error"},
            **pictures.square_axes(reach),
        )

    return


@app.cell(hide_code=True)
def overview(page):
    page.overview(
        goals=[
            "show that keeping the most variance gives the least reconstruction error",
            "derive the first component with a Lagrange multiplier, and compute it by hand",
            "compress data to $k$ scores, rebuild it, and choose $k$",
            "decide when to scale the features, and avoid data leakage",
        ],
        needs=[
            "dot products, matrix products and the transpose",
            "the mean and the variance, and [gradients](regression.py#descent)",
        ],
    )


@app.cell(hide_code=True)
def idea_text():
    mo.md(r"""
    When features are correlated, some numbers in a row almost repeat the others. **Principal component
    analysis** (PCA) replaces $d$ features by $k$ new ones, and loses as little as possible. This task is
    **dimensionality reduction**. Like [k-means](kmeans.py#opening), it is unsupervised learning: it needs
    no labels.

    First **centre** the data: subtract its mean. Then choose a direction $v$, which is a **unit vector**
    (its length is 1).

    - **Hypothesis.** Each point is replaced by its **score** $t = v^\top x$, which is its position along
      $v$. From the score we rebuild the point as its **projection**, $\hat x = t\,v$.
    - **Loss.** The **reconstruction error**. Add up the squared distances $\lVert x - \hat x \rVert^2$,
      and divide by $n - 1$.
    - **Optimiser.** We need no gradient descent. An equation gives the best $v$, the **first component**.

    A **variance** is an average squared distance from the mean. The variance of the points is the total
    variance, and the variance of their scores is the variance kept. At every angle,

    <!-- formula: Reconstruction error and variance | 重构误差与方差 -->
    $$
    \text{error} = \text{total variance} - \text{variance kept}
    $$

    So the direction with the least error also keeps the most variance. Note that the distances meet the
    line at a right angle. In [regression](regression.py#opening) they are vertical, so its best line is
    different.
    """)


@app.cell(hide_code=True)
def error_derivation():
    derive(
        "The error is the total variance minus the variance kept",
        r"The points $x_i$ are centred, $v$ is a unit vector, and $t_i = v^\top x_i$.",
        (
            r"\lVert x_i - \hat x_i \rVert^2 = (x_i - t_i v)^\top (x_i - t_i v)",
            "A squared length is the dot product of a vector with itself.",
        ),
        (
            r"= x_i^\top x_i - 2 t_i\, v^\top x_i + t_i^2\, v^\top v",
            r"Multiply out. The two middle terms are equal, because $x_i^\top v = v^\top x_i$.",
        ),
        (
            r"= \lVert x_i \rVert^2 - 2 t_i^2 + t_i^2",
            r"Use $v^\top x_i = t_i$ and $v^\top v = 1$.",
        ),
        (
            r"= \lVert x_i \rVert^2 - t_i^2",
            "This is Pythagoras' theorem, for the triangle of the point, its projection and the mean.",
        ),
        (
            r"\text{error} = \frac1{n-1} \sum_i \lVert x_i \rVert^2 - \frac1{n-1} \sum_i t_i^2",
            "Add up over the points, and divide by $n - 1$. The points and the scores both have mean zero, so the"
            " two terms are their variances.",
        ),
    )


@app.cell(hide_code=True)
def eigen_text():
    mo.md(r"""
    ## The components are eigenvectors

    The **covariance matrix** $\Sigma$ has each feature's variance on its diagonal. Its other entries are
    covariances, which say how two features vary together. Let the centred points be the rows of $X$. Then

    <!-- formula: Covariance matrix | 协方差矩阵 -->
    $$
    \Sigma = \frac1{n-1} X^\top X = \frac1{n-1} \sum_{i=1}^n x_i x_i^\top
    $$

    Multiplying by $\Sigma$ turns most vectors towards the long axis of the cloud. A vector that changes
    only in length is an **eigenvector**, and the factor $\lambda$ is its **eigenvalue**:

    <!-- formula: Principal components | 主成分 -->
    $$
    \Sigma v = \lambda v, \quad \lVert v \rVert = 1
    $$

    These eigenvectors are the **principal components**, and they are at right angles to each other. Each
    $\lambda$ is the variance along its own $v$. (In this lesson, $\lambda$ is not a penalty.) Drag $v$
    until the two arrows point in the same direction.

    We divide by $n - 1$, as scikit-learn does. Some books divide by $n$. That makes every $\lambda$ a
    little smaller, and changes no direction.
    """)


@app.cell(hide_code=True)
def variance_derivation():
    derive(
        "The variance along a direction",
        r"The points are centred, so their scores $v^\top x_i$ have mean zero.",
        (
            r"\text{variance kept} = \frac1{n-1} \sum_{i=1}^n (v^\top x_i)^2",
            "This is the variance of the scores.",
        ),
        (
            r"= \frac1{n-1} \sum_{i=1}^n v^\top x_i\, x_i^\top v",
            r"Write the square as a product. In the second factor, use $v^\top x_i = x_i^\top v$.",
        ),
        (
            r"= v^\top \Big(\frac1{n-1} \sum_{i=1}^n x_i x_i^\top\Big) v",
            "$v$ is the same in every term, so move it outside the sum.",
        ),
        (
            r"= v^\top \Sigma\, v",
            "The bracket is the covariance matrix.",
        ),
    )


@app.cell(hide_code=True)
def lagrange_derivation():
    derive(
        "The first component, by a Lagrange multiplier",
        r"We maximise $v^\top \Sigma v$ under the constraint $v^\top v = 1$. Without it, a longer $v$ would always be better.",
        (
            r"\mathcal{L}(v, \lambda) = v^\top \Sigma\, v - \lambda\,(v^\top v - 1)",
            r"This is the Lagrangian, and $\lambda$ is the Lagrange multiplier. At a constrained maximum, all "
            r"derivatives of $\mathcal{L}$ are zero.",
        ),
        (
            r"\nabla_v\, \mathcal{L}(v, \lambda) = 2\Sigma v - 2\lambda v",
            r"For a symmetric $A$, $\nabla_v\, v^\top A v = 2Av$. Use this with $A = \Sigma$, and with $A = I$.",
        ),
        (
            r"\Sigma\, \hat v = \lambda \hat v",
            r"Set the gradient to zero. So the best direction, $\hat v$, is an eigenvector, and the multiplier is its eigenvalue.",
        ),
        (
            r"\hat v^\top \Sigma\, \hat v = \lambda\, \hat v^\top \hat v = \lambda",
            r"Multiply by $\hat v^\top$, and use the constraint. The variance kept equals the eigenvalue.",
        ),
        (
            r"\max_v \frac{v^\top \Sigma\, v}{v^\top v} = \lambda_{\max}",
            r"So choose the eigenvector with the largest eigenvalue. (Dividing by $v^\top v$ is the same as making"
            " $v$ a unit vector.)",
        ),
    )


@app.cell
def eigen_figure(page):
    eigen_angle = page.slider(
        "eigen_angle", "Direction of v", [*range(361), *COMPONENTS], 75, show=angle_name, fps=20
    )
    eigen_width = page.slider("eigen_width", "Width of the cloud", steps(0.4, 2, 0.1), 0.9)
    eigen_divisor = page.menu("eigen_divisor", "Divide by", {"n − 1 = 99": 99, "n = 100": 100}, 99)
    eigen_tilt = page.slider("eigen_tilt", "Tilt of the cloud", range(0, 181, 5), 30, show="{}°")
    eigen_seed = page.seed("eigen_seed")
    _jump = Presets("Jump to", {label: {"eigen_angle": to} for label, to in JUMPS.items()})
    _axes = viz.unbounded(
        viz.segments(
            "components", {"First component": viz.GREEN, "Second": viz.PURPLE}, dashed=True
        )
    )
    _shared = {"heights": (200, 260), "gestures": [pictures.drag_angle("eigen_angle", 360)]}
    eigen = page.figure(
        "eigen",
        [
            pictures.square(
                _axes,
                viz.dots("points", {"Point": viz.GREY}, size=30),
                viz.unbounded(viz.segments("line", {"Line along v": viz.BLUE})),
                title="The cloud",
                **_shared,
            ),
            pictures.square(
                _axes,
                viz.lines("ovals", {"Every v, and every Σv": viz.FAINT}, strokeWidth=1.2),
                viz.segments("arrows", {"v": viz.BLUE, "Σv": viz.ORANGE}, strokeCap="round"),
                name="stretch",
                title="What Σ does to v",
                **_shared,
            ),
            viz.Listing("numbers", "The numbers", height=215, aspect=0.9),
        ],
        controls=[eigen_angle, _jump, eigen_width, eigen_divisor],
        more=[eigen_tilt, eigen_seed],
        description=(
            "A cloud with its two components, and a direction v beside the covariance matrix "
            "times v. The two line up on a component."
        ),
        source=[experiments.covariance, principal_axes],
        sklearn="""
            from sklearn.decomposition import PCA

            pca = PCA().fit(X)
            pca.get_covariance(), pca.explained_variance_, pca.components_  # Σ, each λ, each v
        """,
    )
    eigen
    return (
        eigen,
        eigen_angle,
        eigen_divisor,
        eigen_seed,
        eigen_tilt,
        eigen_width,
    )


@app.cell
def eigen_fit(eigen, eigen_divisor, eigen_seed, eigen_tilt, eigen_width):
    with eigen.showing_errors():
        eigen_X = experiments.cloud(100, eigen_width.value, eigen_tilt.value, eigen_seed.value)
        Sigma = experiments.covariance(eigen_X, eigen_divisor.value)
        eigenvalues, _eigenvectors = principal_axes(Sigma)
        components = fix_signs(_eigenvectors)
    return Sigma, components, eigen_X, eigenvalues


@app.cell
def eigen_draw(Sigma, components, eigen, eigen_X, eigen_angle, eigenvalues):
    @eigen.live
    def _():
        k, circle = COMPONENTS.get(eigen_angle.value), experiments.direction(np.arange(0, 361, 5))
        v = experiments.direction(eigen_angle.value) if k is None else components[k]
        return Frame(
            verdicts.eigenvector(v, Sigma, eigenvalues, is_component=k is not None),
            points=xy(eigen_X),
            line=pictures.line_along(v),
            components=viz.stack(
                pictures.line_along(components[0], series="First component"),
                pictures.line_along(components[1], series="Second"),
            ),
            ovals=viz.stack(xy(circle, group=0), xy(circle @ Sigma, group=1)),
            arrows=viz.stack(
                arrow(Sigma @ v, 0.4, series="Σv", size=2.5), arrow(v, 0.4, series="v", size=3.5)
            ),
            numbers={
                "Quantity": ["Σ, first row", "Σ, second row", "λ₁, λ₂", "v₁", "v₂", "v", "Σv"],
                "Value": [vector(row) for row in (*Sigma, eigenvalues, *components, v, Sigma @ v)],
                "lit": np.arange(7) >= 5,
            },
            **pictures.square_axes(pictures.room_for(eigen_X)),
            **pictures.square_axes(np.ceil(eigenvalues[0] + 0.1), "stretch"),
        )

    return


@app.cell(hide_code=True)
def shapes_text():
    mo.md(r"""
    ## Projection and reconstruction

    Sort the components from the largest eigenvalue to the smallest. Put the first $k$ in the columns of
    $V$, which is $d \times k$. Now let $X$ be the original $n \times d$ data, with the mean $\bar x$. One
    product compresses it to the $n \times k$ scores $T$. Another product rebuilds it:

    <!-- formula: Projection and reconstruction | 投影与重构 -->
    $$
    \begin{aligned}
    T &= (X - \bar x)\,V \\
    \hat X &= T\,V^\top + \bar x
    \end{aligned}
    $$

    The vectors $v$ and $-v$ lie on the same line, so both are correct. If you use $-v$, every score
    changes its sign, and the two minus signs cancel in $\hat X$. So two libraries can give different
    signs, and both be right.
    """)


@app.cell
def shapes_figure(page):
    shapes_k = page.menu("shapes_k", "Components kept, k", {"1": 1, "2": 2}, 1)
    shapes_flip = page.switch("shapes_flip", "Use −v in place of v")
    shapes_edits = page.points("shapes_edits")
    shapes = page.figure(
        "shapes",
        [
            Panel(
                viz.unbounded(viz.segments("line", {"Line along v": viz.FAINT})),
                viz.segments("drops", {"Distance to the line": viz.ORANGE}),
                viz.segments("v", {"v, from the mean": viz.GREEN}, strokeCap="round"),
                viz.dots("points", {"Point": viz.GREY}, size=110),
                viz.dots("rebuilt", {"Rebuilt": viz.BLUE}, size=45),
                viz.labels("names", dx=-13, dy=2),
                x=Axis("x₁", (0, 8)),
                y=Axis("x₂", (0, 8), room=42),
                title="Drag a point",
                aspect=1,
                exact=True,
                heights=(200, 250),
                gestures=[viz.Edit("shapes_edits")],
            ),
            viz.Listing("rows", "Row by row", height=200, aspect=1.1),
            viz.Listing("sizes", "Shapes", height=130, aspect=0.6),
        ],
        controls=[shapes_k, shapes_flip, shapes_edits],
        description=(
            "Six movable points and their reconstructions, with the tables X, T and X hat and the "
            "shape of each."
        ),
        source=[experiments.scores, experiments.reconstruct, fix_signs],
        sklearn="""
            from sklearn.decomposition import PCA

            pca = PCA(1).fit(X)
            V = pca.components_.T  # libraries keep the components in rows
            T = pca.transform(X)
            X_hat = pca.inverse_transform(T)
        """,
    )
    shapes
    return shapes, shapes_edits, shapes_flip, shapes_k


@app.cell
def shapes_fit(shapes, shapes_edits, shapes_k):
    with shapes.showing_errors():
        six = shapes_edits.value.move([(1, 2), (2, 4), (3, 2), (5, 6), (6, 4), (7, 6)])[:6]
        six_pca = PCA(shapes_k.value).fit(six)
    return six, six_pca


@app.cell
def shapes_draw(shapes, shapes_flip, shapes_k, six, six_pca):
    @shapes.live
    def _():
        X, pca, k = six, six_pca, shapes_k.value
        V = pca.components_.T * (-1 if shapes_flip.value else 1)
        T, X_hat = experiments.project_and_rebuild(X, pca.mean_, V)

        tables = {"X": X, "V" if k > 1 else "V = v": V, "T": T, "X̂": X_hat}
        outcome = (
            "With k = d, PCA only changes the axes, and nothing is lost."
            if k > 1
            else f"The error is {experiments.reconstruction_error(X, X_hat):.2f} with either sign."
        )
        return Frame(
            f"The mean is {vector(pca.mean_)} and v is **{vector(V[:, 0])}**. Point B has the score "
            f"**{signed(T[1, 0])}** along it, and is rebuilt as **{vector(X_hat[1])}**. {outcome}",
            points=xy(X),
            names=xy(X, text=list("ABCDEF")),
            rebuilt=xy(X_hat),
            drops=between(X, X_hat),
            line=viz.stack(*(pictures.line_along(v, pca.mean_) for v in V.T)),
            v=viz.stack(*(arrow(v, 0.3, pca.mean_, size=3) for v in V.T)),
            rows={
                "Point": list("ABCDEF"),
                "X": [vector(x) for x in X],
                "T": [vector(t) if k > 1 else signed(t[0]) for t in T],
                "X̂": [vector(x) for x in X_hat],
                "lit": np.arange(6) == 1,
            },
            sizes={
                "Table": list(tables),
                "Shape": ["n × d", "d × k", "n × k", "n × d"],
                "Here": [f"{len(table)} × {table.shape[1]}" for table in tables.values()],
            },
        )

    return


@app.cell(hide_code=True)
def penguins_text():
    mo.md(r"""
    ## Four measurements of a penguin

    With four features we cannot see the cloud, but we can plot two of its scores. The entries of a
    component are its **loadings**: the weight that it gives to each feature. The **scree plot** shows each
    component's share of the variance. The running total is the **explained variance ratio**:

    <!-- formula: Explained variance ratio | 方差贡献率 -->
    $$
    \frac{\lambda_1 + \dots + \lambda_k}{\lambda_1 + \dots + \lambda_d}
    $$

    PCA always centres the data. Otherwise its first direction could point at the mean. You choose whether
    to **scale** too, by dividing each feature by its standard deviation. Variance depends on the units,
    so scale when the units differ. Try all three preparations. PCA does not use the species.
    """)


@app.cell(hide_code=True)
def dropped_derivation():
    derive(
        "The error is the sum of the dropped eigenvalues",
        r"The components $v_1, \dots, v_d$ are unit vectors at right angles. The centred point $x_i$ has the "
        r"scores $t_{ij} = v_j^\top x_i$. We keep the first $k$.",
        (
            r"x_i = \sum_{j=1}^d t_{ij}\, v_j",
            "All $d$ components together are a new set of axes, and the scores are the coordinates.",
        ),
        (
            r"x_i - \hat x_i = \sum_{j=k+1}^d t_{ij}\, v_j",
            r"The reconstruction $\hat x_i$ is the first $k$ terms, so the other terms are left.",
        ),
        (
            r"\lVert x_i - \hat x_i \rVert^2 = \sum_{j=k+1}^d t_{ij}^2",
            r"Multiply out the square. Each $v_j^\top v_j$ is 1, and the dot product of two different components is 0.",
        ),
        (
            r"\text{error} = \sum_{j=k+1}^d \frac1{n-1} \sum_{i=1}^n t_{ij}^2",
            "Add up over the points, divide by $n - 1$, and change the order of the sums.",
        ),
        (
            r"= \sum_{j=k+1}^d \lambda_j",
            "The variance of the scores on $v_j$ is its eigenvalue. With $k = 0$, this shows that the total "
            "variance is the sum of all the eigenvalues.",
        ),
    )


@app.cell
def penguins_figure(page):
    prepare = page.menu("prepare", "Preparation", experiments.PREPARATIONS, "scaled")
    upright = page.slider("upright", "Vertical component", [2, 3, 4], 2)
    _components = Axis("Component", labels=list("1234"))
    penguins = page.figure(
        "penguins",
        [
            Panel(
                viz.points(size=26),
                x=Axis("Score on component 1", name="t1"),
                y=Axis("Score on component 2", name="t2"),
                title="342 penguins",
                aspect=1.3,
                heights=(190, 240),
            ),
            Panel(
                viz.boxes("scree", {"Its share": viz.FAINT}),
                viz.lines("running", {"Running total": viz.INK}, dots=True),
                x=_components,
                y=Axis("Share of the variance", (0, 1.04), format=".0%"),
                title="Scree plot",
                aspect=0.8,
                heights=(190, 240),
            ),
            Panel(
                viz.boxes("loadings", {"Positive": viz.GOLD, "Negative": viz.PURPLE}),
                viz.labels("values"),
                x=_components,
                y=Axis(labels=FEATURES, room=92),
                title="Loadings",
                aspect=1,
                heights=(190, 240),
            ),
        ],
        controls=[prepare, upright],
        description=(
            "Penguins on two principal components, each component's share of the variance, and "
            "its loadings."
        ),
        source=[experiments.units, principal_axes],
        sklearn="""
            from sklearn.decomposition import PCA
            from sklearn.preprocessing import StandardScaler

            pca = PCA().fit(StandardScaler().fit_transform(X))
            pca.explained_variance_ratio_, pca.components_
        """,
    )
    penguins
    return penguins, prepare, upright


@app.cell
def penguins_fit(penguins, prepare):
    with penguins.showing_errors():
        prepared = experiments.penguins().X / experiments.units(prepare.value)
        penguins_pca = PCA().fit(prepared)
    return penguins_pca, prepared


@app.cell
def penguins_draw(penguins, penguins_pca, prepared, upright):
    @penguins.live
    def _():
        data, pca, T = experiments.penguins(), penguins_pca, penguins_pca.transform(prepared)
        shares, k = pca.explained_variance_ratio_, upright.value - 1
        reach = 1.1 * np.abs(T).max(axis=0)
        cells, values = pictures.number_grid(pca.components_.T)
        return Frame(
            f"The first component keeps **{shares[0]:.2%}** of the variance, and component "
            f"{k + 1} keeps {verdicts.percent(shares[k])}. "
            f"{verdicts.loadings(pca.components_[0], FEATURES)}",
            points=xy(T[:, [0, k]], label=data.y),
            classes=viz.class_key(data.class_names),
            t1=Axis("Score on component 1", (-reach[0], reach[0])),
            t2=Axis(f"Score on component {k + 1}", (-reach[1], reach[1])),
            scree=viz.bars(shares, upright=True, tip=[f"{share:.4%}" for share in shares]),
            running={"x": range(4), "y": shares.cumsum()},
            loadings=cells,
            values=values,
        )

    return


@app.cell(hide_code=True)
def rebuild_text():
    mo.md(r"""
    ### Rebuilding the penguins

    Keep $k$ scores for each penguin, and rebuild all four measurements from them. With $k = 0$, every
    penguin becomes the mean. With $k = 1$, they lie on a line. With $k = 4$, they are rebuilt exactly.
    """)


@app.cell
def rebuild_figure(page):
    rebuild_k = page.slider("rebuild_k", "Components kept, k", range(5), 1, fps=1)
    rebuild_prepare = page.menu(
        "rebuild_prepare", "Preparation", experiments.PREPARATIONS, "scaled"
    )
    _features = {name: j for j, name in enumerate(FEATURES)}
    rebuild_x = page.menu("rebuild_x", "Horizontal axis", _features, 0)
    rebuild_y = page.menu("rebuild_y", "Vertical axis", _features, 1)
    rebuild = page.figure(
        "rebuild",
        [
            Panel(
                viz.dots("measured", {"As measured": viz.FAINT}, size=22),
                viz.points(size=26),
                x=Axis(name="across"),
                y=Axis(name="up", room=60),
                title="Rebuilt, in colour",
                heights=(190, 260),
            ),
            Panel(
                viz.boxes("shares", {"Rebuilt share": viz.PURPLE}),
                x=Axis("Share of its variance that is rebuilt", (0, 1), format=".0%"),
                y=Axis(labels=FEATURES, room=92),
                title="Feature by feature",
                aspect=1.1,
                heights=(150, 260),
            ),
        ],
        controls=[rebuild_k, rebuild_prepare, rebuild_x, rebuild_y],
        description=(
            "Two measurements of each penguin as rebuilt from k components, and how much of each "
            "feature is kept."
        ),
        source=[experiments.scores, experiments.reconstruct, experiments.share_rebuilt],
        sklearn="""
            from sklearn.decomposition import PCA
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            model = make_pipeline(StandardScaler(), PCA(1))
            X_hat = model.inverse_transform(model.fit_transform(X))
        """,
    )
    rebuild
    return rebuild, rebuild_k, rebuild_prepare, rebuild_x, rebuild_y


@app.cell
def rebuild_fit(rebuild, rebuild_prepare):
    with rebuild.showing_errors():
        units = experiments.units(rebuild_prepare.value)
        rebuild_pca = PCA().fit(experiments.penguins().X / units)
    return rebuild_pca, units


@app.cell
def rebuild_draw(rebuild, rebuild_k, rebuild_pca, rebuild_x, rebuild_y, units):
    @rebuild.live
    def _():
        X, species = data = experiments.penguins()
        k, pca = rebuild_k.value, rebuild_pca
        _, rebuilt = experiments.project_and_rebuild(X / units, pca.mean_, pca.components_[:k].T)
        X_hat = rebuilt * units

        shares, (i, j) = experiments.share_rebuilt(X, X_hat), (rebuild_x.value, rebuild_y.value)
        worst = shares.argmin()
        detail = {
            0: "Only the mean is left.",
            4: "Nothing is lost, but nothing is compressed.",
        }.get(
            k,
            f"The feature that is rebuilt worst is {FEATURES[worst].lower()}: "
            f"**{shares[worst]:.1%}** of its variance is kept.",
        )
        return Frame(
            f"Keeping {k} of the 4 components keeps "
            f"**{verdicts.percent(pca.explained_variance_ratio_[:k].sum())}** of the prepared "
            f"data's variance. {detail}",
            measured=xy(X[:, [i, j]]),
            points=xy(X_hat[:, [i, j]], label=species),
            classes=viz.class_key(data.class_names),
            across=Axis(MEASURED[i], experiments.PENGUIN_BOUNDS[i]),
            up=Axis(MEASURED[j], experiments.PENGUIN_BOUNDS[j]),
            shares=viz.bars(shares, tip=[f"{share:z.2%}" for share in shares]),
        )

    return


@app.cell(hide_code=True)
def digits_text():
    mo.md(r"""
    ## Components of handwritten digits

    Each of these 1,797 pictures has $8 \times 8$ pixels, so it is a point with $d = 64$ features. A pixel
    is 0 for no ink, and 16 for full ink. All pixels have the same unit, so we centre but do not scale.

    A component has one loading for each pixel, so we can draw it as a picture too. A digit is rebuilt
    from the mean picture, plus each of the first $k$ components times the digit's score on it. A positive
    score adds ink where the component is orange, and removes ink where it is blue. The first components
    change the whole shape, and later ones add details. Under each component is this digit's score, $t$.
    """)


@app.cell
def digits_figure(page):
    digits_k = page.slider("digits_k", "Components kept, k", range(65), 8, fps=4)
    digits_class = page.slider("digits_class", "Digit", range(10), 3)
    digits_example = page.slider("digits_example", "Example", range(1, 21), 1)
    _signs = viz.Layer(
        [], [viz.Key("Negative", viz.BLUE, "square"), viz.Key("Positive", viz.ORANGE, "square")]
    )
    _used = viz.Layer([], [viz.Key("In use", viz.INK, "frame")])
    digits = page.figure(
        "digits",
        [
            viz.thumbnails("pictures", 4, 2, _signs, title="One digit", heights=(200, 290)),
            viz.thumbnails(
                "components",
                pictures.COMPONENT_TILES,
                pictures.TILE_COLUMNS,
                _used,
                title="The first components: point at one",
                pick="digits_k",
                heights=(240, 290),
            ),
            Panel(
                viz.rule("now", "x", "This k"),
                viz.lines("kept", {"All digits": viz.INK, "This picture": viz.PURPLE}, pin=True),
                x=Axis("Components kept, k", (0, 64), format="d"),
                y=Axis("Share of the variance kept", (0, 1.02), format=".0%"),
                title="How much is kept",
                aspect=1,
                heights=(180, 290),
                gestures=[viz.Drag({"digits_k": "px"})],
            ),
        ],
        controls=[digits_k, digits_class, digits_example],
        description=(
            "A handwritten digit and its reconstruction from k components, the first components "
            "as pictures, and the share of the variance that each k keeps."
        ),
        source=[experiments.scores, experiments.reconstruct, components_needed],
        sklearn="""
            from sklearn.datasets import load_digits
            from sklearn.decomposition import PCA

            X = load_digits().data
            pca = PCA(8).fit(X)
            pictures = pca.components_.reshape(-1, 8, 8)
            X_hat = pca.inverse_transform(pca.transform(X))
        """,
    )
    digits
    return digits, digits_class, digits_example, digits_k


@app.cell
def digits_draw(digits, digits_class, digits_example, digits_k):
    @digits.live
    def _():
        ((X, y), pca), k = experiments.digits(), digits_k.value
        x = X[y == digits_class.value][digits_example.value - 1]
        t = experiments.scores(x, pca.mean_, pca.components_.T)
        x_hat = experiments.reconstruct(t[:k], pca.mean_, pca.components_[:k].T)

        kept = np.r_[0, pca.explained_variance_ratio_.cumsum()]
        own = np.r_[0, experiments.share_kept(pca, x[None])]
        return Frame(
            f"With {k} of the 64 components, PCA keeps **{verdicts.percent(kept[k])}** of the "
            f"variance of all digits, and **{verdicts.percent(own[k])}** of this picture's squared "
            f"distance from the mean. The largest error in a pixel is {abs(x - x_hat).max():.1f}. "
            f"To keep 90% of the variance, you need k = {components_needed(pca.explained_variance_, 0.9)}.",
            pictures=pictures.digit_tiles(x, pca.mean_, x_hat),
            components=pictures.component_tiles(pca.components_, t, k),
            kept=viz.curves(range(65), {"All digits": kept, "This picture": own}),
            now={"x": k},
        )

    return


@app.cell(hide_code=True)
def signal_text():
    mo.md(r"""
    ## High variance does not mean useful

    PCA keeps the directions with the most variance. It does not know what you want to predict. Here the
    classes can differ across the width of the cloud, which is the direction that PCA drops first. We train
    [logistic regression](classification.py#opening) on the scores of 300 points, and test it on 1,000 new
    points. Random guessing would get 50% right.
    """)


@app.cell
def signal_figure(page):
    signal_width = page.slider("signal_width", "Width of the cloud", steps(0.1, 1.5, 0.05), 0.2)
    signal_classes = page.menu(
        "signal_classes",
        "The classes differ",
        {"across the cloud": "across", "along the cloud": "along"},
        "across",
    )
    signal_seed = page.seed("signal_seed")

    def _histogram(name):
        return Panel(
            viz.lines(name, {"class 0": viz.BLUE, "class 1": viz.ORANGE}, interpolate="step"),
            x=Axis("Scaled score", (-4.5, 4.5), ticks=[-3, 0, 3]),
            y=Axis("Points", (0, 60), room=42),
            title=f"{name.title()} scores",
            aspect=0.55,
            heights=(170, 250),
        )

    signal = page.figure(
        "signal",
        [
            pictures.square(
                viz.unbounded(
                    viz.segments("line", {"First component": viz.INK}, dashed=True, strokeWidth=1)
                ),
                viz.points(size=20),
                title="The data",
                heights=(200, 250),
            ),
            _histogram("first"),
            _histogram("second"),
            Panel(
                viz.boxes("bars", {"Variance kept": viz.FAINT, "Test accuracy": viz.TEST}),
                viz.labels("values", dy=-8, fontSize=11),
                x=Axis("Components kept", labels=["First", "Second", "Both"]),
                y=Axis("Share", (0, 1.08), format=".0%"),
                title="Variance and accuracy",
                aspect=1,
                heights=(200, 250),
            ),
        ],
        controls=[signal_width, signal_classes, signal_seed],
        description=(
            "A thin cloud of two classes, their scores on each component, and the variance and "
            "accuracy that each choice of components keeps."
        ),
        source=[experiments.signal],
        sklearn="""
            from sklearn.decomposition import PCA
            from sklearn.linear_model import LogisticRegression
            from sklearn.pipeline import make_pipeline

            model = make_pipeline(PCA(1, whiten=True), LogisticRegression()).fit(X, y)
            model.score(X_test, y_test)
        """,
    )
    signal
    return signal, signal_classes, signal_seed, signal_width


@app.cell
def signal_draw(signal, signal_classes, signal_seed, signal_width):
    @signal.live
    def _():
        found = experiments.signal(signal_width.value, signal_classes.value, signal_seed.value)
        return Frame(
            f"The first component keeps **{found.variance[0]:.1%}** of the variance, and a "
            f"classifier that uses it is right **{found.accuracy[0]:.1%}** of the time. The "
            f"second keeps {found.variance[1]:.1%}, and gives **{found.accuracy[1]:.1%}**.",
            points=xy(found.X, label=found.y),
            classes=viz.class_key(["class 0", "class 1"]),
            line=pictures.line_along(found.components[0], found.X.mean(axis=0)),
            **pictures.square_axes(pictures.room_for(found.X)),
            first=pictures.histograms(found.scores[:, 0], found.y),
            second=pictures.histograms(found.scores[:, 1], found.y),
            **pictures.variance_and_accuracy(found),
        )

    return


@app.cell(hide_code=True)
def batch_text():
    mo.md(r"""
    ## Going further

    ### Fit on the training rows, and reuse the fit

    The mean, the scale and the components are all learned from data, like the weights of a model. Learn
    them from the training rows, and apply *the same numbers* to every later row. A common mistake is to
    fit them again on the new data. Here a classifier has learned the species from two scores, and then
    gets a new batch of penguins.
    """)


@app.cell
def batch_figure(page):
    batch_only = page.menu(
        "batch_only",
        "The new batch",
        {"All three species": None, "Adelie only": 0, "Chinstrap only": 1, "Gentoo only": 2},
        2,
    )
    batch_seed = page.seed("batch_seed", "Split")
    _surface = viz.image("surface", viz.Key("Predicted", viz.GREY, "area"))
    batch = page.figure(
        "batch",
        [
            pictures.square(
                _surface,
                viz.points("reused"),
                title="Correct: the training fit",
                heights=(220, 340),
            ),
            pictures.square(
                _surface, viz.points("refitted"), title="Wrong: a new fit", heights=(220, 340)
            ),
        ],
        controls=[batch_only, batch_seed],
        description=(
            "New penguins over a classifier's regions, placed by the training rows' "
            "transformation and by one fitted to the batch."
        ),
        source=[experiments.new_batch],
        sklearn="""
            from sklearn.decomposition import PCA
            from sklearn.linear_model import LogisticRegression
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            # A pipeline fits every step on the training rows, also inside cross-validation.
            model = make_pipeline(StandardScaler(), PCA(2), LogisticRegression()).fit(X, y)
            model.predict(X_new)
        """,
    )
    batch
    return batch, batch_only, batch_seed


@app.cell
def batch_draw(batch, batch_only, batch_seed):
    @batch.live
    def _():
        new, bounds = experiments.new_batch(batch_only.value, batch_seed.value), [(-6, 6)] * 2
        right, wrong = (new.classifier.score(T, new.species) for T in (new.reused, new.refitted))
        if right - wrong < 0.05:
            reason = "A batch that is similar to the training rows can hide the mistake."
        else:
            reason = (
                "The new fit moves the batch's own mean to the origin, and gives the scores "
                "another meaning."
            )
        regions = viz.on_grid(new.classifier.predict_proba, bounds, 80)
        return Frame(
            f"With the training fit, **{right:.0%}** of these {len(new.species)} penguins are "
            f"classified correctly. With a new fit, **{wrong:.0%}** are. {reason}",
            surface=viz.picture(viz.class_pixels(regions, 0.3), bounds),
            **pictures.square_axes(6, titles=("First score", "Second score")),
            reused=xy(new.reused, label=new.species),
            refitted=xy(new.refitted, label=new.species),
            classes=viz.class_key(experiments.penguins().class_names),
        )

    return


@app.cell(hide_code=True)
def leak_text():
    mo.md(r"""
    ### Do not fit on the test rows

    Another mistake is to fit PCA on all the rows, and split them afterwards. The components then fit the
    noise in the test rows too, so the [test result](evaluation.py) looks better than it should. This is
    **data leakage**. It is worst with few rows and many features. In this simulated data, each feature is
    a mixture of three hidden variables, plus noise.
    """)


@app.cell
def leak_figure(page):
    leak_k = page.slider("leak_k", "Components kept, k", range(1, 16), 8)
    leak_n = page.slider("leak_n", "Training rows, and test rows", [20, 30, 50, 100, 200, 500], 30)
    leak_d = page.slider("leak_d", "Features, d", [20, 30, 50, 75, 100], 50)
    leak_seed = page.seed("leak_seed")
    leak = page.figure(
        "leak",
        Panel(
            viz.lines("shares", FITS, dots=True),
            viz.rule("now", "x", "This k"),
            x=Axis("Components kept, k", (0.7, 15.3), format="d"),
            y=Axis("Share of the variance kept", (0, 1), format=".0%"),
            title="The test rows, and rows that are really new",
            aspect=3,
            heights=(200, 230),
            gestures=[viz.Drag({"leak_k": "px"})],
        ),
        controls=[leak_k, leak_n, leak_d, leak_seed],
        description=(
            "The share of variance kept in test rows and in new rows, when the test rows did and "
            "did not help to fit the components."
        ),
        source=[experiments.leak, experiments.share_kept],
        sklearn="""
            from sklearn.decomposition import PCA
            from sklearn.model_selection import train_test_split

            X_train, X_test = train_test_split(X, test_size=0.5)  # split first
            T_test = PCA(8).fit(X_train).transform(X_test)
        """,
    )
    leak
    return leak, leak_d, leak_k, leak_n, leak_seed


@app.cell
def leak_draw(leak, leak_d, leak_k, leak_n, leak_seed):
    @leak.live
    def _():
        found, k = (
            experiments.leak(leak_n.value, leak_d.value, 15, leak_seed.value),
            leak_k.value - 1,
        )
        return Frame(
            f"Fitted on all the rows, PCA keeps **{found.leaked[k]:.1%}** of the test rows' "
            f"variance at k = {k + 1}. "
            f"On rows that are really new it keeps **{found.fresh[k]:.1%}**. "
            f"A correct fit, to the training rows alone, reports {found.honest[k]:.1%}.",
            shares=viz.curves(
                np.arange(1, 16),
                dict(zip(FITS, [found.leaked, found.fresh, found.honest], strict=True)),
            ),
            now={"x": k + 1},
        )

    return


@app.cell(hide_code=True)
def takeaways_text():
    mo.md(r"""
    ## What to remember

    - Variance kept and reconstruction error add up to a constant, so maximising the first
      minimises the second.
    - The components are the covariance matrix's eigenvectors. They are at right angles, and their
      signs do not matter.
    - Always centre. Scale too when the units differ.
    - PCA does not see the labels. Choose $k$ by the task's validation score, if there is a task.
    - Fit the mean, the scale and the components on the training rows only.

    ## Check yourself
    """)


@app.cell(hide_code=True)
def questions():
    _Sigma = np.array([[5, 2], [2, 2]])
    _at_0, _at_90 = (v @ _Sigma @ v for v in experiments.direction([0, 90]))
    mo.vstack(
        [
            number_question(
                r"Two features have variances 5 and 2, and covariance 2, so "
                r"$\Sigma = \begin{pmatrix} 5 & 2 \\ 2 & 2 \end{pmatrix}$. How much variance does "
                r"the direction at 0° keep?",
                _at_0,
                r"With $v = (1, 0)$ the score is just $x_1$, and $v^\top \Sigma v$ is its "
                r"variance: **5**, out of a total of 7.",
                name="variance_at_0",
            ),
            number_question(
                "How much does the direction at 90° keep?",
                _at_90,
                "The variance of $x_2$, which is **2**. The error is the other 5.",
                name="variance_at_90",
            ),
            number_question(
                "And how much does the best direction keep?",
                principal_axes(_Sigma)[0][0],
                r"The eigenvalues solve $(5 - \lambda)(2 - \lambda) = 2^2$, so they are **6** and 1. "
                r"The best direction is along $(2, 1)$, at 26.6°, and its error is 1.",
                name="best_variance",
            ),
            choice_question(
                "Two programs run PCA on the same data. Every first score from one is minus that "
                "from the other. Which is wrong?",
                {
                    "The one whose loadings are negative.": (
                        "Making the largest loading positive is only a convention."
                    ),
                    "One of them forgot to centre.": (
                        "That would change the scores' sizes, and not only their signs."
                    ),
                    "Neither.": (
                        "$v$ and $-v$ lie along one line. They keep the same variance and rebuild "
                        "the same points."
                    ),
                },
                "Neither.",
                name="opposite_signs",
            ),
            derivation(
                r"**Show**, without a Lagrange multiplier, that no unit vector keeps more variance "
                r"than the eigenvector of $\Sigma$ with the largest eigenvalue.",
                r"""
                The scores are $Xv$ and their mean is zero, so their variance is
                $v^\top X^\top X v / (n-1) = v^\top \Sigma v$. As $\Sigma$ is symmetric, it has $d$
                unit eigenvectors $v_j$ at right angles, with $\lambda_1 \ge \dots \ge \lambda_d$.
                Write $v = \sum_j a_j v_j$. Its length is 1, so $\sum_j a_j^2 = 1$, and

                $$
                v^\top \Sigma v = \sum_j a_j^2\,\lambda_j \le \lambda_1
                $$

                That is a weighted average of the eigenvalues, which is largest with all the weight
                on $\lambda_1$: at $v = \pm v_1$. Among directions at right angles to $v_1$ we have
                $a_1 = 0$, and the same argument gives $v_2$.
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
def misconceptions(penguins, rebuild, signal):
    mo.vstack(
        [
            misconception(
                "Keep 99% of the variance, and you keep 99% of the accuracy.",
                "The labels can depend entirely on the last 1%. Then the classifier can only guess.",
                signal,
                signal_width=0.15,
            ),
            misconception(
                "PCA selects the most important features.",
                "It selects no features. Each component is a mixture of them all, so you must still "
                "measure every one.",
                penguins,
            ),
            misconception(
                "One component keeps nearly all the variance, so the data is really "
                "one-dimensional.",
                "Perhaps one feature just has large numbers. With mass in grams, one component "
                "keeps 99.99%, and most of the variation in the bills is lost.",
                rebuild,
                rebuild_prepare="grams",
            ),
        ],
        gap=1,
    )


@app.cell(hide_code=True)
def papers_text():
    mo.md(r"""
    ## Where this comes from

    - Karl Pearson, *On Lines and Planes of Closest Fit to Systems of Points in Space* (1901): the
      least error.
    - Harold Hotelling, *Analysis of a Complex of Statistical Variables into Principal Components*
      (1933): the most variance.
    - Ian Jolliffe, *A Note on the Use of Principal Components in Regression* (1982), on small
      components that matter.
    - Gorman, Williams and Fraser, *Ecological Sexual Dimorphism and Environmental Variability
      within a Community of Antarctic Penguins* (2014). The penguins were measured by Kristen Gorman
      and Palmer Station LTER, Antarctica.
    - The digits were collected by Alpaydin and Kaynak (UCI Machine Learning Repository, CC BY 4.0).
    """)


@app.cell
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
