"""Rosters as people keep them."""

import io

import openpyxl
import pytest

from mwpgen.classroom import Pupil, parse_roster
from mwpgen.classroom.interests import Interests
from mwpgen.curriculum.catalog import Catalog
from mwpgen.errors import InputError

CLEAN = 'name,interests,pronouns,level\nZoë,soccer,she/her,support\n"Lee, Jr.",,they/them,\n=1+1,cats,,challenge\n'
PUPILS = (
    Pupil("Zoë", ("soccer",), "she", "support"),
    Pupil("Lee, Jr.", (), "they"),
    Pupil("=1+1", ("cats",), "", "challenge"),
)


def roster(text):
    return parse_roster(text.encode(), "r.csv")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace(",", ";").replace("; Jr", ", Jr").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        (CLEAN.replace("level", "Group").replace("she/her", "she/her/ella") + "3 pupils,,,\n").encode(),
        ("Students,,,\n\n" + CLEAN + ",,,\n").encode(),
        CLEAN.replace("name,interests,pronouns,level", "Student Name,Intrests,Pronouns (optional),LEVEL").encode(),
        CLEAN.replace("she/her,support", "She / Her / Hers, Support.").replace('Jr.",', 'Jr.",n/a').encode(),
        CLEAN.replace("=1+1", "name,interests,pronouns,level\n=1+1").encode(),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(data):
    assert parse_roster(data, "r.csv").pupils == PUPILS


def test_an_excel_roster_with_split_names_keeps_its_other_columns():
    book = openpyxl.Workbook()
    for row in (["Room 4"], [], ["Student ID", "Last Name", "First Name", "Gender"], [17, "Nguyễn", "Mai Linh", "F"]):
        book.active.append(row)
    book.save(data := io.BytesIO())
    found = parse_roster(data.getvalue(), "r.xlsx")
    (pupil,) = found.pupils
    assert (pupil.name, pupil.called, pupil.pronoun) == ("Mai Linh Nguyễn", "Mai Linh", "")
    assert pupil.extra == {"studentid": "17", "gender": "F"} and "Gender" in found.notes[0]


def test_a_bare_list_loses_no_name_and_two_pupils_may_share_one():
    assert roster("Maya\n李明\nMaya\n").labels == ("Maya (sheet 1)", "李明", "Maya (sheet 3)")
    for top in ("Room 4\n", "Mrs Lee's class\n", "Name:,Room 4\n\nName,Seat\n"):
        assert roster(f"{top}Ana\nBo\n").labels == ("Ana", "Bo")


@pytest.mark.parametrize(
    ("cell", "pronoun", "is_noted"),
    [("HE", "he", False), ("she/they", "she", False), ("any", "", False), ("xe/xem", "", True), ("F", "", True)],
)
def test_pronouns_are_never_guessed(cell, pronoun, is_noted):
    found = roster(f"name,pronouns\nEmma,{cell}\n")
    assert (found.pupils[0].pronoun, bool(found.notes)) == (pronoun, is_noted)


@pytest.mark.parametrize(
    ("name", "called"),
    [
        *(
            (name, "Zoë")
            for name in ("Zoë Martin", "Martin, Zoë", "MARTIN Zoë", "ZOË MARTIN", "zoë", "Zoë B.", "Zoë 2")
        ),
        *((name, name) for name in ("Nguyễn Văn Minh", "李 明", "Mary Jane", "DJ", "Anne-Marie", "محمد", "De Andre")),
        ("Lee, Jr.", "Lee"),
        ("3. Иван Петров", "Иван"),
    ],
)
def test_stories_use_the_given_name_where_it_is_plain(name, called):
    assert Pupil(name).called == called


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,level\nAna,core\nBo,3\n", 'row 3, column level: "3" is not a level'),
        ("name,level\nAna,core\n,core\n", "row 3 has no name"),
        ("name,level\nNguy?n,core\n", 'row 2: "Nguy.n" looks like a damaged name'),
        ("name,level\nAna (new?),core\n??,core\n", "row 3: .* damaged name"),
        ("name,level\n", "lists no pupils"),
        ("interests,level\ncats,core\n", "no column named name"),
        ('name,level\n"Ana,core\nBo",core\n', "stray quote"),
        pytest.param("name" + ",a" * 3000 + "\nAna\n", "2,000 columns", id="wide"),
        pytest.param("name\n" + "A\n" * 1_200_000, "1,100,000 rows", id="long"),
        ("name\n" + "Ana\n" * 1001, "at most 1,000 pupils"),
    ],
)
def test_a_roster_that_cannot_be_read_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        roster(text)


def test_no_interest_is_silently_ignored():
    interests = Interests(Catalog())

    def names(text, label, most=5):
        return [topic.name for topic in interests.topics([text], label, most)]

    assert names("loves playing Soccer, cats and Minecraft", "Ana") == ["soccer", "cats", "minecraft"]
    assert interests.notes == []
    assert names("guns / dogs", "Bo") == ["dogs"]
    assert names("cats, dogs", "Cy", 1) == ["cats"]
    assert names("xqzzt", "Di") == []
    told = "\n".join(interests.notes)
    assert "Bo: the interest 'guns' was not used" in told and "Left out: dogs" in told and "Di: no interest" in told


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ('Student,ID,Total\n  Points Possible,,10\nAna,1,\nBo,2,\n"Student, Test",3,\n', "Points Possible"),
        ("name,interests\nGroup A,\nAna,cats\nTable 2,\nBo,\nAbsent: none,\n", "Table 2"),
        ("• Ana\n• Bo*\n", "no column names"),
        ("Timestamp,What is your name?,Your pronouns\n1,Ana,she\n2,Bo,he\n", "Timestamp"),
        ("name\nAna (IEP/ELL)\nBo [below level]\n", "(IEP/ELL) is left off"),
    ],
)
def test_only_pupils_names_head_the_sheets(text, noted):
    found = roster(text)
    assert found.labels == ("Ana", "Bo")
    assert noted in " ".join(found.notes)


def test_initials_are_not_taken_for_a_family_name():
    assert Pupil("J.J. Watt").called == "J.J."


@pytest.mark.parametrize("top", [["name"], []])
def test_pupils_who_are_hidden_or_filtered_out_get_no_sheet(top):
    book = openpyxl.Workbook()
    for line, name in enumerate([*top, "Gone", "Ana", *["Other"] * 1100, "Bo"], 1):
        book.active.append([name])
        book.active.row_dimensions[line].hidden = name in ("Gone", "Other")
    book.save(data := io.BytesIO())
    found = parse_roster(data.getvalue(), "r.xlsx")
    assert found.labels == ("Ana", "Bo") and "1,093 more were left out" in found.notes[0]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", "李明 王芳 张伟"),
        ("cp1251", "Иван"),
        ("cp1250", "Jan Łukasz"),
        ("mac_roman", "Siobhán"),
        ("cp932", "さくら"),
    ],
)
def test_names_in_another_code_page_are_refused_with_the_fix(encoding, names):
    with pytest.raises(InputError, match="CSV UTF-8"):
        parse_roster("\n".join(["name", *names.split()]).encode(encoding))
