"""Mastery from answers: the correction for guessing, groups, and honest intervals."""

import numpy as np
import pytest
from scipy.special import expit

from mwpgen.errors import InputError
from mwpgen.measurement.assembly import Objective, Plan, Seat, estimate_mastery
from mwpgen.measurement.responses import Responses, read_responses


def plan_for(pupils, forms, length, choices=0):
    items = tuple(tuple(f"item-{form}-{at}" for at in range(length)) for form in range(forms))
    seats = tuple(Seat(f"p{at}", ("xy"[at * 2 // pupils],), at % forms) for at in range(pupils))
    objectives = (Objective("asked", 1, choices=choices), Objective("left out", 1, 1, 3, 4))
    return Plan(objectives, 0.8, items, {item: 0 for form in items for item in form}, ("section",), seats)


def answers(plan, right):
    rows = [(seat.pupil, item) for seat in plan.seats for item in plan.forms[seat.form]]
    return Responses.from_arrays(*zip(*rows, strict=True), np.ravel(right))


def test_independent_answers_update_the_beta_prior_by_their_count():
    plan = plan_for(10, 10, 1)
    report = estimate_mastery(plan, answers(plan, [1] * 7 + [0] * 3))
    assert [(each.prior_right, each.prior_total) for each in report.next_objectives] == [(8, 12), (3, 4)]
    asked, left_out, first, second = report.estimates
    assert (asked.score, asked.pupils, left_out.score, left_out.mastery) == (0.7, 10, None, 0.75)
    assert [(each.group, each.score) for each in (first, second)] == [("x", 1), ("y", 0.4)]


@pytest.mark.parametrize("knowing", [0.0, 0.3, 0.8])
def test_guessing_is_taken_out(knowing):
    plan, rng = plan_for(600, 20, 10, choices=4), np.random.default_rng(1)
    right = (rng.random((600, 10)) < knowing) | (rng.random((600, 10)) < 0.25)
    found = estimate_mastery(plan, answers(plan, right)).estimates[0]
    assert found.corrected == pytest.approx(max(0, (found.score - 0.25) / 0.75))
    assert found.mastery == pytest.approx(knowing, abs=0.025)


def test_the_posterior_with_options_equals_numerical_integration():
    plan, mastery = plan_for(10, 10, 1, choices=4), np.linspace(0, 1, 20_001)
    density = (0.25 + 0.75 * mastery) ** 4 * (1 - mastery) ** 6
    found = estimate_mastery(plan, answers(plan, [1] * 4 + [0] * 6)).estimates[0]
    assert found.mastery == pytest.approx(np.average(mastery, weights=density), abs=1e-4)
    variance = np.average((mastery - found.mastery) ** 2, weights=density)
    assert found.mastery * (1 - found.mastery) / (found.total + 1) == pytest.approx(variance, rel=1e-3)


def test_a_perfect_or_blank_score_still_gives_a_usable_prior():
    plan = plan_for(30, 2, 5, choices=2)
    for mark in (0, 1):
        following = estimate_mastery(plan, answers(plan, np.full(150, mark))).next_objectives[0]
        assert abs(following.mean - mark) < 0.15


def test_intervals_cover_the_truth_though_answers_share_pupils_and_items():
    plan, rng = plan_for(30, 3, 4), np.random.default_rng(2)
    truth = expit(0.5 + rng.normal(0, np.hypot(1.2, 0.5), 200_000)).mean()
    covered = []
    for _ in range(300):
        logit = 0.5 + rng.normal(0, 1.2, (30, 1)) + np.tile(rng.normal(0, 0.5, (3, 4)), (10, 1))
        found = estimate_mastery(plan, answers(plan, rng.random((30, 4)) < expit(logit))).estimates[0]
        covered.append(found.low < truth < found.high)
    assert 0.9 < np.mean(covered) < 0.99


def test_problem_numbers_stand_for_each_pupils_own_form():
    plan = plan_for(4, 2, 2)
    right = [[1, 0], [1, 1], [0, 0], [1, 1]]
    numbered = Responses.from_matrix(right, ["Q1", "2"], ["P0", "p1", "p2", "p3"])
    assert estimate_mastery(plan, numbered).estimates == estimate_mastery(plan, answers(plan, right)).estimates


@pytest.mark.parametrize(
    ("pupil", "item", "message"),
    [("p0", "other-1", "not on this test"), ("p0", "Q3", "no problem 3"), ("Zed", "Q1", "not on the roster")],
)
def test_answers_that_cannot_be_placed_are_refused(pupil, item, message):
    with pytest.raises(InputError, match=message):
        estimate_mastery(plan_for(4, 2, 2), Responses.from_arrays([pupil], [item], [1]))


def test_strangers_and_absentees_are_named():
    report = estimate_mastery(plan_for(2, 2, 1), Responses.from_arrays(["p0", "Zed"], ["item-0-0"] * 2, [1, 0]))
    assert [(each.group, each.answers) for each in report.estimates] == [("", 2), ("", 0), ("x", 1)]
    assert "Zed" in report.notes[0] and "p1" in report.notes[1]


def test_numbered_problems_follow_the_form_that_a_pupil_really_took(tmp_path):
    objectives = (Objective("first", 1), Objective("second", 1))
    plan = Plan(objectives, 0.8, (("a",), ("b",)), {"a": 0, "b": 1}, (), (Seat("Ana", (), 0), Seat("Ben", (), 0)))
    (path := tmp_path / "marks.csv").write_text("student,form,Q. 1 /1.00\nAna,,1\nBen,b,0\nNew,Form B,0\n")
    found = estimate_mastery(plan, read_responses(path)).estimates
    assert [(each.answers, each.score) for each in found] == [(1, 1), (2, 0)]
    path.write_text("student,form,Q1\nAna,Z,1\nBen,A,0\n")
    with pytest.raises(InputError, match="Ana has the form 'Z'"):
        estimate_mastery(plan, read_responses(path))
