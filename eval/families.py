"""Families: are the keys right, does the key move, and how fast and small is sampling?

The families are written by the shipped model, and kept in `--families` so that a second run need not write them.
Times are CPU times, taken in turn with the baseline's. The baseline needs `pip install reasoning-gym`.
"""

import argparse
import gc
import json
import os
import platform
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mwpgen import check
from mwpgen.curriculum.standards import standards
from mwpgen.equation import NUMERAL, evaluate, parse_equation, parse_numeral
from mwpgen.files import write_atomically
from mwpgen.generation.families import new_family
from mwpgen.generation.runtime import load_writer
from mwpgen.items.families import Family, Instance, ItemModel, load_family, sample, save_family
from mwpgen.items.families.checking import checked
from mwpgen.items.families.model import FEATURES
from mwpgen.language.proofreading import find_slip

PER_MODEL, PER_VARIED_MODEL, RECHECKED, REPEATS = 2500, 500, 5000, 5
TIMED = (1_000, 100_000)
STREAMED = (100_000, 1_000_000)
EQUATIONS = ("x = a * b - c", "a + x = b", "x = (a + b) / c", "x = 3/4 + 1/8", "x = 12.50 - 3.75")
# Large enough for a million instances.
LARGE: dict[str, Any] = {"equation": "x = a + b - c", "topics": ["farm", "books", "space"], "n": 5, "vary": FEATURES}


def write_families(folder: Path) -> None:
    requests: dict[str, dict[str, Any]] = {standard.id: {"standard": standard.id, "n": 3} for standard in standards()}
    requests |= {f"equation-{index}": {"equation": text, "n": 3} for index, text in enumerate(EQUATIONS)}
    missing = {name: r for name, r in (requests | {"large": LARGE}).items() if not (folder / f"{name}.yaml").exists()}
    writer = load_writer(None) if missing else None
    for name, request in missing.items():
        made = new_family(**request, seed=1, writer=writer)
        print(name, len(made.family.models) if made.family else 0, "of", made.requested, file=sys.stderr)
        if made.family:
            save_family(made.family, folder / f"{name}.yaml")


def agrees(instance: Instance) -> bool:
    """Solve the printed equation one fraction at a time, which shares no arithmetic with the sampler."""
    printed = {parse_numeral(numeral).value for numeral in re.findall(NUMERAL, instance.text)}
    drawn = {
        parse_numeral(v.lstrip("-")).value for v in instance.values.values() if re.fullmatch(f"-?(?:{NUMERAL})", v)
    }
    keys = [Fraction(option.value) for option in instance.options if option.correct]
    return drawn <= printed and keys == [Fraction(instance.answer)] == [
        evaluate(parse_equation(instance.equation).solution)
    ]


def verifies(instance: Instance) -> bool:
    found = check(instance.text, instance.equation)
    return (
        found.verdict == "verified" and found.reading is not None and found.reading.value == Fraction(instance.answer)
    )


def spread(by_model: Sequence[Sequence[Instance]]) -> dict[str, Any]:
    """What a pupil could learn of the key's place. Shares within a model are of those with 100 instances or more."""
    found: dict[str, Any] = {}
    places: dict[str, Callable[[Instance], int]] = {
        "position": lambda instance: [option.correct for option in instance.options].index(True),
        "rank": lambda instance: instance.key_rank,
    }
    for name, place in places.items():
        counts = [Counter(map(place, drawn)) for drawn in by_model]
        overall: Counter[int] = sum(counts, Counter())
        shares = [max(own.values()) / own.total() for own in counts if own.total() >= 100]
        found[name] = {
            "overall": [round(overall[index] / overall.total(), 3) for index in range(4)],
            "commonest_in_the_median_model": round(statistics.median(shares), 3),
            "commonest_in_the_worst_model": round(max(shares), 3),
            "models_by_number_taken": dict(sorted(Counter(map(len, counts)).items())),
        }
    shown = [
        [frozenset(o.misconception for o in one.options) - {None, "filler"} for one in drawn] for drawn in by_model
    ]
    return found | {
        "models_whose_misconceptions_change": sum(len(set(sets)) > 1 for sets in shown),
        "misconceptions_shown": round(statistics.mean(statistics.mean(map(len, sets)) for sets in shown), 2),
    }


def with_varying_distractors(family: Family, model: ItemModel) -> Sequence[Instance]:
    varied = replace(family, models=(replace(model, vary=(*model.vary, "distractors")),))
    return sample(varied, PER_VARIED_MODEL, seed=1, choices=4).instances


