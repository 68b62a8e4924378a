"""Adding up entries: what a stock holds at some time, and what the repeats of a verb come to.

The rest of the checker also reaches the ledger's tests of what counts through this module.
"""

import math
from collections.abc import Iterable
from fractions import Fraction

from mwpgen.checker.bookkeeping.certainty import require_certain, require_clear
from mwpgen.checker.bookkeeping.matching import NOT_DEEDS, does
from mwpgen.checker.bookkeeping.repeats import is_summary, repackages, require_distinct, restates, summed_by
from mwpgen.checker.facts import wording
from mwpgen.checker.facts.containment import as_thing, coin_value, holds, insides, is_sample, stocks_any
from mwpgen.checker.facts.record import Entry, Facts, Move, Stock, Value
from mwpgen.checker.facts.terms import Signed, Term, running_total, sum_of
from mwpgen.checker.facts.things import ONE, Thing, in_unit, times
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.ledger_words import GENERAL_VERBS, listed
from mwpgen.checker.words.vocabulary import OPPOSITES
from mwpgen.equation import Expr, Number
from mwpgen.language import nouns
from mwpgen.language.verbs import inflect

__all__ = [
    "END",
    "GENERAL_VERBS",
    "NOT_DEEDS",
    "ONE",
    "START",
    "Term",
    "added",
    "as_thing",
    "balance",
    "changed",
    "deeds",
    "does",
    "holds",
    "is_sample",
    "part_value",
    "running_total",
    "sum_of",
    "worth",
]

END = math.inf
START = -1.0


def worth(facts: Facts, entry: Entry, thing: Thing, time: float = END) -> Term:
    """How much of `thing` an entry that `holds` it stands for."""
    if thing.covers(entry.thing):
        return Term(in_unit(entry.value(), entry.thing, thing))
    if coin := coin_value(entry.thing, thing):
        facts.situation("coins")
        return Term(facts.note(times(entry.value(), coin), thing, sentence=entry.sentence))
    if _may_be_empty(facts, entry) or _may_be_for_loose_things(facts, entry, thing):
        raise Unreadable(f"I cannot tell whether these {entry.thing.words()} hold any {thing.words()}.", entry.sentence)
    stocks = [stock for stock in insides(facts, entry) if stocks_any(facts, stock, thing)]
    if not stocks and entry.thing.head == "pair" and thing.head not in nouns.listed("invariant"):
        return Term(entry.value() * Number(Fraction(2), "factor"))
    contents = _merged(stocks) if stocks else _unknown_contents(facts, entry, thing)
    was_there_first = not stocks or all(entry.time < move.entry.time for move in contents.moves)
    when = time if entry.kind == "hold" or was_there_first else END
    return Term(entry.value(), balance(facts, contents, thing, when), entry.thing)


def _may_be_empty(facts: Facts, entry: Entry) -> bool:
    """Whether containers may come or go without their contents: "4 vases hold 6 roses each. She buys 2 more vases"."""
    if entry.inside or entry.thing.stuff or entry.kind not in ("buy", "sell", "put", "make", "consume"):
        return False
    were_filled = any(e.kind == "hold" and e.time < entry.time and e.thing.overlaps(entry.thing) for e in facts.entries)
    return were_filled and (entry.thing.head in listed("furnishings") or entry.verb == "break")


def _may_be_for_loose_things(facts: Facts, entry: Entry, thing: Thing) -> bool:
    """As in "She has 20 pens and 3 boxes. Each box holds 8 pens", where the boxes may be waiting to be filled."""
    if entry.inside or entry.thing.stuff or entry.kind not in ("hold", "buy") or "regroup" in entry.flags:
        return False
    is_capacity = any(move.entry.verb == "hold" for stock in insides(facts, entry) for move in stock.moves)
    loose = (e for e in facts.entries if e.kind == "hold" and e.time < entry.time and e.agent is entry.agent)
    return is_capacity and any(thing.covers(other.thing) for other in loose)


def _merged(stocks: list[Stock]) -> Stock:
    if len(stocks) == 1:
        return stocks[0]
    return Stock(None, each=stocks[0].each, moves=[move for stock in stocks for move in stock.moves])


