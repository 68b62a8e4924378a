"""Problems as data: a table of one row each, or JSON lines."""

import json
from collections.abc import Iterator

from mwpgen.export.choices import choices_of, right_letter
from mwpgen.export.content import Content, Document
from mwpgen.export.spreadsheet import Row, to_csv, to_xlsx
from mwpgen.items.problem import Problem


def write_csv(content: Content) -> bytes:
    return to_csv([_row(place, problem) for place, problem in _placed(content)])


def write_xlsx(content: Content) -> bytes:
    return to_xlsx("Problems", [_row(place, problem) for place, problem in _placed(content)])


def write_jsonl(content: Content) -> bytes:
    records = (problem.as_dict() | dict(place) for place, problem in _placed(content))
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode(errors="replace")


def origin(problem: Problem) -> tuple[str, str]:
    """The ids of a problem's family and item model; "" for a problem that has none."""
    family = getattr(problem, "family", "")
    return family, (problem.model or "") if family else ""


def _placed(content: Content) -> Iterator[tuple[Row, Problem]]:
    """Each problem with the fields that say where it stands."""
    if isinstance(content, Document):
        for place, sheet in enumerate(content.sheets, 1):
            names = {name: text for name, text in (("student", sheet.student), ("label", sheet.label)) if text}
            for number, problem in enumerate(sheet.problems, 1):
                yield {"sheet": place, **names, "number": number}, problem
    else:
        for group in content.groups:
            for number, problem in enumerate(group.problems, 1):
                yield {"group": group.title, "number": number}, problem


def _row(place: Row, problem: Problem) -> Row:
    family, model = origin(problem)
    row: dict[str, str | int] = {
        "id": problem.id,
        "family": family,
        "model": model,
        **place,
        "text": problem.text,
        "equation": problem.equation,
        "answer": problem.answer,
        "key": problem.key,
        "unit": problem.unit,
        "solution": "; ".join(problem.solution),
        "verdict": problem.verdict,
        "standard": problem.standard or "",
        "situation": problem.situation or "",
        "topic": problem.topic or "",
    }
    row |= {f"value_{name}": value for name, value in getattr(problem, "values", {}).items()}
    row |= {f"feature_{name}": value for name, value in getattr(problem, "features", {}).items()}
    choices = choices_of(problem)
    if choices:
        row["correct_option"] = right_letter(choices)
    for choice in choices:
        letter = choice.letter
        row |= {letter: choice.value, f"{letter}_misconception": choice.misconception}
        row[f"{letter}_feedback"] = choice.feedback
    return row
