"""`mwpgen check`: read one story or a file of them, solve each, and compare it with its equation."""

import argparse
import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from mwpgen.checker import Check, check
from mwpgen.checker.batch import STORY_COLUMNS, Row, check_rows, check_table
from mwpgen.cli.streams import open_input, open_output, say
from mwpgen.errors import InputError

WIDTH = 88
LABEL_WIDTH = 10
MEANINGS = {
    "verified": "the story is sound, and it fits the equation",
    "solved": "the story is sound",
    "mismatch": "the story is sound, but it does not fit the equation",
    "flawed": "as it was read, the story cannot be answered",
    "unreadable": "part of the story was not understood, so it may be right or wrong",
    "invalid": "the row could not be checked",
}
ADVICE = "Give each amount a short sentence of its own, with a name, a plain verb and a noun."
VERDICTS = "\n".join(f"  {verdict:<12}{meaning}" for verdict, meaning in MEANINGS.items())
EPILOG = f"""examples:
  mwpgen check "Ana has 8 pears. She eats 3. How many are left?"
  mwpgen check "Ana has 8 pears. She eats 3. How many are left?" --equation "x = 8 - 3"
  mwpgen check --input stories.jsonl -o checked.jsonl

Put a story about money in single quotes, or the shell will take $5 for a variable.

Each row of the input has "text" and, if you like, "equation". Other fields pass through;
one named like a result, such as "answer", becomes "input_answer".

verdicts:
{VERDICTS}

exit status: 0 every story is verified or solved, 1 some story is not, 2 bad input"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument("story", nargs="?", help="a word problem, in quotes")
    parser.add_argument("--equation", metavar="E", help='the equation that the story should fit, such as "x = 8 - 3"')
    parser.add_argument("--input", metavar="FILE", help="a JSON Lines, CSV or Excel file, or - for standard input")
    parser.add_argument("--format", choices=("text", "jsonl"), help="default: text, or jsonl for a file named *.jsonl")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to a file")
    # argparse has no public way to say that "-3+x=5" is a value, and not an option that it does not know.
    parser._negative_number_matcher = re.compile(r"-[^-]")


def run(args: argparse.Namespace) -> int:
    if (args.story is None) == (args.input is None):
        raise InputError("Give either one story in quotes, or a file of stories with --input FILE.")
    output: Path | None = args.output
    if output and _is_table(output):
        raise InputError(f"The results cannot be saved as {output.suffix}. Name a .txt or .jsonl file after -o.")
    is_jsonl = args.format == "jsonl" if args.format else output is not None and output.suffix.lower() == ".jsonl"
    return _one(args, is_jsonl) if args.input is None else _batch(args, is_jsonl)


def _one(args: argparse.Namespace, is_jsonl: bool) -> int:
    story: str = args.story
    if re.fullmatch(r"\S+\.(jsonl?|txt|[ct]sv|xlsx?)|-", story, re.IGNORECASE):
        raise InputError(f"To check a file, write: mwpgen check --input {story}")
    if story.encode(errors="replace").decode() != story:
        raise InputError("The story holds a character that is not UTF-8.")
    row = Row(1, {"text": story, "equation": args.equation}, story, check(story, args.equation))
    with open_output(args.output) as out:
        _write(out, _json(row) if is_jsonl else _report(row.check))
    return 0 if row.check.passed else 1


def _batch(args: argparse.Namespace, is_jsonl: bool) -> int:
    if args.equation is not None:
        raise InputError('--equation goes with one story. In a file, give each row an "equation" field.')
    if args.output and not is_jsonl and args.output.resolve() == Path(args.input).resolve():
        raise InputError(f"The report would replace the stories in {args.input}. Name another file after -o.")
    counts: Counter[str] = Counter()
    passed = True
    with open_output(args.output) as out:
        for row in _rows(args.input):
            _write(out, _json(row) if is_jsonl else _heading(row) + _report(row.check) + "\n")
            counts[row.check.verdict] += 1
            passed &= row.check.passed
        if not counts:
            raise InputError(f"There are no stories in {'the input' if args.input == '-' else args.input}.")
    tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in MEANINGS if counts[verdict])
    where = f" The results are in {args.output}." if args.output else ""
    say(f"Checked {counts.total():,} row{'s' * (counts.total() != 1)}: {tally}.{where}")
    return 0 if passed else 1


def _rows(name: str) -> Iterator[Row]:
    if not _is_table(name):
        with open_input(name) as stream:
            yield from check_rows(stream)
        return
    from mwpgen.tables import read_table

    table = read_table(name, (*STORY_COLUMNS, "equation"))
    for note in table.notes:
        say(note)
    yield from check_table(table)


def _is_table(name: str | Path) -> bool:
    return Path(name).suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls")


def _write(out: TextIO, content: str) -> None:
    # Flushing lets another program send a row down a pipe and wait for its result.
    encoding = out.encoding or "utf-8"
    out.write(content.encode(encoding, errors="replace").decode(encoding))
    out.flush()


def _json(row: Row) -> str:
    return json.dumps(row.as_dict()) + "\n"


def _heading(row: Row) -> str:
    return _labelled(f"Line {row.line}:", [textwrap.shorten(row.text, 6 * WIDTH, placeholder=" ...") or "(no story)"])


def _report(result: Check) -> str:
    parts = {"Verdict:": [f"{result.verdict} ({MEANINGS[result.verdict]})"]}
    if result.sentence:
        parts["Sentence:"] = [result.sentence]
    if not result.passed:
        parts["Why:"] = [result.reason]
    if result.verdict == "unreadable" and result.reason.startswith("I cannot follow"):
        parts["Try:"] = [ADVICE]
    if reading := result.reading:
        parts["Facts:"] = list(reading.facts)
        parts["Steps:"] = list(reading.steps)
        parts["Answer:"] = [f"{reading.answer} {reading.unit}"]
    return "".join(_labelled(label, lines) for label, lines in parts.items())


def _labelled(label: str, entries: Iterable[str]) -> str:
    """Entries wrapped beside a label. Control characters in a story never reach the terminal."""
    printable = ("".join(letter if letter.isprintable() else " " for letter in entry) for entry in entries)
    lines = [line for entry in printable for line in textwrap.wrap(entry, WIDTH - LABEL_WIDTH)]
    return "".join(f"{'' if index else label:<{LABEL_WIDTH - 1}} {line}\n" for index, line in enumerate(lines))
