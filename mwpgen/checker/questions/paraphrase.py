"""Turning "What is her speed?" and the like into plain questions that begin with "how"."""

from dataclasses import replace
from itertools import pairwise

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.rewriting import is_time
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.questions import narrowing
from mwpgen.checker.questions.question import asked_in
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.question_words import ANY_ACTIVITY, PLAIN_MODIFIERS, TALLIES
from mwpgen.language.units import find_unit


def as_how_question(clause: Clause, facts: Facts) -> Clause:
    asked, subject = asked_in(clause), clause.subject
    if subject and subject.head == "speed":
        _require_plain(subject, "average", "constant")
        return _speed(clause, subject.owner or subject.of, facts)
    if asked.aspect == "fast":
        return _speed(clause, subject, facts)
    if subject and asked.aspect == "what":
        return _what_is(clause, subject, facts)
    if subject and subject.pronoun == "that" and clause.verb == "be":
        return _how_many_is_that(clause, facts)
    return clause


def _require_plain(subject: Phrase, *harmless: str) -> None:
    """Reject "her top speed" and "her average score"."""
    if not PLAIN_MODIFIERS.union(harmless).issuperset(subject.modifiers):
        raise Unreadable(f'I do not know how to work out "{subject.label}".')


def _speed(clause: Clause, who: Phrase | None, facts: Facts) -> Clause:
    """Read "How fast does she ride?" as "How many miles does she ride each hour?"."""
    speeds = [rate for rate in facts.rates if rate.thing.dimension == "length" and rate.per.dimension == "time"]
    if len(speeds) != 1:
        raise Unreadable("I cannot tell which speed is meant.")
    speed = speeds[0]
    narrowing.require_told((phrase for word, phrase in clause.phrases if word != "per"), facts)
    if clause.verb not in ("be", speed.verb) and not {clause.verb, speed.verb} & ANY_ACTIVITY:
        raise Unreadable(f'The story gives no speed for "{clause.verb}".')
    units = (find_unit(phrase.head) for word, phrase in clause.phrases if word == "in" and not phrase.amount)
    item = Phrase("ask", unit=next(filter(None, units), speed.thing.unit))
    per = clause.find("per") or Phrase("each", unit=speed.per.unit)
    facts.per = Thing(unit=per.unit or find_unit(per.head))
    return Clause(speed.verb, who, [item], [("per", per)], asked=item)


def _what_is(clause: Clause, subject: Phrase, facts: Facts) -> Clause:
    """Read "What is the temperature?" as "How warm is it?", and "What is her score?" as "How many points ...?"."""
    _require_plain(subject, *(facts.told & set(subject.modifiers) if subject.head == "temperature" else ()))
    narrowing.require_told((phrase for _, phrase in clause.phrases if not is_time(phrase)), facts)
    if subject.head == "temperature":
        item = Phrase("ask", aspect="warm")
        return clause.copy(subject=replace(subject, modifiers=()), objects=[item], asked=item)
    if subject.head in TALLIES and subject.owner:
        noun = TALLIES[subject.head]
        item = Phrase("ask", aspect="much", head=noun, label=noun, plural=True)
        verb = "score" if all(entry.verb == "score" for entry in facts.entries) else "have"
        return clause.copy(verb=verb, subject=subject.owner, objects=[item], asked=item)
    raise Unreadable(f'I do not know how to work out "{subject.label}".')


def _how_many_is_that(clause: Clause, facts: Facts) -> Clause:
    """Give "How many pears is that?" the story's one verb."""
    told = [entry for entry in facts.entries if "implied" not in entry.flags]
    may_add_groups = any(stock.each for stock in facts.stocks) and len({entry.agent for entry in told}) > 1
    is_passed_on = any(first.other and first.other is second.agent for first, second in pairwise(told))
    if len({entry.verb for entry in told}) != 1 or may_add_groups or is_passed_on:
        raise Unreadable('I cannot tell what "that" means.')
    return clause.copy(verb="exist" if told[-1].kind == "hold" else told[-1].verb, subject=None)
