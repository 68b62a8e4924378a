"""Reading a file of responses, with the files that describe its items and pupils."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mwpgen.errors import InputError
from mwpgen.measurement.responses.answers import spelling
from mwpgen.measurement.responses.columns import ROLES, find_roles
from mwpgen.measurement.responses.data import Indices, Mask, Option, Responses, factorize
from mwpgen.measurement.responses.joins import join_items, join_people, take_options
from mwpgen.measurement.responses.layouts import Cells, Coded, Info, read_long
from mwpgen.measurement.responses.scoring import GAP, Codes, Scores, holds_marks, score_answers, score_marks
from mwpgen.measurement.responses.wide import read_wide, require_items
from mwpgen.tables import read_table

File = str | PathLike[str]
Repeats = Literal["refuse", "first", "last"]

# The marking sheet of an unnamed worksheet has more blocks of rows than most classes have pupils.
_UNUSED_BLOCK = re.compile(r"Pupil \d+")
_RAW = " Raw answers need a key: give --items. If the column is not an item, add --about with its name."


def read_responses(
    path: File,
    *,
    items: File | Sequence[File] = (),
    people: File | None = None,
    missing: Sequence[str | int] = (),
    wrong: Sequence[str | int] = (),
    options: Sequence[str | int] = (),
    typed: bool = False,
    columns: Mapping[str, str] | None = None,
    about: Sequence[str] = (),
    repeats: Repeats = "refuse",
) -> Responses:
    """Read scores or raw answers from a long or wide CSV or Excel file.

    `items` are tables or JSON Lines files with keys, item models and features; `people` is a table with groups.
    Cells in `missing` are gaps, and those in `wrong` score 0. `options` lists the labels of the options, and `typed`
    says that answers were written freely. `columns` maps a role to a column's name, and `about` names the columns of
    a wide file that are not items.
    """
    gaps, omissions, labels = ([spelling(str(code)) for code in given] for given in (missing, wrong, options))
    if both := sorted(set(gaps) & set(omissions)):
        raise InputError(f"{both[0]} cannot be both missing and wrong.")
    codes = Codes(frozenset(gaps), frozenset(omissions), tuple(labels), typed)
    expected = [*ROLES["person"], *ROLES["item"], "answer", "response", *(columns or {}).values(), *about]
    table = read_table(path, expected)
    if not table.rows:
        raise InputError(f"{table.source} has no responses below its row of names.")
    roles = find_roles(table, columns or {})
    cells = read_long(table, roles) if "item" in roles else read_wide(table, roles, about)
    files = [items] if isinstance(items, str | PathLike) else items
    on_items = join_items(cells.items, cells.item_info, [Path(file) for file in files])
    on_people = join_people(cells.persons, cells.person_info, None if people is None else Path(people))
    choices = take_options(cells.items, on_items.info)
    scores, choice = _score(cells, _keys(cells, on_items.info.get("key")), choices, codes)
    if "item" not in roles and not files and "key" not in cells.item_info:
        require_items(table.source, cells.items)
    if "item" in roles and _is_class_set(on_items.info):
        on_items.info["model"], note = _class_set_models(cells, on_items.info, on_people.info)
        on_items.notes.append(note)
    given = scores != GAP
    if "" in codes.wrong:
        given &= _sat_the_test(cells)
    keep = _without_repeats(cells, given, repeats)
    if not keep.size:
        raise InputError(f"{table.source} has no answers or marks in it.")
    answered = np.bincount(cells.person[keep], minlength=len(cells.persons)) > 0
    listed = np.array([on or not _UNUSED_BLOCK.fullmatch(n) for on, n in zip(answered, cells.persons, strict=True)])

    def of_listed(values: Sequence[str]) -> tuple[str, ...]:
        return tuple(value for value, kept in zip(values, listed, strict=True) if kept)

    written = None if choice is None or cells.answers is None else np.array(cells.answers[0], object)[cells.answers[1]]
    return Responses(
        persons=of_listed(cells.persons),
        items=cells.items,
        person=(np.cumsum(listed) - 1)[cells.person[keep]],
        item=cells.item[keep],
        correct=scores[keep],
        answer=None if written is None else written[keep],
        choice=None if choice is None else choice[keep],
        seconds=None if cells.seconds is None else cells.seconds[keep],
        item_info=on_items.info,
        person_info={name: of_listed(values) for name, values in on_people.info.items()},
        instances=on_items.records,
        options=choices,
        notes=(*table.notes, *cells.notes, *on_items.notes, *on_people.notes),
    )


def _is_class_set(info: Info) -> bool:
    """A class set's marking sheet names no item models, but problems with one number have the same maths."""
    numbers, homes = info.get("number", ()), (*info.get("model", ()), *info.get("family", ()))
    return {"sheet", "text"} <= set(info) and len(set(numbers)) < len(numbers) and not any(homes)


