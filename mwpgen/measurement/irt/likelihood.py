"""The marginal likelihood of responses, with ability integrated out on a grid.

The functions here speak of *units*: a unit is an item, or several items that are given one curve.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit, log_expit

from mwpgen.measurement.responses.data import Floats, Indices, members

BLOCK = 1024
DENSE_SHARE = 0.2
WIDEST_STEP = 0.2
# The trapezoid rule errs by about 2 exp(-2 pi^2 / r^2) on a normal curve whose SD is 1/r steps: 1e-4 at this ratio.
STEP_PER_SD = 1.4


@dataclass(frozen=True, eq=False)
class Curves:
    """P = c + (1 - c) logistic(a theta + d) for each unit, and the normal distribution of ability."""

    a: Floats
    d: Floats
    c: Floats
    mean: float = 0.0
    sd: float = 1.0

    def log_chances(self, theta: Floats) -> Floats:
        """Log chances of a wrong answer, then of a right one: [2, units, nodes]."""
        logit = np.outer(self.a, theta) + self.d[:, None]
        unguessed = np.log1p(-self.c)[:, None]
        with np.errstate(divide="ignore"):
            right = np.logaddexp(np.log(self.c)[:, None], unguessed + log_expit(logit))
        return np.stack([unguessed + log_expit(-logit), right])

    def slopes(self, theta: Floats) -> tuple[Floats, Floats]:
        """P as [units, nodes], and the derivatives of logit P by d, a and logit c as [units, nodes, 3]."""
        known = expit(np.clip(np.outer(self.a, theta) + self.d[:, None], -30, 30))
        chance = self.c[:, None] + (1 - self.c[:, None]) * known
        share = known / chance
        return chance, np.stack([share, share * theta, self.c[:, None] / chance], axis=-1)

    def information(self, theta: Floats) -> Floats:
        chance, slopes = self.slopes(theta)
        return chance * (1 - chance) * (self.a[:, None] * slopes[..., 0]) ** 2

    def log_weights(self, theta: Floats) -> Floats:
        density = -0.5 * ((theta - self.mean) / self.sd) ** 2
        return density - np.logaddexp.reduce(density)


class Design:
    """Responses as counts in a matrix with a row for each person, and two columns for each unit: wrong and right."""

    def __init__(self, person: Indices, unit: Indices, correct: Any, persons: int, units: int) -> None:
        self.person, self.unit, self.correct, self.persons, self.units = person, unit, correct, persons, units
        self.column = correct.astype(np.intp) * units + unit
        self.dense = len(person) >= DENSE_SHARE * persons * units
        self.matrix: Any
        if self.dense:
            cells = np.bincount(person * 2 * units + self.column, minlength=persons * 2 * units)
            self.matrix = cells.reshape(persons, 2 * units).astype(float)
        else:
            self.matrix = sparse.csr_array((np.ones(len(person)), (person, self.column)), (persons, 2 * units))
        # A block's posteriors stay in the cache. Sparse blocks grow with the bank, as each fills a table of its size.
        size = BLOCK if self.dense else max(BLOCK, 4 * units)
        self.blocks = [self.matrix[start : start + size] for start in range(0, persons, size)]

    def grid(self, curves: Curves, reach: float = 6.0, most: int = 401) -> Floats:
        """Nodes out to `reach` SDs, close enough for the pupil whose ability is known best."""
        coarse = curves.mean + curves.sd * np.linspace(-4, 4, 17)
        information = np.tile(curves.information(coarse), (2, 1))
        peak = max((float((block @ information).max()) for block in self.blocks), default=0.0)
        step = min(WIDEST_STEP, STEP_PER_SD / np.sqrt(1 + peak * curves.sd**2))
        count = min(most, 1 + 10 * int(np.ceil(reach / step / 5 - 1e-9)))
        return curves.mean + curves.sd * np.linspace(-reach, reach, count)

    def posteriors(self, curves: Curves, theta: Floats) -> Iterator[tuple[Any, Floats, float]]:
        """Each block of the matrix, with its persons' posteriors over `theta` and its log-likelihood."""
        table, prior = curves.log_chances(theta).reshape(-1, len(theta)), curves.log_weights(theta)
        for block in self.blocks:
            weight = block @ table
            weight += prior
            # Scaling by the largest term keeps long tests from underflowing; the floor avoids slow subnormals.
            top = weight.max(axis=1, keepdims=True)
            weight -= top
            np.exp(np.maximum(weight, -200, out=weight), out=weight)
            total = weight.sum(axis=1, keepdims=True)
            weight /= total
            yield block, weight, float((top + np.log(total)).sum())

    def posterior(self, curves: Curves, theta: Floats) -> Floats:
        return np.concatenate([weight for _, weight, _ in self.posteriors(curves, theta)])

    def expected_counts(self, curves: Curves, theta: Floats) -> tuple[float, Floats, Floats]:
        """The log-likelihood, and the expected answers [2, units, nodes] and persons [nodes] at each node."""
        loglik, counts, people = 0.0, np.zeros((2 * self.units, len(theta))), np.zeros(len(theta))
        for block, weight, part in self.posteriors(curves, theta):
            loglik += part
            counts += block.T @ weight
            people += weight.sum(axis=0)
        return loglik, counts.reshape(2, self.units, -1), people

    def expect(self, posterior: Floats, tables: Floats) -> Floats:
        """For each response, its person's posterior mean of `tables[correct, unit]`: [responses, k]."""
        flat = tables.reshape(2 * self.units, *tables.shape[2:])
        means = np.empty((len(self.person), tables.shape[-1]))
        for table, rows in zip(flat, self._by_column, strict=True):
            if len(rows):
                means[rows] = posterior[self.person[rows]] @ table
        return means

    def expect_unseen(self, posterior: Floats, chance: Floats, tables: Floats) -> Floats:
        """For each response, the mean of `tables[unit]` given only its person's other responses."""
        undo = 1 / np.stack([1 - chance, chance])[..., None]
        sums = self.expect(posterior, np.concatenate([undo, undo * tables], axis=-1))
        return sums[:, 1:] / sums[:, :1]

    def information_blocks(self, curves: Curves, theta: Floats) -> tuple[Floats, Floats]:
        """Each unit's gradient [units, 3] and information [units, 3, 3], allowing for uncertain abilities."""
        chance, slopes = curves.slopes(theta)
        tables = np.concatenate([chance[..., None], (chance * (1 - chance))[..., None] * slopes], axis=-1)
        unseen = self.expect_unseen(self.posterior(curves, theta), chance, tables)
        predicted, change = np.clip(unseen[:, 0], 1e-9, 1 - 1e-9), unseen[:, 1:].T
        weighted = change / (predicted * (1 - predicted))
        gradient = [np.bincount(self.unit, row * (self.correct - predicted), self.units) for row in weighted]
        blocks = [[np.bincount(self.unit, row * other, self.units) for other in change] for row in weighted]
        return np.transpose(gradient), np.transpose(blocks, (2, 0, 1))

    @cached_property
    def _by_column(self) -> list[Indices]:
        return members(self.column, 2 * self.units)


def moments(posterior: Floats, theta: Floats) -> tuple[Floats, Floats]:
    """The mean and the SD of each row's distribution over `theta`."""
    mean = posterior @ theta
    return mean, np.sqrt(np.maximum(posterior @ theta**2 - mean**2, 0))
