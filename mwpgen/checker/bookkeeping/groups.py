"""Equal groups and rates: how many groups there are, how big each is, and converting by a rate."""

from collections.abc import Iterator
from dataclasses import dataclass

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.bookkeeping.supplies import shortfall, supply
from mwpgen.checker.facts.containment import insides, sample_kind, stocks_any
from mwpgen.checker.facts.record import Entry, Facts, Rate, Value
from mwpgen.checker.facts.things import ONE, Entity, Thing, in_unit, over, times
from mwpgen.checker.facts.times import span_of
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.ledger_words import listed
from mwpgen.equation import Call, Expr

__all__ = ["convert", "count_of", "divide", "links", "made", "shortfall", "size_of", "supply"]

MAX_HOPS = 3


def count_of(facts: Facts, rate: Rate) -> Expr:
    """How many times a rate applies."""
    if rate.count:
        return rate.count()
    if (given := _count_in_question(facts, rate)) is not None:
        return given
    if (known := supply(facts, rate.per, rate.agent, skip=rate)) is not None:
        _require_applies(facts, rate)
        return known
    for other in facts.rates:
        if other is not rate and other.per == rate.per and other.unknown_count:
            return other.unknown_count
    rate.unknown_count = facts.unknown(f"how many {rate.per.words()} there are")
    return facts.note(rate.unknown_count, rate.per, rule="count")


def _require_applies(facts: Facts, rate: Rate) -> None:
    """Reject a wage for weekends on Monday's hours, and one for each car washed on cars that are only seen."""
    counted = [entry for entry in facts.entries if rate.per.overlaps(entry.thing) and entry.rate is not rate]
    times = {tag for tag in rate.tags if span_of(tag) is not None}
    is_other_time = bool(times) and rate.per.unit and any(_is_dated_otherwise(entry, times) for entry in counted)
    deeds = {tag.label for tag in rate.tags if tag.head == f"{tag.label}ing"}
    told = {word for entry in counted for word in (entry.verb, *(tag.label for tag in entry.tags))}
    if is_other_time or (rate.kind == "earn" and deeds and counted and not rate.per.unit and not deeds & told):
        raise Unreadable(f"I cannot tell whether this holds for all the {rate.per.words()}.", rate.sentence)


def _is_dated_otherwise(entry: Entry, times: set[Thing]) -> bool:
    return any(span_of(tag) is not None for tag in entry.tags) and times.isdisjoint(entry.tags)


def _count_in_question(facts: Facts, rate: Rate) -> Expr | None:
    """The count from "How many does she read in 3 days?"."""
    for thing, value in facts.given:
        if (count := convert(facts, value, thing, rate.per, skip=rate, forward_only=True)) is not None:
            if _is_dated(rate):
                raise Unreadable("I cannot tell how many of these times the rate holds for.", rate.sentence)
            facts.asks.add("given used")
            return count
    return None


def _is_dated(rate: Rate) -> bool:
    """Whether the rate is tied to a day or a longer time: "on Mondays"."""
    return any(map(span_of, rate.tags))


def made(facts: Facts, rate: Rate) -> Expr:
    """How many groups a sharing-out makes."""
    if rate.total is None and not _count_follows_from_supply(facts, rate):
        rate.unknown_count = rate.unknown_count or facts.unknown(f"how many {rate.per.words()} there are")
        return rate.unknown_count
    total = rate.total() if rate.total else supply(facts, rate.thing, rate.agent, skip=rate)
    if total is None:
        raise Flawed(f"The story does not say how many {rate.thing.words()} there are.")
    return divide(facts, total, rate.size(), rate.per)


def _count_follows_from_supply(facts: Facts, rate: Rate) -> bool:
    """Whether the question is about the groups, and nothing else says how many of them there are."""
    later = (e for e in facts.entries if e.time > rate.time and e.kind == "hold" and rate.per.covers(e.thing))
    if facts.given or any(not entry.flags & {"more", "left", "now"} for entry in later):
        return False
    return "over" in facts.asks or (facts.asked is not None and not facts.asked.overlaps(rate.thing))


