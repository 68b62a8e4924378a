"""Rows as CSV or XLSX, in which text stays text."""

import io
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from mwpgen.export.seals import MARK, sealed
from mwpgen.export.text import clean
from mwpgen.tables import csv_bytes

if TYPE_CHECKING:
    from xlsxwriter import Workbook

Row = Mapping[str, str | int]
WIDTHS = {"student": 24, "text": 90, "solution": 40, "equation": 24, "sheet": 7, "number": 9}
DEFAULT_WIDTH = 14
HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F4E79"}
# Empty cells are formatted as text too, or Excel would turn a typed 3/4 into a date.
TEXT = {"num_format": "@"}
TO_FILL = TEXT | {"bg_color": "#FFF8DC", "border": 1, "border_color": "#BBBBBB"}


def columns_of(rows: Iterable[Row]) -> list[str]:
    """Every column, in order of appearance, but with an instance's values and features together at the end."""
    names = dict.fromkeys(name for row in rows for name in row)
    return sorted(names, key=lambda name: (name.startswith("feature_"), name.startswith("value_")))


def to_csv(rows: Sequence[Row]) -> bytes:
    columns = columns_of(rows)
    return csv_bytes(columns, ([clean(str(row.get(name, ""))) for name in columns] for row in rows))


def to_xlsx(
    name: str, rows: Sequence[Row], to_fill: Collection[str] = (), finish: "Callable[[Workbook], None] | None" = None
) -> bytes:
    """The columns `to_fill` are yellow. `finish` may add to the workbook before it is sealed."""
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    # In memory, so that no pupil's name reaches a temporary file.
    book = Workbook(buffer, {"in_memory": True})
    book.set_properties({"keywords": MARK})
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    header, plain, yellow = map(book.add_format, (HEADER, TEXT, TO_FILL))
    for place, column in enumerate(columns_of(rows)):
        sheet.set_column(place, place, WIDTHS.get(column, max(DEFAULT_WIDTH, len(column) + 2)))
        sheet.write_string(0, place, column, header)
        style, values = yellow if column in to_fill else plain, [row.get(column, "") for row in rows]
        texts = {value: _cell_text(value) for value in set(values) if isinstance(value, str)}
        for line, value in enumerate(values, 1):
            if isinstance(value, int):
                sheet.write_number(line, place, value)
            elif texts[value]:
                sheet.write_string(line, place, texts[value], style)
            else:
                sheet.write_blank(line, place, None, style)
    if finish:
        finish(book)
    book.close()
    return sealed(buffer.getvalue())


def _cell_text(text: str) -> str:
    """XlsxWriter takes text between these tags for markup."""
    text = clean(text)
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
