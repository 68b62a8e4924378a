"""The saved set as plain values. Every later release must open what this one writes."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TypeVar

from mwpgen.checker import check
from mwpgen.classroom.pupils import MAX_PUPILS, Pupil
from mwpgen.classroom.rekeying import rekeyed
from mwpgen.classroom.story_names import for_checker, story_name
from mwpgen.classroom.worksheet import Band, Features, Posed, Sheet, Task, Worksheet, check_layout, posed
from mwpgen.errors import InputError
from mwpgen.generation.request import MAX_PROBLEMS, Options
from mwpgen.items.problem import Problem

if TYPE_CHECKING:
    from mwpgen.items.families import Option

KIND = "mwpgen worksheet"
FORMAT = 1
MAX_DIGITS = 20
T = TypeVar("T")


def to_record(worksheet: Worksheet) -> dict[str, Any]:
    keywords = worksheet.options.keywords
    return {
        "kind": KIND,
        "format": FORMAT,
        **{name: getattr(worksheet, name) for name in ("title", "paper", "choices", "n", "seed", "revision")},
        "notes": list(worksheet.notes),
        "request": vars(worksheet.options)
        | {"keywords": keywords if keywords is None or isinstance(keywords, str) else ", ".join(keywords)},
        "sheets": [
            {
                "pupil": sheet.pupil and _pupil_record(sheet.pupil),
                "problems": [
                    problem.as_dict() | {"checksum": _checksum(problem), "task": json.loads(json.dumps(asdict(task)))}
                    for problem, task in zip(sheet.problems, sheet.tasks, strict=True)
                ],
            }
            for sheet in worksheet.sheets
        ],
    }


def _pupil_record(pupil: Pupil) -> dict[str, Any]:
    """A roster's other columns may hold anything about a child, and a worksheet has no use for them."""
    fields = {name: getattr(pupil, name) for name in ("name", "given", "pronoun", "level")}
    return fields | {"interests": list(pupil.interests)}


def _checksum(problem: Problem) -> str:
    """Shows up a change by hand. An unchanged problem is not checked again, so a later checker cannot lock it out."""
    parts = (problem.text, problem.equation, problem.answer, problem.unit, problem.verdict, *problem.solution)
    options = [list(vars(option).values()) for option in getattr(problem, "options", ())]
    return hashlib.sha256(json.dumps([parts, options]).encode()).hexdigest()[:16]


def from_record(record: Mapping[str, Any], source: str = "The saved set") -> Worksheet:
    """A problem whose text or key was changed by hand is checked again, or refused."""
    if not isinstance(record, Mapping) or record.get("kind") != KIND:
        raise InputError(f"{source} is not a worksheet that mwpgen saved.")
    if isinstance(record.get("format"), int) and record["format"] > FORMAT:
        raise InputError(f"{source} was saved in format {record['format']}, by a later mwpgen. Upgrade to open it.")
    try:
        return _worksheet(record, source)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"{source} is damaged: {error} is missing.") from None
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"{source} is damaged: {error}.") from None


def _worksheet(record: Mapping[str, Any], source: str) -> Worksheet:
    rows = _all(record, "sheets", dict)
    if not 1 <= len(rows) <= MAX_PUPILS or sum(len(row["problems"]) for row in rows) > MAX_PROBLEMS:
        raise ValueError(f"a set has 1 to {MAX_PUPILS:,} sheets and at most {MAX_PROBLEMS:,} problems")
    if len(rows) > 1 and not all(row["pupil"] for row in rows):
        raise ValueError("a sheet has no pupil")
    asked = record["request"]
    equation, standard, topic, keywords, situation, units = (
        _text_or_none(asked, name) for name in ("equation", "standard", "topic", "keywords", "situation", "units")
    )
    title, paper, choices = _one(record, "title", str), _one(record, "paper", str), _one(record, "choices", int)
    check_layout(title, paper, choices)
    return Worksheet(
        Options(equation, standard, topic, keywords, situation, _one(asked, "currency", str), units),
        tuple(_sheet(row, f"{source}, sheet {number}", choices) for number, row in enumerate(rows, 1)),
        _one(record, "n", int),
        _one(record, "seed", int),
        title,
        paper,
        choices,
        _all(record, "notes", str),
        _one(record, "revision", int),
    )


def _sheet(record: Mapping[str, Any], place: str, choices: int) -> Sheet:
    pupil = None
    if fields := record["pupil"]:
        name, pronoun, level, given = (_one(fields, key, str) for key in ("name", "pronoun", "level", "given"))
        pupil = Pupil(name, _all(fields, "interests", str), pronoun, level, given)
    rows = _all(record, "problems", dict)
    problems = tuple(_problem(row, f"{place}, problem {number}", choices, pupil) for number, row in enumerate(rows, 1))
    return Sheet(pupil, problems, tuple(_task(row["task"]) for row in rows))


def _problem(record: Mapping[str, Any], place: str, choices: int, pupil: Pupil | None) -> Problem:
    text, equation, answer, unit = (_one(record, name, str) for name in ("text", "equation", "answer", "unit"))
    labels = (_text_or_none(record, name) for name in ("topic", "standard", "situation", "model"))
    problem = Problem(
        text, equation, answer, unit, _all(record, "solution", str), _one(record, "verdict", str), *labels
    )
    saved = Posed(**vars(problem), options=_options(record)) if "options" in record else problem
    if record.get("checksum") == _checksum(saved):
        return saved
    try:
        result = check(for_checker(text, story_name(pupil)), equation)
    except InputError as error:
        raise InputError(f"{place} was changed by hand. {error}") from None
    if result.verdict != "verified" or result.reading is None:
        raise InputError(f"{place} was changed by hand and no longer passes. {result.reason}")
    return posed(rekeyed(problem, text, equation, result.reading), choices, pupil)


def _options(record: Mapping[str, Any]) -> "tuple[Option, ...]":
    from mwpgen.items.families import Option

    return tuple(
        Option(row["value"], row["text"], row["correct"], row["misconception"], row["feedback"])
        for row in _all(record, "options", dict)
    )


def _task(record: Mapping[str, Any]) -> Task:
    band = None
    if fields := record["band"]:
        features = fields["features"] and Features(
            *(_all(fields["features"], name, int) for name in ("digits", "regrouping", "kept"))
        )
        if features and not all(0 <= digits <= MAX_DIGITS for digits in features.digits):
            raise ValueError("'digits' is out of range")
        band = Band(float(fields["low"]), float(fields["high"]), features or None)
    return Task(_one(record, "goal", str), _one(record, "situation", str), _one(record, "cue", str), band)


def _one(record: Mapping[str, Any], name: str, kind: type[T]) -> T:
    value = record[name]
    if not isinstance(value, kind):
        raise TypeError(f"'{name}' has the wrong type")
    if isinstance(value, str):
        value.encode()
    return value


def _all(record: Mapping[str, Any], name: str, kind: type[T]) -> tuple[T, ...]:
    return tuple(_one({name: value}, name, kind) for value in _one(record, name, list))


def _text_or_none(record: Mapping[str, Any], name: str) -> str | None:
    return None if record.get(name) is None else _one(record, name, str)
