"""The workbench's menu of models, and the sliders of each."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from mllib import tables
from mllib.course.workbench.menus import suitable
from mllib.course.workbench.pictures.mistakes import THRESHOLDS
from mllib.course.workbench.pictures.remarks import model_label
from mllib.course.workbench.pictures.tuning import Curve
from mllib.course.workbench.upload import Source
from mllib.lesson.controls import Control, value_label
from mllib.lesson.marimo_internals import ControlGroup
from mllib.lesson.page import Page
from mllib.tables import Choice, Standing, Study
from mllib.tables.scoring import THRESHOLD
from mllib.tables.study import Verdict
from mllib.viz import Axis


class Knob(NamedTuple):
    control: str
    param: str
    label: str
    values: Sequence[Any]


DEPTHS, LEAVES = (1, 2, 3, 4, 6, 8, 12, None), (1, 2, 5, 10, 20, 50)
STRENGTHS = (0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
SHRINKAGES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)

# The validation curve runs along each model's first knob.
KNOBS = {
    "linear": (
        Knob("C", "C", "Inverse penalty, C", STRENGTHS[:-1]),
        Knob("ridge", "alpha", "Penalty, α", (*STRENGTHS[2:], 10_000.0)),
    ),
    "tree": (
        Knob("tree_depth", "max_depth", "Depth", DEPTHS),
        Knob("tree_leaf", "min_samples_leaf", "Smallest leaf", LEAVES),
    ),
    "forest": (
        Knob("forest_depth", "max_depth", "Depth", DEPTHS),
        Knob("trees", "n_estimators", "Trees, B", (1, 5, 10, 30, 60, 120)),
        Knob("forest_leaf", "min_samples_leaf", "Smallest leaf", LEAVES),
    ),
    "boosting": (
        Knob("rounds", "n_estimators", "Rounds", (2, 5, 10, 25, 50, 100, 200)),
        Knob("rate", "learning_rate", "Learning rate, ν", (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 1.0)),
        Knob("boosting_depth", "max_depth", "Depth", (1, 2, 3, 4, 5)),
    ),
    "network": (
        Knob("decay", "alpha", "Penalty, α", (0.0001, 0.01, 0.1, 1.0, 3.0, 10.0, 100.0)),
        Knob("units", "hidden_layer_sizes", "Hidden units", (2, 4, 8, 16, 32, 64)),
    ),
    "neighbours": (Knob("neighbours", "n_neighbors", "Neighbours, k", (1, 3, 5, 9, 15, 25, 50)),),
    "bayes": (Knob("smoothing", "var_smoothing", "Added variance", STRENGTHS[:-2]),),
    "lda": (Knob("lda_shrinkage", "shrinkage", "Shrinkage", (0.0, *SHRINKAGES)),),
    "qda": (Knob("qda_shrinkage", "reg_param", "Shrinkage", (0.001, *SHRINKAGES)),),
    "svm": (
        Knob("svm_C", "C", "Cost of slack, C", (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)),
        Knob("gamma", "gamma", "Gamma, γ", ("scale", 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)),
    ),
}


class Tuner(ControlGroup):
    """A menu of models, and the sliders of each. They start at the leaderboard's settings."""

    def __init__(self, page: Page, study: Study) -> None:
        names = [name for name in tables.suitable_models(study.problem) if name in KNOBS]
        menu = page.menu("model", "Model", {model_label(name): name for name in names}, "forest")
        controls: dict[str, Any] = {"model": menu}
        for name in names:
            for knob, default in _knobs(study, Choice(name)):
                controls[knob.control] = page.slider(
                    knob.control, knob.label, knob.values, default, show=_shown
                )
        controls["threshold"] = page.slider("threshold", "Threshold", THRESHOLDS, THRESHOLD)
        for knob in chain(*KNOBS.values()):  # the last target may have had the other task
            page.controls.pop(knob.control, None)
        super().__init__(controls)
        self._study = study
        self._finished: dict[object, Sequence[Standing | None]] = {}

    @property
    def controls(self) -> list[Control]:
        """All but the threshold, which has a figure of its own."""
        return [control for name, control in self.elements.items() if name != "threshold"]

    @property
    def idle(self) -> list[str]:
        """The sliders of the other models, and the threshold unless there are two classes."""
        chosen = self.elements["model"].value
        others = [knob.control for name in KNOBS if name != chosen for knob in KNOBS[name]]
        return others + ["threshold"] * (self._study.problem.positive is None)

    def choice(self, full: bool, metric: str | None) -> Choice:
        return _choice(self._study, self.elements, full, metric)

    def curves(self, choice: Choice) -> Iterator[Curve]:
        """Cross-validate the choice at every step of its first slider, starting with its own."""
        knob = next(knob for knob in KNOBS[choice.name] if knob.param in choice.params)
        labels = [_shown(value) for value in knob.values]
        axis = Axis(knob.label, (-0.5, len(labels) - 0.5), labels=labels)
        choices = [choice.but(**{knob.param: _param(knob, value)}) for value in knob.values]
        at, before = choices.index(choice), self._finished.get((choice.name, choice.metric), ())
        if knob.control == "rounds":
            self._study.share_rounds(choices)
        curve = None
        for standings in self._study.standings(choices, first=at):
            if all(row and row.done for row in standings):
                self._finished[choice.name, choice.metric] = standings
            if curve is None or standings is not curve.standings:
                curve = Curve(axis, at, standings, before)
            yield curve


