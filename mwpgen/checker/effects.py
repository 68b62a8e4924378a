"""Deciding whose stock an entry changes. Where that is open to two readings, the stock is marked as in doubt."""

from dataclasses import replace

from mwpgen.checker import ledger
from mwpgen.checker.facts import GAINS, LOSSES, Entry, Facts, Move, Stock
from mwpgen.checker.things import Entity, Thing
from mwpgen.checker.verdicts import Unreadable
from mwpgen.language import nouns

# Other verbs of making can also work on things that are already there: "she paints 4 eggs".
MAKING = ("make", "build", "create", "craft", "produce", "grow")
PICKING = ("pick", "harvest", "pluck")


def stocks_with(facts: Facts, thing: Thing, stated: bool = True) -> list[Stock]:
    """The stocks that have had any kind of `thing`; with `stated`, only those whose start the story gives."""
    general = thing.general()
    return [
        stock
        for stock in facts.stocks
        if not stock.each
        and any(
            (move.sign == 0 or move.fresh or not stated)
            and (
                ledger.holds(facts, move.entry, general)
                or (move.entry.thing.covers(thing)
                and not thing.unit)
                or (move.entry.thing.overlaps(thing)
                and move.entry.thing.unit)
            )
            for move in stock.moves
        )
    ]


def stock_at(facts: Facts, place: Entity | None, thing: Thing) -> Stock | None:
    """The stock of `thing` that the story has put at this place, or with this owner."""
    for stock in stocks_with(facts, thing, stated=False) if place else ():
        if stock.holder is place or any(move.entry.place is place and move.sign == 0 for move in stock.moves):
            return stock
    return None


def _tracked(facts: Facts, entry: Entry) -> Thing:
    """The thing whose stock the entry bears on: for "2 boxes of pens" that is pens, unless there is a stock of boxes."""
    inner = entry.inside.moves[0].entry.thing if entry.inside else entry.thing.stuff
    if inner is None or entry.kind == "hold" or stocks_with(facts, entry.thing, stated=False):
        return entry.thing
    return inner if stocks_with(facts, inner, stated=False) else entry.thing


def apply(facts: Facts, entry: Entry, source: Entity | None) -> None:
    """Record the entry's moves. `source` is where the clause says that the things come from."""
    holders = stocks_with(facts, _tracked(facts, entry))
    same = [stock for stock in holders if any(move.entry.thing.head == entry.thing.head for move in stock.moves)]
    holders = same or holders
    sole = holders[0] if len(holders) == 1 else None
    if "earlier" in entry.flags or entry.kind == "do":
        for stock in holders:
            if entry.kind != "do" or stock.holder is entry.agent or stock.is_place or "partitive" in entry.flags:
                stock.doubts.append(entry)
    if entry.kind == "make" and entry.agent:
        # "She makes an apple pie" may use up her apples.
        for word in entry.thing.modifiers | (
            {entry.thing.stuff.head} if entry.thing.stuff and "article" in entry.flags else set()
        ):
            if (stock := stock_at(facts, entry.agent, Thing.named(word))) and word != entry.thing.head:
                stock.doubts.append(replace(entry, thing=Thing.named(word)))
    if entry.kind == "hold":
        _state(facts, entry, sole)
    elif entry.kind in LOSSES:
        _loss(facts, entry, source, holders)
    elif entry.kind in GAINS or entry.kind == "take":
        _gain(facts, entry, source, holders)
    elif entry.kind in ("put", "share"):
        _put(facts, entry, source, holders)
    elif entry.kind in ("arrive", "leave"):
        stock = stock_at(facts, source or entry.place, _tracked(facts, entry))
        elsewhere = (
            entry.place
            and entry.kind == "arrive"
            and sole
            and sole.holder
            and "more" not in entry.flags
            and entry.verb not in ("get on", "board", "climb aboard", "join")
        )
        if stock is None and (elsewhere or len(holders) > 1 or (source and sole and sole.holder)):
            raise Unreadable(f"I cannot tell where these {entry.thing.words()} {entry.verb}.")
        stock = stock or sole or facts.stock_of(entry.place, is_place=True)
        fresh = entry.kind == "arrive" and not stock.moves and "more" not in entry.flags and "stayers" in facts.asks
        stock.moves.append(Move(entry, 1 if entry.kind == "arrive" else -1, fresh=fresh))
    elif entry.kind in ("rise", "fall"):
        facts.stock_of(entry.agent, is_place=True).moves.append(Move(entry, 1 if entry.kind == "rise" else -1))


