"""Exports of quiz platforms. The samples are model-written, in the layouts that the platforms use."""

import pytest

from mwpgen.errors import InputError
from mwpgen.measurement import read_responses

PEARS, FIGS = "Ana has 8 pears. She eats 3. How many are left?", "Bo has 1,200 figs. He eats 2. How many are left?"
ITEMS = f'id,model,text,key\npears-1,pears,{PEARS},5\nfigs-1,figs,"{FIGS}",1198\n'
MOODLE = '"Last name","First name","Email address",State,"Started on",Completed,"Time taken",Grade/10.00,'
ANA = 'Li,Ana,a@s.example,Finished,"2 May 2026 8:40 AM","2 May 2026 8:45 AM","5 mins"'
BO = 'One,Student,b@s.example,Finished,"2 May 2026 8:40 AM","2 May 2026 8:46 AM","6 mins"'
GRADES = (
    f'{MOODLE}"Q. 1 /3.33","Q. 2 /6.67"\n{ANA},3.33,3.33,0.00\n{BO},6.67,-,6.67\n'
    'Wu,Cy,c@s.example,"In progress","2 May 2026 8:41 AM",-,-,-,-,-\n"Overall average",,,,,,,5.00,1.67,3.33\n'
)
SAMPLES = {
    "moodle grades": GRADES,
    "moodle in German": (
        'Nachname,Vorname,E-Mail-Adresse,Status,Begonnen,Beendet,Dauer,"Bewertung/2,00","F 1 /1,00","F 2 /1,00"\n'
        f'{ANA},"1,00","1,00","0,00"\n{BO},"1,00",-,"1,00"\nGesamtdurchschnitt,,,,,,,"1,00","0,50","0,50"\n'
    ),
    "moodle responses": (
        f'{MOODLE}"Question 1","Response 1","Right answer 1","Question 2","Response 2","Right answer 2"\n'
        f'{ANA},5.00,"{PEARS}\n\nType only the number.",5.0,5,"{FIGS}\n: 1,198\n; 1,202\n","1,202","1,198"\n'
        f'{BO},5.00,"{PEARS}\n\nType only the number.",-,5,"{FIGS}\n: 1,202\n; 1,198\n","1,198","1,198"\n'
    ),
    "canvas": (
        f'name,id,sis_id,section,submitted,attempt,71: {PEARS}Type only the number.,1.0,"72: {FIGS}",2.0,'
        "73: Any comments?,0.0,n correct,n incorrect,score\n"
        "Ana Li,11,,7B,2026-05-02 08:45:00 UTC,1,5.0000,1.0,idk,0.0,no,0.0,1,1,1.0\n"
        'Student One,12,,7B,2026-05-02 08:46:00 UTC,1,,0.0,"1,198.0000",2.0,,0.0,1,1,2.0\n'
    ),
    "new quizzes": (
        f'Name,ID,SectionNames,Attempt,ItemID,ItemType,{PEARS},EarnedPoints,Status,ItemID,ItemType,"{FIGS}",'
        "EarnedPoints,Status,NumberOfCorrect,OverallScore\n"
        "Ana Li,11,7B,1,71,numeric,5,1.0,Graded,72,numeric,12,0.0,Graded,1,1\n"
        "Student One,12,7B,1,71,numeric,,0.0,Not Attempted,72,numeric,1198,2.0,Graded,1,2\n"
    ),
    "google": (
        f"Timestamp,Total score,Name,Name [Score],Name [Feedback],1. {PEARS},1. {PEARS} [Score],1. {PEARS} [Feedback],"
        f'"{FIGS}","{FIGS} [Score]","{FIGS} [Feedback]"\n'
        "2026/05/02 8:45:00 AM EST,1.00 / 3,Ana Li,-- / 0,,5,1.00 / 1,,9,0.00 / 2,\n"
        "2026/05/02 8:46:00 AM EST,2.00 / 3,Student One,-- / 0,,,0.00 / 1,,1198,2.00 / 2,\n"
    ),
    "microsoft": (
        "ID,Start time,Completion time,Email,Name,Total points,Quiz feedback,Class,Points - Class,Feedback - Class,"
        f'{PEARS},Points - {PEARS},Feedback - {PEARS},"{FIGS}","Points - {FIGS}","Feedback - {FIGS}"\n'
        "1,5/2/26 8:40,5/2/26 8:45,anonymous,Ana Li,10,,7B,0,,5,10,,9,0,\n"
        "2,5/2/26 8:40,5/2/26 8:46,anonymous,Student One,10,,7C,0,,4,0,,1198,10,\n"
    ),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_export_gives_the_same_marks(write, name):
    found = read_responses(write(SAMPLES[name]))
    assert (found.persons, found.matrix().tolist()) == (("Ana Li", "Student One"), [[1, 0], [0, 1]])


@pytest.mark.parametrize("name", [name for name in SAMPLES if PEARS in SAMPLES[name]])
def test_questions_are_identified_by_their_text(write, name):
    found = read_responses(write(SAMPLES[name]), items=write(ITEMS, "items.csv"))
    assert (found.items, found.models()) == (("pears-1", "figs-1"), ("pears", "figs"))
    assert found.matrix().tolist() == [[1, 0], [0, 1]]


def test_a_story_with_other_numbers_is_another_item(write):
    items = write(ITEMS.replace("1,200", "1.200").replace("8 pears", "-8 pears"), "items.csv")
    with pytest.raises(InputError, match="has none of the items"):
        read_responses(write(SAMPLES["google"]), items=items)


def test_variants_of_one_question_are_instances_of_one_model(write):
    found = read_responses(write(SAMPLES["moodle responses"].replace("8 pears", "7 pears", 1)))
    assert (found.items, found.models()) == (("Q1 variant 1", "Q1 variant 2", "Q2"), ("Q1", "Q1", ""))


def test_a_question_that_was_not_drawn_is_a_gap(write):
    assert len(read_responses(write(SAMPLES["canvas"].replace(",1,,0.0,", ",1,,,")))) == 3


@pytest.mark.parametrize(("repeats", "marks"), [("first", [0, 1]), ("last", [1, 0])])
def test_attempts_go_by_their_number_and_not_their_row(write, repeats, marks):
    text = SAMPLES["canvas"].replace("Student One,12", "Ana Li,11").replace("UTC,1,5", "UTC,2,5")
    with pytest.raises(InputError, match="Ana Li took the quiz more than once"):
        read_responses(write(text))
    assert read_responses(write(text), repeats=repeats).matrix().tolist() == [marks]


def test_namesakes_stay_two_pupils(write):
    assert read_responses(write(GRADES.replace("One,Student", "Li,Ana"))).persons == (
        "Ana Li (row 2)",
        "Ana Li (row 3)",
    )


def test_partial_credit_is_the_users_choice(write):
    path = write(GRADES.replace("3.33,0.00", "3.33,2.00"))
    with pytest.raises(InputError, match=r"row 2, column Q\. 2 /6\.67: this answer earned part"):
        read_responses(path)
    assert (len(read_responses(path, wrong=["partial"])), len(read_responses(path, missing=["partial"]))) == (4, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'{MOODLE}"Response 1","Response 2"\n{ANA},5.00,5,7\n', 'Tick "question text"'),
        (f'{MOODLE}"Antwort 1","Antwort 2"\n{ANA},5.00,5,7\n', "language set to English"),
        ("First name,Quiz: A (Real),Last downloaded from this course\nAna,7.00,1777\n", "Moodle's grade book"),
        ("Student,ID,SIS Login ID,Quiz (71)\nPoints Possible,,,10\nAna,11,ana,7\n", "Canvas's grade book"),
        (f"Timestamp,Score,{PEARS}\n5/2/2026 8:45:00,1 / 1,5\n", "Download responses"),
        (f"ID,Start time,Completion time,{PEARS}\n1,8:40,8:45,5\n", "only for a quiz"),
    ],
)
def test_an_export_without_marks_is_refused_with_the_way_to_get_them(write, text, message):
    with pytest.raises(InputError, match=message):
        read_responses(write(text))


