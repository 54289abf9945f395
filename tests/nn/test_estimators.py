import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import neural_network as reference
from sklearn.linear_model import Ridge

from mllib import datasets
from mllib.errors import ConvergenceWarning, DivergenceError
from mllib.nn import MLPClassifier, MLPRegressor
from tests.contract import check_contract

pytestmark = [
    pytest.mark.filterwarnings("ignore::mllib.errors.ConvergenceWarning"),
    pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning"),
]

X = np.random.default_rng(0).normal(size=(60, 3))
TARGETS = {
    "binary": X[:, 0] * X[:, 1] > 0,
    "classes": np.array(["a", "b", "c"])[X.argmax(axis=1)],
    "real": np.sin(X[:, 0]),
    "counts": np.round(np.exp(X[:, 0])),
}


@pytest.mark.parametrize("kind", [MLPClassifier, MLPRegressor])
@pytest.mark.parametrize("options", [{}, {"solver": "lbfgs"}, {"early_stopping": True}])
def test_contract(kind, options):
    check_contract(kind((5,), max_iter=8, random_state=0, **options), {"alpha": [0, 1]})


@pytest.mark.parametrize("name", ["MLPClassifier", "MLPRegressor"])
def test_defaults_are_scikit_learns(name):
    ours = globals()[name]().get_params()
    assert ours.pop("dropout") == 0
    assert ours.items() <= getattr(reference, name)().get_params().items()


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    "options",
    [
        {"activation": "relu", "epsilon": 1e-14},
        {"activation": "tanh", "solver": "sgd"},
        {"activation": "logistic", "solver": "sgd", "nesterovs_momentum": False},
    ],
)
def test_follows_scikit_learn_from_the_same_start(target, options):
    y, name = TARGETS[target], "MLPRegressor" if target in ("real", "counts") else "MLPClassifier"
    options = options | {"hidden_layer_sizes": (5, 4), "alpha": 0.1, "batch_size": 20}
    options |= {"loss": "poisson"} if target == "counts" else {}
    options |= {"shuffle": False, "warm_start": True, "max_iter": 1, "random_state": 0}
    ours = globals()[name](**options).set_params(learning_rate_init=1e-300).fit(X, y)
    theirs = getattr(reference, name)(**options).fit(X, y)
    for mine, other in zip(
        ours.coefs_ + ours.intercepts_, theirs.coefs_ + theirs.intercepts_, strict=True
    ):
        mine[...] = other
    for model in (ours, theirs):
        model.set_params(max_iter=8, learning_rate_init=0.01).fit(X, y)
    assert_allclose(ours.loss_curve_[1:], theirs.loss_curve_[1:], rtol=1e-7)
    assert_allclose(ours.coefs_[0], theirs.coefs_[0], rtol=1e-6)
    if name == "MLPClassifier":
        assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), rtol=1e-6)
        assert_allclose(ours.predict_log_proba(X), theirs.predict_log_proba(X), rtol=1e-6)
        assert_array_equal(ours.predict(X), theirs.predict(X))
    else:
        assert_allclose(ours.predict(X), theirs.predict(X), rtol=1e-6)


def test_without_hidden_layers_lbfgs_finds_ridge_regression():
    Y = np.column_stack([TARGETS["real"], TARGETS["counts"]])
    model = MLPRegressor((), solver="lbfgs", alpha=3, tol=1e-9, random_state=0).fit(X, Y)
    ridge = Ridge(alpha=3).fit(X, Y)
    assert_allclose(model.predict(X), ridge.predict(X), atol=1e-6)
    assert model.score(X, Y) == pytest.approx(ridge.score(X, Y))


@pytest.mark.parametrize("solver", ["adam", "sgd", "lbfgs"])
def test_weights_equal_repeats(solver):
    w, y = np.arange(60) % 3, TARGETS["real"]
    model = MLPRegressor((4,), solver=solver, alpha=0.5, max_iter=10, random_state=0)
    weighted = model.fit(X, y, sample_weight=w).predict(X)
    assert_allclose(weighted, model.fit(X.repeat(w, axis=0), y.repeat(w)).predict(X), atol=1e-8)


def test_early_stopping_returns_to_the_best_epoch():
    data = datasets.friedman(80, noise=5)
    options = {"early_stopping": True, "validation_fraction": 0.3, "learning_rate_init": 0.05}
    model = MLPRegressor(max_iter=2000, random_state=0, **options).fit(data.X, data.y)
    best = int(np.argmax(model.validation_scores_)) + 1
    assert best < model.n_iter_ < 2000
    assert model.best_validation_score_ == max(model.validation_scores_)
    shorter = MLPRegressor(max_iter=best, random_state=0, **options).fit(data.X, data.y)
    assert_array_equal(model.theta_, shorter.theta_)


