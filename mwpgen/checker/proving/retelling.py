"""The facts that were read, as plain sentences that a teacher can hold against the story."""

from collections.abc import Callable
from dataclasses import dataclass

from mwpgen.checker.facts import wording
from mwpgen.checker.facts.geometry import EDGES
from mwpgen.checker.facts.record import Entry, Facts, Move, Rate, Size
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.verdicts import Rejection
from mwpgen.equation import Call, Expr, Number, evaluate, format_value, names, show, walk
from mwpgen.language import nouns


@dataclass(frozen=True)
class _Amount:
    """An amount in words, and whether it takes a plural verb."""

    text: str
    many: bool = True

    def __str__(self) -> str:
        return self.text

    @property
    def exists(self) -> str:
        return f"there {'are' if self.many else 'is'} {self.text}"


def facts_in_words(facts: Facts) -> tuple[str, ...]:
    events = _events(facts)
    lines = [_size(size) for size in facts.sizes] if len(facts.sizes) > 1 else events
    if facts.change:
        _, before, after, thing = facts.change
        lines.append(f"the amount goes from {show(before)} to {show(after)} {thing.words()}")
    given = [f"the question is about {_stated(value, thing)}" for thing, value in facts.given]
    return tuple(line[0].upper() + line[1:] for line in dict.fromkeys(lines + facts.lines + given))


def _events(facts: Facts) -> list[str]:
    """The entries, the contents of containers and the rates, in the order of the story."""
    contents = [
        (move.entry.time, _contents(stock.each, move))
        for stock in facts.stocks
        if stock.each and not stock.regroups
        for move in stock.moves
    ]
    entries = [(entry.time, _entry(entry)) for entry in facts.entries if _is_told(entry)]
    rates = [(rate.time, _rate(rate)) for rate in facts.rates if rate.total is None or rate.count is None]
    return [line for _, line in sorted(entries + contents + rates, key=lambda pair: pair[0])]


def _is_told(entry: Entry) -> bool:
    """An entry that comes from a rate is told by that rate."""
    if entry.flags & {"unpriced", "opener"}:
        return False
    return entry.rate is None or "regroup" in entry.flags


def _stated(value: Expr, thing: Thing) -> _Amount:
    return _amount(lambda: value, thing)


def _amount(value: Callable[[], Expr], thing: Thing) -> _Amount:
    stuff = thing.label if thing.unit else thing.stuff.label if thing.stuff else ""
    of = f" of {stuff}" if stuff else ""
    try:
        expr = value()
        if names(expr):
            return _Amount(f"an unknown number of {thing.words()}{of}")
        is_rounded = any(isinstance(node, Call) and node.function != "neg" for node in walk(expr))
        number = format_value(evaluate(expr)) if is_rounded else show(expr)
    except (Rejection, ZeroDivisionError):
        return _Amount(f"some {thing.words()}{of}")
    many = not (isinstance(expr, Number) and 0 < expr.value <= 1)
    return _Amount(f"{number} {thing.words(many)}{of}", many)


def _contents(container: Thing, move: Move) -> str:
    """For example "each box holds 4 pens"."""
    entry = move.entry
    if move.sign:
        verb = "gains" if move.sign > 0 else "loses"
    elif entry.verb == "weigh":
        verb = "weighs"
    else:
        verb = "holds" if entry.verb == "hold" or container.head in nouns.listed("container") else "has"
    return f"each {container.words(False)} {verb} {_amount(entry.value, entry.thing)}"


def _entry(entry: Entry) -> str:
    """For example "Bo gives 2 pears to Ana"."""
    amount = _amount(entry.value, entry.thing)
    if entry.kind == "part":
        return f"{amount.exists} among the {entry.tags[0].words()}"
    tags, goods = entry.tags, ""
    if entry.kind == "pay" and "implied" in entry.flags and tags:
        tags, goods = tags[:-1], f" for the {tags[-1].label or tags[-1].words()}"
    rest = wording.circumstances(entry.kind, entry.verb, tags, entry.other, entry.place)
    return f"{_clause(entry, amount)}{goods}{rest}{_adverb(entry)}"


def _clause(entry: Entry, amount: _Amount) -> str:
    if entry.kind == "span":
        return f"this goes on for {amount}" if entry.thing.dimension == "time" else amount.exists
    verb = "need" if entry.kind == "goal" else entry.verb
    if entry.agent:
        return f"{wording.acts(entry.agent, 'measure' if verb == 'be' else verb)} {amount}"
    if entry.kind in ("hold", "fill"):
        return amount.exists
    return f"{amount} {wording.happens(entry.kind, verb, entry.thing, amount.many)}"


def _adverb(entry: Entry) -> str:
    if entry.kind == "hold" and entry.flags & {"now", "left"}:
        return " left" if "left" in entry.flags and not entry.tags else " now"
    return " in all" if "total" in entry.flags else ""


def _rate(rate: Rate) -> str:
    """For example "Bo reads 5 pages per day, for 3 days"."""
    count = f", for {_amount(rate.count, rate.per)}" if rate.count else ""
    size, one = _amount(rate.size, rate.thing), rate.per.words(False)
    if rate.kind == "cost" and rate.thing.is_money:
        return f"each {one} costs {size}{count}"
    has_deed = rate.verb not in ("", "be", "exist") and rate.kind != "ratio"
    clause = f"{wording.acts(rate.agent, rate.verb)} {size}" if rate.agent and has_deed else size.exists
    return f"{clause} {_each(rate)} {one}{count}"


def _each(rate: Rate) -> str:
    if rate.per.unit:
        return "per"
    return f"{wording.place_word(rate.per.head, 'in')} each" if "put" in (rate.kind, rate.verb) else "for each"


def _size(size: Size) -> str:
    """For example "the pool is 6 meters long"."""
    amount, entity = _stated(size.value, size.thing), size.entity
    if size.aspect in EDGES:
        return f"{wording.subject(entity)} {'are' if entity.plural else 'is'} {amount} {size.aspect}"
    what = {"side": "a side", "changed": "another measure"}.get(size.aspect, f"the {size.aspect}")
    return f"{what} of {wording.as_object(entity)} is {amount}"
