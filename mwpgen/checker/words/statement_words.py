"""The word lists of `statements.toml`."""

from mwpgen.language.resources import load, words

_DATA = load("statements")


def _lists(table: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(words(text)) for name, text in _DATA[table].items()}


VERBS = _lists("verbs")
MODALS = _lists("modals")
NOUNS = _lists("nouns")
MODIFIERS = _lists("modifiers")
PRONOUNS = _lists("pronouns")
PREPOSITIONS = _lists("prepositions")
REVERSED_AT = _lists("reversed_at")
DIMENSION_OF: dict[str, str] = _DATA["dimensions"]
SAME_ASPECT: dict[str, str] = _DATA["same_aspect"]
SIDE_OF = {word: side for side, entries in load("statements")["sides"].items() for word in words(entries)}
