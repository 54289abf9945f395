"""Checks for a live site that has the forests lesson. `url` ends with a slash."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.harness import Visit, sentence

WORKER = "**/runtime/worker.mjs"
PLACES = "cards => cards.map((card) => card.getBoundingClientRect().toJSON())"


@contextmanager
def python_held_back(visit, address):
    """Open a page, and let its Python start only at the end of the block."""
    held = []
    visit.page.context.route(WORKER, lambda route: held.append(route))
    visit.page.goto(address)
    expect(visit.page.get_by_text("The controls are waking up")).to_be_visible()
    yield
    held[0].continue_()
    visit.page.context.unroute(WORKER)
    expect(visit.page.get_by_text("The controls are waking up")).to_be_hidden(timeout=180_000)


def check_a_move_before_python_starts(visit, url):
    with python_held_back(visit, f"{url}forests.html"):
        vote = visit.picture("vote")
        assert "the forest is right" in visit.says("opening")
        visit.card("opening").locator("canvas").first.evaluate("canvas => (canvas.same = true)")
        visit.thumb("B").press("Home")
        expect(visit.card("opening").locator("figure.slow")).to_be_visible()
        assert visit.page.get_by_text("Static notebook").count() == 0
        before = visit.page.locator("[data-figure]").evaluate_all(PLACES)
    expect(visit.card("opening").locator(".title").first).to_have_text("The forest, B = 1")
    assert visit.page.locator("[data-figure]").evaluate_all(PLACES)[:2] == before[:2]
    assert visit.card("opening").locator("canvas").first.evaluate("canvas => canvas.same")
    expect(visit.thumb("B")).to_be_focused()
    assert visit.picture("vote") == vote
    assert "B=1" in visit.page.url


def check_a_link_never_shows_the_defaults(visit, url):
    link = "v=1&B=7&vote_depth=1.2&data_shape=circle&data_edits=new_0.5_0.5_1&leaf=many"
    with python_held_back(visit, f"{url}forests.html?{link}"):
        expect(visit.page.locator("[data-control=B] .ml-value")).to_have_text("7")
        for name in ("opening", "vote"):
            visit.card(name).scroll_into_view_if_needed()
            expect(visit.card(name).locator("figure.blank")).to_be_visible()
            expect(sentence(visit, name)).to_be_hidden()
    assert "the forest is right" in visit.says("opening")
    expect(visit.card("opening").locator(".title").first).to_have_text("The forest, B = 7")
    expect(visit.page.get_by_text("leaf = “many” is not allowed")).to_be_visible()
    expect(visit.settled("vote").locator(".says")).to_be_visible()
    assert visit.settings() == {
        "B": "7",
        "vote_depth": "1",
        "data_shape": "circle",
        "data_edits": "new_0.5_0.5_1",
    }


def check_a_python_that_cannot_start_is_named(visit, url):
    for lost in (WORKER, "**/runtime/numpy-*.whl"):
        tab = Visit(visit.page.context.browser)
        tab.page.context.route(lost, lambda route: route.abort())
        tab.page.goto(f"{url}forests.html")
        expect(tab.page.get_by_role("alert").filter(has_text="Python could not")).to_be_visible()
        expect(sentence(tab, "opening")).to_contain_text("the forest is right")
        tab.page.close()
