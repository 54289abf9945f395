import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from mllib import nn

ARCHITECTURES = [
    {},
    {"norm": "batch"},
    {"norm": "layer"},
    {"exact_symmetry": True},
    {"residual": True, "residual_scale": 0.5},
    {"dropout": 0.3, "input_noise": 0.2},
    {"norm": "batch", "residual": True, "dropout": 0.2},
]


def problem(net, n=6, seed=0):
    """θ is wholly random, so that no bias of 0 or scale of 1 can hide a wrong rule."""
    rng = np.random.default_rng(seed)
    theta = net.initialize(seed=seed) + rng.uniform(-0.3, 0.3, net.size)
    X, k = rng.normal(size=(n, net.sizes[0])), net.sizes[-1]
    y = rng.integers(k, size=n) if net.head.name == "softmax" else rng.random((n, k))
    return theta, X, y


@pytest.mark.parametrize("head", nn.HEADS)
@pytest.mark.parametrize("activation", nn.ACTIVATIONS)
def test_gradients_of_every_activation_and_head(activation, head):
    net = nn.mlp([3, 5, 4, 3], activation, head)
    assert net.n_parameters == 59
    assert nn.check_gradient(net, *problem(net)).error < 1e-7


@pytest.mark.parametrize("options", ARCHITECTURES)
def test_gradients_of_every_layer(options):
    net = nn.mlp([4, 4, 4, 3, 2], "tanh", "softmax", **options)
    check = nn.check_gradient(net, *problem(net))
    assert_allclose(check.analytic, check.numerical, rtol=1e-5, atol=1e-8)


@given(st.lists(st.integers(1, 4), min_size=2, max_size=5), st.integers(1, 5), st.booleans())
def test_gradients_of_any_shape(sizes, n, residual):
    net = nn.mlp(sizes, "gelu", residual=residual)
    assert nn.check_gradient(net, *problem(net, n)).error < 1e-6


def test_gradients_through_nested_shortcuts_and_a_leading_norm():
    inner = [nn.Dense(3, 3), nn.Tanh(), nn.Residual(2), nn.Noise(0.1), nn.Dense(3, 3)]
    net = nn.Network([nn.LayerNorm(3), *inner, nn.Residual(5), nn.Dense(3, 1)])
    assert nn.check_gradient(net, *problem(net)).error < 1e-7


def test_the_check_fails_on_relus_kink_without_a_bug():
    net = nn.mlp([1, 1, 1], "relu")
    theta = net.with_weights(net.initialize(), {1: (1, 0), 2: (1, 0)})
    check = nn.check_gradient(net, theta, [[0]], [-1])
    assert check.analytic[1] == 0
    assert check.numerical[1] == pytest.approx(0.5, abs=1e-4)


def test_the_check_catches_a_wrong_rule():
    class Wrong(nn.Tanh):
        def derivative(self, Z, A):
            return 1 - A

    net = nn.mlp([3, 4, 1], Wrong())
    assert nn.check_gradient(net, *problem(net)).error > 0.01


def test_a_one_sided_difference_errs_by_half_the_step_times_the_curvature():
    slope = nn.numerical_gradient(lambda t: t @ t, np.array([1.0, 2.0]), 0.1, central=False)
    assert_allclose(slope, [2.1, 4.1])


def test_a_pass_obeys_the_recursion_in_course_notation():
    net = nn.mlp([3, 5, 4, 3], "tanh", "softmax")
    theta, X, y = problem(net)
    p = net.backprop(theta, X, y)
    assert_array_equal(p.A[0], X)
    assert_allclose(p.delta[3], (p.A[3] - np.eye(3)[y]) / len(X))
    assert p.loss == pytest.approx(-np.log(p.A[3][np.arange(6), y]).mean())
    for i in (1, 2, 3):
        assert_allclose(p.Z[i], p.A[i - 1] @ p.W[i] + p.b[i])
        assert_allclose(p.dW[i], sum(map(np.outer, p.A[i - 1], p.delta[i])))
        assert_allclose(p.db[i], p.delta[i].sum(axis=0, keepdims=True))
        assert_array_equal(net.weights(p.gradient)[i][0], p.dW[i])
    assert list(p.dA) == [1, 2]
    for i in (1, 2):
        assert_allclose(p.A[i], np.tanh(p.Z[i]))
        assert_allclose(p.dA[i], p.delta[i + 1] @ p.W[i + 1].T)
        assert_allclose(p.delta[i], p.dA[i] * (1 - p.A[i] ** 2))


