import numpy as np
import pytest

NUMBERS_ONLY = {"opening", "soft", "ridge"}
PROBLEMS = {"opening": ["two classes", "No line separates"]}
CASES = {
    "opening": [
        {"shape": "mixed"},
        {"shape": "four"},
        {"n": 0, "C": 1, "edits": "new_1_1_0*new_1_1_1"},
        {"n": 0, "edits": "new_1_1_0*new_1_1_1"},
    ],
    "margins": [{"angle": 30, "shift": 0}],
    "dual": [{"step": None, "dual_shape": "four", "dual_C": 10}],
    "rbf": [{"gamma": 0.03, "rbf_C": 0.1}],
    "gram": [{"similarity": "rbf"}, {"similarity": "tanh"}],
}


def margins(shown):
    [margin], best = shown.column("yours", "margin"), shown.column("best", "margin").max()
    x, y, x2, y2 = (shown.column("distance", name)[0] for name in ("x", "y", "x2", "y2"))
    assert np.hypot(x2 - x, y2 - y) == pytest.approx(abs(margin))
    assert shown.number("functional margin is #") == pytest.approx(
        margin * shown["length"], abs=0.006
    )
    assert ("wrong side" in shown.says) == (margin < 0)
    if margin >= 0:
        assert shown.number("widest margin(,| is) #") == pytest.approx(best, abs=0.03)
    if "within 5%" in shown.says:
        assert margin > 0.95 * best


def dual(shown):
    primal, lower = (shown.column("objectives", "y", name) for name in ("Primal", "Dual"))
    [at], M, share = shown.column("now", "x"), *(shown.column("conditions", c) for c in "xy")
    assert np.diff(lower).min() > -1e-12
    assert (primal >= lower - 1e-9).all()
    assert shown.number("gap is #") == pytest.approx(primal[at] - lower[at], abs=1.1e-3)
    holds = (M[share < 1] > 1 - 1e-3).all() and (M[share > 0] < 1 + 1e-3).all()
    assert holds or "Finished" not in shown.says
    assert ("Finished" in shown.says or "We stop" in shown.says) == (at == len(lower) - 1)


def lift(shown):
    assert ("separates" in shown.says) == (shown.number("gets #") == 60)
    if "separates" in shown.says:
        X = np.column_stack([shown.column("points", "x"), shown.column("points")])
        radii, inner = np.hypot(*X.T), shown.column("points", "label") == 1
        edge = np.hypot(shown.column("edge", "x"), shown.column("edge"))
        assert radii[inner].max() < np.median(edge) < radii[~inner].max()


def rbf(shown):
    best = max(map(int, shown.entries["percents"]["text"])) / 100
    training, validated = shown.number("accuracy is #"), shown.number("training and #")
    assert shown.number("(map,|reach) #") == best
    if "close to the best" in shown.says:
        assert validated > best - 0.045
    else:
        assert validated < best - 0.025
    if "overfits" in shown.says:
        assert training >= best
    if "underfits" in shown.says:
        assert training <= best
        assert training - validated < 0.065


def gram(shown):
    values = shown.column("tips")
    assert ("not a kernel" in shown.says) == (values.min() < 0)
    if shown["similarity"] in ("linear", "square", "rbf"):
        most = {"linear": 2, "square": 3, "rbf": 12}[shown["similarity"]]
        assert shown.number("Positive eigenvalues: #") == np.sum(values > 0) <= most
