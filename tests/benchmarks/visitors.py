"""One server under use: many visitors at once, or one who drags for a long time. Linux only.

    python -m tests.benchmarks.visitors crowd [--visitors 20]
    python -m tests.benchmarks.visitors drag [--minutes 10]

Visitors speak marimo's protocol directly, so that the two cores serve and do not paint.
"""

import argparse
import html
import json
import random
import re
import sys
import time
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from websockets.sync.client import connect

from tests.browser.harness import NOTEBOOKS, listening


class Visitor:
    """Opens the forests lesson, and moves the sliders of its opening figure."""

    def __init__(self, url: str) -> None:
        self.url, self.session = url, f"s_{uuid.uuid4().hex[:6]}"
        page = urllib.request.urlopen(url).read().decode()
        self.token = re.search(r'"serverToken": "([^"]*)"', page)[1]
        address = f"{url.replace('http', 'ws')}ws?session_id={self.session}"
        self.socket = connect(address, max_size=None, max_queue=None).__enter__()
        self.sliders, self.figure = {}, None
        while "<nav class=" not in (message := self.socket.recv(120)):
            found = re.findall(
                r"data-control='(\w+)'.*?object-id='([^']+)'", html.unescape(message)
            )
            self.sliders |= dict(found)
            if '"figure":{"name":"opening"' in message:
                self.figure = json.loads(message)["data"]["marimo"]["model_id"]

    def move(self, **positions: int) -> tuple[float, dict]:
        """Seconds until the opening figure's next frame, and that frame."""
        ids = [self.sliders[name] for name in positions]
        body = json.dumps({"objectIds": ids, "values": list(positions.values())}).encode()
        headers = {"Marimo-Session-Id": self.session, "Marimo-Server-Token": self.token}
        request = urllib.request.Request(
            self.url + "api/kernel/set_ui_element_value",
            body,
            headers | {"Content-Type": "application/json"},
        )
        start = time.perf_counter()
        urllib.request.urlopen(request).close()
        while True:
            data = json.loads(self.socket.recv(120))["data"].get("marimo", {})
            if data.get("model_id") == self.figure:
                return time.perf_counter() - start, data["message"]["state"]["frame"]


def crowd(url: str, server: psutil.Process, count: int) -> None:
    def drag(k: int) -> list[float]:
        times = []
        for depth in range(10):
            seconds, frame = visitors[k].move(B=90 + k, depth=depth)
            assert frame["entries"]["title"] == f'"The forest, B = {91 + k}"', "Another's state!"
            times.append(1000 * seconds)
        return times

    visitors = [Visitor(url) for _ in range(count)]
    time.sleep(10)  # the figures further down fill in
    print("| Visitors dragging | Round trip, p50 / p95 ms |\n|--:|--:|")
    for together in (1, 5, count):
        with ThreadPoolExecutor(together) as pool:
            p50, p95 = np.percentile(list(pool.map(drag, range(together))), [50, 95])
        print(f"| {together} | {p50:.0f} / {p95:.0f} |", flush=True)
    present = server.num_threads(), server.memory_info().rss / 2**20
    for visitor in visitors:
        visitor.socket.close()
    time.sleep(15)
    print(f"Threads and MB with {count} visitors: {present[0]}, {present[1]:.0f}.")
    print(f"After they leave: {server.num_threads()}, {server.memory_info().rss / 2**20:.0f}.")


def drag(url: str, server: psutil.Process, minutes: int) -> None:
    visitor, rng, moves = Visitor(url), random.Random(0), 0
    ends = {"B": 200, "depth": 13, "leaf": 40, "data_seed": 20, "data_angle": 19, "data_noise": 17}
    print("| Minute | Moves | Server MB |\n|--:|--:|--:|")
    for minute in range(1, minutes + 1):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            visitor.move(**{name: rng.randrange(end) for name, end in ends.items()})
            moves += 1
        print(f"| {minute} | {moves} | {server.memory_info().rss / 2**20:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["crowd", "drag"])
    parser.add_argument("--visitors", type=int, default=20)
    parser.add_argument("--minutes", type=int, default=10)
    args = parser.parse_args()
    command = ["-m", "marimo", "run", NOTEBOOKS / "forests.py", "--headless", "--session-ttl", 5]
    with listening(sys.executable, *command, "-p", "{port}") as url:
        (server,) = psutil.Process().children()
        if args.what == "crowd":
            crowd(url, server, args.visitors)
        else:
            drag(url, server, args.minutes)


if __name__ == "__main__":
    main()
