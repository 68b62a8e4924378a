"""Answers that name their problems by form and number, in one file or in several."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mwpgen.errors import InputError
from mwpgen.measurement import read_responses

FORMS = "id,label,number,key\na1,Form A,1,11\na2,Form A,2,12\nb1,Form B,1,21\n"
MARKS = "student,form,Q1,Q2\nAna,A,1,0\nBo,b,0,\n"


def test_a_number_on_a_form_is_that_forms_problem(write, triples):
    found = read_responses(write("student,form,Q1,Q2\nAna,A,11,21\nBo,b,21,\n"), items=write(FORMS, "forms.csv"))
    assert triples(found) == [("Ana", "a1", 1), ("Ana", "a2", 0), ("Bo", "b1", 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,Q1\nAna,11\n", "has the forms A, B, and Ana has none"),
        ("student,form,Q1,Q2\nBo,B,21,5\n", "column Q2: in .* that form has no problem 2"),
    ],
)
def test_a_place_that_no_form_has_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        read_responses(write(text), items=write(FORMS, "forms.csv"))


@pytest.mark.parametrize(
    ("text", "said", "items"),
    [
        (MARKS, {}, ("Q1 (form A)", "Q2 (form A)", "Q1 (form B)")),
        (MARKS, {"about": ["form"]}, ("Q1", "Q2")),
        (MARKS.replace("A,", "7A,").replace("b,", "7B,"), {}, ("Q1", "Q2")),
        (MARKS.replace("b,0,", "b,,0"), {}, ("Q1", "Q2")),
    ],
)
def test_forms_that_each_count_from_one_have_problems_of_their_own(write, text, said, items):
    assert read_responses(write(text), **said).items == items


def test_several_files_share_named_pupils_and_items_but_not_numbered_ones(write, triples):
    first = write("person,item,correct\nAna,sum,1\nPupil 1,Q1,0\n", "one.csv")
    second = write("person,item,correct\nana,Q1,1\nPupil 1,sum,1\n", "two.csv")
    assert triples(read_responses([first, second])) == [
        *[("Ana", "sum", 1), ("Pupil 1 (one)", "Q1 (one)", 0)],
        *[("Ana", "Q1 (two)", 1), ("Pupil 1 (two)", "sum", 1)],
    ]
    with pytest.raises(InputError, match=r"two\.csv: Ana answers sum a second time"):
        read_responses([first, write("person,item,correct\nAna,sum,0\n", "two.csv")])


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(2, 8), min_size=3, max_size=8), st.sampled_from([9, 99]), st.integers(0, 2))
def test_one_code_among_one_digit_answers_is_refused(write, keys, code, at):
    keys = [*keys, 7]
    rows = [keys, keys, [key + 1 if key < 8 else 12 for key in keys], [*keys[:at], code, *keys[at + 1 :]]]
    lines = [",".join(map(str, [name, *row])) for name, row in zip(("key", "Ana", "Bo", "Cy"), rows, strict=True)]
    with pytest.raises(InputError, match=f"'{code}' looks like a code"):
        read_responses(write("\n".join([",".join(["name", *(f"q{n + 1}" for n in range(len(keys)))]), *lines])))


@pytest.mark.parametrize(
    ("rows", "is_code"),
    [
        ("Ana,q1,8,9,Ana has 10 figs and eats 2.\nBo,q1,8,7,\n", True),
        ("Ana,q1,3,9,Ana has 6 figs and eats 3.\n", False),
        ("Ana,q1,45,99,Ana has 60 figs and eats 15.\nBo,q1,45,75,\n", True),
        ("Ana,q1,45,99,Ana has 60 figs and eats 15.\nBo,q1,45,101,\n", False),
    ],
)
def test_a_nine_is_an_answer_if_the_story_or_other_pupils_explain_it(write, rows, is_code):
    path = write(f"student,item,key,answer,text\n{rows}")
    assert not read_responses(path, typed=True).correct.any()
    if is_code:
        with pytest.raises(InputError, match="looks like a code"):
            read_responses(path)
    else:
        assert not read_responses(path).correct.any()


def test_a_later_file_corrects_a_key_unless_its_id_is_mistyped(write):
    answers, forms = write("student,form,Q1\nAna,A,10\n"), write(FORMS, "forms.csv")
    assert read_responses(answers, items=[forms, write("item,key\na1,10\n", "key.csv")]).correct.all()
    with pytest.raises(InputError, match=r"key\.csv has none of the items"):
        read_responses(answers, items=[forms, write("item,key\nal,10\n", "key.csv")])


@pytest.mark.parametrize("label", ["Form A", ""])
def test_one_forms_problems_are_not_given_to_another_form(write, label):
    items = write(f"id,label,number,key\na1,{label},1,11\na2,{label},2,12\n", "forms.csv")
    text = "student,form,Q1,Q2\nAna,A,11,12\nBo,B,21,22\n"
    with pytest.raises(InputError, match="has only one form"):
        read_responses(write(text), items=items)
    assert len(read_responses(write(text), items=items, about=["form"])) == 4
    assert len(read_responses(write(text.replace("A,", "7A,").replace("B,", "7B,")), items=items)) == 4


def test_two_class_sets_share_no_item_models(write):
    rows = [f"{name},{sheet},{n},1,{name}{n}WEEK,A story" for sheet, name in enumerate("AB") for n in (1, 2)]
    text = "\n".join(["student,sheet,number,correct,item,text", *rows])
    found = read_responses([write(text.replace("WEEK", week), f"{week}.csv") for week in ("may", "june")])
    assert set(found.models()) == {f"problem {n} ({week})" for n in (1, 2) for week in ("may", "june")}


def test_numbered_items_keep_their_options_in_several_files(write):
    text = "person,item,answer,key,A,B,A_misconception,B_misconception\nAna,Q1,A,B,4,5,slip,\n"
    found = read_responses([write(text, "one.csv"), write(text, "two.csv")])
    assert tuple(found.options) == found.items == ("Q1 (one)", "Q1 (two)")


def test_pupils_numbered_alike_in_two_files_are_reported(write):
    text = "student id,pears\n1001,1\n"
    found = read_responses([write(text, "one.csv"), write(text, "two.csv")])
    assert len(found.persons) == 2 and any("1001" in note for note in found.notes)
