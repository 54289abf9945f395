import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.metrics import pairwise as their_kernels

from mllib import SVC, ConvergenceWarning, datasets, kernels
from mllib.base import clone
from mllib.kernels.smo import NotSeparableError, hinge_loss, smo, update_pair
from tests.contract import check_contract

X, Y = datasets.moons(120, 0.25)
KERNELS = [{"kernel": "linear"}, {"kernel": "poly", "coef0": 1}, {"kernel": "rbf"}]


@pytest.mark.parametrize("options", KERNELS, ids=str)
def test_contract(options):
    check_contract(SVC(**options), {"C": [0.1, 1]})


@pytest.mark.parametrize("name", ["linear_kernel", "polynomial_kernel", "rbf_kernel"])
def test_kernels(name):
    assert_allclose(getattr(kernels, name)(X, X[:7]), getattr(their_kernels, name)(X, X[:7]))


def test_the_square_kernel_is_a_product_of_features():
    features = (X[:, :, None] * X[:, None]).reshape(-1, 4)
    assert_allclose(kernels.polynomial_kernel(X, X, 2, 1, 0), features @ features.T, atol=1e-12)


@pytest.mark.parametrize("options", KERNELS, ids=str)
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("more", [{}, {"C": 20, "class_weight": {0: 3}, "gamma": "auto"}], ids=str)
def test_equals_scikit_learn(options, classes, more):
    X, y = datasets.blobs(120, 1.5, groups=classes)
    X, weights = X / 3, np.random.default_rng(0).uniform(0.5, 2, len(X))
    ours, theirs = (m(**options, **more, tol=1e-7).fit(X, y, weights) for m in (SVC, svm.SVC))
    assert_array_equal(ours.predict(X), theirs.predict(X))
    assert_array_equal(ours.support_, theirs.support_)
    assert_array_equal(ours.n_support_, theirs.n_support_)
    for name in ["dual_coef_", "intercept_"] + ["coef_"] * (options["kernel"] == "linear"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=0.05, rtol=0.01)
    for shape in ("ovr", "ovo"):
        scores = [
            m.set_params(decision_function_shape=shape).decision_function(X) for m in (ours, theirs)
        ]
        assert_allclose(*scores, atol=5e-3, rtol=1e-3)


def check_kkt(model, X, y, tol=1e-3):
    signs, alpha = 2 * y - 1, np.zeros(len(X))
    alpha[model.support_] = model.dual_coef_[0] * signs[model.support_]
    margins = signs * model.decision_function(X)
    assert 0 <= alpha.min() <= alpha.max() <= model.C
    assert abs(alpha @ signs) < 1e-9 * alpha.sum()
    assert (margins[alpha < model.C] > 1 - tol).all()
    assert (margins[alpha > 0] < 1 + tol).all()


@pytest.mark.parametrize("options", KERNELS, ids=str)
@pytest.mark.parametrize("C", [1e-3, 1, 1e3, 1e6])
def test_kkt_conditions_hold(options, C):
    for seed in range(3):
        X, y = datasets.moons(80, 0.3, seed)
        X, y = np.r_[X, X[:9]], np.r_[y, y[:4], 1 - y[4:9]]  # repeats, some with the other label
        check_kkt(SVC(C=C, **options).fit(X, y), X, y)


def test_unscaled_columns_converge():
    X, y = datasets.breast_cancer()
    model = SVC(kernel="linear").fit(X, y)
    check_kkt(model, X, y)
    assert model.n_iter_[0] < 10_000


def test_the_worked_example():
    points, y = np.array([[0.0, 0], [2, 0], [0, 2], [3, 3]]), np.array([-1, 1, 1, 1])
    *_, last = smo(points @ points.T, y, np.inf, tol=1e-10)
    assert_allclose(last.alpha, [1, 0.5, 0.5, 0], atol=1e-9)
    assert_allclose([*(last.alpha * y) @ points, last.b, last.primal, last.dual], [1, 1, -1, 1, 1])


