import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from eval.calibration.simulations import family_test, plain_test
from mwpgen.cli import main
from mwpgen.export import Document, Sheet, export
from mwpgen.items.families import load_family, parse_family, sample
from mwpgen.measurement import (
    calibrate,
    join_family,
    read_bank,
    read_model_bank,
    read_responses,
    revise_family,
    save_calibration,
)
from mwpgen.measurement.analysis.verdicts import Cause, Verdict
from mwpgen.measurement.irt import ItemBank
from mwpgen.measurement.responses import Responses

EXAMPLES = Path(__file__).parents[3] / "examples"
HOSTILE = "=1+1<script>alert(1)</script>"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("scores.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[HOSTILE, *"bcdef"], *plain_test(0, 300, 6)[0].astype(int)])


def rows(path):
    with Path(path).open() as file:
        return list(csv.DictReader(file))


def marked(family, choices, answer):
    """A marking sheet for 300 pupils, each with instances of their own, filled in by `answer(instance, rng)`."""
    instances = sample(family, 1200, seed=1, choices=choices).instances
    sheets = [Sheet(instances[at::300], f"P{at}") for at in range(300)]
    Path("marks.xlsx").write_bytes(export(Document("Quiz", sheets), "pdf", "marking"))
    book, by_id, rng = load_workbook("marks.xlsx"), {one.id: one for one in instances}, np.random.default_rng(0)
    for row in book["Marks"].iter_rows(min_row=2):
        row[4].value = answer(by_id[row[6].value], rng)
    book.save("marks.xlsx")


def test_calibrate_writes_its_files_in_either_metric(capsys):
    assert main(["calibrate", "scores.csv", "--model", "2PL", "-o", "plain"]) == 0
    assert main(["calibrate", "scores.csv", "--scaling", "1.7", "-o", "normal"]) == 0
    plain, normal = rows("plain/items.csv")[1], rows("normal/items.csv")[1]
    assert list(plain)[:4] == ["item", "a", "b", "c"]
    assert (float(normal["a"]) * 1.7, normal["b"]) == (pytest.approx(float(plain["a"]), abs=1e-5), plain["b"])
    np.testing.assert_allclose(read_bank("normal").a, read_bank("plain").a, atol=1e-5)
    assert f"{json.loads(Path('plain/fit.json').read_text())['loglik']:.2f}" in capsys.readouterr().out
    assert len(rows("plain/abilities.csv")) == 300


def test_users_text_stays_text():
    assert main(["calibrate", "scores.csv", "-o", "fit"]) == main(["analyze", "scores.csv", "-o", "report.html"]) == 0
    for page in ("fit/report.html", "report.html"):
        text = Path(page).read_text()
        assert "&lt;script&gt;" in text and "<script" not in text and "http" not in text.replace("http-equiv", "")
    assert rows("fit/items.csv")[0]["item"] == f"'{HOSTILE}"
    assert read_bank("fit").items[0] == json.loads(Path("report.json").read_text())["items"][0]["item"] == HOSTILE


def test_an_earlier_calibration_anchors_a_later_one():
    main(["calibrate", "scores.csv", "-o", "first"])
    assert main(["calibrate", "scores.csv", "--anchors", "first", "-o", "second"]) == 0
    assert {row["status"] for row in rows("second/items.csv")} == {"anchor"}
    assert (read_bank("second").mean, read_bank("second").sd) == pytest.approx((0, 1), abs=0.01)


def test_only_an_earlier_runs_files_are_replaced(capsys):
    Path("items.csv").write_text("item,key\n")
    assert main(["calibrate", "scores.csv", "-o", "."]) == 2
    assert Path("items.csv").read_text() == "item,key\n"
    save_calibration(calibrate(family_test(0, "1pl", 60, 4, 3, 0.3)[0], "1pl"), "fit")
    assert read_model_bank("fit").items == ("m0", "m1", "m2", "m3")
    assert main(["calibrate", "scores.csv", "--anchors", "fit", "-o", "fit"]) == 2
    assert main(["calibrate", "scores.csv", "-o", "fit"]) == 0
    assert not Path("fit/models.csv").exists()


def test_a_later_format_is_refused(capsys):
    main(["calibrate", "scores.csv", "-o", "fit"])
    Path("fit/fit.json").write_text(Path("fit/fit.json").read_text().replace('"version": 1', '"version": 2'))
    assert main(["calibrate", "scores.csv", "--anchors", "fit", "-o", "next"]) == 2
    assert "later release" in capsys.readouterr().err


def test_no_convergence_is_status_1(capsys):
    table = plain_test(6, 300, 5)[0].astype(int)
    np.savetxt("twins.csv", table[:, [0, 0, 1, 2, 3]], "%d", ",", header="a,b,c,d,e", comments="")
    assert main(["calibrate", "twins.csv", "--prior", "never"]) == 1
    assert "did not converge" in capsys.readouterr().err


def test_a_marking_sheet_leads_to_a_revised_family(capsys):
    shutil.copy(EXAMPLES / "dinosaurs.yaml", "family.yaml")

    def answer(instance, rng):
        return instance.key if rng.random() < (0.3 if int(instance.values["c"]) > 55 else 0.8) else "7"

    marked(load_family("family.yaml"), 0, answer)
    assert main(["calibrate", "marks.xlsx", "--model", "1pl"]) == 0
    assert rows("calibration/models.csv")[0]["model"] == "crates"
    assert main(["analyze", "marks.xlsx", "--family", "family.yaml", "--revise", "revised.yaml"]) == 0
    assert "Added the constraint c <= 55" in capsys.readouterr().out
    assert max(int(one.values["c"]) for one in sample(load_family("revised.yaml"), 300, seed=2).instances) <= 55
    assert Path("revised.yaml").read_text().startswith("# Two steps")


def test_a_multiple_choice_marking_sheet_shows_a_wrong_key_model():
    family = load_family(EXAMPLES / "dinosaurs.yaml")

    def answer(instance, rng):
        lure = [option.misconception for option in instance.options].index("stops-after-one-step")
        return "abcd"[lure if rng.random() < 0.8 else rng.integers(4)]

    marked(family, 4, answer)
    assert main(["analyze", "marks.xlsx", "-o", "out"]) == 0
    [suspect] = json.loads(Path("out/analysis.json").read_text())["suspect_keys"]
    assert (suspect["item"], suspect["likely"]) == ("crates", "stops-after-one-step")


@pytest.mark.parametrize("name", ["dinosaurs", "fractions", "graduated-rate"])
def test_variables_are_recovered_from_the_text(name):
    family = load_family(EXAMPLES / f"{name}.yaml")
    instances = sample(family, 30, seed=1).instances
    with Path("long.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("person", "item", "correct", "text"), *(("p", one.id, 1, one.text) for one in instances)]
        )
    info = join_family(read_responses("long.csv"), family).item_info
    for at, instance in enumerate(instances):
        numbers = {key: value for key, value in instance.values.items() if value[0].isdigit()}
        assert {key: info[f"value_{key}"][at] for key in numbers} == numbers


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, 9999),
    st.integers(1, 45),
    st.integers(1, 7),
    st.floats(0.1, 1),
    st.sampled_from(["1pl", "2pl", "3pl"]),
)
def test_scant_and_lopsided_data_never_crash(seed, persons, items, p, model):
    rng = np.random.default_rng(seed)
    cells = [(person, item) for person in range(persons) for item in range(items) if rng.random() < 0.8] or [(0, 0)]
    lines = [f"{who},q{item},m{item % 2},f,A,{'A' if rng.random() < p else 'B'},g{who % 2}" for who, item in cells]
    Path("scant.csv").write_text("\n".join(["person,item,model,family,key,answer,group", *lines]))
    assert main(["calibrate", "scant.csv", "--model", model]) in (0, 2)
    assert main(["analyze", "scant.csv", "--model", model]) == 0


