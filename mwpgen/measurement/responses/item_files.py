"""Files that describe items: mwpgen's own exports and samples, or any table with a column of ids."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.measurement.responses.answers import value_of
from mwpgen.measurement.responses.columns import LETTERS, ROLES, form_of, plain_name
from mwpgen.tables import Table, read_table
from mwpgen.tables.json_lines import json_lines

_COPIED = ("family", "model", "topic", "standard", "situation", "text", "equation", "unit")
_NOT_ABOUT_THE_INSTANCE = ("student", "sheet", "label", "group", "number", "level", "solution", "verdict")
_NOT_TABLES = (".xml", ".zip", ".gift", ".pdf", ".docx")

Rows = dict[str, dict[str, str]]


@dataclass(frozen=True)
class ItemFile:
    """`rows` and `records` are keyed by id. `places` gives the id at each number of each form, such as ("A", 3)."""

    path: Path
    rows: Rows
    records: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    places: Mapping[tuple[str, int], str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def read_item_file(path: Path) -> ItemFile:
    suffix = path.suffix.lower()
    if suffix in (*_NOT_TABLES, ".yaml", ".yml"):
        raise InputError(
            f"{path} is not a table of items. Run the command that exported the test again with -o items.csv, "
            "which lists the same problems, and give that file."
        )
    if suffix in (".jsonl", ".ndjson", ".json"):
        records = dict(_instances(path))
        return ItemFile(path, {name: _flatten(path, record) for name, record in records.items()}, records)
    table = read_table(path, [*ROLES["item"], *ROLES["key"], "family", "model"])
    ids = table.require(*ROLES["item"])
    return ItemFile(path, _item_rows(table, ids), places=_places(table, ids), notes=table.notes)


def rows_by_id(table: Table, ids: int, renamed: Mapping[int | None, str]) -> Rows:
    """Each id's other cells, under their plain names. A column that is `renamed` to "" is left out."""
    names = [renamed.get(place, plain_name(name)) if place != ids else "" for place, name in enumerate(table.header)]
    rows: Rows = {}
    for at, row in enumerate(table.rows):
        cells = {name: cell for name, cell in zip(names, row, strict=True) if name}
        if row[ids] and rows.setdefault(row[ids], cells) != cells:
            raise InputError(f"{table.where(at, ids)}: {row[ids]!r} is listed twice, with different entries.")
    return rows


def _item_rows(table: Table, ids: int) -> Rows:
    renamed = {table.find(*ROLES[role]): role for role in ("family", "model")}
    names: tuple[str, ...] = (*ROLES["key"], "answer", "correct")
    is_export, is_marking_sheet = (table.find(name) is not None for name in ("verdict", "student"))
    if is_export or is_marking_sheet:
        # An export's "key" is the answer with a unit. In both, one instance may stand in several places.
        names = ("correct option", "answer", "key") if is_export else ("key",)
        renamed |= {table.find(name): "" for name in (*_NOT_ABOUT_THE_INSTANCE, "answer", "correct")}
    keys = [place for name in names if (place := table.find(name)) is not None]
    for row in table.rows if keys else ():
        row[keys[0]] = next(filter(None, (row[place] for place in keys)), "")
    return rows_by_id(table, ids, renamed | {place: "" if at else "key" for at, place in enumerate(keys)})


def _places(table: Table, ids: int) -> dict[tuple[str, int], str]:
    """Empty unless each number of each form has one item. A quiz that draws from groups has no such places."""
    places: dict[tuple[str, int], str] = {}
    forms, numbers = table.column(table.find("label", "form")), table.column(table.find("number"))
    for form, number, name in zip(forms, numbers, table.column(ids), strict=True):
        if (at := value_of(number)) is None or places.setdefault((form_of(form), int(at)), name) != name:
            return {}
    return {} if table.find("group") is not None else places


def _instances(path: Path) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for number, record in json_lines(path):
        if "id" not in record:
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
