"""Judging, before any story is written, whether a scene can hold a shape's numbers."""

from collections.abc import Iterator
from fractions import Fraction

from mwpgen.curriculum.referring import head, is_person, listed
from mwpgen.curriculum.scenes import Scene
from mwpgen.equation import Call, Op, evaluate, names, walk
from mwpgen.items.filling import Brief
from mwpgen.items.scales import capacity, least_longest_side, rate_range
from mwpgen.items.shapes import Shape, percent_letter
from mwpgen.language.resources import load
from mwpgen.language.units import find_unit

COUNTED = ("stock", "crowd", "tally")
# How far past a scene's ranges the user's numbers may go before another scene is sought.
LEEWAY = 1.5
# A scene whose least portion is above these is no place for 3/4 of a unit, or for 2 3/4.
FRACTION_SCALE, MIXED_SCALE = 0.5, 3
# An animal does not sort or share its things, and only some crowds keep in rows.
SORTING = ("equal-groups", "array", "remainder", "unit-rate")
LINED_UP = ("sit", "stand", "march", "park", "dance", "sing", "bloom", "perform")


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
    if not _suits_situation(brief.scene, situation, shape.text):
        return False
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


def needs_parts(shape: Shape) -> bool:
    return "fraction" in map(shape.form, shape.slots)


def is_right_size(brief: Brief, situation: str, units: str = "us") -> bool:
    """Whether the scene's ranges meet the user's numbers and the standard's limits."""
    scene, limits, scale = brief.scene, brief.limits, brief.currency.scale if brief.scene.price else 1
    if situation == "convert":
        return _holds_larger_unit(brief, units)
    if situation in ("coins", "interest"):
        return True
    rate_low, rate_high = (end * scale for end in rate_range(scene))
    low = scene.count[0] if scene.count else rate_low
    most = capacity(scene) * scale
    if reach(brief) > most * LEEWAY or limits.least * 1.5 > most or low * 2 > limits.most:
        return False
    if brief.given and len(brief.given) == len(brief.shape.slots) and low > max(5, reach(brief)):
        return False
    if scene.side and not brief.given:
        side = least_longest_side(scene, scene.unit(units))
        if side > 0.8 * min(limits.factor, limits.side) or 4 * side > limits.most or rate_high < 4 * _is_whole(brief):
            return False
    if scene.units and needs_parts(brief.shape) and not _has_parts(brief):
        return False
    if situation == "times-compare":
        return True
    multiplies = any(sign in brief.shape.text for sign in ("*", "/"))
    if multiplies and (rate_low > 0.6 * min(limits.factor, limits.side) or rate_high < 3 * _is_whole(brief)):
        return False
    return all(smaller <= rate_high * LEEWAY for smaller in _smaller_factors(brief))


def _is_whole(brief: Brief) -> bool:
    return not brief.limits.uneven and all(brief.shape.form(slot) == "whole" for slot in brief.shape.slots)


def _has_parts(brief: Brief) -> bool:
    """Whether the scene's amounts are small enough for 3/4 of a unit to be one, or else for 2 3/4."""
    scene = brief.scene
    low, high = rate_range(scene)
    if scene.kind == "trip":
        return scene.time == "hour" and low <= 2 * (brief.limits.fractions == "mixed")
    least = MIXED_SCALE if brief.limits.fractions == "mixed" and "/" not in brief.shape.text else FRACTION_SCALE
    return low <= least and high >= 0.4 and (scene.kind != "growth" or bool(scene.per_period))


def _holds_larger_unit(brief: Brief, units: str) -> bool:
    """Whether the scene can have 2 or 3 of the larger unit of a conversion."""
    scene, unit = brief.scene, find_unit(brief.scene.unit(units))
    if unit is None or brief.given:
        return True
    sizes = load("units")[unit.dimension][unit.system].values()
    factors = [size / unit.size for size in sizes if size / unit.size in brief.shape.constants]
    is_larger = any(unit.size / size in brief.shape.constants for size in sizes)
    least = (scene.count or rate_range(scene))[0]
    return (is_larger and least <= 4) or any(3 * factor <= capacity(scene) for factor in factors)


def _suits_situation(scene: Scene, situation: str, shape: str) -> bool:
    """Whether the scene's actor or things would do what the situation has them do."""
    if scene.kind in ("stock", "amount") and not (is_person(scene.who) or head(scene.who) in listed("teams")):
        return situation not in SORTING
    if scene.kind == "crowd" and scene.group and situation == "array":
        return head(scene.group.one) in ("row", "line") or scene.stay in LINED_UP
    if scene.kind == "plot" and scene.thing and situation == "perimeter":
        is_triangle, is_square = shape.count("+") == 2, shape.startswith(("x = 4 *", "4 *"))
        last = head(scene.thing.one)
        return last in listed("triangles") if is_triangle else not (is_square and last in listed("oblongs"))
    if scene.kind == "growth" and not scene.time:
        return situation in ("compare", "times-compare") or (situation == "convert" and "+" not in shape)
    return not (scene.kind == "shop" and scene.doing and situation in ("interest", "tip", "signed"))


def _smaller_factors(brief: Brief) -> Iterator[Fraction]:
    values = {slot: number.value for slot, number in brief.given.items()}
    for step, result in fixed_steps(brief):
        if isinstance(step, Op) and step.op in "*/":
            yield min(evaluate(step.right, values), result if step.op == "/" else evaluate(step.left, values))
