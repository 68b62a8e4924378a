"""The JSON API, from a request for problems to their files."""

import copy
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mwpgen
from mwpgen.classroom import load_worksheet
from mwpgen.classroom.storage import to_record
from mwpgen.export import FORMATS
from training.writer import ComposerWriter

PEARS = "Ana has 8 pears. She eats 3. How many are left?"


def texts(made):
    return [problem["text"] for sheet in made["sheets"] for problem in sheet["problems"]]


def events(client, **body):
    return [json.loads(line) for line in client.send("/api/make/stream", body).data.splitlines()]


def test_the_api_gives_what_the_library_gives(client, sheet):
    own = mwpgen.generate(standard="3.OA.3", topic="dinosaurs", n=4, seed=1, writer=ComposerWriter())
    assert sheet["sheets"][0]["problems"] == [problem.as_dict() | {"key": problem.key} for problem in own.problems]
    assert client.call("check", text=PEARS, equation="x = 8 + 3") == mwpgen.check(PEARS, "x = 8 + 3").as_dict()


def test_a_stream_reports_notes_and_each_problem_and_ends_with_the_set(client):
    roster = client.upload("class.csv", "Name;Interests\r\nZoë;soccer\r\nMaya;guns\r\nMaya;\r\n".encode("utf-8-sig"))
    first, *middle, last = events(client, standard="2.OA.1", roster=roster, n=2, seed=1)
    arrived = [event for event in middle if event["event"] == "problem"]
    assert (first["event"], last["event"], last["complete"]) == ("started", "done", True)
    assert [(event["done"], event["total"]) for event in arrived] == [(done, 6) for done in range(1, 7)]
    assert sorted(event["problem"]["text"] for event in arrived) == sorted(texts(last))
    assert [sheet["student"] for sheet in last["sheets"]] == ["Zoë", "Maya (sheet 2)", "Maya (sheet 3)"]
    assert [event["note"] for event in middle if event["event"] == "note"] == last["notes"]
    assert "guns" in str(last["notes"]) and "`" not in str(last["notes"])


def test_a_stream_ends_with_its_failure(client):
    assert "not a topic for children" in events(client, equation="x = a + b", topic="guns")[-1]["error"]
    client.writer.edit = lambda story: 1 / 0
    assert "fault of its own" in events(client, equation="x = a + b")[-1]["error"]


def test_leaving_a_stream_stops_its_work_and_checking_never_waits_for_it(client):
    client.writer.hold_after = 0
    connection = client.start("/api/make/stream", {"equation": "x = a + b", "n": 1000})
    assert client.writer.held.wait(60)
    connection.close()
    assert client.call("check", text=PEARS)["answer"] == "5"
    client.writer.release.set()
    assert client.call("make", equation="x = a + b", n=1, seed=1)["complete"]
    # A thousand problems take more than ten batches.
    assert client.writer.batches <= 4


def test_simultaneous_requests_get_what_they_would_get_alone(client):
    def ask(index):
        made = client.call("make", equation=f"x = {30 + index} + a", topic="soccer", n=2, seed=index)
        return made, client.call("check", text=texts(made)[0])

    with ThreadPoolExecutor(20) as pool:
        together = list(pool.map(ask, range(20)))
    assert together == [ask(index) for index in range(20)]
    assert all(check["answer"] == made["sheets"][0]["problems"][0]["answer"] for made, check in together)
    assert client.writer.most_at_once == 1


def test_replacing_changes_one_problem_or_says_that_it_could_not(client, sheet):
    new = client.call("replace", set=sheet["set"], number=3)
    assert [old != text for old, text in zip(texts(sheet), texts(new), strict=True)] == [False, False, True, False]
    client.writer.edit = lambda story: ""
    assert client.send("/api/replace", {"set": sheet["set"], "number": 3}).status == 409


def test_an_edit_with_other_math_is_saved_only_with_its_equation(client, sheet):
    refused = client.call("edit", set=sheet["set"], number=2, text=PEARS)
    assert (refused["saved"], refused["check"]["verdict"], "set" in refused) == (False, "mismatch", False)
    saved = client.call("edit", set=sheet["set"], number=2, text=PEARS, equation=refused["suggestion"])
    assert saved["sheets"][0]["problems"][1]["key"] == "5 pears"


