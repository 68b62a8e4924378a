"""Sharing items among forms. A layout counts the items of each objective (rows) on each form (columns).

A layout is *parallel* if no row's counts differ by more than one. Everything here keeps it so.
"""

import numpy as np
from numpy.typing import NDArray

from mwpgen.measurement.assembly.knapsack import Counts, Gains


def deal(counts: Counts, forms: int) -> Counts:
    """Like cards, in teaching order."""
    first = (np.cumsum(counts) - counts)[:, None]
    return counts[:, None] // forms + ((np.arange(forms) - first) % forms < counts[:, None] % forms)


def even_out(layout: Counts, times: Counts) -> Counts:
    """Move and swap items between forms for as long as that brings two forms' times closer."""
    layout, forms = layout.copy(), layout.shape[1]
    loads = times @ layout
    settled = np.zeros((forms, forms), bool)
    while (gaps := np.where(settled, 0, loads[:, None] - loads)).max() > 1:
        long, short = np.unravel_index(gaps.argmax(), gaps.shape)
        given, taken = _exchange(layout[:, long] - layout[:, short], times, int(gaps.max()))
        settled[long, short] = True
        if given:
            layout[given, long] -= 1
            layout[given, short] += 1
            layout[taken, short] -= 1
            layout[taken, long] += 1
            loads = times @ layout
            settled[[long, short]] = settled[:, [long, short]] = False
    return layout


def _exchange(excess: Counts, times: Counts, gap: int) -> tuple[list[int], list[int]]:
    """The objectives to pass from the longer form, and back, that best halve the gap. Nothing, if none narrows it."""
    movable = np.flatnonzero(excess)
    # Bit k of reach[n] says that some of the first n movable items shift k - offset seconds.
    offset, shifts = int(times[excess < 0].sum()), (excess * times)[movable].tolist()
    reach = [1 << offset]
    for shift in shifts:
        reach.append(reach[-1] | (reach[-1] << shift if shift > 0 else reach[-1] >> -shift))
    # Exchanging everything shifts the whole gap, so what can be shifted is symmetric about half of it.
    place = (reach[-1] & ((2 << offset + gap // 2) - 1)).bit_length() - 1
    chosen = []
    for count in reversed(range(len(shifts))):
        if not reach[count] >> place & 1:
            chosen.append(int(movable[count]))
            place -= shifts[count]
    return [row for row in chosen if excess[row] > 0], [row for row in chosen if excess[row] < 0]


def trim(layout: Counts, gains: Gains, times: Counts, limit: int) -> Counts:
    """Drop the least useful items from forms that run over, then fill any time left with the most useful."""
    layout = layout.copy()
    while (loads := times @ layout).max() > limit:
        form = loads.argmax()
        spare = (layout[:, form] == layout.max(axis=1)) & (layout[:, form] > 0)
        relief = np.minimum(times, loads[form] - limit)
        layout[np.where(spare, _gain_of(gains, layout.sum(axis=1) - 1) / relief, np.inf).argmin(), form] -= 1
    return _fill(even_out(_fill(layout, gains, times, limit), times), gains, times, limit)


def _fill(layout: Counts, gains: Gains, times: Counts, limit: int) -> Counts:
    while True:
        room = (layout == layout.min(axis=1, keepdims=True)) & (times @ layout + times[:, None] <= limit)
        gain = _gain_of(gains, layout.sum(axis=1)) * room.any(axis=1)
        if not gain.any():
            return layout
        layout[gain.argmax(), room[gain.argmax()].argmax()] += 1


def _gain_of(gains: Gains, places: Counts) -> NDArray[np.float64]:
    return np.array([each[at] if 0 <= at < len(each) else 0.0 for each, at in zip(gains, places, strict=True)])
