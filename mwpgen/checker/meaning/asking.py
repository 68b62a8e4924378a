"""What a question counts, and in which unit."""

from dataclasses import replace

from mwpgen.checker.facts.record import Facts
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.grammar.syntax import Phrase
from mwpgen.checker.meaning.frames import Frame
from mwpgen.checker.meaning.naming import things_in_each
from mwpgen.checker.meaning.references import References
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.question_words import DIMENSIONS, LENGTH_VERBS

UNCLEAR_THING = "I cannot tell what the question is about."
UNCLEAR_UNIT = "I cannot tell which unit the answer should be in."


def story_things(facts: Facts) -> list[Thing]:
    """Everything that the story counts or measures, in order."""
    things = [e.thing for e in facts.entries if not e.flags & {"article", "unpriced"} and e.kind != "part"]
    things += things_in_each(facts)
    things += [thing for rate in facts.rates for thing in (rate.thing, rate.per)]
    things += [thing for thing, _ in facts.given]
    return list(dict.fromkeys(things + ([facts.change[3]] if facts.change else [])))


def counted_thing(frame: Frame, refs: References) -> Thing:
    """The thing that the frame's item asks about or compares."""
    item, known = frame.item, story_things(refs.facts)
    if item is None:
        raise Unreadable(UNCLEAR_THING)
    if item.unit:
        return _in_own_unit(item, frame.verb, refs, known)
    if dimension := _dimension(item, frame.verb):
        return _in_story_unit(known, dimension)
    if item.head == "extra" or not (item.head or item.of):
        return _unnamed(item, frame, refs, known)
    return _named(item, refs, known)


def _in_own_unit(item: Phrase, verb: str, refs: References, known: list[Thing]) -> Thing:
    """The thing in "How many feet long is it?" and "How many cups of flour ...?"."""
    if item.head or item.aspect not in DIMENSIONS:
        return _with_stuff(refs.thing(item), known, list(refs.facts.aspects))
    return Thing(unit=item.unit) if verb == "be" else _with_stuff(refs.thing(item), known, [])


def _with_stuff(thing: Thing, known: list[Thing], measured: list[Entity]) -> Thing:
    """Add or drop the "of rope" in "how many feet of rope", so as to match the story's own amounts."""
    alike = [other for other in known if other.dimension == thing.dimension]
    if thing.head:
        is_bare = bool(alike) and not any(other.head for other in alike)
        return Thing(unit=thing.unit) if is_bare and any(thing.head == each.head for each in measured) else thing
    kinds = {replace(other, unit=thing.unit) for other in alike}
    return kinds.pop() if len(kinds) == 1 and not thing.is_money else thing


def _dimension(item: Phrase, verb: str) -> str | None:
    """What "how far", "how much time" or "how many times as heavy" measures."""
    aspect = item.modifiers[0] if item.amount == "times" and item.modifiers and not item.head else item.aspect
    if item.head == "distance":
        return "length"
    if item.head == "time" and item.aspect == "much":
        return "time"
    if aspect == "long" and verb not in LENGTH_VERBS:
        return "time"
    return None if item.head else DIMENSIONS.get(aspect)


def _in_story_unit(known: list[Thing], dimension: str) -> Thing:
    units = {thing.unit for thing in known if thing.dimension == dimension}
    if not units:
        raise Flawed(f"The question asks for a {dimension}, and the story gives none.")
    if len(units) > 1:
        raise Unreadable(UNCLEAR_UNIT)
    return Thing(unit=units.pop())


def _named(item: Phrase, refs: References, known: list[Thing]) -> Thing:
    """The thing in "How many pears ...?", or in "How much flour ...?" with the story's unit for it."""
    thing = refs.thing(item)
    if _has_needless_stuff(thing, known):
        return replace(thing, stuff=None)
    namesakes = [other for other in known if other.head == thing.head]
    if thing.is_money or item.plural or any(not other.unit for other in namesakes):
        return thing
    if measured := [other for other in namesakes if thing.modifiers <= other.modifiers]:
        return replace(thing, unit=_in_story_unit(measured, measured[0].dimension).unit)
    packs = {other.general() for other in known if other.stuff and thing.covers(other.stuff)}
    if len(packs) == 1 and item.aspect == "much":
        return _pieces(refs.facts) or replace(packs.pop(), stuff=thing)
    return thing


