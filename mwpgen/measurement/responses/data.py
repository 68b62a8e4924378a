"""Scored responses, one entry for each answer that was given."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mwpgen.errors import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_NAME = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class Option:
    """One option of a multiple-choice item. `misconception` is "" for the key, or where it is not known."""

    label: str
    value: str
    misconception: str = ""


@dataclass(frozen=True, eq=False)
class Responses:
    """Who answered what, and how well. `person` and `item` index `persons` and `items`; a gap has no entry.

    `item_info` and `person_info` hold one text for each item or person under a lower-case column name, such as
    "model" or "group". `instances` holds the record of each item that came with one. `answer` is as it was written,
    and `choice` is the same in one spelling: an option's label or an exact value, or "" where nothing was chosen.
    """

    persons: tuple[str, ...]
    items: tuple[str, ...]
    person: Indices
    item: Indices
    correct: NDArray[np.int8]
    answer: NDArray[np.object_] | None = None
    seconds: Floats | None = None
    item_info: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    person_info: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    instances: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    choice: NDArray[np.object_] | None = None
    options: Mapping[str, tuple[Option, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.correct)

    @classmethod
    def from_matrix(
        cls, scores: ArrayLike, items: Sequence[str] | None = None, persons: Sequence[str] | None = None
    ) -> Self:
        """From a persons by items table of 1, 0 and NaN."""
        table = np.asarray(scores, dtype=float)
        if table.ndim != 2:
            raise InputError("The scores must be a table with a row for each pupil and a column for each item.")
        persons = [str(row + 1) for row in range(len(table))] if persons is None else persons
        items = [f"item{column + 1}" for column in range(table.shape[1])] if items is None else items
        if (len(persons), len(items)) != table.shape or len(set(items)) < len(items):
            raise InputError("Give one name for each row of the scores, and a different one for each column.")
        given = ~np.isnan(table)
        person, item = np.nonzero(given)
        return cls(tuple(persons), tuple(items), person, item, _binary(table[given]))

    @classmethod
    def from_arrays(cls, persons: Iterable[Hashable], items: Iterable[Hashable], correct: ArrayLike) -> Self:
        """From a person id, an item id and a 1 or 0 for each response."""
        (person_ids, person), (item_ids, item) = factorize(map(str, persons)), factorize(map(str, items))
        scores = _binary(np.asarray(correct, dtype=float))
        if not len(person) == len(item) == len(scores):
            raise InputError("Give one person, one item and one score for each response.")
        return cls(person_ids, item_ids, person, item, scores)

    def select(self, keep: Mask | Indices) -> Self:
        """Some of the responses, with the same persons and items."""
        return replace(
            self,
            person=self.person[keep],
            item=self.item[keep],
            correct=self.correct[keep],
            answer=None if self.answer is None else self.answer[keep],
            choice=None if self.choice is None else self.choice[keep],
            seconds=None if self.seconds is None else self.seconds[keep],
        )

    def matrix(self) -> Floats:
        """Persons by items, with NaN for gaps."""
        table = np.full((len(self.persons), len(self.items)), np.nan)
        table[self.person, self.item] = self.correct
        return table

    def per_item(self, values: ArrayLike | None = None) -> Floats:
        """The sum of `values` over each item's responses, or their number."""
        return np.bincount(self.item, values, len(self.items)).astype(float)

    def per_person(self, values: ArrayLike | None = None) -> Floats:
        return np.bincount(self.person, values, len(self.persons)).astype(float)

    def quotable_texts(self) -> list[str]:
        """Each item's text, for a report. A class set's stories name their pupils, and would give away their marks."""
        names = {word for person in self.persons for word in _NAME.findall(f"{person} {person.title()}")}
        texts = zip(self.item_info.get("text", ("",) * len(self.items)), self.per_item().tolist(), strict=True)
        return [text if answers > 1 or names.isdisjoint(_NAME.findall(text)) else "" for text, answers in texts]

    def models(self) -> tuple[str, ...]:
        """Each item's item model: its `model`, or else its `family`, or else ""."""
        blank = ("",) * len(self.items)
        models, families = self.item_info.get("model", blank), self.item_info.get("family", blank)
        homes: dict[str, set[str]] = {}
        for model, family in zip(models, families, strict=True):
            homes.setdefault(model, set()).add(family)
        # Authors reuse a model id such as "m1" in several families.
        return tuple(
            f"{family}/{model}" if model and family and len(homes[model]) > 1 else model or family
            for model, family in zip(models, families, strict=True)
        )

    def model_units(self) -> tuple[tuple[str, ...], Indices]:
        """The names of the item models, and each item's place among them. An item with none is its own model."""
        names, unit = factorize([model or f"\0{item}" for model, item in zip(self.models(), self.items, strict=True)])
        return tuple(name.removeprefix("\0") for name in names), unit


def factorize(values: Iterable[str]) -> tuple[tuple[str, ...], Indices]:
    """The distinct values in order of first appearance, and the place of each value among them."""
    listed = values if isinstance(values, list | tuple) else list(values)
    places = {value: place for place, value in enumerate(dict.fromkeys(listed))}
    return tuple(places), np.fromiter(map(places.__getitem__, listed), np.intp, len(listed))


def members(groups: Indices, count: int) -> list[Indices]:
    """For each of `count` groups, the positions at which it occurs."""
    order = np.argsort(groups.astype(np.min_scalar_type(count)), kind="stable")
    return np.split(order, np.cumsum(np.bincount(groups, minlength=count))[:-1])


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def _binary(scores: Floats) -> NDArray[np.int8]:
    stray = scores[(scores != 0) & (scores != 1)]
    if stray.size:
        raise InputError(f"{stray[0]:g} is not a score. Use 1 for right, 0 for wrong and NaN for a gap.")
    return scores.astype(np.int8)