def test_each_step_moves_one_pair_and_closes_the_gap():
    K, y = kernels.rbf_kernel(X, X, 2), 2 * Y - 1
    steps = list(smo(K, y, 5, tol=1e-6))
    assert (steps[0].pair, steps[0].dual, steps[0].primal) == (None, 0, 5 * len(X))
    for before, after in pairwise(steps):
        assert set(np.flatnonzero(after.alpha != before.alpha)) <= set(after.pair)
        assert before.dual - 1e-12 <= after.dual <= after.primal
    last = steps[-1]
    v = last.alpha * y
    assert last.primal == pytest.approx(v @ K @ v / 2 + 5 * hinge_loss(y, K @ v + last.b).sum())
    assert last.primal - last.dual < 1e-4
    assert last.violation < 1e-6 <= steps[-2].violation


def test_a_pair_update_is_platts():
    rng = np.random.default_rng(0)
    for _ in range(200):
        a, y, E, eta = rng.random(2), rng.choice([-1, 1], 2), rng.normal(size=2), 0.1 + rng.random()
        s = y[0] * y[1]
        low = a[1] - a[0] if s < 0 else a.sum() - 1
        second = np.clip(a[1] + y[1] * (E[0] - E[1]) / eta, max(0, low), min(1, low + 1))
        expected = [a[0] + s * (a[1] - second), second]
        assert_allclose(update_pair(a, y, E, eta, (1, 1)), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("X", "y", "kernel"),
    [
        (*datasets.xor(), "linear"),
        (X, Y, "linear"),
        (*datasets.wave(200), "poly"),
        ([[1], [1]], [0, 1], "linear"),
        (np.r_[X, X[:1]], np.r_[Y, 1 - Y[0]], "rbf"),
    ],
)
def test_a_hard_margin_that_does_not_exist_is_an_error(X, y, kernel):
    with pytest.raises(NotSeparableError, match="finite C"):
        SVC(kernel=kernel, C=np.inf, max_iter=20_000).fit(X, y)


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_a_thin_hard_margin_is_found_in_any_unit(unit):
    X, y = datasets.diagonal(300)
    check_kkt(SVC(kernel="linear", C=np.inf).fit(X * unit, y), X * unit, y)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_offsets_constant_columns_and_rows_of_weight_zero_change_nothing(kernel):
    model = SVC(kernel=kernel, gamma=1, tol=1e-7)
    expected = clone(model).fit(X, Y).decision_function(X)
    far = np.c_[X + 1e9, np.full(len(X), 0.1)]
    assert_allclose(model.fit(far, Y).decision_function(far), expected, atol=1e-4)
    model.fit(np.r_[[[9, 9]], X], np.r_[2, Y], np.r_[0, np.ones(len(X))])
    assert_allclose(model.decision_function(X), expected, atol=1e-9)
    assert_array_equal(model.support_vectors_, X[model.support_ - 1])


def test_a_class_of_one_row_and_a_kernel_of_ones_own():
    model = SVC(kernel=lambda A, B: np.minimum(A, B.T), C=100)
    assert model.fit([[1], [2], [5], [9]], list("aabc")).predict([[5], [9]]).tolist() == ["b", "c"]


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"C": 0}, X, "C must"),
        ({"kernel": "sigmoid"}, X, "kernel"),
        ({"gamma": "big"}, X, "gamma"),
        ({"max_iter": 0}, X, "max_iter"),
        ({"kernel": lambda A, B: A}, X, "shape"),
        ({"kernel": "poly", "gamma": 1}, X * 1e100, "overflows"),
        ({"kernel": "linear"}, X * 1e12, "Standardise"),
        ({"kernel": "poly"}, X + 1e9, "Standardise"),
        ({"class_weight": {0: 0}}, X, "only one class"),
    ],
)
def test_bad_input(options, X, message):
    with pytest.raises(ValueError, match=message):
        SVC(**options).fit(X, Y)


def test_a_default_gamma_that_offsets_have_spoilt_warns():
    with pytest.warns(UserWarning, match="gamma.*Standardise"):
        SVC().fit(X + np.array([1e9, 0]), Y)


def test_stopping_early_warns():
    with pytest.warns(ConvergenceWarning, match="3 updates"):
        SVC(max_iter=3).fit(X, Y)


def test_20000_rows_fit_in_500_mb():
    X, y = datasets.moons(20_000, 0.22)
    tracemalloc.start()
    try:
        model = SVC().fit(X, y)
        check_kkt(model, X, y)
        assert tracemalloc.get_traced_memory()[1] < 250e6
    finally:
        tracemalloc.stop()
    assert len(model.support_) > 1500  # more rows of K than are kept
