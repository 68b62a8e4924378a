"""The best whole numbers of items for a stock of time, when each further item of an objective adds less."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Gains = Sequence[NDArray[np.float64]]
"""For each objective, what its first, second, ... item adds. The gains are positive, and fall."""


def total_gain(gains: Gains, counts: Counts) -> float:
    return float(sum(each[:count].sum() for each, count in zip(gains, counts, strict=True)))


def best_counts(gains: Gains, times: Counts, capacity: int) -> Counts:
    """An exact solution. Bounds settle most items, and dynamic programming decides the rest."""
    owner, gain, time = _items(gains, times)
    order, taken, price = _greedy(gain, time, capacity)
    open_ = _in_doubt(gain, time, order, price, _bound(gain, time, capacity, price) - gain[taken].sum())
    taken &= ~open_
    taken[open_] = _knapsack(gain[open_], time[open_], capacity - int(time[taken].sum()))
    return np.bincount(owner[taken], minlength=len(gains))


def count_limits(gains: Gains, times: Counts, capacity: int, to_beat: float) -> tuple[Counts, Counts]:
    """The fewest and the most items that each objective can have in a solution worth `to_beat` or more."""
    _, gain, time = _items(gains, times)
    price = _greedy(gain, time, capacity)[2]
    slack = (_bound(gain, time, capacity, price) - to_beat) + 1e-9 * to_beat
    limits = []
    for each, seconds in zip(gains, times, strict=True):
        profit = np.cumsum(np.r_[0, each - price * seconds])
        limits.append(np.flatnonzero(profit >= profit.max() - slack)[[0, -1]])
    return np.array(limits)[:, 0], np.array(limits)[:, 1]


def _items(gains: Gains, times: Counts) -> tuple[Counts, NDArray[np.float64], Counts]:
    owner = np.repeat(np.arange(len(gains)), [len(each) for each in gains])
    return owner, np.concatenate(gains), times[owner]


def _greedy(gain: NDArray[np.float64], time: Counts, capacity: int) -> tuple[Counts, NDArray[np.bool_], float]:
    """The items by gain a second, those that fit in that order, and the gain a second of the first that does not."""
    order = np.argsort(-gain / time, kind="stable")
    fitting = int(np.searchsorted(np.cumsum(time[order]), capacity, "right"))
    taken = np.zeros(len(gain), bool)
    taken[order[:fitting]] = True
    return order, taken, float(gain[order[fitting]] / time[order[fitting]]) if fitting < len(gain) else 0.0


def _bound(gain: NDArray[np.float64], time: Counts, capacity: int, price: float) -> float:
    return price * capacity + float(np.maximum(gain - price * time, 0).sum())


def _in_doubt(gain: NDArray[np.float64], time: Counts, order: Counts, price: float, gap: float) -> NDArray[np.bool_]:
    """The items on which a better solution than the greedy one might differ from it.

    Items of one length are taken best first, so changing one means changing all between it and the margin. Each change
    costs its distance from the price, and together they can cost no more than the gap to the bound.
    """
    doubt = np.zeros(len(gain), bool)
    by_length = order[np.argsort(time[order], kind="stable")]
    for alike in np.split(by_length, np.flatnonzero(np.diff(time[by_length])) + 1):
        profit = gain[alike] - price * time[alike]
        for side in (alike[profit > 0][::-1], alike[profit <= 0]):
            cost = np.cumsum(np.abs(gain[side] - price * time[side]))
            # Nor does a best solution need more changes than twice the longest item's length (a proximity bound).
            doubt[side[cost <= gap * (1 + 1e-6) + 1e-12 * gain.max(initial=0)][: 2 * time.max(initial=0)]] = True
    # Items at exactly the price cost nothing either way, and the greedy solution may hold any number of them.
    return doubt | np.isclose(gain, price * time, rtol=1e-12, atol=0)


def _knapsack(gain: NDArray[np.float64], time: Counts, capacity: int) -> NDArray[np.bool_]:
    capacity = min(capacity, int(time.sum()))
    best, improved = np.zeros(capacity + 1), []
    for worth, length in zip(gain, time, strict=True):
        with_it = best[: max(0, capacity + 1 - length)] + worth
        improved.append(np.packbits(with_it > best[length:]))
        np.maximum(best[length:], with_it, out=best[length:])
    taken = np.zeros(len(gain), bool)
    for at in reversed(range(len(gain))):
        if (rest := capacity - time[at]) >= 0 and improved[at][rest // 8] >> (7 - rest % 8) & 1:
            taken[at], capacity = True, rest
    return taken
