import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.errors import InputError
from mwpgen.measurement import Responses, read_responses
from mwpgen.measurement.responses.answers import spelling, value_of

EXPECTED = [("Ana", "q1", 1), ("Ana", "q2", 0), ("Bo", "q2", 1)]
INSTANCE = {
    "id": "q1",
    "answer": "76",
    "family": "f",
    "model": "m",
    "values": {"a": "20"},
    "options": [
        {"value": "120", "correct": False, "misconception": "stops-early"},
        {"value": "76", "correct": True, "misconception": None},
    ],
}


@pytest.mark.parametrize(
    "text",
    [
        "student,q1,q2\nAna,1,0\nBo,,1\n",
        "Quiz 3\n\nName;Class;q1;q2;Total\nAna;3a;1,0;0;1\n\nBo;3b;NA;1;1\n",
        '"","q1","q2"\n"Ana",TRUE,FALSE\n"Bo",NA,TRUE\n',
        "Person,Item,Correct\nAna,q1,1\nAna,q2,0\nBo,q1,\nBo,q2,1\n",
        "id,name,q1,q2,Score,Remarks\nAna,A. Li,1,0,1,late\nBo,B. Li,,１,1,\n",
        "name,subject,item,correct\nAna,maths,q1,1\nana,maths,q2,0\nBo,maths,q2,1\n",
        "student,item,key,answer,text\nAna,q1,2,2,One?\nAna,q2,3,7,Two?\nBo,q2,3,3,Two?\n",
        "id,item,resp\nAna,q1,1\nAna,q2,0\nBo,q2,1\n",
        "pupil,q1,q2\nKEY,B,C\nAna,b,A\nBo,,(c)\n",
        "student,item,key,answer,correct\nAna,q1,12.5,$12.50,\nAna,q2,39/8,4 7/8,0\nBo,q1,12.5,,\nBo,q2,39/8,4 7/8,\n",
    ],
)
def test_every_layout_gives_the_same_responses(write, triples, text):
    assert triples(read_responses(write(text))) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q1,q2\n1,0\n9,1\n", "row 3, column q1: '9' is not a score"),
        ("person,item,correct\nAna,q1,-1\n", "'-1' is not a score"),
        ("q1,q2\n1,0.5\n", "'0.5' is not a score"),
        ("name,q1,q2\nkey,A,D\nAna,9,B\n", "'9' is none of the options A, B, C, D"),
        ("name,q1,q2\nkey,1,5\nAna,6,5\n", "'6' is none of the options 1, 2, 3, 4, 5"),
        ("name,q1,q2\nkey,14,25\nAna,-1,25\n", "'-1' looks like a code"),
        ("name,q1,q2,q3\nkey,14,25,31\nAna,99,99,99\nBo,14,25,99\n", "'99' looks like a code"),
        ("name,q1,q2\nkey,14,25\nAna,absent,25\n", "'absent' is not a number"),
        ("name,q1,q2\nkey,3/4,25\nAna,04-Mar,25\n", "made a date"),
        ("name,q1,q2\nkey,14,25\nAna,1,0\nBo,9,1\n", "'9' is not a score"),
        ("name,q1,q2\nkey,A,\nAna,A,B\n", "q2 has no key"),
        ("name,q1,q2\nkey,#REF!,12\nAna,14,12\n", "spreadsheet error #REF!"),
        ("q1,q2\nA,B\n", "need a key"),
        ("name,q1,q2\nkey,1200,25\nAna,1.200,25\n", "a point and a comma change roles"),
        ("1,0,1\n0,1,1\n", "starts with scores"),
        ("q1,q1\n1,0\n", "two columns named q1"),
        ("q1,q2\n", "no responses"),
        ("person,item,correct\nAna,q1,\n", "no answers or marks"),
        ("person,item,correct\nAna,q1,1\nAna,q1,0\n", "row 3, column item: Ana answers q1 a second time"),
        ("person,item,correct\n,q1,1\n", "column person is empty"),
        ("person,item,correct,seconds\nAna,q1,1,-1\n", "-1 is not a time"),
        ("item,Ana,Bo\nq1,1,0\n", "a row for each pupil"),
    ],
)
def test_what_is_not_understood_is_refused_by_name(write, text, message):
    with pytest.raises(InputError, match=message):
        read_responses(write(text))


def test_declared_codes_are_gaps_or_wrong(write, triples):
    found = read_responses(write("name,q1,q2\nAna,1,8\nBo,9,1\n"), missing=[9], wrong=["8"])
    assert triples(found) == EXPECTED


