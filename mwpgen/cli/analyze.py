"""`mwpgen analyze`: report on items and item models from pupils' responses."""

import argparse
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mwpgen.cli.calibrate import add_fit_arguments
from mwpgen.cli.response_options import add_response_arguments, load_responses
from mwpgen.errors import InputError
from mwpgen.measurement.analysis import Analysis, Limits, analyze, save_analysis
from mwpgen.measurement.analysis.headlines import headlines, nothing_found
from mwpgen.measurement.analysis.results import destination
from mwpgen.measurement.irt import read_bank

MOST_HEADLINES = 10
EPILOG = """examples:
  mwpgen analyze answers.csv --items key.csv -o report.html
  mwpgen analyze responses.csv --items instances.jsonl --people pupils.csv --group gender
  mwpgen analyze class-marking.xlsx --family family.yaml --revise revised.yaml

The responses are read as for `mwpgen calibrate`. Beside NAME.html goes NAME.json.

exit status: 0 done, whatever was found, 1 the fit did not converge, 2 bad input"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    add, usual = parser.add_argument, Limits()
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("analysis.html"),
        metavar="FILE",
        help="an .html file or a folder; default: analysis.html",
    )
    add_fit_arguments(parser, "3pl for multiple choice, and otherwise 2pl")
    add(
        "--group",
        action="append",
        metavar="COLUMN",
        help="compare these groups of pupils; default: a column named group",
    )
    add(
        "--family",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a family file that the items came from",
    )
    add("--revise", type=Path, metavar="FILE", help="write that family, mended, to this .yaml file")
    add("--alpha", type=float, default=0.05, metavar="RATE", help="the rate of false alarms; default: 0.05")
    add = parser.add_argument_group("limits for the effective yield").add_argument
    add("--min-a", type=float, metavar="A", help=f"in the metric chosen; default: {usual.min_a} logistic")
    add(
        "--b-range",
        type=float,
        nargs=2,
        default=(usual.min_b, usual.max_b),
        metavar=("LOW", "HIGH"),
        help=f"default: {usual.min_b:g} {usual.max_b:g}",
    )
    add("--max-c", type=float, default=usual.max_c, metavar="C", help=f"default: {usual.max_c}")
    add_response_arguments(parser)


def run(args: argparse.Namespace) -> int:
    folder, files = destination(args.output)
    files.check(folder, [args.responses, *args.items, args.people])
    if args.revise:
        _check_revision(args.revise, args.family)
    min_a = Limits.min_a if args.min_a is None else args.min_a * args.scaling
    limits = Limits(min_a, args.b_range[0], args.b_range[1], args.max_c)
    responses, revision = load_responses(args, args.group or ()), None
    if args.family:
        from mwpgen.items.families import load_family, save_family
        from mwpgen.measurement.analysis import join_family, revise_family

        for path in args.family:
            responses = join_family(responses, family := load_family(path))
    anchors = read_bank(args.anchors) if args.anchors else None
    analysis = analyze(responses, args.model, groups=args.group, anchors=anchors, limits=limits, alpha=args.alpha)
    if args.revise:
        revision = revise_family(family, analysis.models)
    paths = save_analysis(analysis, args.output, args.scaling, revision)
    lines = list(_summary(analysis))
    info = responses.item_info
    unexplained = any(one.verdict == "differ" and one.cause is None for one in analysis.models)
    if unexplained and not args.family and not args.items and "text" in info and any(info.get("family", ())):
        lines.append("Add --family FILE to try the variables and the regrouping as causes.")
    if revision:
        lines += [f"Revised {change}" for change in revision.changes] + [f"Not revised: {why}" for why in revision.left]
        if revision.changes:
            save_family(revision.family, args.revise)
            paths.append(args.revise)
        else:
            lines.append(f"Nothing was changed, so {args.revise} was not written.")
    for line in lines:
        line = line.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding)
        printable = "".join(letter if letter.isprintable() else " " for letter in line)
        print(textwrap.fill(printable, 100, subsequent_indent="  ", break_on_hyphens=False), flush=True)
    print(*analysis.warnings, f"Wrote {', '.join(map(str, paths))}.", sep="\n", file=sys.stderr)
    return int(analysis.calibration is not None and not analysis.calibration.converged)


def _check_revision(path: Path, families: list[Path]) -> None:
    if len(families) != 1:
        raise InputError("--revise needs one family file. Name it with --family.")
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"--revise writes a family file, so name a .yaml file, and not {path}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
    if path.exists() and path.resolve() != families[0].resolve():
        raise InputError(f"{path} exists already. Name a new file, or the family's own to revise it in place.")


def _summary(analysis: Analysis) -> Iterator[str]:
    responses, found = analysis.responses, list(headlines(analysis))
    pupils = (responses.per_person() > 0).sum()
    yield f"{len(responses):,} answers from {pupils:,} pupils to {len(responses.items):,} items."
    if counts := Counter(verdict.verdict for verdict in analysis.models):
        yield f"Item models: {counts['alike']} isomorphic, {counts['differ']} not, {counts['undecided']} undecided."
    yield from (f"{one.finding} {one.detail}" for one in found[:MOST_HEADLINES])
    if len(found) > MOST_HEADLINES:
        yield f"The report has {len(found) - MOST_HEADLINES:,} more findings."
    if not found:
        yield nothing_found(analysis)
