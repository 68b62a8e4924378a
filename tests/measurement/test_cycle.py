"""A test developer's whole cycle through the commands: families, forms, answers, analysis, revision and new forms."""

import json
from pathlib import Path

import pytest

from eval.cycle import EXAMPLE, FAMILIES, export_forms, sit
from mwpgen.cli import main
from mwpgen.items.families import load_family, parse_family
from mwpgen.measurement import analyze, read_responses, revise_family
from mwpgen.tables import read_table, write_csv

NAMED = [word for path in FAMILIES for word in ("--family", str(path))]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_moodle_reports(papers, wrong):
    """A Responses report for each form's quiz, in which someone has mistyped the key of the item `wrong`."""
    for label in "ABCD":
        rows = []
        for name, form, answers in papers:
            if form[0]["label"].endswith(label):
                keys = [int(row["answer"]) + 10 * (row["id"] == wrong) for row in form]
                cells = [
                    cell for each in zip((row["text"] for row in form), answers, keys, strict=True) for cell in each
                ]
                rows.append([name, "Sam", "Finished", sum(map(int.__eq__, answers, keys)), *cells])
        questions = [f"{word} {n}" for n in range(1, 25) for word in ("Question", "Response", "Right answer")]
        write_csv(f"{label}.csv", ["Last name", "First name", "State", "Grade/24.00", *questions], rows)
    return [f"{label}.csv" for label in "ABCD"]


def findings():
    data = json.loads(Path("analysis.json").read_text())
    differing = [one["name"] for one in data["models"] + data["families"] if one["verdict"] == "differ"]
    return [(one["item"], one["likely"]) for one in data["suspect_keys"]], differing


def test_planted_faults_are_found_and_mended_and_nothing_else_is_reported():
    rows = export_forms(Path("forms.csv"))
    wrong = next(row for row in rows if row["model"] == "shells")
    reports = write_moodle_reports(list(sit(rows, 400, seed=2)), wrong["id"])
    assert main(["calibrate", *reports, "--items", "forms.csv", "-o", "fit"]) == 0
    difficulty = {row["model"]: float(row["b"]) for row in read_table("fit/models.csv").records()}
    assert difficulty["figs"] - difficulty["pears"] == pytest.approx(1, abs=0.3)

    assert main(["analyze", *reports, "--items", "forms.csv", *NAMED, "--revise", "revised"]) == 0
    assert findings() == ([(wrong["id"], wrong["answer"])], ["hay", "take-away"])

    revised = [str(Path("revised", path.name)) for path in FAMILIES]
    assert main(["export", *revised, "--forms", "4", "-n", "12", "--retake-of", "forms.csv", "-o", "new.csv"]) == 0
    new = list(read_table("new.csv").records())
    assert {row["id"] for row in new}.isdisjoint(row["id"] for row in rows)
    assert {row["model"] for row in new} == {"pears", "shells", "cookies", "hay", "charts", "kites"}
    assert max(int(row["valueb"]) for row in new if row["model"] == "hay") == 6

    assert main(["analyze", *write_moodle_reports(list(sit(new, 400, seed=3)), ""), "--items", "new.csv"]) == 0
    assert findings() == ([], [])


def test_another_familys_model_of_the_same_name_is_not_revised():
    export_forms(Path("forms.csv"))
    other = Path(FAMILIES[1]).read_text().replace(f"id: {load_family(FAMILIES[1]).id}", "id: other", 1)
    analysis = analyze(read_responses(EXAMPLE / "answers.csv", items="forms.csv", typed=True))
    assert revise_family(load_family(FAMILIES[1]), analysis.models).changes
    assert not revise_family(parse_family(other), analysis.models).changes


def test_the_guides_answers_are_to_the_forms_that_it_exports():
    """If sampling has changed on purpose, `python -m eval.cycle --example` writes them again."""
    export_forms(Path("forms.csv"))
    assert main(["analyze", str(EXAMPLE / "answers.csv"), "--items", "forms.csv", "--typed"]) == 0
    assert findings() == ([], ["hay", "take-away"])
