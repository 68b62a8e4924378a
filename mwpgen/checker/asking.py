"""What a question counts, and in which unit."""

from dataclasses import replace

from mwpgen.checker.facts import Facts
from mwpgen.checker.frames import Frame
from mwpgen.checker.references import References
from mwpgen.checker.things import Entity, Thing
from mwpgen.checker.verdicts import Flawed, Unreadable

DIMENSIONS = dict.fromkeys(("long", "tall", "high", "deep", "wide", "far", "thick"), "length") | {
    "heavy": "mass",
    "old": "time",
    "warm": "temperature",
}


def story_things(facts: Facts) -> list[Thing]:
    """Everything that the story counts or measures, in order."""
    things = [e.thing for e in facts.entries if not e.flags & {"article", "unpriced"} and e.kind != "part"]
    things += [move.entry.thing for stock in facts.stocks if stock.each for move in stock.moves]
    things += [thing for rate in facts.rates for thing in (rate.thing, rate.per)]
    things += [thing for thing, _ in facts.given]
    return list(dict.fromkeys(things + ([facts.change[3]] if facts.change else [])))


def counted_thing(frame: Frame, refs: References) -> Thing:
    """The thing that the frame's item asks about or compares."""
    item, facts = frame.item, refs.facts
    assert item
    known = story_things(facts)
    aspect = item.modifiers[0] if item.amount == "times" and item.modifiers and not item.head else item.aspect
    if item.unit and not item.head and item.aspect in DIMENSIONS:
        return Thing(unit=item.unit) if frame.verb == "be" else _with_stuff(refs.thing(item), known, [])
    if item.unit:
        return _with_stuff(refs.thing(item), known, list(facts.aspects))
    if (
        (item.head in ("time", "distance")
        and item.aspect == "much")
        or item.head == "distance"
        or (aspect == "long"
        and frame.verb not in ("be", "grow"))
    ):
        return _in_story_unit(known, "time" if item.head != "distance" else "length")
    if aspect in DIMENSIONS and not item.head:
        return _in_story_unit(known, DIMENSIONS[aspect])
    if (not item.head and not item.of) or item.head == "extra":
        return _unnamed(frame, refs, known)
    thing = refs.thing(item)
    stuffed = [other for other in known if thing.stuff and other.head == thing.head and other.stuff is None]
    if (
        stuffed
        and thing.stuff
        and any(thing.stuff.overlaps(other.stuff or other) for other in known if other.head != thing.head)
    ):
        return replace(thing, stuff=None)
    if thing.is_money or item.plural or any(other.head == thing.head and not other.unit for other in known):
        return thing
    measured = [
        other for other in known if other.unit and other.head == thing.head and thing.modifiers <= other.modifiers
    ]
    if measured:
        return replace(thing, unit=_in_story_unit(measured, measured[0].dimension).unit)
    packed = {other.general() for other in known if other.stuff and thing.covers(other.stuff)}
    if len(packed) == 1 and item.aspect == "much":
        inner = {m.entry.thing for stock in facts.stocks if stock.each for m in stock.moves}
        if inner:
            if len(inner) > 1 or next(iter(inner)).head != "piece":
                raise Unreadable("I cannot tell which unit the answer should be in.")
            return inner.pop()
        return replace(packed.pop(), stuff=thing)
    return thing


def _with_stuff(thing: Thing, known: list[Thing], owners: list[Entity]) -> Thing:
    """ "How many feet of rope", where the story only said that the rope is 9 feet long."""
    alike = [other for other in known if other.dimension == thing.dimension]
    if thing.head and alike and not any(other.head for other in alike) and any(thing.head == e.head for e in owners):
        return Thing(unit=thing.unit)
    kinds = {replace(other, unit=thing.unit) for other in alike}
    return kinds.pop() if not thing.head and len(kinds) == 1 and not thing.is_money else thing


def _in_story_unit(known: list[Thing], dimension: str) -> Thing:
    units = {thing.unit for thing in known if thing.dimension == dimension}
    if not units:
        raise Flawed(f"The question asks for a {dimension}, and the story gives none.")
    if len(units) > 1:
        raise Unreadable("I cannot tell which unit the answer should be in.")
    return Thing(unit=units.pop())


def _unnamed(frame: Frame, refs: References, known: list[Thing]) -> Thing:
    """ "How many does she have left?" and "How much does it cost?"."""
    item, facts = frame.item, refs.facts
    assert item
    much = item.aspect == "much" or ("times" in (item.amount, item.aspect) and any(thing.unit for thing in known))
    if frame.kind in ("cost", "pay", "earn") and much and (frame.kind == "cost" or any(t.is_money for t in known)):
        return refs.money()
    if frame.verb == "weigh":
        return _in_story_unit(known, "mass")
    if much:
        measured = [thing for thing in known if thing.unit and thing.dimension != "time"] or [
            t for t in known if t.unit
        ]
        dimensions = {thing.dimension for thing in measured}
        if dimensions == {"money"}:
            return refs.money()
        if len(dimensions) == 1:
            heads = {thing.head for thing in measured}
            unit = _in_story_unit(measured, dimensions.pop())
            if len(heads) > 1 and not frame.flags & {"total"} and not frame.clause.than:
                raise Unreadable("I cannot tell what the question is about.")
            return replace(measured[0], unit=unit.unit) if len(set(measured)) == 1 else unit
        if dimensions:
            raise Unreadable("I cannot tell what the question is about.")
    agent = frame.agent
    own = [
        e.thing
        for e in facts.entries
        if not e.flags & {"article", "implied"}
        and e.kind not in ("part", "span")
        and (agent is None or agent.includes(e.agent) or agent is e.other)
    ]
    latest = refs.latest()
    linked = any(
        latest.overlaps(thing)
        for stock in facts.stocks
        if stock.each
        for move in stock.moves
        for thing in (move.entry.thing,)
    ) or any(latest.overlaps(r.thing) for r in facts.rates)
    if len({thing.head for thing in own}) > 1 and not linked and not all(latest.covers(thing) for thing in own):
        raise Unreadable("I cannot tell what the question is about.")
    kinds = [thing for thing in own if latest.general().covers(thing)]
    if (
        kinds
        and all(kinds[0].covers(thing) for thing in kinds)
        and not any(entry.kind == "part" for entry in facts.entries)
    ):
        return kinds[0]
    if not all(latest.covers(thing) for thing in kinds):
        raise Unreadable("I cannot tell which kind the question is about.")
    return latest
