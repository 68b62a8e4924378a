"""Proving that every draw of a model has the right key.

The checker reads numerals as symbols. Its reading depends on the words, and on each number only through its
`size_class`. So draws fall into cases, and one reading of a case gives the answer and the conditions for all of it.
A draw is admitted only if its case was read, the key was proved for it, and its values meet its conditions.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from mwpgen.checker import Check, Reading, check
from mwpgen.equation import Call, Expr, Number, constant, format_value, show, substitute, walk
from mwpgen.errors import InputError
from mwpgen.items.families.columns import Array, grouped
from mwpgen.items.families.conditions import General, Placed, generalize
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.formulas import apply, percent_of, same
from mwpgen.items.families.parsed import Parsed

# How many draws of a case may be flawed, for no reason that a condition shows, before the case is given up.
PATIENCE = 40
ADVICE = {
    "unreadable": "Reword it, or set `own: true` to vouch for the model yourself.",
    "flawed": "Mend the stem or the constraints. If the checker has misread it, set `own: true`.",
    "mismatch": "Write the key with the story's own operations.",
}


class Unverified(InputError):
    """The checker does not pass a stem, although it finds nothing wrong with the key."""


@dataclass(frozen=True)
class Case:
    """`fault` says why no draw of the case can be used. `answer` is kept where it is the key only at some values."""

    conditions: tuple[Expr, ...] = ()
    unit: str = ""
    answer: Expr | None = None
    fault: str = ""


class Prover:
    """`readings` counts the texts that the checker has read."""

    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.readings = 0
        self.cases: dict[tuple[int, ...], Case] = {}
        slots = parsed.stem.slots
        roundings = [node.argument for node in walk(parsed.key) if isinstance(node, Call) and node.function != "neg"]
        # A word from a list can make any number a percent.
        has_percent = re.search("(?i)%|per ?cent", repr((parsed.model.stem, parsed.model.variables)))
        percents = [percent_of(slot.value) for slot in slots if has_percent]
        parts = [part for slot in slots if len(slot.parts) > 1 for part in slot.parts]
        self._sized = [parsed.key, *roundings, *percents, *parts]

    def signature(self, draws: Draws) -> list[Array]:
        columns = self.parsed.stem.signature(draws) + [draws.value(expr).size_class for expr in self._sized]
        # The checker's algebra takes the 1 of a unit fraction as a constant, and it rounds only endless decimals.
        columns += [abs(column.top) % column.bottom == 1 for column in draws.numbers.values()]
        return [*columns, 10**18 % np.maximum(draws.value(self.parsed.key).bottom, 1) == 0]

    def admit(self, draws: Draws) -> tuple[Array, Array]:
        """Which draws are verified, and the unit of each. Raises `InputError` at a wrong key."""
        signature = self.signature(draws)
        firsts, groups = grouped(signature, draws.size)
        members: dict[Case, list[int]] = defaultdict(list)
        for group, first in enumerate(firsts):
            kind = tuple(int(column[first]) for column in signature)
            case = self.cases.get(kind) or self._open(kind, draws[groups == group])
            if case and not case.fault:
                members[case].append(group)
        admitted, units = np.zeros(draws.size, bool), np.empty(draws.size, object)
        for case, its_groups in members.items():
            rows = np.bincount(its_groups, minlength=len(firsts)).astype(bool)[groups] & _meets(draws, case.conditions)
            if case.answer and (wrong := rows & ~draws.holds(apply("==", case.answer, self.parsed.key))).any():
                raise self._wrong_key(draws[wrong], case.answer)
            admitted |= rows
            units[rows] = case.unit
        return admitted, units

    def fault(self, draws: Draws) -> InputError:
        """What the checker says of the first of some draws that were not admitted."""
        text, found = self._check(draws)
        kind = Unverified if found.verdict in ("unreadable", "flawed") else InputError
        return kind(f"{_said(text, found)} {ADVICE.get(found.verdict, '')}")

    def recheck(self, text: str, equation: str, answer: str) -> None:
        """Have the checker read one finished instance afresh."""
        found = check(text, equation)
        if found.verdict != "verified" or not found.reading or found.reading.value != Fraction(answer):
            raise InputError(f'The checker rejects "{text}" with the key {answer}. {found.reason}')

    def _open(self, kind: tuple[int, ...], draws: Draws) -> Case | None:
        """Read draws of a new case until one is sound. None if these draws show only that their values do not fit."""
        for _ in range(PATIENCE):
            text, found = self._check(draws)
            said = _said(text, found)
            if found.verdict == "unreadable":
                return self.cases.setdefault(kind, Case(fault=said))
            general = generalize(text, self._placed(draws))
            if found.reading:
                answer = self._prove(draws, found.reading, general)
                fault = "" if found.verdict == "verified" else said
                return self.cases.setdefault(kind, Case(general.conditions, found.reading.unit, answer, fault))
            draws = draws[1:]
            draws = draws[_meets(draws, general.conditions)]
            if not draws.size:
                return None
        return self.cases.setdefault(kind, Case(fault=said))

    def _check(self, draws: Draws) -> tuple[str, Check]:
        self.readings += 1
        text = self.parsed.stem.render(draws[:1])[0]
        return text, check(text, self.parsed.equation.render(draws[:1])[0])

    def _placed(self, draws: Draws) -> list[Placed]:
        stem, one = self.parsed.stem, draws[:1]
        return [
            Placed(span, slot.value, one.value(slot.value).at(0))
            for slot, span in zip(stem.slots, stem.spans(one), strict=True)
        ]

    def _prove(self, draws: Draws, reading: Reading, general: General) -> Expr | None:
        """Prove that the key is the story's answer. Returns that answer if the two must also be compared by value."""
        assert general.answer is not None
        key = self.parsed.key
        if same(general.answer, key):
            return None
        # A story may leave out a rounding that changes nothing, or a factor that is 1 throughout the case.
        values = {name: column.at(0) for name, column in draws.numbers.items()}
        fixed: dict[str, Expr] = {name: constant(value) for name, value in values.items() if value in (0, 1)}
        exact = general.over_variables(reading.expression)
        if any(same(substitute(answer, fixed), substitute(key, fixed)) for answer in (exact, general.answer)):
            return general.answer
        raise self._wrong_key(draws, general.answer)

    def _wrong_key(self, draws: Draws, answer: Expr) -> InputError:
        text, one = self.parsed.stem.render(draws[:1])[0], draws[:1]
        key, found = (format_value(one.value(expr).at(0)) for expr in (self.parsed.key, answer))
        told = show(answer) if not isinstance(answer, Number) else found
        return InputError(
            f'The key is {self.parsed.model.key}, but the story gives {told}. For "{text}" the key gives {key}'
            + (f" and the story {found}." if key != found else ", which is right only for these numbers.")
        )


def _said(text: str, found: Check) -> str:
    return f'The checker does not pass "{text}" {found.reason}'


def _meets(draws: Draws, conditions: tuple[Expr, ...]) -> Array:
    meets = np.ones(draws.size, bool)
    for condition in conditions:
        meets &= draws.holds(condition)
    return meets
