"""Expression trees and their exact values."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction


class Arithmetic:
    """Lets `+ - * /` build trees."""

    __slots__ = ()

    def __add__(self, other: "Expr") -> "Expr":
        return Op("+", self, other)  # type: ignore[arg-type]

    def __sub__(self, other: "Expr") -> "Expr":
        return Op("-", self, other)  # type: ignore[arg-type]

    def __mul__(self, other: "Expr") -> "Expr":
        return Op("*", self, other)  # type: ignore[arg-type]

    def __truediv__(self, other: "Expr") -> "Expr":
        return Op("/", self, other)  # type: ignore[arg-type]


@dataclass(frozen=True, slots=True)
class Number(Arithmetic):
    """A numeral at offset `at` of a story or an equation, or a constant that is implied (`at` is None).

    `form` is whole, decimal, fraction, mixed or percent; "factor" marks an implied factor between units.
    `parts` holds the numerals of a fraction (2) or a mixed number (3) as written, without the sign.
    """

    value: Fraction
    form: str = "whole"
    at: int | None = None
    parts: tuple[int, ...] = ()

    def __hash__(self) -> int:
        # A fraction's own hash takes a modular inverse.
        return hash((self.at, self.value.numerator))


@dataclass(frozen=True, slots=True)
class Name(Arithmetic):
    name: str


@dataclass(frozen=True, slots=True)
class Op(Arithmetic):
    """`op` is one of `+ - * /` and `mod`."""

    op: str
    left: "Expr"
    right: "Expr"


@dataclass(frozen=True, slots=True)
class Call(Arithmetic):
    """`function` is ceil, floor or neg."""

    function: str
    argument: "Expr"


Expr = Number | Name | Op | Call

OPERATORS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "mod": operator.mod,
}
FUNCTIONS: dict[str, Callable[[Fraction], Fraction]] = {
    "ceil": lambda value: Fraction(math.ceil(value)),
    "floor": lambda value: Fraction(math.floor(value)),
    "neg": operator.neg,
}


def constant(value: int | Fraction) -> Number:
    value = Fraction(value)
    return Number(value, "whole" if value.denominator == 1 else "fraction")


def evaluate(expr: Expr, values: Mapping[str, Fraction] | None = None) -> Fraction:
    """The exact value. Raises `ZeroDivisionError`, or `KeyError` for a name that has no value."""
    if isinstance(expr, Number):
        return expr.value
    if isinstance(expr, Op):
        return OPERATORS[expr.op](evaluate(expr.left, values), evaluate(expr.right, values))
    if isinstance(expr, Call):
        return FUNCTIONS[expr.function](evaluate(expr.argument, values))
    return (values or {})[expr.name]


def walk(expr: Expr) -> Iterator[Expr]:
    """Every node, left to right, each after its operands."""
    nodes, pending = [], [expr]
    while pending:
        nodes.append(node := pending.pop())
        if isinstance(node, Op):
            pending += node.left, node.right
        elif isinstance(node, Call):
            pending.append(node.argument)
    return reversed(nodes)


def names(expr: Expr) -> list[str]:
    """The names in `expr`, in order, with repeats."""
    return [node.name for node in walk(expr) if isinstance(node, Name)]


def rewrite(expr: Expr, leaf: Callable[[Number | Name], Expr]) -> Expr:
    """Replace every leaf with what `leaf` returns for it."""
    if isinstance(expr, Op):
        return Op(expr.op, rewrite(expr.left, leaf), rewrite(expr.right, leaf))
    if isinstance(expr, Call):
        return Call(expr.function, rewrite(expr.argument, leaf))
    return leaf(expr)


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    return rewrite(expr, lambda node: values.get(node.name, node) if isinstance(node, Name) else node)
