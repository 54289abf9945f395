"""Key press to painted frame for every slider, beside a text-only notebook in the same run.

    python -m tests.benchmarks.browser [LESSON ...] [--presses 12] [--only SLIDER ...] [--heavy]
    python -m tests.benchmarks.browser [LESSON ...] --launch

Each press moves to a value that this server has not seen. With --heavy, each figure is first put at
the costliest settings that `frames` finds, and left to settle once. Each press then interrupts the
work of the last. A new lesson or slider joins with no change here.
"""

import argparse
import json
import time
from itertools import takewhile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Locator

from mllib.lesson.controls import token
from tests.benchmarks.frames import costliest
from tests.browser.harness import NOTEBOOKS, Visit, chromium, serve
from tests.notebooks.driver import LESSONS, Lesson

FLOOR = Path(__file__).with_name("floor.py")
HEADINGS = """| Lesson | Figure | Slider | First, p50 / p95 ms | x floor | Settled, ms | Shift |
|---|---|---|--:|--:|--:|--:|"""
TEXT_SHOWN = "document.body?.innerText.includes('floor is at 0')"
SHOWN = """document.querySelector('[data-figure] marimo-anywidget')?.shadowRoot
  ?.querySelector('figure:is([data-state=done], [data-state=partial]) .body')
  ?.checkVisibility({ visibilityProperty: true })"""

# The workbench shows the sliders of one model at a time.
MODELS = ["forest", "tree", "boosting", "network", "linear", "linear&target=5"]
VISITS = {"workbench": [f"model={model}" for model in MODELS]}
REACHABLE = """nodes => nodes.filter((node) => node.closest("details") || node.checkVisibility())
  .map((node) => node.dataset.control)"""

# Times one key press. A task queued from an animation frame runs once that frame is painted.
STOPWATCH = """(root, patient) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now());
    channel.port2.postMessage(0);
  }));
  const stop = new AbortController(), options = { signal: stop.signal, capture: true };
  let pressed = performance.now(), first, shift = 0;
  const shifts = new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) {
      const moved = ({ node }) => node?.matches?.(".ml-folds, .marimo-cell, marimo-ui-element");
      if (entry.sources.some(moved)) shift += entry.value;
    }
  });
  shifts.observe({ type: "layout-shift" });
  addEventListener("keydown", (event) => (pressed = event.timeStamp), options);
  window.lap = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("No frame came.")), 60000);
    // A step slider stays where it is at the end of a run that stopped early.
    const values = () => [...root.querySelectorAll(".ml-value")].map((n) => n.textContent).join();
    const atFirst = values();
    const stayed = () => first === undefined && values() === atFirst && resolve(null);
    addEventListener("keydown", () => atFirst && setTimeout(stayed, 1000), options);
    const drew = async (finished) => {
      const now = await painted();
      first ??= now;
      if (!finished) return;
      stop.abort();
      shifts.disconnect();
      resolve([first - pressed, now - pressed, shift]);
    };
    if (root.matches("[data-figure]")) {
      const seen = Number(root.querySelector("marimo-anywidget").shadowRoot
        .querySelector("figure").dataset.request);
      root.addEventListener("mllib-frame", ({ detail: { state, request } }) => {
        if (request > seen && state !== "waiting") drew(state !== "partial" || !patient);
      }, options);
    } else {
      const text = () => root.textContent.match(/floor is at \\d+/)?.[0], before = text();
      const watcher = new MutationObserver(() => {
        if (text() && text() !== before) { watcher.disconnect(); drew(true); }
      });
      watcher.observe(root, { subtree: true, childList: true, characterData: true });
    }
  });
}"""


def press(visit: Visit, root: Locator, thumb: Locator, key: str, patient=True) -> list[float]:
    """Milliseconds to the first frame and to the last, and how far the page shifted."""
    thumb.focus()
    root.evaluate(STOPWATCH, patient)
    visit.page.keyboard.press(key)
    lap = visit.page.evaluate("window.lap")
    visit.page.wait_for_timeout(60)
    return lap


def launch(browser: Browser, notebook: Path, ready: str) -> float:
    """Seconds from starting the server to the first result on screen, the median of three."""
    times = []
    for _ in range(3):
        visit, start = Visit(browser), time.perf_counter()
        with serve(notebook) as url:
            visit.page.goto(url, wait_until="commit")
            visit.page.wait_for_function(ready, polling=20)
            times.append(time.perf_counter() - start)
            visit.page.close()
    return float(np.median(times))


def floor(browser: Browser, url: str) -> float:
    visit = Visit(browser)
    visit.page.goto(url)
    visit.page.get_by_text("The floor is at 0").wait_for()
    visit.page.wait_for_timeout(1000)
    root, thumb = visit.page.locator("body"), visit.page.get_by_role("slider")
    laps = [press(visit, root, thumb, "ArrowRight")[0] for _ in range(60)]
    visit.page.close()
    p50, p95 = np.percentile(laps, [50, 95])
    print(f"| text only | | | {p50:.0f} / {p95:.0f} | 1 | | |", flush=True)
    return float(p95)


