"""Drawing numbers for a shape's slots, within spans that the story makes believable."""

import math
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from mwpgen.equation import Expr, Name, Number, Op, evaluate, names
from mwpgen.equation.solving import isolate
from mwpgen.items.rules import Rules, Values

TRIES = 250
FRACTION_TRIES = 4
CENT = Fraction(1, 100)
PERCENTS = (10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 75, 80, 90)
QUOTIENT = "quotient"


@dataclass(frozen=True)
class Span:
    """The believable values of a quantity: on any `step`, one of any `choices`, with any of `denominators`."""

    low: float = -math.inf
    high: float = math.inf
    step: Fraction | None = None
    choices: tuple[int, ...] = ()
    denominators: tuple[int, ...] = ()

    def holds(self, value: Fraction) -> bool:
        is_on_grid = self.step is None or value % self.step == 0
        return self.low <= value <= self.high and is_on_grid and self.has_parts_of(value)

    def has_parts_of(self, value: Fraction) -> bool:
        return not self.denominators or value.denominator in self.denominators

    def suits(self, given: Fraction) -> bool:
        """Whether a number that the user chose is believable. Being small matters only where things are large."""
        return given <= self.high and (given >= self.low or self.low < 5)

    def stretched(self, times: float) -> "Span":
        low = self.low * times if self.low < 0 else self.low / times
        return replace(self, low=low, high=self.high * times if self.high > 0 else self.high / times)


@dataclass(frozen=True)
class Spans:
    """A span for each slot, and for results that are worked out from slots."""

    slots: Mapping[str, Span]
    results: tuple[tuple[Expr, Span], ...] = ()

    def stretched(self, times: float) -> "Spans":
        slots = {slot: span.stretched(times) for slot, span in self.slots.items()}
        return Spans(slots, tuple((expr, span.stretched(times)) for expr, span in self.results))

    def hold(self, values: Values) -> bool:
        return all(span.holds(evaluate(expr, values)) for expr, span in self.results)


def draw_numbers(rules: Rules, spans: Spans, rng: random.Random, *, easy: bool = False) -> dict[str, Number] | None:
    """Numbers that keep the rules and the spans, or None if a bounded search finds none."""
    return next(draws(rules, spans, rng, easy=easy), None)


def draws(rules: Rules, spans: Spans, rng: random.Random, *, easy: bool = False) -> Iterator[dict[str, Number]]:
    """Each set of numbers that the search finds. Those too small for the limits come only if no others do."""
    pivots = _pivots(rules)
    is_found = False
    for wants_hard in (True, False) if rules.limits.least and not easy else (False,):
        for _ in range(TRIES if rules.free else 1):
            numbers = _attempt(rules, spans, pivots, rng)
            if numbers is None:
                continue
            values = {slot: number.value for slot, number in numbers.items()}
            if rules.allow(values) and spans.hold(values) and (not wants_hard or rules.is_hard_enough(values)):
                is_found = True
                yield numbers
        if is_found:
            return


def provisional_numbers(rules: Rules, rng: random.Random) -> dict[str, Number] | None:
    """Numbers with which nearly any story of the shape makes sense, so that the checker can read it."""
    reach = max((abs(float(number.value)) for number in rules.given.values()), default=0)
    reach = max(reach, *rules.shape.constants, 0) * 10
    # A part of so many things must be whole, whatever the things are.
    whole = tuple((step, Span(step=Fraction(1))) for step in rules.steps if _may_count(step, rules))
    for results, high in product((whole, ()) if whole else ((),), (100, 8, 400 + reach)):
        spans = Spans(dict.fromkeys(rules.shape.slots, Span(0, high)), results)
        if numbers := draw_numbers(rules, spans, rng, easy=True):
            return numbers
    return None


def _may_count(step: Op, rules: Rules) -> bool:
    forms = {rules.shape.form(slot) for slot in names(step)}
    if step in rules.rounded or rules.limits.uneven:
        return False
    if step.op == "/":
        return any(rules.shape.form(slot) != "whole" for slot in names(step.right))
    return step.op == "*" and "whole" in forms and bool(forms & {"fraction", "percent"})


def _pivots(rules: Rules) -> list[tuple[Op, str, Expr]]:
    """For each division that should come out even: a slot to adjust, and its value for a chosen quotient."""
    found: list[tuple[Op, str, Expr]] = []
    for step in rules.steps:
        if step.op != "/" or step in rules.rounded or rules.limits.uneven:
            continue
        # A slot that is only added or taken away can make up any difference, as D can in (B * C - D) / E.
        for slot in [*_addends(step.left), *names(step.left)]:
            is_plain = rules.shape.form(slot) in ("whole", "decimal") and names(step).count(slot) == 1
            if slot in rules.free and is_plain and (solved := isolate(step, Name(QUOTIENT), slot)):
                found.append((step, slot, solved))
                break
    return found


