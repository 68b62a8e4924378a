"""Deciding whose stock an entry changes. Where that is open to two readings, the stock is marked as in doubt."""

from dataclasses import replace

from mwpgen.checker.bookkeeping.gains import MAKING, apply_gain
from mwpgen.checker.bookkeeping.holders import Change, only, stock_at, stocks_with
from mwpgen.checker.bookkeeping.losses import apply_loss
from mwpgen.checker.bookkeeping.movements import apply_movement
from mwpgen.checker.bookkeeping.placing import apply_put
from mwpgen.checker.facts.containment import is_sample
from mwpgen.checker.facts.record import GAINS, LOSSES, Entry, Facts, Move, Stock
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.verdicts import Unreadable

__all__ = ["MAKING", "apply", "stock_at", "stocks_with"]

# Flags which show that a statement goes on about the same things.
CONTINUING = frozenset({"now", "left", "total", "still", "also", "start", "more", "listed"})


def apply(facts: Facts, entry: Entry, source: Entity | None) -> None:
    """Record the entry's moves. `source` is where the clause says that the things come from."""
    change = Change(facts, entry, source)
    change.doubt(*(stock for stock in change.holders if _may_affect(entry, stock)))
    if entry.kind == "make":
        _doubt_ingredients(facts, entry)
    if entry.kind == "hold":
        _apply_state(change)
    elif entry.kind in LOSSES:
        apply_loss(change)
    elif entry.kind in GAINS or entry.kind == "take":
        apply_gain(change)
    elif entry.kind in ("put", "share"):
        apply_put(change)
    elif entry.kind in ("arrive", "leave"):
        apply_movement(change)
    elif entry.kind in ("rise", "fall"):
        facts.stock_of(entry.agent, is_place=True).moves.append(Move(entry, 1 if entry.kind == "rise" else -1))


def _may_affect(entry: Entry, stock: Stock) -> bool:
    """A deed such as washing may use things up, and one told out of order may be counted already."""
    if entry.kind == "do":
        return stock.holder is entry.agent or stock.is_place or "partitive" in entry.flags
    return "earlier" in entry.flags


def _doubt_ingredients(facts: Facts, entry: Entry) -> None:
    """Note that "she makes an apple pie" may use up her apples."""
    made = entry.thing
    words = made.modifiers | ({made.stuff.head} if made.stuff and "article" in entry.flags else set())
    for ingredient in map(Thing.named, words - {made.head}):
        if stock := stock_at(facts, entry.agent, ingredient):
            stock.doubts.append(replace(entry, thing=ingredient))


def _apply_state(change: Change) -> None:
    entry = change.entry
    holder = entry.agent or entry.place
    stock = change.stock_at(holder)
    if stock is None and entry.agent is None:
        stock = _continued_stock(change)
    stock = stock or change.facts.stock_of(holder, is_place=entry.agent is None)
    stock.is_place |= "measure" in entry.flags
    stock.moves.append(Move(entry, 0))


def _continued_stock(change: Change) -> Stock | None:
    """The stock that "now there are 5" goes on about; None if it starts a new one."""
    entry, things = change.entry, change.entry.thing.words()
    others = stocks_with(change.facts, change.tracked, stated=False)
    if entry.place is None and len(others) > 1 and "total" in entry.flags:
        raise Unreadable(f"I cannot tell which {things} this total takes in.")
    candidate = change.sole or only(others)
    if candidate and entry.place is None and is_sample(change.facts, candidate):
        raise Unreadable(f"I cannot tell where these {things} are.")
    if candidate and _continues(change.facts, entry, candidate):
        return candidate
    if others and "now" in entry.flags:
        raise Unreadable(f"I cannot tell whether these are the same {things} as before.")
    if entry.place is None and candidate:
        change.doubt(candidate)
    elif entry.place is None and others:
        raise Unreadable(f"I cannot tell where these {things} are.")
    return None


def _continues(facts: Facts, entry: Entry, stock: Stock) -> bool:
    goes_on = bool(entry.flags & CONTINUING)
    if entry.place:
        return goes_on and stock.holder is None
    has_parts = "regroup" in entry.flags or any(rate.kind == "ratio" for rate in facts.rates)
    return goes_on or stock.is_place or has_parts
