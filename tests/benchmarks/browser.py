"""Key press to painted frame for every slider, beside a text-only notebook in the same run.

    python -m tests.benchmarks.browser [LESSON ...] [--presses 12] [--only SLIDER ...] [--heavy]
    python -m tests.benchmarks.browser [LESSON ...] --launch

Each press moves to a value that this server has not seen. With --heavy, the figure's other
sliders are first put at their highest. A new lesson or slider joins with no change here.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Locator

from tests.browser.harness import NOTEBOOKS, Visit, chromium, serve

FLOOR = Path(__file__).with_name("floor.py")

# Times one key press. A task queued from an animation frame runs once that frame is painted.
STOPWATCH = """(root) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now());
    channel.port2.postMessage(0);
  }));
  const stop = new AbortController(), options = { signal: stop.signal, capture: true };
  let pressed, first, shift = 0;
  const shifts = new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) {
      const moved = ({ node }) => node?.matches?.(".ml-folds, .marimo-cell, marimo-ui-element");
      if (entry.sources.some(moved)) shift += entry.value;
    }
  });
  shifts.observe({ type: "layout-shift" });
  addEventListener("keydown", (event) => (pressed = event.timeStamp), options);
  window.lap = new Promise((resolve) => {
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
        .querySelector("figure").dataset.serial);
      root.addEventListener("mllib-frame", ({ detail: { state, serial } }) => {
        if (serial > seen && state !== "waiting") drew(state !== "partial");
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


def press(visit: Visit, root: Locator, thumb: Locator, key: str) -> list[float]:
    """Milliseconds to the first frame and to the last, and how far the page shifted."""
    thumb.focus()
    root.evaluate(STOPWATCH)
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


def floor(browser: Browser) -> float:
    with serve(FLOOR) as url:
        visit = Visit(browser)
        visit.page.goto(url)
        visit.page.get_by_text("The floor is at 0").wait_for()
        visit.page.wait_for_timeout(1000)
        root, thumb = visit.page.locator("body"), visit.page.get_by_role("slider")
        laps = [press(visit, root, thumb, "ArrowRight")[0] for _ in range(60)]
        visit.page.close()
    return float(np.percentile(laps, 95))


def walk(visit: Visit, figure: str, name: str, presses: int) -> np.ndarray:
    """Step a slider over fresh values, towards its farther end, and then put it back."""
    thumb = visit.thumb(name)
    at, end = (int(thumb.get_attribute(f"aria-value{what}")) for what in ("now", "max"))
    key, back = ("ArrowRight", "ArrowLeft")[:: 1 if end - at >= at else -1]
    count = min(presses, max(end - at, at))
    laps = [press(visit, visit.card(figure), thumb, key) for _ in range(count)]
    for _ in range(count):
        thumb.press(back)
    visit.page.wait_for_timeout(200)
    visit.settled(figure)
    return np.array(laps)


def sliders(browser: Browser, lesson: str, args: argparse.Namespace, floor_ms: float) -> None:
    with serve(NOTEBOOKS / f"{lesson}.py") as url:
        visit = Visit(browser).open(url)
        for figure in visit.names:
            visit.settled(figure)
        for figure in visit.names:
            nodes = visit.card(figure).locator(".ml-slider")
            names = nodes.evaluate_all(
                "nodes => nodes.filter(n => n.closest('details') || n.checkVisibility())"
                ".map(n => n.dataset.control)"
            )
            for name in names if args.heavy else []:
                visit.thumb(name).press("End")
            for name in [name for name in names if name in (args.only or names)]:
                visit.page.wait_for_timeout(200)
                visit.settled(figure)
                first, last, shift = walk(visit, figure, name, args.presses).T
                p50, p95 = np.percentile(first, [50, 95])
                print(
                    f"| {lesson} | {name} | {p50:.0f} / {p95:.0f} | {p95 / floor_ms:.2f}"
                    f"{' missed' * bool(p95 > 2 * floor_ms)} | {np.percentile(last, 95):.0f} "
                    f"| {shift.sum():.3f} |",
                    flush=True,
                )
        print(*visit.faults, sep="\n", end="")
        visit.page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("--presses", type=int, default=12)
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--heavy", action="store_true")
    parser.add_argument("--launch", action="store_true", help="time only the launches")
    args = parser.parse_args()
    lessons = args.lessons or sorted({path.stem for path in NOTEBOOKS.glob("*.py")} - {"index"})
    with chromium() as browser:
        print("| Lesson | Slider | First, p50 / p95 ms | Times floor | Settled, p95 ms | Shift |")
        print("|---|---|--:|--:|--:|--:|")
        floor_ms = floor(browser)
        print(f"| text only | | {floor_ms:.0f} | 1 | | |", flush=True)
        for lesson in [] if args.launch else lessons:
            sliders(browser, lesson, args, floor_ms)
        if args.only or args.heavy:
            return
        base = launch(browser, FLOOR, "document.body?.textContent.includes('floor is at 0')")
        print(f"\n| Lesson | Launch, s | Times text only ({base:.2f} s) |\n|---|--:|--:|")
        drawn = """document.querySelector('[data-figure] marimo-anywidget')?.shadowRoot
            ?.querySelector('figure:is([data-state=done], [data-state=partial])')"""
        for lesson in lessons:
            seconds = launch(browser, NOTEBOOKS / f"{lesson}.py", drawn)
            print(f"| {lesson} | {seconds:.2f} | {seconds / base:.2f} |", flush=True)


if __name__ == "__main__":
    main()
