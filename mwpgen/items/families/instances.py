"""Turning one model's draws into instances."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain, islice, repeat

import numpy as np

from mwpgen.items.families.checking import Checked
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.instance import Instance
from mwpgen.items.families.mistakes import mistakes_in
from mwpgen.items.families.options import Options
from mwpgen.items.families.parsed import naming
from mwpgen.items.families.space import PATIENCE, Rule, Space, passing
from mwpgen.items.families.writing import Style, form_of, symbol_for, write_column, writer

# Draws are written in chunks, which grow. All of a family's streams share the most that is held at once.
SMALLEST_CHUNK, LARGEST_CHUNK, MOST_HELD = 32, 2048, 16384
# The proof covers every instance. A fresh reading of one in so many guards the proof itself.
GUARD_EVERY = 5000


def codes_of(draws: Draws) -> list[str]:
    """The last seven bytes of each hash, in hexadecimal."""
    assert draws.codes is not None
    return draws.codes.astype(">u8").view(np.uint8).reshape(-1, 8)[:, 1:].tobytes().hex(" ", 7).split()


class Source:
    """The instances of a model, or of one level of it. `gave_up` is set if the search ended before the space did.

    With `mistakes` and no `options`, an instance's options are its key and the value of each misconception.
    """

    def __init__(
        self, model: Checked, options: Options | None, exclude: Collection[str], recheck: bool, mistakes: bool
    ) -> None:
        self.model, self.options, self.exclude, self.recheck = model, options, exclude, recheck
        self._options_in = options.build if options else partial(mistakes_in, model) if mistakes else None
        self.gave_up = False
        self._unguarded = 0

    def instances(
        self, space: Space, seed: str, streams: int, expected: int, rules: Sequence[Rule] = ()
    ) -> Iterator[Instance]:
        """One of so many `streams`, of which `expected` instances in all will be taken. Neither changes what comes."""
        return chain.from_iterable(self._chunks(space, seed, streams, expected, rules))

    def _chunks(
        self, space: Space, seed: str, streams: int, expected: int, rules: Sequence[Rule]
    ) -> Iterator[Iterator[Instance]]:
        # A level has its share of the patience, as it has of the space.
        patience = max(PATIENCE * space.size // self.model.space.size, 50_000)
        rules = [*self.model.rules, *rules, *([Rule("", self.options.usable)] if self.options else [])]
        largest = max(SMALLEST_CHUNK, min(LARGEST_CHUNK, MOST_HELD // streams))
        idle, size = 0, min(expected // streams + 1, largest)
        first = min(int((1.2 * size + 30) * self.model.draws_for_each), 16 * largest)
        with naming(f"Model {self.model.model.id}"):
            for batch in space.batches(seed, 16 * largest, first=first):
                if idle > patience:
                    self.gave_up = True
                    return
                draws, idle = self._fresh(passing(batch, rules)), idle + batch.size
                start = 0
                while start < draws.size:
                    chunk, units = self.model.admitted(draws[start : start + size])
                    start, size = start + size, min(max(2 * size, SMALLEST_CHUNK), largest)
                    if chunk.size:
                        idle = 0
                        yield self._guarded(self._build(chunk, units), chunk.size)

    def _guarded(self, instances: Iterator[Instance], count: int) -> Iterator[Instance]:
        self._unguarded += count
        if self.model.prover is None or not (self.recheck or self._unguarded >= GUARD_EVERY):
            return instances
        self._unguarded = 0
        read = list(islice(instances, count if self.recheck else 1))
        for instance in read:
            self.model.prover.recheck(instance.text, instance.equation, instance.answer)
        return chain(read, instances)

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
            lines[-1] = self._with_unit(lines[-1], draws, units)
        return map(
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
            self._options_in(draws) if self._options_in else repeat(()),
        )

    def _with_unit(self, lines: list[str], draws: Draws, units: list[str]) -> list[str]:
        """The last worked step ends with the bare key. It gets its unit, or is written as money."""
        parsed = self.model.parsed
        keys, symbols = draws.value(parsed.key), {unit: symbol_for(unit, parsed.model.stem) for unit in set(units)}
        return [
            f"{line.rpartition(' ')[0]} {writer(Style(symbol=symbols[unit]))(top, bottom)}"
            if symbols[unit] and parsed.form == "decimal"
            else f"{line} {unit}".strip()
            for line, unit, top, bottom in zip(lines, units, keys.top.tolist(), keys.bottom.tolist(), strict=True)
        ]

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
        varied = [feature.measure(draws).tolist() for feature in self.model.features if feature not in self.model.held]
        return map(dict.copy, map(self.model.said, *varied) if varied else repeat(self.model.said()))
