"""Prices, and the discounts, taxes, tips and interest that change them."""

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.bookkeeping.repeats import is_summary
from mwpgen.checker.facts.record import Adjustment, Entry, Facts, Rate
from mwpgen.checker.facts.things import ONE, Thing, in_unit, times
from mwpgen.checker.facts.times import span_of
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.ledger_words import listed
from mwpgen.checker.words.question_words import FEES
from mwpgen.checker.words.vocabulary import ADJUSTMENTS, DESCRIPTIVE
from mwpgen.equation import Expr, Name
from mwpgen.language import nouns


def listed_prices(facts: Facts, thing: Thing) -> list[Rate]:
    """The prices for this very thing, or else for a wider kind, or else for a narrower one that has no rivals."""
    rates = [rate for rate in facts.rates if rate.kind == "cost" and rate.thing.is_money]
    exact = [rate for rate in rates if rate.per == thing]
    wider = [rate for rate in rates if rate.per.covers(thing) or _is_any(rate.per)]
    if not exact and any(_is_for_mixed_goods(rate, rates) for rate in wider):
        raise Unreadable(f"I cannot tell what one {thing.words(False)} costs.")
    narrower = (rate for rate in rates if thing.covers(rate.per))
    return exact or wider or [rate for rate in narrower if not _is_one_sort(rate.per, thing)]


def _is_for_mixed_goods(price: Rate, prices: list[Rate]) -> bool:
    """As "$48 for 3 things" is, if one of them has a price of its own."""
    others = (other.per for other in prices if other.per != price.per)
    return price.total is not None and any(_is_any(price.per) or price.per.covers(goods) for goods in others)


def _is_one_sort(priced: Thing, thing: Thing) -> bool:
    """A "large" or a "student" ticket is one sort among others, as a "movie" ticket need not be."""
    words = priced.modifiers - thing.modifiers
    admits = priced.head in listed("admissions") | FEES
    is_for_some = admits and any("person" in nouns.categories(word) for word in words)
    return is_for_some or not DESCRIPTIVE.isdisjoint(words)


def _is_any(per: Thing) -> bool:
    return per.head in listed("any_goods") and not per.modifiers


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
    _require_same_occasion(entry, rates)
    if entry.verb == "rent" and any(rate.verb == "buy" for rate in rates):
        raise Unreadable("I cannot tell whether this is paid for a second time.", entry.sentence)
    later_deal = any(rate.verb in listed("trading") and rate.time > entry.time for rate in rates)
    if later_deal or (not rates and isinstance(entry.value(), Name)):
        return facts.note(facts.unknown(f"what these {entry.thing.words()} cost"), money)
    if not rates and (cost := _cost_of_contents(facts, entry, money)) is not None:
        return cost
    return facts.note(times(entry.value(), price_of(facts, entry.thing, money)), money)


def _require_same_occasion(entry: Entry, rates: list[Rate]) -> None:
    """Reject Monday's price for what was bought on Friday, and one shop's price for another's goods."""
    for tag in (tag for rate in rates for tag in rate.tags):
        rivals = [own for own in entry.tags if (span_of(own) is None) == (span_of(tag) is None)]
        if rivals and not any(tag.overlaps(own) for own in rivals):
            raise Unreadable(f'I cannot tell whether the price for "{tag.label}" holds here.', entry.sentence)


def _cost_of_contents(facts: Facts, entry: Entry, money: Thing) -> Expr | None:
    inner = [rate.per for rate in facts.rates if rate.kind == "cost" and ledger.holds(facts, entry, rate.per)]
    if inner and entry.thing.head == "pair":
        raise Unreadable("I cannot tell whether the price is for one or for a pair.", entry.sentence)
    terms = [(ledger.worth(facts, entry, thing), price_of(facts, thing, money)) for thing in inner]
    return ledger.sum_of(times(times(term.count, term.size), price) for term, price in terms) if terms else None


