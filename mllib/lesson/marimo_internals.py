"""Every use of marimo's insides in Python. static/marimo.js has those in the browser.

None of it is a public interface, which is why marimo's version is bounded so tightly.
What only the command needs is imported where it is used, so that lessons do not load it.
"""

from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any, Literal, NamedTuple

from marimo._ast.app import InternalApp, _Namespace
from marimo._plugins.ui._core.ui_element import UIElement
from marimo._runtime.state import State

REACTIVE = (UIElement, State)  # a cell that reads one of these reruns when it changes

# What marimo imports to start a notebook in a browser.
BROWSER_MODULES = (
    "marimo._ast.load",
    *(f"marimo._pyodide.{name}" for name in ("bootstrap", "notebook", "pyodide_session")),
)


class ControlGroup(_Namespace):
    """Several controls in one variable. A cell that reads it reruns when any of them moves.

    marimo's public `batch` would do so too, but of several that move at once it keeps the last.
    """

    def __init__(self, elements: dict[str, Any]) -> None:
        super().__init__(elements, None)  # type: ignore[arg-type]
        self.elements = elements

    @property
    def controls(self) -> list[Any]:
        return list(self.elements.values())


class Converted:
    """Mixed into a marimo control, it passes what the browser sends through `convert`."""

    def convert(self, value: Any) -> Any:
        raise NotImplementedError

    def _convert_value(self, value: Any) -> Any:
        return self.convert(value)


def set_value(control: Any, value: Any) -> None:
    """Move one of a page's controls with no browser. Points are given as their token."""
    control._value = control.convert(value) if control.setting.kind == "points" else value


def run_marimo(*arguments: str) -> None:
    """The `marimo` command, in this process."""
    from marimo._cli.cli import main

    main(list(arguments), prog_name="marimo")


def add_middleware(wrap: Callable[[Any], Any]) -> None:
    """Let `wrap` see every request to a marimo server that this process starts."""
    from marimo._server.registry import MIDDLEWARE_REGISTRY
    from starlette.middleware import Middleware

    MIDDLEWARE_REGISTRY.register("mllib", Middleware(lambda app: wrap(app)))


def limit_notebooks(served: Callable[[], list[Path]]) -> None:
    """Let `marimo run FOLDER` open only the notebooks that `served` gives at the time.

    marimo's own list is every notebook under the folder, and is fixed when the server starts.
    """
    from marimo._cli import cli
    from marimo._server.workspace import FixedFilesWorkspace

    class Limited(FixedFilesWorkspace):
        def resolve(self, key: str) -> str | None:
            self._allowed_paths = set(map(str, served()))
            return super().resolve(key)

    def workspace(validated_paths: list[str], *, watch: bool) -> Limited:
        files = cli._collect_marimo_files(list(map(str, served()))).files
        return Limited(files, validated_paths[0])

    cli._create_run_workspace = workspace


class Cell(NamedTuple):
    defines: set[str]
    reads: set[str]
    body: CodeType | None  # all but the last expression, which is only shown
    shown: CodeType | None
    is_setup: bool


def cells_of(notebook: Path) -> list[Cell]:
    """A notebook's cells, compiled and not run. Those with a syntax error are left out."""
    from marimo._ast.load import load_app

    app = load_app(str(notebook))
    found = InternalApp(app).cell_manager.valid_cells() if app else []
    cells = [(cell._cell, cell.name == "setup") for _, cell in found]
    return [Cell(c.defs, c.refs, c.body, c.last_expr, is_setup) for c, is_setup in cells]


def live_page(notebook: Path, runtime: str, mode: Literal["run", "edit"] = "run") -> str:
    """A page that runs `notebook` in the browser, on the Pyodide at the address `runtime`.

    `marimo export html-wasm` writes the same page, but first uses uv and the network to look for
    packages. The site's runtime already holds them all.
    """
    from marimo._ast.load import load_app
    from marimo._config.manager import get_default_config_manager
    from marimo._export.exporter import Exporter
    from marimo._export.requests import WASMExportRequest
    from marimo._schemas.export_options import WASMExportOptions, WASMRuntimeConfig

    loaded = load_app(str(notebook))
    assert loaded is not None
    app = InternalApp(loaded)
    urls = WASMRuntimeConfig(
        pyodide_index_url=runtime,
        pyodide_lockfile_url=f"{runtime}pyodide-lock.json",
        pypi_index_url=runtime,
    )
    request = WASMExportRequest(
        filename=notebook.name,
        app_config=app.config,
        display_config=get_default_config_manager(current_path=str(notebook)).get_config().display,
        code=app.to_py(),
        options=WASMExportOptions(mode=mode, show_code=False, runtime=urls),
    )
    return Exporter().export_as_wasm(request)[0]
