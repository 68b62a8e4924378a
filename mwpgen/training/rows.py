"""Reading a user's own rows from a table or JSONL."""

import dataclasses
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.files import MIB
from mwpgen.items.shapes import parse_shape
from mwpgen.tables import fold, read_table
from mwpgen.tables.json_lines import json_lines
from mwpgen.training.examples import Example, Unusable, from_text
from mwpgen.training.tidying import tidied

MAX_BYTES = 1024 * MIB
MAX_STORY_LENGTH = 4000
MAX_EQUATION_LENGTH = 300
TEXT_NAMES = ("text", "story", "question", "problem")
EQUATION_NAMES = ("equation", "shape")
_TABLES = (".csv", ".tsv", ".xlsx", ".xls")

Record = dict[str, Any]


def read_records(path: Path, *required: Collection[str]) -> Iterator[tuple[int, Record]]:
    """Each row's number and cells, under folded names. A table needs a column from each of `required`."""
    suffix = path.suffix.lower()
    if suffix not in (*_TABLES, ".jsonl"):
        raise InputError(f"{path} must be a {', '.join(_TABLES)} or .jsonl file.")
    if suffix == ".jsonl":
        lines = json_lines(path, MAX_BYTES)
        return ((number, {fold(name): cell for name, cell in record.items()}) for number, record in lines)
    table = read_table(path, [name for names in required for name in names])
    for names in required:
        table.require(*names)
    for note in table.notes:
        print(note, file=sys.stderr)
    return zip(table.lines, table.records(), strict=True)


def to_example(record: Record, tidy: bool = True) -> Example:
    """Read `text` and `equation` with numbers, or `story` and `shape` with slots. Without `tidy`, as they stand."""
    slotted = "shape" in record and (not tidy or bool(record["shape"]))
    text = first_of(record, TEXT_NAMES if tidy else ("text",)) if not slotted else record.get("story")
    equation = record.get("shape" if slotted else "equation")
    if not (isinstance(text, str) and isinstance(equation, str) and text.strip() and equation.strip()):
        raise Unusable("it needs text and equation, or story and shape")
    if len(text) > MAX_STORY_LENGTH or len(equation) > MAX_EQUATION_LENGTH:
        raise Unusable("the text or the equation is too long")
    keywords, situation = words_of(record, "keywords"), str(record.get("situation") or "")
    if slotted:
        if tidy:
            _check_slots(text, equation)
        return Example(text.strip(), equation.strip(), words_of(record, "numbers") or (), keywords, situation)
    example = from_text(*tidied(text, equation)) if tidy else from_text(text, equation)
    return dataclasses.replace(example, keywords=keywords, situation=situation)


def _check_slots(story: str, shape: str) -> None:
    try:
        slots = parse_shape(shape).slots
    except InputError:
        raise Unusable("the shape is malformed") from None
    if not slots or not all(re.search(rf"(?<![A-Za-z]){slot}(?![A-Za-z])", story) for slot in slots):
        raise Unusable("the shape has no slots, or one that the story lacks")


def first_of(record: Record, names: Collection[str]) -> Any:
    """The value under the first of `names` that the row has."""
    return next((record[name] for name in names if name in record), None)


def words_of(record: Record, key: str) -> tuple[str, ...] | None:
    """A list, or a cell that is divided by commas or semicolons. None if there is neither."""
    value = record.get(key)
    if value is None or value == "":
        return None
    words = value if isinstance(value, list) else re.split("[,;]", str(value))
    return tuple(filter(None, (str(word).strip() for word in words)))
