"""`mwpgen calibrate`: fit item parameters to pupils' responses."""

import argparse
from pathlib import Path

from mwpgen.cli.response_options import add_response_arguments, load_responses
from mwpgen.cli.streams import say
from mwpgen.measurement.irt import Calibration, calibrate, read_bank, save_calibration
from mwpgen.measurement.irt.columns import SCALINGS
from mwpgen.measurement.irt.folder import CALIBRATION
from mwpgen.measurement.irt.separate import MODELS

EPILOG = """examples:
  mwpgen calibrate responses.csv --model 2pl -o fit
  mwpgen calibrate class-marking.xlsx --model 1pl -o fit
  mwpgen calibrate answers.csv --items key.csv --wrong 8 --model 3pl -o fit
  mwpgen calibrate spring.csv --anchors fit -o spring

A wide file has a row for each pupil and a column for each item. A long file has a row for
each response, with the columns person, item and either correct or answer. Empty is a gap.
Quiz results from Moodle, Canvas, Google Forms and Microsoft Forms are read as they are.

The folder gets items.csv, abilities.csv, fit.json and report.html, and models.csv if the
items have a column named model or family.

exit status: 0 done, 1 the fit did not converge, 2 bad input or too little data"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("calibration"), metavar="FOLDER", help="default: calibration"
    )
    add_fit_arguments(parser, "2pl")
    parser.add_argument(
        "--prior",
        choices=("auto", "always", "never"),
        default="auto",
        help="weak priors; auto: in the 3PL, and on 2PL slopes that need one",
    )
    parser.add_argument(
        "--pool",
        action=argparse.BooleanOptionalAction,
        help="take items' parameters from the family model; default: if instances have few answers",
    )
    parser.add_argument(
        "--guessing", type=float, default=0.0, metavar="C", help="a fixed c for the 1PL or 2PL, such as 0.25"
    )
    add_response_arguments(parser)


def add_fit_arguments(parser: argparse.ArgumentParser, default: str) -> None:
    """The options that `analyze` shares."""
    parser.add_argument("--model", type=str.lower, choices=MODELS, help=f"default: {default}")
    parser.add_argument(
        "--scaling", type=float, choices=SCALINGS, default=1.0, help="1, the logistic metric (default), or 1.7"
    )
    parser.add_argument(
        "--anchors", type=Path, metavar="PATH", help="an earlier calibration, whose items are held fixed"
    )


def run(args: argparse.Namespace) -> int:
    earlier = args.anchors and args.anchors / "items.csv"
    CALIBRATION.check(args.output, [*args.responses, *args.items, args.people, args.anchors, earlier])
    anchors = read_bank(args.anchors) if args.anchors else None
    prior = {"auto": None, "always": True, "never": False}[args.prior]
    calibration = calibrate(
        load_responses(args), args.model or "2pl", anchors=anchors, prior=prior, pool=args.pool, guessing=args.guessing
    )
    paths = save_calibration(calibration, args.output, args.scaling)
    print(*_summary(calibration, args.scaling), sep="\n", flush=True)
    for warning in calibration.warnings:
        say(warning)
    say(f"Wrote {', '.join(path.name for path in paths)} in {args.output}.")
    return 0 if calibration.converged else 1


def _summary(calibration: Calibration, scaling: float) -> list[str]:
    responses = calibration.responses
    lines = [
        f"{calibration.model.upper()} in the {'logistic' if scaling == 1 else scaling} metric: {len(responses):,} "
        f"answers from {(responses.per_person() > 0).sum():,} pupils to {len(responses.items):,} items.",
        f"Log-likelihood {calibration.loglik:.2f}, reliability {calibration.reliability:.2f}, "
        f"{'converged' if calibration.converged else 'NOT converged'}.",
    ]
    if families := calibration.families:
        between, within = (
            f"{one.sd:.2f} ({one.low:.2f} to {one.high:.2f})"
            for one in (families.between["difficulty"], families.within["difficulty"])
        )
        lines.append(f"Item models: {len(families.models):,}. SDs of difficulty in logits, with 95% intervals:")
        lines += [f"  between item models  {between}"] * (len(families.models) > 1)
        lines.append(f"  within one           {within if families.measured.any() else 'not measured'}")
    return lines
