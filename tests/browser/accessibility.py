"""Run axe-core on lessons, in light and dark, and list what it finds. It needs npm.

python -m tests.browser.accessibility [LESSON ...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.browser.harness import NOTEBOOKS, Visit, chromium, serve
from tests.notebooks.driver import LESSONS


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
                for figure in visit.names[:2]:
                    visit.settled(figure)
                visit.page.evaluate(
                    "document.querySelectorAll('.ml-more').forEach(d => d.open = true)"
                )
                visit.page.evaluate(axe)
                for found in visit.page.evaluate("axe.run().then(result => result.violations)"):
                    nodes = found["nodes"]
                    print(
                        f"{name}, {theme}: {found['id']} x {len(nodes)}: {nodes[0]['html'][:160]}"
                    )
                visit.page.close()


if __name__ == "__main__":
    main(sys.argv[1:])
