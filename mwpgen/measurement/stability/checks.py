"""Posterior predictive checks: do the residuals look like ones that the model would make?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mwpgen.measurement.stability.layout import Floats, Layout
from mwpgen.measurement.stability.sampler import State
from mwpgen.measurement.stability.sums import Groups

ALARM = 0.01
MEANINGS = {
    "skew": "the noise is lopsided, as it is in times without their logarithm",
    "tails": "the noise is not bell-shaped; look for outliers and stray codes",
    "spread by ability": "the noise changes with ability, as at a floor or a ceiling",
    "spread by instance": "some instances are noisier than others",
    "slope by instance": "some instances tell able from weak better than others, which L2Con does not count",
}


@dataclass(frozen=True)
class FitCheck:
    """`p` is the chance that data made by the model misfit as badly. `meaning` says what a small `p` shows."""

    name: str
    p: float
    meaning: str

    @property
    def passed(self) -> bool:
        return self.p >= ALARM


class Checker:
    def __init__(self, layout: Layout, random: np.random.Generator) -> None:
        self.random, self.levels, self.instances = random, Groups(layout.level), Groups(layout.instance)
        self.is_shared = layout.is_shared[layout.level_of_instance]
        self.names = list(MEANINGS)[: None if self.is_shared.any() else 3]
        self.outcomes: list[NDArray[np.bool_]] = []

    def add(self, state: State) -> None:
        seen = state.residual / self.levels.spread(np.sqrt(state.var_error))
        made = self.random.standard_normal(seen.shape)
        self.outcomes.append(self._misfit(made, state.true) >= self._misfit(seen, state.true))

    def results(self) -> tuple[FitCheck, ...]:
        chances = np.mean(self.outcomes, axis=(0, 2))
        return tuple(FitCheck(name, float(p), MEANINGS[name]) for name, p in zip(self.names, chances, strict=False))

    def _misfit(self, noise: Floats, true: Floats) -> Floats:
        """One row for each check: a sum, over levels or instances, of squared departures from normal noise."""
        square, levels, instances = noise * noise, self.levels, self.instances
        true_square = true * true
        by_level = [
            levels(noise * (square - 3)) ** 2 / levels.counts,
            levels(square * (square - 6) + 3) ** 2 / levels.counts,
            levels((square - 1) * true) ** 2 / levels(true_square),
        ]
        by_instance = [
            instances(square - 1) ** 2 / instances.counts * self.is_shared,
            instances(noise * true) ** 2 / instances(true_square) * self.is_shared,
        ]
        return np.stack([part.sum(axis=1) for part in (*by_level, *by_instance)])
