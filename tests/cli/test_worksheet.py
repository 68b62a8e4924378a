"""`mwpgen worksheet`, from a roster to the printed set and a swapped problem."""

import json

import pytest
from pypdf import PdfReader

from mwpgen.classroom import load_worksheet
from mwpgen.cli import main
from training.writer import ComposerWriter

ROSTER = "Name;Interests;Pronouns;Level\nZoë;cats;she;support\nMaya;Minecraft;they;challenge\nMaya;guns;;\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for module in ("generation.api", "classroom.making", "classroom.replacing"):
        monkeypatch.setattr(f"mwpgen.{module}.load_writer", lambda _: ComposerWriter())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roster.csv").write_bytes(ROSTER.encode("cp1252"))
    return tmp_path


def make(*words):
    return main(["worksheet", "roster.csv", "--standard", "1.OA.1", "-n", "2", "--seed", "1", *words])


def printed(name):
    return [" ".join(page.extract_text().split()) for page in PdfReader(name).pages]


def texts(name):
    return [[problem.text for problem in sheet.problems] for sheet in load_worksheet(name).sheets]


def test_jsonl_alone_goes_to_stdout_and_notes_to_stderr(capsys):
    assert make("--format", "jsonl") == 0
    out, err = capsys.readouterr()
    rows = [json.loads(line) for line in out.splitlines()]
    assert [(row["student"], row["sheet"]) for row in rows[::2]] == [("Zoë", 1), ("Maya", 2), ("Maya", 3)]
    assert all(row["verdict"] == "verified" and row["id"] and row["solution"] for row in rows)
    assert "Maya (sheet 3): the interest 'guns' was not used" in err


def test_a_printed_set_hides_levels_and_one_mayas_problem_is_swapped(capsys):
    assert make("-o", "class.pdf") == 0
    pages, before = printed("class.pdf"), texts("class.pdf")
    assert len(pages) == 3 and not any(level in " ".join(pages).lower() for level in ("support", "challenge"))
    assert "challenge" in printed("class-key.pdf")[0]
    assert main(["worksheet", "class.pdf", "--pupil", "maya", "--replace", "2"]) == 2
    assert "Several pupils are called maya" in capsys.readouterr().err
    assert main(["worksheet", "class.pdf", "--pupil", "3", "--replace", "2"]) == 0
    after = texts("class.set.json")
    assert after[:2] == before[:2] and after[2][0] == before[2][0] and after[2][1] != before[2][1]
    assert after[2][1] in capsys.readouterr().out
    assert printed("class.pdf")[:2] == pages[:2] and printed("class.pdf")[2] != pages[2]
    assert load_worksheet("class.pdf").problem(2, 2).id in printed("class-key.pdf")[0]


def test_an_edit_is_saved_only_if_it_passes(capsys):
    assert main(["worksheet", "x = a + b", "--topic", "cats", "-n", "2", "-o", "s.jsonl"]) == 0
    before, story = texts("s.jsonl"), "Ana has 8 pears. She eats 3. How many are left?"
    assert main(["worksheet", "s.jsonl", "--edit", "1", story]) == 1
    assert '--equation "x = 8 - 3"' in capsys.readouterr().err and texts("s.jsonl") == before
    assert main(["worksheet", "s.jsonl", "--edit", "1", story, "--equation", "x = 8 - 3"]) == 0
    assert texts("s.jsonl") == [[story, before[0][1]]]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "roster.csv"], "is the roster"),
        (["-o", "class.odt"], "which format"),
        (["--format", "pdf"], "Add -o class.pdf"),
        (["--replace", "1"], "no saved set"),
        (["--pupil", "Zoë"], "goes with --replace"),
        (["--equation", "x = a + b"], "either an equation"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(words, cause, capsys, folder):
    assert make(*words) == 2
    assert cause in capsys.readouterr().err
    assert [path.read_bytes() for path in folder.iterdir()] == [ROSTER.encode("cp1252")]


def test_a_set_that_cannot_be_printed_is_kept(folder, capsys):
    (folder / "roster.csv").write_text("name\nAna \U0010fffd\n", encoding="utf-8")
    assert make("-o", "class.pdf") == 2
    assert "mwpgen worksheet class-1.set.json -o class.pdf" in capsys.readouterr().err
    assert len(texts("class-1.set.json")[0]) == 2 and not (folder / "class.pdf").exists()
