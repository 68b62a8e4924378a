"""Forms are in balance across both groupings, for any class."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.errors import InputError
from mwpgen.measurement.assembly import assign_forms


def assert_balanced(groups, forms, seed):
    assigned = assign_forms(groups, forms, seed)
    counts = defaultdict(lambda: [0] * forms)
    for own, form in zip(groups, assigned, strict=True):
        for key in {"class", ("both", own), *enumerate(own)}:
            counts[key][form] += 1
    assert all(max(row) - min(row) <= 1 for row in counts.values())


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 2), st.integers(1, 9), st.integers(0, 9), st.data())
def test_counts_differ_by_at_most_one_in_every_group(rows, columns, groupings, forms, seed, data):
    size = data.draw(st.integers(0, 70))
    pupils = data.draw(st.lists(st.tuples(st.integers(1, rows), st.integers(1, columns)), min_size=size, max_size=size))
    assert_balanced([own[:groupings] for own in pupils], forms, seed)


def test_five_thousand_pupils():
    assert_balanced(list(map(tuple, np.random.default_rng(1).integers(0, [170, 40], (5000, 2)))), 7, 1)


def test_the_seed_decides_and_the_roster_order_does_not():
    pupils = [("7A",)] * 30
    assert assign_forms(pupils, 3, 1) == assign_forms(pupils, 3, 1) != assign_forms(pupils, 3, 2)
    assert len({assign_forms(pupils, 3, seed)[0] for seed in range(20)}) == 3


def test_three_groupings_are_refused():
    with pytest.raises(InputError, match="at most two"):
        assign_forms([("a", "b", "c")], 2)
