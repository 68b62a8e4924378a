"""The marginal likelihood of responses, with ability integrated out on a grid.

The functions here speak of *units*: a unit is an item, or several items that are given one curve.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import matmul
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit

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
        wrong = unguessed - np.maximum(logit, 0) - np.log1p(np.exp(-np.abs(logit)))
        if not self.c.any():
            return np.stack([wrong, wrong + logit])
        with np.errstate(divide="ignore"):
            return np.stack([wrong, np.logaddexp(np.log(self.c)[:, None], wrong + logit)])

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


@dataclass(frozen=True, eq=False)
class Block:
    """Some persons' counts of `right` answers and of all answers to each unit. `seen` is None if it is all 1."""

    right: Any
    seen: Any

    def over_seen(self, table: Floats) -> Floats:
        """For each person, the sum of the rows of `table` for the units answered."""
        return table.sum(axis=0) if self.seen is None else self.seen @ table


@dataclass(frozen=True, eq=False)
class Expected:
    """The log-likelihood, and the expected `answers` [units, nodes] and `people` at each node.

    `gains` is [units, 3]: the sum over right answers of the derivatives of logit P.
    """

    loglik: float
    answers: Floats
    people: Floats
    gains: Floats


class Design:
    """Responses as matrices of persons by units, in blocks."""

    def __init__(self, person: Indices, unit: Indices, correct: Any, persons: int, units: int) -> None:
        self.person, self.unit, self.correct, self.persons, self.units = person, unit, correct, persons, units
        self.dense = len(person) >= DENSE_SHARE * persons * units
        right: Any
        seen: Any
        if self.dense:
            cell = person * units + unit
            right, seen = (np.bincount(cell, by, persons * units).reshape(persons, units) for by in (correct, None))
            seen = None if (seen == 1).all() else seen.astype(float)
        else:
            counts = correct.astype(float), np.ones(len(person))
            right, seen = (sparse.csr_array((by, (person, unit)), (persons, units)) for by in counts)
            right.eliminate_zeros()
        # A block's posteriors stay in the cache. Sparse blocks grow with the bank, as each fills a table of its size.
        size = BLOCK if self.dense else max(BLOCK, 4 * units)
        parts = (slice(start, start + size) for start in range(0, persons, size))
        self.blocks = [Block(right[part], None if seen is None else seen[part]) for part in parts]

    def grid(self, curves: Curves, reach: float = 6.0, most: int = 401) -> Floats:
        """Nodes out to `reach` SDs, close enough for the pupil whose ability is known best."""
        information = curves.information(curves.mean + curves.sd * np.linspace(-4, 4, 17))
        peak = max((float(block.over_seen(information).max()) for block in self.blocks), default=0.0)
        step = min(WIDEST_STEP, STEP_PER_SD / np.sqrt(1 + peak * curves.sd**2))
        count = min(most, 1 + 10 * int(np.ceil(reach / step / 5 - 1e-9)))
        return curves.mean + curves.sd * np.linspace(-reach, reach, count)

    def posteriors(self, curves: Curves, theta: Floats) -> Iterator[tuple[Block, Floats, float]]:
        """Each block, with its persons' posteriors over `theta` and its log-likelihood."""
        (wrong, right), prior = curves.log_chances(theta), curves.log_weights(theta)
        # Without guessing the log odds are linear in ability, so two sums for each person stand for a row of nodes.
        odds = [right - wrong] if curves.c.any() else [np.column_stack([curves.a, curves.d]), np.vander(theta, 2).T]
        for block in self.blocks:
            weight = reduce(matmul, odds, block.right)
            weight += block.over_seen(wrong) + prior
            # Scaling by the largest term keeps long tests from underflowing; the floor avoids slow subnormals.
            top = np.take_along_axis(weight, weight.argmax(axis=1)[:, None], axis=1)
            weight -= top
            np.exp(np.maximum(weight, -200, out=weight), out=weight)
            total = weight @ np.ones((len(theta), 1))
            weight *= 1 / total
            yield block, weight, float((top + np.log(total)).sum())

    def posterior(self, curves: Curves, theta: Floats) -> Floats:
        return np.concatenate([weight for _, weight, _ in self.posteriors(curves, theta)])

    def expected(self, curves: Curves, theta: Floats) -> Expected:
        guessing, linear = curves.c.any(), np.column_stack([np.ones_like(theta), theta, 0 * theta])
        loglik, answers, people = 0.0, np.zeros((self.units, len(theta))), np.zeros(len(theta))
        right = np.zeros((self.units, len(theta) if guessing else 3))
        for block, weight, part in self.posteriors(curves, theta):
            here = np.ones(len(weight)) @ weight
            loglik, people = loglik + part, people + here
            answers += here if block.seen is None else block.seen.T @ weight
            right += block.right.T @ (weight if guessing else weight @ linear)
        gains = np.einsum("uq,uqk->uk", right, curves.slopes(theta)[1]) if guessing else right
        return Expected(loglik, answers, people, gains)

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

    def information_blocks(self, curves: Curves, theta: Floats, spread: Floats | None = None) -> tuple[Floats, Floats]:
        """Each unit's gradient [units, 3] and information [units, 3, 3], allowing for uncertain abilities.

        Given the prior variance of each intercept, the information is averaged over its posterior. Taken at the mode,
        it would make a spread among units of n answers each look too small by about 1 / n.
        """
        chance, slopes = curves.slopes(theta)
        tables = np.concatenate([chance[..., None], (chance * (1 - chance))[..., None] * slopes], axis=-1)
        unseen = self.expect_unseen(self.posterior(curves, theta), chance, tables)
        predicted, change = np.clip(unseen[:, 0], 1e-9, 1 - 1e-9), unseen[:, 1:].T
        weighted = change / (predicted * (1 - predicted))
        gradient = [np.bincount(self.unit, row * (self.correct - predicted), self.units) for row in weighted]
        if spread is not None:
            own = weighted[0] * change[0]
            weighted = weighted / (1 + own / (1 / spread + np.bincount(self.unit, own, self.units))[self.unit])
        blocks = [[np.bincount(self.unit, row * other, self.units) for other in change] for row in weighted]
        return np.transpose(gradient), np.transpose(blocks, (2, 0, 1))

    @cached_property
    def _by_column(self) -> list[Indices]:
        return members(self.correct.astype(np.intp) * self.units + self.unit, 2 * self.units)


def moments(posterior: Floats, theta: Floats) -> tuple[Floats, Floats]:
    """The mean and the SD of each row's distribution over `theta`."""
    mean = posterior @ theta
    return mean, np.sqrt(np.maximum(posterior @ theta**2 - mean**2, 0))
