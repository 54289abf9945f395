"""Searching the course from any page. The same data gives the definitions of terms in prose."""

from typing import Any

import anywidget
import marimo as mo
import traitlets

from mllib.lesson.course import Course
from mllib.lesson.experiment import embed
from mllib.lesson.glossary import glossary
from mllib.lesson.outline import outline, page_titles


def term_index(course: Course) -> dict[str, Any]:
    """Every lesson needs this part, so it reads no notebook."""
    terms, problems = glossary(course)
    entries = [term._asdict() | {"also": term.spellings} for term in terms]
    return {"terms": list(map(_filled, entries)), "problems": problems}


def place_index(course: Course) -> dict[str, Any]:
    titles = page_titles(course)
    places = [
        _filled(place._asdict() | {"lesson": page})
        for page in titles
        for place in outline(course.path(page))
        if place.kind != "figure"
    ]
    return {"places": places, "titles": titles, "formula": mo.md("$$TEX$$").text}


class IndexWidget(anywidget.AnyWidget):
    """Invisible. The browser asks for each part, and so Python reads it after the lesson's cells.

    A static copy has no Python to ask, and carries both parts from the start.
    """

    _esm = """export default { render({ model }) {
      globalThis.mllibIndex = model;
      document.dispatchEvent(new Event("mllib-index"));
    } };"""

    terms = traitlets.Dict().tag(sync=True)
    places = traitlets.Dict().tag(sync=True)

    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course = course
        self.on_msg(lambda widget, message, _: widget.fill(message["part"]))

    def fill(self, part: str) -> None:
        if part == "terms":
            self.terms = term_index(self.course)
        else:
            self.places = place_index(self.course)


def search_button(course: Course, owner: object, visitor: bool) -> str:
    widget = IndexWidget(course)
    if not visitor:
        widget.fill("terms")
        widget.fill("places")
    return (
        "<button class='ml-button' data-action='search' aria-label='Search the course' "
        "aria-keyshortcuts='/ Control+K' title='Search the course (/)'><span>Search</span></button>"
        f"<span hidden>{embed(widget, owner, visitor).text}</span>"
    )


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", (), False)}
