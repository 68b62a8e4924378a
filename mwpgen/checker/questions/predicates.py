"""Guards against a question whose verb says more of the things than the story did: "How many pens shine?"."""

from mwpgen.checker.facts.record import Entry
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.meaning.occasions import has_tag
from mwpgen.checker.questions import narrowing
from mwpgen.checker.questions.question import Question
from mwpgen.checker.questions.shares import DEALING
from mwpgen.checker.verdicts import Flawed
from mwpgen.checker.words.question_words import (
    CAPACITY_VERBS,
    CONTAINING_VERBS,
    HAVING_VERBS,
    POSTURES,
    SEATED_VERBS,
    STAYING_VERBS,
    WHEREABOUTS,
)


def require_told(question: Question) -> None:
    """A stock is counted whatever the verb, so the story must have said as much of all that is in it."""
    clause = question.clause
    for word in sorted(clause.flags & WHEREABOUTS):
        if not all(word in entry.flags for entry in question.entries() if entry.kind == question.frame.kind):
            raise narrowing.cannot_place(word)
    if question.frame.kind != "hold":
        return
    for adjunct in clause.adjuncts:
        narrows = adjunct.link in ("ing", "ed") or (adjunct.link == "to" and adjunct.classes == {"do"})
        if narrows and adjunct.verb not in question.facts.verbs:
            raise narrowing.cannot_place(adjunct.verb)
    if not (_only_asks_how_many(question) or _is_said_of_all(question, _states(question))):
        raise Flawed(f'The story does not say how many {question.thing.words()} "{clause.verb}" applies to.')


def _states(question: Question) -> list[Entry]:
    """The statements of how many of the things there are."""
    asked = [question.refs.thing(member) for member in question.asked.members] or [question.thing]
    if (than := question.clause.than) and question.asked is question.clause.subject:
        asked += [Thing(phrase.head) for phrase in than.objects if phrase.head]
    states = (entry for entry in question.facts.entries if entry.kind == "hold")
    return [entry for entry in states if any(thing.overlaps(entry.thing) for thing in asked)]


def _only_asks_how_many(question: Question) -> bool:
    """True of "does she have", "does the jar contain", "can sit in 3 vans", and "stand in each row" once arranged."""
    verb, who = question.clause.verb, question.frame.agent
    if verb in HAVING_VERBS | STAYING_VERBS or (verb in SEATED_VERBS and question.says_can):
        return True
    is_share = question.frame.per and any(rate.kind in DEALING for rate in question.facts.rates)
    if is_share and verb in POSTURES | question.facts.verbs:
        return True
    if verb in CAPACITY_VERBS and question.facts.verbs & CAPACITY_VERBS:
        return True
    is_someone = who and (who.is_person or who.pronoun in ("he", "she"))
    return verb in CONTAINING_VERBS and not is_someone


def _is_said_of_all(question: Question, states: list[Entry]) -> bool:
    """As after "8 ducks swim" and "there are 8 ducks swimming". "Still swimming" takes it for granted."""
    verb, facts = question.clause.verb, question.facts
    if "still" in question.clause.flags and states and all(entry.verb in HAVING_VERBS for entry in states):
        return True
    if states:
        return all(_says(entry, verb) for entry in states)
    entries = (*facts.entries, *(move.entry for stock in facts.stocks for move in stock.moves))
    return any(_says(entry, verb) for entry in entries) or any(rate.verb == verb for rate in facts.rates)


def _says(entry: Entry, verb: str) -> bool:
    return entry.verb == verb or f"{verb}ing" in entry.flags or has_tag(entry, Thing(f"{verb}ing"))
