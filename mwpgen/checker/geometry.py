"""Area, perimeter and volume of rectangles, squares, triangles and boxes."""

from mwpgen.checker import ledger
from mwpgen.checker.facts import Facts, Size
from mwpgen.checker.things import Entity, Thing, in_unit
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.equation import Expr, constant
from mwpgen.language.units import find_unit

FORMULAS = ("area", "perimeter", "volume")
POWERS = {"area": "square ", "base": "square ", "volume": "cubic "}
DIMENSIONS = {"area": "area", "base": "area", "volume": "space"}
# Nouns and modifiers for which length times width is not the area.
CURVED = frozenset({"circle", "circular", "round", "oval", "cylinder", "cone", "sphere", "pyramid", "trapezoid"})


def record(facts: Facts, entity: Entity, aspect: str, value: Expr, thing: Thing) -> None:
    if thing.dimension != DIMENSIONS.get(aspect, "length"):
        raise Flawed(f"{thing.words().capitalize()} do not measure {aspect if aspect in POWERS else 'a length'}.")
    if aspect != "side" and any(size.entity is entity and size.aspect == aspect for size in facts.sizes):
        aspect = "changed"
    facts.sizes.append(Size(entity, aspect, facts.note(facts.register(value, "size", thing), thing), thing))


def unit_for(facts: Facts, aspect: str) -> Thing:
    """The unit of an answer, which the story's measures must agree on."""
    names = {size.thing.unit.name.split()[-1] for size in facts.sizes if size.thing.unit}
    if len(names) != 1:
        raise Unreadable("I cannot tell which unit the answer should be in.")
    return Thing(unit=find_unit(POWERS.get(aspect, "") + names.pop()))


def measure(facts: Facts, entity: Entity, aspect: str, unit: Thing) -> Expr:
    """One measure of an object, from its others."""
    assert unit.unit
    length = Thing(unit=find_unit(unit.unit.name.split()[-1]))
    sizes = [size for size in facts.sizes if size.entity is entity]
    if not sizes:
        raise Flawed(f"The story gives no measures of {entity.label}.")
    moved = any(
        move.sign for stock in facts.stocks for move in stock.moves if move.entry.thing.dimension in ("length", "area")
    )
    shape = {entity.head, *entity.modifiers, *facts.shapes.get(entity, ())}
    if moved or shape & CURVED or any(size.aspect == "changed" for size in sizes):
        raise Unreadable(f"I cannot work out the {aspect} of {entity.label}.")

    def value(size: Size) -> Expr:
        assert length.unit
        return in_unit(size.value, size.thing, Thing(unit=find_unit(POWERS.get(size.aspect, "") + length.unit.name)))

    sides = [value(size) for size in sizes if size.aspect == "side"]
    known = {size.aspect: value(size) for size in sizes}
    if shape & {"triangle", "triangular"} or len(sides) > 1:
        if aspect != "perimeter" or len(sides) != (3 if shape & {"triangle", "triangular"} else 4) or len(known) > 1:
            raise Unreadable(f"I cannot work out the {aspect} of {entity.label}.")
        facts.situation("perimeter")
        for side in sides:
            facts.note(ledger.sum_of(other for other in sides if other is not side) - side, length, rule="gap")
        return ledger.sum_of(sides)

    def edge(name: str) -> Expr:
        name = "side" if shape & {"square", "cube"} else name
        if name == "side" and name not in known:
            known[name] = next(
                (known[other] for other in ("long", "wide", "tall") if other in known), None
            ) or facts.unknown("how long a side is")
        if name not in known:
            known[name] = facts.note(facts.unknown(f"how {name} {entity.label} is"), length)
        return known[name]

    flat = [name for name in ("long", "wide", "tall") if name in known or name == aspect]
    if len(flat) == 3 and {aspect, *known} & {"area", "perimeter"}:
        raise Unreadable(f"I cannot tell which face of {entity.label} is meant.")
    first, second = flat if len(flat) == 2 and "tall" in flat and "volume" not in {aspect, *known} else ("long", "wide")

    def formula(name: str) -> Expr:
        facts.situation(name)
        if name == "perimeter":
            return (
                constant(4) * edge("side")
                if "square" in shape
                else constant(2) * facts.note(edge(first) + edge(second), length)
            )
        base = known["base"] if "base" in known else facts.note(edge(first) * edge(second), unit_for(facts, "area"))
        return base if name == "area" else base * edge("tall")

    for name in FORMULAS:
        if name in known:
            facts.equations.append((formula(name), known[name], facts.sentence))
    if shape & {"square", "cube"} and len({known[name] for name in ("long", "wide", "tall") if name in known}) > 1:
        raise Unreadable(f"I cannot tell what shape {entity.label} is.")
    return formula(aspect) if aspect in FORMULAS else edge(aspect)
