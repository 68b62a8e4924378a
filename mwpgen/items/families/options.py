"""Multiple-choice options: the same misconceptions in every instance, and a key whose position tells nothing."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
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
from mwpgen.items.families.writing import Style, symbol_for, writer
from mwpgen.language.nouns import singular

CHOICES = range(2, 7)
# The misconceptions that are shown must all be usable in this share of a model's instances.
LEAST_USABLE = 0.6
# No position may hold the key more than this many times its fair share.
MOST_SHARE = 1.2
# A plausible option is at most this many times the story's largest number, and twice the standard's limit.
MOST_TIMES = 30
MAX_DENOMINATOR = 144
Pair = tuple[int, int]
# A distractor's value, misconception and feedback.
Candidate = tuple[Pair, str, str]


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
        self._option = lru_cache(maxsize=2048)(self._write)
        self._allowed = self.grain
        self._choose()
        if self.left_out and not self.shown:
            # Where the story has 4.8 and the key is 2, a distractor such as 4.8 is better than none.
            self._allowed = self._grain(keys, *pilot.numbers.values())
            self._choose()

    def _choose(self) -> None:
        self.shown: list[Lure] = []
        self.left_out: dict[str, str] = {}
        for lure in sorted(self.lures, key=lambda lure: not lure.distractor.always):
            if lure not in self.own_fillers:
                if reason := "" if self.rotates else self._objection(lure):
                    self.left_out[lure.distractor.misconception] = reason
                else:
                    self.shown.append(lure)

    def _grain(self, *columns: Column) -> Fraction | None:
        """What these are all multiples of. So are the options, lest one stand out by its form. None for fractions."""
        if self.model.parsed.form == "fraction" and not all(column.is_whole.all() for column in columns):
            return None
        is_money = bool(self._symbol) and any(not c.is_whole.all() for c in self.model.pilot.numbers.values())
        grains = (Fraction(1, 10**places) for places in range(2 * is_money, 5))
        return next((grain for grain in grains if all(column.is_multiple(grain).all() for column in columns)), None)

    @cached_property
    def _unit(self) -> str:
        return singular(self.model.admitted(self.model.pilot[:1])[1][0])

    @cached_property
    def _symbol(self) -> str:
        return symbol_for(self._unit, self.model.model.stem)

    def is_plausible(self, lure: Lure, draws: Draws) -> Array:
        value, grain = draws.value(lure.value), self._allowed
        fits = value.is_multiple(grain) if grain else value.defined & (value.bottom <= MAX_DENOMINATOR)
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
        # Finer parts leave room below a small key, such as a unit fraction.
        parts_in_key = np.maximum((abs(draws.value(self.key)) * Column(common, common * 0 + 1)).floor, 1)
        return Column(np.ones(draws.size, int), common * np.where(parts_in_key < 3, 4 // parts_in_key, 1))

    def _room(self, draws: Draws) -> Array:
        """How many plausible values lie below each key."""
        steps = -(-draws.value(self.key) / self._grains(draws)).floor
        return np.full(draws.size, self.choices) if self.is_signed else steps - 1

    def build(self, draws: Draws) -> list[tuple[Option, ...]]:
        """The options of usable draws. They do not depend on the seed, so an id always has the same ones."""
        assert draws.codes is not None
        candidates = [self._candidates(lure, draws) for lure in (*self.shown, *self.own_fillers)]
        rows = zip(
            draws.codes.tolist(),
            _pairs(draws.value(self.key)),
            _pairs(self._grains(draws)),
            self._room(draws).tolist(),
            *candidates,
            strict=True,
        )
        return [self._options(*row) for row in rows]

    def _candidates(self, lure: Lure, draws: Draws) -> list[Candidate | None]:
        can_be_said = np.all([draws.value(count).defined for count in lure.feedback.counts], axis=0)
        plausible = self.is_plausible(lure, draws) & can_be_said
        found: list[Candidate | None] = [None] * draws.size
        if plausible.any():
            values, feedback = _pairs(draws.value(lure.value)[plausible]), lure.feedback.render(draws[plausible])
            for row, value, said in zip(np.flatnonzero(plausible).tolist(), values, feedback, strict=True):
                found[row] = value, lure.distractor.misconception, said
        return found

    def _options(
        self, code: int, exact: Pair, grain: Pair, room: int, *offered: Candidate | None
    ) -> tuple[Option, ...]:
        """Works in whole parts of a common denominator, since fractions are slow."""
        rng, candidates = random.Random(code), list(filter(None, offered))
        parts = math.lcm(exact[1], grain[1], *(value[1] for value, _, _ in candidates))
        key = exact[0] * parts // exact[1]
        reasons = {top * parts // bottom: (name, said) for (top, bottom), name, said in reversed(candidates)}
        reasons[key] = "", ""
        taken = [value for value, (name, _) in reasons.items() if name not in ("", FILLER)]
        if self.rotates:
            taken = rng.sample(taken, rng.randint(min(len(taken), 1), min(len(taken), self.choices - 1)))
        spare, below = self.choices - 1 - len(taken), sum(value < key for value in taken)
        rank, is_descending = self.positions.place(code, open_ranks(below, spare, room), rng)
        own = [value for value, (name, _) in reasons.items() if name == FILLER]
        grid = Grid(key, taken, grain[0] * parts // grain[1], self.is_signed, is_decimal=self.grain is not None)
        fillers = fillers_around(grid, rank - below, spare - rank + below, own, rng)
        reasons |= {value: (FILLER, data("misconceptions")[FILLER]) for value in fillers if value not in own}
        values = sorted([key, *taken, *fillers], reverse=is_descending)
        with_cents = bool(self._symbol) and any(value % parts for value in values)
        return tuple(self._option(value, parts, *reasons[value], with_cents) for value in values)

    def _write(self, top: int, bottom: int, name: str, feedback: str, with_cents: bool = False) -> Option:
        pair = Fraction(top, bottom).as_integer_ratio()
        exact = writer(Style(self.model.parsed.form, plain=True))(*pair)
        text = writer(Style("decimal" if self._allowed else "mixed", self._symbol))(*pair)
        text += ".00" * (with_cents and pair[1] == 1)
        return Option(exact, text + "%" * (self._unit in ("percent", "%")), not name, name or None, feedback)


def _pairs(column: Column) -> Iterator[Pair]:
    return zip(column.top.tolist(), column.bottom.tolist(), strict=True)
