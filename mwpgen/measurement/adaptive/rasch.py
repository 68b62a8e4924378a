"""IRT-Active, the published baseline: a penalised Rasch model that asks the item nearest an even chance."""

from dataclasses import dataclass

import numpy as np

from mwpgen.measurement.adaptive.histories import Flags, Floats, Histories, Integers
from mwpgen.measurement.adaptive.network import logistic
from mwpgen.measurement.adaptive.scoring import replay
from mwpgen.measurement.adaptive.selection import Outlook, best

NEWTON_STEPS = 12
PENALTIES = (0.5, 1, 2, 4, 8)
PULLS = (0.01, 0.1, 0.5, 1, 2, 4, 10)


def fit_easiness(histories: Histories, penalty: float) -> Floats:
    """Each item's logit for the mean pupil, by joint logistic regression with an L2 penalty."""
    ability, offset, mean = np.zeros(len(histories.lengths)), np.zeros(histories.n_items), np.zeros(1)
    blocks = [(mean, np.zeros_like(histories.item), 1e-3), (offset, histories.item, penalty)]
    for _ in range(NEWTON_STEPS):
        for values, index, weight in [*blocks, (ability, histories.pupil, 1.0)]:
            chance = logistic(np, ability[histories.pupil] + offset[histories.item] + mean)
            slope = np.bincount(index, histories.right - chance, len(values)) - weight * values
            values += np.clip(slope / (np.bincount(index, chance * (1 - chance), len(values)) + weight), -1, 1)
        # The likelihood is flat along these shifts, where alternating steps would crawl.
        for values in (ability, offset):
            mean += values.mean()
            values -= values.mean()
    return (offset + mean).astype(np.float32)


@dataclass(frozen=True)
class RaschActive:
    """`pull` is the weight of the penalty that draws a pupil's ability towards the mean."""

    easiness: Floats
    pull: float

    def outlook(self, items: Integers) -> Outlook:
        easiness = self.easiness[items]

        def look(columns: Integers, right: Floats, weight: Floats) -> tuple[Floats, Floats]:
            asked = np.take_along_axis(easiness, columns, axis=1)
            ability = np.zeros((len(items), 1), dtype=np.float32)
            for _ in range(NEWTON_STEPS // 2):
                chance = logistic(np, ability + asked)
                slope = (weight * (right - chance)).sum(1, keepdims=True) - self.pull * ability
                ability += np.clip(slope / ((weight * chance * (1 - chance)).sum(1, keepdims=True) + self.pull), -1, 1)
            return logistic(np, ability + easiness), -np.abs(ability + easiness)

        return look

    def pick(self, merit: Floats, offered: Flags, rng: np.random.Generator) -> Integers:
        return best(merit, offered)


def tune_rasch(training: Histories, validation: Histories, length: int, seed: int) -> RaschActive:
    """The pair of penalties with the best validation accuracy, averaged over tests of up to `length` questions."""
    fits = [fit_easiness(training, penalty) for penalty in PENALTIES]
    return max(
        (RaschActive(easiness, pull) for easiness in fits for pull in PULLS),
        key=lambda selector: replay(selector, validation, range(1, length + 1), 3, seed).hits.mean(),
    )
