"""Options, messages and listings shared by the commands that write worksheets and quizzes."""

import argparse
import re
import textwrap
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from mwpgen.cli.streams import say
from mwpgen.export import PAPERS
from mwpgen.export.choices import choices_of, printed_key
from mwpgen.export.formats import next_step as next_step
from mwpgen.items.problem import Problem

WIDTH = 88


def add_print_arguments(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--title", help="the title that pupils see")
    parser.add_argument("--paper", type=str.lower, choices=PAPERS, help="for PDF and Word (default: letter)")


def describe_files(paths: Sequence[Path]) -> str:
    *others, last = map(str, paths)
    return f"{', '.join(others)} and {last}" if others else last


def quoted(path: Path) -> str:
    """A path for a command that the user may paste into any shell."""
    return f'"{path}"' if re.search(r"[\s&()';]", str(path)) else str(path)


class Progress:
    """Silent for a quick request; then a line every few seconds."""

    def __init__(self, wanted: int) -> None:
        self.wanted = wanted
        self.due = time.monotonic() + 3

    def __call__(self, problems: int, samples: int) -> None:
        if time.monotonic() >= self.due and problems < self.wanted:
            say(f"{problems} of {self.wanted} problems so far, from {samples} stories...")
            self.due = time.monotonic() + 3


def numbered(entries: list[tuple[str, list[str]]]) -> str:
    indent = " " * (len(str(len(entries))) + 2)
    blocks = []
    for number, (text, lines) in enumerate(entries, 1):
        label = f"{number}.".rjust(len(indent) - 1) + " "
        # A mixed number stays on one line.
        whole = re.sub(r"(?<=\d) (?=\d+/)", "\0", text)
        story = textwrap.fill(whole or "(nothing)", WIDTH, initial_indent=label, subsequent_indent=indent)
        blocks.append("\n".join([story.replace("\0", " "), *(indent + line for line in lines)]) + "\n")
    return "\n".join(blocks)


def as_text(problems: Iterable[Problem]) -> str:
    return numbered(
        [
            (
                p.text,
                [
                    *_options(p),
                    f"Answer:   {printed_key(p)}",
                    f"Equation: {p.equation}",
                    *_labelled("Steps:    ", p.solution),
                ],
            )
            for p in problems
        ]
    )


def _options(problem: Problem) -> list[str]:
    choices = choices_of(problem)
    return ["   ".join(f"({choice.letter}) {choice.text}" for choice in choices)] if choices else []


def _labelled(label: str, lines: Iterable[str]) -> list[str]:
    return [(" " * len(label) if index else label) + line for index, line in enumerate(lines)]
