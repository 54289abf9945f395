import re

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from tests.notebooks.claims.rounded import said

PROBLEMS = {"playground": ["There are no points"]}
CASES = {
    "playground": [
        {"data_shape": "hill", "layers": 4, "activation": "relu", "rate": 10.0},
        {"data_shape": "circle", "layers": 1, "rate": 10.0, "step": 3},
        {"data_n": 0, "data_edits": "new_1_1_0*new_-1_0_1", "step": 20, "point": 9},
        {"data_n": 0, "data_edits": "new_1_1_0", "step": 20, "unit": 58},
    ],
    "head": [{"head_kind": "sigmoid", "head_step": 50}],
    "bend": [{"bend_activation": "relu"}, {"bend_activation": "leaky_relu"}],
    "gate": [{"gate_name": "or", "gate_mistakes": 40}, {"gate_mistakes": None}],
}


def points(shown, entry="points"):
    return np.c_[shown.column(entry, "x"), shown.column(entry)], shown.column(entry, "label")


def best_line(X, y):
    """Inputs this large leave the default penalty no effect."""
    return (
        LogisticRegression(solver="newton-cholesky", tol=1e-9)
        .fit(1e4 * X, y)
        .predict_proba(1e4 * X)
    )


def left_of_line(shown, X):
    """How far each point lies on the side of the entry `line` that predicts class 1."""
    x, y, x2, y2 = (shown.column("line", end)[0] for end in ("x", "y", "x2", "y2"))
    return ((y2 - y) * (X[:, 0] - x) - (x2 - x) * (X[:, 1] - y)) / np.hypot(x2 - x, y2 - y)


def playground(shown):
    units, exist = shown.column("units", "item").tolist(), shown.entries["available"]
    assert exist["unit"] == [0, *units]
    assert shown.entries["title"].startswith("No ") == (shown["unit"] not in exist["unit"])
    assert len(exist["point"]) == min(len(shown.column("points")), 400)
    if shown["step"] == 0:
        assert shown.says.startswith("Step 0:")
        assert "smaller" not in shown.says
        return
    t, loss = shown.column("losses", "x", "Training"), shown.column("losses", series="Training")
    assert ("diverged" in shown.says) == np.isnan(loss[-1])
    if "diverged" in shown.says:
        assert shown.number("at step #") == t[-1]
        assert exist["step"][-2] < t[-1] <= exist["step"][-1]
        assert ("starting weights" if t[-1] == 1 else f"of step {t[-1] - 1}.") in shown.says
        return
    assert shown.number("Step #") == t[-1] == shown["step"]
    assert said(shown, "loss #", 2).matches(loss[-1])
    drawn = "Test" not in shown.entries["losses"]["series"]
    assert drawn == (shown["data_n"] == 0) == ("on the drawn points" in shown.says)
    if not drawn:
        assert said(shown, "test #", 2).matches(shown.column("losses", series="Test")[-1])
    if "smaller step size" in shown.says:
        assert loss[-1] > 1.9 * said(shown, "began at #").value


def head(shown):
    X, labels = points(shown)
    x, y = X.T

    def loss(entry):
        curves = shown.column(entry).reshape(-1, 101)
        P = np.array([np.interp(x, np.linspace(-2, 2, 101), curve) for curve in curves]).T
        if numeric:
            return np.mean((P[:, 0] - y) ** 2) / 2
        P = np.c_[1 - P, P] if len(curves) == 1 else P
        return -np.log(P[np.arange(len(P)), labels]).mean()

    numeric = shown["head_kind"] == "identity"
    if numeric:
        least = np.mean((np.polyval(np.polyfit(x, y, 1), x) - y) ** 2) / 2
    else:
        least = log_loss(labels, best_line(X[:, :1], labels))
    assert said(shown, "a loss of #").matches(least, 1e-4)
    assert said(shown, "a loss of #").matches(loss("plain"), 0.002)
    assert said(shown, "kind of head has #").matches(loss("fit"), 0.01)


