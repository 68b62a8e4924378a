"""Things dealt into equal groups: how many groups there are, and how many go in each."""

from mwpgen.checker.bookkeeping import groups, ledger
from mwpgen.checker.facts.record import Entry, Facts, Move, Rate, Stock, Value
from mwpgen.checker.facts.things import Thing, over
from mwpgen.checker.statements.amounts import AmountReader, group_situation
from mwpgen.checker.verdicts import Flawed
from mwpgen.equation import Call, Expr


def deal(reader: AmountReader, rate: Rate) -> None:
    """Note that things already counted are now in equal groups, and how many groups that makes."""
    facts = reader.facts
    add_contents(reader, rate)
    earlier = (entry for entry in facts.entries if entry.time < reader.time)
    if rate.count is None and not any(ledger.holds(facts, e, rate.per) and "regroup" not in e.flags for e in earlier):
        add_made_groups(reader, rate)


def add_contents(reader: AmountReader, rate: Rate) -> None:
    """Note what each of the groups holds."""
    contents = reader.holding(rate.thing, Value(lambda: rate.size()))
    reader.facts.stocks.append(Stock(None, each=rate.per, regroups=True, moves=[Move(contents, 0)]))


def gives_size(reader: AmountReader, rate: Rate) -> bool:
    """After "He puts 42 rolls into bags", "he puts 6 in each bag" is the same deed and makes no more bags."""
    if rate.count or reader.frame.flags & {"then", "also", "later"}:
        return False
    awaiting = (other for other in reader.facts.rates if "size to come" in other.flags)
    return any(
        (other.per, other.thing, other.agent, other.sentence + 1) == (rate.per, rate.thing, rate.agent, rate.sentence)
        for other in awaiting
    )


def add_made_groups(reader: AmountReader, rate: Rate) -> None:
    """Add the groups that the things fill: the bags of "she puts 12 pens into bags of 4"."""
    rate.flags.add("makes groups")
    entry = _add_groups(reader, "fill", rate.per, Value(lambda: groups.made(reader.facts, rate)), regroup=True)
    _agent_stock(reader).moves.append(Move(entry, 1, fresh=True))


def add_held_groups(reader: AmountReader, per: Thing, count: Value, regroup: bool) -> None:
    """Add the 4 boxes of "each of 4 boxes", or equate them with the boxes counted before."""
    facts = reader.facts
    earlier = (e for e in facts.entries if e.time < reader.time and e.kind != "span" and "article" not in e.flags)
    if any(per.covers(entry.thing) for entry in earlier):
        facts.claim(count, lambda: reader.values.supply(per, reader.time))
    else:
        entry = _add_groups(reader, "hold", per, count, regroup)
        _agent_stock(reader).moves.append(Move(entry, 0))


def add_span(reader: AmountReader, per: Thing, count: Value, regroup: bool) -> None:
    """Add groups that nobody has: the 3 days of "5 pages a day for 3 days"."""
    _add_groups(reader, "span", per, count, regroup)


def share(facts: Facts, rate: Rate) -> Expr:
    """How many each group gets of the rate's total."""
    if rate.total is None:
        raise Flawed(f"The story does not say how many {rate.thing.words()} there are in all.")
    count = groups.count_of(facts, rate)
    if rate.kind in ("share", "put") and not rate.per.unit:
        facts.note(count, rate.per, rule="whole", sentence=rate.sentence)
    facts.situation(group_situation(rate.per))
    leaves_some = "over" in facts.asks or {"down", "whole"} <= facts.asks
    each = over(rate.total(), count)
    if leaves_some:
        return Call("floor", each)
    is_measure = (rate.thing.unit and not rate.thing.is_money) or rate.per.unit
    label = f"{rate.thing.words()} for each {rate.per.words(False)}"
    return facts.note(each, rate.thing, label, "plain" if is_measure else "amount")


def _add_groups(reader: AmountReader, kind: str, per: Thing, count: Value, regroup: bool) -> Entry:
    entry = reader.held_by_agent(per, count)
    entry.kind, entry.verb = kind, "fill" if kind == "fill" else "have"
    entry.flags = {"listed", "regroup"} if regroup else {"listed"}
    reader.facts.entries.append(entry)
    return entry


def _agent_stock(reader: AmountReader) -> Stock:
    frame = reader.frame
    return reader.facts.stock_of(frame.agent or frame.place, is_place=frame.agent is None)
