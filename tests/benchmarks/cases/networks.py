"""Networks against scikit-learn's, with the same steps, precision and architecture."""

from copy import deepcopy
from functools import partial

import numpy as np
from sklearn import neural_network as reference

from mllib import datasets, nn
from tests.benchmarks.library import Case, Race

NO_STOPPING = {"random_state": 0, "tol": 0, "n_iter_no_change": 10**6}


def fits(name, X, y, **settings):
    settings |= NO_STOPPING
    return Race(
        lambda: getattr(nn, name)(**settings).fit(X, y),
        lambda: getattr(reference, name)(**settings).fit(X, y),
        lambda model: model.score(X, y),
    )


def spirals(dtype, activation):
    """Both go on from the same weights: a ReLU start alone moves accuracy from 0.85 to 1."""
    data = datasets.spirals(400)
    X, y = data.X.astype(dtype), data.y
    settings = NO_STOPPING | {"batch_size": 400, "learning_rate_init": 0.03, "warm_start": True}
    ours, theirs = (
        library.MLPClassifier((50,), activation, max_iter=1, **settings).fit(X, y)
        for library in (nn, reference)
    )
    for mine, other in zip(
        ours.coefs_ + ours.intercepts_, theirs.coefs_ + theirs.intercepts_, strict=True
    ):
        mine[...] = other

    def train(model):
        return deepcopy(model).set_params(max_iter=3000).fit(X, y)

    return Race(partial(train, ours), partial(train, theirs), lambda model: model.score(X, y))


def xor_starts():
    data, steps = datasets.xor(), 1000

    def ours():
        net = nn.mlp([2, 4, 1], "tanh", "sigmoid")
        start = net.initialize(nn.xavier(), nn.xavier(), seed=range(20))
        end = nn.finish(nn.train(net, start, data.X, data.y, nn.Adam(0.05), steps))
        return net.classify(end.theta, data.X)

    def theirs():
        settings = {"alpha": 0, "learning_rate_init": 0.05, "tol": 0, "n_iter_no_change": steps}
        model = partial(reference.MLPClassifier, (4,), "tanh", max_iter=steps, **settings)
        return [model(random_state=s).fit(data.X, data.y).predict(data.X) for s in range(20)]

    return Race(ours, theirs, lambda labels: (labels == data.y).all(axis=1).mean())


def table(n, d, classes=2, dtype=np.float64, **settings):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d)).astype(dtype)
    scores = np.tanh(X @ rng.normal(size=(d, 8)) / np.sqrt(d)) @ rng.normal(size=(8, classes or 1))
    if classes:
        return fits("MLPClassifier", X, scores.argmax(axis=1), **settings)
    return fits("MLPRegressor", X, scores[:, 0], **settings)


def prediction():
    race = table(400, 2, hidden_layer_sizes=(50, 50), max_iter=50)
    ours, theirs = race.ours(), race.theirs()
    grid = np.random.default_rng(1).normal(size=(10_000, 2))
    return Race(lambda: ours.predict_proba(grid), lambda: theirs.predict_proba(grid), np.std)


two_layers = partial(table, 20_000, 50, hidden_layer_sizes=(100, 100), max_iter=5)

CASES = [
    *(
        Case(f"MLP [2,50,2] {f}, 400 points, 3000 steps, {t}", partial(spirals, t, f), target)
        for f in ("tanh", "relu")
        for t, target in (("float32", 2), ("float64", 1.5))
    ),
    Case("MLP, 20 XOR starts, 1000 steps", xor_starts, 25),
    Case("MLP [50,100,100,2], 20,000 rows, mini-batches", two_layers, 1.2, memory=True),
    Case("MLP [50,100,100,2], 20,000 rows, float32", partial(two_layers, dtype=np.float32), 1.2),
    Case("MLP defaults, 30 x 4", partial(table, 30, 4), 2),
    Case("MLP regressor defaults, 300 x 10", partial(table, 300, 10, 0), 2),
    Case("MLP, 2,000 x 20, 30 classes", partial(table, 2000, 20, 30, max_iter=20)),
    Case("MLP, 500 x 2,000", partial(table, 500, 2000, max_iter=10)),
    Case("MLP, 200,000 x 5", partial(table, 200_000, 5, max_iter=2), memory=True),
    Case("MLP by L-BFGS, 300 x 10", partial(table, 300, 10, 0, solver="lbfgs")),
    Case("MLP [2,50,50,2], predict 10,000 rows", prediction, 2),
]
