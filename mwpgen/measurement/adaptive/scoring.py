"""Scoring a selector on held-out pupils: accuracy and AUC with intervals, exposure and overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mwpgen.measurement.adaptive.histories import Floats, Histories, Integers
from mwpgen.measurement.adaptive.selection import Selector, stages

CELLS = 40_000


@dataclass(frozen=True)
class Estimate:
    """A figure, with each pupil's share of its error. A pupil's answers are not independent, so pupils are the unit."""

    value: float
    shares: Floats

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return 1.96 * float(np.linalg.norm(self.shares))

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The paired difference from a figure for the same pupils."""
        return Estimate(self.value - other.value, self.shares - other.shares)


@dataclass(frozen=True)
class Score:
    """A selector's results after some number of questions.

    `overlap` is the mean share of questions that two pupils have in common, `top_exposure` the share of pupils who
    saw the most used item, and `chi_square` the departure of exposure from that of random choice.
    """

    accuracy: Estimate
    auc: Estimate
    overlap: float
    top_exposure: float
    chi_square: float

    def as_dict(self, baseline: "Score | None" = None) -> dict[str, Any]:
        """Plain numbers, with None for one that is undefined. `gain` is the accuracy over `baseline`."""
        figures = {"accuracy": self.accuracy, "auc": self.auc}
        figures |= {"gain": self.accuracy - baseline.accuracy} if baseline else {}
        row: dict[str, float] = {}
        for name, figure in figures.items():
            row |= {name: figure.value, f"{name}_margin": figure.margin}
        row |= {"overlap": self.overlap, "top_exposure": self.top_exposure, "chi_square": self.chi_square}
        return {name: None if np.isnan(value) else round(value, 5) for name, value in row.items()}


@dataclass(frozen=True)
class Replay:
    """Predictions of held answers (`chance`, a row a length) and each item's `uses`, by length and draw."""

    pupil: Integers
    right: Floats
    chance: Floats
    uses: Floats

    @property
    def loss(self) -> float:
        return float(-np.log(np.where(self.right > 0, self.chance, 1 - self.chance) + 1e-7).mean())

    @property
    def hits(self) -> Floats:
        return ((self.chance > 0.5) == (self.right > 0)).astype(np.float32)


def replay(selector: Selector, histories: Histories, lengths: Sequence[int], draws: int, seed: int) -> Replay:
    """Test every pupil `draws` times. One seed holds back the same answers, whatever the selector."""
    splitting, picking = np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])
    pupil, right, chance = [], [], []
    uses = np.zeros((len(lengths), draws, histories.n_items))
    for draw in range(draws):
        for batch in histories.batches(splitting, CELLS):
            passed = list(stages(selector, batch, max(lengths), picking))
            pupil.append(np.repeat(batch.pupils, batch.held.sum(axis=1)))
            right.append(batch.right[batch.held])
            chance.append([passed[length].chance[batch.held] for length in lengths])
            for row, stage in zip(uses[:, draw], (passed[length] for length in lengths), strict=True):
                np.add.at(row, np.take_along_axis(batch.items, stage.asked, axis=1), stage.weight)
    return Replay(np.concatenate(pupil), np.concatenate(right), np.concatenate(chance, axis=1), uses)


def accuracy(pupil: Integers, hits: Floats) -> Estimate:
    value = float(hits.mean(dtype=np.float64))
    return Estimate(value, np.bincount(pupil, hits - value) / len(hits))


def auc(pupil: Integers, right: Floats, chance: Floats) -> Estimate:
    """DeLong's placement values, summed by pupil."""
    shares, value = np.zeros(pupil.max() + 1), np.nan
    if right.min() == right.max():
        return Estimate(value, shares + np.nan)
    for sign, own in ((1, right > 0), (-1, right == 0)):
        order = np.argsort(sign * chance[own])
        mine, others = sign * chance[own][order], np.sort(sign * chance[~own])
        beaten = (np.searchsorted(others, mine) + np.searchsorted(others, mine, "right")) / (2 * len(others))
        value = float(beaten.mean())
        shares += np.bincount(pupil[own][order], beaten - value, len(shares)) / len(mine)
    return Estimate(value, shares)


def overlap(uses: Floats, pupils: int) -> float:
    """The mean number of items that two pupils share, over the mean length of a test."""
    return float(uses @ (uses - 1) / (uses.sum() * (pupils - 1)))


def exposure(uses: Floats, histories: Histories) -> tuple[float, float, float]:
    """Overlap, top exposure and chi-square, from the times that each item was asked."""
    lengths = histories.lengths
    pupils, each = len(lengths), uses.sum() / len(lengths)
    had = np.bincount(histories.item, minlength=histories.n_items)
    by_chance = np.bincount(histories.item, each / lengths[histories.pupil], histories.n_items)
    chi_square = ((uses - by_chance)[had > 0] ** 2 / (by_chance * had)[had > 0]).mean()
    return overlap(uses, pupils), float(uses.max() / pupils), float(chi_square)


def score(selector: Selector, histories: Histories, lengths: Sequence[int], draws: int, seed: int) -> dict[int, Score]:
    played = replay(selector, histories, lengths, draws, seed)
    return {
        length: Score(
            accuracy(played.pupil, hits),
            auc(played.pupil, played.right, chance),
            *map(float, np.mean([exposure(once, histories) for once in uses], axis=0)),
        )
        for length, hits, chance, uses in zip(lengths, played.hits, played.chance, played.uses, strict=True)
    }


def pooled(scores: Sequence[Score]) -> Score:
    """The mean over folds, whose pupils are disjoint."""

    def mean(estimates: list[Estimate]) -> Estimate:
        shares = np.concatenate([estimate.shares for estimate in estimates]) / len(estimates)
        return Estimate(float(np.mean([estimate.value for estimate in estimates])), shares)

    rest = np.mean([(one.overlap, one.top_exposure, one.chi_square) for one in scores], axis=0)
    return Score(mean([one.accuracy for one in scores]), mean([one.auc for one in scores]), *map(float, rest))