def _state(facts: Facts, entry: Entry, sole: Stock | None) -> None:
    stock = stock_at(facts, entry.agent or entry.place, _tracked(facts, entry))
    if stock is None and entry.agent is None:
        others = stocks_with(facts, _tracked(facts, entry), stated=False)
        goes_on = entry.flags & {"now", "left", "total", "still", "also", "start", "more", "listed"}
        if entry.place is None and len(others) > 1 and "total" in entry.flags:
            raise Unreadable(f"I cannot tell which {entry.thing.words()} this total takes in.")
        only = sole or (others[0] if len(others) == 1 else None)
        if only and (
            (entry.place is None
            and (goes_on or only.is_place or _has_parts(facts, entry)))
            or (goes_on
            and only.holder is None)
        ):
            stock = only
        elif others and "now" in entry.flags:
            raise Unreadable(f"I cannot tell whether these are the same {entry.thing.words()} as before.")
        elif entry.place is None and others and not only:
            raise Unreadable(f"I cannot tell where these {entry.thing.words()} are.")
        elif entry.place is None and only:
            only.doubts.append(entry)
    stock = stock or facts.stock_of(entry.agent or entry.place, is_place=entry.agent is None)
    stock.is_place |= "measure" in entry.flags
    stock.moves.append(Move(entry, 0))


def _has_parts(facts: Facts, entry: Entry) -> bool:
    return any(rate.kind == "ratio" for rate in facts.rates) or "regroup" in entry.flags


def _own(facts: Facts, entry: Entry) -> Stock | None:
    """The agent's stock, if the agent is known to have the thing."""
    agent = entry.agent
    if agent and agent.members and any(stock_at(facts, member, _tracked(facts, entry)) for member in agent.members):
        return facts.stock_of(agent)
    return stock_at(facts, agent, _tracked(facts, entry))


def _is_animal(entity: Entity | None) -> bool:
    return entity is not None and not entity.is_name and "animal" in nouns.categories(entity.head)


def _loss(facts: Facts, entry: Entry, source: Entity | None, holders: list[Stock]) -> None:
    agent, sole = entry.agent, holders[0] if len(holders) == 1 else None
    receiver = stock_at(facts, entry.other, _tracked(facts, entry))
    if entry.other and entry.other is agent:
        raise Unreadable(f"{agent.label} cannot {entry.verb} things to {agent.label}.")
    stock = stock_at(facts, source, _tracked(facts, entry)) or _own(facts, entry)
    if "owned" in entry.flags:
        stock = stock_at(facts, source, _tracked(facts, entry)) or facts.stock_of(source)
    if (
        stock is None
        and sole
        and sole is not receiver
        and entry.kind != "pay"
        and source is None
        and "own" not in entry.flags
    ):
        animal = _is_animal(agent) and not _is_animal(sole.holder) and entry.kind == "consume"
        if "partitive" in entry.flags or sole.is_place or agent is None or animal:
            stock = sole
        elif entry.kind == "consume" and agent.owner is sole.holder and sole.holder:
            sole.moves.append(Move(entry, -1, only_if_left=True))
            return
    owners = tuple(holder.holder for holder in holders if holder.holder)
    if (
        stock is None
        and "partitive" in entry.flags
        and not entry.flags & {"own", "owned"}
        and len(owners) == len(holders) > 1
        and not receiver
    ):
        group = next((s.holder for s in facts.stocks if s.holder and set(s.holder.members) == set(owners)), None)
        stock = facts.stock_of(
            group or Entity("", " and ".join(owner.label for owner in owners), plural=True, members=owners)
        )
    if stock is None:
        if entry.kind != "pay" or agent is None:
            for holder in holders:
                holder.doubts += [entry] if holder is not receiver and (receiver is None or agent is None) else []
        stock = facts.stock_of(agent) if agent else None
    if stock:
        stock.moves.append(Move(entry, -1))
    if entry.kind == "give" and entry.other is None:
        for holder in holders:
            if holder is not stock and (entry.verb in ("give back", "return") or stock not in holders):
                holder.doubts.append(entry)
    if entry.other and entry.kind in ("give", "sell", "pay"):
        (receiver or facts.stock_of(entry.other)).moves.append(Move(entry, 1))
    elif (
        entry.kind == "give"
        and entry.place
        and (place := stock_at(facts, entry.place, _tracked(facts, entry)))
        and place is not stock
    ):
        place.doubts.append(entry)


