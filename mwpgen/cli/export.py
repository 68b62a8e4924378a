"""`mwpgen export`: families, or problems made earlier, as a quiz or a worksheet."""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from mwpgen.classroom.saving import load_worksheet, save_worksheet, set_path
from mwpgen.cli.printing import add_print_arguments, describe_files, next_step, quoted, say
from mwpgen.cli.records import read_records
from mwpgen.errors import InputError
from mwpgen.export import FORMATS, Document, Quiz, choose_format, save
from mwpgen.export.content import DEFAULT_TITLE, Content, as_quiz, check_title
from mwpgen.export.drawing import draw, title_of
from mwpgen.export.formats import PRINTERS, QUIZZES, TABLES
from mwpgen.export.retakes import canvas_quizzes, used_ids
from mwpgen.items.families import Family, load_family

DEFAULT_COUNT = 10
SAVED = {".json", *(each.suffix for each in FORMATS.values())}
DRAWING_OPTIONS = ("n", "choices", "by_model", "forms", "seed", "retake_of")
EPILOG = """examples:
  mwpgen export family.yaml -n 10 -o sheet.pdf
  mwpgen export family.yaml --to moodle --choices 4 -n 20 -o bank.xml
  mwpgen export unit/*.yaml --to canvas -n 20 -o quiz.zip
  mwpgen export unit/*.yaml --to canvas -n 20 --retake-of quiz.zip -o retake.zip
  mwpgen export sheet.set.json -o sheet.docx

exit status: 0 done, 1 fewer problems than asked, 2 bad input"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="family files; or one saved worksheet (sheet.pdf or sheet.set.json) or .jsonl file",
    )
    output = parser.add_argument_group("output")
    output.add_argument("-o", "--output", type=Path, metavar="FILE", required=True, help="the file to write")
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


def run(args: argparse.Namespace) -> int:
    format = choose_format(args.output, args.to)
    if args.title is not None:
        check_title(args.title)
    is_drawn = not any(path.suffix.lower() in SAVED for path in args.sources)
    content, complete = _drawn(args, format) if is_drawn else (_saved(args, format), True)
    outputs = _outputs(content, args.output, format)
    for path in outputs:
        if path.exists() and any(path.samefile(read) for read in [*args.sources, *(args.retake_of or ())]):
            raise InputError(f"{path} is one of the files being read, and would be lost. Give -o another name.")
    is_set = not is_drawn and args.sources[0].suffix.lower() != ".jsonl"
    if (
        isinstance(content, Document)
        and is_set
        and set_path(args.output).resolve() == set_path(args.sources[0]).resolve()
    ):
        # The set then lists this format, and a later swap writes it again.
        worksheet = replace(load_worksheet(args.sources[0]), title=content.title, paper=content.paper)
        paths = save_worksheet(worksheet, args.output, format, on_note=say)
    else:
        paths = [path for output, part in outputs.items() for path in save(part, output, format, on_note=say)]
    say(f"Wrote {_size(content)} to {describe_files(paths)}.")
    has_variants = any(len(group.problems) > 1 for part in outputs.values() for group in as_quiz(part).groups)
    has_names = isinstance(content, Document) and any(sheet.student for sheet in content.sheets)
    if step := next_step(format, has_variants, has_names):
        say(step)
    if is_drawn and format not in TABLES:
        earlier = " ".join(map(quoted, [*(args.retake_of or ()), *outputs]))
        say(f"This command always gives these variants. For a retake, use another -o and: --retake-of {earlier}")
    return 0 if complete else 1


def _drawn(args: argparse.Namespace, format: str) -> tuple[Content, bool]:
    families = [load_family(path) for path in args.sources]
    drawn = draw(
        families,
        DEFAULT_COUNT if args.n is None else args.n,
        seed=1 if args.seed is None else args.seed,
        choices=args.choices or 0,
        # Canvas gives full marks to any typed answer that has feedback.
        feedback=format in QUIZZES and format != "canvas",
        by_model=bool(args.by_model),
        forms=1 if args.forms is None else args.forms,
        exclude=used_ids(args.retake_of or (), families),
        skip=_given_before(args, families) if format == "canvas" and args.seed is None else (),
    )
    for note in drawn.notes:
        say(note)
    title = title_of(families[0]) if len(families) == 1 else DEFAULT_TITLE
    title = args.title or title
    if args.retake_of and not args.title:
        title += " (retake)" if len(args.retake_of) == 1 else f" (retake {len(args.retake_of)})"
    if format in PRINTERS or len(drawn.sheets) > 1:
        return Document(title, drawn.sheets, args.paper or "letter"), drawn.complete
    return Quiz(title, drawn.groups, typed=not args.choices), drawn.complete


def _given_before(args: argparse.Namespace, families: list[Family]) -> set[str]:
    """The variants of the folder's other Canvas quizzes. Those of the quiz being replaced stay, so its ids do."""
    quizzes = canvas_quizzes(args.output.parent, families)
    own = re.compile(re.escape(args.output.stem) + "-[A-Z]" * ((args.forms or 1) > 1))
    kept = {id for path, ids in quizzes.items() if own.fullmatch(path.stem) for id in ids}
    named = {path.resolve() for path in args.retake_of or ()}
    others = {path: ids - kept for path, ids in quizzes.items() if ids - kept and path.resolve() not in named}
    if others:
        say(f"The variants in {describe_files(list(others))} are left out. To allow them, add --seed 1.")
    return {id for ids in others.values() for id in ids}


def _saved(args: argparse.Namespace, format: str) -> Content:
    source, *others = args.sources
    if others:
        raise InputError("A saved set or a .jsonl file is exported on its own. Name just that file.")
    for name in DRAWING_OPTIONS:
        if getattr(args, name) is not None:
            flag = "-n" if name == "n" else f"--{name.replace('_', '-')}"
            raise InputError(f"{flag} is for families. The problems in {source} are exported as they are.")
    if source.suffix.lower() != ".jsonl":
        document = load_worksheet(source).document()
        return replace(document, title=args.title or document.title, paper=args.paper or document.paper)
    groups, sheets = read_records(source)
    title = args.title or DEFAULT_TITLE
    is_quiz = format in QUIZZES and not any(sheet.student for sheet in sheets)
    return Quiz(title, groups) if is_quiz else Document(title, sheets, args.paper or "letter")


def _outputs(content: Content, path: Path, format: str) -> dict[Path, Content]:
    """A quiz file holds one form, so several forms go to NAME-A, NAME-B and so on."""
    if format not in QUIZZES or isinstance(content, Quiz) or not all(sheet.label for sheet in content.sheets):
        return {path: content}
    return {
        path.with_stem(f"{path.stem}-{sheet.label[-1]}"): Document(f"{content.title}, {sheet.label}", [sheet])
        for sheet in content.sheets
    }


def _size(content: Content) -> str:
    def counted(number: int, noun: str) -> str:
        return f"{number:,} {noun}{'s' * (number != 1)}"

    parts = (
        counted(len(content.groups), "group") if isinstance(content, Quiz) else counted(len(content.sheets), "sheet")
    )
    return f"{counted(len(content.problems), 'problem')} ({parts})"
