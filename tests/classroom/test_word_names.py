"""Pupils whose names are also English words are in their own stories, with the right keys."""

import re

import pytest

from mwpgen import check
from mwpgen.classroom import Pupil, edit_problem, make_worksheet, replace_problem
from mwpgen.classroom.storage import from_record, to_record
from mwpgen.classroom.story_names import STAND_IN, story_name, with_stand_in
from training.writer import ComposerWriter

NAMES = ["An", "He", "So", "Will", "May", "My", "Do Yun", "Nguyễn Văn An", "Her", "Summer", "Ten Lee"]


@pytest.fixture(scope="module")
def words():
    pupils = [Pupil(name, ("baking",), ["she", "he", "they", ""][at % 4]) for at, name in enumerate(NAMES)]
    return make_worksheet(roster=pupils, standard="2.OA.1", n=2, seed=1, writer=ComposerWriter())


def test_each_is_named_and_the_key_holds_under_any_other_name(words):
    assert words.complete and not any("other children" in note for note in words.notes)
    for sheet in words.sheets:
        name = rf"\b{story_name(sheet.pupil)}\b"
        for problem in sheet.problems:
            assert re.search(name, problem.text) and STAND_IN not in repr(problem)
            result = check(re.sub(name, "Zorabel", problem.text), problem.equation)
            assert (result.verdict, result.answer) == ("verified", problem.answer)


def test_their_problems_can_be_edited_replaced_and_changed_by_hand(words, writer):
    text = "An has 9 pears. An eats 4 pears. How many pears does An have left?"
    edited = edit_problem(words, 0, 1, text, "x = 9 - 4").worksheet
    assert edit_problem(edited, 0, 1, text.replace("9", "12")).worksheet.problem(0, 1).key == "8 pears"
    assert "An zorps" in edit_problem(edited, 0, 1, text.replace("eats 4", "zorps half of the")).reason
    record = to_record(edited)
    record["sheets"][0]["problems"][0]["answer"] = "6"
    assert from_record(record).problem(0, 1).answer == "5"
    assert re.search(r"\bSo\b", replace_problem(words, 2, 1, writer=writer).problem(2, 1).text)


def test_a_name_that_is_a_pronoun_is_not_read_as_the_pupil_beside_another_boy():
    story = "He has 8 pears. {} has 5 pears. He eats 3 pears. How many pears does He have?"
    assert STAND_IN not in with_stand_in(story.format("Leo"), "He")
    assert STAND_IN not in with_stand_in(story.format("His brother"), "He")
    assert with_stand_in(story.format("Ana") + " The bill is $5.", "He").count(STAND_IN) == 3


def test_a_given_name_of_two_syllables_stays_whole():
    assert [Pupil(name).called for name in ("So Yeon Park", "Mei Ling Chen", "Ana B. Kim")] == [
        "So Yeon",
        "Mei Ling",
        "Ana",
    ]


def test_a_pupil_called_he_is_never_also_she():
    assert story_name(Pupil("He Li", given="He")) == "He Li"
    worksheet = make_worksheet("x = a - b", roster=[Pupil("He", (), "she")], n=3, seed=1, writer=ComposerWriter())
    assert not any(re.search(r"(?i)\b(?:she|her)\b.*\bHe\b", p.text) for p in worksheet.sheets[0].problems)
