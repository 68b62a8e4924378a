"""Files with a story that release 0.1.0 verified and that is now ambiguous: "14 on Monday and 6 more on Tuesday"."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from mwpgen import InputError
from mwpgen.cli import main
from mwpgen.export import draw
from mwpgen.items.families import dump_family, load_family, parse_family, sample

FOLDER = Path(__file__).parent
MODEL = "pears-faebd"


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    for path in FOLDER.glob("*/reworded.*"):
        shutil.copy(path, tmp_path)
    monkeypatch.chdir(tmp_path)


def ids(name):
    return [json.loads(line)["id"] for line in Path(name).read_text(encoding="utf-8").splitlines()]


def test_the_family_opens_whole_and_its_other_models_keep_their_instances():
    family = load_family("reworded.yaml")
    assert dump_family(family) == Path("reworded.yaml").read_text(encoding="utf-8")
    drawn = sample(family, 2, seed=1)
    assert [one.id for one in drawn.instances] == ids("reworded.jsonl")[1:3]
    assert (drawn.unverified, drawn.complete) == ((MODEL,), False)
    with pytest.raises(InputError, match=f'{MODEL}.*"another"'):
        sample(family, 1, models=[MODEL])


def test_rewording_brings_the_model_back_with_its_ids():
    text = Path("reworded.yaml").read_text(encoding="utf-8").replace("{b} more on", "another {b} on")
    assert [one.id for one in sample(parse_family(text), 4, seed=1).instances] == ids("reworded.jsonl")


def test_a_family_with_no_other_model_does_not_stop_a_quiz():
    family = load_family("reworded.yaml")
    lone = replace(family, id="lone", models=family.models[:1])
    drawn = draw([lone, family], 2)
    assert (len(drawn.groups), drawn.complete) == (1, False)
    with pytest.raises(InputError, match=MODEL):
        draw([lone], 2)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("family check reworded.yaml", 2),
        ("family sample reworded.yaml", 1),
        ("export reworded.yaml --by-model -o out.gift", 1),
        ("export reworded.yaml --forms 2 -o out.csv", 1),
    ],
)
def test_commands_name_the_model(command, status, capsys):
    assert main(command.split()) == status
    out, err = capsys.readouterr()
    assert err.count(MODEL) == 1
    assert MODEL not in out + "".join(path.read_text(encoding="utf-8") for path in Path().glob("out.*"))


def test_the_other_lines_of_a_sample_are_exported(capsys):
    assert main(["export", "reworded.jsonl", "-o", "out.jsonl"]) == 1
    assert "lines 1, 4" in capsys.readouterr().err
    assert ids("out.jsonl") == ids("reworded.jsonl")[1:3]


def test_a_saved_set_keeps_the_problem_and_names_it_until_it_is_edited(capsys):
    assert main(["export", "reworded.set.json", "-o", "out.jsonl"]) == 0
    assert "Problem 2 no longer passes" in capsys.readouterr().err
    assert len(ids("out.jsonl")) == 10
    text = "Ana picks 14 pears on Monday and another 6 on Tuesday. How many pears does she pick in all?"
    assert main(["worksheet", "reworded.set.json", "--edit", "2", text]) == 0
    assert "no longer" not in capsys.readouterr().err
