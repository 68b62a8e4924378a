"""Runs that release 0.1.0 wrote: one finished, and one stopped after its third step."""

import json
import shutil
from pathlib import Path

import pytest

from mwpgen.cli import main

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "training", tmp_path / "training"))
    monkeypatch.setenv("MWPGEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("mwpgen.evaluation.meteor.find_jar", lambda: None)


def test_a_stopped_run_resumes_to_the_released_weights(capsys):
    from safetensors.torch import load_file

    assert main(["train", "tiny.toml", "-o", "stopped"]) == 0
    assert "resuming after step 3" in capsys.readouterr().err
    assert main(["train", "tiny.toml", "-o", "stopped"]) == 0
    if not torch.cuda.is_available():  # a GPU draws other noise
        resumed, finished = (load_file(f"{run}/model/model.safetensors") for run in ("stopped", "finished"))
        torch.testing.assert_close(resumed, finished, rtol=0, atol=1e-4)


def test_a_finished_run_keeps_its_folds_although_more_of_its_rows_can_now_be_read(capsys):
    def references():
        return [json.loads(line)["reference"] for line in Path("finished/predictions.jsonl").read_text().splitlines()]

    before = references()
    assert main(["eval", "finished", "--no-judge"]) == 0
    assert "train:6f5876e6d51c" in capsys.readouterr().out
    assert references() == before


def test_released_predictions_score_as_they_did(capsys):
    assert main(["eval", "finished/predictions.jsonl", "--format", "json"]) == 0
    scores = json.loads(capsys.readouterr().out)["scores"]["model"]
    assert [round(scores[name]["value"], 3) for name in ("BLEU-4", "ROUGE-L")] == [0.005, 0.084]


def test_a_finished_run_writes_stories(capsys):
    main(["generate", "x = a + b", "--model", "finished", "--raw", "--max-samples", "1", "--format", "jsonl"])
    assert "x = B + C" in json.loads(capsys.readouterr().out)["prompt"]
