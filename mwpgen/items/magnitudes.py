"""How large each of a story's quantities may believably be, from its scene and the checker's reading."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from mwpgen.checker.verdicts import Quantity, Reading
from mwpgen.curriculum.scenes import Noun, Range, Scene
from mwpgen.curriculum.standards import Limits
from mwpgen.equation import Call, Expr, Name, Number, Op, constant, names, walk
from mwpgen.equation.tree import rewrite
from mwpgen.items.drawing import CENT, Span, Spans
from mwpgen.language.currencies import Currency
from mwpgen.language.nouns import canonical, categories, listed
from mwpgen.language.rendering import Rendering
from mwpgen.language.units import Unit, find_unit

ONE = Fraction(1)
FEW = (2, 10)
# Ranges that hold in any scene, in dollars where they are money.
ANY_COUNT, ANY_RATE, ANY_PRICE, WAGE, SAVINGS = (3, 60), (2, 12), (2, 12), (5, 20), (100, 2000)
TIMES, COINS, CENTS, CHANGE_IN_DEGREES = (2, 9), (2, 8), (5, 95), (2, 25)
DURATIONS = {"second": (2, 30), "minute": (2, 30), "hour": (2, 8), "year": (2, 8)}
COUPON = (1, 10)
BILLS = (5, 10, 20, 50, 100)
PERCENTS = {
    "interest": (2, 3, 4, 5, 6, 8),
    "tax": (4, 5, 6, 7, 8, 10),
    "tip": (10, 15, 18, 20, 25),
    "off|discount|sale|increases?d?|decreases?d?|rises?|rose|drops?|dropped|up|down": (10, 15, 20, 25, 30, 40, 50),
}
CHANGE = re.compile(r"\b(grow|grew|rise|rose|fall|fell|drop|go(es)? (up|down)|went|warm|cool|increase|decrease)")
SIDE = re.compile(r"\b(?:(?P<long>long|length)|(?P<wide>wide|width))\b")
# Answers that count no thing, by their unit.
ANSWERS = {"times as many": Span(*TIMES), "percent": Span(5, 100, ONE)}
CLAUSE_END = re.compile(r"[.?!,] | and | but ")


def spans_for(reading: Reading, rendering: Rendering, scene: Scene, limits: Limits, currency: Currency) -> Spans:
    """Spans for the slots of a story that the checker has read, and for each result on the way to its answer."""
    return _Story(reading, rendering, scene, limits, currency).spans()


def capacity(scene: Scene) -> float:
    """The largest value that a story in the scene can hold."""
    if scene.price and scene.extra_price:
        return max(scene.price[1] * 12, scene.extra_price[1] * 3)
    if scene.side:
        return scene.side[1] ** (3 if scene.kind == "box" else 2)
    if scene.count:
        return scene.count[1] * (4 if scene.kind == "time" else 1)
    return rate_range(scene)[1] * (12 if scene.kind == "tally" else 8)


def rate_range(scene: Scene) -> Range:
    """How much goes in one group, period or purchase."""
    if scene.kind == "time" and scene.count:
        return scene.count
    return scene.per_group or scene.per_period or scene.speed or scene.price or scene.side or ANY_RATE


def _key(phrase: str) -> str:
    return phrase if find_unit(phrase) else canonical(phrase.lower().rpartition(" ")[2])


def _is(thing: str, noun: Noun | None) -> bool:
    return noun is not None and _key(thing) == _key(noun.one)


def _dimension(thing: str) -> str:
    unit = find_unit(thing)
    return unit.dimension if unit else ""


class _Story:
    def __init__(
        self, reading: Reading, rendering: Rendering, scene: Scene, limits: Limits, currency: Currency
    ) -> None:
        self.scene, self.limits, self.currency, self.rendering = scene, limits, currency, rendering
        self.unit = reading.unit
        self.quantities = {
            slot: quantity for quantity in reading.quantities if (slot := rendering.slot_at(quantity.at))
        }
        self.expression = rewrite(reading.expression, self._slot_for)
        nodes = list(walk(self.expression))
        self.operations = [node for node in nodes if isinstance(node, Op)]
        self.factor = max((n.value for n in nodes if isinstance(n, Number) and n.form == "factor"), default=ONE)
        self.groups = {_key(quantity.per) for quantity in reading.quantities if quantity.per}
        self.totals = {slot for node in self.operations if _splits(node) for slot in names(node.left)}
        self.divisors = {slot for node in self.operations if node.op == "/" for slot in names(node.right)}

    def _slot_for(self, leaf: Number | Name) -> Expr:
        slot = self.rendering.slot_at(leaf.at) if isinstance(leaf, Number) else None
        if slot is None or isinstance(leaf, Name):
            return leaf
        return Name(slot) / constant(100) if leaf.form == "percent" else Name(slot)

    def spans(self) -> Spans:
        slots = {slot: self._given(slot, quantity) for slot, quantity in self.quantities.items()}
        rounded = [node.argument for node in walk(self.expression) if isinstance(node, Call)]
        results = (
            (node, self._result(node))
            for node in walk(self.expression)
            if isinstance(node, Op | Call) and node not in rounded
        )
        return Spans(slots, (*((node, span) for node, span in results if span), *self._proportions()))

    def _proportions(self) -> Iterator[tuple[Expr, Span]]:
        """A rectangle is longer than it is wide, and nothing is 43 times as many or 500 percent dearer."""
        if self.unit in ANSWERS:
            yield self.expression, ANSWERS[self.unit]
        if "triang" in self.rendering.text:
            yield from ((Name(slot) / self.expression, Span(0.15, 0.45)) for slot in self.quantities)
        sides: dict[str, Expr] = {}
        for slot, quantity in self.quantities.items():
            if self.scene.side and (side := SIDE.search(self._clause(quantity))):
                sides.setdefault(side.lastgroup or "", Name(slot))
        if len(sides) == 1 and (asked := SIDE.search(self.rendering.text.rpartition(". ")[2])):
            sides.setdefault(asked.lastgroup or "", self.expression)
        if len(sides) == 2:
            yield sides["long"] - sides["wide"], Span(low=0)

    def _clause(self, quantity: Quantity) -> str:
        text = self.rendering.text
        start = max((end.end() for end in CLAUSE_END.finditer(text, 0, quantity.at)), default=0)
        return CLAUSE_END.split(text[start:])[0].lower()

    def _given(self, slot: str, quantity: Quantity) -> Span:
        clause, unit, scene = self._clause(quantity), find_unit(quantity.thing), self.scene
        if self._written(slot).endswith("%"):
            return Span(0, 100, choices=self._percents(clause))
        if quantity.role == "factor":
            return Span(*TIMES) if " times" in clause else Span(0, 1)
        if "coin" in categories(quantity.thing) and not _is(quantity.thing, scene.thing):
            return Span(*COINS)
        if unit and unit.dimension == "money":
            return self._money(slot, quantity, unit, clause)
        if unit and self.factor > 1:
            return self._converted(slot)
        if scene.side and unit and unit.dimension == "length" and slot not in self.totals:
            high = min(scene.side[1], self.limits.side, self.limits.factor)
            return Span(min(scene.side[0], high / 2), high)
        if quantity.per:
            return Span(*rate_range(scene))
        low, high = self._amount(quantity.thing, slot in self.totals, slot in self.divisors)
        if quantity.role == "difference":
            return Span(min(low, 2), max(high / 2, 5))
        if scene.kind == "temperature" and CHANGE.search(clause):
            return Span(*CHANGE_IN_DEGREES)
        if scene.kind == "growth" and self._is_main(quantity.thing) and CHANGE.search(clause):
            return Span(rate_range(scene)[0], rate_range(scene)[1] * (10 if slot in self.totals else 3))
        return Span(low, high)

    def _written(self, slot: str) -> str:
        return next(self.rendering.text[start:end] for start, end, name in self.rendering.spans if name == slot)

    def _percents(self, clause: str) -> tuple[int, ...]:
        found = (choices for words, choices in PERCENTS.items() if re.search(rf"\b({words})\b", clause))
        return next(found, ())

    def _money(self, slot: str, quantity: Quantity, unit: Unit, clause: str) -> Span:
        if unit.size == 1:
            return Span(*CENTS, step=ONE)
        scene, scale = self.scene, self.currency.scale
        if re.search(r"\bpa(ys?|id)\b.* with\b|\bcashier\b|\bbill\b(?! (is|was|comes|came))", clause) and scale == 1:
            return Span(BILLS[0], BILLS[-1], choices=BILLS)
        if re.search(r"\b(coupon|off|discount|ship)\b", clause):
            return Span(COUPON[0] * scale, COUPON[1] * scale, CENT)
        if re.search(r"\binterest\b", self.rendering.text):
            return Span(SAVINGS[0] * scale, SAVINGS[1] * scale, step=Fraction(50))
        named = [
            noun
            for noun in (scene.extra, scene.thing)
            if noun and re.search(rf"\b{re.escape(noun.one.lower())}\b", clause)
        ]
        per = quantity.per or (named[0].one if named and slot not in self.totals else "")
        low, high = self._price(per) if per else self._wallet()
        return Span(low * scale, high * scale, CENT)

    def _price(self, per: str) -> Range:
        scene = self.scene
        if _dimension(per) == "time":
            return WAGE
        if scene.extra_price and _is(per, scene.extra):
            return scene.extra_price
        return scene.price or ANY_PRICE

    def _wallet(self) -> Range:
        return (self.scene.price[0], capacity(self.scene)) if self.scene.price else (5, 100)

    def _converted(self, slot: str) -> Span:
        """Lengths such as 5 feet 7 inches, where a scene's range fits only one of the two units."""
        factor = float(self.factor)
        for node in self.operations:
            if isinstance(node.right, Number) and node.right.form == "factor" and slot in names(node.left):
                return Span(*TIMES) if node.op == "*" else Span(factor / 2, factor * 9)
            if isinstance(node.left, Number) and node.left.form == "factor" and slot in names(node.right):
                return Span(*TIMES)
        return Span(factor / 10, max(2, factor - 1))

    def _is_main(self, thing: str) -> bool:
        """Whether the scene's `count` speaks of this thing."""
        scene = self.scene
        if scene.units:
            return _dimension(thing) in (_dimension(scene.units[0]), "area", "space")
        if scene.kind in ("time", "temperature"):
            return thing in ("minute", "degree")
        if scene.thing:
            return _is(thing, scene.thing) and scene.kind != "shop"
        return not (_key(thing) in self.groups or thing in listed("container") or _dimension(thing) == "time")

    def _amount(self, thing: str, is_total: bool, is_divisor: bool = False) -> Range:
        scene = self.scene
        if not self._is_main(thing) or (is_divisor and scene.kind == "any"):
            if _is(thing, scene.group) and scene.count:
                return 2, min(max(FEW[1], scene.count[1] / rate_range(scene)[1]), 90)
            return DURATIONS.get(thing, (FEW[0], FEW[1] * (3 if is_total else 1)))
        low, high = scene.count or (rate_range(scene) if scene.kind != "any" else ANY_COUNT)
        if is_total:
            return low, capacity(scene)
        return low, high * (3 if scene.kind == "trip" else 1)

    def _result(self, node: Expr) -> Span | None:
        """None for a result that has no unit, or one that the scene does not speak of."""
        powers = self._powers(node)
        things = [thing for thing, power in powers.items() if power > 0]
        pers = [thing for thing, power in powers.items() if power < 0]
        if len(things) != 1 or len(pers) > 1 or powers[things[0]] > 1:
            return None
        thing, unit = things[0], find_unit(things[0])
        if unit and unit.dimension == "money":
            scale = self.currency.scale
            if unit.size == 1 or self.factor > 1 or "interest" in self.rendering.text:
                return Span(step=ONE if unit.size == 1 and self.factor == 1 else CENT)
            low, high = self._price(pers[0]) if pers else (-self._wallet()[1], self._wallet()[1] * 1.5)
            return Span(low * scale, high * scale, CENT)
        if self.factor > 1:
            return None
        step = None if unit else ONE
        if self.scene.side and self.totals and node == self.expression:
            return Span(2, min(self.scene.side[1], self.limits.side))
        if pers:
            return Span(0, rate_range(self.scene)[1], step)
        if self.scene.kind == "temperature" and self.scene.count:
            return Span(min(self.scene.count[0], -20), self.scene.count[1] + 10)
        high = self._amount(thing, is_total=True)[1]
        return Span(2 if thing in ("second", "minute") else -math.inf, high * 1.25, step)

    def _powers(self, node: Expr) -> Counter[str]:
        """The unit of a result, as powers of things: coins in each chest is {coin: 1, chest: -1}."""
        if isinstance(node, Call):
            return self._powers(node.argument)
        if isinstance(node, Op):
            left, right = self._powers(node.left), self._powers(node.right)
            if node.op == "*":
                left.update(right)
            elif node.op == "/":
                left.subtract(right)
            return left
        quantity = self.quantities.get(node.name) if isinstance(node, Name) else None
        powers: Counter[str] = Counter()
        if quantity and quantity.role != "factor":
            powers[_key(quantity.thing)] += 1
            powers[_key(quantity.per)] -= bool(quantity.per)
        return powers


def _splits(node: Op) -> bool:
    """Whether the left operand is a total that is divided, or that a product is taken from."""
    has_product = any(isinstance(part, Op) and part.op == "*" for part in walk(node.right))
    return node.op in ("/", "mod") or (node.op == "-" and has_product)
