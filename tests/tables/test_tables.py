"""Tables as people save them read the same as clean ones, or are refused with the cause."""

import io
import unicodedata
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.errors import InputError
from mwpgen.tables import csv_bytes, parse_table, read_table

HEADER = ("name", "score", "note")
ROWS = [["Zoë", "1", "a b"], ["José", "0", ""], ["Al", "1", "x"]]
CLEAN = "name,score,note\nZoë,1,a b\nJosé,0,\nAl,1,x\n"
SAVED = {
    "clean": CLEAN.encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac lines": CLEAN.replace("\n", "\r").encode(),
    "windows": CLEAN.encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": CLEAN.replace(",", ";").encode(),
    "spaces": CLEAN.replace(",", " , ").replace("a b", "a\xa0b").encode(),
    "decomposed": unicodedata.normalize("NFD", CLEAN).encode(),
    "title": ("Room 4,,\n,,\n" + CLEAN).encode(),
    "bare title": ("Room 4, spring\n\n" + CLEAN.replace(",", ";")).encode(),
    "comments": ("# Exported: today\n# By: me\n# For: you\n# To: them\n# On: this\n" + CLEAN).encode(),
    "hint": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "fence": f"```csv\n{CLEAN}```\n".encode(),
    "empty rows": (CLEAN.replace("\nAl", "\n\n  \nAl") + ",,\n,,\n").encode(),
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()).encode(),
    "short row": CLEAN.replace("0,", "0").encode(),
    "total": (CLEAN + "Total,2,\n").encode(),
}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("expect", [(), ("Name",)])
@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(how, expect):
    table = parse_table(SAVED[how], "t.csv", expect)
    assert (table.header, table.rows) == (HEADER, ROWS)
    assert bool(table.notes) == (how in ("windows", "total"))


@pytest.mark.parametrize("expect", [(), ("name",)])
def test_a_workbook_is_read_from_the_sheet_with_the_table(expect):
    cells = [[], [None, "Room 4"], [None, *HEADER], *([None, name, int(score), note] for name, score, note in ROWS)]
    table = parse_table(saved(workbook(Notes=[["Read me"]], Class=cells)), "t.xlsx", expect)
    assert (table.header, table.rows, table.lines) == (HEADER, ROWS, [4, 5, 6])


def test_a_second_sheet_that_fits_as_well_is_named():
    table = parse_table(saved(workbook(A=[["name"], ["Ana"]], B=[["name"], ["Bo"]])), "t.xlsx", ["name"])
    assert table.rows == [["Ana"]] and '"B"' in table.notes[0]


@pytest.mark.parametrize("corner", ["XFD100000", "AV1000000"])
def test_a_stray_cell_in_a_far_corner_is_refused(corner):
    book = workbook(A=[["name"], ["Ana"]])
    book["A"][corner] = "x"
    with pytest.raises(InputError, match="stray cell"):
        parse_table(saved(book), "t.xlsx")


def test_columns_are_found_by_folded_name_and_places_are_the_spreadsheets():
    table = parse_table(b"Quiz\n\nStudent ID,Score\n\n7,x\n", "t.csv")
    assert (table.find("pupil", "student_id"), table.find("level")) == (0, None)
    assert list(table.records()) == [{"studentid": "7", "score": "x"}]
    with pytest.raises(InputError, match=r"t\.csv, row 5, column Score: 'x' is not a number"):
        table.numbers(1)


def test_an_unnamed_first_column_is_kept():
    assert parse_table(b",q1,q2\nAna,1,0\nBo,1,1\n", "t.csv").header == ("", "q1", "q2")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.5", "", "NA", "−2", "1e3", "１２"], [1.5, None, None, -2, 1000, 12]),
        (["1,5", "1.234,5", "1 234,5", "1,234"], [1.5, 1234.5, 1234.5, 1.234]),
        (["1,200", "2.5"], [1200, 2.5]),
        (["1.234"], [1.234]),
    ],
)
def test_a_column_shows_its_own_decimal_mark(cells, values):
    assert parse_table("".join(f"x;{cell}\n" for cell in ["a", *cells]).encode(), "t.csv").numbers(1) == values


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'name,a\nAna,1\n"Bo,2\nCy,3\n', "row 3: a quotation mark"),
        (b"name,a\nAna,1\nLee, Jr.,2\n", "row 3: more cells"),
        (b"name\nAna\nBo,1\n", "row 3: more cells"),
        (b"name,Name\nAna,Bo\n", "two columns named"),
        (b"pupil,a\nAna,1\n", "no column named name"),
        (b'name\n"1,200"\n', "may be 1200 or 1.2"),
        (b"PK\x03\x04 broken", "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe\1\2", "not a table"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        table = parse_table(data, "t.csv", ["name"])
        table.numbers(table.require("name"))


def test_a_file_over_the_limit_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(InputError, match="too large"):
        read_table(tmp_path / "t.csv", max_bytes=10)


def test_text_is_never_written_as_a_formula():
    written = csv_bytes(["a"], [["=1+1"], ["-3 + x = 5"], [" @x"], ["-3.5"], [-2], ["Zoë"]])
    assert written == "\ufeffa\r\n'=1+1\r\n'-3 + x = 5\r\n' @x\r\n-3.5\r\n-2\r\nZoë\r\n".encode()


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.text("aë李1 ,;|\t\n\"'=-+#").map(str.strip), min_size=2, max_size=2).filter(any)))
def test_what_is_written_reads_back(rows):
    assert parse_table(csv_bytes(["name", "note"], rows), "t.csv", ["name", "note"]).rows == rows


def test_one_accent_far_down_a_windows_file_is_read():
    text = "student,item,score\n" + "p1,q1,1\n" * 40_000 + "Müller,q1,0\n"
    assert parse_table(text.encode("cp1252"), "t.csv").rows[-1][0] == "Müller"


def test_the_note_on_a_code_page_shows_each_accented_word():
    assert "If Zoë, José looks wrong" in parse_table(SAVED["windows"], "t.csv").notes[0]


def with_hidden_rows():
    book = workbook(Old=[["name"], ["Gone"]], Class=[["name"], ["Ana"], ["Bo"], ["Cy"], ["Di"]])
    book["Old"].sheet_state, book.active = "hidden", 1
    book["Class"].row_dimensions[3].hidden = book["Class"].row_dimensions[5].hidden = True
    return saved(book)


@pytest.mark.parametrize(
    "data", [with_hidden_rows(), Path(__file__).with_name("hidden-rows.xls").read_bytes()], ids=["xlsx", "xls"]
)
def test_hidden_rows_are_left_out_if_asked_and_always_reported(data):
    whole, shown = (parse_table(data, "t", ["name"], visible_only=only) for only in (False, True))
    assert whole.column(0) == ["Ana", "Bo", "Cy", "Di"] and "rows 3, 5 were read too" in whole.notes[0]
    assert (shown.column(0), shown.lines) == (["Ana", "Cy"], [2, 4]) and "rows 3, 5 were left out" in shown.notes[0]


@pytest.mark.parametrize("text", ["Núñez", "Søren", "Conceição", "O’Brien", "Ana’s “big” cat – 3 m² at 20 °C, ½ × £4"])
def test_western_windows_text_is_never_refused(text):
    assert parse_table(f"name;score\nJosé;1\n{text};2\n".encode("cp1252"), "t.csv").rows[1][0] == text
