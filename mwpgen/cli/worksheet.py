"""`mwpgen worksheet`: a class set from a roster, or a change to a set that was saved."""

import argparse
from pathlib import Path

from mwpgen import classroom
from mwpgen.classroom.saving import SUFFIX
from mwpgen.classroom.worksheet import Worksheet
from mwpgen.cli.printing import Progress, add_print_arguments, describe_files, quoted
from mwpgen.cli.streams import say
from mwpgen.cli.worksheet_changes import MAKING, reopen
from mwpgen.cli.worksheet_output import HANDOUTS, output_format, write_worksheet
from mwpgen.errors import InputError
from mwpgen.export import FORMATS
from mwpgen.export.content import check_count
from mwpgen.export.formats import PRINTERS

DEFAULT_COUNT = 5
EPILOG = """A roster is a CSV or Excel file with the column name and, optionally, interests, pronouns and
level (support, core or challenge). Beside class.pdf go class-key.pdf, class-marking.xlsx and the
saved set, class.set.json.

examples:
  mwpgen worksheet roster.xlsx --standard 2.OA.1 -n 5 -o class.pdf
  mwpgen worksheet class.pdf --pupil Zoë --replace 3
  mwpgen worksheet class.pdf --pupil Zoë --edit 3 "Zoë has 12 shells. ..."
  mwpgen worksheet class.pdf -o class.docx
  mwpgen worksheet --standard 3.OA.3 --topic dinosaurs -n 10 -o sheet.pdf

exit status: 0 done, 1 fewer problems than asked or a change that did not pass, 2 bad input"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument("source", nargs="?", metavar="FILE", help="a roster, or a worksheet that was saved before")
    parser.add_argument("typed", nargs="?", metavar="EQUATION", help="the same as --equation")
    what = parser.add_argument_group("what to write")
    what.add_argument("--standard", metavar="ID", help="a Common Core id; see `mwpgen standards`")
    what.add_argument("--equation", help='in place of a standard, such as "x = a * b - c"; with --edit, the new maths')
    what.add_argument("-n", type=int, help=f"problems for each pupil (default: {DEFAULT_COUNT})")
    what.add_argument("--topic", help="for pupils with no interest listed (default: everyday topics)")
    what.add_argument("--situation", metavar="TYPE", help="the type of story, such as compare")
    what.add_argument("--currency", metavar="CODE", help="USD, GBP, EUR or INR (default: USD)")
    what.add_argument("--units", metavar="SYSTEM", help="metric or us (default: us)")
    what.add_argument("--choices", type=int, metavar="K", help="multiple choice with K options")
    what.add_argument("--seed", type=int, help="the same seed gives the same problems on one machine")
    what.add_argument("--themes", type=Path, metavar="DIR", help="a folder of your own themes")
    what.add_argument("--model", type=Path, metavar="DIR", help="a folder that `mwpgen train` wrote")
    change = parser.add_argument_group("changing a saved set")
    either = change.add_mutually_exclusive_group()
    either.add_argument("--replace", type=int, nargs="+", action="extend", metavar="N", help="write problem N again")
    either.add_argument("--edit", nargs=2, metavar=("N", "TEXT"), help="give problem N your text, if it passes")
    change.add_argument("--pupil", metavar="NAME", help="whose problem: a name, a sheet's number, or all")
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="such as class.pdf (default: list the problems)"
    )
    formats = f"text, {', '.join(FORMATS)} (default: by the file's suffix)"
    output.add_argument("--format", "--to", type=str.lower, choices=("text", *FORMATS), metavar="FORMAT", help=formats)
    add_print_arguments(output)


def run(args: argparse.Namespace) -> int:
    if args.source and "=" in args.source and not args.typed and not Path(args.source).is_file():
        args.source, args.typed = None, args.source
    if args.typed and args.equation:
        raise InputError("Give the equation once.")
    args.equation = args.typed or args.equation
    source = Path(args.source) if args.source else None
    is_changed = bool(args.replace or args.edit)
    if args.pupil and not is_changed:
        raise InputError("--pupil goes with --replace or --edit.")
    format = output_format(args)
    if source and (is_changed or source.suffix.lower() in HANDOUTS):
        return reopen(args, source, format)
    if is_changed:
        raise InputError("Name the worksheet to change, as in: mwpgen worksheet sheet.pdf --replace 7")
    return _make(args, source, format)


def _make(args: argparse.Namespace, source: Path | None, format: str) -> int:
    roster = classroom.read_roster(source) if source else None
    if source and args.output and args.output.exists() and args.output.samefile(source):
        raise InputError(f"{args.output} is the roster, and would be lost. Give -o another name.")
    options = {name: value for name in MAKING if (value := getattr(args, name)) is not None}
    wanted = options.setdefault("n", DEFAULT_COUNT) * (len(roster.pupils) if roster else 1)
    check_count(wanted, printed=format in PRINTERS)
    options |= {"title": args.title or "", "paper": args.paper or "letter", "themes": args.themes, "model": args.model}
    worksheet = classroom.make_worksheet(
        roster=roster, seed=args.seed, on_note=say, on_progress=Progress(wanted), **options
    )
    count = sum(len(sheet.problems) for sheet in worksheet.sheets)
    if not count:
        say("No story passed the checks. Try letters in place of numbers, a simpler equation or another standard.")
        return 1
    try:
        paths = write_worksheet(worksheet, args.output, format)
    except InputError as error:
        raise InputError(f"{error}{_rescue(worksheet, args.output)}") from None
    made = (
        f"{count} verified problem{'s' * (count != 1)}" if worksheet.complete else f"Only {count} of {wanted} problems"
    )
    made += f" for {len(roster.pupils)} pupil{'s' * (len(roster.pupils) != 1)}" if roster else ""
    say(f"{made}{f', in {describe_files(paths)}' if paths else ''} (seed {worksheet.seed}).")
    if paths and paths[-1].suffix.lower() == ".json":
        whose = " --pupil NAME" if roster else ""
        say(f"To swap one problem and keep the rest: mwpgen worksheet {quoted(args.output)}{whose} --replace NUMBER")
    else:
        say("To print the set, and to keep it so that a problem can be swapped, add: -o class.pdf")
    return 0 if worksheet.complete else 1


def _rescue(worksheet: Worksheet, output: Path | None) -> str:
    """A missing font or a file that is open elsewhere must not cost the set. Returns advice, if it could be saved."""
    if output is None:
        return ""
    kept = output.with_name(f"{output.stem}-{worksheet.seed}{SUFFIX}")
    try:
        classroom.save_worksheet(worksheet, kept)
    except InputError:
        return ""
    return f"\nThe problems are kept. To write them again: mwpgen worksheet {quoted(kept)} -o {quoted(output)}"
