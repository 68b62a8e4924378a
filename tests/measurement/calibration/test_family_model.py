from dataclasses import replace

import numpy as np
import pytest

from eval.calibration.reference import clones
from eval.calibration.simulations import family_test, scores
from mwpgen.measurement import ItemBank, Responses, calibrate


def test_the_spread_of_real_clones_is_lme4s(data):
    found = clones(data)
    for level in ("between", "within"):
        assert found["1pl"][level]["sd"] == pytest.approx(found["lme4"][level], abs=0.01)
        published = found["published, of the posterior means of beta"][level]
        assert found["2pl with c = 0.25"][level]["low"] < published < found["2pl with c = 0.25"][level]["high"]


@pytest.mark.parametrize(
    "design", [("1pl", 500, 20, 10), ("2pl", 500, 20, 10), ("3pl", 1000, 20, 6), ("2pl", 27, 30, 999)]
)
def test_new_instances_fall_in_their_intervals(design):
    responses, centres = family_test(0, *design, 0.4)
    found = calibrate(responses, design[0], errors=False).families
    new = centres + 0.4 * np.random.default_rng(1).normal(size=(200, len(centres)))
    assert found.estimates.fit.converged
    assert (np.abs(new - found.models.b) < 1.96 * found.models.se_b).mean() > 0.9
    assert 0.7 < np.median(found.models.a) < 1.4


def test_a_class_with_a_fresh_instance_each_inherits_and_is_told_what_is_assumed():
    found = calibrate(family_test(0, "1pl", 27, 5, 9999, 0.4)[0], "1pl")
    assert found.pooled and set(found.status) == {"inherited"}
    assert (found.bank.se_b > found.families.se_b.min()).all()
    assert "assumed, not measured" in " ".join(found.warnings)


def test_an_uneven_model_promises_less_than_an_even_one():
    rng = np.random.default_rng(0)
    b = np.concatenate([np.zeros(24), np.linspace(-1.5, 1.5, 8)])
    responses = Responses.from_matrix(scores(rng, rng.normal(size=500), 1, b))
    found = calibrate(replace(responses, item_info={"model": tuple(str(at // 8) for at in range(32))}), "1pl").families
    assert found.sd_within[3] > 0.6 > 0.3 > found.sd_within[:3].max()


def test_an_unanswered_instance_inherits_on_the_anchors_scale():
    rng = np.random.default_rng(1)
    table = scores(rng, rng.normal(1, 1, 1000), 1, np.repeat([0, 2], 5))
    table[:, -1] = np.nan
    responses = replace(Responses.from_matrix(table), item_info={"model": ("",) * 5 + ("m",) * 5})
    found = calibrate(responses, "2pl", anchors=ItemBank.of(responses.items[:5], 1, 0))
    assert (found.families.models.items, found.status[-1]) == (("m",), "inherited")
    assert found.bank.b[-1] == pytest.approx(2, abs=0.25)
