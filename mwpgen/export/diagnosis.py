"""Feedback for typed answers. No option is on show, so every misconception of an item model can have its say."""

from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np

from mwpgen.export.choices import LETTERS
from mwpgen.items.families import Family, Instance, Option
from mwpgen.items.families.checking import Checked
from mwpgen.items.families.columns import Array
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.instances import Source
from mwpgen.items.families.options import CHOICES, Lure, Options
from mwpgen.items.families.sampling import Stream, check_family


class Mistakes(Options):
    """The key and each misconception's value, with no fillers. No draw is passed over, so they never change an id."""

    def __init__(self, model: Checked) -> None:
        super().__init__(model, CHOICES[0], model.model.distractors)

    def usable(self, draws: Draws, lures: Sequence[Lure] | None = None) -> Array:
        return np.ones(draws.size, bool)

    def build(self, draws: Draws) -> list[tuple[Option, ...]]:
        keys = draws.value(self.key)
        offered = [self._candidates(lure, draws) for lure in self.lures if lure not in self.own_fillers]
        rows = []
        for top, bottom, *candidates in zip(keys.top.tolist(), keys.bottom.tolist(), *offered, strict=True):
            options: dict[str, Option] = {}
            for pair, name, feedback in [((top, bottom), "", ""), *filter(None, candidates)]:
                option = self._option(*pair, name, feedback)
                # The key comes first, so a mistake that happens to give it is marked right.
                options.setdefault(option.value, option)
            rows.append(tuple(options.values())[: len(LETTERS)])
        return rows


def with_mistakes(
    family: Family, n: int, seed: int, models: Collection[str] | None, exclude: Collection[str]
) -> tuple[Instance, ...]:
    """The instances that `sample` gives, with their mistakes as options."""
    chosen = [model for model in check_family(family) if models is None or model.model.id in models]
    sources = [Source(model, Mistakes(model), exclude, recheck=False) for model in chosen]
    return tuple(islice(Stream(sources, seed, systematic=False), n))
