import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster, metrics

from mllib.errors import ConvergenceWarning
from mllib.unsupervised import KMeans, silhouette_samples, silhouette_score
from tests.contract import check_contract


def blobs(n=200, d=2, K=4, seed=0, apart=3):
    rng = np.random.default_rng(seed)
    groups = np.arange(n) % K
    return rng.normal(0, apart, (K, d))[groups] + rng.normal(size=(n, d)), groups


def test_contract():
    check_contract(KMeans(3, random_state=0))


@pytest.mark.parametrize(
    ("n", "d", "K"), [(200, 2, 4), (6000, 5, 6), (700, 80, 6), (900, 3, 300), (30, 90, 3)]
)
def test_agrees_with_scikit_learn_from_the_same_start(n, d, K):
    X, _ = blobs(n, d, apart=1)
    w = np.arange(n) % 3 + 1.0
    ours = KMeans(K, init=X[:K], tol=0).fit(X, sample_weight=w)
    theirs = cluster.KMeans(K, init=X[:K], tol=0).fit(X, sample_weight=w)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_array_equal(ours.predict(X), ours.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-10)
    assert_allclose(ours.transform(X), theirs.transform(X), atol=1e-6)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.score(X) == pytest.approx(theirs.score(X))


@given(st.integers(0, 1000), st.integers(1, 7), st.sampled_from(["random", "k-means++"]))
def test_no_half_step_raises_the_sse(seed, K, init):
    X, _ = blobs(seed=seed)
    model = KMeans(K, init=init, n_init=3, tol=0, random_state=seed).fit(X)
    place, *steps = model.half_steps(X)
    assert (place.labels == -1).all()
    assert [step.action for step in steps] == ["assign", *["move", "assign"] * model.n_iter_]
    for step in steps:
        assert step.sse == pytest.approx(((X - step.centers[step.labels]) ** 2).sum())
    assert (np.diff([step.sse for step in steps]) <= 1e-9).all()
    assert_array_equal(steps[-1].labels, model.labels_)
    assert model.inertia_ == model.run_inertias_.min() == pytest.approx(steps[-1].sse)


def test_every_restart_is_a_run_of_its_own():
    X, _ = blobs(K=6)
    together = KMeans(6, init="random", n_init=8, random_state=0).fit(X).run_inertias_
    rng = np.random.default_rng(0)
    alone = [KMeans(6, init="random", n_init=1, random_state=rng).fit(X).inertia_ for _ in range(8)]
    assert_allclose(together, alone)


@pytest.mark.parametrize("seed", range(3))
def test_kmeans_plus_plus_starts_better_than_random(seed):
    X, _ = blobs(K=8, seed=seed, apart=20)
    careful, random = (
        KMeans(8, init=init, n_init=30, random_state=seed).fit(X).run_inertias_.mean()
        for init in ("k-means++", "random")
    )
    assert careful < random / 2


def test_fewer_distinct_points_than_clusters():
    with pytest.warns(ConvergenceWarning, match="2 of the 3"):
        model = KMeans(3, random_state=0).fit(np.c_[[2, 2, 2, 7, 7]])
    assert model.inertia_ == 0
    assert model.n_iter_ == 1
    assert set(model.cluster_centers_[:, 0]) == {2, 7}


def test_an_empty_cluster_keeps_its_centre():
    with pytest.warns(ConvergenceWarning):
        model = KMeans(2, init=[[0], [100]]).fit([[0], [1], [2]])
    assert model.cluster_centers_.tolist() == [[1], [100]]


def test_close_clusters_far_from_the_origin_and_from_each_other_are_told_apart():
    x = np.array([0, 0.25, 2, 2.25])
    X = np.r_[x + 1e9, x - 1e9][:, None]
    model = KMeans(4, n_init=5, random_state=0).fit(X)
    assert model.inertia_ == 8 * 0.125**2
    near = silhouette_score(np.r_[x, x + 100][:, None], model.labels_)
    assert silhouette_score(X, model.labels_) == pytest.approx(near)


def test_one_far_outlier_does_not_stop_the_other_centres_early():
    X, _ = blobs()
    plain = KMeans(4, init=X[:16:4], tol=0).fit(X)
    far = [[1e6, 1e6]]
    model = KMeans(5, init=np.r_[X[:16:4], far]).fit(np.r_[X, far])
    assert model.inertia_ == pytest.approx(plain.inertia_, rel=1e-3)


@pytest.mark.parametrize("init", ["random", "k-means++"])
def test_rows_of_weight_zero_attract_no_centre(init):
    model = KMeans(2, init=init, random_state=0)
    model.fit(np.c_[[1e6, 0, 1, 10, 11]], sample_weight=[0, 1, 1, 1, 3])
    assert sorted(model.cluster_centers_[:, 0]) == [0.5, 10.75]


@pytest.mark.parametrize(
    ("model", "scale", "cause"),
    [
        (KMeans(4), 1, "more than the 3 rows"),
        (KMeans(2, init="spread"), 1, "init"),
        (KMeans(2, init=[[0, 0]]), 1, "shape"),
        (KMeans(2, n_init=0), 1, "n_init"),
        (KMeans(2), 1e200, "rescale"),
        (KMeans(2), 1e-200, "rescale"),
    ],
)
def test_bad_input_is_named(model, scale, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(np.eye(3) * scale)


def test_silhouettes_agree_with_scikit_learn():
    X, groups = blobs(500)
    labels = np.array(list("abcde"))[np.r_[4, groups[1:]]]
    assert_allclose(silhouette_samples(X, labels), metrics.silhouette_samples(X, labels), atol=1e-7)
    sampled = silhouette_score(X, labels, sample_size=300, random_state=0)
    assert sampled == pytest.approx(metrics.silhouette_score(X, labels), abs=0.15)
    assert silhouette_score(np.ones((4, 2)), [0, 0, 1, 1]) == 0
    with pytest.raises(ValueError, match="at least 2 clusters"):
        silhouette_score(X, np.zeros(500))


@pytest.mark.parametrize("d", [2, 20])
def test_new_rows_are_measured_exactly_far_from_the_origin(d):
    X = blobs(d=d)[0].round()
    near, far = (KMeans(4, init=X[:4] + at, tol=0).fit(X + at) for at in (0, 1e9))
    assert_array_equal(far.predict(X + 1e9), near.labels_)
    assert far.score(X + 1e9) == pytest.approx(-near.inertia_)
    assert_allclose(far.transform(X + 1e9), near.transform(X), atol=1e-5)
    with pytest.raises(ValueError, match="rescale"):
        near.predict(X * 1e200)
