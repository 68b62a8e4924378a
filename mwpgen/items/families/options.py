"""Multiple-choice options: the same misconceptions in every instance, and a key whose rank and position tell little."""

import math
import random
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from mwpgen.errors import InputError
from mwpgen.items.families.answers import Answers
from mwpgen.items.families.checking import Checked
from mwpgen.items.families.columns import Array, Pair
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.fillers import Grid, fillers_around
from mwpgen.items.families.instance import Option
from mwpgen.items.families.knowledge import data
from mwpgen.items.families.looks import stands_out
from mwpgen.items.families.lures import Offer, Wrong, lures_of, offers_of, sides_of
from mwpgen.items.families.model import FILLER, Distractor
from mwpgen.items.families.positions import Positions

CHOICES = range(2, 7)
# The misconceptions that are shown must all be usable in this share of a model's instances.
LEAST_USABLE = 0.6
# No rank, and no position, may hold the key more than so many times its fair share: 41% and 35% among four.
MOST_IN_RANK, MOST_IN_POSITION = 1.65, 1.4
# The share of instances in which a fraction may stand out by its look, where no filler is left to hide it.
MOST_STANDING_OUT = 0.25
# How often fillers are drawn, while a fraction key stands out among them.
REDRAWS = 4
# How many instances a misconception is tried on.
TRIED = 400


