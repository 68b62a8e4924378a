"""The amount that a description picks out: what someone has, what they did, or what something costs."""

from mwpgen.checker.bookkeeping import effects, ledger, prices
from mwpgen.checker.bookkeeping.matching import matching_deeds
from mwpgen.checker.facts import wording
from mwpgen.checker.facts.containment import stocks_any
from mwpgen.checker.facts.record import Entry, Facts, Move, Value
from mwpgen.checker.facts.times import is_when
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.meaning.holdings import held, stocks_for
from mwpgen.checker.meaning.occasions import with_tag
from mwpgen.checker.verdicts import Flawed
from mwpgen.equation import Expr


def measure(facts: Facts, wanted: Description, time: float = ledger.END) -> Expr:
    if wanted.priced:
        return prices.price_of(facts, wanted.priced, wanted.thing)
    if wanted.kind == "hold":
        return held(facts, wanted, ledger.START if "start" in wanted.flags else time)
    if entries := deeds_for(facts, wanted):
        return ledger.deeds(facts, entries, wanted.thing)
    part = ledger.part_value(facts, wanted.thing, facts.entries)
    if part and deeds_for(facts, Description(wanted.kind, wanted.verb, wanted.thing.general(), wanted.agent), True):
        return part[0]
    raise Flawed(f"The story does not say {_in_words(wanted)}.")


def _in_words(wanted: Description) -> str:
    """For example "how many dollars Jason spends at the music store"."""
    text = wording.how_many(wanted.kind, wanted.verb, wanted.thing, wanted.agent)
    return text + wording.circumstances(wanted.kind, wanted.verb, wanted.tags, wanted.other, wanted.place)


def deeds_for(facts: Facts, wanted: Description, whole: bool = False) -> list[Entry]:
    """The deeds that fit. There are none for a kind that is only a part of a deed, unless `whole`."""
    if not whole and ledger.part_value(facts, wanted.thing, facts.entries):
        return []
    entries = matching_deeds(facts, wanted.verb, wanted.agent, wanted.other, wanted.thing)
    _require_every_member(wanted, entries)
    if "spans" in wanted.flags:
        chosen = [with_tag(facts, entries, tag) for tag in wanted.tags]
        return list(dict.fromkeys(entry for some in chosen for entry in some)) if all(chosen) else []
    for tag in wanted.tags:
        if "scene" not in wanted.flags or is_when(tag) or tag.head.endswith("ing"):
            entries = with_tag(facts, entries, tag)
    return entries


def _require_every_member(wanted: Description, entries: list[Entry]) -> None:
    """Reject "How many did Ana and Bo pick?" when only Ana's number is told."""
    group = wanted.agent
    if group is None or not entries or any(entry.agent is group for entry in entries):
        return
    for member in group.members:
        if not any(member in (entry.agent, entry.other) for entry in entries):
            raise Flawed(f"The story does not say {wording.how_many(wanted.kind, wanted.verb, wanted.thing, member)}.")


def suppose(facts: Facts, wanted: Description) -> None:
    """Give the description an unknown amount, unless the story has already given it one."""
    if wanted.priced:
        return
    if wanted.kind != "hold":
        if not deeds_for(facts, wanted):
            effects.apply(facts, _add_placeholder(facts, wanted), None)
        return
    stocks = stocks_for(facts, wanted)
    is_given = any(stocks_any(facts, stock, wanted.thing) for stock in stocks)
    if is_given or ledger.part_value(facts, wanted.thing, facts.entries):
        return
    entry = _add_placeholder(facts, wanted)
    if wanted.agent is None and len(stocks) == 1:
        stocks[0].moves.append(Move(entry, 0))
    else:
        effects.apply(facts, entry, None)


def _add_placeholder(facts: Facts, wanted: Description) -> Entry:
    value = Value(facts.unknown(_in_words(wanted)))
    facts.time += 1
    entry = Entry(wanted.kind, wanted.verb, wanted.thing, value, facts.time, facts.sentence)
    entry.agent, entry.other, entry.place, entry.tags = wanted.agent, wanted.other, wanted.place, wanted.tags
    entry.flags = {"placeholder", "listed"}
    facts.entries.append(entry)
    return entry
