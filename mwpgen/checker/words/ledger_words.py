"""The word lists of `ledger.toml`."""

from functools import cache

from mwpgen.language.resources import load, words

_DATA = load("ledger")

GENERAL_VERBS = {verb: frozenset(words(kinds)) for verb, kinds in _DATA["general_verbs"].items()}
WEEKDAYS = words(_DATA["lists"]["weekdays"])
PLACE_RANKS = {noun: rank for rank, nouns in enumerate(_DATA["places"]["ranks"], 1) for noun in words(nouns)}
OBJECT_FORMS: dict[str, str] = _DATA["object_forms"]
PREPOSITION_FOR = {noun: word for word, nouns in _DATA["prepositions"].items() for noun in words(nouns)}


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(words(_DATA["lists"][name]))
