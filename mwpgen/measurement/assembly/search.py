"""The best parallel layout, for when the best counts for the total time cannot be dealt to the forms.

Objectives are placed one at a time, longest items first. A state is the time left on each form, sorted, since forms
are interchangeable. A state is dropped if the rest of the objectives could not lift it above the best layout known,
even with the forms' time pooled. A beam keeps the work bounded; when it never overflows, the result is proved best.
"""

import heapq
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mwpgen.measurement.assembly.knapsack import Counts, Gains, count_limits, total_gain

# Limits on work and not on the clock, so that one input always gives one test.
EFFORTS = (10_000, 100_000, 1_500_000)
MOST_CELLS = 20_000_000

Rooms = tuple[int, ...]


@dataclass(frozen=True)
class _Step:
    """An objective's possible counts with their worth, and what the objectives after it can do with any time left."""

    row: int
    time: int
    choices: list[tuple[int, float]]
    usable: list[int]
    best_after: NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class _State:
    worth: float
    bound: float
    before: "_State | None"
    rooms: Rooms


def usable_times(times: Counts, limit: int) -> Counts:
    """For each time up to `limit`, the most of it that items of these lengths can fill."""
    reach = np.arange(limit + 1) == 0
    for time in set(times.tolist()):
        while time <= limit:
            reach[time:], time = reach[time:] | reach[:-time], 2 * time
    return np.maximum.accumulate(reach * np.arange(limit + 1))


def improve(known: Counts, gains: Gains, times: Counts, limit: int, bound: float) -> tuple[Counts, float]:
    """A layout at least as good as `known`, and a bound on the best that is at least as tight as `bound`."""
    forms = known.shape[1]
    if len(gains) * forms * limit > MOST_CELLS:
        return known, bound
    for effort in EFFORTS:
        to_beat = total_gain(gains, known.sum(axis=1))
        if bound <= to_beat * (1 + 1e-10):
            break
        steps = _steps(gains, times, forms, limit, to_beat)
        last, unexplored = _beam(steps, (limit,) * forms, to_beat * (1 + 1e-10), effort // (forms + 4))
        known = known if last is None else _layout(steps, last)
        bound = min(bound, max(unexplored, to_beat if last is None else last.worth))
    return known, bound


def _steps(gains: Gains, times: Counts, forms: int, limit: int, to_beat: float) -> list[_Step]:
    fewest, most = count_limits(gains, times, forms * limit, to_beat)
    steps, best, usable = [], np.zeros(forms * limit + 1), [0] * (limit + 1)
    order = np.argsort(times, kind="stable").tolist()
    for place, row in enumerate(order):
        time, worth = int(times[row]), np.cumsum(np.r_[0, gains[row]]).tolist()
        choices = [(count, worth[count]) for count in range(fewest[row], most[row] + 1)]
        steps.append(_Step(row, time, choices, usable, best))
        after, best = best, np.full(len(best), -np.inf)
        for count, value in choices:
            np.maximum(best[count * time :], after[: len(best) - count * time] + value, out=best[count * time :])
        if not place or time != times[order[place - 1]]:
            usable = usable_times(times[order[: place + 1]], limit).tolist()
    return steps[::-1]


def _beam(steps: list[_Step], rooms: Rooms, to_beat: float, effort: int) -> tuple[_State | None, float]:
    """The best full layout found above `to_beat`, and the highest bound among the states that were left unexplored."""
    states, unexplored = [_State(0.0, np.inf, None, rooms)], 0.0
    for place, step in enumerate(steps):
        reached: dict[Rooms, _State] = {}
        allowed = spare = effort // min(len(steps) - place, max(3, len(steps) // 2))
        for state in states:
            if spare <= 0:
                unexplored = max(unexplored, state.bound)
                break
            spare, left = spare - 1, sum(state.rooms)
            for count, value in step.choices:
                worth = state.worth + value
                if count * step.time > left or (hope := worth + step.best_after[left - count * step.time]) <= to_beat:
                    continue
                for tried, after in enumerate(_placings(state.rooms, count, step.time)):
                    if tried and (tried > allowed // 50 or spare <= 0):
                        unexplored = max(unexplored, hope)
                        break
                    spare -= 1
                    key = tuple(sorted([step.usable[room] for room in after]))
                    bound = worth + step.best_after[sum(key)]
                    if bound > to_beat and (key not in reached or reached[key].worth < worth):
                        reached[key] = _State(worth, bound, state, after)
        effort -= allowed - max(spare, 0)
        # Among equals, forms with like times left come first, as parallel forms need room on all.
        states = heapq.nsmallest(allowed + 1, reached.values(), key=lambda each: (-each.bound, max(each.rooms)))
        unexplored = max(unexplored, states[-1].bound) if len(states) < len(reached) else unexplored
    return (states[0] if states else None), float(unexplored)


def _placings(rooms: Rooms, count: int, time: int) -> Iterator[Rooms]:
    """The times left after each distinct way to spread `count` items evenly, the emptiest forms first."""
    each, extra = divmod(count, len(rooms))
    left = [room - each * time for room in rooms]
    if min(left) < 0:
        return
    able = sorted((form for form, room in enumerate(left) if room >= time), key=lambda form: -left[form])
    for chosen in _subsets([list(alike) for _, alike in itertools.groupby(able, left.__getitem__)], extra, len(able)):
        after = left.copy()
        for form in chosen:
            after[form] -= time
        yield tuple(after)


def _subsets(groups: list[list[int]], size: int, among: int) -> Iterator[list[int]]:
    """Subsets of `among` members, taking no account of which members of a group are in them."""
    if size == 0:
        yield []
    elif size <= among:
        first, others = groups[0], among - len(groups[0])
        for taken in range(min(size, len(first)), max(0, size - others) - 1, -1):
            for rest in _subsets(groups[1:], size - taken, others):
                yield first[:taken] + rest


def _layout(steps: list[_Step], state: _State) -> Counts:
    layout = np.zeros((len(steps), len(state.rooms)), np.int64)
    for step in reversed(steps):
        assert state.before is not None
        layout[step.row] = np.subtract(state.before.rooms, state.rooms) // step.time
        state = state.before
    return layout
