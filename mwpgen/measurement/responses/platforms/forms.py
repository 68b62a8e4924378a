"""Quizzes in Google Forms and Microsoft Forms. Each question has three columns: the answer, its points and feedback."""

import re
from collections.abc import Callable, Mapping

from mwpgen.measurement.responses.columns import is_no_item, number_of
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
    for name, (at, row) in zip(_names([table.header[at] for at in marks]), marks.items(), strict=True):
        answers = [answer if mark else "" for answer, mark in zip(table.column(at), row, strict=True)]
        questions.append(Question(name, at, row, answers, [" ".join(table.header[at].split())] * len(row)))
    taken = {*marks, *(at + step for at in starts for step in (1, 2))}
    about = [at for at in range(len(table.header)) if at not in taken]
    ungraded = sum(
        bool(cell) and not mark for at, row in marks.items() for cell, mark in zip(table.column(at), row, strict=True)
    )
    note = f"Answers that were not graded are left out: {ungraded:,}. If they are wrong, give them 0 points first."
    return Results(kind, questions, range(len(table.rows)), about, notes=(note,) * bool(ungraded))


def _names(titles: list[str]) -> list[str]:
    """On an answer sheet the titles are the problems' numbers, and an extra question must not shift those."""
    names = [f"Q{number}" if (number := number_of(title)) else title for title in titles]
    if any(map(number_of, titles)) and len(set(names)) == len(names):
        return names
    return [f"Q{place}" for place in range(1, len(titles) + 1)]
