"""The speed of the `mwpgen check` command. Times are CPU seconds, so other work on the machine matters little."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from eval.checker.mutations import composed

SIZES = (2_000, 8_000)
START_UP_RUNS = 7
COMMAND = ("-m", "mwpgen", "check")
ONE_STORY = ("Ana has 8 pears. She eats 3. How many are left?", "--equation", "x = 8 - 3")


def _seconds(*arguments: str) -> float:
    before = os.times()
    done = subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    after = os.times()
    # A batch that ran to its end exits with 1 if any row was rejected.
    if done.returncode and not done.stderr.startswith("Checked"):
        raise RuntimeError(f"The timed command failed: {done.stderr}")
    return after.children_user + after.children_system - before.children_user - before.children_system


def throughput(seed: int) -> dict[str, Any]:
    """Stories a second, start-up included. The stories differ and all verify, which is the most work."""
    rows = [json.dumps({"text": text, "equation": equation}) + "\n" for text, equation in composed(max(SIZES), seed)]
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stories.jsonl")
        for size in SIZES:
            path.write_text("".join(rows[:size]), encoding="utf-8")
            seconds, count = _seconds(*COMMAND, "--input", str(path), "--format", "jsonl"), len(rows[:size])
            results[f"{count} rows"] = {"seconds": round(seconds, 2), "per_second": round(count / seconds)}
    return results


def start_up() -> dict[str, Any]:
    """Medians of runs taken in turn."""
    runs = [(_seconds(*COMMAND, *ONE_STORY), _seconds("-c", "import sympy")) for _ in range(START_UP_RUNS)]
    ours, sympy = map(statistics.median, zip(*runs, strict=True))
    return {"one story": {"seconds": round(ours, 2), "import_sympy": round(sympy, 2), "ratio": round(ours / sympy, 2)}}
