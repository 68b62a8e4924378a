"""From a table of objectives to forms, files and the next test's prior."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from mwpgen.cli import main
from mwpgen.errors import InputError
from mwpgen.measurement.assembly import Objective, assemble, load_plan, read_objectives, save_plan

EXAMPLES = Path(__file__).parents[3] / "examples"
FRACTIONS, DINOSAURS = EXAMPLES / "fractions.yaml", EXAMPLES / "dinosaurs.yaml"
FORMS = ["assemble", "forms", "objectives.csv", "--forms", "3", "--minutes", "12"]
TINY = """
format: 1
id: tiny
models:
  - id: pears
    stem: Ana has {a} pears. She eats 3 pears. How many pears are left?
    variables:
      a: {type: whole, min: 5, max: 8}
    key: a - 3
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    rows = ["Maya,7A,honors", "Maya,7b,core", "Zoë,7B ,core", "李明,7A,", "Ben,7B,honors", "Cy,7A,core"]
    (tmp_path / "class.csv").write_text("\n".join(["Name,Section,Level", *rows]), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_items_are_distinct_in_teaching_order_and_spread_over_families_and_models():
    objectives = [Objective("mixed", 1, families=(FRACTIONS, DINOSAURS)), Objective("again", 1, families=(DINOSAURS,))]
    assembly = assemble(objectives, 3, 8)
    assert len({problem.text for form in assembly.forms for problem in form.problems}) == 24
    for form in assembly.forms:
        assert [assembly.plan.objective_of[problem.id] for problem in form.problems] == [0] * 4 + [1] * 4
        assert Counter(problem.model for problem in form.problems[:4]) == {"broad": 1, "narrow": 1, "crates": 2}
    assert assembly == assemble(objectives, 3, 8) != assemble(objectives, 3, 8, seed=2)
    retake = assemble(objectives, 3, 8, exclude=assembly.plan.objective_of)
    assert not retake.plan.objective_of.keys() & assembly.plan.objective_of.keys()


def test_matched_forms_have_one_item_model_at_each_place():
    assembly = assemble([Objective("mixed", 1, choices=4, families=(FRACTIONS, DINOSAURS))], 4, 5, matched=True)
    assert len({tuple(problem.model for problem in form.problems) for form in assembly.forms}) == 1
    assert {len(problem.options) for form in assembly.forms for problem in form.problems} == {4}


def test_a_small_family_gives_up_its_time_and_never_repeats(tmp_path):
    (tmp_path / "tiny.yaml").write_text(TINY)
    objectives = [
        Objective("few", 1, 5, families=(tmp_path / "tiny.yaml",)),
        Objective("many", 1, families=(DINOSAURS,)),
    ]
    assembly = assemble(objectives, 2, 10)
    assert assembly.allocation.counts == (4, 16)
    assert "ran out" in assembly.notes[0]
    with pytest.raises(InputError, match="would be empty"):
        assemble(objectives[:1], 6, 10)


def test_print_mark_and_estimate_the_next_prior(folder, capsys):
    assert main([*FORMS, "--roster", "class.csv", "-o", "test.docx"]) == 0
    plan = load_plan("test.plan.json")
    assert [seat.groups[0] for seat in plan.seats] == ["7A", "7b", "7b", "7A", "7b", "7A"]
    book = load_workbook("test-marking.xlsx")
    given = {}
    for row in book["Marks"].iter_rows(min_row=2):
        row[4].value = row[3].value
        given.setdefault(row[0].value, []).append(row[6].value)
    book.save("test-marking.xlsx")
    assert given == {seat.pupil: list(plan.forms[seat.form]) for seat in plan.seats}
    capsys.readouterr()
    (folder / "later").mkdir()
    assert (
        main(
            ["assemble", "mastery", "test.plan.json", "test-marking.xlsx", "-o", "later/next.csv", "--format", "jsonl"]
        )
        == 0
    )
    out, err = capsys.readouterr()
    rows = [json.loads(line) for line in out.splitlines()]
    assert {row["score"] for row in rows} == {1} and "roster" not in err
    assert {row["group"] for row in rows} == {"", "7A", "7b", "honors", "core", "(blank)"}
    following = read_objectives("later/next.csv")[0]
    assert [each.mean for each in following] == pytest.approx([row["mastery"] for row in rows[:3]], abs=1e-5)
    assert main([*FORMS[:2], "later/next.csv", *FORMS[3:]]) == 0


def test_a_quiz_has_a_file_for_each_form_and_a_plan_is_not_lost(folder, capsys):
    assert main([*FORMS, "-o", "quiz.gift"]) == 0
    assert sorted(path.name for path in folder.glob("quiz*")) == [*(f"quiz-{f}.gift" for f in "ABC"), "quiz.plan.json"]
    before = {path: path.read_bytes() for path in folder.glob("quiz*")}
    assert main([*FORMS, "-o", "quiz.gift", "--seed", "2"]) == 2
    assert main([*FORMS, "-o", "objectives.csv"]) == 2
    assert before == {path: path.read_bytes() for path in folder.glob("quiz*")}
    assert main([*FORMS, "-o", "quiz.jsonl"]) == 0
    assert main([*FORMS, "-o", "quiz.gift", "--seed", "2", "--replace"]) == 0


def test_objectives_as_a_spreadsheet_saves_them(folder):
    lines = [
        "Unit 4",
        "",
        "Objective;Time;Format;Families;Notes",
        "Sums;1,5;Free response;fractions.yaml, dinosaurs.yaml;x",
    ]
    Path("typed.csv").write_text("\r\n".join(lines), encoding="utf-16")
    families = (Path("fractions.yaml"), Path("dinosaurs.yaml"))
    assert read_objectives("typed.csv")[0] == (Objective("Sums", 1.5, families=families),)


@pytest.mark.parametrize(
    ("columns", "cells", "message"),
    [
        ("prior", "0.7", "'prior' is not a column"),
        ("relaibility", "0.7", "Did you mean reliability"),
        ("prior_right", "3", "both"),
        ("prior_right,prior_total", "5,5", "row 2: Sums: prior_right"),
        ("choices", "1", "choices must"),
        ("choices", "essay", "not a format"),
        ("reliability", "80", "reliability must"),
        ("value", "lots", "not a number"),
    ],
)
def test_a_bad_objective_is_named(tmp_path, columns, cells, message):
    (tmp_path / "bad.csv").write_text(f"objective,minutes,families,{columns}\nSums,2,f.yaml,{cells}\n")
    with pytest.raises(InputError, match=message):
        read_objectives(tmp_path / "bad.csv")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "later release"), ({"objectives": []}, "damaged"), ({"pupils": 3}, "damaged"), ({}, None)],
)
def test_a_plan_comes_back_or_is_refused(tmp_path, change, message):
    plan = assemble([Objective("a", 1, families=(DINOSAURS,))], 2, 2, pupils=["x"], groupings={"set": ["1"]}).plan
    save_plan(plan, path := tmp_path / "t.plan.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    if message:
        with pytest.raises(InputError, match=message):
            load_plan(path)
    else:
        found = load_plan(path)
        assert (found.seats, found.forms, found.objective_of) == (plan.seats, plan.forms, plan.objective_of)
        assert found.objectives[0].families[0].samefile(DINOSAURS)


def test_marks_added_to_the_assignment_survive_a_reprint(folder, capsys):
    command, assignment = [*FORMS, "--roster", "class.csv", "-o", "quiz.gift"], folder / "quiz-assignment.csv"
    assert main(command) == main([*command, "--seed", "2", "--replace"]) == 0
    assert "in quiz-assignment.csv add columns Q1" in capsys.readouterr().err
    assert list(folder.glob("quiz-assignment*")) == [assignment]
    header, *rows = assignment.read_text("utf-8-sig").splitlines()
    assignment.write_text(marked := "\n".join([f"{header},Q1,Q2", *(f"{row},1,0" for row in rows)]), "utf-8")
    assert main([*command, "--seed", "2"]) == 0
    assert assignment.read_text("utf-8") == marked
    for other in ("class.csv", "quiz-assignment.csv"):
        before = (folder / other).read_bytes()
        assert main(["assemble", "mastery", "quiz.plan.json", "quiz-assignment.csv", "-o", other]) == 2
        assert (folder / other).read_bytes() == before
    assert main(["assemble", "mastery", "quiz.plan.json", "quiz-assignment.csv", "-o", "objectives.csv"]) == 0


def test_replacing_a_quiz_leaves_none_of_its_forms(folder):
    assert main([*FORMS, "-o", "quiz.gift"]) == main([*FORMS, "--forms", "2", "-o", "quiz.gift", "--replace"]) == 0
    assert sorted(path.name for path in folder.glob("*.gift")) == ["quiz-A.gift", "quiz-B.gift"]


def test_the_key_has_each_form_once(folder):
    assert main([*FORMS, "--roster", "class.csv", "-o", "test.docx"]) == 0
    key = ZipFile("test-key.docx").read("word/document.xml").decode()
    assert re.findall("Form [A-C]", key) == ["Form A", "Form B", "Form C"]


def test_an_item_longer_than_the_form_is_said_to_be():
    objectives = [Objective("short", 1, families=(DINOSAURS,)), Objective("long", 4, 99, families=(DINOSAURS,))]
    assert assemble(objectives, 1, 3).notes == ("No items, as one takes longer than the whole form: long.",)


def test_the_teacher_is_told_where_a_document_of_that_name_went(folder, capsys):
    (folder / "test.docx").write_text("my own test")
    assert main([*FORMS, "-o", "test.docx"]) == 0
    assert "test-old.docx" in capsys.readouterr().err
    assert (folder / "test-old.docx").read_text() == "my own test"
