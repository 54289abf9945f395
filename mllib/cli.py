"""The `mllib` command."""

import argparse
import signal
import socket
import subprocess
import sys
import time
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from mllib.site.notebooks import NOTEBOOKS
from mllib.site.tools import SiteError

LOOPBACK = "127.0.0.1"
NAMES = sorted(path.stem for path in NOTEBOOKS.glob("*.py"))


def run(lesson: str, port: int, headless: bool) -> None:
    """Serve every lesson, so that their links work, and open one of them."""
    with socket.create_server((LOOPBACK, port)) as probe:
        port = probe.getsockname()[1]
    options = ["--headless", "--no-sandbox", "--no-check", "--host", LOOPBACK, "--port", str(port)]
    command = [sys.executable, "-m", "marimo", "-q", "run", str(NOTEBOOKS), *options]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with subprocess.Popen(command) as server:
        try:
            while server.poll() is None and not _listening(port):
                time.sleep(0.05)
            if server.poll() is None:
                address = f"http://{LOOPBACK}:{port}/?file={lesson}.py"
                print(f"The course is at {address}  (Ctrl+C stops it)", flush=True)
                if not headless:
                    webbrowser.open(address)
            sys.exit(server.wait())
        except KeyboardInterrupt:
            server.kill()


def copy(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in NAMES:
        target = folder / f"{name}.py"
        try:
            with target.open("xb") as file:
                file.write((NOTEBOOKS / target.name).read_bytes())
        except FileExistsError:
            print(f"Kept your {target}")
    print(f"The notebooks are in {folder}. To change one: marimo edit {folder / 'forests.py'}")


def export(folder: Path, live: bool, only: Sequence[str] | None) -> None:
    from mllib.site.pages import export_site

    names = list(dict.fromkeys(["index", *(only or NAMES)]))
    export_site(folder, names, live, lambda line: print(line, flush=True))
    print(f"Done. To look at it: python -m http.server --bind {LOOPBACK} --directory {folder}")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("mllib", description="A live course in machine learning.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def lesson(text: str) -> str:
        return text.removesuffix(".py").lower()

    command = commands.add_parser("run", help="serve the course on this computer")
    command.add_argument(
        "lesson",
        nargs="?",
        default="index",
        type=lesson,
        choices=NAMES,
        metavar="LESSON",
        help=f"where to open: {', '.join(NAMES)}",
    )
    command.add_argument("--port", type=int, default=0, help="by default, any free one")
    command.add_argument("--headless", action="store_true", help="do not open a browser")
    command.set_defaults(action=run)

    command = commands.add_parser("copy", help="copy the notebooks to edit; nothing is overwritten")
    command.add_argument("folder", type=Path, metavar="DIR")
    command.set_defaults(action=copy)

    command = commands.add_parser("export", help="build a site that any static server can host")
    command.add_argument("folder", type=Path, metavar="DIR")
    command.add_argument("--live", action="store_true", help="keep the sliders working; needs npm")
    command.add_argument("--only", nargs="+", type=lesson, choices=NAMES, metavar="LESSON")
    command.set_defaults(action=export)

    options = vars(parser.parse_args(arguments))
    try:
        options.pop("action")(**options)
    except (SiteError, OSError, OverflowError) as error:
        sys.exit(f"mllib: {error}")


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
