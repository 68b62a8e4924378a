"""CSV that a spreadsheet opens with its accents intact and with no text taken for a formula."""

import csv
import io
import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from mwpgen.files import write_atomically

_SIGNS = "=+@\\-＝＋－＠"
_FORMULA = re.compile(rf"[\t\r\n\0]|'*\s*[{_SIGNS}]")
_NEGATIVE = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
GUARDED = re.compile(rf"''{{0,20}}\s{{0,20}}[{_SIGNS}]")


def csv_bytes(header: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 with a byte-order mark. None is an empty cell.

    Text that starts like a formula gets an apostrophe before it, which `read_table` takes off again.
    """
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_safe, header))
    writer.writerows(map(_safe, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def write_csv(path: str | PathLike[str], header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write `csv_bytes` in one step."""
    write_atomically(Path(path), csv_bytes(header, rows))


def _safe(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NEGATIVE.fullmatch(cell):
        return "'" + cell
    return cell
