"""The currencies that prices can be written in."""

from dataclasses import dataclass

from mwpgen.errors import InputError


@dataclass(frozen=True)
class Currency:
    """`cents` is the sign after an amount in hundredths, if one is in use. Prices are `scale` times a dollar's."""

    code: str
    symbol: str
    name: str
    cents: str = ""
    scale: int = 1


DOLLAR = Currency("USD", "$", "dollar", "¢")
CURRENCIES = (
    DOLLAR,
    Currency("GBP", "£", "pound", " pence"),
    Currency("EUR", "€", "euro"),
    Currency("INR", "₹", "rupee", scale=10),
)


def find_currency(text: str) -> Currency:
    """The currency for a code, a symbol or a name."""
    for currency in CURRENCIES:
        if text.strip().lower().removesuffix("s") in (currency.code.lower(), currency.symbol, currency.name):
            return currency
    known = ", ".join(f"{currency.code} ({currency.symbol})" for currency in CURRENCIES)
    raise InputError(f"'{text[:40]}' is not a supported currency. Choose from {known}.")
