"""`mwpgen check`."""

import io
import json
import subprocess
import sys

import pytest

from mwpgen.checker import batch
from mwpgen.cli import main
from mwpgen.cli.records import read_records
from mwpgen.errors import InputError

STORY = "Ana has 8 pears. She eats 3. How many are left?"
GOOD = json.dumps({"text": STORY, "equation": "x = 8 - 3"}).encode()
BAD_ROWS = {
    "not JSON": b"{text",
    "not an object": b"[1]",
    "no text": b'{"id": 1}',
    "blank text": b'{"text": " "}',
    "text of the wrong type": b'{"text": 5}',
    "equation of the wrong type": GOOD.replace(b'"x = 8 - 3"', b"0"),
    "two texts": GOOD.replace(b"{", b'{"Text": "Hi",'),
    "bad equation": GOOD.replace(b"8 - 3", b"8 -"),
    "long story": json.dumps({"text": STORY * 100}).encode(),
    "huge line": b" " * (2 * batch.MAX_LINE) + GOOD,
    "deep nesting": b"[" * 100_000,
    "huge integer": GOOD.replace(b"{", b'{"id": ' + b"9" * 5000 + b","),
    "bad bytes": GOOD.replace(b"Ana", b"Zo\xeb"),
    "NaN": GOOD.replace(b"{", b'{"id": NaN,'),
    "overflow": GOOD.replace(b"{", b'{"id": 1e999,'),
    "lone surrogate": GOOD.replace(b"Ana", b"\\ud800"),
}


@pytest.fixture
def run_batch(tmp_path, capsys):
    def run(content):
        path = tmp_path / "stories.jsonl"
        path.write_bytes(content)
        status = main(["check", "--input", str(path), "--format", "jsonl"])
        out, err = capsys.readouterr()
        return status, [json.loads(line, parse_constant=pytest.fail) for line in out.splitlines()], err

    return run


def test_a_sound_story_shows_its_facts_steps_and_answer(capsys):
    assert main(["check", STORY, "--equation", "x = 8 - 3"]) == 0
    out = capsys.readouterr().out
    assert all(part in out for part in ("verified", "Ana has 8 pears", "8 − 3 = 5", "Answer:   5 pears"))


def test_a_failure_shows_the_sentence_and_why(capsys):
    assert main(["check", STORY.replace("eats", "zorbles")]) == 1
    out = capsys.readouterr().out
    assert "Sentence: She zorbles 3.\nWhy: " in out
    assert "Answer:" not in out


