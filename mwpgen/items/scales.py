"""What a scene's ranges say of size, before any story is written."""

from dataclasses import replace

from mwpgen.curriculum.scenes import Range, Scene
from mwpgen.language.units import Unit, find_unit

ANY_RATE = (2, 12)
RANGES = ("count", "per_group", "per_period", "side")
# The units that a scene can be told in instead, when a story needs parts of one.
LARGER = {
    "inch": ("foot", "yard"),
    "foot": ("yard",),
    "centimeter": ("meter",),
    "ounce": ("pound",),
    "cup": ("quart",),
    "quart": ("gallon",),
}
# A shape's longest side is at least this share of the middle of its range.
LONGEST_SIDE = 0.7


def capacity(scene: Scene) -> float:
    """The largest value that a story in the scene can hold."""
    if scene.price and scene.extra_price:
        return max(scene.price[1] * 12, scene.extra_price[1] * 3)
    if scene.side:
        return scene.side[1] ** (3 if scene.kind == "box" else 2)
    if scene.count:
        return scene.count[1] * (4 if scene.kind == "time" else 1)
    return rate_range(scene)[1] * (12 if scene.kind == "tally" else 4 if scene.time == "hour" else 8)


def rate_range(scene: Scene) -> Range:
    """How much goes in one group, period or purchase."""
    if scene.kind == "time" and scene.count:
        return scene.count
    return scene.per_group or scene.per_period or scene.speed or scene.price or scene.side or ANY_RATE


def side_range(scene: Scene, unit: str) -> Range:
    """One range serves inches and centimeters, so inches keep to its lower end and centimeters to its upper."""
    low, high = rate_range(scene)
    if unit == "inch":
        return low, min(high, max(2 * low, 0.6 * high))
    return (min(2 * low, high / 2), high) if unit == "centimeter" else (low, high)


def least_longest_side(scene: Scene, unit: str) -> float:
    low, high = side_range(scene, unit)
    return float(LONGEST_SIDE * (low * high) ** 0.5)


def share_of(scene: Scene, unit: Unit | None) -> float:
    """The scene's own unit as a number of `unit`: 1/12 for inches told in feet. 1 if they do not convert."""
    for own in map(find_unit, scene.units or (("minute",) if scene.kind == "time" else ())):
        if own and unit and (own.dimension, own.system) == (unit.dimension, unit.system):
            return float(own.size / unit.size)
    return 1


def in_unit(scene: Scene, name: str) -> Scene:
    """The scene with its ranges in another unit of its system."""
    share = share_of(scene, find_unit(name))
    ranges = {field: (ends[0] * share, ends[1] * share) for field in RANGES if (ends := getattr(scene, field))}
    return replace(scene, units=(name, name), **ranges)  # type: ignore[arg-type]


def in_larger_units(scene: Scene, system: str) -> list[Scene]:
    """A thing's sides are told only in the next unit up, and a speed in none."""
    names = () if scene.speed else LARGER.get(scene.unit(system), ())
    return [in_unit(scene, name) for name in (names[:1] if scene.side else names)]
