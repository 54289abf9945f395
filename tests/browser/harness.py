"""Serve a notebook on loopback and open it in Chromium. Tests, benchmarks and `look` share this."""

import csv
import io
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from mllib.lesson.controls import preset_button

ROOT = Path(__file__).parents[2]
NOTEBOOKS = ROOT / "notebooks"
PARTS = Path(__file__).with_name("parts.py")
PATIENCE_MS = 180_000

CHROMIUM = next(
    filter(None, map(shutil.which, [os.getenv("CHROMIUM", "chromium"), "chromium-browser"])), None
)


@contextmanager
def listening(*command: object, cwd: Path = ROOT) -> Iterator[str]:
    """Run a server until the block ends. "{port}" in the command stands for a free port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    words = [str(word).replace("{port}", str(port)) for word in command]
    server = subprocess.Popen(words, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start: {words}")
            time.sleep(0.01)
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(2)
        server.kill()
        server.wait()


def serve(notebook: Path, *options: str):
    run = [sys.executable, "-m", "marimo", "run", notebook]
    return listening(*run, "--headless", "-p", "{port}", *options)


def host(folder: Path):
    """A plain static server."""
    quiet = "import runpy, sys; sys.stderr = sys.stdout; runpy._run_module_as_main('http.server')"
    return listening(sys.executable, "-c", quiet, "{port}", "-b", "127.0.0.1", "-d", folder)


@contextmanager
def chromium(profile: str = "") -> Iterator[Browser]:
    with sync_playwright() as playwright:
        options = {"executable_path": CHROMIUM, "args": ["--disable-gpu"]}
        if profile:
            browser = playwright.chromium.launch_persistent_context(profile, **options)
        else:
            browser = playwright.chromium.launch(**options)
        yield browser
        browser.close()


class Visit:
    """A browser tab. `faults` collects console errors, and requests that leave this machine."""

    def __init__(
        self,
        browser: Browser,
        width: int = 1280,
        height: int = 720,
        expected: str = "$^",
        **options,
    ):
        """Errors that match the pattern `expected` are no faults."""
        self.page: Page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.faults: list[str] = []

        def note(error: str) -> None:
            if not re.search(expected, error):
                self.faults.append(error if len(error) < 900 else f"{error[:450]}…{error[-450:]}")

        self.page.on("pageerror", lambda error: note(str(error.stack)))
        self.page.on("console", lambda message: message.type == "error" and note(message.text))
        self.page.on("request", self._check_request)

    def _check_request(self, request) -> None:
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname != "127.0.0.1":
            self.faults.append(f"Outside request: {request.url}")

    def open(self, url: str) -> "Visit":
        """Load a lesson, and wait for its last cell."""
        self.page.goto(url)
        self.wait_for(self.page.locator(".ml-neighbours"))
        self.wait_for(self.page.locator(".output:visible"))  # marimo hides a page at first
        self.wait_for(self.page.locator("html:not([data-python]), .ml-notice:empty"))  # awake
        return self

    def wait_for(self, thing: Locator) -> None:
        """Wait patiently, but give up as soon as the page has a fault."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not thing.count():
            assert not self.faults, self.faults[0]
            assert time.monotonic() < deadline, f"Timed out waiting for {thing}"
            self.page.wait_for_timeout(100)

    @property
    def names(self) -> list[str]:
        return self.page.locator("[data-figure]").evaluate_all("c => c.map(c => c.dataset.figure)")

    def card(self, name: str) -> Locator:
        return self.page.locator(f"[data-figure='{name}']")

    def settled(self, name: str) -> Locator:
        """Scroll to a figure, and wait until it shows a finished frame or a problem."""
        self.card(name).evaluate("card => card.scrollIntoView()")
        figure = self.card(name).locator("figure:is([data-state=done], [data-state=problem])")
        self.wait_for(figure)
        return figure

    def says(self, name: str) -> str:
        return "".join(self.settled(name).locator(".says, .problem").all_text_contents())

    def thumb(self, control: str) -> Locator:
        """A slider's handle, with its fold opened."""
        node = self.page.locator(f"[data-control='{control}']").first
        node.evaluate("node => node.closest('details')?.setAttribute('open', '')")
        return node.get_by_role("slider")

    def set(self, tokens: dict[str, str]) -> None:
        """Set named controls all at once, as a preset's button does."""
        self.page.evaluate(
            """(html) => {
              document.body.insertAdjacentHTML("beforeend", html);
              const button = document.body.lastElementChild;
              button.click();
              button.remove();
            }""",
            preset_button("", tokens),
        )

    def move_first_slider(self) -> None:
        """Send the page's first slider to an end, and check that its picture changes."""
        name = self.names[0]
        figure, thumb = self.settled(name), self.card(name).get_by_role("slider").first
        before, serial = self.picture(name), figure.get_attribute("data-serial")
        thumb.press("End" if thumb.get_attribute("aria-valuenow") == "0" else "Home")
        self.wait_for(self.card(name).locator(f"figure:not([data-serial='{serial}'])"))
        assert self.picture(name) != before

    def picture(self, name: str) -> list[str]:
        return (
            self.settled(name)
            .locator(".plot canvas")
            .evaluate_all("c => c.map(c => c.toDataURL())")
        )

    def shown(self, control: str) -> str:
        return self.page.locator(f"[data-control='{control}'] .ml-value").first.text_content()

    def swipe(self, x: float, y: float, across: float, down: float, rest_ms: int = 0) -> None:
        """Put a finger on the screen, move it, and lift it. The tab needs `has_touch`."""
        session = self.page.context.new_cdp_session(self.page)

        def touch(kind: str, *points: dict) -> None:
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        touch("touchStart", {"x": x, "y": y})
        self.page.wait_for_timeout(rest_ms)
        for k in range(1, 9):
            touch("touchMove", {"x": x + across * k / 8, "y": y + down * k / 8})
        self.page.wait_for_timeout(150)  # or the page would be flung
        touch("touchEnd")
        session.detach()

    def settings(self) -> dict[str, str]:
        """The controls that are off their defaults, as a share link has them."""
        self.page.locator("[data-action=share]").first.evaluate("button => button.click()")
        link = self.page.get_by_label("Link to these settings").input_value()
        self.page.locator(".ml-share").evaluate("box => box.remove()")
        return {name: value for name, value in parse_qsl(urlsplit(link).query) if name != "v"}

    def saved(self, name: str, button: str) -> bytes:
        with self.page.expect_download() as download:
            self.settled(name).get_by_role("button", name=button, exact=True).click()
        return Path(download.value.path()).read_bytes()

    def numbers(self, name: str) -> list[dict[str, str]]:
        """The rows of a figure's CSV."""
        return list(csv.DictReader(io.StringIO(self.saved(name, "CSV").decode("utf-8-sig"))))


def sentence(visit: Visit, name: str) -> Locator:
    return visit.card(name).locator(".says")


def spot(visit: Visit, name: str, panel: int, across: float, down: float, inside: bool = False):
    """A pixel of a panel, as shares of its box or, if `inside`, of the room within its axes."""
    plot = visit.settled(name).locator(".plot").nth(panel)
    box = plot.bounding_box()
    wide, tall = plot.evaluate(
        "p => ['--across', '--down'].map(s => parseFloat(getComputedStyle(p).getPropertyValue(s)))"
    )
    left, top, wide, tall = (wide - 14, 7, wide, tall) if inside else (0, 0, 0, 0)
    return (
        box["x"] + left + across * (box["width"] - wide),
        box["y"] + top + down * (box["height"] - tall),
    )
