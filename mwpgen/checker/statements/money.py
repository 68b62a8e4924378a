"""Statements about money, and among them those that say what something costs."""

from dataclasses import replace

from mwpgen.checker.bookkeeping import ledger, prices
from mwpgen.checker.facts.record import Entry, Facts, Rate, Value
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.each import each_of
from mwpgen.checker.meaning.frames import frame_of, is_money
from mwpgen.checker.meaning.references import References
from mwpgen.checker.statements import payments
from mwpgen.checker.statements.ambiguity import ONE_OR_ALL
from mwpgen.checker.statements.amounts import AmountReader
from mwpgen.checker.statements.comparisons import priced_thing
from mwpgen.checker.statements.counts import read_amount
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import MODIFIERS, NOUNS, VERBS
from mwpgen.checker.words.vocabulary import ADJUSTMENTS
from mwpgen.equation import Number

PRICE_NOUNS = NOUNS["price"]
BEFORE = MODIFIERS["old_price"]
AFTER = MODIFIERS["new_price"]


def read_money(clause: Clause, refs: References) -> bool:
    if payments.read_tender(clause, refs):
        return True
    subject = clause.subject
    if subject is None:
        return False
    if not clause.objects:
        return _read_offer(clause, subject, refs)
    item = clause.objects[-1]
    if not (is_money(item) or clause.verb == "cost" or item.head == "price"):
        return False
    if clause.verb == "take off" or (subject.head in ADJUSTMENTS and clause.verb not in VERBS["costing"]):
        raise Unreadable('I cannot tell how this changes the price. Write "It is $5 off" or "The tax is $5".')
    if clause.verb in VERBS["spending"]:
        return payments.read_spending(clause, subject, item, refs)
    if payments.read_cost_to_buyer(clause, subject, item, refs):
        return True
    return clause.verb in VERBS["costing"] and subject.head != "balance" and _read_price(clause, subject, refs)


def _read_offer(clause: Clause, subject: Phrase, refs: References) -> bool:
    """Read "a hat is on sale for $8" as "a hat costs $8"."""
    price = clause.find("for")
    if clause.verb != "be" or price is None or not is_money(price) or price.value is None:
        return False
    is_reduced = any(each.kind == "discount" for each in refs.facts.adjustments)
    others = [(word, phrase) for word, phrase in clause.phrases if phrase is not price]
    clause = clause.copy(flags=clause.flags | {"adjusted"}) if is_reduced and clause.find("on") else clause
    return _read_price(clause.copy(verb="cost", phrases=others, objects=[price]), subject, refs)


def _read_price(clause: Clause, subject: Phrase, refs: References) -> bool:
    """Read "a pen costs $2" or "the total is $9"."""
    facts, item = refs.facts, clause.objects[-1]
    if len(clause.objects) > 1:
        raise Unreadable("I cannot tell what has this price.")
    if item.amount == "same":
        return subject.amount == "each" or "each" in clause.flags
    _require_plain_price(clause, subject, item)
    if _is_final_price(clause, subject, facts):
        if subject.of or subject.head not in ("", *PRICE_NOUNS):
            facts.priced = refs.thing(subject.of or subject)
        payments.claim_total(item, refs)
    elif subject.head in PRICE_NOUNS and AFTER.intersection(subject.modifiers):
        raise Unreadable("I cannot tell what the price was before.")
    elif any(each.kind == "discount" for each in facts.adjustments) and not _is_old_price(clause, subject):
        raise Unreadable("I cannot tell whether this price is before or after the discount.")
    else:
        _read_price_of(_goods(clause, subject, facts), clause, subject, refs)
    return True


def _require_plain_price(clause: Clause, subject: Phrase, item: Phrase) -> None:
    """Reject "it costs $2 more" and "3 of them are $2"."""
    is_part = clause.verb == "be" and subject.amount == "number" and not subject.head
    if is_part or item.amount != "number" or item.value is None or item.direction:
        raise Unreadable("I cannot tell what this costs.")


def _is_final_price(clause: Clause, subject: Phrase, facts: Facts) -> bool:
    """As in "the total is $9" after a purchase, and "the sale price is $8" after a discount."""
    is_bill = subject.head in PRICE_NOUNS and not subject.of and (BEFORE | AFTER).isdisjoint(subject.modifiers)
    if is_bill and any(entry.kind == "pay" for entry in facts.entries):
        return True
    is_later = AFTER.intersection(subject.modifiers) or clause.flags & {"now", "adjusted"}
    return bool(facts.adjustments and is_later)


def _is_old_price(clause: Clause, subject: Phrase) -> bool:
    return bool(BEFORE.intersection(subject.modifiers) or clause.flags & {"start", "aside"} or clause.find("before"))


def _goods(clause: Clause, subject: Phrase, facts: Facts) -> Phrase:
    """What has the price: the hat, in "the price of the hat", or in "the price" after a sentence on the hat's."""
    if subject.head not in PRICE_NOUNS:
        return subject
    if subject.of:
        return subject.of
    refers_back = facts.priced and not clause.find("per") and subject.head != "bill"
    return Phrase(pronoun="it") if refers_back else subject


