"""Drawing instances from families for a quiz or for parallel forms."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from mwpgen.errors import InputError
from mwpgen.export.content import MAX_LABEL, Group, Sheet, check_count, digest
from mwpgen.items.families import Family, Instance, sample
from mwpgen.items.families.sorting import left_out_note, sort_models

MAX_FORMS = len(ascii_uppercase)


@dataclass(frozen=True)
class Draw:
    """`notes` says why a draw that is not `complete` fell short."""

    groups: tuple[Group, ...]
    sheets: tuple[Sheet, ...]
    complete: bool
    notes: tuple[str, ...]


def draw(
    families: Sequence[Family],
    n: int,
    *,
    seed: int = 1,
    choices: int = 0,
    feedback: bool = False,
    by_model: bool = False,
    forms: int = 1,
    exclude: Collection[str] = (),
    skip: Collection[str] = (),
) -> Draw:
    """`n` instances from each family, or from each item model, as groups for a quiz and as a sheet for each form.

    The forms have the same item model at each number and share no instance. No id in `exclude` or `skip` is drawn.
    Each `exclude` starts a draw of its own, while `skip` passes over ids and leaves the order of the others alone.
    With `feedback` and no `choices`, instances carry their mistakes as options, for a `Quiz` that is `typed`.
    """
    pools, unverified = _pools(families, by_model)
    if not 1 <= forms <= MAX_FORMS:
        raise InputError(f"The number of forms must be from 1 to {MAX_FORMS}, not {forms}.")
    if n < 1:
        raise InputError(f"The number of variants must be 1 or more, not {n}.")
    check_count(n * forms * len(pools), printed=False)
    if exclude:
        # Otherwise a retake of a retake would begin again with the first quiz.
        seed = int(digest([str(seed), *sorted(exclude)])[:8], 16)
    exclude = frozenset((*exclude, *skip))
    groups, notes = [], list(map(left_out_note, unverified))
    places: list[tuple[Instance, ...]] = []
    for title, family, models in pools:
        first = sample(
            family, n, seed=seed, choices=choices, models=models, exclude=exclude, mistakes=feedback and forms == 1
        )
        rows = _siblings(family, first.instances, forms, seed, choices, exclude)
        if not rows:
            raise InputError(f"{title} has too few {'unused ' * bool(exclude)}variants. Widen its ranges.")
        notes += [f"{title}: {note}" for note in first.notes]
        if len(rows) < len(first.instances):
            notes.append(f"{title} has enough variants for only {len(rows)} of {n} problems in each of {forms} forms.")
        groups.append(Group(title, [instance for row in rows for instance in row]))
        places += rows
    labels = [f"Form {letter}" for letter in ascii_uppercase[:forms]] if forms > 1 else [""]
    sheets = tuple(Sheet([row[place] for row in places], label=label) for place, label in enumerate(labels))
    return Draw(tuple(groups), sheets, len(places) == n * len(pools) and not unverified, tuple(notes))


def title_of(family: Family) -> str:
    return (family.title or family.id)[: MAX_LABEL - 20]


def _pools(families: Sequence[Family], by_model: bool) -> tuple[list[tuple[str, Family, list[str]]], list[str]]:
    """The title, family and item models of each group, and what the checker says of the models that are left out."""
    for id, times in Counter(family.id for family in families).items():
        if times > 1:
            raise InputError(f"The family {id} is given {times} times. Each family needs an id of its own.")
    pools, unverified = [], []
    for family in families:
        passed, said = sort_models(family)
        title, ids = title_of(family), [model.model.id for model in passed]
        unverified += [f"{title}: {each}" for each in said.values()]
        pools += [(f"{title}: {id}", family, [id]) for id in ids] if by_model else [(title, family, ids)] * bool(ids)
    if unverified and not pools:
        raise InputError("\n".join(unverified))
    return pools, unverified


def _siblings(
    family: Family, first: Sequence[Instance], forms: int, seed: int, choices: int, exclude: Collection[str]
) -> list[tuple[Instance, ...]]:
    """For each place on a form, one instance a form, all from the item model that `first` has there."""
    if forms == 1:
        return [(instance,) for instance in first]
    stock = {}
    for model, times in Counter(instance.model for instance in first).items():
        drawn = sample(family, times * forms, seed=seed, choices=choices, models=[model], exclude=exclude).instances
        stock[model] = zip(*[iter(drawn)] * forms, strict=False)
    return [row for instance in first if (row := next(stock[instance.model], None))]
