"""Which place's stock changes when things come or go, and whether it is clear which way they move."""

from mwpgen.checker.bookkeeping.holders import Change
from mwpgen.checker.facts.record import Entry, Move, Stock
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import NOUNS, REVERSED_AT, VERBS
from mwpgen.language import nouns


def apply_movement(change: Change) -> None:
    facts, entry, sole = change.facts, change.entry, change.sole
    named = change.stock_at(change.source or entry.place)
    if named is None and _may_be_elsewhere(change):
        raise Unreadable(f"I cannot tell where these {entry.thing.words()} {entry.verb}.")
    stock = named or sole or facts.stock_of(entry.place, is_place=True)
    arrives = entry.kind == "arrive"
    if (arrives and _may_be_those_there(entry, stock)) or (named is None and _may_go_the_other_way(entry, stock)):
        raise Unreadable(f'I cannot tell whether those that "{entry.verb}" come, go or stay.')
    fresh = arrives and not stock.moves and "more" not in entry.flags and "stayers" in facts.asks
    stock.moves.append(Move(entry, 1 if arrives else -1, fresh=fresh))


def _may_be_elsewhere(change: Change) -> bool:
    """As in "5 birds are in a tree. 3 birds land on the roof" and "5 wait at the stop. 3 get on the bus"."""
    entry, sole = change.entry, change.sole
    if sole is None or sole.holder is None:
        return len(change.holders) > 1
    if change.source or entry.place is None or entry.kind != "arrive":
        return change.source is not None
    if "vehicle" in nouns.categories(entry.place.head):
        return True
    is_same_crowd = entry.place.plural if entry.verb == "join" else entry.verb in VERBS["boarding"]
    return not ("more" in entry.flags or is_same_crowd)


def _may_be_those_there(entry: Entry, stock: Stock) -> bool:
    """Whether those that arrive may be counted already: "3 of them land", "3 eggs hatch"."""
    if "more" in entry.flags or not any(move.is_start for move in stock.moves):
        return False
    return "partitive" in entry.flags or (entry.verb in VERBS["ripening"] and entry.thing.head in NOUNS["unborn"])


def _may_go_the_other_way(entry: Entry, stock: Stock) -> bool:
    """Birds that land leave the sky, frogs that jump in leave a log, and a first "3 more go inside" may join."""
    stated = [move.entry for move in stock.moves if move.sign == 0]
    if not stated:
        return False
    if "more" in entry.flags:
        is_first_to_go = entry.kind == "leave" and not any(move.sign < 0 for move in stock.moves)
        return is_first_to_go and entry.verb.partition(" ")[2] not in ("", "away")
    place = stock.holder.head if stock.holder else ""
    if place in REVERSED_AT.get(entry.verb, ()):
        return True
    return entry.verb in VERBS["entering"] and "upon" in stated[0].flags and place not in NOUNS["ridden"]
