"""Questions about what some goods cost: "How much do 3 pens cost?", "How much do a hat and a scarf cost?"."""

from mwpgen.checker.bookkeeping import ledger, prices
from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import Thing, times
from mwpgen.checker.facts.times import is_earlier
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning import occasions
from mwpgen.checker.questions import needs
from mwpgen.checker.questions.question import Question
from mwpgen.checker.statements import comparisons
from mwpgen.checker.verdicts import Unreadable
from mwpgen.equation import Expr


def total(question: Question) -> Expr:
    facts, money, goods = question.facts, question.thing, question.clause.subject
    if goods is None:
        raise Unreadable("I cannot tell what the question is about.")
    if question.asked.direction:
        raise Unreadable("I cannot tell what this is compared with.")
    if "now" in question.clause.flags and any(is_earlier(tag) for rate in facts.rates for tag in rate.tags):
        raise Unreadable("I cannot tell whether the price is still the same.")
    if facts.given:
        costs = (times(count, prices.price_of(facts, thing, money)) for thing, count in facts.given)
        return ledger.sum_of(facts.note(cost, money) for cost in costs)
    if goods.pronoun == "they" and not facts.entries:
        return ledger.sum_of(prices.price_of(facts, rate.per, money) for rate in facts.rates if rate.kind == "cost")
    if goods.members:
        return ledger.sum_of(_cost_of(question, member) for member in goods.members)
    return _cost_of(question, goods)


def _cost_of(question: Question, goods: Phrase) -> Expr:
    facts, money = question.facts, question.thing
    if goods.pronoun == "it" and question.clause.adjuncts:
        return needs.demand(question)
    thing = comparisons.priced_thing(goods.of if goods.amount == "all" and goods.of else goods, question.refs)
    if _means_one(facts, goods, thing):
        return prices.price_of(facts, thing, money)
    if paid := [entry for entry in facts.entries if entry.kind == "pay" and occasions.has_tag(entry, thing)]:
        return ledger.deeds(facts, paid, money)
    return times(question.supply(thing), prices.price_of(facts, thing, money))


def _means_one(facts: Facts, goods: Phrase, thing: Thing) -> bool:
    """True of "the hat", and of a pronoun if the story counts no hats."""
    if goods.plural:
        return False
    return bool(goods.head) or not any(thing.overlaps(e.thing) and "article" not in e.flags for e in facts.entries)
