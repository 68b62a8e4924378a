"""Bands of numbers: what makes one problem equally hard for every pupil at a level, and easier at a lower one."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from statistics import median_high, median_low

import numpy as np

from mwpgen.classroom.pupils import LEVELS
from mwpgen.classroom.worksheet import Band, Features
from mwpgen.equation import Number, Op, evaluate, walk
from mwpgen.generation.suiting import COUNTED
from mwpgen.items.drawing import Spans, draw_numbers
from mwpgen.items.families.written_methods import COUNTS, product_carries
from mwpgen.items.filling import STRETCHES, Brief
from mwpgen.items.magnitudes import capacity, rate_range
from mwpgen.items.rules import Rules, Values

SURVEY = 150
Numbers = Mapping[str, Number]


class Gauge(Rules):
    """A story's rules for its numbers, narrowed to a band if it has one."""

    def __init__(self, brief: Brief, band: Band | None = None) -> None:
        super().__init__(brief.shape, brief.limits, brief.given, brief.signed)
        self.band = band
        # A story may letter its slots in its own order. The request's equation orders them alike for everyone.
        equation = brief.equation or brief.shape.equation
        self.order, self.solution = equation.letters, equation.solution
        self.operations = [node for node in walk(self.solution) if isinstance(node, Op)]

    def allow(self, values: Values) -> bool:
        band = self.band
        return super().allow(values) and (band is None or band.low <= self.size(values) <= band.high)

    def size(self, values: Values) -> float:
        """The largest value, or with fractions the largest numerator or denominator."""
        found = [values[slot] for slot in self.free if slot not in self.shape.percents] or [*values.values()]
        # A result would mostly measure the user's own numbers.
        found += [] if self.given else [evaluate(step, values) for step in self.operations]
        if "fraction" in self.forms:
            return max(max(abs(value.numerator), value.denominator) for value in found)
        return float(max(map(abs, found)))

    def features(self, numbers: Numbers) -> Features:
        values = {slot: number.value for slot, number in numbers.items()}
        shown = [*(values[slot] for slot in self.order), evaluate(self.solution, values)]
        steps = [] if "fraction" in self.forms else [step for step in self.operations if step.op in "+-*"]
        kept = (self._kept(slot, numbers[slot]) for slot in self.order if self.shape.form(slot) in _KEPT)
        return Features(
            tuple(len(str(int(abs(value))).lstrip("0")) for value in shown),
            tuple(_regroupings(evaluate(step.left, values), step.op, evaluate(step.right, values)) for step in steps),
            (*kept, int(shown[-1].denominator == 1)),
        )

    def _kept(self, slot: str, number: Number) -> int:
        if slot in self.shape.percents:
            return int(number.value)
        return number.parts[-1] if number.parts else 1 + ((number.value * 10).denominator > 1)


_KEPT = ("percent", "fraction", "decimal")


@lru_cache(maxsize=8192)
def _regroupings(left: Fraction, op: str, right: Fraction) -> int:
    """How many columns of a sum or a difference regroup, and whether a product's do."""
    scale = 1 if left.denominator == right.denominator == 1 else 100
    lower, upper = np.sort([[abs(int(value * scale))] for value in (left, right)], axis=0)
    if op == "*":
        return int(scale == 1 and product_carries(upper, lower)[0])
    adds = ((left < 0) == (right < 0)) == (op == "+")
    return int(COUNTS["carries" if adds else "borrows"](upper, lower)[0])


