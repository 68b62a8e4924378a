"""Parsing equations as people type them. Nothing here evaluates text."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from mwpgen.equation.lexer import Piece, split
from mwpgen.equation.printing import show
from mwpgen.equation.solving import isolate
from mwpgen.equation.tree import Call, Expr, Name, Number, Op, constant, evaluate, names, substitute, walk
from mwpgen.errors import InputError

MAX_LENGTH = 500
MAX_NESTING = 20
MAX_OPERATIONS = 40
UNKNOWNS = ("x", "y", "z", "?")
FUNCTIONS = {"ceil": "ceil", "ceiling": "ceil", "floor": "floor"}


@dataclass(frozen=True)
class Equation:
    """`left = right`, with one `unknown`. `letters` stand for given numbers; `solution` is the unknown's value."""

    left: Expr
    right: Expr
    unknown: str
    letters: tuple[str, ...]
    solution: Expr

    def __str__(self) -> str:
        return f"{show(self.left)} = {show(self.right)}"

    def with_numbers(self, numbers: dict[str, Number]) -> "Equation":
        """The same equation with letters replaced by numbers."""
        left, right, solution = (substitute(side, numbers) for side in (self.left, self.right, self.solution))
        letters = tuple(letter for letter in self.letters if letter not in numbers)
        return Equation(left, right, self.unknown, letters, solution)


