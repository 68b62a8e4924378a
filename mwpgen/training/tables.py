"""Reading a user's own rows from CSV or JSONL."""

import dataclasses
import json
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.files import read_text
from mwpgen.tables import read_table
from mwpgen.training.examples import Example, Unusable, from_text

MAX_BYTES = 2**30
MAX_STORY_LENGTH = 4000
MAX_EQUATION_LENGTH = 300

Record = dict[str, Any]


def read_records(path: Path, required: Collection[str]) -> list[Record]:
    """Rows with lower-case keys. A CSV must have a column that is named in `required`."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".jsonl"):
        raise InputError(f"{path} must be a .csv, .tsv or .jsonl file.")
    if suffix != ".jsonl":
        return list(_csv_rows(path, required))
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than 1 GiB. Split it.")
    return list(_json_lines(read_text(path), path))


def _json_lines(text: str, path: Path) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield {key.strip().lower(): value for key, value in json.loads(line).items()}
            except (ValueError, AttributeError, RecursionError):
                raise InputError(f"{path}, line {number}: each line must be one JSON object.") from None


def _csv_rows(path: Path, required: Collection[str]) -> Iterator[Record]:
    table = read_table(path, required)
    if table.find(*required) is None:
        raise InputError(f"{path} has no column named {' or '.join(required)}.")
    for note in table.notes:
        print(note, file=sys.stderr)
    header = [cell.lower() for cell in table.header]
    return (dict(zip(header, row, strict=True)) for row in table.rows)


def to_example(record: Record) -> Example:
    """Read `text` and `equation` with numbers, or `story` and `shape` with slots."""
    slotted = "shape" in record
    text, equation = (record.get(key) for key in (("story", "shape") if slotted else ("text", "equation")))
    if not (isinstance(text, str) and isinstance(equation, str) and text.strip() and equation.strip()):
        raise Unusable("it needs text and equation, or story and shape")
    if len(text) > MAX_STORY_LENGTH or len(equation) > MAX_EQUATION_LENGTH:
        raise Unusable("the text or the equation is too long")
    keywords, situation = words_of(record, "keywords"), str(record.get("situation") or "")
    if slotted:
        return Example(text.strip(), equation.strip(), words_of(record, "numbers") or (), keywords, situation)
    return dataclasses.replace(from_text(text, equation), keywords=keywords, situation=situation)


def words_of(record: Record, key: str) -> tuple[str, ...] | None:
    """A list, or a cell that is divided by commas or semicolons. None if there is neither."""
    value = record.get(key)
    if value is None or value == "":
        return None
    words = value if isinstance(value, list) else re.split("[,;]", str(value))
    return tuple(filter(None, (str(word).strip() for word in words)))
