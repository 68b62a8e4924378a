"""Multiple-choice options: the same misconceptions in every instance, and a key whose position tells nothing."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import repeat

import numpy as np

from mwpgen.equation import Expr
from mwpgen.errors import InputError
from mwpgen.items.families.checking import Checked
from mwpgen.items.families.columns import Array, Column, wide
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.fillers import Grid, fillers_around
from mwpgen.items.families.formulas import apply, parse_formula
from mwpgen.items.families.instance import Option
from mwpgen.items.families.model import FILLER, Distractor
from mwpgen.items.families.parsed import naming
from mwpgen.items.families.people import data
from mwpgen.items.families.positions import Positions, open_ranks
from mwpgen.items.families.wording import Wording
from mwpgen.items.families.writing import Style, writer
from mwpgen.language.currencies import CURRENCIES
from mwpgen.language.nouns import singular

CHOICES = range(2, 7)
# The misconceptions that are shown must all be usable in this share of a model's instances.
LEAST_USABLE = 0.6
# No position may hold the key more than this many times its fair share.
MOST_SHARE = 1.2
# A plausible option is at most this many times the story's largest number, and twice the standard's limit.
MOST_TIMES = 30
MAX_DENOMINATOR = 144
# An option's value, misconception and feedback.
Entry = tuple[Fraction, str, str]


@dataclass(frozen=True)
class Lure:
    distractor: Distractor
    value: Expr
    feedback: Wording


def lures_of(model: Checked, distractors: Sequence[Distractor]) -> list[Lure]:
    lures = []
    for distractor in distractors:
        with naming(f"The distractor {distractor.misconception}"):
            feedback = distractor.feedback or data("misconceptions").get(distractor.misconception)
            if not feedback:
                raise InputError("It needs feedback, since it is not one of the built-in misconceptions.")
            value = parse_formula(distractor.value, model.parsed.scope)
            lures.append(Lure(distractor, value, model.parsed.wording(feedback)))
    return lures


class Options:
    """The options of one model, for one number of choices. `left_out` says why each other misconception is."""

    def __init__(self, model: Checked, choices: int, distractors: Sequence[Distractor]) -> None:
        self.model, self.choices, self.key = model, choices, model.parsed.key
        pilot = model.pilot
        keys = pilot.value(self.key)
        self.is_signed = any((column.top < 0).any() for column in (keys, *pilot.numbers.values()))
        self.grain = self._grain(keys)
        self.lures = lures_of(model, distractors)
        self.own_fillers = [lure for lure in self.lures if lure.distractor.misconception == FILLER]
        self.rotates = "distractors" in model.model.vary
        self.shown: list[Lure] = []
        self.left_out: dict[str, str] = {}
        for lure in sorted(self.lures, key=lambda lure: not lure.distractor.always):
            if lure not in self.own_fillers:
                if reason := "" if self.rotates else self._objection(lure):
                    self.left_out[lure.distractor.misconception] = reason
                else:
                    self.shown.append(lure)

    def _grain(self, keys: Column) -> Fraction | None:
        """What every option is a multiple of, so that none stands out by its form. None for fractions."""
        if self.model.parsed.form == "fraction" and not keys.is_whole.all():
            return None
        is_money = bool(self._symbol) and any(not c.is_whole.all() for c in self.model.pilot.numbers.values())
        grains = (Fraction(1, 10**places) for places in range(2 * is_money, 5))
        return next((grain for grain in grains if keys.is_multiple(grain).all()), None)

    @cached_property
    def _unit(self) -> str:
        return singular(self.model.admitted(self.model.pilot[:1])[1][0])

    @cached_property
    def _symbol(self) -> str:
        stem = self.model.model.stem
        return next((c.symbol for c in CURRENCIES if self._unit in (c.name, c.symbol) and c.symbol in stem), "")

    def is_plausible(self, lure: Lure, draws: Draws) -> Array:
        value = draws.value(lure.value)
        fits = value.is_multiple(self.grain) if self.grain else value.defined & (value.bottom <= MAX_DENOMINATOR)
        largest = np.max([abs(column).floor for column in (draws.value(self.key), *draws.numbers.values())], axis=0)
        most = np.minimum(MOST_TIMES * (largest + 1), np.maximum(2 * self.model.parsed.limits.most, largest))
        return fits & (abs(value).floor <= most) & ((value.top > 0) | self.is_signed)

    def differ(self, lures: Sequence[Lure], draws: Draws) -> Array:
        return draws.holds(apply("distinct", self.key, *(lure.value for lure in lures)))

    def usable(self, draws: Draws, lures: Sequence[Lure] | None = None) -> Array:
        """The draws in which every misconception that is shown gives a plausible value of its own."""
        lures = (() if self.rotates else self.shown) if lures is None else lures
        masks = [self.is_plausible(lure, draws) for lure in lures]
        return np.all([*masks, self.differ(lures, draws)], axis=0) if lures else np.ones(draws.size, bool)

    def _objection(self, lure: Lure) -> str:
        lures, pilot = [*self.shown, lure], self.model.pilot
        if len(lures) >= self.choices:
            return "there is no room"
        usable = self.usable(pilot, lures)
        if not usable.any() or (usable.mean() < LEAST_USABLE and not lure.distractor.always):
            is_plausible = self.is_plausible(lure, pilot).mean() > self.differ(lures, pilot).mean()
            return "it often equals another option" if is_plausible else "its value is often implausible"
        counts = self._positions(lures, pilot[usable]).counts
        if not lure.distractor.always and max(counts) > math.ceil(MOST_SHARE * sum(counts) / self.choices):
            return "it would give away the key's position"
        return ""

    def _positions(self, lures: Sequence[Lure], draws: Draws) -> Positions:
        assert draws.codes is not None
        below = sum((draws.holds(apply("<", lure.value, self.key)) for lure in lures), np.zeros(draws.size, int))
        fillers = self.choices - 1 - len(lures)
        ranks = list(map(open_ranks, below.tolist(), repeat(fillers), self._room(draws).tolist()))
        return Positions(self.choices, draws.codes.tolist(), ranks)

    @cached_property
    def positions(self) -> Positions:
        pilot = self.model.pilot
        return (
            self._positions((), pilot[:0]) if self.rotates else self._positions(self.shown, pilot[self.usable(pilot)])
        )

    def _grains(self, draws: Draws) -> Column:
        """The steps that fillers take. With fractions, that is one part of the story's common denominator."""
        if self.grain:
            return Column.of(self.grain, draws.size)
        own = common = draws.value(self.key).bottom
        parts = [draws.value(slot.parts[-1]).top for slot in self.model.parsed.stem.slots if len(slot.parts) > 1]
        for bottom in (*parts, *(column.bottom for column in draws.numbers.values())):
            common = np.lcm(wide(common), wide(bottom))
        common = np.where(common > MAX_DENOMINATOR, own, common)
        return Column(np.ones(draws.size, int), np.where(common < 3, 4, common))

    def _room(self, draws: Draws) -> Array:
        """How many plausible values lie below each key."""
        steps = -(-draws.value(self.key) / self._grains(draws)).floor
        return np.full(draws.size, self.choices) if self.is_signed else steps - 1

    def build(self, draws: Draws) -> list[tuple[Option, ...]]:
        """The options of usable draws. They do not depend on the seed, so an id always has the same ones."""
        assert draws.codes is not None
        candidates = [self._candidates(lure, draws) for lure in (*self.shown, *self.own_fillers)]
        keys, grains, rooms = draws.value(self.key), self._grains(draws), self._room(draws).tolist()
        return [
            self._options(code, keys.at(row), [each[row] for each in candidates], grains.at(row), rooms[row])
            for row, code in enumerate(draws.codes.tolist())
        ]

    def _candidates(self, lure: Lure, draws: Draws) -> list[Entry | None]:
        plausible = self.is_plausible(lure, draws) & np.all(
            [draws.value(c).defined for c in lure.feedback.counts], axis=0
        )
        found: list[Entry | None] = [None] * draws.size
        if plausible.any():
            values = draws.value(lure.value)
            for row, feedback in zip(
                np.flatnonzero(plausible).tolist(), lure.feedback.render(draws[plausible]), strict=True
            ):
                found[row] = values.at(row), lure.distractor.misconception, feedback
        return found

    def _options(
        self, code: int, key: Fraction, candidates: list[Entry | None], grain: Fraction, room: int
    ) -> tuple[Option, ...]:
        rng = random.Random(code)
        different = {c[0]: c for c in reversed(candidates) if c and c[0] != key}
        chosen = [c for c in different.values() if c[1] != FILLER]
        if self.rotates:
            chosen = rng.sample(chosen, rng.randint(min(len(chosen), 1), min(len(chosen), self.choices - 1)))
        taken = [value for value, _, _ in chosen]
        grid = Grid(key, taken, grain, self.is_signed, is_decimal=self.grain is not None)
        spare, below = self.choices - 1 - len(chosen), sum(value < key for value in taken)
        rank, is_descending = self.positions.place(code, open_ranks(below, spare, room), rng)
        own = {value: feedback for value, name, feedback in different.values() if name == FILLER}
        fillers = fillers_around(grid, rank - below, spare - rank + below, list(own), rng)
        chosen += [(value, FILLER, own.get(value) or data("misconceptions")[FILLER]) for value in fillers]
        return tuple(self._written(sorted([(key, "", ""), *chosen], reverse=is_descending)))

    def _written(self, entries: list[Entry]) -> Iterator[Option]:
        form = self.model.parsed.form
        exact = writer(Style(form, plain=True))
        printed = writer(Style("decimal" if self.grain else "mixed", self._symbol))
        sign = "%" if self._unit in ("percent", "%") else ""
        for value, name, feedback in entries:
            pair = value.as_integer_ratio()
            yield Option(exact(*pair), printed(*pair) + sign, not name, name or None, feedback)
