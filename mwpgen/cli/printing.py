"""Options and messages shared by the commands that write worksheets and quizzes."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from mwpgen.export import PAPERS

MOODLE_STEP = (
    "In Moodle: Question bank > Import > {} format. Then add to your quiz one random question from each category."
)
NEXT_STEPS = {
    "moodle": MOODLE_STEP.format("Moodle XML"),
    "gift": MOODLE_STEP.format("GIFT"),
    "canvas": "In Canvas: Settings > Import Course Content > QTI .zip file. Each pupil gets one question a group.",
}


def add_print_arguments(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--title", help="the title that pupils see")
    parser.add_argument("--paper", type=str.lower, choices=PAPERS, help="for PDF and Word (default: letter)")


def describe_files(paths: Sequence[Path]) -> str:
    *others, last = map(str, paths)
    return f"{', '.join(others)} and {last}" if others else last


def next_step(format: str) -> str:
    return NEXT_STEPS.get(format, "")
