"""Each problem's ways as arrays, worked out once."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mwpgen.measurement.tracing.answers import read_answer
from mwpgen.measurement.tracing.attempts import Task
from mwpgen.measurement.tracing.procedures import Way, ways

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

FACETS = 6
UNUSUAL = 0.2  # the prior weight of a way with another operation, or with a special form


@dataclass(frozen=True)
class Menu:
    """For each way: the position of its `answer`, the numbers (`tags`) of its facets, and its `prior` chance."""

    answers: dict[str, int]
    ways: tuple[Way, ...]
    answer: Indices
    tags: Indices
    prior: Floats


class Menus:
    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._menus: dict[Task, Menu] = {}

    def tags(self, way: Way, is_right: bool) -> list[int]:
        """A number for each facet in which a pupil can have a habit. The first, the route, is the whole way."""
        facets = (way, (way.start, way.finish), way.operation, way.finish, way.form, is_right)
        return [self._numbers.setdefault(facet, len(self._numbers)) for facet in enumerate(facets)]

    def __getitem__(self, task: Task) -> Menu:
        if task not in self._menus:
            self._menus[task] = self._menu(task)
        return self._menus[task]

    def _menu(self, task: Task) -> Menu:
        written, found = zip(*ways(task), strict=True)
        answers = {answer: index for index, answer in enumerate(dict.fromkeys(written))}
        values, named = [read_answer(answer)[1] for answer in written], dict(task.misconceptions)
        is_right = [value == task.key for value in values]
        tags = np.array([self.tags(way, right) for way, right in zip(found, is_right, strict=True)])
        weight = np.array([UNUSUAL ** (bool(way.form) + (way.operation != "own")) for way in found])
        # Before any data: two shares for the key, one for the named distractors, and one for every way.
        groups = (weight * is_right, weight * is_right, weight * [value in named for value in values], weight)
        prior = np.mean([group / group.sum() for group in groups if group.any()], axis=0)
        return Menu(answers, found, np.array([answers[answer] for answer in written]), tags, prior)