class Options:
    """The options of one model, for one number of choices.

    Every instance has the misconceptions in `shown`, and those in `rotating` where the key's rank leaves room.
    `left_out` says why each other misconception is.
    """

    def __init__(self, model: Checked, choices: int, distractors: tuple[Distractor, ...]) -> None:
        self.model, self.choices, self.lures = model, choices, lures_of(model, distractors)
        self.answers = Answers(model)
        if self.lures and self.answers.is_plausible(self.lures[0].value, model.pilot).mean() < LEAST_USABLE:
            # Where the story has 4.8 and the key is 2, the most telling distractor may well be 4.8.
            self.answers = Answers(model, is_loose=True)
        self.shown: list[str] = []
        self.rotating: list[str] = []
        self.left_out: dict[str, str] = {}
        insisted = [lure.name for lure in self.lures if lure.distractor.always]
        for name in dict.fromkeys([*insisted, *(lure.name for lure in self.lures)]):
            if name == FILLER:
                continue
            if "distractors" in self.model.model.vary and name not in insisted:
                self.rotating.append(name)
            elif reason := self._objection(name, name in insisted):
                self.left_out[name] = reason
            else:
                self.shown.append(name)

    def _objection(self, name: str, is_insisted: bool) -> str:
        names, pilot = [*self.shown, name], self.model.pilot
        if len(names) >= self.choices:
            return "there is no room"
        usable = self._usable(names, pilot)
        if not usable.any() or (usable.mean() < LEAST_USABLE and not is_insisted):
            own = [self.answers.is_plausible(lure.value, pilot) for lure in self.lures if lure.name == name]
            is_plausible = np.any(own, axis=0).mean() > (1 + usable.mean()) / 2
            return "it often equals another option" if is_plausible else "its value is often implausible"
        # Small keys have little room below them, whatever is shown, so only what this one adds counts against it.
        tried = pilot[usable][:TRIED]
        if not is_insisted and (excess := self._excess(names, tried)) and excess > self._excess(self.shown, tried):
            return "it would give away the key's rank or position"
        is_last = len(names) == self.choices - 1 > 1
        if is_last and not (is_insisted or self.answers.grain) and self._standing_out(names, tried) > MOST_STANDING_OUT:
            return "the key would stand out by its look"
        return ""

    def _standing_out(self, names: Sequence[str], draws: Draws) -> float:
        """The share of keys that stand out beside one value of each misconception."""
        rows = zip(*(offer.wrongs(draws) for offer in self._offers(names, draws)), strict=True)
        wrongs = ({name: Fraction(*value) for value, name, _ in filter(None, row)} for row in rows)
        keys = draws.value(self.answers.key).pairs()
        return float(np.mean([stands_out(Fraction(*key), own.values()) for key, own in zip(keys, wrongs, strict=True)]))

    def _excess(self, names: Sequence[str], draws: Draws) -> int:
        """How many keys too many the commonest rank or position would hold."""
        dealt, fair = self._positions(names, draws), draws.size / self.choices
        # A handful of keys cannot be shared out evenly.
        least = math.ceil(1.3 * fair)
        limits = ((dealt.rank_counts, MOST_IN_RANK), (dealt.position_counts, MOST_IN_POSITION))
        return max(0, *(max(counts) - max(int(most * fair), least) for counts, most in limits))

    def _offers(self, names: Sequence[str], draws: Draws) -> list[Offer]:
        return offers_of([lure for name in names for lure in self.lures if lure.name == name], self.answers, draws)

    def usable(self, draws: Draws) -> Array:
        """The draws in which each misconception that is shown has a plausible value of its own, and misses the key."""
        return self._usable(self.shown, draws)

    def _usable(self, names: Sequence[str], draws: Draws) -> Array:
        offers, usable = self._offers(names, draws), np.ones(draws.size, bool)
        for name in names:
            usable &= np.logical_or(*sides_of(name, offers))
        for offer in offers:
            usable &= ~draws.compare("==", offer.lure.value, self.answers.key)
        return usable

    def _open_ranks(self, names: Sequence[str], offers: Sequence[Offer], draws: Draws) -> list[range]:
        """A misconception with values on one side of the key alone closes the last rank on that side."""
        lowest, highest = np.zeros(draws.size, int), np.full(draws.size, self.choices - 1)
        for name in names:
            below, above = sides_of(name, offers)
            lowest, highest = lowest + (below & ~above), highest - (above & ~below)
        highest = np.maximum(lowest, np.minimum(highest, self.answers.room(draws, self.choices)))
        return list(map(range, lowest.tolist(), (highest + 1).tolist()))

    def _positions(self, names: Sequence[str], draws: Draws) -> Positions:
        assert draws.codes is not None
        return Positions(self.choices, draws.codes.tolist(), self._open_ranks(names, self._offers(names, draws), draws))

    @cached_property
    def positions(self) -> Positions:
        return self._positions(self.shown, self.model.pilot[self.usable(self.model.pilot)])

    def build(self, draws: Draws) -> list[tuple[Option, ...]]:
        """The options of usable draws. They do not depend on the seed, so an id always has the same ones."""
        assert draws.codes is not None
        offers = self._offers([*self.shown, *self.rotating, FILLER], draws)
        columns = (
            draws.codes.tolist(),
            draws.value(self.answers.key).pairs(),
            self.answers.steps(draws).pairs(),
            self._open_ranks(self.shown, offers, draws),
        )
        return list(map(self._options, *columns, *(offer.wrongs(draws) for offer in offers)))

    def _options(self, code: int, exact: Pair, step: Pair, ranks: range, *offered: Wrong | None) -> tuple[Option, ...]:
        """Works in whole parts of a common denominator, since fractions are slow."""
        rng, wrongs = random.Random(code), list(filter(None, offered))
        parts = math.lcm(exact[1], step[1], *(value[1] for value, _, _ in wrongs))
        key = exact[0] * parts // exact[1]
        reasons = {top * parts // bottom: (name, said) for (top, bottom), name, said in wrongs}
        values: dict[str, list[int]] = {}
        for value, (name, _) in reasons.items():
            values.setdefault(name, []).append(value)
        rank, descends = self.positions.place(code, ranks, rng)
        free = [rank, self.choices - 1 - rank]
        taken = self._take(values, key, free, rng)
        is_full = not (self.answers.grain or any(free)) and len(taken) > max(len(self.shown), 1)
        if is_full and stands_out(key, taken, parts):
            # The last rotating misconception makes way for a filler that looks like the key.
            free[taken.pop() > key] += 1
        own = values.get(FILLER, ())
        grid = Grid(key, taken, step[0] * parts // step[1], self.answers.is_signed, bool(self.answers.grain), parts)
        for _ in range(REDRAWS):
            others = [*taken, *fillers_around(grid, free[0], free[1], own, rng)]
            if grid.is_decimal or not stands_out(key, others, parts):
                break
        ordered = sorted([key, *others], reverse=descends)
        reasons[key], filler = ("", ""), (FILLER, data("misconceptions")[FILLER])
        with_cents = bool(self.answers.symbol) and any(value % parts for value in ordered)
        return tuple([self.answers.option(value, parts, *reasons.get(value, filler), with_cents) for value in ordered])

    def _take(self, values: dict[str, list[int]], key: int, free: list[int], rng: random.Random) -> list[int]:
        """A value for each misconception that fits. `free` counts down the places below the key and above it."""
        shown = [name for name in self.shown if name in values]
        # Those with no choice of side go first. Of the rotating ones, the first in the file tend to.
        names = sorted(shown, key=lambda name: min(values[name]) < key < max(values[name]))
        turns = sorted((rng.random() * turn, name) for turn, name in enumerate(self.rotating, 1) if name in values)
        taken = []
        for name in (*names, *(name for _, name in turns)):
            if fitting := [value for value in values[name] if free[value > key]]:
                taken.append(rng.choice(fitting) if len(fitting) > 1 else fitting[0])
                free[taken[-1] > key] -= 1
        return taken


@lru_cache(maxsize=512)
def options_for(model: Checked, choices: int) -> Options:
    if choices not in CHOICES:
        raise InputError(f"The number of choices must be from {CHOICES[0]} to {CHOICES[-1]}, not {choices}.")
    return Options(model, choices, model.model.distractors)
