"""The best parallel layout as an integer program, for when the best counts for the total time cannot be dealt.

A form is a path through the objectives, whose nodes are the time still left and whose arcs are numbers of items. The
forms together are a whole-number flow. Unlike pooled time, a flow knows which items fit on one form, so its bound is
tight; and it does not tell forms apart, so no layout is examined twice.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from mwpgen.measurement.assembly.knapsack import Counts, Gains, count_limits, total_gain

# Limits on work and not on the clock, so that one input always gives one test.
MOST_ARCS, MOST_NODES = 8000, 500
# The solver's tolerances are absolute, so worth is scaled to about this.
SCALE = 1e6

Node = tuple[int, int]


class _Arc(NamedTuple):
    row: int
    items: int
    tail: Node
    head: Node


def settle(known: Counts, gains: Gains, times: Counts, limit: int, bound: float) -> tuple[Counts, float]:
    """A layout at least as good as `known`, and a bound on the best that is at least as tight as `bound`."""
    from scipy.optimize import LinearConstraint, milp

    forms, to_beat = known.shape[1], total_gain(gains, known.sum(axis=1))
    fewest, most = count_limits(gains, times, forms * limit, to_beat)
    if not (arcs := _arcs(times, fewest // forms, -(-most // forms), limit)):
        return known, bound
    optional = [(row, item) for row in range(len(gains)) for item in range(fewest[row], most[row])]
    worth = np.r_[np.zeros(len(arcs)), [gains[row][item] for row, item in optional]]
    result = milp(
        -worth * SCALE / to_beat,
        integrality=np.ones(len(worth)),
        bounds=(0, np.r_[np.full(len(arcs), forms), np.ones(len(optional))]),
        constraints=LinearConstraint(*_constraints(arcs, optional, fewest, forms)),
        options={"mip_rel_gap": 0, "node_limit": MOST_NODES},
    )
    if result.x is None:
        return known, bound
    found = _layout(arcs, result.x.round().astype(int).tolist(), known.shape)
    found = max(known, found, key=lambda layout: total_gain(gains, layout.sum(axis=1)))
    if result.success:
        return found, total_gain(gains, found.sum(axis=1))
    return found, min(bound, total_gain(gains, fewest) - result.mip_dual_bound * to_beat / SCALE)


def _arcs(times: Counts, least: Counts, most: Counts, limit: int) -> list[_Arc]:
    """Every way to put `least` to `most` items of each objective on a form, in order. Empty, if there are too many."""
    order = np.argsort(-times, kind="stable").tolist()
    # Bit t of fills[k] says that the objectives from the k-th on can take exactly t.
    fills = [1]
    for row in reversed(order):
        after = fills[-1]
        fills.append(0)
        for items in range(least[row], most[row] + 1):
            fills[-1] |= (after << items * int(times[row])) & ((2 << limit) - 1)
    fills.reverse()
    arcs, rooms = list[_Arc](), {fills[0].bit_length() - 1}
    for place, row in enumerate(order):
        start = len(arcs)
        for room in sorted(rooms):
            for items in range(least[row], min(most[row], room // times[row]) + 1):
                # Times left that allow the same items are one node.
                if usable := fills[place + 1] & ((2 << (room - items * int(times[row]))) - 1):
                    arcs.append(_Arc(row, items, (place, room), (place + 1, usable.bit_length() - 1)))
            if len(arcs) > MOST_ARCS:
                return []
        rooms = {arc.head[1] for arc in arcs[start:]}
    return arcs


def _constraints(arcs: list[_Arc], optional: list[tuple[int, int]], fewest: Counts, forms: int) -> tuple[object, ...]:
    """The variables are each arc's flow, then whether each optional item is taken.

    An objective's items are taken in order and dealt in rounds, so round k has as many as there are forms with over k.
    """
    rows: dict[tuple[object, ...], int] = {}
    entries = []

    def add(name: tuple[object, ...], column: int, weight: int) -> None:
        entries.append((weight, rows.setdefault(name, len(rows)), column))

    for column, arc in enumerate(arcs):
        add(arc.tail, column, 1)
        if arc.head != arcs[-1].head:
            add(arc.head, column, -1)
        for turn in range(fewest[arc.row] // forms, arc.items):
            add(("round", arc.row, turn), column, 1)
    for column, (row, item) in enumerate(optional, len(arcs)):
        add(("round", row, item // forms), column, -1)
        if item > fewest[row]:
            add(("order", column), column - 1, 1)
            add(("order", column), column, -1)
    low = np.zeros(len(rows))
    low[rows[arcs[0].tail]] = forms
    for row in np.flatnonzero(fewest % forms).tolist():
        low[rows["round", row, fewest[row] // forms]] = fewest[row] % forms
    high = np.where([name[0] == "order" for name in rows], np.inf, low)
    weights, *places = zip(*entries, strict=True)
    return sparse.csr_array((weights, places), shape=(len(rows), len(arcs) + len(optional))), low, high


def _layout(arcs: list[_Arc], flow: list[int], shape: tuple[int, ...]) -> Counts:
    layout = np.zeros(shape, np.int64)
    for form in range(shape[1]):
        node = arcs[0].tail
        for at, arc in enumerate(arcs):
            if arc.tail == node and flow[at]:
                layout[arc.row, form], node = arc.items, arc.head
                flow[at] -= 1
    return layout
