"""The table of objectives: one row each, in teaching order."""

import os
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.measurement.assembly.objectives import STANDARD_RELIABILITY, Objective
from mwpgen.tables import Table, fold, read_table, write_csv

COLUMNS = {
    "name": ("objective", "objectives", "name"),
    "minutes": ("minutes", "minutes per item", "time", "time per item"),
    "value": ("value", "importance"),
    "prior_right": ("prior_right",),
    "prior_total": ("prior_total",),
    "choices": ("choices", "format", "options"),
    "reliability": ("reliability",),
    "families": ("families", "family"),
}
REMARKS = ("", "note", "notes", "comment", "comments", "description", "standard")
_FREE = ("", "open", "free", "freeresponse")


def read_objectives(
    path: str | PathLike[str], standard_reliability: float = STANDARD_RELIABILITY
) -> tuple[tuple[Objective, ...], tuple[str, ...]]:
    """The objectives in a CSV or Excel file, and notes for the user. Families are found from the file's folder."""
    table = read_table(path, [name for names in COLUMNS.values() for name in names])
    required = ("name", "minutes", "families")
    at = {key: (table.require if key in required else table.find)(*names) for key, names in COLUMNS.items()}
    for index, name in enumerate(table.header):
        # A misspelt column would otherwise give way to its default unseen.
        if index not in at.values() and fold(name) not in REMARKS:
            known = ", ".join(names[0] for names in COLUMNS.values())
            raise InputError(f"{table.source}: {name[:30]!r} is not a column of objectives. Use {known} or notes.")
    numbers = {
        key: table.numbers(index)
        for key, index in at.items()
        if index is not None and key not in ("name", "choices", "families")
    }
    names, formats, families = (table.column(at[key]) for key in ("name", "choices", "families"))
    objectives = []
    for row, name in enumerate(names):
        given = {key: value for key, column in numbers.items() if (value := column[row]) is not None}
        files = tuple(Path(path).parent / part for part in _parts(families[row]))
        _check_row(table, row, given, files)
        try:
            choices, rest = _choices(formats[row]), {"reliability": standard_reliability} | given
            objectives.append(Objective(name, choices=choices, families=files, **rest))
        except InputError as error:
            raise InputError(f"{table.where(row)}: {error}") from None
    if not objectives:
        raise InputError(f"{table.source} lists no objectives below its column names.")
    return tuple(objectives), table.notes


def write_objectives(objectives: Sequence[Objective], path: str | PathLike[str]) -> None:
    """A CSV file that `read_objectives` reads back."""
    rows = [
        [
            each.name,
            *(f"{number:.10g}" for number in (each.minutes, each.value, each.prior_right, each.prior_total)),
            str(each.choices),
            f"{each.reliability:.10g}",
            "; ".join(relative(family, Path(path)) for family in each.families),
        ]
        for each in objectives
    ]
    write_csv(Path(path), [names[0] for names in COLUMNS.values()], rows)


def relative(family: Path, naming_file: Path) -> str:
    """A family's path from the file that names it, so that their folder can be moved."""
    family, folder = family.resolve(), naming_file.resolve().parent
    return Path(os.path.relpath(family, folder) if family.anchor == folder.anchor else family).as_posix()


def _parts(cell: str) -> list[str]:
    parts = re.split(r"[;|\n]|(?<=\.yaml)[, ]|(?<=\.yml)[, ]", cell.replace("\\", "/"))
    return list(dict.fromkeys(filter(None, map(str.strip, parts))))


def _check_row(table: Table, row: int, given: dict[str, float], files: tuple[Path, ...]) -> None:
    if "minutes" not in given:
        raise InputError(f"{table.where(row)} gives no minutes for an item.")
    if ("prior_right" in given) != ("prior_total" in given):
        raise InputError(f"{table.where(row)}: give both prior_right and prior_total, or neither.")
    if not files:
        raise InputError(f"{table.where(row)} names no family file.")


def _choices(cell: str) -> int:
    if fold(cell) in _FREE:
        return 0
    if not (match := re.fullmatch(r"(\d)(?:[.,]0+)? ?(?:choices|options)?", cell.lower())):
        raise InputError(f"{cell[:30]!r} is not a format. Write the number of options, or 0 for free response.")
    return int(match[1])