def test_a_written_nine_is_an_answer(write):
    found = read_responses(write("name,q1,q2,q3\nkey,8,12,10\nAna,9,9,9\nBo,9,9,10\n"))
    assert found.correct.tolist() == [0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize(("repeats", "score"), [("first", 1), ("last", 0)])
def test_repeats_on_request(write, triples, repeats, score):
    found = read_responses(write("person,item,correct\nAna,q1,1\nAna,q1,0\n"), repeats=repeats)
    assert triples(found) == [("Ana", "q1", score)]


def test_two_pupils_with_one_name_stay_two(write):
    assert read_responses(write("name,q1,q2\nMaya,1,0\nMaya,0,1\n")).persons == ("Maya (row 2)", "Maya (row 3)")


def test_times_in_a_wide_file(write, triples):
    found = read_responses(write("name,q1,q1_time,q2,time q2\nAna,1,3.5,0,\nBo,,,1,8\n"))
    assert triples(found) == EXPECTED
    np.testing.assert_equal(found.seconds, [3.5, np.nan, 8])


def test_instances_and_people_are_joined_by_id(write):
    responses = write("person,item,answer\nAna,q1,B\nBo,q1,120\nCy,q1,76\n")
    people = write("Student,Group\nbo,x\nAna,y\n", "people.csv")
    found = read_responses(responses, items=write(json.dumps(INSTANCE), "items.jsonl"), people=people)
    assert (found.correct.tolist(), found.choice.tolist()) == ([1, 0, 1], ["B", "A", "B"])
    assert found.options["q1"][0].misconception == "stops-early"
    assert (found.models(), found.item_info["value_a"]) == (("m",), ("20",))
    assert found.person_info["group"] == ("y", "x", "")
    assert "1 of 3 pupils are not in" in found.notes[0]


def test_a_file_of_other_items_is_refused(write):
    with pytest.raises(InputError, match="has none of the items"):
        read_responses(write("q1,q2\n1,0\n"), items=write("item,key\nz,A\n", "key.csv"))


def test_items_numbered_within_their_model_are_kept_apart(write):
    found = read_responses(write("person,model,item,correct\nAna,m,1,1\nAna,n,1,0\n"))
    assert (found.items, found.models()) == (("m/1", "n/1"), ("m", "n"))


def test_a_stray_code_in_an_array_is_refused():
    with pytest.raises(InputError, match="-1 is not a score"):
        Responses.from_matrix([[1, 0], [-1, 1]])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[
            ("$12.50", "12.5"),
            ("1,200", "1200"),
            ("1 200", "1200"),
            ("12,5", "12.5"),
            ("1.200,5", "1200.5"),
            ("0,125", "1/8"),
        ],
        *[("4 7/8", "39/8"), ("1½ cups", "3/2"), ("x = −3", "-3"), ("-$4", "-4"), ("20%", "20"), ("5e-04", "0.0005")],
        *[("3 + 4", None), ("7 R 2", None), ("2 thousand", None), ("1/0", None), ("4-Mar", None), ("1e999", None)],
    ],
)
def test_written_values(text, value):
    assert value_of(text) == (value and Fraction(value))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("0123456789,./-$ e½b(", max_size=10))
def test_a_spelling_is_its_own_spelling(text):
    assert spelling(spelling(text)) == spelling(text)


@pytest.mark.parametrize(
    ("name", "items", "codes"),
    [("sat12", "key.csv", {"wrong": [8]}), ("timss2007_g8", "items.csv", {"wrong": [6, 9], "options": range(1, 6)})],
)
def test_real_choices_score_as_their_publishers_scored_them(data, name, items, codes):
    raw = read_responses(data / name / "choices.csv", items=data / name / items, **codes)
    scored = read_responses(data / name / "responses.csv", items=data / name / items)
    np.testing.assert_equal(raw.matrix(), scored.matrix()[:, [scored.items.index(item) for item in raw.items]])


def test_a_class_sets_problems_are_grouped_by_their_number(write):
    rows = [
        f"{name},{sheet},{number},1,{name}{number},,A story" for sheet, name in enumerate("AB") for number in (1, 2)
    ]
    found = read_responses(write("\n".join(["student,sheet,number,correct,item,model,text", *rows])))
    assert found.models() == ("problem 1", "problem 2") * 2


@pytest.mark.parametrize(
    "text",
    [
        "name,q1,q2,IEP,Passed,Total (2),%\nAna,1,0,1,0,1,50\nBo,,1,0,1,1,100\n",
        "name,q1,q2\nPoints Possible,1,1\nAna,1,0\nBo,,1\nOut of,1,1\n",
        "student id,q1,q2\nAna,1,\nAna,,0\nBo,,1\n",
    ],
)
def test_a_grade_books_other_rows_and_columns_are_not_answers(write, triples, text):
    assert triples(read_responses(write(text))) == EXPECTED


@pytest.mark.parametrize(
    ("text", "said", "message"),
    [
        ("name,q1,q2,Bus\nAna,1,0,1\n", {}, "the column Bus is not numbered"),
        ("name,q1,q2\nAna,1,0\nAna,1,0\n", {}, "a second time"),
        ("id,q1,q2\n7,1,0\n7,0,0\n", {}, "7 answers q1 a second time"),
        ("name,q1,q2\nkey,A,B\nAna,A,B\nkey,B,A\n", {}, "2 rows of keys"),
        ("name,q1,q2\nkey,140,25\nAna,9,35\n", {}, "'9' looks like a code"),
        ("name,q1,q2\nkey,14,25\nAna,999,35\n", {}, "'999' looks like a code"),
        ("name,q1,q2\nkey,9,25\nAna,9,25\n", {"wrong": [9]}, "also the key of q1"),
        ("name,q1,q2\nkey,9,25\nAna,9,25\n", {"missing": [9]}, "also the key of q1"),
        (
            "name,item,key,answer,A,A_misconception,B\n" + "".join(f"p{n},q,A,{n},9,,4\n" for n in "AB9"),
            {},
            "'9' looks like a code",
        ),
    ],
)
def test_what_could_pass_for_an_answer_is_refused(write, text, said, message):
    with pytest.raises(InputError, match=message):
        read_responses(write(text), **said)


def test_blanks_that_are_wrong_give_an_absent_pupil_no_zeros(write, triples):
    found = read_responses(write("name,q1,q2\nAna,1,\nBo,,\n"), wrong=[""])
    assert triples(found) == EXPECTED[:2]


def test_a_class_sets_levels_are_kept_apart(write):
    rows = [f"{name},{sheet},{n},1,{name}{n},A story" for sheet, name in enumerate("ABC") for n in (1, 2)]
    marks = write("\n".join(["student,sheet,number,correct,item,text", *rows]))
    found = read_responses(marks, people=write("name,level\nA,Support\nB,\nC,core\n", "roster.csv"))
    assert found.models()[::2] == ("problem 1 (support)", "problem 1 (core)", "problem 1 (core)")
