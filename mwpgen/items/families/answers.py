"""What a model's answers look like. Wrong options must look the same, lest the key stand out by its form."""

from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from mwpgen.equation import Expr
from mwpgen.items.families.checking import Checked
from mwpgen.items.families.columns import Array, Column, wide
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.instance import Option
from mwpgen.items.families.writing import Style, symbol_for, writer
from mwpgen.language.nouns import singular

# A plausible option is at most this many times the story's largest number, and twice the standard's limit.
MOST_TIMES = 30
MAX_DENOMINATOR = 144


class Answers:
    """`grain` is what all keys are multiples of, or None for fractions.

    Wrong answers are multiples of it too, unless `is_loose` lets them have the story's own decimals or fractions.
    """

    def __init__(self, model: Checked, is_loose: bool = False) -> None:
        self.model, self.key = model, model.parsed.key
        keys, numbers = model.pilot.value(self.key), model.pilot.numbers.values()
        self.is_signed = any((column.top < 0).any() for column in (keys, *numbers))
        self.grain = self._grain(keys)
        self._allowed = self._grain(keys, *numbers) if is_loose else self.grain
        self.option = lru_cache(maxsize=2048)(self._option)

    @cached_property
    def _unit(self) -> str:
        return singular(self.model.admitted(self.model.pilot[:1])[1][0])

    @cached_property
    def symbol(self) -> str:
        return symbol_for(self._unit, self.model.model.stem)

    def _grain(self, *columns: Column) -> Fraction | None:
        if self.model.parsed.form == "fraction" and not all(column.is_whole.all() for column in columns):
            return None
        is_money = bool(self.symbol) and any(not c.is_whole.all() for c in self.model.pilot.numbers.values())
        grains = (Fraction(1, 10**places) for places in range(2 * is_money, 5))
        return next((grain for grain in grains if all(column.is_multiple(grain).all() for column in columns)), None)

    def is_plausible(self, wrong: Expr, draws: Draws) -> Array:
        value, grain = draws.value(wrong), self._allowed
        fits = value.is_multiple(grain) if grain else value.defined & (value.bottom <= MAX_DENOMINATOR)
        largest = np.max([abs(column).floor for column in (draws.value(self.key), *draws.numbers.values())], axis=0)
        most = np.minimum(MOST_TIMES * (largest + 1), np.maximum(2 * self.model.parsed.limits.most, largest))
        return fits & (abs(value).floor <= most) & ((value.top > 0) | self.is_signed)

    def steps(self, draws: Draws) -> Column:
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

    def room(self, draws: Draws, most: int) -> Array:
        """How many fillers, up to `most`, can lie below each key."""
        if self.is_signed:
            return np.full(draws.size, most)
        return np.minimum(-(-draws.value(self.key) / self.steps(draws)).floor - 1, most)

    def _option(self, top: int, bottom: int, name: str, feedback: str, with_cents: bool = False) -> Option:
        """The key has no `name`."""
        pair = Fraction(top, bottom).as_integer_ratio()
        exact = writer(Style(self.model.parsed.form, plain=True))(*pair)
        text = writer(Style("decimal" if self._allowed else "mixed", self.symbol))(*pair)
        text += ".00" * (with_cents and pair[1] == 1)
        return Option(exact, text + "%" * (self._unit in ("percent", "%")), not name, name or None, feedback)
