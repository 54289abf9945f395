"""marimo's controls, each with a stable name and a text form that share links and presets use."""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

import marimo as mo
import numpy as np

from mllib.arrays import Array, Floats
from mllib.lesson.marimo_internals import Converted

MAX_EDITS = 300


def token(value: object) -> str:
    """A value as it is written in a link."""
    if isinstance(value, Edits):
        return value.token
    if value is None or isinstance(value, bool):
        return {None: "none", True: "1", False: "0"}[value]
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def steps(low: float, high: float, step: float) -> list[float]:
    """Evenly spaced values for a slider, both ends included."""
    return [round(low + i * step, 10) + 0.0 for i in range(round((high - low) / step) + 1)]


def log_steps(low: float, high: float, each: Sequence[float] = (1, 2, 3, 5)) -> list[float]:
    """Round values for a slider over several powers of ten, such as 0.01, 0.02, 0.03, 0.05, 0.1."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [x for power in powers for k in each if low <= (x := float(f"{k}e{power}")) <= high]


@dataclass(frozen=True)
class Setting:
    """What a control is called, and the values that it can take."""

    name: str
    label: str
    kind: str
    default: Any
    values: Sequence[Any] = ()
    labels: Sequence[str] = ()
    options: Mapping[str, Any] = field(default_factory=dict)  # for the browser

    def parse(self, text: str) -> Any:
        """The value that a link asks for. A number between two steps takes the nearer."""
        if self.kind == "points":
            return Edits.parse(text).token
        tokens = [token(value) for value in self.values]
        if text in tokens:
            return self.values[tokens.index(text)]
        numbers = [v for v in self.values if isinstance(v, int | float) and math.isfinite(v)]
        if self.kind != "slider" or not min(numbers) <= float(text) <= max(numbers):
            raise ValueError(f"{self.name} cannot be {text!r}.")
        return min(numbers, key=lambda value: abs(value - float(text)))

    def html(self, element: str, start: Any) -> str:
        tokens = [token(value) for value in self.values]
        about = {
            "label": self.label,
            "kind": self.kind,
            "default": token(self.default),
            "tokens": tokens,
            "labels": None if self.labels == tokens else self.labels,
            **self.options,
        }
        caption = f"<span class='ml-label'>{escape(self.label)}</span>"
        if self.kind == "slider":
            if "fps" in self.options:
                caption += "".join(
                    f"<button data-action='{action}' aria-label='{action}: {escape(self.label)}'>"
                    "</button>"
                    for action in ("back", "play", "forward")
                )
            caption += f"<b class='ml-value'>{escape(self.labels[self.values.index(start)])}</b>"
        if self.kind == "points":
            caption = f"<button class='ml-button' data-action='clear'>{escape(self.label)}</button>"
        kinds = f"ml-{self.kind}" + " ml-playable" * ("fps" in self.options)
        return (
            f"<div class='ml-control {kinds}' data-control='{self.name}' "
            f'data-about="{escape(json.dumps(about))}">'
            f"<div class='ml-caption'>{caption}</div>{element}</div>"
        )


class Slider(Converted, mo.ui.slider):
    """A slider over any list of values, such as [1, 2, 3, None]."""

    value: Any

    def __init__(self, setting: Setting, start: Any) -> None:
        self.setting, self.initial = setting, start
        position = setting.values.index(start)
        super().__init__(0, len(setting.values) - 1, 1, position, full_width=True)

    def convert(self, value: Any) -> Any:
        return self.setting.values[int(value)]


class Menu(mo.ui.dropdown):
    def __init__(self, setting: Setting, start: Any) -> None:
        self.setting, self.initial = setting, start
        options = dict(zip(setting.labels, setting.values, strict=True))
        label = setting.labels[setting.values.index(start)]
        super().__init__(options, label, allow_select_none=False, full_width=True)


class Switch(mo.ui.switch):
    def __init__(self, setting: Setting, start: Any) -> None:
        self.setting, self.initial = setting, start
        super().__init__(start)


class Points(Converted, mo.ui.text):
    """A hidden field that an `Edit` gesture writes to. Its value is an `Edits`."""

    value: Any

    def __init__(self, setting: Setting, start: Any) -> None:
        self.setting, self.initial = setting, start
        super().__init__(start)

    def convert(self, value: str) -> Any:
        return Edits.parse(value)


Control = Slider | Menu | Switch | Points


def tokens_of(controls: Iterable[Control]) -> dict[str, str]:
    """Where these controls stand."""
    return {control.setting.name: token(control.value) for control in controls}


@dataclass(frozen=True)
class Presets:
    """Buttons in a toolbar. Each label maps to the values that it gives to named controls."""

    label: str
    buttons: Mapping[str, Mapping[str, Any]]

    def html(self) -> str:
        buttons = "".join(
            preset_button(label, {name: token(value) for name, value in values.items()})
            for label, values in self.buttons.items()
        )
        caption = (
            f"<div class='ml-caption'><span class='ml-label'>{escape(self.label)}</span></div>"
        )
        return f"<div class='ml-control ml-presets'>{caption}{buttons}</div>"


def preset_button(label: str, tokens: Mapping[str, str], figure: str = "") -> str:
    """A button that sets controls and, given a figure's name, scrolls to it."""
    return (
        f"<button class='ml-button' data-action='preset' data-target='{figure}' "
        f'data-preset="{escape(json.dumps(tokens))}">{escape(label)}</button>'
    )


class Edit(NamedTuple):
    row: int | None  # None for an added point
    x: float
    y: float
    label: int


class Edits(tuple[Edit, ...]):
    """Points moved or added by hand. In a link: `row_x_y_label`, joined by `*`."""

    @classmethod
    def parse(cls, text: str) -> "Edits":
        edits = []
        for part in filter(None, text.split("*", MAX_EDITS)):
            row, x, y, label = part.split("_")
            edit = Edit(None if row == "new" else int(row), float(x), float(y), int(label))
            if not (abs(edit.x) + abs(edit.y) < 1e9 and 0 <= edit.label < 6 and "-" not in row):
                raise ValueError(f"{part!r} is not a point.")
            edits.append(edit)
        return cls(edits)

    @property
    def token(self) -> str:
        return "*".join(
            "_".join("new" if part is None else token(part) for part in edit) for edit in self
        )

    def move(self, points: Floats) -> Floats:
        """Points of shape (n, 2) after the edits, with the added ones last."""
        moved = np.array(points, dtype=float)
        for edit in self:
            if edit.row is not None and edit.row < len(moved):
                moved[edit.row] = edit.x, edit.y
        return np.vstack([moved, *[(edit.x, edit.y) for edit in self if edit.row is None]])

    def label(self, labels: Array) -> Array:
        """Labels to go with `move`."""
        added = np.array([edit.label for edit in self if edit.row is None], dtype=labels.dtype)
        return np.concatenate([labels, added])


Show = str | Callable[[Any], str]


def value_label(value: Any, show: Show) -> str:
    """How a slider writes a value: by a function, or by a format such as "{:.0%}"."""
    if callable(show):
        return show(value)
    return "no limit" if value is None else show.format(value).replace("-", "−")
