"""Reading a class list as a teacher keeps it."""

import difflib
import re
import unicodedata
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from mwpgen.classroom.pupils import LEVELS, MAX_PUPILS, Pupil, labels
from mwpgen.classroom.words import folded, section
from mwpgen.errors import InputError
from mwpgen.files import read_bytes
from mwpgen.language.names import pronoun_for
from mwpgen.language.pronouns import FORMS
from mwpgen.tables import Table, fold, parse_table

MAX_BYTES = 2**24
_PRONOUN_WORDS = {form: pronoun for pronoun, forms in FORMS.items() for form in (*forms, f"{forms[2]}s")}
_OPTIONAL = ("interests", "pronouns", "level")


@dataclass(frozen=True)
class Roster:
    """`notes` say how the file was taken, and are for the teacher to see."""

    pupils: tuple[Pupil, ...]
    notes: tuple[str, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        return labels(self.pupils)


def read_roster(path: str | PathLike[str]) -> Roster:
    """Read a CSV or Excel file with a column `name`, and optionally `interests`, `pronouns` and `level`."""
    return parse_roster(read_bytes(Path(path), MAX_BYTES), str(path))


def parse_roster(data: bytes, filename: str = "the roster") -> Roster:
    """As `read_roster`, for an upload or for pasted lines."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{filename} is too large for a roster: the limit is {MAX_BYTES >> 20} MiB.")
    table = parse_table(data, filename, [name for names in section("columns").values() for name in names])
    table = _with_header(table)
    if len(table.rows) > MAX_PUPILS:
        raise InputError(f"{filename} has {len(table.rows):,} rows. A class set has at most {MAX_PUPILS:,} pupils.")
    columns = _Columns(table)
    header = [fold(cell) for cell in table.header]
    # Lists that were pasted one below another repeat their header.
    pupils = tuple(columns.pupil(at) for at, row in enumerate(table.rows) if list(map(fold, row)) != header)
    if not pupils:
        raise InputError(f"{filename} lists no pupils below its column names.")
    return Roster(pupils, (*table.notes, *columns.notes))


def _with_header(table: Table) -> Table:
    """A bare list of names has a pupil in its first row."""
    known = (folded("columns", key) for key in ("name", "first", "preferred"))
    if len(table.header) > 1 or any(fold(table.header[0]) in names for names in known):
        return table
    first = table.header[0]
    if any(fold(first) in folded("columns", key) for key in section("columns")):
        return table
    if not pronoun_for(fold(first.split()[0])) and re.search(r"(?i)\d|:|\b(class|roster|list|room|grade)\b", first):
        note = f'{table.source} has no column names, and "{first[:40]}" was taken for a title.'
        return replace(table, header=("name",), notes=(*table.notes, note))
    note = f'{table.source} has no column names, so each row was taken for a name, from "{first[:40]}" on.'
    lines = [table.lines[0] - 1 if table.lines else 1, *table.lines]
    return Table(table.source, ("name",), [[first], *table.rows], lines, (*table.notes, note))


class _Columns:
    def __init__(self, table: Table) -> None:
        self.table, self.notes = table, list[str]()
        self.at = {key: table.find(*names) for key, names in section("columns").items()}
        if self.at["first"] is not None and self.at["last"] is not None:
            # Beside these, a column "Student" holds ids more often than names.
            self.at["name"] = None
        if all(self.at[key] is None for key in ("name", "first", "preferred")):
            self.at["name"] = self._like("name", only=True)
        if all(self.at[key] is None for key in ("name", "first", "preferred")):
            table.require("name")
        for key in ("pronouns", "level"):
            if self.at[key] is None:
                self.at[key] = self._like(key)
        spare = [index for index in range(len(table.header)) if index not in self.at.values()]
        self.interests = [index for index in range(len(table.header)) if self._lists_interests(index, spare)]
        self.extra = [index for index in spare if index not in self.interests]
        lacks_some = not self.interests or self.at["pronouns"] is None or self.at["level"] is None
        if self.extra and lacks_some:
            unused = ", ".join(table.header[index][:30] or f"column {index + 1}" for index in self.extra[:8])
            self.notes.append(f"Not used in stories: {unused}. The columns used are name, {', '.join(_OPTIONAL)}.")

    def _like(self, key: str, only: bool = False) -> int | None:
        """A column such as "Pronouns (optional)", or one with a slip in its name."""
        names = [fold(re.sub(r"[(（].*", "", cell)) for cell in self.table.header]
        found = [index for index, name in enumerate(names) if name in folded("columns", key)]
        if not only:
            found = found or [index for index, name in enumerate(names) if _is_slip(name, key)]
        return found[0] if len(found) == 1 else None

    def _lists_interests(self, index: int, spare: list[int]) -> bool:
        """Also "Interest 1", "Hobbies & interests" and "Intrests"."""
        name = fold(self.table.header[index]).rstrip("0123456789")
        is_like = name in folded("columns", "interests") or "interest" in name or _is_slip(name, "interests")
        return index == self.at["interests"] or (index in spare and is_like)

    def pupil(self, at: int) -> Pupil:
        row = self.table.rows[at]
        cell = {key: "" if index is None else row[index] for key, index in self.at.items()}
        if "\n" in cell["name"] and re.search(r"[,;\t]", cell["name"]):
            raise InputError(f"{self.table.where(at)}: the name runs over several rows. Look for a stray quote mark.")
        name = cell["name"] or f"{cell['first']} {cell['last']}".strip() or cell["preferred"]
        if not name:
            raise InputError(f"{self.table.where(at)} has no name. Add one, or delete the row.")
        cells = (" ".join(part.split()) for index in self.interests for part in re.split("[;；|\n]", row[index]))
        interests = tuple(dict.fromkeys(part for part in cells if fold(part) not in folded("values", "blank")))
        interests += tuple(row[index] for index in self.interests if _is_only_symbols(row[index]))
        extra = {fold(self.table.header[index]): row[index] for index in self.extra if fold(self.table.header[index])}
        pronoun, level = self._pronoun(at, cell["pronouns"]), self._level(at, cell["level"])
        given = cell["preferred"] if fold(cell["preferred"]) not in folded("values", "blank") else cell["first"]
        try:
            return Pupil(" ".join(name.split()), interests, pronoun, level, " ".join(given.split()), extra)
        except InputError as error:
            raise InputError(f"{self.table.where(at)}: {error}") from None

    def _pronoun(self, at: int, cell: str) -> str:
        """The first that is listed, so "she/they" gives "she"."""
        if fold(cell) in folded("values", "blank") | folded("values", "name_only"):
            return ""
        words = [fold(word) for word in re.findall(r"\w+", cell)]
        if all(word in _PRONOUN_WORDS or word in ("or", "and") for word in words) and words[0] in _PRONOUN_WORDS:
            return _PRONOUN_WORDS[words[0]]
        place = self.table.where(at, self.at["pronouns"])
        self.notes.append(f'{place}: "{cell[:30]}" is not she, he or they, so the stories use only the name.')
        return ""

    def _level(self, at: int, cell: str) -> str:
        if fold(cell) in folded("values", "blank"):
            return "core"
        for level in LEVELS:
            if fold(cell) in folded("levels", level) or _is_slip(fold(cell), level):
                return level
        place = self.table.where(at, self.at["level"])
        raise InputError(f'{place}: "{cell[:30]}" is not a level. Write support, core or challenge, or leave it empty.')


def _is_slip(typed: str, word: str) -> bool:
    return len(typed) > 3 and difflib.SequenceMatcher(None, typed[:40], word).ratio() >= 0.85


def _is_only_symbols(cell: str) -> bool:
    """An emoji is an interest that must be reported, where a dash is a blank."""
    return not fold(cell) and any(unicodedata.category(sign) == "So" for sign in cell)
