"""Finding the stocks that hold a thing."""

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts.record import Entry, Facts, Stock
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.words.statement_words import NOUNS


def stocks_with(facts: Facts, thing: Thing, stated: bool = True) -> list[Stock]:
    """The stocks that have had any kind of `thing`; with `stated`, only those whose start the story gives."""
    return [stock for stock in facts.stocks if not stock.each and _has_had(facts, stock, thing, stated)]


def _has_had(facts: Facts, stock: Stock, thing: Thing, stated: bool) -> bool:
    moves = (move for move in stock.moves if move.sign == 0 or move.fresh or not stated)
    return any(_is_about(facts, move.entry, thing) for move in moves)


def _is_about(facts: Facts, entry: Entry, thing: Thing) -> bool:
    return ledger.may_include(facts, entry, thing) or (entry.thing.unit is not None and thing.covers(entry.thing))


def stock_at(facts: Facts, place: Entity | None, thing: Thing) -> Stock | None:
    """The stock of `thing` that the story has put at this place, or with this owner."""
    for stock in stocks_with(facts, thing, stated=False) if place else ():
        if stock.holder is place or any(move.entry.place is place and move.sign == 0 for move in stock.moves):
            return stock
    return None


def only(stocks: list[Stock]) -> Stock | None:
    return stocks[0] if len(stocks) == 1 else None


class Change:
    """An entry, and the stocks that it may bear on. `source` is where the clause says that the things come from."""

    def __init__(self, facts: Facts, entry: Entry, source: Entity | None) -> None:
        self.facts, self.entry, self.source = facts, entry, source
        stated = stocks_with(facts, self.tracked)
        same = [stock for stock in stated if any(move.entry.thing.head == entry.thing.head for move in stock.moves)]
        self.holders = same or stated
        self.sole = only(self.holders)

    @property
    def tracked(self) -> Thing:
        """The thing whose stock is meant: for "2 boxes of pens" that is pens, unless there is a stock of boxes."""
        facts, entry = self.facts, self.entry
        inner = entry.inside.moves[0].entry.thing if entry.inside else entry.thing.stuff
        if inner is None or entry.kind == "hold" or stocks_with(facts, entry.thing, stated=False):
            return entry.thing
        return inner if stocks_with(facts, inner, stated=False) else entry.thing

    def stock_at(self, place: Entity | None) -> Stock | None:
        return stock_at(self.facts, place, self.tracked)

    def own(self) -> Stock | None:
        """The agent's stock, if the agent is known to have the thing."""
        agent = self.entry.agent
        if agent and any(self.stock_at(member) for member in agent.members):
            return self.facts.stock_of(agent)
        return self.stock_at(agent)

    def doubt(self, *stocks: Stock) -> None:
        """Note that the entry may or may not have changed these stocks."""
        for stock in stocks:
            stock.doubts.append(self.entry)


def is_account(stock: Stock) -> bool:
    """Whether the stock is money in a bank, which a deposit adds to, and not money in hand, which it takes from."""
    places = [stock.holder, *(move.entry.place for move in stock.moves if move.is_start)]
    is_balance = any("signed" in move.entry.flags for move in stock.moves)
    return is_balance or any(place and place.head in NOUNS["accounts"] for place in places)
