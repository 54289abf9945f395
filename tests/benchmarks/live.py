"""The live site beside its floors, from a host that compresses as GitHub Pages does.

    python -m tests.benchmarks.live [LESSON ...] [--site FOLDER] [--start | --sliders]

The floors are the same lesson's static page, and a text-only notebook on marimo's own WebAssembly
page with only marimo's packages. With no --site, one is exported first.
"""

import argparse
import gzip
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from packaging.utils import parse_wheel_filename
from playwright.sync_api import Browser

from mllib.lesson.course import STOCK, Course
from mllib.lesson.marimo_internals import live_page
from mllib.site import runtime
from mllib.site.pages import START_PYTHON, export_site
from mllib.site.servers import MEDIA_TYPES
from tests.benchmarks.browser import FLOOR, HEADINGS, SHOWN, TEXT_SHOWN, floor, sliders
from tests.browser.harness import Visit, chromium

# Moves the first slider as soon as there is one. True once the figure has followed it.
ANSWERED = """() => {
  const card = document.querySelector("[data-figure]");
  const figure = card?.querySelector("marimo-anywidget")?.shadowRoot?.querySelector("figure");
  const thumb = card?.querySelector("marimo-slider")?.shadowRoot?.querySelector("[role=slider]");
  if (!figure?.dataset.request || !thumb) return false;
  if (!window.before) {
    window.before = figure.dataset.request;
    const key = thumb.ariaValueNow === "0" ? "ArrowRight" : "ArrowLeft";
    thumb.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, composed: true }));
  }
  return figure.dataset.request !== window.before && figure.dataset.state !== "waiting";
}"""


@contextmanager
def compressing_host(folder: Path, sent: list[int]) -> Iterator[str]:
    """Serve a folder on loopback, and add the size of each reply to `sent`."""

    @cache
    def body(path: Path) -> bytes:
        data = path.read_bytes()
        return gzip.compress(data, 6) if path.suffix in MEDIA_TYPES else data

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            path = folder / urlsplit(self.path).path.lstrip("/")
            if not path.is_file():
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", MEDIA_TYPES.get(path.suffix, "application/zip"))
            self.send_header("Content-Encoding", "gzip" if path.suffix in MEDIA_TYPES else "")
            self.send_header("Content-Length", str(len(body(path))))
            self.send_header("Cache-Control", "max-age=600")
            self.end_headers()
            sent.append(len(body(path)))
            with suppress(ConnectionError):
                self.wfile.write(body(path))

        def log_message(self, *_):
            pass

    ThreadingHTTPServer.request_queue_size = 128
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def add_floors(site: Path, lessons: list[str]) -> None:
    """floor.html, and static-NAME.html for each lesson."""
    folder = site / "floor"
    shutil.copytree(site / "runtime", folder, dirs_exist_ok=True)
    needed = {package.name.lower() for package in runtime._with_dependencies(["marimo"])}
    needed |= {"marimo-base", "micropip", "msgspec", "pyodide-http"}
    for wheel in folder.glob("*.whl"):
        if parse_wheel_filename(wheel.name)[0] not in needed:
            wheel.unlink()
    runtime._write_lock(folder)
    (site / "floor.html").write_text(live_page(FLOOR, "./floor/"), encoding="utf-8")
    for name in lessons:
        page = (site / f"{name}.html").read_text(encoding="utf-8")
        static = re.sub(' data-python="[^"]*"', "", page.replace(START_PYTHON, "</body>"), count=1)
        (site / f"static-{name}.html").write_text(static, encoding="utf-8")


def seconds_until(browser: Browser, url: str, *stages: str) -> np.ndarray:
    """When each stage is reached on a first visit: the median of three."""
    laps = []
    for _ in range(3):
        page, start = Visit(browser).page, time.perf_counter()
        page.goto(url, wait_until="commit")
        for stage in stages:
            page.wait_for_function(stage, polling=20)
            laps.append(time.perf_counter() - start)
        page.close()
    return np.median(np.reshape(laps, (3, -1)), axis=0)


def start(browser: Browser, url: str, lessons: list[str]) -> None:
    (base,) = seconds_until(browser, f"{url}floor.html", TEXT_SHOWN)
    print(f"| Lesson | First chart, s | x static | First move, s | x text only ({base:.2f} s) |")
    print("|---|--:|--:|--:|--:|")
    for name in lessons:
        (static,) = seconds_until(browser, f"{url}static-{name}.html", SHOWN)
        shown, moved = seconds_until(browser, f"{url}{name}.html", SHOWN, ANSWERED)
        row = f"{shown:.2f} | {shown / static:.2f} | {moved:.2f} | {moved / base:.2f}"
        print(f"| {name} | {row} |", flush=True)


def transfer(url: str, lessons: list[str], sent: list[int]) -> None:
    """A real profile, because a private window's cache is too small to keep the large files."""
    with tempfile.TemporaryDirectory() as profile, chromium(profile) as browser:
        page = browser.new_page()
        for name in lessons[:2]:
            sent.clear()
            page.goto(f"{url}{name}.html")
            page.wait_for_function(ANSWERED, timeout=120_000)
            page.wait_for_timeout(2000)
            print(f"Transferred for {name}: {sum(sent) / 1e6:.1f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("--site", type=Path)
    parser.add_argument("--presses", type=int, default=12)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--start", action="store_true", help="time only the start")
    parser.add_argument("--sliders", action="store_true", help="time only the sliders")
    parser.set_defaults(goal=2, heavy=False)
    args, course, sent = parser.parse_args(), Course(STOCK), []
    lessons = args.lessons or [name for name in course.names if name not in course.static]
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        if args.site:
            shutil.copytree(args.site, site)
        else:
            export_site(site, lessons, True, lambda _: None)
        add_floors(site, lessons)
        with compressing_host(site, sent) as url:
            if not args.sliders:
                transfer(url, lessons, sent)
            with chromium() as browser:
                if not args.sliders:
                    start(browser, url, lessons)
                if not args.start:
                    print(HEADINGS)
                    floor_ms = floor(browser, f"{url}floor.html")
                    for name in lessons:
                        sliders(browser, name, f"{url}{name}.html", args, floor_ms)


if __name__ == "__main__":
    main()
