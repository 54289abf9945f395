"""The course as a whole, served and exported. MLLIB_COMMAND may name another installed copy."""

import os
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.harness import host, listening

COMMAND = (
    [os.environ["MLLIB_COMMAND"]]
    if "MLLIB_COMMAND" in os.environ
    else [sys.executable, "-m", "mllib"]
)


def follow(visit, text, title):
    visit.page.get_by_role("link", name=text).first.click()
    visit.wait_for(visit.page.locator("h1", has_text=title))
    visit.wait_for(visit.page.locator(".ml-neighbours a[href]"))


def test_the_served_course_links_its_lessons(visit, tmp_path):
    with listening(*COMMAND, "run", "--headless", "--port", "{port}", cwd=tmp_path) as url:
        visit.open(url + "?file=index.py")
        follow(visit, "Decision trees", "Decision trees")
        follow(visit, "Random forests →", "Random forests")
        visit.move_first_slider()
        visit.page.get_by_role("button", name="Share these settings").click()
        link = visit.page.get_by_label("Link to these settings").input_value()
        assert link == url + "?file=forests.py&v=1&B=1"
        follow(visit, "All lessons", "Classical machine learning")
        visit.page.goto("about:blank")


def test_the_static_site_is_finished_and_needs_no_other_server(visit, tmp_path):
    site = tmp_path / "a site"
    subprocess.run(
        [*COMMAND, "export", site, "--only", "trees", "forests"], check=True, cwd=tmp_path
    )
    assert all(page.stat().st_size < 3e6 for page in site.glob("*.html"))
    with host(tmp_path) as url:
        visit.open(url + "a site/")
        follow(visit, "Decision trees", "Decision trees")
        for _ in range(2):
            expect(visit.page.get_by_text("sliders need the live version")).to_be_visible()
            for name in visit.names:
                assert visit.settled(name).get_attribute("data-state") == "done"
                assert all(len(picture) > 3000 for picture in visit.picture(name))
            visit.page.locator("summary", has_text="Answer").first.click()
            expect(visit.page.locator(".ml-exercise details[open]")).to_be_visible()
            if "trees" in visit.page.url:
                follow(visit, "Random forests →", "Random forests")
        assert visit.page.get_by_role("link", name="AdaBoost").count() == 0  # it was not exported
