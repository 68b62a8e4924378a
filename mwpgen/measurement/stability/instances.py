"""The sampler's step for the instances: a tree of levels, families and instances.

The variances are drawn with every effect in the tree integrated out, so a variance near zero is no trap. The effects
are then drawn exactly, from the root down.
"""

from dataclasses import dataclass

import numpy as np

from mwpgen.measurement.stability.layout import Floats, Layout
from mwpgen.measurement.stability.sums import CHAINS, Groups

# Metropolis steps on a log variance. Three instances want long steps and three thousand want short ones.
LONGEST_STEP = 4.0


@dataclass(frozen=True)
class Pooled:
    """What the members of each group say about it: a mean, its variance, and twice the negative log-likelihood."""

    mean: Floats
    variance: Floats
    deviance: Floats


class Instances:
    def __init__(self, layout: Layout, random: np.random.Generator) -> None:
        self.random = random
        self.instances, self.families = Groups(layout.instance), Groups(layout.family_of_instance)
        self.levels, self.instance_levels = Groups(layout.level_of_family), Groups(layout.level_of_instance)
        # Row 0 is about instances and row 1 about families. A variance that the design cannot show stays at zero.
        is_free = np.stack([layout.is_shared, layout.has_families])
        self.free_rows = np.flatnonzero(is_free.any(axis=1))
        members = np.stack([self.instance_levels.counts, self.levels.counts])
        self.floor = members / np.bincount(layout.level) / 2
        self.shortest_step = np.minimum(2 * np.sqrt(2 / members), LONGEST_STEP)
        self.variance = np.exp(random.uniform(-5, 0, (2, CHAINS, len(layout.levels)))) * is_free[:, None]
        self.mean = np.zeros_like(self.variance[0])

    def step(self, rest: Floats, var_error: Floats) -> tuple[Floats, Floats]:
        """Given the scores less the people's part, draw each score's mean: its family's, and its instance's."""
        counts = self.instances.counts
        means = self.instances(rest) / counts
        instance = Pooled(means, self.instance_levels.spread(var_error) / counts, np.zeros_like(means))
        self._draw_variances(instance)
        family, level = self._upward(instance, self.variance)
        self.mean = level.mean + np.sqrt(level.variance) * self.random.standard_normal(level.mean.shape)
        of_family = self._downward(family, self.levels.spread(self.mean), self.levels.spread(self.variance[1]))
        prior = self.families.spread(of_family)
        of_instance = self._downward(instance, prior, self.instance_levels.spread(self.variance[0]))
        return self.instances.spread(prior), self.instances.spread(of_instance)

    def _draw_variances(self, instance: Pooled) -> None:
        if not len(self.free_rows):
            return
        deviance, shape = self._upward(instance, self.variance)[1].deviance, self.mean.shape
        for row in (*self.free_rows, *self.free_rows):
            size = LONGEST_STEP * (self.shortest_step[row] / LONGEST_STEP) ** self.random.random(shape) ** 0.5
            jump = size * self.random.standard_normal(shape)
            proposal = self.variance.copy()
            proposal[row] *= np.exp(jump)
            proposed = self._upward(instance, proposal)[1].deviance
            prior = self._log_prior(proposal[row], row) - self._log_prior(self.variance[row], row)
            is_taken = -self.random.standard_exponential(shape) < (deviance - proposed) / 2 + prior + jump
            self.variance = np.where(is_taken, proposal, self.variance)
            deviance = np.where(is_taken, proposed, deviance)

    def _log_prior(self, variance: Floats, row: int) -> Floats:
        """Jeffreys' 1 / (variance + the noise in a member's mean), tapered off above the variance of the scores.

        With few instances the prior matters, and this one gives intervals their stated coverage.
        """
        return -np.log(variance + self.floor[row]) - np.log1p(variance / 4)

    def _upward(self, instance: Pooled, variance: Floats) -> tuple[Pooled, Pooled]:
        family = _pool(instance, self.instance_levels.spread(variance[0]), self.families)
        return family, _pool(family, self.levels.spread(variance[1]), self.levels)

    def _downward(self, evidence: Pooled, mean: Floats, variance: Floats) -> Floats:
        trust = variance / (variance + evidence.variance)
        noise = np.sqrt(trust * evidence.variance) * self.random.standard_normal(mean.shape)
        return mean + trust * (evidence.mean - mean) + noise


def _pool(members: Pooled, variance: Floats, groups: Groups) -> Pooled:
    weight = 1 / (members.variance + variance)
    total = groups(weight)
    mean = groups(weight * members.mean) / total
    deviance = members.deviance + weight * (members.mean - groups.spread(mean)) ** 2 - np.log(weight)
    return Pooled(mean, 1 / total, groups(deviance) + np.log(total))
