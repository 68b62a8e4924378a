"""Reading problems back from JSON lines. The file may have been edited, so each is checked again."""

import io
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from mwpgen.checker import check
from mwpgen.checker.batch import Row, check_rows
from mwpgen.classroom.pupils import Pupil
from mwpgen.classroom.story_names import story_name, with_stand_in
from mwpgen.classroom.worksheet import Posed
from mwpgen.curriculum.standards import Limits
from mwpgen.errors import InputError
from mwpgen.export.choices import check_choices
from mwpgen.export.content import MAX_EXPORTED, Group, Sheet
from mwpgen.files import read_text
from mwpgen.generation.judging import worked_key
from mwpgen.items.families import Instance, Option
from mwpgen.items.problem import Problem

P = TypeVar("P", bound=Instance | Posed)


def read_records(path: Path, left_out: dict[str, list[int]] | None = None) -> tuple[list[Group], list[Sheet]]:
    """A file's problems in both arrangements: a group for each family or lone problem, and a sheet for each pupil.

    A story that was once verified and no longer passes is left out, if others pass and `left_out` is given. That
    gets the numbers of the lines, by reason.
    """
    text = read_text(path)
    if text.count("\n") > 2 * MAX_EXPORTED:
        raise InputError(f"{path} is too long: an export holds at most {MAX_EXPORTED:,} problems.")
    groups: dict[str, dict[str, Problem]] = {}
    sheets: dict[tuple[str, ...], list[Problem]] = {}
    for row in map(_under_stand_in, check_rows(io.StringIO(text))):
        try:
            problem = _problem(row)
        except (ValueError, TypeError, ZeroDivisionError) as error:
            was_verified = row.fields.get("verdict") == "verified" and row.check.verdict in ("unreadable", "flawed")
            if left_out is None or not was_verified:
                raise InputError(f"{path}, line {row.line}: {error}") from None
            left_out.setdefault(str(error), []).append(row.line)
            continue
        sheet = sheets.setdefault(tuple(str(row.fields.get(name) or "") for name in ("sheet", "student", "label")), [])
        sheet.append(problem)
        title = row.fields.get("group") or row.fields.get("family") or f"Problem {len(sheet)}"
        groups.setdefault(str(title), {})[problem.id] = problem
    if left_out and not sheets:
        reason, lines = next(iter(left_out.items()))
        raise InputError(f"{path}, line {lines[0]}: {reason}")
    return (
        [Group(title, list(problems.values())) for title, problems in groups.items()],
        [Sheet(problems, student, label) for (_, student, label), problems in sheets.items()],
    )


def _under_stand_in(row: Row) -> Row:
    """The row of a pupil called An or He, whose stories the checker reads only under another name."""
    student, equation = row.fields.get("student"), row.fields.get("equation") or None
    if row.check.verdict != "unreadable" or not student or not isinstance(student, str):
        return row
    return replace(row, check=check(with_stand_in(row.text, story_name(Pupil(student))), equation))


def _problem(row: Row) -> Problem:
    """An item model's author may vouch for an instance. Any other key and its steps come from the checker."""
    fields, reading = row.fields, row.check.reading
    if row.check.verdict == "invalid":
        raise InputError(row.check.reason.removeprefix(f"Line {row.line}: "))
    if fields.get("family") and fields.get("verdict") == "unchecked":
        return _sound(Instance.from_dict(fields))
    if reading is None or not row.check.passed:
        raise InputError(f"The problem is {row.check.verdict}. {row.check.reason}")
    if "answer" in fields and Fraction(str(fields["answer"])) != Fraction(reading.answer):
        raise InputError(f"The answer is given as {fields['answer']}, but the story gives {reading.answer}.")
    if fields.get("family"):
        instance = _sound(Instance.from_dict(fields))
        # Steps and a unit that an edit left behind would be a wrong key.
        answer, steps = worked_key(instance.equation, reading, Limits())
        needed = _numerals(row.text) & _numerals(*steps) | _numerals(instance.key)
        is_current = needed <= _numerals(*instance.solution) and instance.unit == reading.unit
        return instance if is_current else replace(instance, answer=answer, solution=steps, unit=reading.unit)
    labels: dict[str, Any] = {
        name: str(fields[name]) for name in ("topic", "standard", "situation", "model") if fields.get(name)
    }
    equation = fields.get("equation") or f"x = {row.check.as_dict()['reading']}"
    parts = row.text, equation, reading.answer, reading.unit, reading.steps, row.check.verdict
    if not fields.get("options"):
        return Problem(*parts, **labels)
    return _sound(Posed(*parts, **labels, options=tuple(Option(**option) for option in fields["options"])))


def _numerals(*texts: str) -> set[str]:
    return {numeral for text in texts for numeral in re.findall(r"\d+", text)}


def _sound(problem: P) -> P:
    options = [text for o in problem.options for text in (o.value, o.text, o.feedback, o.misconception or "")]
    texts = (problem.text, problem.equation, problem.answer, problem.unit, *problem.solution, *options)
    labels = (problem.model, problem.topic, problem.standard, problem.situation)
    if not all(isinstance(text, str) for text in (*texts, *filter(None, labels))):
        raise InputError("The equation, answer, unit, steps, labels and options must be text in quotes.")
    Fraction(problem.answer)
    check_choices(problem)
    return problem