def chosen(page: Page, study: Study) -> Choice:
    """The choice as it stands, for a button whose cell must not rerun when a slider moves."""
    controls: Mapping[str, Any] = page.controls
    return _choice(study, controls, controls["full"].value, controls["metric"].value)


def script(study: Study, source: Source, choice: Choice) -> str:
    model, full = study.model(choice), choice.full and study.problem.is_sampled
    problem = study.problem_of(choice)
    return tables.script(problem, model, source.name, full=full, read_options=source.options)


def judged_looks(study: Study) -> Iterator[list[tuple[str, Standing, Verdict | None]] | None]:
    """A study of each look at the test set: its name, its score on the folds, and its verdict."""
    looks = []
    for choice in study.looks:
        standing = yield from study.standing(choice).result()
        verdict = None if standing.error else (yield from study.verdict(choice).result())
        looks.append((in_words(study, choice), standing, verdict))
    yield looks


def in_words(study: Study, choice: Choice) -> str:
    settings = [
        f"{knob.label.split(',')[0].lower()} {'unlimited' if value is None else _shown(value)}"
        for knob, value in _knobs(study, choice)
    ]
    settings += [f"threshold {choice.threshold:g}"] * (choice.threshold != THRESHOLD)
    return f"{model_label(choice.name)}: {', '.join(settings)}"


def _choice(
    study: Study, controls: Mapping[str, Control], full: bool, metric: str | None
) -> Choice:
    name = str(controls["model"].value)
    knobs = [knob for knob in KNOBS[name] if knob.control in controls]
    params = {k.param: _param(k, controls[k.control].value) for k in knobs}
    threshold = THRESHOLD if study.problem.positive is None else controls["threshold"].value
    return Choice(name, params, full, metric=suitable(study, metric), threshold=threshold)


def _knobs(study: Study, choice: Choice) -> list[tuple[Knob, Any]]:
    """The knobs that this task's estimator has, and where each stands."""
    params = study.model(choice).estimator.get_params()
    knobs = [knob for knob in KNOBS[choice.name] if knob.param in params]
    return [(k, v[0] if isinstance(v := params[k.param], tuple) else v) for k in knobs]


def _shown(value: Any) -> str:
    return "automatic" if value == "scale" else value_label(value, "{:g}")


def _param(knob: Knob, value: Any) -> Any:
    return (value,) if knob.param == "hidden_layer_sizes" else value
