"""From objectives and a class to parallel forms, with a form for each pupil."""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mwpgen.errors import InputError
from mwpgen.items.families import Family, Instance, load_family
from mwpgen.measurement.assembly.allocation import MOST_ITEMS, Allocation, allocate
from mwpgen.measurement.assembly.assignment import assign_forms
from mwpgen.measurement.assembly.drawing import draw_items
from mwpgen.measurement.assembly.objectives import STANDARD_RELIABILITY, Objective
from mwpgen.measurement.assembly.plan import Plan, Seat, form_name
from mwpgen.measurement.phrases import some

BLANK_GROUP = "(blank)"


@dataclass(frozen=True)
class Form:
    name: str
    problems: tuple[Instance, ...]
    minutes: float


@dataclass(frozen=True)
class Assembly:
    """`notes` are for the teacher to see."""

    forms: tuple[Form, ...]
    allocation: Allocation
    plan: Plan
    notes: tuple[str, ...]


def assemble(
    objectives: Sequence[Objective],
    forms: int,
    minutes: float,
    *,
    pupils: Sequence[str] = (),
    groupings: Mapping[str, Sequence[str]] | None = None,
    matched: bool = False,
    exclude: Collection[str] = (),
    standard_reliability: float = STANDARD_RELIABILITY,
    seed: int = 1,
) -> Assembly:
    """Allocate, draw and deal items, and assign the forms. `groupings` gives each pupil's group, by grouping.

    With `matched`, problem k of every form is an instance of one item model. `exclude` holds ids used before.
    """
    groupings = groupings or {}
    _require_distinct("objectives", [objective.name for objective in objectives])
    _require_distinct("pupils", pupils)
    if any(len(column) != len(pupils) for column in groupings.values()):
        raise InputError("Each grouping must give one group for each pupil.")
    columns = [_one_spelling(column) for column in groupings.values()]
    groups = [tuple(column[at] for column in columns) for at in range(len(pupils))]
    load, most = cache(load_family), [MOST_ITEMS] * len(objectives)
    families = [[load(Path(path).resolve()) for path in objective.families] for objective in objectives]
    while True:
        allocation = allocate(
            objectives, forms, minutes, matched=matched, most=most, standard_reliability=standard_reliability
        )
        drawn = _draw(objectives, families, allocation.counts, forms if matched else 1, set(exclude), seed)
        short = [at for at, count in enumerate(allocation.counts) if len(drawn[at]) < count]
        if not short:
            break
        for at in short:
            most[at] = len(drawn[at])
    built = _deal(objectives, allocation, drawn, random.Random(seed))
    if empty := sum(not form.problems for form in built):
        raise InputError(f"The families have too few instances: {empty} of the {forms} forms would be empty.")
    plan = Plan(
        tuple(objectives),
        standard_reliability,
        tuple(tuple(problem.id for problem in form.problems) for form in built),
        {instance.id: at for at, instances in enumerate(drawn) for instance in instances},
        tuple(groupings),
        tuple(map(Seat, pupils, groups, assign_forms(groups, forms, seed))),
    )
    return Assembly(built, allocation, plan, _notes(plan, allocation, most, minutes))


def _require_distinct(what: str, names: Sequence[str]) -> None:
    counts = Counter(name.casefold() for name in names)
    if repeated := [name for name in names if counts[name.casefold()] > 1]:
        raise InputError(f"Two {what} are named {repeated[0]}. Give each a name of its own.")


def _one_spelling(column: Sequence[str]) -> list[str]:
    """ "7b" and "7B " are one group."""
    first: dict[str, str] = {}
    names = (" ".join(str(cell).split()) or BLANK_GROUP for cell in column)
    return [first.setdefault(name.casefold(), name) for name in names]


def _draw(
    objectives: Sequence[Objective],
    families: Sequence[Sequence[Family]],
    counts: Sequence[int],
    block: int,
    used: set[str],
    seed: int,
) -> list[list[Instance]]:
    drawn = []
    for objective, own, count in zip(objectives, families, counts, strict=True):
        if not own:
            raise InputError(f"The objective {objective.name} has no family.")
        # With the prior in the seed, the next test on an objective has new instances.
        key = f"{seed} {objective.name} {objective.prior_right:g} {objective.prior_total:g}"
        drawn.append(draw_items(own, count, objective.choices, block, used, key))
    return drawn


def _deal(
    objectives: Sequence[Objective], allocation: Allocation, drawn: list[list[Instance]], rng: random.Random
) -> tuple[Form, ...]:
    """Dealing sorted items in turn spreads every family and model evenly over the forms."""
    forms = range(len(allocation.layout[0]))
    problems: list[list[Instance]] = [[] for _ in forms]
    for row, instances in zip(allocation.layout, drawn, strict=True):
        order = sorted(rng.sample(forms, len(forms)), key=row.__getitem__, reverse=True)
        for turn, form in enumerate(order):
            problems[form] += instances[turn :: len(forms)]
    seconds = [
        sum(each.seconds * row[f] for each, row in zip(objectives, allocation.layout, strict=True)) for f in forms
    ]
    return tuple(Form(form_name(form), tuple(problems[form]), seconds[form] / 60) for form in forms)


def _notes(plan: Plan, allocation: Allocation, most: Sequence[int], minutes: float) -> tuple[str, ...]:
    names = [objective.name for objective in plan.objectives]
    too_long = [objective.name for objective in plan.objectives if objective.seconds > round(minutes * 60, 6)]
    lists = {
        "No items, as one takes longer than the whole form": too_long,
        "Their families ran out of instances, so other objectives got the time": [
            name for name, cap in zip(names, most, strict=True) if cap < MOST_ITEMS
        ],
        "No items, as the time is worth more elsewhere (raise value to change that)": [
            name
            for name, count, cap in zip(names, allocation.counts, most, strict=True)
            if cap and not count and name not in too_long
        ],
    }
    notes = [f"{what}: {some(found, 8)}." for what, found in lists.items() if found]
    if not allocation.optimal:
        gap = max(1 - allocation.worth / allocation.bound, 1e-4)
        notes.append(f"The allocation is within {gap:.2%} of the best. Rounder item times make a proof easier.")
    if 0 < len(plan.seats) < len(plan.forms):
        notes.append("There are more forms than pupils, so some items will go unanswered.")
    return tuple(notes)
