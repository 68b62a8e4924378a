"""Rows as CSV or XLSX, in which text stays text."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from mwpgen.export.seals import MARK, sealed
from mwpgen.export.text import clean
from mwpgen.tables import csv_bytes

if TYPE_CHECKING:
    from openpyxl import Workbook

Row = Mapping[str, str | int]
WIDTHS = {"student": 24, "text": 90, "solution": 40, "equation": 24, "sheet": 7, "number": 9}
DEFAULT_WIDTH = 14


def columns_of(rows: Iterable[Row]) -> list[str]:
    """Every column, in order of appearance, but with an instance's values and features together at the end."""
    names = dict.fromkeys(name for row in rows for name in row)
    return sorted(names, key=lambda name: (name.startswith("feature_"), name.startswith("value_")))


def to_csv(rows: Sequence[Row]) -> bytes:
    columns = columns_of(rows)
    return csv_bytes(columns, ([clean(str(row.get(name, ""))) for name in columns] for row in rows))


def to_workbook(name: str, rows: Sequence[Row]) -> "Workbook":
    """Cells are formatted as text, empty ones too, or Excel would turn 3/4 into a date."""
    from openpyxl import Workbook
    from openpyxl.styles import Font, PatternFill

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = name, "A2"
    columns = columns_of(rows)
    for place, column in enumerate(columns, 1):
        header = sheet.cell(1, place, column)
        header.font, header.fill = Font(bold=True, color="FFFFFF"), PatternFill("solid", fgColor="1F4E79")
        sheet.column_dimensions[header.column_letter].width = WIDTHS.get(column, max(DEFAULT_WIDTH, len(column) + 2))
    for line, row in enumerate(rows, 2):
        for place, column in enumerate(columns, 1):
            value = row.get(column, "")
            cell = sheet.cell(line, place, value if isinstance(value, int) else clean(value) or None)
            if isinstance(value, str):
                cell.number_format = "@"
                if cell.value:
                    cell.data_type = "s"
    return book


def workbook_bytes(book: "Workbook") -> bytes:
    buffer = io.BytesIO()
    book.properties.creator, book.properties.identifier = "", MARK
    book.save(buffer)
    return sealed(buffer.getvalue())
