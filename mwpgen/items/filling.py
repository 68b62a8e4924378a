"""Filling a story's slots with numbers that suit it, and having the checker verify the result."""

import random
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from mwpgen.checker import Check, check
from mwpgen.curriculum.referring import with_whole_names
from mwpgen.curriculum.scenes import Scene
from mwpgen.curriculum.standards import Limits
from mwpgen.equation import Equation, Number
from mwpgen.items.drawing import Spans, provisional_numbers
from mwpgen.items.magnitudes import spans_for
from mwpgen.items.rules import Rules
from mwpgen.items.shapes import Shape, fill_equation
from mwpgen.items.taste import choose_numbers
from mwpgen.language.currencies import DOLLAR, Currency
from mwpgen.language.rendering import Rendering, draw_names, render

# How far a scene's ranges stretch when nothing fits inside them, and for numbers that the user gave.
STRETCHES = (1, 1, 1.25)
GIVEN_STRETCH = 2
# Provisional numbers can be at fault, and most sets of three make no triangle.
READINGS, TRIANGLE_READINGS = 2, 8
UNBELIEVABLE = "no believable numbers fit it"


@dataclass(frozen=True)
class Brief:
    """What a story's numbers must suit. `given` holds slots whose numbers are fixed.

    `stretch` is how far given numbers may lie outside the scene's ranges. `signed` asks for a negative value.
    `equation` is the one to verify and print, over the same slots, where that is not the shape's own.
    """

    shape: Shape
    scene: Scene
    limits: Limits = field(default_factory=Limits)
    given: Mapping[str, Number] = field(default_factory=dict)
    signed: bool = False
    currency: Currency = DOLLAR
    stretch: float = GIVEN_STRETCH
    equation: Equation | None = None


@dataclass(frozen=True)
class Filled:
    """A story with numbers, and the checker's verdict on it. `fault` is "" unless the numbers do not suit it."""

    rendering: Rendering
    numbers: Mapping[str, Number]
    equation: str
    check: Check
    fault: str = ""

    @property
    def text(self) -> str:
        return self.rendering.text

    @property
    def passed(self) -> bool:
        return self.check.verdict == "verified" and not self.fault


def fill(story: str, brief: Brief, rng: random.Random, taken: Container[Fraction] = ()) -> Filled | None:
    """Give a story names and believable numbers. None if the shape has no numbers within the limits.

    The story is read once with provisional numbers, to learn what each quantity is, and again with its own.
    Its answer is none of those `taken`, where others can be found.
    """
    story = with_whole_names(story, brief.scene)
    names = draw_names(rng, avoid=story)
    nouns = [(noun.one, noun.many) for noun in brief.scene.nouns]

    def read(numbers: Mapping[str, Number]) -> Filled:
        rendering = render(story, numbers, names, currency=brief.currency, nouns=nouns)
        equation = fill_equation(brief.equation or brief.shape.equation, numbers)
        return Filled(rendering, numbers, equation, check(rendering.text, equation))

    rules = Rules(brief.shape, brief.limits, brief.given, brief.signed)
    first = None
    for _ in range((TRIANGLE_READINGS if "triang" in story else READINGS) if rules.free else 1):
        if numbers := provisional_numbers(rules, rng):
            first = read(numbers)
            # Only a flaw can be the fault of the numbers.
            if first.check.verdict != "flawed":
                break
    if first is None or first.check.reading is None or first.check.verdict != "verified":
        return first
    spans = spans_for(first.check.reading, first.rendering, brief.scene, brief.limits, brief.currency)
    return _redraw(first, brief, rules, spans, read, rng, taken)


def _as_sum(filled: Filled) -> Filled:
    """3 rows of 5, verified as 5 + 5 + 5."""
    quantities = filled.check.reading.quantities if filled.check.reading else ()
    rows, size = sorted(quantities, key=lambda quantity: bool(quantity.per))
    equation = "x = " + " + ".join([str(size.value)] * int(rows.value))
    return replace(filled, equation=equation, check=check(filled.text, equation))


def _redraw(
    first: Filled,
    brief: Brief,
    rules: Rules,
    spans: Spans,
    read: Callable[[Mapping[str, Number]], Filled],
    rng: random.Random,
    taken: Container[Fraction],
) -> Filled:
    def faulty(fault: str) -> Filled:
        return Filled(first.rendering, first.numbers, first.equation, first.check, fault)

    quantities = first.check.reading.quantities if first.check.reading else ()
    if (
        set(spans.slots) != set(brief.shape.slots)
        or (brief.limits.repeated and len(quantities) != 2)
        or not all(quantity.used for quantity in quantities)
    ):
        return faulty("a number is unused or missing")
    loose = spans.stretched(brief.stretch)
    if not all(loose.slots[slot].suits(number.value) for slot, number in brief.given.items()):
        return faulty(UNBELIEVABLE)
    # Drawn numbers stretch only as far as the user's own.
    most = 2 * float(max((abs(number.value) for number in brief.given.values()), default=0))
    near = {
        slot: replace(span, high=max(span.high, min(most, loose.slots[slot].high)))
        for slot, span in spans.slots.items()
    }
    loose = Spans(near, loose.results)
    attempts = [spans.stretched(times) for times in STRETCHES] if rules.free else []
    for attempt in attempts + [loose] * bool(brief.given or brief.stretch > GIVEN_STRETCH):
        if numbers := choose_numbers(rules, attempt, rng, taken):
            final = read(numbers) if rules.free else first
            if final.passed:
                return _as_sum(final) if brief.limits.repeated else final
    return faulty(UNBELIEVABLE)
