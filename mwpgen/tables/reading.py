"""From a file to a `Table`: its header found, and its empty rows, empty columns and totals left out."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.files import read_bytes
from mwpgen.tables.cells import Cells
from mwpgen.tables.delimited import read_delimited
from mwpgen.tables.headers import find_header
from mwpgen.tables.limits import USUAL, Limits
from mwpgen.tables.table import Table, fold
from mwpgen.tables.workbooks import OLD_EXCEL, ZIP, read_workbook

_SUMMARIES = frozenset({"total", "totals", "grandtotal", "average", "classaverage"})


def read_table(path: str | PathLike[str], expect: Iterable[str] = (), *, max_bytes: int = USUAL.size) -> Table:
    """Read a CSV, TSV or Excel file. `expect` lists column names that may occur, which helps to find the header."""
    return parse_table(read_bytes(Path(path), max_bytes), str(path), expect)


def parse_table(
    data: bytes, source: str, expect: Iterable[str] = (), *, visible_only: bool = False, limits: Limits = USUAL
) -> Table:
    """As `read_table`, for an upload. `source` names it in messages.

    Hidden rows are read unless `visible_only` is set: a filter left on while marking must not drop the other marks.
    """
    limits.check(source, size=len(data))
    names = frozenset(map(fold, expect)) - {""}
    read = read_workbook if data.startswith((ZIP, OLD_EXCEL)) else read_delimited
    grid, notes = _shown(read(data, source, names, limits), source, names, visible_only)
    if (found := find_header(grid, names)) is None:
        raise InputError(f"{source} is empty.")
    header = grid[found.row]
    lines = [line for line, row in enumerate(grid, 1) if line > found.row + 1 and any(row)]
    while lines and fold(label := next(filter(None, grid[lines[-1] - 1]))) in _SUMMARIES:
        notes.append(f'{source}, row {lines.pop()}: "{label}" was left out as a summary row.')
    width = len(header)
    limits.check(source, rows=len(lines), columns=width, cells=width * len(lines))
    rows = [grid[line - 1] for line in lines]
    for line, row in zip(lines, rows, strict=True):
        if len(row) != width:
            if any(row[width:]):
                raise InputError(
                    f"{source}, row {line}: more cells than the header in row {found.row + 1} has names. "
                    "Put quotation marks around text that has a comma or a semicolon."
                )
            row[:] = row[:width] + [""] * (width - len(row))
    used = [column for column, name in enumerate(header) if name or any(row[column] for row in rows)]
    if len(used) < width:
        rows = [[row[column] for column in used] for row in rows]
    return Table(source, tuple(header[column] for column in used), rows, lines, tuple(notes), found.row + 1)


def _shown(cells: Cells, source: str, names: frozenset[str], visible_only: bool) -> tuple[list[list[str]], list[str]]:
    """The rows, with the hidden ones emptied if asked, and the notes, which say what became of those."""
    grid, notes, hidden = cells
    header = find_header(grid, names) if hidden else None
    top = header.row + 1 if header and header.matches else 0
    lines = sorted(line for line in hidden if top < line <= len(grid) and any(grid[line - 1]))
    if not lines:
        return grid, notes
    listed = ", ".join(map(str, lines[:8])) + (f" and {len(lines) - 8:,} more" if len(lines) > 8 else "")
    which = f"{source}: the hidden or filtered {f'rows {listed} were' if len(lines) > 1 else f'row {listed} was'}"
    if not visible_only:
        return grid, [*notes, f"{which} read too. Delete any row that should not count."]
    for line in lines:
        grid[line - 1] = [""] * len(grid[line - 1])
    return grid, [*notes, f"{which} left out. Unhide any row that should count."]
