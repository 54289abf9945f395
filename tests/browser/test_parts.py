"""The parts that lessons share, as a learner meets them. `parts.py` is a page made of them all."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PATIENCE_MS, serve

expect.set_options(timeout=PATIENCE_MS / 6)


@pytest.fixture(scope="module")
def url():
    with serve(Path(__file__).with_name("parts.py")) as address:
        yield address


def sentence(visit, name):
    return visit.card(name).locator(".says")


def spot(visit, name, panel, across, down):
    """A pixel of a panel, given as shares of its box."""
    box = visit.settled(name).locator(".plot").nth(panel).bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def test_long_work_is_marked_superseded_and_explained(visit, url):
    visit.open(url).settled("slow")
    work, figure = visit.thumb("work"), visit.card("slow").locator("figure")
    work.press("End")
    expect(figure).to_have_attribute("data-state", "partial")
    expect(sentence(visit, "slow")).to_contain_text("Still computing")
    work.press("ArrowLeft")
    expect(sentence(visit, "slow")).to_contain_text("Did 20 steps")
    work.press("Home")
    expect(figure.get_by_role("alert")).to_have_text("Work cannot be negative.")
    work.press("ArrowRight")
    expect(sentence(visit, "slow")).to_contain_text("Did 1 steps at 10. <img src=x")
    assert figure.locator("img[src=x]").count() == 0


def test_gestures_set_controls(visit, url):
    mouse, keyboard = visit.open(url).page.mouse, visit.page.keyboard
    mouse.move(*spot(visit, "plane", 1, 0.75, 0.2))
    expect(sentence(visit, "plane")).to_contain_text("tile 2")
    mouse.move(5, 5)
    expect(sentence(visit, "plane")).to_contain_text("tile 0")
    mouse.click(*spot(visit, "plane", 1, 0.25, 0.7))
    mouse.move(5, 5)
    expect(sentence(visit, "plane")).to_contain_text("tile 3")

    before = visit.says("plane")
    visit.card("plane").get_by_role("application").press("Shift+ArrowLeft")
    expect(sentence(visit, "plane")).not_to_have_text(before)
    keyboard.press("Delete")
    expect(sentence(visit, "plane")).to_have_text(before)

    visit.thumb("data_n").press("Home")
    expect(visit.card("plane").get_by_role("alert")).to_contain_text("There are no points")
    visit.page.get_by_label("The pointer").select_option("adds class 1")
    mouse.click(*spot(visit, "plane", 0, 0.5, 0.5))
    expect(sentence(visit, "plane")).to_contain_text("1 points, the first at 0.4")
    mouse.down()
    mouse.move(*spot(visit, "plane", 0, 0.999, 0.5), steps=4)
    mouse.up()
    expect(sentence(visit, "plane")).to_contain_text("1 points, the first at 1.000")

    mouse.click(*spot(visit, "slow", 0, 0.99, 0.5))
    expect(sentence(visit, "slow")).to_contain_text("at 100.")
    assert visit.shown("where") == "100"


def test_buttons(visit, url, tmp_path):
    page = visit.open(url).page
    visit.settled("plane")
    page.get_by_label("play: Tile").click()
    expect(sentence(visit, "plane")).to_contain_text("tile 4")
    page.get_by_label("back: Tile").click()
    expect(sentence(visit, "plane")).to_contain_text("tile 3")
    page.get_by_role("button", name="Show me").click()
    expect(sentence(visit, "slow")).to_contain_text("Did 20 steps")
    page.get_by_role("button", name="Pin").click()
    expect(sentence(visit, "slow")).to_contain_text("pinned at Steps of work = 20; Marker = 10")

    saved = {}
    for kind in ("PNG", "CSV"):
        with page.expect_download() as download:
            visit.card("slow").get_by_role("button", name=kind).click()
        saved[kind] = Path(download.value.path()).read_bytes()
    assert saved["PNG"].startswith(b"\x89PNG")
    rows = csv.DictReader(saved["CSV"].decode("utf-8-sig").splitlines())
    first = next(row for row in rows if row["table"] == "curve")
    assert (first["x"], first["y"], first["series"]) == ("1", "1", "'=1+1")

    page.mouse.move(*spot(visit, "slow", 1, 0.5, 0.5))
    for typed, verdict in [
        ("0.3", "Not quite"),
        ("a", "Type"),
        ("0,25", "Right"),
        ("1/4", "Right"),
    ]:
        page.get_by_label("Your answer").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".ml-verdict")).to_contain_text(verdict)
    page.get_by_text("That one").click()
    expect(page.get_by_text("Not so.")).to_be_visible()


def test_a_share_link_restores_controls_and_drawn_points(visit, url):
    page = visit.open(url + "?data_shape=moons&data_tool=1").page
    page.mouse.click(*spot(visit, "plane", 0, 0.9, 0.1))
    visit.thumb("data_seed").press("End")
    visit.thumb("tile").press("End")
    expect(sentence(visit, "plane")).to_contain_text("tile 4")
    before = visit.says("plane")
    assert before.startswith("21 points")
    page.get_by_role("button", name="Share these settings").click()
    link = page.get_by_label("Link to these settings").input_value()
    assert visit.open(link).says("plane") == before
    assert page.locator(".ml-note").count() == 0

    visit.open(url + "?v=1&tile=99&data_edits=<b>&nothing=1&where=20.2")
    expect(page.locator(".ml-note")).to_have_count(3)
    assert (visit.shown("tile"), visit.shown("where")) == ("0", "20")
    assert page.locator(".ml-note b").count() == 0
    assert not page.get_by_text("Random forests →").is_visible()  # it is not being served
