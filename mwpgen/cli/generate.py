"""`mwpgen generate`: verified word problems for an equation or a standard."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mwpgen.cli.printing import Progress, add_print_arguments, as_text, describe_files, next_step, numbered, quoted
from mwpgen.cli.streams import say
from mwpgen.curriculum.situations import SITUATIONS
from mwpgen.errors import InputError
from mwpgen.export import FORMATS, choose_format, export, format_for
from mwpgen.export.content import check_count, check_title
from mwpgen.export.formats import PRINTERS
from mwpgen.export.saving import check_place
from mwpgen.files import write_atomically
from mwpgen.generation.api import TEMPERATURE, Generation, generate
from mwpgen.generation.request import MAX_PROBLEMS
from mwpgen.items.problem import Problem
from mwpgen.language.currencies import CURRENCIES

if TYPE_CHECKING:
    from mwpgen.classroom import Worksheet

LISTINGS = ("text", "jsonl")
TO_STDOUT = (*LISTINGS, "csv", "gift", "moodle")
# Plain text under one of these names would not open, and might replace a family or a saved set.
UNWRITTEN = (".doc", ".odt", ".xls", ".ods", ".pptx", ".png", ".json", ".yaml", ".yml")
EPILOG = """examples:
  mwpgen generate "x = a * b - c" --topic dinosaurs -n 10
  mwpgen generate "x = 70 - 27" --topic "ice cream" --situation compare
  mwpgen generate --standard 3.OA.3 --topic soccer --format jsonl -o soccer.jsonl
  mwpgen generate --standard 3.OA.3 --topic dinosaurs -o sheet.pdf

exit status: 0 done, 1 fewer problems than asked, 2 bad input"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    what = parser.add_argument_group("what to write")
    what.add_argument("equation", nargs="?", help='such as "x = a * b - c"; numbers are kept, letters get numbers')
    what.add_argument(
        "--standard", metavar="ID", help="a Common Core id in place of the equation; see `mwpgen standards`"
    )
    what.add_argument("--topic", help="what the stories are about; see `mwpgen topics` (default: a mix)")
    what.add_argument("--keywords", metavar="A,B,C", help="words for the stories to use, in place of a topic")
    what.add_argument("-n", type=int, default=10, help=f"how many problems, up to {MAX_PROBLEMS:,} (default: 10)")
    what.add_argument("--situation", metavar="TYPE", help=f"the type of story: {', '.join(SITUATIONS)}")
    what.add_argument(
        "--currency", default="USD", metavar="CODE", help=f"{', '.join(c.code for c in CURRENCIES)} (default: USD)"
    )
    what.add_argument("--units", metavar="SYSTEM", help="metric or us (default: us)")
    what.add_argument(
        "--themes", type=Path, metavar="DIR", help="a folder of your own themes (default: $MWPGEN_THEMES)"
    )
    what.add_argument("--seed", type=int, help="the same seed gives the same problems on one machine")
    output = parser.add_argument_group("output")
    output.add_argument(
        "--format",
        "--to",
        type=str.lower,
        choices=("text", *FORMATS),
        metavar="FORMAT",
        help=f"text, {', '.join(FORMATS)} (default: by the file's suffix, or text)",
    )
    output.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to a file, such as sheet.pdf")
    output.add_argument(
        "--choices", type=int, default=0, choices=range(2, 7), metavar="K", help="multiple choice with K options"
    )
    add_print_arguments(output)
    research = parser.add_argument_group("research")
    research.add_argument("--raw", action="store_true", help="print every sample with its verdict, rejected ones too")
    research.add_argument("--model", type=Path, metavar="DIR", help="a folder that `mwpgen train` wrote")
    research.add_argument("--temperature", type=float, default=TEMPERATURE, metavar="T", help=f"default: {TEMPERATURE}")
    research.add_argument("--max-samples", type=int, metavar="N", help="the most stories to write (default: 140 + 10n)")


