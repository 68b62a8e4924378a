"""Turning a story with slots and placeholder names into the text that a pupil reads."""

import random
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mwpgen.equation import Number
from mwpgen.equation.numerals import format_number
from mwpgen.language.agreement import agree, article_for
from mwpgen.language.currencies import DOLLAR, Currency
from mwpgen.language.names import names_for

PLACEHOLDERS = {"Mary": "she", "Jane": "she", "John": "he", "Tom": "he"}
PLACEHOLDER = re.compile(rf"\b(?:{'|'.join(PLACEHOLDERS)})\b")
# A capital letter alone, with any word that is written as a sign. "T-shirt" and "T. rex" hold no slot.
SLOT = re.compile(
    r"(?<![A-Za-zÀ-ž0-9'’-])([B-HJ-MP-TVW])(?![A-Za-zÀ-ž0-9'’]|-shirt|-ball|[-.] ?[Rr]ex)"
    r"(?:[ -](dollar|cent|percent)s?\b)?"
)


@dataclass(frozen=True)
class Rendering:
    """`spans` holds the start, the end and the slot of each number in `text`."""

    text: str
    spans: tuple[tuple[int, int, str], ...]

    def slot_at(self, offset: int | None) -> str | None:
        """The slot that was filled at an offset of the text."""
        return next((slot for start, end, slot in self.spans if offset in range(start, end)), None)


def draw_names(rng: random.Random, avoid: str = "") -> dict[str, str]:
    """A name for each placeholder. No two share an initial, and none is in the text `avoid`."""
    names: dict[str, str] = {}
    for placeholder, pronoun in PLACEHOLDERS.items():
        initials = {name[0] for name in names.values()}
        free = [name for name in names_for(pronoun) if name[0] not in initials and name not in avoid]
        names[placeholder] = rng.choice(free)
    return names


def render(
    story: str,
    numbers: Mapping[str, Number],
    names: Mapping[str, str] | None = None,
    *,
    currency: Currency = DOLLAR,
    nouns: Iterable[tuple[str, str]] = (),
) -> Rendering:
    """Fill in numbers and names. `nouns` gives (singular, plural) for the story's own nouns.

    A percent's number is the one before the sign: 20 for 20%.
    """
    singulars = {many.split()[-1]: one.split()[-1] for one, many in nouns}
    story = PLACEHOLDER.sub(lambda match: (names or {}).get(match[0], match[0]), story)
    story = story.replace("$ ", "$")
    matches = [match for match in SLOT.finditer(story) if match[1] in numbers]
    edges = [0, *(edge for match in matches for edge in match.span()), len(story)]
    gaps = [_in_currency(story[start:end], currency) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    text, spans = gaps[0], []
    for match, after in zip(matches, gaps[1:], strict=True):
        number = numbers[match[1]]
        written = write_number(number, match[2], currency)
        if not match[2] and (number.form != "decimal" or abs(number.value) == 1):
            text, after = agree(text, number.value, after, singulars)
        if article := re.search(r"\b([Aa])n? $", text):
            text = f"{text[: article.start()]}{article[1]}{article_for(written)[1:]} "
        spans.append((len(text), len(text) + len(written), match[1]))
        text += written + after
    return Rendering(text, tuple(spans))


def write_number(number: Number, sign: str | None = None, currency: Currency = DOLLAR) -> str:
    """A number as a story prints it. `sign` is "dollar", "cent" or "percent"."""
    numeral = re.sub(r"(?<![\d./])\d{4,}(?![\d/])", lambda run: f"{int(run[0]):,}", format_number(number))
    if sign == "percent":
        return f"{numeral}%"
    if sign == "cent":
        return numeral + (currency.cents or (" cent" if number.value == 1 else " cents"))
    if sign == "dollar":
        numeral += "0" if re.search(r"\.\d$", numeral) else ""
        return f"{'-' if number.value < 0 else ''}{currency.symbol}{numeral.lstrip('-')}"
    return numeral


def _in_currency(text: str, currency: Currency) -> str:
    if currency == DOLLAR:
        return text
    # "How many pounds" would read as a weight.
    text = re.sub(r"\b([Hh]ow) many (more )?dollars\b", r"\1 much \2money", text)
    text = re.sub(r"\bcents\b", "pence", text) if currency.code == "GBP" else text
    return re.sub(r"\bdollar(?=s?\b)", currency.name, text)
