"""The price in a clause that counts things, and the money that changes hands: "she buys 3 pens for $2 each"."""

from collections.abc import Callable

from mwpgen.checker.bookkeeping import effects, prices
from mwpgen.checker.facts.record import Entry, Rate, Value
from mwpgen.checker.facts.things import ONE, Thing, in_unit, over, times
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import is_money
from mwpgen.checker.statements.amounts import EACH_OR_ALL, AmountReader
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import VERBS
from mwpgen.equation import Expr

# What something comes to, in the given money.
Cost = Callable[[Thing], Expr]


def read_price(reader: AmountReader, entry: Entry) -> None:
    frame = reader.frame
    if entry.kind in ("buy", "sell") and entry.thing.is_money and "everything" in entry.flags:
        raise Unreadable("I cannot tell what is bought or sold here.")
    if frame.price and frame.price_per:
        _read_unit_price(reader, entry, frame.price, frame.price_per)
    elif frame.price:
        _read_total_price(reader, entry, frame.price)
    elif entry.kind in ("buy", "sell") or entry.verb in VERBS["ordering"]:
        _pay(reader, entry, lambda money: prices.cost_of(reader.facts, entry, money), None)


def _read_unit_price(reader: AmountReader, entry: Entry, price: Phrase, per: Phrase) -> None:
    """Read "for $2 each", or a speed: "at 5 miles per hour"."""
    frame, facts = reader.frame, reader.facts
    measure = reader.refs.thing(price)
    unit = reader.refs.thing(per) if per.head not in ("", "one") or per.unit else entry.thing
    size = reader.values.of(price, measure, "rate", unit)
    kind, agent = ("cost", None) if measure.is_money else (entry.kind, frame.agent)
    facts.rates.append(Rate(kind, frame.verb, unit, measure, size, reader.time, facts.sentence, agent))
    if not measure.is_money:
        return
    if not unit.overlaps(entry.thing):
        _pay(reader, entry, lambda money: prices.cost_of(facts, entry, money), measure)
        return
    facts.situation("equal-groups")
    _pay(reader, entry, lambda _: times(in_unit(entry.value(), entry.thing, unit), size()), measure)
    facts.priced = entry.thing


def _read_total_price(reader: AmountReader, entry: Entry, price: Phrase) -> None:
    """Read the "for $6" of "she buys 3 pens for $6"."""
    facts, money = reader.facts, reader.refs.thing(price)
    if not is_money(price):
        raise Unreadable("I cannot tell what this measure says about the amounts.")
    if entry.rate:
        raise Unreadable(EACH_OR_ALL)
    total = reader.values.of(price, money)
    size = Value(lambda: over(total(), entry.value()))
    rate = Rate("cost", reader.frame.verb, entry.thing, money, size, reader.time, facts.sentence)
    rate.count, rate.total = entry.value, total
    facts.rates.append(rate)
    _pay(reader, entry, lambda _: total(), money)
    facts.priced = entry.thing


def _pay(reader: AmountReader, entry: Entry, cost: Cost, money: Thing | None) -> None:
    """Add the payment that buying or selling implies. `money` is None if the clause names no price."""
    if entry.kind == "goal":
        return
    if entry.kind not in ("buy", "sell", "receive"):
        raise Unreadable(f'I cannot tell who pays whom when someone would "{entry.verb}" things for money.')
    facts, kind = reader.facts, "earn" if entry.kind == "sell" else "pay"
    payment = Entry(kind, kind, money or reader.refs.money(), Value(ONE), entry.time, facts.sentence, entry.agent)
    payment.value = Value(lambda: cost(payment.thing))
    payment.tags, payment.tense = (*entry.tags, entry.thing), entry.tense
    payment.flags = ({"implied"} if money else {"implied", "unpriced"}) | (entry.flags & {"earlier"})
    facts.entries.append(payment)
    effects.apply(facts, payment, None)
