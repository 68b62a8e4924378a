"""Live tests, in Python and in the terminal."""

import io
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from mwpgen.cli import main
from mwpgen.errors import InputError
from mwpgen.items.families import load_family, parse_family
from mwpgen.measurement import ItemBank, calibrate, read_responses, save_calibration
from mwpgen.measurement.adaptive import LiveTest, TrainedTest, UnreadableAnswer, load_test, read_calibration, save_test
from mwpgen.measurement.adaptive.network import Learned, initial_weights

FRACTIONS = Path(__file__).parents[3] / "examples" / "fractions.yaml"
MODEL = """
  - id: m{at}
    stem: Ana has {{a}} pears. She eats {at} pears. How many pears are left?
    variables:
      a: {{type: whole, min: 35, max: {most}}}
    key: a - {at}
"""
NAMES = [f"m{at}" for at in range(2, 14)]
DIFFICULTY = dict(zip(NAMES, np.linspace(-2.5, 2.5, 12), strict=True))
BANK = ItemBank.of(NAMES, 2, list(DIFFICULTY.values()))


def family_of(count, most=99):
    models = "".join(MODEL.format(at=at + 2, most=most) for at in range(count))
    return parse_family(f"format: 1\nid: pears\nmodels:{models}")


@pytest.fixture(scope="module")
def pears():
    return [family_of(12)]


def sit(test, ability, rng=None):
    while problem := test.next_problem():
        chance = expit(2 * (ability - DIFFICULTY[problem.model]))
        test.answer(problem.answer if chance > (rng.random() if rng else 0.5) else "1")
    return test


def test_the_test_follows_the_pupil_and_stops_by_length_or_precision(pears):
    weak, strong = (sit(LiveTest(pears, BANK, "Ana", seed=1), ability) for ability in (-1.5, 1.5))
    for test, ability in ((weak, -1.5), (strong, 1.5)):
        assert (test.stopped, len({each.problem.text for each in test.answered})) == ("length", 10)
        assert test.ability == pytest.approx(ability, abs=0.5)
        assert np.mean([DIFFICULTY[each.problem.model] for each in test.answered]) * ability > 1
    precise = sit(LiveTest(pears, BANK, "Ana", precision=0.5, seed=1), 0)
    assert precise.stopped == "precision" and precise.standard_error <= 0.5 and len(precise.answered) < 10


def test_wrong_answers_to_hard_items_never_raise_the_estimate(pears):
    test = LiveTest(pears, ItemBank.of(NAMES[:5], 1, [2, 2.31, 2.61, 2.91, 3.1]), "Ana", length=5)
    estimates = [test.ability]
    while test.next_problem():
        test.answer(None)
        estimates.append(test.ability)
    assert len(test.notes) == 7 and len(estimates) == 6 and np.diff(estimates).max() < 0


def test_exposure_control_is_on_by_default(pears):
    def firsts(**options):
        return {LiveTest(pears, BANK, f"p{at}", seed=1, **options).next_problem().model for at in range(12)}

    assert len(firsts()) > 2 >= len(firsts(exposure_control=False))


def test_uncertain_instances_give_a_wider_error(pears):
    known, loose = (sit(LiveTest(pears, bank, "Ana", seed=1), 0) for bank in (BANK, replace(BANK, se_b=np.ones(12))))
    assert loose.standard_error > 1.2 * known.standard_error


def test_the_log_calibrates_and_the_calibration_drives_the_next_test(pears, tmp_path):
    rng, log = np.random.default_rng(1), tmp_path / "log.csv"
    for at in range(40):
        sit(LiveTest(pears, None, f"=Zoë {at}", log=log, seed=1, length=6), rng.normal(), rng)
    responses = read_responses(log)
    assert (len(responses), responses.persons[0], set(responses.models())) == (240, "=Zoë 0", set(NAMES))
    save_calibration(calibrate(responses, "1pl"), tmp_path / "results")
    bank = read_calibration(tmp_path / "results")
    assert sit(LiveTest(pears, bank, "Ben", seed=1), 2).ability > 0.7


def test_a_returning_pupil_meets_only_new_instances_until_none_is_left(tmp_path):
    family, log = [family_of(2, most=37)], tmp_path / "log.csv"
    tests = [sit(LiveTest(family, None, name, log=log, length=4, seed=1), 0) for name in ("Ana", "ana ")]
    assert [(len(test.answered), test.stopped) for test in tests] == [(4, "length"), (2, "exhausted")]
    assert len(read_responses(log).items) == 6


def test_answers_are_scored_by_value_and_an_unreadable_one_is_asked_again():
    test = LiveTest([load_family(FRACTIONS)], None, "Ana", choices=4, seed=1)
    problem = test.next_problem()
    with pytest.raises(UnreadableAnswer, match="A to D"):
        test.answer("E")
    assert test.next_problem() is problem and not test.answered
    assert test.answer("abcd"[[option.correct for option in problem.options].index(True)])
    assert not test.answer(next(option.text for option in test.next_problem().options if not option.correct))
    test = LiveTest([family_of(1)], None, "Ana")
    assert test.answer(f" {2 * int(test.next_problem().answer)}/2 pears")


