"""`mwpgen generate`: verified word problems for an equation or a standard."""

import argparse
import json
import re
import sys
import textwrap
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mwpgen.curriculum.situations import SITUATIONS
from mwpgen.errors import InputError
from mwpgen.files import write_atomically
from mwpgen.generation.api import TEMPERATURE, Generation, generate
from mwpgen.generation.request import MAX_PROBLEMS
from mwpgen.items.problem import Problem
from mwpgen.language.currencies import CURRENCIES

WIDTH = 88
EPILOG = """examples:
  mwpgen generate "x = a * b - c" --topic dinosaurs -n 10
  mwpgen generate "x = 70 - 27" --topic "ice cream" --situation compare
  mwpgen generate --standard 3.OA.3 --topic soccer --format jsonl -o soccer.jsonl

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
    output.add_argument("--format", choices=("text", "jsonl"), help="default: text, or jsonl for a file named *.jsonl")
    output.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to a file")
    research = parser.add_argument_group("research")
    research.add_argument("--raw", action="store_true", help="print every sample with its verdict, rejected ones too")
    research.add_argument("--model", type=Path, metavar="DIR", help="a folder that `mwpgen train` wrote")
    research.add_argument("--temperature", type=float, default=TEMPERATURE, metavar="T", help=f"default: {TEMPERATURE}")
    research.add_argument("--max-samples", type=int, metavar="N", help="the most stories to write (default: 140 + 10n)")


def run(args: argparse.Namespace) -> int:
    output: Path | None = args.output
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise InputError(f"Cannot write {output}: name a file in a folder that exists.")
    options = "standard topic keywords n seed situation currency units themes model temperature max_samples"
    result = generate(
        args.equation,
        **{name: getattr(args, name) for name in options.split()},
        on_note=_say,
        on_progress=_Progress(args.n),
    )
    is_jsonl = args.format == "jsonl" or (args.format is None and output and output.suffix.lower() == ".jsonl")
    content = _jsonl(result, args.raw) if is_jsonl else _raw_text(result) if args.raw else _text(result.problems)
    if output is None:
        sys.stdout.write(content)
    elif content:
        write_atomically(output, content)
    sys.stdout.flush()
    _say(_summary(result, output if content else None))
    return 0 if result.complete else 1


def _say(message: str) -> None:
    print(message, file=sys.stderr)


class _Progress:
    """Silent for a quick request; then a line every few seconds."""

    def __init__(self, wanted: int) -> None:
        self.wanted = wanted
        self.due = time.monotonic() + 3

    def __call__(self, problems: int, samples: int) -> None:
        if time.monotonic() >= self.due and problems < self.wanted:
            _say(f"{problems} of {self.wanted} problems so far, from {samples} stories...")
            self.due = time.monotonic() + 3


def _summary(result: Generation, output: Path | None) -> str:
    count = len(result.problems)
    where = f", in {output}" if output else ""
    if result.complete:
        return f"{count} verified problem{'s' * (count != 1)}{where} (seed {result.seed})."
    reasons = "".join(f"\n  {times:>4}  {reason}" for reason, times in result.rejections.items())
    return (
        f"Only {count} of {result.requested} problems passed{where} (seed {result.seed}). "
        f"Of {len(result.samples)} stories, these were rejected:{reasons}\n"
        "Try letters in place of numbers, a simpler equation or another topic. --raw shows every story."
    )


def _jsonl(result: Generation, raw: bool) -> str:
    rows: Iterable[dict[str, Any]] = (
        (sample.as_dict() | {"model": result.model} for sample in result.samples)
        if raw
        else (problem.as_dict() for problem in result.problems)
    )
    return "".join(json.dumps(row | {"seed": result.seed}, ensure_ascii=False) + "\n" for row in rows)


def _numbered(entries: list[tuple[str, list[str]]]) -> str:
    indent = " " * (len(str(len(entries))) + 2)
    blocks = []
    for number, (text, lines) in enumerate(entries, 1):
        label = f"{number}.".rjust(len(indent) - 1) + " "
        # A mixed number stays on one line.
        whole = re.sub(r"(?<=\d) (?=\d+/)", "\0", text)
        story = textwrap.fill(whole or "(nothing)", WIDTH, initial_indent=label, subsequent_indent=indent)
        blocks.append("\n".join([story.replace("\0", " "), *(indent + line for line in lines)]) + "\n")
    return "\n".join(blocks)


def _text(problems: Iterable[Problem]) -> str:
    return _numbered(
        [
            (p.text, [f"Answer:   {p.key}", f"Equation: {p.equation}", *_labelled("Steps:    ", p.solution)])
            for p in problems
        ]
    )


def _labelled(label: str, lines: Iterable[str]) -> list[str]:
    return [(" " * len(label) if index else label) + line for index, line in enumerate(lines)]


def _raw_text(result: Generation) -> str:
    return _numbered(
        [
            (
                s.text,
                [f"Prompt:  {s.prompt}", f"Verdict: {s.verdict}. {s.reason}", f"Outcome: {s.rejection or 'delivered'}"],
            )
            for s in result.samples
        ]
    )