@pytest.mark.parametrize(
    ("cause", "outcome"),
    [
        (Cause("distractor", "stops-after-one-step", 1, 0.01, True, True, (), (), 0.4), "Dropped the distractor"),
        (Cause("variable", "thing", 1, 0.01, True, True, ('thing not in ["fossils"]',), (), None), "Added"),
        (Cause("variable", "a", 1, 0.01, True, True, ("a >= 99", "a <= 20"), (), None), "Added the constraint a <= 20"),
        (Cause("variable", "b", 1, 0.01, True, True, ("b <= 6",), (), None), "b is a radical"),
        (Cause("variable", "a", 1, 0.2, False, True, ("a <= 20",), (), None), "not certain enough"),
    ],
)
def test_only_firm_causes_that_are_not_radicals_change_a_family(cause, outcome):
    family = load_family(EXAMPLES / "dinosaurs.yaml")
    revision = revise_family(family, [Verdict("crates", (), 0, "differ", 0, 1, 1, False, cause=cause)])
    assert outcome in (revision.changes or revision.left)[0]
    assert (revision.family != family) == bool(revision.changes)


@pytest.mark.parametrize("choices", [0, 4])
@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_our_exports_serve_as_files_of_items(suffix, choices):
    instances = sample(load_family(EXAMPLES / "dinosaurs.yaml"), 5, seed=1, choices=choices).instances
    document = Document("Quiz", [Sheet(instances, "Ana"), Sheet(instances[::-1], "Bo")])
    Path(f"items.{suffix}").write_bytes(export(document, suffix))
    Path("long.csv").write_text("person,item,answer\n" + "".join(f"Ana,{one.id},{one.answer}\n" for one in instances))
    found = read_responses("long.csv", items=f"items.{suffix}")
    assert found.correct.all() and set(found.models()) == {"crates"}
    assert found.item_info["value_c"] == tuple(one.values["c"] for one in instances)
    assert [len(found.options.get(one.id, ())) for one in instances] == [choices] * 5


