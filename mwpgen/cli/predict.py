"""`mwpgen predict`: learn difficulty and time from calibrated items, say how well, and predict for new items."""

import argparse
import json
from dataclasses import asdict, astuple
from pathlib import Path

from mwpgen.cli.columns import aligned, printable
from mwpgen.cli.streams import say
from mwpgen.errors import InputError
from mwpgen.measurement.prediction import Interval, Prediction, Validation, fit_predictor, read_items
from mwpgen.tables import read_table, write_csv

HEADER = ("item", "b", "b_low", "b_high", "seconds", "seconds_low", "seconds_high", "unlike")
EPILOG = """examples:
  mwpgen predict calibration/                  how well could it predict?
  mwpgen predict calibration/ new.jsonl
  mwpgen predict items.csv new.csv -o predicted.csv

Calibrated items need the columns text, and b or seconds; family and equation help.
No predictor is built in: it is fitted to your items on each run. It has not yet been
validated on word problems with real pupils, so go by the errors that it reports."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument("calibrated", type=Path, help="a folder from mwpgen calibrate, or a table of items")
    parser.add_argument("new", type=Path, nargs="?", help="items to predict for: a table, or JSON Lines")
    parser.add_argument(
        "--feature", action="append", default=[], metavar="COLUMN", help="also learn from this column of numbers"
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the predictions to a CSV file")


def run(args: argparse.Namespace) -> int:
    if args.output and not args.new:
        raise InputError("-o writes predictions, so name a file of new items too.")
    sources = (args.calibrated, args.calibrated / "items.csv", args.new)
    if args.output and (args.output.suffix.lower() != ".csv" or args.output.resolve() in map(Path.resolve, sources)):
        raise InputError(f"Cannot write the predictions to {args.output}. Name a .csv file that is not an input.")
    if args.output and args.output.is_file() and not _holds_predictions(args.output):
        raise InputError(f"{args.output} is not from an earlier run, and would be replaced. Name another file.")
    known, notes = read_items(args.calibrated, args.feature)
    new, more = read_items(args.new, args.feature, new=True) if args.new else ([], [])
    predictor = fit_predictor(known)
    predictions = predictor.predict(new)
    notes += [*more, *predictor.notes]
    if unlike := sum(bool(each.unlike) for each in predictions):
        notes.append(f"New items unlike the calibrated ones, whose intervals may not hold: {unlike:,} of {len(new):,}.")
    if args.output:
        write_csv(args.output, HEADER, map(_row, predictions))
        notes.append(f"The predictions are in {args.output}.")
    if args.format == "json":
        parts = {"validation": map(asdict, predictor.validations), "predictions": map(asdict, predictions)}
        print(json.dumps({"format": 1, **{name: list(part) for name, part in parts.items()}}, indent=2))
    else:
        tables = [_predictions(predictions)] if predictions and not args.output else []
        print(*map(_validation, predictor.validations), *tables, sep="\n\n")
    for note in notes:
        say(printable(note))
    return 0


def _holds_predictions(path: Path) -> bool:
    try:
        return read_table(path, HEADER).header == HEADER
    except InputError:
        return False


def _validation(result: Validation) -> str:
    rows = [
        (f"  {each.method}", f"{each.rmse:.3f}", f"{each.gain:.0%}", f"({each.low:.0%} to {each.high:.0%})")
        for each in result.errors
    ]
    table = aligned([("", "RMSE", "gain", "95% interval"), (*rows[0][:2], "", ""), *rows[1:]], "<>><")
    if result.used == "mean":
        verdict = "The features do no better than the mean, so the mean is predicted."
    else:
        verdict = f"The features {'beat' if result.errors[-1].low > 0 else 'may or may not beat'} the mean."
    return (
        f"{result.target.capitalize()}: {result.items:,} items, in {result.families:,} families that were held out "
        f"in turn\n{table}\n{verdict} The 90% intervals held {result.coverage:.0%} of the held-out items."
    )


def _predictions(predictions: list[Prediction]) -> str:
    def shown(value: Interval | None, places: int) -> str:
        return "" if value is None else "{:.{p}f} ({:.{p}f} to {:.{p}f})".format(*astuple(value), p=places)

    rows = [(each.id, shown(each.difficulty, 2), shown(each.seconds, 1), _unlike(each)) for each in predictions]
    titles = ("item", "difficulty (90%)", "seconds (90%)", "unlike the calibrated items in")
    return aligned([[title * any(row[at] for row in rows) for at, title in enumerate(titles)], *rows], "<>><")


def _unlike(prediction: Prediction) -> str:
    return "; ".join(prediction.unlike[:3]) + "; ..." * (len(prediction.unlike) > 3)


def _row(prediction: Prediction) -> list[object]:
    parts = (prediction.difficulty, prediction.seconds)
    numbers = [[round(number, 3) for number in astuple(part)] if part else [None] * 3 for part in parts]
    return [prediction.id, *numbers[0], *numbers[1], "; ".join(prediction.unlike)]
