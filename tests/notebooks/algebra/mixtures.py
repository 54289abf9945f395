import numpy as np
from scipy.stats import multivariate_normal

from mllib.course.mixtures.experiments import (
    elbo,
    m_step_for_one_mean,
    start_at,
    two_groups,
    with_mean,
)
from mllib.unsupervised.mixture import e_step, m_step
from tests.notebooks.algebra import symbols_for


@symbols_for("The ELBO, and when it touches")
def _(rng):
    joint = rng.uniform(0.05, 0.3, 3)
    return {
        "x": 0.0,
        "Q": rng.dirichlet(np.ones(3)),
        "r": joint / joint.sum(),
        "p(x)": lambda: joint.sum(),
        "p(x, k)": "J_k",
        "J": joint,
    }


@symbols_for("EM never lowers the likelihood")
def _(rng):
    X, theta = two_groups(4), rng.normal()
    r, _ = e_step(X, with_mean(theta))
    return {
        "r": r,
        "theta": theta,
        r"\theta'": m_step_for_one_mean(X, r).means[0, 0],
        "ell": lambda theta: e_step(X, with_mean(theta))[1],
        "ELBO": lambda r, theta: elbo(X, with_mean(theta), r),
    }


def one_component(rng):
    X, r, root = rng.normal(size=(5, 2)), rng.random(5), rng.normal(size=(2, 2))
    _, [mean], [covariance] = m_step(X, r[:, None])
    symbols = {"x": X, "r": r, "d": 2, "Sigma": root @ root.T + np.eye(2)}
    return symbols | {r"\hat\mu": mean, r"\hat\Sigma": covariance}


@symbols_for("The M-step for a mean", draws=3)
def _(rng):
    return one_component(rng) | {
        "mu": rng.normal(size=2),
        "F": lambda *, r, x, mu, Sigma: r @ multivariate_normal(mu, Sigma).logpdf(x),
    }


@symbols_for("The M-step for a covariance", draws=3)
def _(rng):
    given = one_component(rng)

    def F(*, r, v, P):
        """Changing one entry of P makes it unsymmetric, and only its symmetric part counts."""
        return r @ multivariate_normal(cov=np.linalg.inv((P + P.T) / 2)).logpdf(v)

    return given | {
        "v": given["x"] - given[r"\hat\mu"],
        "P": np.linalg.inv(given["Sigma"]),
        "F": F,
        "i": 2,
    }


@symbols_for("The M-step for the weights")
def _(rng):
    r = rng.dirichlet(np.ones(3), 6)
    totals = {f"n_{k}": total for k, total in enumerate(r.sum(axis=0), 1)}
    return totals | {
        "n": 6,
        "K": 3,
        "k": 2,
        "lambda_": 6.0,
        "phi": rng.dirichlet(np.full(3, 9)),
        r"\hat\phi": m_step(rng.normal(size=(6, 1)), r).weights,
    }


@symbols_for("Responsibilities become 0 or 1")
def _(rng):
    x, means = rng.normal(size=(1, 2)), rng.normal(size=(3, 2))
    D = ((x - means) ** 2).sum(axis=1)
    return {
        "D": D,
        "k": D.argmin() + 1,
        "j": D.argmax() + 1,
        "sigma": rng.uniform(0.5, 2),
        "r": lambda *, sigma: e_step(x, start_at(means, sigma**2))[0][0],
    }
