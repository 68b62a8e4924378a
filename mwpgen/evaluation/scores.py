"""A score with its bootstrap interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 1000
SEED = 12345


@dataclass(frozen=True)
class Score:
    """A value from 0 to 1, and its 95% interval."""

    value: float
    low: float
    high: float


def bootstrap(statistics: Sequence[Sequence[float]], score: Callable[[np.ndarray], Sequence[float]]) -> Score:
    """Resample the stories. Each has a row of `statistics`; `score` maps each row of sums to a value."""
    table = np.array(statistics, dtype=float)
    random = np.random.default_rng(SEED)
    samples = [table[random.integers(len(table), size=len(table))].sum(0) for _ in range(RESAMPLES)]
    value, *resampled = score(np.array([table.sum(0), *samples]))
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Score(float(value), float(low), float(high))


def ratio(pairs: Sequence[tuple[float, float]]) -> Score:
    return bootstrap(pairs, lambda sums: list(sums[:, 0] / np.maximum(sums[:, 1], 1)))


def mean(values: Sequence[float]) -> Score:
    return ratio([(value, 1) for value in values])
