"""Reading a class list as a teacher keeps it."""

import difflib
import re
import unicodedata
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from mwpgen.classroom.class_lists import LIMITS, ClassList, parse_class_list
from mwpgen.classroom.pupils import FORMS, LEVELS, MAX_PUPILS, Pupil, labels
from mwpgen.classroom.words import folded
from mwpgen.errors import InputError
from mwpgen.files import read_bytes
from mwpgen.tables import fold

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
    return parse_roster(read_bytes(Path(path), LIMITS.size), str(path))


def parse_roster(data: bytes, filename: str = "the roster") -> Roster:
    """As `read_roster`, for an upload or for pasted lines."""
    found = parse_class_list(data, filename, MAX_PUPILS)
    columns = _Columns(found)
    pupils = tuple(columns.pupil(at, name) for at, name in enumerate(found.names))
    return Roster(pupils, (*found.table.notes, *columns.notes))


class _Columns:
    def __init__(self, found: ClassList) -> None:
        table = self.table = found.table
        self.at, self.notes = dict(found.columns), list[str]()
        for key in ("pronouns", "level"):
            if self.at[key] is None:
                self.at[key] = self._like(key)
        if self.at["level"] is None:
            self.at["level"] = next((index for index in range(len(table.header)) if self._holds_levels(index)), None)
        spare = [index for index in range(len(table.header)) if index not in self.at.values()]
        self.interests = [index for index in range(len(table.header)) if self._lists_interests(index, spare)]
        self.extra = [index for index in spare if index not in self.interests]
        lacks_some = not self.interests or self.at["pronouns"] is None or self.at["level"] is None
        if self.extra and lacks_some:
            unused = ", ".join(table.header[index][:30] or f"column {index + 1}" for index in self.extra[:8])
            self.notes.append(f"Not used in stories: {unused}. The columns used are name, {', '.join(_OPTIONAL)}.")

    def _like(self, key: str) -> int | None:
        """The column that has a slip in this name."""
        found = [index for index, cell in enumerate(self.table.header) if _is_slip(fold(cell), key)]
        return found[0] if len(found) == 1 else None

    def _holds_levels(self, index: int) -> bool:
        """As a column "Group" may."""
        values = set(map(fold, self.table.column(index))) - {""}
        return len(values) > 1 and values <= set(LEVELS)

    def _lists_interests(self, index: int, spare: list[int]) -> bool:
        """Also "Interest 1", "Hobbies & interests" and "Intrests"."""
        name = fold(self.table.header[index]).rstrip("0123456789")
        is_like = name in folded("columns", "interests") or "interest" in name or _is_slip(name, "interests")
        return index == self.at["interests"] or (index in spare and is_like)

    def pupil(self, at: int, name: str) -> Pupil:
        row = self.table.rows[at]
        cell = {key: "" if index is None else row[index] for key, index in self.at.items()}
        cells = (" ".join(part.split()) for index in self.interests for part in re.split("[;；|\n]", row[index]))
        interests = tuple(dict.fromkeys(part for part in cells if fold(part) not in folded("values", "blank")))
        interests += tuple(row[index] for index in self.interests if _is_only_symbols(row[index]))
        extra = {fold(self.table.header[index]): row[index] for index in self.extra if fold(self.table.header[index])}
        pronoun, level = self._pronoun(at, cell["pronouns"]), self._level(at, cell["level"])
        given = cell["preferred"] if fold(cell["preferred"]) not in folded("values", "blank") else cell["first"]
        try:
            return Pupil(self._public(at, name), interests, pronoun, level, " ".join(given.split()), extra)
        except InputError as error:
            raise InputError(f"{self.table.where(at)}: {error}") from None

    def _public(self, at: int, name: str) -> str:
        """The name without a remark such as "(IEP)" or "(support)", since it heads the pupil's own sheet."""
        private = folded("values", "private").union(*(folded("levels", level) for level in LEVELS))

        def kept(remark: re.Match[str]) -> str:
            if private.isdisjoint(map(fold, [remark[0], *re.findall(r"\w+", remark[0])])):
                return remark[0]
            self.notes.append(f"{self.table.where(at)}: {remark[0].strip()} is left off the pupil's sheet.")
            return ""

        return re.sub(r" ?[(\[][^()\[\]]*[)\]]", kept, name)

    def _pronoun(self, at: int, cell: str) -> str:
        """The first that is listed, so "she/they" gives "she"."""
        if fold(cell) in folded("values", "blank") | folded("values", "name_only"):
            return ""
        words = [fold(word) for word in re.findall(r"\w+", cell)]
        if words[0] in _PRONOUN_WORDS and {"no", "not", "never"}.isdisjoint(words):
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
