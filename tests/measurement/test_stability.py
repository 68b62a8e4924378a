import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eval.stability.recovery import CASES, against_lme4
from mwpgen.cli import main
from mwpgen.errors import InputError
from mwpgen.measurement.stability import (
    PUBLISHED,
    Scores,
    compare_designs,
    fit_stability,
    judge_stability,
    read_scores,
    simulate_scores,
)
from mwpgen.measurement.stability.convergence import effective_size, r_hat
from mwpgen.measurement.stability.parameters import parameters

DATA = Path(__file__).parents[3] / "shared/data/responses"
TRUTH = parameters(PUBLISHED, "123")


def keep(scores, mask):
    return Scores(*(np.array(field)[mask] for field in (scores.person, scores.score, scores.level, scores.instance)))


def write(path, scores, header="person,level,instance,score"):
    rows = zip(scores.person, scores.level, scores.instance, scores.score, strict=True)
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return str(path)


@pytest.fixture(scope="module")
def crossed():
    return fit_stability(simulate_scores(replace(PUBLISHED, var_instance=np.full(3, 0.03)), instances=10, seed=1))


def test_the_formulas_give_the_published_coefficients():
    assert [TRUTH["RCon", level] for level in "23"] == pytest.approx([0.913, 0.524], abs=0.002)
    assert [TRUTH["L1Con", level] for level in "123"] == pytest.approx([0.447, 0.459, 0.405], abs=0.015)
    assert TRUTH["cor(R)", "2 & 3"] == pytest.approx(0.814)


def test_the_truth_is_recovered_with_a_third_of_the_scores_missing():
    scores = simulate_scores(people=200, instances=8, seed=2)
    fit = fit_stability(keep(scores, np.random.default_rng(0).random(len(scores.score)) > 1 / 3))
    assert (fit.design, fit.converged, fit.draws.keys()) == ("cross-classified", True, TRUTH.keys())
    for key, draws in fit.draws.items():
        assert abs(np.median(draws) - TRUTH[key]) < 3 * draws.std(), key


@pytest.mark.skipif(not DATA.is_dir(), reason="needs the shared data")
@pytest.mark.parametrize("name", CASES)
def test_intervals_contain_lme4s_variances(name):
    rows = [row for row in against_lme4(DATA, name) if row["lme4"]]
    assert len(rows) >= 2
    assert [row for row in rows if not row["low"] < row["lme4"] < row["high"]] == []


def test_a_sound_generator_is_stable_and_fits(crossed):
    verdict = judge_stability(crossed, fit_stability(simulate_scores(instances=8, shared=False, seed=3)))
    assert (verdict.verdict, len(verdict.differences)) == ("stable", 17)
    assert [check.passed for check in crossed.checks] == [True] * 5


def test_instances_that_matter_are_unstable():
    noisy = replace(PUBLISHED, var_instance=np.array([0.1, 5, 0.1]))
    verdict = judge_stability(fit_stability(simulate_scores(noisy, people=60, instances=12)))
    assert verdict.verdict == "unstable"
    assert "at level 2:" in verdict.reason


def test_designs_that_disagree_are_unstable(crossed):
    noisier = replace(PUBLISHED, var_error=PUBLISHED.var_error * [1, 1, 2])
    own = fit_stability(simulate_scores(noisier, instances=8, shared=False))
    assert "var(I+E) at level 3" in judge_stability(own, crossed).reason
    assert judge_stability(own).verdict == "undecided"
    assert not any(name in ("L2Con", "var(I)") for name, _ in own.draws)
    with pytest.raises(InputError, match="two-level and two-level"):
        compare_designs(own, own)


@pytest.mark.parametrize(
    ("check", "spoil"),
    [
        ("skew", lambda y, is_first, random: y + random.exponential(4, len(y))),
        ("tails", lambda y, is_first, random: y + 2 * random.standard_t(3, len(y))),
        ("spread by ability", lambda y, is_first, random: np.minimum(y, 9)),
        ("spread by instance", lambda y, is_first, random: y + is_first * random.normal(0, 4, len(y))),
        ("slope by instance", lambda y, is_first, random: np.where(is_first, random.normal(8, 2.5, len(y)), y)),
    ],
)
def test_each_check_finds_its_misfit(check, spoil):
    scores = simulate_scores(instances=4)
    spoilt = spoil(np.array(scores.score), np.array(scores.instance) == "1", np.random.default_rng(0))
    fit = fit_stability(replace(scores, score=spoilt), max_draws=100)
    assert check in [each.name for each in fit.checks if not each.passed]


@settings(max_examples=5, derandomize=True, deadline=None)
@given(st.floats(1e-3, 1e4), st.floats(-1e4, 1e4), st.integers(0, 99))
def test_units_and_the_order_of_rows_do_not_matter(factor, shift, seed):
    scores = simulate_scores(people=15, seed=seed)
    moved = replace(scores, score=np.array(scores.score) * factor + shift)
    moved = keep(moved, np.random.default_rng(seed).permutation(len(scores.score)))
    one, other = (fit_stability(each, max_draws=20) for each in (scores, moved))
    assert other.estimate("L2Con", "3").median == pytest.approx(one.estimate("L2Con", "3").median, rel=1e-3)
    assert other.estimate("var(T)").median == pytest.approx(one.estimate("var(T)").median * factor**2, rel=1e-3)


