"""Questions on mixtures and EM that can be worked by hand."""

import numpy as np
from numpy.random import Generator

from mllib.course.mixtures.experiments import bound_at_one_point
from mllib.generative.bayes import posterior
from mllib.lesson import Problem, each, table
from mllib.unsupervised.mixture import Mixture, count_parameters, e_step, m_step


def responsibility(rng: Generator) -> Problem:
    phi = rng.choice([0.2, 0.3, 0.4, 0.6, 0.7])
    weights, densities = np.array([phi, 1 - phi]), (rng.choice(8, 2, replace=False) + 1) / 20
    joint = weights * densities
    r = posterior(np.log(joint)[None])[0, 0]
    return Problem(
        r"""
        **A responsibility.** Two components have the weights $@weights$. At a point $x$, their
        densities are $@densities$. Find $p(x)$, and the responsibility of component 1.
        """,
        {"$p(x)$": joint.sum(), "$r_1$": r},
        r"""
        Multiply each density by its weight, and add: $p(x) = @products = @p$.

        Component 1 gives $@first$ of this. So $r_1 = @first/@p = @r$.
        """,
        decimals=3,
        weights=weights,
        densities=densities,
        products=each(r"@w \times @d", w=weights, d=densities),
        first=joint[0],
        p=joint.sum(),
        r=r,
    )


def e_step_on_a_line(rng: Generator) -> Problem | None:
    x, means = rng.integers(0, 4), np.sort(rng.choice(5, 2, replace=False)).astype(float)
    phi, squares = rng.choice([0.25, 0.5, 0.75]), (x - means) ** 2
    weights = np.array([phi, 1 - phi])
    r = e_step(np.array([[x]]), Mixture(weights, means[:, None], np.ones((2, 1))))[0][0, 0]
    if not 0.05 < r < 0.95:
        return None
    a, b = weights * np.exp(-squares / 2)
    return Problem(
        r"""
        **An E-step.** Two Gaussians on a line have the weights $@weights$ and the means $@means$.
        Both variances are 1. What is the responsibility of component 1 for $x = @x$?
        """,
        {"$r_1$": r},
        r"""
        The squared distances from $x$ to the means are $@squares$. Both densities have the factor
        $1/\sqrt{2\pi}$, so it cancels.

        What remains is $@w1\, e^{-@s1/2} = @a$ and $@w2\, e^{-@s2/2} = @b$.

        So $r_1 = @a/(@a + @b) = @r$.
        """,
        weights=weights,
        means=means,
        x=x,
        squares=squares,
        w1=weights[0],
        w2=weights[1],
        s1=squares[0],
        s2=squares[1],
        a=a,
        b=b,
        r=r,
    )


def m_step_on_a_line(rng: Generator) -> Problem | None:
    x = np.sort(rng.choice(9, 4, replace=False))
    r = np.sort(rng.choice([0, 0.2, 0.4, 0.5, 0.6, 0.8, 1], 4))[::-1]
    if round(r.sum(), 9) not in (1, 2, 2.5) or r[0] == r[-1] or r[1] == 0:
        return None
    fitted = m_step(x[:, None].astype(float), np.column_stack([r, 1 - r]))
    phi, mean, variance = (part.ravel()[0] for part in fitted)
    return Problem(
        r"""
        **An M-step.** The E-step gave component 1 these responsibilities. Find its new weight,
        mean and variance.

        $$@data$$
        """,
        {r"$\phi_1$": phi, r"$\mu_1$": mean, r"$\sigma_1^2$": variance},
        r"""
        The responsibilities add up to $n_1 = @total$. So $\phi_1 = @total/4 = @phi$.

        The weighted mean is $\mu_1 = (@products)/@total = @mean$.

        The differences from this new mean are $@offsets$. So
        $\sigma_1^2 = (@squares)/@total = @variance$.
        """,
        data=table({"x_i": x, "r_{i1}": r}),
        total=r.sum(),
        products=each(r"@r \times @x", r=r, x=x),
        offsets=x - mean,
        squares=each(r"@r \times @d^2", r=r, d=x - mean),
        phi=phi,
        mean=mean,
        variance=variance,
    )


def lower_bound(rng: Generator) -> Problem | None:
    joint, q = rng.integers(1, 5, 2) / 10, rng.choice([0.2, 0.5, 0.8])
    bound, log_p = bound_at_one_point(joint, q), np.log(joint.sum())
    if log_p - bound < 0.03:
        return None
    ratios = joint / [q, 1 - q]
    return Problem(
        r"""
        **The ELBO.** At one point, $p(x, z = 1) = @a$ and $p(x, z = 2) = @b$. Take $Q = @Q$. Find
        the ELBO, and its gap to $\log p(x)$. Use natural logarithms.
        """,
        {"ELBO": bound, "Gap": log_p - bound},
        r"""
        The ratios $p(x, z = k)/Q_k$ are $@ratios$. So the ELBO is $@terms = @bound$.

        $\log p(x) = \log(@a + @b) = @log_p$. The gap is $@log_p - @bound = @gap$.

        The gap would be 0 if $Q$ were the posterior, $@best$.
        """,
        a=joint[0],
        b=joint[1],
        Q=[q, 1 - q],
        ratios=ratios,
        terms=each(r"@q \log @t", q=[q, 1 - q], t=ratios),
        bound=bound,
        log_p=log_p,
        gap=log_p - bound,
        best=joint / joint.sum(),
    )


def bic(rng: Generator) -> Problem:
    (K, d), n = rng.integers(2, 5, 2).tolist(), rng.choice([100, 200, 500])
    log_L, triangle = -n * rng.integers(3, 7), d * (d + 1) // 2
    p = count_parameters(K, d, "full")
    score = -2 * log_L + p * np.log(n)
    return Problem(
        r"""
        **The BIC.** A mixture has $K = @K$ components with full covariances, in $d = @d$
        dimensions. On $n = @n$ points, the log-likelihood is $\ell = @log_L$. Find the number $m$
        of free parameters, and the BIC.
        """,
        {"$m$": p, "BIC": score},
        r"""
        The weights add up to 1, so they have $K - 1$ free numbers. Each mean has $d = @d$. Each
        covariance is symmetric, so it has $d(d + 1)/2 = @triangle$.

        So $m = (@K - 1) + @K \times @d + @K \times @triangle = @p$.

        The BIC is $-2 \times @log_L + @p \log @n = @score$.
        """,
        decimals=0,
        K=K,
        d=d,
        n=n,
        log_L=log_L,
        triangle=triangle,
        p=p,
        score=score,
    )


QUESTIONS = [responsibility, e_step_on_a_line, m_step_on_a_line, lower_bound, bic]
