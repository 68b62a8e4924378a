"""Statements about how big one object is, and how that changes."""

from mwpgen.checker import effects, geometry
from mwpgen.checker.facts import Entry, Value
from mwpgen.checker.references import References
from mwpgen.checker.syntax import Clause, Phrase
from mwpgen.checker.things import Entity, Thing
from mwpgen.checker.verdicts import Unreadable

SAME_ASPECT = {"high": "tall", "deep": "tall", "thick": "tall"}
SIDES = ("side", "edge")


def is_size(clause: Clause) -> bool:
    item = clause.objects[-1] if clause.objects else None
    if item is None or clause.subject is None or clause.verb not in ("be", "weigh", "measure"):
        return False
    measured = (
        (item.unit is not None
        and item.unit.dimension != "money")
        or item.aspect not in ("", "much", "what", "fraction", "percent")
    )
    return measured or clause.verb == "weigh" or (item.amount == "times" and bool(item.modifiers))


def measured(refs: References, entity: Entity, item: Phrase) -> Thing:
    """What a measure of the object counts: feet of that rope."""
    stuff = "" if entity.is_name or entity.head in ("temperature", "piece") else entity.head
    known = [
        e.thing
        for e in refs.facts.entries
        if "measure" in e.flags and item.unit and e.thing.dimension == item.unit.dimension
    ]
    return Thing(
        known[-1].head if known else "" if item.unit and item.unit.dimension != "length" else stuff and "",
        frozenset(),
        item.unit,
    )


def read_size(clause: Clause, refs: References) -> bool:
    return _read_change(clause, refs) or _read_sides(clause, refs) or _read_measure(clause, refs)


def _read_measure(clause: Clause, refs: References) -> bool:
    subject = clause.subject
    if not is_size(clause) or subject is None:
        return False
    facts, item = refs.facts, clause.objects[-1]
    if item.amount != "number" or item.value is None or item.unit is None or item.direction:
        raise Unreadable("I cannot tell what this measures.")
    thing = Thing(unit=item.unit)
    aspect = SAME_ASPECT.get(item.aspect, item.aspect)
    by, each_side = clause.find("by"), any(p.amount == "each" and p.head in SIDES for _, p in clause.phrases)
    if subject.head in (*SIDES, "base") or each_side:
        whose = subject if each_side else subject.of or subject.owner or Phrase(pronoun="it")
        entity = refs.entity(whose)
        if subject.amount == "each" or each_side:
            if not {entity.head, *entity.modifiers, *facts.shapes.get(entity, ())} & {"square", "cube"}:
                raise Unreadable(f"I cannot tell how many sides {entity.label} has.")
        geometry.record(
            facts, entity, "base" if subject.head == "base" and aspect == "area" else "side", item.value, thing
        )
        return True
    if subject.amount == "each" or "each" in clause.flags or (subject.amount == "number" and subject.plural):
        if aspect not in ("long", "") and clause.verb != "weigh":
            raise Unreadable("I do not read the sizes of several shapes at once.")
        clause.verb = "have"
        return False
    if subject.amount == "number":
        from mwpgen.checker.frames import _labelled

        subject = _labelled(subject, refs)
    entity = refs.subject(subject)
    if by and by.unit and by.value:
        geometry.record(facts, entity, "long", item.value, thing)
        geometry.record(facts, entity, "wide", by.value, Thing(unit=by.unit))
        return True
    if aspect in ("long", "wide", "tall", *geometry.FORMULAS) and thing.dimension != "time":
        geometry.record(facts, entity, aspect, item.value, thing)
    several = any(size.entity is entity and size.aspect not in (aspect, "changed") for size in facts.sizes)
    if aspect not in geometry.FORMULAS and not several:
        state(refs, clause, entity, item)
    return True


def state(refs: References, clause: Clause, entity: Entity, item: Phrase) -> Entry:
    facts = refs.facts
    assert item.value
    thing = Thing(unit=item.unit)
    facts.time += 1
    value = Value(facts.register(item.value, "amount", thing))
    flags = clause.flags | {"measure"}
    entry = Entry("hold", "be", thing, value, facts.time, facts.sentence, entity, flags=flags, tense=clause.tense)
    facts.aspects.setdefault(entity, set()).add(SAME_ASPECT.get(item.aspect, item.aspect))
    facts.entries.append(entry)
    effects.apply(facts, entry, None)
    facts.setting += [Thing.named(phrase.head, phrase.modifiers) for _, phrase in clause.phrases]
    refs.focus = [thing]
    return entry


def _read_sides(clause: Clause, refs: References) -> bool:
    """ "It has sides of 3 meters, 4 meters and 5 meters"."""
    item = clause.objects[-1] if clause.objects else None
    if clause.verb != "have" or item is None or clause.subject is None:
        return False
    continues = clause.link == "list" and item.unit and refs.facts.sizes and refs.facts.sizes[-1].aspect == "side"
    side = item if continues else item.of if item.head in SIDES else None
    if side is None or side.unit is None or side.value is None:
        return False
    geometry.record(refs.facts, refs.subject(clause.subject), "side", side.value, Thing(unit=side.unit))
    return True


def _read_change(clause: Clause, refs: References) -> bool:
    """ "It rises by 3 degrees", and "it grows from 3 inches to 8 inches"."""
    kind = next((kind for kind in ("rise", "fall") if kind in clause.classes), "")
    start, end, by = clause.find("from"), clause.find("to"), clause.find("by")
    if kind and not clause.objects and by and by.unit:
        clause.phrases = [(word, phrase) for word, phrase in clause.phrases if phrase is not by]
        clause.objects = [by]
    if not (kind and clause.subject and start and end and start.value and end.value) or clause.objects:
        return False
    facts, subject = refs.facts, clause.subject
    counted = refs.thing(subject.of) if subject.head == "number" and subject.of else Thing(unit=end.unit)
    if counted == Thing() or start.head or end.head or (start.unit and start.unit != end.unit) or facts.change:
        raise Unreadable("I cannot tell what is changing here.")
    before, after = (facts.register(value, "amount", counted) for value in (start.value, end.value))
    for value in (before, after):
        facts.note(value, counted)
    facts.change = kind, before, after, counted
    facts.note(after - before if kind == "rise" else before - after, counted, rule="gap")
    if subject.head != "number":
        refs.subject(subject.of if subject.head in ("price", "cost") and subject.of else subject)
    return True