def run(args: argparse.Namespace) -> int:
    output: Path | None = args.output
    format = _format(args)
    options = "standard topic keywords n seed situation currency units themes model temperature max_samples"
    result = generate(
        args.equation,
        **{name: getattr(args, name) for name in options.split()},
        on_note=say,
        on_progress=Progress(args.n),
    )
    if format not in LISTINGS:
        _hand_out(result, args, format)
        return 0 if result.complete else 1
    problems: Sequence[Problem] = result.problems
    if args.choices and problems:
        problems = _worksheet(result, args).document().problems
    if format == "jsonl":
        content = _jsonl(result, problems, args.raw)
    else:
        content = _raw_text(result) if args.raw else as_text(problems)
    if output is None:
        sys.stdout.write(content)
    elif content:
        write_atomically(output, content)
    sys.stdout.flush()
    say(_summary(result, [output] if output and content else []))
    return 0 if result.complete else 1


def _format(args: argparse.Namespace) -> str:
    """The format to write. Whatever would stop it being written is refused now, before the wait."""
    output: Path | None = args.output
    format: str | None = args.format or (format_for(output) if output else None)
    if output is None and format and format not in TO_STDOUT:
        raise InputError(f"{format} is written to a file. Add -o problems{FORMATS[format].suffix}.")
    if output and (format not in (None, "text") or output.suffix.lower() == ".zip"):
        format = choose_format(output, format)
    elif output and (output.suffix.lower() in UNWRITTEN or format_for(output)):
        raise InputError(f"A text listing cannot be a {output.suffix} file. Use .txt, or .pdf, .docx, .xlsx or .jsonl.")
    elif output:
        check_place(output)
    if args.raw and (args.choices or format not in (None, *LISTINGS)):
        raise InputError("--raw lists rejected stories too, so it goes with text or jsonl only, and without --choices.")
    if args.title is not None:
        check_title(args.title)
    check_count(min(args.n, MAX_PROBLEMS), printed=format in PRINTERS)
    return format or "text"


def _worksheet(result: Generation, args: argparse.Namespace) -> "Worksheet":
    from mwpgen.classroom import worksheet_of

    return worksheet_of(result, title=args.title or "", paper=args.paper or "letter", choices=args.choices)


def _hand_out(result: Generation, args: argparse.Namespace, format: str) -> None:
    from mwpgen.classroom import save_worksheet

    paths = []
    if result.problems and args.output:
        paths = save_worksheet(_worksheet(result, args), args.output, format, on_note=say)
    elif result.problems:
        sys.stdout.buffer.write(export(_worksheet(result, args).document(), format))
        sys.stdout.flush()
    say(_summary(result, paths))
    if paths:
        if step := next_step(format, drawn=False):
            say(step)
        say(f"To swap one problem and keep the rest: mwpgen worksheet {quoted(args.output)} --replace NUMBER")


def _summary(result: Generation, paths: Sequence[Path]) -> str:
    count = len(result.problems)
    where = f", in {describe_files(paths)}" if paths else ""
    if result.complete:
        return f"{count} verified problem{'s' * (count != 1)}{where} (seed {result.seed})."
    reasons = "".join(f"\n  {times:>4}  {reason}" for reason, times in result.rejections.items())
    return (
        f"Only {count} of {result.requested} problems passed{where} (seed {result.seed}). "
        f"Of {len(result.samples)} stories, these were rejected:{reasons}\n"
        "Try letters in place of numbers, a simpler equation or another topic. --raw shows every story."
    )


def _jsonl(result: Generation, problems: Sequence[Problem], raw: bool) -> str:
    rows: Iterable[dict[str, Any]] = (
        (sample.as_dict() | {"model": result.model} for sample in result.samples)
        if raw
        else (problem.as_dict() for problem in problems)
    )
    return "".join(json.dumps(row | {"seed": result.seed}, ensure_ascii=False) + "\n" for row in rows)


def _raw_text(result: Generation) -> str:
    return numbered(
        [
            (
                s.text,
                [f"Prompt:  {s.prompt}", f"Verdict: {s.verdict}. {s.reason}", f"Outcome: {s.rejection or 'delivered'}"],
            )
            for s in result.samples
        ]
    )
