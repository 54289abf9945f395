"""Run axe-core on lessons in light and dark, with every fold open, and list what it finds.

python -m tests.browser.accessibility [LESSON ...]

It needs npm.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.browser.harness import NOTEBOOKS, Visit, chromium, serve
from tests.notebooks.driver import LESSONS

OPEN_FOLDS = "document.querySelectorAll('.ml-fold, .ml-choice').forEach((d) => (d.open = true))"


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            ["npm", "install", "--silent", "--prefix", scratch, "axe-core@4"], check=True
        )
        axe = (Path(scratch) / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")
    with serve(NOTEBOOKS) as url, chromium() as browser:
        for name in names or LESSONS:
            for theme in ("light", "dark"):
                visit = Visit(browser).open(f"{url}?file={name}.py&theme={theme}")
                for figure in visit.names:
                    visit.settled(figure)
                visit.page.evaluate(OPEN_FOLDS)
                visit.page.evaluate(axe)
                for found in visit.page.evaluate("axe.run().then(result => result.violations)"):
                    nodes = found["nodes"]
                    print(f"{name}, {theme}: {found['id']} x {len(nodes)}")
                    print(*sorted({f"    {node['html'][:160]}" for node in nodes})[:5], sep="\n")
                visit.page.close()


if __name__ == "__main__":
    main(sys.argv[1:])
