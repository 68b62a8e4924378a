"""Area, perimeter and volume of rectangles, squares, triangles and boxes."""

from dataclasses import dataclass

from mwpgen.checker.facts.record import Facts, Size
from mwpgen.checker.facts.terms import sum_of
from mwpgen.checker.facts.things import Entity, Thing, in_unit
from mwpgen.checker.verdicts import Flawed, Unreadable
from mwpgen.checker.words.ledger_words import listed
from mwpgen.equation import Expr, constant
from mwpgen.language.units import find_unit

FORMULAS = ("area", "perimeter", "volume")
EDGES = ("long", "wide", "tall")
POWERS = {"area": "square ", "base": "square ", "volume": "cubic "}
DIMENSIONS = {"area": "area", "base": "area", "volume": "space"}


def record(facts: Facts, entity: Entity, aspect: str, value: Expr, thing: Thing) -> None:
    """Keep one measure of an object. A second value for it marks the object as changed."""
    if thing.dimension != DIMENSIONS.get(aspect, "length"):
        raise Flawed(f"{thing.words().capitalize()} do not measure {aspect if aspect in POWERS else 'a length'}.")
    if aspect != "side" and any(size.entity is entity and size.aspect == aspect for size in facts.sizes):
        aspect = "changed"
    facts.sizes.append(Size(entity, aspect, facts.note(facts.register(value, "size", thing), thing), thing))


def unit_for(facts: Facts, aspect: str) -> Thing:
    """The unit of an answer, which the story's measures must agree on."""
    things = {_length_name(size.thing): size.thing for size in facts.sizes if size.thing.unit}
    if len(things) != 1:
        raise Unreadable("I cannot tell which unit the answer should be in.")
    return _unit_like(things.popitem()[1], aspect)


def _length_name(thing: Thing) -> str:
    if thing.unit is None:
        raise Unreadable("I cannot tell which unit the answer should be in.")
    return thing.unit.name.split()[-1]


def _unit_like(thing: Thing, aspect: str) -> Thing:
    """The unit of the same family that measures `aspect`: square feet for feet and "area"."""
    return Thing(unit=find_unit(POWERS.get(aspect, "") + _length_name(thing)))


def measure(facts: Facts, entity: Entity, aspect: str, unit: Thing) -> Expr:
    """One measure of an object, from its others."""
    length = _unit_like(unit, "long")
    sizes = [size for size in facts.sizes if size.entity is entity]
    if not sizes:
        raise Flawed(f"The story gives no measures of {entity.label}.")
    shape = {entity.head, *entity.modifiers, *facts.shapes.get(entity, ())}
    if shape & listed("curved") or _may_have_changed(facts, sizes):
        raise _cannot_work_out(entity, aspect)
    values = [(size.aspect, in_unit(size.value, size.thing, _unit_like(length, size.aspect))) for size in sizes]
    sides = [value for name, value in values if name == "side"]
    is_triangle = bool(shape & listed("triangles"))
    if not is_triangle and len(sides) <= 1:
        if not _is_rectangular(entity, shape):
            raise Unreadable(f'I cannot tell what shape {entity.label} is. Say that it is "rectangular", if it is.')
        return _Block(facts, entity, shape, length, dict(values)).measure(aspect)
    if aspect != "perimeter" or not len(sizes) == len(sides) == (3 if is_triangle else 4):
        raise _cannot_work_out(entity, aspect)
    return _around(facts, sides, length)


def _is_rectangular(entity: Entity, shape: set[str]) -> bool:
    if any(word.endswith("-shaped") for word in shape):
        return False
    return bool(shape & (listed("rectangles") | listed("equal_sided"))) or entity.head in listed("usually_rectangular")


def _may_have_changed(facts: Facts, sizes: list[Size]) -> bool:
    changes = (move.entry for stock in facts.stocks for move in stock.moves if move.sign)
    if any(entry.thing.dimension in ("length", "area") for entry in changes):
        return True
    return any(size.aspect == "changed" for size in sizes)


def _cannot_work_out(entity: Entity, aspect: str) -> Unreadable:
    what = f"how {aspect} {entity.label} is" if aspect in EDGES else f"the {aspect} of {entity.label}"
    return Unreadable(f"I cannot work out {what}.")


def _around(facts: Facts, sides: list[Expr], length: Thing) -> Expr:
    """The sum of the sides, of which each must be shorter than the others together."""
    facts.situation("perimeter")
    for side in sides:
        facts.note(sum_of(other for other in sides if other is not side) - side, length, rule="gap")
    return sum_of(sides)


@dataclass
class _Block:
    """A rectangle, square, box or cube. `known` holds its measures, and gains an unknown for each missing edge."""

    facts: Facts
    entity: Entity
    shape: set[str]
    length: Thing
    known: dict[str, Expr]

    def measure(self, aspect: str) -> Expr:
        face = self._face(aspect)
        for name in FORMULAS:
            if name in self.known:
                self.facts.equations.append((self._formula(name, face), self.known[name], self.facts.sentence))
        if self.shape & listed("equal_sided") and len(set(self._known_edges())) > 1:
            raise Unreadable(f"I cannot tell what shape {self.entity.label} is.")
        return self._formula(aspect, face) if aspect in FORMULAS else self._edge(aspect)

    def _known_edges(self) -> list[Expr]:
        return [self.known[name] for name in EDGES if name in self.known]

    def _face(self, aspect: str) -> list[str]:
        """The two edges that an area or a perimeter is of. For a wall, one of them is its height."""
        mentioned = {aspect, *self.known}
        edges = [name for name in EDGES if name in mentioned]
        if len(edges) == 3 and mentioned & {"area", "perimeter"}:
            raise Unreadable(f"I cannot tell which face of {self.entity.label} is meant.")
        return edges if len(edges) == 2 and "volume" not in mentioned else ["long", "wide"]

    def _edge(self, name: str) -> Expr:
        name = "side" if self.shape & listed("equal_sided") else name
        if name == "side" and name not in self.known:
            edges = self._known_edges()
            self.known[name] = edges[0] if edges else self.facts.unknown("how long a side is")
        if name not in self.known:
            self.known[name] = self.facts.note(self.facts.unknown(f"how {name} {self.entity.label} is"), self.length)
        return self.known[name]

    def _formula(self, name: str, face: list[str]) -> Expr:
        self.facts.situation(name)
        if name == "perimeter":
            return self._perimeter(face)
        return self._area(face) if name == "area" else self._area(face) * self._edge("tall")

    def _perimeter(self, face: list[str]) -> Expr:
        if "square" in self.shape:
            return constant(4) * self._edge("side")
        return constant(2) * self.facts.note(self._edge(face[0]) + self._edge(face[1]), self.length)

    def _area(self, face: list[str]) -> Expr:
        if "base" in self.known:
            return self.known["base"]
        return self.facts.note(self._edge(face[0]) * self._edge(face[1]), unit_for(self.facts, "area"))
