"""Compile, ahead of time, the modules that a lesson imports in the browser.

A browser keeps no `__pycache__`, so each visit would compile a thousand modules again. Bytecode
belongs to one version of Python, so the site's own Pyodide makes it, under Node.js:
`bytecode.mjs` calls `add_bytecode` there.
"""

import importlib.util
import py_compile
import re
import site
import sys
import zipfile
from pathlib import Path

import marimo

from mllib.lesson.marimo_internals import BROWSER_MODULES

LOADED_LATER = ("micropip", "mllib.site.worker", "numpy.ma", "numpy.polynomial", "numpy.random")
# Left out unless loaded at the start: other languages' colours, other tables, and IPython's shell.
NEEDLESS = re.compile(
    r"pygments/lexers/|narwhals/_(arrow|dask|duckdb|ibis|pandas|polars|spark)"
    r"|IPython/(core/magics|extensions|sphinxext|terminal|testing)/"
)
FOR_DEVELOPERS = re.compile(r"/tests/|^numpy/f2py/|\.(pyi|pxd|h|a)$")


def add_bytecode(runtime: Path) -> None:
    """In each archive in `runtime`, replace the modules that get imported with their bytecode."""
    for module in (*BROWSER_MODULES, *LOADED_LATER):
        importlib.import_module(module)
    marimo.md("```python\npass\n```\n\n```text\npass\n```")  # loads what colours code
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    library = next(path for path in sys.path if path.endswith(".zip"))
    for path in [runtime / "python_stdlib.zip", *runtime.glob("*.whl")]:
        home = site.getsitepackages()[0] if path.suffix == ".whl" else library
        with zipfile.ZipFile(path) as archive:
            wanted = [name for name in archive.namelist() if not FOR_DEVELOPERS.search(name)]
            files = {name: archive.read(name) for name in wanted}
        for name in [name for name in files if name.endswith(".py")]:
            file = f"{home}/{name}"
            if name.startswith("mllib/"):  # lessons display this source, so it stays
                files[importlib.util.cache_from_source(name)] = _compiled(files[name], file, 0)
            elif file in imported:  # Altair reads its own docstrings, and learners read numpy's
                level = 0 if name.startswith(("altair/", "numpy/")) else 2
                files[f"{name}c"] = _compiled(files.pop(name), file, level)
            elif NEEDLESS.match(name):
                del files[name]
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
            for name, data in files.items():
                archive.writestr(name, data)


def _compiled(source: bytes, file: str, level: int) -> bytes:
    """At level 2, docstrings are left out."""
    scratch = Path("module.py")
    scratch.write_bytes(source)
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH  # unpacking changes a file's date
    py_compile.compile(str(scratch), "module.pyc", file, True, level, unchecked)
    return Path("module.pyc").read_bytes()