@pytest.mark.parametrize(
    ("words", "status"),
    [([STORY], 0), ([STORY, "--equation", "8+3"], 1), ([STORY, "--equation", "-x=3-8"], 0), (["-5?"], 1)],
)
def test_exit_statuses_and_values_that_start_with_a_dash(words, status):
    assert main(["check", *words]) == status


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Give either"),
        ([STORY, "--input", "a"], "Give either"),
        ([""], "empty"),
        (["stories.jsonl"], "--input stories.jsonl"),
        ([STORY, "--equation", "x = 1/0"], "zero"),
        (["--input", "missing"], "Cannot read"),
        (["--input", "a", "--equation", "1+1"], "one story"),
        (["--input", "a", "-o", "a"], "would replace"),
        ([STORY, "-o", "."], "Cannot write"),
    ],
)
def test_bad_input_exits_with_2(words, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["check", *words]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert message in err


@pytest.mark.parametrize("name", BAD_ROWS)
def test_a_bad_row_never_stops_the_batch(name, run_batch):
    status, rows, summary = run_batch(b"\n".join([GOOD, BAD_ROWS[name], GOOD]))
    assert (status, [row["verdict"] for row in rows]) == (1, ["verified", "invalid", "verified"])
    assert rows[1]["answer"] is None
    assert rows[1]["reason"].startswith("Line 2: ")
    assert json.dumps(rows, ensure_ascii=False).encode()
    assert "2 verified, 1 invalid" in summary


def test_a_line_that_never_ends_stops_the_batch():
    class Endless(io.StringIO):
        def readline(self, size):
            return "a" * size

    with pytest.raises(InputError, match="far too long"):
        next(batch.check_rows(Endless()))


def test_a_crash_spoils_one_row(run_batch, monkeypatch):
    real = batch.check
    monkeypatch.setattr(batch, "check", lambda text, equation: real(text, equation) if equation else 1 / 0)
    _, rows, _ = run_batch(b'{"id": 7, "text": "Hi"}\n' + GOOD)
    assert [(row.get("id"), row["verdict"]) for row in rows] == [(7, "invalid"), (None, "verified")]


def test_files_as_people_save_them(run_batch):
    row = json.dumps({"Text": STORY, "EQUATION": ""}).encode()
    status, rows, _ = run_batch(b"\xef\xbb\xbf" + GOOD + b"\r\n\r\n  \r\n" + row + b"\r")
    assert (status, [row["verdict"] for row in rows]) == (0, ["verified", "solved"])


def test_no_input_field_is_lost(run_batch):
    fields = {"id": [1, {"a": 2.5}], "text": STORY, "answer": 6, "input_answer": 7}
    _, (row,), _ = run_batch(json.dumps(fields).encode())
    assert (row["id"], row["answer"], row["input_answer"], row["input_input_answer"]) == (fields["id"], "5", 7, 6)


def test_rows_are_read_only_as_they_are_needed():
    stream = io.StringIO((GOOD.decode() + "\n") * 3)
    assert next(batch.check_rows(stream)).check.passed
    assert stream.tell() == len(GOOD) + 1


def test_the_output_file_is_replaced_only_by_a_whole_batch(tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text("\n")
    output.write_text("earlier")
    words = ["check", "--input", str(source), "-o", str(output)]
    assert (main(words), output.read_text()) == (2, "earlier")
    source.write_bytes(GOOD)
    assert (main(words), json.loads(output.read_text())["answer"]) == (0, "5")
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_standard_input():
    command = [sys.executable, "-m", "mwpgen", "check", "--input", "-"]
    done = subprocess.run(command, input=GOOD + b"\n\xff\n", capture_output=True, check=False)
    assert done.returncode == 1
    assert b"Verdict:  verified" in done.stdout
    assert b"not valid JSON" in done.stdout


def test_a_file_that_powershell_wrote(run_batch):
    status, rows, _ = run_batch(GOOD.decode().encode("utf-16"))
    assert (status, [row["verdict"] for row in rows]) == (0, ["verified"])


def test_a_spreadsheet_keeps_its_other_columns(tmp_path, capsys):
    path = tmp_path / "stories.csv"
    path.write_text(f"Week 3\n\nNo;Story;Equation\n1;{STORY};x = 8 - 3\n2;;x = 1 + 1\n")
    assert main(["check", "--input", str(path), "--format", "jsonl"]) == 1
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(row["No"], row["text"], row["verdict"]) for row in rows] == [
        ("1", STORY, "verified"),
        ("2", "", "invalid"),
    ]


def test_results_never_replace_a_spreadsheet(tmp_path):
    path = tmp_path / "stories.csv"
    path.write_text(f"text\n{STORY}\n")
    assert main(["check", "--input", str(path), "--format", "jsonl", "-o", str(path)]) == 2
    assert STORY in path.read_text()


def test_the_problems_of_a_pupil_whose_name_is_a_plain_word_are_read_back(tmp_path):
    path = tmp_path / "class.jsonl"
    text = "An has 8 pears. An eats 3 pears. How many pears does An have left?"
    path.write_text(json.dumps({"student": "An", "text": text, "equation": "x = 8 - 3"}))
    _, (sheet,) = read_records(path)
    assert [(problem.text, problem.answer) for problem in sheet.problems] == [(text, "5")]
