"""The range of values for each number of a story: near it, with its digits, and believable in its scene."""

import math
from fractions import Fraction

from mwpgen.curriculum.standards import Limits
from mwpgen.equation import format_value
from mwpgen.items.drawing import PERCENTS, Span
from mwpgen.items.families.authoring.givens import Given, most_per
from mwpgen.items.families.model import Variable, Word

# With no scene to go by, a number ranges from and to so many times itself.
NEAR = (0.6, 1.5)
LEAST_WIDTH = 9


def variable_for(given: Given, span: Span, limits: Limits, trusted: bool, any_digits: bool) -> Variable:
    """`span` gives the range only if it is `trusted`, as a scene's is. Its choices, such as bills, hold anyway."""
    value, size = given.value, abs(given.value)
    if given.number.parts:
        return _fraction(given, limits)
    choices = span.choices or (PERCENTS if given.is_percent and 10 <= value < 100 else ())
    if choices and (value in choices or given.is_percent):
        listed = sorted(
            c for c in {value, *map(Fraction, choices)} if any_digits or len(str(int(c))) == len(str(int(value)))
        )
        kind = "whole" if value.denominator == 1 else "decimal"
        return Variable(given.name, kind, values=tuple(Word(format_value(choice)) for choice in listed))
    step = _step(given, span)
    if trusted and value > 0 and math.isfinite(span.low) and math.isfinite(span.high):
        low, high = span.low, span.high
    else:
        width = LEAST_WIDTH * float(step)
        low, high = min(float(size) * NEAR[0], float(size) - width), max(float(size) * NEAR[1], float(size) + width)
    if not any_digits:
        digits = len(str(int(size))) if size >= 1 else 0
        low, high = max(low, 10 ** (digits - 1) if digits else 0), min(high, float(10**digits - step))
    if given.quantity and (most := most_per(given.quantity)):
        high = min(high, float(most - 1 if most < 10 else most / 2))
    high = min(high, limits.most, limits.given, limits.side)
    stride = float(step)
    least = min(size, math.ceil(round(max(low, 2 if step >= 1 else stride) / stride, 6)) * step)
    most = max(size, math.floor(round(high / stride, 6)) * step)
    least, most = (-most, -least) if value < 0 else (least, most)
    kind = "whole" if step >= 1 else "decimal"
    return Variable(given.name, kind, min=least, max=most, step=None if step == 1 else step)


def _step(given: Given, span: Span) -> Fraction:
    """A round number stays round, and a decimal keeps its places."""
    size = abs(given.value)
    if size.denominator > 1:
        steps = (Fraction(1, 20), Fraction(1, 100)) if given.symbol else ()
        places = (Fraction(1, 10**count) for count in range(1, 31))
        return next(step for step in (*steps, *places) if size % step == 0)
    if span.step and span.step > 1 and size % span.step == 0:
        return span.step
    roundest = 10 ** (len(str(size)) - 2)
    return Fraction(roundest if roundest > 1 and size % (5 * roundest) == 0 else 1)


def _fraction(given: Given, limits: Limits) -> Variable:
    *_, top, bottom = given.number.parts
    size = abs(given.value)
    least, most = (Fraction(0), Fraction(1)) if size < 1 else (Fraction(max(1, size // 1 - 2)), Fraction(size // 1 + 3))
    return Variable(
        given.name,
        "fraction",
        min=least if given.value > 0 else -most,
        max=most if given.value > 0 else -least,
        denominators=tuple(sorted({bottom, *limits.denominators})),
        reduced=math.gcd(top, bottom) == 1 and limits.denominator != "like",
        mixed=given.number.form == "mixed" or size < 1,
    )
