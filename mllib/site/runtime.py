"""Python for the browser: Pyodide, and a wheel of everything that the lessons import.

Pure Python is repacked from this environment, so the site runs the very versions that are
installed. Only compiled packages are fetched, in their WebAssembly builds.
"""

import hashlib
import json
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from mllib.lesson.course import PACKAGE, PUBLISHED
from mllib.site.notices import STORED
from mllib.site.tools import run, run_module
from mllib.viz.runtime import VEGA_FILE, vega_bundle

PYODIDE = "314.0.0"  # the release that marimo's own script is built against
PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
BROWSER = {
    "os_name": "posix",
    "platform_system": "Emscripten",
    "sys_platform": "emscripten",
    "python_version": "3.14",
    "python_full_version": "3.14.0",
}

PURE = ("marimo", "altair", "anywidget")
FETCHED = ("numpy>=2.2,<3", "msgspec>=0.22,<1", "rpds-py", "micropip>=0.11,<0.12", "pyodide-http<1")
UNUSED = ("jupyterlab-widgets", "psutil", "widgetsnbextension")
FOR_THE_EDITOR = (  # and so for labs. Lessons do without them.
    *("asttokens", "docutils", "executing", "jedi", "micropip", "parso", "prompt-toolkit"),
    *("mllib-vega", "pure-eval", "pyodide-http", "stack-data", "wcwidth"),
)
NATIVE_ONLY = (
    *("marimo/_static/", "marimo/_lsp/", "marimo/_tutorials/", "mllib/notebooks/"),
    *("mllib/tables/", "mllib/course/workbench/"),
    *("anywidget/labextension/", "anywidget/nbextension/", "jsonschema/benchmarks/"),
)


def build_runtime(
    folder: Path, pure: Sequence[str] = PURE, fetched: Sequence[str] = FETCHED
) -> None:
    """Fill `folder` with a Pyodide distribution that holds these packages and mllib."""
    folder.mkdir(parents=True)
    _fetch_pyodide(folder)
    shutil.copy(Path(__file__).with_name("worker.mjs"), folder)
    options = ("--no-deps", "--only-binary=:all:", *PLATFORM)
    run_module("pip", "download", *options, "--dest", folder, *fetched)
    for package in _with_dependencies(pure):
        name = "marimo-base" if package.name == "marimo" else package.name
        contents = [(str(file), Path(file.locate())) for file in package.files or []]
        _write_wheel(folder, name, package.version, _portable(contents))
    own = [(f"mllib/{p.relative_to(PACKAGE).as_posix()}", p) for p in PACKAGE.rglob("*.*")]
    own = [(name, path) for name, path in own if STORED not in path.parents and path != VEGA_FILE]
    vega = {f"mllib/viz/static/{VEGA_FILE.name}": vega_bundle().encode()}
    _write_wheel(folder, "mllib-vega", "0", vega)
    _write_wheel(folder, "mllib-course", "0", _portable(own))
    _write_lock(folder)
    run("node", Path(__file__).with_name("bytecode.mjs"), folder.resolve())
    _write_lock(folder)  # the wheels' hashes have changed


def add_course(folder: Path, files: dict[str, bytes]) -> None:
    """Add a course's files to a runtime, where lessons can read them and import them."""
    contents = {f"{PUBLISHED}/{name}": data for name, data in files.items()}
    _write_wheel(folder, "mllib-published", "0", contents)
    _write_lock(folder)
    startup = f"import site, sys\nsys.path.append(site.getsitepackages()[0] + '/{PUBLISHED}')\n"
    with zipfile.ZipFile(folder / "python_stdlib.zip", "a") as library:
        library.writestr("sitecustomize.py", startup)


def _fetch_pyodide(folder: Path) -> None:
    wanted = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
    with tempfile.TemporaryDirectory() as scratch:
        run("npm", "pack", f"pyodide@{PYODIDE}", "--pack-destination", scratch)
        with tarfile.open(next(Path(scratch).iterdir())) as archive:
            for name in (*wanted, "pyodide-lock.json"):
                member = archive.extractfile(f"package/{name}")
                assert member is not None
                (folder / name).write_bytes(member.read())


def _with_dependencies(names: Sequence[str]) -> Iterator[metadata.Distribution]:
    seen = {*UNUSED, *(Requirement(text).name for text in FETCHED)}
    waiting = list(names)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in seen:
            seen.add(name)
            package = metadata.distribution(name)
            needs = map(Requirement, package.requires or [])
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate(BROWSER)]
            yield package


def _portable(contents: Iterable[tuple[str, Path]]) -> dict[str, bytes]:
    """Less compiled files (each of these packages can do without), scripts and marimo's assets."""
    return {
        name: path.read_bytes()
        for name, path in contents
        if path.suffix not in (".so", ".pyd", ".pyc", ".pyi", ".jpg")
        and not name.startswith(("..", *NATIVE_ONLY))
        and not re.search(r"\.dist-info/(METADATA|RECORD|WHEEL|direct_url\.json)$", name)
    }


def _write_wheel(folder: Path, name: str, version: str, contents: dict[str, bytes]) -> None:
    stem = f"{canonicalize_name(name).replace('-', '_')}-{version}"
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, data in contents.items():
            top, _, rest = path.partition("/")
            wheel.writestr(f"{stem}.dist-info/{rest}" if top.endswith("-info") else path, data)
        wheel.writestr(f"{stem}.dist-info/METADATA", about)
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")


def _write_lock(folder: Path) -> None:
    """List our wheels in place of Pyodide's. A lab asks for micropip, and a lesson for mllib."""
    wheels = {parse_wheel_filename(path.name)[0]: path for path in sorted(folder.glob("*.whl"))}
    depends = {"micropip": list(wheels), "mllib-course": wheels.keys() - FOR_THE_EDITOR}
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())
    lock["packages"] = {
        name: {
            "name": name,
            "version": path.name.split("-")[1],
            "file_name": path.name,
            "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "install_dir": "site",
            "package_type": "package",
            "imports": [],
            "depends": sorted(set(depends.get(name, ())) - {name}),
        }
        for name, path in wheels.items()
    }
    (folder / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")
