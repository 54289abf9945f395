"""Running the other programs that an export needs."""

import shutil
import subprocess
from pathlib import Path


class SiteError(Exception):
    """A site could not be built, for a reason that the message gives."""


def run(program: str, *arguments: str | Path) -> None:
    path = shutil.which(program)
    if path is None:
        raise SiteError(f"This needs {program}, which is not on PATH.")
    command = [path, *map(str, arguments)]
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if result.returncode:
        raise SiteError(f"{' '.join(command)} failed:\n{result.stderr[-2000:]}")
