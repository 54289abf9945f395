"""Every lesson in a real browser."""

import pytest

from tests.browser.harness import NOTEBOOKS, serve
from tests.notebooks.driver import LESSONS


@pytest.mark.parametrize("name", [name for name in LESSONS if name not in ("index", "workbench")])
def test_figures_draw_and_a_slider_changes_the_first(visit, name):
    with serve(NOTEBOOKS / f"{name}.py") as url:
        visit.open(url).move_first_slider()
        visit.page.set_viewport_size({"width": 390, "height": 800})
        for other in visit.names[1:]:  # the lesson tests run each to its end; here it must draw
            visit.card(other).evaluate("card => card.scrollIntoView()")
            visit.wait_for(
                visit.card(other).locator("figure[data-serial]:not([data-state=waiting])")
            )
            assert visit.card(other).get_by_role("alert").count() == 0, visit.says(other)
        assert visit.page.locator("#App").evaluate("app => app.scrollWidth") <= 390
        visit.page.goto("about:blank")  # before the server goes, or the page reports its loss
