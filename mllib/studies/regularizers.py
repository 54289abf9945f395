"""Ways to hold a network back: weight decay, dropout, input noise and early stopping."""

from collections.abc import Iterator

import numpy as np

from mllib import nn
from mllib.arrays import Data, Floats
from mllib.datasets import Dataset
from mllib.studies.optimizers import Model, share_right
from mllib.studies.recording import Recording, record
from mllib.studies.sharing import resumable

DECAY_STEPS, DECAY_ALPHA = 300, 0.01


@resumable()
def useless_weights(decoupled: bool, strength: float, ratio: float) -> Iterator[Recording]:
    """Three groups of 100 weights start at 1. Their gradients are noise of size 1/ratio, 1, ratio.

    L2 adds λθ to that gradient. AdamW leaves the gradient alone, and shrinks θ by itself.
    """
    rng, sizes = np.random.default_rng(0), np.array([[1 / ratio], [1], [ratio]])
    l2, weight_decay = (0, strength) if decoupled else (strength, 0)

    def gradient(theta: Floats) -> Data:
        return sizes * rng.normal(size=theta.shape) + l2 * theta

    rule = nn.AdamW(DECAY_ALPHA, weight_decay=weight_decay)
    steps = nn.descend(lambda theta: np.zeros(3), gradient, np.ones((3, 100)), rule, DECAY_STEPS)
    return record(steps, DECAY_STEPS, 5, lambda step: step.theta.mean(axis=1), keep_theta=False)


FIT_STEPS, FIT_EVERY = 600, 10


def roomy_model(sample: Dataset, dropout: float = 0, noise: float = 0) -> Model:
    """A network with far more weights than a small sample has points."""
    sizes = [2, 32, 32, len(sample.class_names)]
    return Model(nn.mlp(sizes, "relu", "softmax", dropout=dropout, input_noise=noise), sample)


@resumable()
def regularised(
    sample: Dataset, validation: Dataset, decay: float, dropout: float, noise: float
) -> Iterator[Recording]:
    """Train with AdamW. It measures the training and validation losses, free of any noise."""
    model = roomy_model(sample, dropout, noise)
    start = model.net.initialize(nn.he(), seed=0, dtype=np.float32)
    rule = nn.AdamW(0.01, weight_decay=decay)
    steps = nn.train(model.net, start, model.inputs(sample.X), sample.y, rule, FIT_STEPS)

    def losses(step: nn.Step) -> list[Floats]:
        return [model.loss(step.theta, data) for data in (sample, validation)]

    return record(steps, FIT_STEPS, FIT_EVERY, losses)


def early_stop(run: Recording) -> int:
    """The step at which the validation loss was lowest."""
    return run.every * int(run.measured[:, 1].argmin())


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
