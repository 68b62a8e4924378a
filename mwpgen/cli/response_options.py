"""The options of every command that reads a file of responses."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from mwpgen.cli.streams import say
from mwpgen.errors import InputError
from mwpgen.measurement.responses import Responses, read_responses


def add_response_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "responses",
        type=Path,
        nargs="+",
        help="CSV or Excel files of scores or answers: long, wide, or a quiz platform's export",
    )
    add = parser.add_argument_group("reading the responses").add_argument
    add(
        "--items",
        "--key",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="keys, item models and features: a table, or JSON Lines of instances",
    )
    add("--people", type=Path, metavar="FILE", help="a table of pupils, with their groups")
    add(
        "--missing",
        type=_listed,
        action="extend",
        default=[],
        metavar="CODES",
        help="codes for an item that was not given",
    )
    add(
        "--wrong",
        type=_listed,
        action="extend",
        default=[],
        metavar="CODES",
        help="codes to score as wrong, as for an omitted answer",
    )
    add("--options", type=_listed, default=[], metavar="LABELS", help="the labels of the options, such as 1,2,3,4,5")
    add("--typed", action="store_true", help="answers were written freely: whatever is not the key is wrong")
    add("--column", action="append", default=[], metavar="ROLE=NAME", help="a column's role, such as item=Task")
    add(
        "--about",
        type=_listed,
        action="extend",
        default=[],
        metavar="NAMES",
        help="columns of a wide file that are not items",
    )
    add(
        "--repeats",
        choices=("refuse", "first", "last"),
        default="refuse",
        help="which answer counts, where a pupil has two for an item",
    )


def load_responses(args: argparse.Namespace, about: Iterable[str] = ()) -> Responses:
    """Read the files that the options name, and print the reader's notes."""
    if malformed := [pair for pair in args.column if "=" not in pair]:
        raise InputError(f"--column takes ROLE=NAME, such as item=Task, and not {malformed[0]!r}.")
    responses = read_responses(
        args.responses,
        items=args.items,
        people=args.people,
        missing=args.missing,
        wrong=args.wrong,
        options=args.options,
        typed=args.typed,
        columns=dict(pair.split("=", 1) for pair in args.column),
        about=[*args.about, *about],
        repeats=args.repeats,
    )
    for note in responses.notes:
        say(note)
    return responses


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]
