"""`mwpgen eval`: score a training run or a file of predictions."""

import argparse
import json
from pathlib import Path

from mwpgen.cli.streams import say
from mwpgen.cli.train import add_overrides
from mwpgen.errors import InputError
from mwpgen.extras import require_extra
from mwpgen.training.config import Config, load_config

MAX_BEST_OF = 256

EPILOG = """examples:
  mwpgen eval runs/mawps
  mwpgen eval runs/mawps --best-of 16 --format json
  mwpgen eval predictions.jsonl --config configs/mawps.toml

A file's rows have prediction and equation, and may have reference and keywords.
The first evaluation under a config trains its judge. The metrics are defined in docs/reference/training.md."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument("target", type=Path, metavar="RUN_OR_FILE", help="a run folder, or a JSONL, CSV or Excel file")
    parser.add_argument(
        "--config", type=Path, help="for a file: the config or run that gives the training set and judge"
    )
    parser.add_argument("--best-of", type=int, default=1, metavar="N", help="keep the best of N samples, by mwp2eq")
    parser.add_argument("--limit", type=int, metavar="N", help="score only the first N problems")
    parser.add_argument("--seed", type=int, default=1, help="the seed for sampling (default: 1)")
    parser.add_argument("--no-judge", action="store_true", help="leave out ACC-eq, and so train no judge")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    add_overrides(parser)


def run(args: argparse.Namespace) -> int:
    require_extra("eval")
    _check(args)

    from mwpgen.evaluation.meteor import find_jar
    from mwpgen.evaluation.predictions import read_predictions, write_predictions
    from mwpgen.evaluation.report import MODEL, baselines, build_report

    jar, is_run = find_jar(), args.target.is_dir()
    if not is_run:
        rows, problems = read_predictions(args.target)
        rows, problems = rows[: args.limit], problems[: args.limit]
    settings: dict[str, object] = {"mwpgen": _version()}
    evaluator = None
    if source := args.target if is_run else args.config:
        config = _config(source, args.set)
        from mwpgen.evaluation.evaluator import Evaluator

        evaluator, data = Evaluator(config), config.data
        settings |= {"data": Path(data.source).name, "train": evaluator.splits.fingerprint()}
        settings |= {"test": Path(data.test).name} if data.test else {"fold": f"{data.folds}-{data.fold}"}
    else:
        say("ACC-eq, novelty and the retrieval baseline need a training set: add --config.")
    if evaluator and is_run:
        problems = evaluator.splits.test[: args.limit]
        say(f"Writing {len(problems) * args.best_of} stories ...")
        rows = evaluator.predict(problems, args.best_of, args.seed)
        saved = args.target / ("predictions.jsonl" if args.best_of == 1 else f"best-of-{args.best_of}.jsonl")
        write_predictions(saved, rows)
        say(f"Saved them in {saved}.")
        settings |= evaluator.sampling_settings(args.best_of) | {"seed": args.seed}

    train = evaluator.training_set if evaluator else None
    systems = {MODEL: rows, **baselines(rows, problems, train)}
    if evaluator and not args.no_judge:
        systems = evaluator.judged(systems)
        settings["judge"] = evaluator.judge_hash()
    report = build_report(systems, train, jar, settings)
    print(json.dumps(report.as_dict(), indent=2) if args.format == "json" else report.as_table())
    return 0


def _check(args: argparse.Namespace) -> None:
    if not args.target.exists():
        raise InputError(f"{args.target} does not exist. Name a run folder or a file of predictions.")
    if not 1 <= args.best_of <= MAX_BEST_OF:
        raise InputError(f"--best-of must be from 1 to {MAX_BEST_OF}.")
    if args.limit is not None and args.limit < 1:
        raise InputError("--limit must be at least 1.")
    if not 0 <= args.seed < 2**63:
        raise InputError("--seed must be from 0 to 2^63 - 1.")
    if args.target.is_dir() and args.config:
        raise InputError("A run has its own config. Leave out --config, and change settings with --set.")
    if not args.target.is_dir() and args.best_of > 1:
        raise InputError("--best-of needs a run folder: a file has one story a problem.")
    if not args.target.is_dir() and args.set and not args.config:
        raise InputError("--set changes a config. Name one with --config.")


def _config(source: Path, overrides: list[str]) -> Config:
    from mwpgen.training.record import config_of

    return config_of(source, overrides) if source.is_dir() else load_config(source, overrides)


def _version() -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version("mwpgen")
    except PackageNotFoundError:  # run from a source tree
        return "source"
