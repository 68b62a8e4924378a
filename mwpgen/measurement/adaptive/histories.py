"""Pupils' scored answers, laid out for replaying tests on them: folds, and padded batches of like length."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]

FOLDS = 5
HELD_SHARE = 0.2


def _askable(answers: int) -> int:
    return answers - math.ceil(answers * HELD_SHARE)


@dataclass(frozen=True)
class Batch:
    """A row a pupil, a column an answer. `offered` answers may be asked for; `held` ones are only ever predicted."""

    pupils: Integers
    items: Integers
    right: Floats
    offered: Flags
    held: Flags


@dataclass(frozen=True)
class Histories:
    """One entry an answer, sorted by pupil. Pupils are numbered from 0, and answer each item at most once."""

    pupil: Integers
    item: Integers
    right: Floats
    n_items: int

    @classmethod
    def of(cls, pupil: Integers, item: Integers, right: NDArray[np.number], n_items: int) -> "Histories":
        """Keeps each pupil's first answer to an item."""
        _, first = np.unique(pupil.astype(np.int64) * n_items + item, return_index=True)
        renumbered = np.unique(pupil[first], return_inverse=True)[1]
        return cls(renumbered, item[first].astype(np.int64), right[first].astype(np.float32), n_items)

    @property
    def lengths(self) -> Integers:
        return np.bincount(self.pupil)

    @property
    def longest_test(self) -> int:
        """The most questions that any pupil can be asked, with the held share left to predict."""
        return _askable(int(self.lengths.max()))

    @property
    def usual_test(self) -> int:
        """The most questions that half of the pupils can be asked."""
        return _askable(int(np.sort(self.lengths)[len(self.lengths) // 2]))

    def among(self, chosen: Flags) -> "Histories":
        """The answers of the pupils flagged in `chosen`."""
        kept = chosen[self.pupil]
        return Histories((np.cumsum(chosen) - 1)[self.pupil[kept]], self.item[kept], self.right[kept], self.n_items)

    def split(self, fold: int, seed: int, kept: Flags | bool = True) -> tuple["Histories", "Histories", "Histories"]:
        """Training, validation and test pupils: of five folds, `fold` tests and the next validates.

        Pupils who are not `kept` are left out, and the others stay in their folds.
        """
        place = (np.random.default_rng(seed).permutation(len(self.lengths)) - fold) % FOLDS
        return self.among(kept & (place > 1)), self.among(kept & (place == 1)), self.among(kept & (place == 0))

    def batches(self, rng: np.random.Generator, cells: int, mixed: bool = False) -> Iterator[Batch]:
        """Batches of about `cells` answers, each pupil's split afresh. `mixed` varies their members and order."""
        lengths = self.lengths
        starts = np.cumsum(lengths) - lengths
        order = np.argsort(lengths * (rng.uniform(0.9, 1.1, len(lengths)) if mixed else 1), kind="stable")
        count = -(-len(self.item) // cells)
        groups = np.split(order, np.flatnonzero(np.diff((np.cumsum(lengths[order]) - 1) * count // len(self.item))) + 1)
        for index in rng.permutation(len(groups)) if mixed else range(len(groups)):
            pupils = groups[index]
            length = lengths[pupils, None]
            columns = np.arange(length.max())
            real = columns < length
            # Shuffling within a pupil puts a random fifth first, and makes ties between items fall at random.
            shuffled = np.argsort(np.where(real, rng.random(real.shape), 2), axis=1)
            entries = starts[pupils, None] + np.minimum(shuffled, length - 1)
            held = columns < np.ceil(length * HELD_SHARE)
            yield Batch(pupils, self.item[entries], self.right[entries], real & ~held, held)
