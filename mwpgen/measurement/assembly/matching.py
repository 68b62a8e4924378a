"""Matching a file of responses to a test's plan: who sat where, and which item each answer is to."""

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.assembly.plan import Plan, form_name
from mwpgen.measurement.phrases import some
from mwpgen.measurement.responses.columns import form_of, number_of
from mwpgen.measurement.responses.data import Indices, Responses


def seats_of(plan: Plan, responses: Responses) -> tuple[Indices, tuple[str, ...]]:
    """Each respondent's place among the plan's seats, or -1; and notes on those who do not match."""

    def key(name: str) -> str:
        return " ".join(name.casefold().split())

    places = {key(seat.pupil): place for place, seat in enumerate(plan.seats)}
    seat = np.array([places.get(key(name), -1) for name in responses.persons], np.intp)
    answered = responses.per_person() > 0
    present = set(seat[answered].tolist())
    lists = {
        "Not on the roster, so counted for the class but in no group": [
            responses.persons[at] for at in np.flatnonzero(answered & (seat < 0)) if plan.seats
        ],
        "No answers from": [one.pupil for place, one in enumerate(plan.seats) if place not in present],
    }
    return seat, tuple(f"{what}: {some(names, 8)}." for what, names in lists.items() if names)


def _forms_taken(plan: Plan, responses: Responses, seat: Indices) -> list[int | None]:
    """Each respondent's form. A column named form overrules the plan, since papers get swapped on the day."""
    names = {form_name(form): form for form in range(len(plan.forms))}
    # A school's "form" can be a year group, and then it is one of the groupings.
    is_grouping = "form" in map(str.casefold, plan.groupings)
    stated = responses.person_info.get("form", ()) if not is_grouping else ()
    forms = [plan.seats[at].form if at >= 0 else 0 if len(names) == 1 else None for at in seat.tolist()]
    for person, cell in enumerate(stated):
        if name := form_of(cell):
            if name not in names:
                raise InputError(f"{responses.persons[person]} has the form {cell[:20]!r}, which this test lacks.")
            forms[person] = names[name]
    return forms


def items_of(plan: Plan, responses: Responses, seat: Indices, places: dict[str, int]) -> Indices:
    """Each response's item among `places`. A name such as "Q3" means the third problem of that pupil's form."""
    item = np.array([places.get(name, -1) for name in responses.items], np.intp)[responses.item]
    numbers = list(map(number_of, responses.items))
    forms = _forms_taken(plan, responses, seat) if (item < 0).any() else []
    for at in np.flatnonzero(item < 0).tolist():
        name, person = responses.items[responses.item[at]], responses.person[at]
        if not (number := numbers[responses.item[at]]):
            raise InputError(
                f"The item {name[:60]!r} is not on this test. Is this the plan that goes with the answers? "
                "For results from Canvas, add --items with the test as a table, from `assemble forms ... -o test.csv`."
            )
        if (form := forms[person]) is None:
            raise InputError(
                f"{responses.persons[person]} is not on the roster, so {name!r} could be on any form. "
                "Give each pupil's letter in a column named form."
            )
        if not 1 <= number <= len(plan.forms[form]):
            raise InputError(f"{responses.persons[person]} had form {form_name(form)}, which has no problem {number}.")
        item[at] = places[plan.forms[form][number - 1]]
    return item