@pytest.mark.parametrize("options", ARCHITECTURES)
@pytest.mark.parametrize("activation", nn.ACTIVATIONS)
def test_float32_stays_float32(activation, options):
    net = nn.mlp([2, 3, 3, 1], activation, "sigmoid", **options)
    theta, X, y = problem(net)
    p = net.backprop(theta.astype(np.float32), X, y)
    assert {a.dtype for a in (*p.A.values(), *p.delta.values(), p.loss)} == {np.dtype("float32")}


def test_activations_have_their_published_values():
    z = np.linspace(-4, 4, 17)
    assert_allclose(nn.GELU().function(z), [x * math.erfc(-x / 2**0.5) / 2 for x in z], atol=5e-4)
    assert_allclose(nn.LeakyReLU(0.1).function(z), np.where(z > 0, z, z / 10))
    assert_allclose(nn.Sigmoid().function(np.array([-900.0, 0, 900])), [0, 0.5, 1])


def test_heads_survive_huge_scores():
    head, Z = nn.HEADS["softmax"], np.array([[-900.0, -901, -902]])
    assert_allclose(head.predict(Z), [[0.665241, 0.244728, 0.090031]], atol=1e-6)
    assert nn.HEADS["sigmoid"].loss(Z[:, :1], np.ones((1, 1))) == 900


def test_dropout_keeps_the_mean_and_rests_in_prediction():
    net = nn.Network([nn.Dropout(0.25), nn.Dense(50, 1)])
    theta, X = net.initialize(), np.ones((400, 50))
    A = net.forward(theta, X, training=True).A[0]
    assert_allclose([A.mean(), (A == 0).mean()], [1, 0.25], atol=0.02)
    assert_array_equal(net.forward(theta, X).A[0], X)


@pytest.mark.parametrize(("norm", "axis"), [("batch", 0), ("layer", 1)])
def test_norms_standardise_their_axis(norm, axis):
    net = nn.mlp([3, 8, 1], "identity", norm=norm)
    A = net.forward(net.initialize(), 100 * problem(net, 30)[1] + 7, training=True).A[1]
    assert_allclose(A.mean(axis), 0, atol=1e-12)
    assert_allclose(A.std(axis), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("draw", "variance"),
    [
        (nn.scaled(3), 9 / 200),
        (nn.he(), 2 / 200),
        (nn.xavier(2), 8 / 500),
        (nn.normal(3), 9),
        (nn.constant(2), 4),
    ],
)
def test_initialisers_have_their_mean_square(draw, variance):
    W = draw(np.random.default_rng(0), 200, 300)
    assert nn.rms(W) ** 2 == pytest.approx(variance, rel=0.03)


def test_rms_survives_the_ends_of_float32():
    values = np.float32([1e-30, 0, 1e30])[:, None, None] * np.ones((2, 2), np.float32)
    assert_allclose(nn.rms(values), [1e-30, 0, 1e30], rtol=1e-6)


def test_prediction_in_blocks_equals_one_pass():
    net = pickle.loads(pickle.dumps(nn.mlp([2, 300, 3], head="softmax")))
    theta, X = net.initialize(seed=range(2)), problem(net, 1000)[1]
    assert_allclose(net.predict(theta, X), net.forward(theta, X).prediction)


def test_multiply_adds():
    small, deep = nn.cost(nn.mlp([784, 100, 10]), 2), nn.cost(nn.mlp([10] * 51))
    assert (small.forward, small.backward, small.kept) == (2 * 79_400, 2 * 80_400, 2 * 884)
    assert small.finite_differences == 79_511 * small.forward
    assert deep.backward / deep.forward == 1.98


NET = nn.mlp([2, 3, 2], head="softmax")
THETA, X = NET.initialize(), np.zeros((4, 2))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nn.mlp([2]), "sizes"),
        (lambda: nn.mlp([2, 0, 1]), "size"),
        (lambda: nn.mlp([2, 1], "swish"), "activation"),
        (lambda: nn.mlp([2, 1], head="softmax"), "2 or more"),
        (lambda: nn.mlp([2, 2, 1], dropout=1), "dropout"),
        (lambda: nn.Network([nn.Dense(2, 3), nn.Dense(2, 1)]), "width"),
        (lambda: nn.Network([nn.Dense(2, 3), nn.Residual(1), nn.Dense(3, 1)]), "width"),
        (lambda: NET.predict(THETA[1:], X), "theta"),
        (lambda: NET.predict(THETA, X.T), "features"),
        (lambda: NET.predict(THETA, X[0]), "2-D"),
        (lambda: NET.predict(THETA, X[:0]), "empty"),
        (lambda: NET.predict(THETA, X + np.nan), "NaN"),
        (lambda: NET.loss(THETA, X, [0, 1, 2, 0]), "classes"),
        (lambda: NET.loss(THETA, X, [0, 1]), "rows"),
        (lambda: NET.with_weights(THETA, {0: (1, 1)}), "number"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
