"""Whose stock changes when things are put somewhere or dealt out."""

from mwpgen.checker.bookkeeping.holders import Change, is_account
from mwpgen.checker.facts.record import Entry, Move, Stock
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import VERBS


def apply_put(change: Change) -> None:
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
    if entry.verb == "deposit" and not is_account(stock):
        return False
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
    if not stock.is_place or entry.place:
        return stock.is_place and stock.holder is None and "more" in entry.flags
    sows = entry.verb == "plant" and entry.thing.head in ("seed", "bulb")
    return "more" in entry.flags or (entry.verb in VERBS["placing"] and not sows)


def _take_out(change: Change, origin: Stock) -> None:
    """Take what is put somewhere from its origin. A first "3 more" may be new things."""
    entry = change.entry
    if "more" in entry.flags and not any(move.entry.kind == "put" for move in origin.moves):
        change.doubt(origin)
        return
    shared_out = entry.kind == "share" and entry.other is not None
    origin.moves.append(Move(entry, -1, only_if_left=change.source is None and not shared_out))
