"""The name that a pupil has in stories, and checking a story whose pupil is called An, So or He."""

import re

from mwpgen.checker import check
from mwpgen.classroom.pupils import FORMS, Pupil
from mwpgen.classroom.words import folded
from mwpgen.language.names import pronoun_for
from mwpgen.language.nouns import categories
from mwpgen.tables import fold

# It suggests no pronoun, and is no other word. The gates judge stories under it, so they never judge a child's name.
STAND_IN = "Quinlan"
_NOT_IN_A_NAME = re.compile(r"[\d!-&(-,/:-@\[-`{-~]")


def story_name(pupil: Pupil | None) -> str:
    """The given name, or the whole name, or "" if a reader could take both for maths, as in "5 more than Ten"."""
    # "He Li" is clearer than "He".
    names = sorted((pupil.called, pupil.name), key=lambda name: bool(pronouns_like(name))) if pupil else ()
    misleading = folded("names", "misleading")
    return next((name for name in names if not _NOT_IN_A_NAME.search(name) and fold(name) not in misleading), "")


def pronouns_like(name: str) -> set[str]:
    """The pronouns of which a name is a form: "she" for Her, and usually none."""
    return {pronoun for pronoun, forms in FORMS.items() if name.lower() in forms}


def with_name(text: str, name: str) -> str:
    """`text` with `name` for the stand-in."""
    return text.replace(f"{STAND_IN}.", name.removesuffix(".") + ".").replace(STAND_IN, name)


def with_stand_in(text: str, name: str) -> str:
    """`text` with the stand-in for `name`. It is unchanged if a "He" in it could also mean another boy."""
    words = (word for word in re.findall(r"\w+", re.sub(_whole(name), "", text)) if not pronouns_like(word))
    # Bill and a brother are people, and a bill is not.
    others = (word.lower() for word in words if word.istitle() or "person" in categories(word))
    if not name or STAND_IN in text or not pronouns_like(name).isdisjoint(map(pronoun_for, others)):
        return text
    return re.sub(_whole(name), STAND_IN, text)


def has_as_word(text: str, name: str) -> bool:
    """Whether a text that does not name the pupil yet has their name in it, as "An artist" has An."""
    return bool(re.search(_whole(name), text))


def for_checker(text: str, name: str) -> str:
    """`text` as it is if the checker can read it, and otherwise with the stand-in for the pupil's name."""
    return with_stand_in(text, name) if name and check(text).verdict == "unreadable" else text


def _whole(name: str) -> str:
    return rf"(?<![\w-]){re.escape(name)}(?![\w-])"
