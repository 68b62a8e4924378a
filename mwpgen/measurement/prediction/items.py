"""Items to learn from or to predict for, and reading them from a table or a JSON Lines file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.tables import Table, read_table
from mwpgen.tables.json_lines import json_lines

MAX_ITEMS = 20_000
MIN_FAMILIES = 5
MOST_ERROR = 2.0
HEADERS = {
    "id": ("item", "id", "item id"),
    "text": ("text", "story", "problem", "question"),
    "equation": ("equation",),
    "family": ("family", "model"),
    "form": ("type", "item type"),
    "level": ("grade", "standard", "level"),
}
TARGETS = {"difficulty": ("b", "difficulty"), "seconds": ("seconds", "time")}


@dataclass(frozen=True)
class Item:
    """`form` is the item's type, such as "choice"; `level` its grade or standard. `extra` holds features of your own.

    Items of one `family` are held out together. Without one, so are items whose texts differ only in their numbers.
    """

    id: str
    text: str
    equation: str = ""
    family: str = ""
    form: str = ""
    level: str = ""
    difficulty: float | None = None
    seconds: float | None = None
    extra: dict[str, float] = field(default_factory=dict)


def read_items(
    path: str | PathLike[str], features: Sequence[str] = (), *, new: bool = False
) -> tuple[list[Item], list[str]]:
    """The items of a file, or of a folder that `calibrate` wrote, and notes.

    `features` names columns of numbers. Of `new` items, no difficulty or time is read.
    """
    file = Path(path) / "items.csv" if Path(path).is_dir() else Path(path)
    names = [name for each in (*HEADERS.values(), *TARGETS.values(), features) for name in each]
    table = _instances(file) if file.suffix.lower() == ".jsonl" else read_table(file, names)
    if not 0 < len(table.rows) <= MAX_ITEMS:
        raise InputError(f"{file} has {len(table.rows):,} items. Give at least one and at most {MAX_ITEMS:,}.")
    places = {role: table.find(*each) for role, each in HEADERS.items()}
    places["difficulty"], places["seconds"] = (
        (None, None) if new else (_difficulty(table), table.find(*TARGETS["seconds"]))
    )
    if places["text"] is None:
        raise InputError(f"{file} has no column named text. To get one from mwpgen calibrate, give it --items FILE.")
    texts = {role: table.column(places[role]) for role in HEADERS}
    targets = {role: table.numbers(at) for role in TARGETS if (at := places[role]) is not None}
    extra = {name: table.numbers(table.require(name)) for name in features}
    if any(table.find(name) in (places["difficulty"], places["seconds"]) for name in features):
        raise InputError("What is to be predicted cannot also be a feature.")
    notes, models = list(table.notes), table.column(table.find("model"))
    if "difficulty" in targets and (unsound := _not_measured(table)):
        targets["difficulty"] = [None if row in unsound else b for row, b in enumerate(targets["difficulty"])]
        why = f"inherited, or has a negative slope or a standard error over {MOST_ERROR:g}"
        if not any(value is not None for column in targets.values() for value in column):
            raise InputError(f"There is nothing to learn from in {file}: each item's b is {why}.")
        notes.append(f"Items left out because b is {why}: {len(unsound):,}.")
    if targets and len(set(texts["family"])) < MIN_FAMILIES <= len(set(models)):
        texts["family"] = models
        notes.append(
            "The families are too few, so item models are held out instead. A new family may be missed by more."
        )
    items = []
    for row, line in enumerate(table.lines):
        words = {role: column[row] for role, column in texts.items()}
        own = {name: value for name, column in extra.items() if (value := column[row]) is not None}
        if lacking := [name for name in features if name not in own] + ["text"] * (not words["text"]):
            raise InputError(f"{table.where(row)} has no {lacking[0]}.")
        measured = {role: column[row] for role, column in targets.items()}
        items.append(Item(**words | {"id": words["id"] or f"row {line}"}, **measured, extra=own))  # type: ignore[arg-type]
    return items, notes


def require_sound(items: Sequence[Item]) -> None:
    for item in items:
        numbers = [value for value in (item.difficulty, item.seconds, *item.extra.values()) if value is not None]
        if not all(math.isfinite(value) and abs(value) < 1e12 for value in numbers):
            raise InputError(f"The item {item.id} has a value that is not a usable number.")
        if item.seconds is not None and item.seconds <= 0:
            raise InputError(f"The item {item.id} took {item.seconds:g} seconds. Leave an unknown time empty.")


def _difficulty(table: Table) -> int | None:
    """The column b, unless it may be the second option of a multiple-choice item."""
    if not ({"A", "B"} <= set(table.header) and table.find("se_b", "scaling") is None):
        return table.find(*TARGETS["difficulty"])
    if table.find("difficulty", "B_misconception") is None:
        raise InputError(f"{table.source}: the column B may be an option. If it is the difficulty, name it difficulty.")
    return table.find("difficulty")


def _not_measured(table: Table) -> set[int]:
    """The rows of a calibration whose b says next to nothing of the item. One b of 80 would swamp the rest."""
    if table.find("se_b") is None or table.find("status") is None:
        return set()
    errors, slopes = (table.numbers(table.require(name)) for name in ("se_b", "a"))
    rows = enumerate(zip(table.column(table.find("status")), errors, slopes, strict=True))
    return {
        row for row, (status, error, a) in rows if status == "inherited" or (error or 0) > MOST_ERROR or (a or 0) < 0
    }


def _instances(path: Path) -> Table:
    """The output of `generate` or `family sample`, as a table."""
    records = {line: {name: v for name, v in record.items() if v is not None} for line, record in json_lines(path)}
    header = tuple(dict.fromkeys(name for record in records.values() for name in record))
    rows = [[str(record.get(name, "")) for name in header] for record in records.values()]
    return Table(str(path), header, rows, list(records))
