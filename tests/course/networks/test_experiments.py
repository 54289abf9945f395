"""What the networks lesson claims, over several seeds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mllib import nn
from mllib.cache import final
from mllib.course.networks import experiments, playground, random_features
from mllib.course.networks.picker import square_sample
from mllib.course.networks.pictures import bent_plane, kink_trails
from mllib.linear import Perceptron


@pytest.mark.parametrize("head", ["identity", "sigmoid", "softmax"])
def test_a_head_does_better_on_learned_features(head):
    _, plain = experiments.plain_glm(head, np.zeros(1))
    assert final(experiments.train_head(head, 3, "tanh")).losses[-1, 0] < 0.8 * plain


@pytest.mark.parametrize("gate", experiments.GATES)
def test_linear_models_fail_on_xor_alone(gate):
    data = experiments.gate(gate)
    for seed in range(5):
        model = Perceptron(tol=None, max_iter=30, random_state=seed).fit(*data)
        assert model.converged_ == (gate != "xor")
    assert experiments.gradient_terms(data, np.zeros(3)).mean(axis=0).any() == (gate != "xor")


def test_dead_relus_sit_at_log_2_and_width_helps():
    narrow, wide = (final(experiments.train_xor(width, "relu", 1)) for width in (1, 8))
    right, alive = experiments.xor_outcomes(narrow)
    assert (alive == 0).sum() >= 3
    assert_allclose(narrow.losses[-1, 0, alive == 0], np.log(2), atol=1e-3)
    assert right.max() < 4
    assert (experiments.xor_outcomes(wide)[0] == 4).sum() >= 16


@pytest.mark.parametrize("seed", range(3))
def test_the_line_drawn_in_hidden_space_is_the_networks_boundary(seed):
    data = square_sample("moons", 200, 0.025)
    run = final(playground.train(playground.Config(hidden=(4, 2), seed=seed), data).up_to(300))
    drawn = bent_plane(run, data, 1)
    line, points = drawn["line"], drawn["bent_points"]
    side = (line["y2"] - line["y"]) * (points["x"] - line["x"]) > (line["x2"] - line["x"]) * (
        points["y"] - line["y"]
    )
    assert (side == run.net.classify(run.theta, data.X)).all()


def test_the_interpolant_joins_the_dots_with_the_promised_error():
    knots = np.linspace(0, 1, 65)
    fit = experiments.written_fit(64)
    assert_allclose(
        fit.values, np.interp(experiments.FINE, knots, experiments.target(knots)), atol=1e-12
    )
    assert fit.error * 64**2 == pytest.approx(4.93, abs=0.005)


@pytest.mark.parametrize("seed", range(3))
def test_training_falls_far_short_of_the_interpolant(seed):
    fit = experiments.trained_fit(final(experiments.train_sine(seed)), 64)
    assert 8 * experiments.written_fit(64).error < fit.error < 0.1
    assert 20 <= fit.inside <= 44


def test_a_padded_network_trains_as_it_would_alone():
    net, x = nn.mlp([1, 8, 1], "relu"), experiments.FINE[::8]
    start = net.initialize(nn.scaled(), nn.scaled(), seed=1)
    end = nn.finish(
        nn.train(net, start, 2 * x[:, None] - 1, experiments.target(x), nn.Adam(0.01), 200)
    )
    fit = experiments.trained_fit(final(experiments.train_sine(1).up_to(200)), 8)
    assert_allclose(fit.values[::8], net.predict(end.theta, 2 * x[:, None] - 1)[:, 0], atol=1e-9)


def test_kinks_are_where_the_trained_curve_bends():
    fit = experiments.trained_fit(final(experiments.train_sine(1).up_to(200)), 8)
    bends = experiments.FINE[1:-1][np.abs(np.diff(fit.values, 2)) > 1e-9]
    assert np.abs(bends[:, None] - fit.bends["x"]).min(axis=1).max() < 1 / 1024


def test_a_kinks_trail_breaks_where_its_weight_changes_sign():
    w = np.array([[1, 1], [0.1, 1], [0.01, 1], [-0.01, 1]])
    rows = kink_trails(np.arange(4), experiments.Fit(experiments.FINE, 1 / w, w > 0), "kink")
    assert rows["y"].tolist() == [10, 100, -100, 1, 1, 1]
    assert rows["group"].tolist() == [0, 0, 2, 1, 1, 1]


@pytest.mark.parametrize("seed", range(3))
def test_the_circle_needs_a_third_dimension(seed):
    data = square_sample("circle", 200)

    def score(*hidden):
        config = playground.Config(hidden=hidden, l2=0.001, seed=seed)
        return final(playground.train(config, data).up_to(200)).accuracy(*data)

    assert max(score(2), score(2, 2)) < 0.85 < 0.97 < score(3, 2)


def test_random_features_need_more_units_and_wide_layers_move_less():
    def median(h, s, kind, measure):
        pairs = [final(random_features.learned_and_frozen(h, s, seed)) for seed in range(3)]
        return np.median([getattr(getattr(pair, kind)[h], measure) for pair in pairs])

    assert median(20, 1, "learned", "accuracy") > 0.9
    assert median(50, 1, "frozen", "accuracy") < 0.85 < median(50, 3, "frozen", "accuracy")
    assert median(200, 1, "frozen", "accuracy") > 0.9
    assert median(200, 1, "learned", "moved") < 0.6 * median(20, 1, "learned", "moved")
    assert median(20, 1, "frozen", "moved") == 0


@pytest.mark.parametrize("s", [1, 3])
def test_random_kernels_close_in_on_the_limit_as_one_over_root_h(s):
    def stray(h):
        draws = [random_features.kernel(random_features.LINE, 0.5, h, s, k) for k in range(40)]
        return nn.rms(draws - random_features.limit_kernel(0.5, s))

    assert stray(30) / stray(3000) == pytest.approx(10, rel=0.3)
