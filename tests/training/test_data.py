from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from mwpgen.equation import evaluate, parse_equation
from mwpgen.errors import InputError
from mwpgen.training.config import Data
from mwpgen.training.examples import SLOTS, Example, Unusable, filled, from_text
from mwpgen.training.folds import NearCopies, grouped_folds, masked_words
from mwpgen.training.keywords import Baselines, candidates
from mwpgen.training.rows import to_example
from mwpgen.training.sources import fetch
from mwpgen.training.splits import load_splits


@pytest.mark.parametrize(
    ("text", "equation", "story", "shape", "numbers"),
    [
        ("Had 3.0 , has 8.0 .", "X=(8.0-3.0)", "Had C, has B.", "x = B - C", ("8", "3")),
        ("On day 9, 2 and 2.", "2+2=x", "On day D, B and C.", "x = B + C", ("2", "2", "9")),
        ("Class B paid $1,200 for 4kg.", "1200/4", "Class N paid $ B for C kg.", "x = B / C", ("1200", "4")),
        ("Ate 3/4 of 8.", "x=8*3/4", "Ate C of B.", "x = B * C", ("8", "3/4")),
        ("Share 8 by 4.", "x=8/4", "Share B by C.", "x = B / C", ("8", "4")),
        ("5 dozen.", "x=5*12", "B dozen.", "x = B * 12", ("5",)),
        ("Side 2.", "x=2^2", "Side B.", "x = B * B", ("2",)),
        ("Got 3, has 11.", "x + 3 = 11", "Got C, has B.", "x = B - C", ("11", "3")),
        ("From num1 take num2.", "x = num2 - num1", "From C take B.", "x = B - C", ()),
        ("A、B两地用去(1/6)和15%", "x=1-[(1/6)+15%]", "A、N两地用去B和C", "x = 1 - ( B + C )", ("1/6", "15%")),
    ],
)
def test_numbers_become_slots_in_the_order_of_the_equation(text, equation, story, shape, numbers):
    assert from_text(text, equation) == Example(story, shape, numbers)


@pytest.mark.parametrize(
    ("text", "equation", "reason"),
    [
        ("Has 8.", "x = 8 - 73", "text lacks"),
        ("Has some.", "x = 1 + 2", "no number from the text"),
        ("Has 8.", "x = (8 -", "malformed"),
        ("Has 8.", "x = 8 * a", "letters"),
        ("1 2 3 4 5 6 7 8", "x = 1 + 2", "more than 7"),
    ],
)
def test_a_row_that_cannot_be_aligned_says_why(text, equation, reason):
    with pytest.raises(Unusable, match=reason):
        from_text(text, equation)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.integers(1, 30), min_size=3, max_size=3),
    st.permutations("abc"),
    st.text("+-*/", min_size=2, max_size=2),
)
def test_filling_the_slots_gives_back_the_text_and_the_answer(values, order, signs):
    numbers = dict(zip("abc", values, strict=True))
    text = "Take {a} and {b} and {c}.".format(**numbers)
    equation = f"x = ({numbers[order[0]]} {signs[0]} {numbers[order[1]]}) {signs[1]} {numbers[order[2]]}"
    example = from_text(text, equation)
    held = dict(zip(SLOTS, example.numbers, strict=False))
    assert filled(example.story, held) == text
    answer = evaluate(parse_equation(example.shape).solution, {slot: Fraction(n) for slot, n in held.items()})
    assert answer == evaluate(parse_equation(equation).solution)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("pqrstuv", min_size=1, max_size=14).map(" ".join), min_size=2, max_size=12))
def test_near_copies_are_all_found_and_share_a_fold(stories):
    index, folds = NearCopies(stories), grouped_folds(stories)
    for i, j in combinations(range(len(stories)), 2):
        first, second = set(masked_words(stories[i])), set(masked_words(stories[j]))
        near = 5 * len(first & second) >= 4 * len(first | second)
        assert (j in index.of(stories[i])) == near
        assert folds[i] == folds[j] or not near


