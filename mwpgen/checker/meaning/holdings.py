"""How much someone has or a place holds, where that takes in several stocks or only a part of one."""

from itertools import permutations

from mwpgen.checker.bookkeeping import conversion, effects, ledger, supplies
from mwpgen.checker.bookkeeping.matching import is_of_kind
from mwpgen.checker.facts import wording
from mwpgen.checker.facts.containment import holds, is_sample, moves_of
from mwpgen.checker.facts.record import Facts, Move, Stock
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.meaning.occasions import has_tag, is_setting
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.ledger_words import PLACE_RANKS
from mwpgen.equation import Expr
from mwpgen.language import nouns

# Entries of these kinds show how many things there are without stating a stock: "puts 12 pens in boxes".
HANDLING_KINDS = frozenset({"put", "do", "share", "span", "fill"})


def stocks_for(facts: Facts, wanted: Description) -> list[Stock]:
    """The stocks that a description of what is had takes in."""
    thing = wanted.thing
    if wanted.agent:
        return _owned_stocks(facts, wanted.agent, thing)
    if found := effects.stock_at(facts, wanted.place, thing):
        return [found]
    stated = [stock for stock in effects.stocks_with(facts, thing) if not is_sample(facts, stock)]
    if wanted.place and not (len(stated) == 1 and _is_at(facts, stated[0], wanted.place)):
        return [facts.stock_of(wanted.place, is_place=True)]
    every = effects.stocks_with(facts, thing, stated=False)
    if wanted.flags & {"left", "still"}:
        stated = [stock for stock in stated if any(move.sign <= 0 for move in stock.moves)] or stated
    elif "total" in wanted.flags:
        stated += [stock for stock in every if stock not in stated and any(move.sign > 0 for move in stock.moves)]
    return stated or every


def _owned_stocks(facts: Facts, owner: Entity, thing: Thing) -> list[Stock]:
    own = effects.stock_at(facts, owner, thing)
    if own and not any(effects.stock_at(facts, member, thing) for member in owner.members):
        return [own]
    if owner.members:
        return [effects.stock_at(facts, member, thing) or facts.stock_of(member) for member in owner.members]
    alike = [stock for stock in effects.stocks_with(facts, thing) if is_of_kind(stock.holder, owner)]
    return alike or [facts.stock_of(owner)]


def _is_at(facts: Facts, stock: Stock, place: Entity) -> bool:
    """Whether a stock that the place does not hold is there all the same, as the scene or a tag says."""
    tag = Thing(place.head, place.modifiers)
    if stock.holder is None and is_setting(facts, tag):
        return True
    return any(has_tag(move.entry, tag) for move in stock.moves if move.is_start)


def held(facts: Facts, wanted: Description, time: float) -> Expr:
    """How much is had, or is at a place, just before `time`."""
    if time == ledger.END and (contents := _in_containers(facts, wanted)) is not None:
        return contents
    stocks = stocks_for(facts, wanted)
    if len(stocks) > 1 and (part := _part_of_all(facts, wanted.thing)) is not None:
        return part
    is_stated = any(move.is_start for stock in stocks for move in stock.moves)
    if not wanted.agent and not is_stated and (implied := _implied(facts, wanted)) is not None:
        return implied
    if not stocks:
        raise Flawed(f"The story says nothing about how many {wanted.thing.words()} there are.")
    return _sum_of_stocks(facts, stocks, wanted, time)


def _in_containers(facts: Facts, wanted: Description) -> Expr | None:
    """The amount for "How many pens are in the boxes?", from the number of boxes and what each holds."""
    place, thing = wanted.place, wanted.thing
    if place is None or not place.plural:
        return None
    owners = {entry.agent for entry in facts.entries if entry.thing.head == place.head}
    if place.owner and len(owners) > 1:
        raise Unreadable(f"I cannot tell which are {place.label}.")
    containers = Thing(place.head, place.modifiers, label=place.label.removeprefix("the "))
    count = supplies.supply(facts, containers, None)
    some_move = any(thing.covers(e.thing) and e.kind != "hold" and not e.rate for e in facts.entries)
    if count is None or some_move:
        return None
    return conversion.convert(facts, count, containers, thing, forward_only=True)


def _part_of_all(facts: Facts, thing: Thing) -> Expr | None:
    """A part of several stocks together, which holds only until something else happens."""
    part = ledger.part_value(facts, thing, facts.entries)
    if part is None:
        return None
    value, since = part
    if any(entry.time > since and entry.kind != "part" for entry in facts.entries):
        raise Unreadable(f"I cannot tell whose {thing.words()} these are.")
    return value


def _implied(facts: Facts, wanted: Description) -> Expr | None:
    """How many there are where no stock is stated: a part, or all that were handled."""
    if wanted.place is None and (part := ledger.part_value(facts, wanted.thing, facts.entries)):
        return part[0]
    if wanted.place or wanted.flags & {"left", "still", "now", "start"}:
        return None
    found = supplies.supply(facts, wanted.thing, None)
    kinds = {entry.kind for entry in facts.entries if holds(facts, entry, wanted.thing)}
    return found if kinds <= HANDLING_KINDS else None