def divide(facts: Facts, total: Expr, size: Expr, per: Thing) -> Expr:
    """How many groups of `size` there are in `total`, rounded as the question asks."""
    facts.situation("equal-groups")
    count = over(total, size)
    may_round = per.unit is None or (per.unit.name in listed("calendar_units") and "whole" in facts.asks)
    if may_round and facts.asks & {"up", "down"}:
        count = Call("ceil" if "up" in facts.asks else "floor", count)
    return facts.note(count, per, rule="count")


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
    return not any(rate.count or rate.kind == "cost" or _is_dated(rate) for rate in rates)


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


def convert(
    facts: Facts,
    value: Expr,
    source: Thing,
    target: Thing,
    who: Entity | None = None,
    skip: Rate | None = None,
    forward_only: bool = False,
) -> Expr | None:
    """So much of `source` as so much of `target`, by the story's rates: 3 hours as miles, or 24 pens as boxes.

    With `forward_only`, rates are only multiplied by.
    """
    changes_unit = target.overlaps(source) and source.unit != target.unit
    if changes_unit and skip is None and _has_rate_between_units(facts):
        raise Unreadable(f"I cannot tell whether to convert {source.words()} to {target.words()} or to use the rate.")
    return _Conversion(facts, target, who, skip).search(value, source, forward_only, MAX_HOPS)


def _has_rate_between_units(facts: Facts) -> bool:
    """Whether a rate links two units of one dimension: "20 minutes each day"."""
    return any(per.overlaps(thing) and per.unit and per.unit != thing.unit for per, thing in links(facts))


@dataclass(frozen=True)
class _Conversion:
    """A search for a chain of rates that ends at `target`. Rates that lead straight there are tried first."""

    facts: Facts
    target: Thing
    who: Entity | None
    skip: Rate | None

    def search(self, value: Expr, source: Thing, forward_only: bool, hops: int) -> Expr | None:
        if self.target.overlaps(source):
            return in_unit(value, source, self.target)
        if hops == 0:
            return None
        for product, step in self._products(value, source):
            if (found := self.search(product, step, True, hops - 1)) is not None:
                return found
        for count, step in () if forward_only else self._quotients(value, source):
            if (found := self.search(count, step, False, hops - 1)) is not None:
                return found
        return None

    def _links(self) -> Iterator[tuple[bool, Thing, Thing]]:
        """Every link twice: first to be tried as the last hop, and then as a hop on the way."""
        for is_last in (True, False):
            for per, thing in links(self.facts):
                yield is_last, per, thing

    def _products(self, value: Expr, source: Thing) -> Iterator[tuple[Expr, Thing]]:
        """What multiplying by one rate can give: boxes as pens."""
        for is_last, per, thing in self._links():
            if self.skip and (per, thing) == (self.skip.per, self.skip.thing):
                continue
            if not per.overlaps(source) or self.target.overlaps(thing) != is_last:
                continue
            step = self.target if is_last else thing
            size = size_of(self.facts, per if per.unit else source, step, self.who, self.skip)
            if size is not None:
                self.facts.situation("equal-groups")
                yield self.facts.note(times(in_unit(value, source, per), size), step), step

    def _quotients(self, value: Expr, source: Thing) -> Iterator[tuple[Expr, Thing]]:
        """What dividing by one rate can give: pens as boxes."""
        for is_last, per, thing in self._links():
            if not thing.overlaps(source) or self.target.overlaps(per) != is_last:
                continue
            step = self.target if is_last and not per.unit else per
            size = size_of(self.facts, step, thing if thing.unit else source, self.who, self.skip)
            if size is None:
                continue
            total = in_unit(value, source, thing)
            if is_last:
                yield divide(self.facts, total, size, step), step
            else:
                yield self.facts.note(over(total, size), step, rule="plain"), step
