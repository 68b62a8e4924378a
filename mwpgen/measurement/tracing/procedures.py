"""The ways, right and wrong, in which a pupil may work a problem.

A way is made of choices that recur from problem to problem, so a habit seen with one set of numbers predicts the answer
to another. The ways only propose answers: how likely each is, is learned from pupils.
"""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations, product
from typing import NamedTuple

from mwpgen.equation import Number, Op, format_value
from mwpgen.equation.tree import OPERATORS
from mwpgen.measurement.tracing.answers import BLANK, quotient, read_answer
from mwpgen.measurement.tracing.attempts import Task

MAX_NUMBERS = 4
SIGNS = "+-*/"


class Way(NamedTuple):
    """What is done first, the operation ("own" is the one that was set), what is done after, and how it is written."""

    start: str
    operation: str = "own"
    finish: str = ""
    form: str = ""


def ways(task: Task) -> list[tuple[str, Way]]:
    """Each way, after the answer that it gives."""
    found = _written_ways(task)
    if task.options:
        # An option is reached in the ways that give its value, so habits carry over between formats.
        valued = [(read_answer(answer)[1], way) for answer, way in found]
        fillers = (Way(f"filler {count}") for count in range(len(task.options)))
        found = [
            (task.spell(option), way)
            for option in task.options
            for way in [way for value, way in valued if value == option] or [next(fillers)]
        ]
    return [(BLANK, Way("blank", "")), *found]


def _written_ways(task: Task) -> list[tuple[str, Way]]:
    found: list[tuple[str, Way]] = []
    expression = task.expression
    operands = [expression.left, expression.right] if isinstance(expression, Op) and expression.op != "mod" else []
    numbers = [operand for operand in operands if isinstance(operand, Number)]
    forms = {number.form for number in numbers} if len(numbers) == 2 else set()
    if isinstance(expression, Op) and forms & {"fraction", "mixed"} and forms <= {"fraction", "mixed", "whole"}:
        found += _with_fractions(expression.op, *map(top_and_bottom, numbers))
    elif isinstance(expression, Op) and "decimal" in forms and expression.op != "/" and forms <= {"decimal", "whole"}:
        found += _with_decimals(expression.op, *(number.value for number in numbers))
    else:
        found += _with_any_numbers(task)
    # Like a misconception, the key is a way on every problem. Otherwise only mistakes would carry over.
    found.append((task.spell(task.key), Way("key")))
    # One misconception can give several distractors, and each is a way of its own.
    for value, name in task.misconceptions:
        found.append((task.spell(value), Way(name, finish=str(sum(way.start == name for _, way in found) or ""))))
    return found


def top_and_bottom(number: Number) -> tuple[int, int]:
    """As written: 2/4 is not reduced."""
    bottom = number.parts[-1] if number.parts else number.value.denominator
    return int(number.value * bottom), bottom


def _with_fractions(own: str, left: tuple[int, int], right: tuple[int, int]) -> Iterator[tuple[str, Way]]:
    (a, b), (c, d) = left, right
    common = math.lcm(b, d)
    starts = {"as given": (a, b, c, d), "invert second": (a, b, d, c), "invert first": (b, a, c, d)}
    if b != d:
        starts["common denominator"] = (a * common // b, common, c * common // d, common)
        starts["denominators only"] = (a, common, c, common)
    for (start, (a, b, c, d)), sign in product(starts.items(), SIGNS):
        is_inverted = start.startswith("invert")
        if is_inverted and (sign not in ("*", own) or 0 in (b, d)):
            continue
        for rounding, top in _results(sign, a, c).items():
            bottoms = {"both parts": _results(sign, b, d).get(rounding, _results(sign, b, d).get(""))}
            if not is_inverted:
                bottoms["keep denominator"] = Fraction(max(b, d))
            for finish, bottom in bottoms.items():
                if bottom is not None:
                    way = Way(start, "own" if sign == own else sign, finish, rounding)
                    yield from _spellings(top, bottom, way)


def _results(sign: str, left: int, right: int) -> dict[str, Fraction]:
    """The result, or each of the things that pupils make of one that is awkward."""
    large, small = sorted((abs(left), abs(right)), reverse=True)
    if sign == "-":
        return {"": Fraction(large - small), "signed": Fraction(left - right)}
    if sign != "/":
        return {"": OPERATORS[sign](Fraction(left), Fraction(right))}
    return {"": Fraction(large // small), "tenths": Fraction(10 * large // small, 10)} if small else {}


def _spellings(top: Fraction, bottom: Fraction, way: Way) -> Iterator[tuple[str, Way]]:
    yield quotient(top, bottom), way
    if bottom and not way.form:
        yield format_value(top / bottom, "fraction"), way._replace(form="reduced")
        if way.operation == "own":
            yield format_value(top / bottom, "mixed"), way._replace(form="mixed")
            yield format_value(Fraction(int(10 * top / bottom), 10)), way._replace(form="decimal")


def _with_decimals(own: str, left: Fraction, right: Fraction) -> Iterator[tuple[str, Way]]:
    places = [len(format_value(value).partition(".")[2]) for value in (left, right)]
    most = max(places)
    starts = {"line up points": (most, most), "line up digits": tuple(places)}
    points = {"as in the longer": most, "count all places": sum(places), "as in the shorter": min(places), "none": 0}
    for (start, (one, other)), sign, (finish, point) in product(starts.items(), {own: 0, "+": 0}, points.items()):
        digits = abs(OPERATORS[sign](left * 10**one, right * 10**other))
        yield format_value(digits / 10**point), Way(start, "own" if sign == own else sign, finish)
    if own == "*":
        first, second = abs(left) * 10 ** places[0], abs(right) * 10 ** places[1]
        unshifted = first * sum(map(int, re.sub(r"\D", "", str(second))))
        for finish, point in points.items():
            yield format_value(unshifted / 10**point), Way("rows not shifted", "own", finish)


def _with_any_numbers(task: Task) -> Iterator[tuple[str, Way]]:
    key = task.key
    values = {Way("key", "own", name): key * factor for name, factor in (("times ten", 10), ("tenth", Fraction(1, 10)))}
    if 0 < key < 1:
        values[Way("key", "own", "complement")] = 1 - key
    if key.denominator > 1:
        values[Way("key", "own", "", "rounded")] = round(key, 2)
    numbers = dict(enumerate(task.numbers[:MAX_NUMBERS], 1))
    values |= {Way("repeat a number", "", str(at)): number for at, number in numbers.items()}
    for ((at, left), (to, right)), sign in product(permutations(numbers.items(), 2), SIGNS):
        if (at < to and sign in "+*") or (sign == "-" and left > right) or (sign == "/" and right):
            values[Way("two numbers", sign, f"{at} and {to}")] = OPERATORS[sign](left, right)
    return ((task.spell(value), way) for way, value in values.items())
