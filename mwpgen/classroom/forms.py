"""An assembled test as files: the forms through the exports, who gets which, and the plan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from os import PathLike
from pathlib import Path

from mwpgen.classroom.class_lists import read_class_list
from mwpgen.classroom.pupils import Pupil, labels
from mwpgen.errors import InputError
from mwpgen.export import Document, Sheet, choose_format, save
from mwpgen.export.content import DEFAULT_TITLE, MAX_PRINTED, validate
from mwpgen.export.formats import PRINTERS, QUIZZES
from mwpgen.files import read_bytes, write_atomically
from mwpgen.measurement.assembly import Assembly, Plan, load_plan, save_plan
from mwpgen.measurement.assembly.assignment import MOST_PUPILS
from mwpgen.measurement.assembly.plan import MOST_BYTES, form_name, plan_text
from mwpgen.tables import csv_bytes

USUAL_GROUPINGS = ("section", "class", "period", "group", "level")


@dataclass(frozen=True)
class GroupedClass:
    """`pupils` are distinct, as on the marking sheet: "Maya (sheet 3)" where a name is shared."""

    pupils: tuple[str, ...]
    groupings: dict[str, list[str]]
    notes: tuple[str, ...]


def read_grouped_class(path: str | PathLike[str], by: Sequence[str] | None = None) -> GroupedClass:
    """A roster with the groupings in the columns `by`, or else in the usual columns that it has."""
    names, table = read_class_list(path, MOST_PUPILS)
    if by is None:
        columns = [index for name in USUAL_GROUPINGS if (index := table.find(name)) is not None]
    else:
        columns = list(dict.fromkeys(map(table.require, by)))
    if len(columns) > 2:
        found = ", ".join(table.header[index] for index in columns)
        raise InputError(f"Forms can be balanced across two groupings at most. Choose from {found} with --by.")
    groupings = {table.header[index]: table.column(index) for index in columns}
    return GroupedClass(labels([Pupil(name) for name in names]), groupings, table.notes)


def has_named_copies(assembly: Assembly, format: str) -> bool:
    """Whether each pupil gets a copy with their name. If not, there is one copy of each form."""
    problems = sum(len(assembly.forms[seat.form].problems) for seat in assembly.plan.seats)
    return format in PRINTERS and 0 < problems <= MAX_PRINTED


def plan_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.plan.json")


def save_forms(
    assembly: Assembly,
    path: str | PathLike[str],
    format: str | None = None,
    *,
    title: str = DEFAULT_TITLE,
    paper: str = "letter",
    replace: bool = False,
    on_note: Callable[[str], None] | None = None,
) -> list[Path]:
    """Write the forms, then NAME-assignment.csv if there is a class, and NAME.plan.json. Returns the paths.

    Answers to a test cannot be read without its plan, so another test's plan is overwritten only with `replace`.
    `on_note` is told of an edited document that was kept under another name.
    """
    path, plan = Path(path), assembly.plan
    format, kept = choose_format(path, format), plan_path(path)
    if not replace and kept.exists() and read_bytes(kept, MOST_BYTES) != plan_text(plan, kept).encode():
        raise InputError(f"{kept} belongs to another test. Give -o another name, or add --replace to overwrite it.")
    earlier = _earlier_plan(kept)
    documents = _documents(assembly, path, format, title, paper)
    for document in documents.values():
        validate(document, format in PRINTERS)
    paths = [file for each, document in documents.items() for file in save(document, each, format, on_note=on_note)]
    if plan.seats:
        paths.append(_assignment_path(path, {_assignment(each) for each in (plan, earlier) if each}))
        write_atomically(paths[-1], _assignment(plan))
    save_plan(plan, kept)
    if earlier and format in QUIZZES:
        # A form left over from the test that was replaced would be imported with the new ones.
        for form in range(len(plan.forms), len(earlier.forms)):
            _quiz_path(path, form_name(form)).unlink(missing_ok=True)
    return [*paths, kept]


def _earlier_plan(path: Path) -> Plan | None:
    try:
        return load_plan(path)
    except InputError:
        return None


def _assignment(plan: Plan) -> bytes:
    rows = ([seat.pupil, *seat.groups, form_name(seat.form)] for seat in plan.seats)
    return csv_bytes(["student", *plan.groupings, "form"], rows)


def _assignment_path(path: Path, untouched: set[bytes]) -> Path:
    """The first name that holds nobody's work. Teachers add their marks to this file."""
    names = (path.with_name(f"{path.stem}-assignment{f'-{number}' if number > 1 else ''}.csv") for number in count(1))
    return next(name for name in names if not name.exists() or read_bytes(name, MOST_BYTES) in untouched)


def _quiz_path(path: Path, form: str) -> Path:
    return path.with_stem(f"{path.stem}-{form}")


def _documents(assembly: Assembly, path: Path, format: str, title: str, paper: str) -> dict[Path, Document]:
    sheets = [Sheet(form.problems, label=f"Form {form.name}") for form in assembly.forms]
    if format in QUIZZES:
        return {
            _quiz_path(path, form.name): Document(f"{title}, {sheet.label}", [sheet])
            for form, sheet in zip(assembly.forms, sheets, strict=True)
        }
    if has_named_copies(assembly, format):
        sheets = [
            Sheet(sheets[seat.form].problems, seat.pupil, sheets[seat.form].label) for seat in assembly.plan.seats
        ]
    return {path: Document(title, sheets, paper)}
