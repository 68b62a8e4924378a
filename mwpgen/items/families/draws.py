"""A batch of draws from an item model, and the values that formulas take on it."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import combinations

import numpy as np

from mwpgen.equation import Call, Expr, Name, Number, Op
from mwpgen.items.families.columns import Array, Column, wide
from mwpgen.items.families.formulas import Apply, Text
from mwpgen.items.families.model import Word
from mwpgen.items.families.written_methods import digits, work

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "mod": operator.mod}
COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "==": np.equal}
COMPARISONS["!="] = np.not_equal


def _extreme(sign: int) -> Callable[..., Column]:
    def of_two(first: Column, second: Column) -> Column:
        return (first + second + (abs(first - second) if sign > 0 else -abs(first - second))) / _all(2, first)

    return lambda *columns: reduce(of_two, columns)


def _all(value: int | Fraction, like: Column) -> Column:
    return Column.of(Fraction(value), len(like.top))


def _of_wholes(function: Callable[[Array, Array], Array]) -> Callable[[Column, Column], Column]:
    def applied(first: Column, second: Column) -> Column:
        defined = first.is_whole & second.is_whole
        return Column(np.where(defined, function(wide(first.floor), wide(second.floor)), 0), defined.astype(np.int64))

    return applied


def _renamed(value: Column, other: Column) -> Column:
    common = np.lcm(wide(value.bottom), wide(other.bottom))
    return Column(wide(value.top) * wide(common // np.maximum(value.bottom, 1)), common)


FUNCTIONS: dict[str, Callable[..., Column]] = {
    "neg": operator.neg,
    "abs": abs,
    "floor": lambda value: value.counted(value.floor),
    "ceil": lambda value: value.counted(-(-value).floor),
    "round": lambda value: value.counted((value + _all(Fraction(1, 2), value)).floor),
    "numerator": lambda value: value.counted(value.top),
    "denominator": lambda value: value.counted(value.bottom),
    "digits": lambda value: value.counted(digits(abs(value).floor)),
    "gcd": _of_wholes(np.gcd),
    "lcm": _of_wholes(np.lcm),
    "renamed": _renamed,
    "min": _extreme(-1),
    "max": _extreme(1),
}


@dataclass(frozen=True)
class Words:
    """The entry of a list that each draw has."""

    entries: tuple[Word, ...]
    picks: Array

    def __getitem__(self, rows: Array | slice) -> "Words":
        return Words(self.entries, self.picks[rows])

    @property
    def texts(self) -> Array:
        return np.array([entry.text for entry in self.entries], object)[self.picks]

    @property
    def pronouns(self) -> Array:
        """The place of each person's pronoun in PRONOUNS."""
        return np.array([entry.pronoun_index for entry in self.entries])[self.picks]

    def at(self, row: int) -> Word:
        return self.entries[self.picks[row]]


@dataclass(frozen=True)
class Draws:
    """`codes` holds a hash of each draw's values, once the draws have been named."""

    size: int
    numbers: Mapping[str, Column]
    words: Mapping[str, Words]
    codes: Array | None = None
    _known: dict[Expr, Column] = field(default_factory=dict, repr=False)

    def __getitem__(self, rows: Array | slice) -> "Draws":
        if not isinstance(rows, slice) and rows.dtype == bool:
            rows = np.flatnonzero(rows)
        numbers = {name: column[rows] for name, column in self.numbers.items()}
        words = {name: column[rows] for name, column in self.words.items()}
        codes = None if self.codes is None else self.codes[rows]
        return Draws(len(range(self.size)[rows] if isinstance(rows, slice) else rows), numbers, words, codes)

    def value(self, expr: Expr) -> Column:
        column = self.numbers[expr.name] if type(expr) is Name else self._known.get(expr)
        if column is None:
            column = self._known[expr] = self._work_out(expr)
        return column

    def _work_out(self, expr: Expr) -> Column:
        if isinstance(expr, Number):
            return Column.of(expr.value, self.size)
        if isinstance(expr, Op):
            return OPERATORS[expr.op](self.value(expr.left), self.value(expr.right))
        if isinstance(expr, Call):
            return FUNCTIONS[expr.function](self.value(expr.argument))
        if isinstance(expr, Apply):
            arguments = [self.value(argument) for argument in expr.arguments]
            function = FUNCTIONS.get(expr.function)
            return function(*arguments) if function else work(expr.function, *arguments)
        return self.numbers[expr.name]

    def holds(self, condition: Expr) -> Array:
        """Where a condition is true. A comparison with a value that divides by zero is false."""
        assert isinstance(condition, Apply)
        function, arguments = condition.function, condition.arguments
        if function in ("and", "or"):
            return reduce(operator.and_ if function == "and" else operator.or_, map(self.holds, arguments))
        if function == "not":
            return ~self.holds(arguments[0])
        if function == "whole":
            return self.value(arguments[0]).is_whole
        if function == "distinct":
            return reduce(operator.and_, (self.compare("!=", *pair) for pair in combinations(arguments, 2)))
        return self.compare(function, *arguments)

    def compare(self, sign: str, left: Expr, right: Expr) -> Array:
        if isinstance(left, Text) and isinstance(right, Text):
            return COMPARISONS[sign](self._texts(left), self._texts(right))
        first, second = self.value(left), self.value(right)
        if first.are_integers and second.are_integers:
            return COMPARISONS[sign](first.top, second.top)
        order = COMPARISONS[sign](wide(first.top) * wide(second.bottom), wide(second.top) * wide(first.bottom))
        return order & first.defined & second.defined

    def _texts(self, word: Text) -> Array:
        return np.full(self.size, word.name, object) if word.is_quoted else self.words[word.name].texts