def test_a_set_changed_on_its_way_back_is_never_printed_with_a_wrong_key(client, sheet):
    changed = copy.deepcopy(sheet["set"])
    changed["sheets"][0]["problems"][0]["text"] = PEARS
    reply = client.send("/api/download", {"set": changed, "part": "key"})
    assert reply.status == 400
    assert "problem 1" in reply.json["error"]


@pytest.mark.parametrize(("name", "part"), [(name, part) for name, each in FORMATS.items() for part in each.parts])
def test_every_file_of_every_format_downloads(client, sheet, name, part):
    reply = client.send("/api/download", {"set": sheet["set"], "format": name, "part": part, "title": 'Zoë\'s "1/2"'})
    suffix = ".xlsx" if part == "marking" else FORMATS[name].suffix
    assert reply.status == 200
    assert re.fullmatch(
        rf"attachment; filename\*=UTF-8''zo%C3%AB-[\w-]+\{suffix}", reply.headers["Content-Disposition"]
    )
    starts = {".pdf": b"%PDF", ".docx": b"PK", ".xlsx": b"PK", ".zip": b"PK"}
    assert reply.data.startswith(starts[suffix]) if suffix in starts else texts(sheet)[0][:12].encode() in reply.data


def test_a_saved_set_opens_on_the_page_and_in_the_library(client, sheet, tmp_path):
    data = client.send("/api/save", {"set": sheet["set"], "title": "Fossils", "paper": "a4"}).data
    opened = client.call("open", **client.upload("fossils.set.json", data))
    assert (opened["title"], opened["paper"], opened["sheets"]) == ("Fossils", "a4", sheet["sheets"])
    (tmp_path / "fossils.set.json").write_bytes(data)
    assert to_record(load_worksheet(tmp_path / "fossils.set.json")) == opened["set"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("make", {}, "either an equation"),
        ("make", {"standard": "9.XX.1"}, "not a Common Core id"),
        ("make", {"equation": "x = a + b", "n": 1001}, "at most 1,000"),
        ("make", {"equation": "x = a + b", "n": "ten"}, "n: "),
        ("make", {"equation": "x = a + b", "topics": "cats"}, "topics: "),
        ("make", {"equation": "x = a + b", "model": "/"}, "model: "),
        ("make", b"{", "JSON"),
        ("make", b"[" * 100_000, "body"),
        ("check", {"text": " "}, "empty"),
        ("check", {"text": "\ud800"}, "text: "),
        ("check", {"text": "pears " * 1000}, "too long"),
        ("roster", {"name": "class.csv", "base64": ""}, "class.csv"),
        ("open", {"name": "notes.json", "base64": "e30="}, "notes.json is not a worksheet"),
        ("replace", {"set": {}, "number": 1}, "not a worksheet"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_with_its_cause(client, path, body, cause):
    reply = client.send(f"/api/{path}", body)
    assert reply.status == 400
    assert cause in reply.json["error"] and "`mwpgen" not in reply.json["error"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(data=st.data(), value=JSON)
def test_any_one_wrong_value_gets_an_answer_or_a_refusal(running, sheet, data, value):
    bodies = {
        "edit": {"sheet": 1, "number": 1, "text": PEARS, "equation": "x = 8 - 3"},
        "replace": {"sheet": 1, "number": 1},
        "download": {"format": "gift", "part": "problems", "title": "Fossils", "paper": "a4"},
    }
    path = data.draw(st.sampled_from(sorted(bodies)))
    body = bodies[path] | {"set": copy.deepcopy(sheet["set"])}
    problem = body["set"]["sheets"][0]["problems"][0]
    part = data.draw(st.sampled_from([body, body["set"], body["set"]["request"], problem, problem["task"]]))
    part[data.draw(st.sampled_from(sorted(part)))] = value
    assert running.send(f"/api/{path}", body).status in (200, 400, 409)


def test_the_manual_names_every_route_and_field(client):
    manual = (Path(__file__).parents[2] / "docs" / "reference" / "web.md").read_text(encoding="utf-8")
    schema = client.send("/api/openapi.json").json
    fields = {name for body in schema["components"]["schemas"].values() for name in body["properties"]}
    assert [name for name in (*schema["paths"], *fields) if f"{name}`" not in manual] == []
