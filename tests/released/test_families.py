"""Families, samples and exports that release 0.1.0 wrote."""

import json
import re
import shutil
from pathlib import Path

import pytest

from mwpgen.cli import main
from mwpgen.export import used_ids
from mwpgen.items.families import dump_family, load_family, sample

FOLDER = Path(__file__).parent / "families"


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def rows(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


def test_a_family_opens_whole_and_gives_the_same_instances():
    family = load_family("unit.yaml")
    assert dump_family(family) == Path("unit.yaml").read_text(encoding="utf-8")
    assert [one.as_dict() | {"seed": 1} for one in sample(family, 12, seed=1).instances] == rows("open.jsonl")


def test_a_sample_keeps_its_options_when_it_is_exported():
    assert main(["export", "choices.jsonl", "-o", "again.jsonl"]) == 0
    for old, new in zip(rows("choices.jsonl"), rows("again.jsonl"), strict=True):
        assert all(new[name] == old[name] for name in old if name != "seed")


def test_an_export_made_again_has_the_same_ids_and_categories():
    def labels(name):
        return re.findall(r"\$CATEGORY.*|\[id:.*", Path(name).read_text(encoding="utf-8"))

    assert main(["export", "unit.yaml", "-n", "4", "-o", "again.gift"]) == 0
    assert labels("again.gift") == labels("bank.gift")


def test_a_retake_leaves_out_an_earlier_quiz():
    assert main(["export", "unit.yaml", "--to", "canvas", "-n", "8", "-o", "retake.zip"]) == 0
    first, retake = (used_ids([name], [load_family("unit.yaml")]) for name in ("quiz.zip", "retake.zip"))
    assert (len(first), len(retake), first & retake) == (8, 8, set())


def test_an_untouched_marking_sheet_is_known_and_replaced():
    assert main(["export", "unit.yaml", "-n", "3", "-o", "sheet.docx"]) == 0
    assert [path.name for path in Path().glob("*.xlsx")] == ["sheet-marking.xlsx"]


def test_a_factor_of_money_that_is_called_times_as_many_opens():
    assert sample(load_family("factor.yaml"), 5, seed=1).complete
