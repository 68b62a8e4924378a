"""How much of one thing there is for each of another, by the story's rates and containers."""

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts.containment import insides, sample_kind, stocks_any
from mwpgen.checker.facts.record import Entry, Facts, Rate, Value
from mwpgen.checker.facts.things import ONE, Entity, Thing, in_unit
from mwpgen.checker.facts.times import span_of
from mwpgen.checker.verdicts import Unreadable
from mwpgen.equation import Expr


def size_of(
    facts: Facts,
    per: Thing,
    thing: Thing,
    who: Entity | None = None,
    skip: Rate | None = None,
    time: float = ledger.END,
    verb: str = "",
) -> Expr | None:
    """How much of `thing` there is for each `per`, where the story gives that as a rate."""
    if (contents := _size_from_contents(facts, per, thing, time)) is not None:
        return contents
    rates = [rate for rate in facts.rates if rate is not skip and rate.per.overlaps(per) and thing.overlaps(rate.thing)]
    rates = _closest(rates, per, who, verb)
    if not rates:
        return _size_of_one(facts, per, thing)
    if len(rates) > 1 and not _are_parallel(rates):
        raise Unreadable(f"The story gives more than one number of {thing.words()} for each {per.words(False)}.")
    if any(not thing.covers(rate.thing) and rate.thing.head for rate in rates):
        return None
    sizes = (_per_unit(in_unit(rate.size(), rate.thing, thing), rate.per, per) for rate in rates)
    return facts.note(ledger.sum_of(sizes), thing, f"{thing.words()} for each {per.words(False)}", "plain")


def _size_from_contents(facts: Facts, per: Thing, thing: Thing, time: float) -> Expr | None:
    """The size given by "Each box holds 6 pens"."""
    stocks = [s for s in facts.stocks if s.each and s.each.overlaps(per) and stocks_any(facts, s, thing)]
    stocks = [stock for stock in stocks if stock.each == per] or stocks
    if len(stocks) > 1:
        raise Unreadable(f"I cannot tell which {per.words()} this is about.")
    if stocks and stocks[0].each:
        return _per_unit(ledger.balance(facts, stocks[0], thing, time, left=True), stocks[0].each, per)
    return None


def _closest(rates: list[Rate], per: Thing, who: Entity | None, verb: str) -> list[Rate]:
    """The rates that best fit what is asked. Someone else's rate holds only if it is a price."""
    rates = [rate for rate in rates if rate.per == per] or rates
    if verb:
        rates = [rate for rate in rates if rate.verb == verb] or rates
    if who is None:
        return rates
    own = [rate for rate in rates if rate.agent is None or who.includes(rate.agent) or rate.agent.includes(who)]
    return own or [rate for rate in rates if rate.kind in ("cost", "sell")]


def _are_parallel(rates: list[Rate]) -> bool:
    """Whether rates hold at once, and so add up: "3 in the morning and 4 at night, each day"."""
    if len({(rate.verb, rate.per, rate.sentence) for rate in rates}) > 1:
        return False
    return not any(rate.count or rate.kind == "cost" or is_dated(rate) for rate in rates)


def _size_of_one(facts: Facts, per: Thing, thing: Thing) -> Expr | None:
    """The size given by a sentence about one of them: "A box holds 6 pens"."""
    one = Entry("hold", "have", per, Value(ONE), ledger.END, 0)
    stocks = [stock for stock in insides(facts, one) if stocks_any(facts, stock, thing)]
    return ledger.balance(facts, stocks[0], thing) if len(stocks) == 1 and not per.unit else None


def _per_unit(size: Expr, per: Thing, wanted: Thing) -> Expr:
    """A size for each hour as a size for each minute."""
    return in_unit(size, wanted, per)


def links(facts: Facts) -> list[tuple[Thing, Thing]]:
    """Every (per, thing) for which the story gives a rate."""
    pairs = [(rate.per, rate.thing) for rate in facts.rates]
    for stock in facts.stocks:
        if per := sample_kind(facts, stock) or stock.each:
            pairs += [(per, move.entry.thing) for move in stock.moves]
    return list(dict.fromkeys(pairs))


def is_dated(rate: Rate) -> bool:
    """Whether the rate is tied to a day or a longer time: "on Mondays"."""
    return any(map(span_of, rate.tags))
