"""A table of text cells that knows where each came from."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from mwpgen.errors import InputError

_MISSING = frozenset({"", "na", "n/a", "nan"})
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_GROUPED = {
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}


def fold(text: str) -> str:
    """A column name or keyword without case, spacing or punctuation: "Student ID" equals "student_id"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@dataclass(frozen=True)
class Table:
    """`rows` are all as wide as `header`, and `lines[i]` is the number that a spreadsheet shows beside `rows[i]`.

    `notes` tell what the reader had to decide, such as an encoding or a sheet. Show them to the user.
    """

    source: str
    header: tuple[str, ...]
    rows: list[list[str]]
    lines: list[int]
    notes: tuple[str, ...] = ()
    header_line: int = 1

    def find(self, *names: str) -> int | None:
        """The index of the column that has the first of `names` to occur, or None."""
        folded = [fold(cell) for cell in self.header]
        for name in map(fold, names):
            if folded.count(name) > 1:
                raise InputError(f"{self.source} has two columns named {self.header[folded.index(name)]}. Rename one.")
            if name in folded:
                return folded.index(name)
        return None

    def require(self, *names: str) -> int:
        """As `find`, but a missing column is an `InputError`."""
        if (index := self.find(*names)) is None:
            found = ", ".join(cell[:30] for cell in self.header[:12]) + (", ..." if len(self.header) > 12 else "")
            raise InputError(f"{self.source} has no column named {names[0]}. Its first row of names is: {found}.")
        return index

    def column(self, index: int | None) -> list[str]:
        """The cells of a column. Those of a missing column (None) are empty."""
        return [""] * len(self.rows) if index is None else [row[index] for row in self.rows]

    def records(self) -> Iterator[dict[str, str]]:
        """Each row, keyed by its folded column names."""
        keys = [fold(cell) for cell in self.header]
        for key in filter(None, keys):
            self.find(key)
        return ({key: cell for key, cell in zip(keys, row, strict=True) if key} for row in self.rows)

    def where(self, row: int, column: int | None = None) -> str:
        """A place for a message: "class.csv, row 7, column level"."""
        place = f"{self.source}, row {self.lines[row]}"
        return place if column is None else f"{place}, column {self.header[column] or column + 1}"

    def numbers(self, index: int) -> list[float | None]:
        """A column as numbers, with None for an empty or NA cell. The column itself shows its decimal mark."""
        cells = self.column(index)
        texts = {cell: _without_spaces(cell) for cell in set(cells)}
        readings = {mark: {cell: _number(text, mark) for cell, text in texts.items()} for mark in ".,"}
        sound = [values for values in readings.values() if all(value == value for value in values.values())]
        if not sound:
            values = min(readings.values(), key=lambda values: sum(value != value for value in values.values()))
            row = next(row for row, cell in enumerate(cells) if values[cell] != values[cell])
            raise InputError(f"{self.where(row, index)}: {cells[row][:30]!r} is not a number.")
        for row, cell in enumerate(cells):
            if "," in cell and sound[0][cell] != sound[-1][cell]:
                raise InputError(
                    f"{self.where(row, index)}: {cell!r} may be {sound[0][cell]:g} or {sound[-1][cell]:g}. "
                    "Write it with a decimal point and no thousands mark."
                )
        return [sound[0][cell] for cell in cells]


def _without_spaces(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).lower().replace("−", "-")
    return re.sub(r"(?<=\d) (?=\d{3}\b)", "", text)


def _number(text: str, point: str) -> float | None:
    """The value of `text` where `point` is the decimal mark. NaN if it has none."""
    if text in _MISSING:
        return None
    group = "," if point == "." else "."
    if _GROUPED[group].fullmatch(text):
        text = text.replace(group, "")
    if group in text or not _PLAIN.fullmatch(text := text.replace(point, ".")):
        return math.nan
    return value if math.isfinite(value := float(text)) else math.nan
