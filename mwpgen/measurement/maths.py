"""The maths behind an item's text, for the models that learn from it. Nothing here vouches for a key."""

import re
from contextlib import suppress
from dataclasses import dataclass

from mwpgen.checker import MAX_LENGTH, Reading, check
from mwpgen.equation import Equation, Expr, parse_equation
from mwpgen.errors import InputError

_WORD = re.compile(r"[^\W\d_]{3}")


@dataclass(frozen=True)
class Maths:
    """The answer as an expression, and the `reading` or the `equation` that it came from."""

    expression: Expr
    reading: Reading | None = None
    equation: Equation | None = None


def read_maths(text: str, equation: str = "") -> Maths | None:
    """From the story if the checker reads it, or else the equation, or else the text as bare arithmetic.

    Raises `InputError` for an equation that cannot be parsed, or that has letters in place of its numbers.
    """
    parsed = parse_equation(equation) if equation else None
    if parsed and parsed.letters:
        raise InputError(f"The equation {parsed} needs its numbers in place of {', '.join(parsed.letters)}.")
    if _WORD.search(text):
        result = check(text, parsed) if len(text) <= MAX_LENGTH else None
        if result and result.passed and result.reading:
            return Maths(result.reading.expression, result.reading, parsed)
    elif parsed is None and re.search(r"[\d)?x] ?[-+*/:×÷x·−] ?[\d(.?x]", text):
        with suppress(InputError):
            parsed = parse_equation(text.replace(":", "÷"))
    return Maths(parsed.solution, None, parsed) if parsed and not parsed.letters else None
