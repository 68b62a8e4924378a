"""Prices, and the discounts, taxes, tips and interest that change them."""

from mwpgen.checker import ledger
from mwpgen.checker.facts import Adjustment, Entry, Facts, Rate
from mwpgen.checker.things import ONE, Thing, in_unit, times
from mwpgen.checker.verdicts import Unreadable
from mwpgen.equation import Expr, Name


def listed_prices(facts: Facts, thing: Thing) -> list[Rate]:
    rates = [rate for rate in facts.rates if rate.kind == "cost" and rate.thing.is_money]
    exact = [
        rate
        for rate in rates
        if rate.per.general() == thing.general()
        and rate.per.modifiers == thing.modifiers
        and rate.per.stuff == thing.stuff
    ]
    return (
        exact
        or [rate for rate in rates if rate.per.covers(thing) or _is_any(rate.per)]
        or [r for r in rates if thing.covers(r.per)]
    )


def _is_any(per: Thing) -> bool:
    return per.head in ("item", "thing") and not per.modifiers


def price_of(facts: Facts, thing: Thing, money: Thing) -> Expr:
    """The price of one, which is an unknown if the story does not state it."""
    rates = listed_prices(facts, thing)
    if not money.is_money:
        raise Unreadable("I cannot tell what this price is paid in.")
    if len(rates) > 1:
        raise Unreadable(f"The story gives more than one price for {thing.words()}.", rates[1].sentence)
    if rates:
        return in_unit(in_unit(rates[0].size(), rates[0].thing, money), thing, rates[0].per)
    known = next((other for other in facts.prices if other.overlaps(thing)), thing)
    if known not in facts.prices:
        facts.prices[known] = facts.unknown(f"what one {thing.words(False)} costs")
        facts.price_units[known] = money
        facts.note(facts.prices[known], money)
    return in_unit(facts.prices[known], facts.price_units[known], money)


def cost_of(facts: Facts, entry: Entry, money: Thing) -> Expr:
    """What the things of an entry cost, by their own price or by that of what they contain."""
    rates = listed_prices(facts, entry.thing)
    for tag in (tag for rate in rates for tag in rate.tags):
        sort = ledger.span_of(tag) is None
        rivals = [own for own in entry.tags if (ledger.span_of(own) is None) == sort]
        if rivals and not any(tag.overlaps(own) for own in rivals):
            raise Unreadable(f'I cannot tell whether the price for "{tag.label}" holds here.', entry.sentence)
    later_deal = any(rate.verb in ("buy", "sell") and rate.time > entry.time for rate in rates)
    if later_deal or (not rates and isinstance(entry.value(), Name)):
        return facts.note(facts.unknown(f"what these {entry.thing.words()} cost"), money)
    if not listed_prices(facts, entry.thing):
        inner = [rate.per for rate in facts.rates if rate.kind == "cost" and ledger.holds(facts, entry, rate.per)]
        terms = [(ledger.worth(facts, entry, thing), price_of(facts, thing, money)) for thing in inner]
        if terms:
            return ledger.sum_of(times(times(term.count, term.size), price) for term, price in terms)
    return facts.note(times(entry.value(), price_of(facts, entry.thing, money)), money)


def changes(facts: Facts, base: Expr, money: Thing, time: float = ledger.END) -> list[tuple[Adjustment, Expr, Expr]]:
    """Each adjustment before `time`, with its amount and the price after it."""
    steps: list[tuple[Adjustment, Expr, Expr]] = []
    adjustments = [each for each in facts.adjustments if each.time < time and each.kind != "interest"]
    kinds = [each.kind for each in adjustments]
    if len(set(kinds)) < len(kinds) or {"tax", "tip"} <= set(kinds):
        raise Unreadable("I cannot tell what each of these percents is taken of.")
    for adjustment in sorted(adjustments, key=lambda each: each.kind in ("tax", "tip")):
        amount = in_unit(adjustment.value, adjustment.thing, money) if adjustment.thing else adjustment.value * base
        facts.note(amount, money, f"{money.words()} of {adjustment.kind}")
        base = facts.note(base - amount if adjustment.kind == "discount" else base + amount, money)
        facts.situation(adjustment.kind if adjustment.kind != "markup" else "percent-change")
        steps.append((adjustment, amount, base))
    return steps


def adjusted(facts: Facts, base: Expr, money: Thing, time: float = ledger.END) -> Expr:
    steps = changes(facts, base, money, time)
    return steps[-1][2] if steps else base


def bill(facts: Facts, money: Thing) -> Expr:
    """The price before adjustments: of all that was bought, or else of the one thing that has a price."""
    paid = [entry for entry in facts.entries if entry.kind == "pay" and not ledger.is_summary(facts, entry)]
    priced = {rate.per for rate in facts.rates if rate.kind == "cost"} | set(facts.prices)
    if (
        any(each.kind == "discount" and not each.thing for each in facts.adjustments)
        and max(len(paid), len(priced)) > 1
    ):
        if "whole bill" not in facts.asks:
            raise Unreadable("I cannot tell which of the things the discount is for.")
    if len({entry.agent for entry in paid}) > 1:
        raise Unreadable("I cannot tell whose bill this is.")
    if paid:
        return ledger.deeds(facts, paid, money)
    wanted = [
        entry for entry in facts.entries if entry.kind == "goal" and entry.verb in ("buy", "get", "purchase", "need")
    ]
    if wanted := [entry for entry in wanted if not entry.thing.is_money]:
        if any(other.kind != "goal" and other.thing.overlaps(goal.thing) for other in facts.entries for goal in wanted):
            raise Unreadable("I cannot tell whether the question is about all of them or the rest.")
        return ledger.sum_of(cost_of(facts, entry, money) for entry in wanted)
    counted = [
        entry
        for entry in facts.entries
        if not entry.thing.is_money and entry.value() != ONE and any(t.overlaps(entry.thing) for t in priced)
    ]
    if len(priced) > 1 or counted:
        raise Unreadable("I cannot tell what is being paid for.")
    return price_of(facts, priced.pop() if priced else facts.priced or Thing.named("item"), money)
