"""Features of an item's maths: from the checker's reading of the story, or else from its equation."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from mwpgen.checker import Reading
from mwpgen.equation import Call, Equation, Expr, Name, Number, Op, evaluate, format_value, names, walk
from mwpgen.items.families.columns import Column
from mwpgen.items.families.written_methods import product_carries, work
from mwpgen.measurement.maths import Maths
from mwpgen.measurement.prediction.wording import Features

OPERATIONS = {"+": "additions", "-": "subtractions", "*": "multiplications", "/": "divisions", "mod": "divisions"}
LARGEST = 10**9


def structural_features(maths: Maths | None) -> Features:
    if maths is None:
        return {"maths not read": 1}
    found = _arithmetic(maths.expression)
    if reading := maths.reading:
        found |= {f"situation: {name}": 1 for name in reading.situations}
        found["numbers not needed"] = sum(not quantity.used for quantity in reading.quantities)
    unknown = _unknown_in_story(reading) if reading else _unknown_in_equation(maths.equation)
    return found | {f"unknown: {unknown}": 1}


def _arithmetic(expression: Expr) -> Features:
    nodes = list(walk(expression))
    steps, numbers = [node for node in nodes if isinstance(node, Op)], [n for n in nodes if isinstance(n, Number)]
    sizes, answer = [_size(number.value) for number in numbers], evaluate(expression)
    found: Counter[str] = Counter(OPERATIONS[step.op] for step in steps)
    found.update(f"{number.form} numbers" for number in numbers if number.form != "whole")
    for step in steps:
        found.update(_written_work(step.op, evaluate(step.left), evaluate(step.right), step))
    return {
        **found,
        "steps": len(steps),
        "roundings": sum(isinstance(node, Call) and node.function != "neg" for node in nodes),
        "negative values": sum(evaluate(node) < 0 for node in nodes),
        "size of the largest number": max(sizes),
        "size of the smallest number": min(sizes),
        "size of the answer": _size(answer),
        "answer not whole": answer.denominator > 1,
    }


def _written_work(sign: str, left: Fraction, right: Fraction, step: Op) -> dict[str, int]:
    """What the step takes in columns. A division counts as the multiplication that checks it."""
    in_fractions = any(isinstance(node, Number) and node.parts for node in walk(step))
    if in_fractions and (left.denominator > 1 or right.denominator > 1):
        bottoms = {side.parts[-1] if isinstance(side, Number) and side.parts else evaluate(side).denominator
                   for side in (step.left, step.right)}  # fmt: skip
        return {"unlike denominators": sign in "+-" and len(bottoms - {1}) > 1}
    if any(abs(side) > LARGEST or side.denominator > LARGEST for side in (left, right)):
        return {}
    if sign in "+-":
        method = "carries" if (sign == "+") == (left * right >= 0) else "borrows"
        return {method: int(work(method, Column.of(left, 1), Column.of(right, 1)).at(0))}
    upper, lower = sorted(
        map(_digits, (left if sign == "*" else Fraction(left // right), right)), key=int, reverse=True
    )
    rows = np.array([int(digit) for digit in lower])
    facts = [int(one) * int(other) for one in upper for other in lower if one not in "01" and other not in "01"]
    return {
        "rows of a product": int((rows > 0).sum()),
        "rows that carry": int(product_carries(np.full(len(rows), int(upper)), rows).sum()),
        "times-table facts": len(facts),
        "sum of the times-table facts": sum(facts),
    }


def _digits(value: Fraction) -> str:
    return format_value(round(abs(value), 4)).replace(".", "").lstrip("0") or "0"


def _size(value: Fraction) -> float:
    return math.log10(abs(value.numerator) + value.denominator) - math.log10(value.denominator)


def _unknown_in_story(reading: Reading) -> str:
    """The unknown's place in the story's order of events, which the solved expression no longer shows."""
    roles = {quantity.role for quantity in reading.quantities if quantity.used}
    last = reading.expression.op if isinstance(reading.expression, Op) else ""
    unstated = [at for at, fact in enumerate(reading.facts) if "an unknown" in fact]
    if "compare" in reading.situations:
        return "compared amount" if "difference" in roles else "difference"
    if last == "/" and "equal-groups" in reading.situations:
        return "number of groups" if "rate" in roles else "group size"
    if unstated and {"add-to", "take-from"} & set(reading.situations) and last in ("+", "-"):
        return "start" if unstated[0] == 0 else "change"
    return "part" if last == "-" and reading.situations == ("put-together",) else "result"


def _unknown_in_equation(equation: Equation | None) -> str:
    if equation is None or Name(equation.unknown) in (equation.left, equation.right):
        return "result"
    side = equation.left if names(equation.left) else equation.right
    return "start" if isinstance(next(walk(side)), Name) else "change"
