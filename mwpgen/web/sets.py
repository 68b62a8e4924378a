"""The API's work on sets of problems. Each function takes a request's body and gives its answer."""

import hashlib
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from mwpgen.classroom import (
    Worksheet,
    dump_worksheet,
    edit_problem,
    make_worksheet,
    parse_roster,
    parse_worksheet,
    replace_problem,
)
from mwpgen.classroom.rechecking import rewording_notes
from mwpgen.classroom.storage import from_record, to_record
from mwpgen.classroom.story_names import story_name
from mwpgen.errors import InputError
from mwpgen.export import File, export_file
from mwpgen.generation.runtime import Writer
from mwpgen.items.problem import Problem
from mwpgen.web import bodies
from mwpgen.web.errors import for_page
from mwpgen.web.lanes import Json, Report

# A set goes back and forth whole, so it must fit in a request. This also bounds the memory that a PDF takes.
MAX_PROBLEMS = 1000


@dataclass(frozen=True)
class Author:
    """The loaded model, and the work that needs it."""

    writer: Writer
    model: Path | None
    themes: Path | None

    def make(self, body: bodies.Make, report: Report) -> Json:
        roster = parse_roster(body.roster.content, body.roster.name) if body.roster else None
        names = roster.labels if roster else [""]
        total, done = body.n * len(names), count(1)
        _check_size(total)

        def arrived(index: int, problem: Problem) -> None:
            sheet = {"sheet": index + 1, "student": names[index]}
            report({"event": "problem", **sheet, "problem": _problem(problem), "done": next(done), "total": total})

        worksheet = make_worksheet(
            **body.model_dump(exclude={"roster"}),
            **vars(self),
            roster=roster,
            on_note=lambda note: report({"event": "note", "note": for_page(note)}),
            on_progress=lambda _, stories: report({"event": "progress", "stories": stories}),
            on_problem=arrived,
        )
        return describe(worksheet)

    def replace(self, body: bodies.Place) -> Json:
        return describe(replace_problem(_load(body.set), body.sheet - 1, body.number, **vars(self)))


def list_pupils(body: bodies.Upload) -> Json:
    roster = parse_roster(body.content, body.name)
    fields = ("name", "interests", "pronoun", "level")
    pupils = [
        {name: getattr(pupil, name) for name in fields} | {"called": story_name(pupil) or pupil.called}
        for pupil in roster.pupils
    ]
    return {"pupils": pupils, "notes": roster.notes}


def edit(body: bodies.Edit) -> Json:
    result = edit_problem(_load(body.set), body.sheet - 1, body.number, body.text, body.equation)
    outcome = {"check": result.check.as_dict(), "reason": result.reason, "suggestion": result.suggestion}
    return {"saved": bool(result.worksheet), **outcome, **(describe(result.worksheet) if result.worksheet else {})}


def download(body: bodies.Download) -> File:
    worksheet = _laid_out(body)
    # Both are .zip files, which only their names can tell apart.
    stem = _stem(worksheet) + (f"-{body.format}" if body.format in ("canvas", "qti21") else "")
    return export_file(worksheet.document(), body.format, body.part, stem)


def save(body: bodies.Layout) -> File:
    worksheet = _laid_out(body)
    return File(f"{_stem(worksheet)}.set.json", "set", "application/json", dump_worksheet(worksheet))


def open_file(body: bodies.Upload) -> Json:
    worksheet = _limited(parse_worksheet(body.content, body.name))
    shown = describe(worksheet)
    return shown | {"notes": [*rewording_notes(worksheet), *shown["notes"]]}


def describe(worksheet: Worksheet) -> Json:
    """The saved set, to send back with the next request, and the same to show."""
    sheets = [
        {
            "student": label,
            "level": sheet.pupil and sheet.pupil.level,
            "problems": list(map(_problem, sheet.problems)),
        }
        for sheet, label in zip(worksheet.sheets, worksheet.labels or [""], strict=True)
    ]
    fields = {name: getattr(worksheet, name) for name in ("title", "paper", "n", "seed", "complete")}
    return {**fields, "notes": list(map(for_page, worksheet.notes)), "sheets": sheets, "set": to_record(worksheet)}


def _problem(problem: Problem) -> Json:
    return problem.as_dict() | {"key": problem.key}


def _laid_out(body: bodies.Layout) -> Worksheet:
    return _load(body.set | body.model_dump(include={"title", "paper"}, exclude_none=True))


def _load(record: Json) -> Worksheet:
    return _limited(from_record(record))


def _limited(worksheet: Worksheet) -> Worksheet:
    _check_size(sum(len(sheet.problems) for sheet in worksheet.sheets))
    return worksheet


def _check_size(total: int) -> None:
    if total > MAX_PROBLEMS:
        raise InputError(f"That is {total:,} problems, and the page holds at most {MAX_PROBLEMS:,} at a time.")


def _stem(worksheet: Worksheet) -> str:
    """Ends in a code for the problems, so that in a folder of downloads each sheet pairs with its own key."""
    content = repr([sheet.problems for sheet in worksheet.sheets])
    words = re.findall(r"\w+", worksheet.title.lower()[:50])
    return "-".join([*words, hashlib.sha256(content.encode()).hexdigest()[:4]])
