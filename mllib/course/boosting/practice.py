"""Questions on gradient boosting that can be worked by hand."""

import numpy as np
from numpy.random import Generator

from mllib.course.boosting import experiments
from mllib.course.boosting.experiments import LOGISTIC
from mllib.course.boosting.plain_loop import initial_score
from mllib.ensembles import GradientBoostingClassifier, GradientBoostingRegressor
from mllib.ensembles.losses import AbsoluteLoss, HuberLoss, SquaredLoss
from mllib.lesson import Problem, each, table
from mllib.numerics.special import sigmoid


def first_round(rng: Generator) -> Problem | None:
    x, y, nu = np.arange(1, 5), rng.integers(0, 10, 4), rng.choice([0.1, 0.2, 0.5])
    model = GradientBoostingRegressor(n_estimators=1, learning_rate=nu, max_depth=1)
    new, start = model.fit(x[:, None], y).predict(x[:, None])[-1], model.initial_score_[0]
    if y.sum() % 2 or model.trees_.threshold[0] != 2.5:
        return None
    return Problem(
        r"""
        **One round.** Use squared loss and $\nu = @nu$. The first stump splits at $x \le 2.5$.
        Find $F_0$, and the prediction at $x = 4$ after this round.

        $$@data$$
        """,
        {"$F_0$": start, "$F_1(4)$": new},
        r"""
        $F_0$ is the mean of $y$: $(@terms)/4 = @start$.

        The residuals $y - F_0$ are $@r$.

        $x = 4$ is in the right leaf. Its value is the mean of its residuals, $(@right)/2 = @h$.

        So $F_1(4) = @start + @nu \times @h = @new$.
        """,
        nu=nu,
        data=table({"x": x, "y": y}),
        terms=each("@y", y=y),
        start=start,
        r=y - start,
        right=each("@r", r=y[2:] - start),
        h=(new - start) / nu,
        new=new,
    )


def three_residuals(rng: Generator) -> Problem | None:
    y, F, delta = rng.integers(0, 9), rng.integers(1, 16) / 2, rng.choice([1.5, 2, 3])
    if y == F:
        return None
    squared, absolute, huber = (
        loss.residual(np.array(y), np.array(F))
        for loss in (SquaredLoss(), AbsoluteLoss(), HuberLoss(delta))
    )
    return Problem(
        r"""
        **Pseudo-residuals.** A point has $y = @y$, and the model predicts $F = @F$. Find its
        pseudo-residual for squared loss, $\frac12(y - F)^2$, for absolute loss, and for Huber loss
        with $\delta = @delta$.
        """,
        {"Squared": squared, "Absolute": absolute, "Huber": huber},
        r"""
        For squared loss, it is the residual: $@y - @F = @squared$.

        For absolute loss, it is the sign of the residual: $@absolute$.

        For Huber loss, it is the number from $-@delta$ to $@delta$ that is nearest to the residual:
        $@huber$.
        """,
        y=y,
        F=F,
        delta=delta,
        squared=squared,
        absolute=absolute,
        huber=huber,
    )


def leaf_with_outlier(rng: Generator) -> Problem:
    F = rng.integers(1, 6, 5).astype(float)
    y = F + rng.permutation([*rng.integers(-1, 4, 4), rng.integers(12, 25)])
    mean, median = (
        experiments.leaf_value(y, F, 0, loss) for loss in (SquaredLoss(), AbsoluteLoss())
    )
    return Problem(
        r"""
        **A leaf with an outlier.** A leaf holds these five rows. What is its best value for squared
        loss, and for absolute loss?

        $$@data$$
        """,
        {"Squared": mean, "Absolute": median},
        r"""
        In increasing order, the residuals $y - F$ are $@r$.

        For squared loss, take their mean: $(@terms)/5 = @mean$.

        For absolute loss, take their median, the middle one: $@median$. The size of the outlier has
        no effect on it.
        """,
        data=table({"y": y, "F": F}),
        r=np.sort(y - F),
        terms=each("@r", r=np.sort(y - F)),
        mean=mean,
        median=median,
    )


def newton_leaf(rng: Generator) -> Problem | None:
    y, p = rng.choice([0.0, 1], 3), rng.choice([0.1, 0.2, 0.4, 0.5, 0.6, 0.8], 3)
    F, l2 = np.log(p / (1 - p)), rng.choice([0.5, 1, 2])
    r, gamma = LOGISTIC.residual(y, F), experiments.leaf_value(y, F, l2)
    if abs(gamma) < 0.05:
        return None
    return Problem(
        r"""
        **A Newton step.** A leaf holds these rows, where $p$ is the probability of class 1 so far.
        What is its value for the logistic loss, with $\lambda = @l2$?

        $$@data$$
        """,
        {r"$\gamma$": gamma},
        r"""
        The pseudo-residuals $y - p$ are $@r$, and their sum is $@slope$.

        The sum of $p(1-p)$ is $@products = @curvature$.

        So $\gamma = @slope/(@curvature + @l2) = @gamma$.
        """,
        l2=l2,
        data=table({"y": y, "p": p}),
        r=r,
        slope=r.sum(),
        products=each(r"@p \times @q", p=p, q=1 - p),
        curvature=p @ (1 - p),
        gamma=gamma,
    )


def first_probability(rng: Generator) -> Problem | None:
    ones, inside, nu = rng.choice([2, 4, 5, 6]), rng.integers(1, 5), rng.choice([0.2, 0.5, 1])
    if inside > ones or inside / 4 == ones / 10:
        return None
    in_leaf = (np.arange(10) < 4)[:, None]
    y = 1.0 * np.r_[np.arange(4) < inside, np.arange(6) < ones - inside]
    model = GradientBoostingClassifier(n_estimators=1, learning_rate=nu).fit(in_leaf, y)
    start, new, p = initial_score(y), model.decision_function(in_leaf)[0], ones / 10
    return Problem(
        r"""
        **From a score to a probability.** Of ten rows, $@ones$ are in class 1. A leaf of the first
        tree holds four rows, with $@inside$ in class 1. Use the logistic loss, $\nu = @nu$ and
        $\lambda = 0$. Find $F_0$, and that leaf's probability of class 1 after this round.
        """,
        {"$F_0$": start, "$p$": sigmoid(new)},
        r"""
        Every row starts with $p = @p$. So $F_0 = \log(@p/@q) = @start$.

        In the leaf, $\sum_i r_i = @inside - 4 \times @p = @slope$, and
        $\sum_i p(1-p) = 4 \times @p \times @q = @curvature$.

        So $\gamma = @slope/@curvature = @gamma$, and $F_1 = @start + @nu \times @gamma = @new$.

        The new probability is $1/(1 + e^{-F_1}) = @probability$.
        """,
        ones=ones,
        inside=inside,
        nu=nu,
        p=p,
        q=1 - p,
        start=start,
        slope=inside - 4 * p,
        curvature=4 * p * (1 - p),
        gamma=(new - start) / nu,
        new=new,
        probability=sigmoid(new),
    )


QUESTIONS = (first_round, three_residuals, leaf_with_outlier, newton_leaf, first_probability)
