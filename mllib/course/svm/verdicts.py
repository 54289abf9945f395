"""The sentences that judge a result."""

import numpy as np

from mllib.arrays import Floats
from mllib.course.svm.pictures import NO_WEIGHT
from mllib.kernels.smo import Step
from mllib.viz.magnitudes import counted, scientific, signed


def width(w: Floats) -> str:
    length = np.hypot(*w)
    if length <= NO_WEIGHT:
        return "With w = 0 there is **no boundary**: every point gets the same score."
    return f"The margin is 1/‖w‖ = **{1 / length:,.2f}** on each side."


def by_hand(margin: float, widest: float) -> str:
    if margin < 0:
        return "They are negative, because a point is on the wrong side."
    if margin > 0.95 * widest:
        return f"You are within 5% of the widest margin, {widest:.2f}."
    return f"The widest margin is {widest:.2f}."


def update(step: Step, at: int, last: int) -> str:
    gap = round(step.primal, 3) - round(step.dual, 3)
    state = (
        f"The dual is {signed(step.dual, 3)} and the primal is {signed(step.primal, 3)}, so the "
        f"gap is **{signed(gap, 3)}**."
    )
    if step.pair is None:
        return f"At the start every α is 0, so w = 0. {state}"
    if at < last:
        first, second = step.alpha[list(step.pair)]
        return f"Update {at} sets the α of its pair to {first:.3f} and {second:.3f}. {state}"
    if step.violation >= 1e-3:
        return f"We stop after {at} updates, though SMO has not finished. {state}"
    return f"**Finished** after {counted(at, 'update')}: the KKT conditions hold. {state}"


def validity(eigenvalues: Floats, is_kernel: bool) -> str:
    if eigenvalues[-1] < 0:
        lowest = scientific(eigenvalues[-1])
        return f"The lowest eigenvalue is **{lowest}**, so this is **not a kernel**."
    count = f"No eigenvalue is negative. Positive eigenvalues: **{np.sum(eigenvalues > 0)}**."
    return count if is_kernel else f"{count} But other points or another γ can give a negative one."


def fit(training: float, validated: float, best: float) -> str:
    """From the training and cross-validated accuracy, and the highest in the map."""
    if validated >= best - 0.035:
        return f"That is close to the best in the map, {best:.0%}."
    if training > best:
        return f"It **overfits**: other settings reach {best:.0%} on held-out points."
    if training - validated < 0.05:
        return f"It **underfits**: other settings reach {best:.0%} on held-out points."
    return f"Other settings reach {best:.0%} on held-out points."
