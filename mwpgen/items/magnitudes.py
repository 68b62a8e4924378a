"""How large each of a story's quantities may believably be, from its scene and the checker's reading."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from mwpgen.checker.verdicts import Quantity, Reading
from mwpgen.curriculum.referring import head
from mwpgen.curriculum.scenes import Noun, Range, Scene
from mwpgen.curriculum.standards import Limits
from mwpgen.equation import Call, Expr, Name, Number, Op, constant, names, walk
from mwpgen.equation.tree import rewrite
from mwpgen.items import proportions
from mwpgen.items.drawing import CENT, Span, Spans
from mwpgen.items.scales import capacity, in_unit, least_longest_side, rate_range, share_of, side_range
from mwpgen.language.currencies import Currency
from mwpgen.language.nouns import canonical, categories, listed
from mwpgen.language.rendering import Rendering
from mwpgen.language.units import Unit, find_unit

ONE = Fraction(1)
FEW = (2, 10)
# Ranges that hold in any scene, in dollars where they are money.
ANY_COUNT, ANY_PRICE, WAGE, SAVINGS = (3, 60), (2, 12), (5, 20), (100, 2000)
TIMES, COINS, CENTS, CHANGE_IN_DEGREES = (2, 9), (2, 8), (5, 95), (2, 25)
DURATIONS = {"second": (2, 12), "minute": (2, 12), "hour": (2, 4), "year": (2, 6)}
PART_HOURS, HOURLY_DEGREES = (1 / 6, 3), (2, 6)
# The denominators that people use: for a given time, for a time worked out, and for a rate.
HOUR_PARTS, CLOCK_PARTS, RATE_PARTS = (2, 3, 4, 6), (1, 2, 3, 4, 6, 12), (1, 2, 3, 4, 5, 6, 8, 10)
IN_ONE = re.compile(r"\b[io]n (?:one|another) |\b(?:large|small) [\w ]+ h[oe]lds? (?![\d/. ]+ times)")
FOR_ONE = re.compile(r"\bfor (?:an?|one|another) ")
COUPON, MOST_DEBT = (1, 10), 40
BILLS = (5, 10, 20, 50, 100)
PERCENTS = {
    "interest": (2, 3, 4, 5, 6, 8),
    "tax": (4, 5, 6, 7, 8, 10),
    "tip": (10, 15, 18, 20, 25),
    "off|discount|sale|increases?d?|decreases?d?|rises?|rose|drops?|dropped|up|down": (10, 15, 20, 25, 30, 40, 50),
}
CHANGE = re.compile(r"\b(grow|grew|rise|rose|fall|fell|drop|go(es)? (up|down)|went|warm|cool|increase|decrease)")
# Answers that count no thing, by their unit.
ANSWERS = {"times as many": Span(*TIMES), "percent": Span(5, 100, ONE)}
CLAUSE_END = re.compile(r"[.?!,] | and | but ")


def spans_for(reading: Reading, rendering: Rendering, scene: Scene, limits: Limits, currency: Currency) -> Spans:
    """Spans for the slots of a story that the checker has read, and for each result on the way to its answer."""
    return _Story(reading, rendering, scene, limits, currency).spans()


def _key(phrase: str) -> str:
    return phrase if find_unit(phrase) else canonical(phrase.lower().rpartition(" ")[2])


def _is(thing: str, noun: Noun | None) -> bool:
    return noun is not None and _key(thing) == _key(noun.one)


def _dimension(thing: str) -> str:
    unit = find_unit(thing)
    return unit.dimension if unit else ""


def _measure(reading: Reading, scene: Scene) -> str:
    """The unit in which the story tells what the scene measures; "" if it has none."""
    wanted = _dimension(scene.units[0]) if scene.units else None
    units = (quantity.thing.rpartition(" ")[2] for quantity in reading.quantities)
    return next((unit for unit in units if _dimension(unit) == wanted), "")


class _Story:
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
        self.factor = max((n.value for n in nodes if isinstance(n, Number) and n.form == "factor"), default=ONE)
        self.measure = _measure(reading, scene)
        is_retold = self.factor == 1 and self.measure and self.measure not in scene.units
        self.scene = in_unit(scene, self.measure) if is_retold else scene
        self.groups = {_key(quantity.per) for quantity in reading.quantities if quantity.per}
        self.totals = {slot for node in self.operations if _splits(node) for slot in _terms(node.left)}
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
        """Shapes keep their proportions, and nothing is 43 times as many or 500 percent dearer."""
        if self.unit in ANSWERS:
            yield self.expression, ANSWERS[self.unit]
        measures = {
            slot: self._clause(quantity)
            for slot, quantity in self.quantities.items()
            if quantity.role != "difference" and (quantity.per or find_unit(quantity.thing))
        }
        yield from proportions.large_over_small(measures)
        if "triang" in self.rendering.text:
            yield from proportions.triangle(list(self.quantities), self.expression)
        elif self.scene.side:
            lengths = {slot: clause for slot, clause in measures.items() if self._is_side(slot)}
            sides = proportions.sides(lengths, self.question, self.expression)
            least = least_longest_side(self.scene, self.measure)
            is_building = self.measure in ("yard", "meter") or (self.measure == "foot" and self.scene.side[1] > 12)
            yield from proportions.shapely(sides, least, is_building)
        if span := self._asked():
            yield self.expression, span

    def _asked(self) -> Span | None:
        """The span of an answer that is one thing's price, or the length that one product takes."""
        scene, text = self.scene, self.rendering.text
        if scene.price and self.coins and re.search(r"\bspen[dt]", self.question):
            return Span(low=scene.price[0] * 40)
        if scene.price and re.match(r"how much (does|did) (the|each|one) .* cost\?", self.question):
            named = self._named(self.question)
            low, high = self._price(named.one) if named else self._wallet()
            return Span(low * self.currency.scale, high * self.currency.scale)
        if scene.product and re.match(r"how long \w+ the second piece", self.question):
            return Span(rate_range(scene)[0] / 2, rate_range(scene)[1] * 3)
        if re.search(r"use[sd] some of it for an? ", text):
            return Span(*rate_range(scene))
        if (
            scene.kind == "amount"
            and re.search(r"the (large|small) [\w ]+ hold\?", self.question)
            and "than" not in self.question
        ):
            return Span(rate_range(scene)[0], rate_range(scene)[1] * 2)
        return None

    def _is_side(self, slot: str) -> bool:
        quantity = self.quantities[slot]
        is_around = "perimeter" in self._clause(quantity)
        return _dimension(quantity.thing) == "length" and slot not in self.totals and not is_around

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
            return self._converted(slot, unit, clause)
        if scene.side and self._is_side(slot):
            low, high = side_range(scene, self.measure)
            high = min(high, self.limits.side, self.limits.factor)
            return Span(min(low, high / 2), high)
        if scene.side and unit and unit.dimension != "money":
            low, high = side_range(scene, self.measure)
            power = {"area": 2, "space": 3}.get(unit.dimension)
            return Span(min(low, 2) ** power, high**power) if power else Span(0, 4 * high)
        if quantity.per:
            return Span(*(HOURLY_DEGREES if scene.kind == "temperature" else self._each(quantity.thing)))
        if quantity.thing == "hour" and "/" in self._written(slot):
            return Span(*PART_HOURS, denominators=HOUR_PARTS)
        if unit and quantity.role != "difference" and self._is_portion(clause):
            low, high = rate_range(scene)
            return Span(low, high * (2 if "large" in clause else 1))
        low, high = self._amount(quantity.thing, slot in self.totals, slot in self.divisors)
        if quantity.role == "difference":
            return Span(0 if unit else 2, max(high / 2, 5) if high > 5 else high)
        if scene.kind == "temperature" and CHANGE.search(clause):
            return Span(*CHANGE_IN_DEGREES)
        if scene.kind == "growth" and self._is_main(quantity.thing) and CHANGE.search(clause):
            return Span(rate_range(scene)[0], rate_range(scene)[1] * (10 if slot in self.totals else 3))
        if self.rendering.text[: quantity.at].endswith("among "):
            # Two would need "between".
            low = max(low, 3)
        return Span(low, high, denominators=(1,) if unit and unit.dimension == "time" and unit.size != 3600 else ())

    def _is_portion(self, clause: str) -> bool:
        """Whether a clause tells what one product takes, or what one group holds."""
        if self.scene.product:
            return bool(FOR_ONE.search(clause)) or "the first piece" in clause or "the second piece" in clause
        return self.scene.kind == "amount" and bool(IN_ONE.search(clause))

    def _each(self, thing: str) -> Range:
        return PART_HOURS if thing == "hour" else rate_range(self.scene)

    def _written(self, slot: str) -> str:
        return next(self.rendering.text[start:end] for start, end, name in self.rendering.spans if name == slot)

    def _percents(self, clause: str) -> tuple[int, ...]:
        found = (choices for words, choices in PERCENTS.items() if re.search(rf"\b({words})\b", clause))
        return next(found, ())

    def _money(self, slot: str, quantity: Quantity, unit: Unit, clause: str) -> Span:
        if unit.size == 1:
            return Span(*CENTS, step=ONE)
        scale = self.currency.scale
        if re.search(r"\bpa(ys?|id)\b.* with\b|\bcashier\b|\bbill\b(?! (is|was|comes|came))", clause) and scale == 1:
            return Span(BILLS[0], BILLS[-1], choices=BILLS)
        if re.search(r"\b(coupon|off|discount|ship)\b", clause):
            return Span(COUPON[0] * scale, COUPON[1] * scale, CENT)
        if re.search(r"\binterest\b", self.rendering.text):
            return Span(SAVINGS[0] * scale, SAVINGS[1] * scale, step=Fraction(50))
        if goal := self._goal(clause):
            return Span(goal[0] * scale, goal[1] * scale, CENT)
        named = self._named(clause)
        per = quantity.per or (named.one if named and slot not in self.totals else "")
        low, high = self._price(per) if per else self._wallet()
        return Span(low * scale, high * scale, CENT)

    def _goal(self, clause: str) -> Range | None:
        """The price of what is saved up for, if the clause asks when that much will be saved."""
        saving = re.search(r"saving up for [^.]*", self.rendering.text.lower())
        named = self._named(saving[0]) if saving and clause.startswith("after how many") else None
        return self._price(named.one) if named else None

    def _named(self, clause: str) -> Noun | None:
        """The one of the scene's goods that a clause names, in full or else by its last word."""
        goods = [noun for noun in (self.scene.extra, self.scene.thing) if noun]
        names = [(noun, noun.one) for noun in goods] + [(noun, head(noun.one)) for noun in goods]
        return next((noun for noun, name in names if re.search(rf"\b{re.escape(name.lower())}\b", clause)), None)

    def _price(self, per: str) -> Range:
        scene = self.scene
        if _dimension(per) == "time":
            return WAGE
        if scene.extra_price and _is(per, scene.extra):
            return scene.extra_price
        return scene.price or ANY_PRICE

    def _wallet(self) -> Range:
        return (self.scene.price[0], capacity(self.scene)) if self.scene.price else (5, 100)

    def _converted(self, slot: str, unit: Unit, clause: str) -> Span:
        """Amounts such as 5 feet and 7 inches: a few of the larger unit, within what the scene can hold."""
        factor, scene = float(self.factor), self.scene
        low, high = factor / 10, max(2, factor - 1)
        for node in self.operations:
            for operand, other in ((node.left, node.right), (node.right, node.left)):
                if isinstance(other, Number) and other.form == "factor" and slot in names(operand):
                    low, high = TIMES if node.op == "*" else (factor / 2, factor * 9)
        if unit.name == "hour":
            return Span(2, 4)
        if not (scene.units and self._is_main(unit.name)):
            return Span(low, high)
        share = share_of(scene, unit)
        if FOR_ONE.search(clause):
            return Span(rate_range(scene)[0] * share, rate_range(scene)[1] * share)
        least, most = (self._least() * (share <= 1), capacity(scene))
        if scene.kind == "growth":
            least, most = (0, rate_range(scene)[1] * 3) if CHANGE.search(clause) else scene.count or (least, most)
        return Span(max(low, least * share), min(high, most * share))

    def _least(self) -> float:
        """A measured amount can be as little as goes in one group."""
        scene = self.scene
        low = (scene.count or rate_range(scene))[0]
        return min(low, rate_range(scene)[0]) if scene.kind in ("amount", "length") else low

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
        if scene.kind == "trip":
            low /= 4 if scene.time == "hour" else 1
        elif scene.units and self.has_parts:
            low = self._least()
        if is_total:
            return low, capacity(scene)
        return low, high * (2 if scene.kind == "trip" else 1)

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
            low, high = self._price(pers[0]) if pers else (-MOST_DEBT, self._wallet()[1] * 1.5)
            return Span(low * scale, high * scale, CENT)
        if self.factor > 1:
            return None
        step = None if unit else ONE
        if self.scene.side:
            is_side = bool(self.totals) and node == self.expression
            low, high = side_range(self.scene, self.measure)
            return Span(min(low, self.limits.side / 2), min(high, self.limits.side)) if is_side else None
        if pers:
            low, high = self._each(thing)
            return Span(
                low if unit else 0,
                high,
                step,
                denominators=RATE_PARTS if self.has_parts and self._is_timed(pers[0]) else (),
            )
        if self.scene.kind == "temperature" and self.scene.count:
            return Span(min(self.scene.count[0], -20), self.scene.count[1] + 10)
        high = self._amount(thing, is_total=True)[1]
        if unit and unit.dimension == "time" and not self._is_main(thing):
            # Nobody asks how many days something takes when the answer is 9/22.
            is_whole = thing != "hour" and node == self.expression
            return Span(2, high * 1.25, ONE) if is_whole else Span(PART_HOURS[0], high, denominators=CLOCK_PARTS)
        if unit and self.scene.kind in ("amount", "length") and node == self.expression and self._is_split():
            return Span(rate_range(self.scene)[0], high * 1.25)
        return Span(2 if thing == "minute" else -math.inf, high * 1.25, step)

    def _is_timed(self, per: str) -> bool:
        return _dimension(per) == "time" and any(_dimension(q.thing) == "time" for q in self.quantities.values())

    def _is_split(self) -> bool:
        return isinstance(self.expression, Op) and self.expression.op == "/"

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


def _terms(expr: Expr) -> list[str]:
    """The slots that are added or taken away in an expression, and not multiplied."""
    if isinstance(expr, Op):
        return _terms(expr.left) + _terms(expr.right) if expr.op in "+-" else _terms(expr.left) * (expr.op == "/")
    return [expr.name] if isinstance(expr, Name) else []


def _splits(node: Op) -> bool:
    """Whether the left operand is a total that is divided, or that a product is taken from."""
    has_product = any(isinstance(part, Op) and part.op == "*" for part in walk(node.right))
    return node.op in ("/", "mod") or (node.op == "-" and has_product)