def test_early_stopping_leaves_a_rare_class_in_training():
    y = np.r_[0, np.ones(59, int)]
    model = MLPClassifier((2,), early_stopping=True, validation_fraction=0.9, max_iter=1).fit(X, y)
    learn, held = model._hold_out(np.arange(60), y)
    assert (0 in learn, len(held)) == (True, 54)


def test_patience_and_schedules():
    y, options = TARGETS["real"], {"solver": "sgd", "tol": 10, "n_iter_no_change": 2}
    for policy in ("constant", "adaptive"):
        ours = MLPRegressor(learning_rate=policy, **options).fit(X, y)
        assert (
            ours.n_iter_
            == reference.MLPRegressor(learning_rate=policy, **options).fit(X, y).n_iter_
        )
    slow = MLPRegressor(
        solver="sgd", momentum=0, learning_rate="invscaling", max_iter=5, random_state=0
    ).fit(X, y)
    falls = -np.diff(slow.loss_curve_)
    assert falls[2] / falls[1] == pytest.approx(np.sqrt(61 / 121), rel=0.02)
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        MLPRegressor(max_iter=2).fit(X, y)


def test_partial_fit_carries_on_where_it_stopped():
    y, model = TARGETS["classes"], MLPClassifier((5,), random_state=0)
    with pytest.raises(ValueError, match="classes"):
        model.partial_fit(X, y)
    for _ in range(5):
        model.partial_fit(X, y, classes=["c", "a", "b"])
    assert_allclose(model.theta_, MLPClassifier((5,), max_iter=5, random_state=0).fit(X, y).theta_)
    with pytest.raises(ValueError, match="not among"):
        model.partial_fit(X[:1], ["d"])


@pytest.mark.parametrize("activation", ["relu", "tanh", "identity"])
@pytest.mark.parametrize("max_iter", [1, 200])
def test_divergence_is_an_error(activation, max_iter):
    x = np.arange(40.0) * 1000
    for seed in range(5):
        model = MLPRegressor(activation=activation, solver="sgd", learning_rate_init=1)
        with pytest.raises(DivergenceError, match="diverged"):
            model.set_params(max_iter=max_iter, random_state=seed).fit(x[:, None], x)
        assert not model.__sklearn_is_fitted__()


def test_unscaled_input_is_fitted_or_flagged():
    x, counts = [[1000], [2000], [3000], [4000]], [100, 200, 400, 800]
    model = MLPRegressor((), solver="lbfgs", loss="poisson", alpha=0).fit(x, counts)
    assert model.coefs_[0].item() == pytest.approx(np.log(2) / 1000, rel=1e-4)
    with pytest.warns(ConvergenceWarning, match="standardise"):
        MLPRegressor(random_state=0).fit(1e4 * X + 1e6, TARGETS["real"])


@pytest.mark.parametrize(("scale", "shift"), [(1e-4, 0), (1e-2, 0), (1, 100), (1e5, 3e5)])
def test_a_y_far_from_unit_size_is_named_as_the_cause_of_a_poor_fit(scale, shift):
    y = scale * TARGETS["real"] + shift
    with pytest.warns(ConvergenceWarning, match="y runs from .* standardise X and y"):
        assert MLPRegressor(random_state=0).fit(X, y).score(X, y) < 0.5
    unit = (y - y.mean()) / y.std()
    assert MLPRegressor(random_state=0).fit(X, unit).score(X, unit) > 0.9


@pytest.mark.parametrize("options", [{"solver": "lbfgs"}, {"dropout": 0.1}, {"solver": "sgd"}])
def test_learns_the_circle_in_float32(options):
    data, test = datasets.circle(), datasets.circle(seed=1)
    model = MLPClassifier(30, learning_rate_init=0.05, random_state=0, **options)
    assert model.fit(data.X.astype(np.float32), data.y).score(test.X, test.y) > 0.93
    assert model.coefs_[0].dtype == np.float32


@pytest.mark.parametrize(
    "settings",
    [
        {"hidden_layer_sizes": (0,)},
        {"hidden_layer_sizes": (2.5,)},
        {"activation": "step"},
        {"solver": "newton"},
        {"batch_size": 0},
        {"alpha": -1},
        {"learning_rate_init": 0},
        {"dropout": 0.5, "solver": "lbfgs"},
        {"validation_fraction": 0.01, "early_stopping": True},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        MLPClassifier(**settings).fit(X, TARGETS["binary"])
