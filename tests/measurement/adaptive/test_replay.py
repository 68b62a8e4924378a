"""The protocol, the scores and the classical selectors."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eval.adaptive import distinct
from mwpgen.errors import InputError
from mwpgen.measurement.adaptive import compare_selectors, measure_exposure
from mwpgen.measurement.adaptive.classical import Classical
from mwpgen.measurement.adaptive.histories import Histories
from mwpgen.measurement.adaptive.network import Learned, initial_weights
from mwpgen.measurement.adaptive.rasch import RaschActive
from mwpgen.measurement.adaptive.scoring import accuracy, auc
from mwpgen.measurement.adaptive.selection import stages
from mwpgen.measurement.irt import ItemBank
from mwpgen.measurement.responses import Responses

EASINESS = np.linspace(-2, 2, 12, dtype=np.float32)
BANK = ItemBank.of(list("abcdefghijkl"), 1.2, -EASINESS, 0.2)
SELECTORS = [
    RaschActive(EASINESS, 1),
    Classical(BANK),
    Classical(BANK, "random"),
    Learned(initial_weights("neural", EASINESS, 6, np.random.default_rng(0)), True),
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 11), st.integers(0, 1)), min_size=1),
    st.sampled_from(SELECTORS),
)
def test_no_selector_repeats_an_item_or_sees_a_held_answer(rows, selector):
    for batch in Histories.of(*np.array(rows).T, 12).batches(np.random.default_rng(0), 20):
        *_, last = stages(selector, batch, 6, np.random.default_rng(1))
        for offered, asked, weight in zip(batch.offered, last.asked, last.weight, strict=True):
            assert offered[asked[weight > 0]].all()
            assert len(set(asked[weight > 0])) == weight.sum() == min(6, offered.sum())
        batch.right[~batch.offered] = 1 - batch.right[~batch.offered]
        *_, again = stages(selector, batch, 6, np.random.default_rng(1))
        assert np.array_equal(last.chance, again.chance)


def test_each_pupil_is_tested_once_and_never_in_training_at_the_same_time():
    histories = Histories.of(np.arange(23), np.arange(23), np.ones(23), 23)
    splits = [[set(part.item) for part in histories.split(fold, 1)] for fold in range(5)]
    assert all(sorted(itertools.chain(*split)) == list(range(23)) for split in splits)
    assert sorted(itertools.chain(*(split[2] for split in splits))) == list(range(23))
    assert splits[0][1] == splits[1][2]


def test_only_first_answers_count():
    assert Histories.of(np.array([7, 7, 7]), np.array([1, 0, 1]), np.array([0, 1, 1]), 2).right.tolist() == [1, 0]


def test_auc_counts_pairs_and_intervals_match_a_bootstrap_of_pupils():
    rng = np.random.default_rng(0)
    pupil = np.repeat(np.arange(100), 8)
    chance = rng.random(800).round(1)
    right = (rng.random(800) < np.where(pupil % 2, chance, 0.7)).astype(float)
    pairs = chance[right > 0, None] - chance[right == 0]
    assert auc(pupil, right, chance).value == pytest.approx((np.sign(pairs).mean() + 1) / 2)
    samples = (8 * rng.integers(0, 100, (500, 100, 1)) + np.arange(8)).reshape(500, -1)
    for figure in (lambda at: auc(pupil, right[at], chance[at]), lambda at: accuracy(pupil, right[at])):
        assert figure(np.arange(800)).margin == pytest.approx(
            1.96 * np.std([figure(at).value for at in samples]), rel=0.1
        )


def test_the_merit_of_an_item_is_its_information():
    nothing = np.zeros((1, 0))
    merit = Classical(BANK).outlook(np.arange(12)[None])(nothing.astype(np.intp), nothing, nothing)[1]
    assert merit == pytest.approx(BANK.information(0))


def test_information_beats_chance_and_exposure_control_spreads_it(simulated):
    free = compare_selectors(simulated, lengths=[3], folds=2, exposure_control=False)
    controlled = compare_selectors(simulated, ["informative"], lengths=[3], folds=2)["informative"][3]
    gain = free["informative"][3].auc - free["random"][3].auc
    assert gain.value > gain.margin > 0
    assert free["random"][3].overlap == pytest.approx(3 / 40, abs=0.01)
    assert free["random"][3].chi_square < controlled.chi_square < free["informative"][3].chi_square
    assert controlled.overlap < 0.8 * free["informative"][3].overlap
    assert controlled.auc.value > free["random"][3].auc.value


def test_overlap_is_the_share_that_two_pupils_have_in_common():
    found = measure_exposure(Responses.from_arrays("xxyyzz", "ababac", [1] * 6))
    assert found.overlap == pytest.approx((1 + 0.5 + 0.5) / 3)
    assert found.shares == pytest.approx({"a": 1, "b": 2 / 3, "c": 1 / 3})


def test_too_little_data_is_said(simulated):
    with pytest.raises(InputError, match="at least 50 pupils"):
        compare_selectors(simulated.select(simulated.person < 30))
    with pytest.raises(InputError, match="length of at most"):
        compare_selectors(simulated, lengths=[40])


def test_lengths_are_those_that_most_pupils_answers_allow():
    right = (np.random.default_rng(0).random((60, 20)) < 0.5).astype(float)
    right[1:, 10:] = np.nan
    responses = Responses.from_matrix(right, [f"m{at}" for at in range(20)])
    assert list(compare_selectors(responses, ["random"], folds=1)["random"]) == [1, 3, 5, 8]
    with pytest.raises(InputError, match="at most 8"):
        compare_selectors(responses, ["random"], lengths=[10])


def test_a_pupil_recorded_twice_is_kept_once_and_the_others_keep_their_folds():
    right = np.random.default_rng(0).random((20, 60)) < 0.5
    right[1], right[2:4] = right[0], True
    histories = Histories.of(*np.indices(right.shape).reshape(2, -1), right.ravel(), 60)
    kept = distinct(histories)
    assert np.flatnonzero(~kept).tolist() == [0]
    before, after = ([len(part.lengths) for part in histories.split(0, 1, each)] for each in (True, kept))
    assert sorted(np.subtract(before, after)) == [0, 0, 1]
