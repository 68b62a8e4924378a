"""The time for a class set of 30 pupils by 5 problems, against 150 problems from `generate`.

One class draws its interests from ten. In the other every pupil has another, so no story is shared: the slowest class
there is. The sides take turns in one process with the model loaded, and are timed in CPU seconds, so that other work
on the machine matters little.
"""

import argparse
import json
import platform
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from mwpgen.classroom import Pupil, make_worksheet
from mwpgen.classroom.pupils import LEVELS
from mwpgen.curriculum.catalog import Catalog
from mwpgen.files import write_atomically
from mwpgen.generation import generate
from mwpgen.generation.runtime import load_writer
from mwpgen.language.names import names_for

PUPILS, EACH, FAVORITES = 30, 5, 10
Side = Callable[[str, int], tuple[int, int]]
"""From a standard and a seed: how many problems were delivered, and how many stories were written."""


def pupils_for(seed: int, *, is_usual: bool) -> list[Pupil]:
    rng = random.Random(seed)
    names, interests = rng.sample(names_for("she") + names_for("he"), PUPILS), rng.sample(Catalog().names, PUPILS)
    if is_usual:
        interests = rng.choices(interests[:FAVORITES], k=PUPILS)
    return [
        Pupil(name, (interest,), rng.choice(["she", "he", "they", ""]), LEVELS[index % 3])
        for index, (name, interest) in enumerate(zip(names, interests, strict=True))
    ]


def class_set(standard: str, seed: int, *, is_usual: bool = False) -> tuple[int, int]:
    pupils, progress = pupils_for(seed, is_usual=is_usual), []
    make_worksheet(roster=pupils, standard=standard, n=EACH, seed=seed, on_progress=lambda *now: progress.append(now))
    return progress[-1]


def one_request(standard: str, seed: int) -> tuple[int, int]:
    result = generate(standard=standard, n=PUPILS * EACH, seed=seed)
    return len(result.problems), len(result.samples)


def request_each(standard: str, seed: int) -> tuple[int, int]:
    """What a teacher could do without class sets: each pupil's topic, but no names, levels or shared maths."""
    pupils = enumerate(pupils_for(seed, is_usual=True))
    results = [generate(standard=standard, topic=pupil.interests[0], n=EACH, seed=seed + at) for at, pupil in pupils]
    return sum(len(result.problems) for result in results), sum(len(result.samples) for result in results)


SIDES: dict[str, Side] = {
    "set, 10 interests": partial(class_set, is_usual=True),
    "set, 30 interests": class_set,
    "one request": one_request,
    "a request a pupil": request_each,
}


def measure(standard: str, repeats: int) -> dict[str, Any]:
    runs: dict[str, list[dict[str, float]]] = {name: [] for name in SIDES}
    for seed in range(1, repeats + 1):
        for name, side in SIDES.items():
            start = time.process_time()
            problems, stories = side(standard, seed)
            runs[name].append(
                {"seconds": round(time.process_time() - start, 2), "problems": problems, "stories": stories}
            )
    seconds = {name: statistics.median(run["seconds"] for run in found) for name, found in runs.items()}
    sets, others = list(SIDES)[:2], list(SIDES)[2:]
    ratios = {name: {other: round(seconds[other] / seconds[name], 2) for other in others} for name in sets}
    return {"median_seconds": seconds, "times_as_fast": ratios, "runs": runs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("standards", nargs="*", default=["2.OA.1", "3.OA.3"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("-o", "--output", type=Path, help="a JSON file for every run")
    args = parser.parse_args()
    make_worksheet(roster=[Pupil("Ana", ("cats",))], standard=args.standards[0], n=1, seed=0)
    results = {}
    for standard in args.standards:
        found = results[standard] = measure(standard, args.repeats)
        print(standard, json.dumps(found["median_seconds"]), json.dumps(found["times_as_fast"]), flush=True)
    if args.output:
        record = {"model": load_writer().name, "machine": platform.machine(), "standards": results}
        write_atomically(args.output, json.dumps(record, indent=1) + "\n")


if __name__ == "__main__":
    main()
