"""The two sides of a comparison: what the clause describes, and what follows "than"."""

from dataclasses import replace

from mwpgen.checker.bookkeeping import effects
from mwpgen.checker.facts.containment import moves_of
from mwpgen.checker.facts.record import Entry, Facts
from mwpgen.checker.facts.things import Thing
from mwpgen.checker.facts.times import is_earlier, is_when
from mwpgen.checker.grammar.rewriting import is_time
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning import occasions
from mwpgen.checker.meaning.description import Description
from mwpgen.checker.meaning.frames import Frame, frame_of
from mwpgen.checker.meaning.references import References
from mwpgen.checker.statements import sizes
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.question_words import EXTENTS, OWN_PLACES
from mwpgen.checker.words.statement_words import SAME_ASPECT, VERBS
from mwpgen.equation import Number

UNCLEAR = "I cannot tell what this is compared with."


def describe(frame: Frame, thing: Thing, refs: References) -> Description:
    """The amount of `thing` that the frame speaks of."""
    clause = frame.clause
    priced = priced_thing(clause.subject, refs) if frame.kind == "cost" and clause.subject else None
    kind = "hold" if sizes.is_size(clause) else frame.kind
    parties = {entity.head for entity in (frame.place if kind == "hold" else None, frame.other) if entity}
    tags = tuple(tag for tag in frame.tags if tag.head not in parties)
    flags = frozenset(frame.flags)
    return Description(kind, frame.verb, thing, frame.agent, frame.other, frame.place, tags, flags, priced)


def priced_thing(phrase: Phrase, refs: References) -> Thing:
    """The one thing whose price is meant by "a pen", "1 pen" or "it"."""
    if phrase.amount == "number" and phrase.value is not None:
        if not isinstance(phrase.value, Number) or phrase.value.value != 1:
            raise Unreadable("I do not compare the prices of several things at once.")
        if phrase.value.at is not None:
            refs.facts.labels.add(phrase.value.at)
    if phrase.pronoun or (phrase.head in ("", "one") and not phrase.unit):
        if refs.facts.priced is None:
            raise Unreadable("I cannot tell what has this price.")
        return refs.facts.priced
    thing, owner = refs.thing(phrase), phrase.owner
    # "A child's ticket" is a kind of ticket.
    return replace(thing, modifiers=thing.modifiers | {owner.head}) if owner and owner.amount == "one" else thing


def other_side(first: Description, than: Clause | None, frame: Frame, refs: References) -> Description:
    """The second thing compared: the first, with the parts that follow "than" put in."""
    if than is None:
        return _unsaid_side(first, frame, refs.facts)
    if ("start" in than.flags and not frame.clause.asked) or "not" in than.flags:
        raise Unreadable("I do not compare amounts at different times.")
    if than.objects and first.priced:
        return replace(first, priced=priced_thing(than.objects[0], refs))
    second, who = _with_object(first, than, frame, refs)
    if who:
        second = _with_party(second, who, than, frame, refs)
        if first.priced:
            return second
    if than.verb not in ("", "do"):
        second = _with_verb(second, than, frame, refs, first)
    second = _with_moment(second, than)
    if than.phrases or than.adjuncts:
        second = _with_context(second, than, frame, refs, first)
    if second == first:
        raise Unreadable("This compares something with itself.")
    if than.tense == "past" and is_time_unclear(refs.facts, second, than.tense):
        raise Unreadable("I cannot tell whether this compares with the amount at the start, or after the changes.")
    for side in (first, second):
        _require_same_occasion(refs.facts, side)
    return second


def _require_same_occasion(facts: Facts, side: Description) -> None:
    """What Ana has does not say what she has "tomorrow" or "at school"."""
    stock = effects.stock_at(facts, side.agent or side.place, side.thing) if side.kind == "hold" else None
    entries = [move.entry for move in moves_of(facts, stock, side.thing)] if stock else []
    if not entries:
        return
    if side.agent and side.place and side.place.head not in facts.told | OWN_PLACES:
        raise Unreadable(f'I cannot tell how "{side.place.label}" bears on this comparison.')
    for tag in side.tags:
        is_other_time = is_when(tag) and tag.head != "today" and not occasions.is_setting(facts, tag)
        if is_other_time and not any(occasions.has_tag(entry, tag) for entry in entries):
            raise Unreadable(f'I cannot tell how "{tag.label}" bears on this comparison.')


def _unsaid_side(first: Description, frame: Frame, facts: Facts) -> Description:
    """With no "than", as in "Bo has 3 fewer", the other side is the only like amount told before."""
    earlier = [e for e in facts.entries if e.verb == first.verb and first.thing.covers(e.thing)]
    earlier = [entry for entry in earlier if "placeholder" not in entry.flags]
    if frame.clause.asked or first.agent is None or first.kind == "hold":
        earlier = [entry for entry in earlier if _differs(entry, first)]
    if len(earlier) != 1 or (facts.compared and not frame.clause.asked):
        raise Unreadable(UNCLEAR)
    return replace(first, agent=earlier[0].agent, place=earlier[0].place, tags=earlier[0].tags)


def _differs(entry: Entry, side: Description) -> bool:
    if entry.agent is not side.agent or entry.place is not side.place:
        return True
    return not all(occasions.has_tag(entry, tag) for tag in side.tags)


