import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eval.calibration.reference import DATA_SETS, compare
from eval.calibration.simulations import plain_test, scores
from mwpgen.errors import InputError
from mwpgen.measurement import ItemBank, Responses, calibrate, estimate_abilities, estimate_ability, read_responses
from mwpgen.measurement.irt import fitting, likelihood, separate, uncertainty
from mwpgen.measurement.irt.likelihood import Curves
from mwpgen.tables import read_table

CUT_TAILS = {("fraction_subtraction", "1pl"), ("probability_isomorphs", "1pl")}


def fit(table, model="2pl", **options):
    return calibrate(Responses.from_matrix(table), model, **options)


@pytest.mark.parametrize("model", ["1pl", "2pl", "3pl"])
@pytest.mark.parametrize("name", DATA_SETS)
def test_agrees_with_r_mirt(data, name, model):
    gaps = compare(data, name, model)
    loglik, parameters = (1.5, 0.06) if (name, model) in CUT_TAILS else (0.05, 0.02)
    assert gaps["converged"]
    assert abs(gaps["loglik"]) < loglik
    assert max(gaps["a"], gaps["b"], gaps["c"]) < parameters
    assert not gaps["se_relative"] > 0.03


def test_a_long_test_does_not_underflow():
    theta, se = estimate_ability(1, 0, 0, np.arange(1500) % 2)
    assert (theta, se) == pytest.approx((0, 0.0516), abs=1e-3)


def test_an_empty_row_gets_the_prior_and_keeps_its_place():
    bank = ItemBank.of(["item1", "item2"], 1, 0)
    found = estimate_abilities(bank, Responses.from_matrix([[1, 1], [np.nan, np.nan], [0, 0]]))
    assert found.theta[0] > 0 > found.theta[2]
    assert (found.theta[1], found.se[1]) == pytest.approx((0, 1), abs=1e-6)


def test_wrong_answers_to_hard_items_never_raise_the_estimate():
    b = [2, 2.31, 2.61, 2.91, 3.1]
    assert (np.diff([estimate_ability(1, b[:count], 0, [0] * count)[0] for count in range(6)]) < 0).all()


@pytest.mark.parametrize("prior", [None, False])
@pytest.mark.parametrize("seed", range(5))
def test_the_scale_never_flips(seed, prior):
    table = np.random.default_rng(seed).integers(2, size=(50, 10))
    table[0], table[1] = 1, 0
    theta = fit(table, prior=prior).abilities.theta
    assert theta[0] > theta[1]


def test_the_3pl_does_not_depend_on_its_start(monkeypatch):
    table = plain_test(0, 1700, 20, c=0.2)[0]
    usual = fit(table, "3pl").bank
    assert usual.c.max() < 0.5
    for seed in range(5):
        rng = np.random.default_rng(seed)
        start = Curves(rng.lognormal(0, 0.5, 20), rng.normal(size=20), rng.uniform(0.02, 0.6, 20))
        monkeypatch.setattr(separate, "starting_curves", lambda *_, start=start: start)
        np.testing.assert_allclose(fit(table, "3pl", errors=False).bank.b, usual.b, atol=0.005)


@pytest.mark.parametrize("model", ["1pl", "2pl", "3pl"])
def test_empty_rows_change_nothing(model):
    table = plain_test(1, 300, 8)[0]
    plain, padded = fit(table, model).bank, fit(np.vstack([np.full((2000, 8), np.nan), table]), model).bank
    np.testing.assert_allclose([padded.a, padded.b, padded.se_b], [plain.a, plain.b, plain.se_b], atol=0.005)


def test_b_is_the_difficulty_and_not_the_intercept():
    curves = Curves(np.array([5.742]), np.array([-2.248]), np.array([0.326]))
    bank = separate.bank_of(Responses.from_matrix([[1]]), np.array([0]), curves, np.zeros((1, 3, 3)))
    assert (bank.b[0], bank.probability(bank.b)[0, 0]) == pytest.approx((0.391, 0.663), abs=1e-3)


def test_3pl_errors_are_the_curvature_of_the_likelihood():
    table = plain_test(2, 800, 5, c=0.2)[0]
    table[np.random.default_rng(0).random(table.shape) < 0.2] = np.nan
    found = separate.fit_separately(Responses.from_matrix(table), "3pl", None, None)
    curves, theta = found.fit.curves, found.fit.theta
    point, step = np.column_stack([curves.d, curves.a, np.log(curves.c / (1 - curves.c))]).ravel(), 1e-5

    def gradient(at):
        d, a, g = at.reshape(5, 3).T
        return found.design.information_blocks(Curves(a, d, 1 / (1 + np.exp(-g))), theta)[0].ravel()

    hessian = np.array([gradient(point + move) - gradient(point - move) for move in step * np.eye(15)]) / (2 * step)
    prior = np.column_stack([np.full(5, 1 / 9), 4 / curves.a**2, np.full(5, 4)]).ravel()
    np.testing.assert_allclose(found.bank.se_a, np.sqrt(np.diag(np.linalg.inv(np.diag(prior) - hessian)))[1::3], 0.01)


