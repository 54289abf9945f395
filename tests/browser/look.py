"""Take screenshots of a lesson, for a person to look at.

    python -m tests.browser.look forests FOLDER [VIEW ...] [--only FIGURE ...] [--query "B=5"]

Views: light, dark and phone show the page in slices; projector shows its first screen at
1280 x 720; ends shows each figure with every slider at its lowest and at its highest. Each
figure's sentence is printed, with any console error, cut title, or figure too tall to project.
"""

import argparse
from pathlib import Path

from tests.browser.harness import NOTEBOOKS, Visit, chromium, serve

VIEWS = {"light": 1280, "dark": 1280, "phone": 390, "projector": 1280, "ends": 1280}
SLICE, PROJECTOR = 1800, 720


def whole_page(visit: Visit, stem: Path) -> None:
    page, width = visit.page, visit.page.viewport_size["width"]
    height, across = page.locator("#App").evaluate("a => [a.scrollHeight, a.scrollWidth]")
    if across > width:
        print(f"The page scrolls sideways: {across} px in {width}.")
    page.set_viewport_size({"width": width, "height": SLICE})
    for k, top in enumerate(range(0, height, SLICE)):
        page.locator("#App").evaluate("(app, top) => app.scrollTo(0, top)", top)
        page.wait_for_timeout(300)
        page.screenshot(path=f"{stem}-{k}.png")


def projector(visit: Visit, stem: Path) -> None:
    visit.page.set_viewport_size({"width": 1280, "height": PROJECTOR})
    visit.page.locator("#App").evaluate("app => app.scrollTo(0, 0)")
    visit.page.screenshot(path=f"{stem}.png")
    for k, name in enumerate(visit.names):
        card, says = visit.card(name), visit.card(name).locator(".says").bounding_box()
        height = says["y"] + says["height"] - (card.bounding_box()["y"] if k else 0)
        if height > PROJECTOR:
            print(f"{name} needs {height:.0f} px, down to its sentence.")
        cut = "titles => titles.filter(t => t.scrollWidth > t.clientWidth).map(t => t.textContent)"
        for title in card.locator(".title").evaluate_all(cut):
            print(f"{name} has a title that is cut: {title}")


def figures(visit: Visit, names: list[str], stem: Path, key: str | None = None) -> None:
    for name in names:
        visit.settled(name)
        if key:
            for thumb in visit.card(name).locator("> .ml-toolbar [role=slider]").all():
                thumb.press(key)
            visit.page.wait_for_timeout(500)
        print(f"{name} {key or ''}: {visit.says(name)}")
        visit.card(name).screenshot(path=f"{stem}-{name}{'-' + key if key else ''}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson")
    parser.add_argument("folder", type=Path)
    parser.add_argument("views", nargs="*", default=["light"])
    parser.add_argument("--only", nargs="+")
    parser.add_argument("--query", default="")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with serve(NOTEBOOKS / f"{args.lesson}.py") as url, chromium() as browser:
        for view in args.views:
            theme = "dark" if view == "dark" else "light"
            visit = Visit(browser, VIEWS[view], SLICE).open(f"{url}?theme={theme}&{args.query}")
            names, stem = args.only or visit.names, args.folder / f"{args.lesson}-{view}"
            if view == "ends":
                for key in ("Home", "End"):
                    figures(visit, names, stem, key)
            elif args.only:
                figures(visit, names, stem)
            else:
                print(*(f"{name}: {visit.says(name)}" for name in names), sep="\n")
                (projector if view == "projector" else whole_page)(visit, stem)
            print(*visit.faults, sep="\n")
            visit.page.close()


if __name__ == "__main__":
    main()