def _gain(facts: Facts, entry: Entry, source: Entity | None, holders: list[Stock]) -> None:
    agent, own = entry.agent, _own(facts, entry)
    others = [stock for stock in holders if stock is not own]
    sole = others[0] if len(others) == 1 else None
    origin = stock_at(facts, source, _tracked(facts, entry))
    if source and source is agent:
        raise Unreadable(f"{agent.label} cannot get things from {agent.label}.")
    takes = entry.kind == "take" or entry.verb in PICKING
    if (
        sole
        and sole.is_place
        and own is None
        and entry.verb in ("bring", "bring in")
        and "more" in entry.flags
        and entry.place in (None, sole.holder)
    ):
        sole.moves.append(Move(entry, 1))
        return
    if sole and own is None and entry.verb == "adopt" and (agent is None or agent.plural):
        sole.moves.append(Move(entry, -1))
        return
    if (
        agent is None
        and own is None
        and not takes
        and entry.kind in ("make", "receive", "gather")
        and "partitive" not in entry.flags
    ):
        if sole and "more" in entry.flags:
            sole.moves.append(Move(entry, 1))
        for stock in others if not (sole and "more" in entry.flags) else ():
            stock.doubts.append(entry)
        if others:
            return
    if origin is None and source is None and sole and entry.kind not in ("make", "fill", "earn"):
        customers = (entry.kind == "buy" or (entry.verb in ("borrow", "check out") and sole.is_place)) and (
            agent is None or (agent.plural and not agent.members)
        )
        if (
            ("partitive" in entry.flags
            and own is None)
            or customers
            or (takes
            and (
                sole.is_place
                or (entry.kind == "take"
                and own is None
                and (entry.verb != "take" or not entry.tags)
                and _removes(entry, sole))
            ))
        ):
            origin = sole
    if origin:
        origin.moves.append(Move(entry, -1))
    elif entry.kind == "take" and own and entry.verb not in ("grab", "steal"):
        removed = entry.verb not in ("take",) or source is not None
        own.moves.append(Move(entry, -1)) if removed and not others and source is None else own.doubts.append(entry)
        return
    elif "partitive" in entry.flags and own:
        own.doubts.append(entry)
    else:
        for stock in others:
            if (
                entry.kind == "take"
                or (stock.is_place
                and (source is None or stock.holder is None)
                and "implied" not in entry.flags)
            ):
                stock.doubts.append(entry)
    if agent and (origin is None or origin is not own):
        stock = own or facts.stock_of(agent)
        fresh = own is None and "more" not in entry.flags and entry.kind != "take"
        fresh |= (
            own is not None
            and "more" not in entry.flags
            and not any(m.entry.thing.overlaps(entry.thing) for m in own.moves)
            and entry.kind != "take"
        )
        stock.moves.append(Move(entry, 1, fresh=fresh))
        reworks = entry.kind in ("make", "fill") and entry.verb not in MAKING and "more" not in entry.flags
        if own and (
            entry.flags & {"for someone", "elsewhere"}
            or (reworks
            and any(m.sign == 0 or m.entry.verb != entry.verb for m in own.moves if m.entry.thing.overlaps(entry.thing)))
        ):
            stock.doubts.append(entry)
    if entry.other and (receiver := stock_at(facts, entry.other, _tracked(facts, entry))):
        receiver.doubts.append(entry)


def _removes(entry: Entry, stock: Stock) -> bool:
    """Whether taking these things can only mean taking them from this owner: "takes 3 away", "steals 3"."""
    return entry.verb != "take" or "elided" in entry.flags or stock.is_place


def _put(facts: Facts, entry: Entry, source: Entity | None, holders: list[Stock]) -> None:
    own, sole = _own(facts, entry), holders[0] if len(holders) == 1 else None
    target = stock_at(facts, entry.place, _tracked(facts, entry))
    if entry.kind == "share" or "regroup" in entry.flags:
        target = None
    elif target is None and sole and "partitive" not in entry.flags:
        adds = (
            entry.verb in ("add", "deposit")
            and (sole is own or own is None)
            and (entry.place is None or sole.holder is None or entry.verb == "deposit")
        )
        adds |= (
            sole is own
            and entry.verb == "put in"
            and entry.place is None
            and any(m.entry.place for m in sole.moves if not m.sign)
        )
        adds |= (
            sole is own and "more" in entry.flags and entry.place is None and entry.verb in ("plant", "add", "stock")
        )
        if adds or (sole.is_place and (entry.place is None or (sole.holder is None and "more" in entry.flags))):
            target = sole
    origin = (
        stock_at(facts, source, _tracked(facts, entry))
        or own
        or (sole if "partitive" in entry.flags or (entry.agent is None and target is None) else None)
    )
    if origin is target and origin is not None and "partitive" in entry.flags:
        raise Unreadable(f"I cannot tell where these {entry.thing.words()} go.")
    if origin and origin is not target:
        shared_out = entry.kind == "share" and entry.other is not None
        if "more" in entry.flags and not any(move.entry.kind == "put" for move in origin.moves):
            origin.doubts.append(entry)
        else:
            origin.moves.append(Move(entry, -1, only_if_left=source is None and not shared_out))
    if target is None:
        for stock in holders:
            stock.doubts += [entry] if stock is not origin and (stock.is_place or origin is None) else []
        target = facts.stock_of(entry.place, is_place=True) if entry.place and "regroup" not in entry.flags else None
    if target:
        target.moves.append(
            Move(entry, 1, fresh="new place" in entry.flags and not target.moves and "more" not in entry.flags)
        )
