"""Score tests of whether some answers to one unit are right more often than its curve expects.

The variance of a score is the observed information, so it allows for uncertain abilities, for several answers from
one pupil, and for each group's mean ability having been estimated.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import chdtrc

from mwpgen.measurement.analysis.baseline import Pupils
from mwpgen.measurement.irt.likelihood import moments
from mwpgen.measurement.responses.data import Floats, Indices


@dataclass(frozen=True, eq=False)
class Residuals:
    """For each answer, its `residual`, its `weight` (its variance if ability were known) and its pupil.

    For each pupil, `doubt` is the posterior variance of the chance. `link`, `lean` and `hold` are the cross
    information with the group's mean ability, the score for that mean, and the information about it.
    """

    residual: Floats
    weight: Floats
    pupil: Indices
    group: Indices
    doubt: Floats
    link: Floats
    lean: Floats
    hold: Floats

    def score(self, columns: Any) -> tuple[Floats, Floats]:
        """The score for adding each column (answers by k, sparse) to logit P, and its covariance."""
        by_pupil = indicators(self.pupil, len(self.group)).T @ columns
        score = columns.T @ self.residual
        covariance = columns.T @ columns.multiply(self.weight[:, None])
        covariance = (covariance - by_pupil.T @ by_pupil.multiply(self.doubt[:, None])).toarray()
        if self.group.any():
            hold = np.maximum(np.bincount(self.group, self.hold), 1e-6)
            link = (by_pupil.T @ indicators(self.group, len(hold), self.link)).toarray()
            score, covariance = (
                score - link @ (np.bincount(self.group, self.lean) / hold),
                covariance - link / hold @ link.T,
            )
        return score, covariance


@dataclass(frozen=True)
class Contrast:
    """A chi-square statistic. `information` is what a variance of 1 among the effects would add to it."""

    statistic: float = 0.0
    df: int = 0
    information: float = 0.0

    def p_value(self, excess: float = 0.0) -> float:
        """`excess` is variance that the statistic has beyond a chi-square's, as small counts give it."""
        stretch = 1 + max(excess, 0) / (2 * self.df) if self.df else 1
        return float(chdtrc(self.df / stretch, self.statistic / stretch)) if self.df else 1.0


def residuals(pupils: Pupils, pupil: Indices, correct: Any, chance: Floats) -> Residuals:
    """Of answers with this curve. `pupil` indexes `pupils`."""
    expected, spread = moments(pupils.posterior, chance)
    ability, error = moments(pupils.posterior, pupils.theta)
    variance = pupils.sd[pupils.group] ** 2
    return Residuals(
        residual=correct - expected[pupil],
        weight=(pupils.posterior @ (chance * (1 - chance)))[pupil],
        pupil=pupil,
        group=pupils.group,
        doubt=spread**2,
        link=(pupils.posterior @ (chance * pupils.theta) - expected * ability) / variance,
        lean=(ability - pupils.mean[pupils.group]) / variance,
        hold=(1 - error**2 / variance) / variance,
    )


def adjusted(found: Residuals, columns: Any, nuisance: Any) -> tuple[Floats, Floats]:
    """The score and covariance of `columns`, once the effects of the `nuisance` columns are allowed for."""
    score, covariance = found.score(sparse.hstack([columns, nuisance], format="csr"))
    size = columns.shape[1]
    regression = covariance[:size, size:] @ np.linalg.pinv(covariance[size:, size:], 1e-8, hermitian=True)
    return score[:size] - regression @ score[size:], covariance[:size, :size] - regression @ covariance[size:, :size]


def contrast(score: Floats, covariance: Floats) -> Contrast:
    values, vectors = np.linalg.eigh(covariance)
    # A direction with next to no information is one that the nuisance effects have taken up.
    kept = values > max(0.05, 1e-4 * values.max(initial=0))
    return Contrast(
        float(((score @ vectors[:, kept]) ** 2 / values[kept]).sum()), int(kept.sum()), float(values[kept].sum())
    )


def indicators(codes: Indices, count: int, values: Floats | None = None) -> Any:
    """A sparse matrix with a row for each code, and a 1 or its value in the code's column."""
    entries = np.ones(len(codes)) if values is None else values
    return sparse.csr_array((entries, codes, np.arange(len(codes) + 1)), (len(codes), count))


def discoveries(p_values: Floats) -> Floats:
    """The p-values adjusted for testing many at once (Benjamini and Hochberg, 1995)."""
    order = np.argsort(p_values)[::-1]
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(p_values[order] * len(order) / np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
