import re

import numpy as np
from pytest import approx  # noqa: PT013

from tests.notebooks.claims.tree_data import DRAWN, FRIEDMAN, NO_POINTS, check_drawn, check_move

PROBLEMS = {"opening": [NO_POINTS, "needs points of two classes"]}
CASES = {
    "opening": [{"data_n": 0, "data_edits": edits} for edits in DRAWN],
    "descent": [{"descent_loss": "absolute_error"}, {"descent_loss": "huber"}],
    "newton": [{"newton_ones": 3}, {"newton_ones": 5, "newton_p": 0.1}],
}
FOLD_INPUTS = dict.fromkeys(["shrinkage", "order", "outliers"], FRIEDMAN)


def opening(shown):
    check_drawn(shown, "data_n")
    caption = shown.column("sheet", "text")[shown.column("sheet", "lit")][0]
    score = shown.number("and # of 1,000" if shown["data_n"] else "gets #")
    assert 100 * score == approx(float(caption.split()[1].rstrip("%")), abs=0.56)
    assert ("test accuracy" in shown.says) == (shown["data_n"] > 0)


def hand(shown):
    old, sign, nu, h, equals, new = re.search(
        r"is (\S+) ([-+]) (\S+) × (\S+) ([=≈]) (-?\d+\.\d+)", shown.says.replace("−", "-")
    ).groups()
    total = float(old) + float(nu) * float(sign + h)
    assert total == approx(float(new), abs=1e-9 if equals == "=" else 0.0151)
    assert float(new) == approx(shown.column("table", "New F")[shown["hand_row"] - 1], abs=0.0101)
    before = np.mean(shown.column("residuals") ** 2)
    assert shown.number("error (goes from|stays at) #") == approx(before, abs=0.00051)


def descent(shown):
    x = np.linspace(0, 1, 400)
    drawn, old, new = (
        np.interp(x, shown.column("fits", "x", name), shown.column("fits", "y", name))
        for name in ("Truth", "Old F", "New F")
    )
    truth = np.sin(2 * np.pi * x)
    assert drawn == approx(truth, abs=0.002)
    check_move(shown.says, "true curve", np.mean((old - truth) ** 2), np.mean((new - truth) ** 2))
    sizes = np.abs(shown.column("residuals"))
    if "only a sign" in shown.says:
        assert set(sizes) <= {0, 1}
    if "clipped" in shown.says and sizes.max() > 0.001:
        assert shown.number("δ = #") == approx(sizes.max(), rel=0.05)
        assert (sizes < sizes.max() - 1e-12).mean() <= 0.7


def check_rivals(shown):
    """Each "3.61 at depth 1" is the lowest point of that curve."""
    rivals = re.findall(r"(\d+\.\d+) at (ν = \d+(?:\.\d+)?|depth \d)", shown.says)
    assert {name for _, name in rivals} == set(shown.entries.get("others", {}).get("series", []))
    for best, name in rivals:
        assert float(best) == approx(shown.column("others", series=name).min(), abs=0.0051)


def shrinkage(shown):
    kept, patience = shown.number("keeps round #"), shown["shrinkage_patience"]
    stopped = "stops in round" in shown.says
    assert stopped == (kept + patience <= 1000) == ("stopped" in shown.entries)
    assert not stopped or shown.number("stops in round #") == kept + patience
    t, validation = (shown.column("errors", name, "Validation") for name in "xy")
    assert validation[t == kept][0] == validation[t <= kept + patience].min()
    assert shown.number("test error is #") == approx(shown.at("test", kept), abs=0.0051)
    assert shown.at("test", shown.number(", in round #")) == shown.column("test").min()
    check_rivals(shown)


def order(shown):
    assert shown.number("best test error is #") == approx(shown.column("test").min(), abs=0.0051)
    assert ("blank" in shown.says) == (shown.number("rounds is #") == 0)
    check_rivals(shown)


def check_now_and_best(shown, entry, t, series):
    """The sentence gives each series at round t, and then the lowest point of each."""
    said = [float(number) for number in re.findall(r"\d+\.\d{3}", shown.says)]
    now = [shown.at(entry, t, name) for name in series]
    best = [shown.column(entry, series=name).min() for name in series]
    assert said == approx(now + best, abs=0.00051)


def outliers(shown):
    check_now_and_best(shown, "errors", shown["outliers_t"], ["Squared", "Huber", "Absolute"])


def newton(shown):
    (_, jump), (before, after) = shown.column("step", "x"), shown.column("step")
    slope, bend = shown.number("γ = # /"), shown.number(r"\(# \+") + shown["newton_l2"]
    assert shown.number(r"\) = #") == approx(slope / bend, abs=0.0051)
    assert ("residuals cancel" in shown.says) == (abs(jump) < 1e-9)
    assert ("too far" in shown.says) == (round(after, 2) > round(before, 2))
    if abs(jump) > 1e-9:
        check_move(shown.says, "the loss", before, after)
        lowest = shown.column("loss", series="Loss and penalty").min()
        assert shown.number("chart is #") == approx(lowest, abs=0.0051)


def classes(shown):
    assert not shown.off_scale
    check_now_and_best(shown, "losses", shown["classes_t"], ["Test", "Test, plain"])


def rival(shown):
    halves = shown.says.split("Boosting's")
    for says, entry in zip(halves, ("bagged", "boosted"), strict=True):
        for part in ("Variance", "Bias²"):
            first, last = (shown.at(entry, t, part) for t in (1, shown["rival_t"]))
            check_move(says, part.lower(), first, last)