def test_regrouping_that_splits_a_model_is_held_fixed():
    text = (EXAMPLES / "dinosaurs.yaml").read_text().replace("    key:", "    vary: [regrouping]\n    key:")
    cause = Cause("feature", "regrouping", 1, 0.01, True, True, (), (), None)
    revision = revise_family(parse_family(text), [Verdict("crates", (), 0, "differ", 0, 1, 1, False, cause=cause)])
    assert len({one.features["regrouping"] for one in sample(revision.family, 50, seed=1).instances}) == 1


@pytest.mark.parametrize("name", ["dinosaurs", "fractions", "graduated-rate"])
def test_features_are_recovered_from_the_text(name):
    family = load_family(EXAMPLES / f"{name}.yaml")
    instances = sample(family, 30, seed=1).instances
    with Path("long.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("person", "item", "correct", "text"), *(("p", i.id, 1, i.text) for i in instances)]
        )
    info = join_family(read_responses("long.csv"), family).item_info
    for at, instance in enumerate(instances):
        assert {kind: info[f"feature_{kind}"][at] for kind in instance.features} == instance.features


def test_one_class_is_not_told_that_all_is_well(capsys):
    Path("class.csv").write_text("".join(Path("scores.csv").read_text().splitlines(True)[:26]))
    assert main(["analyze", "class.csv"]) == 0
    assert "so few answers would show only a gross one" in capsys.readouterr().out
    assert "flatters the yield" in Path("analysis.html").read_text()


def test_a_suspect_key_is_named_by_where_it_was_printed(capsys):
    lines = [f"p{p},1,{n},q{n},{int(n > 1 and p % 7 > n)}" for p in range(25) for n in (1, 2, 3)]
    Path("marks.csv").write_text("\n".join(["student,sheet,number,item,correct", *lines]))
    assert main(["analyze", "marks.csv"]) == 0
    assert "Problem 1 on sheet 1 (q1): check the key" in capsys.readouterr().out


@pytest.mark.parametrize(("drift", "named"), [(0, []), (1.5, ["item2"]), (-1.5, ["item2"])])
def test_an_anchor_that_drifted_is_named(drift, named):
    random, b = np.random.default_rng(0), np.linspace(-1.5, 1.5, 12)
    anchors = ItemBank.of([f"item{at + 1}" for at in range(6)], 1, b[:6])
    b[1] += drift
    scores = random.logistic(size=(2000, 12)) < random.normal(0.5, 1.2, (2000, 1)) - b
    warnings = calibrate(Responses.from_matrix(scores), anchors=anchors).warnings
    assert [warning.split(": ")[1].split(".")[0] for warning in warnings] == named


def test_reports_do_not_give_away_a_pupils_marks():
    names = [f"Zo{letter}" for letter in "abcdefghijklmnopqrst"]
    lines = [
        f"{name} Li,{at},{n},{name[-1]}{n},{int(at % 5 > n)},{name} has {n} pears."
        for at, name in enumerate(names)
        for n in range(4)
    ]
    Path("marks.csv").write_text("\n".join(["student,sheet,number,item,correct,text", *lines]))
    assert [main([command, "marks.csv", "-o", "out"]) for command in ("calibrate", "analyze")] == [0, 0]
    assert not any("Zo" in Path("out", name).read_text() for name in ("report.html", "analysis.html", "analysis.json"))


def test_a_full_disk_leaves_the_earlier_calibration_whole(capsys):
    resource = pytest.importorskip("resource")
    assert main(["calibrate", "scores.csv"]) == 0
    before = {path: path.read_bytes() for path in Path("calibration").iterdir()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
    try:
        assert main(["calibrate", "scores.csv", "--model", "1pl"]) == 2
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path: path.read_bytes() for path in Path("calibration").iterdir()} == before
