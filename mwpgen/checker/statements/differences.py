"""Statements that compare two amounts: more than, fewer than, times as many, a share of."""

from dataclasses import replace

from mwpgen.checker.facts.record import LOSSES, Entry, Facts, Move, Value
from mwpgen.checker.facts.things import Thing, in_unit
from mwpgen.checker.grammar.rewriting import is_time
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning import measures
from mwpgen.checker.meaning.asking import counted_thing
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.meaning.frames import Frame, frame_of
from mwpgen.checker.meaning.references import References
from mwpgen.checker.meaning.values import is_percent, share_situation
from mwpgen.checker.statements.comparison_lines import comparison_line
from mwpgen.checker.statements.comparisons import describe, is_time_unclear, other_side, require_same_measure
from mwpgen.checker.statements.scenes import main_phrase
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.statement_words import PRONOUNS
from mwpgen.equation import Expr

UNCLEAR_THAT = 'I cannot tell what "that" means.'
UNCLEAR_WHOLE = "I cannot tell what this is a share of."


def read_comparison(clause: Clause, refs: References) -> bool:
    facts, item = refs.facts, main_phrase(clause)
    if item is None:
        return False
    if _is_about_that(clause) and item.is_fraction and item.of and item.value:
        _read_share(item.value, item.of, refs)
        return True
    if clause.subject and clause.subject.amount == "times":
        item = clause.subject
    if not _compares(clause, item):
        return False
    stated = _stated_number(clause, item)
    first, second = _sides(clause, refs)
    if any(is_time_unclear(facts, side, clause.tense) for side in (first, second)):
        raise Unreadable("I cannot tell whether this compares the amounts at the start, or after the changes.")
    require_same_measure(facts, item, first, second)
    number = facts.register(stated, "factor" if _is_factor(item) else "difference", first.thing)
    if item.unit and not _is_factor(item):
        number = _in_unit_of(first.thing, number, Thing(unit=item.unit))
    elif _is_about_that(clause) and not _fits(item, first.thing, refs):
        raise Unreadable(UNCLEAR_THAT)
    _claim(facts, item, number, first, second)
    facts.lines.append(comparison_line(clause, item, stated, first, second))
    facts.priced = first.priced or facts.priced
    refs.focus = [first.thing]
    return True


def _is_about_that(clause: Clause) -> bool:
    """As in "That is 3 more than Bo has"."""
    return clause.verb == "be" and clause.subject is not None and clause.subject.pronoun in PRONOUNS["pointing"]


def _compares(clause: Clause, item: Phrase) -> bool:
    """With no "than", "3 more" only adds, but "3 fewer" and "is 3 inches taller" compare."""
    if clause.than or item.amount == "times" or item.direction == "fewer":
        return True
    return bool(item.direction) and item.aspect not in ("", "far") and clause.verb == "be"


def _is_factor(item: Phrase) -> bool:
    return item.amount == "times" or is_percent(item.value)


def _stated_number(clause: Clause, item: Phrase) -> Expr:
    """The 3 of "3 more" or "3 times as many"."""
    if any(phrase.amount == "times" for phrase in clause.within() if phrase is not item):
        raise Unreadable("I cannot follow two comparisons in one sentence.")
    is_difference = item.amount == "number" and item.direction in ("more", "fewer")
    if item.value is None or not (is_difference or item.amount == "times"):
        raise Unreadable("This compares two amounts, and does not say by how much.")
    if item.is_fraction and not (item.unit or is_percent(item.value)):
        raise Unreadable("I cannot tell whether this fraction is of one thing or of the other amount.")
    return item.value


def _sides(clause: Clause, refs: References) -> tuple[Description, Description]:
    first, frame = _side_told_before(clause, refs.facts) if _is_about_that(clause) else _side_told_here(clause, refs)
    if clause.than is None or all(is_time(phrase) for _, phrase in clause.than.phrases):
        first = replace(first, flags=first.flags | {"scene"})
    return first, other_side(first, clause.than, frame, refs)