def _unknown_contents(facts: Facts, entry: Entry, thing: Thing) -> Stock:
    """A new stock for "3 boxes of pens", where nothing says how many a box holds."""
    size = Value(facts.unknown(f"how many {thing.words()} are in each {entry.thing.words(False)}"))
    contents = Entry("hold", "have", entry.thing.stuff or thing, size, START, entry.sentence)
    facts.stocks.append(Stock(None, each=entry.thing, moves=[Move(contents, 0)]))
    return facts.stocks[-1]


def added(facts: Facts, entries: Iterable[Entry], thing: Thing) -> Expr:
    """The plain sum of what the entries are worth."""
    return running_total(facts, [(1, worth(facts, entry, thing), entry.sentence) for entry in entries], thing)


def changed(facts: Facts, start: Expr, moves: Iterable[Move], thing: Thing) -> Expr:
    """`start` after some gains and losses."""
    terms = [(move.sign, worth(facts, move.entry, thing), move.entry.sentence) for move in moves]
    return running_total(facts, [(1, Term(start), facts.sentence), *terms], thing)


def deeds(facts: Facts, entries: list[Entry], thing: Thing) -> Expr:
    """The sum of some deeds, of which a total stands for its own parts."""
    parts = {part for total in entries for part in summed_by(facts, total)}
    counted = [entry for entry in entries if entry not in parts]
    require_distinct(counted)
    total = added(facts, counted, thing)
    if len(counted) > 1:
        facts.situation("put-together")
    return total


def balance(facts: Facts, stock: Stock, thing: Thing, time: float = END, left: bool = False) -> Expr:
    """How much of `thing` the stock holds just before `time`; at `START`, before anything happens."""
    moves = sorted(stock.moves, key=lambda move: move.entry.time)
    relevant = [move for move in moves if _counts(facts, stock, move, thing)]
    if part := _part_balance(facts, stock, moves, thing, time):
        return part
    before = _before(stock, relevant, time)
    require_clear(facts, (m.entry for m in moves if m.sign and m.entry.time < time), thing)
    require_clear(facts, (m.entry for m in moves if not m.sign and not m.entry.thing.covers(thing)), thing)
    require_certain(facts, stock, before, thing, time, left)
    for verb in dict.fromkeys(move.entry.verb for move in before if move.sign):
        require_distinct([move.entry for move in before if move.entry.verb == verb and not move.entry.rate])
    terms: list[Signed] = [
        (_sign(facts, move, before, thing, left), worth(facts, move.entry, thing, time), move.entry.sentence)
        for move in before
    ]
    if not relevant or not _gives_start(facts, relevant[0], thing):
        terms.insert(0, (1, Term(_unknown_start(facts, stock, thing)), facts.sentence))
    return running_total(facts, terms, thing)


def _counts(facts: Facts, stock: Stock, move: Move, thing: Thing) -> bool:
    """Whether the move is about `thing` and is not counted elsewhere."""
    if not holds(facts, move.entry, thing) or is_summary(facts, move.entry):
        return False
    return move.sign != 0 or not (restates(facts, stock, move) or repackages(facts, stock, move, thing))


def _before(stock: Stock, moves: list[Move], time: float) -> list[Move]:
    """The moves before `time`. What each container holds is so from the start, whenever it is told."""
    if time == START:
        first_change = min((move.entry.time for move in moves if move.sign), default=END)
        return [move for move in moves if move.entry.time < first_change]
    return [move for move in moves if move.entry.time < time or (move.sign == 0 and stock.each)]


def _gives_start(facts: Facts, first: Move, thing: Thing) -> bool:
    """Whether the first move states the stock, or is known to start it from nothing."""
    if first.sign == 0:
        return True
    return first.fresh and "start" not in facts.asks and thing.head not in facts.unread


