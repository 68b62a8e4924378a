"""Reading a file of responses, with the files that describe its items and pupils."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.responses import platforms
from mwpgen.measurement.responses.answers import spelling
from mwpgen.measurement.responses.class_sets import with_class_set_models
from mwpgen.measurement.responses.columns import ROLES, find_roles, plain_name
from mwpgen.measurement.responses.data import Indices, Responses
from mwpgen.measurement.responses.identifying import identify
from mwpgen.measurement.responses.item_files import ItemFile, read_item_file
from mwpgen.measurement.responses.joins import join_items, join_people, require_described, take_options
from mwpgen.measurement.responses.layouts import Cells, Repeats, read_long
from mwpgen.measurement.responses.marking import score_cells
from mwpgen.measurement.responses.merging import merge
from mwpgen.measurement.responses.scoring import GAP, Codes
from mwpgen.measurement.responses.wide import read_wide, require_items
from mwpgen.tables import read_table

File = str | PathLike[str]

# The marking sheet of an unnamed worksheet has more blocks of rows than most classes have pupils.
_UNUSED_BLOCK = re.compile(r"Pupil \d+")


@dataclass(frozen=True)
class _Request:
    items: Sequence[ItemFile]
    people: Path | None
    codes: Codes
    columns: Mapping[str, str]
    about: Sequence[str]
    repeats: Repeats


def read_responses(
    path: File | Sequence[File],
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
    """Read scores or raw answers from CSV or Excel files: long, wide, or a quiz platform's export.

    `items` are tables or JSON Lines files with keys, item models and features; `people` is a table with groups.
    Cells in `missing` are gaps, and those in `wrong` score 0. `options` lists the labels of the options, and `typed`
    says that answers were written freely. `columns` maps a role to a column's name, and `about` names the columns of
    a wide file that are not items.
    """
    gaps, omissions, labels = ([spelling(str(code)) for code in given] for given in (missing, wrong, options))
    if both := sorted(set(gaps) & set(omissions)):
        raise InputError(f"{both[0]} cannot be both missing and wrong.")
    codes = Codes(frozenset(gaps), frozenset(omissions), tuple(labels), typed)
    files = [read_item_file(file) for file in _paths(items)]
    request = _Request(files, None if people is None else Path(people), codes, columns or {}, about, repeats)
    parts = {file: _read_file(file, request) for file in _paths(path)}
    if not parts:
        raise InputError("Name at least one file of responses.")
    require_described([name for part in parts.values() for name in part.items], files)
    if len(parts) == 1:
        return parts.popitem()[1]
    merged = merge(parts, {name.casefold() for file in files for name in file.rows})
    sources = np.repeat(list(map(str, parts)), [len(part) for part in parts.values()])
    return merged.select(_without_repeats(merged, np.arange(len(merged)), repeats, sources.__getitem__))


def _paths(files: File | Sequence[File]) -> list[Path]:
    return [Path(file) for file in ([files] if isinstance(files, str | PathLike) else files)]


def _read_file(path: Path, request: _Request) -> Responses:
    if path.suffix.lower() == ".zip":
        raise InputError(f"{path} is an archive. Unpack it, and name the table that is in it.")
    names = [*ROLES["person"], *ROLES["item"], "answer", "response", *platforms.HEADINGS]
    table, codes = read_table(path, [*names, *request.columns.values(), *request.about]), request.codes
    if not table.rows:
        raise InputError(f"{table.source} has no responses below its row of names.")
    if request.columns.keys() <= {"person"} and (results := platforms.read_results(table, request.about)):
        person = table.require(request.columns["person"]) if request.columns else None
        cells, codes = (
            platforms.cells_of(table, results, person, request.about, request.repeats),
            replace(codes, typed=True),
        )
        is_wide = False
    else:
        roles = find_roles(table, request.columns)
        is_wide = "item" not in roles
        cells = read_wide(table, roles, request.about) if is_wide else read_long(table, roles)
    named = identify(cells, request.items, list(map(plain_name, request.about)))
    responses = _scored(named, request, codes, platforms.missing_key_advice(table))
    if is_wide and not request.items and "key" not in cells.item_info:
        require_items(table.source, cells.items)
    if not len(responses):
        raise InputError(f"{table.source} has no answers or marks in it.")
    return replace(responses, notes=(*table.notes, *responses.notes))


def _scored(cells: Cells, request: _Request, codes: Codes, advice: str) -> Responses:
    on_items = join_items(cells.items, cells.item_info, request.items)
    on_people = join_people(cells.persons, cells.person_info, request.people)
    options = take_options(cells.items, on_items.info)
    scores, choice, overruled = score_cells(cells, on_items.info, options, codes, advice)
    on_items = with_class_set_models(cells, on_items, on_people.info)
    given = scores != GAP
    if "" in codes.wrong:
        # An absent pupil gets no zeros.
        given &= (np.bincount(cells.person, cells.filled()) > 0)[cells.person]
    keep = _without_repeats(cells, np.flatnonzero(given), request.repeats, lambda at: cells.where(at, "item"))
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
        options=options,
        notes=(*cells.notes, *on_items.notes, *on_people.notes, *overruled),
    )


def _without_repeats(
    cells: Cells | Responses, entries: Indices, repeats: Repeats, where: Callable[[int], str]
) -> Indices:
    pairs = cells.person[entries] * len(cells.items) + cells.item[entries]
    if (np.diff(pairs) > 0).all():
        return entries
    step = -1 if repeats == "last" else 1
    kept = np.sort(entries[::step][np.unique(pairs[::step], return_index=True)[1]])
    if len(kept) < len(entries) and repeats == "refuse":
        at = int(np.setdiff1d(entries, kept)[0])
        raise InputError(
            f"{where(at)}: {cells.persons[cells.person[at]]} answers {cells.items[cells.item[at]]} a "
            "second time. If these are two pupils, give each an id. If not, add --repeats first or --repeats last."
        )
    return kept
