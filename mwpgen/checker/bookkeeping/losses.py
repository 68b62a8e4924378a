"""Whose stock goes down when things are eaten, lost, given, sold or paid, and whose goes up."""

from mwpgen.checker.bookkeeping.holders import Change
from mwpgen.checker.facts.record import Entry, Move, Stock
from mwpgen.checker.facts.things import Entity
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import VERBS
from mwpgen.language import nouns


def apply_loss(change: Change) -> None:
    entry = change.entry
    receiver = change.stock_at(entry.other)
    if entry.agent and entry.other is entry.agent:
        raise Unreadable(f"{entry.agent.label} cannot {entry.verb} things to {entry.agent.label}.")
    stock = _named_stock(change)
    if stock is None and (sole := _possible_origin(change, receiver)):
        if _may_be_delivery(entry, sole) or _may_be_apart(entry, sole):
            change.doubt(sole)
        elif _comes_from(entry, sole):
            stock = sole
        elif _is_eaten_by_family(entry, sole):
            sole.moves.append(Move(entry, -1, only_if_left=True))
            return
    stock = stock or _joint_stock(change, receiver) or _unstated_stock(change, receiver)
    if stock:
        stock.moves.append(Move(entry, -1, only_if_left=entry.verb in VERBS["marring"]))
    if entry.other and entry.kind in ("give", "sell", "pay"):
        (receiver or change.facts.stock_of(entry.other)).moves.append(Move(entry, 1))
    elif entry.kind != "consume":
        change.doubt(*(other for other in change.holders if other is not stock and _is_named(entry, other)))
        if entry.kind == "give":
            _doubt_receivers(change, stock)


def _is_named(entry: Entry, stock: Stock) -> bool:
    """As Bo is in "Ana loses 4 cards to Bo" and "Ana drops off 4 cards for Bo"."""
    holder = stock.holder
    if holder is None or stock.is_place:
        return False
    return holder is entry.other or any(tag.label.lower() == holder.label.lower() for tag in entry.tags)


def _named_stock(change: Change) -> Stock | None:
    """The stock of the clause's source, or else the agent's."""
    stock = change.stock_at(change.source) or change.own()
    if "owned" in change.entry.flags:
        return change.stock_at(change.source) or change.facts.stock_of(change.source)
    return stock


def _possible_origin(change: Change, receiver: Stock | None) -> Stock | None:
    """The only stock of the thing, unless the clause rules it out."""
    entry = change.entry
    if change.sole is receiver or change.source or entry.kind == "pay" or "own" in entry.flags:
        return None
    return change.sole


def _may_be_delivery(entry: Entry, stock: Stock) -> bool:
    """As in "A shelf holds 9 boxes. Customers drop off 3", which may be given to the place or from it."""
    if entry.kind != "give" or not stock.is_place or "partitive" in entry.flags:
        return False
    if entry.other and stock.holder and stock.holder.owner is entry.other:
        return True
    is_first_more = "more" in entry.flags and not any(move.sign < 0 for move in stock.moves)
    goes_to_place = entry.other is None or entry.other.is_place
    return is_first_more or (entry.verb in VERBS["delivering"] and goes_to_place)


def _may_be_apart(entry: Entry, stock: Stock) -> bool:
    """As in "A bakery has 9 cakes. A cafe sells 3" and "There are 9 pears in the kitchen. At school, Bo eats 2"."""
    if not stock.is_place or stock.holder is None or "partitive" in entry.flags:
        return False
    is_elsewhere = "located" in entry.flags and entry.place is not None and entry.place.is_place
    return is_elsewhere or (entry.agent is not None and entry.agent.is_place)


def _comes_from(entry: Entry, stock: Stock) -> bool:
    """Whether the things must be from another's stock: "Bo eats 3 of them", "a dog eats 3"."""
    animal_eats = entry.kind == "consume" and _is_animal(entry.agent) and not _is_animal(stock.holder)
    return "partitive" in entry.flags or stock.is_place or entry.agent is None or animal_eats


def _is_animal(entity: Entity | None) -> bool:
    return entity is not None and not entity.is_name and "animal" in nouns.categories(entity.head)


def _is_eaten_by_family(entry: Entry, stock: Stock) -> bool:
    """As in "Ana has 8 pears. Her brother eats 3"."""
    owner = entry.agent.owner if entry.agent else None
    return entry.kind == "consume" and owner is not None and owner is stock.holder


def _joint_stock(change: Change, receiver: Stock | None) -> Stock | None:
    """What the owners have together, for "Ana has 3 and Bo has 4. A dog eats 2 of them"."""
    facts, flags = change.facts, change.entry.flags
    if "partitive" not in flags or flags & {"own", "owned"} or receiver:
        return None
    owners = tuple(stock.holder for stock in change.holders if stock.holder)
    if not len(owners) == len(change.holders) > 1:
        return None
    group = next((s.holder for s in facts.stocks if s.holder and set(s.holder.members) == set(owners)), None)
    label = " and ".join(owner.label for owner in owners)
    return facts.stock_of(group or Entity("", label, plural=True, members=owners))


def _unstated_stock(change: Change, receiver: Stock | None) -> Stock | None:
    """The stock of an agent not known to have the things. They may have been someone else's."""
    agent = change.entry.agent
    if agent is None or (change.entry.kind != "pay" and receiver is None):
        change.doubt(*(stock for stock in change.holders if stock is not receiver))
    return change.facts.stock_of(agent) if agent else None


def _doubt_receivers(change: Change, giver: Stock | None) -> None:
    """Mark the stocks that a gift to nobody in particular may have gone to."""
    entry = change.entry
    if entry.verb in VERBS["returning"] or giver not in change.holders:
        change.doubt(*(stock for stock in change.holders if stock is not giver))
    place = change.stock_at(entry.place)
    if place and place is not giver:
        change.doubt(place)
