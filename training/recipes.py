"""Recipes: every sequence of moves that the plans allow, with the equation that its story poses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from mwpgen.equation import Expr, Name, constant, names, parse_equation, show, substitute
from mwpgen.equation.solving import isolate
from training.grammar import Move, data, grammars
from training.slots import PERCENT_LETTERS, skeleton

UNKNOWN = Name("x")
# A story of several steps is labelled with its most telling situation: any other than these, else the last here.
PLAIN_SITUATIONS = ("put-together", "add-to", "take-from", "compare", "equal-groups", "array", "times-compare")
OTHER_FORM_SHARE = 0.3
SOLVED_SHARE = 0.4


@dataclass(frozen=True, eq=False)
class Recipe:
    """A slot is a move's letter and the move's position: `n0`. `factor` is the implied factor between units."""

    kind: str
    moves: tuple[Move, ...]
    situation: str
    factor: int
    tokens: tuple[str, ...]
    slots: tuple[str, ...]
    solution: Expr
    weight: float

    @property
    def skeleton(self) -> str:
        return skeleton(self.tokens, self.slots)


@cache
def recipes() -> tuple[Recipe, ...]:
    return tuple(
        recipe
        for grammar in grammars()
        for plan, weight in grammar.plans.items()
        for moves, share in grammar.expand(plan)
        for recipe in _variants(grammar.kind, moves, weight * share)
    )


def _variants(kind: str, moves: tuple[Move, ...], weight: float) -> Iterator[Recipe]:
    converts = any("e" in names(side) for move in moves for math in move.maths for side in _sides(math))
    factors = data("words")["factors"][kind] if converts else [0]
    situations = _situations(moves)
    for factor, situation in product(factors, situations):
        for left, right, share in _equations(moves, factor):
            solution = isolate(left, right, "x")
            assert solution is not None
            slots = tuple(dict.fromkeys(name for name in names(left) + names(right) if name != "x"))
            tokens = (*_tokens(left), "=", *_tokens(right))
            part = weight * share / len(factors) / len(situations)
            yield Recipe(kind, moves, situation, factor, tokens, slots, solution, part)


def _situations(moves: tuple[Move, ...]) -> tuple[str, ...]:
    def rank(situations: tuple[str, ...]) -> int:
        return PLAIN_SITUATIONS.index(situations[0]) if situations[0] in PLAIN_SITUATIONS else len(PLAIN_SITUATIONS)

    return max((move.situations for move in moves if move.situations), key=rank)


def _equations(moves: tuple[Move, ...], factor: int) -> Iterator[tuple[Expr, Expr, float]]:
    """The equation in story order, then solved for the unknown or in its last move's other forms, with shares."""
    *earlier, (position, last) = [(position, move) for position, move in enumerate(moves) if move.maths]
    running: Expr = UNKNOWN
    for index, move in earlier:
        (running,) = _apply(move.maths[0], index, running, factor)
    (left, right), *others = ([UNKNOWN, *_apply(math, position, running, factor)][-2:] for math in last.maths)
    share = 1 - OTHER_FORM_SHARE if others else 1
    if left != UNKNOWN and (solved := isolate(left, right, "x")):
        yield UNKNOWN, solved, share * SOLVED_SHARE
        share *= 1 - SOLVED_SHARE
    yield left, right, share
    yield from ((left, right, OTHER_FORM_SHARE / len(others)) for left, right in others)


def _apply(math: str, position: int, running: Expr, factor: int) -> list[Expr]:
    """A formula's sides, where `t` is the value so far."""
    fixed = {"t": running, "e": constant(factor), "i": UNKNOWN}
    return [
        substitute(side, {name: Name(f"{name}{position}") for name in names(side)} | fixed) for side in _sides(math)
    ]


@cache
def _sides(math: str) -> list[Expr]:
    # A formula may lack the unknown, so each side is parsed alone, with `i` standing in for it.
    return [parse_equation(f"y = {side.replace('x', 'i')}").right for side in math.split(" = ")]


def _tokens(expr: Expr) -> Iterator[str]:
    for token in show(expr).replace("(", " ( ").replace(")", " ) ").split():
        yield token
        if token[0] in PERCENT_LETTERS:
            yield "%"
