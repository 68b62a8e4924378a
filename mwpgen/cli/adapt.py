"""`mwpgen adapt`: give, train and evaluate adaptive tests."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from mwpgen.cli.adapt_live import give_test
from mwpgen.cli.columns import aligned
from mwpgen.cli.printing import quoted
from mwpgen.cli.response_options import add_response_arguments, load_responses
from mwpgen.cli.streams import say
from mwpgen.errors import InputError
from mwpgen.extras import INSTALL_EXTRA
from mwpgen.measurement.adaptive import (
    Score,
    compare_selectors,
    measure_exposure,
    save_test,
    train_test,
)
from mwpgen.measurement.adaptive.studies import BASELINE, CLASSICAL, LEARNED, can_train
from mwpgen.measurement.adaptive.trained import check_target

EPILOG = """examples:
  mwpgen adapt run unit/*.yaml --pupil Ana --log log.csv             (random items, to gather answers)
  mwpgen calibrate log.csv -o results
  mwpgen adapt run unit/*.yaml --calibration results --pupil Ben --log log.csv --precision 0.5
  mwpgen adapt evaluate responses.csv
  mwpgen adapt train responses.csv -o test.safetensors
  mwpgen adapt run unit/*.yaml --calibration test.safetensors --pupil Cy --log log.csv
  mwpgen adapt exposure log.csv

exit status: 0 done, 1 a live test ended early, 2 bad input"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    steps = parser.add_subparsers(title="steps", metavar="STEP", required=True)
    live = steps.add_parser("run", help="give a pupil a test", epilog=EPILOG, formatter_class=parser.formatter_class)
    train = steps.add_parser("train", help="learn a test from responses, by BOBCAT (needs the train extra)")
    evaluate = steps.add_parser("evaluate", help="compare selectors on held-out pupils")
    exposure = steps.add_parser("exposure", help="report exposure and overlap in tests that were given")
    add = live.add_argument
    add("families", type=Path, nargs="+", metavar="FAMILY", help="family files")
    add("--pupil", required=True, help="the name or id to log")
    add("--calibration", type=Path, metavar="PATH", help="a folder from calibrate, or a file from adapt train")
    add("--log", type=Path, default=Path("adaptive-log.csv"), metavar="CSV", help="default: %(default)s")
    add("--selector", choices=("random", "informative"), help="default: the trained policy, or else informative")
    add("-n", "--length", type=int, metavar="N", help="the most questions (default: 10, or 30 with --precision)")
    add("--precision", type=float, metavar="SE", help="stop once the ability's standard error is this small")
    add("--choices", type=int, default=0, metavar="K", help="multiple choice with K options (default: open answers)")
    add("--seed", type=int, help="makes a pupil's test repeatable")
    add("--restart", action="store_true", help="begin a new test, though the pupil has an unfinished one")
    add = train.add_argument
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="NAME.safetensors")
    add("--model", choices=LEARNED.values(), default="neural", help="the response model (default: neural)")
    add("-n", "--length", type=int, metavar="N", help="the most questions (default: 10, or what the answers allow)")
    add = evaluate.add_argument
    names = (*CLASSICAL, *LEARNED)
    add("--selectors", nargs="+", choices=names, metavar="NAME", help=f"{', '.join(names)} (default: all installed)")
    add("--lengths", type=int, nargs="+", metavar="N", help="default: 1 3 5 10, as far as the answers allow")
    add("--folds", type=int, default=5, metavar="K", help="how many of the five splits to run (default: 5)")
    for step in (train, evaluate):
        step.add_argument("--seed", type=int, default=1)
    for step in (live, train, evaluate):
        step.add_argument(
            "--no-exposure-control", dest="control", action="store_false", help="always ask the best item"
        )
    for step in (live, evaluate, exposure):
        step.add_argument("--format", choices=("text", "jsonl"), default="text")
    for step in (train, evaluate, exposure):
        add_response_arguments(step)
    for step, action in ((live, give_test), (train, _train), (evaluate, _evaluate), (exposure, _exposure)):
        step.set_defaults(step=action)


def run(args: argparse.Namespace) -> int:
    return args.step(args) or 0


class _Bar(tqdm):
    def show(self, done: int, total: int) -> None:
        self.total = total
        self.update(done - self.n)


def _train(args: argparse.Namespace) -> None:
    if args.output.suffix.lower() != ".safetensors" or not args.output.parent.is_dir():
        raise InputError("Give -o a name that ends in .safetensors, in a folder that exists.")
    check_target(args.output)
    responses = load_responses(args)
    with _Bar(desc="Training", disable=None, leave=False) as bar:
        options = {"length": args.length, "exposure_control": args.control, "seed": args.seed}
        test, score = train_test(responses, args.model, on_progress=bar.show, **options)
    save_test(test, args.output)
    print(_scores({f"bobcat-{args.model}": {test.selector.length: score}}))
    say("These figures are for the pupils who chose the checkpoint. `mwpgen adapt evaluate` tests on unseen ones.")
    say(
        f"Wrote {args.output}. Use it with: mwpgen adapt run FAMILY... --calibration {quoted(args.output)} --pupil NAME"
    )


def _evaluate(args: argparse.Namespace) -> None:
    responses, selectors = load_responses(args), args.selectors or [*CLASSICAL, *(LEARNED if can_train() else ())]
    with _Bar(desc="Evaluating", disable=None, leave=False) as bar:
        options = {"lengths": args.lengths, "folds": args.folds, "exposure_control": args.control, "seed": args.seed}
        results = compare_selectors(responses, selectors, on_progress=bar.show, **options)
    if args.format == "text":
        print(_scores(results))
        say(f"Figures are percentages but for chi-square, with 95% intervals. {BASELINE} has no exposure control.")
    for name, scores in results.items() if args.format == "jsonl" else ():
        for length, score in scores.items():
            print(
                json.dumps({"selector": name, "length": length, **score.as_dict(results.get(BASELINE, {}).get(length))})
            )
    if not (args.selectors or can_train()):
        say(f"BOBCAT was left out, as it needs the train extra: {INSTALL_EXTRA}")


def _scores(results: dict[str, dict[int, Score]]) -> str:
    titles = {"accuracy": "Accuracy", "auc": "AUC"} | ({"gain": f"Over {BASELINE}"} if BASELINE in results else {})
    rows = [["Selector", "Questions", *titles.values(), "Overlap", "Top exposure", "Chi-square"]]
    for name, scores in results.items():
        for length, score in scores.items():
            row = score.as_dict(results.get(BASELINE, {}).get(length))
            figures = (
                "-" if row[key] is None else f"{100 * row[key]:.1f} ± {100 * row[f'{key}_margin']:.1f}"
                for key in titles
            )
            exposure = f"{100 * score.overlap:.1f}", f"{100 * score.top_exposure:.1f}", f"{score.chi_square:.2f}"
            rows.append([name, str(length), *figures, *exposure])
    return aligned(rows, "<".ljust(len(rows[0]), ">"))


def _exposure(args: argparse.Namespace) -> None:
    found = measure_exposure(load_responses(args))
    if args.format == "jsonl":
        print(json.dumps(asdict(found), ensure_ascii=False))
        return
    rows = ([name, f"{share:.0%}"] for name, share in found.shares.items())
    print(aligned([["Item model", "Pupils who met it"], *rows], "<>"))
    print(
        f"\nOverlap: on average, two of these {found.pupils:,} pupils share {found.overlap:.0%} of their item models."
    )
