"""A first look at the question, since what it asks decides how the statements before it are read.

These are all the strings that `facts.asks` can hold.

Set here, before any statement is read:
    start         it is about the time before the events: "at first", "before she ate any"
    left          it says "left"
    still         it says "still"
    over          it says "left over", and so may want a remainder
    stayers       it is about those who stay, remain, are left or are still there
    rest          it is about "the rest" (also set from its frame, and briefly while a statement's "the rest" is read)
    more          it says "how many more" with no "than"
    than          it compares two amounts
    change        it has the word "change", so a payment may be money handed over
    fraction      it wants a part of one whole: "what fraction", "how much of the pie"
    factual       it is about what really happens, and not what can, must or is meant to
    supposes      it says "would ... then", so a wish counts as done
    capacity      it is about what can be, or what fits
    scales        it has an amount or an "each" of its own, or asks for a time or a speed
    whole         it wants whole groups: "full boxes", "at least", "the greatest number"
    up            a number of groups is rounded up: "How many vans do they need?"
    down          a number of groups is rounded down: "How many bags can she fill?"

Set while the statements are read:
    even          the story says that the shares are equal
    earlier trip  someone went somewhere, and the story did not say how far

Set while the question is read and answered:
    stock         the answer is what someone has or a place holds
    deeds         the answer is the sum of what someone did
    names goods   it says what is bought or priced, so other prices may be idle
    given used    the amounts inside the question have been taken into account
    as fraction   the answer is written as a fraction
"""

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.questions.question import asked_in
from mwpgen.checker.words.question_words import (
    ABLE_MODALS,
    CAPACITY_VERBS,
    NEEDING_VERBS,
    OBLIGED_INTENTS,
    STAYING_VERBS,
    TIMELESS_VERBS,
    WHOLE_WORDS,
)


def foresee(question: Clause, facts: Facts) -> None:
    asked, words = asked_in(question), _words(question)
    signs = {
        "start": "start" in question.flags or _looks_back(question),
        "left": "left" in question.flags,
        "still": "still" in question.flags,
        "over": "over" in question.flags,
        "stayers": _is_about_stayers(question),
        "rest": any(phrase.amount == "rest" for phrase in question.within()),
        "more": asked.direction == "more" and not question.than,
        "than": question.than is not None,
        "change": "change" in words,
        "fraction": _wants_fraction(asked),
        "factual": _is_factual(question),
        "supposes": question.modal == "would" and "then" in question.flags,
        "capacity": question.modal in ABLE_MODALS or question.verb in CAPACITY_VERBS,
        "scales": _scales(question, asked),
        "whole": _wants_whole_groups(question),
        "up": _rounds_up(question),
        "down": _rounds_down(question),
    }
    facts.asks |= {sign for sign, is_shown in signs.items() if is_shown}
    facts.mentioned = {phrase.head for phrase in question.within() if phrase.head}


def _words(question: Clause) -> set[str]:
    return {word for phrase in question.within() for word in (phrase.head, *phrase.modifiers)}


def _looks_back(question: Clause) -> bool:
    links = [word for word, _ in question.phrases] + [adjunct.link for adjunct in question.adjuncts]
    return "before" in links and question.tense == "past"


def _is_about_stayers(question: Clause) -> bool:
    verbs = {question.verb, question.than.verb if question.than else ""}
    return bool(verbs & STAYING_VERBS or question.flags & {"left", "still"})


def _wants_fraction(asked: Phrase) -> bool:
    if asked.aspect == "much" and not asked.head:
        return asked.of is not None and not asked.of.plural
    return asked.aspect == "fraction"


def _is_factual(question: Clause) -> bool:
    if question.modal or question.intent or "not" in question.flags:
        return False
    return not question.classes & {"need", "hold"} and question.verb not in TIMELESS_VERBS


def _scales(question: Clause, asked: Phrase) -> bool:
    if any(phrase.amount in ("number", "each") for phrase in question.within()):
        return True
    if asked.aspect in ("long", "fast") or "speed" in _words(question):
        return True
    return asked.unit is not None and asked.unit.dimension == "time"


def _wants_whole_groups(question: Clause) -> bool:
    return bool(_words(question) & WHOLE_WORDS or question.flags & {"completely", "least", "greatest"})


def _rounds_up(question: Clause) -> bool:
    needs = question.verb in NEEDING_VERBS or question.intent in OBLIGED_INTENTS
    return "least" in question.flags or (needs and "greatest" not in question.flags)


def _rounds_down(question: Clause) -> bool:
    if _rounds_up(question):
        return False
    return _wants_whole_groups(question) or question.modal in ABLE_MODALS or "over" in question.flags
