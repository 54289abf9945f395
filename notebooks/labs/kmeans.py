import marimo

__generated_with = "0.26.1"
app = marimo.App(width="medium", app_title="Lab: k-means")

with app.setup:
    import marimo as mo
    import numpy as np

    from mllib import KMeans, datasets
    from mllib.course.kmeans import experiments
    from mllib.course.kmeans.lab import EXERCISES, side_by_side, two_planes
    from mllib.lesson import Page
    from mllib.lesson.lab import Lab, compare, scoreboard
    from mllib.preprocessing import StandardScaler
    from mllib.viz import Frame


@app.cell(hide_code=True)
def heading():
    page = Page(
        "lab-kmeans",
        "Write five small functions, and find three species of penguin without their labels.",
        title="Build k-means",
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
def distances_text():
    mo.md(r"""
    ## 1. Squared distances

    This lab follows [the lesson on k-means](kmeans.py). There are $n$ points $x_i$ and $K$
    **centres** $\mu_k$, each with $d$ features. All the other steps need the squared distance from
    every point to every centre:

    $$
    D_{ik} = \lVert x_i - \mu_k \rVert^2 = \sum_{j=1}^d (x_{ij} - \mu_{kj})^2
    $$
    """)


@app.function
def squared_distances(X, centres):
    """Return D, an array of shape (n, K).

    X has shape (n, d), and centres has shape (K, d).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def distances_check(lab):
    my_distances = lab.check(lambda: squared_distances)
    my_distances
    return (my_distances,)


@app.cell(hide_code=True)
def assign_text():
    mo.md(r"""
    ## 2. Assign

    Each point joins the cluster of its nearest centre. Clusters are numbered from 0, and a tie may
    go to either centre. You can call your `squared_distances`.

    $$
    c_i = \arg\min_k \lVert x_i - \mu_k \rVert^2
    $$
    """)


@app.function
def assign(X, centres):
    """Return the labels c: for each point, the number of its nearest centre.

    The shape is (n,).
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def assign_check(lab):
    my_assign = lab.check(lambda: assign)
    my_assign
    return (my_assign,)


@app.cell(hide_code=True)
def move_text():
    mo.md(r"""
    ## 3. Move

    Each centre moves to the mean of its $n_k$ points. A centre that has no points stays where it is.

    $$
    \mu_k \leftarrow \frac1{n_k} \sum_{i:\, c_i = k} x_i
    $$
    """)


@app.function
def move(X, labels, centres):
    """Return the new centres, in a new array of shape (K, d). Do not change the old ones."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def move_check(lab):
    my_move = lab.check(lambda: move)
    my_move
    return (my_move,)


@app.cell(hide_code=True)
def rounds_figure(page):
    moves = page.slider("moves", "Moves", range(13), 2, fps=2)
    K = page.slider("K", "Clusters, K", range(2, 7), 4)
    start_seed = page.seed("start_seed", "Start")
    rounds = page.figure(
        "rounds",
        two_planes(),
        controls=[moves, K, start_seed],
        description="Clusters and centres after so many moves, from your code and from the library's.",
    )
    rounds
    return K, moves, rounds, start_seed


@app.cell(hide_code=True)
def rounds_draw(
    K,
    moves,
    my_assign,
    my_distances,
    my_move,
    rounds,
    start_seed,
):
    @rounds.live
    def _():
        X = experiments.sample("blobs", 4, 0.8, 200)

        def after_moves(squared_distances, assign, move):
            [centres] = experiments.place(X, K.value, "random", start_seed.value)
            for _ in range(moves.value):
                centres = move(X, assign(X, centres), centres)
            return assign(X, centres), centres

        both = compare(after_moves, my_distances, my_assign, my_move)
        return Frame(both.note, **side_by_side(X, both.series))

    return


@app.cell(hide_code=True)
def lloyd_text():
    mo.md(r"""
    ## 4. The loop

    **Lloyd's algorithm** repeats your two steps: assign, move, assign, move. Neither can raise the
    sum of squared distances, the **SSE**. Stop when no point changes its cluster.
    """)


@app.function
def lloyd(X, centres):
    """Start from these centres, and return the centres at the end, of shape (K, d)."""
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def lloyd_check(lab):
    my_lloyd = lab.check(lambda: lloyd)
    my_lloyd
    return (my_lloyd,)


@app.cell(hide_code=True)
def plus_text():
    mo.md(r"""
    ## 5. A good start: k-means++

    A bad start can end at a poor **local minimum**. So **k-means++** adds the centres one at a time.
    Each is a point drawn at random, and a point far from all the centres so far is more likely:

    $$
    P(x_i) = \frac{D_i^2}{\sum_{l} D_l^2}, \qquad D_i^2 = \min_k \lVert x_i - \mu_k \rVert^2
    $$
    """)


@app.function
def next_centre(X, centres, rng):
    """Return one row of X, drawn with the probabilities P. The shape is (d,).

    rng is a numpy random generator. It has methods such as rng.choice and rng.random.
    """
    raise NotImplementedError("Replace this line with your code.")


@app.cell(hide_code=True)
def plus_check(lab):
    my_next = lab.check(lambda: next_centre)
    my_next
    return (my_next,)


@app.function(hide_code=True)
def k_means(lloyd, next_centre, X, K, rng):
    centres = X[[rng.integers(len(X))]]
    while len(centres) < K:
        centres = np.vstack([centres, next_centre(X, centres, rng)])
    return lloyd(X, centres)


@app.cell(hide_code=True)
def whole_figure(page):
    groups = page.slider("groups", "Groups and clusters, K", range(2, 7), 5)
    draw_seed = page.seed("draw_seed", "Draw")
    whole = page.figure(
        "whole",
        two_planes(),
        controls=[groups, draw_seed],
        description="The end of a run from a k-means++ start, from your code and from the library's.",
    )
    whole
    return draw_seed, groups, whole


@app.cell(hide_code=True)
def whole_draw(
    draw_seed,
    groups,
    my_assign,
    my_distances,
    my_lloyd,
    my_move,
    my_next,
    whole,
):
    @whole.live
    def _():
        X = experiments.sample("blobs", groups.value, 0.6, 200)

        def clusters(squared_distances, assign, move, lloyd, next_centre):
            centres = k_means(
                lloyd, next_centre, X, groups.value, np.random.default_rng(draw_seed.value)
            )
            return assign(X, centres), centres

        both = compare(clusters, my_distances, my_assign, my_move, my_lloyd, my_next)
        return Frame(
            f"{both.note} Other random draws can give other clusters.",
            **side_by_side(X, both.series),
        )

    return


@app.cell(hide_code=True)
def scores_text():
    mo.md(r"""
    ## All together, on real data

    Kristen Gorman and Palmer Station LTER took four measurements of 342 penguins of three species.
    Your functions get the standardised measurements, but not the species. They run ten times with
    $K = 3$, and the run with the lowest SSE is kept.
    """)


@app.cell(hide_code=True)
def scores(my_assign, my_distances, my_lloyd, my_move, my_next):
    _X, _species = datasets.penguins()
    _X = StandardScaler().fit_transform(_X)

    def _scores(labels):
        return {
            "SSE": experiments.sse(_X, labels),
            "Share of penguins grouped with their species": experiments.share_placed(
                labels, _species
            ),
        }

    def _yours(squared_distances, assign, move, lloyd, next_centre):
        rng = np.random.default_rng(0)
        runs = [k_means(lloyd, next_centre, _X, 3, rng) for _ in range(10)]
        best = min(runs, key=lambda centres: squared_distances(_X, centres).min(axis=1).sum())
        return _scores(assign(_X, best))

    _library = _scores(KMeans(3, n_init=10, random_state=0).fit(_X).labels_)
    scoreboard(_yours, my_distances, my_assign, my_move, my_lloyd, my_next, library=_library)


@app.cell(hide_code=True)
def footer(page):
    page.footer()


if __name__ == "__main__":
    app.run()
