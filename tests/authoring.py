"""The files that the pages for authors show, whole or in steps."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
PAGES = ("authoring.md", "charts.md", "writing-labs.md")
PAGE = "".join((DOCS / name).read_text(encoding="utf-8") for name in PAGES)
STEPS = re.findall(r"^```\w+ (\S+)\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
FILES = {file: "\n\n".join(code for name, code in STEPS if name == file) for file, _ in STEPS}


def write_files(course: Path) -> None:
    for name, text in FILES.items():
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_text(text, encoding="utf-8")
