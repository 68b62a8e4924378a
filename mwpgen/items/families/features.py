"""The features that isomorphs share: digit counts, regrouping, and like or unlike denominators."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations

import numpy as np

from mwpgen.equation import Expr, Name, Op, names, show
from mwpgen.items.families.columns import Array
from mwpgen.items.families.domains import MAX_PLACES
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.model import FEATURES
from mwpgen.items.families.parsed import Parsed
from mwpgen.items.families.written_methods import digits, product_carries, work

KEY = "the key"


@dataclass(frozen=True)
class Feature:
    """`kind` is one of FEATURES, and `of` says what is measured. `measure` gives a small whole number for each draw."""

    kind: str
    of: str
    measure: Callable[[Draws], Array]
    is_held: bool

    def say(self, level: int) -> str:
        if self.kind == "denominators":
            return "like" if level else "unlike"
        whole, places = divmod(abs(level), 10)
        return str(level) if self.kind == "regrouping" else "-" * (level < 0) + str(whole) + f".{places}" * bool(places)


def features_of(parsed: Parsed) -> list[Feature]:
    """A radical is declared to change difficulty, so its digits are not held, nor are those of a key that has it."""
    vary, variables = parsed.model.vary, parsed.variables
    found = []
    for slot in {slot.value: slot for slot in parsed.stem.slots}.values():
        if isinstance(slot.value, Name) and variables[slot.value.name].type != "fraction":
            is_held = "digits" not in vary and variables[slot.value.name].role != "radical"
            places = 1 if slot.symbol else MAX_PLACES
            found.append(Feature("digits", slot.value.name, partial(_digits, slot.value, places), is_held))
    has_radical = any(variables[name].role == "radical" for name in names(parsed.key) if name in variables)
    found.append(Feature("digits", KEY, partial(_digits, parsed.key, 0), not ("digits" in vary or has_radical)))
    for step in parsed.steps:
        if isinstance(step, Op) and step.op in ("+", "-", "*") and not _has_percent(step, parsed):
            measure = partial(_fraction_regrouping if parsed.form == "fraction" else _regrouping, step)
            found.append(Feature("regrouping", show(step), measure, "regrouping" not in vary))
    bottoms = {
        slot.source: partial(_denominator, slot.parts[-1] if len(slot.parts) > 1 else slot.value, len(slot.parts) > 1)
        for slot in parsed.stem.slots
        if len(slot.parts) > 1 or any(variables[name].type == "fraction" for name in names(slot.value))
    }
    for first, second in combinations(bottoms, 2):
        measure = partial(_alike, bottoms[first], bottoms[second])
        found.append(Feature("denominators", f"{first} and {second}", measure, "denominators" not in vary))
    return found


def describe(levels: Mapping[Feature, int]) -> dict[str, str]:
    """Digit counts go from the longest down, then the key's, so siblings agree whatever order they tell numbers in."""
    order = sorted(levels, key=lambda f: -levels[f] if f.kind == "digits" and f.of != KEY else 1000)
    said = {kind: " ".join(f.say(levels[f]) for f in order if f.kind == kind) for kind in FEATURES}
    return {kind: text for kind, text in said.items() if text}


def _has_percent(step: Op, parsed: Parsed) -> bool:
    return any(parsed.spelled.get(operand, "").endswith("%") for operand in (step.left, step.right))


def _digits(expr: Expr, most_places: int, draws: Draws) -> Array:
    """Ten times the digits before the point, plus those after it, with the number's sign."""
    column = draws.value(expr)
    places = sum(
        ~column.is_multiple(Fraction(1, 10**count)) * 1 for count in range(most_places) if not column.are_integers
    )
    # Money shows two places or none.
    level = 10 * digits(abs(column).floor) + places * (2 if most_places == 1 else 1)
    return np.where(column.top < 0, -level, level)


def _regrouping(step: Op, draws: Draws) -> Array:
    """How many columns carry or borrow; for a product, whether any does."""
    left, right = draws.value(step.left), draws.value(step.right)
    if step.op == "*":
        return (product_carries(left.floor, right.floor) & left.is_whole & right.is_whole).astype(np.int64)
    adds = ((left.top < 0) == (right.top < 0)) == (step.op == "+")
    counts = (
        work(method, left, right).top if where.any() else 0 for method, where in (("carries", adds), ("borrows", ~adds))
    )
    return np.where(adds, *counts).astype(np.int64)


def _fraction_regrouping(step: Op, draws: Draws) -> Array:
    """Whether the fractions make a whole, or a whole must be broken up."""
    left, right, result = (draws.value(node).floor for node in (step.left, step.right, step))
    return (result != (left + right if step.op == "+" else left - right)).astype(np.int64) * (step.op != "*")


def _denominator(expr: Expr, is_part: bool, draws: Draws) -> Array:
    return draws.value(expr).top if is_part else draws.value(expr).bottom


def _alike(first: Callable[[Draws], Array], second: Callable[[Draws], Array], draws: Draws) -> Array:
    return (first(draws) == second(draws)).astype(np.int64)
