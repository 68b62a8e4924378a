"""Noun forms, and what kind of thing a noun names."""

from collections import defaultdict
from functools import cache, lru_cache

from mwpgen.language.resources import load, words


@cache
def listed(name: str) -> frozenset[str]:
    """One of the lists in `nouns.toml`."""
    return frozenset(words(load("nouns")[name]))


@cache
def _plurals() -> dict[str, str]:
    return dict(pair.split("/") for pair in load("nouns")["irregular"].split())


@cache
def _singulars() -> dict[str, str]:
    return {many: one for one, many in _plurals().items()}


def is_invariant(noun: str) -> bool:
    """Whether the noun reads the same for one and for many, as "sheep" does."""
    return noun in listed("invariant") or (noun.endswith(("fish", "craft")) and noun != "craft")


@lru_cache(maxsize=8192)
def singular(noun: str) -> str:
    """The singular of one lower-case word. A word that is not a plural comes back unchanged."""
    if noun in _singulars():
        return _singulars()[noun]
    if noun.endswith("men") and noun not in listed("singular"):
        return noun[:-3] + "man"
    for ending in ("shelves", "knives", "leaves", "wolves", "children", "people"):
        if noun.endswith(ending):
            return noun[: -len(ending)] + _singulars()[ending]
    if not noun.endswith("s") or noun.endswith("ss") or noun in listed("singular") or is_invariant(noun):
        return noun
    if noun[:-1] in listed("adds_s"):
        return noun[:-1]
    if noun.endswith(("us", "sis")) or len(noun) < 3:
        return noun
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    stem = noun[:-2]
    if noun.endswith("es") and (stem in listed("singular") or stem.endswith(("ss", "x", "ch", "sh", "zz"))):
        return stem
    return stem if noun.endswith("uses") and not noun.endswith(("ouses", "auses", "fuses")) else noun[:-1]


def plural(noun: str) -> str:
    """The plural of a noun, or of a phrase that ends in one."""
    lead, space, word = noun.rpartition(" ")
    if word in _plurals():
        word = _plurals()[word]
    elif is_invariant(word.lower()) or word in listed("mass"):
        pass
    elif word.endswith("man") and word not in listed("adds_s"):
        word = word[:-3] + "men"
    elif word.endswith("shelf"):
        word = word[:-1] + "ves"
    elif word.endswith("y") and word[-2:-1] not in "aeiou":
        word = word[:-1] + "ies"
    elif word.endswith(("s", "x", "z", "ch", "sh")) and word not in listed("adds_s"):
        word += "es"
    else:
        word += "s"
    return lead + space + word


@cache
def _parents() -> dict[str, frozenset[str]]:
    parents: dict[str, set[str]] = defaultdict(set)
    for category, members in load("nouns")["categories"].items():
        for member in words(members):
            parents[member].add(category)
    return {member: frozenset(found) for member, found in parents.items()}


@lru_cache(maxsize=8192)
def categories(noun: str) -> frozenset[str]:
    """Every category that the noun is known to be in: a robin is a bird and an animal."""
    direct = _parents().get(noun, frozenset())
    return direct.union(*(categories(parent) for parent in direct))


def is_category(noun: str) -> bool:
    return noun in load("nouns")["categories"]


@cache
def _synonyms() -> dict[str, str]:
    return {other: group.split("/")[0] for group in load("nouns")["synonyms"].split() for other in group.split("/")}


def canonical(noun: str) -> str:
    """One word for a noun and its synonyms: "kid" and "child" give "child"."""
    return _synonyms().get(noun, noun)
