"""What other files say about the items and the pupils, joined by id."""

import json
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.files import read_text
from mwpgen.measurement.responses.columns import ROLES, plain_name
from mwpgen.measurement.responses.data import Option
from mwpgen.measurement.responses.layouts import Info
from mwpgen.tables import Table, read_table

LETTERS = string.ascii_uppercase[:10]
_COPIED = ("family", "model", "topic", "standard", "situation", "text", "equation", "unit")
_NOT_ABOUT_THE_INSTANCE = ("student", "sheet", "label", "group", "number", "solution", "verdict")

Rows = dict[str, dict[str, str]]


@dataclass
class Joined:
    info: Info
    records: dict[str, Mapping[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def join_items(items: Sequence[str], info: Info, paths: Sequence[Path]) -> Joined:
    """`info` with the columns of each file, which win where they are filled in."""
    joined = Joined(dict(info))
    described: set[str] = set()
    for path in paths:
        if path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
            records = dict(_instances(path))
            joined.records |= {name: records[name] for name in items if name in records}
            rows = {name: _flatten(path, record) for name, record in records.items()}
        else:
            table = read_table(path, [*ROLES["item"], *ROLES["key"], "family", "model"])
            joined.notes += table.notes
            rows = _item_rows(table)
        described |= _merge(joined, items, rows, path, "items")
    if paths and (left := [name for name in items if name not in described]):
        joined.notes.append(f"{len(left):,} of {len(items):,} items are in no file of items, such as {left[0]}.")
    return joined


def join_people(persons: Sequence[str], info: Info, path: Path | None) -> Joined:
    joined = Joined(dict(info))
    if path is not None:
        table = read_table(path, ROLES["person"])
        joined.notes += table.notes
        found = _merge(joined, persons, _rows(table, table.require("person", *ROLES["person"]), {}), path, "pupils")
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


def _merge(joined: Joined, names: Sequence[str], rows: Rows, path: Path, noun: str) -> set[str]:
    loose = {name.casefold(): row for name, row in rows.items()}
    found = [rows.get(name, loose.get(name.casefold())) for name in names]
    if all(row is None for row in found):
        example = f", and the file has {next(iter(rows))!r}" if rows else ""
        raise InputError(f"{path} has none of the {noun}: the responses have {names[0]!r}{example}.")
    for column in dict.fromkeys(column for row in found for column in row or ()):
        before = joined.info.get(column, ("",) * len(names))
        joined.info[column] = tuple((row or {}).get(column) or old for row, old in zip(found, before, strict=True))
    return {name for name, row in zip(names, found, strict=True) if row is not None}


def _item_rows(table: Table) -> Rows:
    ids = table.require(*ROLES["item"])
    renamed = {table.find(*ROLES[role]): role for role in ("family", "model")}
    names: tuple[str, ...] = (*ROLES["key"], "answer", "correct")
    if table.find("verdict") is not None:
        # Our own export: its "key" is the answer with a unit, and one instance may stand in several places.
        names = ("correct option", "answer", "key")
        renamed |= {table.find(name): "" for name in _NOT_ABOUT_THE_INSTANCE}
    keys = [place for name in names if (place := table.find(name)) is not None]
    for row in table.rows if keys else ():
        row[keys[0]] = next(filter(None, (row[place] for place in keys)), "")
    return _rows(table, ids, renamed | {place: "" if at else "key" for at, place in enumerate(keys)})


def _rows(table: Table, ids: int, renamed: Mapping[int | None, str]) -> Rows:
    names = [renamed.get(place, plain_name(name)) if place != ids else "" for place, name in enumerate(table.header)]
    rows: Rows = {}
    for at, row in enumerate(table.rows):
        cells = {name: cell for name, cell in zip(names, row, strict=True) if name}
        if row[ids] and rows.setdefault(row[ids], cells) != cells:
            raise InputError(f"{table.where(at, ids)}: {row[ids]!r} is listed twice, with different entries.")
    return rows


def _instances(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict) or "id" not in record:
                raise InputError(f'{path}, line {number} is not a JSON object with an "id".')
            yield str(record["id"]), record


def _flatten(path: Path, record: Mapping[str, Any]) -> dict[str, str]:
    """An instance in the columns of a table of items."""
    cells = {name: record.get(name) for name in _COPIED} | {"key": record.get("answer")}
    if "family" not in record and "verdict" in record:
        # In a problem from `generate`, "model" names the story's writer.
        del cells["model"]
    try:
        for prefix in ("value", "feature"):
            cells |= {f"{prefix}_{name}": value for name, value in (record.get(f"{prefix}s") or {}).items()}
        for letter, option in zip(LETTERS, record.get("options") or (), strict=False):
            cells[letter.lower()] = option["value"]
            cells[f"{letter.lower()}_misconception"] = option.get("misconception") or ""
            if option.get("correct"):
                cells["key"] = letter
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"{path}: the values or options of {record['id']} are not as mwpgen writes them.") from None
    return {name: str(value) for name, value in cells.items() if value is not None}
