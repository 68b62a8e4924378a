"""Scoring the gathered stories, as the tables of docs/figures/paper.md."""

import argparse
import gzip
import json

from eval.paper.plan import BRANCHES, BUNDLE, FAMILIES
from mwpgen.errors import InputError
from mwpgen.files import write_atomically

# The paper's BLEU-4, METEOR, ROUGE-L and ACC-eq for the nearest of its rows.
PAPER = {
    "mawps/plain": ".504 / .391 / .664 / .512",
    "mawps/selector": ".491 / - / - / .500",
    "mawps/eq": ".522 / - / - / .527",
    "mawps/full": ".596 / .427 / .715 / .557",
    "mawps/softmax": ".308 / - / - / .555",
    "mawps/nouns": ".504 / - / - / .512",
    "mawps/real problems": "- / - / - / .755",
    "math23k/full": ".282 / .297 / .512 / .477",
    "math23k/real problems": "- / - / - / .672",
    "arithmetic/full": ".338 / .322 / .567 / .453",
    "arithmetic/real problems": "- / - / - / .769",
}


def report(args: argparse.Namespace) -> None:
    from mwpgen.evaluation.meteor import find_jar
    from mwpgen.evaluation.predictions import Prediction
    from mwpgen.evaluation.report import METRICS, MODEL, build_report
    from mwpgen.evaluation.variety import TrainingSet
    from mwpgen.training.config import from_table
    from mwpgen.training.splits import load_splits

    if not (args.results / BUNDLE).is_file():
        raise InputError(f"{args.results / BUNDLE} is missing. Run the experiments, or name its folder with --results.")
    results = json.loads(gzip.decompress((args.results / BUNDLE).read_bytes()))["results"]
    scores = {}
    for family, (title, _, _) in FAMILIES.items():
        found = {part: results[name] for part in BRANCHES if (name := f"{family}/{part}") in results}
        if not found or family not in args.only:
            continue
        systems: dict[str, list[Prediction]] = {}
        for wanted in (True, False):  # the branches first, then what the full model is shown beside
            for part, result in found.items():
                for name, rows in result["systems"].items():
                    if (name == MODEL) == wanted:
                        systems[part if wanted else name] = [Prediction(**row) for row in rows]
        first = next(iter(found.values()))
        splits = load_splits(from_table(first["config"]).data)
        scored = build_report(systems, TrainingSet(splits.train), find_jar(), {"device": first["device"]})
        scores[family] = scored.as_dict()
        print(f"### {title}\n\n| | Keywords | {' | '.join(METRICS)} | Paper |\n{'|---' * (len(METRICS) + 3)}|")
        for name, row in scored.scores.items():
            cells = [f"{s.value:.3f} ±{(s.high - s.low) / 2:.3f}" if (s := row.get(m)) else "" for m in METRICS]
            keywords = sum(len(one.keywords) for one in systems[name]) / len(systems[name])
            label = BRANCHES[name][0] if name in BRANCHES else name
            print(f"| {label} | {keywords:.1f} | {' | '.join(cells)} | {PAPER.get(f'{family}/{name}', '')} |")
        print(f"\n{first['splits']}\n\n`{scored.signature}`\n")
        trainings = {part: stages for result in found.values() for part, stages in result["training"].items()}
        for part, stages in trainings.items():
            for stage in stages:
                if stage["steps"] < stage["planned_steps"]:
                    print(f"The time limit cut {part} to {stage['steps']} of {stage['planned_steps']} steps.\n")
    write_atomically(args.results / "paper-scores.json", json.dumps(scores, indent=1))
