"""The amount that a description picks out: what someone has, what they did, or what something costs."""

from dataclasses import dataclass

from mwpgen.checker import effects, groups, ledger, prices
from mwpgen.checker.facts import Entry, Facts, Move, Stock, Value
from mwpgen.checker.frames import is_when
from mwpgen.checker.things import Entity, Thing
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import Expr


@dataclass(frozen=True)
class Description:
    """For `kind` "cost", `priced` is the thing whose price is meant."""

    kind: str
    verb: str
    thing: Thing
    agent: Entity | None = None
    other: Entity | None = None
    place: Entity | None = None
    tags: tuple[Thing, ...] = ()
    flags: frozenset[str] = frozenset()
    priced: Thing | None = None


def measure(facts: Facts, wanted: Description, time: float = ledger.END) -> Expr:
    if wanted.priced:
        return prices.price_of(facts, wanted.priced, wanted.thing)
    if wanted.kind == "hold":
        return held(facts, wanted, ledger.START if "start" in wanted.flags else time)
    entries = deeds_for(facts, wanted)
    if entries:
        return ledger.deeds(facts, entries, wanted.thing)
    parts = ledger.part_value(facts, wanted.thing, facts.entries)
    if parts and deeds_for(facts, Description(wanted.kind, wanted.verb, wanted.thing.general(), wanted.agent), True):
        return parts[0]
    who = f"{wanted.agent.label} " if wanted.agent else ""
    when = "".join(f" ({tag.label})" for tag in wanted.tags)
    raise Flawed(f'The story does not say how many {wanted.thing.words()} {who}would "{wanted.verb}"{when}.')


def deeds_for(facts: Facts, wanted: Description, whole: bool = False) -> list[Entry]:
    if not whole and ledger.part_value(facts, wanted.thing, facts.entries):
        return []
    entries = ledger.matching_deeds(facts, wanted.verb, wanted.agent, wanted.other, wanted.thing)
    members = wanted.agent.members if wanted.agent else ()
    if members and not any(entry.agent is wanted.agent for entry in entries):
        for member in members:
            if entries and not any(member in (entry.agent, entry.other) for entry in entries):
                raise Flawed(f"The story does not say how many {wanted.thing.words()} for {member.label}.")
    if "spans" in wanted.flags:
        chosen = [_tagged(facts, entries, tag) for tag in wanted.tags]
        return list(dict.fromkeys(entry for some in chosen for entry in some)) if all(chosen) else []
    for tag in wanted.tags:
        if "scene" in wanted.flags and not is_when(tag) and not tag.head.endswith("ing"):
            continue
        entries = _tagged(facts, entries, tag)
    return entries


def has_tag(entry: Entry, tag: Thing) -> bool:
    return any(tag.covers(own) or (own.stuff and tag.covers(own.stuff)) for own in entry.tags)


def _tagged(facts: Facts, entries: list[Entry], tag: Thing) -> list[Entry]:
    """The entries at this time or place. Every other must be known to be at another."""
    having = [entry for entry in entries if has_tag(entry, tag)]
    span, spans = ledger.span_of(tag), [[ledger.span_of(own) for own in entry.tags] for entry in entries]
    if span is not None and tag.head in ("day", "today", "week", "weekend") and tag.modifiers <= {"this"}:
        within = (0,) if span == 1 else (0, 1)
        days = {own.head for entry in entries for own in entry.tags if ledger.span_of(own) == 1}
        fits = tag.head != "weekend" or days <= {"saturday", "sunday"}
        if fits and all(
            (any(s in within for s in own) and all(s in (None, *within) for s in own)) or e in having
            for e, own in zip(entries, spans, strict=True)
        ):
            return entries
    parts = [entry for entry in having if "spans" not in entry.flags]
    if not having:
        rivals = any(is_when(own) == is_when(tag) and not own.covers(tag) for entry in entries for own in entry.tags)
        return entries if is_setting(facts, tag) and not (rivals and is_when(tag)) else []
    for entry in entries:
        if entry not in having and not is_when(tag) and any(tag.head in own.modifiers for own in entry.tags):
            raise Unreadable(f'I cannot tell whether this was also "{tag.label}".', entry.sentence)
        contrast = any(is_when(own) == is_when(tag) and not any(has_tag(e, own) for e in parts) for own in entry.tags)
        if entry not in having and not contrast and not entry.flags & {"total", "summary"}:
            raise Unreadable(f'I cannot tell whether this was also "{tag.label}".', entry.sentence)
    return parts


def is_setting(facts: Facts, tag: Thing) -> bool:
    """Whether the story mentions this only as the scene of everything."""
    return any(tag.overlaps(thing) for thing in facts.setting)


