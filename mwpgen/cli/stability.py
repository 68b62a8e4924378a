"""`mwpgen stability`: fit the noise-stability model to one design, or to both and compare them."""

import argparse
import json
import math
import time
from pathlib import Path

from mwpgen.cli.columns import aligned, printable
from mwpgen.cli.streams import say
from mwpgen.errors import InputError
from mwpgen.measurement.stability import Difference, Estimate, StabilityFit, fit_stability, judge_stability, read_scores
from mwpgen.measurement.stability.fitting import MAX_DRAWS
from mwpgen.measurement.stability.reading import HEADERS
from mwpgen.measurement.stability.verdict import NEAR_ONE

PATIENT_SECONDS = 5
ROLES = {
    "person": "who answered",
    "score": "a sum, a count or a time",
    "level": "the radical level, if there are several",
    "instance": "which instance, if people share them",
    "family": "groups of instances that are meant to differ",
}
MEANINGS = {
    "RCon": "the share of a level's true variance that the reference level explains",
    "L2Con": "true variance / (true + instances): near 1 if the instance drawn does not matter",
    "L1Con": "true variance / (true + instances + error): the reliability of one score",
    "mu": "the mean score",
    "var(T)": "the variance of people's true scores at the reference level",
    "lambda": "how much a level's true score rises with the reference level's",
    "var(R)": "the true variance that is a level's own",
    "cor(R)": "the correlation of two levels' own parts",
    "var(F)": "the variance between families",
    "var(I)": "the variance between instances",
    "var(E)": "the variance of error",
}
EPILOG = """examples:
  mwpgen stability scores.csv
  mwpgen stability log.csv --score seconds --log
  mwpgen stability same-instances.csv own-instances.csv

The table has a row for each score, or a row for each person and a column for each instance.
If people share instances, the design is cross-classified; if everyone has their own, it is
two-level. Give a file of each to compare them.

exit status: 0 done, 1 the chains did not converge, 2 bad input"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument("scores", type=Path, help="a CSV or Excel table of scores")
    parser.add_argument("other", type=Path, nargs="?", help="scores from the other design, of different people")
    for role, meaning in ROLES.items():
        parser.add_argument(f"--{role}", metavar="COLUMN", help=f"{meaning} (default: {', '.join(HEADERS[role])})")
    parser.add_argument("--missing", type=_codes, metavar="CODES", help="codes for a gap, such as 99,-1; or none")
    parser.add_argument("--about", default="", metavar="NAMES", help="columns of a wide table that hold no scores")
    parser.add_argument(
        "--own", type=Path, metavar="FILE", help="a second file, in which everyone had their own instances"
    )
    parser.add_argument("--log", action="store_true", help="analyse the logarithm of the scores, as suits times")
    parser.add_argument("--reference", metavar="LEVEL", help="the reference level (default: the lowest or the first)")
    parser.add_argument("--threshold", type=float, default=NEAR_ONE, help="the least stable L2Con (default: 0.9)")
    parser.add_argument("--max-draws", type=int, default=MAX_DRAWS, metavar="N", help="a chain (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    columns = {role: getattr(args, role) for role in ROLES if getattr(args, role) is not None}
    paths: list[Path] = [args.scores, *filter(None, [args.other, args.own])]
    if len(paths) > 2:
        raise InputError("Give at most two files, one of each design.")
    fits: list[StabilityFit] = []
    about = [name for name in args.about.split(",") if name.strip()]
    started = time.monotonic()

    def report(draws: int) -> None:
        if time.monotonic() - started > PATIENT_SECONDS:
            say(f"Not settled after {draws:,} draws. Sampling goes on to {args.max_draws:,} at most.")

    for path in paths:
        roles = columns | {"instance": ""} if path is args.own else columns
        scores, notes = read_scores(path, columns=roles, log=args.log, missing=args.missing, about=about)
        say(*map(printable, notes))
        reference = fits[0].levels[0] if fits else args.reference
        try:
            fits.append(
                fit_stability(scores, reference=reference, seed=args.seed, max_draws=args.max_draws, on_progress=report)
            )
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    verdict = judge_stability(*fits, threshold=args.threshold)
    if args.format == "json":
        print(json.dumps({"format": 1, **verdict.as_dict(), "fits": [fit.as_dict() for fit in fits]}, indent=2))
    else:
        parts = [_report(path, fit) for path, fit in zip(paths, fits, strict=True)]
        if verdict.differences:
            parts.append(_comparison(verdict.differences))
        shown = {estimate.name for fit in fits for estimate in fit.estimates}
        parts.append(aligned([(name, meaning) for name, meaning in MEANINGS.items() if name in shown], "<<"))
        print(*parts, printable(f"Verdict: {verdict.verdict}. {verdict.reason}"), sep="\n\n")
    if all(fit.converged for fit in fits):
        return 0
    say("The chains did not converge. Raise --max-draws, or gather more scores from each person.")
    return 1


def _codes(text: str) -> list[float]:
    try:
        return [] if text.lower() == "none" else [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"give numbers, such as 99,-1, or none, and not {text!r}") from None


def _report(path: Path, fit: StabilityFit) -> str:
    title = f"{path}: {fit.design} design, {fit.people:,} people, {fit.scores:,} scores"
    title += printable(f", reference level {fit.levels[0]}") * (len(fit.levels) > 1)
    rows = [(*_cells(each), f"{each.r_hat:.2f}", f"{each.effective_draws:,}") for each in fit.estimates]
    checks = [
        (f"  {check.name}", f"p = {check.p:.2f}", "ok" if check.passed else f"MISFIT: {check.meaning}")
        for check in fit.checks
    ]
    return (
        f"{title}\n\n{aligned([('', 'level', 'median', '2.5%', '97.5%', 'R-hat', 'draws'), *rows], '<<>>>>>')}\n\n"
        f"Three chains of {fit.sweeps:,} sweeps {'converged' if fit.converged else 'DID NOT converge'}. "
        f"Fit checks:\n{aligned(checks, '<<<')}"
    )


def _comparison(differences: tuple[Difference, ...]) -> str:
    rows = [(*_cells(each), "DIFFERS" * each.differs) for each in differences]
    table = aligned([("", "level", "median", "from", "to", ""), *rows], "<<>>><")
    return f"Cross-classified minus two-level, with intervals that hold together at 95%:\n\n{table}"


def _cells(value: Estimate | Difference) -> tuple[str, ...]:
    """Three decimals, or as many as the scores' unit calls for."""
    size = max(abs(value.low), abs(value.high), 1e-12)
    places = 0 if size >= 1000 else max(3, 1 - math.floor(math.log10(size)))
    return value.name, value.level, *(f"{number:.{places}f}" for number in (value.median, value.low, value.high))
