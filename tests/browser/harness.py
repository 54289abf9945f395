"""Serve a notebook on loopback and open it in Chromium. Tests, benchmarks and `look` share this."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from mllib.lesson.controls import preset_button

ROOT = Path(__file__).parents[2]
NOTEBOOKS = ROOT / "notebooks"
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


def serve(notebook: Path):
    return listening(sys.executable, "-m", "marimo", "run", notebook, "--headless", "-p", "{port}")


def host(folder: Path):
    """A plain static server."""
    quiet = "import runpy, sys; sys.stderr = sys.stdout; runpy._run_module_as_main('http.server')"
    return listening(sys.executable, "-c", quiet, "{port}", "-b", "127.0.0.1", "-d", folder)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser
        browser.close()


class Visit:
    """A browser tab. `faults` collects console errors, and requests that leave this machine."""

    def __init__(self, browser: Browser, width: int = 1280, height: int = 720, **options: object):
        self.page: Page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.faults: list[str] = []
        self.page.on("pageerror", lambda error: self.faults.append(str(error.stack)[:500]))
        self.page.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        self.page.on("request", self._check_request)

    def _check_request(self, request) -> None:
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname != "127.0.0.1":
            self.faults.append(f"Outside request: {request.url}")

    def open(self, url: str) -> "Visit":
        """Load a lesson, and wait for its last cell."""
        self.page.goto(url)
        self.wait_for(self.page.locator(".ml-neighbours"))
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
        return "".join(self.settled(name).locator(".says, .problem").all_inner_texts())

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
