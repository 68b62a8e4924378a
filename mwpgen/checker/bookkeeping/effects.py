"""Deciding whose stock an entry changes. Where that is open to two readings, the stock is marked as in doubt."""

from dataclasses import replace

from mwpgen.checker.bookkeeping.gains import MAKING, apply_gain
from mwpgen.checker.bookkeeping.holders import Change, only, stock_at, stocks_with
from mwpgen.checker.bookkeeping.losses import apply_loss
from mwpgen.checker.facts.record import GAINS, LOSSES, Entry, Facts, Move, Stock
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import VERBS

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
        _apply_put(change)
    elif entry.kind in ("arrive", "leave"):
        _apply_coming_or_going(change)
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


def _apply_coming_or_going(change: Change) -> None:
    facts, entry, sole = change.facts, change.entry, change.sole
    stock = change.stock_at(change.source or entry.place)
    if stock is None and _may_be_elsewhere(change):
        raise Unreadable(f"I cannot tell where these {entry.thing.words()} {entry.verb}.")
    stock = stock or sole or facts.stock_of(entry.place, is_place=True)
    arrives = entry.kind == "arrive"
    fresh = arrives and not stock.moves and "more" not in entry.flags and "stayers" in facts.asks
    stock.moves.append(Move(entry, 1 if arrives else -1, fresh=fresh))


def _may_be_elsewhere(change: Change) -> bool:
    """As in "5 birds are in a tree. 3 birds land on the roof"."""
    entry, sole = change.entry, change.sole
    if sole is None or sole.holder is None:
        return len(change.holders) > 1
    joins = "more" in entry.flags or entry.verb in VERBS["boarding"]
    return bool(change.source or (entry.place and entry.kind == "arrive" and not joins))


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


def _apply_put(change: Change) -> None:
    entry, own = change.entry, change.own()
    target = _target(change, own)
    origin = change.stock_at(change.source) or own
    if origin is None and ("partitive" in entry.flags or (entry.agent is None and target is None)):
        origin = change.sole
    if origin and origin is not target:
        _take_out(change, origin)
    elif origin and "partitive" in entry.flags:
        raise Unreadable(f"I cannot tell where these {entry.thing.words()} go.")
    if target is None:
        change.doubt(*(s for s in change.holders if s is not origin and (s.is_place or origin is None)))
        if entry.place and "regroup" not in entry.flags:
            target = change.facts.stock_of(entry.place, is_place=True)
    if target:
        fresh = "new place" in entry.flags and not target.moves and "more" not in entry.flags
        target.moves.append(Move(entry, 1, fresh=fresh))


def _target(change: Change, own: Stock | None) -> Stock | None:
    """The known stock that the things are put into."""
    entry, sole = change.entry, change.sole
    if entry.kind == "share" or "regroup" in entry.flags:
        return None
    if named := change.stock_at(entry.place):
        return named
    if sole is None or "partitive" in entry.flags:
        return None
    return sole if _adds_to(entry, sole, own) or _is_put_at(entry, sole) else None


def _adds_to(entry: Entry, stock: Stock, own: Stock | None) -> bool:
    """As in "she adds 3", "she puts in 3" and "she plants 3 more"."""
    is_same_place = entry.place is None or stock.holder is None or entry.verb == "deposit"
    if entry.verb in VERBS["adding"] and own in (stock, None) and is_same_place:
        return True
    if stock is not own or entry.place:
        return False
    if entry.verb == "put in":
        return any(move.entry.place for move in stock.moves if not move.sign)
    return "more" in entry.flags and entry.verb in VERBS["restocking"]


def _is_put_at(entry: Entry, stock: Stock) -> bool:
    """As in "There are 5 pens. Ana puts 3 more in the box"."""
    return stock.is_place and (entry.place is None or (stock.holder is None and "more" in entry.flags))


def _take_out(change: Change, origin: Stock) -> None:
    """Take what is put somewhere from its origin. A first "3 more" may be new things."""
    entry = change.entry
    if "more" in entry.flags and not any(move.entry.kind == "put" for move in origin.moves):
        change.doubt(origin)
        return
    shared_out = entry.kind == "share" and entry.other is not None
    origin.moves.append(Move(entry, -1, only_if_left=change.source is None and not shared_out))
