"""The allocation against brute force."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mwpgen.errors import InputError
from mwpgen.measurement.assembly import Objective, allocate
from mwpgen.measurement.assembly.knapsack import best_counts, total_gain

objective = st.builds(
    lambda minutes, value, mean, total, choices, reliability: Objective(
        "any", minutes, value, mean * total, total, choices, reliability
    ),
    st.sampled_from([1, 1.5, 2, 2.25, 3, 4, 5]),
    st.sampled_from([0.5, 1, 2, 3, 10]),
    st.sampled_from([0.1, 0.5, 0.75]),
    st.sampled_from([1, 2, 5, 40]),
    st.sampled_from([0, 2, 4]),
    st.sampled_from([0.5, 0.8, 0.9]),
)


def worth(each, n):
    """Pinsky's formula, written apart from the package's."""
    p = each.prior_right / each.prior_total
    for_format = 1 + 1 / ((each.choices - 1) * p) if each.choices else 1
    g = 1 / (for_format * 0.8 * (1 - each.reliability) / (each.reliability * 0.2))
    return each.value * p * (1 - p) / (each.prior_total + 1) * g * n / (g * n + each.prior_total)


def brute_force(objectives, forms, minutes, spread):
    every = itertools.product(*(range(int(minutes // each.minutes) + 1) for each in objectives))
    fitting = [form for form in every if np.dot(form, [each.minutes for each in objectives]) <= minutes]
    layouts = np.array(list(itertools.combinations_with_replacement(fitting, forms)))
    counts = layouts[np.ptp(layouts, axis=1).max(axis=1) <= spread].sum(axis=1)
    return sum(worth(each, counts[:, at]) for at, each in enumerate(objectives)).max()


def assert_parallel_and_in_time(objectives, allocation, minutes):
    layout = np.array(allocation.layout)
    assert layout.min() >= 0
    assert np.ptp(layout, axis=1).max() <= 1
    assert (np.array([each.minutes for each in objectives]) @ layout).max() <= minutes + 1e-9
    assert allocation.worth == pytest.approx(sum(map(worth, objectives, allocation.counts)), rel=1e-9)


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.lists(objective, min_size=1, max_size=4), st.integers(1, 4), st.sampled_from([5, 5.5, 6, 7]), st.booleans())
def test_the_allocation_equals_brute_force(objectives, forms, minutes, matched):
    assume(np.prod([minutes // each.minutes + 1 for each in objectives]) ** forms < 3e7)
    allocation = allocate(objectives, forms, minutes, matched=matched)
    assert_parallel_and_in_time(objectives, allocation, minutes)
    assert allocation.optimal
    assert allocation.worth == pytest.approx(brute_force(objectives, forms, minutes, 1 - matched), rel=1e-9)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 9), st.lists(st.integers(1, 12), max_size=25)), min_size=1), st.integers(0, 90)
)
def test_the_bounds_never_change_the_knapsack_answer_even_with_ties(rows, capacity):
    times, gains = np.array([row[0] for row in rows]), [np.sort(np.array(row[1], float))[::-1] for row in rows]
    best = np.zeros(capacity + 1)
    for time, each in zip(times, gains, strict=True):
        for gain in each if time <= capacity else ():
            best[time:] = np.maximum(best[time:], best[:-time] + gain)
    counts = best_counts(gains, times, capacity)
    assert counts @ times <= capacity
    assert total_gain(gains, counts) == best[-1]


def test_counts_that_fit_the_total_time_but_not_the_forms_are_not_chosen():
    objectives = [Objective("long", 4, value=100, prior_right=20, prior_total=40), Objective("short", 1, value=0.01)]
    assert allocate(objectives, 2, 6).layout == ((1, 1), (2, 2))


@pytest.mark.parametrize(("count", "forms", "minutes"), [(200, 20, 45), (200, 8, 10), (5, 26, 20)])
def test_large_cases_stay_parallel_in_time_and_near_their_bound(count, forms, minutes):
    rng = np.random.default_rng(count)
    objectives = [Objective("any", rng.integers(30, 400) / 60, rng.uniform(1, 5)) for _ in range(count)]
    allocation = allocate(objectives, forms, minutes)
    assert_parallel_and_in_time(objectives, allocation, minutes)
    assert allocation.worth > 0.97 * allocation.bound


def test_a_cap_passes_the_time_to_other_objectives():
    assert allocate([Objective("a", 1), Objective("b", 1)], 2, 5, most=[3, 99]).counts == (3, 7)


def test_guessing_and_low_reliability_make_an_item_worth_less():
    plain = Objective("a", 1)
    assert replace(plain, choices=4).for_format() == pytest.approx(0.6)
    assert replace(plain, reliability=0.5).for_reliability(0.8) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("forms", "minutes", "message"),
    [(0, 10, "forms"), (2, float("nan"), "minutes"), (2, 0.5, "fits"), (100, 600, "20,000")],
)
def test_impossible_requests_are_refused(forms, minutes, message):
    with pytest.raises(InputError, match=message):
        allocate([Objective("a", 1)], forms, minutes)


def test_tight_forms_equal_brute_force():
    """Items that are long for the form, so that the best counts for the total time often cannot be dealt."""
    rng = np.random.default_rng(0)
    for _ in range(60):
        objectives = [Objective("any", rng.integers(8, 20) / 4, rng.uniform(1, 9), 9, 20) for _ in range(4)]
        allocation = allocate(objectives, 3, 8)
        assert_parallel_and_in_time(objectives, allocation, 8)
        assert allocation.optimal
        assert allocation.worth == pytest.approx(brute_force(objectives, 3, 8, 1), rel=1e-9)


def test_the_optimum_is_proved_at_a_classroom_size():
    rng = np.random.default_rng(0)
    for _ in range(25):
        objectives = [Objective("any", rng.integers(4, 11) / 2, rng.uniform(1, 5)) for _ in range(12)]
        allocation = allocate(objectives, 8, 25)
        assert_parallel_and_in_time(objectives, allocation, 25)
        assert allocation.optimal
