from pathlib import Path

import pytest

from mwpgen import extras
from mwpgen.cli import main
from mwpgen.errors import InputError
from mwpgen.training.config import load_config

CONFIGS = Path(__file__).resolve().parents[2] / "configs"


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.toml")), ids=lambda path: path.stem)
def test_every_config_loads(path):
    assert load_config(path).output == f"runs/{path.stem}"


def test_overrides_reach_sections_and_stages():
    config = load_config(CONFIGS / "mawps.toml", ["model.base=/a/folder", "stages.1.epochs=3", "seed=7"])
    assert (config.model.base, config.stages[1].epochs, config.seed) == ("/a/folder", 3.0, 7)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model.lora_rnk=8", "Did you mean model.lora_rank"),
        ("data.fold=5", "from 0 to 4"),
        ("data.fold=true", "a whole number"),
        ("stages.0.epochs=inf", "at least"),
        ("stages.0.epochs=many", "must be a number"),
        ("stages.0.keywords=verbs", "one of tfidf"),
        ("stages.9.epochs=1", "names no setting"),
        ("stages.epochs=1", "names no setting"),
        ("stages=[]", "one or more"),
        ("model=3", "a table of settings"),
        ("seed", "has no value"),
        ('data.source="data\\train.csv"', "Windows path"),
        ("data.source=''", "Set data.source"),
    ],
)
def test_a_bad_setting_is_named(override, message):
    with pytest.raises(InputError, match=message):
        load_config(CONFIGS / "mawps.toml", [override])


@pytest.mark.parametrize("command", ["train", "eval"])
def test_without_the_extra_the_command_names_it(command, monkeypatch, capsys):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert main([command, "anything"]) == 2
    assert "mwpgen[train]" in capsys.readouterr().err


def test_overrides_reach_what_a_config_leaves_out(tmp_path):
    (tmp_path / "mine.toml").write_text('[data]\r\nsource = "mawps"\r\n', encoding="utf-16")
    config = load_config(tmp_path / "mine.toml", ["stages.0.epochs=3", "mwp2eq.epochs=4", "judge.batch_size=5"])
    assert (config.stages[0].epochs, config.judge.epochs, config.judge.batch_size) == (3, 4, 5)