def test_sparse_and_large_banks_give_the_same_estimates(monkeypatch):
    table = plain_test(3, 500, 30)[0]
    dense = fit(table).bank
    monkeypatch.setattr(likelihood, "DENSE_SHARE", 2)
    sparse = fit(table).bank
    np.testing.assert_allclose([sparse.b, sparse.se_b], [dense.b, dense.se_b], atol=1e-3)
    monkeypatch.setattr(uncertainty, "MOST_PARAMETERS", 0)
    np.testing.assert_allclose(fit(table).bank.se_a, dense.se_a, rtol=0.15)


@pytest.mark.parametrize("model", ["1pl", "2pl"])
def test_anchors_put_an_abler_group_on_the_old_scale(model):
    rng, b = np.random.default_rng(4), np.linspace(-1, 2, 16)
    anchors = ItemBank.of([f"item{at + 1}" for at in range(0, 16, 2)], 1, b[::2])
    found = fit(scores(rng, rng.normal(1, 1.3, 4000), 1, b), model, anchors=anchors)
    assert (found.bank.mean, found.bank.sd) == pytest.approx((1, 1.3), abs=0.08)
    np.testing.assert_allclose(found.bank.b[::2], b[::2])
    np.testing.assert_allclose(found.bank.b, b, atol=0.2)
    assert found.status[:2] == ("anchor", "estimated")


def test_items_that_cannot_be_estimated_are_named():
    table = plain_test(5, 200, 8)[0]
    table[:, 0], table[5:, 1] = 1, np.nan
    found = fit(table)
    assert found.status[:3] == ("all right", "too few answers", "estimated")
    assert np.isnan(found.bank.b[:2]).all()
    assert "everyone got right: item1" in " ".join(found.warnings)


def test_a_runaway_slope_is_steadied_or_reported():
    table = plain_test(6, 300, 6)[0]
    table[:, 1] = table[:, 0]
    steadied, free = fit(table), fit(table, prior=False)
    assert steadied.converged and steadied.status[0] == "estimated with prior"
    assert not free.converged and "did not converge" in free.warnings[0]


def test_running_out_of_steps_is_reported(monkeypatch):
    monkeypatch.setattr(fitting, "STEPS", 1)
    monkeypatch.setattr(fitting, "ROUNDS", 1)
    assert not fit(plain_test(7, 300, 6)[0]).converged


def test_forms_with_nothing_in_common_are_reported():
    table = plain_test(8, 600, 10)[0]
    table[:300, :5] = table[300:, 5:] = np.nan
    assert "2 sets that no pupil connects" in " ".join(fit(table).warnings)


@pytest.mark.parametrize("table", [[[1, 0], [0, 1]], np.ones((50, 4)), np.arange(50)[:, None] % 2])
def test_too_little_data_is_said_plainly(table):
    with pytest.raises(InputError, match="Too little data"):
        fit(table)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(0, 999), st.integers(15, 150), st.integers(3, 9), st.sampled_from(["1pl", "2pl", "3pl"]))
def test_the_order_of_rows_and_columns_does_not_matter(seed, persons, items, model):
    table = plain_test(seed, persons, items)[0]
    forward, backward = fit(table, model), fit(table[::-1, ::-1], model)
    assert forward.converged
    np.testing.assert_allclose(backward.abilities.theta[::-1], forward.abilities.theta, atol=0.01)


def test_abilities_agree_with_r_mirt(data):
    ours = calibrate(read_responses(data / "sat12" / "responses.csv"), "2pl").abilities
    table = read_table(data / "sat12" / "mirt_eap.csv")
    theirs = np.array([row[2:] for row in table.rows if row[0] == "2PL"], float).T
    np.testing.assert_allclose([ours.theta, ours.se], theirs, atol=0.002)


def test_too_long_a_test_is_refused():
    with pytest.raises(InputError, match="Bo answered 10,001 items, and the limit for one pupil is 10,000"):
        calibrate(Responses.from_matrix([[np.nan] + [1] * 10_000, [0] * 10_001], persons=["Ana", "Bo"]))
