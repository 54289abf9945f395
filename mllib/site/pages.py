"""Export the lessons as pages that share one copy of marimo's assets."""

import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

from mllib.site.notebooks import NOTEBOOKS
from mllib.site.runtime import build_runtime
from mllib.site.tools import SiteError, run

MARKER = ".mllib-site"

# The start page needs no Python, and the workbench needs polars, which pip has no browser build of.
ALWAYS_STATIC = ("index", "workbench")

LIVE_RUNTIME = (
    '<marimo-wasm hidden="" data-pyodide-index-url="./runtime/" '
    'data-pyodide-lockfile-url="./runtime/pyodide-lock.json" data-pypi-index-url="./runtime/">'
)


def export_site(
    folder: Path, names: Sequence[str], live: bool, report: Callable[[str], None]
) -> None:
    """Build the site aside and then copy it in, so that a failure leaves `folder` as it was."""
    taken = folder.exists() and any(path.name[0] != "." for path in folder.iterdir())
    if taken and not (folder / MARKER).exists():
        raise SiteError(f"{folder} already holds other files. Choose a new or empty folder.")
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch) / "site"
        assets = Path(str(files("marimo"))) / "_static"
        shutil.copytree(assets, site, ignore=shutil.ignore_patterns("index.html", "*.md"))
        if live:
            report("Fetching Python for the browser")
            build_runtime(site / "runtime")

        def export(name: str) -> str:
            page = _page(name, Path(scratch) / name, live and name not in ALWAYS_STATIC)
            marked = f'<meta name="mllib-site" content="{" ".join(names)}"></head>'
            (site / f"{name}.html").write_text(page.replace("</head>", marked, 1), encoding="utf-8")
            return name

        report(f"Exporting {len(names)} pages")
        with ThreadPoolExecutor(2) as workers:
            for done, name in enumerate(workers.map(export, names), start=1):
                report(f"[{done}/{len(names)}] {name}.html")
        for flag in (MARKER, ".nojekyll"):  # Jekyll would hide assets whose names start with _
            (site / flag).touch()
        shutil.copytree(site, folder, dirs_exist_ok=True)


def _page(name: str, scratch: Path, live: bool) -> str:
    """marimo's own export of one notebook, pointed at the site's files in place of any CDN."""
    scratch.mkdir()
    page = scratch / "page.html"
    kind = ["html-wasm"] if live else ["html", "--no-include-code"]
    notebook = shutil.copy(NOTEBOOKS / f"{name}.py", scratch)
    run(sys.executable, "-m", "marimo", "export", *kind, "--no-sandbox", notebook, "-o", page)
    html = page.read_text(encoding="utf-8").replace('<marimo-wasm hidden="">', LIVE_RUNTIME)
    return re.sub(r"https://[\w./]+/@marimo-team/frontend@[\w.]+/dist/", "./", html)
