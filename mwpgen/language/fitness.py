"""Finding what is unfit for children in a story, a topic or a keyword."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from mwpgen.language.names import pronoun_for
from mwpgen.language.nouns import categories, plural, singular
from mwpgen.language.resources import load, words
from mwpgen.language.verbs import inflect

LONGEST_PHRASE = 4
COUNTING = frozenset({"the", "a", "an", "more", "of", "another", "some"})


@dataclass(frozen=True)
class Unfit:
    word: str
    subject: str


def plain(text: str) -> str:
    """The text without accents."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def find_unfit(text: str) -> Unfit | None:
    """The first word or phrase that is unfit for children, if there is one."""
    written = re.findall(r"[A-Za-z]+|[.?!]", plain(text))
    lower = [word.lower() for word in written]
    index = 0
    while index < len(lower):
        phrases = [" ".join(lower[index : index + size]) for size in range(LONGEST_PHRASE, 0, -1)]
        if innocent := next((phrase for phrase in phrases if phrase in _forms_of("innocent")), None):
            index += len(innocent.split())
            continue
        if not _is_name(written, index):
            for phrase in phrases:
                if subject := _subjects("unfit").get(phrase):
                    return Unfit(phrase, subject)
        if _stems().search(lower[index]):
            return Unfit(lower[index], "adult or violent content")
        if lower[index] in _harmful_verbs() and _is_alive(lower[index + 1 : index + 5]):
            return Unfit(lower[index], "violence")
        index += 1
    return None


def find_unfit_subject(text: str) -> Unfit | None:
    """As `find_unfit`, for a topic or a keyword, where a word has no sentence to make it innocent."""
    bare = " ".join(word for word in re.findall("[a-z]+", plain(text).lower()) if word not in COUNTING)
    subject = _subjects("alone").get(bare)
    return Unfit(text, subject) if subject else find_unfit(text)


def _is_name(written: list[str], index: int) -> bool:
    neighbours = written[max(0, index - 1) : index] + written[index + 1 : index + 2]
    is_listed = written[index].lower() in words(load("fitness")["names"])
    return is_listed and written[index].istitle() and any(word.istitle() for word in neighbours)


def _is_alive(following: list[str]) -> bool:
    """Whether the words after a verb start with a person or an animal, and not "chicken wings"."""
    rest = [word for word in following if word not in COUNTING]
    if not rest or rest[0] in ("her", "his"):
        return False
    is_creature = singular(rest[0]) != rest[0] and categories(singular(rest[0])) & {"person", "animal"}
    return bool(is_creature or pronoun_for(rest[0]) or rest[0] == "him")


def _forms(phrase: str) -> set[str]:
    if " " in phrase or len(phrase) < 3:
        return {phrase, plural(phrase)}
    return {phrase, phrase + "s", *(inflect(phrase, form) for form in ("third", "past", "ing")), plural(phrase)}


@cache
def _forms_of(name: str) -> frozenset[str]:
    return frozenset(form for phrase in words(load("fitness")[name]) for form in _forms(phrase))


@cache
def _subjects(table: str) -> dict[str, str]:
    found = {
        form: subject
        for subject, entries in load("fitness")[table].items()
        for phrase in words(entries)
        for form in _forms(phrase)
    }
    return {form: subject for form, subject in found.items() if form not in words(load("fitness")["lookalikes"])}


@cache
def _stems() -> re.Pattern[str]:
    return re.compile("|".join(words(load("fitness")["stems"])))


@cache
def _harmful_verbs() -> frozenset[str]:
    return frozenset(form for verb in words(load("fitness")["harm"]["verbs"]) for form in _forms(verb))
