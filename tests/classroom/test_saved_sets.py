"""A saved set opens again, and one problem changes while the rest stay."""

import copy
import io
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader

from mwpgen import InputError, check
from mwpgen.classroom import (
    NoReplacement,
    edit_problem,
    load_worksheet,
    make_worksheet,
    replace_problem,
    replace_problems,
    save_worksheet,
)
from mwpgen.classroom.choices import _fillers
from mwpgen.classroom.storage import from_record, to_record
from mwpgen.export import export
from mwpgen.tables import parse_table

PEARS = "Ana has 48 pears. She gives 13 pears to Leo. How many pears does Ana have now?"


def changed(before, after):
    return [
        (at, number)
        for at, (old, new) in enumerate(zip(before.sheets, after.sheets, strict=True))
        for number, pair in enumerate(zip(old.problems, new.problems, strict=True), 1)
        if pair[0] != pair[1]
    ]


def shape(problem):
    return re.sub(r"\d+", "n", problem.equation)


@pytest.fixture
def pears(plain_sheet):
    return edit_problem(plain_sheet, 0, 1, PEARS, "x = 48 - 13").worksheet


def test_a_set_comes_back_from_json_without_the_rosters_other_columns(class_set, plain_sheet):
    text = json.dumps(to_record(class_set))
    opened = from_record(json.loads(text))
    assert "nuts" not in text and to_record(opened) == to_record(class_set)
    assert [sheet.tasks for sheet in opened.sheets] == [sheet.tasks for sheet in class_set.sheets]
    assert from_record(json.loads(json.dumps(to_record(plain_sheet)))) == plain_sheet


def test_replacing_number_seven_keeps_the_other_nine_and_its_maths(plain_sheet, writer):
    once = replace_problem(plain_sheet, 0, 7, writer=writer)
    twice = replace_problem(once, 0, 7, writer=writer)
    problems = [each.problem(0, 7) for each in (plain_sheet, once, twice)]
    assert changed(plain_sheet, once) == changed(once, twice) == [(0, 7)]
    assert len({problem.text for problem in problems}) == 3
    assert len({(shape(problem), problem.topic, problem.verdict) for problem in problems}) == 1


def test_a_pupils_new_problem_keeps_their_name_topic_and_level(class_set, writer):
    after = replace_problem(from_record(to_record(class_set)), 1, 2, writer=writer)
    old, new = class_set.problem(1, 2), after.problem(1, 2)
    assert changed(class_set, after) == [(1, 2)] and check(new.text, new.equation).verdict == "verified"
    assert "Nguyễn" in new.text and new.topic == old.topic
    assert re.sub(r"\d", "d", new.equation) == re.sub(r"\d", "d", old.equation)


def test_with_no_new_story_nothing_is_replaced(plain_sheet, writer):
    writer.write = lambda prompts, **options: [""] * len(prompts)
    with pytest.raises(NoReplacement, match="problem 7 stays"):
        replace_problem(plain_sheet, 0, 7, writer=writer)
    with pytest.raises(InputError, match="no problem 11"):
        replace_problem(plain_sheet, 0, 11, writer=writer)


@pytest.mark.parametrize(
    ("text", "equation", "key"),
    [
        (PEARS.replace("pears", "plums"), "x = 48 - 13", "35 plums"),
        (PEARS.replace("13", "20"), "x = 48 - 20", "28 pears"),
        (PEARS.replace("48", "1,200").replace("13", "48"), "x = 1200 - 48", "1,152 pears"),
    ],
)
def test_an_edit_of_words_or_numbers_gets_its_own_key(pears, text, equation, key):
    edit = edit_problem(pears, 0, 1, text)
    new = edit.worksheet.problem(0, 1)
    assert (new.text, new.equation, new.key) == (text, equation, key) and key in edit.reason
    assert changed(pears, edit.worksheet) == [(0, 1)] and key.split()[0].replace(",", "") in new.solution[-1].replace(
        ",", ""
    )


@pytest.mark.parametrize(
    ("text", "verdict", "suggestion"),
    [
        (PEARS.replace("She gives 13 pears to Leo", "Leo gives her 13 pears"), "mismatch", "x = 48 + 13"),
        (PEARS.replace("13", "50"), "flawed", None),
        (PEARS.replace("How", "Zorp the blick of them. How"), "unreadable", None),
    ],
)
def test_an_edit_that_breaks_the_maths_is_refused_with_the_reason(pears, text, verdict, suggestion):
    edit = edit_problem(pears, 0, 1, text)
    assert (edit.worksheet, edit.check.verdict, edit.suggestion) == (None, verdict, suggestion)
    assert edit.check.reason in edit.reason


def test_a_change_by_hand_is_checked_again(pears):
    record = to_record(pears)
    first = record["sheets"][0]["problems"][0]
    first["answer"] = "36"
    assert from_record(record).problem(0, 1).answer == "35"
    first["text"] = PEARS.replace("13", "12")
    with pytest.raises(InputError, match="sheet 1, problem 1 was changed by hand"):
        from_record(record)
    with pytest.raises(InputError, match="later mwpgen"):
        from_record(record | {"format": 2})


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.randoms(use_true_random=False), st.sampled_from([None, "", "x", -1, 1e400, [], [None], {}, "\ud800"]))
def test_a_damaged_set_is_refused_or_keeps_its_keys(class_set, rng, junk):
    whole = replace(class_set, sheets=class_set.sheets[:1])
    record = holder = copy.deepcopy(to_record(whole))
    key = "sheets"
    while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = junk
    try:
        opened = from_record(record)
    except InputError:
        return
    assert {(p.text, p.key) for p in opened.sheets[0].problems} <= {(p.text, p.key) for p in whole.sheets[0].problems}


