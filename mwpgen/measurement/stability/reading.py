"""Reading scores from a table with one row for each score."""

import math
from collections.abc import Mapping
from os import PathLike

from mwpgen.errors import InputError
from mwpgen.measurement.stability.layout import Scores
from mwpgen.tables import Table, read_table

HEADERS = {
    "person": ("person", "student id", "student", "pupil", "subject", "name"),
    "score": ("score", "points", "seconds", "time", "correct"),
    "level": ("level", "radical"),
    "instance": ("instance", "item", "incidental"),
    "family": ("model", "family"),
}


def read_scores(
    path: str | PathLike[str], *, columns: Mapping[str, str] | None = None, log: bool = False
) -> tuple[Scores, list[str]]:
    """The scores, and notes for the user. `columns` gives a role in `HEADERS` another header, or "" for none."""
    given = dict(columns or {})
    if unknown := given.keys() - HEADERS.keys():
        raise InputError(f"{min(unknown)!r} is not a role for a column. The roles: {', '.join(HEADERS)}.")
    table = read_table(path, expect=[*filter(None, given.values()), *(n for names in HEADERS.values() for n in names)])
    found = _find_columns(table, given)
    notes = [*table.notes, "Columns: " + ", ".join(f"{role} = {table.header[at]}" for role, at in found.items()) + "."]
    column = found.pop("score")
    values = {row: value for row, value in enumerate(table.numbers(column)) if value is not None}
    if missing := len(table.rows) - len(values):
        notes.append(f"Rows left out for having no score: {missing:,}.")
    for row, value in values.items():
        if empty := [at for at in found.values() if not table.rows[row][at]]:
            raise InputError(f"{table.where(row, empty[0])} is empty, but the row has a score.")
        if log and value <= 0:
            raise InputError(f"{table.where(row, column)}: {value:g} has no logarithm. Empty the cell if it is a code.")
    labels = {role: [table.rows[row][at] for row in values] for role, at in found.items()}
    if "level" in labels:
        spellings: dict[str, str] = {}
        labels["level"] = [spellings.setdefault(name.casefold(), name) for name in labels["level"]]
    if "instance" in labels and (repeats := len(values) - len(set(zip(*labels.values(), strict=True)))):
        notes.append(f"Rows that repeat a person and an instance, each counted as a further try: {repeats:,}.")
    return Scores(score=[math.log(value) if log else value for value in values.values()], **labels), notes


def _find_columns(table: Table, given: Mapping[str, str]) -> dict[str, int]:
    found = {role: table.require(header) for role, header in given.items() if header}
    if len(set(found.values())) < len(found):
        raise InputError("One column is given two roles.")
    for role, names in HEADERS.items():
        usual = (table.find(name) for name in names if role not in given)
        if (at := next((at for at in usual if at is not None and at not in found.values()), None)) is not None:
            found[role] = at
        elif role in ("person", "score") and role not in found:
            raise InputError(
                f"{table.source} has no {role} column among: {', '.join(name[:30] for name in table.header[:12])}. "
                f"The table needs one row for each score; name the column with --{role}."
            )
    return {role: found[role] for role in HEADERS if role in found}
