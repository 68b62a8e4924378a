"""Reading scores from a table with a row for each score, or with a column for each instance."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike

from mwpgen.errors import InputError
from mwpgen.measurement.responses.columns import CODES, NEGATIVE_CODES, is_no_item
from mwpgen.measurement.responses.wide import require_items, take_rows, without_summaries
from mwpgen.measurement.stability.layout import Scores
from mwpgen.tables import Table, read_table

HEADERS = {
    "person": ("person", "student id", "student", "pupil", "subject", "name", "id"),
    "score": ("score", "points", "seconds", "time", "correct"),
    "level": ("level", "radical"),
    "instance": ("instance", "item", "incidental"),
    "family": ("model", "family"),
}


@dataclass(frozen=True)
class _Cell:
    """A score, where it stands, and its label in each other role."""

    row: int
    column: int
    score: float | None
    labels: Mapping[str, str]


def read_scores(
    path: str | PathLike[str],
    *,
    columns: Mapping[str, str] | None = None,
    log: bool = False,
    missing: Sequence[float] | None = None,
    about: Sequence[str] = (),
) -> tuple[Scores, list[str]]:
    """The scores, and notes for the user. `columns` gives a role in `HEADERS` another header, or "" for none.

    `missing` lists the codes for a gap; without it, a score that looks like one is refused. `about` names the columns
    of a wide table that hold no scores.
    """
    given = dict(columns or {})
    if unknown := given.keys() - HEADERS.keys():
        raise InputError(f"{min(unknown)!r} is not a role for a column. The roles: {', '.join(HEADERS)}.")
    table = read_table(path, expect=[*filter(None, given.values()), *(n for names in HEADERS.values() for n in names)])
    found, notes = _find_columns(table, given), list(table.notes)
    if "score" not in given and _is_wide(table, found):
        table, summaries = without_summaries(table, found["person"])
        table, cells, note = _wide_cells(table, found, given, about)
        notes += [*summaries, note]
    else:
        if "score" not in found:
            raise _lacking(table, "score")
        notes.append("Columns: " + ", ".join(f"{role} = {table.header[at]}" for role, at in found.items()) + ".")
        cells = list(_column_cells(table, found.pop("score"), found, {}))
    kept = [cell for cell in cells if cell.score is not None and cell.score not in (missing or ())]
    if not kept:
        raise InputError(f"{table.source} has no scores in it. This model suits sums, counts and times.")
    if len(kept) < len(cells):
        notes.append(f"Left out for having no score: {len(cells) - len(kept):,}.")
    values = [cell.score or 0.0 for cell in kept]
    codes = _codes(values) if missing is None else set()
    for cell, value in zip(kept, values, strict=True):
        if empty := [role for role, label in cell.labels.items() if not label]:
            raise InputError(f"{table.where(cell.row, found[empty[0]])} is empty, but the row has a score.")
        if value in codes:
            raise InputError(
                f"{table.where(cell.row, cell.column)}: {value:g} looks like a code, not a score. "
                f"Add --missing={value:g} if it is one, or --missing=none if it is not."
            )
        if log and value <= 0:
            place = table.where(cell.row, cell.column)
            raise InputError(f"{place}: {value:g} has no logarithm. Add --missing={value:g} if it is a code.")
    labels = {role: [cell.labels[role] for cell in kept] for role in kept[0].labels}
    for role in {"person", "level"} & labels.keys():
        spellings: dict[str, str] = {}
        labels[role] = [spellings.setdefault(name.casefold(), name) for name in labels[role]]
    if "instance" in labels and (repeats := len(values) - len(set(zip(*labels.values(), strict=True)))):
        notes.append(f"Scores that repeat a person and an instance, each counted as a further try: {repeats:,}.")
    return Scores(score=[math.log(value) if log else value for value in values], **labels), notes


def _codes(values: Sequence[float]) -> set[float]:
    """The usual codes for a gap, where they lie well outside the other scores."""
    others = set(values) - {*NEGATIVE_CODES, *CODES}
    low, high = min(others, default=0), max(others, default=math.inf)
    return {*(code for code in NEGATIVE_CODES if code < 3 * min(low, 0)), *(c for c in CODES if c > 2 * high + 2)}


def _is_wide(table: Table, found: Mapping[str, int]) -> bool:
    """Whether people have about one row each, or one for each level. A column named score is then a total."""
    rows = {tuple(row[at] for role, at in found.items() if role != "score") for row in table.rows}
    return "instance" not in found and len(table.header) - len(found) >= 2 and len(rows) > 0.75 * len(table.rows)


def _wide_cells(
    table: Table, found: Mapping[str, int], given: Mapping[str, str], about: Sequence[str]
) -> tuple[Table, list[_Cell], str]:
    """A row with "level" or "family" in place of a name gives that of each column."""
    header, roles = table.header, {role: at for role, at in found.items() if role != "score"}
    places = [at for at, name in enumerate(header) if name and at not in found.values() and not is_no_item(name, about)]
    if not places:
        raise _lacking(table, "score")
    require_items(table.source, [header[at] for at in places])
    own = {} if given.get("instance") == "" else {"instance": list(header)}
    for role in ("level", "family"):
        table, rows = take_rows(table, found["person"], HEADERS[role])
        if rows and given.get(role) != "":
            if blank := [header[at] for at in places if not rows[0][at]]:
                raise InputError(f"{table.source}: the column {blank[0]} has no {role}. Fill it in, or add --about.")
            own[role] = rows[0]
    seen = set()
    for at, row in enumerate(table.rows):
        if (key := tuple(row[place].casefold() for place in roles.values())) in seen and all(key):
            raise InputError(f"{table.where(at)} is a second row for {row[found['person']]}. Give each person an id.")
        seen.add(key)
    cells = [
        cell for at in places for cell in _column_cells(table, at, roles, {role: row[at] for role, row in own.items()})
    ]
    note = f"Read {len(places):,} columns of scores, from {header[places[0]]} to {header[places[-1]]}."
    shared = ' Each is one instance; if everyone had their own, add --instance "".'
    return table, cells, note + shared * ("instance" in own)


def _column_cells(table: Table, column: int, roles: Mapping[str, int], fixed: Mapping[str, str]) -> Iterator[_Cell]:
    for row, score in enumerate(table.numbers(column)):
        yield _Cell(row, column, score, {**{role: table.rows[row][at] for role, at in roles.items()}, **fixed})


def _find_columns(table: Table, given: Mapping[str, str]) -> dict[str, int]:
    found = {role: table.require(header) for role, header in given.items() if header}
    if len(set(found.values())) < len(found):
        raise InputError("One column is given two roles.")
    for role, names in HEADERS.items():
        usual = (table.find(name) for name in names if role not in given)
        if (at := next((at for at in usual if at is not None and at not in found.values()), None)) is not None:
            found[role] = at
    if "person" not in found:
        raise _lacking(table, "person")
    return {role: found[role] for role in HEADERS if role in found}


def _lacking(table: Table, role: str) -> InputError:
    names = ", ".join(name[:30] for name in table.header[:12])
    return InputError(f"{table.source} has no {role} column among: {names}. Name the column with --{role}.")
