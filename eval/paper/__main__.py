"""Run the experiments of Wang, Lan and Baraniuk (2021) on one fold, and print the table for the docs.

    python -m eval.paper --jobs 16 --minutes 7.5   on a GPU with 80 GB
    python -m eval.paper --cpu                     with the CPU-sized configs, in hours
    python -m eval.paper --report                  score what has been written so far

Run it again to resume. Everything that --report needs is gathered in RESULTS/paper.json.gz as it appears.
"""

import argparse
import sys
from pathlib import Path

from eval.paper.plan import FAMILIES, plan
from eval.paper.report import report
from eval.paper.supervisor import make_tiny_base, supervise
from eval.paper.worker import work
from mwpgen.errors import InputError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--base", default="openai-community/gpt2", help="GPT-2's name or folder")
    parser.add_argument("--jobs", type=int, default=1, help="processes at once")
    parser.add_argument("--minutes", type=float, default=0, help="fit the training into this time, and stop then")
    parser.add_argument("--only", nargs="+", choices=FAMILIES, default=list(FAMILIES), help="data sets to run")
    parser.add_argument("--cpu", action="store_true", help="use the CPU-sized configs, and no GPU")
    parser.add_argument("--smoke", action="store_true", help="tiny models and data, to test the machinery")
    parser.add_argument("--output", type=Path, help="the folder for the runs (default: runs/paper)")
    parser.add_argument("--results", type=Path, help="the folder for the results and logs (default: --output)")
    parser.add_argument("--report", action="store_true", help="score the results and print the tables")
    parser.add_argument("--work", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.jobs < 1 or args.minutes < 0:
        parser.error("--jobs must be at least 1, and --minutes cannot be negative")
    args.output = args.output or Path("runs", "paper" + "-cpu" * args.cpu + "-smoke" * args.smoke)
    args.results = args.results or args.output
    try:
        if args.work:
            work(next(job for job in plan() if job.name == args.work), args)
        elif args.report:
            report(args)
        else:
            args.results.mkdir(parents=True, exist_ok=True)
            if args.smoke and not (args.output / "tiny" / "tokenizer.json").exists():
                make_tiny_base(args)
            return supervise(args)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
