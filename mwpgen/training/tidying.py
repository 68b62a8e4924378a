"""Rewriting a person's ways of typing an equation into the one that `examples.from_text` reads."""

import re
from fractions import Fraction
from functools import partial

from mwpgen.equation import NUMERAL, Number, evaluate, parse_equation, parse_numeral
from mwpgen.errors import InputError
from mwpgen.training.examples import Unusable

_NUMERAL = re.compile(rf"(?<![\w.])(?:{NUMERAL})")
_WITH_RESULT = re.compile(rf"([^=]+)=\s*(-?(?:{NUMERAL}))\s*")


def tidied(text: str, equation: str) -> tuple[str, str]:
    """`=8-3` and `8 - 3 = 5` become `8 - 3`. `1 1/2` and `1½` become `3/2`, which is one slot and no product."""
    equation = _without_result(equation.strip().removeprefix("="))
    # Excel stores the result of `=8-4`, which would pass for the story's own 4.
    if _NUMERAL.fullmatch(equation):
        raise Unusable("the equation is only a number")
    used = {number.value for number in map(_number, _NUMERAL.findall(equation)) if number}

    def as_fraction(match: re.Match[str], form: str) -> str:
        number = _number(match[0])
        if number and number.value in used and (number.form == "mixed" or not match[0].isascii()):
            return form.format(number.value)
        return match[0]

    return _NUMERAL.sub(partial(as_fraction, form="{}"), text), _NUMERAL.sub(
        partial(as_fraction, form="({})"), equation
    )


def _without_result(equation: str) -> str:
    """A wrong result stays, so that the row is dropped."""
    match = _WITH_RESULT.fullmatch(equation)
    return match[1] if match and _value(match[2]) is not None and _value(match[1]) == _value(match[2]) else equation


def _value(expression: str) -> Fraction | None:
    try:
        return evaluate(parse_equation(f"x = {expression}").solution)
    except (InputError, KeyError, ZeroDivisionError):
        return None


def _number(numeral: str) -> Number | None:
    try:
        return parse_numeral(numeral)
    except InputError:
        return None
