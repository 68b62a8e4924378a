"""Pupils' written answers, in one spelling each: .50 is 0.5 and 3/1 is 3, but 6/15 is not 2/5."""

import re
from fractions import Fraction
from functools import lru_cache

from mwpgen.equation import NUMERAL, format_value, parse_numeral
from mwpgen.equation.lexer import SIGNS
from mwpgen.equation.numerals import format_number
from mwpgen.measurement.responses.answers import value_of

BLANK = ""
MAX_LENGTH = 60
_PART = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
# Pupils write things such as 1.3/5 and 2/0, which no numeral parser should accept.
_QUOTIENT = re.compile(rf"({_PART})/({_PART})")


@lru_cache(maxsize=1 << 16)
def read_answer(text: str) -> tuple[str, Fraction | None]:
    """The answer's one spelling, and its value if it has one. Question marks and dashes alone are a blank."""
    text = re.sub(" ?/ ?", "/", " ".join(text.translate(SIGNS).casefold().split())[:MAX_LENGTH])
    if not text.strip("?/-. "):
        return BLANK, None
    if match := _QUOTIENT.fullmatch(text):
        top, bottom = map(Fraction, match.groups())
        return quotient(top, bottom), top / bottom if bottom else None
    if (value := value_of(text)) is None:
        return text, None
    numeral = re.search(NUMERAL, text)
    if numeral and not re.fullmatch("[0-9.,]+", numeral[0]) and (number := parse_numeral(numeral[0])).parts:
        return "-" * (value < 0) + format_number(number).removesuffix("/1"), value
    return format_value(value), value


def quotient(top: Fraction, bottom: Fraction) -> str:
    return format_value(top) if bottom == 1 else f"{format_value(top)}/{format_value(bottom)}"


def by_value(answer: str) -> str:
    """One spelling for all answers of equal value."""
    value = read_answer(answer)[1]
    return answer if value is None else format_value(value)
