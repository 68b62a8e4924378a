"""Finding the pupils' names in a table, however its columns are named."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from mwpgen.classroom.pupils import MAX_PUPILS
from mwpgen.classroom.words import folded, section
from mwpgen.errors import InputError
from mwpgen.files import MIB, read_bytes
from mwpgen.tables import Table, fold, parse_table
from mwpgen.tables.limits import Limits

# Room for a school's gradebook, of which a filter shows one class, and for Excel's million empty rows.
LIMITS = Limits(size=16 * MIB, rows=1_100_000, columns=2000, cells=5_000_000)
_TITLE = re.compile(r"(?i):|\b(?:class|roster|list|room|grade|year|period|20\d\d)\b|^\d+[a-z]\b")
_HEADING = re.compile(r"(?i)(?:group|table|team|period|section|class|room|set) \w{1,3}|[\w ]{1,20}:.*")
_DECORATION = re.compile(r"^[•·▪◦*–-]\s+|\s*\*+$")
# As in "Pronouns (optional)", and a form's "What is your name?".
_PADDING = re.compile(r"(?i)[(（].*|^(?:what(?: is| are|['’]s) )?your ")
# What no child's name has, and must not head a sheet. Excel's plain CSV itself turns Nguyễn into "Nguy?n".
_NO_NAME = re.compile(r"\?(?![^()]*\))|\ufffd")
_COUNT = re.compile(r"(?i)(?:total|count|number of)\b.*|\d+ (?:pupils|students|children)\b.*")


@dataclass(frozen=True)
class ClassList:
    """`names[i]` is the name in `table.rows[i]`. `columns` gives the index of each column in words.toml, or None."""

    names: tuple[str, ...]
    table: Table
    columns: dict[str, int | None]


def read_class_list(path: str | PathLike[str], most: int = MAX_PUPILS) -> tuple[tuple[str, ...], Table]:
    """A roster's names and its table, with no meaning given to the other columns."""
    found = parse_class_list(read_bytes(Path(path), LIMITS.size), str(path), most)
    return found.names, found.table


def parse_class_list(data: bytes, filename: str, most: int) -> ClassList:
    expected = [name for row in section("columns").values() for name in row]
    table = _with_header(parse_table(data, filename, expected, visible_only=True, limits=LIMITS))
    if len(table.rows) > most:
        raise InputError(f"{filename} has {len(table.rows):,} rows. It may list at most {most:,} pupils.")
    # Lists that were pasted one below another repeat their header.
    header = list(map(fold, table.header))
    kept = [at for at, row in enumerate(table.rows) if fold(row[0]) != header[0] or list(map(fold, row)) != header]
    if kept and _COUNT.fullmatch(label := next(filter(None, table.rows[kept[-1]]))):
        note = f'{table.where(kept.pop())}: "{label[:40]}" was left out as a summary row.'
        table = replace(table, notes=(*table.notes, note))
    if strays := {at: label for at in kept if (label := _stray(table.rows[at]))}:
        listed = ", ".join(f'"{label[:30]}"' for label in list(strays.values())[:10])
        table = replace(table, notes=(*table.notes, f"{filename}: left out, as no pupil's name: {listed}."))
        kept = [at for at in kept if at not in strays]
    table = replace(table, rows=[table.rows[at] for at in kept], lines=[table.lines[at] for at in kept])
    bare = replace(table, header=tuple(_PADDING.sub("", cell) for cell in table.header))
    columns = {key: table.find(*names) for key, names in section("columns").items()}
    for key, names in section("columns").items():
        columns[key] = bare.find(*names) if columns[key] is None and key != "interests" else columns[key]
    if columns["first"] is not None and columns["last"] is not None:
        # Beside these, a column "Student" holds ids more often than names.
        columns["name"] = None
    if all(columns[key] is None for key in ("name", "first", "preferred")):
        found = ", ".join(cell[:30] for cell in table.header[:8])
        raise InputError(
            f"{filename} has no column named name: it starts with {found}. "
            "Head the columns name, interests, pronouns and level. Only name is needed."
        )
    if not kept:
        raise InputError(" ".join([f"{filename} lists no pupils below its column names.", *table.notes]))
    return ClassList(tuple(_name(table, at, columns) for at in range(len(kept))), table, columns)


def _stray(row: Sequence[str]) -> str:
    """The label of a row that is a heading, a remark, or a gradebook's own."""
    label, *rest = filter(None, row)
    return label if fold(label) in folded("values", "no_pupil") or (not rest and _HEADING.fullmatch(label)) else ""


def _name(table: Table, at: int, columns: dict[str, int | None]) -> str:
    cell = {key: "" if index is None else table.rows[at][index] for key, index in columns.items()}
    if "\n" in cell["name"] and re.search(r"[,;\t]", cell["name"]):
        raise InputError(f"{table.where(at)}: the name runs over several rows. Look for a stray quote mark.")
    words = _DECORATION.sub("", (cell["name"] or cell["first"] or cell["preferred"])[:1000]).split()
    words += [word for word in cell["last"].split() if not cell["name"] or word not in cell["name"]]
    if not words:
        raise InputError(f"{table.where(at)} has no name. Add one, or delete the row.")
    name = " ".join(words)
    if damaged := next(filter(_NO_NAME.search, (name, cell["preferred"].strip("?"))), ""):
        raise InputError(
            f'{table.where(at)}: "{damaged[:40]}" looks like a damaged name, as a plain CSV may give. '
            'Type it again, and save the roster as "CSV UTF-8" or as .xlsx.'
        )
    return name


def _with_header(table: Table) -> Table:
    """A bare list of names has a pupil in its first row."""
    known = (folded("columns", key) for key in ("name", "first", "preferred"))
    if len(table.header) > 1 or any(fold(table.header[0]) in names for names in known):
        return table
    first = table.header[0]
    if any(fold(first) in folded("columns", key) for key in section("columns")):
        return table
    if _TITLE.search(first):
        note = f'{table.source} has no column names, and "{first[:40]}" was taken for a title.'
        return replace(table, header=("name",), notes=(*table.notes, note))
    note = f'{table.source} has no column names, so each row was taken for a name, from "{first[:40]}" on.'
    lines = [table.header_line, *table.lines]
    return Table(table.source, ("name",), [[first], *table.rows], lines, (*table.notes, note), lines[0] - 1)
