import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eval.prediction import cast_items
from mwpgen.cli import main
from mwpgen.errors import InputError
from mwpgen.measurement.prediction import Item, fit_predictor, item_features, read_items, regression
from mwpgen.measurement.prediction.validation import errors
from mwpgen.tables import read_table, write_csv

DATA = Path(__file__).parents[3] / "shared/data/responses"


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(regression, "TREES", 15)


def sums(count, seed):
    """Made-up items, in which each carry adds 1 to the difficulty and 30% to the time."""
    random, items = np.random.default_rng(seed), []
    for at, (a, b) in enumerate(random.integers(100, 999, (count, 2)).tolist()):
        carries = (sum(map(int, f"{a}{b}")) - sum(map(int, str(a + b)))) // 9
        measured = {
            "difficulty": carries + random.normal(0, 0.3),
            "seconds": 9 * 1.3**carries * random.lognormal(0, 0.1),
        }
        items.append(Item(f"i{at}", f"{a} + {b}", family=f"f{at % 40}", **measured))
    return items


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ana has 52 pears. She eats 38. How many are left?", {"unknown: result": 1, "borrows": 1, "steps": 1}),
        (
            "Ana has some pears. She buys 8 more pears. Now she has 15 pears. How many pears did she have at first?",
            {"unknown: start": 1, "situation: add-to": 1, "subtractions": 1},
        ),
        (
            "Ana has 8 pears. She buys some more. Now she has 15 pears. How many pears did she buy?",
            {"unknown: change": 1},
        ),
        (
            "Ana has 9 pears. Ana has 4 more pears than Bo. How many pears does Bo have?",
            {"unknown: compared amount": 1},
        ),
        ("Ana puts 24 pears equally into 4 bags. How many pears are in each bag?", {"unknown: group size": 1}),
        ("? + 8 = 15", {"unknown: start": 1}),
        ("2/3 + 3/5", {"unlike denominators": 1, "fraction numbers": 2}),
        ("1/4 + 2/4", {"unlike denominators": 0}),
        ("0.75 + 1.25", {"carries": 2, "decimal numbers": 2}),
        ("126 × 14", {"rows of a product": 2, "rows that carry": 1, "times-table facts": 2}),
        ("Red and blue, and also green. What is the chance?", {"maths not read": 1, "additive connectives": 3}),
    ],
)
def test_features(text, expected):
    found = item_features(Item("a", text))
    assert {name: found.get(name) for name in expected} == expected


NUMBER = st.one_of(st.integers(-(10**20), 10**20), st.integers(0, 99), st.sampled_from(["0.001", "2/8", "1 1/3", "5%"]))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(NUMBER, st.sampled_from("+-*÷"), NUMBER, st.sampled_from("+-*÷"), NUMBER)
def test_any_arithmetic_has_finite_features(a, first, b, second, c):
    found = item_features(Item("a", f"({a}) {first} ({b}) {second} ({c})"))
    assert all(map(math.isfinite, found.values()))
    assert found.get("steps") == 2 or (0 in (b, c) and "maths not read" in found)


def test_structure_is_learned_and_intervals_cover():
    predictor, new = fit_predictor(sums(200, 0)), sums(400, 1)
    predictions = predictor.predict(new)
    for validation in predictor.validations:
        _, linear, forest, ours = validation.errors
        assert ours.low > 0.4 > max(linear.high, forest.high)
        pairs = [
            (getattr(p, validation.target), getattr(i, validation.target))
            for p, i in zip(predictions, new, strict=True)
        ]
        assert 0.85 < np.mean([found.low < true < found.high for found, true in pairs]) < 0.97
    assert not any(each.unlike for each in predictions)
    assert "multiplications" in predictor.predict([Item("a", "300 * 400")])[0].unlike


def test_a_familys_own_difficulty_does_not_leak_into_validation():
    random = np.random.default_rng(0)
    marks, effects = random.normal(size=(2, 20))
    items = [
        Item(str(at), "Name it.", family=str(at % 20), difficulty=effects[at % 20], extra={"mark": marks[at % 20]})
        for at in range(200)
    ]
    predictor = fit_predictor(items)
    assert predictor.validations[0].used == "mean"
    assert predictor.predict(items[:1])[0].difficulty.value == pytest.approx(effects.mean())


