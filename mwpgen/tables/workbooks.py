"""The cells of an Excel workbook."""

import io
import re
import zipfile
import zlib
from functools import lru_cache

from mwpgen.errors import InputError
from mwpgen.tables.cells import MAX_BYTES, MAX_CELLS, TOO_BIG, tidy
from mwpgen.tables.headers import find_header

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def read_workbook(data: bytes, source: str, expect: frozenset[str]) -> tuple[list[list[str]], list[str]]:
    """The rows of the visible sheet that has most `expect`ed names, or else most cells, and notes for the user."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    text_of = lru_cache(maxsize=None, typed=True)(_text)
    try:
        if data.startswith(ZIP):
            _check_size(data, source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {}
        for name in names:
            cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            sheets[name] = [list(map(text_of, row)) for row in cells]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(f"{source} is damaged, has a password or is no workbook. Save it as .xlsx or CSV.") from None
    headers = {name: header for name, rows in sheets.items() if (header := find_header(rows, expect))}
    if not headers:
        return [], []
    most = max(header.matches for header in headers.values())
    rivals = [name for name, header in headers.items() if header.matches == most]
    chosen = rivals[0] if most else max(rivals, key=lambda name: len(sheets[name]) * len(sheets[name][0]))
    others = ", ".join(f'"{name}"' for name in rivals if name != chosen)
    return sheets[chosen], [f'{source}: the sheet "{chosen}" was read, and not {others}.'] if others else []


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else tidy(str(value)).strip()


def _check_size(data: bytes, source: str) -> None:
    """A sheet is read as a full rectangle, so one stray cell in a far corner could take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(TOO_BIG.format(source=source))
        if "[Content_Types].xml" not in archive.namelist():
            raise InputError(f"{source} is not an Excel workbook. Export it as .xlsx or CSV.")
        area = 0
        for name in archive.namelist():
            if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
                last = max({column for column, _ in cells}, key=lambda column: (len(column), column))
                width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
                area += width * max(map(int, {row for _, row in cells}))
        if area > MAX_CELLS:
            raise InputError(TOO_BIG.format(source=source) + " Look for a stray cell far from the table.")
