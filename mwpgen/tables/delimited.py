"""The cells of a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from mwpgen.errors import InputError
from mwpgen.tables.cells import Cells, tidy
from mwpgen.tables.decoding import decode
from mwpgen.tables.headers import SEARCHED_ROWS, find_header
from mwpgen.tables.limits import Limits
from mwpgen.tables.writing import GUARDED

_SEPARATORS = "\t;,|"
# Excel's hint at the separator, and the fence around a table that was pasted from a chat.
_NOT_CELLS = re.compile(r'\A"?sep=.*|\A```.*|^```\s*\Z', re.MULTILINE | re.IGNORECASE)
_END = "\0"


def read_delimited(data: bytes, source: str, expect: frozenset[str], limits: Limits) -> Cells:
    text, notes = decode(data, source)
    text = tidy(text).replace("\r\n", "\n").replace("\r", "\n")
    if "```" in text or "sep=" in text[:8].lower():
        text = _NOT_CELLS.sub("", text)
    top = text[: 2**24].split("\n", SEARCHED_ROWS)[:SEARCHED_ROWS]
    limits.check(source, rows=text.count("\n"), columns=max(line.count(sign) for line in top for sign in _SEPARATORS))
    separator = max(_SEPARATORS, key=lambda separator: _fit(text, separator, expect))
    limits.check(source, cells=text.count(separator))
    rows: list[list[str]] = []
    try:
        rows.extend(_rows(f"{text}\n{_END}", separator))
    except csv.Error:
        rows.append([])
    # A quotation mark that is never closed would silently swallow every later row, and this last one.
    if rows.pop() != [_END]:
        raise InputError(f"{source}, row {len(rows) + 1}: a quotation mark is not closed, or a cell is far too long.")
    if GUARDED.search(text):
        rows = [[cell[1:] if GUARDED.match(cell) else cell for cell in row] for row in rows]
    return Cells(rows, notes)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return (list(map(str.strip, row)) for row in reader)


def _fit(text: str, separator: str, expect: frozenset[str]) -> tuple[int, int, int]:
    """How well a separator explains the top of the file: names found, rows as wide as the header, and width."""
    try:
        rows = list(islice(_rows(text[: 2**21], separator), SEARCHED_ROWS))
    except csv.Error:
        return -1, 0, 0
    if (header := find_header(rows, expect)) is None:
        return -1, 1, 0
    width = len(rows[header.row])
    regular = sum(len(row) == width > 1 for row in rows[header.row :])
    # With one column, a separator that splits some row is kept, so that the row is reported and not misread.
    return header.matches, regular, width if width > 1 else -all(len(row) < 2 for row in rows[header.row :])