def test_another_file_is_never_taken_for_the_log(pears, tmp_path):
    (other := tmp_path / "marks.csv").write_text("name,mark\nAna,3\n")
    with pytest.raises(InputError, match="not a log"):
        LiveTest(pears, BANK, "Ana", log=other)
    assert other.read_text() == "name,mark\nAna,3\n"


def test_a_model_of_the_same_id_in_another_family_is_not_borrowed(pears):
    with pytest.raises(InputError, match="none of these item models"):
        LiveTest(pears, replace(BANK, info={"family": ("plums",) * 12}), "Ana")


def test_closed_input_keeps_the_answers_so_far(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("what\n7\n?\n"))
    assert main(["adapt", "run", str(FRACTIONS), "--pupil", "Ana", "--log", str(tmp_path / "log.csv")]) == 1
    assert capsys.readouterr().out == "Ana: 0 of 2 right.\n"
    assert read_responses(tmp_path / "log.csv").correct.tolist() == [0, 0]


def trained(**changes):
    weights = initial_weights("neural", np.zeros(2), 3, np.random.default_rng(0)) | changes
    return TrainedTest(ItemBank.of(["broad", "narrow"], 1, 0), Learned(weights, True))


def test_classical_and_trained_tests_run_without_pytorch(tmp_path):
    save_test(trained(), tmp_path / "t.safetensors")
    command = ["adapt", "run", str(FRACTIONS), "--pupil", "Ana", "--calibration", "t.safetensors", "--format", "jsonl"]
    code = (
        f"import sys; sys.path.insert(0, {str(FRACTIONS.parents[1])!r}); sys.modules['torch'] = None\n"
        f"from mwpgen.cli import main; main({command}); main({[*command, '--selector', 'informative', '-n', '4']})"
    )
    done = subprocess.run([sys.executable, "-c", code], input="?\n" * 7, cwd=tmp_path, capture_output=True, text=True)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["asked"], row["ability"] < 0) for row in rows] == [(3, True), (4, True)], done.stderr


@pytest.mark.parametrize("change", [{"easiness": np.zeros(3)}, {"start": np.full(12, np.nan)}, None])
def test_a_damaged_test_is_refused(tmp_path, change):
    save_test(trained(**change or {}), path := tmp_path / "t.safetensors")
    if change is None:
        path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="damaged"):
        load_test(path)


def test_a_trained_test_replaces_only_another(tmp_path):
    save_test(trained(), path := tmp_path / "test.safetensors")
    save_test(trained(), path)
    path.write_bytes(b"a language model")
    with pytest.raises(InputError, match="not a trained test"):
        save_test(trained(), path)
    assert path.read_bytes() == b"a language model"


@pytest.mark.parametrize("given", [0, 1, 4])
def test_a_test_that_was_cut_short_goes_on_where_it_stopped(pears, tmp_path, given):
    log = tmp_path / "log.csv"
    sit(LiveTest(pears, BANK, "Ana", length=2, log=log), 0)
    first = LiveTest(pears, BANK, "Ana", length=6, log=log)
    for _ in range(given):
        first.answer(first.next_problem().answer)
    sit(LiveTest(pears, BANK, "Bo", length=6, log=log), 0)
    second = LiveTest(pears, BANK, "Ana", length=6, log=log)
    assert (second.next_problem(), second.ability) == (first.next_problem(), first.ability)
    assert len(sit(second, 0).answered) == 6
    assert read_responses(log).per_person().tolist() == [8, 6]
    assert LiveTest(pears, BANK, "Ana", length=6, log=log).answered == []


@pytest.mark.parametrize("change", [{"restart": True}, {"length": 7}, {"calibration": ItemBank.of(NAMES[:2], 1, 0)}])
def test_another_test_starts_afresh(pears, tmp_path, change):
    settings = {"calibration": BANK, "pupil": "Ana", "length": 6, "log": tmp_path / "log.csv", "seed": 1}
    first = LiveTest(pears, **settings)
    for _ in range(3):
        first.answer(first.next_problem().answer)
    assert LiveTest(pears, **settings | change).answered == []


def test_a_test_goes_on_under_a_name_in_another_case(pears, tmp_path):
    first = LiveTest(pears, BANK, "Ana", length=6, log=tmp_path / "log.csv")
    for name in ("ana", "ANA"):
        for _ in range(2):
            first.answer(first.next_problem().answer)
        second = LiveTest(pears, BANK, name, length=6, log=tmp_path / "log.csv")
        assert second.next_problem() == first.next_problem()
        first = second


def test_a_model_that_is_no_longer_verified_is_left_out_before_the_test_starts():
    family = family_of(3)
    doubtful = "Ana picks {a} pears on Monday and 2 more on Tuesday. How many pears does she pick in all?"
    models = (replace(family.models[0], stem=doubtful, key="a + 2"), *family.models[1:])
    test = LiveTest([replace(family, models=models)], None, "Bo", length=6, seed=1)
    assert "m2" in test.notes[0] and "left out" in test.notes[0]
    while problem := test.next_problem():
        assert problem.model != "m2"
        test.answer(problem.answer)
    assert len(test.answered) == 6
