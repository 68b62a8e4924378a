"""Worksheets and keys, as PDF and as Word files."""

import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import docx
import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from mwpgen.errors import InputError
from mwpgen.export import Document, Sheet, export, pdf
from mwpgen.export.text import Stacked, clean, runs

MARKUP = "Pens cost $3 and $4. #panic() *bold* _x_ <b> @ref // note \\ {a} [b] & =1+1 ~ -- 'a'"
LONG = (
    "At the dinosaur dig, a fossil hunter found the same number of dinosaur footprints on each of {} trips. "
    "The fossil hunter found 21 dinosaur footprints in all. How many footprints were found on each trip?"
)


def pages(document, part="problems"):
    return PdfReader(io.BytesIO(export(document, "pdf", part))).pages


def text_of(document, format, part="problems"):
    if format == "pdf":
        return " ".join(" ".join(page.extract_text() for page in pages(document, part)).split())
    body = docx.Document(io.BytesIO(export(document, "docx", part))).element.body
    return "".join(node.text or "" for node in body.iter("{*}t"))


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize(("paper", "size"), [("letter", (612, 792)), ("a4", (595, 842))])
def test_ten_problems_fit_one_page(problem, paper, size):
    document = Document(
        "Dinosaurs", [Sheet([problem(LONG.format(n)) if n % 2 else problem() for n in range(10)])], paper
    )
    (page,) = pages(document)
    assert (round(page.mediabox.width), round(page.mediabox.height)) == size
    section = docx.Document(io.BytesIO(export(document, "docx"))).sections[0]
    assert (round(section.page_width.pt), round(section.page_height.pt)) == size


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([1, 3, 8, 30, 90]), min_size=1, max_size=23))
def test_every_problem_is_printed_in_order_and_within_the_page(problem, lengths):
    problems = [
        problem(f"Start{n}. {'Ana counts the pears again. ' * times}End{n}.") for n, times in enumerate(lengths)
    ]
    found = []

    def visit(text, matrix, *_):
        if text.strip():
            assert 10 < matrix[5] < 782
            found.extend(word for word in text.split() if word.startswith(("Start", "End")))

    for page in pages(Document("T", [Sheet(problems)])):
        page.extract_text(visitor_text=visit)
    assert found == [f"{edge}{n}." for n in range(len(lengths)) for edge in ("Start", "End")]


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_answers_and_notes_are_in_the_key_alone(problem, format):
    one = problem(answer="517", solution=("520 − 3 = 517 pears",))
    document = Document("Pears", [Sheet([one], "Zoë", note="support"), Sheet([one], "Nguyễn", "Form B")])
    sheets, key = text_of(document, format), text_of(document, format, "key")
    assert all(word in sheets for word in ("Zoë", "Nguyễn", "Form B", one.id, document.sheets[0].code))
    assert all(word in key for word in ("Zoë", "support", "517 pears", "520", one.id, document.sheets[0].code))
    assert "517" not in sheets.replace(one.id, "")
    assert "support" not in sheets


def test_each_pupil_starts_a_page(problem):
    document = Document("T", [Sheet([problem()], name) for name in ("Maya", "Maya", "Leo")])
    texts = [page.extract_text() for page in pages(document)]
    assert [("Maya" in text, f"Sheet {n} " in text) for n, text in enumerate(texts, 1)] == [(1, 1), (1, 1), (0, 1)]


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_markup_stays_text(problem, format):
    document = Document("Cats & Dogs <3 $", [Sheet([problem(MARKUP, solution=("$3+$4=$7",))], "=1+1 \x07#Lee\x00")])
    sheets = squeezed(text_of(document, format))
    assert all(squeezed(text) in sheets for text in (MARKUP, "Cats & Dogs <3 $", "=1+1 #Lee"))
    assert "$3+$4=$7" in squeezed(text_of(document, format, "key"))


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_the_key_gives_the_letter_and_the_mistakes(problem, format):
    document = Document("T", [Sheet([problem(wrong=[("11", "wrong-operation", "Add?"), ("6", "filler", "")])])])
    key = text_of(document, format, "key")
    assert "B: 5 pears" in key
    assert "A: wrong operation" in key
    assert "filler" not in key
    assert "circle your answer" in text_of(document, format)


