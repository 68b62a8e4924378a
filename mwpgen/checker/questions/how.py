"""Deciding which kind a question that begins with "how" is of, and handing it to that kind's module."""

from dataclasses import replace
from functools import partial

from mwpgen.checker.bookkeeping import group_sizes, ledger
from mwpgen.checker.facts.record import GAINS, LOSSES, Later
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.syntax import Clause
from mwpgen.checker.meaning import measures
from mwpgen.checker.meaning.references import References
from mwpgen.checker.questions import (
    comparing,
    costs,
    deeds,
    grouping,
    narrowing,
    needs,
    predicates,
    scene,
    shares,
    stocks,
)
from mwpgen.checker.questions.question import Answer, Question, take_apart
from mwpgen.checker.verdicts import Unreadable
from mwpgen.equation import Expr


def read(clause: Clause, refs: References) -> Answer:
    question = take_apart(clause, refs)
    frame = question.frame
    if not frame.kind:
        raise Unreadable(f'I cannot tell what "{clause.verb}" asks for.')
    scene.require_known_agent(question)
    predicates.require_told(question)
    refs.facts.whose, refs.facts.where = frame.agent, frame.place
    if question.asked.members:
        return _sum_of_kinds(question)
    if comparing.is_asked(question):
        return comparing.read(question)
    if _goes_beyond_events(question):
        scene.require_nothing_new(question)
        subject = clause.subject
        narrowing.require_none_left_out(clause, refs.facts, subject if subject and subject.plural else None)
    elif frame.kind == "cost":
        narrowing.require_none_left_out(clause, refs.facts)
    return _by_rate_or_price(question) or _by_goal(question) or _by_events(question), question.thing


def _sum_of_kinds(question: Question) -> Answer:
    """Answer "How many pears and plums does she have?"."""
    kinds = [question.refs.thing(member) for member in question.asked.members]

    def total() -> Expr:
        return ledger.sum_of(measures.measure(question.facts, replace(question.wanted, thing=kind)) for kind in kinds)

    return total, Thing(label=" and ".join(kind.words() for kind in kinds))


def _goes_beyond_events(question: Question) -> bool:
    """Whether the answer comes from a rate or a goal, which nothing ties to a person, place or time."""
    frame, clause = question.frame, question.clause
    if frame.per or grouping.is_asked(question):
        return True
    if "over" in clause.flags or needs.follows_from_rate(question):
        return True
    return frame.kind == "need" or bool(clause.intent) or question.says_can


def _by_rate_or_price(question: Question) -> Later | None:
    """A share, a cost, a remainder or a number of groups."""
    frame = question.frame
    if frame.per:
        return partial(shares.for_each, question)
    if frame.kind in ("cost", "buy"):
        question.facts.asks.add("names goods")
    if frame.kind == "cost":
        return partial(costs.total, question)
    if "over" in question.clause.flags and (rate := shares.dealing(question)):
        return partial(shares.left_over, question, rate)
    if not grouping.is_asked(question):
        return None
    if question.asked.direction and not (question.says_must or question.says_can):
        raise Unreadable("I cannot tell what this is compared with.")
    return grouping.read(question)


def _by_goal(question: Question) -> Later | None:
    """What has to be done, got or used, or what there is room for."""
    if _aims_at_stock(question):
        return deeds.read(question)
    if needs.asks_for_more(question):
        return partial(needs.shortfall, question)
    if question.says_must or needs.follows_from_rate(question) or _asks_what_fits(question):
        return partial(needs.demand, question)
    return None


def _aims_at_stock(question: Question) -> bool:
    """True of "How many does she need to sell so that she will have 5?"."""
    facts = question.facts
    if not question.clause.intent or question.wanted.kind not in (*GAINS, *LOSSES):
        return False
    return any(e.kind == "hold" and e.tense == "future" and e.sentence == facts.sentence for e in facts.entries)


def _asks_what_fits(question: Question) -> bool:
    """True of "How many people can ride?", in a story with one rate."""
    if question.wanted.kind != "hold" and question.frame.verb != "ride":
        return False
    return question.says_can and len(group_sizes.links(question.facts)) == 1 and not question.asked.direction


def _by_events(question: Question) -> Later:
    """What someone has, or did."""
    clause = question.clause
    if "average" in clause.flags and not question.facts.given:
        raise Unreadable("I do not work out averages.")
    if (question.says_can and not question.facts.given) or clause.intent == "want":
        raise Unreadable(f'I cannot tell what limits how many one "{clause.modal or clause.intent}" {clause.verb}.')
    return stocks.read(question) if question.wanted.kind == "hold" else deeds.read(question)
