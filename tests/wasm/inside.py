"""Runs under Pyodide. The oracles have no builds there, so a test skips when it calls on one."""

import json
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

from tests.wasm.answers import answers

ORACLES = {"sklearn", "scipy", "statsmodels", "pandas", "polars"}
MODELS = ["trees", "ensembles", "linear", "nn", "unsupervised"]


class Absent(ModuleType):
    __path__ = ()

    def __getattr__(self, name):
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return Absent(f"{self.__name__}.{name}")

    def __call__(self, *args, **kwargs):
        pytest.skip("An oracle has no WebAssembly build.", allow_module_level=True)


class AbsentOracles:
    def find_spec(self, name, path=None, target=None):
        return ModuleSpec(name, self) if name.split(".")[0] in ORACLES else None

    def create_module(self, spec):
        return Absent(spec.name)

    def exec_module(self, module):
        pass


def main() -> int:
    assert np.dtype(np.intp).itemsize == 4
    expected = json.loads(Path("/scratch/expected.json").read_text())
    for name, values in answers().items():
        np.testing.assert_allclose(values, expected[name], rtol=1e-5, atol=1e-7, err_msg=name)
    print(f"{len(expected)} large fits agree with the same fits on 64-bit indices.")
    sys.meta_path.append(AbsentOracles())
    folders = [f"/project/tests/{name}" for name in MODELS]
    options = ["-q", "--tb=short", "--import-mode=importlib", "--capture=sys"]
    return int(pytest.main([*options, "-p", "no:cacheprovider", "-p", "no:faulthandler", *folders]))
