"""How many items each objective gets, on each form."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mwpgen.errors import InputError
from mwpgen.measurement.assembly.dealing import deal, even_out, trim
from mwpgen.measurement.assembly.flow import settle
from mwpgen.measurement.assembly.knapsack import Counts, Gains, best_counts, total_gain
from mwpgen.measurement.assembly.objectives import MOST_MINUTES, STANDARD_RELIABILITY, Objective

MOST_OBJECTIVES, MOST_FORMS, MOST_ITEMS = 1000, 100, 20_000


@dataclass(frozen=True)
class Allocation:
    """`layout[o][f]` is the number of items of objective `o` on form `f`.

    No parallel forms within the time are worth more than `bound`, which equals `worth` once that is proved.
    """

    layout: tuple[tuple[int, ...], ...]
    worth: float
    bound: float

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(map(sum, self.layout))

    @property
    def optimal(self) -> bool:
        return self.worth >= self.bound * (1 - 1e-9)


def allocate(
    objectives: Sequence[Objective],
    forms: int,
    minutes: float,
    *,
    matched: bool = False,
    most: Sequence[int] | None = None,
    standard_reliability: float = STANDARD_RELIABILITY,
) -> Allocation:
    """The most worth that fits on `forms` forms of `minutes` each, with each objective spread evenly over them.

    With `matched`, every form has the same number of items of each objective. `most` caps each objective's items.
    """
    _check(objectives, forms, minutes, standard_reliability)
    seconds = np.array([objective.seconds for objective in objectives])
    tick = math.gcd(*seconds)
    times, limit = seconds // tick, math.floor(round(minutes * 60, 6)) // tick
    # Matched forms are one form, each of whose items stands for one on every form.
    block, bins = (forms, 1) if matched else (1, forms)
    gains = []
    for objective, time, cap in zip(objectives, times, most or [MOST_ITEMS] * len(times), strict=True):
        steps = block * np.arange(min(limit // time * bins, cap // block) + 1)
        gain = np.diff(objective.worth(steps, standard_reliability))
        gains.append(gain[gain > 0])
    if not any(map(len, gains)):
        raise InputError(f"No item of any value fits in {minutes:g} minutes.")
    layout, bound = _best_layout(gains, times, bins, _usable(times, limit))
    worth = total_gain(gains, layout.sum(axis=1))
    return Allocation(tuple(map(tuple, np.tile(layout, block).tolist())), worth, max(worth, bound))


def _check(objectives: Sequence[Objective], forms: int, minutes: float, standard: float) -> None:
    if not 1 <= len(objectives) <= MOST_OBJECTIVES:
        raise InputError(f"A test has 1 to {MOST_OBJECTIVES:,} objectives, not {len(objectives):,}.")
    if not 1 <= forms <= MOST_FORMS:
        raise InputError(f"The number of forms must be from 1 to {MOST_FORMS}.")
    if not 0 < minutes <= MOST_MINUTES:
        raise InputError(f"The minutes allowed must be above 0 and at most {MOST_MINUTES}.")
    if not 0 < standard < 1:
        raise InputError("The standard reliability must be above 0 and below 1.")
    if forms * minutes / min(objective.minutes for objective in objectives) > MOST_ITEMS:
        raise InputError(f"These forms could hold over {MOST_ITEMS:,} items. Ask for fewer forms or minutes.")


def _usable(times: Counts, limit: int) -> int:
    """The most of `limit` that items of these lengths can fill."""
    reach = np.arange(limit + 1) == 0
    for time in set(times.tolist()):
        while time <= limit:
            reach[time:], time = reach[time:] | reach[:-time], 2 * time
    return int(np.flatnonzero(reach)[-1])


def _best_layout(gains: Gains, times: Counts, forms: int, limit: int) -> tuple[Counts, float]:
    """The best counts for the forms' total time are the answer if they can be dealt. If not, solve for the layout."""
    counts = best_counts(gains, times, forms * limit)
    layout, bound = even_out(deal(counts, forms), times), total_gain(gains, counts)
    if (times @ layout).max() <= limit:
        return layout, bound
    layout, bound = settle(trim(layout, gains, times, limit), gains, times, limit, bound)
    return even_out(layout, times), bound