def _has_needless_stuff(thing: Thing, known: list[Thing]) -> bool:
    """True of "bags of pears", where the story counts bags and pears apart."""
    if thing.stuff is None or not any(other.head == thing.head and other.stuff is None for other in known):
        return False
    rivals = {other.stuff.head for other in known if other.stuff} - {other.head for other in known}
    if rivals - {thing.stuff.head}:
        return False
    return any(thing.stuff.overlaps(other.stuff or other) for other in known if other.head != thing.head)


def _pieces(facts: Facts) -> Thing | None:
    """What "How much candy ...?" counts, where each box of candy holds so many pieces."""
    contents = set(things_in_each(facts))
    if len(contents) > 1 or any(thing.head != "piece" for thing in contents):
        raise Unreadable(UNCLEAR_UNIT)
    return contents.pop() if contents else None


def _unnamed(item: Phrase, frame: Frame, refs: References, known: list[Thing]) -> Thing:
    """The thing in "How many does she have left?" and "How much does it cost?"."""
    measured = [thing for thing in known if thing.unit]
    much = item.aspect == "much" or ("times" in (item.amount, item.aspect) and bool(measured))
    if much and _is_about_money(frame, known):
        return refs.money()
    if frame.verb == "weigh":
        return _in_story_unit(known, "mass")
    if much and measured:
        return _only_measure(frame, refs, [thing for thing in measured if thing.dimension != "time"] or measured)
    return _latest_counted(frame.agent, refs)


def _is_about_money(frame: Frame, known: list[Thing]) -> bool:
    return frame.kind == "cost" or (frame.kind in ("pay", "earn") and any(thing.is_money for thing in known))


def _only_measure(frame: Frame, refs: References, measured: list[Thing]) -> Thing:
    """What a bare "how much" means, if the story measures in only one way."""
    first = measured[0]
    if any(thing.dimension != first.dimension for thing in measured):
        raise Unreadable(UNCLEAR_THING)
    if first.is_money:
        return refs.money()
    unit = _in_story_unit(measured, first.dimension)
    takes_in_several = "total" in frame.flags or frame.clause.than
    if not takes_in_several and any(thing.head != first.head for thing in measured):
        raise Unreadable(UNCLEAR_THING)
    return first if len(set(measured)) == 1 else unit


def _latest_counted(agent: Entity | None, refs: References) -> Thing:
    """What a bare "how many" means: the thing counted last, if the agent has no other."""
    facts, latest = refs.facts, refs.latest()
    own = _things_of(agent, facts)
    is_mixed = len({thing.head for thing in own}) > 1 and not all(latest.covers(thing) for thing in own)
    in_groups = [*things_in_each(facts), *(rate.thing for rate in facts.rates)]
    if is_mixed and not any(latest.overlaps(thing) for thing in in_groups):
        raise Unreadable(UNCLEAR_THING)
    kinds = [thing for thing in own if latest.general().covers(thing)]
    has_parts = any(entry.kind == "part" for entry in facts.entries)
    if kinds and not has_parts and all(kinds[0].covers(thing) for thing in kinds):
        return kinds[0]
    if not all(latest.covers(thing) for thing in kinds):
        raise Unreadable("I cannot tell which kind the question is about.")
    return latest


def _things_of(agent: Entity | None, facts: Facts) -> list[Thing]:
    """The things that the agent has, handles or is given; with no agent, anyone's."""
    own = [entry for entry in facts.entries if agent is None or agent.includes(entry.agent) or agent is entry.other]
    packed = [move.entry.thing for e in own if e.inside and "article" in e.flags for move in e.inside.moves]
    return packed + [e.thing for e in own if not e.flags & {"article", "implied"} and e.kind not in ("part", "span")]
