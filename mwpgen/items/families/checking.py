"""The check that a model passes before anything is drawn from it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from mwpgen.checker import check
from mwpgen.equation import format_value
from mwpgen.errors import InputError
from mwpgen.items.families.columns import Array, grouped
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.features import Feature, describe, features_of
from mwpgen.items.families.model import ItemModel
from mwpgen.items.families.parsed import Parsed, naming
from mwpgen.items.families.people import Cast
from mwpgen.items.families.proving import Prover
from mwpgen.items.families.space import PATIENCE, Rule, Space, example_of, joined, passing, written_rules
from mwpgen.items.families.units import require_units

PILOT = 1500
# Once the pilot has some draws, it looks through no more combinations than this.
PILOT_SEARCH = 300_000
# How many cases are read at once. The others are read when they are first drawn.
CASES_ON_LOAD = 60
NOBODY_THEY = 'Its stem cannot be verified with "they", so its people are "she" or "he".'


class Checked:
    """A model that has passed. `pilot` is a fixed random sample of its instances, and `rules` include held features.

    `draws_for_each` is about how many combinations it takes to find an instance.
    """

    def __init__(self, model: ItemModel, family: str) -> None:
        self.model, self.family = model, family
        self.parsed = Parsed(model)
        self.space = Space(self.parsed)
        self.features = features_of(self.parsed)
        self.prover = None if model.own else Prover(self.parsed)
        self.said = lru_cache(maxsize=4096)(self._say)
        self.notes: list[str] = []
        self.rules = written_rules(self.parsed)
        self.held: dict[Feature, int] = {}
        if model.example and not self._hold_example():
            self.notes.append(
                "Its example does not fit its variables and constraints, so its commonest features are held."
            )
        self.pilot = self._verified_for_some_cast(self._search())
        if not self.held:
            self._hold(self._commonest())
            self.pilot = passing(self.pilot, self.rules)
        if self.prover:
            firsts = grouped(self.parsed.stem.signature(self.pilot), self.pilot.size)[0]
            require_units(self.parsed, *self.admitted(self.pilot[firsts]))
        self._require_no_contradiction()

    @property
    def needs_fractions(self) -> bool:
        """Whether whole numbers give some keys such as 7/3. Then 5/4 is no decimal either, unless `form` says so."""
        numbers, keys = self.pilot.numbers.values(), self.pilot.value(self.parsed.key)
        is_open = (
            self.model.form is None
            and self.parsed.form == "decimal"
            and not any(slot.symbol or slot.is_percent for slot in self.parsed.stem.slots)
        )
        return is_open and all(c.is_whole.all() for c in numbers) and not keys.is_multiple(Fraction(1, 10**6)).all()

    def admitted(self, draws: Draws) -> tuple[Draws, list[str]]:
        """Of some named draws that meet the rules, those whose story is sound, and the unit of each."""
        if self.prover is None:
            units = self.parsed.unit.render(draws) if self.parsed.unit else [""] * draws.size
            return draws, [re.sub(r"^[-\d.,/ ]+", "", unit) for unit in units]
        mask, found = self.prover.admit(draws)
        return (draws, found.tolist()) if mask.all() else (draws[mask], found[mask].tolist())

    def named(self, draws: Draws) -> Draws:
        return self.space.named(draws, f"{self.family} {self.model.id}")

    def _say(self, *varied: int) -> dict[str, str]:
        """An instance's features, given the levels of those that are not held."""
        levels = iter(varied)
        return describe({f: self.held[f] if f in self.held else next(levels) for f in self.features})

    def _hold_example(self) -> bool:
        example, domains = example_of(self.model), self.parsed.domains
        if set(example.numbers) != {name for name in domains if self.parsed.variables[name].is_number}:
            return False
        if not all(domains[name].holds(column.at(0)) for name, column in example.numbers.items()):
            return False
        self._hold(example)
        if any(passing(draws, self.rules).size for draws in self._limited(PILOT_SEARCH)):
            return True
        self.rules, self.held = written_rules(self.parsed), {}
        return False

    def _hold(self, one: Draws) -> None:
        self.held = {feature: int(feature.measure(one)[0]) for feature in self.features if feature.is_held}
        self.rules += [
            Rule(f"{feature.kind} of {feature.of}: {feature.say(level)}", partial(_has_level, feature, level))
            for feature, level in self.held.items()
        ]

    def _commonest(self) -> Draws:
        levels = [feature.measure(self.pilot) for feature in self.features if feature.is_held]
        firsts, groups = grouped(levels, self.pilot.size)
        return self.pilot[firsts[[np.bincount(groups).argmax()]]]

    def _limited(self, most: int) -> Iterator[Draws]:
        for draws in self.space.batches("pilot"):
            yield draws
            if (most := most - draws.size) <= 0:
                return

    def _search(self) -> Draws:
        found, count, tried = [], 0, 0
        for draws in self._limited(PATIENCE):
            found.append(passing(draws, self.rules))
            count, tried = count + found[-1].size, tried + draws.size
            if count >= PILOT or (count >= 20 and tried >= PILOT_SEARCH):
                break
        if not count:
            raise InputError(self.space.culprit(self.rules, tried))
        self.draws_for_each = tried / count
        return joined(found)[:PILOT]

    def _verified_for_some_cast(self, draws: Draws) -> Draws:
        """In "Bo gives them 3", the checker may take "them" for others, and so may a pupil. Nobody is then "they"."""
        parsed = self.parsed
        try:
            return self._verified(self.named(draws))
        except InputError:
            if all(role.pronouns for role in parsed.cast.roles):
                raise
        people = [replace(variable, pronouns=variable.pronouns or ("she", "he")) for variable in self.model.variables]
        parsed.cast = Cast(people, parsed.referred, parsed.all_words)
        self.notes.append(NOBODY_THEY)
        return self._verified(self.named(draws))

    def _verified(self, draws: Draws) -> Draws:
        """The sound draws among the first cases. Every word of every list must be in a sound one."""
        if self.prover is None:
            return draws
        firsts, groups = grouped(self.prover.signature(draws), draws.size)
        is_read = np.isin(groups, groups[np.sort(firsts)[:CASES_ON_LOAD]])
        is_sound = np.zeros(draws.size, bool)
        is_sound[is_read] = self.prover.admit(draws[is_read])[0]
        for rows in [np.ones(draws.size, bool), *self._each_word(draws)]:
            for attempt in (np.flatnonzero(rows)[:1], np.flatnonzero(rows)[:100]):
                if not is_sound[rows].any():
                    is_sound[attempt] = self.prover.admit(draws[attempt])[0]
            if not is_sound[rows].any():
                raise self.prover.fault(draws[rows])
        return draws[is_sound]

    def _each_word(self, draws: Draws) -> Iterator[Array]:
        for name, words in draws.words.items():
            is_drawn = self.parsed.variables[name].is_drawn
            values = words.texts if is_drawn else words.pronouns
            yield from (values == value for value in dict.fromkeys(values))

    def _require_no_contradiction(self) -> None:
        """An author may vouch for what the checker cannot read, but not for a key that it finds wrong."""
        draws = self.pilot[: 10 if self.prover is None else 0]
        for row, text in enumerate(self.parsed.stem.render(draws) if draws.size else ()):
            reading, key = check(text).reading, draws.value(self.parsed.key).at(row)
            if reading and reading.value != key:
                raise InputError(
                    f'The key gives {format_value(key)} for "{text}", but the checker can read it, and finds '
                    f"{reading.answer}. Mend the key, or reword the stem if it can be misread."
                )


def _has_level(feature: Feature, level: int, draws: Draws) -> Array:
    return feature.measure(draws) == level


@lru_cache(maxsize=512)
def checked(model: ItemModel, family: str) -> Checked:
    """Raises `InputError` naming the model and its fault."""
    with naming(f"Model {model.id}"):
        ready = Checked(model, family)
        return Checked(replace(model, form="fraction"), family) if ready.needs_fractions else ready