def _sum_of_stocks(facts: Facts, stocks: list[Stock], wanted: Description, time: float) -> Expr:
    thing, left = wanted.thing, bool(wanted.flags & {"left", "still", "over"})
    total = ledger.sum_of(ledger.balance(facts, _at_place(facts, s, wanted), thing, time, left) for s in stocks)
    _require_separate(stocks)
    if len(stocks) > 1 and any(is_sample(facts, stock) for stock in stocks):
        raise Unreadable("I cannot tell whether one of these amounts is part of the other.")
    if wanted.flags & {"left", "over"} and time == ledger.END:
        _require_loss(facts, stocks, wanted)
    total = _after_joint_changes(facts, total, stocks, thing, time)
    if len(stocks) > 1:
        facts.situation("put-together")
    return facts.note(total, thing)


def _require_loss(facts: Facts, stocks: list[Stock], wanted: Description) -> None:
    """What is "left" is what remains after a loss: "He had 60 plums and picked 15" is no story of gaining."""
    signs = [{move.sign for move in stock.moves if holds(facts, move.entry, wanted.thing)} for stock in stocks]
    shared = any(stock.holder and stock.holder.members for stock in facts.stocks)
    has_parts = any(1 in some for some in signs) or len(_stated(facts, stocks, wanted)) > 1
    if has_parts and not (shared or _is_regrouped(facts) or any(-1 in some for some in signs)):
        raise Unreadable(f'I cannot tell what "left" means, since no {wanted.thing.words()} are taken away.')
    is_partly_untouched = any(-1 in some for some in signs) and not all(-1 in some for some in signs)
    if is_partly_untouched and not (shared or wanted.agent or "total" in wanted.flags):
        raise Unreadable(f"I cannot tell whose {wanted.thing.words()} the question is about.")


def _is_regrouped(facts: Facts) -> bool:
    """Whether things may be left from being packed or made into others, or taken from each container."""
    kinds, flags = ("fill", "make", "share", "put"), {"regroup", "left"}
    if any(entry.kind in kinds or entry.flags & flags for entry in facts.entries):
        return True
    return any(move.sign < 0 for stock in facts.stocks if stock.each for move in stock.moves)


def _stated(facts: Facts, stocks: list[Stock], wanted: Description) -> list[Move]:
    return [move for stock in stocks for move in moves_of(facts, stock, wanted.thing) if not move.sign]


def _require_separate(stocks: list[Stock]) -> None:
    """Reject adding up "the farm" and "the farm pond", or Mr. Lee's students and the class's."""
    places = dict.fromkeys(stock.holder for stock in stocks if stock.holder and not stock.holder.is_name)
    has_owner = any(stock.holder and stock.holder.is_name for stock in stocks)
    if has_owner and any(place.head in nouns.listed("collective") for place in places):
        raise Unreadable("I cannot tell whether one of these amounts is part of the other.")
    if any(_may_contain(outer, inner) for outer, inner in permutations(places, 2)):
        raise Unreadable("I cannot tell whether one of these places is inside the other.")


def _may_contain(outer: Entity, inner: Entity) -> bool:
    is_larger = PLACE_RANKS.get(outer.head, 0) > PLACE_RANKS.get(inner.head, 0)
    return is_larger or outer.head in inner.modifiers or inner.owner is outer


def _after_joint_changes(facts: Facts, total: Expr, stocks: list[Stock], thing: Thing, time: float) -> Expr:
    """The total after what the owners did together: "They eat 3 of the pears"."""
    owners = {stock.holder for stock in stocks}
    for joint in facts.stocks:
        members = set(joint.holder.members) if joint.holder else set()
        if joint in stocks or not owners & members:
            continue
        changes = [m for m in joint.moves if m.sign and m.entry.time < time and holds(facts, m.entry, thing)]
        if changes and owners != members:
            raise Unreadable(f"I cannot tell whose {thing.words()} these are.", changes[0].entry.sentence)
        total = ledger.changed(facts, total, changes, thing)
    return total


def _at_place(facts: Facts, stock: Stock, wanted: Description) -> Stock:
    """The part of an owner's stock that is at the place asked about."""
    moves = moves_of(facts, stock, wanted.thing)
    places = {move.entry.place for move in moves if move.sign == 0 and move.entry.place}
    places |= {move.entry.place for move in moves if places and "located" in move.entry.flags and move.entry.place}
    if wanted.place is None or stock.holder is wanted.place or places <= {wanted.place}:
        return stock
    if wanted.place not in places or any(move.sign for move in moves):
        raise Unreadable(f"I cannot tell how many {wanted.thing.words()} are {wording.at(wanted.place)}.")
    return Stock(stock.holder, True, None, [move for move in moves if move.entry.place is wanted.place])