def test_convergence_measures():
    noise = np.random.default_rng(0).standard_normal((3, 4000))
    assert r_hat(noise) < 1.01 < 1.1 < r_hat(noise + np.array([[0], [0], [2]]))
    assert effective_size(noise) == pytest.approx(12_000, rel=0.1)
    assert effective_size(np.repeat(noise[:, :400], 10, axis=1)) == pytest.approx(1200, rel=0.25)


SMALL = simulate_scores(people=10)


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (replace(SMALL, score=[float(score > 8) for score in SMALL.score]), "right-or-wrong"),
        (replace(SMALL, score=[math.nan, *SMALL.score[1:]]), "must be a number"),
        (replace(SMALL, person=SMALL.person[1:]), "one entry for each"),
        (replace(SMALL, level=[str(at % 11) for at in range(90)]), "11 levels"),
        (replace(SMALL, person=[*map("".join, zip(SMALL.person, SMALL.level, "x" * 90, strict=True))]), "both levels"),
        (simulate_scores(instances=1), "only one instance"),
        (simulate_scores(instances=1, shared=False), "two or more scores"),
        (Scores([], []), "0 scores"),
    ],
)
def test_scores_that_cannot_fix_the_model_are_refused(scores, message):
    with pytest.raises(InputError, match=message):
        fit_stability(scores)


def test_reading(tmp_path):
    path = tmp_path / "times.csv"
    path.write_text("Student;Radical;Item;Seconds\nAna;Easy;a;1,5\nAna;easy;b;\nBo;EASY;a;1\nBo;easy;a;1\n")
    scores, notes = read_scores(path, log=True)
    assert scores == Scores(["Ana", "Bo", "Bo"], [math.log(1.5), 0, 0], ["Easy"] * 3, ["a"] * 3)
    assert [note[-2:] for note in notes[1:]] == ["1.", "1."]
    path.write_text("person,score\nAna,0\n,3\n")
    with pytest.raises(InputError, match="row 3, column person is empty"):
        read_scores(path)
    with pytest.raises(InputError, match="row 2, column score: 0 has no logarithm"):
        read_scores(path, log=True)


def test_the_command(tmp_path, capsys):
    header = "who,level,instance,score"
    same = write(tmp_path / "same.csv", simulate_scores(people=40, instances=8), header)
    own = write(tmp_path / "own.csv", simulate_scores(people=40, instances=8, shared=False, seed=1), header)
    assert main(["stability", same]) == 2
    assert "--person" in capsys.readouterr().err
    assert main(["stability", own, same, "--person", "who", "--reference", "3", "--format", "json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [(fit["design"], fit["levels"][0]) for fit in result["fits"]] == [
        ("two-level", "3"),
        ("cross-classified", "3"),
    ]
    assert main(["stability", same, "--person", "who", "--max-draws", "10"]) == 1
    assert "Verdict: undecided. The chains did not converge" in capsys.readouterr().out


@pytest.mark.parametrize(
    "text",
    [
        "name,class,a1,a2,b1,b2,Score\nlevel,,1,1,2,2,\nAna,3a,1,2,3,4,10\nBo,3a,5,6,7,,18\nMean,,3,4,5,4,14\n",
        "name,level,a1,a2,b1,b2\nAna,1,1,2,,\nana,2,,,3,4\nBo,1,5,6,,\nBo,2,,,7,99\n",
    ],
)
def test_a_wide_table(tmp_path, text):
    (path := tmp_path / "wide.csv").write_text(text)
    found = read_scores(path, missing=[99])[0]
    rows = sorted(zip(found.score, found.person, found.level, found.instance, strict=True))
    assert rows == [
        (at + 1, "Ana" if at < 4 else "Bo", "1122"[at % 4], ["a1", "a2", "b1", "b2"][at % 4]) for at in range(7)
    ]
    assert read_scores(path, missing=[99], columns={"instance": ""})[0].instance is None


@pytest.mark.parametrize(("code", "most"), [(-1, 20), (9, 3), (99, 20), (999, 100)])
def test_a_stray_code_is_refused(tmp_path, code, most):
    (path := tmp_path / "long.csv").write_text(f"person,score\nAna,0\nAna,{most}\nBo,2\nBo,{code}\n")
    with pytest.raises(InputError, match=f"row 5, column score: {code} looks like a code"):
        read_scores(path)
    assert [len(read_scores(path, missing=codes)[0].score) for codes in ([code], [])] == [3, 4]


def test_a_few_people_with_precise_scores_converge_at_once():
    scores = np.random.default_rng(0).normal(size=(6, 24)) * 0.3 + np.arange(6)[:, None]
    person, instance = (part.ravel().astype(str).tolist() for part in np.indices(scores.shape))
    assert fit_stability(Scores(person, scores.ravel().tolist(), instance=instance), max_draws=500).converged
