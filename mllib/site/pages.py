"""Export the lessons as pages that share one copy of marimo's assets."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from threading import Event

from mllib.lesson.course import LISTING, STOCK, Course
from mllib.lesson.marimo_internals import live_page
from mllib.site.failures import cell_failure, figure_failure
from mllib.site.folder import replacing_site
from mllib.site.labs import lab_page
from mllib.site.notices import NOTICES, notices
from mllib.site.selection import Selection
from mllib.site.tools import ProgramError, SiteError, check_live_tools, run_module

ALWAYS_STATIC = ("index", "reference")  # they need no Python
MISSING_FILE = (
    '\nRead a file as current_course().folder / "NAME.csv". '
    f"If its name is computed, list it under `files` in {LISTING}."
)
SLOW_START = "it will show nothing until Python has started."

RUNTIME = "./runtime/"
START_PYTHON = f"""<script type="module">
const worker = new Worker("{RUNTIME}worker.mjs", {{ type: "module" }});
globalThis.mllibPython = {{ worker, failed: new Promise((then) => (worker.onerror = then)) }};
</script></body>"""
ASSETS = Path(str(files("marimo"))) / "_static"
ASSETS_HOST = r"https://[\w./]+/@marimo-team/frontend@[\w.]+/dist/"
# marimo would leave room for each cell's code and buttons, and so widen the page on a phone.
LAID_OUT_AS_AN_APP = '"view": {"showAppCode": true}', '"view": {"showAppCode": false}'
LOST_SERVER_PICTURES = r'<link rel="preload" href="[^"]*" as="image"[^>]*>'  # a site has no server


def export_site(
    folder: Path,
    lessons: Sequence[str],
    live: bool,
    report: Callable[[str], None],
    course: Course | None = None,
) -> None:
    """Make `folder` a site of just these lessons. A failure or Ctrl+C leaves it as it was."""
    course = course or Course(STOCK)
    chosen = Selection(course, lessons)
    pages = chosen.pages
    live_pages = [page for page in pages if live and page not in (*ALWAYS_STATIC, *course.static)]
    published = chosen.published_files(live_pages) if live else []
    if live:
        check_live_tools()
    head = (
        f'<meta name="mllib-site" content="{" ".join(pages)}">'
        f'<link rel="license" href="./{NOTICES}"></head>'
    )
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with scratch, replacing_site(folder) as site:
        copy = chosen.copy_to(Path(scratch.name, "course"))
        unwanted = shutil.ignore_patterns("index.html", "*.md")
        shutil.copytree(ASSETS, site, ignore=unwanted, dirs_exist_ok=True)
        workers, stop = ThreadPoolExecutor(2), Event()

        def export(name: str) -> str:
            page, note = _static_page(copy, name, course, stop), ""
            marks = "data-site data-live" if live else "data-site"
            if name in live_pages and name.startswith("lab-"):
                page = lab_page(copy.path(name), RUNTIME)
            elif name in live_pages and (obstacle := _obstacle(copy, name, stop)):
                page, note = live_page(copy.path(name), RUNTIME), f": {SLOW_START} {obstacle}"
            elif name in live_pages:
                marks += f' data-python="{name}"'
                page = START_PYTHON.join(page.rsplit("</body>", 1))
            page = page.replace("<html ", f"<html {marks} ", 1).replace("</head>", head, 1)
            (site / f"{name}.html").write_text(page, encoding="utf-8")
            return f"{name}.html{note}"

        report(f"Exporting {len(pages)} pages")
        try:
            for done, said in enumerate(workers.map(export, pages), start=1):
                report(f"[{done}/{len(pages)}] {said}")
        finally:
            stop.set()
            workers.shutdown(cancel_futures=True)
        if live:
            from mllib.site.runtime import add_course, build_runtime  # they need the extra

            report("Fetching Python for the browser")
            build_runtime(site / "runtime")
            add_course(site / "runtime", chosen.contents(published))
            report("Anyone who can open the site can read the source of these notebooks.")
            for path in published:
                report(f"Also published: {chosen.name(path)} ({path.stat().st_size:,} bytes)")
        (site / NOTICES).write_text(notices(site), encoding="utf-8")
        (site / ".nojekyll").touch()  # Jekyll would hide assets whose names start with _


def _static_page(copy: Course, name: str, original: Course, stop: Event) -> str:
    """marimo's own export of one page, pointed at the site's files in place of a CDN."""
    file = copy.folder.with_name(f"{name}.html")
    file.touch()
    try:
        options = ("--no-include-code", "--no-sandbox", "-o", file)
        _run_in(copy, stop, "marimo", "export", "html", copy.path(name), *options)
    except ProgramError as error:
        failure = cell_failure(file.read_text(encoding="utf-8"), error.said) or str(error)
    else:
        page = file.read_text(encoding="utf-8")
        is_unfinished = name.startswith("lab-")  # its figures may wait for the learner's code
        if is_unfinished or not (failure := figure_failure(page)):
            page = page.replace(*LAID_OUT_AS_AN_APP, 1)
            return re.sub(LOST_SERVER_PICTURES, "", re.sub(ASSETS_HOST, "./", page))
    failure = failure.replace(str(copy.folder), str(original.folder))
    advice = MISSING_FILE if re.search("FileNotFound|No such file|not found", failure) else ""
    raise SiteError(f"{original.path(name)} failed, so nothing was exported.\n{failure}{advice}")


def _obstacle(copy: Course, name: str, stop: Event) -> str:
    """Why a lesson needs marimo's own live page, if it does."""
    try:
        _run_in(copy, stop, "mllib.site.worker", copy.path(name))
    except ProgramError as error:
        return error.said.strip().rpartition("\n")[2] or "It stopped without a message."
    return ""


def _run_in(copy: Course, stop: Event, module: str, *arguments: str | Path) -> None:
    """A lab finds the course's modules too, and a relative path finds nothing."""
    modules = os.pathsep.join(filter(None, [os.getenv("PYTHONPATH"), str(copy.folder)]))
    environment = os.environ | {"PYTHONPATH": modules}
    run_module(module, *arguments, stop=stop, cwd=copy.folder.parent, env=environment)
