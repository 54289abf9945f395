import os

import pytest

from tests.browser.harness import CHROMIUM, Visit, chromium


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        reason = "Chromium was not found: put it on PATH, or set CHROMIUM to its path."
        (pytest.fail if os.getenv("CI") else pytest.skip)(reason)
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """A tab that must end the test with no console error and no outside request."""
    tab = Visit(browser)
    yield tab
    tab.page.close()
    assert tab.faults == []