def test_a_forms_sheet_of_answers_is_scored_with_the_items(write, triples):
    path = write(f'Timestamp,Score,Name,{PEARS},"{FIGS}"\n5/2/2026 8:45:00,1 / 2,Ana,5,1202\n')
    assert triples(read_responses(path, items=write(ITEMS, "items.csv"))) == [
        ("Ana", "pears-1", 1),
        ("Ana", "figs-1", 0),
    ]


FORM = f'id,label,number,text,key\npears-1,,1,{PEARS},5\nfigs-1,,2,"{FIGS}",1198\n'


@pytest.mark.parametrize("name", ["moodle responses", "google", "microsoft"])
def test_other_stories_are_not_joined_by_their_number(write, name):
    items = write(FORM.replace("8 pears", "9 pears").replace("1,200", "1,300"), "items.csv")
    with pytest.raises(InputError, match=r"Ana has 8 pears.* is not in .*items\.csv"):
        read_responses(write(SAMPLES[name]), items=items)


@pytest.mark.parametrize("sign", ["-", "×", "/"])
def test_a_sum_with_another_sign_is_another_item(write, sign):
    items = write(f'id,text\nsum,What is 8 + 3?\nfigs-1,"{FIGS}"\n', "items.csv")
    path = write(SAMPLES["google"].replace(PEARS, f"What is 8 {sign} 3?"))
    assert read_responses(path, items=items).items == ("Q1", "figs-1")


def test_an_answer_sheets_titles_give_the_numbers(write, triples):
    path = write(SAMPLES["microsoft"].replace("Class", "Room").replace(PEARS, "Question 2").replace(FIGS, "1."))
    found = read_responses(path, items=write(FORM, "items.csv"), about=["Room"])
    assert triples(found)[:2] == [("Ana Li", "figs-1", 1), ("Student One", "figs-1", 0)]


def test_a_question_that_is_left_out_takes_no_number(write):
    path = write(SAMPLES["microsoft"].replace("Class", "Room").replace(PEARS, "First").replace(FIGS, "Second"))
    with pytest.raises(InputError, match="title each question with its number"):
        read_responses(path, items=write(FORM + "more-1,,3,More,1\n", "items.csv"), about=["Room"])


def test_answers_without_points_are_counted(write):
    found = read_responses(write(SAMPLES["google"].replace("9,0.00 / 2", "9,-- / 2")))
    assert len(found) == 3 and any("not graded are left out: 1" in note for note in found.notes)


@pytest.mark.parametrize(("email", "pupils"), [("a@", 2), ("other@", 3)])
def test_namesakes_in_two_files_are_told_apart_by_their_ids(write, email, pupils):
    found = read_responses([write(GRADES, "one.csv"), write(GRADES.replace("a@", email), "two.csv")])
    assert len(found.persons) == pupils


@pytest.mark.parametrize("name", [name for name in SAMPLES if PEARS in SAMPLES[name]])
@pytest.mark.parametrize(("key", "notes"), [("5", 0), ("6", 1)])
def test_a_corrected_key_that_marks_overrule_is_reported(write, name, key, notes):
    found = read_responses(write(SAMPLES[name]), items=write(ITEMS.replace(",5\n", f",{key}\n"), "items.csv"))
    assert sum("disagree with the key" in note for note in found.notes) == notes
