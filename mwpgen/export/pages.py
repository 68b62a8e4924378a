"""What goes on the pupils' pages and in the key. The PDF and the Word file both lay this out."""

from dataclasses import dataclass

from mwpgen.export.choices import choices_of, printed_key
from mwpgen.export.content import Document, Sheet
from mwpgen.export.text import Run, one_line, readable, runs, with_school_signs
from mwpgen.items.problem import Problem

PER_PAGE = 10
KEY_COLUMNS = ("No.", "Answer", "Equation", "Steps", "Id")


@dataclass(frozen=True)
class Lettered:
    letter: str
    text: list[Run]


@dataclass(frozen=True)
class Card:
    number: str
    id: str
    text: list[Run]
    options: list[Lettered]


@dataclass(frozen=True)
class PupilSheet:
    """Holds no answer and no teacher's note, so neither can reach a pupil's file."""

    student: str
    label: str
    code: str
    directions: str
    problems: list[Card]


@dataclass(frozen=True)
class KeyRow:
    """`slips` names the mistake behind each wrong option."""

    number: str
    id: str
    key: list[Run]
    caution: str
    equation: list[Run]
    steps: list[list[Run]]
    slips: str


@dataclass(frozen=True)
class KeySheet:
    heading: str
    note: str
    code: str
    problems: list[KeyRow]


def pupil_sheets(document: Document) -> list[PupilSheet]:
    return [
        PupilSheet(
            one_line(sheet.student),
            one_line(sheet.label),
            _code(document, place, sheet),
            _directions(sheet),
            [_card(number, problem) for number, problem in enumerate(sheet.problems, 1)],
        )
        for place, sheet in enumerate(document.sheets, 1)
        if sheet.problems
    ]


def key_sheets(document: Document) -> list[KeySheet]:
    """Copies of one labelled form share a key. It bears their label and code, and no pupil's name."""
    copies: dict[object, list[int]] = {}
    for place, sheet in enumerate(document.sheets, 1):
        same = (sheet.label, sheet.note, *map(id, sheet.problems)) if sheet.label else place
        copies.setdefault(same, []).append(place)
    groups = list(copies.values())
    if len(groups) < len(document.sheets):
        groups.sort(key=lambda places: (len(label := document.sheets[places[0] - 1].label), label))
    return [_key_sheet(document, places) for places in groups if document.sheets[places[0] - 1].problems]


def _key_sheet(document: Document, places: list[int]) -> KeySheet:
    sheet, is_shared = document.sheets[places[0] - 1], len(places) > 1
    names = "" if is_shared else sheet.student, sheet.label
    return KeySheet(
        readable(" · ".join(filter(None, map(one_line, names)))) or "Answers and steps",
        one_line(sheet.note),
        f"{len(places)} sheets · {sheet.code}" if is_shared else _code(document, places[0], sheet),
        [_key_row(number, problem) for number, problem in enumerate(sheet.problems, 1)],
    )


def _code(document: Document, place: int, sheet: Sheet) -> str:
    return f"Sheet {place} · {sheet.code}" if len(document.sheets) > 1 else f"Sheet {sheet.code}"


def _directions(sheet: Sheet) -> str:
    circled = [bool(choices_of(problem)) for problem in sheet.problems]
    answer = "circle" if all(circled) else "write or circle" if any(circled) else "write"
    return f"Solve each problem. Show your work, then {answer} your answer."


def _card(number: int, problem: Problem) -> Card:
    options = [Lettered(choice.letter, runs(choice.text)) for choice in choices_of(problem)]
    return Card(str(number), problem.id, runs(problem.text), options)


def _key_row(number: int, problem: Problem) -> KeyRow:
    slips = [f"{choice.letter}: {choice.reason}" for choice in choices_of(problem) if choice.reason]
    return KeyRow(
        str(number),
        problem.id,
        runs(printed_key(problem)),
        "The author's key, not checked" if problem.verdict == "unchecked" else "",
        runs(with_school_signs(problem.equation)),
        [runs(step) for step in problem.solution],
        one_line("; ".join(slips)),
    )
