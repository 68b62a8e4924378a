"""`mwpgen worksheet` on a set that was saved before."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from mwpgen import classroom
from mwpgen.classroom.rechecking import rewording_notes
from mwpgen.classroom.saving import set_path
from mwpgen.classroom.worksheet import Worksheet, check_layout
from mwpgen.cli.printing import Progress, describe_files, quoted
from mwpgen.cli.streams import say
from mwpgen.cli.worksheet_output import write_worksheet
from mwpgen.errors import InputError

# The options that only a new set takes.
MAKING = ("equation", "standard", "topic", "n", "situation", "currency", "units", "choices")


def reopen(args: argparse.Namespace, source: Path, format: str) -> int:
    """Change a saved set, list it, or write it in another format."""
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
    for note in rewording_notes(worksheet):
        say(note)
    if not (args.replace or args.edit or args.output or args.title or args.paper):
        write_worksheet(worksheet, None, format)
        return 0
    is_elsewhere = args.output and format != "text"
    paths = [] if is_elsewhere else classroom.save_worksheet(worksheet, set_path(source), on_note=say)
    if args.output or args.format:
        paths += write_worksheet(worksheet, args.output, format)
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
