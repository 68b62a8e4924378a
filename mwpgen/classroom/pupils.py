"""A pupil, and the name that stories call them by."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mwpgen.classroom.words import folded
from mwpgen.errors import InputError
from mwpgen.language.fitness import plain
from mwpgen.language.names import pronoun_for
from mwpgen.tables import fold

LEVELS = ("support", "core", "challenge")
# Each pronoun as subject, object, possessive and reflexive.
FORMS = {
    "she": ("she", "her", "her", "herself"),
    "he": ("he", "him", "his", "himself"),
    "they": ("they", "them", "their", "themself"),
}
MAX_PUPILS = 1000
MAX_NAME_LENGTH = 100
MAX_INTERESTS = 30
SYLLABLE = 5
# Scripts in which the family name comes first, or a space may fall inside a given name.
_EAST_ASIAN = re.compile("[\u1100-\u11ff\u3040-\u9fff\uac00-\ud7af]")


@dataclass(frozen=True)
class Pupil:
    """`pronoun` is "she", "he", "they", or "" for stories that use only the name.

    `given` is the name for stories, where that is not the first in `name`. `extra` holds a roster's other columns.
    """

    name: str
    interests: tuple[str, ...] = ()
    pronoun: str = ""
    level: str = "core"
    given: str = ""
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not self.name.strip() or max(len(self.name), len(self.given)) > MAX_NAME_LENGTH:
            raise InputError(f"A pupil's name must have 1 to {MAX_NAME_LENGTH} characters.")
        if isinstance(self.interests, str) or len(self.interests) > MAX_INTERESTS:
            raise InputError(f"{self.name}'s interests must be a list of at most {MAX_INTERESTS}.")
        if self.pronoun not in ("", *FORMS):
            raise InputError(f"{self.name}'s pronoun must be she, he, they or empty.")
        if self.level not in LEVELS:
            raise InputError(f"{self.name}'s level must be support, core or challenge.")

    @property
    def called(self) -> str:
        """The name for stories: "Zoë" for "Zoë Martin", "Martin, Zoë" and "MARTIN Zoë"."""
        return " ".join(map(_cased, self.given.split() or _given_words(self.name)))


def labels(pupils: Sequence[Pupil]) -> tuple[str, ...]:
    """A distinct label for each pupil: the name, with the sheet's number if it is shared."""
    counts = Counter(pupil.name.casefold() for pupil in pupils)
    return tuple(
        pupil.name if counts[pupil.name.casefold()] == 1 else f"{pupil.name} (sheet {number})"
        for number, pupil in enumerate(pupils, 1)
    )


def _given_words(name: str) -> list[str]:
    """The given name where it is plain to see, and otherwise the whole name."""
    bare = re.sub(r"\(.*?\)|^\d+[.)]? |(?<=[^\W\d]) ?#?\d+$", " ", name)
    parts = [words for part in bare.split(",") if (words := [w for w in part.split() if not _is_suffix(w)])]
    if not parts:
        return name.split()
    words = parts[min(1, len(parts) - 1)]
    if len(fold(words[0])) > 3 and words[0].isupper() and words[-1].istitle() and len(words[-1].strip(".")) > 1:
        return [word for word in words if not word.isupper()]
    first = fold(plain(words[0]))
    if len(words) == 1 or (len(first) > 1 and len(fold(words[1])) == 1 and words[1].isascii() and len(words) == 2):
        return words[:1]
    is_family_first = len(parts) == 1 and first in folded("names", "written_first")
    if is_family_first or _EAST_ASIAN.search(bare) or len(first) < 2:
        return words
    # So Yeon Park and Mei Ling Chen have given names of two syllables, written apart.
    has_short_pair = len(words) == 3 and all(1 < len(fold(word)) <= SYLLABLE for word in words[:2])
    if has_short_pair and fold(plain(words[2])) in folded("names", "written_first"):
        return words[:2]
    is_double = pronoun_for(first) and pronoun_for(first) == pronoun_for(fold(plain(words[1])))
    return words[:2] if is_double or first in folded("names", "particles") or first == "عبد" else words[:1]


def _is_suffix(word: str) -> bool:
    return fold(word) in folded("names", "suffixes")


def _cased(word: str) -> str:
    """A name typed in one case, as a name is written. Initials such as "DJ" stay."""
    is_initials = word.isupper() and len(fold(word)) < 3
    return word.title() if (word.islower() or word.isupper()) and not is_initials else word
