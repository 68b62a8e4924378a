"""How large each of a story's quantities may believably be, from its scene and the checker's reading."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction

from mwpgen.checker.verdicts import Quantity, Reading
from mwpgen.curriculum.scenes import Range, Scene
from mwpgen.curriculum.standards import Limits
from mwpgen.equation import Call, Expr, Name, Number, Op, names, walk
from mwpgen.items import proportions
from mwpgen.items.drawing import CENT, Span, Spans
from mwpgen.items.prices import BILLS, money_span, named_goods, price_of, wallet
from mwpgen.items.scales import capacity, least_longest_side, rate_range, share_of, side_range
from mwpgen.items.told import Told, is_noun
from mwpgen.language.currencies import Currency
from mwpgen.language.nouns import categories
from mwpgen.language.rendering import Rendering
from mwpgen.language.units import Unit, find_unit

ONE = Fraction(1)
FEW = (2, 10)
# Ranges that hold in any scene, in dollars where they are money.
ANY_COUNT = (3, 60)
TIMES, COINS, CHANGE_IN_DEGREES = (2, 9), (2, 8), (2, 25)
DURATIONS = {"second": (2, 12), "minute": (2, 12), "hour": (2, 4), "year": (2, 6)}
PART_HOURS, HOURLY_DEGREES = (1 / 6, 3), (2, 6)
# The denominators that people use: for a given time, for a time worked out, and for a rate.
HOUR_PARTS, CLOCK_PARTS, RATE_PARTS = (2, 3, 4, 6), (1, 2, 3, 4, 6, 12), (1, 2, 3, 4, 5, 6, 8, 10)
IN_ONE = re.compile(r"\b[io]n (?:one|another) |\b(?:large|small) [\w ]+ h[oe]lds? (?![\d/. ]+ times)")
FOR_ONE = re.compile(r"\bfor (?:an?|one|another) ")
RATIO = re.compile(r"\bratio\b|\d [a-z -]+ for every \d")
IN_ALL = re.compile(r"\b(?:in all|altogether|in total)\b")
SIZE_ASKED = re.compile(r"how (?:tall|long|deep) (?:is|was|will)")
MOST_DEBT = 40
PERCENTS = {
    "interest": (2, 3, 4, 5, 6, 8),
    "tax": (4, 5, 6, 7, 8, 10),
    "tip": (10, 15, 18, 20, 25),
    "off|discount|sale|increases?d?|decreases?d?|rises?|rose|drops?|dropped|up|down": (10, 15, 20, 25, 30, 40, 50),
}
CHANGE = re.compile(r"\b(grow|grew|rise|rose|fall|fell|drop|go(es)? (up|down)|went|warm|cool|increase|decrease)")
# Answers that count no thing, by their unit.
ANSWERS = {"times": Span(*TIMES), "percent": Span(5, 100, ONE)}


def spans_for(reading: Reading, rendering: Rendering, scene: Scene, limits: Limits, currency: Currency) -> Spans:
    """Spans for the slots of a story that the checker has read, and for each result on the way to its answer."""
    story = Told(reading, rendering, scene, limits, currency)
    slots = {slot: _given(story, slot, quantity) for slot, quantity in story.quantities.items()}
    rounded = [node.argument for node in walk(story.expression) if isinstance(node, Call)]
    results = (
        (node, _result(story, node))
        for node in walk(story.expression)
        if isinstance(node, Op | Call) and node not in rounded
    )
    return Spans(
        slots, (*((node, span) for node, span in results if span), *_proportions(story), *_change(story, slots))
    )


def _change(story: Told, slots: dict[str, Span]) -> Iterator[tuple[Expr, Span]]:
    """People pay with about the smallest bill that will do."""
    if "change" in story.question:
        yield from ((story.expression / Name(slot), Span(high=0.6)) for slot in slots if slots[slot].choices == BILLS)


def _proportions(story: Told) -> Iterator[tuple[Expr, Span]]:
    """Shapes keep their proportions, and nothing is 43 times as many or 500 percent dearer."""
    if span := ANSWERS.get(story.unit.partition(" as ")[0]):
        yield story.expression, span
    measures = {
        slot: story.clause(quantity)
        for slot, quantity in story.quantities.items()
        if quantity.role != "difference" and (quantity.per or find_unit(quantity.thing))
    }
    yield from proportions.large_over_small(measures)
    if "triang" in story.rendering.text:
        yield from proportions.triangle(list(story.quantities), story.expression)
    elif story.scene.side:
        lengths = {slot: clause for slot, clause in measures.items() if story.is_side(slot)}
        sides = proportions.sides(lengths, story.question, story.expression)
        least = least_longest_side(story.scene, story.measure)
        is_building = story.measure in ("yard", "meter") or (story.measure == "foot" and story.scene.side[1] > 12)
        yield from proportions.shapely(sides, least, is_building)
    if span := _asked(story):
        yield story.expression, span


def _asked(story: Told) -> Span | None:
    """The span of an answer that is one thing's price, or the length that one product takes."""
    scene, text = story.scene, story.rendering.text
    if scene.price and story.coins and re.search(r"\bspen[dt]", story.question):
        return Span(low=scene.price[0] * 40)
    if scene.price and re.match(r"how much (does|did) (the|each|one) .* cost\?", story.question):
        named = named_goods(story, story.question)
        low, high = price_of(story, named.one) if named else wallet(story)
        return Span(low * story.currency.scale, high * story.currency.scale)
    if scene.product and re.match(r"how long \w+ the second piece", story.question):
        return Span(rate_range(scene)[0] / 2, rate_range(scene)[1] * 2)
    if scene.kind == "growth" and scene.count and story.factor == 1 and SIZE_ASKED.match(story.question):
        return Span(*scene.count)
    if scene.kind == "tally" and re.search(r"\d times as many", text) and not IN_ALL.search(story.question):
        return Span(high=max(3 * rate_range(scene)[1], 12))
    if re.search(r"use[sd] some of it for an? ", text):
        return Span(*rate_range(scene))
    if (
        scene.kind == "amount"
        and re.search(r"the (large|small) [\w ]+ hold\?", story.question)
        and "than" not in story.question
    ):
        return Span(rate_range(scene)[0], rate_range(scene)[1] * 2)
    return None


