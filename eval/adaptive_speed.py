"""CPU time of most-informative tests of ten questions: mwpgen against catsim, on one simulated 3PL bank.

    pip install catsim && python eval/adaptive_speed.py

Each side selects, estimates the ability after every answer, and is scored on the error of its last estimate.
"""

import json
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import catsim
import numpy as np
from catsim.estimation import NumericalSearchEstimator
from catsim.selection import MaxInfoSelector

from mwpgen.files import write_atomically
from mwpgen.measurement import ItemBank, estimate_ability
from mwpgen.measurement.adaptive.classical import Classical
from mwpgen.measurement.adaptive.histories import Batch
from mwpgen.measurement.adaptive.selection import stages

LENGTH, PUPILS, REPEATS = 10, 200, 3


def ours(bank: ItemBank, right: np.ndarray) -> list[float]:
    items, everything = np.tile(np.arange(len(bank)), (len(right), 1)), np.ones(right.shape, bool)
    batch = Batch(np.arange(len(right)), items, right.astype(np.float32), everything, ~everything)
    *_, last = stages(Classical(bank, exposure_control=False), batch, LENGTH, np.random.default_rng(0))
    return [
        estimate_ability(bank.a[at], bank.b[at], bank.c[at], row[at])[0]
        for at, row in zip(last.asked, right, strict=True)
    ]


def theirs(bank: ItemBank, right: np.ndarray) -> list[float]:
    items = catsim.ItemBank(np.column_stack([bank.a, bank.b, bank.c, np.ones(len(bank))]))
    selector, estimator, estimates = MaxInfoSelector(), NumericalSearchEstimator(), []
    for row in right:
        asked, theta = [], 0.0
        for _ in range(LENGTH):
            asked.append(selector.select(item_bank=items, administered_items=asked, est_theta=theta))
            theta = estimator.estimate(
                item_bank=items, administered_items=asked, response_vector=row[asked].tolist(), est_theta=theta
            )
        estimates.append(theta)
    return estimates


def compare(size: int) -> dict:
    rng = np.random.default_rng(size)
    bank = ItemBank.of([str(at) for at in range(size)], rng.lognormal(0.2, 0.3, size), rng.normal(size=size), 0.15)
    theta = rng.normal(size=PUPILS)
    right = rng.random((PUPILS, size)) < bank.probability(theta)
    result = {"items": size}
    for _ in range(REPEATS):
        for name, side in (("mwpgen", ours), ("catsim", theirs)):
            start = time.process_time()
            error = np.sqrt(np.mean((side(bank, right) - theta) ** 2))
            spent = round(1000 * (time.process_time() - start) / PUPILS, 2)
            result |= {f"{name}_ms": min(spent, result.get(f"{name}_ms", spent)), f"{name}_rmse": round(error, 3)}
    return result | {"ratio": round(result["catsim_ms"] / result["mwpgen_ms"], 1)}


if __name__ == "__main__":
    text = json.dumps([compare(size) for size in (50, 1000)], indent=1) + "\n"
    write_atomically(Path(__file__).parent / "results" / "adaptive_speed.json", text)
    print(text)
