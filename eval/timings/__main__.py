"""Time each feature at its usual size and at ten times that, on inputs drawn from a seed.

The command's time includes its start. Python and the server are timed once warm, on inputs that they have not met.
"""

import argparse
import importlib
import json
import os
import pkgutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from eval.timings.cases import Case, Job
from eval.web_load import COMMAND, post, serving
from mwpgen.files import write_atomically

HERE = Path(__file__).parent
RESULTS = HERE.parent / "results" / "timings.json"


def all_cases() -> list[Case]:
    names = [module.name for module in pkgutil.iter_modules([str(HERE)]) if module.name not in ("__main__", "cases")]
    return [case for name in names for case in importlib.import_module(f"eval.timings.{name}").CASES]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return round(time.perf_counter() - start, 3)


def run_command(words: list[str], folder: Path) -> None:
    done = subprocess.run([*COMMAND, *words], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)


def time_job(job: Job, folder: Path, address: str) -> dict[str, float | None]:
    return {
        "command": job.command and seconds(partial(run_command, job.command, folder)),
        "python": job.python and seconds(job.python),
        "web": job.web and seconds(partial(post, address, job.web[0], **job.web[1])),
    }


def time_case(case: Case, size: int, seed: int, address: str) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as name:
        times = time_job(case.prepare(size, seed, Path(name)), Path(name), address)
    return {"case": case.name, "size": size, "unit": case.unit, **times}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="time only the cases whose names start so, and save nothing")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rows = []
    with serving() as (address, _):
        for case in all_cases():
            if args.names and not case.name.startswith(tuple(args.names)):
                continue
            time_case(case, case.usual, args.seed + 1, address)
            for size, seed in ((case.usual, args.seed), (10 * case.usual, args.seed + 2)):
                rows.append(time_case(case, size, seed, address))
                print(json.dumps(rows[-1]), flush=True)
    if not args.names:
        write_atomically(
            RESULTS, json.dumps({"cores": os.cpu_count(), "seed": args.seed, "rows": rows}, indent=1) + "\n"
        )


if __name__ == "__main__":
    main()
