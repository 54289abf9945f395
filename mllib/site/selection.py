"""Which files of a course folder an export uses. The rest stay private.

A file is used if an exported notebook imports it or writes its name as a string, or if `files` in
course.toml lists it. docs/exporting.md gives the rules.
"""

import ast
import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath

from mllib.course.index.contents import own_picture
from mllib.lesson.course import LISTING, VERSION, Course, CourseError, parsed
from mllib.site.folder import MARKER

MOST_BYTES = 25_000_000  # of a live site's own files, which every visitor downloads
IN_BROWSER = {
    *sys.stdlib_module_names,
    *("mllib", "marimo", "altair", "anywidget", "numpy", "traitlets", "msgspec"),
}


class Selection:
    """The part of `course` that holds these lessons."""

    def __init__(self, course: Course, lessons: Sequence[str]) -> None:
        self.course, self.folder = course, course.folder
        self.lessons = [name for name in course.names if name in lessons]
        self.pages = [
            page
            for page in course.pages
            if page.removeprefix("lab-") in ("index", "reference", *lessons)
        ]

    def copy_to(self, folder: Path) -> Course:
        """Make a course of just this part, so that its pages cannot depend on anything else."""
        pictures = filter(None, (own_picture(self.course, name) for name in self.lessons))
        for name, data in self.contents([*self.own_files(self.pages), *pictures]).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        return Course(folder)

    def contents(self, own_files: Iterable[Path]) -> dict[str, bytes]:
        """A listing, the notebooks, their terms and these other files, by name."""
        terms = [self.folder / "terms" / f"{page}.toml" for page in self.pages]
        paths = [*map(self.course.path, self.pages), *filter(Path.is_file, terms), *own_files]
        listing = f"version = {VERSION}\nlessons = {json.dumps(self.lessons)}\n"
        return {self.name(path): path.read_bytes() for path in paths} | {LISTING: listing.encode()}

    def name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def own_files(self, pages: Iterable[str]) -> list[Path]:
        """The helper modules and data files of these pages."""
        found = set(self._listed())
        for page in pages:
            code = self.code(page)
            nodes = [node for tree in code.values() for node in ast.walk(tree)]
            values = {node.value for node in nodes if isinstance(node, ast.Constant)}
            names = [text for text in values if isinstance(text, str) and _stays_inside(text)]
            for folder in {self.folder, *(path.parent for path in code)}:
                found |= {*code, *self._named(folder, names)}
        files = sorted(filter(self._may_be_used, found))
        for path in files:
            if not path.resolve().is_relative_to(self.folder.resolve()):
                raise CourseError(f"{path} is a link that leaves the course. Copy the file in.")
        return files

    def published_files(self, live_pages: Sequence[str]) -> list[Path]:
        """The same, for pages that must run in a visitor's browser."""
        for page in live_pages:
            self._check_for_browser(page)
        files = self.own_files(live_pages)
        sizes = {path: path.stat().st_size for path in files}
        if sum(sizes.values()) > MOST_BYTES:
            largest = max(files, key=sizes.__getitem__)
            raise CourseError(
                f"The course's own files take {sum(sizes.values()) / 1e6:.1f} MB. A live site "
                f"allows {MOST_BYTES / 1e6:g} MB, because every visitor downloads them all. "
                f"The largest is {largest}."
            )
        return files

    def _check_for_browser(self, page: str) -> None:
        """Refuse what runs on this computer, but would fail for a visitor."""
        notebook, code = self.course.path(page), self.code(page)
        for path, tree in code.items():
            for module in _imports(tree):
                top = module.partition(".")[0]
                lacking = top not in IN_BROWSER and not self._modules(top, page)
                if lacking or f"{module}.".startswith("mllib.tables."):
                    raise CourseError(
                        f"{path} imports {module if top == 'mllib' else top}, which a live site "
                        f"does not have. Use numpy, or add {page!r} to `static` in {LISTING}."
                    )
        nodes = ast.walk(code[notebook]) if page in self.lessons else ()
        used = {getattr(node, "attr", None) or getattr(node, "id", None) for node in nodes}
        if wrong := used & {"notebook_dir", "notebook_location", "__file__"}:
            raise CourseError(
                f"{notebook} uses {wrong.pop()}, which is not the course's folder in a live site. "
                "Use current_course().folder, from mllib.lesson.course."
            )

    def code(self, page: str) -> dict[Path, ast.Module]:
        """A page's notebook, and the helper modules that it imports, directly or not."""
        code: dict[Path, ast.Module] = {}
        waiting = [self.course.path(page)]
        while waiting:
            if (path := waiting.pop()) not in code:
                code[path] = parsed(path)
                for top in {module.partition(".")[0] for module in _imports(code[path])}:
                    waiting += self._modules(top, page) if top not in IN_BROWSER else []
        return code

    def _modules(self, name: str, page: str) -> list[Path]:
        """The files of a module or package with this name, in the course or beside the page."""
        folders = {self.folder, self.course.path(page).parent}
        patterns = (f"{name}.py", f"{name}/**/*.py")
        paths = [path for folder in folders for p in patterns for path in folder.glob(p)]
        return list(filter(self._may_be_used, paths))

    def _named(self, folder: Path, names: Sequence[str]) -> Iterator[Path]:
        """The files that these names spell, as "data/a.csv" does, or "data" and "a.csv"."""
        for path in (folder / name for name in names):
            if os.path.isdir(path):  # unlike Path.is_dir, it takes text of any length
                yield from self._named(path, names)
            elif path.suffix and os.path.isfile(path):
                yield path

    def _listed(self) -> Iterator[Path]:
        for pattern in self.course.files:
            matches = list(self.folder.glob(pattern)) if _stays_inside(pattern) else []
            paths = [path for match in matches for path in (match, *match.rglob("*"))]
            if not (files := [path for path in paths if self._may_be_used(path)]):
                raise CourseError(
                    f"{self.folder / LISTING}: in files, {pattern!r} matches no file of the "
                    "course that may be published."
                )
            yield from files

    def _may_be_used(self, path: Path) -> bool:
        """Not hidden, stored output, an environment, a site, a notebook or a lesson's terms."""
        inner = path.relative_to(self.folder)
        folders = [self.folder / parent for parent in inner.parents[:-1]]
        return path.is_file() and not (
            any(part[0] == "." or part in ("__marimo__", "__pycache__") for part in inner.parts)
            or any(
                (folder / mark).exists() for folder in folders for mark in (MARKER, "pyvenv.cfg")
            )
            or inner.parts[0] in (LISTING, "terms")
            or (path.suffix == ".py" and b"marimo.App(" in path.read_bytes())
        )


def _stays_inside(text: str) -> bool:
    path = PurePath(text)
    return bool(path.parts) and not path.anchor and all(part.strip(". ") for part in path.parts)


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
