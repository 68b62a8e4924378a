"""Scores, and the arrays that say who answered what."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mwpgen.errors import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

MAX_SCORES = 200_000
MAX_LEVELS = 10
MAX_SIZE = 1e12
MIN_PEOPLE = 5
ONLY_LEVEL = "all"


@dataclass(frozen=True)
class Scores:
    """One entry for each score in each field. Without `instance`, everyone had instances of their own.

    `level` is the radical level. `family` groups a level's instances whose differences are intended.
    """

    person: Sequence[str]
    score: Sequence[float]
    level: Sequence[str] | None = None
    instance: Sequence[str] | None = None
    family: Sequence[str] | None = None


@dataclass(frozen=True)
class Layout:
    """`score` is standardised within its level by `centre` and `scale`. The first level is the reference."""

    levels: tuple[str, ...]
    centre: Floats
    scale: Floats
    score: Floats
    person: Indices
    level: Indices
    instance: Indices
    family_of_instance: Indices
    level_of_family: Indices
    is_shared: NDArray[np.bool_]  # for each level: are instances answered often enough to tell I from E?

    @property
    def people(self) -> int:
        return int(self.person.max()) + 1

    @property
    def level_of_instance(self) -> Indices:
        return self.level_of_family[self.family_of_instance]

    @property
    def is_private(self) -> NDArray[np.bool_]:
        """For each instance: did only one person see it?"""
        return np.bincount(parent_of(within(self.instance, self.person), self.instance)) == 1

    @property
    def design(self) -> str:
        if not self.is_shared.all():
            return "mixed" if self.is_shared.any() else "two-level"
        return "nested" if self.is_private.all() else "cross-classified"

    @property
    def has_families(self) -> NDArray[np.bool_]:
        return np.bincount(self.level_of_family) > 1


def lay_out(scores: Scores, reference: str | None = None) -> Layout:
    """Number the people, levels and instances. Raises `InputError` if the scores cannot fix the model."""
    count = len(scores.score)
    score = _checked_scores(scores)
    names = [ONLY_LEVEL] * count if scores.level is None else [str(name) for name in scores.level]
    levels = _ordered_levels(names, reference)
    position = {name: index for index, name in enumerate(levels)}
    level = np.array([position[name] for name in names])
    person = _numbered(scores.person)
    # A label need only be unique within its level and family: "1", "2" and "3" may recur.
    family = level if scores.family is None else within(level, _numbered(scores.family))
    instance = within(family, np.arange(count) if scores.instance is None else _numbered(scores.instance))
    _require_enough(levels, score, person, level, instance)
    size = np.bincount(level)
    centre = np.bincount(level, score) / size
    scale = np.sqrt(np.bincount(level, (score - centre[level]) ** 2) / size)
    # Independent draws coincide now and then. Those few repeats say next to nothing about var(I).
    is_shared = np.bincount(level, np.bincount(instance)[instance] > 1) >= size / 2
    standard = (score - centre[level]) / scale[level]
    parents = parent_of(instance, family), parent_of(family, level)
    return Layout(levels, centre, scale, standard, person, level, instance, *parents, is_shared)


def within(outer: Indices, inner: Indices) -> Indices:
    """A number for each distinct pair, in order."""
    return np.unique(outer * (inner.max() + 1) + inner, return_inverse=True)[1]


def parent_of(child: Indices, parent: Indices) -> Indices:
    """For each child, the parent that it always appears with."""
    return parent[np.unique(child, return_index=True)[1]]


def _numbered(labels: Sequence[str]) -> Indices:
    position = {label: index for index, label in enumerate(sorted(set(map(str, labels))))}
    return np.array([position[str(label)] for label in labels])


def _checked_scores(scores: Scores) -> Floats:
    count = len(scores.score)
    fields = (scores.person, scores.level, scores.instance, scores.family)
    if any(field is not None and len(field) != count for field in fields):
        raise InputError("Every field of the scores needs one entry for each score.")
    if not 0 < count <= MAX_SCORES:
        raise InputError(f"There are {count:,} scores. Give at least one and at most {MAX_SCORES:,}.")
    score = np.asarray(scores.score, dtype=float)
    if not (np.abs(score) < MAX_SIZE).all():
        raise InputError(f"Every score must be a number smaller than {MAX_SIZE:g}. Leave missing scores out.")
    return score


def _ordered_levels(names: list[str], reference: str | None) -> tuple[str, ...]:
    levels = list(dict.fromkeys(names))
    if len(levels) > MAX_LEVELS:
        raise InputError(f"There are {len(levels):,} levels: the limit is {MAX_LEVELS}. Treat them as families.")
    if all(name.isdecimal() and len(name) < 10 for name in levels):
        levels.sort(key=int)
    if reference is not None and reference not in levels:
        raise InputError(f"There is no level {reference!r} to be the reference. The levels: {', '.join(levels)}.")
    return tuple(sorted(levels, key=lambda name: name != reference))


def _require_enough(levels: tuple[str, ...], score: Floats, person: Indices, level: Indices, instance: Indices) -> None:
    for index, name in enumerate(levels):
        here, where = level == index, f" at level {name!r}" if len(levels) > 1 else ""
        if (values := len(np.unique(score[here]))) < 3:
            raise InputError(
                f"The scores{where} take only {('one value', 'two values')[values - 1]}. This model suits sums, "
                "counts and times. For single right-or-wrong answers, use mwpgen analyze."
            )
        if len(np.unique(instance[here])) < 2:
            raise InputError(f"There is only one instance{where}, so there is nothing to compare it with.")
        if (np.bincount(person[here]) > 1).sum() < MIN_PEOPLE:
            raise InputError(
                f"Fewer than {MIN_PEOPLE} people have two or more scores{where}, so ability cannot be told from noise."
            )
        if len(np.intersect1d(person[here], person[level == 0])) < MIN_PEOPLE:
            raise InputError(f"Fewer than {MIN_PEOPLE} people have scores at both levels {levels[0]!r} and {name!r}.")