def survey(stories: Sequence[tuple[Brief, Spans]], rng: random.Random) -> dict[str, Band | None]:
    """A band for each level: the low, middle or high part of the numbers that these stories can believably hold."""
    drawn: list[tuple[float, Features, int]] = []
    for story, (brief, spans) in enumerate(stories):
        gauge = Gauge(brief)
        if not gauge.free:
            break
        wider = spans.stretched(max(STRETCHES))
        for turn in range(SURVEY // len(stories) + 1):
            numbers = draw_numbers(gauge, spans, rng) if turn % 3 else None
            if not (numbers := numbers or draw_numbers(gauge, wider, rng)):
                break
            drawn.append((gauge.size({slot: n.value for slot, n in numbers.items()}), gauge.features(numbers), story))
    if not drawn:
        return dict.fromkeys(LEVELS)
    sizes = _shared_sizes(drawn)
    distinct = sorted(set(sizes))
    parts = [distinct] * 3
    if len(distinct) >= 3:
        first = min(max(1, distinct.index(sizes[len(sizes) // 3])), len(distinct) - 2)
        second = min(max(first + 1, distinct.index(sizes[3 * len(sizes) // 4])), len(distinct) - 1)
        parts = [distinct[:first], distinct[first:second], distinct[second:]]
    return {level: _band(part[0], part[-1], drawn, level) for level, part in zip(LEVELS, parts, strict=True)}


def _shared_sizes(drawn: Sequence[tuple[float, Features, int]]) -> list[float]:
    """The sizes that most stories reach, in order. One cornfield must not set the level for a class of posters."""
    by_story: dict[int, list[float]] = defaultdict(list)
    for size, _, story in drawn:
        by_story[story].append(size)
    low, high = median_low(map(min, by_story.values())), median_high(map(max, by_story.values()))
    sizes = sorted(size for size, _, _ in drawn)
    shared = [size for size in sizes if low <= size <= high]
    return shared if len(set(shared)) >= len(LEVELS) else sizes


def _band(low: float, high: float, drawn: Sequence[tuple[float, Features, int]], level: str) -> Band:
    """Among features that most stories can have, support regroups least and challenge most."""
    stories: dict[Features, list[int]] = defaultdict(list)
    for size, features, story in drawn:
        if low <= size <= high:
            stories[features].append(story)
    reach = {features: len(set(found)) + len(found) / 10 for features, found in stories.items()}
    common = [features for features in reach if reach[features] >= 0.7 * max(reach.values())]
    lean = LEVELS.index(level) - 1
    return Band(low, high, max(common, key=lambda features: (lean * sum(features.regrouping), reach[features])))


def may_reach(brief: Brief, band: Band | None) -> bool:
    """Whether a scene is likely to hold the band's numbers. It spares writing stories that could not."""
    scene = brief.scene
    if band and scene.side:
        return capacity(scene) * 2 >= band.low
    if band is None or scene.kind not in COUNTED:
        return True
    is_additive = not any(sign in brief.shape.text for sign in "*/")
    most = (scene.count or rate_range(scene))[1] if is_additive else capacity(scene)
    return most * 1.5 >= band.low


def draw_in_band(brief: Brief, spans: Spans, band: Band, rng: random.Random) -> Numbers | None:
    """Numbers in the band that are believable in the story, if a bounded search finds any."""
    gauge = Gauge(brief, band)
    slots = [slot for slot in gauge.order if brief.shape.form(slot) in _KEPT]
    kept = zip(slots, band.features.kept if band.features else (), strict=False)
    if bottoms := tuple(value for slot, value in kept if brief.shape.form(slot) == "fraction" and value > 1):
        gauge.limits = replace(gauge.limits, denominators=bottoms)
    for times in dict.fromkeys(STRETCHES):
        if narrowed := _narrowed(gauge, spans.stretched(times), band):
            for _ in range(60):
                if not (numbers := draw_numbers(gauge, narrowed, rng, easy=True)):
                    break
                if band.features in (None, gauge.features(numbers)):
                    return numbers
    return None


def _narrowed(gauge: Gauge, spans: Spans, band: Band) -> Spans | None:
    """The spans cut to the band's sizes and digits, so that few draws are wasted. None if nothing is left."""
    slots = dict(spans.slots)
    for slot, digits in zip(gauge.order, band.features.digits if band.features else (), strict=False):
        if slot in gauge.free and gauge.shape.form(slot) in ("whole", "decimal"):
            span = slots[slot]
            slots[slot] = replace(span, low=max(span.low, 10**digits // 10), high=min(span.high, 10**digits, band.high))
            if slots[slot].low > slots[slot].high:
                return None
    return Spans(slots, spans.results)