def changes(facts: Facts, base: Expr, money: Thing, time: float = ledger.END) -> list[tuple[Adjustment, Expr, Expr]]:
    """Each adjustment before `time`, with its amount and the price after it."""
    steps: list[tuple[Adjustment, Expr, Expr]] = []
    for adjustment in _adjustments_in_order(facts, time):
        amount = in_unit(adjustment.value, adjustment.thing, money) if adjustment.thing else adjustment.value * base
        facts.note(amount, money, f"{money.words()} of {adjustment.kind}")
        base = facts.note(base - amount if adjustment.kind == "discount" else base + amount, money)
        facts.situation(adjustment.kind if adjustment.kind != "markup" else "percent-change")
        steps.append((adjustment, amount, base))
    return steps


def _adjustments_in_order(facts: Facts, time: float) -> list[Adjustment]:
    """A tax or a tip comes last, whenever it is told."""
    adjustments = [each for each in facts.adjustments if each.time < time and each.kind != "interest"]
    kinds = {each.kind for each in adjustments}
    if len(kinds) < len(adjustments) or {"tax", "tip"} <= kinds:
        raise Unreadable("I cannot tell what each of these percents is taken of.")
    return sorted(adjustments, key=lambda each: each.kind in ("tax", "tip"))


def adjusted(facts: Facts, base: Expr, money: Thing, time: float = ledger.END) -> Expr:
    steps = changes(facts, base, money, time)
    return steps[-1][2] if steps else base


def bill(facts: Facts, money: Thing) -> Expr:
    """The price before adjustments: of all that was bought or is wanted, or else of the one thing with a price."""
    paid = [entry for entry in facts.entries if entry.kind == "pay" and not is_summary(facts, entry)]
    priced = {rate.per for rate in facts.rates if rate.kind == "cost"} | set(facts.prices)
    percent_off = any(each.kind == "discount" and not each.thing for each in facts.adjustments)
    if percent_off and max(len(paid), len(priced)) > 1:
        raise Unreadable("I cannot tell which of the things the discount is for.")
    if any(not each.thing and _is_paid_apart(entry, each, paid) for each in facts.adjustments for entry in paid):
        raise Unreadable("I cannot tell which of these sums the percent is taken of.")
    if len({entry.agent for entry in paid}) > 1:
        raise Unreadable("I cannot tell whose bill this is.")
    if paid:
        return ledger.deeds(facts, paid, money)
    if wanted := _shopping_list(facts):
        return ledger.sum_of(cost_of(facts, entry, money) for entry in wanted)
    return price_of(facts, _sole_purchase(facts, priced), money)


def _is_paid_apart(entry: Entry, adjustment: Adjustment, paid: list[Entry]) -> bool:
    """As a tax or a fee may be, or whatever is paid for once a tip or a tax on something else has been told."""
    is_extra = len(paid) > 1 and any(tag.head in (*ADJUSTMENTS, *FEES) for tag in entry.tags)
    return is_extra or paid[0].time < adjustment.time < entry.time


def _shopping_list(facts: Facts) -> list[Entry]:
    """The goals such as "wants to buy 3 pens"."""
    goals = [entry for entry in facts.entries if entry.kind == "goal"]
    wanted = [goal for goal in goals if goal.verb in listed("shopping") and not goal.thing.is_money]
    if any(other.kind != "goal" and other.thing.overlaps(goal.thing) for other in facts.entries for goal in wanted):
        raise Unreadable("I cannot tell whether the question is about all of them or the rest.")
    return wanted


def _sole_purchase(facts: Facts, priced: set[Thing]) -> Thing:
    """The one thing that a story with no purchase is about: "A coat costs $40"."""
    several = [entry.thing for entry in facts.entries if not entry.thing.is_money and entry.value() != ONE]
    if len(priced) > 1 or any(thing.overlaps(other) for thing in priced for other in several):
        raise Unreadable("I cannot tell what is being paid for.")
    return next(iter(priced), facts.priced or Thing.named("item"))
