"""Statements about how big one object is, and how that changes."""

from mwpgen.checker.bookkeeping import effects
from mwpgen.checker.facts import geometry
from mwpgen.checker.facts.record import Entry, Facts, Value
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.grammar.rewriting import is_time
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.frames import labelled
from mwpgen.checker.meaning.references import References
from mwpgen.checker.verdicts import Unreadable
from mwpgen.checker.words.statement_words import NOUNS, PREPOSITIONS, SAME_ASPECT, VERBS
from mwpgen.equation import Expr

SIDES = NOUNS["sides"]
NOT_SIZES = ("", "much", "what", "fraction", "percent")


def is_size(clause: Clause) -> bool:
    """As in "the rope is 5 feet long" and "it is twice as tall"."""
    if not clause.objects or clause.subject is None or clause.verb not in VERBS["measuring"]:
        return False
    item = clause.objects[-1]
    if clause.verb == "weigh" or item.aspect not in NOT_SIZES:
        return True
    is_measure = item.unit is not None and item.unit.dimension != "money"
    return is_measure or (item.amount == "times" and bool(item.modifiers))


def read_size(clause: Clause, refs: References) -> bool:
    return _read_change(clause, refs) or _read_sides(clause, refs) or _read_measure(clause, refs)


def _aspect(item: Phrase) -> str:
    return SAME_ASPECT.get(item.aspect, item.aspect)


def _read_measure(clause: Clause, refs: References) -> bool:
    """Read "the rope is 5 feet long". "Each rope is 5 feet long" is left to be read as what each has."""
    subject = clause.subject
    if subject is None or not is_size(clause):
        return False
    item = clause.objects[-1]
    if item.amount != "number" or item.value is None or item.unit is None or item.direction:
        raise Unreadable("I cannot tell what this measures.")
    if subject.head in (*SIDES, "base") or _is_on_each_side(clause):
        aspect = "base" if subject.head == "base" and _aspect(item) == "area" else "side"
        geometry.record(refs.facts, _shape(clause, subject, refs), aspect, item.value, Thing(unit=item.unit))
        return True
    if _is_about_several(clause, subject):
        if _aspect(item) not in ("long", "") and clause.verb != "weigh":
            raise Unreadable("I do not read the sizes of several shapes at once.")
        clause.verb = "have"
        return False
    _record_measure(clause, refs.subject(labelled(subject, refs)), item.value, refs)
    return True


def _is_on_each_side(clause: Clause) -> bool:
    return any(phrase.amount == "each" and phrase.head in SIDES for _, phrase in clause.phrases)


def _is_about_several(clause: Clause, subject: Phrase) -> bool:
    return subject.amount == "each" or "each" in clause.flags or (subject.amount == "number" and subject.plural)


def _shape(clause: Clause, subject: Phrase, refs: References) -> Entity:
    """The object whose side is measured: "each side of the square", "it is 4 feet on each side"."""
    on_each_side = _is_on_each_side(clause)
    entity = refs.entity(subject if on_each_side else subject.of or subject.owner or Phrase(pronoun="it"))
    described = {entity.head, *entity.modifiers, *refs.facts.shapes.get(entity, ())}
    if (subject.amount == "each" or on_each_side) and not described & NOUNS["equal_sided"]:
        raise Unreadable(f"I cannot tell how many sides {entity.label} has.")
    return entity


def _record_measure(clause: Clause, entity: Entity, value: Expr, refs: References) -> None:
    """Record a size for geometry. An object's only measure is also an amount, which later sentences may change."""
    facts, item, by = refs.facts, clause.objects[-1], clause.find("by")
    thing, aspect = Thing(unit=item.unit), _aspect(item)
    if aspect == "old" and any(is_time(phrase) for _, phrase in clause.phrases):
        raise Unreadable("I do not read ages at different times.")
    if by and by.unit and by.value:
        geometry.record(facts, entity, "long", value, thing)
        geometry.record(facts, entity, "wide", by.value, Thing(unit=by.unit))
        return
    if aspect in ("long", "wide", "tall", *geometry.FORMULAS) and thing.dimension != "time":
        geometry.record(facts, entity, aspect, value, thing)
    several = any(size.entity is entity and size.aspect not in (aspect, "changed") for size in facts.sizes)
    if aspect not in geometry.FORMULAS and not several:
        facts.aspects.setdefault(entity, set()).add(aspect)
        _add_amount(facts, clause, entity, value, thing)
        refs.focus = [thing]


def _add_amount(facts: Facts, clause: Clause, entity: Entity, number: Expr, thing: Thing) -> None:
    facts.time += 1
    value = Value(facts.register(number, "amount", thing))
    flags = clause.flags | {"measure"}
    if clause.objects[-1].aspect == "deep" or clause.find(*PREPOSITIONS["not_upward"]):
        flags.add("not upward")
    entry = Entry("hold", "be", thing, value, facts.time, facts.sentence, entity, flags=flags, tense=clause.tense)
    entry.tags = tuple(Thing.named(p.head, p.modifiers, p.label) for _, p in clause.phrases if is_time(p))
    facts.entries.append(entry)
    effects.apply(facts, entry, None)
    facts.setting += [Thing.named(phrase.head, phrase.modifiers) for _, phrase in clause.phrases]


def _read_sides(clause: Clause, refs: References) -> bool:
    """Read "it has sides of 3 meters, 4 meters and 5 meters"."""
    if clause.verb != "have" or not clause.objects or clause.subject is None:
        return False
    facts, item = refs.facts, clause.objects[-1]
    follows_side = facts.sizes and facts.sizes[-1].aspect == "side"
    continues = clause.link == "list" and item.unit and follows_side
    side = item if continues else item.of if item.head in SIDES else None
    if side is None or side.unit is None or side.value is None:
        return False
    geometry.record(facts, refs.subject(clause.subject), "side", side.value, Thing(unit=side.unit))
    return True


def _read_change(clause: Clause, refs: References) -> bool:
    """Read "it grows from 3 inches to 8 inches". "It rises by 3 degrees" is left to be read as "rises 3 degrees"."""
    kind = next((kind for kind in ("rise", "fall") if kind in clause.classes), "")
    if not kind or clause.objects:
        return False
    subject, start, end, by = clause.subject, clause.find("from"), clause.find("to"), clause.find("by")
    if by and by.unit:
        clause.phrases = [(word, phrase) for word, phrase in clause.phrases if phrase is not by]
        clause.objects = [by]
        return False
    if not (subject and start and end) or start.value is None or end.value is None:
        return False
    _record_change(refs.facts, kind, start.value, end.value, _changing_thing(subject, start, end, refs))
    if subject.head != "number":
        refs.subject(subject.of if subject.head in NOUNS["changing_price"] and subject.of else subject)
    return True


def _changing_thing(subject: Phrase, start: Phrase, end: Phrase, refs: References) -> Thing:
    thing = refs.thing(subject.of) if subject.head == "number" and subject.of else Thing(unit=end.unit)
    ends_differ = start.head or end.head or (start.unit and start.unit != end.unit)
    if thing == Thing() or ends_differ or refs.facts.change:
        raise Unreadable("I cannot tell what is changing here.")
    return thing


def _record_change(facts: Facts, kind: str, before: Expr, after: Expr, thing: Thing) -> None:
    for value in (before, after):
        facts.note(facts.register(value, "amount", thing), thing)
    facts.change = kind, before, after, thing
    facts.note(after - before if kind == "rise" else before - after, thing, rule="gap")
