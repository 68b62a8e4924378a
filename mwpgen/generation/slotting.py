"""Putting slots in place of an equation's letters and numbers, in each way that a story might use them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product

from mwpgen.equation import Call, Equation, Expr, Name, Number, Op, constant, names, show, substitute, walk
from mwpgen.items.shapes import FORMS, SLOTS, Shape, parse_shape, percent_letter

# Numbers that a story can imply without writing them: twice, a dozen, a dime, a meter in centimeters.
IMPLIED = (1, 2, 3, 4, 5, 7, 10, 12, 16, 25, 60, 100, 1000)


@dataclass(frozen=True)
class Slotted:
    """A `shape` for an equation. `equation` is the user's own, with the shape's slots as its letters."""

    shape: Shape
    equation: Equation
    given: Mapping[str, Number]
    like_fractions: bool = False

    def renamed(self, shape: Shape, slots: Mapping[str, str]) -> "Slotted":
        """The same equation for an equivalent shape, where `slots` maps each old slot to its new one."""
        equation = with_slots(self.equation, slots)
        return Slotted(shape, equation, {slots[old]: n for old, n in self.given.items()}, self.like_fractions)


def with_slots(equation: Equation, slots: Mapping[str, str]) -> Equation:
    """The equation with its slots renamed."""
    letters = {old: Name(new) for old, new in slots.items()}
    left, right, solution = (substitute(side, letters) for side in (equation.left, equation.right, equation.solution))
    return Equation(left, right, equation.unknown, tuple(slots.values()), solution)


def slottings(equation: Equation) -> Iterator[Slotted]:
    """First the plain one, with a slot for every number; then those that imply, share or combine numbers."""
    sides = (equation.left, equation.right)
    numerals = [node for side in sides for node in walk(side) if isinstance(node, Number) and node.at is not None]
    implied = sorted({int(n.value) for n in numerals if n.value in IMPLIED and n.form == "whole"})
    kept = [frozenset(some) for size in range(len(implied) + 1) for some in combinations(implied, size)]
    # In a/b + c/d every letter is part of a fraction; in a/b + c the first two are divided.
    pairs = [n for n in walk(equation.solution) if isinstance(n, Op) and n.op == "/" and len(list(walk(n))) == 3]
    is_fractions = len(pairs) > 1 and 2 * len(pairs) == len(names(equation.solution))
    seen = set()
    for constants, shared, fractions in product(kept, (False, True), (is_fractions, not is_fractions)):
        slotted = _Slotter(equation, constants, shared, fractions).slotted()
        if slotted and slotted.shape not in seen:
            seen.add(slotted.shape)
            yield slotted
    if repeated := _repeated_sum(equation):
        yield repeated


def shape_text(left: Expr, right: Expr) -> str:
    """An equation over slots, spelled as in prompts: the unknown alone comes first, and any other total last."""
    if right == Name("x") or (left != Name("x") and "x" in names(right)):
        left, right = right, left
    text = re.sub(r"([()])", r" \1 ", f"{show(_with_percents(left))} = {show(_with_percents(right))}")
    return " ".join(text.split())


def _with_percents(expr: Expr) -> Expr:
    if letter := percent_letter(expr):
        return Name(f"{letter} %")
    if isinstance(expr, Op):
        return Op(expr.op, _with_percents(expr.left), _with_percents(expr.right))
    return Call(expr.function, _with_percents(expr.argument)) if isinstance(expr, Call) else expr


def _repeated_sum(equation: Equation) -> Slotted | None:
    """`c + c + c` as 3 groups of c."""
    nodes = list(walk(equation.solution))
    leaves = [node for node in nodes if not (isinstance(node, Op) and node.op == "+")]
    first = leaves[0]
    is_whole = isinstance(first, Name) or (isinstance(first, Number) and first.form == "whole")
    if len(leaves) < 3 or not is_whole or len({show(leaf) for leaf in leaves}) > 1:
        return None
    given = {"B": constant(len(leaves))} | ({"C": first} if isinstance(first, Number) else {})
    total = parse_shape("x = " + " + ".join("C" * len(leaves))).equation
    return Slotted(parse_shape("x = B * C"), total, given)


class _Slotter:
    """`constants` stay numerals, equal numbers have one slot if `shared`, and `a/b` is one slot if `fractions`."""

    def __init__(self, equation: Equation, constants: frozenset[int], shared: bool, fractions: bool) -> None:
        self.equation, self.constants, self.shared, self.fractions = equation, constants, shared, fractions
        self.slots: dict[object, str] = {}
        self.free = {form: list(slots) for form, slots in SLOTS.items()}
        self.given: dict[str, Number] = {}
        self.denominators: Counter[str] = Counter()

    def slotted(self) -> Slotted | None:
        """None if the slots run out."""
        equation = self.equation
        # Slots are lettered in the order of the shape, which puts the unknown's side first.
        flipped = equation.unknown not in names(equation.left)
        try:
            sides = [self._convert(side) for side in (equation.left, equation.right)[:: -1 if flipped else 1]]
        except IndexError:
            return None
        if not self.slots:
            return None
        shape = parse_shape(shape_text(*sides))
        unknown = "x" if equation.unknown in FORMS else equation.unknown
        left, right = (substitute(side, {"x": Name(unknown)}) for side in sides[:: -1 if flipped else 1])
        own = Equation(left, right, unknown, shape.slots, shape.equation.solution)
        return Slotted(shape, own, self.given, any(count > 1 for count in self.denominators.values()))

    def _slot(self, key: object, form: str, number: Number | None = None) -> Name:
        if key not in self.slots:
            self.slots[key] = self.free[form].pop(0)
        if number:
            self.given[self.slots[key]] = number
        return Name(self.slots[key])

    def _convert(self, expr: Expr) -> Expr:
        unknown = self.equation.unknown
        match expr:
            case Name(name):
                return Name("x") if name == unknown else self._slot(name, "whole")
            case Number():
                return self._number(expr)
            case Call("neg", Name(name)) if name != unknown and names(self.equation.solution).count(name) == 1:
                return self._slot(name, "negative")
            case Op("/", Name(name), Number(value=100)) if name != unknown and expr != self.equation.solution:
                return self._slot(name, "whole") / constant(100)
            case Op("/", Name(top), Name(bottom)) if self.fractions and unknown not in (top, bottom):
                self.denominators[bottom] += 1
                return self._slot(expr, "fraction")
            case Call(function, argument):
                return Call(function, self._convert(argument))
        return Op(expr.op, self._convert(expr.left), self._convert(expr.right))

    def _number(self, number: Number) -> Expr:
        if number.at is None or (number.value in self.constants and number.form == "whole"):
            return replace(number, at=None)
        key = (number.value, number.form, None if self.shared else len(self.slots))
        if number.form == "percent":
            return self._slot(key, "whole", Number(number.value * 100)) / constant(100)
        if number.form == "fraction" and number.value.denominator == 1 and number.value > 0:
            # In "12/4 + 3" the user means a division.
            top, bottom = (self._number(replace(constant(part), at=number.at)) for part in number.parts)
            return top / bottom
        form = "negative" if number.value < 0 else "fraction" if number.parts else number.form
        return self._slot(key, form, number)
