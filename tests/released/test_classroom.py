"""Sets that release 0.1.0 saved open whole, give the same handouts, and can still be changed."""

import json
from pathlib import Path

import pytest

from mwpgen.classroom import dump_worksheet, load_worksheet, read_roster, replace_problem
from mwpgen.export import export
from training.writer import ComposerWriter

FILES = Path(__file__).with_name("classroom")


@pytest.mark.parametrize("name", ["class", "sheet"])
def test_a_set_opens_whole_and_gives_the_same_problems(name):
    worksheet = load_worksheet(FILES / f"{name}.jsonl")
    saved = json.loads((FILES / f"{name}.set.json").read_bytes())
    assert json.loads(dump_worksheet(worksheet, saved["files"])) == saved
    now, then = export(worksheet.document(), "jsonl"), (FILES / f"{name}.jsonl").read_bytes()
    assert list(map(json.loads, now.splitlines())) == list(map(json.loads, then.splitlines()))


def test_a_problem_of_a_saved_class_set_can_be_replaced():
    before = load_worksheet(FILES / "class.set.json")
    after = replace_problem(before, 0, 1, writer=ComposerWriter())
    assert after.problem(0, 1).text != before.problem(0, 1).text and "Zoë" in after.problem(0, 1).text
    assert after.sheets[1:] == before.sheets[1:]


def test_a_windows_roster_gives_the_pupils_that_were_saved():
    saved = tuple(sheet.pupil for sheet in load_worksheet(FILES / "class.set.json").sheets)
    assert read_roster(FILES / "roster.csv").pupils == saved
