"""Units of measure and money, with exact sizes."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from mwpgen.language.resources import load


@dataclass(frozen=True)
class Unit:
    """Units convert exactly within one `system` of a `dimension`; `size` is in that system's smallest unit."""

    name: str
    dimension: str
    system: str
    size: Fraction


@cache
def _units() -> dict[str, Unit]:
    found: dict[str, Unit] = {}
    for dimension, systems in load("units").items():
        for system, sizes in systems.items():
            for spellings, size in sizes.items():
                unit = Unit(spellings.split()[0], dimension, system, Fraction(size))
                found |= dict.fromkeys(spellings.split(), unit)
                if dimension == "length":
                    for word, power, kind in (("square", 2, "area"), ("cubic", 3, "space")):
                        raised = Unit(f"{word} {unit.name}", kind, system, unit.size**power)
                        found |= {f"{word} {spelling}": raised for spelling in spellings.split()}
    return found


def find_unit(word: str) -> Unit | None:
    """The unit for a singular name or an abbreviation, such as "foot", "ft" or "square meter"."""
    return _units().get(word)
