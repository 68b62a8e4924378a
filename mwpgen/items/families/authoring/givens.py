"""Finding the numbers in a story that may vary."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from mwpgen.checker import Quantity, Reading
from mwpgen.checker.words.tokens import Token, split_sentences
from mwpgen.equation import NUMERAL, Expr, Name, Number, parse_numeral
from mwpgen.errors import InputError
from mwpgen.items.families.conditions import Placed
from mwpgen.items.families.formulas import percent_of
from mwpgen.items.families.knowledge import data
from mwpgen.items.families.templates import SYMBOLS
from mwpgen.language.units import find_unit

LETTERS = "abcdefghij"
CLOCK = re.compile(r"(?i) ?(?:o['’]clock|[ap]\.?m\b)")


@dataclass(frozen=True)
class Given:
    """A number that becomes the variable `name`. `span` takes in a minus sign, and a currency's symbol after it."""

    name: str
    span: range
    number: Number
    symbol: str
    is_percent: bool
    quantity: Quantity | None

    @property
    def value(self) -> Fraction:
        return self.number.value

    @property
    def meaning(self) -> Expr:
        return percent_of(Name(self.name)) if self.is_percent else Name(self.name)

    @property
    def placed(self) -> Placed:
        return Placed(self.span, Name(self.name), self.value)


def find_givens(text: str, reading: Reading | None, keep: Collection[Fraction]) -> list[Given]:
    """Numbers in `keep` stay as they are, as do 0, 1, times of day, and words such as "half"."""
    quantities = {quantity.at: quantity for quantity in reading.quantities} if reading else {}
    givens: list[Given] = []
    for token in (token for sentence in split_sentences(text) for token in sentence.tokens if token.number):
        quantity, found = quantities.get(token.at), _written(text, token)
        if found is None or (reading and quantity is None) or (quantity and _is_fact(quantity, text)):
            continue
        span, number = found
        is_kept = token.number and token.number.value in keep
        if abs(number.value) in (0, 1) or is_kept or CLOCK.match(text, span.stop):
            continue
        if len(givens) == len(LETTERS):
            raise InputError(f"The story has too many numbers: the limit is {len(LETTERS)}.")
        symbol = text[span.start] if text[span.start] in SYMBOLS else text[span.start : span.stop].lstrip("-−")[0]
        is_percent = token.number is not None and token.number.form == "percent"
        givens.append(Given(LETTERS[len(givens)], span, number, symbol * (symbol in SYMBOLS), is_percent, quantity))
    return givens


def _written(text: str, token: Token) -> tuple[range, Number] | None:
    assert token.number
    if numeral := re.compile(NUMERAL).match(text, token.at):
        number = parse_numeral(numeral[0])
        lead = re.search(rf"((?<![\w)])[-−])?(?:[{SYMBOLS}] ?)?$", text[: token.at])
        assert lead
        return range(lead.start(), numeral.end()), Number(
            -number.value if lead[1] else number.value, number.form, parts=number.parts
        )
    is_cardinal = token.number.form == "whole" and token.number.value > 0 and text.startswith(token.text, token.at)
    return (range(token.at, token.at + len(token.text)), Number(token.number.value)) if is_cardinal else None


def most_per(quantity: Quantity) -> Fraction | None:
    """How many of a rate's unit fit in the other: 7 for days each week."""
    unit, per = find_unit(quantity.thing), find_unit(quantity.per)
    if unit and per and (unit.dimension, unit.system) == (per.dimension, per.system) and per.size > unit.size:
        return Fraction(per.size) / unit.size
    return None


def _is_fact(quantity: Quantity, text: str) -> bool:
    is_of_one = quantity.per or re.search(r"(?:^|[.,] | and )(?i:an?|one) [a-z ]+ (?:has|had) $", text[: quantity.at])
    is_part = bool(is_of_one) and quantity.thing in data("authoring")["fixed_rates"].split()
    return is_part or quantity.value == most_per(quantity)
