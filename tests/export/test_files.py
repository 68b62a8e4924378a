"""Tables, the marking sheet, and saving files."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from mwpgen.errors import InputError
from mwpgen.export import FORMATS, Document, Group, Quiz, Sheet, export, save


def sheet_rows(data):
    header, *rows = load_workbook(io.BytesIO(data)).worksheets[0].iter_rows()
    return [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows]


def test_csv_is_safe_in_excel(problem):
    keys = [problem(answer="1.33"), problem(answer="3/4"), problem(answer="-5", equation="-3 + x = -8")]
    data = export(Document("T", [Sheet(keys, name) for name in ("Zoë", "Lee, Jr.", "=1+1", "\t@x")]), "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["student"] for row in rows[::3]] == ["Zoë", "Lee, Jr.", "'=1+1", "'@x"]
    assert [row["answer"] for row in rows[:3]] == ["1.33", "3/4", "-5"]
    assert rows[2]["equation"] == "'-3 + x = -8"


@pytest.mark.parametrize(("format", "part"), [("xlsx", "problems"), ("pdf", "marking")])
def test_excel_cells_are_text(problem, format, part):
    (row,) = sheet_rows(export(Document("T", [Sheet([problem("#N/A", "3/4")], "=1+1")]), format, part))
    assert [(row[name].value, row[name].data_type) for name in ("student", "text")] == [("=1+1", "s"), ("#N/A", "s")]
    assert row["answer"].number_format == row["key"].number_format == "@"


def test_jsonl_loses_nothing(problem):
    one = problem("=1+1 costs $3\tand <b>", equation="-3 + x = 5")
    row = json.loads(export(Document("T", [Sheet([one], "李明")]), "jsonl"))
    assert row == one.as_dict() | {"sheet": 1, "student": "李明", "number": 1}


def test_the_marking_sheet_tells_namesakes_apart(problem):
    choice = problem(wrong=[("11", "wrong-operation", "")])
    sheets = [Sheet([problem(answer="3/4")], "Maya"), Sheet([choice], "maya"), Sheet([problem()], "Leo")]
    rows = [{k: c.value for k, c in row.items()} for row in sheet_rows(export(Document("T", sheets), "pdf", "marking"))]
    assert [(row["student"], row["key"], row["item"]) for row in rows] == [
        ("Maya (sheet 1)", "3/4", problem().id),
        ("maya (sheet 2)", "B", choice.id),
        ("Leo", "5", problem().id),
    ]
    assert [rows[1][name] for name in ("family", "A", "A_misconception")] == ["fruit", "11", "wrong-operation"]
    assert all(row["answer"] is None and row["correct"] is None for row in rows)


def test_a_sheet_without_a_name_is_marked_for_a_whole_class(problem):
    rows = sheet_rows(export(Document("T", [Sheet([problem(), problem("Two")])]), "docx", "marking"))
    assert [row["student"].value for row in rows] == [f"Pupil {n}" for n in range(1, 31) for _ in range(2)]


def test_marks_are_never_overwritten(problem, tmp_path):
    document = Document("T", [Sheet([problem()], "Ana")])
    for _ in range(2):
        paths = save(document, tmp_path / "s.pdf")
        assert [path.name for path in paths] == ["s.pdf", "s-key.pdf", "s-marking.xlsx"]
    book = load_workbook(paths[2])
    book.active["F2"] = 0
    book.save(paths[2])
    marked = paths[2].read_bytes()
    assert save(document, tmp_path / "s.pdf")[2].name == "s-marking-2.xlsx"
    assert paths[2].read_bytes() == marked


def test_a_fault_in_the_key_writes_no_file(problem, tmp_path):
    with pytest.raises(InputError, match="No installed font"):
        save(Document("T", [Sheet([problem()], note="\U0010fffd")]), tmp_path / "s.pdf")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "format", "cause"),
    [
        ("q.zip", None, "canvas or qti21"),
        ("q.pdf", "moodle", r"is a \.xml file"),
        ("family.yaml", "gift", "cannot be named"),
        ("q.out", "latex", "not a format"),
        ("none/q.pdf", None, "folder that exists"),
    ],
)
def test_a_bad_name_is_refused(problem, tmp_path, name, format, cause):
    with pytest.raises(InputError, match=cause):
        save(Document("T", [Sheet([problem()])]), tmp_path / name, format)


def test_bad_content_is_refused(problem):
    cases = {
        "nothing to export": Quiz("T", [Group("G", [])]),
        "is mismatch": Document("T", [Sheet([problem(verdict="mismatch")])]),
        "options that differ": Document("T", [Sheet([problem(answer="7.2", wrong=[("36/5", "adds", "")])])]),
        "paper size": Document("T", [Sheet([problem()])], "a3"),
        "title is empty": Document(" ", [Sheet([problem()])]),
        "too long": Document("T", [Sheet([problem()], "x" * 121)]),
        "at most 20,000": Document("T", [Sheet([problem()] * 20_001)]),
    }
    for cause, content in cases.items():
        with pytest.raises(InputError, match=cause):
            export(content, "csv")
    with pytest.raises(InputError, match="at most 3,000"):
        export(Document("T", [Sheet([problem()] * 3001)]), "pdf")


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "pdf"])
@settings(max_examples=8, derandomize=True, deadline=None)
@given(text=st.text(st.characters() | st.sampled_from("\x00\x0b\r\n\ufffe<&"), max_size=30))
def test_any_text_exports_with_its_id(problem, unzip, format, text):
    one = problem(f"a{text}", solution=(text,), wrong=[("11", text, text)])
    data = export(Quiz(f"a{text}", [Group(text, [one])]), format)
    assert one.id.encode() in (b"".join(unzip(data).values()) if data.startswith(b"PK") else data)
