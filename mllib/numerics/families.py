"""Exponential families, p(y; η) = b(y) exp(ηᵀT(y) − a(η)).

The log-partition a says nearly everything: a′ is the mean of T(y) and a″ its variance, so the
negative log-likelihood has gradient a′ − T(y) and curvature a″ in every family. Linear models
and the heads of networks take their losses from here.

Every function keeps the dtype of η and accepts any number of batch axes.
"""

import math
from dataclasses import dataclass

import numpy as np

from mllib.arrays import Floats
from mllib.numerics.special import logsumexp, sigmoid, softmax, softplus


class Family:
    """One row of the table. Wherever a method takes y, it means the statistic T(y)."""

    name: str
    means = (-np.inf, np.inf)  # where `link` is safely finite

    def log_base(self, y: Floats) -> Floats:
        """log b(y), here for b(y) = 1."""
        return np.zeros_like(y)

    def log_partition(self, eta: Floats) -> Floats:
        raise NotImplementedError

    def mean(self, eta: Floats, /) -> Floats:
        raise NotImplementedError

    def variance(self, eta: Floats) -> Floats:
        raise NotImplementedError

    def link(self, mean: Floats) -> Floats:
        """The η that has this mean: the inverse of a′."""
        raise NotImplementedError

    def loss(self, eta: Floats, y: Floats) -> Floats:
        """−log p(y; η), shifted so that a perfect prediction costs 0: half the deviance."""
        raise NotImplementedError

    def gradient(self, eta: Floats, y: Floats) -> Floats:
        """∂loss/∂η = a′(η) − T(y): the prediction less the target, in every family."""
        return self.mean(eta) - y

    def log_density(self, eta: Floats, y: Floats) -> Floats:
        """log p(y; η) = log b(y) + η T(y) − a(η)."""
        return self.log_base(y) + eta * y - self.log_partition(eta)


class Gaussian(Family):
    """Real y with variance 1. T(y) = y, and η is the mean."""

    name = "gaussian"

    def log_base(self, y: Floats) -> Floats:
        """b(y) = exp(−y²/2) / √(2π)."""
        return -(y**2 + math.log(2 * math.pi)) / 2

    def log_partition(self, eta: Floats) -> Floats:
        """a(η) = η²/2."""
        return eta**2 / 2

    def mean(self, eta: Floats) -> Floats:
        """a′(η) = η."""
        return eta

    def variance(self, eta: Floats) -> Floats:
        """a″(η) = 1."""
        return np.ones_like(eta)

    def link(self, mean: Floats) -> Floats:
        """η = μ."""
        return mean

    def loss(self, eta: Floats, y: Floats) -> Floats:
        """Squared error, (η − y)²/2."""
        return (eta - y) ** 2 / 2


class Bernoulli(Family):
    """y is 0 or 1. T(y) = y, b(y) = 1, and η is the log-odds."""

    name = "bernoulli"
    means = (1e-10, 1 - 1e-10)

    def log_partition(self, eta: Floats) -> Floats:
        """a(η) = log(1 + e^η)."""
        return softplus(eta)

    mean = staticmethod(sigmoid)  # a′(η) = σ(η)

    def variance(self, eta: Floats) -> Floats:
        """a″(η) = σ(η)(1 − σ(η)) = e^−|η| / (1 + e^−|η|)², which stays exact in both tails."""
        odds = np.exp(-np.abs(eta))
        return odds / (1 + odds) ** 2

    def link(self, mean: Floats) -> Floats:
        """η = log(μ / (1 − μ))."""
        return np.log(mean / (1 - mean))

    def loss(self, eta: Floats, y: Floats) -> Floats:
        """Binary cross-entropy, a(η) − ηy. Its large terms cancel first, so a tiny loss is kept."""
        return np.maximum(eta, 0) - eta * y + np.log1p(np.exp(-np.abs(eta)))


class Poisson(Family):
    """y is a count. T(y) = y, and η is the logarithm of the rate."""

    name = "poisson"
    means = (1e-300, np.inf)

    def log_base(self, y: Floats) -> Floats:
        """b(y) = 1 / y!."""
        log_factorial = np.vectorize(math.lgamma, otypes=[np.result_type(y, 1.0)])(y + 1)
        return -log_factorial

    def log_partition(self, eta: Floats) -> Floats:
        """a(η) = e^η."""
        return np.exp(eta)

    def mean(self, eta: Floats) -> Floats:
        """a′(η) = e^η."""
        return np.exp(eta)

    def variance(self, eta: Floats) -> Floats:
        """a″(η) = e^η: the variance equals the mean."""
        return np.exp(eta)

    def link(self, mean: Floats) -> Floats:
        """η = log μ."""
        return np.log(mean)

    def loss(self, eta: Floats, y: Floats) -> Floats:
        """e^η − y + y(log y − η), with 0 log 0 = 0."""
        return np.exp(eta) - y + y * (np.log(y + (y == 0)) - eta)


@dataclass(frozen=True)
class Categorical(Family):
    """y is one of K classes. T(y) is `one_hot`, b(y) = 1, and η holds K scores along `axis`.

    `mean`, `variance` and `gradient` keep the class axis; the other methods sum it away.
    """

    axis: int = -1
    name = "categorical"
    means = (1e-10, 1.0)

    def log_base(self, y: Floats) -> Floats:
        """b(y) = 1."""
        return super().log_base(y.sum(self.axis))

    def log_partition(self, eta: Floats) -> Floats:
        """a(η) = log Σₖ exp(ηₖ)."""
        return logsumexp(eta, self.axis)

    def mean(self, eta: Floats) -> Floats:
        """∇a(η) = softmax(η)."""
        return softmax(eta, self.axis)

    def variance(self, eta: Floats) -> Floats:
        """pₖ(1 − pₖ): the diagonal of the covariance ∇²a(η) = diag(p) − ppᵀ."""
        p = self.mean(eta)
        return p * (1 - p)

    def link(self, mean: Floats) -> Floats:
        """ηₖ = log pₖ, up to a constant that is chosen to make the scores sum to 0."""
        eta = np.log(mean)
        eta -= eta.mean(self.axis, keepdims=True)
        return eta

    def loss(self, eta: Floats, y: Floats) -> Floats:
        """Cross-entropy, a(η) − ηᵀT(y)."""
        return self.log_partition(eta) - (eta * y).sum(self.axis)

    def log_density(self, eta: Floats, y: Floats) -> Floats:
        """log p(y; η) = ηᵀT(y) − a(η)."""
        return -self.loss(eta, y)


GAUSSIAN, BERNOULLI, POISSON, CATEGORICAL = Gaussian(), Bernoulli(), Poisson(), Categorical()
