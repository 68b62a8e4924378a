"""Giving each pupil a form, in balance across two groupings of the class."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import maximum_flow

from mwpgen.errors import InputError
from mwpgen.measurement.assembly.knapsack import Counts

MOST_PUPILS = 20_000


def assign_forms(groups: Sequence[Sequence[Hashable]], forms: int, seed: int = 1) -> tuple[int, ...]:
    """A form, from 0, for each pupil. `groups` holds each pupil's groups: none, one or two, as in ("7B", "core").

    The forms' counts differ by at most one in every group of both groupings, in every pair of groups, and overall.
    """
    if forms < 1:
        raise InputError("There must be at least one form.")
    if len(groups) > MOST_PUPILS:
        raise InputError(f"Forms are assigned to at most {MOST_PUPILS:,} pupils, not {len(groups):,}.")
    if any(len(own) > 2 for own in groups):
        raise InputError("Forms can be balanced across at most two groupings. With three, a balance may not exist.")
    if not groups:
        return ()
    rng = np.random.default_rng(abs(seed))
    pupils = rng.permutation(len(groups))
    pairs = [(*groups[pupil], None, None)[:2] for pupil in pupils]
    cell = _numbered(pairs)
    row, column = (_numbered(side) for side in zip(*dict.fromkeys(pairs), strict=True))
    left = np.bincount(cell)
    queue, form_of = pupils[np.argsort(cell, kind="stable")], np.zeros(len(groups), np.int64)
    ends = np.cumsum(left)
    for form, remaining in zip(rng.permutation(forms), range(forms, 0, -1), strict=True):
        share = _fair_share(left, row, column, remaining)
        form_of[queue[np.repeat(ends - left - np.cumsum(share) + share, share) + np.arange(share.sum())]] = form
        left -= share
    return tuple(form_of.tolist())


def _numbered(values: Sequence[Hashable]) -> Counts:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


def _fair_share(left: Counts, row: Counts, column: Counts, forms: int) -> Counts:
    """One form's pupils from each cell: `left / forms`, rounded so that each row, column and the total is also rounded.

    The exact shares are a circulation through start, rows, columns and end. A circulation between whole bounds has a
    whole solution, so the rounding always exists; and what it leaves can be shared in the same way.
    """
    rows, columns = row.max() + 1, column.max() + 1
    start, end, source, sink = range(rows + columns, rows + columns + 4)
    tail = np.r_[row, np.full(rows, start), rows + np.arange(columns), end]
    head = np.r_[rows + column, np.arange(rows), np.full(columns, end), start]
    least, rest = np.divmod(np.r_[left, np.bincount(row, left), np.bincount(column, left), left.sum()], forms)
    surplus, nodes = np.bincount(head, least) - np.bincount(tail, least), np.arange(source)
    capacity = np.r_[rest > 0, np.maximum(surplus, 0), np.maximum(-surplus, 0)].astype(np.int32)
    edges = np.r_[tail, np.full(source, source), nodes], np.r_[head, nodes, np.full(source, sink)]
    graph = sparse.csr_matrix((capacity, edges), shape=(sink + 1, sink + 1))
    flow = sparse.csr_matrix(maximum_flow(graph, source, sink).flow)
    return least[: len(left)].astype(np.int64) + np.asarray(flow[row, rows + column]).ravel()
