"""Checking that a model's unit and worked solution count what its story asks for."""

import re
from collections.abc import Sequence

from mwpgen.errors import InputError
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.parsed import Parsed
from mwpgen.items.families.wording import singular_phrase
from mwpgen.items.families.writing import symbol_for
from mwpgen.language.agreement import FUNCTION_WORDS
from mwpgen.language.nouns import canonical, singular
from mwpgen.language.units import find_unit

WORD = r"\w+(?:-\w+)*"


def require_units(parsed: Parsed, draws: Draws, units: Sequence[str]) -> None:
    """A unit or a solution that was not reworded with the stem would give the key the wrong noun."""
    declared = parsed.unit.render(draws) if parsed.unit else units
    lines = zip(*(line.render(draws) for line in parsed.solution), strict=True)
    for text, unit, said, steps in zip(parsed.stem.render(draws), units, declared, lines, strict=False):
        if parsed.unit and _head(said) != _head(unit):
            raise InputError(f'Its unit is {parsed.model.unit}, but "{text}" asks for {unit or "a bare number"}.')
        told = {_head(word) for word in re.findall(WORD, f"{text} {unit}")}
        for step in steps:
            ending = re.findall(WORD, re.split(r"\d", step)[-1]) if re.search(r"\d", step) else []
            nouns = [_head(word) for word in ending[:3] if singular(word) != word and word not in FUNCTION_WORDS]
            is_stale = any(noun not in told and not find_unit(noun) for noun in nouns[:1])
            is_wrong = step is steps[-1] and nouns and unit and not _names(ending, unit)
            if is_stale or is_wrong or (step is steps[-1] and not _has_fitting_sign(parsed, unit)):
                raise InputError(f'Its solution says "{step}", but "{text}" asks for {unit}.')


def _names(words: Sequence[str], unit: str) -> bool:
    """Any factor may be called "times as many", whether it is of things, money or lengths."""
    is_factor = unit.startswith("times as ") and " ".join(words) == "times as many"
    return is_factor or _head(unit) in map(_head, words)


def _has_fitting_sign(parsed: Parsed, unit: str) -> bool:
    """Whether the solution's last number is written as money, or as a percent, only if the key is one."""
    last = parsed.solution[-1].slots[-1:] if parsed.model.solution else []
    return not any(
        (slot.is_percent and slot.value == parsed.key and unit not in ("percent", "%", ""))
        or (slot.symbol and slot.value == parsed.key and not symbol_for(unit, slot.symbol))
        for slot in last
    )


def _head(unit: str) -> str:
    return canonical(singular_phrase(unit.lower()).partition(" of ")[0].rpartition(" ")[2])
