"""Finding the classes into which unlike instances fall, and the feature that divides them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from mwpgen.measurement.analysis.candidates import Candidate
from mwpgen.measurement.responses.data import Floats, Indices, Mask

SHUFFLES = 3999
MOST_SHUFFLED = 300
# The information on each side of a division under which its statistic is too far from normal.
LEAST_WEIGHT = 3.0
FIRM, TENTATIVE = 0.05, 0.3
# Each family of candidates gets an equal part of the chance of naming the wrong one.
_FAMILIES = {"distractor": 0, "variable": 1, "topic": 1, "feature": 1, "column": 1, "pattern": 2}


@dataclass(frozen=True, eq=False)
class Effects:
    """Each instance's sum of residuals, and of weights. Their ratio is about its easiness in logits."""

    score: Floats
    weight: Floats

    def centred(self) -> Floats:
        return self.score - self.weight * self.score.sum() / self.weight.sum()

    def total(self) -> float:
        """The chi-square of all differences between the instances."""
        return float((self.centred() ** 2 / self.weight).sum())

    def select(self, keep: Mask | Indices) -> "Effects":
        return Effects(self.score[keep], self.weight[keep])

    def are_alike(self, *classes: Mask | Indices) -> bool:
        """Whether no difference is left within the classes."""
        parts = [self.select(keep) for keep in classes]
        df = sum(len(part.score) - 1 for part in parts)
        return not df or bool(chdtrc(df, sum(part.total() for part in parts)) > 0.01)


@dataclass(frozen=True, eq=False)
class Explanation:
    """`share` of the real differences goes with the candidate. `chance` is how often a candidate would do as well
    if the instances' difficulties were dealt at random. `rivals` divide the instances in just the same way."""

    candidate: Candidate
    share: float
    chance: float
    complete: bool
    rivals: tuple[Candidate, ...]


def division_p_value(effects: Effects, found: Sequence[Candidate]) -> float:
    """Whether any candidate divides the answers, by Bonferroni's bound. This needs no instance to have many answers."""
    inside = _matrix(found, len(effects.score))
    weight = inside @ effects.weight
    usable = np.minimum(weight, effects.weight.sum() - weight) >= LEAST_WEIGHT
    if not usable.any():
        return 1.0
    gaps = np.maximum(np.abs(inside @ effects.centred()) - 0.5, 0)
    return min(1.0, float(usable.sum() * chdtrc(1, (gaps**2 / _variances(inside, effects))[usable].max())))


def explain(effects: Effects, found: Sequence[Candidate], draws: Mapping[str, float]) -> Explanation | None:
    """The candidate that best accounts for the differences, if it beats luck or accounts for most of them.

    When instances differ at all, most features are related to difficulty among the answers. So the evidence for one
    feature is counted in instances. `draws` is each distractor's share of answers, which settles ties.
    """
    if not found:
        return None
    inside, total = _matrix(found, len(effects.score)), effects.total()
    statistics = (inside @ effects.centred()) ** 2 / _variances(inside, effects)
    family = np.array([_FAMILIES[one.kind] for one in found])
    chances = np.minimum(1, _chances(effects, inside, family) * len(set(family)))
    plausible = chances <= (chances.min() if chances.min() <= FIRM else 1)
    best = int(np.argmax(np.where(plausible, statistics, -1)))
    same = [at for at in range(len(found)) if np.abs(inside[at] - inside[best]).std() == 0]
    best = min(same, key=lambda at: (family[at], -draws.get(found[at].name, 0) * (family[at] == 0)))
    share = min(1.0, (statistics[best] - 1) / max(total - len(effects.score) + 1, 1e-9))
    complete = effects.are_alike(found[best].inside, ~found[best].inside)
    if chances[best] > FIRM and share < 0.75:
        return None
    rivals = {found[at].name: found[at] for at in same if found[at].name != found[best].name}
    return Explanation(found[best], float(share), float(chances[best]), complete, tuple(rivals.values()))


def find_classes(effects: Effects) -> list[Indices]:
    """Two or three classes of instances, hardest first. None if the instances merely spread out."""
    classes, total = [np.argsort(effects.score / effects.weight, kind="stable")], effects.total()
    # Cutting a normal spread in two leaves 36% of its variance, and in three 19%.
    for most_left in (0.2, 0.07):
        widest = int(np.argmax([effects.select(part).total() for part in classes]))
        if len(order := classes[widest]) < 2:
            break
        part = effects.select(order)
        below = np.cumsum(part.weight)[:-1]
        cut = 1 + int(np.argmax(np.cumsum(part.centred())[:-1] ** 2 / (below * (part.weight.sum() - below))))
        classes[widest : widest + 1] = order[:cut], order[cut:]
        left = sum(effects.select(part).total() for part in classes)
        if left <= most_left * total or (left <= 1.5 * most_left * total and effects.are_alike(*classes)):
            return [np.sort(part) for part in classes]
    return []


def _matrix(found: Sequence[Candidate], instances: int) -> Floats:
    return np.array([one.inside for one in found], float).reshape(len(found), instances)


def _variances(inside: Floats, effects: Effects) -> Floats:
    weight = inside @ effects.weight
    return np.maximum(weight * (1 - weight / effects.weight.sum()), 1e-12)


def _chances(effects: Effects, inside: Floats, family: Indices) -> Floats:
    """For each candidate, the chance that the best of its family does as well on shuffled instances."""
    deviates = effects.centred() / np.sqrt(effects.weight)
    deviates = (deviates - deviates.mean()) / max(deviates.std(), 1e-12)
    variances = inside.sum(axis=1) * (1 - inside.mean(axis=1))
    statistics = (inside @ deviates) ** 2 / variances
    if len(deviates) > MOST_SHUFFLED:
        return chdtrc(1, statistics) * np.bincount(family)[family]
    shuffled = np.random.default_rng(0).permuted(np.tile(deviates, (SHUFFLES, 1)), axis=1)
    luck = (shuffled @ inside.T) ** 2 / variances
    best = {name: luck[:, family == name].max(axis=1) for name in set(family)}
    as_good = [(best[name] >= value - 1e-9).sum() for name, value in zip(family, statistics, strict=True)]
    return (1 + np.array(as_good)) / (1 + SHUFFLES)
