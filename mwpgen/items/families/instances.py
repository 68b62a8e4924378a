"""Turning one model's draws into instances."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import repeat

import numpy as np

from mwpgen.equation import format_value
from mwpgen.items.families.checking import Checked
from mwpgen.items.families.columns import Array, grouped
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.features import KEY, Feature
from mwpgen.items.families.instance import Instance
from mwpgen.items.families.model import FEATURES
from mwpgen.items.families.options import Options
from mwpgen.items.families.parsed import naming
from mwpgen.items.families.space import PATIENCE, Rule, Space, passing
from mwpgen.items.families.writing import Style, form_of, write_column

FIRST_CHUNK, LARGEST_CHUNK = 32, 1024
CODE = "{:014x}".format
CODE_BITS = np.uint64(2**56 - 1)


def codes_of(draws: Draws) -> list[str]:
    assert draws.codes is not None
    return list(map(CODE, (draws.codes & CODE_BITS).tolist()))


class Source:
    """The instances of a model, or of one level of it. `gave_up` is set if the search ended before the space did."""

    def __init__(self, model: Checked, options: Options | None, exclude: Collection[str], recheck: bool) -> None:
        self.model, self.options, self.exclude, self.recheck = model, options, exclude, recheck
        self.gave_up = False

    def instances(
        self, space: Space, seed: str, rules: Sequence[Rule] = (), patience: int = PATIENCE
    ) -> Iterator[Instance]:
        rules = [*self.model.rules, *rules, *([Rule("", self.options.usable)] if self.options else [])]
        idle, size = 0, FIRST_CHUNK
        with naming(f"Model {self.model.model.id}"):
            for batch in space.batches(seed):
                if idle > patience:
                    self.gave_up = True
                    return
                draws, idle = self._fresh(passing(batch, rules)), idle + batch.size
                start = 0
                while start < draws.size:
                    chunk, units = self.model.admitted(draws[start : start + size])
                    start, size = start + size, min(2 * size, LARGEST_CHUNK)
                    if chunk.size:
                        idle = 0
                        yield from self._build(chunk, units)

    def _fresh(self, draws: Draws) -> Draws:
        draws, prefix = self.model.named(draws), f"{self.model.model.id}-"
        if not self.exclude:
            return draws
        return draws[np.array([prefix + code not in self.exclude for code in codes_of(draws)], bool)]

    def _build(self, draws: Draws, units: list[str]) -> Iterator[Instance]:
        parsed, model, prover = self.model.parsed, self.model.model, self.model.prover
        texts, equations = parsed.stem.render(draws), parsed.equation.render(draws)
        keys = draws.value(parsed.key)
        lines = [line.render(draws) for line in parsed.solution]
        if lines and not model.solution:
            lines[-1] = [f"{line} {unit}".strip() for line, unit in zip(lines[-1], units, strict=True)]
        instances = map(
            Instance,
            texts,
            equations,
            write_column(keys, Style(parsed.form, plain=True)),
            units,
            zip(*lines, strict=True) if lines else repeat(()),
            *map(repeat, ("verified" if prover else "unchecked", model.topic, model.standard, model.situation)),
            repeat(model.id),
            repeat(self.model.family),
            codes_of(draws),
            self._values(draws),
            self._features(draws),
            self.options.build(draws) if self.options else repeat(()),
        )
        # The proof covers every instance. One fresh reading in each full chunk guards the proof itself.
        every = 1 if self.recheck else LARGEST_CHUNK // 2
        for row, instance in enumerate(instances):
            if prover and (row == every or self.recheck):
                prover.recheck(instance.text, instance.equation, format_value(keys.at(row)))
            yield instance

    def _values(self, draws: Draws) -> Iterator[dict[str, str]]:
        variables = self.model.model.variables
        columns = [
            write_column(draws.numbers[v.name], Style(form_of(v), plain=True))
            if v.is_number
            else draws.words[v.name].texts
            for v in variables
        ]
        if not columns:
            return iter([{}])
        return map(dict, map(partial(zip, [variable.name for variable in variables]), zip(*columns, strict=True)))

    def _features(self, draws: Draws) -> Iterator[dict[str, str]]:
        held = self.model.held
        levels: dict[object, Array] = {f: f.measure(draws) for f in self.model.features if f not in held}
        firsts, groups = grouped(list(levels.values()), draws.size)
        kinds = [
            _said({f: held[f] if f in held else int(levels[f][row]) for f in self.model.features}) for row in firsts
        ]
        return (kinds[group].copy() for group in groups.tolist())


def _said(levels: dict[Feature, int]) -> dict[str, str]:
    """Digit counts go from the longest down, then the key's, so siblings agree whatever order they tell numbers in."""
    order = sorted(levels, key=lambda f: -levels[f] if f.kind == "digits" and f.of != KEY else 1000)
    said = {kind: " ".join(f.say(levels[f]) for f in order if f.kind == kind) for kind in FEATURES}
    return {kind: text for kind, text in said.items() if text}
