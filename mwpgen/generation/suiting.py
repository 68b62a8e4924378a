"""Judging, before any story is written, whether a scene can hold a shape's numbers."""

from collections.abc import Iterator
from fractions import Fraction

from mwpgen.equation import Call, Op, evaluate, names, walk
from mwpgen.items.filling import Brief
from mwpgen.items.magnitudes import capacity, rate_range
from mwpgen.items.shapes import percent_letter
from mwpgen.language.resources import load
from mwpgen.language.units import find_unit

COUNTED = ("stock", "crowd", "tally")
# How far past a scene's ranges the user's numbers may go before another scene is sought.
LEEWAY = 1.5
# A scene whose least value is above this is no place for 3/4 of a unit.
FRACTION_SCALE = 12


def fixed_steps(brief: Brief) -> Iterator[tuple[Op | Call, Fraction]]:
    """Each step that holds only the user's numbers, with its result."""
    values = {slot: number.value for slot, number in brief.given.items()}
    for node in walk(brief.shape.equation.solution):
        if isinstance(node, Op | Call) and set(names(node)) <= set(values) and not percent_letter(node):
            yield node, evaluate(node, values)


def goes_negative(brief: Brief) -> bool:
    values = [number.value for number in brief.given.values()] + [value for _, value in fixed_steps(brief)]
    return any(value < 0 for value in values)


def reach(brief: Brief) -> float:
    """The largest value that the user's numbers make a story hold."""
    given = [number.value for slot, number in brief.given.items() if slot not in brief.shape.percents]
    return float(max(map(abs, given + [value for _, value in fixed_steps(brief)]), default=0))


def makes_sense(brief: Brief, situation: str, units: str) -> bool:
    """Whether the numbers and units are of a kind that the scene has: whole children, whole cents."""
    kind, shape = brief.scene.kind, brief.shape
    if situation == "coins" and brief.currency.code != "USD":
        return False
    if situation == "convert" and not _converts(brief, units):
        return False
    solution = shape.equation.solution
    rounded = [node.argument for node in walk(solution) if isinstance(node, Call)]
    for step, value in fixed_steps(brief):
        is_amount = step == solution or all(shape.form(slot) == "whole" for slot in names(step))
        if step in rounded or not is_amount or situation == "percent-change":
            continue
        if (kind in COUNTED and value.denominator > 1) or (kind == "shop" and (value * 100).denominator > 1):
            return False
    return True


def _converts(brief: Brief, system: str) -> bool:
    """Whether the shape's constant is a factor between the scene's unit and another of its system."""
    unit = find_unit(brief.scene.unit(system) or ("minute" if brief.scene.kind == "time" else ""))
    if unit is None:
        return True
    sizes = load("units")[unit.dimension][unit.system].values()
    return any(max(size / unit.size, unit.size / size) in brief.shape.constants for size in sizes)


def is_right_size(brief: Brief, situation: str) -> bool:
    """Whether the scene's ranges meet the user's numbers and the standard's limits."""
    scene, limits, scale = brief.scene, brief.limits, brief.currency.scale if brief.scene.price else 1
    if situation in ("convert", "coins", "interest"):
        return True
    rate_low, rate_high = (end * scale for end in rate_range(scene))
    low = scene.count[0] if scene.count else rate_low
    most = capacity(scene) * scale
    if reach(brief) > most * LEEWAY or limits.least * 1.5 > most or low * 3 > limits.most:
        return False
    if brief.given and len(brief.given) == len(brief.shape.slots) and low > max(5, reach(brief)):
        return False
    is_coarse = low > FRACTION_SCALE or scene.time in ("second", "minute")
    if scene.units and is_coarse and "fraction" in map(brief.shape.form, brief.shape.slots):
        return False
    if situation == "times-compare":
        return True
    multiplies = any(sign in brief.shape.text for sign in ("*", "/"))
    if multiplies and rate_low > 0.6 * min(limits.factor, limits.side):
        return False
    return all(smaller <= rate_high * LEEWAY for smaller in _smaller_factors(brief))


def _smaller_factors(brief: Brief) -> Iterator[Fraction]:
    values = {slot: number.value for slot, number in brief.given.items()}
    for step, result in fixed_steps(brief):
        if isinstance(step, Op) and step.op in "*/":
            yield min(evaluate(step.right, values), result if step.op == "/" else evaluate(step.left, values))
