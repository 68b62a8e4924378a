"""From a long or a wide table to cells that are not yet scored."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.responses.columns import ABOUT_PUPILS, GAPS, TOTALS, plain_name
from mwpgen.measurement.responses.data import Floats, Indices, factorize
from mwpgen.tables import Table, fold

Coded = tuple[tuple[str, ...], Indices]
Info = dict[str, tuple[str, ...]]

_TIME = re.compile(r"(?:time|seconds|rt)[ _.-]+(.+)|(.+?)[ _.-]+(?:time|seconds|rt)", re.IGNORECASE)
_KEY_ROWS = frozenset({"key", "answerkey", "correctanswer", "answers"})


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


def read_long(table: Table, roles: Mapping[str, int]) -> Cells:
    """A row for each response."""
    if "correct" not in roles and "answer" not in roles:
        raise InputError(
            f"{table.source} has a column of items, but none named correct or answer. Name it with "
            "--column correct=NAME. (A file with a column for each item needs a row for each pupil.)"
        )
    if "person" not in roles:
        raise InputError(f"{table.source} has no column named person or student. Name it with --column person=NAME.")
    persons, person = _ignoring_case(factorize(_filled(table, roles["person"])))
    names = _filled(table, roles["item"])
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
    seconds, notes = _seconds(table, [roles["seconds"]] if "seconds" in roles else [])
    if table.find("sheet") is not None and _is_class_set(item_info):
        item_info["model"] = tuple(f"problem {number}" for number in item_info["number"])
        notes += ("The pupils had problems of their own, so those with one number are taken as one item model.",)
    return Cells(
        *(persons, items, person, item, coded.get("correct"), coded.get("answer"), coded.get("key")),
        *(None if seconds is None else seconds[:, 0], item_info, person_info),
        lambda entry, role: table.where(entry, roles.get(role, roles.get("answer"))),
        notes,
    )


def read_wide(table: Table, roles: Mapping[str, int], about: Collection[str]) -> Cells:
    """A row for each pupil and a column for each item. `about` names further columns that describe the pupil."""
    header, folded = table.header, [fold(name) for name in table.header]
    if all(name.lower() in GAPS | {"0", "1"} for name in header[1:]) and len(header) > 2:
        raise InputError(f"{table.source} starts with scores. Add a first row that names the items.")
    ids = roles.get("person", None if header[0] else 0)
    if unnamed := [place for place, name in enumerate(header) if not name and place not in (0, ids)]:
        raise InputError(f"{table.source}: column {unnamed[0] + 1} has entries but no name.")
    described, totals = set(map(fold, [*ABOUT_PUPILS, *about])), set(map(fold, TOTALS))
    matches = {place: match for place, name in enumerate(header) if (match := _TIME.fullmatch(name))}
    timed = {name: place for place, match in matches.items() if (name := fold(match[1] or match[2])) in folded}
    extra = [place for place, name in enumerate(folded) if name in described | totals and place != ids]
    taken = {ids, *extra, *timed.values()}
    columns = [place for place, name in enumerate(header) if name and place not in taken]
    items = tuple(header[place] for place in columns)
    if not items:
        raise InputError(f"{table.source} has no columns of items, and no column named item.")
    if len(set(items)) < len(items):
        raise InputError(f"{table.source} has two columns named {max(items, key=items.count)}. Rename one.")
    item_info = {}
    if ids is not None and (rows := [at for at, name in enumerate(table.column(ids)) if fold(name) in _KEY_ROWS]):
        item_info["key"] = tuple(table.rows[rows[0]][place] for place in columns)
        kept = [at for at in range(len(table.rows)) if at != rows[0]]
        table = Table(table.source, header, [table.rows[at] for at in kept], [table.lines[at] for at in kept])
    persons, row_person = _wide_persons(table, ids)
    seconds, notes = _seconds(table, [timed.get(folded[place]) for place in columns] if timed else [])
    if extra:
        notes += (f"These columns were not read as items: {', '.join(header[place] for place in extra)}.",)
    rows_of = table.rows if len(columns) == len(header) else ([row[at] for at in columns] for row in table.rows)
    person_info = {}
    for place in extra:
        cells = dict(zip(row_person.tolist(), table.column(place), strict=True))
        person_info[plain_name(header[place])] = tuple(cells.get(person, "") for person in range(len(persons)))
    return Cells(
        *(persons, items, np.repeat(row_person, len(items)), np.tile(np.arange(len(items)), len(table.rows))),
        *(None, factorize(chain.from_iterable(rows_of)), None, None if seconds is None else seconds.ravel()),
        *(item_info, person_info),
        lambda entry, _: table.where(entry // len(items), columns[entry % len(items)]),
        notes,
    )


def _is_class_set(info: Info) -> bool:
    """A class set's marking sheet names no item models, but problems with one number have the same maths."""
    numbers, homes = info.get("number", ()), (*info.get("model", ()), *info.get("family", ()))
    return "text" in info and len(set(numbers)) < len(numbers) and not any(homes)


def _wide_persons(table: Table, ids: int | None) -> tuple[tuple[str, ...], Indices]:
    if ids is None:
        # Without ids, only its place tells whose a row is, so an empty row keeps its place too.
        places = np.array(table.lines) - table.header_line - 1
        return tuple(str(place + 1) for place in range(places[-1] + 1)), places
    names = _filled(table, ids)
    if len(set(names)) < len(names):
        # Each row is a pupil, even where two share a name.
        distinct, codes = factorize(names)
        shared = {name for name, count in zip(distinct, np.bincount(codes), strict=True) if count > 1}
        names = [f"{n} (row {line})" if n in shared else n for n, line in zip(names, table.lines, strict=True)]
    return tuple(names), np.arange(len(names))


def _ignoring_case(column: Coded) -> Coded:
    """A name typed as "Ana" in one row and "ana" in another is one pupil's."""
    names, code = column
    _, merged = factorize([name.casefold() for name in names])
    return tuple(names[at] for at in np.unique(merged, return_index=True)[1]), merged[code]


def _filled(table: Table, place: int) -> list[str]:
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


def _seconds(table: Table, places: Sequence[int | None]) -> tuple[Floats | None, tuple[str, ...]]:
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
