"""Column addition and subtraction: how often they regroup, and what their well-known faulty forms give."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from mwpgen.items.families.columns import Array, Column

# Decimals are lined up to this many places.
SCALE = 10**4
POWERS = 10 ** np.arange(19, dtype=np.int64)
Method = Callable[[Array, Array], Array]


def digits(values: Array) -> Array:
    """How many digits each whole number has. Zero has none, as in 0.5, and none has more than 19."""
    return np.searchsorted(POWERS, np.minimum(abs(values), POWERS[-1]).astype(np.int64), "right")


def _places(upper: Array, lower: Array) -> Iterator[tuple[int, Array, Array]]:
    """Each place's value and its two digits, from the right."""
    place = 1
    while upper.any() or lower.any():
        yield place, upper % 10, lower % 10
        place, upper, lower = place * 10, upper // 10, lower // 10


def _carries(upper: Array, lower: Array) -> Array:
    count = carry = upper * 0
    for _, above, below in _places(upper, lower):
        carry = (above + below + carry) // 10
        count = count + carry
    return count


def _borrows(upper: Array, lower: Array) -> Array:
    """A difference borrows wherever adding it back would carry."""
    return _carries(upper - lower, lower)


def _by_place(digit: Method) -> Method:
    return lambda upper, lower: sum((place * digit(a, b) for place, a, b in _places(upper, lower)), upper * 0)


def _drop_carry(upper: Array, lower: Array) -> Array:
    """The leftmost column has nowhere to carry to, so its sum is written in full."""
    total = upper * 0
    for place, above, below in _places(upper, lower):
        total = total + place * np.where(upper // place < 10, above + below, (above + below) % 10)
    return total


def _stop_borrow_at_zero(upper: Array, lower: Array) -> Array:
    """A zero that is borrowed from becomes 9, and the digit to its left stays as it is."""
    total = borrowed = upper * 0
    for place, above, below in _places(upper, lower):
        above = (above - borrowed) % 10
        total, borrowed = total + place * ((above - below) % 10), (above < below).astype(np.int64)
    return total


COUNTS: dict[str, Method] = {"carries": _carries, "borrows": _borrows}
FAULTS: dict[str, Method] = {
    "drop_carry": _drop_carry,
    "smaller_from_larger": _by_place(lambda above, below: abs(above - below)),
    "borrow_without_reducing": _by_place(lambda above, below: (above - below) % 10),
    "stop_borrow_at_zero": _stop_borrow_at_zero,
}


def work(method: str, left: Column, right: Column) -> Column:
    """Apply a method to two numbers without their signs, lined up with the larger on top."""
    compute = (COUNTS | FAULTS)[method]
    if left.are_integers and right.are_integers:
        sizes = abs(left.top), abs(right.top)
        return Column(compute(np.maximum(*sizes), np.minimum(*sizes)), left.bottom, True)
    scale = Column.of(Fraction(SCALE), len(left.top))
    lined_up = [(abs(side) * scale).floor for side in (left, right)]
    whole = (left + right).counted(compute(np.maximum(*lined_up), np.minimum(*lined_up)))
    return whole if method in COUNTS else whole / scale


def product_carries(left: Array, right: Array) -> Array:
    """Whether multiplying two whole numbers in columns carries. The times tables do not."""
    upper, lower = np.maximum(abs(left), abs(right)), np.minimum(abs(left), abs(right))
    carries = np.zeros(len(upper), bool)
    for _, factor, _ in _places(lower, lower):
        for place, digit, _ in _places(upper, upper):
            carries |= (digit * factor > 9) & (upper // place > 9)
    return carries
