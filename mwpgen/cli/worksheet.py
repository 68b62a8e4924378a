"""`mwpgen worksheet`: a class set from a roster, or a change to a set that was saved."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from mwpgen import classroom
from mwpgen.classroom.saving import set_path
from mwpgen.classroom.worksheet import Worksheet, check_layout
from mwpgen.cli.printing import Progress, add_print_arguments, as_text, describe_files, next_step, quoted, say
from mwpgen.errors import InputError
from mwpgen.export import FORMATS, choose_format, export
from mwpgen.export.content import check_count
from mwpgen.export.formats import PRINTERS
from mwpgen.export.saving import check_place
from mwpgen.files import write_atomically

DEFAULT_COUNT = 5
MAKING = ("equation", "standard", "topic", "n", "situation", "currency", "units", "choices")
HANDOUTS = (".json", ".pdf", ".docx", ".zip", ".xml", ".gift", ".jsonl")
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
    format = _format(args)
    if source and (is_changed or source.suffix.lower() in HANDOUTS):
        return _reopen(args, source, format)
    if is_changed:
        raise InputError("Name the worksheet to change, as in: mwpgen worksheet sheet.pdf --replace 7")
    return _make(args, source, format)


def _format(args: argparse.Namespace) -> str:
    """An export's format, "text", or "set" for the saved set alone."""
    output: Path | None = args.output
    if output is None:
        if args.format not in (None, "text", "jsonl"):
            raise InputError(f"{args.format} is written to a file. Add -o class{FORMATS[args.format].suffix}.")
        return args.format or "text"
    check_place(output)
    if output.suffix.lower() == ".json":
        if args.format:
            raise InputError(f"A .json file holds the saved set. For {args.format}, give -o another ending.")
        return "set"
    is_text = args.format == "text" or (args.format is None and output.suffix.lower() == ".txt")
    if is_text and output.suffix.lower() in (*HANDOUTS, ".csv", ".xlsx", ".yaml", ".yml"):
        raise InputError(f"A text listing cannot be a {output.suffix} file. Use .txt.")
    return "text" if is_text else choose_format(output, args.format)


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
    paths = _write(worksheet, args.output, format)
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


def _reopen(args: argparse.Namespace, source: Path, format: str) -> int:
    from mwpgen.export.swapping import find_draw

    if find_draw(source):
        raise InputError(f"{source} holds a family's variants. Run: mwpgen export {quoted(source)} --replace N")
    worksheet = classroom.load_worksheet(source)
    for name in MAKING:
        if getattr(args, name) is not None and not (name == "equation" and args.edit):
            raise InputError(f"{'-n' if name == 'n' else '--' + name} is for a new set, and {source} is a saved one.")
    worksheet = replace(worksheet, title=args.title or worksheet.title, paper=args.paper or worksheet.paper)
    check_layout(worksheet.title, worksheet.paper, worksheet.choices)
    if args.replace or args.edit:
        changed, report = _edit(args, worksheet) if args.edit else _replace(args, worksheet)
        if changed is None:
            say(report)
            return 1
        worksheet = changed
    elif args.output is None and not (args.title or args.paper):
        _write(worksheet, None, format)
        return 0
    is_elsewhere = args.output and format != "text"
    paths = [] if is_elsewhere else classroom.save_worksheet(worksheet, set_path(source), on_note=say)
    if args.output or args.format:
        paths += _write(worksheet, args.output, format)
    elif args.replace or args.edit:
        sys.stdout.write(report)
        sys.stdout.flush()
    say(f"Wrote {describe_files(paths)}.")
    return 0


def _replace(args: argparse.Namespace, worksheet: Worksheet) -> tuple[Worksheet | None, str]:
    sheets = range(len(worksheet.sheets)) if args.pupil == "all" else [worksheet.find_sheet(args.pupil)]
    places = [(sheet, number) for sheet in sheets for number in dict.fromkeys(args.replace)]
    try:
        changed = classroom.replace_problems(
            worksheet, places, seed=args.seed, themes=args.themes, model=args.model, on_progress=Progress(len(places))
        )
    except classroom.NoReplacement as error:
        return None, f"{error} Nothing was changed."
    for note in changed.notes:
        if note not in worksheet.notes:
            say(note)
    return changed, "".join(_shown(changed, *place) for place in places)


def _edit(args: argparse.Namespace, worksheet: Worksheet) -> tuple[Worksheet | None, str]:
    number, text = args.edit
    if not (number.isdecimal() and len(number) < 9):
        raise InputError('--edit takes the number of a problem and then its text: --edit 3 "Ana has ..."')
    sheet = worksheet.find_sheet(args.pupil)
    edit = classroom.edit_problem(worksheet, sheet, int(number), text, args.equation)
    if edit.worksheet is None:
        advice = f'\nIf that is what you mean, add: --equation "{edit.suggestion}"' if edit.suggestion else ""
        return None, f"Not changed ({edit.check.verdict}). {edit.reason}{advice}"
    say(edit.reason)
    return edit.worksheet, _shown(edit.worksheet, sheet, int(number))


def _shown(worksheet: Worksheet, sheet: int, number: int) -> str:
    problem = worksheet.problem(sheet, number)
    whose = f"{worksheet.labels[sheet]}, problem" if worksheet.labels else "Problem"
    return f"{whose} {number}: {problem.text}\n  Answer: {problem.key}\n"


def _write(worksheet: Worksheet, output: Path | None, format: str) -> list[Path]:
    if output and format != "text":
        paths = classroom.save_worksheet(worksheet, output, None if format == "set" else format, on_note=say)
        if step := next_step(format, drawn=len(worksheet.sheets) > 1, named=bool(worksheet.labels)):
            say(step)
        return paths
    headings = [f"{label}\n{'-' * len(label)}\n" for label in worksheet.labels] or [""]
    listing = "\n".join(head + as_text(sheet.problems) for head, sheet in zip(headings, worksheet.sheets, strict=True))
    if output:
        write_atomically(output, listing)
        return [output]
    sys.stdout.write(export(worksheet.document(), "jsonl").decode() if format == "jsonl" else listing)
    sys.stdout.flush()
    return []
