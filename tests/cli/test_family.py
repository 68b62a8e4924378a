"""`mwpgen family`, from a user's problem to a retake."""

import json

import pytest

from mwpgen.cli import main

SOURCE = "Ana has 52 pears. She sells 38. How many are left?"


@pytest.fixture
def path(tmp_path, capsys):
    path = tmp_path / "pears.yaml"
    assert main(["family", "new", "--from", SOURCE, "-o", str(path)]) == 0
    capsys.readouterr()
    return path


def test_sample_writes_the_contracts_fields_and_a_retake_repeats_none(path, capsys):
    first = path.with_name("first.jsonl")
    assert main(["family", "sample", str(path), "-n", "30", "--seed", "1", "--choices", "4", "-o", str(first)]) == 0
    rows = [json.loads(line) for line in first.read_text(encoding="utf-8").splitlines()]
    assert {"id", "text", "equation", "answer", "unit", "solution", "verdict", "model", "family", "values"} < set(
        rows[0]
    )
    assert {"value", "correct", "misconception", "feedback"} < set(rows[0]["options"][0])
    assert main(["family", "sample", str(path), "-n", "9999", "--exclude", str(first), "--format", "jsonl"]) == 1
    out, err = capsys.readouterr()
    retake = {json.loads(line)["id"] for line in out.splitlines()}
    assert retake.isdisjoint(row["id"] for row in rows)
    assert f"only {len(retake)} unused instances" in err


def test_check_reports_on_each_model(path, capsys):
    assert main(["family", "check", str(path)]) == 0
    out = capsys.readouterr().out
    assert all(part in out for part in ("Item space:", "Rejects most:", "Distractors:", "Key positions:", "Answer:"))
    assert main(["family", "check", str(path), "--format", "json"]) == 0
    assert f"{json.loads(capsys.readouterr().out)['size']} instances" in out


def test_an_edited_key_stops_every_action(path, capsys):
    path.write_text(
        path.read_text(encoding="utf-8").replace("sells", "buys").replace("are left", "does {person} have"),
        encoding="utf-8",
    )
    assert main(["family", "check", str(path)]) == main(["family", "sample", str(path)]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert "Model pears-" in err
    assert "the story gives a + b" in err


def test_no_action_overwrites_an_authors_file(path):
    before = path.read_bytes()
    assert main(["family", "new", "--from", SOURCE.replace("52", "63"), "-o", str(path)]) == 2
    assert main(["family", "sample", str(path), "-o", str(path)]) == 2
    assert path.read_bytes() == before


def test_a_problem_may_come_from_a_file(tmp_path, capsys):
    (tmp_path / "item.txt").write_text(SOURCE.replace(". ", ".\n"))
    assert main(["family", "new", "--from", str(tmp_path / "item.txt")]) == 0
    assert "key: a - b" in capsys.readouterr().out