def _given(story: Told, slot: str, quantity: Quantity) -> Span:
    clause, unit, scene = story.clause(quantity), find_unit(quantity.thing), story.scene
    if story.written(slot).endswith("%"):
        return Span(0, 100, choices=_percents(story, clause))
    if quantity.role == "factor":
        return Span(*TIMES) if " times" in clause else Span(0, 1)
    if RATIO.search(clause):
        return Span(*FEW)
    if "coin" in categories(quantity.thing) and not is_noun(quantity.thing, scene.thing):
        return Span(*COINS)
    if unit and unit.dimension == "money":
        return money_span(story, slot, quantity, unit, clause)
    if unit and story.factor > 1:
        return _converted(story, slot, unit, clause)
    if scene.side and story.is_side(slot):
        low, high = side_range(scene, story.measure)
        high = min(high, story.limits.side, story.limits.factor)
        return Span(min(low, high / 2), high)
    if scene.side and unit and unit.dimension != "money":
        low, high = side_range(scene, story.measure)
        power = {"area": 2, "space": 3}.get(unit.dimension)
        return Span(min(low, story.limits.side / 4) ** power, high**power) if power else Span(0, 4 * high)
    if quantity.per:
        return Span(*(HOURLY_DEGREES if scene.kind == "temperature" else _each(story, quantity.thing)))
    if quantity.thing == "hour" and "/" in story.written(slot):
        return Span(*PART_HOURS, denominators=HOUR_PARTS)
    if unit and quantity.role != "difference" and _is_portion(story, clause):
        low, high = rate_range(scene)
        return Span(low, high * (2 if "large" in clause else 1))
    low, high = _amount(story, quantity.thing, slot in story.totals, slot in story.divisors)
    if quantity.role == "difference":
        return Span(0 if unit else 2, max(high / 2, 5) if high > 5 else high)
    if scene.kind == "temperature" and CHANGE.search(clause):
        return Span(*CHANGE_IN_DEGREES)
    if scene.kind == "growth" and story.is_main(quantity.thing) and CHANGE.search(clause) and " from " not in clause:
        return Span(rate_range(scene)[0], rate_range(scene)[1] * (10 if slot in story.totals else 3))
    if story.rendering.text[: quantity.at].endswith("among "):
        # Two would need "between".
        low = max(low, 3)
    return Span(low, high, denominators=(1,) if unit and unit.dimension == "time" and unit.size != 3600 else ())


def _is_portion(story: Told, clause: str) -> bool:
    """Whether a clause tells what one product takes, or what one group holds."""
    if story.scene.product:
        return bool(FOR_ONE.search(clause)) or "the first piece" in clause or "the second piece" in clause
    return story.scene.kind == "amount" and bool(IN_ONE.search(clause))


def _each(story: Told, thing: str) -> Range:
    return PART_HOURS if thing == "hour" else rate_range(story.scene)


