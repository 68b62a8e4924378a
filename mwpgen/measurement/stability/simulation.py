"""Scores drawn from the model, for planning a study and for checking the sampler."""

import numpy as np

from mwpgen.measurement.stability.layout import Scores
from mwpgen.measurement.stability.parameters import Components

_SLOPE = np.array([1, 0.898, 0.525])
_SPECIFIC = np.sqrt([0, 0.530, 1.714])

# Jendryczko, Nussbeck and Jahn's cross-classified estimates. The means and var(I) are our own choices.
PUBLISHED = Components(
    mean=np.array([10.0, 8.0, 6.0]),
    covariance=6.811 * np.outer(_SLOPE, _SLOPE) + np.outer(_SPECIFIC, _SPECIFIC) * np.where(np.eye(3), 1, 0.814),
    var_instance=np.array([0.3, 0.2, 0.1]),
    var_family=np.zeros(3),
    var_error=np.array([8.036, 6.508, 5.133]),
)


def simulate_scores(
    truth: Components = PUBLISHED, *, people: int = 208, instances: int = 3, shared: bool = True, seed: int = 0
) -> Scores:
    """Everyone answers `instances` at each level, of one family: the same ones if `shared`, or else their own."""
    random, levels = np.random.default_rng(seed), len(truth.mean)
    true = random.multivariate_normal(truth.mean, truth.covariance, people, method="cholesky")
    effect = random.normal(0, np.sqrt(truth.var_instance), (1 if shared else people, instances, levels))
    score = true[:, None] + effect + random.normal(0, np.sqrt(truth.var_error), (people, instances, levels))
    person, instance, level = (index.ravel() + 1 for index in np.indices(score.shape))
    label = instance if shared else (person - 1) * instances + instance
    return Scores(list(map(str, person)), score.ravel().tolist(), list(map(str, level)), list(map(str, label)))
