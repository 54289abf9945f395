"""The depth, m, ν and gain sliders beside `obvious.py`, which does the same the usual way.

python -m tests.benchmarks.against_obvious
"""

from pathlib import Path

import numpy as np

from tests.benchmarks.browser import walk
from tests.browser.harness import NOTEBOOKS, Visit, chromium, serve

# In the order of obvious.py's sliders: the lesson and our slider.
OURS = [
    ("forests", "depth"),
    ("forests", "m"),
    ("boosting", "shrinkage_nu"),
    ("initialization", "gain"),
]
PRESSES = 6

# Waits for the chart's title, which holds the slider's value, to be drawn anew.
STOPWATCH = """(which) => {
  const title = () => [...document.querySelectorAll("marimo-vega, .vega-embed")]
    .flatMap((chart) => [...(chart.shadowRoot ?? chart).querySelectorAll(".role-title-text")])
    .map((text) => text.textContent).find((text) => text.split(" ").includes(which));
  const before = title();
  window.lap = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const look = () => title() && title() !== before
      ? setTimeout(() => resolve(performance.now() - timeStamp))
      : requestAnimationFrame(look);
    look();
  }, { once: true, capture: true }));
}"""


def main() -> None:
    with chromium() as browser:
        obvious = []
        with serve(Path(__file__).with_name("obvious.py")) as url:
            visit = Visit(browser, height=1000)
            visit.page.goto(url)
            visit.page.get_by_text("gain 1.0", exact=True).wait_for()
            for k, (_, name) in enumerate(OURS):
                laps = []
                for _ in range(1 if name == "m" else PRESSES):
                    visit.page.wait_for_timeout(300)
                    visit.page.get_by_role("slider").nth(k).focus()
                    visit.page.evaluate(STOPWATCH, name.split("_")[-1])
                    visit.page.keyboard.press("ArrowRight")
                    laps.append(visit.page.evaluate("window.lap"))
                obvious.append(np.median(laps))
            visit.page.close()
        print(
            "| Slider | Obvious, ms | Ours: first frame, ms | Ours: settled, ms | Times as fast |"
        )
        print("|---|--:|--:|--:|--:|")
        for (lesson, name), theirs in zip(OURS, obvious, strict=True):
            with serve(NOTEBOOKS / f"{lesson}.py") as url:
                visit = Visit(browser).open(url)
                for figure in visit.names:
                    visit.settled(figure)
                figure = visit.thumb(name).evaluate(
                    "e => e.getRootNode().host.closest('[data-figure]').dataset.figure"
                )
                visit.settled(figure)
                first, last, _ = np.median(walk(visit, figure, name, PRESSES), axis=0)
                visit.page.close()
            ratios = f"{theirs / first:.1f} / {theirs / last:.1f}"
            print(f"| {name} | {theirs:.0f} | {first:.0f} | {last:.0f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
