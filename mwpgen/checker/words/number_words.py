"""Numbers written in words: seven, twenty-three, two hundred five, three fourths, one and a half."""

from fractions import Fraction

from mwpgen.checker.words.vocabulary import DENOMINATORS, SCALES, SMALL_NUMBERS, TENS
from mwpgen.equation import Number


def read_number_words(words: list[str], start: int) -> tuple[Number, int] | None:
    """The number that starts at `words[start]`, and the index after it."""
    first = words[start].partition("-")[0]
    if first not in SMALL_NUMBERS and first not in TENS and first != "a":
        return None
    if fraction := _fraction(words, start):
        return fraction
    whole = _whole(words, start)
    if whole is None:
        return None
    value, end = whole
    if words[end : end + 3] == ["and", "a", "half"]:
        return Number(value + Fraction(1, 2), "mixed", parts=(value, 1, 2)), end + 3
    return Number(Fraction(value)), end


def _fraction(words: list[str], start: int) -> tuple[Number, int] | None:
    top_word, hyphen, bottom_word = words[start].partition("-")
    end = start + 1
    if not hyphen and end < len(words):
        bottom_word, end = words[end], end + 1
    top, bottom = SMALL_NUMBERS.get(top_word, int(top_word == "a")), DENOMINATORS.get(bottom_word.removesuffix("s"))
    if not top or not bottom:
        return None
    if not hyphen and _only_looks_like_fraction(top_word, bottom_word, words[end : end + 1]):
        return None
    return Number(Fraction(top, bottom), "fraction", parts=(top, bottom)), end


def _only_looks_like_fraction(top: str, bottom: str, after: list[str]) -> bool:
    """Without "of", "three quarters" are coins and "a third box" is an ordinal. So is "two third graders"."""
    if after != ["of"] and (top == "a" or bottom.startswith("quarter")):
        return True
    return top not in ("a", "one") and not bottom.endswith("s")


def _whole(words: list[str], index: int) -> tuple[int, int] | None:
    """A whole number of any size: "two thousand fifty"."""
    total, limit = 0, 10**9
    while group := _group(words, index):
        value, index = group
        scale = SCALES.get(words[index], 1) if index < len(words) else 1
        if not 100 < scale < limit:
            return total + value, index
        total, limit, index = total + value * scale, scale, index + 1
    return (total, index) if total else None


def _group(words: list[str], index: int) -> tuple[int, int] | None:
    """A number below 1,000."""
    after = words[index + 1 : index + 2]
    lead = (1, index + 1) if after and words[index] == "a" and after[0] in SCALES else _small(words, index)
    if lead is None or words[lead[1] : lead[1] + 1] != ["hundred"]:
        return lead
    value, index = lead[0] * 100, lead[1] + 1
    rest = _small(words, index + (words[index : index + 1] == ["and"]))
    return (value + rest[0], rest[1]) if rest else (value, index)


def _small(words: list[str], index: int) -> tuple[int, int] | None:
    """A number below 100."""
    if index >= len(words):
        return None
    tens, hyphen, ones = words[index].partition("-")
    if tens not in TENS:
        return (SMALL_NUMBERS[tens], index + 1) if tens in SMALL_NUMBERS and not hyphen else None
    if not hyphen and index + 1 < len(words):
        ones = words[index + 1]
    if 0 < SMALL_NUMBERS.get(ones, 0) < 10:
        return TENS[tens] + SMALL_NUMBERS[ones], index + (1 if hyphen else 2)
    return None if hyphen else (TENS[tens], index + 1)
