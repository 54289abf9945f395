"""Frames a second while the playground plays, from step 0 on a server that has trained nothing.

python -m tests.benchmarks.playground
"""

import numpy as np

from tests.browser.harness import NOTEBOOKS, Visit, chromium, serve

SECONDS = 6
CASES = {
    "As it opens": "start=1",
    "Backward view": "start=2&backward=1",
    "Largest: 7 inputs, 4 x 8, 400 points, 3 classes, dropout": (
        "layers=4&inputs=all&data_n=400&data_shape=blobs&dropout=0.2"
    ),
}

# The times at which the browser was about to paint a frame that it had not painted before.
WATCH = """(card, seconds) => new Promise((resolve) => {
  const times = new Set();
  card.addEventListener("mllib-frame", ({ detail }) => {
    if (detail.state === "done") requestAnimationFrame((time) => times.add(time));
  });
  card.querySelector("[data-action=play]").click();
  setTimeout(() => resolve([...times]), 1000 * seconds);
})"""


def main() -> None:
    print("| Playground | Frames a second | Gap between frames, p95 ms |\n|---|--:|--:|")
    with serve(NOTEBOOKS / "networks.py") as url, chromium() as browser:
        for name, query in CASES.items():
            visit = Visit(browser).open(f"{url}?step=0&{query}")
            visit.settled("playground")
            gaps = np.diff(visit.card("playground").evaluate(WATCH, SECONDS))
            print(f"| {name} | {1000 / gaps.mean():.1f} | {np.percentile(gaps, 95):.0f} |")
            print(*visit.faults, sep="\n", end="", flush=True)
            visit.page.close()


if __name__ == "__main__":
    main()
