"""The sentences that judge a model's error, and the estimates of it."""

import numpy as np

from mllib.arrays import Floats
from mllib.course.generalization.experiments import NEIGHBOURS, SIZES, WIDTHS
from mllib.viz.magnitudes import scientific


def judge_parts(parts: Floats, kind: str, flexibility: int, noise: float) -> str:
    """`parts` has bias², variance and the error, in a row for each level of flexibility."""
    bias2, variance, error = parts[flexibility]
    best = int(parts[:, 2].argmin())
    where = f"k = {NEIGHBOURS[best]}" if kind == "neighbours" else f"degree {best}"
    if best == flexibility:
        verdict = "No other setting on the chart has a lower error."
    else:
        problem = "not flexible enough" if flexibility < best else "too flexible"
        verdict = f"This model is **{problem}**: the error is lowest at {where}."
    return (
        f"Bias² {bias2:,.3f} + variance {variance:,.3f} + noise {noise**2:.3f} = test error "
        f"**{error:,.3f}**. {verdict}"
    )


def judge_learning(training: Floats, test: Floats, n: int, floor: float) -> str:
    """Whether the error can be lowered by a fifth with more data, or with a richer model."""
    at = SIZES.index(n)
    verdict = {
        (True, True): "Both more data and a richer model would help",
        (True, False): "More data would help",
        (False, True): "More data would help little. It needs a richer model",
        (False, False): "Little is left to gain",
    }[bool(test[-1] < 0.8 * test[at]), bool(floor < 0.8 * training[-1])]
    later = f" At n = {SIZES[-1]} it is {test[-1]:.3f}." if n < SIZES[-1] else ""
    return (
        f"At n = {n} the training error is {training[at]:.3f} and the test error "
        f"**{test[at]:,.3f}**.{later} The noise alone gives {floor:.3f}. **{verdict}.**"
    )


def judge_descent(training: Floats, test: Floats, p: int) -> str:
    at, n = WIDTHS.index(p), WIDTHS.index(40)
    fit = "0" if training[at] < 1e-9 else scientific(training[at])
    before = test[:n].min()
    shape = "**has a peak**" if test[n] > 1.5 * before else "has **no clear peak**"
    return (
        f"At p = {p} the training error is {fit}, and the test error **{scientific(test[at])}**. "
        f"The test curve {shape}: {scientific(test[n])} at p = n, against {scientific(before)} at "
        f"the best smaller p, and {scientific(test[-1])} at p = {WIDTHS[-1]}."
    )


def describe_lasso(names: tuple[str, ...], lasso: Floats) -> str:
    used = [name for name, theta in zip(names, lasso, strict=True) if theta]
    listed = f" ({', '.join(used)})" if 0 < len(used) < len(names) else ""
    return f"the lasso uses **{np.count_nonzero(lasso)} of the {len(names)}** features{listed}"
