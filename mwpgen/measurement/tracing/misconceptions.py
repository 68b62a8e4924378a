"""What the built-in distractor models make of a problem that came without options."""

import re
from fractions import Fraction

import numpy as np

from mwpgen.equation import Expr, Name, Number, Op, walk
from mwpgen.equation.tree import rewrite
from mwpgen.errors import InputError
from mwpgen.items.families import ItemModel, Variable
from mwpgen.items.families.authoring.constraints import formula_text
from mwpgen.items.families.authoring.givens import LETTERS, Given
from mwpgen.items.families.authoring.misconceptions import misconceptions_for
from mwpgen.items.families.columns import Column
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.parsed import Parsed
from mwpgen.measurement.maths import Maths
from mwpgen.measurement.tracing.answers import read_answer
from mwpgen.measurement.tracing.attempts import Task
from mwpgen.measurement.tracing.procedures import Way, top_and_bottom, ways

LARGEST = 10**9
# Common errors that the distractor models lack or cover only in part, each with the operations that it concerns.
NAMED_WAYS = {
    "keeps-the-denominator": ("*/", Way("common denominator", "own", "keep denominator")),
    "places-the-point-as-in-a-sum": ("*", Way("line up digits", "own", "as in the longer")),
}


def named_ways(task: Task) -> list[tuple[Fraction, str]]:
    step = task.expression
    if not isinstance(step, Op) or not (isinstance(step.left, Number) and isinstance(step.right, Number)):
        return []
    found = {way: read_answer(answer)[1] for answer, way in ways(task)}
    if top_and_bottom(step.left)[1] == top_and_bottom(step.right)[1]:
        found |= {way._replace(start="common denominator"): found[way] for way in found if way.start == "as given"}
    named = ((found.get(way), name) for name, (signs, way) in NAMED_WAYS.items() if step.op in signs)
    return [(value, name) for value, name in named if value is not None]


def built_in_distractors(maths: Maths, text: str) -> list[tuple[Fraction, str]]:
    """Each value with its misconception's name, the most telling first."""
    quantities = {quantity.at: quantity for quantity in maths.reading.quantities} if maths.reading else {}
    numbers = dict.fromkeys(n for n in walk(maths.expression) if isinstance(n, Number) and n.at is not None)
    if not 0 < len(numbers) <= len(LETTERS) or any(max(map(abs, top_and_bottom(n))) > LARGEST for n in numbers):
        return []
    givens = {
        number: Given(name, range(0), _as_shown(number), "", number.form == "percent", quantities.get(number.at or 0))
        for name, number in zip(LETTERS, numbers, strict=False)
    }

    def variable(leaf: Number | Name) -> Expr:
        return givens[leaf].meaning if isinstance(leaf, Number) and leaf in givens else leaf

    # The distractor models work on an item model, so the problem becomes one whose variables do not matter.
    model = ItemModel(
        id="problem",
        stem=" and ".join(f"{{{given.name}}}" for given in givens.values()) + re.sub(r"[^a-z]+", " ", f" {text}"),
        key=formula_text(rewrite(maths.expression, variable), [g.name for g in givens.values() if g.is_percent]),
        variables=tuple(Variable(given.name, "whole", min=Fraction(2), max=Fraction(9)) for given in givens.values()),
        form="fraction" if any(number.parts for number in numbers) else "decimal",
        own=True,
    )
    try:
        parsed = Parsed(model)
    except InputError:
        return []
    draw = Draws(1, {g.name: Column(*np.array([top_and_bottom(g.number)]).T) for g in givens.values()}, {})
    slips = misconceptions_for(parsed, list(givens.values()), maths.reading.situations if maths.reading else ())
    return [(value.at(0), name) for name, slip in slips if (value := draw.value(slip)).defined[0]]


def _as_shown(number: Number) -> Number:
    return Number(number.value * 100, "decimal") if number.form == "percent" else number
