"""Classical statistics, and the effective yield."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mwpgen.errors import InputError
from mwpgen.measurement.responses.data import Floats, Responses, ratio


@dataclass(frozen=True)
class Limits:
    """What makes an instance usable. `min_a` is in the logistic metric."""

    min_a: float = 0.5
    min_b: float = -3.0
    max_b: float = 3.0
    max_c: float = 0.35

    def __post_init__(self) -> None:
        if not (self.min_b < self.max_b and self.max_c >= 0 and math.isfinite(self.min_a)):
            raise InputError("The limits need a number for a, a lower b under the upper, and a c of 0 or more.")

    def faults(self, a: float, b: float, c: float) -> list[str]:
        broken = {
            "low a": a < self.min_a,
            "too easy": b < self.min_b,
            "too hard": b > self.max_b,
            "high c": c > self.max_c,
        }
        return [name for name, is_broken in broken.items() if is_broken]


def rest_correlations(responses: Responses) -> Floats:
    """Each item's point-biserial correlation with the proportion of a pupil's other answers that are right."""
    others = responses.per_person()[responses.person] - 1
    kept = responses.select(others > 0)
    score = kept.correct.astype(float)
    rest = (responses.per_person(responses.correct)[kept.person] - score) / others[others > 0]
    total = kept.per_item()
    score, rest = (values - ratio(kept.per_item(values), total)[kept.item] for values in (score, rest))
    spread = np.sqrt(kept.per_item(score**2) * kept.per_item(rest**2))
    return ratio(kept.per_item(score * rest), np.where((total > 2) & (spread > 1e-9), spread, 0))


def cronbach_alpha(responses: Responses) -> float:
    """NaN unless all pupils answered the same items."""
    answers, total = responses.per_person(), responses.per_item()
    scores, size = responses.per_person(responses.correct)[answers > 0], np.count_nonzero(total)
    if size < 2 or (answers[answers > 0] != size).any() or not scores.var():
        return math.nan
    p = responses.per_item(responses.correct)[total > 0] / len(scores)
    return float(size / (size - 1) * (1 - (p * (1 - p)).sum() / scores.var()))


def correlation(first: ArrayLike, second: ArrayLike) -> float:
    """NaN where either does not vary."""
    x, y = (values - values.mean() for values in (np.asarray(first, float), np.asarray(second, float)))
    spread = math.sqrt((x @ x) * (y @ y))
    return float(x @ y / spread) if spread > 1e-9 else math.nan
