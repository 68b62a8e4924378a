"""Whether a story has the equation that was asked for: by the judge's reading, or by the checker's proof."""

import random
from fractions import Fraction
from functools import lru_cache

from mwpgen.equation import Op, evaluate, parse_equation, walk
from mwpgen.errors import InputError
from mwpgen.evaluation.predictions import Prediction
from mwpgen.training.examples import SLOT, SLOTS, filled, meaning

_TRIES = 5000


def is_recovered(row: Prediction) -> bool:
    """ACC-eq's test. A judge can guess a slot that the story never used, which does not count."""
    wanted = meaning(row.shape)
    stated = set(SLOT.findall(row.shape)) <= set(SLOT.findall(row.prediction))
    return stated and wanted is not None and wanted == meaning(row.judged or "")


def is_verified(row: Prediction) -> bool:
    from mwpgen.checker import check

    if meaning(row.shape) is None:
        return False
    numbers = dict(zip(SLOTS, row.numbers, strict=False)) or sensible_numbers(row.shape)
    # The brackets keep a fraction together.
    equation = filled(row.shape, {slot: f"({n})" if "/" in n else n for slot, n in numbers.items()})
    try:
        return bool(check(filled(row.prediction, numbers), equation).verdict == "verified")
    except InputError:
        return False


@lru_cache(maxsize=4096)
def sensible_numbers(shape: str) -> dict[str, str]:
    """For rows with no numbers: distinct ones that keep every step whole and above 1, if any are found."""
    solution, draw = parse_equation(shape).solution, random.Random(0)
    steps = [node for node in walk(solution) if isinstance(node, Op)]
    for _ in range(_TRIES):
        numbers = dict(zip(SLOTS, draw.sample(range(2, 49), len(SLOTS)), strict=True))
        exact = {slot: Fraction(number) for slot, number in numbers.items()}
        try:
            if all(value > 1 and value.denominator == 1 for value in (evaluate(step, exact) for step in steps)):
                break
        except ZeroDivisionError:
            continue
        except KeyError:
            break
    return {slot: str(number) for slot, number in numbers.items()}
