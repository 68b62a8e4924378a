"""Putting into a frame what has no amount of its own: times, places, other people and purposes."""

from mwpgen.checker.facts.things import Thing
from mwpgen.checker.facts.times import is_time_noun
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.roles import Frame, is_people
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.vocabulary import word_list

PLACE_WORDS = word_list("place_prepositions")
SOURCE_WORDS = word_list("source_prepositions")
OUTDOING = word_list("outdoing_verbs")


def take_circumstance(frame: Frame, word: str, phrase: Phrase, refs: References) -> None:
    """Tag the frame with "on Monday" or "from Bo", and give a person or a place its role."""
    for member in phrase.members or (phrase,):
        if member.of and member.of.is_counted and member.of.amount not in ("one", "rest", "all"):
            raise Unreadable(f'I cannot tell what the number after "{member.label} of" counts.')
    if word == "among" and frame.kind == "hold" and phrase.pronoun:
        raise Unreadable("I cannot tell whether this amount is part of the one before.")
    if (word, phrase.pronoun) == ("to", "her") and frame.kind in ("put", "share"):
        raise Unreadable('I cannot tell whether "her" says who gets these, or whose they are.')
    if _points_back(frame, phrase):
        return
    if phrase.members and frame.kind != "give":
        frame.tags += [refs.tag(member) for member in phrase.members]
        frame.flags.add("spans")
        return
    tag = Thing() if phrase.members else refs.tag(phrase)
    if word in ("before", "after"):
        tag = Thing(tag.head, tag.modifiers | {word}, label=f"{word} {tag.label}")
    frame.tags.append(tag)
    if not is_time_noun(tag.head) and word not in ("before", "after", "during", "about"):
        _take_entity(frame, word, phrase, refs)


def _points_back(frame: Frame, phrase: Phrase) -> bool:
    """Whether a pronoun says nothing new: "has 3 pens in it", "2 more join them"."""
    if phrase.pronoun == "it":
        return frame.kind == "hold" or bool(frame.per or frame.contents)
    return phrase.pronoun == "them" and frame.kind in ("arrive", "hold")


def _take_entity(frame: Frame, word: str, phrase: Phrase, refs: References) -> None:
    if word == "by" and "passive" in frame.flags:
        frame.agent = refs.entity(phrase)
    elif _is_recipient(frame, word):
        frame.other = refs.entity(phrase, frame.agent)
    elif word in SOURCE_WORDS and not frame.source:
        frame.source = refs.entity(phrase, frame.agent)
    elif _is_place(frame, word) and not frame.place:
        frame.place = refs.entity(phrase, frame.agent)
        frame.flags |= {"located"} if word in ("at", "in") else {"upon"} if word == "on" else set()
        frame.flags |= {"new place"} if phrase.amount == "one" else set()
        frame.flags |= {"elsewhere"} if word in ("into", "onto") and frame.kind == "hold" else set()
    elif _is_destination(frame, word, phrase):
        frame.flags |= set() if (frame.kind, frame.verb) == ("hold", "have") else {"elsewhere"}
    elif _is_beneficiary(frame, word, phrase):
        frame.flags.add("for someone")
        is_known = word == "to" or phrase.pronoun or phrase.is_name
        frame.other = refs.entity(phrase, frame.agent) if is_known else None


def _is_recipient(frame: Frame, word: str) -> bool:
    return (word == "to" and frame.kind in ("give", "sell", "pay", "lose")) or (word, frame.kind) == ("with", "share")


def _is_place(frame: Frame, word: str) -> bool:
    return word in PLACE_WORDS or (word == "to" and frame.kind in ("put", "arrive"))


def _is_destination(frame: Frame, word: str, phrase: Phrase) -> bool:
    """As in "takes 3 pens to school"."""
    carries = word == "to" and frame.kind in ("hold", "take", "gather", "receive")
    return carries and not (phrase.unit or phrase.is_name or phrase.pronoun)


def _is_beneficiary(frame: Frame, word: str, phrase: Phrase) -> bool:
    """As in "buys Bo 3 pens" and "buys 3 pens for her sister"."""
    if word not in ("to", "for") or frame.kind not in ("buy", "make", "gather", "receive"):
        return False
    if phrase.is_name or is_people(phrase):
        return True
    return bool(phrase.pronoun) if word == "to" else phrase.pronoun in ("him", "her")


def take_adjunct(frame: Frame, adjunct: Clause, refs: References) -> None:
    """A purpose or an activity tells entries apart, and may say "each": "to wash each car"."""
    is_unclear_here = adjunct.verb in OUTDOING if frame.clause.asked else adjunct.link == "before"
    if is_unclear_here or adjunct.flags & {"not", "each", "off", "start"}:
        raise _unclear(adjunct)
    heads = [_take_adjunct_object(frame, adjunct, phrase, refs) for phrase in adjunct.objects]
    heads += [_take_adjunct_phrase(frame, word, phrase, refs) for word, phrase in adjunct.phrases]
    for inner in adjunct.adjuncts:
        take_adjunct(frame, inner, refs)
    frame.flags |= adjunct.flags & {"equal"}
    frame.tags.append(Thing(f"{adjunct.verb}ing", frozenset(filter(None, heads)), label=adjunct.verb))


def _take_adjunct_object(frame: Frame, adjunct: Clause, phrase: Phrase, refs: References) -> str:
    """Take the "cars" of "to wash cars". Returns the noun, if it belongs in the adjunct's tag."""
    if phrase.amount == "each" or _is_sample(frame, adjunct, phrase):
        _take_as_each(frame, phrase, "purpose", refs)
        return ""
    if phrase.amount == "number":
        if _is_bare_singular(frame.item):
            raise _unclear(adjunct)
        frame.groups.append(("for", phrase))
        return ""
    if phrase.amount in ("some", "times", "same") and adjunct.link != "to":
        raise _unclear(adjunct)
    frame.flags |= {"rest"} if phrase.amount == "rest" else set()
    refs.mentions.append(Thing(phrase.head))
    return phrase.head or (phrase.of.head if phrase.of else "")


def _is_bare_singular(item: Phrase | None) -> bool:
    """Such an object may be a verb that the lexicon lacks: "has *failed* to find 8"."""
    return item is not None and item.is_undetermined and not (item.plural or item.pronoun or item.unit)


def _take_adjunct_phrase(frame: Frame, word: str, phrase: Phrase, refs: References) -> str:
    """Take the "on Monday" of "to wash cars on Monday". Returns the noun, if it belongs in the adjunct's tag."""
    if phrase.amount == "each":
        _take_as_each(frame, phrase, word, refs)
    elif phrase.amount == "number":
        frame.groups.append((word, phrase))
    elif word in ("on", "during", "in") and is_time_noun(phrase.head):
        frame.tags.append(refs.tag(phrase))
    else:
        return phrase.head
    return ""


def _is_sample(frame: Frame, adjunct: Clause, phrase: Phrase) -> bool:
    """Whether one thing stands for each: "it takes 3 eggs to make *a cake*"."""
    states_demand = frame.kind in ("need", "cost") and frame.verb != "need" and not frame.clause.asked
    return states_demand and adjunct.link == "to" and phrase.amount in ("one", "number") and phrase.is_single


def _take_as_each(frame: Frame, phrase: Phrase, role: str, refs: References) -> None:
    if phrase.value:
        refs.facts.labels.add(phrase.position)
    frame.add_each(phrase.noun("each", unit=phrase.unit, of=phrase.of), role)


def _unclear(adjunct: Clause) -> Unreadable:
    return Unreadable(f'I cannot tell what "{adjunct.verb}" does to the amounts here.')
