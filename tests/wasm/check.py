"""Prove the live site and the models under WebAssembly. It needs Node.js and takes some minutes.

    python -m tests.wasm.check [site] [models] [--only LESSON ...]

site:   export the live site; in Chromium, every figure finishes and a slider redraws the first.
        Every lab passes with its test solution.
models: run the model tests under Pyodide, and compare large fits there with the same fits here.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from mllib.lesson.course import STOCK, Course
from mllib.site.pages import ALWAYS_STATIC, export_site
from mllib.site.runtime import FETCHED, PURE, build_runtime
from tests.browser.harness import ROOT, Visit, chromium, host
from tests.labs.filling import LABS, filled, solved
from tests.notebooks.driver import LESSONS
from tests.wasm.answers import answers
from tests.wasm.oracles import lend

STATIC = (*ALWAYS_STATIC, *Course(STOCK).static)


def site(scratch: Path, names: list[str]) -> None:
    export_site(scratch / "site", names, True, print)
    with host(scratch / "site") as url, chromium() as browser:
        for name in names:
            print(name, flush=True)
            visit = Visit(browser).open(f"{url}{name}.html")
            for figure in visit.names:
                state = visit.settled(figure).get_attribute("data-state")
                assert state == "done", visit.says(figure)
            visit.move_first_slider()
            visit.page.get_by_role("button", name="Share these settings").click()
            link = visit.page.get_by_label("Link to these settings").input_value()
            if name == names[0]:
                moved = visit.says(visit.names[0])
                assert visit.open(link).says(visit.names[0]) == moved
            if Course(STOCK).lesson(name).has_lab:
                solved_lab(visit, url, name)
            assert not visit.faults, visit.faults
            visit.page.close()


def solved_lab(visit: Visit, url: str, name: str) -> None:
    """Open a lab as a learner who has finished it would find it. Every check and score works."""
    work = {"version": 1, "blank": "", "code": filled(LABS[name].read_text("utf-8"), solved(name))}
    stored = [f"mllib-lab /{name}", json.dumps(work)]
    visit.page.evaluate("([key, work]) => (localStorage[key] = work)", stored)
    visit.open(f"{url}lab-{name}.html")
    states = "nodes => nodes.map((node) => node.dataset.state)"
    assert set(visit.page.locator(".ml-check").evaluate_all(states)) == {"passed"}, name
    for figure in visit.names:
        assert "Your code" in visit.says(figure), (name, visit.says(figure))
        assert "Only the library" not in visit.says(figure), (name, visit.says(figure))


def models(scratch: Path) -> None:
    pure = [*PURE, "pytest", "sortedcontainers"]
    build_runtime(scratch / "runtime", pure, [*FETCHED, "hypothesis>=6.150,<7"])
    (scratch / "expected.json").write_text(json.dumps(answers()))
    (requests, asking), (hearing, replies) = os.pipe(), os.pipe()
    command = ["node", Path(__file__).with_name("models.mjs"), scratch, ROOT, asking, hearing]
    with subprocess.Popen(list(map(str, command)), pass_fds=[asking, hearing]) as node:
        os.close(asking)
        with open(requests) as lines, open(replies, "w") as back:
            lend(lines, back)
    assert node.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["models", "site"])
    parser.add_argument("--only", nargs="+", default=[n for n in LESSONS if n not in STATIC])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if "models" in args.parts:
            models(Path(scratch))
        if "site" in args.parts:
            site(Path(scratch), args.only)


if __name__ == "__main__":
    main()
