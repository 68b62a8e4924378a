"""The responses of several files as one set, as when each form was a quiz of its own."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from mwpgen.measurement.responses.columns import ACCOUNT, number_of
from mwpgen.measurement.responses.data import Indices, Responses, factorize
from mwpgen.measurement.responses.layouts import ignoring_case

# Names that each file gives out afresh.
_PLACEHOLDER = re.compile(r"(Pupil |row )?\d{1,4}")


def merge(parts: Mapping[Path, Responses], described: set[str]) -> Responses:
    """A pupil or an item of one name is the same in every file, unless the name is only a place in its file.

    `described` holds the ids in the files of items, in lower case.
    """
    stems = [path.stem for path in parts]
    labels = stems if len(set(stems)) == len(stems) else list(map(str, parts))
    accounts: dict[str, dict[str, str]] = {}
    each = [
        _with_own_items(_with_own_pupils(part, label, accounts), label, described)
        for label, part in zip(labels, parts.values(), strict=True)
    ]
    persons, items, notes = (
        [name for part in each for name in getattr(part, field)] for field in ("persons", "items", "notes")
    )
    numbered = Counter(
        name for part in parts.values() for name in filter(_PLACEHOLDER.fullmatch, part.persons) if name.isdigit()
    )
    notes += [
        f"A pupil known only by a short number, such as {name}, is taken to differ between files. "
        f"If these are ids, put a letter before each, as in S{name}."
        for name, count in numbered.most_common(1)
        if count > 1
    ]
    (person_names, person), (item_names, item) = ignoring_case(factorize(persons)), factorize(items)
    if shared := np.flatnonzero(np.bincount(person) > 1).tolist():
        notes.append(
            f"Pupils in several files are each taken as one: {len(shared):,}, such as {person_names[shared[0]]}."
        )
    persons_of = np.split(person, np.cumsum([len(part.persons) for part in each])[:-1])
    items_of = np.split(item, np.cumsum([len(part.items) for part in each])[:-1])
    return Responses(
        persons=person_names,
        items=item_names,
        person=np.concatenate([places[part.person] for places, part in zip(persons_of, each, strict=True)]),
        item=np.concatenate([places[part.item] for places, part in zip(items_of, each, strict=True)]),
        correct=np.concatenate([part.correct for part in each]),
        answer=_stacked(each, "answer", np.array("", object)),
        choice=_stacked(each, "choice", np.array("", object)),
        seconds=_stacked(each, "seconds", np.array(np.nan)),
        item_info=_info([part.item_info for part in each], items_of, len(item_names)),
        person_info=_info([part.person_info for part in each], persons_of, len(person_names)),
        instances={name: record for part in each for name, record in part.instances.items()},
        options={name: options for part in each for name, options in part.options.items()},
        notes=tuple(dict.fromkeys(notes)),
    )


def _with_own_pupils(part: Responses, label: str, accounts: dict[str, dict[str, str]]) -> Responses:
    """`accounts` gathers, for each name, what each account that bears it is called."""
    persons = []
    for name, account in zip_longest(part.persons, part.person_info.get(ACCOUNT, ())):
        own = f"{name} ({label})"
        if _PLACEHOLDER.fullmatch(name):
            persons.append(own)
        elif account:
            namesakes = accounts.setdefault(name.casefold(), {})
            persons.append(namesakes.setdefault(account.casefold(), own if namesakes else name))
        else:
            persons.append(name)
    return replace(part, persons=tuple(persons))


def _with_own_items(part: Responses, label: str, described: set[str]) -> Responses:
    """One file's third problem is not another's, and nor are its variants, or a class set's retellings of it."""
    renamed = {name: f"{name} ({label})" for name in part.items if number_of(name) and name.casefold() not in described}
    info = dict(part.item_info)
    if "model" in info:
        info["model"] = tuple(
            f"{model} ({label})" if number_of(model) and (name in renamed or "sheet" in info) else model
            for name, model in zip(part.items, info["model"], strict=True)
        )
    note = "Problems known only by their number are taken to differ between files. --items names them."
    return replace(
        part,
        items=tuple(renamed.get(name, name) for name in part.items),
        item_info=info,
        options={renamed.get(name, name): options for name, options in part.options.items()},
        notes=part.notes + (note,) * bool(renamed),
    )


def _stacked(parts: Sequence[Responses], field: str, blank: np.ndarray) -> Any:
    columns = [getattr(part, field) for part in parts]
    if all(column is None for column in columns):
        return None
    pairs = zip(parts, columns, strict=True)
    return np.concatenate([np.full(len(part), blank) if column is None else column for part, column in pairs])


def _info(
    infos: Sequence[Mapping[str, Sequence[str]]], places: Sequence[Indices], size: int
) -> dict[str, tuple[str, ...]]:
    """The first file that fills a cell wins."""
    merged: dict[str, list[str]] = {}
    for info, own in zip(infos, places, strict=True):
        for name, values in info.items():
            column = merged.setdefault(name, [""] * size)
            for at, value in zip(own.tolist(), values, strict=True):
                column[at] = column[at] or value
    return {name: tuple(column) for name, column in merged.items()}