@lru_cache(maxsize=1024)
def parse_equation(text: str) -> Equation:
    """Parse `x = 70 - 27`, `a*b - c` or `2x + 3 = 11`. Raises `InputError` with the cause."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The equation is too long: the limit is {MAX_LENGTH} characters.")
    if not text.strip():
        raise InputError('The equation is empty. Try "x = a + b".')
    sides = _Parser(split(text)).sides()
    if sum(isinstance(node, Op) for side in sides for node in walk(side)) > MAX_OPERATIONS:
        raise InputError(f"The equation is too long: the limit is {MAX_OPERATIONS} operations.")
    if len(sides) == 1:
        if any(name.lower() in UNKNOWNS for name in names(sides[0])):
            raise InputError(f"{show(sides[0])} has an unknown but no '='. Say what it equals.")
        sides.insert(0, Name("x"))
    left, right = sides
    unknown = _find_unknown(left, right)
    if isinstance(left, Name) and isinstance(right, Number) and right.form == "fraction":
        top, bottom = (Number(Fraction(part), at=-index) for index, part in enumerate(right.parts, 1))
        right = top / bottom if right.value > 0 else right
    solution = isolate(left, right, unknown)
    if solution is None:
        raise InputError(f"Cannot solve for {unknown}: it must be outside ceil, floor, mod and powers.")
    letters = tuple(dict.fromkeys(name for name in names(left) + names(right) if name != unknown))
    equation = Equation(left, right, unknown, letters, solution)
    _require_one_solution(equation)
    return equation


def _find_unknown(left: Expr, right: Expr) -> str:
    found = list(dict.fromkeys(names(left) + names(right)))
    usual = [name for name in found if name.lower() in UNKNOWNS or name.startswith("_")]
    alone = [side.name for side in (left, right) if isinstance(side, Name)]
    if not found:
        raise InputError("The equation has no unknown. Write x for the number to find.")
    choices = usual or alone or found
    if len(choices) > 1:
        raise InputError(
            f"The equation has more than one unknown ({', '.join(choices)}). "
            "Write x for the number to find, and a, b, c for numbers that the story gives."
        )
    return choices[0]


def _require_one_solution(equation: Equation) -> None:
    """A divisor that is zero for these unrelated values of the letters is zero for all of them."""
    values = {name: Fraction(10007 ** (index + 2), 97 + index) for index, name in enumerate(equation.letters)}
    values[equation.unknown] = Fraction(1000003, 101)
    rounds = any(isinstance(node, Call) and node.function != "neg" for node in walk(equation.solution))
    try:
        evaluate(equation.left - equation.right, values)
    except ZeroDivisionError:
        if not (equation.letters and rounds):
            raise InputError("The equation divides by zero.") from None
        return
    try:
        values[equation.unknown] = evaluate(equation.solution, values)
        evaluate(equation.left - equation.right, values)
    except ZeroDivisionError:
        raise InputError(f"The equation does not fix one value for {equation.unknown}.") from None


class _Parser:
    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces
        self.index = 0
        self.depth = 0

    @property
    def next(self) -> Piece:
        return self.pieces[self.index]

    def take(self, *texts: str) -> str:
        """Step over the next piece if it is one of `texts`, and return it; else return ""."""
        text = self.next.text.lower()
        if text not in texts:
            return ""
        self.index += 1
        return text

    def sides(self) -> list[Expr]:
        sides = [self.sum()]
        if self.take("=") and self.next.kind != "end":
            sides.append(self.sum())
        if self.next.text == "=":
            raise InputError("The equation has more than one '='.")
        if self.next.text == ")":
            raise InputError("The equation has a ')' with no '(' before it.")
        if self.next.kind != "end":
            raise InputError(f"An operator is missing before '{self.next.text}'.")
        return sides

    def sum(self) -> Expr:
        expr = self.product()
        while op := self.take("+", "-"):
            expr = Op(op, expr, self.product())
        return expr

    def product(self) -> Expr:
        expr, op = self.signed(), ""
        while True:
            if sign := self.take("*", "/", "÷", "mod", "%", "of"):
                op = {"÷": "/", "%": "mod", "of": "*"}.get(sign, sign)
            elif not self.is_implied_product():
                return expr
            elif op in ("/", "mod"):
                raise InputError("A product after a division needs brackets or a '*': 6/(2x) or 6/2*x.")
            else:
                op = "*"
            expr = Op(op, expr, self.signed())

    def is_implied_product(self) -> bool:
        last = self.pieces[self.index - 1]
        return self.next.text == "(" or (self.next.kind == "name" and last.kind != "name")

    def signed(self) -> Expr:
        negative = self.take("-", "+") == "-"
        expr = self.power()
        if not negative:
            return expr
        return replace(expr, value=-expr.value) if isinstance(expr, Number) else Call("neg", expr)

    def power(self) -> Expr:
        base = self.percent()
        sign = self.take("^", "**", "²", "³")
        if not sign:
            return base
        exponent = {"²": "2", "³": "3"}.get(sign) or self.take("2", "3")
        if not exponent or self.take("^", "**") or len(list(walk(base))) > MAX_OPERATIONS:
            raise InputError("The only powers allowed are squares and cubes, such as a^2.")
        return base * base if exponent == "2" else base * base * base

    def percent(self) -> Expr:
        expr = self.atom()
        if self.next.text != "%":
            return expr
        after = self.pieces[self.index + 1]
        if after.text == "(" or (after.kind in ("number", "name") and after.text.lower() not in ("of", "mod")):
            if after.text == "(" or (after.at - self.next.at > 1 and self.is_tight()):
                raise InputError("'%' can be read in two ways here. Write 20% * 50, or 50 mod 8.")
            return expr
        self.index += 1
        if isinstance(expr, Number):
            return Number(expr.value / 100, "percent", expr.at)
        return expr / constant(100)

    def is_tight(self) -> bool:
        last = self.pieces[self.index - 1]
        return last.at + len(last.text) == self.next.at

    def atom(self) -> Expr:
        piece = self.next
        if piece.kind == "end":
            raise InputError("The equation ends where a number or a letter should be.")
        if piece.text == "(":
            return self.bracket()
        if piece.kind == "sign" or piece.text.lower() in ("mod", "of"):
            raise InputError(f"A number or a letter is missing before '{piece.text}'.")
        self.index += 1
        if piece.number:
            return piece.number
        if piece.text.lower() in FUNCTIONS:
            return Call(FUNCTIONS[piece.text.lower()], self.bracket())
        if self.next.text == "(" and sum(letter.isalpha() for letter in piece.text) > 1:
            raise InputError(f"{piece.text}() is not a known function. The functions are ceil and floor.")
        if len(piece.text) == 2 and piece.text.isalpha() and "x" in piece.text:
            raise InputError(f"'{piece.text}' could be one name or a product. Write {' * '.join(piece.text)}.")
        return Name(piece.text)

    def bracket(self) -> Expr:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise InputError(f"The brackets are nested too deeply: the limit is {MAX_NESTING}.")
        if not self.take("("):
            raise InputError("ceil and floor need brackets, as in ceil(a / b).")
        expr = self.sum()
        if not self.take(")"):
            raise InputError("The equation has a '(' that is never closed.")
        self.depth -= 1
        return expr
