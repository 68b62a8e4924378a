"""Measurement files that the first release wrote open whole, and give the results that it gave."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from mwpgen.cli import main
from mwpgen.items.families import load_family
from mwpgen.measurement import estimate_abilities, read_bank, read_responses
from mwpgen.measurement.adaptive import LiveTest, read_calibration
from mwpgen.measurement.assembly import estimate_mastery, load_plan, read_objectives
from mwpgen.tables import read_table


@pytest.fixture(autouse=True)
def in_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("measurement"), tmp_path / "copy"))


def lines(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


def test_a_calibration_gives_its_abilities_and_is_made_again():
    bank, stored = read_bank("calibration"), read_table("calibration/abilities.csv")
    theta = estimate_abilities(bank, read_responses("responses.csv")).theta
    np.testing.assert_allclose(theta, stored.numbers(stored.require("theta")), atol=1e-4)
    assert main(["calibrate", "responses.csv", "--items", "items.csv", "-o", "calibration"]) == 0
    np.testing.assert_allclose(read_bank("calibration").b, bank.b, atol=1e-3)


def test_a_plan_gives_its_mastery_and_next_objectives():
    report = estimate_mastery(load_plan("test.plan.json"), read_responses("marks.csv"))
    assert list(map(asdict, report.estimates)) == [pytest.approx(row) for row in lines("mastery.jsonl")]
    assert report.next_objectives == read_objectives("next-objectives.csv")[0]


@pytest.mark.parametrize(("at", "calibration"), [(0, "test.safetensors"), (1, "calibration")])
def test_a_live_test_takes_the_same_course_and_adds_to_the_log(at, calibration):
    families, result = [load_family("dinosaurs.yaml"), load_family("fractions.yaml")], lines("results.jsonl")[at]
    logged = [row for row in read_table("log.csv").records() if row["person"] == result["pupil"]]
    settings = {"pupil": result["pupil"], "length": result["asked"], "seed": 1}
    test = LiveTest(families, read_calibration(calibration), **settings)
    for row in logged:
        assert test.next_problem().id == row["item"]
        test.answer(row["answer"] or None)
    assert test.ability == pytest.approx(result["ability"])

    again = LiveTest(families, read_calibration(calibration), **settings, log="log.csv")
    again.answer(again.next_problem().answer)
    assert len(read_responses("log.csv").items) == 6
