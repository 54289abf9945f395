"""The sentences that judge the perceptron's run, the race of two optimisers, and a margin."""

import numpy as np

from mllib.course.classification import experiments
from mllib.course.classification.experiments import PASSES, RACE_STEPS, Corrections, Race
from mllib.datasets import Dataset
from mllib.viz.magnitudes import counted


def perceptron(run: Corrections, data: Dataset) -> str:
    """Whether it stops."""
    if run.stopped:
        return f"These points are separable, and it **stops after mistake {run.mistakes:,}**."
    if experiments.is_separable(data):
        return (
            "These points are only just separable. It **will stop**, but has not after "
            f"{run.mistakes:,} mistakes."
        )
    return (
        f"No line separates these points, so it **never stops**: {PASSES} passes through them "
        f"give {run.mistakes:,} mistakes."
    )


def race(result: Race) -> str:
    """Which method reaches the target with less arithmetic."""
    slow, fast = result.descent.finish, result.newton.finish
    if not fast:
        return (
            "No line does noticeably better than θ = 0 on these points, so both methods **start "
            "at the target**."
        )
    work = fast * result.work_ratio
    if (RACE_STEPS if slow is None else slow) > 1.1 * work:
        winner = "Newton needs less"
    elif slow is None:
        winner = "this run is too short to decide"
    else:
        winner = "descent needs less" if slow < 0.9 * work else "they are about equal"
    note = " These points are **separable**: J only tends to 0, as θ grows without limit."
    return (
        f"Newton reaches the target in **{counted(fast, 'step')}**, and descent needs "
        f"**{slow or f'over {RACE_STEPS}'}**. A Newton step takes {result.work_ratio:.2f} times "
        f"the arithmetic, so Newton's whole run equals **{work:.1f}** steps of descent. "
        f"In total, **{winner}**.{note if result.separable else ''}"
    )


def margin(M: float) -> str:
    """Which losses still pull on a point with this margin."""
    if M >= 1:
        return "Hinge no longer pulls; logistic and exponential still pull a little."
    if M > 0:
        return (
            "The point is on the correct side, but all three surrogates still pull, for a larger "
            "margin."
        )
    pull = experiments.margin_pulls(np.array(M))
    return (
        f"The exponential loss pulls **{pull['Exponential'] / pull['Logistic']:.1f} times** as "
        f"hard as the logistic, whose pull is never above {1 / np.log(2):.2f}."
    )
