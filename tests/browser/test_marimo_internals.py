"""Each private part of marimo that we rely on. After an upgrade, a failure names what changed."""

import importlib.util

import marimo as mo
import pytest

from mllib.lesson.controls import Setting, Slider
from mllib.lesson.marimo_internals import BROWSER_MODULES, live_page, run_marimo
from tests.browser.harness import NOTEBOOKS, ROOT

IN_THE_BROWSER = {
    "the registry's lookupValue": "_marimo_private_UIElementRegistry.lookupValue",
    "its broadcastValueUpdate": "_marimo_private_UIElementRegistry.broadcastValueUpdate",
    "sendComponentValues": "_marimo_private_RuntimeState.sendComponentValues",
    "stopping them": "_marimo_private_RuntimeState.hasStarted && _marimo_private_RuntimeState.stop",
    "a control's object-id": "document.querySelector('[data-control] > [object-id]')",
    "a slider's shadow root": "document.querySelector('marimo-slider').shadowRoot",
    "the connection state": "document.querySelector('#App[data-connection-state=OPEN]')",
    "the page's menu": "document.querySelector('[data-testid=notebook-actions-dropdown]')",
}


def test_the_browsers_side(visit, url, subtests):
    page = visit.open(url).page
    visit.settled("plane")
    for part, expression in IN_THE_BROWSER.items():
        with subtests.test(part):
            assert page.evaluate(f"Boolean({expression})")
    with subtests.test("the theme attribute"):
        page.evaluate("document.body.dataset.vscodeThemeKind = 'vscode-dark'")
        page.locator("body.dark").wait_for(timeout=20_000)
    with subtests.test("the health address"):
        assert page.request.get(f"{url}health").ok


def test_a_control_converts_its_value_through_the_private_hook():
    assert hasattr(mo.ui.slider, "_convert_value")
    assert Slider(Setting("a", "A", "slider", 5, [None, 5]), 5).value == 5


@pytest.mark.parametrize("module", BROWSER_MODULES)
def test_the_modules_that_start_a_notebook_in_a_browser(module):
    assert importlib.util.find_spec(module)


def test_the_parts_that_the_command_uses():
    assert "marimo-wasm" in live_page(NOTEBOOKS / "index.py", "./runtime/")
    with pytest.raises(SystemExit, match="0"):
        run_marimo("--version")


def test_no_other_file_reaches_into_marimo():
    files = [path for path in (ROOT / "mllib").rglob("*") if path.suffix in (".py", ".js")]
    signs = ("marimo._", "_marimo_private", "_convert_value", "object-id")
    found = {p.name for p in files if any(s in p.read_text(encoding="utf-8") for s in signs)}
    assert found == {"marimo_internals.py", "marimo.js"}
