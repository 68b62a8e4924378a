"""Worksheets and keys as Word files that a teacher can edit."""

import math
from collections.abc import Sequence

from docx.document import Document as WordFile
from docx.enum.table import WD_ROW_HEIGHT_RULE
from docx.enum.text import WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.shared import Mm, Pt
from docx.table import _Cell

from mwpgen.export import word_parts as parts
from mwpgen.export.content import Document
from mwpgen.export.pages import KEY_COLUMNS, PER_PAGE, Card, KeySheet, PupilSheet, key_sheets, pupil_sheets
from mwpgen.export.text import one_line

# All in millimetres. Word lays the page out itself, so these are estimates that leave some slack.
HEADER_HEIGHT = 38
ANSWER_HEIGHT = 8
LINE_HEIGHT = 4.8
LETTER_WIDTH = 1.8
LEAST_ROOM = 8
TALLEST_CARD = 80
MOST_IN_ONE_COLUMN = 5
KEY_SHARES = (0.06, 0.2, 0.22, 0.37, 0.15)


def write_problems(document: Document) -> bytes:
    file = parts.new_file(document)
    for place, sheet in enumerate(pupil_sheets(document)):
        _sheet(file, document, sheet, new_page=place > 0)
    return parts.to_bytes(file)


def write_key(document: Document) -> bytes:
    file = parts.new_file(document)
    parts.heading(file, document, "Answer key")
    for sheet in key_sheets(document):
        _key_table(file, document, sheet)
    return parts.to_bytes(file)


def _sheet(file: WordFile, document: Document, sheet: PupilSheet, new_page: bool) -> None:
    width, height = parts.text_area(document)
    line = file.add_paragraph()
    line.paragraph_format.page_break_before = new_page
    line.paragraph_format.space_after = Pt(8)
    for stop in (width - 56, width):
        line.paragraph_format.tab_stops.add_tab_stop(Mm(stop), WD_TAB_ALIGNMENT.LEFT, WD_TAB_LEADER.LINES)
    line.add_run("Name  ").bold = True
    line.add_run(f"{sheet.student}\t").font.size = Pt(13)
    line.add_run("     Date  ").bold = True
    line.add_run("\t")
    parts.heading(file, document, sheet.label)
    directions = file.add_paragraph(f"{sheet.directions}\t")
    directions.paragraph_format.tab_stops.add_tab_stop(Mm(width), WD_TAB_ALIGNMENT.RIGHT)
    directions.paragraph_format.space_after = Pt(6)
    parts.faint(directions, [sheet.code])
    long_title = len(one_line(document.title)) > 45
    _cards(file, sheet.problems, width, height - HEADER_HEIGHT - 8 * long_title)


def _cards(file: WordFile, cards: Sequence[Card], width: float, height: float) -> None:
    columns = 1 if len(cards) <= MOST_IN_ONE_COLUMN else 2
    width /= columns
    rows = [cards[start : start + columns] for start in range(0, len(cards), columns)]
    least = max(_lines(card, width) for card in cards) * LINE_HEIGHT + LEAST_ROOM + ANSWER_HEIGHT
    most = max(1, min(PER_PAGE // 2, int(height // least)))
    per_page = math.ceil(len(rows) / math.ceil(len(rows) / most))
    table = parts.table(file, [width] * columns, "top", "bottom", "left", "right", "insideV")
    for row in rows:
        upper, lower = parts.add_row(table), parts.add_row(table)
        upper.height = Mm(min(height / per_page, TALLEST_CARD) - ANSWER_HEIGHT)
        lower.height = Mm(ANSWER_HEIGHT)
        upper.height_rule = lower.height_rule = WD_ROW_HEIGHT_RULE.AT_LEAST
        for edge, cells in (("top", upper.cells), ("bottom", lower.cells)):
            for cell in cells:
                parts.rule_cell(cell, edge)
        for card, above, below in zip(row, upper.cells, lower.cells, strict=False):
            _card(card, above, below, width, Pt(13 if columns == 1 else 11))


def _lines(card: Card, width: float) -> float:
    letters = sum(len(run) if isinstance(run, str) else 15 for run in card.text)
    return math.ceil(letters * LETTER_WIDTH / (width - 12)) + len(card.options) / 2


def _card(card: Card, above: _Cell, below: _Cell, width: float, size: Pt) -> None:
    story = above.paragraphs[0]
    story.paragraph_format.space_before = Pt(4)
    story.paragraph_format.first_line_indent = Mm(-8)
    parts.accented(story, f"{card.number}.\t").font.size = size
    parts.write(story, card.text, size)
    for start in range(0, len(card.options), 2):
        line = above.add_paragraph()
        line.paragraph_format.space_before = Pt(3)
        line.paragraph_format.tab_stops.add_tab_stop(Mm(width / 2 + 2))
        for place, option in enumerate(card.options[start : start + 2]):
            parts.accented(line, "\t" * place + f"{option.letter}  ")
            parts.write(line, option.text, size)
    for paragraph in above.paragraphs:
        paragraph.paragraph_format.left_indent = Mm(8)
        paragraph.paragraph_format.keep_with_next = True
    answer = below.paragraphs[0]
    parts.faint(answer, [card.id], Pt(5))
    if not card.options:
        answer.paragraph_format.tab_stops.add_tab_stop(Mm(width - 5), WD_TAB_ALIGNMENT.RIGHT)
        answer.add_run("\tAnswer ").bold = True
        answer.add_run("_" * int(10 + width / 12))


def _key_table(file: WordFile, document: Document, sheet: KeySheet) -> None:
    width, _ = parts.text_area(document)
    heading = file.add_paragraph()
    heading.paragraph_format.space_before = Pt(12)
    heading.paragraph_format.keep_with_next = True
    heading.paragraph_format.tab_stops.add_tab_stop(Mm(width), WD_TAB_ALIGNMENT.RIGHT)
    heading.add_run(sheet.heading).bold = True
    parts.faint(heading, [f"   {sheet.note}\t{sheet.code}"])
    table = parts.table(file, [width * share for share in KEY_SHARES], "top", "bottom", "insideH", padding=3)
    for cell, name in zip(parts.add_row(table).cells, KEY_COLUMNS, strict=True):
        parts.faint(cell.paragraphs[0], [name])
        cell.paragraphs[0].paragraph_format.keep_with_next = True
    for problem in sheet.problems:
        number, key, equation, steps, identifier = parts.add_row(table).cells
        parts.accented(number.paragraphs[0], problem.number)
        for run in parts.write(key.paragraphs[0], problem.key):
            run.bold = True
        if problem.caution:
            parts.faint(key.add_paragraph(), [problem.caution])
        parts.write(equation.paragraphs[0], problem.equation)
        for place, step in enumerate(problem.steps):
            parts.write(steps.add_paragraph() if place else steps.paragraphs[0], step)
        if problem.slips:
            parts.faint(steps.add_paragraph(), [problem.slips])
        parts.faint(identifier.paragraphs[0], [problem.id], Pt(7))
