"""What the platforms' exports share: a row for each attempt, and some columns for each question."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.responses.answers import value_of
from mwpgen.measurement.responses.columns import ACCOUNT, PARTIAL, plain_name
from mwpgen.measurement.responses.data import factorize
from mwpgen.measurement.responses.layouts import Cells, Coded, Repeats
from mwpgen.tables import Table, fold

_FULL_NAME = re.compile(r"(whatis|whats)?(your)?(full|student|pupil)?name\d?|student|pupil")
_IDS = ("emailaddress", "email", "username", "idnumber", "studentid")
# Scores are exported to two places.
_ROUNDING = 0.005


@dataclass(frozen=True)
class Question:
    """Each sequence has an entry for each row of the table, or is empty if the export lacks it.

    A mark is "1", "0", `PARTIAL`, or "" if there is none. `texts` differ where each pupil drew a variant.
    """

    name: str
    column: int
    marks: Sequence[str]
    answers: Sequence[str] = ()
    texts: Sequence[str] = ()
    keys: Sequence[str] = ()


@dataclass(frozen=True)
class Results:
    """`attempts` are the rows that count, oldest first, and `about` the columns that describe the pupil.

    `names` and `ids` have an entry for each row, where the platform has its own way to tell them.
    """

    kind: str
    questions: Sequence[Question]
    attempts: Sequence[int]
    about: Sequence[int]
    names: Sequence[str] = ()
    ids: Sequence[str] = ()
    notes: tuple[str, ...] = ()


def marks_of(earned: Sequence[str], possible: str = "") -> list[str]:
    """Points as marks. Where the export does not say what a question is worth, the most that anyone earned is full."""
    points = {text: value_of(text) for text in set(earned)}
    full = value_of(possible) or max((value for value in points.values() if value is not None), default=0)
    marks = {
        text: "" if value is None else "0" if value <= 0 else "1" if value >= full - _ROUNDING else PARTIAL
        for text, value in points.items()
    }
    return [marks[text] for text in earned]


def cells_of(table: Table, results: Results, person: int | None, about: Collection[str], repeats: Repeats) -> Cells:
    """`person` is a column that the user chose to name the pupils, and `about` names questions to leave out."""
    unwanted = set(map(fold, about))
    questions = [one for one in results.questions if not unwanted & {fold(one.name), fold(table.header[one.column])}]
    if not questions or not results.attempts:
        raise InputError(f"{table.source} is {results.kind}, but has no finished attempt at a scored question.")
    columns = {fold(table.header[at]): table.column(at) for at in results.about}
    names = table.column(person) if person is not None else results.names or _names(columns, len(table.rows))
    ids = results.ids or _first_filled([columns[name] for name in _IDS if name in columns], len(table.rows))
    rows, persons, notes = _pupils(table, results.attempts, names, ids, repeats)
    described_by = {plain_name(table.header[at]): table.column(at) for at in results.about}
    if any(ids):
        described_by[ACCOUNT] = list(ids)

    def coded(field: str) -> Coded | None:
        columns = [getattr(one, field) for one in questions]
        return factorize([column[row] for column in columns for row in rows]) if all(columns) else None

    variants = [_variants(one, rows) for one in questions]
    described = {name: rest for listed in variants for name, *rest in listed}
    items, item = factorize([name for name, *_ in chain.from_iterable(variants)])
    info = zip(("model", "text", "key"), zip(*described.values(), strict=True), strict=True)
    return Cells(
        *(persons, items, np.tile(np.arange(len(rows)), len(questions)), item),
        *(coded("marks"), coded("answers"), None, None),
        {name: values for name, values in info if any(values)},
        {name: tuple(column[row] for row in rows) for name, column in described_by.items()},
        lambda entry, _: table.where(rows[entry % len(rows)], questions[entry // len(rows)].column),
        (f"{table.source} was read as {results.kind}.", *results.notes, *notes),
    )


def _variants(question: Question, rows: Sequence[int]) -> list[tuple[str, str, str, str]]:
    """For each row, its item's name, item model, text and key."""
    met = [tuple(column[row] if column else "" for column in (question.texts, question.keys)) for row in rows]
    numbers = {variant: number for number, variant in enumerate(dict.fromkeys(met), 1)}
    if len(numbers) == 1:
        return [(question.name, "", text, key) for text, key in met]
    return [(f"{question.name} variant {numbers[text, key]}", question.name, text, key) for text, key in met]


def _pupils(
    table: Table, attempts: Sequence[int], names: Sequence[str], ids: Sequence[str], repeats: Repeats
) -> tuple[list[int], tuple[str, ...], tuple[str, ...]]:
    """One row for each pupil, their distinct names, and a note on namesakes."""
    chosen: dict[str, int] = {}
    for row in attempts:
        # Without an id, a name that comes twice is two pupils, unless the user says that pupils tried again.
        who = (ids[row] or names[row] * (repeats != "refuse")).casefold() or f"\0{row}"
        if who in chosen and repeats == "refuse":
            raise InputError(
                f"{table.where(row)}: {names[row] or ids[row]} took the quiz more than once. "
                "Add --repeats first or --repeats last."
            )
        if who not in chosen or repeats == "last":
            chosen[who] = row
    rows = sorted(chosen.values())
    labels = [names[row] or ids[row] or f"row {table.lines[row]}" for row in rows]
    counts = Counter(map(str.casefold, labels))
    persons = tuple(
        f"{label} (row {table.lines[row]})" if counts[label.casefold()] > 1 else label
        for label, row in zip(labels, rows, strict=True)
    )
    namesakes = [name for name, label in zip(persons, labels, strict=True) if name != label]
    return rows, persons, tuple(f"Rows with one name count as different pupils, such as {n}." for n in namesakes[:1])


def _names(columns: dict[str, list[str]], rows: int) -> list[str]:
    parts = [columns[name] for name in ("firstname", "lastname", "surname") if name in columns]
    joined = [" ".join(filter(None, words)) for words in zip(*parts, strict=True)]
    return _first_filled([*(columns[name] for name in columns if _FULL_NAME.fullmatch(name)), joined], rows)


def _first_filled(columns: Sequence[Sequence[str]], rows: int) -> list[str]:
    """Microsoft Forms writes "anonymous" where it does not know who answered."""
    cells = ((column[row] for column in columns if column) for row in range(rows))
    return [next((cell for cell in row if cell not in ("", "anonymous")), "") for row in cells]
