"""The cells of an Excel workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from xml.etree.ElementTree import ParseError

from mwpgen.errors import InputError
from mwpgen.tables.cells import MAX_BYTES, MAX_CELLS, TOO_BIG, Cells, tidy
from mwpgen.tables.headers import find_header
from mwpgen.tables.hidden_rows import hidden_in_xls, hidden_in_xlsx

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def read_workbook(data: bytes, source: str, expect: frozenset[str]) -> Cells:
    """The visible sheet that has most `expect`ed names, or else most cells."""
    with _refusing_damage(source):
        if data.startswith(ZIP):
            _check_size(data, source)
        sheets = _visible_sheets(data)
    headers = {name: header for name, rows in sheets.items() if (header := find_header(rows, expect))}
    if not headers:
        return Cells([], [])
    most = max(header.matches for header in headers.values())
    rivals = [name for name, header in headers.items() if header.matches == most]
    chosen = rivals[0] if most else max(rivals, key=lambda name: len(sheets[name]) * len(sheets[name][0]))
    others = ", ".join(f'"{name}"' for name in rivals if name != chosen)
    notes = [f'{source}: the sheet "{chosen}" was read, and not {others}.'] if others else []
    with _refusing_damage(source):
        hidden = (hidden_in_xlsx if data.startswith(ZIP) else hidden_in_xls)(data, chosen)
    return Cells(sheets[chosen], notes, hidden)


@contextmanager
def _refusing_damage(source: str) -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, RuntimeError, KeyError, ValueError):
        raise InputError(f"{source} is damaged, has a password or is no workbook. Save it as .xlsx or CSV.") from None


def _visible_sheets(data: bytes) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    text_of = lru_cache(maxsize=None, typed=True)(_text)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {}
    for name in (sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible):
        cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
        sheets[name] = [list(map(text_of, row)) for row in cells]
    return sheets


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else tidy(str(value)).strip()


def _check_size(data: bytes, source: str) -> None:
    """A sheet is read as a full rectangle, so one stray cell in a far corner could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(TOO_BIG.format(source=source))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{source} is not an .xlsx workbook. Export it as .xlsx or CSV.")
        area = 0
        for name in archive.namelist():
            if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
                last = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
                area += width * max(map(int, {row for _, row in cells}))
        if area > MAX_CELLS:
            raise InputError(TOO_BIG.format(source=source) + " Look for a stray cell far from the table.")
