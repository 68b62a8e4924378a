"""The classical selectors: a random item, or the most informative one at the pupil's estimated ability."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from mwpgen.measurement.adaptive.histories import Flags, Floats, Histories, Integers
from mwpgen.measurement.adaptive.network import logistic
from mwpgen.measurement.adaptive.rasch import fit_easiness
from mwpgen.measurement.adaptive.selection import Outlook, best
from mwpgen.measurement.irt import ItemBank, calibrate
from mwpgen.measurement.responses import Responses

Rule = Literal["random", "informative"]
# Exposure control draws from the most informative fifth of the items on offer, within these limits.
SHORTLIST_SHARE, SHORTLIST_LIMITS = 0.2, (3, 20)
EASINESS_PENALTY = 2.0


@dataclass(frozen=True)
class Classical:
    bank: ItemBank
    rule: Rule = "informative"
    exposure_control: bool = True

    @cached_property
    def _grid(self) -> tuple[Floats, Floats, Floats]:
        curves, theta = self.bank.curves, self.bank.mean + self.bank.sd * np.linspace(-5, 5, 51)
        return theta, curves.log_weights(theta), curves.log_chances(theta)

    def outlook(self, items: Integers) -> Outlook:
        a, b, c = (values[items] for values in (self.bank.a, self.bank.b, self.bank.c))
        theta, prior, chances = self._grid

        def look(columns: Integers, right: Floats, weight: Floats) -> tuple[Floats, Floats]:
            answers = chances[right.astype(np.intp), np.take_along_axis(items, columns, axis=1)]
            density = prior + (weight[..., None] * answers).sum(axis=1)
            posterior = np.exp(density - density.max(axis=1, keepdims=True))
            known = logistic(np, a * ((posterior @ theta / posterior.sum(axis=1))[:, None] - b))
            chance = c + (1 - c) * known
            return chance, (a * known) ** 2 * (1 - chance) / np.maximum(chance, 1e-12)

        return look

    def pick(self, merit: Floats, offered: Flags, rng: np.random.Generator) -> Integers:
        if self.rule == "informative":
            sizes = (
                np.ceil(SHORTLIST_SHARE * offered.sum(axis=1)).clip(*SHORTLIST_LIMITS) if self.exposure_control else 1
            )
            ranked = np.sort(np.where(offered, merit, -np.inf), axis=1)
            cut = ranked[np.arange(len(merit)), -np.minimum(sizes, merit.shape[1]).astype(np.intp)]
            offered = offered & (merit >= cut[:, None])
        return best(rng.random(merit.shape), offered)


def fit_bank(histories: Histories) -> ItemBank:
    """A 2PL for every item. One that is too seldom answered gets the median slope and a penalised difficulty."""
    pupils, items = (tuple(map(str, range(count))) for count in (len(histories.lengths), histories.n_items))
    responses = Responses(pupils, items, histories.pupil, histories.item, histories.right.astype(np.int8))
    bank = calibrate(responses, "2pl", prior=True, errors=False).bank
    slope, known = np.nanmedian(bank.a), np.isfinite(bank.b)
    b = np.where(known, bank.b, -fit_easiness(histories, EASINESS_PENALTY) / slope)
    return replace(bank, a=np.where(known, bank.a, slope), b=b, c=np.zeros(len(b)))
