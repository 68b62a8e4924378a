"""Measure the shipped model.

run    draw the problems to be judged (eval/quality/problems.jsonl and docs/gallery.md), then measure
       verified shares, requests met and variety (eval/results/quality.json)
sheet  print the problems without their keys or writers, for a judge
score  count the marks in eval/quality/judgements.jsonl
trials compare the training runs named by --runs (eval/results/trials.json)
"""

import argparse
import json
from pathlib import Path
from typing import Any

from eval.quality import judging, trials, yields
from mwpgen.files import write_atomically
from mwpgen.generation import Generation

ROOT = Path(__file__).parents[2]
FORMAT = 1


def measure_yields(grid: list[Generation], corpus: Path) -> dict[str, Any]:
    results = {
        "ten equations on twelve topics": grid,
        "every standard": yields.every_standard(),
        "held-out themes": yields.held_out_themes(),
        "held-out shapes": yields.held_out_shapes(),
    }
    everything = [result for group in results.values() for result in group]
    return {
        "format": FORMAT,
        "model": everything[0].model,
        "yields": {name: yields.summary(group) for name, group in results.items()},
        "distinct_of_50": yields.variety(),
        "repeats": yields.repeats(everything, corpus),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m eval.quality", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("step", choices=("run", "sheet", "score", "trials"))
    parser.add_argument("--corpus", type=Path, default=Path("runs/corpus/train.jsonl"), help="the training stories")
    parser.add_argument("--runs", type=Path, nargs="+", default=[Path("runs/shipped")], metavar="RUN")
    args = parser.parse_args()
    if args.step == "run":
        if not args.corpus.is_file():
            parser.error(f"There is no {args.corpus}. Compose it with `python -m training.corpus`.")
        grid = yields.grid()
        print(f"Drew {len(judging.draw(grid))} problems to be judged.", flush=True)
        write_atomically(ROOT / "docs" / "gallery.md", judging.gallery())
        report = json.dumps(measure_yields(grid, args.corpus), indent=2) + "\n"
        write_atomically(ROOT / "eval" / "results" / "quality.json", report)
        print(report, end="")
    elif args.step == "trials":
        report = json.dumps({"format": FORMAT, "runs": trials.compare(args.runs)}, indent=2) + "\n"
        write_atomically(ROOT / "eval" / "results" / "trials.json", report)
        print(report, end="")
    elif args.step == "sheet":
        print(judging.blind_sheet(), end="")
    else:
        print(json.dumps(judging.scores(), indent=2))


if __name__ == "__main__":
    main()
