import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from mllib.linear import LinearRegression, LocallyWeightedRegression
from tests.contract import check_contract

rng = np.random.default_rng(0)
X = rng.uniform(size=(80, 2))
y = np.sin(6 * X[:, 0]) + X[:, 1] ** 2


def test_contract():
    check_contract(LocallyWeightedRegression(), {"tau": [0.5, 2]})


@pytest.mark.parametrize("covariance", [None, [[2, 0.5], [0.5, 0.3]], [[4]]])
def test_each_query_gets_its_own_weighted_least_squares_line(covariance):
    sigma = np.eye(2) if covariance is None else np.array(covariance)
    rows = X[:, : len(sigma)]
    model = LocallyWeightedRegression(0.2, covariance=covariance).fit(rows, y)
    for query in rng.uniform(size=(5, 1, len(sigma))):
        offsets = rows - query
        w = np.exp(-(offsets @ np.linalg.inv(sigma) * offsets).sum(axis=1) / (2 * 0.2**2))
        line = sm.WLS(y, sm.add_constant(rows), w).fit().params
        assert_allclose(model.weights(query)[0], w)
        assert_allclose(np.column_stack(model.local_lines(query))[0], line)
        assert_allclose(model.predict(query), line[0] + query @ line[1:])


def test_a_huge_bandwidth_is_ordinary_least_squares_and_a_tiny_one_interpolates():
    flat = LocallyWeightedRegression(1e9).fit(X, y)
    assert_allclose(flat.predict(X), LinearRegression().fit(X, y).predict(X))
    assert_allclose(LocallyWeightedRegression(1e-9).fit(X, y).predict(X), y)


@pytest.mark.parametrize("origin", [0, 1.7e9])
def test_a_query_whose_weights_all_underflow_still_follows_the_line(origin):
    x = np.arange(4.0)
    model = LocallyWeightedRegression(1).fit(origin + x[:, None], 2 * x + 1)
    assert_allclose(model.predict(origin + np.c_[[50, -1e4]]), [101, -19999])


def test_constant_and_repeated_columns_change_nothing():
    plain = LocallyWeightedRegression(0.1).fit(X[:, :1], y).predict(X[:, :1])
    padded = np.c_[X[:, 0], X[:, 0], np.full(80, 0.1)]
    model = LocallyWeightedRegression(0.1 * 2**0.5).fit(padded, y)
    assert_allclose(model.predict(padded), plain)
    assert_allclose(LocallyWeightedRegression().fit([[1], [1]], [2, 4]).predict([[9]]), 3)


def test_memory_does_not_grow_with_queries_times_rows():
    x = np.linspace(0, 1, 4000)[:, None]
    model = LocallyWeightedRegression(0.1).fit(x, x[:, 0])
    tracemalloc.start()
    predictions = model.predict(x[::4])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * 4000 * 8 / 10
    assert_allclose(predictions, x[::4, 0], atol=1e-12)


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"tau": 0}, "tau"),
        ({"covariance": [[1]]}, "2 x 2"),
        ({"covariance": [[1, 0.5], [0, 1]]}, "symmetric"),
        ({"covariance": [[1, 2], [2, 1]]}, "positive definite"),
    ],
)
def test_bad_parameters_are_named(params, cause):
    with pytest.raises(ValueError, match=cause):
        LocallyWeightedRegression(**params).fit(X, y)
