"""The live figure: Vega views that stay mounted in the page, and receive only data."""

from collections.abc import Mapping, Sequence

import anywidget
import traitlets

from mllib.viz.frames import Frame
from mllib.viz.panels import Listing, Panel
from mllib.viz.runtime import STATIC, mount_with

Row = Panel | Listing | Sequence[Panel | Listing]


class FigureWidget(anywidget.AnyWidget):
    _esm = mount_with("mountFigure")
    _css = (STATIC / "figure.css").read_text(encoding="utf-8")

    figure = traitlets.Dict().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)

    def __init__(
        self, name: str, rows: Sequence[Row], description: str, downloads: Mapping[str, str]
    ) -> None:
        self.request = 0  # counts redraws, so that a frame can say which of them it answers
        layout = [row if isinstance(row, Sequence) else [row] for row in rows]
        panels = [[panel.describe() for panel in row] for row in layout]
        super().__init__(
            figure={
                "name": name,
                "description": description,
                "rows": panels,
                "downloads": downloads,
            },
            frame={"serial": 0, "entries": {}, "state": "waiting"},
        )

    def show(self, frame: Frame) -> None:
        state = "done" if frame.progress >= 1 else "partial"
        self._publish(state, frame.encoded(), frame.says, frame.progress)

    def show_problem(self, message: str) -> None:
        """Replace the picture with a message, since the last picture would look current."""
        self._publish("problem", {}, message)

    def show_waiting(self) -> None:
        """Mark the picture as out of date."""
        if self.frame["state"] != "waiting":
            self._publish("waiting", self.frame["entries"])

    def _publish(
        self, state: str, entries: dict[str, str], says: str = "", progress: float = 0
    ) -> None:
        self.frame = {
            "serial": self.frame["serial"] + 1,
            "request": self.request,
            "state": state,
            "entries": entries,
            "says": says,
            "progress": float(progress),
        }
