"""Imports point one way, and heavy libraries stay out of what does not need them."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "mllib"

# Everything else is a model, at level 0.
LEVELS = {"tables": 1, "viz": 2, "lesson": 3, "course": 4, "site": 5, "cli": 6, "__main__": 7}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_point_downwards():
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for top, *rest in imports(path):
            if top == "mllib" and rest:
                assert LEVELS.get(rest[0], 0) <= LEVELS.get(part, 0), f"{path} imports {rest}"
            elif top not in {*sys.stdlib_module_names, "numpy"} and part != "base":
                assert part in LEVELS, f"{path} imports {top}"
                assert top != "marimo" or LEVELS[part] >= 3, f"{path} imports marimo"


@pytest.mark.parametrize(
    ("program", "absent"),
    [
        ("import mllib", {"altair", "marimo", "polars", "scipy", "sklearn"}),
        ("import runpy; runpy.run_path('notebooks/trees.py', run_name='__main__')", {"polars"}),
    ],
)
def test_what_gets_loaded(program, absent):
    command = [sys.executable, "-c", f"{program}; import sys; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=PACKAGE.parent, text=True).split()
    assert "numpy" in loaded
    assert not absent & set(loaded)


def test_a_lesson_uses_only_its_own_folder_and_the_common_one():
    notebooks = {path: path.stem for path in (PACKAGE.parent / "notebooks").glob("*.py")}
    folders = {path: path.parent.name for path in PACKAGE.glob("course/*/*.py")}
    for path, lesson in (notebooks | folders).items():
        used = {name[2] for name in imports(path) if name[:2] == ["mllib", "course"]}
        assert used <= {lesson, "common"}, path


def test_no_module_imports_a_private_name_of_another_package():
    for path in PACKAGE.rglob("*.py"):
        for top, *rest in imports(path):
            if top == "mllib" and rest and rest[0] != path.relative_to(PACKAGE).parts[0]:
                assert not rest[-1].startswith("_"), f"{path} imports {rest}"


def test_no_style_on_screen_makes_every_move_restyle_the_page():
    """A browser checks `body:has(…)` again whenever anything changes, and all that follows it."""
    for path in PACKAGE.glob("*/static/*.css"):
        on_screen = path.read_text(encoding="utf-8").partition("@media print")[0]
        assert not re.findall(r"(?m)(?:^|, |\] )(?:html|body|:root|div)(?::not\()?:has", on_screen)