def _sign(facts: Facts, move: Move, moves: list[Move], thing: Thing, left: bool) -> int:
    """Filling boxes, or making bracelets, takes from the loose things that are then asked about as "left"."""
    entry = move.entry
    loose = any(other.entry.time < entry.time and _may_supply(other.entry, entry, thing) for other in moves)
    if entry.kind not in ("fill", "make") or thing.covers(entry.thing) or not loose:
        return move.sign or 1
    makes_batches = entry.kind == "make" and entry.thing.head in nouns.listed("container")
    if left and not any(other.sign < 0 for other in moves):
        if not makes_batches or (facts.asks & {"left", "over", "still"} and "more" not in entry.flags):
            return -1
    elif makes_batches and not (left and entry.verb in listed("building")):
        return 1
    raise Unreadable(f"I cannot tell whether these are new {thing.words()} or the ones from before.", entry.sentence)


def _may_supply(earlier: Entry, entry: Entry, thing: Thing) -> bool:
    """Whether what is filled or made may draw on the earlier things: loose beads, or beads in other packs."""
    is_in_other_packs = earlier.kind not in ("fill", "make") and earlier.thing.head != entry.thing.head
    return is_in_other_packs or thing.covers(earlier.thing)


def _unknown_start(facts: Facts, stock: Stock, thing: Thing) -> Expr:
    for known, name in stock.unknown_starts.items():
        if (known.head, known.modifiers, known.dimension) == (thing.head, thing.modifiers, thing.dimension):
            return in_unit(name, known, thing)
    there = "there are" if stock.is_place and not stock.each else wording.has(stock)
    stock.unknown_starts[thing] = facts.unknown(f"how many {thing.words()} {there} at first")
    return facts.note(stock.unknown_starts[thing], thing)


def may_include(facts: Facts, entry: Entry, thing: Thing) -> bool:
    """Whether some of the entry's things may be `thing`: marbles may be red, and pupils may be said to be girls."""
    if holds(facts, entry, thing.general()) or entry.thing.covers(thing):
        return True
    wholes = (part.tags[0] for part in facts.entries if part.kind == "part" and part.thing.head == thing.head)
    return any(whole.covers(entry.thing) for whole in wholes)


def _part_balance(facts: Facts, stock: Stock, moves: list[Move], thing: Thing, time: float) -> Expr | None:
    """The amount of a kind that the story gives as a part of a whole: "5 of them are red"."""
    if not any(may_include(facts, move.entry, thing) for move in moves):
        return None
    found = part_value(facts, thing, [entry for entry in facts.entries if entry.agent in (stock.holder, None)])
    if found is None:
        return None
    value, since = found
    if all(move.entry.time > since for move in moves):
        return None  # the part is of another's things
    changes = [m for m in moves if m.sign and since < m.entry.time < time and m.entry.thing.overlaps(thing)]
    require_clear(facts, (move.entry for move in changes), thing)
    return changed(facts, value, changes, thing)


def part_value(facts: Facts, thing: Thing, entries: list[Entry]) -> tuple[Expr, float] | None:
    """The size of the part that `thing` names, or of the opposite of a part, and when that was so."""
    parts = [entry for entry in entries if entry.kind == "part" and entry.whole]
    if not parts:
        return None
    first = parts[0]
    if any(e.kind != "part" and e.time < first.time and thing.covers(e.thing) for e in entries):
        return None
    if named := [part for part in parts if thing.covers(part.thing)]:
        return (named[0].value(), named[0].time) if len(named) == 1 else None
    if len(parts) == 1 and first.whole and _are_opposite(facts, thing, first.thing):
        facts.situation("put-together")
        return facts.note(first.whole() - first.value(), thing), first.time
    return None


def _are_opposite(facts: Facts, one: Thing, other: Thing) -> bool:
    """Whether two kinds make up a whole: boys and girls, ripe and unripe, or the two that the story lists."""
    differ = (one.modifiers ^ other.modifiers) | ({one.head} ^ {other.head})
    if differ in OPPOSITES:
        return True
    return len(differ) == 2 and (differ == facts.listed_kinds or any(_denials(word) & differ for word in differ))


def _denials(word: str) -> set[str]:
    """Words that mean the opposite: "unripe" for "ripe", and "swimming" for "not swim"."""
    denials = {prefix + word for prefix in listed("negating_prefixes")}
    if word.startswith("not "):
        denials.add(inflect(word.removeprefix("not "), "ing"))
    return denials
