"""Fillers: options that stand for no misconception, and move the key."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count


@dataclass(frozen=True)
class Grid:
    """The values that fillers may take: multiples of `grain` away from the key, other than those `taken`."""

    key: Fraction
    taken: Sequence[Fraction]
    grain: Fraction
    is_signed: bool
    is_decimal: bool

    def stride(self) -> Fraction:
        """Steps as round as the key, so that it is not the only round option, nor the only odd one."""
        size = abs(self.key)
        if not self.is_decimal or size < 8 * self.grain:
            return self.grain
        units = int(size / self.grain)
        stride = 1
        for factor in (5, 2) * 12:
            if units % (stride * factor) or stride * factor * 4 > units:
                break
            stride *= factor
        return stride * self.grain


def fillers_around(grid: Grid, below: int, above: int, own: Sequence[Fraction], rng: random.Random) -> list[Fraction]:
    """So many fillers below the key and above it. The author's `own` come first."""
    found: list[Fraction] = []
    for side, wanted in ((-1, below), (1, above)):
        candidates = _candidates(grid, side, own, rng)
        while wanted:
            value = next(candidates)
            is_on_side = value > grid.key if side > 0 else value < grid.key and (value > 0 or grid.is_signed)
            if is_on_side and value not in grid.taken and value not in found:
                found.append(value)
                wanted -= 1
    return found


def _candidates(grid: Grid, side: int, own: Sequence[Fraction], rng: random.Random) -> Iterator[Fraction]:
    yield from own
    stride = grid.stride()
    # Fillers gather round the distractors too. Otherwise the key would be the option with close neighbours.
    anchors = [grid.key, *(grid.key + round((value - grid.key) / stride) * stride for value in grid.taken)]
    for _ in range(8):
        anchor = rng.choice(anchors)
        size = 10 if abs(anchor) > 40 * stride and rng.random() < 0.6 else 1
        yield anchor + stride * (size * rng.randint(1, 3) * (side if anchor == grid.key else rng.choice((-1, 1))))
    for steps in count(1):
        yield grid.key + side * steps * grid.grain