def _class_set_models(cells: Cells, on_items: Info, on_people: Info) -> tuple[tuple[str, ...], str]:
    """Each problem's item model, and a note. The levels of one problem are meant to differ, so they are kept apart."""
    note = "The pupils had problems of their own, so those with one number"
    levels = [level.casefold() or "core" for level in on_people.get("level", ())]
    if len(set(levels)) < 2:
        advice = "" if levels else " If they had different levels, add --people with the roster."
        return tuple(f"problem {n}" for n in on_items["number"]), f"{note} are taken as one item model.{advice}"
    owner = np.zeros(len(cells.items), np.intp)
    owner[cells.item] = cells.person
    models = tuple(f"problem {n} ({levels[at]})" for n, at in zip(on_items["number"], owner, strict=True))
    return models, f"{note} and level are taken as one item model."


def _sat_the_test(cells: Cells) -> Mask:
    """For each cell, whether its pupil has any entry. Where blanks are wrong, an absent pupil still gets no zeros."""
    written = np.zeros(len(cells.persons), bool)
    for texts, code in filter(None, (cells.marks, cells.answers)):
        written[cells.person[np.array([text != "" for text in texts])[code]]] = True
    return written[cells.person]


def _keys(cells: Cells, by_item: Sequence[str] | None) -> Coded | None:
    """Each cell's key: its item's, or else its own row's."""
    if by_item is None:
        return cells.keys
    texts, code = factorize(by_item)
    if cells.keys is None or "" not in texts:
        return texts, code[cells.item]
    unknown = code[cells.item] == texts.index("")
    return texts + cells.keys[0], np.where(unknown, len(texts) + cells.keys[1], code[cells.item])


def _score(
    cells: Cells, keys: Coded | None, options: Mapping[str, Sequence[Option]], codes: Codes
) -> tuple[Scores, NDArray[np.object_] | None]:
    """A mark wins over an answer."""
    marks = None if cells.marks is None else score_marks(cells.marks, codes, lambda at: cells.where(at, "correct"))
    if cells.answers is None:
        assert marks is not None
        return marks, None
    if marks is None and (keys is None or (not codes.typed and not codes.labels and holds_marks(cells.answers, keys))):
        return score_marks(cells.answers, codes, lambda at: cells.where(at, "answer"), "" if keys else _RAW), None
    needed = np.ones(len(cells.item), bool)
    if cells.marks is not None:
        needed = np.array([text == "" for text in cells.marks[0]])[cells.marks[1]]
    scores, choice = score_answers(cells, cells.answers, keys or (("",), 0 * cells.item), options, codes, needed)
    return (scores if marks is None else np.where(needed, scores, marks)), (choice if choice.any() else None)


def _without_repeats(cells: Cells, given: Mask, repeats: Repeats) -> Indices:
    entries = np.flatnonzero(given)
    pairs = cells.person[entries] * len(cells.items) + cells.item[entries]
    if (np.diff(pairs) > 0).all():
        return entries
    step = -1 if repeats == "last" else 1
    kept = np.sort(entries[::step][np.unique(pairs[::step], return_index=True)[1]])
    if len(kept) < len(entries) and repeats == "refuse":
        at = int(np.setdiff1d(entries, kept)[0])
        raise InputError(
            f"{cells.where(at, 'item')}: {cells.persons[cells.person[at]]} answers {cells.items[cells.item[at]]} a "
            "second time. If these are two pupils, give each an id. If not, add --repeats first or --repeats last."
        )
    return kept
