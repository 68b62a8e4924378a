"""Cells that are not yet scored, and reading them from a long table."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.responses.columns import plain_name
from mwpgen.measurement.responses.data import Floats, Indices, Mask, factorize
from mwpgen.tables import Table

Coded = tuple[tuple[str, ...], Indices]
Info = dict[str, tuple[str, ...]]
Repeats = Literal["refuse", "first", "last"]


@dataclass(frozen=True, eq=False)
class Cells:
    """One entry for each pupil and item in the file. `where(entry, role)` names its place for a message."""

    persons: tuple[str, ...]
    items: tuple[str, ...]
    person: Indices
    item: Indices
    marks: Coded | None
    answers: Coded | None
    keys: Coded | None
    seconds: Floats | None
    item_info: Info
    person_info: Info
    where: Callable[[int, str], str]
    notes: tuple[str, ...] = ()

    def filled(self) -> Mask:
        """Whether each entry has a mark or an answer."""
        columns = filter(None, (self.marks, self.answers))
        return np.logical_or.reduce([np.array([text != "" for text in texts])[code] for texts, code in columns])

    def select(self, keep: Indices) -> Self:
        marks, answers, keys = (
            column and (column[0], column[1][keep]) for column in (self.marks, self.answers, self.keys)
        )
        return replace(
            self,
            person=self.person[keep],
            item=self.item[keep],
            marks=marks,
            answers=answers,
            keys=keys,
            seconds=None if self.seconds is None else self.seconds[keep],
            where=lambda entry, role: self.where(int(keep[entry]), role),
        )


def read_long(table: Table, roles: Mapping[str, int]) -> Cells:
    """A row for each response."""
    if "correct" not in roles and "answer" not in roles:
        raise InputError(
            f"{table.source} has a column of items, but none named correct or answer. Name it with "
            "--column correct=NAME. (A file with a column for each item needs a row for each pupil.)"
        )
    if "person" not in roles:
        raise InputError(f"{table.source} has no column named person or student. Name it with --column person=NAME.")
    persons, person = ignoring_case(factorize(filled_column(table, roles["person"])))
    names = filled_column(table, roles["item"])
    items, item = factorize(names)
    for role in ("model", "family"):
        # Items that are numbered within their model are different items.
        if role in roles and constant_per(factorize(homes := table.column(roles[role])), item, len(items)) is None:
            items, item = factorize(names := [f"{home}/{name}" for home, name in zip(homes, names, strict=True)])
    role_at = {place: role for role, place in roles.items()}
    coded = {role: factorize(table.column(roles[role])) for role in ("correct", "answer", "key") if role in roles}
    item_info, person_info = {}, {}
    for place, header in enumerate(table.header):
        name = role_at.get(place, plain_name(header))
        if name and name not in ("person", "item", "correct", "answer", "seconds"):
            column = coded.get(name) or factorize(table.column(place))
            if (values := constant_per(column, item, len(items))) is not None:
                item_info[name] = values
            if place not in role_at and (values := constant_per(column, person, len(persons))) is not None:
                person_info[name] = values
    seconds, notes = read_seconds(table, [roles["seconds"]] if "seconds" in roles else [])
    return Cells(
        *(persons, items, person, item, coded.get("correct"), coded.get("answer"), coded.get("key")),
        *(None if seconds is None else seconds[:, 0], item_info, person_info),
        lambda entry, role: table.where(entry, roles.get(role, roles.get("answer"))),
        notes,
    )


def ignoring_case(column: Coded) -> Coded:
    """A name typed as "Ana" in one row and "ana" in another is one pupil's."""
    names, code = column
    _, merged = factorize([unicodedata.normalize("NFKC", name).casefold() for name in names])
    return tuple(names[at] for at in np.unique(merged, return_index=True)[1]), merged[code]


def filled_column(table: Table, place: int) -> list[str]:
    cells = table.column(place)
    if "" in cells:
        raise InputError(f"{table.where(cells.index(''), place)} is empty. Fill it in, or remove the row.")
    return cells


def constant_per(column: Coded, owner: Indices, owners: int) -> tuple[str, ...] | None:
    """Each owner's value, if no owner has two. An empty cell agrees with any."""
    values, codes = column
    filled = codes != (values.index("") if "" in values else -1)
    chosen = np.full(owners, len(values))
    chosen[owner[filled]] = codes[filled]
    texts = (*values, "")
    return tuple(texts[code] for code in chosen) if (chosen[owner] == codes)[filled].all() else None


def read_seconds(table: Table, places: Sequence[int | None]) -> tuple[Floats | None, tuple[str, ...]]:
    """Times as [rows, places]. A column named "time" may hold the time of day, which is of no use."""
    if not places:
        return None, ()
    times = np.full((len(table.rows), len(places)), np.nan)
    for at, place in enumerate(places):
        if place is None:
            continue
        if any(":" in cell for cell in table.column(place)):
            return None, (f"The column {table.header[place]} was not used: times must be plain numbers of seconds.",)
        times[:, at] = np.array(table.numbers(place), dtype=float)
        if (negative := np.flatnonzero(times[:, at] < 0)).size:
            place_name = table.where(negative[0], place)
            raise InputError(f"{place_name}: {times[negative[0], at]:g} is not a time. Leave an unknown time empty.")
    return times, ()