def soundness(families: Sequence[Family]) -> dict[str, Any]:
    by_model = [sample(f, PER_MODEL, seed=1, choices=4, models=[m.id]).instances for f in families for m in f.models]
    instances = [instance for drawn in by_model for instance in drawn]
    rechecked = random.Random(1).sample(instances, RECHECKED)
    return {
        "families": len(families),
        "models": len(by_model),
        "instances": len(instances),
        "repeated_ids": len(instances) - len({instance.id for instance in instances}),
        "keys_that_disagree": sum(not agrees(instance) for instance in instances),
        "rechecked": RECHECKED,
        "rechecked_not_verified": sum(not verifies(instance) for instance in rechecked),
        "rechecked_with_a_slip_of_grammar": sum(bool(find_slip(instance.text)) for instance in rechecked),
        "instances_in_the_smallest_model": min(map(len, by_model)),
        "models_under_20_instances": sum(len(drawn) < 20 for drawn in by_model),
        "options": spread(by_model),
        "options_with_varying_distractors": spread(
            [with_varying_distractors(f, m) for f in families for m in f.models]
        ),
    }


def speed(path: Path, n: int) -> dict[str, Any]:
    """Items a second. Each side builds a list of items with text, key, values and worked steps."""
    import reasoning_gym

    def cold(seed: int) -> object:
        checked.cache_clear()
        return sample(load_family(path), n, seed=seed)

    family = load_family(path)
    sides: dict[str, Callable[[int], object]] = {
        "gsm_symbolic": lambda seed: list(reasoning_gym.create_dataset("gsm_symbolic", size=n, seed=seed)),
        "mwpgen_with_loading": cold,
        "mwpgen": lambda seed: sample(family, n, seed=seed),
        "mwpgen_four_choices": lambda seed: sample(family, n, seed=seed, choices=4),
    }
    seconds: dict[str, list[float]] = {side: [] for side in sides}
    for seed in range(REPEATS):
        for side, work in sides.items():
            # Neither side pays for the other's garbage, nor for checks that loading dropped from the cache.
            sample(family, 100, seed=REPEATS, choices=4)
            gc.collect()
            start = time.process_time()
            work(seed)
            seconds[side].append(time.process_time() - start)
    rates = {side: round(n / statistics.median(times)) for side, times in seconds.items()}
    return rates | {"ratio": round(rates["mwpgen"] / rates["gsm_symbolic"], 2)}


def from_a_new_process(path: Path, n: int) -> dict[str, Any]:
    """CPU seconds for a script that starts, imports its library and makes `n` items. Ours also checks the file."""
    scripts = {
        "gsm_symbolic": f"import reasoning_gym as r; list(r.create_dataset('gsm_symbolic', size={n}, seed=1))",
        "mwpgen": f"import mwpgen as m; m.sample(m.load_family({str(path)!r}), {n}, seed=1)",
    }
    seconds: dict[str, list[float]] = {side: [] for side in scripts}
    for _ in range(REPEATS):
        for side, script in scripts.items():
            usage = os.wait4(subprocess.Popen([sys.executable, "-c", script]).pid, 0)[2]
            seconds[side].append(usage.ru_utime + usage.ru_stime)
    medians = {side: round(statistics.median(times), 2) for side, times in seconds.items()}
    return medians | {"ratio": round(medians["gsm_symbolic"] / medians["mwpgen"], 2)}


def streamed(path: Path, n: int) -> dict[str, Any]:
    """The command's lines, CPU time and peak memory. A child's peak starts from its parent's, so this runs first."""
    command = [sys.executable, "-m", "mwpgen", "family", "sample", str(path), "-n", str(n), "--format", "jsonl"]
    child = subprocess.Popen([*command, "--seed", "1"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert child.stdout
    lines = sum(1 for _ in child.stdout)
    usage = os.wait4(child.pid, 0)[2]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {"lines": lines, "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1), "peak_mb": round(megabytes)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", type=Path, help="a folder for the families (default: a temporary one)")
    parser.add_argument("--only-write", action="store_true", help="write the families, and measure nothing")
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parent / "results" / "families.json")
    args = parser.parse_args()
    folder = args.families or Path(tempfile.mkdtemp())
    folder.mkdir(exist_ok=True)
    if args.only_write:
        return write_families(folder)
    subprocess.run([sys.executable, __file__, "--families", str(folder), "--only-write"], check=True)
    large = folder / "large.yaml"
    results = {
        "machine": f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}",
        "reasoning_gym": version("reasoning-gym"),
        "streaming": {n: streamed(large, n) for n in STREAMED},
        "items_a_second": {n: speed(large, n) for n in TIMED},
        "seconds_from_a_new_process": {n: from_a_new_process(large, n) for n in TIMED},
        "soundness": soundness([load_family(path) for path in sorted(folder.glob("*.yaml"))]),
    }
    write_atomically(args.output, json.dumps(results, indent=2) + "\n")
    return print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
