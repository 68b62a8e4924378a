"""Quizzes in Google Forms and Microsoft Forms. Each question has three columns: the answer, its points and feedback."""

import re
from collections.abc import Callable, Mapping

from mwpgen.measurement.responses.columns import is_no_item
from mwpgen.measurement.responses.platforms.quiz import Question, Results, marks_of
from mwpgen.tables import Table

_SCORE = re.compile(r"(--|-?[\d.,]+) ?/ ?([\d.,]+)")


def read_google(table: Table) -> Results | None:
    """After the column "Text" comes "Text [Score]", with "1.00 / 1". A question such as the name has "-- / 0"."""
    starts, marks = _starts(table, lambda text, other: other.startswith(f"{text} [")), {}
    for at in starts:
        scores = [_SCORE.fullmatch(cell) for cell in table.column(at + 1)]
        if worth := next((score[2] for score in scores if score and score[2].strip("0.,")), ""):
            marks[at] = marks_of([score[1] if score else "" for score in scores], worth)
    is_quiz = any(_SCORE.fullmatch(cell) for at in starts for cell in table.column(at + 1))
    return _results("a quiz from Google Forms", table, starts, marks) if is_quiz else None


def read_microsoft(table: Table) -> Results | None:
    """After the column "Text" comes "Points - Text"."""
    starts = _starts(table, lambda text, other: other.endswith((f" - {text}", f" – {text}")))
    marks = {at: marks_of(table.column(at + 1)) for at in starts}
    # No one earns points for their name or class, but nor does anyone where the key is wrong.
    scored = {at: row for at, row in marks.items() if "1" in row or ("0" in row and not is_no_item(table.header[at]))}
    return _results("a quiz from Microsoft Forms", table, starts, scored) if starts else None


def _starts(table: Table, belongs: Callable[[str, str], bool]) -> list[int]:
    """The columns of answers. Their names are repeated in the next two, whatever the language."""
    header = table.header
    return [at for at, text in enumerate(header[:-2]) if text and all(belongs(text, header[at + n]) for n in (1, 2))]


def _results(kind: str, table: Table, starts: list[int], marks: Mapping[int, list[str]]) -> Results:
    questions = []
    for number, (at, row) in enumerate(marks.items(), 1):
        answers = [answer if mark else "" for answer, mark in zip(table.column(at), row, strict=True)]
        questions.append(Question(f"Q{number}", at, row, answers, [" ".join(table.header[at].split())] * len(row)))
    taken = {*marks, *(at + step for at in starts for step in (1, 2))}
    return Results(kind, questions, range(len(table.rows)), [at for at in range(len(table.header)) if at not in taken])
