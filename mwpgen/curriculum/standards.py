"""The Common Core standards that problems can be written for."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mwpgen.errors import InputError
from mwpgen.shipped import shipped_table

NO_LIMIT = 10**15
SPELLING = re.compile(r"(K|\d+)\W*(OA|NBT|NF|MD|RP|NS|EE|SP|CC|G|F)\W*([A-Z])?\W*(\d+)?\W*([A-Z])?\W*")


@dataclass(frozen=True)
class Limits:
    """What a problem's numbers must be like."""

    least: int = 0  # its largest value reaches this, where the scene allows
    most: int = NO_LIMIT  # every value, intermediate ones too
    given: int = NO_LIMIT  # every number in the story
    side: int = NO_LIMIT
    factor: int = NO_LIMIT  # both factors of a product; a divisor and its quotient
    small_factor: int = NO_LIMIT  # the smaller of those two
    divisor: int = NO_LIMIT
    written: bool = False  # up to four digits by one, or two digits by two
    denominators: tuple[int, ...] = (2, 3, 4, 5, 6, 8, 10, 12)
    denominator: str = ""  # "like" or "unlike"
    fractions: str = "mixed"  # "unit", "proper", or "mixed" to allow mixed numbers too
    uneven: bool = False  # whole numbers divide to a fraction
    repeated: bool = False  # the product is written as a sum


@dataclass(frozen=True)
class Standard:
    """`shapes` pairs each equation shape with its situations. No situations, or no `scenes`, means any."""

    id: str
    about: str
    shapes: tuple[tuple[str, tuple[str, ...]], ...]
    limits: Limits
    scenes: tuple[str, ...] = ()
    units: str = ""
    partly: str = ""

    @property
    def grade(self) -> int:
        return int(self.id[0])


@cache
def standards() -> tuple[Standard, ...]:
    table = shipped_table(Path(__file__).parent / "data" / "standards.toml")
    return tuple(_standard(key, row, table["shapes"]) for key, row in table.items() if key[0].isdigit())


def _standard(key: str, row: dict[str, Any], lists: dict[str, list[str]]) -> Standard:
    lines = [line.partition(" | ") for entry in row["shapes"] for line in lists.get(entry, [entry])]
    limits = {name: tuple(value) if isinstance(value, list) else value for name, value in row["limits"].items()}
    return Standard(
        key,
        row["about"],
        tuple((shape, tuple(situations.split())) for shape, _, situations in lines),
        Limits(**limits),  # type: ignore[arg-type]
        tuple(row.get("scenes", ())),
        row.get("units", ""),
        row.get("partly", ""),
    )


def find_standard(text: str) -> Standard:
    """The standard for `3.OA.3`, `3.oa.a.3` or `CCSS.MATH.CONTENT.3.OA.A.3`.

    A standard's number, such as `3.MD.7`, finds its part `3.MD.C.7b` if that is the only one supported.
    """
    wanted = _parts(text)
    if wanted is None:
        raise InputError(
            f"'{text[:40]}' is not a Common Core id such as 3.OA.3. `mwpgen standards` lists the supported ones."
        )
    known = {standard: _parts(standard.id) or () for standard in standards()}
    found = [
        standard
        for standard, parts in known.items()
        if wanted[3] and all(asked in ("", part) for asked, part in zip(wanted, parts, strict=True))
    ]
    if len(found) == 1:
        return found[0]
    nearest = found or sorted(known, key=lambda standard: _distance(wanted, known[standard]))[:3]
    cause = "has several parts. Choose" if found else "is not a supported standard. The nearest are"
    listed = "; ".join(f"{standard.id} ({standard.about})" for standard in nearest)
    raise InputError(f"{text.strip()[:40]} {cause}: {listed}. `mwpgen standards` lists them all.")


def _parts(text: str) -> tuple[str, ...] | None:
    """Grade, domain, cluster, number and letter, with "" for any that is left out."""
    bare = re.sub(r"^(CCSS\W*M?\b|CCSS)?\W*(MATH)?\W*(CONTENT)?\W*", "", text[:60].upper().replace("_", "."))
    match = SPELLING.fullmatch(bare)
    return match.groups("") if match else None


def _distance(wanted: tuple[str, ...], other: tuple[str, ...]) -> float:
    grades = abs(int(wanted[0].replace("K", "0")) - int(other[0]))
    return 2 * grades + 2.5 * (wanted[1] != other[1]) + abs(int(wanted[3] or 1) - int(other[3])) / 20
