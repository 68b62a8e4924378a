"""A training example, and how a published problem's numbers become slots aligned with its equation."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mwpgen.equation import parse_equation, show
from mwpgen.equation.algebra import fingerprint
from mwpgen.errors import InputError
from mwpgen.items.shapes import WHOLE_SLOTS

SLOTS = WHOLE_SLOTS
SLOT = re.compile(rf"(?<![A-Za-z])[{SLOTS}](?![A-Za-z])")
HAN = re.compile("[\u4e00-\u9fff]")

# A text's own "Class B" would read as a slot, so it becomes "Class N".
_STAND_INS = dict(zip(SLOTS, "NOUXYZI", strict=True))
# Numbers that an equation may use although the text only implies them: pairs, dozens, units, coins, pi.
_IMPLIED = {*map(Fraction, range(13)), *map(Fraction, ("16", "24", "30", "52", "60", "100", "180", "360"))}
_IMPLIED |= set(map(Fraction, ("365", "1000", "3.14", "0.01", "0.05", "0.1", "0.25", "0.5")))
_DECIMAL = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+"
_FRACTION = r"\( ?\d+ ?/ ?[1-9]\d* ?\)|(?<![\d./^])\d+/[1-9]\d*(?!\d|\.\d|[/^])"
_PLAIN_NUMBER = re.compile(rf"(?:{_DECIMAL})(?: ?%)?")
_NUMBER = re.compile(rf"{_FRACTION}|{_PLAIN_NUMBER.pattern}")
_MARK = re.compile(r"number(\d+)")
_PLACEHOLDER = re.compile(r"\bnum(?:ber)?_?(\d+)")


class Unusable(ValueError):
    """A row cannot be an example. The message is the reason under which it is counted."""


@dataclass(frozen=True, slots=True)
class Example:
    """A story with slots ("Mary has B boxes.") and its equation's shape ("x = B * C")."""

    story: str
    shape: str
    numbers: tuple[str, ...] = ()
    """What each slot held, in the order of `SLOTS`."""
    keywords: tuple[str, ...] | None = None
    """Given keywords. Without them, keywords are chosen from the story."""
    situation: str = ""
    fold: int | None = None


def from_text(text: str, equation: str) -> Example:
    """Make an example of a problem with numbers ("x = 8 - 3") or with placeholders ("x = num1 - num2")."""
    if _PLACEHOLDER.search(equation):
        return from_marked(_PLACEHOLDER.sub(r"number\1", text), _PLACEHOLDER.sub(r"number\1", equation))
    if _MARK.search(text):
        raise Unusable("the text has placeholders, but the equation has numbers")
    numbers: list[str] = []
    used: list[int] = []

    def mark_text(match: re.Match[str]) -> str:
        numbers.append(match[0])
        return f"number{len(numbers) - 1}"

    def mark_equation(match: re.Match[str]) -> str:
        value = _value(match[0])
        places = [n for n, number in enumerate(numbers) if _value(number) == value]
        if match.string[: match.start()].rstrip().endswith("^"):
            return match[0]
        if "/" in match[0] and not any("/" in numbers[n] for n in places):
            return _PLAIN_NUMBER.sub(mark_equation, match[0])  # a division, not the text's fraction
        if not places:
            return _constant(value)
        used.append(next((n for n in places if n not in used), places[-1]))
        return f"(number{used[-1]})"

    marked = _NUMBER.sub(mark_text, text)
    return from_marked(marked, _NUMBER.sub(mark_equation, equation), numbers)


def from_marked(text: str, equation: str, numbers: Sequence[str] = ()) -> Example:
    """Make an example of a text and an equation that name their numbers number0, number1, ..."""
    expression = _solved(equation)
    in_equation, in_text = _MARK.findall(expression), _MARK.findall(text)
    if not in_equation:
        raise Unusable("the equation uses no number from the text")
    if not set(in_equation) <= set(in_text):
        raise Unusable("the equation uses a number that the text lacks")
    order = list(dict.fromkeys(in_equation + in_text))
    if len(order) > len(SLOTS):
        raise Unusable(f"the text has more than {len(SLOTS)} numbers")
    slots = dict(zip(order, SLOTS, strict=False))
    # Chinese needs no spaces. Elsewhere a slot is a word of its own, even in "$5" and "5cm".
    gap = "" if HAN.search(text) else " "

    def place(match: re.Match[str]) -> str:
        before, after = match.string[: match.start()][-1:], match.string[match.end() :][:1]
        left = " " if before.isascii() and before.isalnum() else gap
        return left + slots[match[1]] + (" " if after.isascii() and after.isalnum() else "")

    return Example(
        story=_untokenised(_MARK.sub(place, SLOT.sub(lambda match: _STAND_INS[match[0]], text))),
        shape="x = " + _MARK.sub(lambda match: slots[match[1]], expression),
        numbers=tuple(re.sub(r"[ (),]|\.0+$", "", numbers[int(n)]) for n in order if numbers),
    )


def appearance_order(story: str) -> dict[str, str]:
    """The renaming after which a story's slots come in alphabetical order.

    Slots are named in the equation's order, so their names give away which is subtracted from which.
    Whatever judges a story must see it renamed.
    """
    return dict(zip(dict.fromkeys([*SLOT.findall(story), *SLOTS]), SLOTS, strict=True))


def renamed(text: str, names: Mapping[str, str]) -> str:
    return SLOT.sub(lambda match: names.get(match[0], match[0]), text)


def meaning(shape: str) -> int | None:
    """A number that equivalent shapes share, or None if the shape is not an equation."""
    try:
        return fingerprint(parse_equation(shape).solution)
    except InputError:
        return None


def filled(text: str, numbers: Mapping[str, str]) -> str:
    """A story with numbers in its slots."""
    return re.sub(r"\$ (?=\d)", "$", renamed(text, numbers))


def _value(number: str) -> Fraction:
    return Fraction(re.sub("[ (),%]", "", number)) / (100 if "%" in number else 1)


def _constant(value: Fraction) -> str:
    if value not in _IMPLIED:
        raise Unusable("the equation uses a number that the text lacks")
    return f"{float(value):g}"


def _solved(equation: str) -> str:
    """The unknown's value, evenly spaced and with no idle brackets."""
    try:
        parsed = parse_equation(equation.replace("[", "(").replace("]", ")"))
    except InputError:
        raise Unusable("the equation is malformed, or cannot be solved") from None
    if not all(map(_MARK.fullmatch, parsed.letters)) or _MARK.fullmatch(parsed.unknown):
        raise Unusable("the equation has letters other than one unknown")
    return show(parsed.solution).replace("(", "( ").replace(")", " )")


def _untokenised(text: str) -> str:
    text = re.sub(r" ' s\b", "'s", " ".join(text.split()))
    return re.sub(r" (?=[.,?!;:]|'s\b|n't\b)", "", text)
