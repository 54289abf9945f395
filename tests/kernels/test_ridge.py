import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import kernel_ridge

from mllib import KernelRidge, Ridge, datasets
from tests.contract import check_contract

X, Y = datasets.friedman(150, d=5)


def test_contract():
    check_contract(KernelRidge(kernel="rbf"), {"alpha": [0.1, 1]})


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("in_blocks", [False, True])
def test_equals_scikit_learn(kernel, in_blocks, monkeypatch):
    if in_blocks:
        monkeypatch.setattr("mllib.kernels.ridge.MAX_WHOLE", 10)
        monkeypatch.setattr("mllib.kernels.gram.MAX_KEPT", 20 * len(X))
    weights = np.random.default_rng(0).integers(0, 4, len(X))
    models = (m(0.1, kernel=kernel) for m in (KernelRidge, kernel_ridge.KernelRidge))
    assert_allclose(*(m.fit(X, Y, weights).predict(X / 2) for m in models), atol=1e-4)


def test_a_linear_kernel_is_ridge_regression():
    expected = Ridge(3, fit_intercept=False).fit(X, Y).predict(X)
    assert_allclose(KernelRidge(3).fit(X, Y).predict(X), expected)


def test_without_a_penalty_it_interpolates_and_averages_repeats():
    model = KernelRidge(0, kernel="rbf", gamma=5)
    assert_allclose(model.fit(X, Y).predict(X), Y)
    with pytest.warns(UserWarning, match="singular"):
        assert_allclose(model.fit([[0], [0], [1]], [1, 3, 7]).predict([[0], [1]]), [2, 7])


def test_far_from_the_origin():
    model = KernelRidge(kernel="rbf")
    assert_allclose(model.fit(X + 1e9, Y).predict(X + 1e9), model.fit(X, Y).predict(X), rtol=1e-5)
    for kernel in ("linear", "poly"):
        with pytest.raises(ValueError, match="Standardise"):
            KernelRidge(kernel=kernel).fit(X + 1e9, Y)


def test_20000_rows_fit_in_500_mb():
    data = datasets.sine(20_000)
    tracemalloc.start()
    try:
        model = KernelRidge(kernel="rbf", gamma=20).fit(*data)
        predicted = model.predict(data.X[:4000])
        assert tracemalloc.get_traced_memory()[1] < 250e6
    finally:
        tracemalloc.stop()
    assert_allclose(predicted + model.dual_coef_[:4000], data.y[:4000], atol=1e-6)  # (K + I)a = y
