"""Verb classes and verb forms."""

from collections import defaultdict
from functools import cache

from mwpgen.language.resources import load, words

VOWELS = "aeiou"
# Longer verbs double their last letter only when the last syllable is stressed.
STRESSED_LAST = frozenset({"begin", "admit", "refer", "propel", "patrol", "control", "equip", "program"})


@cache
def classes() -> dict[str, frozenset[str]]:
    """The classes of each verb, such as "dig up": {"gather"}."""
    found: dict[str, set[str]] = defaultdict(set)
    for section in load("verbs").values():
        for name, entries in section.items():
            if name != "irregular":
                for verb in words(entries):
                    found[verb].add(name)
    for verb in [verb for verb, kinds in found.items() if "travel" in kinds and verb not in ("cover", "go")]:
        for particle in ("away", "off", "out"):
            found[f"{verb} {particle}"].add("leave")
    return {verb: frozenset(kinds) for verb, kinds in found.items()}


@cache
def _irregular() -> dict[str, list[str]]:
    rows = load("verbs")["other"]["irregular"].replace("\n", ";").split(";")
    return {row.split()[0]: row.split()[1:] for row in rows}


def inflect(verb: str, form: str) -> str:
    """A verb, with any particle, in one form: base, third, past, participle or ing."""
    head, space, particle = verb.partition(" ")
    return _inflect(head, form) + space + particle


def _inflect(verb: str, form: str) -> str:
    consonant_y = verb.endswith("y") and verb[-2] not in VOWELS
    if form == "base":
        return verb
    if form == "third":
        if verb in ("be", "have"):
            return "is" if verb == "be" else "has"
        if consonant_y:
            return verb[:-1] + "ies"
        return verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")
    if form == "ing":
        if verb.endswith("ie"):
            return verb[:-2] + "ying"
        silent_e = verb.endswith("e") and verb != "be" and not verb.endswith(("ee", "oe", "ye"))
        return (verb[:-1] if silent_e else _doubled(verb)) + "ing"
    if verb in _irregular():
        return _irregular()[verb][form == "participle"]
    if consonant_y:
        return verb[:-1] + "ied"
    return verb + "d" if verb.endswith("e") else _doubled(verb) + "ed"


def _doubled(verb: str) -> str:
    spelling = verb.replace("qu", "q")
    short = sum(letter in VOWELS for letter in spelling) == 1 and "y" not in spelling[1:]
    closed = spelling[-1] not in VOWELS + "wxy" and spelling[-2] in VOWELS
    return verb + verb[-1] if closed and (short or verb in STRESSED_LAST) else verb


@cache
def forms() -> dict[str, dict[str, frozenset[str]]]:
    """For each written form of a verb's first word, its verbs and which of their forms it is."""
    found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for verb in sorted({verb.split()[0] for verb in classes()}):
        for form in ("base", "third", "past", "participle", "ing"):
            found[_inflect(verb, form)][verb].add(form)
        if verb in ("burn", "leap", "dive", "knit", "shine", "light"):
            found[verb + ("d" if verb.endswith("e") else "ted" if verb == "knit" else "ed")][verb] |= {
                "past",
                "participle",
            }
    found["got"]["get"].add("participle")
    found["travelled"]["travel"] |= {"past", "participle"}
    found["travelling"]["travel"].add("ing")
    return {word: {verb: frozenset(kinds) for verb, kinds in verbs.items()} for word, verbs in found.items()}


@cache
def forms_by_verb() -> dict[str, list[str]]:
    """Each verb's written forms: the reverse of `forms`."""
    found = defaultdict(list)
    for form, verbs in forms().items():
        for verb in verbs:
            found[verb].append(form)
    return dict(found)
