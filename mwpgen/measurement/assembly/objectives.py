"""An objective of a test, and what its items are worth (Pinsky 1970)."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mwpgen.errors import InputError

STANDARD_RELIABILITY = 0.8
MOST_MINUTES = 600
MOST_CHOICES = 6


@dataclass(frozen=True)
class Objective:
    """`minutes` is the time for one item, and `value` how much it matters to know the class's mastery.

    What is known beforehand is worth `prior_right` right answers out of `prior_total`. `choices` is the number of
    options, or 0 for free response. `families` are the family files that serve the objective.
    """

    name: str
    minutes: float
    value: float = 1.0
    prior_right: float = 1.0
    prior_total: float = 2.0
    choices: int = 0
    reliability: float = STANDARD_RELIABILITY
    families: tuple[Path, ...] = ()

    def __post_init__(self) -> None:
        rules = {
            "An objective needs a name of 1 to 200 characters": 0 < len(self.name.strip()) <= 200,
            f"minutes must be from 0.05 to {MOST_MINUTES}": 0.05 <= self.minutes <= MOST_MINUTES,
            "value must be from 0 to 1,000,000": 0 <= self.value <= 1e6,
            "prior_total must be above 0 and at most 10,000,000": 0 < self.prior_total <= 1e7,
            "prior_right must be above 0 and below prior_total, as a certain prior could never change": (
                0 < self.prior_right < self.prior_total
            ),
            f"choices must be 0 for free response, or from 2 to {MOST_CHOICES}": (
                isinstance(self.choices, int) and self.choices in (0, *range(2, MOST_CHOICES + 1))
            ),
            "reliability must be above 0 and below 1": 0 < self.reliability < 1,
        }
        for rule, holds in rules.items():
            if not holds:
                raise InputError(f"{self.name[:40]}: {rule}." if self.name.strip() else f"{rule}.")

    @property
    def seconds(self) -> int:
        """Rounded up, so that a form never runs over."""
        return math.ceil(round(self.minutes * 60, 6))

    @property
    def mean(self) -> float:
        return self.prior_right / self.prior_total

    def for_format(self) -> float:
        """How many free-response items one of its items equals."""
        return 1 / (1 + 1 / ((self.choices - 1) * self.mean)) if self.choices else 1

    def for_reliability(self, standard: float) -> float:
        """How many items of the `standard` reliability one of its items equals."""
        return self.reliability * (1 - standard) / (standard * (1 - self.reliability))

    def worth(self, items: ArrayLike, standard: float = STANDARD_RELIABILITY) -> NDArray[np.float64]:
        """The value of the prior variance that so many items are expected to remove."""
        variance = self.mean * (1 - self.mean) / (self.prior_total + 1)
        evidence = self.for_format() * self.for_reliability(standard) * np.asarray(items, float)
        return self.value * variance * evidence / (evidence + self.prior_total)

    def corrected(self, score: float) -> float:
        """The share who knew the answer, if the rest guessed. Bad luck can put it below 0."""
        guess = 1 / self.choices if self.choices else 0
        return (score - guess) / (1 - guess)
