"""Shapes: equations in story order, with one-letter slots for their numbers, such as `x = ( B - C ) / D`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from mwpgen.equation import Call, Equation, Expr, Name, Number, Op, parse_equation, walk

WHOLE_SLOTS = "BCDEFGH"
SLOTS = {"whole": WHOLE_SLOTS, "fraction": "JKLM", "decimal": "PQRST", "negative": "VW"}
FORMS = {slot: form for form, slots in SLOTS.items() for slot in slots}


@dataclass(frozen=True)
class Shape:
    """`percents` are the whole slots that have a percent sign."""

    text: str
    equation: Equation
    percents: frozenset[str]

    @property
    def slots(self) -> tuple[str, ...]:
        return self.equation.letters

    @property
    def constants(self) -> list[int]:
        """The numerals, which the story implies without writing them."""
        return [int(token) for token in self.text.split() if token.isdigit()]

    def form(self, slot: str) -> str:
        return "percent" if slot in self.percents else FORMS[slot]

    def __hash__(self) -> int:
        return hash(self.text)


@lru_cache(maxsize=1024)
def parse_shape(text: str) -> Shape:
    equation = parse_equation(text)
    percents = {percent_letter(node) for node in walk(equation.solution)}
    return Shape(text, equation, frozenset(percents - {""}))


def percent_letter(expr: Expr) -> str:
    """The letter in `a%`; "" for any other expression."""
    match expr:
        case Op("/", Name(letter), Number(value=100, at=None)):
            return letter
    return ""


def fill_equation(equation: Equation, numbers: Mapping[str, Number]) -> str:
    """The equation as text, with numbers for its letters."""

    def fill(expr: Expr) -> Expr:
        if (letter := percent_letter(expr)) in numbers:
            return Number(numbers[letter].value / 100, "percent")
        if isinstance(expr, Op):
            return Op(expr.op, fill(expr.left), fill(expr.right))
        if isinstance(expr, Call):
            return Call(expr.function, fill(expr.argument))
        return numbers.get(expr.name, expr) if isinstance(expr, Name) else expr

    return str(replace(equation, left=fill(equation.left), right=fill(equation.right)))
