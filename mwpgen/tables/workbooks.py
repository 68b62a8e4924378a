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
from mwpgen.tables.cells import Cells, tidy
from mwpgen.tables.headers import find_header
from mwpgen.tables.hidden_rows import hidden_in_xls, hidden_in_xlsx
from mwpgen.tables.limits import USUAL, Limits

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# A sheet may span this many cells, or this many for each one that is filled.
SMALL_AREA, SPARSEST = 2_000_000, 1000
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def read_workbook(data: bytes, source: str, expect: frozenset[str], limits: Limits) -> Cells:
    """The visible sheet that has most `expect`ed names, or else most cells."""
    with _refusing_damage(source):
        if data.startswith(ZIP):
            _check_size(data, source, limits)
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


def _check_size(data: bytes, source: str, limits: Limits) -> None:
    """A sheet is read as a full rectangle, so one stray cell in a far corner could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        USUAL.check(f"{source}, once unzipped,", size=sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{source} is not an .xlsx workbook. Export it as .xlsx or CSV.")
        area = filled = 0
        for content in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
            filled += content.count(b"c>")
            limits.check(source, cells=filled)
            if cells := _FILLED_CELL.findall(content):
                last = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
                area += width * max(map(int, {row for _, row in cells}))
    if area > max(SMALL_AREA, min(limits.cells, SPARSEST * filled)):
        raise InputError(f"{source} is too large: it spans {area:,} cells. Look for a stray cell far from the table.")