def _side_told_here(clause: Clause, refs: References) -> tuple[Description, Frame]:
    frame = frame_of(clause, refs)
    if not frame.kind or any((frame.per, frame.groups, frame.contents, frame.price, clause.intent)):
        raise Unreadable("I cannot follow this comparison.")
    return describe(frame, counted_thing(frame, refs), refs), frame


def _side_told_before(clause: Clause, facts: Facts) -> tuple[Description, Frame]:
    last = _last_entry(facts)
    tags = () if last.kind == "hold" else last.tags
    frame = Frame(clause.copy(verb=last.verb), last.kind, last.verb, clause.objects[-1])
    return Description(last.kind, last.verb, last.thing, last.agent, last.other, last.place, tags), frame


def _last_entry(facts: Facts) -> Entry:
    """What "that" means: the only amount of the sentence before."""
    entries = [entry for entry in facts.entries if "implied" not in entry.flags]
    latest = [entry for entry in entries if entry.sentence == entries[-1].sentence]
    if len(latest) != 1 or latest[0].sentence < facts.sentence - 1:
        raise Unreadable(UNCLEAR_THAT)
    return latest[0]


def _in_unit_of(thing: Thing, number: Expr, unit: Thing) -> Expr:
    if unit.dimension != thing.dimension:
        raise Flawed(f"The story compares {thing.words()} by {unit.words()}.")
    return in_unit(number, unit, thing)


def _fits(item: Phrase, thing: Thing, refs: References) -> bool:
    """Whether "that is 3 more pens" can be said of the thing."""
    if item.head and not refs.thing(item).overlaps(thing):
        return False
    return not thing.unit or _is_factor(item)


def _claim(facts: Facts, item: Phrase, number: Expr, first: Description, second: Description) -> None:
    """Say that the first side is the second, scaled or shifted by the number."""
    for side in (second, first):
        measures.suppose(facts, side)
    time = facts.time + 0.5
    facts.time += 1

    def from_second() -> Expr:
        base = measures.measure(facts, second, time)
        if item.amount == "times":
            return number * base
        gap = facts.note(number * base if _is_factor(item) else number, first.thing)
        return base + gap if item.direction == "more" else base - gap

    facts.claim(lambda: measures.measure(facts, first, time), from_second)
    facts.situation("times-compare" if item.amount == "times" else "percent-change" if _is_factor(item) else "compare")
    facts.compared.append((first, second, time))


def _read_share(factor: Expr, whole: Phrase, refs: References) -> None:
    """Read "That is 20% of all her marbles": the last amount is a part of an unknown whole."""
    facts, part = refs.facts, _last_entry(refs.facts)
    thing = _whole_thing(whole.of if whole.amount == "all" and whole.of else whole, part, refs)
    if part.kind != "hold" and part.kind not in LOSSES:
        raise Unreadable(UNCLEAR_WHOLE)
    stock = next((s for s in facts.stocks if any(move.entry is part and move.sign <= 0 for move in s.moves)), None)
    if stock is None:
        raise Unreadable(UNCLEAR_WHOLE)
    total = facts.unknown(f"how many {thing.words()} there are")
    facts.register(factor, "factor", thing)
    start = replace(
        part, kind="hold", verb="have", thing=thing, value=Value(total), time=part.time - 0.5, flags=set(), tags=()
    )
    facts.entries.insert(0, start)
    stock.moves.insert(0, Move(start, 0))
    facts.claim(lambda: factor * total, part.value)
    facts.situation(share_situation(factor))


def _whole_thing(whole: Phrase, part: Entry, refs: References) -> Thing:
    """What "her marbles" or "the marbles that she has" counts, if the part can be a part of it."""
    relative, whole.relative = whole.relative, None
    thing = refs.thing(whole)
    owner = relative.subject if relative else whole.owner
    if len(refs.facts.entries) > 1 or not thing.covers(part.thing):
        raise Unreadable(UNCLEAR_WHOLE)
    if owner and refs.entity(owner) is not part.agent:
        raise Unreadable(UNCLEAR_WHOLE)
    if (relative and relative.verb != "have") or (part.kind == "hold" and thing == part.thing):
        raise Unreadable(UNCLEAR_WHOLE)
    return thing
