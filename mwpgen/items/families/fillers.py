"""Fillers: options that stand for no misconception, and move the key."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice

# How many candidates are searched for a filler with the key's denominator.
SEARCHED = 14


@dataclass(frozen=True)
class Grid:
    """Fillers are multiples of `grain` away from the key, and not `taken`. All are in `parts` of a whole."""

    key: int
    taken: Sequence[int]
    grain: int
    is_signed: bool
    is_decimal: bool
    parts: int = 1

    def stride(self) -> int:
        """Steps as round as the key, so that it is not the only round option, nor the only odd one."""
        units, stride = abs(self.key) // self.grain, 1
        for factor in (5, 2) * 12 if self.is_decimal else ():
            if units % (stride * factor) or stride * factor * 4 > units:
                break
            stride *= factor
        return stride * self.grain


def fillers_around(grid: Grid, below: int, above: int, own: Sequence[int], rng: random.Random) -> list[int]:
    """So many fillers below the key and above it. The author's `own` come first."""
    found: list[int] = []
    for side, wanted in ((-1, below), (1, above)):
        candidates = chain(own, _alike_first(grid, _candidates(grid, side, rng)))
        while wanted:
            value = next(candidates)
            is_on_side = value > grid.key if side > 0 else value < grid.key and (value > 0 or grid.is_signed)
            if is_on_side and value not in grid.taken and value not in found:
                found.append(value)
                wanted -= 1
    return found


def _alike_first(grid: Grid, candidates: Iterator[int]) -> Iterator[int]:
    """Fractions are printed in lowest terms, where the key must not be the only one with its denominator."""
    if not grid.is_decimal:
        factor = math.gcd(grid.key, grid.parts)
        yield from sorted(islice(candidates, SEARCHED), key=lambda value: math.gcd(value, grid.parts) != factor)
    yield from candidates


def _candidates(grid: Grid, side: int, rng: random.Random) -> Iterator[int]:
    key, stride = grid.key, grid.stride()
    # Fillers gather round the distractors too. Otherwise the key would be the option with close neighbours.
    anchors = [key, *(value - (value - key) % stride for value in grid.taken if (value - key) * side > 0)]
    for _ in range(6):
        anchor = rng.choice(anchors)
        size = 10 if abs(anchor) > 40 * stride and rng.random() < 0.6 else 1
        yield anchor + stride * size * rng.choice((side, 2 * side, 3 * side) if anchor == key else (-2, -1, 1, 2))
    for steps in count(1):
        yield key + side * steps * grid.grain
