"""How many equal groups there are, or how many times a rate applies."""

from mwpgen.checker.bookkeeping.conversion import convert, divide
from mwpgen.checker.bookkeeping.group_sizes import is_dated
from mwpgen.checker.bookkeeping.supplies import supply
from mwpgen.checker.facts.record import LOSSES, Entry, Facts, Rate
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.facts.times import span_of
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import Expr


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
            if is_dated(rate):
                raise Unreadable("I cannot tell how many of these times the rate holds for.", rate.sentence)
            facts.asks.add("given used")
            return count
    return None


def made(facts: Facts, rate: Rate) -> Expr:
    """How many groups a sharing-out makes."""
    if rate.total is None and not _count_follows_from_supply(facts, rate):
        rate.unknown_count = rate.unknown_count or facts.unknown(f"how many {rate.per.words()} there are")
        return rate.unknown_count
    if rate.total is None and any(e.kind in LOSSES and rate.per.covers(e.thing) for e in facts.entries):
        raise Unreadable(f"I cannot tell how many {rate.per.words()} are filled.", rate.sentence)
    if _may_share_groups(facts, rate):
        raise Unreadable(f"I cannot tell whether these are the same {rate.per.words()} as before.", rate.sentence)
    total = rate.total() if rate.total else supply(facts, rate.thing, rate.agent, skip=rate)
    if total is None:
        raise Flawed(f"The story does not say how many {rate.thing.words()} there are.")
    return divide(facts, total, rate.size(), rate.per)


def _may_share_groups(facts: Facts, rate: Rate) -> bool:
    """Whether another sentence may make the same boxes.

    As in "She puts 6 pens in each box. She puts 2 hats in each box", and in "She puts 12 pens into boxes. She puts
    them in boxes of 6".
    """
    makers = (other for other in facts.rates if other is not rate and "makes groups" in other.flags)
    others = [other for other in makers if other.per.overlaps(rate.per)]
    if "size to come" in rate.flags and any(other.thing.overlaps(rate.thing) for other in others):
        return True
    return rate.total is None and rate.kind != "share" and bool(others)


def _count_follows_from_supply(facts: Facts, rate: Rate) -> bool:
    """Whether the question is about the groups, and nothing else says how many of them there are."""
    later = (e for e in facts.entries if e.time > rate.time and e.kind == "hold" and rate.per.covers(e.thing))
    if facts.given or any(not entry.flags & {"more", "left", "now"} for entry in later):
        return False
    return "over" in facts.asks or (facts.asked is not None and not facts.asked.overlaps(rate.thing))
