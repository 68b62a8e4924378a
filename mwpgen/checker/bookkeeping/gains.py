"""Whose stock goes up when things are gathered, made, received, bought or taken, and whose goes down."""

from mwpgen.checker.bookkeeping.holders import Change, is_account, only
from mwpgen.checker.facts.record import Entry, Move, Stock
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import NOUNS, VERBS
from mwpgen.language import nouns

MAKING = VERBS["making"]


def apply_gain(change: Change) -> None:
    entry, own = change.entry, change.own()
    others = [stock for stock in change.holders if stock is not own]
    origin = change.stock_at(change.source)
    if entry.agent and change.source is entry.agent:
        raise Unreadable(f"{entry.agent.label} cannot get things from {entry.agent.label}.")
    if own is None and _changes_only_others(change, others):
        return
    sole = only(others)
    if change.source is None and sole and _comes_from(entry, sole, own):
        origin = sole
    if origin and change.source is None and _may_be_new(entry, origin):
        change.doubt(origin)
    elif origin:
        origin.moves.append(Move(entry, -1, only_if_left=entry.verb in VERBS["marring"] and not change.source))
    elif entry.kind == "take" and own and entry.verb not in VERBS["seizing"]:
        _take_from_own(change, own, others)
        return
    else:
        _doubt_origins(change, own, others)
    if entry.agent and (origin is None or origin is not own):
        _add_to_agent(change, own)
    if receiver := change.stock_at(entry.other):
        change.doubt(receiver)


def _takes(entry: Entry) -> bool:
    return entry.kind == "take" or entry.verb in VERBS["picking"]


def _changes_only_others(change: Change, others: list[Stock]) -> bool:
    """Apply a gain that starts no stock of the agent's, and say whether this is one."""
    entry, sole = change.entry, only(others)
    if sole and _is_brought_to(entry, sole):
        sole.moves.append(Move(entry, 1))
    elif sole and entry.verb == "adopt" and (entry.agent is None or entry.agent.plural):
        sole.moves.append(Move(entry, -1))
    elif not (others and _appears(entry)):
        return False
    elif sole and "more" in entry.flags:
        sole.moves.append(Move(entry, 1))
    else:
        change.doubt(*others)
    return True


def _is_brought_to(entry: Entry, stock: Stock) -> bool:
    """As in "5 chairs are in the hall. Ana brings 3 more"."""
    brings_more = entry.verb in VERBS["bringing"] and "more" in entry.flags
    return brings_more and stock.is_place and entry.place in (None, stock.holder)


def _appears(entry: Entry) -> bool:
    """Whether new things come with no agent: "3 more pies are baked"."""
    if entry.agent or _takes(entry) or "partitive" in entry.flags:
        return False
    return entry.kind in ("make", "receive", "gather")


def _comes_from(entry: Entry, stock: Stock, own: Stock | None) -> bool:
    """Whether the things must be from the only other stock: "Bo buys 3 of them", "Bo steals 3"."""
    if entry.kind in ("make", "fill", "earn"):
        return False
    if ("partitive" in entry.flags and own is None) or _is_by_customers(entry, stock):
        return True
    if stock.is_place:
        return _takes(entry)
    return entry.kind == "take" and own is None and _removes(entry)


def _may_be_new(entry: Entry, stock: Stock) -> bool:
    """Whether what is picked may go to the stock: "There are 5 plums in a basket. Bo picks 3"."""
    if "partitive" in entry.flags or any(move.sign < 0 for move in stock.moves):
        return False
    is_container = stock.holder is not None and stock.holder.head in nouns.listed("container")
    return "more" in entry.flags or (is_container and entry.verb in (*VERBS["picking"], "cut"))


def _is_by_customers(entry: Entry, stock: Stock) -> bool:
    """As in "customers buy 3" and "3 are borrowed"."""
    is_custom = entry.kind == "buy" or (entry.verb in VERBS["borrowing"] and stock.is_place)
    if entry.kind == "buy" and (entry.agent is None or "more" in entry.flags):
        return False  # "3 are bought" may be bought for the stock
    agent, holder = entry.agent, stock.holder
    if not is_custom or agent is None:
        return is_custom
    sells = holder is None or not holder.is_place or holder.head in NOUNS["sellers"]
    are_children = agent.head in ("child", "student") or "child" in nouns.categories(agent.head)
    return agent.plural and (agent.head in NOUNS["customers"] or (sells and are_children))


def _removes(entry: Entry) -> bool:
    """Whether taking can only mean taking from their owner: "steals 3" or "takes 3", but not "takes 3 to school"."""
    return entry.verb != "take" or (not entry.tags and "elided" in entry.flags)


def _take_from_own(change: Change, own: Stock, others: list[Stock]) -> None:
    """An owner who "removes 3" has fewer; one who "takes 3" may have more or fewer."""
    entry = change.entry
    is_unclear = entry.verb == "take" or (entry.verb == "withdraw" and not is_account(own))
    if not is_unclear and not others and change.source is None:
        own.moves.append(Move(entry, -1, only_if_left=entry.verb in VERBS["marring"]))
    else:
        change.doubt(own)


def _doubt_origins(change: Change, own: Stock | None, others: list[Stock]) -> None:
    """Mark the stocks that things of no known origin may be from."""
    entry = change.entry
    is_borrowed = entry.verb == "borrow" and change.source is None and own is None
    if "partitive" in entry.flags and own:
        change.doubt(own)
    elif entry.kind == "take" or (entry.kind == "buy" and entry.agent is None) or is_borrowed:
        change.doubt(*others)
    elif "implied" not in entry.flags:
        change.doubt(*(s for s in others if s.is_place and (change.source is None or s.holder is None)))


def _add_to_agent(change: Change, own: Stock | None) -> None:
    entry = change.entry
    stock = own or change.facts.stock_of(entry.agent)
    is_first = own is None or not _moves_of_thing(own, entry)
    stock.moves.append(Move(entry, 1, fresh=is_first and "more" not in entry.flags and entry.kind != "take"))
    if own and (entry.flags & {"for someone", "elsewhere"} or _may_rework(entry, own) or _may_be_own_crop(entry, own)):
        change.doubt(own)


def _may_be_own_crop(entry: Entry, own: Stock) -> bool:
    """Whether what is picked may be what the agent had: "He has 60 plums in his garden. He picks 15"."""
    is_planted = any(move.sign == 0 and move.entry.place for move in _moves_of_thing(own, entry))
    return is_planted and entry.verb in VERBS["picking"] and "more" not in entry.flags


def _moves_of_thing(stock: Stock, entry: Entry) -> list[Move]:
    return [move for move in stock.moves if move.entry.thing.overlaps(entry.thing)]


def _may_rework(entry: Entry, own: Stock) -> bool:
    """Whether the things may be ones that the agent had: "Ana has 9 eggs. She paints 4", "earns $9 and saves $4"."""
    others = [move for move in _moves_of_thing(own, entry) if move.sign == 0 or move.entry.verb != entry.verb]
    if entry.verb == "save":
        return any(move.sign > 0 for move in others)
    reworks = entry.verb in VERBS["handling"] or (entry.kind in ("make", "fill") and entry.verb not in MAKING)
    return reworks and "more" not in entry.flags and bool(others)
