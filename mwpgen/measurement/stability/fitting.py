"""Fitting the noise-stability model, for as long as the chains need."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields
from itertools import islice
from typing import Any

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.stability.checks import Checker, FitCheck
from mwpgen.measurement.stability.convergence import effective_size, r_hat
from mwpgen.measurement.stability.layout import Floats, Layout, Scores, lay_out
from mwpgen.measurement.stability.parameters import Components, Key, parameters
from mwpgen.measurement.stability.sampler import sweeps
from mwpgen.measurement.stability.sums import CHAINS

WARM_UP = 200
ROUND = 500
MAX_DRAWS = 5000
CHECKED_SWEEPS = 125
CREDIBILITY = 0.95
# Sampling goes on until the first pair is met, or it is cut off. The second pair is the least that is reported as done.
WANTED_R_HAT, WANTED_SIZE = 1.02, 400
MAX_R_HAT, MIN_SIZE = 1.1, 100


@dataclass(frozen=True)
class Estimate:
    """The posterior median, with its equal-tailed 95% credible interval."""

    name: str
    level: str
    median: float
    low: float
    high: float
    r_hat: float
    effective_draws: int


@dataclass(frozen=True)
class StabilityFit:
    """`design` is cross-classified, two-level, nested, or mixed if levels differ. `draws` are chains by sweeps."""

    design: str
    levels: tuple[str, ...]
    people: int
    scores: int
    estimates: tuple[Estimate, ...]
    checks: tuple[FitCheck, ...]
    draws: dict[Key, Floats] = field(repr=False, compare=False)

    @property
    def converged(self) -> bool:
        return _has_settled(self.estimates, MAX_R_HAT, MIN_SIZE)

    @property
    def sweeps(self) -> int:
        return int(next(iter(self.draws.values())).shape[1])

    def estimate(self, name: str, level: str | None = None) -> Estimate:
        """A parameter such as "L2Con", at a level (by default the reference). `KeyError` if the design lacks it."""
        return {(each.name, each.level): each for each in self.estimates}[name, level or self.levels[0]]

    def as_dict(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in ("design", "levels", "people", "scores", "converged", "sweeps")},
            "chains": CHAINS,
            "estimates": [asdict(estimate) for estimate in self.estimates],
            "checks": [{**asdict(check), "passed": check.passed} for check in self.checks],
        }


def fit_stability(
    scores: Scores,
    *,
    reference: str | None = None,
    seed: int = 0,
    max_draws: int = MAX_DRAWS,
    on_progress: Callable[[int], None] | None = None,
) -> StabilityFit:
    """Fit the model that the scores' design allows. Raises `InputError` if they are too few or of the wrong kind.

    The reference level is the lowest if the levels are numbers, and otherwise the first to appear.
    `on_progress` is told the draws so far, each time that they are not yet enough.
    """
    if seed < 0 or not 10 <= max_draws <= 100_000:
        raise InputError("The seed cannot be negative, and the draws must be from 10 to 100,000.")
    layout, random = lay_out(scores, reference), np.random.default_rng(seed)
    chain, checker = islice(sweeps(layout, random), WARM_UP, None), Checker(layout, random)
    kept: list[list[Floats]] = []
    while True:
        for state in islice(chain, min(max(ROUND, len(kept) // 2), max_draws - len(kept))):
            if len(kept) < ROUND and len(kept) % (ROUND // CHECKED_SWEEPS) == 0:
                checker.add(state)
            kept.append([getattr(state, part.name) for part in fields(Components)])
        draws = parameters(_in_score_units(kept, layout), layout.levels)
        estimates = tuple(_summary(key, values) for key, values in draws.items())
        if len(kept) >= max_draws or _has_settled(estimates, WANTED_R_HAT, WANTED_SIZE):
            break
        if on_progress:
            on_progress(len(kept))
    checks = checker.results()
    return StabilityFit(layout.design, layout.levels, layout.people, len(layout.score), estimates, checks, draws)


def interval(draws: Floats, credibility: float = CREDIBILITY) -> tuple[float, float, float]:
    """The median, and the two ends."""
    median, low, high = np.quantile(draws, [0.5, (1 - credibility) / 2, (1 + credibility) / 2])
    return float(median), float(low), float(high)


def _in_score_units(kept: list[list[Floats]], layout: Layout) -> Components:
    mean, covariance, *variances = (np.stack(part, axis=1) for part in zip(*kept, strict=True))
    scale = layout.scale
    return Components(
        layout.centre + scale * mean, covariance * np.outer(scale, scale), *(part * scale**2 for part in variances)
    )


def _summary(key: Key, draws: Floats) -> Estimate:
    return Estimate(*key, *interval(draws), r_hat(draws), round(effective_size(draws)))


def _has_settled(estimates: tuple[Estimate, ...], most: float, size: int) -> bool:
    return all(estimate.r_hat < most and estimate.effective_draws >= size for estimate in estimates)
