"""What the lessons claim about networks, over several seeds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mllib import datasets, nn


def accuracy(net, theta, data):
    return (net.classify(theta, data.X) == data.y).mean(axis=-1)


@pytest.mark.parametrize(
    ("activation", "width", "fewest", "most"),
    [
        ("tanh", 1, 0, 0),
        ("tanh", 2, 4, 15),
        ("tanh", 4, 18, 20),
        ("relu", 2, 0, 7),
        ("relu", 4, 7, 17),
        ("relu", 8, 16, 20),
    ],
)
def test_wider_networks_solve_xor_from_more_starts(activation, width, fewest, most):
    xor, net = datasets.xor(), nn.mlp([2, width, 2], activation, "softmax")
    start = net.initialize(nn.scaled(), seed=range(20))
    end = nn.finish(nn.train(net, start, xor.X, xor.y, nn.Adam(0.05), 1000))
    assert fewest <= (accuracy(net, end.theta, xor) == 1).sum() <= most


@pytest.mark.parametrize(
    ("activation", "gains", "decades"),
    [("tanh", [0.5, 1, 2], [-5.8, -0.6, 0]), ("relu", [1, 2**0.5, 2], [-2.9, 0, 2.9])],
)
def test_the_gain_compounds_over_twenty_layers(activation, gains, decades):
    net, rng = nn.mlp([100] * 21 + [1], activation), np.random.default_rng(100)
    theta = np.multiply.outer(gains, net.initialize(nn.scaled(), seed=range(5)))
    p = net.backprop(theta, rng.normal(size=(50, 100)), rng.normal(size=50))
    growth = np.log10(nn.rms(p.A[20]) / nn.rms(p.A[1]))
    assert_allclose(np.median(growth, axis=1), decades, atol=0.3)
    if activation == "tanh":
        assert 10 < np.median(nn.rms(p.delta[1])[2] / nn.rms(p.delta[20])[2]) < 24


@pytest.mark.parametrize("width", [6, 7, 8])
def test_only_a_random_start_breaks_symmetry(width):
    data = datasets.circle(150)
    net = nn.mlp([2, width, 2], head="softmax", exact_symmetry=True)
    random = net.initialize(seed=range(3))
    start = np.stack([0 * random, net.equal_units(random), random])
    theta = nn.finish(nn.train(net, start, data.X, data.y, nn.Adam(0.03), 300)).theta
    assert not theta[0, :, :-2].any()
    assert theta[0, :, -2:].all()
    assert not np.ptp(net.weights(theta[1])[1][0], axis=-1).any()
    assert accuracy(net, theta[1], data).max() < 0.75
    assert accuracy(net, theta[2], data).min() > 0.95


@pytest.mark.parametrize("cure", [{}, {"norm": "batch"}, {"norm": "layer"}, {"residual": True}])
def test_norms_and_shortcuts_rescue_a_bad_gain(cure):
    data, net = datasets.circle(100), nn.mlp([2, *[12] * 8, 2], "relu", "softmax", **cure)
    start = net.initialize(nn.scaled(0.3), seed=range(3))
    end = nn.finish(nn.train(net, start, data.X, data.y, nn.Momentum(0.003), 300))
    assert (np.median(accuracy(net, end.theta, data)) > 0.85) == bool(cure)
