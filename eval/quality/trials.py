"""Comparing training runs on the same requests: the ablations behind the choice of the shipped weights."""

import random
from pathlib import Path

from eval.quality.yields import EQUATIONS, HELD_OUT, masked
from mwpgen.curriculum.standards import standards
from mwpgen.generation import generate

SAMPLES = 12
# More problems than a request's samples can give, so that every run writes them all.
ASKED = 50


def compare(runs: list[Path]) -> dict[str, dict[str, float]]:
    return {run.name: _measure(run) for run in runs}


def _measure(run: Path) -> dict[str, float]:
    """Every standard and equation, then the shapes left out of training, all on themes left out of training."""
    rng = random.Random(1)

    def write(**request: str) -> list:
        topic, seed = rng.choice(HELD_OUT["themes"]), rng.randrange(10**6)
        return list(generate(**request, topic=topic, n=ASKED, seed=seed, max_samples=SAMPLES, model=run).samples)

    seen = [sample for row in standards() for sample in write(standard=row.id)]
    seen += [sample for equation in EQUATIONS for sample in write(equation=equation)]
    unseen = [sample for shape in HELD_OUT["shapes"] * 2 for sample in write(equation=shape.lower())]
    return {
        "samples": len(seen),
        "verified": round(sum(sample.verdict == "verified" for sample in seen) / len(seen), 3),
        "passed_every_gate": round(sum(not sample.rejection for sample in seen) / len(seen), 3),
        "distinct": round(len({masked(sample.story) for sample in seen}) / len(seen), 3),
        "held_out_shape_samples": len(unseen),
        "held_out_shape_verified": round(sum(sample.verdict == "verified" for sample in unseen) / len(unseen), 3),
    }
