"""Numerals in digits, to exact values and back."""

import unicodedata
from fractions import Fraction

from mwpgen.equation.tree import Number
from mwpgen.errors import InputError

MAX_DIGITS = 30
VULGAR = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

# The pattern of an unsigned numeral: 1 1/4, 1¼, 3/4, 1,250.50, .5 or 12.
NUMERAL = (
    rf"(?:[0-9]+ ?)?[{VULGAR}]|(?:[0-9]+ )?[0-9]+/[0-9]+(?![0-9]|[.,][0-9])"
    r"|[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]*\.[0-9]+|[0-9]+"
)


def parse_numeral(text: str, at: int | None = None) -> Number:
    """The number for a match of `NUMERAL`."""
    if len(text) > MAX_DIGITS:
        raise InputError(f"The number {text[:12]}… is too long: the limit is {MAX_DIGITS} digits.")
    if text[-1] in VULGAR:
        text = f"{text[:-1]} {unicodedata.normalize('NFKC', text[-1]).replace('⁄', '/')}"
    if "/" not in text:
        value = Fraction(int(text)) if text.isdigit() else Fraction(text.replace(",", ""))
        return Number(value, "whole" if value.denominator == 1 else "decimal", at)
    parts = tuple(int(part) for part in text.replace("/", " ").split())
    if parts[-1] == 0:
        raise InputError(f"{text} divides by zero.")
    value = Fraction(parts[-2], parts[-1])
    if len(parts) == 2:
        return Number(value, "fraction", at, parts)
    if value >= 1:
        raise InputError(f"{text} is not a mixed number: its fraction is not less than 1.")
    return Number(parts[0] + value, "mixed", at, parts)


def format_value(value: Fraction, form: str = "decimal") -> str:
    """Write a value exactly: "12", "2.5", "3/4", "1 1/4" or "20%". A decimal that never ends is a fraction."""
    if form == "percent":
        return format_value(value * 100) + "%"
    if value.denominator == 1:
        return str(value.numerator)
    if value < 0:
        return "-" + format_value(-value, form)
    if form == "mixed" and value > 1:
        return f"{value // 1} {value % 1}"
    if form not in ("fraction", "mixed"):
        for places in range(1, value.denominator.bit_length() + 1):
            if 10**places % value.denominator == 0:
                whole, rest = divmod(int(value * 10**places), 10**places)
                return f"{whole}.{rest:0{places}}"
    return str(value)


def format_number(number: Number) -> str:
    """Write a number as it was given: 2/8 stays 2/8."""
    if not number.parts:
        return format_value(number.value, number.form)
    *whole, top, bottom = number.parts
    return f"{'-' if number.value < 0 else ''}{f'{whole[0]} ' if whole else ''}{top}/{bottom}"
