"""Making users' text safe to store, and finding the fractions in it."""

import re
import unicodedata
from dataclasses import dataclass

# XML, Word and Excel refuse these characters.
UNSTORABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
SPACES = re.compile(r"[ \t]{2,}|\t")
# 3/4 or 1 3/4, with the signs that must stay on its line; no part of a date such as 3/4/2027, or of 1.5/2.
FRACTION = re.compile(
    r"(?P<before>[(−$-]*)(?<![\w/])(?<!\d[.,])(?:(?P<whole>\d{1,3}(?:,\d{3})+|\d+) )?(?P<top>\d+)/(?P<bottom>\d+)"
    r"(?![\w/]|[.,]\d)(?P<after>[.,;:?!)%]*)"
)
# A name in Hebrew, Arabic or another script that runs from right to left.
RTL_LETTERS = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U0001e800-\U0001efff]+"
RTL_NAME = re.compile(rf"{RTL_LETTERS}(?:[ \u200c\u200d'’-]{RTL_LETTERS})*")
SIGNS = {"*": "×", " / ": " ÷ ", "-": "−"}


@dataclass(frozen=True)
class Stacked:
    """A fraction to print with a bar. `whole` is "" unless it is a mixed number."""

    before: str
    whole: str
    top: str
    bottom: str
    after: str


Run = str | Stacked


def clean(text: str) -> str:
    """The text without control characters. Line breaks stay."""
    lines = UNSTORABLE.sub("", unicodedata.normalize("NFC", text)).splitlines()
    return "\n".join(SPACES.sub(" ", line).strip() for line in lines).strip()


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def readable(text: str) -> str:
    """Clean text in which a right-to-left name ends with a mark, or it would pull the next number to its left."""
    return RTL_NAME.sub("\\g<0>\u200e", clean(text))


def runs(text: str) -> list[Run]:
    """The text as plain pieces and fractions, in order."""
    text = readable(text)
    found: list[Run] = []
    start = 0
    for match in FRACTION.finditer(text):
        found += [text[start : match.start()], Stacked(**match.groupdict(""))]
        start = match.end()
    return [run for run in [*found, text[start:]] if run]


def with_school_signs(equation: str) -> str:
    """The equation with × and ÷, and an italic x that cannot be taken for a times sign."""
    for typed, printed in SIGNS.items():
        equation = equation.replace(typed, printed)
    return re.sub(r"\bx\b", "𝑥", equation)
