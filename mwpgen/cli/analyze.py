"""`mwpgen analyze`: report on items and item models from pupils' responses."""

import argparse
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mwpgen.cli.calibrate import add_fit_arguments
from mwpgen.cli.columns import printable
from mwpgen.cli.response_options import add_response_arguments, load_responses
from mwpgen.cli.streams import say
from mwpgen.measurement.analysis import Analysis, Limits, analyze, save_analysis
from mwpgen.measurement.analysis.headlines import headlines, nothing_found
from mwpgen.measurement.analysis.results import destination
from mwpgen.measurement.irt import read_bank

MOST_HEADLINES = 10
EPILOG = """examples:
  mwpgen analyze answers.csv --items key.csv -o report.html
  mwpgen analyze responses.csv --items instances.jsonl --people pupils.csv --group gender
  mwpgen analyze form-A.csv form-B.csv --items forms.csv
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
    add(
        "--revise",
        type=Path,
        metavar="PATH",
        help="write the family, mended, to this .yaml file, or each to this folder",
    )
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
    files.check(folder, [*args.responses, *args.items, args.people])
    targets = []
    if args.revise:
        # Families need the checker, which takes long to import.
        from mwpgen.cli.analyze_revision import revision_targets, write_revisions

        targets = revision_targets(args.revise, args.family)
    min_a = Limits.min_a if args.min_a is None else args.min_a * args.scaling
    limits = Limits(min_a, args.b_range[0], args.b_range[1], args.max_c)
    responses, families = load_responses(args, args.group or ()), []
    for path in args.family:
        from mwpgen.items.families import load_family
        from mwpgen.measurement.analysis import join_family

        families.append(load_family(path))
        responses = join_family(responses, families[-1])
    anchors = read_bank(args.anchors) if args.anchors else None
    analysis = analyze(responses, args.model, groups=args.group, anchors=anchors, limits=limits, alpha=args.alpha)
    lines = list(_summary(analysis))
    info = responses.item_info
    unexplained = any(one.verdict == "differ" and one.cause is None for one in analysis.models)
    if unexplained and not args.family and not args.items and "text" in info and any(info.get("family", ())):
        lines.append("Add --family FILE to try the variables and the regrouping as causes.")
    revision, revised = write_revisions(analysis, families, args.family, targets) if targets else (None, [])
    paths = [*save_analysis(analysis, args.output, args.scaling, revision), *revised]
    if revision:
        lines += [f"Revised {change}" for change in revision.changes] + [f"Not revised: {why}" for why in revision.left]
        lines += [f"Nothing was changed, so {args.revise} was not written."] * (not revised)
    for line in lines:
        print(textwrap.fill(printable(line), 100, subsequent_indent="  ", break_on_hyphens=False), flush=True)
    say(*analysis.warnings, f"Wrote {', '.join(map(str, paths))}.")
    return int(analysis.calibration is not None and not analysis.calibration.converged)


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