@pytest.mark.parametrize(
    "content",
    [
        'text,equation\n"Has 8, eats 3.",x = 8 - 3\nBad 1.,x = (\n',
        "My problems\r\n\r\n Equation ;TEXT\r\nx = 8 - 3;Has 8, eats 3.\r\n;\r\nx = (;Bad 1.\r\n",
    ],
)
def test_a_csv_is_read_however_it_was_saved_and_dropped_rows_are_counted(tmp_path, content):
    path = tmp_path / "rows.csv"
    path.write_text(content)
    splits = load_splits(Data(str(path), fold=4))
    assert splits.train == [Example("Has B, eats C.", "x = B - C", ("8", "3"))]
    assert splits.dropped == {"the equation is malformed, or cannot be solved": 1}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("rows.csv", "a,b\n1,2\n", "no column named text"),
        ("rows.csv", "text,equation\nHas 8, eats 3.,8-3\n", "row 2: more cells"),
        ("rows.jsonl", '{"text": "a"}\n[1]\n', "line 2"),
        ("rows.jsonl", '{"question": "a"}\n', "needs text and equation"),
        ("rows.jsonl", "", "it is empty"),
        ("rows.csv", "text,equation\nHas 8 and eats 4.,4\n", "only a number"),
        ("rows.docx", "", "must be a .csv"),
        ("rows.jsonl", '{"text": "\\ud83d"}', "line 1"),
        ("rows.jsonl", '{"story": "Has B.", "shape": "x = B - C"}', "one that the story lacks"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        load_splits(Data(str(tmp_path / name)))


def test_a_changed_or_missing_data_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("MWPGEN_DATA", str(tmp_path))
    with pytest.raises(InputError, match="is missing"):
        fetch("arithmetic/questions.json")
    (tmp_path / "arithmetic").mkdir()
    (tmp_path / "arithmetic/questions.json").write_text("[]")
    with pytest.raises(InputError, match="wrong SHA-256"):
        fetch("arithmetic/questions.json")


@pytest.mark.parametrize(("name", "rows"), [("mawps", 1920), ("arithmetic", 1492), ("math23k", 23162)])
def test_every_row_of_a_named_set_is_kept_or_counted(shared_data, name, rows):
    splits = load_splits(Data(name))
    dropped = sum(splits.dropped.values())
    assert len(splits.train) + len(splits.valid) + len(splits.test) + dropped == rows
    assert dropped < 0.02 * rows


def test_only_the_usual_mawps_fold_leaks(shared_data):
    def leaked(folds):
        splits = load_splits(Data("mawps", folds=folds))
        index = NearCopies(example.story for example in splits.train)
        return sum(bool(list(index.of(example.story))) for example in splits.test) / len(splits.test)

    assert leaked("usual") > 0.5
    assert leaked("grouped") == 0


def test_splits_convert_to_datasets(config_file):
    pytest.importorskip("datasets")
    splits = load_splits(Data(str(config_file.with_name("rows.jsonl"))))
    first = splits.as_datasets()["test"][0]
    assert (first["story"], tuple(first["numbers"])) == (splits.test[0].story, splits.test[0].numbers)


def test_keyword_baselines():
    train = [Example(f"Ann buys B {thing} at the shop.", "x = B") for thing in ("pears", "figs", "kites")]
    story = Example("Ann buys B figs at the shop. She smiles.", "x = B")
    assert candidates(story) == ["Ann", "buys", "figs", "shop", "smiles"]
    assert Baselines(train).tfidf(story, 0.4) == ["figs", "smiles"]
    assert Baselines(train).nouns(story) == ["Ann", "figs", "shop", "She"]
    assert candidates(Example("小明有B本故事书", "x = B")) == ["小明", "本故", "事书"]


@pytest.mark.parametrize(
    ("amount", "equation"),
    [("1 1/2", "x = 6 / 1 1/2"), ("1½", "6 ÷ 1½ = 4"), ("1 1/2", "=6/1.5"), ("1 ½", "1 1/2 * x = 6")],
)
def test_equations_are_read_as_people_type_them(amount, equation):
    example = to_example({"question": f"Cut 6 feet into {amount} foot parts.", "equation": equation})
    assert example == Example("Cut B feet into C foot parts.", "x = B / C", ("6", "3/2"))


def test_an_excel_file_is_read_and_its_dropped_rows_are_named(tmp_path):
    book = Workbook()
    for row in (["Mine"], ["Problem", "Equation"], ["Has 8, eats 3.", "8 - 3 = 5"], ["Has 9, eats 3.", "9 - 3 = 5"]):
        book.active.append(row)
    book.save(tmp_path / "rows.xlsx")
    splits = load_splits(Data(str(tmp_path / "rows.xlsx"), fold=4))
    assert splits.train == [Example("Has B, eats C.", "x = B - C", ("8", "3"))]
    assert splits.summary().endswith("rows.xlsx, row 4)")
