from dataclasses import replace

import numpy as np
import pytest

from eval.calibration.rates import ISOMORPHS, verdicts
from eval.calibration.simulations import STRONG, alike, family_test, plain_test, pretest, scores, two_groups
from mwpgen.errors import InputError
from mwpgen.measurement import Limits, Responses, analysis_data, analyze, read_responses

HARD = tuple(f"tax-{at + 1}" for at in range(6))


def harder(where, by=0.7):
    parameters = alike(len(where))
    parameters[1] += by * np.asarray(where)
    return parameters


@pytest.fixture(scope="module")
def two_classes():
    return analyze(pretest(0, others=8))


def test_the_two_classes_and_their_distractor_are_found(two_classes):
    [verdict] = two_classes.models
    assert (verdict.verdict, verdict.classes[0].instances, len(verdict.classes)) == ("differ", HARD, 2)
    assert (verdict.cause.kind, verdict.cause.name, verdict.cause.firm) == ("distractor", STRONG, True)
    assert 0.4 < verdict.cause.draws < 0.5
    assert STRONG in verdict.proposal


def test_a_tempting_distractor_is_not_a_wrong_key(two_classes):
    assert two_classes.suspect_keys == ()


def test_classes_are_found_without_any_features():
    responses = pretest(1, others=5)
    [verdict] = verdicts(replace(responses, options={}, item_info={"model": responses.item_info["model"]}))
    assert (verdict.cause, verdict.classes[0].instances) == (None, HARD)


def test_isomorphs_are_alike_or_with_few_answers_undecided():
    assert verdicts(pretest(0, alike(10), 400, 8))[0].verdict == "alike"
    assert verdicts(pretest(0, alike(10), 8, 8))[0].verdict == "undecided"


@pytest.mark.parametrize("design", ISOMORPHS)
def test_false_alarms_are_rare(design):
    assert (
        sum(any(one.verdict == "differ" for one in verdicts(ISOMORPHS[design](seed), "2pl")) for seed in range(12)) <= 2
    )


@pytest.mark.parametrize(
    ("values", "where", "constraint"),
    [
        (np.arange(24) * 7 % 24, lambda value: value > 15, "n <= 15"),
        (["pears", "figs", "limes"] * 8, lambda value: value == "figs", 'n not in ["figs"]'),
        (np.arange(24) * 7 % 24, lambda value: value % 5 == 0, "not whole(n / 5)"),
    ],
)
def test_the_variable_that_splits_a_model_gives_a_constraint(values, where, constraint):
    parameters = harder([where(value) for value in values])
    [verdict] = verdicts(pretest(0, parameters, 200, 6, values={"idle": range(24), "n": values}))
    assert (verdict.cause.name, verdict.cause.constraints[0], verdict.cause.firm) == ("n", constraint, True)


def test_a_topic_is_found_though_no_instance_was_answered_twice():
    responses = pretest(0, harder(np.arange(900) % 3 == 0, 1), 1, 8)
    topics = ("space", "farm", "zoo") * 300 + ("",) * 8
    [verdict] = verdicts(replace(responses, item_info=responses.item_info | {"topic": topics}), "2pl")
    assert (verdict.cause.kind, verdict.classes[0].description) == ("topic", "topic is space")


def test_an_idle_feature_is_not_blamed_for_a_random_spread():
    found = [
        verdicts(pretest(seed, harder(np.random.default_rng(seed).normal(size=12)), 80, 5), "2pl")[0]
        for seed in range(10)
    ]
    assert {verdict.verdict for verdict in found} == {"differ"}
    assert sum(bool(verdict.cause and verdict.cause.firm) for verdict in found) <= 1


def test_instances_that_differ_only_in_slope():
    parameters = alike(6, b=0, c=0)
    parameters[0, 0] = 0.05
    assert verdicts(pretest(0, parameters, 400, 15), "2pl")[0].differ_in == "slope"


def test_the_models_of_a_family_are_compared():
    rng = np.random.default_rng(0)
    responses = Responses.from_matrix(scores(rng, rng.normal(size=600), 1, np.repeat([0, 0, 0, 1.5], 3)))
    info = {"model": tuple("aaabbbcccddd"), "family": tuple("ffffffgggggg")}
    found = analyze(replace(responses, item_info=info))
    assert [(one.name, one.verdict) for one in found.families] == [("f", "alike"), ("g", "differ")]


def test_the_kind_of_distractor_matters_across_real_clones(data):
    found = analyze(read_responses(data / "mars_clones" / "log.csv"), "2pl")
    assert (found.trends[0].harder, found.trends[0].models) == ("distractor is md", 64)


def test_item_32_of_sat12_alone_is_miskeyed(data):
    raw = analyze(read_responses(data / "sat12" / "choices.csv", items=data / "sat12" / "key.csv", wrong=[8]))
    assert [(one.item, one.key, one.likely) for one in raw.suspect_keys] == [("item32", "5", "3")]
    scored = analyze(read_responses(data / "sat12" / "responses.csv"))
    assert [one.item for one in scored.suspect_keys] == ["item32"]


def test_one_class_is_enough_to_catch_a_wrong_key(write):
    table = plain_test(0, 26, 5)[0]
    rows = [f"p{at}," + ",".join("42" if right else str(50 + at) for right in row) for at, row in enumerate(table)]
    easiest = table.mean(axis=0).argmax()
    keys = ",".join("24" if at == easiest else "42" for at in range(5))
    found = analyze(read_responses(write("\n".join(["name,a,b,c,d,e", f"key,{keys}", *rows]))))
    assert [(one.item, one.likely) for one in found.suspect_keys] == [("abcde"[easiest], "42")]


def test_a_gap_between_groups_is_not_confused_with_their_ability():
    [fair], [unfair] = (analyze(two_groups(0, 5000, 15, 1.0, gap)).dif for gap in (0, 0.9))
    assert fair.groups[0].ability - fair.groups[1].ability == pytest.approx(0.9, abs=0.15)
    assert not any(gap.size for gap in fair.gaps)
    [flagged] = [gap for gap in unfair.gaps if gap.size]
    assert (flagged.item, flagged.group, flagged.logits) == ("item1", "second", pytest.approx(-0.9, abs=0.25))


def test_an_unknown_group_is_refused():
    with pytest.raises(InputError, match=r"No column named sex .* are: group"):
        analyze(two_groups(0, 100, 5, 0, 0), groups=["Sex"])


def test_classical_statistics_and_yield():
    table = plain_test(0, 300, 8)[0]
    found = analysis_data(analyze(Responses.from_matrix(table), limits=Limits(min_b=0, min_a=0)))
    first, total = found["items"][0], table.sum(axis=1)
    assert first["p"] == pytest.approx(table[:, 0].mean())
    assert first["correlation"] == pytest.approx(np.corrcoef(table[:, 0], total - table[:, 0])[0, 1])
    assert found["cronbach_alpha"] == pytest.approx(8 / 7 * (1 - table.var(axis=0).sum() / total.var()))
    assert found["yield"]["usable"] == sum(0 <= row["b"] <= 3 for row in found["items"]) < 8


def test_a_wrong_formula_shows_in_the_model_when_each_pupil_has_a_fresh_instance():
    responses = family_test(1, "2pl", 60, 5, 999, 0.0)[0]
    miskeyed = (np.array(responses.models()) == responses.models()[0])[responses.item]
    found = analyze(replace(responses, correct=np.where(miskeyed, 0, responses.correct).astype(np.int8)))
    assert [(one.item, one.whole_model) for one in found.suspect_keys] == [(responses.models()[0], True)]