def stocks_for(facts: Facts, wanted: Description) -> list[Stock]:
    thing, agent = wanted.thing, wanted.agent
    if agent and agent.members:
        shared = effects.stock_at(facts, agent, thing)
        if shared and not any(effects.stock_at(facts, member, thing) for member in agent.members):
            return [shared]
        return [effects.stock_at(facts, member, thing) or facts.stock_of(member) for member in agent.members]
    if agent:
        if found := effects.stock_at(facts, agent, thing):
            return [found]
        kind = Thing(agent.head, agent.modifiers)
        alike = [
            s
            for s in effects.stocks_with(facts, thing)
            if s.holder
            and agent.plural
            and not s.holder.is_name
            and kind.covers(Thing(s.holder.head, s.holder.modifiers))
        ]
        return alike or [facts.stock_of(agent)]
    if found := effects.stock_at(facts, wanted.place, thing):
        return [found]
    stated = [stock for stock in effects.stocks_with(facts, thing) if not ledger.is_sample(facts, stock)]
    if wanted.place:
        place = Thing(wanted.place.head, wanted.place.modifiers)
        unplaced = len(stated) == 1 and stated[0].holder is None
        tagged = len(stated) == 1 and any(
            has_tag(move.entry, place) for move in stated[0].moves if move.sign == 0 or move.fresh
        )
        if not ((unplaced and is_setting(facts, place)) or tagged):
            return [facts.stock_of(wanted.place, is_place=True)]
    if "total" in wanted.flags and not wanted.flags & {"left", "still"}:
        gainers = [
            s
            for s in effects.stocks_with(facts, thing, stated=False)
            if s not in stated and any(m.sign > 0 for m in s.moves)
        ]
        stated += gainers
    if len(stated) > 1 and wanted.flags & {"left", "still"}:
        stated = [stock for stock in stated if any(m.sign <= 0 for m in stock.moves)] or stated
    return stated or effects.stocks_with(facts, thing, stated=False)


def held(facts: Facts, wanted: Description, time: float) -> Expr:
    thing = wanted.thing
    if wanted.place and wanted.place.plural and time == ledger.END:
        containers = Thing(wanted.place.head, wanted.place.modifiers, label=wanted.place.label.removeprefix("the "))
        count = groups.supply(facts, containers, None)
        loose = [e for e in facts.entries if thing.covers(e.thing) and e.kind != "hold" and not e.rate]
        if (
            count is not None
            and not loose
            and (found := groups.convert(facts, count, containers, thing, forward_only=True))
        ):
            return found
    stocks = stocks_for(facts, wanted)
    if len(stocks) > 1 and (parts := ledger.part_value(facts, thing, facts.entries)):
        if any(entry.time > parts[1] and entry.kind != "part" for entry in facts.entries):
            raise Unreadable(f"I cannot tell whose {thing.words()} these are.")
        return parts[0]
    if not wanted.agent and not any(move.sign == 0 or move.fresh for stock in stocks for move in stock.moves):
        if parts := ledger.part_value(facts, thing, facts.entries):
            return parts[0]
        if not wanted.place and not wanted.flags & {"left", "still", "now", "start"}:
            found = groups.supply(facts, thing, None)
            kinds = {entry.kind for entry in facts.entries if ledger.holds(facts, entry, thing)}
            if found is not None and kinds <= {"put", "do", "share", "span", "fill"}:
                return found
    if not stocks:
        raise Flawed(f"The story says nothing about how many {thing.words()} there are.")
    left = bool(wanted.flags & {"left", "still", "over"})
    values = [ledger.balance(facts, _at_place(facts, stock, wanted), thing, time, left) for stock in stocks]
    total = ledger.sum_of(values)
    holders = [stock.holder for stock in stocks if stock.holder and not stock.holder.is_name]
    if any(
        outer.head in inner.modifiers or inner.owner is outer
        for outer in holders
        for inner in holders
        if inner is not outer
    ):
        raise Unreadable("I cannot tell whether one of these places is inside the other.")
    for shared in facts.stocks:
        group = shared.holder
        if group and shared not in stocks and any(stock.holder in group.members for stock in stocks):
            changes = [
                m for m in shared.moves if m.sign and m.entry.time < time and ledger.holds(facts, m.entry, thing)
            ]
            if changes and {stock.holder for stock in stocks} != set(group.members):
                raise Unreadable(f"I cannot tell whose {thing.words()} these are.", changes[0].entry.sentence)
            terms = [(m.sign, ledger.worth(facts, m.entry, thing), m.entry.sentence) for m in changes]
            total = ledger.running_total(facts, [(1, ledger.Term(total), facts.sentence), *terms], thing, "")
    if len(values) > 1:
        facts.situation("put-together")
    return facts.note(total, thing)


def _at_place(facts: Facts, stock: Stock, wanted: Description) -> Stock:
    """The part of an owner's stock that is at the place asked about."""
    moves = [move for move in stock.moves if ledger.holds(facts, move.entry, wanted.thing)]
    places = {move.entry.place for move in moves if move.sign == 0 and move.entry.place}
    if wanted.place is None or stock.holder is wanted.place or places <= {wanted.place}:
        return stock
    if wanted.place not in places or any(move.sign for move in moves):
        raise Unreadable(f"I cannot tell how many {wanted.thing.words()} are at {wanted.place.label}.")
    return Stock(stock.holder, True, None, [move for move in moves if move.entry.place is wanted.place])


def suppose(facts: Facts, wanted: Description) -> None:
    """Give the description an unknown amount, unless the story has already given it one."""
    if wanted.priced:
        return
    if wanted.kind == "hold":
        stocks = stocks_for(facts, wanted)
        if any(ledger.holds(facts, move.entry, wanted.thing) for stock in stocks for move in stock.moves):
            return
        if ledger.part_value(facts, wanted.thing, facts.entries):
            return
    elif deeds_for(facts, wanted):
        return
    who = wanted.agent.label if wanted.agent else "there"
    value = Value(facts.unknown(f'how many {wanted.thing.words()} for "{who} {wanted.verb}"'))
    facts.time += 1
    entry = Entry(
        wanted.kind,
        wanted.verb,
        wanted.thing,
        value,
        facts.time,
        facts.sentence,
        wanted.agent,
        wanted.other,
        wanted.place,
        wanted.tags,
        {"placeholder", "listed"},
    )
    facts.entries.append(entry)
    if wanted.kind == "hold" and wanted.agent is None and len(stocks) == 1:
        stocks[0].moves.append(Move(entry, 0))
    else:
        effects.apply(facts, entry, None)
