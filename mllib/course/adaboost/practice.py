"""Questions on AdaBoost that can be worked by hand."""

import math

import numpy as np
from numpy.random import Generator

from mllib.arrays import Floats
from mllib.course.adaboost import experiments
from mllib.course.adaboost.plain_loop import fit_stump
from mllib.ensembles.adaboost import error_bounds, learner_weight, reweight, weighted_error
from mllib.lesson import Problem, each, table


def _weighted_points(rng: Generator, n: int) -> tuple[Floats, Floats]:
    """Labels of ±1, and weights in tenths."""
    return rng.choice([-1.0, 1], n), (1 + rng.multinomial(10 - n, np.full(n, 1 / n))) / 10


def best_stump(rng: Generator) -> Problem | None:
    x, (y, w) = np.arange(1.0, 6), _weighted_points(rng, 5)
    thresholds = x[:-1] + 0.5
    errors = np.array([weighted_error(w, np.where(x > t, 1, -1) != y) for t in thresholds])
    least = weighted_error(w, fit_stump(x[:, None], y, w)(x[:, None]) != y)
    either = np.minimum(errors, 1 - errors)
    if not least or np.isclose(either, least).sum() != 1:
        return None
    best = thresholds[either.argmin()]
    return Problem(
        r"""
        **The best stump.** A stump answers $+1$ on one side of a threshold $t$, and $-1$ on the
        other. Which midpoint $t$ gives the least weighted error? What is that error?

        $$@data$$
        """,
        {"$t$": best, r"$\varepsilon$": least},
        r"""
        For each $t$, take the stump that answers $+1$ on the right. Add up the weights of its
        mistakes. The opposite stump has 1 minus that error.

        $$@working$$

        The least error is $@least$, at $t = @best$.
        """,
        data=table({"x": x, "y": y, "w": w}),
        working=table(
            {"t": thresholds, r"+1 \text{ on the right}": errors, r"\text{opposite}": 1 - errors}
        ),
        least=least,
        best=best,
    )


def one_round(rng: Generator) -> Problem | None:
    (y, w), wrong = _weighted_points(rng, 5), rng.random(5) < 0.3
    epsilon = weighted_error(w, wrong)
    if not 0 < epsilon < 0.45:
        return None
    alpha = learner_weight(epsilon)
    scaled, new = w * np.exp(np.where(wrong, alpha, -alpha)), reweight(w, wrong, alpha)
    return Problem(
        r"""
        **One round.** A stump $h$ gives these answers. Find its $\varepsilon$, its $\alpha$, and
        the new weight of the first point.

        $$@data$$
        """,
        {r"$\varepsilon$": epsilon, r"$\alpha$": alpha, "$w_1$": new[0]},
        r"""
        The mistakes have the weights $@mistakes$. So $\varepsilon = @epsilon$.

        Then $\alpha = \frac12 \log(@right/@epsilon) = @alpha$.

        Multiply the weight of each mistake by $e^{\alpha} = @up$, and each other weight by
        $e^{-\alpha} = @down$. This gives $@scaled$, with the sum $Z = @Z$.

        So the new $w_1$ is $@first/@Z = @new$.
        """,
        data=table({"y": y, "h(x)": np.where(wrong, -y, y), "w": w}),
        mistakes=w[wrong],
        epsilon=epsilon,
        right=1 - epsilon,
        alpha=alpha,
        up=np.exp(alpha),
        down=np.exp(-alpha),
        scaled=scaled,
        Z=scaled.sum(),
        first=scaled[0],
        new=new[0],
    )


def weighted_vote(rng: Generator) -> Problem | None:
    epsilon, h = rng.choice([0.1, 0.2, 0.25, 0.3, 0.4], 3, replace=False), rng.choice([-1, 1], 3)
    alpha, y = np.array([learner_weight(error) for error in epsilon]), rng.choice([-1, 1])
    F = alpha @ h
    if abs(h.sum()) == 3 or abs(F) < 0.05:
        return None
    margin = experiments.margins(y, F, epsilon)
    return Problem(
        r"""
        **The vote.** Three stumps have these weighted errors, and give these answers at a point
        with $y = @y$. What are the point's score and its margin?

        $$@data$$
        """,
        {"$F$": F, "Margin": margin},
        r"""
        Use $\alpha = \frac12 \log\frac{1-\varepsilon}\varepsilon$ for each stump, to get $@alpha$.

        So $F = @terms = @F$.

        The $\alpha$ add up to $@total$. So the margin is $@y \times @F/@total = @margin$. A
        positive margin means that the vote is right.
        """,
        y=y,
        data=table({r"\varepsilon": epsilon, "h(x)": h}),
        alpha=alpha,
        terms=each(r"@alpha \times @h", alpha=alpha, h=h),
        F=F,
        total=alpha.sum(),
        margin=margin,
    )


def error_bound(rng: Generator) -> Problem:
    epsilon = np.sort(rng.choice([0.1, 0.2, 0.25, 0.3, 0.4], 3))
    tight, loose = (bound[-1] for bound in error_bounds(epsilon))
    Z, gamma = 2 * np.sqrt(epsilon * (1 - epsilon)), 0.5 - epsilon
    return Problem(
        r"""
        **The bounds.** Three rounds have the weighted errors $@epsilon$. Find both bounds on the
        training error.
        """,
        {r"$\prod_t Z_t$": tight, r"$\exp(-2\sum_t \gamma_t^2)$": loose},
        r"""
        Each $Z_t$ is $2\sqrt{\varepsilon_t(1-\varepsilon_t)}$. So the first bound is
        $@factors = @tight$.

        The edges $\gamma_t = \frac12 - \varepsilon_t$ are $@gamma$, and $@squares = @total$.

        So the second bound is $\exp(-2 \times @total) = @loose$.
        """,
        epsilon=epsilon,
        factors=each("@Z", r" \times ", Z=Z),
        tight=tight,
        gamma=gamma,
        squares=each("@gamma^2", gamma=gamma),
        total=gamma @ gamma,
        loose=loose,
    )


def enough_rounds(rng: Generator) -> Problem:
    n, epsilon = rng.choice([20, 50, 100, 500, 1000]), rng.choice([0.2, 0.25, 0.3, 0.4])
    T = (error_bounds(np.full(400, epsilon))[1] < 1 / n).argmax() + 1
    rate = 2 * (0.5 - epsilon) ** 2
    return Problem(
        r"""
        **Enough rounds.** There are $@n$ training points, and every stump has
        $\varepsilon \le @epsilon$. By the bound $\exp(-2\sum_t \gamma_t^2)$, how many rounds $T$
        guarantee a training error of zero?
        """,
        {"$T$": T},
        r"""
        One mistake is an error of $1/@n$. So the bound must be below that.

        Every edge is at least $\gamma = 0.5 - @epsilon = @gamma$, and $2\gamma^2 = @rate$. We need
        $e^{-@rate\,T} < 1/@n$.

        Take logarithms: $T > \log(@n)/@rate = @least$. So $T = @T$.
        """,
        decimals=0,
        n=n,
        epsilon=epsilon,
        gamma=0.5 - epsilon,
        rate=rate,
        least=math.log(n) / rate,
        T=T,
    )


QUESTIONS = (best_stump, one_round, weighted_vote, error_bound, enough_rounds)
