"""Features that change difficulty in the same way in many item models, though each has too few instances to show it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from mwpgen.measurement.analysis.isomorphs import Comparison

FEWEST_MODELS = 5
LEAST_LOGITS = 0.2


@dataclass(frozen=True)
class Trend:
    """Over this many `models`, instances are `logits` harder where `harder` holds than where `easier` does."""

    name: str
    harder: str
    easier: str
    logits: float
    se: float
    models: int
    p_value: float


def find_trends(comparisons: Iterable[Comparison], alpha: float) -> list[Trend]:
    """A weighted t test across models, with Bonferroni's correction. Only a feature's clearest division is kept."""
    gaps: dict[tuple[str, str, str], list[tuple[float, float]]] = {}
    for found in comparisons:
        centred, weights = found.effects.centred(), found.effects.weight
        for one in found.candidates:
            inside = weights[one.inside].sum()
            weight = inside * (1 - inside / weights.sum())
            gap = centred[one.inside].sum() / weight * (1 if one.sides[0] < one.sides[1] else -1)
            gaps.setdefault((one.name, min(one.sides), max(one.sides)), []).append((gap, weight))
    tested = {key: np.array(pairs).T for key, pairs in gaps.items() if len(pairs) >= FEWEST_MODELS}
    trends = []
    for (name, first, second), (gap, weight) in tested.items():
        mean = np.average(gap, weights=weight)
        se = np.sqrt(max(1, weight @ (gap - mean) ** 2 / (len(gap) - 1)) / weight.sum())
        p_value = 2 * stdtr(len(gap) - 1, -abs(mean) / se) * len(tested)
        if p_value <= alpha and abs(mean) >= LEAST_LOGITS:
            harder, easier = (second, first) if mean > 0 else (first, second)
            trends.append(Trend(name, harder, easier, float(abs(mean)), float(se), len(gap), float(p_value)))
    clearest = {trend.name: trend for trend in sorted(trends, key=lambda trend: -trend.p_value)}
    return sorted(clearest.values(), key=lambda trend: trend.p_value)
