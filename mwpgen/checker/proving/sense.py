"""Checking that every value makes sense for its thing: whole children, no negative apples, whole cents."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts.record import LOSSES, Entry, Facts, Later, Move, Note, Rate, Stock
from mwpgen.checker.facts.things import ONE, Thing, in_unit
from mwpgen.checker.facts.times import DAY, span_of
from mwpgen.checker.verdicts import Flawed, Rejection
from mwpgen.checker.words.ledger_words import listed
from mwpgen.equation import Expr, evaluate, format_value, names
from mwpgen.language import nouns
from mwpgen.language.units import find_unit

MOMENT = 0.1  # less than the time between any two entries


def note_everything(facts: Facts) -> None:
    """Note the values that the question does not need, too: a story with 2.5 children in it is still flawed."""
    for job in _jobs(facts):
        with suppress(Rejection):
            job()


def _jobs(facts: Facts) -> list[Later]:
    jobs = [*facts.checks]
    unnoted = dict.fromkeys(entry for entry in facts.entries if "implied" not in entry.flags)
    for stock in facts.stocks:
        for move in stock.moves:
            entry = move.entry
            unnoted.pop(entry, None)
            jobs.append(partial(_note_entry, facts, entry))
            if _may_overdraw(stock, move):
                jobs.append(partial(ledger.balance, facts, stock, entry.thing, entry.time + MOMENT, left=True))
    jobs += [partial(_note_entry, facts, entry) for entry in unnoted]
    jobs += [partial(_note_time_fits, facts, entry) for entry in facts.entries if entry.thing.dimension == "time"]
    jobs += [partial(_note_pace_fits, facts, rate) for rate in facts.rates if rate.thing.dimension == "time"]
    jobs += [partial(_note_pieces_fit, facts, entry) for entry in facts.entries if "of the one" in entry.flags]
    return jobs + [partial(_note_rate, facts, rate) for rate in facts.rates if rate.total is None]


def _may_overdraw(stock: Stock, move: Move) -> bool:
    """Whether to check what is left after a move. The payment that a purchase implies needs a stated purse."""
    if move.sign >= 0:
        return False
    return "implied" not in move.entry.flags or any(other.sign == 0 for other in stock.moves)


def _note_entry(facts: Facts, entry: Entry) -> Expr:
    has_sign = entry.kind == "hold" or entry.thing.head == "point"
    return facts.note(entry.value(), entry.thing, rule="amount" if has_sign else "size", sentence=entry.sentence)


def _note_rate(facts: Facts, rate: Rate) -> Expr:
    rule = "plain" if rate.per.unit or rate.kind == "ratio" else "size" if rate.kind == "cost" else "amount"
    return facts.note(rate.size(), rate.thing, rule=rule, sentence=rate.sentence)


def _note_time_fits(facts: Facts, entry: Entry) -> Expr:
    """Nobody works 26 hours on Monday."""
    is_on_one_day = any(span_of(tag) in (0, DAY) for tag in entry.tags) and "spans" not in entry.flags
    if entry.rate or not is_on_one_day or entry.kind == "hold":
        return ONE
    return _note_fits(facts, entry.value(), entry.thing, Thing(unit=find_unit("day")), entry.sentence)


def _note_pace_fits(facts: Facts, rate: Rate) -> Expr:
    """Nobody works 26 hours a day, or 9 days a week."""
    return _note_fits(facts, rate.size(), rate.thing, rate.per, rate.sentence) if rate.per.dimension == "time" else ONE


def _note_pieces_fit(facts: Facts, last: Entry) -> Expr:
    """After half of a pizza is eaten, nobody eats 3/4 of the pizza."""
    gone = [e for e in facts.entries if e.time <= last.time and e.kind in LOSSES and e.thing == last.thing]
    if len(gone) < 2 or not all("of one" in entry.flags for entry in gone):
        return ONE
    if not all("of the one" in entry.flags for entry in gone[1:]):
        return ONE
    room = ONE - ledger.sum_of(entry.value() for entry in gone)
    return facts.note(room, last.thing, f"than one whole {last.thing.words(False)}", "room", last.sentence)


def _note_fits(facts: Facts, value: Expr, thing: Thing, period: Thing, sentence: int) -> Expr:
    room = in_unit(ONE, period, thing) - value
    return facts.note(room, thing, f"{thing.words()} than one {period.words(False)} has", "room", sentence)


def value_of(expr: Expr, sentence: int | None = None) -> Fraction:
    try:
        return evaluate(expr)
    except ZeroDivisionError:
        raise Flawed("The story divides by zero.", sentence) from None


def require_sense(facts: Facts, solution: Callable[[Expr], Expr]) -> None:
    """Reject the story at its first noted value that cannot be."""
    seen = set()
    for note in facts.notes:
        if (key := (id(note.value), note.thing, note.rule)) in seen:
            continue
        seen.add(key)
        expr = solution(note.value)
        if names(expr):
            continue
        value = value_of(expr, note.sentence)
        if fault := value_fault(facts, note, value):
            amount = f"{format_value(value)} {note.thing.words()}".strip()
            raise Flawed(fault.format(amount=amount, things=note.thing.words()), note.sentence)


def value_fault(facts: Facts, note: Note, value: Fraction) -> str:
    """What is wrong with the value, as a template for the reason. Empty if nothing is."""
    thing = note.thing
    if note.rule == "gap" and value <= 0:
        return "The difference comes to {amount}, so the comparison is the wrong way round or empty."
    if note.rule == "room":
        return f"This is more {note.label}." if value < 0 else ""
    if value < 0 and (note.rule == "size" or not _may_be_negative(facts, thing)):
        return "This would make {amount}."
    if value.denominator == 1 or note.rule == "plain":
        return ""
    if note.rule == "count" and thing.unit and thing.unit.name in listed("calendar_units"):
        return "This would make {amount}, and the story does not say what to do with a part of one."
    if thing.unit:
        splits_cent = thing.is_money and (value * thing.unit.size).denominator > 1
        return "This would make {amount}, which is not a whole number of cents." if splits_cent else ""
    if thing.head and (note.rule == "whole" or not _divides(facts, thing, note.rule)):
        return "This would make {amount}, and {things} are counted whole."
    return ""


def _may_be_negative(facts: Facts, thing: Thing) -> bool:
    """Temperatures may. Measures and points may in a story that works with signed numbers."""
    if thing.dimension == "temperature":
        return True
    if thing.unit is None and thing.head != "point":
        return False
    return any(q.value < 0 for q in facts.quantities.values()) or any("signed" in e.flags for e in facts.entries)


def _divides(facts: Facts, thing: Thing, rule: str) -> bool:
    """Whether a part of one makes sense: of a pizza, or of a bag where the story itself speaks of half a bag."""
    is_split = any("of one" in entry.flags and entry.thing.overlaps(thing) for entry in facts.entries)
    if thing.head == "percent" or is_split:
        return not nouns.categories(thing.head) & {"person", "animal"}
    if rule != "count" and thing.head in nouns.listed("divisible"):
        return True
    if not thing.stuff and any(entry.verb == "buy" and entry.thing == thing for entry in facts.entries):
        return False
    told = (q for q in facts.quantities.values() if q.thing == thing.noun and q.role in ("amount", "rate"))
    return _is_portion(thing) and any(quantity.value.denominator > 1 for quantity in told)


def _is_portion(thing: Thing) -> bool:
    if thing.head in nouns.listed("container") or nouns.categories(thing.head) & {"fruit", "pastry"}:
        return True
    return thing.stuff is not None and thing.stuff.head in nouns.listed("mass")