@pytest.mark.skipif(not DATA.is_dir(), reason="needs the shared data")
def test_real_multiplication_items_are_predicted_better_than_by_the_mean():
    validations = fit_predictor([replace(item, extra={}) for item in cast_items(DATA)]).validations
    assert [(each.target, each.errors[-1].low > 0.15) for each in validations] == [
        ("difficulty", True),
        ("seconds", True),
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"family": "one"}, "30 items in 1 families"),
        ({"family": ""}, "30 items in 1 families"),
        ({"difficulty": None, "seconds": None}, "No item has"),
        ({"seconds": -1}, "i0 took -1 seconds"),
        ({"difficulty": math.inf}, "not a usable number"),
        ({"equation": "x = a + b"}, "i0: The equation x = a . b needs its numbers"),
    ],
)
def test_items_that_cannot_be_learned_from_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        fit_predictor([replace(item, **change) for item in sums(30, 0)])


def test_reading(tmp_path):
    path = tmp_path / "new.jsonl"
    path.write_text('{"id": "a", "text": "1 + 2", "family": "f", "standard": "1.OA.1"}\n\n{"text": "3 + 4"}\n')
    assert read_items(path)[0] == [Item("a", "1 + 2", family="f", level="1.OA.1"), Item("row 3", "3 + 4")]
    path.write_text("\n".join(json.dumps({"text": "1 + 2", "family": "f", "model": m, "b": 1}) for m in "vwxyz"))
    assert [item.family for item in read_items(path)[0]] == list("vwxyz")
    path.write_text("[1]")
    with pytest.raises(InputError, match="line 1 is not a JSON object"):
        read_items(path)
    (tmp_path / "items.csv").write_text("item,b\na,1\n")
    with pytest.raises(InputError, match="no column named text"):
        read_items(tmp_path)


def test_option_b_is_never_taken_for_the_difficulty(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text("text,A,B,C\n1 + 2,2,3,4\n")
    with pytest.raises(InputError, match="B may be an option"):
        read_items(path)
    assert read_items(path, new=True)[0][0].difficulty is None
    path.write_text("text,A,B,C,difficulty\n1 + 2,2,3,4,0.5\n")
    assert read_items(path)[0][0].difficulty == 0.5


def test_the_command(tmp_path, capsys):
    write_csv(
        tmp_path / "items.csv",
        ["item", "text", "family", "b"],
        [(i.id, i.text, i.family, i.difficulty) for i in sums(60, 0)],
    )
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    write_csv(new, ["item", "text"], [("=easy", "211 + 322"), ("hard", "788 + 697")])
    assert main(["predict", str(tmp_path), str(new), "-o", str(out), "--format", "json"]) == 0
    easy, hard = json.loads(capsys.readouterr().out)["predictions"]
    assert easy["difficulty"]["high"] < hard["difficulty"]["low"]
    assert easy["seconds"] is None
    assert "'=easy" in out.read_text(encoding="utf-8")
    assert read_table(out).numbers(1)[1] == pytest.approx(hard["difficulty"]["value"], abs=0.001)
    assert main(["predict", str(tmp_path), str(new)]) == 0
    assert "The features beat the mean" in capsys.readouterr().out
    assert main(["predict", str(tmp_path), str(new), "-o", str(tmp_path / "items.csv")]) == 2


def test_a_gain_over_five_families_is_seldom_claimed_by_luck():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(5.0), 4)
    runs = (np.repeat(random.normal(size=(2, 5)), 4, axis=1) for _ in range(400))
    claims = [errors({"mean": one, "ours": other}, 0 * groups, groups)[1].low > 0 for one, other in runs]
    assert np.mean(claims) < 0.04


def test_a_difficulty_that_was_not_measured_is_not_learned(tmp_path):
    rows = ["1,0.5,0.2,estimated", "0.02,80,90,estimated", "-1,2,0.3,estimated", "1,0.1,0.6,inherited"]
    (tmp_path / "items.csv").write_text("a,b,se_b,status,text\n" + "".join(f"{row},3 + 4\n" for row in rows))
    assert [item.difficulty for item in read_items(tmp_path)[0]] == [0.5, None, None, None]


def test_predictions_replace_only_earlier_predictions(tmp_path, capsys):
    items, roster, out = (str(tmp_path / name) for name in ("items.csv", "roster.csv", "out.csv"))
    Path(items).write_text("text,b,family\n" + "".join(f"{n} + 4,{n / 9},{n % 5}\n" for n in range(20)))
    Path(roster).write_text("name\nAna\n")
    assert [main(["predict", items, items, "-o", path]) for path in (roster, out, out)] == [2, 0, 0]
    assert Path(roster).read_text() == "name\nAna\n"