def _read_price_of(goods: Phrase, clause: Clause, subject: Phrase, refs: References) -> None:
    money = refs.thing(clause.objects[-1])
    is_for_many = goods.members or "total" in clause.flags or (goods.plural and "each" not in clause.flags)
    if is_for_many and not money.is_money:
        raise Unreadable("I cannot tell what this price is paid in.")
    if goods.members:
        _read_joint_price(goods, clause, money, refs)
    elif _is_several(goods) and not _says_each(clause):
        read_amount(frame_of(clause.copy(verb="cost", subject=goods), refs), refs)
    elif _is_for_all(goods, clause, refs.facts):
        _claim_cost_of_purchases(goods, clause, money, refs.facts)
    else:
        _read_price_of_one(goods, clause, subject, money, refs)


def _is_several(goods: Phrase) -> bool:
    return goods.amount == "number" and isinstance(goods.value, Number) and goods.value.value != 1


def _says_each(clause: Clause) -> bool:
    return "each" in clause.flags or clause.has_each_phrase


def _read_joint_price(goods: Phrase, clause: Clause, money: Thing, refs: References) -> None:
    """Read "a pen and a hat cost $5 each", or "$5 together"."""
    facts = refs.facts
    things = [priced_thing(member, refs) for member in goods.members]
    if not clause.flags & {"total", "each"} or any(member.amount == "number" for member in goods.members):
        raise Unreadable(ONE_OR_ALL)
    price = payments.register_price(facts, clause.objects[-1], money)
    if "each" in clause.flags:
        facts.rates += [Rate("cost", "cost", one, money, Value(price), facts.time, facts.sentence) for one in things]
    else:
        facts.claim(lambda: ledger.sum_of(prices.price_of(facts, thing, money) for thing in things), lambda: price)


def _unpriced_purchases(goods: Phrase, facts: Facts) -> list[Entry]:
    return [e for e in facts.entries if e.kind == "pay" and "unpriced" in e.flags and goods.head == e.tags[-1].head]


def _is_for_all(goods: Phrase, clause: Clause, facts: Facts) -> bool:
    """As in "the pens cost $6"."""
    if "total" in clause.flags:
        return True
    if not goods.plural or goods.head in NOUNS["pairs"] or _says_each(clause):
        return False
    return goods.is_definite or bool(_unpriced_purchases(goods, facts))


def _claim_cost_of_purchases(goods: Phrase, clause: Clause, money: Thing, facts: Facts) -> None:
    bought = _unpriced_purchases(goods, facts)
    if not bought:
        raise Unreadable(ONE_OR_ALL)
    total = payments.register_price(facts, clause.objects[-1], money)
    facts.claim(lambda: ledger.deeds(facts, bought, money), lambda: total)


def _read_price_of_one(goods: Phrase, clause: Clause, subject: Phrase, money: Thing, refs: References) -> None:
    """Read "a pen costs $2", "each costs $2" or "rice costs $2 per pound"."""
    per = next((p for _, p in clause.phrases if p.amount == "each" and (p.head or p.unit)), None)
    is_bare_each = per is None and goods.amount == "each" and not goods.head
    thing = _each_thing(goods, clause, refs) if is_bare_each else priced_thing(per or goods, refs)
    if _gives_more_than_price(goods, clause):
        read_amount(frame_of(clause.copy(verb="cost"), refs), refs)
        return
    is_by_measure = per and thing.dimension not in ("", "time")
    if is_by_measure and goods.head and subject.head not in PRICE_NOUNS:
        thing = Thing(goods.head, frozenset(goods.modifiers), thing.unit, label=goods.label)
    _add_price(thing, clause, money, refs)
    if not (per or goods.amount or goods.plural):
        refs.facts.rates[-1].flags.add("particular")  # "the bag" or "lunch", where a price list has "a bag"


def _each_thing(each: Phrase, clause: Clause, refs: References) -> Thing:
    reader = AmountReader(frame_of(clause, refs), refs)
    return each_of(replace(reader.frame, per=each), refs, reader.thing)[0]


def _gives_more_than_price(goods: Phrase, clause: Clause) -> bool:
    """As in "each of the 4 pens costs $2" and "it costs $2 to park"."""
    is_counted = goods.amount == "each" and goods.of is not None and goods.of.amount == "number"
    return is_counted or (bool(clause.adjuncts) and goods.pronoun == "it")


def _add_price(thing: Thing, clause: Clause, money: Thing, refs: References) -> None:
    facts = refs.facts
    facts.time += 1
    price = payments.register_price(facts, clause.objects[-1], money, thing)
    earlier = [rate for rate in facts.rates if (rate.kind, rate.per, rate.thing) == ("cost", thing, money)]
    if earlier and "now" in clause.flags and not facts.change:
        facts.change = "", earlier[0].size(), price, money
    before = clause.find("before")
    if before and before.head not in ("sale", *ADJUSTMENTS):
        raise Unreadable("I cannot tell when this price holds.")
    context = [phrase for _, phrase in clause.phrases if phrase.amount != "each" and phrase is not before]
    tags = tuple(refs.tag(phrase) for phrase in context if phrase.head)
    facts.rates.append(Rate("cost", "cost", thing, money, Value(price), facts.time, facts.sentence, tags=tags))
    facts.rates[-1].flags |= {"unadjusted"} if before else set()
    facts.setting += [Thing.named(phrase.head, phrase.modifiers) for phrase in context]
    facts.priced = thing
    if not refs.focus:
        refs.focus = [thing]
