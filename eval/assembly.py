"""The speed of test assembly, and the coverage of mastery intervals.

    python eval/assembly.py

The allocation is timed against the same problem given to scipy's integer programming solver, HiGHS.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.special import expit

from mwpgen.files import write_atomically
from mwpgen.measurement.assembly import Objective, Plan, allocate, estimate_mastery, load_plan, write_objectives
from mwpgen.measurement.responses import Responses
from mwpgen.tables import write_csv

ROOT = Path(__file__).resolve().parent.parent
FAMILIES = [ROOT / "examples" / name for name in ("fractions.yaml", "dinosaurs.yaml", "graduated-rate.yaml")]


def random_objectives(count: int, rng: np.random.Generator) -> list[Objective]:
    objectives = []
    for at in range(count):
        total, choices = rng.uniform(2, 12), int(rng.choice([0, 4]))
        numbers = rng.integers(2, 11) / 2, rng.uniform(1, 5), total * rng.uniform(0.2, 0.8), total
        objectives.append(Objective(f"objective {at}", *numbers, choices, families=(FAMILIES[at % 3],)))
    return objectives


def by_milp(objectives: list[Objective], forms: int, minutes: float) -> float:
    """The variables: an objective's items on every form, its one more on each form, and each gain collected."""
    rows, times = len(objectives), np.array([each.minutes for each in objectives])
    gains = [np.diff(each.worth(np.arange(forms * int(minutes // each.minutes) + 1))) for each in objectives]
    owner = sparse.block_diag([np.ones((1, len(each))) for each in gains])
    counting = sparse.hstack([forms * sparse.eye(rows), sparse.kron(sparse.eye(rows), np.ones((1, forms))), -owner])
    timing = np.hstack([np.tile(times, (forms, 1)), np.kron(times, np.eye(forms)), np.zeros((forms, owner.shape[1]))])
    whole = rows * (forms + 1)
    result = milp(
        np.r_[np.zeros(whole), -1e4 * np.concatenate(gains)],
        integrality=np.arange(timing.shape[1]) < whole,
        bounds=Bounds(0, np.where(np.arange(timing.shape[1]) < rows, np.inf, 1)),
        constraints=[LinearConstraint(counting, 0, 0), LinearConstraint(timing, ub=minutes)],
        options={"mip_rel_gap": 1e-9, "time_limit": 30},
    )
    return -result.fun / 1e4 if result.x is not None else 0.0


def allocation_speed(count: int, forms: int, minutes: float) -> dict:
    rng, ours, theirs, ratios, proved = np.random.default_rng(count), 0.0, 0.0, [], 0
    for _ in range(3):
        objectives, start = random_objectives(count, rng), time.process_time()
        allocation, middle = allocate(objectives, forms, minutes), time.process_time()
        ratios.append(by_milp(objectives, forms, minutes) / allocation.worth)
        ours, theirs, proved = ours + middle - start, theirs + time.process_time() - middle, proved + allocation.optimal
    times = {"cpu_seconds": round(ours / 3, 4), "milp_cpu_seconds": round(theirs / 3, 3)}
    return {"objectives": count, "forms": forms, **times, "proved_of_3": proved, "milp_worth": round(max(ratios), 9)}


def share_proved(cases: int = 100) -> dict:
    """Tests of a classroom's size."""
    rng, gaps = np.random.default_rng(0), []
    for _ in range(cases):
        found = allocate(random_objectives(rng.integers(3, 16), rng), rng.integers(2, 7), 5 * rng.integers(3, 11))
        gaps.append(0 if found.optimal else 1 - found.worth / found.bound)
    return {"cases": cases, "proved": gaps.count(0), "largest_gap": round(max(gaps), 5)}


def command_seconds(folder: Path, *words: str) -> float:
    code = f"import sys, time; sys.path.insert(0, {str(ROOT)!r}); from mwpgen.cli import main\n"
    code += f"assert main({list(words)}) == 0; print(time.process_time())"
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True, check=True)
    return round(float(done.stdout.split()[-1]), 2)


def whole_commands(folder: Path) -> dict:
    rng = np.random.default_rng(1)
    write_objectives(random_objectives(200, rng), folder / "objectives.csv")
    pupils = ([f"Pupil number {at}", f"S{rng.integers(170)}", f"L{rng.integers(3)}"] for at in range(5000))
    write_csv(folder / "class.csv", ["name", "section", "level"], pupils)
    request = "assemble forms objectives.csv --forms 20 --minutes 45 --roster class.csv -o"
    seconds = {kind: command_seconds(folder, *request.split(), f"test.{kind}") for kind in ("xml", "pdf")}
    plan = load_plan(folder / "test.plan.json")
    marks = [[seat.pupil, item, int(rng.random() < 0.7)] for seat in plan.seats for item in plan.forms[seat.form]]
    write_csv(folder / "marks.csv", ["student", "item", "correct"], marks)
    seconds["mastery"] = command_seconds(folder, "assemble", "mastery", "test.plan.json", "marks.csv")
    return {"items": len(plan.objective_of), "answers": len(marks), "cpu_seconds": seconds}


def coverage(pupils: int, forms: int, length: int, choices: int, runs: int = 1000) -> dict:
    """Abilities have an SD of 1.2 logits and items one of 0.5; those who do not know guess."""
    rng, covered = np.random.default_rng(pupils), 0
    items = np.arange(forms * length).reshape(forms, length)
    plan = Plan((Objective("any", 1, choices=choices),), 0.8, (), {f"i{item}": 0 for item in items.ravel()})
    person, item = np.repeat(np.arange(pupils), length), items[np.arange(pupils) % forms].ravel()
    for _ in range(runs):
        level = rng.normal(0.3, 1)
        truth = expit(level + np.hypot(1.2, 0.5) * rng.normal(size=20_000)).mean()
        known = rng.random(len(item)) < expit(
            level + rng.normal(0, 1.2, pupils)[person] + rng.normal(0, 0.5, items.size)[item]
        )
        right = known | (rng.random(len(item)) < (1 / choices if choices else 0))
        found = estimate_mastery(plan, Responses.from_arrays(person, [f"i{at}" for at in item], right)).estimates[0]
        covered += found.low < truth < found.high
    return {"pupils": pupils, "forms": forms, "items_a_form": length, "choices": choices, "coverage": covered / runs}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        results = {
            "allocation": [allocation_speed(8, 4, 30), allocation_speed(200, 20, 45)],
            "classroom_sizes": share_proved(),
            "200_objectives_5000_pupils": whole_commands(Path(folder)),
            "intervals": [coverage(30, 3, 1, 0), coverage(30, 3, 4, 0), coverage(30, 3, 4, 4), coverage(300, 4, 2, 4)],
        }
    write_atomically(ROOT / "eval" / "results" / "assembly.json", text := json.dumps(results, indent=1) + "\n")
    print(text)


if __name__ == "__main__":
    main()
