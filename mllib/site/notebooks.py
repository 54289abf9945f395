"""Where the lessons' notebooks are."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]

# Beside the package in a checkout, and inside it once installed from a wheel.
NOTEBOOKS = next(
    folder
    for folder in (PACKAGE / "notebooks", PACKAGE.parent / "notebooks")
    if (folder / "index.py").exists()
)
