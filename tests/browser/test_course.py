"""The course as a whole: served, exported as a site, and exported as one file."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from mllib.site.notices import NOTICES
from mllib.site.pages import ASSETS, ASSETS_HOST
from tests.authoring import write_files
from tests.browser import live_site
from tests.browser.downloads import check_numbers
from tests.browser.harness import ROOT, host, listening, spot
from tests.browser.test_labs import check_live_lab
from tests.programs import MLLIB, needed
from tests.site.lecturer import OWN_COUNT, edit, use_own_files


@pytest.fixture
def folder(tmp_path):
    """A student's folder, where a file has the name of one of Python's own modules."""
    (tmp_path / "random.py").write_text("raise SystemExit('The wrong random.py')")
    return tmp_path


def follow(visit, text, title):
    visit.page.get_by_role("link", name=text).first.click()
    visit.wait_for(visit.page.locator("h1", has_text=title))
    visit.wait_for(visit.page.locator(".ml-neighbours a[href]"))


def test_the_served_course_links_its_lessons(visit, folder):
    with listening(*MLLIB, "run", "--headless", "--port", "{port}", cwd=folder) as url:
        visit.open(url + "?theme=dark")
        follow(visit, "Decision trees", "Decision trees")
        follow(visit, "Random forests →", "Random forests")
        follow(visit, "how a decision tree is grown", "Decision trees")  # a link in prose
        assert visit.page.url.startswith(url + "?file=trees.py&")
        follow(visit, "Random forests →", "Random forests")
        assert "theme=dark" in visit.page.url
        visit.move_first_slider()
        visit.page.get_by_role("button", name="Share these settings").click()
        link = visit.page.get_by_label("Link to these settings").input_value()
        assert link == url + "?file=forests.py&v=1&B=1"
        follow(visit, "All lessons", "Classical machine learning")
        follow(visit, "Lab: k-means", "Build k-means")
        follow(visit, "← k-means", re.compile("^k-means"))
        visit.page.goto("about:blank")


def test_the_static_site_is_finished_and_needs_no_other_server(visit, folder):
    site = folder / "a site"
    subprocess.run([*MLLIB, "export", site, "--only", "trees", "forests"], check=True, cwd=folder)
    assert all(page.stat().st_size < 3e6 for page in site.glob("*.html"))
    with host(folder) as url:
        visit.open(url + "a site/")
        expect(visit.page.get_by_text("This is a static copy")).to_be_visible()
        expect(visit.page.locator(".ml-lessons > div")).to_have_count(2)
        follow(visit, "Decision trees", "Decision trees")
        for _ in range(2):
            expect(visit.page.get_by_text("need the live version")).to_be_visible()
            expect(visit.page.get_by_text("All lessons")).to_be_in_viewport(ratio=1)
            for name in visit.names:
                assert visit.settled(name).get_attribute("data-state") == "done"
                assert all(len(picture) > 3000 for picture in visit.picture(name))
            visit.page.locator("summary", has_text="Answer").first.click()
            expect(visit.page.locator(".ml-exercise details[open]")).to_be_visible()
            if "trees" in visit.page.url:
                follow(visit, "Random forests →", "Random forests")
        before = visit.says("vote")
        visit.page.mouse.click(*spot(visit, "vote", 0, 0.3, 0.3))  # live, this moves the query
        assert (visit.settings().keys() - {"at"}, visit.says("vote")) == (set(), before)
        check_numbers(visit, "vote")
        visit.page.set_viewport_size({"width": 390, "height": 720})
        expect(visit.page.locator("#App")).to_have_js_property("scrollWidth", 390)
        assert visit.page.get_by_role("link", name="AdaBoost").count() == 0  # it was not exported


def test_a_live_site_is_built_without_uv_and_its_sliders_work(visit, folder):
    programs = {name: needed(name) for name in ("node", "npm")}
    environment = dict(os.environ)
    if os.name == "posix":
        (folder / "bin").mkdir()
        for name, path in programs.items():
            (folder / "bin" / name).symlink_to(path)
        system = [path for path in ("/usr/bin", "/bin") if not Path(path, "uv").exists()]
        environment["PATH"] = ":".join([str(folder / "bin"), *system])
        environment.pop("UV", None)
    site, course = folder / "a site", folder / "our course"
    subprocess.run([*MLLIB, "copy", course], check=True)
    subprocess.run([*MLLIB, "new", course / "rent.py"], check=True)
    use_own_files(course / "rent.py")
    subprocess.run([*MLLIB, "new", course / "plain.py"], check=True)
    cell = "@app.cell\ndef _(depth):\n    mo.md(f'It is {depth.value} deep.')\n\n\n"
    edit(course / "plain.py", "if __name__", f"{cell}if __name__")
    subprocess.run([*MLLIB, "new", course / "neighbours.py"], check=True)
    write_files(course)
    (course / "marks.csv").write_text("private")
    export = [*MLLIB, "export", site.name, "--from", course.name, "--only"]
    live = [*export, "forests", "regression", "rent", "neighbours", "plain", "--live"]
    said = subprocess.check_output(live, cwd=folder, env=environment, text=True)
    assert re.findall(r"Also published: (\S+)", said) == ["data/rent.csv", "housing.py"]
    assert re.findall(r"(\w+).html: it will show nothing", said) == ["plain"]
    with ZipFile(next(site.glob("runtime/mllib_published*"))) as wheel:
        assert not re.search("marks|trees.py", " ".join(wheel.namelist()))
    with listening(*MLLIB, "preview", site, "--headless", "--port", "{port}") as url:
        visit.open(url + "rent.html").move_first_slider()
        assert OWN_COUNT in visit.says("fit")
        expect(visit.page.locator("a:not([href])", has_text="absent")).to_be_visible()
        follow(visit, "the vote", "Random forests")
        expect(visit.card("vote")).to_be_in_viewport()
        visit.move_first_slider()
        visit.page.wait_for_url("**/*B=1*")
        expect(visit.page.get_by_text("has lost its server")).to_be_hidden()
        follow(visit, "All lessons", "Classical machine learning")
        expect(visit.page.get_by_text("This is a static copy")).to_be_hidden()
        visit.open(url + "neighbours.html").move_first_slider()  # the authoring page's lesson
        assert "highest accuracy" in visit.says("choose")
        live_site.check_a_move_before_python_starts(visit, url)
        live_site.check_a_link_never_shows_the_defaults(visit, url)
        live_site.check_a_python_that_cannot_start_is_named(visit, url)
        visit.open(url + "plain.html").move_first_slider()
        expect(visit.page.get_by_text("It is 1 deep.")).to_be_visible()
        check_live_lab(visit, url)

    parts = re.split(r"^={80}\n(.*)\n={80}$", (site / NOTICES).read_text("utf-8"), flags=re.M)
    notices = dict(zip(parts[1::2], parts[2::2], strict=True))
    wheels = [path.name for path in site.glob("runtime/*.whl") if "mllib" not in path.name]
    assert len(wheels) > 20
    for wheel in wheels:
        assert re.search("copyright|public domain", notices[f"runtime/{wheel}"], re.I), wheel
    assert "Mozilla Public License" in notices["Pyodide (runtime/pyodide.*)"]
    assert any("PYTHON SOFTWARE FOUNDATION LICENSE" in text for text in notices.values())

    (site / "CNAME").touch()
    subprocess.run([*export, "index"], check=True, cwd=folder)
    assert {path.name for path in site.glob("*.html")} - {"reference.html"} == {"index.html"}
    assert (site / "CNAME").exists()
    assert not (site / "runtime").exists()


def test_the_manuals_single_file_opens_on_the_lesson(visit, tmp_path):
    manual = (ROOT / "docs/exporting.md").read_text(encoding="utf-8")
    *command, name = shlex.split(re.search("`(marimo export html .*?)`", manual)[1])
    subprocess.run([sys.executable, "-m", *command, tmp_path / name], check=True, cwd=ROOT)

    def stand_in(route):
        if asset := re.fullmatch(f"{ASSETS_HOST}(.*)", route.request.url):
            route.fulfill(path=ASSETS / asset[1], headers={"Access-Control-Allow-Origin": "*"})
        else:
            visit.faults.append(f"Outside request: {route.request.url}")
            route.abort()

    visit.page.remove_listener("request", visit._check_request)
    visit.page.route(re.compile("^https?:"), stand_in)
    visit.open((tmp_path / name).as_uri())
    expect(visit.page.locator("h1", has_text="Random forests")).to_be_in_viewport()
    assert visit.page.get_by_text("import marimo as mo").count() == 0
    for figure in visit.names:
        assert visit.settled(figure).get_attribute("data-state") == "done"
        assert all(len(picture) > 3000 for picture in visit.picture(figure))
