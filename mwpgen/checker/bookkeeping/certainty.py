"""Refusing to add up a stock or some deeds when it is not clear what belongs in the sum."""

from collections.abc import Iterable

from mwpgen.checker.facts import wording
from mwpgen.checker.facts.containment import holds, insides, stocks_any
from mwpgen.checker.facts.record import Entry, Facts, Move, Stock
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.language import nouns
from mwpgen.language.resources import load


def require_clear(facts: Facts, entries: Iterable[Entry], thing: Thing) -> None:
    """Reject when an entry that does not count towards `thing` might be meant to."""
    for entry in entries:
        other = entry.thing
        if entry.flags & {"implied", "regroup"} or entry.kind in ("part", "span") or holds(facts, entry, thing):
            continue
        if other.head and other.head == thing.head and other.dimension != thing.dimension:
            raise Flawed(f"The story mixes {other.words()} with {thing.words()}.", entry.sentence)
        if _lacks_contents(facts, entry, thing):
            raise Flawed(f"The story does not say how many {thing.words()} these {other.words()} hold.", entry.sentence)
        if other.covers(thing):
            raise Unreadable(f"I cannot tell whether these are {wording.with_stuff(thing)}.", entry.sentence)
        if _may_be_in_category(facts, entry, thing):
            raise Unreadable(f"I do not know whether {other.words()} count as {thing.words()}.", entry.sentence)


def _lacks_contents(facts: Facts, entry: Entry, thing: Thing) -> bool:
    """Whether containers like these hold `thing`, but nothing says what these ones hold."""
    head = entry.thing.head
    alike = [stock for stock in facts.stocks if stock.each and stock.each.head == head]
    if not head or not any(stocks_any(facts, stock, thing) for stock in alike):
        return False
    return not (entry.thing.stuff or insides(facts, entry) or "article" in entry.flags)


def _may_be_in_category(facts: Facts, entry: Entry, category: Thing) -> bool:
    """Whether the lexicon cannot say if the entry's things are of the category: are quokkas animals?"""
    other = entry.thing
    if category.modifiers or not nouns.is_category(category.head):
        return False
    if "article" in entry.flags or other.is_money:
        return False
    has_listed_members = load("nouns")["categories"].get(category.head, True)
    if has_listed_members:
        is_settled = _is_known(other)
    else:
        is_settled = any(e.thing.head == category.head for e in facts.entries if e.agent or e.kind == "hold")
    return not is_settled and not insides(facts, entry)


def _is_known(thing: Thing) -> bool:
    return bool(thing.unit or nouns.categories(thing.head)) or thing.head in nouns.listed("container")


def require_certain(facts: Facts, stock: Stock, moves: list[Move], thing: Thing, time: float, left: bool) -> None:
    """Reject unless `moves` are all that has surely happened to the stock's `thing` before `time`."""
    _require_no_capacity(facts, moves, thing)
    doubts = [entry for entry in stock.doubts if entry.time < time]
    doubts += [move.entry for move in moves if move.only_if_left and not left]
    for entry in doubts:
        if "spoiled" in entry.flags and not left:
            continue
        if holds(facts, entry, thing) or entry.thing.covers(thing):
            amount = f"how many {thing.words()} {wording.has(stock)}"
            raise Unreadable(
                f"I cannot tell whether this changes {amount}. Say who gains or loses them.", entry.sentence
            )
    _require_had(facts, stock, moves, thing)


def _require_no_capacity(facts: Facts, moves: list[Move], thing: Thing) -> None:
    """Reject "The bus can hold 40 people" as the number that is there."""
    asks_contents = "stock" in facts.asks and "capacity" not in facts.asks
    if not asks_contents and not any(move.sign for move in moves):
        return
    is_filled = any(move.sign > 0 for move in moves[1:2])
    for entry in (move.entry for move in moves):
        if "capacity" in entry.flags or (is_filled and entry.verb == "hold" and entry.agent):
            raise only_capacity(entry, thing)


def only_capacity(entry: Entry, thing: Thing) -> Unreadable:
    return Unreadable(f"This says how many {thing.words()} would fit, and not how many there are.", entry.sentence)


def _require_had(facts: Facts, stock: Stock, moves: list[Move], thing: Thing) -> None:
    """Reject the loss of a kind that was never there: "Bo has 5 red pens. He loses 2 blue pens"."""
    for index, move in enumerate(moves):
        lost = move.entry.thing
        had = [other.entry for other in moves[:index] if other.sign >= 0]
        if move.sign >= 0 or not had or not thing.covers(lost):
            continue
        if not any(_may_include(facts, entry, lost) for entry in had):
            raise Flawed(f"Nothing says that {wording.has(stock)} any {wording.with_stuff(lost)}.", move.entry.sentence)


def _may_include(facts: Facts, entry: Entry, kind: Thing) -> bool:
    if holds(facts, entry, kind):
        return True
    if not holds(facts, entry, kind.general()):
        return False
    inner = [move.entry.thing for stock in insides(facts, entry) for move in stock.moves]
    return any(thing.covers(kind) for thing in (entry.thing, entry.thing.stuff, *inner) if thing)