def bend(shown):
    X, y = points(shown)
    least = log_loss(y, best_line(X, y))
    assert said(shown, "regression gets #").matches(least, 1e-4)
    assert said(shown, "# without").matches(least, 0.002)
    z, f = shown.column("f", "x", "f(z)"), shown.column("f", series="f(z)")
    assert said(shown, " f = #").matches(np.interp(shown["bend_z"], z, f), 0.01)


def gate(shown):
    mistakes, t = shown.column("passes"), shown.number("After #")
    assert ("stops after" in shown.says) == (mistakes[-1] == 0)
    assert ("still makes mistakes" in shown.says) == (len(mistakes) == 30 and mistakes[-1] > 0)
    if mistakes[-1] == 0:
        assert shown.number("stops after #") == mistakes.sum()
        assert shown.entries["available"]["gate_mistakes"][-1] == mistakes.sum()
    if shown["gate_mistakes"] is None:
        assert t == mistakes.sum()
    if len(shown.column("line")):
        X, y = points(shown)
        assert shown.number("has # of") == np.sum((2 * y - 1) * left_of_line(shown, X) > 1e-9)
    terms = np.array([shown.column("pulls", f"(h − y) x{j}")[:4] for j in "₀₁₂"])
    assert ("stays at ½" in shown.says) == (not terms.sum(axis=1).any())


def xor(shown):
    captions, framed = shown.column("starts", "text"), shown.column("starts", "lit")
    assert (framed == (captions == "4 of 4")).all()
    assert shown.number("from # of") == framed.sum()
    dead = captions == "all dead"
    assert ("dead" in shown.says) == dead.any()
    if dead.any():
        assert shown.number("In # start") == dead.sum()
    if shown["xor_step"]:
        last = shown.column("losses")[shown.column("losses", "x") == shown["xor_step"]]
        assert (last[framed] < -np.log(0.6)).all()
        assert (last[~framed] >= -np.log(0.6) / 4).all()
        assert not dead.any() or said(shown, "mean loss is #").matches(last[dead].mean(), 1e-5)


def space(shown):
    X, y = points(shown)
    right = np.mean(best_line(X, y).argmax(axis=1) == y)
    assert said(shown, "regression's line gets #").matches(right, 0.0051)
    if shown["space_bend"] == 1:
        margins = (2 * y - 1) * left_of_line(shown, points(shown, "bent_points")[0])
        assert (
            np.mean(margins > 0.001) - 1e-9
            <= shown.number("space gets #")
            <= np.mean(margins > -0.001) + 1e-9
        )


def universal(shown):
    h = shown["universal_h"]
    written, trained = (shown.at("errors", h, name) for name in ("Written down", "Trained"))
    assert said(shown, "largest error is #", 3).matches(written)
    assert said(shown, "or #/h²").matches(written * h**2)
    assert said(shown, "of Adam it is #", 2).matches(trained)
    assert shown.number("with # of") == shown.entries["kinks"]["series"].count("Trained")


def frozen(shown):
    h, widths = shown["frozen_h"], shown.column("accuracies", "x", "Learned")
    assert said(shown, "features get #").matches(shown.at("accuracies", h, "Learned"))
    assert said(shown, "random ones #").matches(shown.at("accuracies", h, "Random"))
    for name in ("Learned", "Random"):
        enough = widths[shown.column("accuracies", series=name) >= 0.9]
        first = enough.min() if len(enough) else "not on the chart"
        assert re.search(f" {first} if {name.lower()}", shown.says)
    assert said(shown, "moved # times").matches(shown.at("moves", widths.min()))
    assert said(shown, "widest #").matches(shown.at("moves", widths.max()))


def kernel(shown):
    gaps = shown.column("draws").reshape(5, -1) - shown.column("limit")
    assert said(shown, "one by #").matches(np.sqrt(np.mean(gaps**2)), 1e-5)
