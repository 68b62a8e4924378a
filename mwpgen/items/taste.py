"""Which of several believable sets of numbers a teacher would pick."""

import random
from collections.abc import Container
from fractions import Fraction
from itertools import islice

from mwpgen.equation import Number, Op, evaluate, names
from mwpgen.items.drawing import Spans, draws
from mwpgen.items.rules import Rules, Values

# Nobody makes 7 bagels and then 81 more, or pays for $11 of ice cream with $100.
MOST_LOPSIDED = 8
LARGEST_DENOMINATOR = 24
CANDIDATES = 6


def choose_numbers(
    rules: Rules, spans: Spans, rng: random.Random, taken: Container[Fraction] = ()
) -> dict[str, Number] | None:
    """The best of a few draws, or None if there is none. `taken` holds answers to avoid."""
    found = []
    for numbers in islice(draws(rules, spans, rng), CANDIDATES):
        count = _blemishes(rules, {slot: number.value for slot, number in numbers.items()}, taken)
        if not count:
            return numbers
        found.append((count, numbers))
    return min(found, key=lambda entry: entry[0])[1] if found else None


def _blemishes(rules: Rules, values: Values, taken: Container[Fraction]) -> int:
    """Counts an answer that is 1, `taken` or in tiny parts, and each lopsided step."""
    answer = evaluate(rules.shape.equation.solution, values)
    is_fiddly = "fraction" in rules.forms and answer.denominator > LARGEST_DENOMINATOR
    return (abs(answer) == 1) + (answer in taken) + is_fiddly + sum(_is_lopsided(step, values) for step in rules.steps)


def _is_lopsided(step: Op, values: Values) -> bool:
    if step.op not in "+-" or not (names(step.left) and names(step.right)):
        return False
    sizes = [abs(evaluate(node, values)) for node in (step.left, step.right, step)]
    return max(sizes) > (MOST_LOPSIDED + 1) * min(sizes)
