"""Slips that can land on either side of the key. Unlike most misconceptions, they close none of its ranks."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from mwpgen.equation import Expr, Name, Op, constant, evaluate
from mwpgen.items.families.authoring.misconceptions import COUNTED, ONE, Slip, swapped
from mwpgen.items.families.formulas import apply
from mwpgen.items.families.parsed import Parsed

TEN = constant(10)
TABLES = 12


def slips_for(parsed: Parsed, values: Mapping[str, Fraction]) -> Iterator[Slip]:
    """`values` are the story's own. Most slips come twice, once for each side."""
    key = parsed.key
    operations = [step for step in parsed.steps if isinstance(step, Op) and step.op != "mod"]
    for step in reversed(operations if len(operations) > 1 else ()):
        if isinstance(step.left, Name) or isinstance(step.right, Name):
            for sign in "+-*".replace(step.op, ""):
                yield "wrong-operation", swapped(key, step, Op(sign, step.left, step.right))
    for step in reversed(operations):
        for name, pair in _slips_in(step, parsed, values):
            yield from ((name, swapped(key, step, wrong)) for wrong in pair)


def _slips_in(step: Op, parsed: Parsed, values: Mapping[str, Fraction]) -> Iterator[tuple[str, list[Expr]]]:
    left, right, result = (evaluate(node, values) for node in (step.left, step.right, step))
    are_whole = left.denominator == right.denominator == 1
    if step.op in ("+", "-"):
        if parsed.form == "fraction" and not are_whole:
            yield "loses-track-of-a-whole", _around(step, ONE)
            bottoms = [apply("denominator", side) for side in (step.left, step.right)]
            yield "miscounts-the-parts", _around(step, ONE / apply("lcm", *bottoms))
        elif are_whole and max(abs(left), abs(right), abs(result)) <= COUNTED:
            yield "miscounts", _around(step, ONE)
        else:
            yield "slips-in-a-column", _around(step, TEN if are_whole and abs(result) > 10 else ONE)
    elif are_whole and step.op == "/" and abs(result) >= 1:
        yield "slips-by-one-group", _around(step, ONE)
    elif step.op == "*":
        for count, size in ((step.left, step.right), (step.right, step.left)):
            if isinstance(count, Name) and evaluate(count, values) in range(2, TABLES + 1):
                yield "slips-by-one-group", [groups * size for groups in _around(count, ONE)]
                break
    if step.op in ("*", "/") and parsed.form == "decimal" and not are_whole:
        yield "misplaces-the-point", [step / TEN, step * TEN]


def _around(value: Expr, gap: Expr) -> list[Expr]:
    return [value - gap, value + gap]
