"""Predicted answers on held-out pupils, against each problem's most common answer.

python -m eval.tracing [--validation] [--data ../shared/data/responses]

A third of the pupils, fixed by a hash of their ids, are the test. `--validation` never looks at them: it
cross-validates on the others, and is the run by which settings are chosen.
"""

import argparse
import json
import time
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from mwpgen.measurement.responses import read_responses
from mwpgen.measurement.tracing import Histories, evaluate_tracer, fit_tracer, histories_of, read_order
from mwpgen.measurement.tracing.evaluation import held_out, score_tracer

ROOT = Path(__file__).resolve().parent.parent
FOLDS = 5
SETS = {
    "fractions": ("arithmetic_wrong_answers/fractions.csv", []),
    "decimals": ("arithmetic_wrong_answers/decimals.csv", []),
    "probability": ("probability_isomorphs/log.csv", ["probability_isomorphs/items.csv"]),
}


def load(data: Path, name: str) -> Histories:
    log, items = SETS[name]
    return histories_of(read_responses(data / log, items=[data / each for each in items]), read_order(data / log))


def validation(histories: Histories) -> dict[str, Any]:
    test = set(held_out(histories))
    pupils = [histories[name] for name in sorted(histories) if name not in test]
    sums: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(3))
    for fold in range(FOLDS):
        training = [history for at, history in enumerate(pupils) if at % FOLDS != fold]
        for each in score_tracer(fit_tracer(training), pupils[fold::FOLDS], len(training)).accuracies:
            sums[each.measure] += each.answers * np.array([1, each.tracer, each.baseline])
    return {
        measure: {"tracer": ours / count, "baseline": theirs / count} for measure, (count, ours, theirs) in sums.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data/responses")
    args = parser.parse_args()
    results = {}
    for name in SETS:
        start, histories = time.process_time(), load(args.data, name)
        found = validation(histories) if args.validation else asdict(evaluate_tracer(histories))
        results[name] = found | {"cpu seconds": time.process_time() - start}
    text = json.dumps(json.loads(json.dumps(results), parse_float=lambda number: round(float(number), 4)), indent=1)
    (ROOT / f"eval/results/tracing{'-validation' * args.validation}.json").write_text(text + "\n")
    print(text)


if __name__ == "__main__":
    main()
