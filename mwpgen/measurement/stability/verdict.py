"""Is a generator noise-stable? L2Con must be near 1, and the two designs must agree."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.stability.fitting import CREDIBILITY, StabilityFit, interval
from mwpgen.measurement.stability.layout import Floats
from mwpgen.measurement.stability.parameters import Key

NEAR_ONE = 0.9
PAIRS = 100_000


@dataclass(frozen=True)
class Difference:
    """Cross-classified minus two-level. The intervals of one comparison hold together with 95% probability."""

    name: str
    level: str
    median: float
    low: float
    high: float

    @property
    def differs(self) -> bool:
        return not self.low <= 0 <= self.high


@dataclass(frozen=True)
class Verdict:
    """`verdict` is stable, unstable or undecided. `chances` has each level's chance that L2Con passes `threshold`."""

    verdict: str
    reason: str
    threshold: float
    chances: dict[str, float]
    differences: tuple[Difference, ...]

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "differences": [{**asdict(each), "differs": each.differs} for each in self.differences]}


def compare_designs(one: StabilityFit, other: StabilityFit) -> tuple[Difference, ...]:
    """How the shared parameters differ between fits of the two designs, given in either order, to different people."""
    crossed, own = sorted((one, other), key=lambda fit: fit.design)
    _require_comparable(crossed, own)
    first, second = _comparable(crossed), _comparable(own)
    keys = [key for key in first if key in second]
    random = np.random.default_rng(0)
    credibility = 1 - (1 - CREDIBILITY) / len(keys)
    gaps = (random.choice(first[key].ravel(), PAIRS) - random.choice(second[key].ravel(), PAIRS) for key in keys)
    return tuple(Difference(*key, *interval(gap, credibility)) for key, gap in zip(keys, gaps, strict=True))


def _require_comparable(one: StabilityFit, other: StabilityFit) -> None:
    if {one.design, other.design} != {"cross-classified", "two-level"}:
        raise InputError(
            f"The designs are {one.design} and {other.design}. A comparison needs one in which people share instances "
            "(cross-classified) and one in which everyone has their own (two-level)."
        )
    if set(one.levels) != set(other.levels) or one.levels[0] != other.levels[0]:
        raise InputError(
            f"The two designs need the same levels and the same reference: {', '.join(one.levels)} "
            f"against {', '.join(other.levels)}."
        )


def judge_stability(fit: StabilityFit, other: StabilityFit | None = None, *, threshold: float = NEAR_ONE) -> Verdict:
    """The verdict on one fit, or on a fit of each design."""
    if not 0 < threshold < 1:
        raise InputError(f"The threshold for L2Con must be between 0 and 1, not {threshold}.")
    fits = [fit] if other is None else [fit, other]
    differences = () if other is None else compare_designs(fit, other)
    found = [(level, draws) for each in fits for (name, level), draws in each.draws.items() if name == "L2Con"]
    chances = {level: float((draws > threshold).mean()) for level, draws in found}
    if all(each.converged for each in fits):
        verdict, reason = _decide(chances, len(fit.levels), differences, threshold)
        if failed := dict.fromkeys(check.name for each in fits for check in each.checks if not check.passed):
            reason += f" Take this as approximate, since the model misfits on: {', '.join(failed)}."
    else:
        verdict, reason = "undecided", "The chains did not converge, so the estimates cannot be trusted."
    return Verdict(verdict, reason, threshold, chances, differences)


def _decide(chances: dict[str, float], levels: int, gaps: tuple[Difference, ...], threshold: float) -> tuple[str, str]:
    def at(names: list[str]) -> str:
        return f" at level{'s' * (len(names) > 1)} {', '.join(names)}" if levels > 1 else ""

    if low := [level for level, chance in chances.items() if chance < 1 - CREDIBILITY]:
        return "unstable", f"L2Con is below {threshold}{at(low)}: scores depend on which instance is drawn."
    if apart := [gap.name + at([gap.level]) for gap in gaps if gap.differs]:
        return "unstable", f"The two designs disagree on {'; '.join(apart)}."
    if len(chances) < levels:
        return "undecided", "L2Con needs a study in which people share instances, at every level."
    if unsure := [level for level, chance in chances.items() if chance < CREDIBILITY]:
        return "undecided", f"L2Con may be above or below {threshold}{at(unsure)}. More instances would settle it."
    agreement = "no difference between the designs was found" if gaps else "the other design was not compared"
    return "stable", f"L2Con is above {threshold}{' at every level' * (levels > 1)}; {agreement}."


def _comparable(fit: StabilityFit) -> dict[Key, Floats]:
    """The two-level design's var(E) holds var(I) too, so the sums are compared."""
    found = {}
    for (name, level), draws in fit.draws.items():
        if name == "var(E)":
            found["var(I+E)", level] = draws + fit.draws.get(("var(I)", level), 0)
        else:
            found[name, " & ".join(sorted(level.split(" & "))) if name == "cor(R)" else level] = draws
    return found
