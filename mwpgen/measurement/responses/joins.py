"""What other files say about the items and the pupils, joined by id."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.measurement.responses.columns import LETTERS, ROLES
from mwpgen.measurement.responses.data import Option
from mwpgen.measurement.responses.item_files import ItemFile, Rows, rows_by_id
from mwpgen.measurement.responses.layouts import Info
from mwpgen.tables import read_table


@dataclass
class Joined:
    info: Info
    records: dict[str, Mapping[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def join_items(items: Sequence[str], info: Info, files: Sequence[ItemFile]) -> Joined:
    """`info` with the columns of each file, which win where they are filled in."""
    joined = Joined(dict(info))
    described: set[str] = set()
    for file in files:
        joined.records |= {name: file.records[name] for name in items if name in file.records}
        joined.notes += file.notes
        described |= _merge(joined, items, file.rows)
    if not described:
        require_described(items, files)
    if files and (left := [name for name in items if name not in described]):
        joined.notes.append(f"{len(left):,} of {len(items):,} items are in no file of items, such as {left[0]}.")
    return joined


def require_described(items: Sequence[str], files: Sequence[ItemFile]) -> None:
    """Refuse a file that describes none of the items, or a mistyped id would silently correct nothing."""
    names = {name.casefold() for name in items}
    for file in files:
        if names.isdisjoint(map(str.casefold, file.rows)):
            raise _none_of("items", items, file.rows, file.path)


def join_people(persons: Sequence[str], info: Info, path: Path | None) -> Joined:
    joined = Joined(dict(info))
    if path is not None:
        table = read_table(path, ROLES["person"])
        joined.notes += table.notes
        rows = rows_by_id(table, table.require("person", *ROLES["person"]), {})
        if not (found := _merge(joined, persons, rows)):
            raise _none_of("pupils", persons, rows, path)
        if len(found) < len(persons):
            joined.notes.append(f"{len(persons) - len(found):,} of {len(persons):,} pupils are not in {path}.")
    return joined


def take_options(items: Sequence[str], info: Info) -> dict[str, tuple[Option, ...]]:
    """Move the columns A, A_misconception, B and so on out of `info`, and into each item's options."""
    if not any(f"{letter.lower()}_misconception" in info for letter in LETTERS):
        return {}
    blank = ("",) * len(items)
    values, reasons, _ = (
        [info.pop(letter.lower() + suffix, blank) for letter in LETTERS]
        for suffix in ("", "_misconception", "_feedback")
    )
    options = {
        name: tuple(
            Option(letter, value[at], reason[at])
            for letter, value, reason in zip(LETTERS, values, reasons, strict=True)
            if value[at] or reason[at] or not any(column[at] for column in values)
        )
        for at, name in enumerate(items)
        if any(column[at] for column in values + reasons)
    }
    # Without values, only the columns tell how many options there are.
    count = 1 + max(at for at, column in enumerate(reasons) if column is not blank)
    return {name: some if some[0].value else some[:count] for name, some in options.items()}


def _merge(joined: Joined, names: Sequence[str], rows: Rows) -> set[str]:
    loose = {name.casefold(): row for name, row in rows.items()}
    found = [rows.get(name, loose.get(name.casefold())) for name in names]
    for column in dict.fromkeys(column for row in found for column in row or ()):
        before = joined.info.get(column, ("",) * len(names))
        joined.info[column] = tuple((row or {}).get(column) or old for row, old in zip(found, before, strict=True))
    return {name for name, row in zip(names, found, strict=True) if row is not None}


def _none_of(noun: str, names: Sequence[str], rows: Rows, path: Path) -> InputError:
    example = f", and the file has {next(iter(rows))!r}" if rows else ""
    return InputError(f"{path} has none of the {noun}: the responses have {names[0]!r}{example}.")
