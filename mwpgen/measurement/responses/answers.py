"""The value of an answer as a pupil wrote it."""

import re
from fractions import Fraction
from functools import lru_cache

from mwpgen.equation.numerals import NUMERAL, format_value, parse_numeral
from mwpgen.errors import InputError

_AMOUNT = re.compile(
    rf"(?:[a-z] ?= ?)?(?P<sign>[-+]?) ?[$€£¥₹]? ?(?P<late>-?)(?P<number>{NUMERAL})\.?"
    r" ?(?P<unit>[%°$€£¢]?(?:[^\W\d]|[ ./'-])*)"
)
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])(\d+),(\d{1,2}|\d{4,})(?![\d.,])|(?<![\d.,])(0),(\d{3})(?![\d.,])")
_SPACED_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}(?![\d/]))")
_EXPONENT = re.compile(r"-?\d{1,20}(\.\d{1,20})?e[+-]?\d{1,2}")
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d.*|\d+/\d+/\d+|\d+[- .]+(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\.?|"
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)-\d+"
)
_POINTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})")
_AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?![\d.,])")
_SWAPPED = str.maketrans(".,", ",.")
# The full-width forms that East Asian keyboards type, and other signs for minus and for fractions.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–⁄", "--/")
_LABEL = re.compile(r"\(?([a-z])[.)]?")
_SCALES = frozenset({"hundred", "thousand", "million", "billion", "dozen", "k", "tenths", "hundredths", "halves"})


@lru_cache(maxsize=2**16)
def value_of(text: str) -> Fraction | None:
    """The number in "12", "$12.50", "4 7/8", "1,200", "12,5" or "12 boxes". None for anything else."""
    text = " ".join(text.casefold().translate(_PLAIN).split())
    if len(text) > 80 or is_date(text):
        return None
    if _EXPONENT.fullmatch(text):
        return Fraction(text)
    text = _POINTED_THOUSANDS.sub(lambda match: match[0].translate(_SWAPPED), text)
    text = _DECIMAL_COMMA.sub(lambda match: ".".join(filter(None, match.groups())), _SPACED_THOUSANDS.sub(",", text))
    if not (match := _AMOUNT.fullmatch(re.sub(r" ?/ ?", "/", text))) or _SCALES.intersection(match["unit"].split()):
        return None
    try:
        value = parse_numeral(match["number"]).value
    except InputError:
        return None
    return -value if "-" in match["sign"] + match["late"] else value


def values_of(text: str) -> set[Fraction]:
    """Every value that the text has somewhere: "1.200" is 1.2 in Boston and 1200 in Berlin."""
    other = _AMBIGUOUS.sub(lambda match: match[0].translate(_SWAPPED), text)
    return {value for value in (value_of(text), value_of(other)) if value is not None}


def is_date(text: str) -> bool:
    """Whether this looks like what a spreadsheet makes of a fraction."""
    return bool(_DATE.fullmatch(text.casefold()))


def spelling(text: str) -> str:
    """One spelling for all the ways to write an answer: "B" for "(b)", and "0.75" for "3/4" or "$.75"."""
    if (value := value_of(text)) is not None:
        return format_value(value)
    folded = " ".join(text.casefold().translate(_PLAIN).split())
    return label[1].upper() if (label := _LABEL.fullmatch(folded)) else folded
