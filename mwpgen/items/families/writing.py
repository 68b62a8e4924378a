"""Writing columns of numbers as text."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

import numpy as np

from mwpgen.equation import Number
from mwpgen.equation.numerals import format_number
from mwpgen.items.families.columns import Array, Column
from mwpgen.items.families.model import Variable
from mwpgen.language.currencies import CURRENCIES, find_currency
from mwpgen.language.nouns import singular
from mwpgen.language.rendering import write_number

# Whole numbers below this are looked up, which is several times as fast as writing them.
SMALL = 10_000


@dataclass(frozen=True)
class Style:
    """`form` is decimal, fraction or mixed. `plain` leaves out the commas, and `symbol` is a currency's."""

    form: str = "decimal"
    symbol: str = ""
    plain: bool = False


def form_of(variable: Variable) -> str:
    return "decimal" if variable.type != "fraction" else "mixed" if variable.mixed else "fraction"


def symbol_for(unit: str, stem: str) -> str:
    """The currency symbol with which a story writes amounts in this unit, if it does."""
    return next((c.symbol for c in CURRENCIES if singular(unit) in (c.name, c.symbol) and c.symbol in stem), "")


def write_column(column: Column, style: Style) -> list[str]:
    if not style.symbol and column.are_integers:
        if column.top.dtype != object and not np.count_nonzero(column.top // SMALL):
            return _small_numbers(style.plain)[column.top].tolist()
        return list(map(str if style.plain else "{:,}".format, column.top.tolist()))
    return list(map(writer(style), column.top.tolist(), column.bottom.tolist()))


@cache
def _small_numbers(plain: bool) -> Array:
    return np.array([str(number) if plain else f"{number:,}" for number in range(SMALL)], object)


@cache
def writer(style: Style) -> Callable[[int, int], str]:
    """Writes `top / bottom` in a style, without reducing it."""

    @lru_cache(maxsize=16384)
    def write(top: int, bottom: int) -> str:
        parts: tuple[int, ...] = ()
        if style.form != "decimal" and top % bottom:
            whole, rest = divmod(abs(top), bottom)
            parts = (whole, rest, bottom) if whole and style.form == "mixed" else (abs(top), bottom)
        number = Number(Fraction(top, bottom), style.form, parts=parts)
        if style.symbol:
            return write_number(number, "dollar", find_currency(style.symbol))
        return format_number(number) if style.plain else write_number(number)

    return write
