"""How often the analysis finds what was planted, raises a false alarm, and covers a new instance."""

from collections.abc import Callable
from typing import Any

import numpy as np

from eval.calibration.simulations import STRONG, alike, family_test, pretest, two_groups
from mwpgen.measurement import Responses, analyze, calibrate
from mwpgen.measurement.analysis import Verdict
from mwpgen.measurement.analysis.baseline import fit_baseline
from mwpgen.measurement.analysis.dif import find_dif
from mwpgen.measurement.analysis.isomorphs import compare_instances
from mwpgen.measurement.analysis.verdicts import judge

ALPHA, SPREAD = 0.05, 0.4
ISOMORPHS: dict[str, Callable[[int], Responses]] = {
    "10 instances, 100 pupils each": lambda seed: pretest(seed, alike(10), 100, 10),
    "the same, very hard": lambda seed: pretest(seed, alike(10, 0.9, 2.8, 0.1), 100, 10),
    "the same, with no other items": lambda seed: pretest(seed, alike(10), 100, 0),
    "classes of unequal ability": lambda seed: pretest(seed, alike(10), 100, 10, "classes"),
    "everyone sees all 10": lambda seed: pretest(seed, alike(10), 300, 5, "crossed"),
    "100 instances, 6 pupils each": lambda seed: pretest(seed, alike(100, 0.9, -1), 6, 10),
    "a fresh instance for each pupil": lambda seed: pretest(seed, alike(300), 1, 10),
    "12 models at once": lambda seed: family_test(seed, "2pl", 300, 12, 6, 0.0)[0],
}
# The model, and the numbers of pupils, of item models and of instances of each.
FAMILIES = (
    ("1pl", 500, 20, 10),
    ("2pl", 500, 20, 10),
    ("3pl", 1500, 20, 8),
    ("2pl", 400, 20, 60),
    ("1pl", 400, 20, 60),
    ("1pl", 27, 5, 999),
)


def verdicts(responses: Responses, model: str = "3pl") -> tuple[Verdict, ...]:
    """Those of `analyze`, without the time that it spends on everything else."""
    baseline = fit_baseline(responses, responses.model_units()[1], model)
    return judge(responses, compare_instances(responses, baseline), {}, ALPHA)


def false_alarms(runs: int) -> dict[str, float]:
    """The share of runs in which any item model of true isomorphs is said to differ."""
    return {
        name: np.mean([any(one.verdict == "differ" for one in verdicts(simulate(seed))) for seed in range(runs)])
        for name, simulate in ISOMORPHS.items()
    }


def two_classes(runs: int) -> dict[str, float]:
    found = [analyze(pretest(seed, others=10)).models[0] for seed in range(runs)]
    hard = tuple(f"tax-{at + 1}" for at in range(6))
    return {
        "classes found": np.mean([len(one.classes) == 2 and one.classes[0].instances == hard for one in found]),
        "distractor named": np.mean([bool(one.cause and one.cause.firm and one.cause.name == STRONG) for one in found]),
    }


def group_gaps(runs: int) -> dict[str, float]:
    """1,000 pupils and 20 items, with one group a whole SD weaker."""

    def flagged(seed: int, gap: float) -> list[str]:
        responses = two_groups(seed, 1000, 20, 1.0, gap)
        found = find_dif(responses, fit_baseline(responses, np.arange(20), "2pl"), responses.items, "group", ALPHA)
        return [one.item for one in found.gaps if one.size]

    return {
        "any false alarm": np.mean([bool(flagged(seed, 0)) for seed in range(runs)]),
        "a gap of 0.8 logits found": np.mean(["item1" in flagged(seed, 0.8) for seed in range(runs)]),
    }


def coverage(runs: int) -> dict[str, Any]:
    """How often a new instance's difficulty is within 1.96 SDs of its model's, and the spread found."""
    results = {}
    for design in FAMILIES:
        covered, spreads, converged = [], [], []
        for seed in range(runs):
            responses, centres = family_test(seed, *design, SPREAD)
            families = calibrate(responses, design[0], pool=True).families
            new = centres + SPREAD * np.random.default_rng([seed, 1]).normal(size=(200, len(centres)))
            covered.append((np.abs(new - families.models.b) < 1.96 * families.models.se_b).mean())
            spreads.append(families.sd_within.mean())
            converged.append(families.estimates.fit.converged)
        name = "{}, {} pupils, {} models of {} instances".format(*design)
        results[name] = {"coverage": np.mean(covered), "spread": np.mean(spreads), "converged": np.mean(converged)}
    return results
