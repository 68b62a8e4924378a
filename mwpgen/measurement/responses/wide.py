"""Reading a table that has a row for each pupil and a column for each item."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from statistics import mode

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.responses.columns import GAPS, is_no_item, plain_name
from mwpgen.measurement.responses.data import Indices, factorize
from mwpgen.measurement.responses.layouts import Cells, filled_column, read_seconds
from mwpgen.tables import Table, fold

_TIME = re.compile(r"(?:time|seconds|rt)[ _.-]+(.+)|(.+?)[ _.-]+(?:time|seconds|rt)", re.IGNORECASE)
_KEY_ROWS = frozenset({"key", "answerkey", "correctanswer", "correctanswers", "answer", "answers"})
# "Max" alone is a pupil.
_SUMMARY_ROW = re.compile(
    r"(class|item)?(totals?|sum|average|mean|median)(score|correct)?|(points|marks)(possible|available)?|outof|"
    r"maximum|max(imum)?(points|marks?|score)|(percent|number)?correct|weights?"
)


def read_wide(table: Table, roles: Mapping[str, int], about: Collection[str]) -> Cells:
    """`about` names further columns that describe the pupil."""
    header, folded = table.header, [fold(name) for name in table.header]
    if all(name.lower() in GAPS | {"0", "1"} for name in header[1:]) and len(header) > 2:
        raise InputError(f"{table.source} starts with scores. Add a first row that names the items.")
    ids = roles.get("person", None if header[0] else 0)
    if unnamed := [place for place, name in enumerate(header) if not name and place not in (0, ids)]:
        raise InputError(f"{table.source}: column {unnamed[0] + 1} has entries but no name.")
    matches = {place: match for place, name in enumerate(header) if (match := _TIME.fullmatch(name))}
    timed = {fold(match[1] or match[2]): place for place, match in matches.items()}
    timed = {name: timed[name] for name in timed.keys() & folded}
    extra = [place for place, name in enumerate(header) if name and is_no_item(name, about) and place != ids]
    taken = {ids, *extra, *timed.values()}
    columns = [place for place, name in enumerate(header) if name and place not in taken]
    items = tuple(header[place] for place in columns)
    if not items:
        raise InputError(f"{table.source} has no columns of items, and no column named item.")
    if len(set(items)) < len(items):
        raise InputError(f"{table.source} has two columns named {mode(items)}. Rename one.")
    table, keys = take_rows(table, ids, _KEY_ROWS)
    if len(keys) > 1:
        raise InputError(f"{table.source} has {len(keys)} rows of keys. Give each form's items columns of their own.")
    item_info = {"key": tuple(keys[0][place] for place in columns)} if keys else {}
    table, notes = without_summaries(table, ids)
    persons, row_person = _persons(table, ids)
    if namesake := next((name for name in persons if name.endswith(")") and " (row " in name), None):
        notes += (f"Rows with one name and different entries count as different pupils, such as {namesake}.",)
    seconds, more = read_seconds(table, [timed.get(folded[place]) for place in columns] if timed else [])
    if extra:
        more += (f"Columns about the pupils, and not items: {', '.join(header[place] for place in extra)}.",)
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
        notes + more,
    )


def require_items(source: str, names: Sequence[str]) -> None:
    """Among q1, q2 and q3, a column of 1 and 0 named Bus is more likely about the pupil than an item."""
    odd = [name for name in names if not any(map(str.isdigit, name))]
    if 0 < len(odd) <= len(names) / 3:
        raise InputError(
            f"{source}: the column {odd[0]} is not numbered as most items are. If it describes the pupils, add "
            f'--about "{",".join(odd)}". If it is an item, put a number in its name.'
        )


def take_rows(table: Table, ids: int | None, labels: Collection[str]) -> tuple[Table, list[list[str]]]:
    """The table without the rows that have one of `labels` in place of a pupil's name, and those rows."""
    taken = {at for at, name in enumerate(table.column(ids)) if fold(name) in labels}
    kept = [at for at in range(len(table.rows)) if at not in taken]
    rest = replace(table, rows=[table.rows[at] for at in kept], lines=[table.lines[at] for at in kept])
    return rest, [table.rows[at] for at in sorted(taken)]


def without_summaries(table: Table, ids: int | None) -> tuple[Table, tuple[str, ...]]:
    """A grade book's row of points possible would pass for a pupil with every answer right."""
    labels = [name for name in dict.fromkeys(table.column(ids)) if _SUMMARY_ROW.fullmatch(fold(name))]
    notes = (f"These rows were not read as pupils: {', '.join(labels)}.",) if labels else ()
    return take_rows(table, ids, set(map(fold, labels)))[0], notes


def _persons(table: Table, ids: int | None) -> tuple[tuple[str, ...], Indices]:
    if ids is None:
        # Without ids, only its place tells whose a row is, so an empty row keeps its place too.
        places = np.array(table.lines) - table.header_line - 1
        return tuple(str(place + 1) for place in range(places[-1] + 1)), places
    names = filled_column(table, ids)
    counts = Counter(names)
    if len(counts) < len(names) and not fold(table.header[ids]).endswith("id"):
        # Two pupils may share a name. But an id, or a whole row, that comes twice is one pupil's.
        firsts: dict[tuple[str, ...], int] = {}
        names = [
            f"{name} (row {firsts.setdefault(tuple(row), line)})" if counts[name] > 1 else name
            for name, row, line in zip(names, table.rows, table.lines, strict=True)
        ]
    return factorize(names)
