"""The table of objectives: one row each, in teaching order."""

import difflib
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
_HEADINGS = [name for names in COLUMNS.values() for name in names]
_FREE = ("", "open", "free", "freeresponse")


def read_objectives(
    path: str | PathLike[str], standard_reliability: float = STANDARD_RELIABILITY
) -> tuple[tuple[Objective, ...], tuple[str, ...]]:
    """The objectives in a CSV or Excel file, and notes for the user. Families are found from the file's folder."""
    table = read_table(path, _HEADINGS)
    required = ("name", "minutes", "families")
    at = {key: (table.require if key in required else table.find)(*names) for key, names in COLUMNS.items()}
    notes = (*table.notes, *_unused(table, at))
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
    return tuple(objectives), notes


def write_objectives(objectives: Sequence[Objective], path: str | PathLike[str]) -> None:
    """A CSV file that `read_objectives` reads back. It replaces only a table of the same objectives."""
    if Path(path).is_file() and Path(path).stat().st_size and not _lists_only(Path(path), objectives):
        raise InputError(f"{path} holds something other than these objectives, which would be lost. Name another file.")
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


def _lists_only(path: Path, objectives: Sequence[Objective]) -> bool:
    try:
        table = read_table(path, _HEADINGS)
        names = table.column(table.require(*COLUMNS["name"]))
    except InputError:
        return False
    has_other_columns = set(map(fold, table.header)) - {"", *map(fold, _HEADINGS)}
    return not has_other_columns and set(names) <= {each.name for each in objectives}


def relative(family: Path, naming_file: Path) -> str:
    """A family's path from the file that names it, so that their folder can be moved."""
    family, folder = family.resolve(), naming_file.resolve().parent
    return Path(os.path.relpath(family, folder) if family.anchor == folder.anchor else family).as_posix()


def _unused(table: Table, at: dict[str, int | None]) -> list[str]:
    """A note on the other columns. One that resembles a missing column is refused, or a default would replace it."""
    others = [name for index, name in enumerate(table.header) if name and index not in at.values()]
    missing = {fold(name): COLUMNS[key][0] for key in at if at[key] is None for name in COLUMNS[key]}
    for name in others:
        like = difflib.get_close_matches(fold(name[:40]), missing, 1, 0.75)
        if like := like or [known for known in missing if known[:5] in fold(name)]:
            wanted = "prior_right and prior_total" if like[0].startswith("prior") else missing[like[0]]
            raise InputError(f"{table.source}: {name[:30]!r} is not a column of objectives. Did you mean {wanted}?")
    return [f"Columns of {table.source} that are not used: {', '.join(name[:30] for name in others[:8])}."] * bool(
        others
    )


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
