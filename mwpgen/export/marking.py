"""The marking sheet: a row for each pupil and problem, to fill in and give to `mwpgen calibrate`."""

import io
from collections import Counter
from collections.abc import Iterator
from functools import partial

from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

from mwpgen.export.choices import choices_of, right_letter
from mwpgen.export.content import Document, Sheet
from mwpgen.export.spreadsheet import Row, to_xlsx
from mwpgen.export.tables import origin
from mwpgen.export.text import one_line
from mwpgen.items.problem import Problem

SHEET = "Marks"
CLASS_SIZE = 30
MOST_SPARE_ROWS = 3000
DIRECTIONS = (
    "Fill in one of the two yellow cells in each row.",
    "answer: what the pupil wrote, such as 12, 3/4, 4.50 or B.",
    "correct: 1 for right or 0 for wrong, if you mark it yourself.",
    "Leave both empty for a problem that the pupil was not given.",
    "Pupil 1, Pupil 2 and so on can stay as they are, or be replaced by names. Unused rows do no harm.",
    "Then run: mwpgen calibrate THIS-FILE.xlsx -o results",
)


def write_marking(document: Document) -> bytes:
    rows = [
        _row(student, place, number, problem, sheet.level)
        for student, place, sheet in _pupils(document)
        for number, problem in enumerate(sheet.problems, 1)
    ]
    return to_xlsx(SHEET, rows, ("answer", "correct"), partial(_add_help, rows))


def _add_help(rows: list[Row], book: Workbook) -> None:
    column = list(rows[0]).index("correct")
    rule = {"validate": "list", "source": [1, 0], "error_message": DIRECTIONS[2]}
    book.get_worksheet_by_name(SHEET).data_validation(1, column, len(rows), column, rule)
    page = book.add_worksheet("How to mark")
    page.set_column(0, 0, 100)
    page.write_column(0, 0, DIRECTIONS)


def items_of(marking: bytes) -> set[str]:
    """The ids in a marking sheet as it was written."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(marking))
    header, *rows = book.get_sheet_by_name(SHEET, load_merged_cells=False).to_python()
    return {str(row[header.index("item")]) for row in rows}


def _pupils(document: Document) -> Iterator[tuple[str, int, Sheet]]:
    """Each pupil under a name of their own. A sheet without a name is copied for a whole class."""
    names = [one_line(sheet.student) for sheet in document.sheets]
    counts = Counter(name.casefold() for name in names)
    unnamed = sum(len(sheet.problems) for name, sheet in zip(names, document.sheets, strict=True) if not name)
    copies = max(1, min(CLASS_SIZE, MOST_SPARE_ROWS // max(unnamed, 1)))
    numbered = 0
    for place, (name, sheet) in enumerate(zip(names, document.sheets, strict=True), 1):
        if name:
            yield (name if counts[name.casefold()] == 1 else f"{name} (sheet {place})"), place, sheet
            continue
        for _ in range(copies):
            numbered += 1
            yield f"Pupil {numbered}", place, sheet


def _row(student: str, place: int, number: int, problem: Problem, level: str) -> Row:
    choices = choices_of(problem)
    family, model = origin(problem)
    row: dict[str, str | int] = {
        "student": student,
        "sheet": place,
        "number": number,
        "key": right_letter(choices) or problem.answer,
        "answer": "",
        "correct": "",
        "item": problem.id,
        "model": model,
        "family": family,
        "text": problem.text,
    }
    if level:
        row["level"] = level
    for choice in choices:
        row |= {choice.letter: choice.value, f"{choice.letter}_misconception": choice.misconception}
    return row
