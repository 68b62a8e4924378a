"""What every selector has in common, and the loop that replays one on recorded answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mwpgen.measurement.adaptive.histories import Batch, Flags, Floats, Integers

Outlook = Callable[[Integers, Floats, Floats], tuple[Floats, Floats]]
"""From the columns asked, the scores and a weight of 1 or 0 for each: every column's chance of success, and merit."""


class Selector(Protocol):
    def outlook(self, items: Integers) -> Outlook:
        """Prepare to test pupils, a row each, on the items in their rows."""

    def pick(self, merit: Floats, offered: Flags, rng: np.random.Generator) -> Integers:
        """Each pupil's next column."""


@dataclass(frozen=True)
class Stage:
    """A batch after some questions. `weight` is 0 where a pupil had no recorded answer left to ask for."""

    asked: Integers
    weight: Floats
    chance: Floats


def best(merit: Floats, offered: Flags) -> Integers:
    return np.where(offered, merit, -np.inf).argmax(axis=1)


def stages(selector: Selector, batch: Batch, length: int, rng: np.random.Generator) -> Iterator[Stage]:
    """The batch before any question, then after each of `length`."""
    outlook = selector.outlook(batch.items)
    rows = np.arange(len(batch.items))
    offered = batch.offered.copy()
    asked = np.zeros((len(rows), length), dtype=np.int64)
    right, weight = np.zeros((2, len(rows), length), dtype=np.float32)
    for count in range(length + 1):
        chance, merit = outlook(asked[:, :count], right[:, :count], weight[:, :count])
        yield Stage(asked[:, :count], weight[:, :count], chance)
        if count < length:
            column = asked[:, count] = selector.pick(merit, offered, rng)
            right[:, count], weight[:, count] = batch.right[rows, column], offered[rows, column]
            offered[rows, column] = False
