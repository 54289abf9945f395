"""Results do not depend on the units of the weights, or of the target."""

import numpy as np
import pytest

import mllib
from mllib import datasets, metrics
from mllib.base import clone
from mllib.linear import LeastAbsoluteDeviations

pytestmark = pytest.mark.filterwarnings("ignore::mllib.ConvergenceWarning")

rng = np.random.default_rng(0)
X = np.column_stack([np.arange(60.0), rng.integers(0, 5, 60)])
Y = X[:, 0] ** 2
CLASSES = np.digitize(X[:, 0] + rng.normal(0, 12, 60), [20, 40])
UNEVEN = rng.integers(0, 4, 60).astype(float)
SEEDED = {"random_state": 0}
FEW = {"n_estimators": 8, **SEEDED}

# A penalty is weighed against the sum of the weights, so it is switched off here.
REGRESSORS = [
    mllib.LinearRegression(),
    mllib.LinearRegression(solver="gd", max_iter=50),
    mllib.Ridge(0),
    LeastAbsoluteDeviations(),
    mllib.GLM(),
    mllib.PoissonRegressor(alpha=0),
    mllib.DecisionTreeRegressor(max_depth=4),
    mllib.RandomForestRegressor(**FEW),
    mllib.RandomForestRegressor(**FEW, bootstrap=False, max_depth=3),
    mllib.BaggingRegressor(mllib.LinearRegression(), **FEW, bootstrap=False),
    *(
        mllib.GradientBoostingRegressor(loss=loss, n_estimators=40, **SEEDED, **options)
        for loss in ("squared_error", "absolute_error", "huber")
        for options in ({}, {"max_bins": 12}, {"subsample": 0.7, "n_iter_no_change": 3})
    ),
]
OTHERS = [
    mllib.LogisticRegression(C=np.inf, class_weight="balanced"),
    mllib.DecisionTreeClassifier(),
    mllib.DecisionTreeClassifier(criterion="entropy", ccp_alpha=0.03, class_weight="balanced"),
    mllib.DecisionTreeClassifier(criterion="misclassification", max_depth=3),
    mllib.RandomForestClassifier(**FEW, class_weight="balanced"),
    mllib.BaggingClassifier(**FEW),
    mllib.AdaBoostClassifier(**FEW),
    mllib.GradientBoostingClassifier(**FEW),
    mllib.MLPClassifier(4, alpha=0, max_iter=5, **SEEDED),
    mllib.MLPRegressor(4, alpha=0, max_iter=5, **SEEDED),
    mllib.KMeans(3, **SEEDED),
    mllib.StandardScaler(),
]


def answers(model, y, weights=None):
    fitted = clone(model).fit(X, y, sample_weight=weights)
    method = next(m for m in ("predict_proba", "transform", "predict") if hasattr(fitted, m))
    return getattr(fitted, method)(X)


@pytest.mark.parametrize("model", REGRESSORS + OTHERS, ids=repr)
@pytest.mark.parametrize("weights", [None, UNEVEN], ids=["equal", "uneven"])
def test_scaling_every_weight_changes_no_model(model, weights):
    y = Y if model in REGRESSORS else CLASSES
    expected = answers(model, y, weights)
    for scale in (1 / 60, 0.7, 1e-12, 1e12):
        scaled = scale * (np.ones(60) if weights is None else weights)
        np.testing.assert_allclose(answers(model, y, scaled), expected, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("name", sorted(set(metrics.__all__) - {"auc", "confusion_matrix"}))
def test_scaling_every_weight_changes_no_score(name):
    guess = X[:, 0] > 25 if name[:2] in ("ac", "ba", "f1", "re") else X[:, 0] // 3 / 20
    guess = X[:, 0] > 25 if name == "precision_score" else guess
    options = {"drop_intermediate": False} if name == "roc_curve" else {}

    def score(weights):
        result = getattr(metrics, name)(CLASSES > 0, guess, sample_weight=weights, **options)
        return np.hstack(result) if "curve" in name else result

    for scale in (1 / 60, 1e-200, 1e200):
        np.testing.assert_allclose(score(scale * UNEVEN), score(UNEVEN))
        np.testing.assert_allclose(score(np.full(60, scale)), score(None))


@pytest.mark.parametrize("model", REGRESSORS, ids=repr)
def test_scaling_the_target_scales_the_predictions(model):
    expected = answers(model, Y)
    for scale in (2.0**-7, 2.0**-40, 2.0**40):
        np.testing.assert_allclose(answers(model, Y * scale) / scale, expected, 1e-5, 1e-4)


@pytest.mark.parametrize("loss", ["squared_error", "absolute_error", "huber"])
def test_boosting_stops_early_at_the_same_round_in_any_unit(loss):
    X, y = datasets.sine(200, 0.05)
    model = mllib.GradientBoostingRegressor(
        loss=loss, n_estimators=300, n_iter_no_change=5, **SEEDED
    )
    fits = [clone(model).fit(X, y * scale) for scale in (1, 2.0**-7, 2.0**20)]
    assert 20 < fits[0].n_estimators_ == fits[1].n_estimators_ == fits[2].n_estimators_ < 300
    assert model.fit(X, y / 100).score(X, y / 100) > 0.98


@pytest.mark.parametrize(("solver", "least"), [("adam", -1), ("lbfgs", 0.9)])
def test_a_small_target_does_not_stop_a_network_at_its_start(solver, least):
    """The starting weights are far too large for this y, so Adam's R² begins below −1000."""
    X = np.linspace(-1, 1, 50)[:, None]
    y = X[:, 0] ** 2 / 100
    options = {"solver": solver, "alpha": 0, "learning_rate_init": 0.01, "max_iter": 600}
    for seed in range(3):
        assert mllib.MLPRegressor(20, **options, random_state=seed).fit(X, y).score(X, y) > least


def test_small_steps_or_units_do_not_stop_a_perceptron_early():
    X, y = datasets.diagonal(noise=0.05)
    model = mllib.Perceptron(fit_intercept=False)
    passes = model.fit(X, y).n_iter_
    assert passes > 6
    assert (
        model.fit(X / 1024, y).n_iter_ == model.set_params(eta0=2**-20).fit(X, y).n_iter_ == passes
    )
