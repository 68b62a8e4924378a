"""Telling real words and names from typos and gibberish. Loading takes a second, so only unknown topics ask."""

import re
from functools import cache
from typing import Any

from mwpgen.language.fitness import plain
from mwpgen.language.nouns import listed, singular
from mwpgen.language.resources import load, words


@cache
def _dictionary() -> Any:
    from importlib.resources import files

    from spylls.hunspell import Dictionary

    return Dictionary.from_files(str(files("spylls.hunspell") / "data" / "en" / "en_US"))


@cache
def _extras() -> dict[str, str]:
    return {word.lower(): word for word in words(load("topics")["words"])}


def spelling(word: str) -> str | None:
    """A word as a dictionary writes it: "llama", "Rome" or "NASA". None if it is not known."""
    lower = word.lower()
    if extra := _extras().get(lower):
        return extra
    if singular(lower) in _extras():
        return lower
    forms = (lower, lower.capitalize(), word.upper())
    return next((form for form in forms if _dictionary().lookup(plain(form))), None)


def is_also_name(word: str) -> bool:
    """Whether the dictionary lists the word with a capital too, as it does "Potter"."""
    return bool(_dictionary().dic.homonyms(word.capitalize()))


def is_offensive(word: str) -> bool:
    """Whether the dictionary marks the word as one never to suggest."""
    forms = (word.lower(), singular(word.lower()))
    return any("!" in entry.flags for form in forms for entry in _dictionary().dic.homonyms(form))


def is_counted(word: str) -> bool:
    """Whether a singular noun is likely to need a plural after "about". Abstract nouns seldom do."""
    if word in listed("mass") or re.search(r"(?:ion|ism|ness|[^aeiou]y|ing|ure|[ae]nce|ship|ment|th|ics?)$", word):
        return False
    return any({"M", "S"} <= entry.flags for entry in _dictionary().dic.homonyms(word))


@cache
def nouns() -> list[str]:
    """The nouns and names that the dictionary would suggest: those with a possessive and no mark of offense."""
    entries = (entry for entry in _dictionary().dic.words if "M" in entry.flags and "!" not in entry.flags)
    return sorted(
        entry.stem
        for entry in entries
        if re.fullmatch("[A-Za-z][a-z]{3,11}", entry.stem) and ("S" in entry.flags or entry.stem.istitle())
    )


@cache
def _runs() -> frozenset[str]:
    stems = (entry.stem.lower() for entry in _dictionary().dic.words if not entry.stem.isupper())
    return frozenset(run for stem in stems if len(stem) > 3 for run in _runs_in(stem))


def _runs_in(word: str) -> list[str]:
    padded = f"^{word}$"
    return [padded[index : index + 3] for index in range(len(word))]


def is_pronounceable(word: str) -> bool:
    """Whether every run of three letters occurs in some word, which is true of names and seldom of gibberish."""
    return all(run in _runs() for part in re.findall("[a-z]+", plain(word).lower()) for run in _runs_in(part))
