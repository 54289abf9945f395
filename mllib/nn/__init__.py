"""Neural networks, with every derivative written by hand. Read the files in this order:

model      layers, activations, passes (forward and backward), network, initializers
loss       heads
optimiser  optimizers, schedules
loop       training

Built on these are `estimators`, with scikit-learn's interface, `checks` and `history`.
"""

from mllib.nn.activations import (
    ACTIVATIONS,
    GELU,
    Activation,
    Identity,
    LeakyReLU,
    ReLU,
    Sigmoid,
    Tanh,
)
from mllib.nn.checks import Cost, GradientCheck, check_gradient, cost, numerical_gradient
from mllib.nn.estimators import MLPClassifier, MLPRegressor
from mllib.nn.heads import HEADS, Head
from mllib.nn.history import Curve, History
from mllib.nn.initializers import constant, he, normal, scaled, xavier
from mllib.nn.layers import BatchNorm, Dense, Dropout, Layer, LayerNorm, Noise, Residual
from mllib.nn.network import Network, mlp
from mllib.nn.optimizers import SGD, Adam, AdamW, Momentum, Nesterov, Optimizer
from mllib.nn.passes import Backprop, Pass, rms
from mllib.nn.schedules import cosine_decay, inverse_decay, linear_decay, step_decay, warmup
from mllib.nn.training import Step, descend, finish, train

__all__ = [
    "ACTIVATIONS",
    "GELU",
    "HEADS",
    "SGD",
    "Activation",
    "Adam",
    "AdamW",
    "Backprop",
    "BatchNorm",
    "Cost",
    "Curve",
    "Dense",
    "Dropout",
    "GradientCheck",
    "Head",
    "History",
    "Identity",
    "Layer",
    "LayerNorm",
    "LeakyReLU",
    "MLPClassifier",
    "MLPRegressor",
    "Momentum",
    "Nesterov",
    "Network",
    "Noise",
    "Optimizer",
    "Pass",
    "ReLU",
    "Residual",
    "Sigmoid",
    "Step",
    "Tanh",
    "check_gradient",
    "constant",
    "cosine_decay",
    "cost",
    "descend",
    "finish",
    "he",
    "inverse_decay",
    "linear_decay",
    "mlp",
    "normal",
    "numerical_gradient",
    "rms",
    "scaled",
    "step_decay",
    "train",
    "warmup",
    "xavier",
]