def _percents(story: Told, clause: str) -> tuple[int, ...]:
    found = (choices for words, choices in PERCENTS.items() if re.search(rf"\b({words})\b", clause))
    return next(found, ())


def _converted(story: Told, slot: str, unit: Unit, clause: str) -> Span:
    """Amounts such as 5 feet and 7 inches: a few of the larger unit, within what the scene can hold."""
    factor, scene = float(story.factor), story.scene
    low, high = factor / 10, max(2, factor - 1)
    for node in story.operations:
        for operand, other in ((node.left, node.right), (node.right, node.left)):
            if isinstance(other, Number) and other.form == "factor" and slot in names(operand):
                low, high = TIMES if node.op == "*" else (factor / 2, factor * 9)
    if unit.name == "hour":
        return Span(2, 4)
    if not (scene.units and story.is_main(unit.name)):
        return Span(low, high)
    share = share_of(scene, unit)
    if FOR_ONE.search(clause):
        return Span(rate_range(scene)[0] * share, rate_range(scene)[1] * share)
    least, most = (_least(story) * (share <= 1), capacity(scene))
    if scene.kind == "growth":
        least, most = (0, rate_range(scene)[1] * 3) if CHANGE.search(clause) else scene.count or (least, most)
    return Span(max(low, least * share), min(high, most * share))


def _least(story: Told) -> float:
    """A measured amount can be as little as goes in one group."""
    scene = story.scene
    low = (scene.count or rate_range(scene))[0]
    return min(low, rate_range(scene)[0]) if scene.kind in ("amount", "length") else low


def _amount(story: Told, thing: str, is_total: bool, is_divisor: bool = False) -> Range:
    scene = story.scene
    if not story.is_main(thing) or (is_divisor and scene.kind == "any"):
        if is_noun(thing, scene.group) and scene.count:
            return 2, min(max(FEW[1], scene.count[1] / rate_range(scene)[1]), 90)
        return DURATIONS.get(thing, (FEW[0], FEW[1] * (3 if is_total else 1)))
    low, high = scene.count or (rate_range(scene) if scene.kind != "any" else ANY_COUNT)
    if scene.kind == "trip":
        low /= 4 if scene.time == "hour" else 1
    elif scene.units and story.has_parts:
        low = _least(story)
    if is_total:
        return low, capacity(scene)
    return low, high * (2 if scene.kind == "trip" else 1)


def _result(story: Told, node: Expr) -> Span | None:
    """None for a result that has no unit, or one that the scene does not speak of."""
    powers = story.powers(node)
    things = [thing for thing, power in powers.items() if power > 0]
    pers = [thing for thing, power in powers.items() if power < 0]
    if len(things) != 1 or len(pers) > 1 or powers[things[0]] > 1:
        return None
    thing, unit = things[0], find_unit(things[0])
    if unit and unit.dimension == "money":
        scale = story.currency.scale
        if unit.size == 1 or story.factor > 1 or "interest" in story.rendering.text:
            return Span(step=ONE if unit.size == 1 and story.factor == 1 else CENT)
        low, high = price_of(story, pers[0]) if pers else (-MOST_DEBT, wallet(story)[1] * 1.5)
        # A discount or a tax is only part of a price, and may be less than any price.
        low = min(low, 0) if story.is_percent_of(node) else low
        return Span(low * scale, high * scale, CENT)
    if story.factor > 1:
        return None
    step = None if unit else ONE
    if story.scene.side:
        is_side = bool(story.totals) and node == story.expression
        low, high = side_range(story.scene, story.measure)
        return Span(min(low, story.limits.side / 2), min(high, story.limits.side)) if is_side else None
    if pers:
        low, high = _each(story, thing)
        return Span(
            low if unit else 0,
            high,
            step,
            denominators=RATE_PARTS if story.has_parts and story.is_timed(pers[0]) else (),
        )
    if story.scene.kind == "temperature" and story.scene.count:
        return Span(min(story.scene.count[0], -20), story.scene.count[1] + 10)
    high = _amount(story, thing, is_total=True)[1]
    if unit and unit.dimension == "time" and not story.is_main(thing):
        # Nobody asks how many days something takes when the answer is 9/22.
        is_whole = thing != "hour" and node == story.expression
        return Span(2, high * 1.25, ONE) if is_whole else Span(PART_HOURS[0], high, denominators=CLOCK_PARTS)
    if unit and story.scene.kind in ("amount", "length") and node == story.expression and story.is_split():
        return Span(rate_range(story.scene)[0], high * 1.25)
    return Span(2 if thing == "minute" else -math.inf, high * 1.25, step)
