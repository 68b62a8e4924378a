"""Where `mwpgen export` gets its problems: from families, from a saved set or from JSON lines."""

import argparse
import re
from dataclasses import replace

from mwpgen.cli.printing import describe_files
from mwpgen.cli.streams import say
from mwpgen.export import Document, Quiz
from mwpgen.export.content import DEFAULT_TITLE, Content
from mwpgen.export.drawing import draw, title_of
from mwpgen.export.formats import PRINTERS, QUIZZES
from mwpgen.export.retakes import canvas_quizzes, used_ids
from mwpgen.items.families import Family, load_family

DEFAULT_COUNT = 10
DRAWING_OPTIONS = ("n", "choices", "by_model", "forms", "seed", "retake_of")


def draw_content(args: argparse.Namespace, format: str) -> tuple[Content, bool, frozenset[str]]:
    """The content, whether it has all the problems that were asked for, and the ids that it had to leave out."""
    families = [load_family(path) for path in args.sources]
    n, forms = DEFAULT_COUNT if args.n is None else args.n, 1 if args.forms is None else args.forms
    spent = frozenset(used_ids(args.retake_of or (), families))
    drawn = draw(
        families,
        n,
        seed=1 if args.seed is None else args.seed,
        choices=args.choices or 0,
        # Canvas gives full marks to any typed answer that has feedback.
        feedback=format in QUIZZES and format != "canvas",
        by_model=bool(args.by_model),
        forms=forms,
        exclude=spent,
        skip=_given_before(args, families) if format == "canvas" and args.seed is None else (),
    )
    for note in drawn.notes:
        say(note)
    title = args.title or (title_of(families[0]) if len(families) == 1 else DEFAULT_TITLE)
    if args.retake_of and not args.title:
        title += " (retake)" if len(args.retake_of) == 1 else f" (retake {len(args.retake_of)})"
    if format in PRINTERS or len(drawn.sheets) > 1:
        return Document(title, drawn.sheets, args.paper or "letter"), drawn.complete, spent
    return Quiz(title, drawn.groups, typed=not args.choices), drawn.complete, spent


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


def laid_out(document: Document, args: argparse.Namespace) -> Document:
    return replace(document, title=args.title or document.title, paper=args.paper or document.paper)


def saved_content(args: argparse.Namespace, format: str) -> tuple[Content, bool]:
    """The content, and whether it has all of the file's problems."""
    from mwpgen.classroom.rechecking import rewording_notes
    from mwpgen.classroom.saving import load_worksheet
    from mwpgen.cli.records import read_records

    source = args.sources[0]
    if source.suffix.lower() != ".jsonl":
        worksheet = load_worksheet(source)
        for note in rewording_notes(worksheet):
            say(note)
        return laid_out(worksheet.document(), args), True
    left_out: dict[str, list[int]] = {}
    groups, sheets = read_records(source, left_out)
    for reason, lines in left_out.items():
        say(f"{source}, line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}: left out until reworded. {reason}")
    title = args.title or DEFAULT_TITLE
    is_quiz = format in QUIZZES and not any(sheet.student for sheet in sheets)
    return Quiz(title, groups) if is_quiz else Document(title, sheets, args.paper or "letter"), not left_out
