"""Does the sampler recover the published parameters, do its intervals cover, and does it agree with lme4?

python -m eval.stability.recovery [--studies 150] [--data ../shared/data/responses]
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from mwpgen.measurement.stability import (
    PUBLISHED,
    StabilityFit,
    compare_designs,
    fit_stability,
    read_scores,
    simulate_scores,
)
from mwpgen.measurement.stability.parameters import parameters
from mwpgen.tables import read_table

ROOT = Path(__file__).resolve().parents[2]
TERMS = {"person": "var(T)", "instance": "var(I)", "family": "var(F)"}
CASES = {
    "crossed_classics/penicillin.csv": {"score": "diameter", "person": "plate", "instance": "sample"},
    "crossed_classics/pastes.csv": {"score": "strength", "person": "batch", "instance": "sample"},
    "crossed_classics/dyestuff2.csv": {"score": "Yield", "person": "Batch"},
    "mars_clones/log.csv": {"score": "seconds", "person": "person", "instance": "item", "family": "family"},
}


def against_lme4(data: Path, name: str) -> list[dict[str, Any]]:
    columns = CASES[name]
    fit = fit_stability(read_scores(data / name, columns=columns, log=columns["score"] == "seconds")[0])
    ours = {f"var_{columns[role]}": term for role, term in TERMS.items() if role in columns} | {
        "var_Residual": "var(E)"
    }
    return [
        {"data": name, "term": row["term"], "method": row["method"], "lme4": float(row["value"])}
        | {field: round(getattr(fit.estimate(ours[row["term"]]), field), 4) for field in ("median", "low", "high")}
        for row in read_table(data / "reference/lme4_fits.csv").records()
        if row["data"] == name and row["method"] in ("REML", "ML") and row["term"] in ours
    ]


def recovery(fits: list[StabilityFit]) -> dict[str, Any]:
    truth = parameters(PUBLISHED, fits[0].levels)
    rows = {}
    for name, level in fits[0].draws:
        merged = name == "var(E)" and fits[0].design == "two-level"
        true = float(truth[name, level] + (truth["var(I)", level] if merged else 0))
        found = [fit.estimate(name, level) for fit in fits]
        rows[f"{name} {level}"] = {
            "true": round(true, 3),
            "median": round(float(np.median([each.median for each in found])), 3),
            "coverage": float(np.mean([each.low <= true <= each.high for each in found])),
        }
    return {
        "coverage": round(float(np.mean([row["coverage"] for row in rows.values()])), 3),
        "converged": sum(fit.converged for fit in fits),
        "false misfits": Counter(check.name for fit in fits for check in fit.checks if not check.passed),
        "parameters": rows,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=150)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/responses")
    args = parser.parse_args()
    lme4 = [row for name in CASES for row in against_lme4(args.data, name)]
    start = time.process_time()
    seeds = range(1000, 1000 + 2 * args.studies, 2)
    crossed = [fit_stability(simulate_scores(seed=seed)) for seed in seeds]
    own = [fit_stability(simulate_scores(shared=False, seed=seed + 1)) for seed in seeds]
    alarms = sum(any(gap.differs for gap in compare_designs(*pair)) for pair in zip(crossed, own, strict=True))
    results = {
        "studies": args.studies,
        "cpu seconds": round(time.process_time() - start),
        "cross-classified": recovery(crossed),
        "two-level": recovery(own),
        "designs wrongly said to differ": alarms,
        "lme4": lme4,
    }
    (ROOT / "eval/results/stability.json").write_text(json.dumps(results, indent=1) + "\n")
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
