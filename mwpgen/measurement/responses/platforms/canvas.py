"""Canvas's Student Analysis, of Classic Quizzes and of New Quizzes. A question that a pupil did not draw is empty."""

import re
from collections.abc import Sequence

from mwpgen.measurement.responses.answers import value_of
from mwpgen.measurement.responses.platforms.quiz import Question, Results, marks_of
from mwpgen.tables import Table, fold

_QUESTION = re.compile(r"(\d+): ?(.*)", re.DOTALL)


def read_canvas(table: Table) -> Results | None:
    """A column "4821: Ana has ..." holds the answers. The next holds the points, under what the question is worth."""
    header = table.header
    found = {
        at: match
        for at, name in enumerate(header[:-1])
        if (match := _QUESTION.fullmatch(name)) and _is_number(header[at + 1])
    }
    questions = [
        _question(table, match[1], match[2], at, header[at + 1])
        for at, match in found.items()
        if value_of(header[at + 1])
    ]
    return _results(table, questions, min(found)) if found else None


def read_new_canvas(table: Table) -> Results | None:
    """Each question has the columns ItemID, ItemType, its text, EarnedPoints and Status."""
    folded = [fold(name) for name in table.header]
    starts = [at for at, name in enumerate(folded) if name == "itemid" and folded[at + 3 : at + 4] == ["earnedpoints"]]
    questions = [
        _question(table, next(filter(None, table.column(at)), f"column-{at + 1}"), table.header[at + 2], at + 2)
        for at in starts
    ]
    return _results(table, questions, starts[0]) if starts else None


def _is_number(name: str) -> bool:
    return value_of(name) is not None and not name[-1].isalpha()


def _question(table: Table, id: str, text: str, at: int, worth: str = "") -> Question:
    marks = marks_of(table.column(at + 1), worth)
    answers = [answer if mark else "" for answer, mark in zip(table.column(at), marks, strict=True)]
    return Question(f"canvas-{id}", at, marks, answers, [" ".join(text.split())] * len(marks))


def _results(table: Table, questions: Sequence[Question], first: int) -> Results:
    columns = {fold(name): table.column(at) for at, name in enumerate(table.header[:first])}
    attempts = columns.get("attempt", table.column(None))
    # Canvas lists a pupil's latest attempt first.
    order = sorted(range(len(table.rows)), key=lambda row: value_of(attempts[row]) or 0)
    drawn = sum(bool(mark) for question in questions for mark in question.marks) < len(questions) * len(order) / 2
    notes = ("Pupils drew different variants. --items tells their item models, so that they can be pooled.",) * drawn
    return Results("Canvas's Student Analysis", questions, order, range(first), (), columns.get("id", ()), notes)