def test_the_key_says_when_nothing_checked_it(problem):
    assert "not checked" in text_of(Document("T", [Sheet([problem(verdict="unchecked")])]), "pdf", "key")


def test_word_fractions_are_equations(problem):
    data = export(Document("T", [Sheet([problem("Mix 1 3/4 cups and 5/12 cup.")])]), "docx")
    maths = docx.Document(io.BytesIO(data)).element.body.iter("{*}oMath")
    assert [[node.text for node in each.iter("{*}t")] for each in maths] == [["1", "3", "4"], ["5", "12"]]


def test_pdf_fractions_are_stacked(problem):
    heights = {}
    (page,) = pages(Document("T", [Sheet([problem("Mix 17/29 cup.")])]))
    page.extract_text(visitor_text=lambda text, matrix, *_: heights.setdefault(text.strip(), matrix[5]))
    assert heights["17"] > heights["Mix"] > heights["29"]


@pytest.mark.parametrize("text", ["on 3/4/2027", "1.5/2", "miles/hour", "6 / 3", "3/4.5", "A4/5"])
def test_only_fractions_are_stacked(text):
    assert runs(text) == [text]


@settings(derandomize=True)
@given(st.text("12 /.,-$(a)\n"))
def test_finding_fractions_loses_nothing(text):
    def written(run):
        return f"{run.before}{run.whole and run.whole + ' '}{run.top}/{run.bottom}{run.after}"

    assert "".join(written(run) if isinstance(run, Stacked) else run for run in runs(text)) == clean(text)


def test_chinese_names_use_a_system_font(problem):
    if not any("CJK" in family for family in pdf.installed_fonts().families()):
        pytest.skip("needs fonts-noto-cjk")
    assert "李明" in text_of(Document("T", [Sheet([problem()], "李明")]), "pdf")


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("李明", "Noto Sans CJK .*fonts-noto-cjk"),
        ("민준", "Noto Sans CJK"),
        ("அருண்", "Noto Sans Tamil"),
        ("Ana 🦕", "Noto Color Emoji"),
        ("Ana \U0010fffd", "no standard character"),
    ],
)
@pytest.mark.parametrize("part", ["problems", "key"])
def test_a_missing_glyph_names_a_font(problem, monkeypatch, name, advice, part):
    fonts = typst.Fonts
    monkeypatch.setattr(typst, "Fonts", lambda **options: fonts(include_system_fonts=False, **options))
    pdf.installed_fonts.cache_clear()
    with pytest.raises(InputError, match=advice):
        export(Document("T", [Sheet([problem()], name)]), "pdf", part)


def test_threads_get_their_own_documents(problem):
    documents = [Document("T", [Sheet([problem()], f"Pupil{n}x")]) for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda document: text_of(document, "pdf"), documents))
    assert all(f"Pupil{n}x" in text for n, text in enumerate(texts))


def test_a_right_to_left_name_keeps_the_next_number_in_place():
    assert runs("Ana gives عبد الله 5 pears.") == ["Ana gives عبد الله\u200e 5 pears."]


def test_more_ids_than_the_keywords_hold_still_print(problem):
    one = replace(problem(wrong=[("11", "adds", "")]), model="long-" * 80)
    assert len(pages(Document("T", [Sheet([one] * 90)]))) >= 9


@pytest.mark.parametrize("part", ["problems", "key"])
def test_an_empty_sheet_keeps_its_number(problem, part):
    text = text_of(Document("T", [Sheet([], "Absent"), Sheet([problem()], "Leo")]), "pdf", part)
    assert ("Sheet 2" in text, "Absent" in text) == (True, False)
