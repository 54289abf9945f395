"""A learner's copy of a lab keeps its imports for good, so the names in it must not move."""

import ast
from pathlib import Path

from tests.labs.filling import LABS

RECORD = Path(__file__).with_name("imports.txt").read_text(encoding="utf-8").splitlines()


def imports(lab):
    for node in ast.walk(ast.parse(lab.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("mllib"):
            yield from (f"from {node.module} import {alias.name}" for alias in node.names)


def test_every_import_that_a_lab_has_had_still_works():
    names = {}
    exec("\n".join(RECORD), names)
    assert {line.split()[-1] for line in RECORD} <= names.keys()


def test_every_lab_has_its_imports_in_the_record():
    assert {line for lab in LABS.values() for line in imports(lab)} <= set(RECORD)
