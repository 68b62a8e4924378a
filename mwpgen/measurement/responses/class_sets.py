"""A class set's marking sheet names no item models, but its problems with one number have the same maths."""

import numpy as np

from mwpgen.measurement.responses.joins import Joined
from mwpgen.measurement.responses.layouts import Cells, Info


def with_class_set_models(cells: Cells, on_items: Joined, on_people: Info) -> Joined:
    """The levels of one problem are meant to differ, so they are kept apart."""
    info = on_items.info
    numbers, homes = info.get("number", ()), (*info.get("model", ()), *info.get("family", ()))
    if not {"sheet", "text"} <= set(info) or len(set(numbers)) == len(numbers) or any(homes):
        return on_items
    levels = [level.casefold() or "core" for level in on_people.get("level", ())]
    if len(set(levels)) < 2:
        models = tuple(f"problem {number}" for number in numbers)
        rest = "are taken as one item model." + " If they had different levels, add --people with the roster." * (
            not levels
        )
    else:
        owner = np.zeros(len(cells.items), np.intp)
        owner[cells.item] = cells.person
        models = tuple(f"problem {number} ({levels[at]})" for number, at in zip(numbers, owner, strict=True))
        rest = "and level are taken as one item model."
    note = f"The pupils had problems of their own, so those with one number {rest}"
    return Joined(info | {"model": models}, on_items.records, [*on_items.notes, note])
