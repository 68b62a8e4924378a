"""Exact arithmetic on many fractions at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# A numerator and a denominator.
Pair = tuple[int, int]
# Products of numbers below this, and the sum of two such products, fit in 64 bits.
SAFE = 2**31


def wide(values: Array) -> Array:
    """The values in a type in which they can be multiplied without overflow."""
    is_large = values.dtype != object and np.count_nonzero(abs(values) >= SAFE)
    return values.astype(object) if is_large else values


@dataclass(frozen=True)
class Column:
    """The values `top / bottom`. After a division by zero both are 0, and stay so through any arithmetic.

    A result is in lowest terms; a variable is as it is written. `are_integers` is set where every bottom is known to
    be 1. Most stories are so, and their arithmetic needs no common denominators.
    """

    top: Array
    bottom: Array
    are_integers: bool = False

    @classmethod
    def of(cls, value: Fraction, size: int) -> "Column":
        return cls(np.full(size, value.numerator), np.full(size, value.denominator), value.denominator == 1)

    @classmethod
    def reduced(cls, top: Array, bottom: Array) -> "Column":
        if not np.count_nonzero(bottom != 1):
            return cls(top, bottom, True)
        common = np.where(bottom == 0, 1, np.gcd(top, bottom)) * np.where(bottom < 0, -1, 1)
        return cls(np.where(bottom == 0, 0, top) // common, bottom // common)

    def counted(self, values: Array) -> "Column":
        """Whole `values` that were worked out from this column, and so are defined only where it is."""
        return Column(np.where(self.defined, values, 0), self.defined.astype(np.int64), self.are_integers)

    @property
    def defined(self) -> Array:
        return self.bottom != 0

    @property
    def floor(self) -> Array:
        return self.top if self.are_integers else self.top // np.maximum(self.bottom, 1)

    @property
    def is_whole(self) -> Array:
        return self.defined if self.are_integers else (self.top % np.maximum(self.bottom, 1) == 0) & self.defined

    @cached_property
    def size_class(self) -> Array:
        """A number for all that grammar can depend on: the sign, and being 0, under 1, 1, whole or neither."""
        size = abs(self.top)
        return (size > 0) * 1 + (size >= self.bottom) + (size > self.bottom) + 4 * self.is_whole + 8 * (self.top < 0)

    def is_multiple(self, grain: Fraction) -> Array:
        return (self / Column.of(grain, len(self.top))).is_whole

    def __getitem__(self, rows: Array | slice) -> "Column":
        return Column(self.top[rows], self.bottom[rows], self.are_integers)

    def at(self, row: int) -> Fraction:
        return Fraction(int(self.top[row]), int(self.bottom[row]))

    def pairs(self) -> Iterator[Pair]:
        return zip(self.top.tolist(), self.bottom.tolist(), strict=True)

    def __neg__(self) -> "Column":
        return Column(-self.top, self.bottom, self.are_integers)

    def __abs__(self) -> "Column":
        return Column(abs(self.top), self.bottom, self.are_integers)

    def __add__(self, other: "Column") -> "Column":
        if self.are_integers and other.are_integers:
            return Column(wide(self.top) + wide(other.top), self.bottom, True)
        ours, theirs = wide(self.bottom), wide(other.bottom)
        return Column.reduced(wide(self.top) * theirs + wide(other.top) * ours, ours * theirs)

    def __sub__(self, other: "Column") -> "Column":
        return self + -other

    def __mul__(self, other: "Column") -> "Column":
        if self.are_integers and other.are_integers:
            return Column(wide(self.top) * wide(other.top), self.bottom, True)
        return Column.reduced(wide(self.top) * wide(other.top), wide(self.bottom) * wide(other.bottom))

    def __truediv__(self, other: "Column") -> "Column":
        return self * Column(other.bottom, other.top)

    def __mod__(self, other: "Column") -> "Column":
        quotient = self / other
        return self - other * quotient.counted(quotient.floor)


def grouped(columns: list[Array], size: int) -> tuple[Array, Array]:
    """Group the rows that agree in every column. Returns each group's first row, and each row's group."""
    code, span = np.zeros(size, np.int64), 1
    table = np.array(columns, np.int64).reshape(len(columns), size)
    for column in table[(table != table[:, :1]).any(axis=1)]:
        low, high = int(column.min()), int(column.max())
        if span * (high - low + 1) >= 2**62:
            code, span = np.unique(code, return_inverse=True)[1], size
        code, span = code * (high - low + 1) + (column - low), span * (high - low + 1)
    if span == 1:
        return code[:1], code
    _, firsts, groups = np.unique(code, return_index=True, return_inverse=True)
    return firsts, groups
