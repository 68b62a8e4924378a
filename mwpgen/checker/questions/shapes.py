"""Questions about a shape: "What is the area of the rug?", "How wide is it?"."""

from mwpgen.checker.bookkeeping import ledger
from mwpgen.checker.facts import geometry
from mwpgen.checker.facts.record import Entry, Facts
from mwpgen.checker.facts.things import Entity, Thing
from mwpgen.checker.grammar.syntax import Clause, Phrase
from mwpgen.checker.meaning.references import References
from mwpgen.checker.questions import narrowing
from mwpgen.checker.questions.question import Answer, asked_in
from mwpgen.checker.statements import sizes
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.question_words import EXTENT_VERBS, EXTENTS
from mwpgen.equation import Expr
from mwpgen.language.units import find_unit

ASPECT_OF_DIMENSION = {"area": "area", "space": "volume"}
CANNOT_FOLLOW = "I cannot follow this question about a shape."


def read(clause: Clause, refs: References) -> Answer | None:
    facts, asked = refs.facts, asked_in(clause)
    aspect = _aspect_by_unit(asked) or sizes.SAME_ASPECT.get(asked.aspect, asked.aspect)
    if not _has_shape_with(facts, aspect):
        if aspect in geometry.FORMULAS and not _aspect_by_unit(asked):
            raise Flawed("The story gives no lengths.")
        return None
    if not _is_plain(clause, asked):
        raise Unreadable(CANNOT_FOLLOW)
    narrowing.require_told((phrase for _, phrase in clause.phrases), facts)
    unit = _unit(clause, aspect, facts)
    shapes, aspect = _shapes_and_aspect(clause, aspect, refs)
    adds_up = len(shapes) <= 1 or aspect in ("area", "volume")
    if not adds_up or any(_is_other_amount(entry) for entry in facts.entries):
        raise Unreadable(CANNOT_FOLLOW)

    def total() -> Expr:
        return ledger.sum_of(facts.note(geometry.measure(facts, shape, aspect, unit), unit) for shape in shapes)

    return total, unit


def _aspect_by_unit(asked: Phrase) -> str | None:
    """The "area" that "How many square feet ...?" asks for."""
    return ASPECT_OF_DIMENSION.get(asked.unit.dimension) if asked.unit else None


def _has_shape_with(facts: Facts, aspect: str) -> bool:
    """Whether the aspect is to be worked out from a shape's other measures. A rope that is only long is no shape."""
    if aspect in geometry.FORMULAS:
        return bool(facts.sizes)
    return aspect in EXTENTS and any(
        size.aspect in (*geometry.FORMULAS, "wide", "side", "base") for size in facts.sizes
    )


def _is_plain(clause: Clause, asked: Phrase) -> bool:
    """False of "How much wider is it?" and "How many square feet does she paint?"."""
    is_part = clause.subject is not None and clause.subject.amount in ("number", "rest")
    is_beside = asked.aspect != "perimeter" and clause.find("around", "outside", "beside", "near")
    if clause.than or asked.direction or clause.flags & {"not", "left"} or is_part or is_beside:
        return False
    return not _aspect_by_unit(asked) or clause.verb in EXTENT_VERBS


def _unit(clause: Clause, aspect: str, facts: Facts) -> Thing:
    """The unit in "how many feet" or "in square feet", or else the story's own."""
    named = (find_unit(" ".join((*phrase.modifiers, phrase.head))) for word, phrase in clause.phrases if word == "in")
    stated = asked_in(clause).unit or next(filter(None, named), None)
    unit = Thing(unit=stated) if stated else geometry.unit_for(facts, aspect)
    if unit.dimension != geometry.DIMENSIONS.get(aspect, "length"):
        raise Flawed(f"{unit.words().capitalize()} do not measure that.")
    return unit


def _shapes_and_aspect(clause: Clause, aspect: str, refs: References) -> tuple[list[Entity], str]:
    """The shapes meant, and what to measure of them: "How long is each side?" asks for a side, not a length."""
    subject = clause.subject
    shapes = list(dict.fromkeys(size.entity for size in refs.facts.sizes))
    if subject is None:
        return shapes, aspect
    if subject.head in sizes.SIDES and len(shapes) == 1:
        return shapes, "side"
    if subject.plural and "total" in clause.flags:
        return shapes, aspect
    if len(shapes) > 1 and not subject.head:
        raise Unreadable("I cannot tell which shape the question is about.")
    return [refs.entity(subject)], aspect


def _is_other_amount(entry: Entry) -> bool:
    """An amount that no formula takes in, such as "3 rugs" or "She paints 5 square feet"."""
    is_counted = bool(entry.thing.head) and "article" not in entry.flags
    return is_counted or entry.thing.dimension == "area"
