"""Moodle's two reports on a quiz: Grades has each answer's points, and Responses has what was written."""

import re
from collections.abc import Sequence

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.responses.answers import spelling, value_of
from mwpgen.measurement.responses.platforms.quiz import Question, Results, marks_of
from mwpgen.tables import Table

# "Grade/10.00" and "Q. 1 /0.83" have these shapes in every language.
_GRADE = re.compile(r"[^\d/]*[^\d/ ]/\d+[.,]\d+")
_POINTS = re.compile(r"[^\W\d]{1,12}\.? ?(\d+) ?/(\d+[.,]\d+)")
_RESPONSE = re.compile(r"response (\d+)", re.IGNORECASE)
_ABOUT_A_QUESTION = re.compile(rf"{_POINTS.pattern}|(question|response|right answer) \d+", re.IGNORECASE)
# A question's options follow its text, in the order in which that pupil saw them.
_OPTIONS = re.compile(r" ?: [^:;]*(; [^:;]*)+$")
_AVERAGES = frozenset({"Overall average", "Group average"})
_NOTHING = ("-", "")
_USUAL_COLUMNS = 6


def read_moodle(table: Table) -> Results | None:
    grade = next((at for at, name in enumerate(table.header) if _GRADE.fullmatch(name)), None)
    if grade is None:
        return None
    scored, written = _grades(table), _responses(table)
    if not scored and not written:
        if grade >= _USUAL_COLUMNS:
            raise InputError(
                f"{table.source} looks like a report from Moodle, but has no columns such as Q. 1 /1.00 or Response 1. "
                "Download Grades with the marks for each question, or Responses with Moodle's language set to English."
            )
        return None
    about = [at for at, name in enumerate(table.header) if at != grade and not _ABOUT_A_QUESTION.fullmatch(name)]
    filled = [[row[at] for at in about if row[at]] for row in table.rows]
    # A row of averages has only its label, where a pupil has more. In an edited table, the label must say so.
    pupils = [at for at, row in enumerate(filled) if (row[1:] or len(about) < 3) and not _AVERAGES.intersection(row)]
    finished = [at for at in pupils if table.rows[at][grade] not in _NOTHING]
    notes = [f"Attempts that were not submitted are left out: {len(pupils) - len(finished):,}."] * (pupils != finished)
    if scored:
        notes.append("If pupils drew their questions at random, use Moodle's Responses report, which says which.")
    else:
        notes += _disagreements(table, grade, written, finished)
    # In any language, the last name and the first name come first.
    is_english = table.find("first name", "name", "student") is not None
    names = [f"{row[1]} {row[0]}" for row in table.rows] if grade >= _USUAL_COLUMNS and not is_english else []
    emails = [next((cell for cell in row if "@" in cell), "") for row in filled]
    kind = f"Moodle's {'Grades' if scored else 'Responses'} report"
    return Results(kind, scored or written, finished, about, names, emails * any(emails), tuple(notes))


def _grades(table: Table) -> list[Question]:
    """A dash is a question left unanswered, for which Moodle gives no points."""
    return [
        Question(f"Q{match[1]}", at, marks_of(["0" if cell == "-" else cell for cell in table.column(at)], match[2]))
        for at, name in enumerate(table.header)
        if (match := _POINTS.fullmatch(name)) and value_of(match[2])
    ]


def _responses(table: Table) -> list[Question]:
    questions = []
    numbered = {match[1]: at for at, name in enumerate(table.header) if (match := _RESPONSE.fullmatch(name))}
    places = {name.casefold(): at for at, name in enumerate(table.header)}
    for number, at in numbered.items():
        answers = ["" if cell == "-" else cell for cell in table.column(at)]
        texts = [_OPTIONS.sub("", " ".join(cell.split())) for cell in table.column(places.get(f"question {number}"))]
        keys = ["" if cell == "-" else cell for cell in table.column(places.get(f"right answer {number}"))]
        if any(keys) or any(texts):
            questions.append(Question(f"Q{number}", at, list(map(_mark, answers, keys)), answers, texts, keys))
    if numbered and not questions:
        raise InputError(
            f"{table.source} is Moodle's Responses report, but does not say what was asked. "
            'Tick "question text" and "right answer" in its display options, and download it again.'
        )
    return questions


def _mark(answer: str, key: str) -> str:
    """Without a key here, the answer is left for that of the file of items."""
    return "0" if not answer else str(int(spelling(answer) == spelling(key))) if key else ""


def _disagreements(table: Table, grade: int, questions: Sequence[Question], rows: Sequence[int]) -> list[str]:
    """This report has no points, so a tolerance or partial credit shows only in totals that no weights explain."""
    rows = [at for at in rows if value_of(table.rows[at][grade]) is not None and all(q.marks[at] for q in questions)]
    if not rows:
        return []
    marks = np.array([[int(question.marks[at]) for question in questions] for at in rows])
    grades = np.array([value_of(table.rows[at][grade]) for at in rows], float)
    if np.abs(marks @ np.linalg.lstsq(marks, grades)[0] - grades).max() < 0.02:
        return []
    return [
        "An answer counts as right if it equals the right answer. Moodle's grades show that it marked some otherwise: "
        "for its own marks, use its Grades report."
    ]
