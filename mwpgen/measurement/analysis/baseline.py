"""A fit in which chosen items share one curve: what would be expected if they were alike."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import softmax

from mwpgen.measurement.irt.abilities import design_of
from mwpgen.measurement.irt.fitting import Plan, maximise, starting_curves
from mwpgen.measurement.irt.likelihood import Curves, Design, moments
from mwpgen.measurement.irt.priors import weak_prior
from mwpgen.measurement.irt.separate import free_parameters
from mwpgen.measurement.responses.data import Floats, Indices, Responses, members


@dataclass(frozen=True, eq=False)
class Pupils:
    """Posteriors of ability over `theta`, each under the normal distribution of the pupil's group."""

    theta: Floats
    posterior: Floats
    group: Indices
    mean: Floats
    sd: Floats

    def select(self, keep: Indices) -> Self:
        return replace(self, posterior=self.posterior[keep], group=self.group[keep])

    def regrouped(self, group: Indices, free_sd: bool = False) -> Self:
        """With a distribution of ability for each group, estimated by EM. The pupils must be in one group now."""
        count = np.bincount(group)
        mean, sd, posterior = np.zeros(len(count)), np.ones(len(count)), self.posterior.copy()
        for at, rows in enumerate(members(group, len(count))):
            before, tilt = self.posterior[rows], np.ones(len(self.theta))
            for _ in range(60 if len(rows) else 0):
                density = tilt * ((1 / (before @ tilt)) @ before) / len(rows)
                mean[at], spread = moments(density, self.theta)
                sd[at] = np.clip(spread, 0.5, 2) if free_sd else 1
                tilt = softmax((self.theta**2 - ((self.theta - mean[at]) / sd[at]) ** 2) / 2)
            posterior[rows] = before * tilt / (before @ tilt)[:, None]
        return replace(self, posterior=posterior, group=group, mean=mean, sd=sd)


@dataclass(frozen=True, eq=False)
class Baseline:
    """`chance` is each unit's curve over `pupils.theta`."""

    design: Design
    curves: Curves
    chance: Floats
    pupils: Pupils

    @cached_property
    def rows(self) -> list[Indices]:
        """The responses to each unit."""
        return members(self.design.unit, self.design.units)

    @cached_property
    def rest_ability(self) -> Floats:
        """For each response, the pupil's ability as the pupil's other responses show it."""
        return self.design.expect_unseen(self.pupils.posterior, self.chance, self.pupils.theta[:, None])[:, 0]


def fit_baseline(responses: Responses, unit_of_item: Indices, model: str) -> Baseline:
    """Slopes are always free, since a test for other differences must not pick up unequal slopes instead."""
    model, units = "3pl" if model == "3pl" else "2pl", int(unit_of_item.max()) + 1
    design, free = design_of(responses, unit_of_item, units), free_parameters(model, np.zeros(units, bool))
    fit = maximise(design, starting_curves(design, model), Plan(free, free[:, 1], weak_prior(free)), aim=0.01)
    everyone = np.zeros(design.persons, np.intp), np.zeros(1), np.ones(1)
    pupils = Pupils(fit.theta, design.posterior(fit.curves, fit.theta), *everyone)
    return Baseline(design, fit.curves, fit.curves.slopes(fit.theta)[0], pupils)
