"""`mwpgen export`: families, or problems made earlier, as a quiz or a worksheet."""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from mwpgen.cli.export_sources import DEFAULT_COUNT, DRAWING_OPTIONS, draw_content, laid_out, saved_content
from mwpgen.cli.printing import add_print_arguments, describe_files, next_step, quoted
from mwpgen.cli.streams import say
from mwpgen.errors import InputError
from mwpgen.export import FORMATS, Document, Quiz, choose_format, format_for, save
from mwpgen.export.content import Content, as_quiz, check_title
from mwpgen.export.formats import PRINTERS, QUIZZES, TABLES
from mwpgen.export.swapping import SUFFIX, PrintedDraw, find_draw, load_draw, save_draw, swap

SAVED = {".json", *(each.suffix for each in FORMATS.values())}
EPILOG = """examples:
  mwpgen export family.yaml -n 10 -o sheet.pdf
  mwpgen export sheet.pdf --replace 7
  mwpgen export sheet.pdf -o sheet.docx
  mwpgen export family.yaml --to moodle --choices 4 -n 20 -o bank.xml
  mwpgen export unit/*.yaml --to canvas -n 20 -o quiz.zip
  mwpgen export unit/*.yaml --to canvas -n 20 --retake-of quiz.zip -o retake.zip

exit status: 0 done, 1 fewer problems than asked, 2 bad input"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="family files; or one worksheet made earlier (sheet.pdf or sheet.set.json), or a .jsonl file",
    )
    output = parser.add_argument_group("output")
    output.add_argument("-o", "--output", type=Path, metavar="FILE", help="the file to write")
    output.add_argument(
        "--to",
        "--format",
        type=str.lower,
        choices=FORMATS,
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: by the file's suffix)",
    )
    add_print_arguments(output)
    what = parser.add_argument_group("what to draw from families")
    what.add_argument("-n", type=int, help=f"variants from each family (default: {DEFAULT_COUNT})")
    what.add_argument("--choices", type=int, metavar="K", help="multiple choice with K options (default: open answers)")
    what.add_argument(
        "--by-model", action="store_true", default=None, help="a group of n for each item model, not each family"
    )
    what.add_argument("--forms", type=int, metavar="K", help="K parallel forms, each with n problems from each family")
    what.add_argument("--seed", type=int, help="another seed gives another draw, which may overlap (default: 1)")
    what.add_argument(
        "--retake-of", type=Path, nargs="+", action="extend", metavar="FILE", help="repeat no variant of these exports"
    )
    parser.add_argument_group("changing a sheet that was drawn from families").add_argument(
        "--replace", type=int, nargs="+", action="extend", metavar="N", help="swap problem N for another variant"
    )


def run(args: argparse.Namespace) -> int:
    args.sources, args.retake_of = _expanded(args.sources), args.retake_of and _expanded(args.retake_of)
    if args.title is not None:
        check_title(args.title)
    is_drawn = not any(path.suffix.lower() in SAVED for path in args.sources)
    if not is_drawn:
        _require_no_drawing(args)
    if args.replace:
        if is_drawn:
            raise InputError("--replace changes a sheet that is already made: mwpgen export sheet.pdf --replace 7")
        return _replace(args)
    if args.output is None:
        raise InputError("Name the file to write with -o, as in: -o sheet.pdf")
    format = choose_format(args.output, args.to)
    if is_drawn:
        content, complete, spent = draw_content(args, format)
        drawn = PrintedDraw(content, tuple(args.sources), spent) if isinstance(content, Document) else None
    else:
        drawn = _earlier_draw(args.sources[0])
        content, complete = (laid_out(drawn.document, args), True) if drawn else saved_content(args, format)
    outputs = _outputs(content, args.output, format)
    for path in outputs:
        if path.exists() and any(path.samefile(read) for read in [*args.sources, *(args.retake_of or ())]):
            raise InputError(f"{path} is one of the files being read, and would be lost. Give -o another name.")
    paths = _write(outputs, format, drawn, None if is_drawn or drawn else args.sources[0])
    say(f"Wrote {_size(content)} to {describe_files(paths)}.")
    has_variants = any(len(group.problems) > 1 for part in outputs.values() for group in as_quiz(part).groups)
    has_names = isinstance(content, Document) and any(sheet.student for sheet in content.sheets)
    if step := next_step(format, has_variants, has_names):
        say(step)
    if paths[-1].name.endswith(SUFFIX):
        say(f"To swap one problem and keep the rest: mwpgen export {quoted(args.output)} --replace NUMBER")
    if is_drawn and format not in TABLES:
        earlier = " ".join(map(quoted, [*(args.retake_of or ()), *outputs]))
        say(f"This command always gives these variants. For a retake, use another -o and: --retake-of {earlier}")
    return 0 if complete else 1


def _expanded(paths: list[Path]) -> list[Path]:
    """The shells of Windows pass unit/*.yaml on as it is."""
    found = (sorted(path.parent.glob(re.sub(r"\*+", "*", path.name))) if "*" in path.name else [] for path in paths)
    return [each for path, matches in zip(paths, found, strict=True) for each in matches or [path]]


def _require_no_drawing(args: argparse.Namespace) -> None:
    source, *others = args.sources
    if others:
        raise InputError("A saved set or a .jsonl file is exported on its own. Name just that file.")
    for name in DRAWING_OPTIONS:
        if getattr(args, name) is not None:
            flag = "-n" if name == "n" else f"--{name.replace('_', '-')}"
            raise InputError(f"{flag} is for families. The problems in {source} are exported as they are.")


def _earlier_draw(source: Path) -> PrintedDraw | None:
    """A sheet may have a saved set or a draw beside it, or both if its name was used twice."""
    is_only = source.with_name(source.stem + SUFFIX).exists() and not source.with_suffix(".set.json").exists()
    return load_draw(source) if is_only and format_for(source) in PRINTERS else find_draw(source)


def _replace(args: argparse.Namespace) -> int:
    source = args.sources[0]
    if args.output or args.to:
        raise InputError(f"--replace changes {source} itself. Leave out -o and --to.")
    if (old := _earlier_draw(source)) is None:
        if source.suffix.lower() not in (".json", ".jsonl") and not source.with_suffix(".set.json").exists():
            raise InputError(
                f"There is no {source.stem}{SUFFIX} beside {source}, so nothing can be swapped. "
                "Run the command that made it again: the same families and seed give the same problems."
            )
        raise InputError(f"{source} was not drawn from families. Try: mwpgen worksheet {quoted(source)} --replace N")
    new = swap(replace(old, document=laid_out(old.document, args)), args.replace)
    paths = save_draw(new, source, was=old, on_note=say)
    for sheet in new.document.sheets:
        for number in dict.fromkeys(args.replace):
            problem = sheet.problems[number - 1]
            print(f"{f'{sheet.label}, problem' if sheet.label else 'Problem'} {number}: {problem.text}")
            print(f"  Answer: {problem.key}")
    say(f"Wrote {describe_files(paths)}.")
    return 0


def _outputs(content: Content, path: Path, format: str) -> dict[Path, Content]:
    """A quiz file holds one form, so several forms go to NAME-A, NAME-B and so on."""
    if format not in QUIZZES or isinstance(content, Quiz) or not all(sheet.label for sheet in content.sheets):
        return {path: content}
    return {
        path.with_stem(f"{path.stem}-{sheet.label[-1]}"): Document(f"{content.title}, {sheet.label}", [sheet])
        for sheet in content.sheets
    }


def _write(outputs: dict[Path, Content], format: str, drawn: PrintedDraw | None, source: Path | None) -> list[Path]:
    """`source` is a saved set or a .jsonl file."""
    path, content = next(iter(outputs.items()))
    if isinstance(content, Document) and drawn and format in PRINTERS:
        return save_draw(replace(drawn, document=content), path, format, on_note=say)
    if isinstance(content, Document) and source and source.suffix.lower() != ".jsonl":
        from mwpgen.classroom.saving import load_worksheet, save_worksheet, set_path

        if set_path(path).resolve() == set_path(source).resolve():
            # The set then lists this format, and a later swap writes it again.
            worksheet = replace(load_worksheet(source), title=content.title, paper=content.paper)
            return save_worksheet(worksheet, path, format, on_note=say)
    return [each for output, part in outputs.items() for each in save(part, output, format, on_note=say)]


def _size(content: Content) -> str:
    def counted(number: int, noun: str) -> str:
        return f"{number:,} {noun}{'s' * (number != 1)}"

    parts = (
        counted(len(content.groups), "group") if isinstance(content, Quiz) else counted(len(content.sheets), "sheet")
    )
    return f"{counted(len(content.problems), 'problem')} ({parts})"
