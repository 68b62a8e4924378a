"""A collapsed Gibbs sampler for Y = mu + lambda T + R + I + E. A sweep takes time in proportion to the scores."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mwpgen.measurement.stability.instances import Instances
from mwpgen.measurement.stability.layout import Floats, Layout
from mwpgen.measurement.stability.people import People
from mwpgen.measurement.stability.sums import CHAINS, Groups

# An inverse-gamma prior worth one score. It keeps the sampler finite on data with no noise at all.
ERROR_PRIOR_SQUARES = 0.001


@dataclass(frozen=True)
class State:
    """One draw of each chain, in standardised units. `true` and `residual` have an entry for each score."""

    mean: Floats
    covariance: Floats
    var_instance: Floats
    var_family: Floats
    var_error: Floats
    true: Floats
    residual: Floats


def sweeps(layout: Layout, random: np.random.Generator) -> Iterator[State]:
    """Endless draws, from starts that are scattered for R-hat's sake."""
    people, instances, levels = People(layout, random), Instances(layout, random), Groups(layout.level)
    var_error = random.uniform(0.1, 1.5, (CHAINS, len(layout.levels)))
    rest = np.tile(layout.score, (CHAINS, 1))
    while True:
        true = people.step(rest, instances.variance[0], var_error)
        of_family, of_instance = instances.step(layout.score - true, var_error)
        residual = layout.score - true - of_instance
        var_error = (levels(residual**2) + ERROR_PRIOR_SQUARES) / random.chisquare(levels.counts + 1, var_error.shape)
        rest = layout.score - np.where(people.is_private, of_family, of_instance) + levels.spread(instances.mean)
        var_instance, var_family = instances.variance
        yield State(instances.mean, people.covariance, var_instance, var_family, var_error, true, residual)
