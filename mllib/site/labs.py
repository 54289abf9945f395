"""Labs on a learner's own computer, and in a live site."""

import json
import os
import tempfile
from pathlib import Path

from mllib.lesson.course import PACKAGE, Course
from mllib.lesson.marimo_internals import live_page
from mllib.site.courses import find_course
from mllib.site.notebooks import ENVIRONMENT_CHECK, SETUP
from mllib.site.selection import Selection
from mllib.site.tools import SiteError

SCRIPTS = (
    "viz/static/dom.js",
    "lesson/static/marimo.js",
    "lesson/static/theme.js",
    "site/live_lab.js",
)

FIND_HELPERS = """\
    if _sys.platform == "emscripten":  # in a live site, this lab's modules are with its course
        from mllib.lesson.course import current_course as _course

        _sys.path.append(str(_course().folder / "labs"))

"""


def labs_here() -> dict[str, Path]:
    """The labs of the course that we are in, or else the stock labs."""
    files = sorted(find_course().folder.glob("labs/*.py"))
    return {path.stem: path for path in files if b"marimo.App(" in path.read_bytes()}


def helpers_of(lab: Path) -> dict[Path, Path]:
    """The course's modules that a lab imports, by the paths that they need beside a copy of it."""
    course = Course(lab.parents[1])
    modules = Selection(course, ()).code(f"lab-{lab.stem}").keys() - {lab}
    homes = (lab.parent, course.folder)
    return {next(m.relative_to(h) for h in homes if m.is_relative_to(h)): m for m in modules}


def blank_copy(lab: Path, more_setup: str = "") -> str:
    """A lab's source, which stops with an explanation where the course is not installed."""
    source = lab.read_text(encoding="utf-8").replace(ENVIRONMENT_CHECK, "")
    hidden = "with app.setup(hide_code=True):\n"
    return source.replace(SETUP, hidden).replace(hidden, hidden + ENVIRONMENT_CHECK + more_setup, 1)


def copy_lab(name: str) -> Path:
    """Put a lab and its modules in the current folder. A file that is there already is kept."""
    labs = labs_here()
    if name not in labs:
        raise SiteError(f"There is no lab called {name!r}. The labs: {', '.join(labs) or 'none'}.")
    lab, copy = labs[name], Path(f"{name}_lab.py")
    print(f"Opening your work in {copy}" if copy.exists() else f"Copied the lab to {copy}")
    files = {path: module.read_text(encoding="utf-8") for path, module in helpers_of(lab).items()}
    for path, text in (files | {copy: blank_copy(lab)}).items():
        if not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    return copy


def open_lab(name: str, port: int | None, headless: bool) -> None:
    from mllib.site.servers import edit

    if Path.cwd().is_relative_to(Path(tempfile.gettempdir()).resolve()):
        print("This is a temporary folder, where marimo does not save your work. Choose another.")
    os.environ.setdefault("MARIMO_RUNTIME_AUTO_INSTANTIATE", "true")  # or nothing would be shown
    edit(copy_lab(name), port, headless)


def lab_page(lab: Path, runtime: str) -> str:
    """marimo's editor, running in the visitor's browser, with a bar that looks after their work."""
    blank = blank_copy(lab, FIND_HELPERS if helpers_of(lab) else "")
    with tempfile.TemporaryDirectory() as scratch:
        (copy := Path(scratch, lab.name)).write_text(blank, encoding="utf-8")
        page = live_page(copy, runtime, "edit")
    style = (PACKAGE / "site/live_lab.css").read_text(encoding="utf-8")
    script = "\n".join((PACKAGE / name).read_text(encoding="utf-8") for name in SCRIPTS)
    about = json.dumps({"name": lab.stem, "blank": blank}).replace("<", "\\u003c")
    before, end, after = page.rpartition("</body>")
    added = f"<style>{style}</style><script>(() => {{{script}\nopenLab({about});}})()</script>"
    return before + added + end + after