def test_saving_again_rewrites_every_earlier_file_but_one_that_was_edited(plain_sheet, pears, tmp_path):
    for name in ("s.jsonl", "s.gift"):
        save_worksheet(plain_sheet, tmp_path / name)
    (tmp_path / "s.gift").write_text("my own changes")
    paths = save_worksheet(pears, tmp_path / "s.set.json")
    assert sorted(path.name for path in paths) == ["s-2.gift", "s.jsonl", "s.set.json"]
    assert "48 pears" in paths[0].read_text() and "48 pears" in paths[1].read_text()
    assert (tmp_path / "s.gift").read_text() == "my own changes" and load_worksheet(tmp_path / "s.jsonl") == pears


def test_a_set_with_edits_survives_a_new_one_of_the_same_name(class_set, pears, tmp_path):
    save_worksheet(pears, tmp_path / "s.jsonl")
    save_worksheet(class_set, tmp_path / "s.csv")
    assert load_worksheet(tmp_path / "s-2.set.json") == pears
    with pytest.raises(InputError, match=r"was not saved with s\.jsonl"):
        load_worksheet(tmp_path / "s.jsonl")


def test_options_are_saved_and_follow_an_edit_or_a_change_by_hand(writer):
    worksheet = make_worksheet(standard="2.OA.1", topic="cats", n=2, seed=1, choices=4, writer=writer)
    assert from_record(json.loads(json.dumps(to_record(worksheet)))) == worksheet
    record = to_record(edit_problem(worksheet, 0, 1, PEARS, "x = 48 - 13").worksheet)
    for option in record["sheets"][0]["problems"][0]["options"]:
        option["correct"] = True
    problem = from_record(record).problem(0, 1)
    for options in (problem.options, _fillers(problem, 4)):
        assert [option.value for option in options if option.correct] == ["35"]
        assert len({option.value for option in options}) == 4
    assert any(option.misconception not in (None, "filler") for option in problem.options)


@pytest.mark.parametrize("data", [b"%PDF-1.7\x80\xff", b"{}\n{}\n", b'{"kind": "mwpgen worksheet", "format": 99}'])
def test_a_file_that_is_no_set_is_refused_in_plain_words_and_never_overwritten(pears, tmp_path, data):
    (tmp_path / "s.set.json").write_bytes(data)
    with pytest.raises(InputError, match=r"name ends in \.set\.json|by a later mwpgen"):
        load_worksheet(tmp_path / "s.set.json")
    save_worksheet(pears, tmp_path / "s.jsonl")
    assert (tmp_path / "s-2.set.json").read_bytes() == data


def test_the_marking_sheet_has_each_pupils_level(class_set):
    table = parse_table(export(class_set.document(), "pdf", "marking"), "m.xlsx", ["student", "level"])
    levels = [sheet.pupil.level for sheet in class_set.sheets for _ in sheet.problems]
    assert list(table.column(table.require("level"))) == levels


def test_a_note_on_a_problem_goes_when_the_problem_does(class_set):
    notes = [f"{class_set.labels[0]}: problem {number} is about art." for number in (1, 12)]
    edited = edit_problem(replace(class_set, notes=tuple(notes)), 0, 1, PEARS, "x = 48 - 13").worksheet
    assert list(edited.notes) == notes[1:]


def test_one_problem_is_replaced_for_every_pupil_in_shared_batches(class_set, writer):
    places = [(sheet, 3) for sheet in range(len(class_set.sheets))]
    assert changed(class_set, replace_problems(class_set, places, writer=writer)) == places
    assert len(writer.batches[0]) >= len(places)


def test_a_pupil_with_no_problems_keeps_the_later_sheets_numbers(class_set):
    first, second, *rest = class_set.sheets
    gapped = replace(class_set, sheets=(first, replace(second, problems=(), tasks=()), *rest))
    rows = [json.loads(line) for line in export(gapped.document(), "jsonl").splitlines()]
    assert {row["sheet"] for row in rows if row["student"] == "Will"} == {gapped.find_sheet("Will") + 1} == {6}
    pages = PdfReader(io.BytesIO(export(replace(gapped, sheets=(gapped.sheets[1], rest[1])).document(), "pdf"))).pages
    assert len(pages) == 1 and "Sheet 2" in pages[0].extract_text()


def test_a_disk_too_full_for_the_set_leaves_the_handouts_as_they_were(plain_sheet, pears, tmp_path):
    resource = pytest.importorskip("resource")
    handout, saved = save_worksheet(plain_sheet, tmp_path / "s.jsonl")
    before, usual = (handout.read_bytes(), saved.read_bytes()), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (sum(map(len, before)) // 2, usual[1]))
    try:
        with pytest.raises(InputError, match="Cannot write"):
            save_worksheet(pears, saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (handout.read_bytes(), saved.read_bytes()) == before and len(list(tmp_path.iterdir())) == 2
