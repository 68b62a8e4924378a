"""Questions that compare: "How many more pears does Ana have than Bo?", "How many times as long is it?"."""

from dataclasses import replace

from mwpgen.checker.bookkeeping import group_sizes
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.meaning import measures
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.questions import needs
from mwpgen.checker.questions.question import Answer, Question
from mwpgen.checker.statements import comparisons
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.question_words import STAYING_VERBS
from mwpgen.equation import Expr


def is_asked(question: Question) -> bool:
    """Whether the question compares, as "How much taller is Bo?" does even without "than"."""
    clause, asked = question.clause, question.asked
    if clause.than or asked.aspect == "times":
        return True
    if not asked.direction:
        return False
    if clause.verb == "be" and asked is not clause.subject:
        return True
    if asked.direction in ("more", "fewer") and _has_just_two_rivals(question):
        return True
    if asked.direction == "fewer":
        raise Unreadable("I cannot tell what this is compared with.")
    return asked.aspect not in ("", "much") and not needs.asks_for_more(question)


def _has_just_two_rivals(question: Question) -> bool:
    """As in "Ana scores 9. Bo scores 4. How many more does Ana score?", which can only compare the two."""
    entries, clause = question.facts.entries, question.clause
    if len(entries) != 2 or clause.intent or clause.modal or clause.adjuncts or question.frame.kind == "need":
        return False
    if clause.flags & {"now", "then", "later"} or len({clause.tense, *(entry.tense for entry in entries)}) > 1:
        return False
    agents = [entry.agent for entry in entries]
    are_plain = all(entry.verb == clause.verb and not entry.flags & {"more", "vague", "total"} for entry in entries)
    are_apart = all(agent and not agent.members for agent in agents) and agents[0] is not agents[1]
    return are_plain and are_apart and entries[0].thing == entries[1].thing and question.frame.agent in agents


def read(question: Question) -> Answer:
    facts, asked, thing = question.facts, question.asked, question.thing
    first, second = _sides(question)
    if asked.aspect == "times":
        facts.situation("times-compare")
        return lambda: _amount(question, first) / _amount(question, second), Thing(
            label=f"times as {_degree(question)}"
        )
    if asked.direction in ("", "other"):
        raise Unreadable("I cannot follow this comparison.")
    big, small = (first, second) if asked.direction == "more" else (second, first)
    facts.situation("compare")
    return lambda: facts.note(_amount(question, big) - _amount(question, small), thing, rule="gap"), thing


def _degree(question: Question) -> str:
    """The "long" of "How many times as long?". Money and measures are "much", and things "many"."""
    asked = question.asked
    if asked.modifiers and not asked.head:
        return asked.modifiers[0]
    return "much" if question.thing.unit and not asked.unit else "many"


def _sides(question: Question) -> tuple[Description, Description]:
    clause, first = question.clause, question.wanted
    if clause.intent or question.frame.kind == "need":
        raise Unreadable("I cannot follow this comparison.")
    if clause.verb in STAYING_VERBS:
        first = replace(first, flags=first.flags | {"left"})
    second = comparisons.other_side(first, clause.than, question.frame, question.refs)
    if any(comparisons.is_time_unclear(question.facts, side, clause.tense) for side in (first, second)):
        raise Unreadable("I cannot tell whether the question is about the start or the end.")
    comparisons.require_same_measure(question.facts, question.asked, first, second)
    return first, second


def _amount(question: Question, side: Description) -> Expr:
    """One side's amount, or its rate if the question says "each day"."""
    if question.frame.per is None:
        return measures.measure(question.facts, side)
    per = question.refs.thing(question.frame.per)
    size = group_sizes.size_of(question.facts, per, side.thing, side.agent, verb=side.verb)
    if size is None or side.priced:
        raise Flawed(f"The story does not say how many {side.thing.words()} there are for each {per.words(False)}.")
    return size