def _addends(expr: Expr) -> list[str]:
    if isinstance(expr, Op) and expr.op in "+-":
        return _addends(expr.left) + _addends(expr.right)
    return [expr.name] if isinstance(expr, Name) else []


def _attempt(
    rules: Rules, spans: Spans, pivots: list[tuple[Op, str, Expr]], rng: random.Random
) -> dict[str, Number] | None:
    numbers = dict(rules.given)
    for slot in rules.free:
        number = _draw(slot, rules, spans.slots[slot], numbers, rng)
        if number is None:
            return None
        numbers[slot] = number
    for step, slot, solved in pivots:
        values = {name: number.value for name, number in numbers.items()}
        is_decimal = rules.shape.form(slot) == "decimal"
        grain = Fraction(1, 20) if is_decimal and rng.random() < 0.5 else 1
        try:
            value = evaluate(solved, values | {QUOTIENT: Fraction(round(evaluate(step, values) / grain) * grain)})
        except ZeroDivisionError:
            return None
        is_in_form = value.denominator > 1 and value % CENT == 0 if is_decimal else value.denominator == 1
        if not (is_in_form and 1 < value <= _most(rules) and spans.slots[slot].holds(value)):
            return None
        numbers[slot] = replace(numbers[slot], value=value)
    return numbers


def _most(rules: Rules) -> int:
    return min(rules.limits.most, rules.limits.given)


def _draw(slot: str, rules: Rules, span: Span, drawn: Mapping[str, Number], rng: random.Random) -> Number | None:
    form = rules.shape.form(slot)
    high = min(span.high, _most(rules))
    if form == "percent":
        return Number(Fraction(rng.choice(span.choices or PERCENTS)))
    if form == "fraction":
        others = [number.parts[-1] for number in drawn.values() if number.parts]
        tries = (_fraction(rules, span.low, high, others, rng) for _ in range(FRACTION_TRIES))
        return next((n for n in tries if n and span.low <= n.value <= high and span.has_parts_of(n.value)), None)
    if form == "negative":
        return Number(Fraction(-rng.randint(2, int(min(-span.low, 40)) if span.low < -5 else 15)))
    if form == "decimal":
        return _decimal(span, high, rng)
    if choices := [choice for choice in span.choices if choice <= high]:
        return Number(Fraction(rng.choice(choices)))
    step = int(span.step or 1) or 1
    least, most = math.ceil(max(span.low, 2) / step), math.floor(high / step)
    if least > most:
        return None
    return Number(Fraction(step * min(most, int(_spread(least, most + 1, rng)))))


def _spread(low: float, high: float, rng: random.Random) -> float:
    """A value in the range. Small values are likelier, as they are in life, and more so in a wide range."""
    if high > 30 * low and rng.random() < 0.6:
        return low * (high / low) ** rng.random()
    return rng.uniform(low**0.5, high**0.5) ** 2


def _decimal(span: Span, high: float, rng: random.Random) -> Number | None:
    grains = (100, 20, 20, 4) if span.step == CENT else (10, 10, 10, 100, 4)
    grain, low = rng.choice(grains), max(span.low, 0.5)
    size = _spread(low, max(low, high), rng)
    # Nobody measures something large to the hundredth.
    grain = 10 if grain == 100 and span.step != CENT and size > 10 else grain
    value = Fraction(round(size * grain), grain)
    return Number(value, "decimal") if value.denominator > 1 and value <= high and span.has_parts_of(value) else None


def _fraction(rules: Rules, low: float, high: float, others: list[int], rng: random.Random) -> Number | None:
    limits = rules.limits
    bottom = others[0] if others and limits.denominator == "like" else rng.choice(limits.denominators)
    if limits.denominator == "unlike" and bottom in others:
        return None
    tops = [top for top in range(1, bottom) if limits.denominator == "like" or math.gcd(top, bottom) == 1]
    top = 1 if limits.fractions == "unit" else rng.choice(tops or [1])
    if limits.fractions == "mixed" and high > 1 and (low >= 1 or rng.random() < 0.35):
        least = int(max(1, min(low, high)))
        whole = rng.randint(least, int(max(least, min(high - 1, least + 5))))
        return Number(whole + Fraction(top, bottom), "mixed", parts=(whole, top, bottom))
    return Number(Fraction(top, bottom), "fraction", parts=(top, bottom))