def _with_object(side: Description, than: Clause, frame: Frame, refs: References) -> tuple[Description, Phrase | None]:
    """The side with the thing of "than pencils" put in, and the party of "than Bo"."""
    if not than.objects:
        return side, than.subject
    named = than.objects[0]
    if named.amount not in ("", "one") or named.unit:
        raise Unreadable(UNCLEAR)
    if not _names_thing(named, than, frame):
        return side, named
    thing = refs.thing(named)
    if side.thing.unit:
        thing = replace(thing, unit=side.thing.unit)
    elif side.thing.stuff and thing.head != side.thing.head:
        thing = replace(side.thing, stuff=thing)
    return replace(side, thing=thing), than.subject


def _names_thing(named: Phrase, than: Clause, frame: Frame) -> bool:
    """Whether the noun after "than" is something counted, and not someone who has it."""
    if named.is_name or named.is_definite or named.amount:
        return False
    item = frame.item
    has_noun = item is not None and bool(item is frame.clause.subject or item.head or item.of)
    return has_noun or than.subject is not None


def _with_party(side: Description, who: Phrase, than: Clause, frame: Frame, refs: References) -> Description:
    """Put in "than Bo", "than the jar", or "than Bo's", which borrows the noun of the subject."""
    if who.owner and not who.head and (subject := frame.clause.subject):
        who.head, who.modifiers, who.label = subject.head, subject.modifiers, subject.label
    entity = refs.entity(who, None if than.verb else side.agent)
    if side.priced:
        return replace(side, priced=priced_thing(who, refs))
    second = replace(side, agent=entity) if side.agent else replace(side, place=entity)
    if side.agent is None and side.kind != "hold":
        tags = [tag for tag in side.tags if side.place is None or tag.head != side.place.head]
        second = replace(second, tags=(*tags, refs.tag(who)))
    if entity is not side.agent and any(is_time(p) for _, p in than.phrases) and not any(map(is_when, side.tags)):
        raise Unreadable("I cannot tell whether this time goes with both sides of the comparison.")
    return second


def _with_verb(side: Description, than: Clause, frame: Frame, refs: References, first: Description) -> Description:
    """Put in the verb of "than she sold"."""
    kind = _kind_of_verb(than, frame, refs)
    flags = frozenset(than.flags | ({"left"} if than.verb in VERBS["staying"] else set()))
    side = replace(side, verb=than.verb, kind=kind, flags=flags)
    if than.verb == first.verb or kind == first.kind == "hold":
        return side
    return replace(side, tags=(), other=None, place=first.place if kind == "hold" else None)


def _kind_of_verb(than: Clause, frame: Frame, refs: References) -> str:
    """What the verb after "than" does to the frame's item."""
    item = frame.item
    if item is None or item is frame.clause.subject:
        clause = Clause(than.verb, item, flags=than.flags)
    else:
        clause = Clause(than.verb, None, [item], flags=than.flags)
    kind = frame_of(clause, refs).kind or frame_of(clause.copy(flags={"passive"}), refs).kind
    if not kind:
        raise Unreadable(f'I cannot tell what "{than.verb}" asks for.')
    return kind


def _with_moment(side: Description, than: Clause) -> Description:
    """Put in "than at first" or "than now"."""
    if "start" in than.flags:
        return replace(side, flags=side.flags - {"now", "left"} | {"start"})
    if "now" in than.flags:
        return replace(side, flags=side.flags - {"start"} | {"now"})
    return side


def _with_context(side: Description, than: Clause, frame: Frame, refs: References, first: Description) -> Description:
    """Put in "than on Monday" or "than in the jar"."""
    objects = [frame.item] if frame.item else []
    context = frame_of(Clause(frame.verb, None, objects, than.phrases, adjuncts=than.adjuncts), refs)
    if context.per or context.groups:
        raise Unreadable(UNCLEAR)
    unreplaced = [tag for tag in first.tags if all(is_when(tag) != is_when(new) for new in context.tags)]
    kept = [tag for tag in unreplaced if occasions.is_setting(refs.facts, tag)]
    is_other_place = first.kind == "hold" and context.place
    return replace(
        side, tags=() if is_other_place else (*kept, *context.tags), place=context.place, other=context.other
    )


def is_time_unclear(facts: Facts, side: Description, tense: str) -> bool:
    """Once a stock has changed, "Bo had 3 more than Ana" could be about the start or the end."""
    if side.kind != "hold" or side.flags & {"start", "now", "left", "still", "total", "then"} or tense == "future":
        return False
    stock = effects.stock_at(facts, side.agent or side.place, side.thing)
    stocks = [stock] if stock else [] if side.agent or side.place else effects.stocks_with(facts, side.thing)
    histories = [moves_of(facts, stock, side.thing) for stock in stocks]
    changes = [move.entry for history in histories for move in history[1:] if move.sign]
    moves = [move for history in histories for move in history]
    is_dated = bool(moves) and moves[-1].sign == 0 and any(map(is_earlier, moves[-1].entry.tags))
    if is_dated and tense == "present" and not side.tags:
        return True
    return any(tense == "past" or entry.tense == "future" for entry in changes)


def require_same_measure(facts: Facts, item: Phrase, *sides: Description) -> None:
    """A story of how long a rope is does not say which rope is wider. "Shorter" is said of heights too."""
    aspect = SAME_ASPECT.get(item.aspect, item.aspect)
    meant = {aspect, "tall"} if (aspect, item.direction) == ("long", "fewer") else {aspect}
    for side in sides:
        stated = facts.aspects.get(side.agent, set()) & EXTENTS if side.agent else set()
        if aspect in EXTENTS and stated and not stated & meant:
            raise Unreadable(f"I cannot tell how {aspect} both of these are.")
