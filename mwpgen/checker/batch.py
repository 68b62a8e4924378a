"""Checking a JSON Lines stream or a table, one row at a time. Only an endless line stops the batch."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TextIO

from mwpgen.checker import Check, check
from mwpgen.errors import InputError

if TYPE_CHECKING:
    from mwpgen.tables import Table

MAX_LINE = 1_000_000
# A line that runs on past this may never end, so no row after it is waited for.
MAX_SKIPPED = 20 * MAX_LINE
STORY_COLUMNS = ("text", "story", "problem", "question")
EXAMPLE = 'Each line must be one JSON object, such as {"text": "...", "equation": "x = 8 - 3"}.'


@dataclass(frozen=True)
class Row:
    """One input row, at `line` of its file, and its result. `text` is empty if the row has no story."""

    line: int
    fields: dict[str, Any]
    text: str
    check: Check

    def as_dict(self) -> dict[str, Any]:
        """The input's fields, then the result's. An input field such as `answer` is kept as `input_answer`."""
        result = self.check.as_dict()
        kept: dict[str, Any] = {}
        for key, value in self.fields.items():
            name = key
            while name in result or name in kept or (name != key and name in self.fields):
                name = f"input_{name}"
            kept[name] = value
        return kept | result


def check_rows(stream: TextIO) -> Iterator[Row]:
    """A result for each line that is not blank. Open files with errors="surrogateescape"."""
    for number, line in enumerate(_lines(stream), 1):
        if len(line) > MAX_LINE or line.strip():
            yield _check_line(number, line)


def check_table(table: "Table") -> Iterator[Row]:
    """A result for each row of a spreadsheet. Its stories' column becomes the field `text`."""
    names = [name or f"column {index + 1}" for index, name in enumerate(table.header)]
    names[table.require(*STORY_COLUMNS)] = "text"
    if (equations := table.find("equation")) is not None:
        names[equations] = "equation"
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{table.source} has two columns named {twice[0]}. Rename one.")
    for number, cells in zip(table.lines, table.rows, strict=True):
        yield _check_fields(number, dict(zip(names, cells, strict=True)))


def _lines(stream: TextIO) -> Iterator[str]:
    """The lines, each cut off just past the limit."""
    while line := stream.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE and not line.endswith("\n") and len(stream.readline(MAX_SKIPPED)) == MAX_SKIPPED:
            raise InputError(f"A line is far too long: the limit is {MAX_LINE:,} characters. {EXAMPLE}")
        yield line


def _check_line(number: int, line: str) -> Row:
    try:
        fields, fault = _parse(line)
    except InputError as error:
        fields, fault = {}, str(error)
    return _invalid(number, fields, "", fault) if fault else _check_fields(number, fields)


def _check_fields(number: int, fields: dict[str, Any]) -> Row:
    text = ""
    try:
        text = _string(fields, "text")
        if not text:
            raise InputError('The row has no story. Put it in a field named "text".')
        return Row(number, fields, text, check(text, _string(fields, "equation") or None))
    except InputError as error:
        reason = str(error)
    except Exception as error:  # a fault in the checker must not cost the user the other rows
        reason = f"The checker failed on this row ({type(error).__name__}). Please report it."
    return _invalid(number, fields, text, reason)


def _invalid(number: int, fields: dict[str, Any], text: str, reason: str) -> Row:
    return Row(number, fields, text, Check("invalid", f"Line {number}: {reason}"))


def _parse(line: str) -> tuple[dict[str, Any], str]:
    """The row's fields, made safe to write out again, and what had to be replaced for that, if anything."""
    if len(line) > MAX_LINE:
        raise InputError(f"The line is too long: the limit is {MAX_LINE:,} characters.")
    if "\0" in line:
        raise InputError("The line is not UTF-8 text. Save the file again as UTF-8.")
    faults: list[str] = []

    def finite(numeral: str) -> float | None:
        if math.isfinite(float(numeral)):
            return float(numeral)
        faults.append(f"{numeral[:20]} is not a number that JSON can hold. Write null, or put it in quotes.")
        return None

    try:
        fields = json.loads(line, parse_float=finite, parse_constant=finite)
        written = json.dumps(fields, ensure_ascii=False)
    except RecursionError:
        raise InputError("The row is nested too deeply.") from None
    except ValueError:
        raise InputError(f"This is not valid JSON. {EXAMPLE}") from None
    if not isinstance(fields, dict):
        raise InputError(EXAMPLE)
    if (clean := written.encode(errors="replace").decode()) != written:
        return json.loads(clean), "The row holds a character that is not UTF-8. Save the file again as UTF-8."
    return fields, faults[0] if faults else ""


def _string(fields: dict[str, Any], name: str) -> str:
    """A text field, whatever the letter case of its key; "" if it is absent, null or blank."""
    values = [value for key, value in fields.items() if key.strip().lower() == name and value is not None]
    if any(value != values[0] for value in values):
        raise InputError(f'The row has more than one "{name}" field.')
    if values and not isinstance(values[0], str):
        raise InputError(f'"{name}" must be text in quotes.')
    return values[0].strip() if values else ""
