"""Boosting beside scikit-learn's and LightGBM's. Quality is the error on fresh data."""

from functools import partial

import numpy as np
from sklearn import ensemble

from mllib import ensembles
from mllib.trees import DecisionTreeClassifier
from tests.benchmarks.cases.trees import friedman
from tests.benchmarks.library import Case, Race


def circle(n, seed):
    X = np.random.default_rng(seed).uniform(-1, 1, (n, 2))
    return X, ((X**2).sum(axis=1) < 2 / np.pi).astype(int)


def adaboost(criterion):
    train, (X, y) = circle(300, 0), circle(5000, 1)
    stump = DecisionTreeClassifier(max_depth=1, criterion=criterion)
    ours = ensembles.AdaBoostClassifier(stump, n_estimators=2000)
    theirs = ensemble.AdaBoostClassifier(n_estimators=2000)
    return Race(
        lambda: ours.fit(*train).staged_error(X, y),
        lambda: [np.mean(p != y) for p in theirs.fit(*train).staged_predict(X)],
        min,
    )


def lightgbm(classes, max_depth, n_estimators):
    from lightgbm import LGBMRegressor

    exact = {"min_child_samples": 1, "min_data_in_bin": 1, "max_bin": 300, "num_leaves": 64}
    return LGBMRegressor(
        max_depth=max_depth, n_estimators=n_estimators, n_jobs=1, verbose=-1, **exact
    )


def histograms(classes, max_depth, n_estimators):
    kind = getattr(ensemble, "HistGradientBoosting" + ("Classifier" if classes else "Regressor"))
    return kind(
        max_depth=max_depth, max_iter=n_estimators, max_leaf_nodes=None, early_stopping=False
    )


def fitting(n, d, classes=0, kind="continuous", rival=None, seed=0, **params):
    X, y = friedman(n, d, classes, kind=kind)
    fresh, truth = friedman(5000, d, classes, seed=1, kind=kind)
    name = "GradientBoosting" + ("Classifier" if classes else "Regressor")
    ours = getattr(ensembles, name)(random_state=seed, **params)
    theirs = (
        rival(classes, **params) if rival else getattr(ensemble, name)(random_state=seed, **params)
    )

    def error(model):
        predicted = model.predict(fresh)
        return np.mean(predicted != truth if classes else (predicted - truth) ** 2)

    return Race(lambda: ours.fit(X, y), lambda: theirs.fit(X, y), error)


def subsampled():
    """Ten seeds, since the error of one varies by 4% in either library."""
    races = [fitting(300, 10, subsample=0.5, max_features=3, seed=seed) for seed in range(10)]
    return Race(
        lambda: [race.ours() for race in races],
        lambda: [race.theirs() for race in races],
        lambda models: np.mean([races[0].quality(model) for model in models]),
    )


def staged_curve():
    train, (X, y) = friedman(300, 10), friedman(5000, 10, seed=1)
    ours, theirs = (
        module.GradientBoostingRegressor(n_estimators=1000).fit(*train)
        for module in (ensembles, ensemble)
    )
    return Race(
        lambda: ours.staged_error(X, y),
        lambda: [np.mean((p - y) ** 2) for p in theirs.staged_predict(X)],
        min,
    )


lesson = partial(fitting, 300, 10, max_depth=3, n_estimators=1000)
large = partial(fitting, 50_000, 20, rival=histograms, max_depth=6, n_estimators=100)

CASES = [
    *(
        Case(f"AdaBoost, 2000 {name} stumps, staged error on 5,000", partial(adaboost, name), 25)
        for name in ("gini", "misclassification")
    ),
    Case("boosting 300 x 10, depth 3, 1000 rounds", lesson, 4),
    Case(
        "boosting 300 x 10, depth 3, 1000 rounds, beside LightGBM", partial(lesson, rival=lightgbm)
    ),
    Case("boosting's staged curve, 1000 rounds on 5,000 rows", staged_curve, 3),
    Case("boosting 50,000 x 20, depth 6, beside HistGradientBoosting", large, 0.67, True),
    Case("boosting 50,000 x 20, two classes, beside HistGradientBoosting", partial(large, 2), 0.67),
    Case("boosting shape: depth 1", partial(fitting, 300, 10, max_depth=1), 2),
    Case("boosting shape: depth 6", partial(fitting, 300, 10, max_depth=6), 2),
    Case("boosting shape: Huber loss", partial(fitting, 300, 10, loss="huber"), 2),
    Case("boosting shape: subsampled, 10 seeds", subsampled, 2),
    Case("boosting shape: 5 classes", partial(fitting, 300, 10, 5, n_estimators=30), 2),
    Case("boosting shape: 30 rows", partial(fitting, 30, 5), 2),
    Case("boosting shape: wide, 200 x 2,000", partial(fitting, 200, 2000, n_estimators=10)),
    Case(
        "boosting shape: mostly one-hot", partial(fitting, 5000, 475, 0, "mixed", n_estimators=10)
    ),
    Case("boosting shape: heavy ties", partial(fitting, 2000, 10, kind="ties")),
    Case("boosting shape: one-hot", partial(fitting, 2000, 100, kind="one-hot", n_estimators=30)),
]
