"""`mwpgen export` and `mwpgen generate -o`, as teachers and test developers use them."""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest
from lxml import etree
from pypdf import PdfReader

from mwpgen.cli import main
from mwpgen.export import FORMATS, used_ids
from mwpgen.items.families import load_family

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = """
format: 1
id: pears
title: Pears
models:
  - id: eat
    stem: "Ana has {a} pears. She eats {b} pears. How many pears are left?"
    variables:
      a: {type: whole, min: 6, max: 9}
      b: {type: whole, min: 2, max: 4}
    key: a - b
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder with the example families. Returns its exit status and its messages."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    Path("small.yaml").write_text(SMALL)

    def command(line):
        status = main(line.split())
        captured = capsys.readouterr()
        assert captured.out == "" or line.startswith("worksheet") or "--replace" in line
        return status, captured.err

    return command


def rows(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


def ids(name, family="small.yaml"):
    return used_ids([name], [load_family(family)])


@pytest.mark.parametrize("format", FORMATS)
def test_a_retake_repeats_nothing_of_an_export_in_any_format(run, format):
    first = f"first{FORMATS[format].suffix}"
    assert run(f"export small.yaml --to {format} -n 7 -o {first}")[0] == 0
    status, said = run(f"export small.yaml -n 7 --retake-of {first} -o second.jsonl")
    assert (status, len(ids(first)), len(ids("second.jsonl"))) == (1, 7, 5)
    assert not ids(first) & ids("second.jsonl")
    assert "only 5 unused" in said


def test_a_canvas_retake_overwrites_nothing(run, unzip):
    command = "export dinosaurs.yaml graduated-rate.yaml --to canvas -n 20"
    run(f"{command} -o quiz.zip")
    quiz = Path("quiz.zip").read_bytes()
    status, said = run(f"{command} --retake-of quiz.zip -o quiz.zip")
    assert (status, Path("quiz.zip").read_bytes()) == (2, quiz)
    assert "would be lost" in said
    assert run(f"{command} --retake-of quiz.zip -o retake.zip")[0] == 0
    first, second = (
        etree.fromstring(list(unzip(Path(n).read_bytes()).values())[1]) for n in ("quiz.zip", "retake.zip")
    )
    assert [len(group.findall("{*}item")) for group in second.findall(".//{*}section/{*}section")] == [20, 20]
    for path in ("//*[@title]/@ident", "//*[local-name()='presentation']//*[local-name()='mattext']/text()"):
        assert not set(first.xpath(path)) & set(second.xpath(path))


def test_a_reworded_model_keeps_its_ids_and_is_checked_again(run):
    def export(stem):
        Path("small.yaml").write_text(SMALL.replace("She eats", stem))
        return run("export small.yaml --to moodle -n 5 -o bank.xml")

    export("She eats")
    before = etree.parse("bank.xml")
    export("Then she sells")
    after = etree.parse("bank.xml")
    assert after.xpath("//idnumber/text() | //category/text/text()") == before.xpath(
        "//idnumber/text() | //category/text/text()"
    )
    assert all("Then she sells" in text for text in after.xpath("//questiontext/text/text()"))
    status, said = export("She finds")
    assert (status, "eat" in said) == (2, True)
    assert "She finds" not in Path("bank.xml").read_text(encoding="utf-8")


def test_typed_answers_get_feedback_for_each_misconception(run):
    run("export dinosaurs.yaml -n 6 -o bank.xml")
    questions = etree.parse("bank.xml").xpath("question[@type='numerical']")
    assert len(questions) == 6
    assert all(question.xpath("answer[@fraction='0']/feedback/text/text()") for question in questions)


def test_parallel_forms_match_model_for_model(run, unzip):
    assert run("export dinosaurs.yaml fractions.yaml --to qti21 --forms 4 --choices 4 -n 3 -o form.zip")[0] == 0
    tables = (unzip(Path(f"form-{letter}.zip").read_bytes())["items.csv"].decode("utf-8-sig") for letter in "ABCD")
    forms = [list(csv.DictReader(io.StringIO(table))) for table in tables]
    assert len({tuple((row["family"], row["model"]) for row in form) for form in forms}) == 1
    assert len({row["id"] for form in forms for row in form}) == 24
    row = forms[0][0]
    assert row[row["correct_option"]] == row["answer"]
    assert all(row[f"{letter}_misconception"] for letter in "ABCD" if letter != row["correct_option"])
    assert any(value for name, value in row.items() if name.startswith("value_"))


def test_asking_for_too_many_gives_no_duplicates(run):
    status, said = run("export small.yaml -n 500 -o all.jsonl")
    assert (status, len(rows("all.jsonl")), len({row["text"] for row in rows("all.jsonl")})) == (1, 12, 12)
    assert "only 12" in said
    status, said = run("export small.yaml -n 5 --forms 3 -o forms.jsonl")
    assert (status, len(rows("forms.jsonl"))) == (1, 12)
    assert "only 4 of 5" in said


def test_each_model_can_be_a_group(run):
    run("export fractions.yaml --by-model -n 2 -o all.jsonl")
    pairs = {(row["group"], row["model"]) for row in rows("all.jsonl")}
    assert len(pairs) == len({group for group, _ in pairs}) == len(load_family("fractions.yaml").models)


def test_json_lines_export_again_as_they_were(run):
    run("export dinosaurs.yaml graduated-rate.yaml -n 3 --choices 4 -o a.jsonl")
    run("export dinosaurs.yaml graduated-rate.yaml -n 3 --choices 4 -o direct.gift")
    assert run("export a.jsonl -o again.gift")[0] == 0
    direct, again = (re.sub(r"\(\w{6}\)", "", Path(name).read_text("utf-8")) for name in ("direct.gift", "again.gift"))
    assert again == direct


def test_a_lone_problem_keeps_its_options(run, problem):
    options = problem(wrong=[("11", "adds", "No.")]).as_dict()["options"]
    Path("a.jsonl").write_text(json.dumps(problem().as_dict() | {"options": options}))
    run("export a.jsonl -o b.jsonl")
    assert rows("b.jsonl")[0]["options"] == options


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"answer": "6"}, "the story gives 5"),
        ({"equation": "x = 8 + 3"}, "mismatch"),
        ({"equation": "x = 8 + 3", "verdict": "unchecked"}, "mismatch"),
        ({"text": None}, "no story"),
        ({"family": "f", "solution": [1]}, "must be text"),
    ],
)
def test_an_edited_line_is_refused(run, problem, change, cause):
    Path("a.jsonl").write_text(json.dumps(problem().as_dict()) + "\n" + json.dumps(problem().as_dict() | change))
    status, said = run("export a.jsonl -o a.pdf")
    assert (status, "line 2" in said, cause in said, Path("a.pdf").exists()) == (2, True, True, False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export small.yaml -o q.zip", "canvas or qti21"),
        ("export small.yaml small.yaml -o q.pdf", "given 2 times"),
        ("export none.yaml -o q.pdf", "Cannot read"),
        ("export small.yaml -n 0 -o q.pdf", "1 or more"),
        ("export small.yaml -n 30000 -o q.csv", "at most 20,000"),
        ("export small.yaml --forms 27 -o q.pdf", "from 1 to 26"),
        ("export small.yaml --forms 13 -o q.pdf", "too few variants"),
        ("export small.yaml --retake-of fractions.yaml -o q.pdf", "holds no problem"),
        ("export a.pdf -o q.docx", "no saved set"),
        ("export a.jsonl -n 3 -o q.pdf", "is for families"),
        ("generate x=a+b --format pdf", "Add -o"),
        ("generate x=a+b -o q.zip", "canvas or qti21"),
        ("generate x=a+b -o q.doc", "cannot be a .doc"),
        ("generate x=a+b -o q.yaml", "cannot be a .yaml"),
        ("generate x=a+b --format text -o q.pdf", "cannot be a .pdf"),
        ("generate x=a+b --format jsonl -o q.set.json", "cannot be named"),
        ("generate x=a+b --format gift -o q.json", "cannot be named"),
        (f"export small.yaml -o {'q' * 245}.pdf", "too long"),
        ("generate x=a+b --raw -o q.pdf", "--raw"),
        ("generate x=a+b -n 6000 -o q.pdf", "at most 3,000"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(run, line, cause):
    status, said = run(line)
    assert (status, cause in said, list(Path().glob("q*"))) == (2, True, [])


def printed(name):
    return [" ".join(page.extract_text().split()) for page in PdfReader(name).pages]


def test_generate_prints_a_sheet_whose_seventh_problem_can_be_swapped(run):
    """With the shipped model."""
    assert run("generate --standard 3.OA.3 --topic dinosaurs --seed 1 -o sheet.pdf")[0] == 0
    assert run("export sheet.set.json -o before.jsonl")[0] == 0
    assert run("export sheet.pdf -o sheet.docx")[0] == 0
    status, said = run("worksheet sheet.pdf --replace 7")
    assert (status, "sheet-key.docx" in said, "marking-2" in said) == (0, True, False)
    run("export sheet.set.json -o after.jsonl")
    before, after = rows("before.jsonl"), rows("after.jsonl")
    assert [old == new for old, new in zip(before, after, strict=True)] == [number != 7 for number in range(1, 11)]
    (sheet,), (key,) = printed("sheet.pdf"), printed("sheet-key.pdf")
    assert all(row["text"].replace(" ", "") in sheet.replace(" ", "") and row["id"] in key for row in after)
    assert before[6]["id"] not in sheet + key


def test_generate_writes_multiple_choice_to_stdout(capsysbinary):
    """With the shipped model."""
    assert main(["generate", "x = a - b", "-n", "2", "--seed", "1", "--choices", "4", "--format", "moodle"]) == 0
    questions = etree.fromstring(capsysbinary.readouterr().out).xpath("question[@type='multichoice']")
    assert [sorted(question.xpath("answer/@fraction")) for question in questions] == [["0", "0", "0", "100"]] * 2


def test_a_second_canvas_quiz_in_the_folder_has_new_variants_and_each_keeps_its_own(run):
    Path("photos.zip").write_bytes(b"PK not an archive")
    command = "export small.yaml --to canvas -n 4 -o"
    said = [run(f"{command} {name}.zip")[1] for name in "abc"]
    quizzes = [ids(f"{name}.zip") for name in "abc"]
    assert len(set().union(*quizzes)) == 12
    assert ["are left out" in each for each in said] == [False, True, True]
    shutil.copy("b.zip", "copy.zip")
    assert [run(f"{command} {name}.zip")[0] for name in "abc"] == [0, 0, 0]
    assert [ids(f"{name}.zip") for name in "abc"] == quizzes
    assert run(f"{command} d.zip")[0] == 2
    assert (run(f"{command} d.zip --seed 1")[0], ids("d.zip")) == (0, quizzes[0])


def test_canvas_forms_keep_their_variants_when_exported_again(run):
    forms = []
    for _ in range(2):
        run("export small.yaml --to canvas -n 2 --forms 2 -o form.zip")
        forms.append([ids(f"form-{letter}.zip") for letter in "AB"])
    assert forms[0] == forms[1]


def test_every_misconception_gets_typed_feedback_and_none_changes_an_id(run):
    run("export small.yaml -n 12 -o plain.xml")
    slips = {"adds": "a + b", "multiplies": "a * b", "keeps-a": "a", "keeps-b": "b", "one-short": "a - b - 1"}
    lines = [f"      - {{misconception: {name}, value: {value}, feedback: {name}}}\n" for name, value in slips.items()]
    Path("small.yaml").write_text(f"{SMALL}    distractors:\n{''.join(lines)}")
    run("export small.yaml -n 12 -o bank.xml")
    bank = etree.parse("bank.xml")
    assert bank.xpath("//idnumber/text()") == etree.parse("plain.xml").xpath("//idnumber/text()")
    for question in bank.xpath("question[@type='numerical']"):
        a, b = map(int, re.findall(r"\d+", question.findtext("questiontext/text")))
        assert question.xpath("answer[@fraction='100']/text/text()") == [str(a - b)]
        wrong = sorted(map(int, question.xpath("answer[@fraction='0']/text/text()")))
        assert wrong == sorted({a + b, a * b, a, b, a - b - 1} - {a - b, 0})


@pytest.mark.parametrize(("text", "key"), [("Ana has 31 pears.", "27 pears"), ("Ana has 8 plums.", "4 plums")])
def test_an_edited_instance_never_keeps_its_old_steps(run, problem, text, key):
    row = problem(answer="4", solution=("8 − 4 = 4 pears",)).as_dict() | {"family": "f", "id": "m-1", "model": "m"}
    row |= {"text": f"{text} She eats 4. How many are left?", "equation": f"x = {text.split()[2]} - 4"}
    Path("a.jsonl").write_text(json.dumps(row | {"answer": key.split()[0]}))
    assert run("export a.jsonl -o b.jsonl")[0] == 0
    assert rows("b.jsonl")[0]["solution"] == [f"{text.split()[2]} − 4 = {key}"]


def test_a_quiz_from_a_class_set_says_that_it_holds_names(run, problem):
    Path("a.jsonl").write_text(json.dumps(problem().as_dict() | {"student": "Ana"}))
    assert "pupils' names" in run("export a.jsonl -o a.gift")[1]


def saved_draw():
    sheets = json.loads(Path("sheet.draw.json").read_text())["draw"]["sheets"]
    return [sheet["problems"] for sheet in sheets]


def test_a_swap_changes_one_problem_of_every_form_and_every_copy(run):
    run("export fractions.yaml -n 4 --forms 2 --choices 4 --title Sums -o sheet.pdf")
    assert run("export sheet.pdf -o sheet.docx")[0] == 0
    before = saved_draw()
    assert run("export sheet.pdf --replace 3")[0] == 0
    for old, new in zip(before, saved_draw(), strict=True):
        assert [a == b for a, b in zip(old, new, strict=True)] == [True, True, False, True]
        assert (new[2]["model"], len(new[2]["options"])) == (old[2]["model"], 4)
    wanted = {problem["id"] for sheet in saved_draw() for problem in sheet}
    files = ("sheet.pdf", "sheet-key.pdf", "sheet.docx", "sheet-key.docx", "sheet-marking.xlsx")
    assert [ids(name, "fractions.yaml") for name in files] == [wanted] * 5
    assert PdfReader("sheet.pdf").metadata.title == "Sums"


def test_swaps_never_bring_back_a_problem(run):
    run("export small.yaml -n 7 -o first.pdf")
    run("export small.yaml -n 3 --retake-of first.pdf -o sheet.pdf")
    seen = ids("first.pdf") | ids("sheet.pdf")
    for _ in range(2):
        assert run("export sheet.pdf --replace 1")[0] == 0
        seen |= ids("sheet.pdf")
    assert len(seen) == 12
    last = Path("sheet.pdf").read_bytes()
    status, said = run("export sheet.pdf --replace 1")
    assert (status, "no unused variant" in said, Path("sheet.pdf").read_bytes()) == (2, True, last)


def test_a_swap_is_refused_unless_the_draw_is_the_sheet_s_own(run):
    run("export small.yaml -n 3 -o sheet.pdf")
    assert "no problem 4" in run("export sheet.pdf --replace 4")[1]
    run("export small.yaml -n 3 --choices 4 -o sheet.docx")
    assert "does not hold" in run("export sheet.pdf --replace 1")[1]
    saved = Path("sheet.draw.json")
    for text in (saved.read_text().replace('"answer": "', '"answer": "1'), saved.read_text()[:99], "[]"):
        saved.write_text(text)
        assert "damaged or was edited" in run("export sheet.docx --replace 1")[1]


def test_a_pattern_that_the_shell_left_alone_names_its_files(run):
    assert run("export [ds]*.yaml -n 2 -o both.jsonl")[0] == 0
    assert {row["family"] for row in rows("both.jsonl")} == {"dig-site", "pears"}
