"""The terms that a course defines, in terms/LESSON.toml. docs/authoring.md gives the format."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mllib.lesson.course import Course

TEXTS, LISTS = ("definition", "chinese", "model_chinese", "figure"), ("also", "bold", "only")


class Term(NamedTuple):
    name: str  # a part in brackets tells two meanings apart
    lesson: str
    definition: str
    chinese: str = ""
    figure: str = ""
    also: Sequence[str] = ()
    bold: Sequence[str] = ()  # everyday words, which mean this only in bold in its own lesson
    only: Sequence[str] | None = None  # the lessons whose prose uses it in this sense
    model_translated: bool = False

    @property
    def spellings(self) -> list[str]:
        """The words that are marked in prose, bold or not."""
        everyday = {word.lower() for word in self.bold}
        words = [re.sub(r" \(.*\)$", "", self.name), *self.also]
        return [word for word in words if word.lower() not in everyday]


def glossary(course: Course) -> tuple[list[Term], list[str]]:
    """The terms of the course's lessons, and a sentence for each file that cannot be used."""
    terms: list[Term] = []
    problems = []
    for lesson in course.names:
        path = course.folder / "terms" / f"{lesson}.toml"
        try:
            terms += _read(path, path.stat().st_mtime_ns) if path.exists() else []
        except (OSError, ValueError) as error:
            problems.append(f"The terms in terms/{path.name} are left out. {error}")
    return terms, problems


@lru_cache(256)
def _read(path: Path, modified: int) -> list[Term]:
    entries = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    for name, entry in entries.items():
        _check(name, entry)
        if (by_model := entry.pop("model_chinese", "")) and "chinese" not in entry:
            entry |= {"chinese": by_model, "model_translated": True}
    return [Term(name, path.stem, **entry) for name, entry in entries.items()]


def _check(name: str, entry: Any) -> None:
    if not _is_text(name) or not isinstance(entry, dict) or "definition" not in entry:
        raise ValueError(f'“{name}” needs a heading such as ["Term"], and a definition under it.')
    for key, value in entry.items():
        if key not in TEXTS + LISTS:
            raise ValueError(f"“{name}” has “{key}”. The keys are {', '.join(TEXTS + LISTS)}.")
        if key in TEXTS and not _is_text(value):
            raise ValueError(f"In “{name}”, {key} must be some text in quotes.")
        if key in LISTS and not (isinstance(value, list) and all(map(_is_text, value))):
            raise ValueError(f'In “{name}”, {key} must be a list, such as ["one", "two"].')


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())
