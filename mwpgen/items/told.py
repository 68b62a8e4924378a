"""What each slot of a story is, from the checker's reading and the words around it."""

import re
from collections import Counter
from fractions import Fraction

from mwpgen.checker.verdicts import Quantity, Reading
from mwpgen.curriculum.scenes import Noun, Scene
from mwpgen.curriculum.standards import Limits
from mwpgen.equation import Call, Expr, Name, Number, Op, constant, names, walk
from mwpgen.equation.tree import rewrite
from mwpgen.items.scales import in_unit
from mwpgen.language.currencies import Currency
from mwpgen.language.nouns import canonical, categories, listed
from mwpgen.language.rendering import Rendering
from mwpgen.language.units import find_unit

CLAUSE_END = re.compile(r"[.?!,] | and | but ")


class Told:
    """A verified story. Its `scene` has its ranges in `measure`, the unit that the story uses."""

    def __init__(
        self, reading: Reading, rendering: Rendering, scene: Scene, limits: Limits, currency: Currency
    ) -> None:
        self.limits, self.currency, self.rendering, self.unit = limits, currency, rendering, reading.unit
        self.question = rendering.text.rpartition(". ")[2].lower()
        self.has_parts = bool(re.search(r"\d/\d", rendering.text))
        self.coins = any("coin" in categories(quantity.thing) for quantity in reading.quantities)
        self.quantities = {
            slot: quantity for quantity in reading.quantities if (slot := rendering.slot_at(quantity.at))
        }
        self.expression = rewrite(reading.expression, self._slot_for)
        nodes = list(walk(self.expression))
        self.operations = [node for node in nodes if isinstance(node, Op)]
        self.factor = max((n.value for n in nodes if isinstance(n, Number) and n.form == "factor"), default=Fraction(1))
        self.measure = _measure(reading, scene)
        is_retold = self.factor == 1 and self.measure and self.measure not in scene.units
        self.scene = in_unit(scene, self.measure) if is_retold else scene
        self.groups = {key_of(quantity.per) for quantity in reading.quantities if quantity.per}
        self.totals = {slot for node in self.operations if _splits(node) for slot in _terms(node.left)}
        self.divisors = {slot for node in self.operations if node.op == "/" for slot in names(node.right)}

    def _slot_for(self, leaf: Number | Name) -> Expr:
        slot = self.rendering.slot_at(leaf.at) if isinstance(leaf, Number) else None
        if slot is None or isinstance(leaf, Name):
            return leaf
        return Name(slot) / constant(100) if leaf.form == "percent" else Name(slot)

    def clause(self, quantity: Quantity) -> str:
        text = self.rendering.text
        start = max((end.end() for end in CLAUSE_END.finditer(text, 0, quantity.at)), default=0)
        return CLAUSE_END.split(text[start:])[0].lower()

    def written(self, slot: str) -> str:
        return next(self.rendering.text[start:end] for start, end, name in self.rendering.spans if name == slot)

    def is_side(self, slot: str) -> bool:
        quantity = self.quantities[slot]
        is_around = "perimeter" in self.clause(quantity)
        return dimension_of(quantity.thing) == "length" and slot not in self.totals and not is_around

    def is_main(self, thing: str) -> bool:
        """Whether the scene's `count` speaks of this thing."""
        scene = self.scene
        if scene.units:
            return dimension_of(thing) in (dimension_of(scene.units[0]), "area", "space")
        if scene.kind in ("time", "temperature"):
            return thing in ("minute", "degree")
        if scene.thing:
            return is_noun(thing, scene.thing) and scene.kind != "shop"
        return not (key_of(thing) in self.groups or thing in listed("container") or dimension_of(thing) == "time")

    def is_timed(self, per: str) -> bool:
        return dimension_of(per) == "time" and any(dimension_of(q.thing) == "time" for q in self.quantities.values())

    def is_split(self) -> bool:
        return isinstance(self.expression, Op) and self.expression.op == "/"

    def is_percent_of(self, node: Expr) -> bool:
        percents = [Name(slot) / constant(100) for slot in self.quantities if self.written(slot).endswith("%")]
        return isinstance(node, Op) and node.op == "*" and (node.left in percents or node.right in percents)

    def powers(self, node: Expr) -> Counter[str]:
        """The unit of a result, as powers of things: coins in each chest is {coin: 1, chest: -1}."""
        if isinstance(node, Call):
            return self.powers(node.argument)
        if isinstance(node, Op):
            left, right = self.powers(node.left), self.powers(node.right)
            if node.op == "*":
                left.update(right)
            elif node.op == "/":
                left.subtract(right)
            return left
        quantity = self.quantities.get(node.name) if isinstance(node, Name) else None
        powers: Counter[str] = Counter()
        if quantity and quantity.role != "factor":
            powers[key_of(quantity.thing)] += 1
            powers[key_of(quantity.per)] -= bool(quantity.per)
        return powers


def key_of(phrase: str) -> str:
    return phrase if find_unit(phrase) else canonical(phrase.lower().rpartition(" ")[2])


def is_noun(thing: str, noun: Noun | None) -> bool:
    return noun is not None and key_of(thing) == key_of(noun.one)


def dimension_of(thing: str) -> str:
    unit = find_unit(thing)
    return unit.dimension if unit else ""


def _measure(reading: Reading, scene: Scene) -> str:
    """The unit in which the story tells what the scene measures; "" if it has none."""
    wanted = dimension_of(scene.units[0]) if scene.units else None
    units = (quantity.thing.rpartition(" ")[2] for quantity in reading.quantities)
    return next((unit for unit in units if dimension_of(unit) == wanted), "")


def _terms(expr: Expr) -> list[str]:
    """The slots that are added or taken away in an expression, and not multiplied."""
    if isinstance(expr, Op):
        return _terms(expr.left) + _terms(expr.right) if expr.op in "+-" else _terms(expr.left) * (expr.op == "/")
    return [expr.name] if isinstance(expr, Name) else []


def _splits(node: Op) -> bool:
    """Whether the left operand is a total that is divided, or that a product is taken from."""
    has_product = any(isinstance(part, Op) and part.op == "*" for part in walk(node.right))
    return node.op in ("/", "mod") or (node.op == "-" and has_product)
