"""Whether a story has the equation that was asked for: by the judge's reading, or by the checker's proof."""

import random
from functools import lru_cache

from mwpgen.curriculum.standards import Limits
from mwpgen.equation import Number
from mwpgen.errors import InputError
from mwpgen.evaluation.predictions import Prediction
from mwpgen.items.drawing import provisional_numbers
from mwpgen.items.rules import Rules
from mwpgen.items.shapes import FORMS, Shape, fill_equation, parse_shape
from mwpgen.language.rendering import render
from mwpgen.training.examples import SLOT, SLOTS, filled, meaning


def is_recovered(row: Prediction) -> bool:
    """ACC-eq's test. A judge can guess a slot that the story never used, which does not count."""
    wanted = meaning(row.shape)
    stated = set(SLOT.findall(row.shape)) <= set(SLOT.findall(row.prediction))
    return stated and wanted is not None and wanted == meaning(row.judged or "")


def is_verified(row: Prediction) -> bool:
    """Whether the checker verifies the story with the real problem's numbers, or with drawn ones."""
    from mwpgen.checker import check

    try:
        shape = parse_shape(row.shape)
        if row.numbers:
            numbers = dict(zip(SLOTS, row.numbers, strict=False))
            story = filled(row.prediction, numbers)
            # The brackets keep a fraction together.
            equation = filled(row.shape, {slot: f"({n})" if "/" in n else n for slot, n in numbers.items()})
        elif drawn := _drawn_numbers(shape):
            story, equation = render(row.prediction, drawn).text, fill_equation(shape.equation, drawn)
        else:
            return False
        return bool(check(story, equation).verdict == "verified")
    except InputError:
        return False


@lru_cache(maxsize=4096)
def _drawn_numbers(shape: Shape) -> dict[str, Number] | None:
    if not set(shape.slots) <= set(FORMS):
        return None
    return provisional_numbers(Rules(shape, Limits(), {}, False), random.Random(0))
