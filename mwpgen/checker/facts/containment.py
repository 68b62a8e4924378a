"""Whether an entry counts towards a thing, itself or through what it contains: 3 boxes of pens are pens too."""

from fractions import Fraction

from mwpgen.checker.facts.record import Entry, Facts, Move, Stock
from mwpgen.checker.facts.things import CENTS, Entity, Thing
from mwpgen.checker.verdicts import Unreadable
from mwpgen.equation import Expr, Number
from mwpgen.language import nouns
from mwpgen.language.resources import load

MAX_NESTING = 3


def holds(facts: Facts, entry: Entry, thing: Thing, depth: int = 0) -> bool:
    """Whether the entry counts towards `thing`, itself or through what it contains."""
    if thing.covers(entry.thing) or coin_value(entry.thing, thing):
        return True
    if depth > MAX_NESTING or "regroup" in entry.flags:
        return False
    stocks = insides(facts, entry)
    if entry.kind == "hold" and not entry.inside and any(stock.regroups for stock in stocks):
        return False
    if any(stock.moves for stock in stocks):
        return any(holds(facts, move.entry, thing, depth + 1) for stock in stocks for move in stock.moves)
    stuff = entry.thing.stuff
    return stuff is not None and not thing.unit and thing.covers(stuff)


def stocks_any(facts: Facts, stock: Stock, thing: Thing) -> bool:
    """Whether any of the stock's entries counts towards `thing`."""
    return any(holds(facts, move.entry, thing) for move in stock.moves)


def moves_of(facts: Facts, stock: Stock, thing: Thing) -> list[Move]:
    return [move for move in stock.moves if holds(facts, move.entry, thing)]


def coin_value(coin: Thing, money: Thing) -> Expr | None:
    """What one coin is worth in the unit of `money`, if it is a coin and that is money."""
    if money.unit is None or money.unit.system != "dollar" or CENTS.unit is None:
        return None
    cents = load("nouns")["coins"].get(coin.head)
    return None if cents is None else Number(Fraction(cents) * CENTS.unit.size / money.unit.size, "factor")


def insides(facts: Facts, entry: Entry) -> list[Stock]:
    """The stocks that say what each of the entry's things holds."""
    shared = [stock for stock in facts.stocks if _describes_each(stock, entry.thing)]
    if any(_mixes_contents(facts, stock, entry) for stock in shared):
        raise Unreadable(f"I cannot tell how much these {entry.thing.words()} hold.", entry.sentence)
    free = [stock for stock in shared if not stock.bound]
    if entry.inside and any(_gave_other_size(stock, entry.inside, entry.time) for stock in free):
        raise Unreadable(f"I cannot tell how much these {entry.thing.words()} hold.", entry.sentence)
    if entry.inside:
        return [entry.inside, *free]
    if any(_may_describe_only_others(facts, stock, entry) for stock in free or shared):
        raise Unreadable(f"I cannot tell how much these {entry.thing.words()} hold.", entry.sentence)
    if free or len(shared) == 1:
        return free or shared
    if shared:
        raise Unreadable(f"I cannot tell how much these {entry.thing.words()} hold.", entry.sentence)
    return [stock for stock in facts.stocks if _speaks_for(facts, stock, entry)]


def _gave_other_size(shared: Stock, own: Stock, time: float) -> bool:
    """As in "Each bag has 6 pens. Bo has 3 bags with 4 pens in each"."""
    earlier = (move.entry for move in shared.moves if move.sign == 0 and move.entry.time < time)
    return any(entry.thing.overlaps(move.entry.thing) for entry in earlier for move in own.moves)


def _mixes_contents(facts: Facts, stock: Stock, entry: Entry) -> bool:
    """Whether the stock would give "boxes of pens" the hats that are in the story's "boxes of hats"."""
    own = entry.thing.stuff
    if own is None:
        return False
    others = {e.thing.stuff.head for e in facts.entries if e.thing.stuff and e.thing.head == entry.thing.head}
    return any(move.entry.thing.head in others - {own.head} for move in stock.moves)


def _may_describe_only_others(facts: Facts, stock: Stock, entry: Entry) -> bool:
    """What each of "3 small boxes" holds says nothing of large ones that come later, nor do Ana's boxes of Bo's."""
    if not (stock.moves and stock.each) or entry.time <= stock.moves[0].entry.time:
        return False
    described = [e for e in facts.entries if e.time <= stock.moves[0].entry.time and stock.each.covers(e.thing)]
    owner = entry.agent if entry.kind == "hold" else None
    if stock.bound and owner and not any(owner.includes(other.agent) for other in described):
        return True
    return bool(described) and not any(other.thing.overlaps(entry.thing) for other in described)


def _describes_each(stock: Stock, containers: Thing) -> bool:
    if not (stock.each and stock.each.covers(containers)):
        return False
    if containers.stuff is None or not stock.moves:
        return True
    return any(_may_be_made_of(move.entry.thing, containers.stuff) for move in stock.moves)


def _may_be_made_of(contents: Thing, stuff: Thing) -> bool:
    """Whether "boxes of `stuff`" can be the boxes that hold these contents."""
    if contents.stuff:
        return contents.stuff.general().overlaps(stuff.general())
    if contents.head in ("", stuff.head) or contents.head in nouns.listed("container"):
        return True
    return nouns.is_category(contents.head) or contents.general().overlaps(stuff.general())


def _speaks_for(facts: Facts, stock: Stock, entry: Entry) -> bool:
    """Whether the stock describes the entry's things: "A box holds 6 pens" speaks for every box."""
    if stock.each or not stock.moves or stock.has_entry(entry):
        return False
    kind = sample_kind(facts, stock)
    return kind is not None and kind.covers(entry.thing)


def sample_kind(facts: Facts, stock: Stock) -> Thing | None:
    """The kind of thing that a stock could be an example of: its holder is one object, and it never changes."""
    holder = stock.holder
    if holder is None or holder.is_name or holder.plural:
        return None
    return None if any(move.sign for move in stock.moves) else as_thing(facts, holder)


def as_thing(facts: Facts, entity: Entity) -> Thing:
    """What kind of thing an entity is. "One pencil" speaks for pencils, unless there is a second."""
    others = any(s.holder and s.holder is not entity and s.holder.head == entity.head for s in facts.stocks)
    modifiers = entity.modifiers if others else entity.modifiers - {"first"}
    return Thing(entity.head, modifiers, label=entity.label.removeprefix("the ").removeprefix("first "))


def is_sample(facts: Facts, stock: Stock) -> bool:
    """Whether the stock only shows what one of some counted things holds: "A car has 4 wheels. There are 5 cars"."""
    kind = sample_kind(facts, stock)
    if kind is None:
        return False
    counted = [entry for entry in facts.entries if kind.covers(entry.thing) and not stock.has_entry(entry)]
    if any("more" in entry.flags for entry in counted):
        raise Unreadable(f"I cannot tell whether {stock.label} is one of these.", counted[-1].sentence)
    return bool(counted)


def is_contents(facts: Facts, entry: Entry) -> bool:
    """Whether the entry says what each of some containers holds."""
    return any(stock.each and stock.has_entry(entry) for stock in facts.stocks)
