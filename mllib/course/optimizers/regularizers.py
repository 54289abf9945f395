"""Ways to reduce overfitting: weight decay, dropout, input noise and early stopping."""

import numpy as np

from mllib import nn
from mllib.arrays import Floats
from mllib.cache import cached
from mllib.course.common.training import Run, Training
from mllib.course.optimizers.experiments import Model, share_right
from mllib.datasets import Dataset
from mllib.nn.optimizers import adam, decay

DECAY_STEPS, DECAY_ALPHA = 300, 0.01


@cached()
def useless_weights(strength: float, ratio: float) -> tuple[Floats, Floats]:
    """Three groups of 100 weights start at 1. Their gradients are noise of size 1/ratio, 1, ratio.

    One copy has the L2 penalty, which adds λθ to that gradient. The other has AdamW, which leaves
    the gradient alone and shrinks θ by itself. Each result has the groups' means at every step.
    """
    l2, weight_decay = strength * np.eye(2)[..., None, None]  # for each of the two copies
    path: Floats = np.ones((DECAY_STEPS + 1, 2, 3, 100))
    m = v = 0 * path[0]
    settings = DECAY_ALPHA, nn.Adam.beta1, nn.Adam.beta2, nn.Adam.eps
    for t, noise in enumerate(_noise() * np.array([[1 / ratio], [1], [ratio]]), start=1):
        g, theta = noise + l2 * path[t - 1], decay(path[t - 1], DECAY_ALPHA, weight_decay)
        path[t], m, v = adam(theta, g, m, v, t, *settings)
    return path[:, 0].mean(axis=-1), path[:, 1].mean(axis=-1)


@cached(1)
def _noise() -> Floats:
    return np.random.default_rng(0).normal(size=(DECAY_STEPS, 3, 100))


FIT_STOPS = range(0, 601, 10)


def large_model(sample: Dataset, dropout: float = 0, noise: float = 0) -> Model:
    """A network with far more weights than a small sample has points."""
    sizes = [2, 32, 32, len(sample.class_names)]
    return Model(nn.mlp(sizes, "relu", "softmax", dropout=dropout, input_noise=noise), sample)


@cached()
def regularised(
    sample: Dataset, validation: Dataset, weight_decay: float, dropout: float, noise: float
) -> Training:
    """Train with AdamW. It measures the training and validation losses, free of any noise."""
    model = large_model(sample, dropout, noise)
    start = model.net.initialize(nn.he(), seed=0, dtype=np.float32)
    rule = nn.AdamW(0.01, weight_decay=weight_decay)
    samples = [(model.inputs(data.X), data.y) for data in (sample, validation)]
    return Training(model.net, start, *samples[0], rule, FIT_STOPS, samples)


def early_stop(run: Run) -> Run:
    """The run up to the stop at which its validation loss was lowest."""
    return run.up_to(run.t[run.losses[:, 1].argmin()])


def thinned(net: nn.Network, theta: Floats, rate: float, count: int) -> Floats:
    """`count` copies of θ. Each loses hidden units at random, and scales up the survivors."""
    copies = np.tile(theta, (count, 1))
    for layer, (W, _) in list(net.weights(copies).items())[1:]:
        survives = np.random.default_rng(layer).random((count, W.shape[1], 1)) >= rate
        W *= survives / (1 - rate)
    return copies


def alone_and_averaged(model: Model, thetas: Floats, test: Dataset) -> tuple[float, float]:
    """The mean accuracy of several networks, and the accuracy of their mean prediction."""
    P = model.predict(thetas, test.X)
    return float(share_right(P, test).mean()), float(share_right(P.mean(axis=0), test))
