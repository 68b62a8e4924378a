"""No export loses a file that holds someone's work."""

import docx
import pytest
from openpyxl import load_workbook

from mwpgen.errors import InputError
from mwpgen.export import FORMATS, Document, Sheet, save
from mwpgen.files import replacing


@pytest.fixture
def sheet(problem):
    return lambda name: Document("T", [Sheet([problem(f"{name} has 8 pears and eats 3. How many are left?")])])


def names(paths):
    return sorted(path.name for path in paths)


@pytest.mark.parametrize("format", FORMATS)
def test_an_untouched_export_is_replaced(sheet, tmp_path, format):
    first, second = (save(sheet(name), tmp_path / f"s{FORMATS[format].suffix}", format) for name in ("Ana", "Bo"))
    assert names(first) == names(second) == names(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("there", "written", "kept"),
    [
        ("s.csv", "s.csv", "s-old.csv"),
        ("s.xlsx", "s.xlsx", "s-old.xlsx"),
        ("s.docx", "s.docx", "s-old.docx"),
        ("s-key.pdf", "s.pdf", "s-old-key.pdf"),
        ("s-marking.xlsx", "s.pdf", "s-marking.xlsx"),
    ],
)
def test_a_file_from_elsewhere_is_kept(sheet, tmp_path, there, written, kept):
    (tmp_path / there).write_bytes(b"name\nAna\n")
    notes = []
    save(sheet("Ana"), tmp_path / written, on_note=notes.append)
    assert (tmp_path / kept).read_bytes() == b"name\nAna\n"
    assert (kept in "".join(notes)) == (kept != there)


def test_an_edited_word_file_is_kept_with_its_key(sheet, tmp_path):
    for old in ("s-old", "s-old-2"):
        problems, key, _ = save(sheet("Ana"), tmp_path / "s.docx")
        file = docx.Document(problems)
        file.add_paragraph(old)
        file.save(problems)
        before = problems.read_bytes(), key.read_bytes()
        save(sheet("Bo"), problems)
        assert ((tmp_path / f"{old}.docx").read_bytes(), (tmp_path / f"{old}-key.docx").read_bytes()) == before


def test_names_typed_into_a_marking_sheet_are_kept(sheet, tmp_path):
    marking = save(sheet("Ana"), tmp_path / "s.pdf")[2]
    book = load_workbook(marking)
    book.active["A2"] = "Zoë"
    book.save(marking)
    assert save(sheet("Ana"), tmp_path / "s.pdf")[2].name == "s-marking-2.xlsx"


@pytest.mark.parametrize(("first", "second"), [("s.pdf", "s.docx"), ("s.docx", "s.pdf")])
def test_a_pdf_and_a_word_file_share_a_marking_sheet_only_for_the_same_problems(sheet, tmp_path, first, second):
    steps = [(first, "Ana"), (second, "Ana"), (second, "Bo"), (second, "Cy"), (first, "Di")]
    markings = [save(sheet(name), tmp_path / file)[2].stem for file, name in steps]
    assert markings == ["s-marking", "s-marking", "s-marking-2", "s-marking-2", "s-marking"]


def test_formats_saved_together_share_one_marking_sheet(sheet, tmp_path):
    for name in ("Ana", "Bo"):
        save(sheet(name), tmp_path / "s.pdf", also={"docx": tmp_path / "s.docx"})
    assert names(tmp_path.iterdir()) == ["s-key.docx", "s-key.pdf", "s-marking.xlsx", "s.docx", "s.pdf"]


def test_a_key_that_cannot_be_written_leaves_the_old_problems_too(problem, tmp_path, monkeypatch):
    save(Document("Old", [Sheet([problem()])]), tmp_path / "s.pdf")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def full(path):
        if "key" in path.name:
            raise InputError("No space left on device.")
        return replacing(path)

    monkeypatch.setattr("mwpgen.files.replacing", full)
    with pytest.raises(InputError):
        save(Document("New", [Sheet([problem(answer="6")])]), tmp_path / "s.pdf")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
