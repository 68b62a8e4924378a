"""The values that a variable can take, numbered from zero."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from mwpgen.equation import NUMERAL, parse_numeral
from mwpgen.errors import InputError
from mwpgen.items.families.columns import Array, Column
from mwpgen.items.families.draws import Words
from mwpgen.items.families.model import Variable

MAX_VALUE = 10**12
MAX_PLACES = 4
MAX_FRACTIONS = 100_000
DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 12)


@dataclass(frozen=True)
class Domain:
    """`take` gives the values with some numbers. `least` and `holds` are for variables that are numbers."""

    size: int
    take: Callable[[Array], Column | Words]
    least: Fraction = Fraction(0)
    holds: Callable[[Fraction], bool] = bool


def read_number(text: str) -> tuple[int, int]:
    """The numerator and the denominator of a number, as it is written: 2/8 stays 2/8."""
    if not (match := re.fullmatch(rf"([-−]?)({NUMERAL})", text.strip())):
        raise InputError(f"'{text[:40]}' is not a number such as 12, 2.5 or 3/4.")
    number = parse_numeral(match[2])
    bottom = number.parts[-1] if number.parts else number.value.denominator
    top = int(number.value * bottom)
    if top > MAX_VALUE or bottom > 10**MAX_PLACES:
        raise InputError(
            f"{text} is past the limits: numbers go up to {MAX_VALUE:,}, with {MAX_PLACES} decimal places."
        )
    return -top if match[1] else top, bottom


def domain_of(variable: Variable) -> Domain:
    try:
        if not variable.is_number:
            return _words(variable)
        if variable.values:
            return _listed(variable, [read_number(value.text) for value in variable.values])
        return _listed(variable, _fractions(variable)) if variable.type == "fraction" else _range(variable)
    except InputError as error:
        raise InputError(f"The variable {variable.name}: {error}") from None


def _words(variable: Variable) -> Domain:
    texts = [word.text for word in variable.values]
    if not texts:
        raise InputError("It needs a list of values.")
    if repeated := [text for index, text in enumerate(texts) if text in texts[:index]]:
        raise InputError(f"'{repeated[0]}' is listed twice.")
    return Domain(len(texts), lambda picks: Words(variable.values, picks))


def _require_type(variable: Variable, value: Fraction) -> None:
    grain = {"whole": 1, "decimal": 10**MAX_PLACES}.get(variable.type)
    if grain and (value * grain).denominator > 1:
        raise InputError(f"{value} is not a {variable.type} number.")


def _listed(variable: Variable, written: list[tuple[int, int]]) -> Domain:
    values = [Fraction(*pair) for pair in written]
    if not values:
        raise InputError("No fraction with its denominators lies from min to max.")
    if variable.values and (variable.min, variable.max, variable.step) != (None, None, None):
        raise InputError("Give either values, or min and max.")
    for value in values:
        _require_type(variable, value)
    if variable.type != "fraction":
        written = [value.as_integer_ratio() for value in values]
    # 4/2 is printed as 2, so it is the same value as 2.
    pairs = dict.fromkeys((top // bottom, 1) if top % bottom == 0 else (top, bottom) for top, bottom in written)
    tops, bottoms = np.array(list(pairs)).T
    column = Column(tops, bottoms, bool((bottoms == 1).all()))
    return Domain(len(pairs), column.__getitem__, min(values), set(values).__contains__)


def _range(variable: Variable) -> Domain:
    low, high = variable.min, variable.max
    if low is None or high is None:
        raise InputError("It needs min and max, or a list of values.")
    step = variable.step if variable.step is not None else Fraction(1, 1 if variable.type == "whole" else 100)
    if low > high or step <= 0:
        raise InputError("Its min is above its max." if low > high else "Its step must be above 0.")
    for value in (low, step):
        _require_type(variable, value)
    scale = math.lcm(low.denominator, step.denominator)
    first, stride = int(low * scale), int(step * scale)

    def take(picks: Array) -> Column:
        return Column.reduced(first + picks * stride, np.full(len(picks), scale))

    return Domain((high - low) // step + 1, take, low, lambda value: low <= value <= high)


def _fractions(variable: Variable) -> list[tuple[int, int]]:
    low, high = variable.min or Fraction(0), Fraction(1) if variable.max is None else variable.max
    bottoms = variable.denominators or DENOMINATORS
    if variable.step is not None:
        raise InputError("A fraction has denominators, not a step.")
    if (high - low) * sum(bottoms) > MAX_FRACTIONS:
        raise InputError(f"It has too many fractions: the limit is {MAX_FRACTIONS:,}. Narrow min and max.")
    return [
        (top, bottom)
        for bottom in bottoms
        for top in range(math.ceil(low * bottom), math.floor(high * bottom) + 1)
        if top % bottom and (math.gcd(top, bottom) == 1 or not variable.reduced)
    ]
