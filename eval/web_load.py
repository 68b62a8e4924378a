"""`mwpgen serve` under twenty simultaneous requests, and its speed against starting the command each time."""

import argparse
import json
import os
import platform
import signal
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

import mwpgen
from mwpgen.files import write_atomically

AT_ONCE = 20
COMMAND = (sys.executable, "-m", "mwpgen")
TOPICS = ("dinosaurs", "soccer", "space", "baking", "pirates")


@contextmanager
def serving() -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """The address and process of a server with the shipped model. It is stopped as Ctrl+C would stop it."""
    with subprocess.Popen([*COMMAND, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True) as run:
        try:
            yield run.stdout.readline().strip(), run
        finally:
            run.send_signal(signal.SIGINT)


def post(address: str, path: str, **body: Any) -> bytes:
    request = urllib.request.Request(address + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return response.read()


def is_answered_right(address: str, index: int, n: int) -> bool:
    """Asks for problems and their PDF. Each index has its own numbers, so an answer meant for another shows up."""
    first, second = 40 + 2 * index, 11 + index
    equation = f"x = {first} - {second}"
    made = json.loads(post(address, "api/make", equation=equation, topic=TOPICS[index % len(TOPICS)], n=n, seed=index))
    problems = made["sheets"][0]["problems"]
    return (
        [problem["answer"] for problem in problems] == [str(first - second)] * n
        and all(mwpgen.check(problem["text"], equation).verdict == "verified" for problem in problems)
        and post(address, "api/download", set=made["set"]).startswith(b"%PDF")
    )


def load(address: str, pid: int, requests: int, n: int) -> dict[str, int]:
    """How many of so many simultaneous requests were answered right, and the server's peak memory meanwhile."""
    process, peak = psutil.Process(pid), 0
    with ThreadPoolExecutor(requests) as pool:
        answers = [pool.submit(is_answered_right, address, index, n) for index in range(requests)]
        while not all(answer.done() for answer in answers):
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
    return {"requests": requests, "right": sum(answer.result() for answer in answers), "peak_mb": peak // 10**6}


def speed(address: str, pid: int, repeats: int) -> dict[str, float]:
    """The median CPU seconds for ten problems. The two sides take turns, with the same seeds."""
    sides = {
        "server": lambda seed: post(address, "api/make", standard="3.OA.3", topic="dinosaurs", seed=seed),
        "command": lambda seed: subprocess.run(
            [*COMMAND, "generate", "--standard", "3.OA.3", "--topic", "dinosaurs", "--seed", str(seed)],
            capture_output=True,
            check=True,
        ),
    }
    seconds: dict[str, list[float]] = {side: [] for side in sides}
    for seed in range(repeats):
        for side, run in sides.items():
            before = _cpu_seconds(pid)
            run(seed)
            seconds[side].append(_cpu_seconds(pid) - before)
    server, command = (statistics.median(seconds[side]) for side in sides)
    return {"server": round(server, 2), "command": round(command, 2), "ratio": round(command / server, 1)}


def _cpu_seconds(pid: int) -> float:
    """Of the server, and of the commands that have ended."""
    server, own = psutil.Process(pid).cpu_times(), os.times()
    return server.user + server.system + own.children_user + own.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parent / "results" / "web.json")
    output = parser.parse_args().output
    with serving() as (address, run):
        result = {
            "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
            "threads": os.environ.get("OMP_NUM_THREADS"),
            "load": [load(address, run.pid, requests, n=10) for requests in (1, AT_ONCE, AT_ONCE, AT_ONCE)],
            "cpu_seconds": speed(address, run.pid, repeats=7),
        }
    write_atomically(output, json.dumps(result, indent=1) + "\n")
    print(json.dumps(result))


if __name__ == "__main__":
    main()
