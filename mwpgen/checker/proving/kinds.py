"""Refusing a story whose kinds of things may overlap, so that some would be counted twice or wrongly."""

from itertools import combinations

from mwpgen.checker.facts.record import Entry, Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import MODIFIERS, NOUNS
from mwpgen.checker.words.vocabulary import DESCRIPTIVE
from mwpgen.language import nouns


def require_kinds_apart(facts: Facts) -> None:
    """Reject "paper bats" in one sentence and "black bats" in another, which may or may not be the same bats."""
    for first, second in combinations(facts.entries, 2):
        one, other = first.thing, second.thing
        if one != other and (may_be_the_same(facts, one, other) or _may_be_miscounted(facts, first, second)):
            raise Unreadable(f"I cannot tell whether these are {one.words()} too.", second.sentence)


def may_be_the_same(facts: Facts, one: Thing, other: Thing) -> bool:
    """Whether one names a kind of the noun, the other only describes it, and the story does not set them apart."""
    if one.head != other.head or not (one.modifiers and other.modifiers) or one.overlaps(other):
        return False
    own_words = (one.modifiers - other.modifiers, other.modifiers - one.modifiers)
    return sum(map(DESCRIPTIVE.isdisjoint, own_words)) == 1 and not _are_contrasted(facts, one, other)


def _are_contrasted(facts: Facts, one: Thing, other: Thing) -> bool:
    """Whether the story lists the two kinds side by side, or compares them."""
    places = [{(entry.sentence, entry.kind) for entry in facts.entries if entry.thing == kind} for kind in (one, other)]
    return bool(places[0] & places[1]) or "than" in facts.asks or bool(facts.compared)


def _may_be_miscounted(facts: Facts, first: Entry, second: Entry) -> bool:
    """Whether the question adds "toy dogs" to dogs, or "girls" to the students who may include them."""
    one, other, asked = first.thing, second.thing, facts.asked
    if asked is None or not (asked.covers(one) and asked.covers(other)):
        return False
    is_likeness = [bool(thing.modifiers & MODIFIERS["likeness"]) for thing in (one, other)]
    if is_likeness[0] != is_likeness[1] and "animal" in nouns.categories(one.head):
        return is_likeness[1] or one.head != other.head
    heads = {one.head, other.head}
    is_listed_with_own_sort = "listed" in second.flags and first.sentence == second.sentence and one.covers(other)
    if is_listed_with_own_sort and len(heads) == 2 and one.head:
        return True
    are_mixed = len(heads & NOUNS["sexes"]) == 1 and asked.head not in heads and not heads & NOUNS["ages"]
    return are_mixed and first.kind == second.kind == "hold" and not _are_contrasted(facts, one, other)
