"""The responses of several files as one set, as when each form was a quiz of its own."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mwpgen.measurement.responses.columns import number_of
from mwpgen.measurement.responses.data import Indices, Responses, factorize
from mwpgen.measurement.responses.layouts import ignoring_case

# Names that each file gives out afresh.
_PLACEHOLDER = re.compile(r"(Pupil |row )?\d{1,4}")


def merge(parts: Mapping[Path, Responses], described: set[str]) -> Responses:
    """A pupil or an item of one name is the same in every file, unless the name is only a place in its file.

    `described` holds the ids in the files of items, in lower case.
    """
    persons: list[str] = []
    items: list[str] = []
    notes: list[str] = []
    stems = [path.stem for path in parts]
    labels = stems if len(set(stems)) == len(stems) else list(map(str, parts))
    for label, part in zip(labels, parts.values(), strict=True):
        persons += [f"{name} ({label})" if _PLACEHOLDER.fullmatch(name) else name for name in part.persons]
        placed = {name for name in part.items if number_of(name) and name.casefold() not in described}
        items += [f"{name} ({label})" if name in placed else name for name in part.items]
        notes += part.notes
        if placed:
            notes.append("Problems known only by their number are taken to differ between files. --items names them.")
    (person_names, person), (item_names, item) = ignoring_case(factorize(persons)), factorize(items)
    if shared := np.flatnonzero(np.bincount(person) > 1).tolist():
        notes.append(
            f"Pupils in several files are each taken as one: {len(shared):,}, such as {person_names[shared[0]]}."
        )
    each = list(parts.values())
    persons_of = np.split(person, np.cumsum([len(part.persons) for part in each])[:-1])
    items_of = np.split(item, np.cumsum([len(part.items) for part in each])[:-1])
    item_info = _info([part.item_info for part in each], items_of, len(item_names))
    if "model" in item_info:
        # The variants of one file's third question are no instances of another's.
        homes = {at: label for label, places in zip(labels, items_of, strict=True) for at in places.tolist()}
        item_info["model"] = tuple(
            f"{model} ({homes[at]})" if item_names[at].startswith(f"{model} variant ") else model
            for at, model in enumerate(item_info["model"])
        )
    return Responses(
        persons=person_names,
        items=item_names,
        person=np.concatenate([places[part.person] for places, part in zip(persons_of, each, strict=True)]),
        item=np.concatenate([places[part.item] for places, part in zip(items_of, each, strict=True)]),
        correct=np.concatenate([part.correct for part in each]),
        answer=_stacked(each, "answer", np.array("", object)),
        choice=_stacked(each, "choice", np.array("", object)),
        seconds=_stacked(each, "seconds", np.array(np.nan)),
        item_info=item_info,
        person_info=_info([part.person_info for part in each], persons_of, len(person_names)),
        instances={name: record for part in each for name, record in part.instances.items()},
        options={name: options for part in each for name, options in part.options.items()},
        notes=tuple(dict.fromkeys(notes)),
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
