"""Sums and prices that may be part of a bill or of someone's pay, and so cannot be left out of it."""

from mwpgen.checker.facts.record import Entry, Facts, Rate
from mwpgen.checker.facts.things import Entity
from mwpgen.checker.facts.times import is_when
from mwpgen.checker.verdicts import Quantity
from mwpgen.checker.words.ledger_words import listed
from mwpgen.checker.words.question_words import EXTRAS, FEES, REFUNDING_VERBS
from mwpgen.checker.words.vocabulary import ADJUSTMENTS
from mwpgen.language import nouns


def may_change_total(facts: Facts, quantity: Quantity) -> bool:
    """As "her mom pays $5 of it" may change what is paid, and "he gets $5 in tips" what is earned."""
    sums = [e for e in facts.entries if e.thing.is_money and facts.times[quantity.at] in (e.time, e.told)]
    sums = [entry for entry in sums if "unpriced" not in entry.flags]
    if "paid" in facts.asks:
        return any(_may_change_bill(facts, entry) for entry in sums)
    is_pay = "earned" in facts.asks and facts.asked is not None and facts.asked.is_money
    return is_pay and any(_may_be_earned(facts, entry) for entry in sums)


def _may_be_earned(facts: Facts, entry: Entry) -> bool:
    """Whether the sum may come to the earner for goods or work. A plain gift does not."""
    whose = facts.whose
    if whose is None or entry.agent is None:
        return entry.kind != "hold"
    if whose.includes(entry.agent):
        return entry.kind in ("receive", "gather") and entry.verb != "save" and not all(map(is_when, entry.tags))
    return entry.kind == "pay" or (entry.kind == "give" and len(entry.tags) > 1)


def _may_change_bill(facts: Facts, entry: Entry) -> bool:
    if any(noun.head in (*ADJUSTMENTS, *FEES, *EXTRAS) for noun in (entry.agent, *entry.tags) if noun):
        return True
    if not _is_someone(entry.agent) or entry.flags & {"partitive", "passive"} or entry.verb in REFUNDING_VERBS:
        return True
    if entry.verb == "save":
        return any(other.kind == "pay" and other.time < entry.time for other in facts.entries)
    if entry.kind in ("give", "put", "share", "take"):
        return facts.whose is None or facts.whose.includes(entry.agent)
    return False


def _is_someone(agent: Entity | None) -> bool:
    if agent is None or agent.head in nouns.listed("collective"):
        return False
    return agent.is_person or bool(agent.pronoun or agent.members)


def may_be_charged(facts: Facts, price: Rate, used: list[Rate]) -> bool:
    """Whether the price may be paid as well as the `used` ones, though no purchase is told."""
    goods = price.per
    if "than" in facts.asks or not used:
        return False
    if goods.dimension == "time":
        return any(entry.thing.dimension == "time" for entry in facts.entries)
    is_for_outing = goods.head == "person" or any(r.per.head == "person" or r.per.dimension == "time" for r in used)
    if is_for_outing or "rest" in facts.asks or _has_open_payment(facts):
        return True
    if "paid" in facts.asks and any(e.kind in ("put", "gather") and goods.overlaps(e.thing) for e in facts.entries):
        return True
    if "particular" in price.flags and any(rate.per.dimension == "length" for rate in used):
        return True
    if "names goods" in facts.asks and "capacity" not in facts.asks:
        return False
    if "particular" in price.flags and any(e.kind == "pay" and e.time < price.time for e in facts.entries):
        return True
    is_way_in = goods.head in listed("admissions") and all(rate.per.head != goods.head for rate in used)
    return is_way_in or goods.head in EXTRAS


def _has_open_payment(facts: Facts) -> bool:
    """As in "Ana spends $26", which does not say on what."""
    return any(e.kind == "pay" and "implied" not in e.flags and not (e.tags or e.rate) for e in facts.entries)