def walk(visit: Visit, figure: str, name: str, presses: int, patient: bool = True) -> np.ndarray:
    """Step a slider over fresh values, towards its farther end, and then put it back."""
    card = visit.card(figure)
    node = card.locator(f"[data-control='{name}']")  # another figure may have a copy of it
    node.evaluate("node => node.closest('details')?.setAttribute('open', '')")
    thumb = node.get_by_role("slider")
    at, end = (int(thumb.get_attribute(f"aria-value{what}")) for what in ("now", "max"))
    key = "ArrowRight" if end - at >= at else "ArrowLeft"
    count = min(presses, max(end - at, at))
    laps = list(takewhile(bool, (press(visit, card, thumb, key, patient) for _ in range(count))))
    if not laps and thumb.get_attribute("aria-valuenow") == str(at):
        key = "ArrowLeft" if key == "ArrowRight" else "ArrowRight"
        laps = [press(visit, card, thumb, key, patient)]
    about = node.get_attribute("data-about")
    change(visit, figure, {name: json.loads(about)["tokens"][at]}, patient)
    return np.array(laps)


def change(visit: Visit, figure: str, tokens: dict[str, str], patient: bool = True) -> float:
    """Set controls. Milliseconds until the figure has settled or, if not patient, begun to."""
    visit.card(figure).evaluate(STOPWATCH, patient)
    visit.set(tokens)
    return visit.page.evaluate("window.lap")[1]


def sliders(browser: Browser, lesson: str, url: str, args, floor_ms: float) -> None:
    heavy = {}
    if args.heavy:
        offline = Lesson(lesson)
        heavy = {figure: costliest(offline, figure) for figure in offline.page.figures}
    timed = set()
    for query in VISITS.get(lesson, [""]):
        visit = Visit(browser).open(f"{url}?{query}")
        for figure in visit.names:
            visit.settled(figure)
        for figure in visit.names:
            names = visit.card(figure).locator(".ml-slider").evaluate_all(REACHABLE)
            names = [n for n in names if n in (args.only or names) and (figure, n) not in timed]
            timed |= {(figure, name) for name in names}
            if names:
                settings = {k: v for k, v in heavy.get(figure, {}).items() if k not in query}
                for name, row in timings(visit, figure, names, settings, args, floor_ms):
                    print(f"| {lesson} | {figure} | {name} | {row} |", flush=True)
        print(*visit.faults, sep="\n", end="")
        visit.page.close()


def timings(visit: Visit, figure: str, names: list[str], settings: dict, args, floor_ms: float):
    """A row for each slider, with the figure's controls first moved to `settings`."""
    visit.settled(figure)
    visit.page.wait_for_timeout(200)
    settled = change(visit, figure, {k: token(v) for k, v in settings.items()}) if settings else 0
    for name in names:
        visit.page.wait_for_timeout(100)
        first, last, shift = walk(visit, figure, name, args.presses, patient=not settings).T
        p50, p95 = np.percentile(first, [50, 95])
        ratio = f"{p95 / floor_ms:.2f}{' missed' * bool(p95 > args.goal * floor_ms)}"
        last_ms = settled or np.percentile(last, 95)
        yield name, f"{p50:.0f} / {p95:.0f} | {ratio} | {last_ms:.0f} | {shift.sum():.3f}"
    if settings:
        about = "n => JSON.parse(n.dataset.about).default"
        nodes = {name: visit.page.locator(f"[data-control='{name}']").first for name in settings}
        change(visit, figure, {name: node.evaluate(about) for name, node in nodes.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("--presses", type=int, default=12)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--heavy", action="store_true")
    parser.add_argument("--launch", action="store_true", help="time only the launches")
    parser.add_argument("--sliders", action="store_true", help="time only the sliders")
    parser.set_defaults(goal=1.6)
    args = parser.parse_args()
    lessons = args.lessons or sorted(set(LESSONS) - {"index"})
    with chromium() as browser:
        if not args.launch:
            print(HEADINGS)
            with serve(FLOOR) as url:
                floor_ms = floor(browser, url)
            for lesson in lessons:
                with serve(NOTEBOOKS / f"{lesson}.py") as url:
                    sliders(browser, lesson, url, args, floor_ms)
        if args.only or args.heavy or args.sliders:
            return
        base = launch(browser, FLOOR, TEXT_SHOWN)
        print(f"\n| Lesson | Launch, s | Times text only ({base:.2f} s) |\n|---|--:|--:|")
        for lesson in lessons:
            seconds = launch(browser, NOTEBOOKS / f"{lesson}.py", SHOWN)
            print(f"| {lesson} | {seconds:.2f} | {seconds / base:.2f} |", flush=True)


if __name__ == "__main__":
    main()
