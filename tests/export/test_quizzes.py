"""The quiz formats, against their schemas and the ways in which importers are known to go wrong."""

import html
import json
import re
import shutil
import subprocess
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from mwpgen.export import Document, Group, Quiz, Sheet, export
from mwpgen.export.questions import spellings

TRICKY = r"At 3:30, team #1 {red} has ~5; x = 2 <b> & a\b costs $3 and $4"
STEPS = "$3+$4=$7"
TITLE = "Cats & Dogs <3"
WRONG = [("11", "smaller_from_larger", TRICKY), ("1/3", "wrong-all", "No -> again"), ("6", "filler", "")]


@pytest.fixture(scope="module")
def groups(problem):
    return [
        Group("3.OA.3", [problem(TRICKY, key, solution=(STEPS,), equation=f"x = {key}") for key in ("42", "0", "-5")]),
        Group("Prices 1/2", [problem("It costs $25. What is half?", "12.5", unit="dollars")]),
        Group("Fractions", [problem("Mix 5/6 cup and 1/2 cup.", "4/3", WRONG, unit="cups")]),
        Group("Choices", [problem(f"{TRICKY}?", "5", WRONG)]),
    ]


@pytest.fixture(scope="module")
def quiz(groups):
    return Quiz(TITLE, groups)


@pytest.fixture(scope="module")
def typed(groups):
    return Quiz(TITLE, groups, typed=True)


def parsed(data):
    """XML without its namespaces."""
    return etree.fromstring(re.sub(rb' xmlns="[^"]+"', b"", data))


def shown(markup):
    return [html.unescape(line) for line in re.findall("<p>([^<>]*)</p>", markup)]


def moodle(quiz):
    return etree.fromstring(export(quiz, "moodle")).xpath("question[@type!='category']")


def canvas(quiz, unzip):
    return parsed(unzip(export(quiz, "canvas"))[f"quiz_{quiz.id}/quiz_{quiz.id}.xml"])


def test_moodle_has_a_category_for_each_group(quiz):
    root = etree.fromstring(export(quiz, "moodle"))
    kinds = ["category", *["numerical"] * 3, "category", "numerical", *["category", "multichoice"] * 2]
    assert root.xpath("question/@type") == kinds
    assert root.xpath("//category/text/text()")[1].endswith(f"({quiz.id[:6]})/2. Prices 1//2")
    assert root.xpath("//idnumber/text()") == [problem.id for problem in quiz.problems]
    assert all(q.findtext("idnumber") in q.findtext("name/text") for q in moodle(quiz))
    assert set(root.xpath("//answer/@fraction")) == {"0", "100"}


def test_moodle_escapes_both_layers(quiz):
    first, *_, last = moodle(quiz)
    assert shown(first.findtext("questiontext/text"))[0] == TRICKY
    assert shown(first.findtext("generalfeedback/text")) == [STEPS, "Answer: 42 pears"]
    assert shown(last.findtext("answer/feedback/text")) == [TRICKY]
    assert last.findtext("shuffleanswers") == "false"


def test_moodle_marks_typed_answers(typed):
    price, fraction, number = moodle(typed)[3:]
    assert (price.findtext("answer/text"), price.findtext("units/unit/unit_name")) == ("12.5", "$")
    assert fraction.get("type") == "shortanswer"
    assert {"4/3", "1 1/3", "8/6", "1 2/6"} <= set(fraction.xpath("answer[@fraction='100']/text/text()"))
    assert [(a.findtext("text"), a.get("fraction")) for a in number.findall("answer")] == [("5", "100"), ("11", "0")]


@pytest.mark.parametrize("format", ["moodle", "canvas", "qti21", "gift"])
def test_nothing_opens_tex(problem, unzip, format):
    data = export(Document("T", [Sheet([problem(r"Pay $$$3 or \(4\) or \[5\].")])]), format)
    files = [each for name, each in unzip(data).items() if name.endswith(".xml")] if data[:2] == b"PK" else [data]
    assert not re.search(rb"\$\$|\\[(\[]", b"".join(files))


@settings(derandomize=True)
@given(st.fractions(-50, 50, max_denominator=24), st.integers(2, 12), st.integers(2, 12))
def test_every_spelling_has_the_value(value, first, second):
    for text in spellings(value, f"Add 1/{first} and 1/{second}."):
        assert sum(map(Fraction, text.lstrip("-").split())) * (-1 if text[0] == "-" else 1) == value


def test_canvas_is_valid(quiz, typed, unzip, schema):
    for each in (quiz, typed):
        files = unzip(export(each, "canvas"))
        schema("qtiv1p2/ims_qtiasiv1p2p1.xsd").assertValid(
            etree.fromstring(files[f"quiz_{each.id}/quiz_{each.id}.xml"])
        )
    # Canvas's manifest is a content package in the Common Cartridge namespace.
    schema("imscp_v1p1.xsd").assertValid(etree.fromstring(files["imsmanifest.xml"].replace(b"imsccv1p1/", b"")))


def test_canvas_ids_agree(quiz, unzip):
    files = unzip(export(quiz, "canvas"))
    manifest = parsed(files.pop("imsmanifest.xml"))
    assert manifest.xpath("//file/@href") == list(files)
    questions, settings = map(parsed, files.values())
    ident = questions.find("assessment").get("ident")
    assert manifest.xpath("//resource[@type='imsqti_xmlv1p2']/@identifier") == [ident] == [settings.get("identifier")]
    assert settings.findtext("title") == questions.find("assessment").get("title") == TITLE


def test_canvas_draws_one_from_each_group(quiz, unzip):
    sections = canvas(quiz, unzip).xpath("//section/section")
    assert [(s.findtext(".//selection_number"), len(s.findall("item"))) for s in sections] == [("1", 3)] + [
        ("1", 1)
    ] * 3
    assert shown(sections[0].findtext("item/presentation/material/mattext"))[0] == TRICKY


def test_canvas_numbers_are_exact_and_list_no_wrong_value(typed, unzip):
    items = canvas(typed, unzip).xpath("//item[.//fieldentry='numerical_question']")
    values = [item.xpath(".//varequal/text() | .//vargte/text() | .//varlte/text()") for item in items]
    assert values == [[key] * 3 for key in ("42", "0", "-5", "12.5", "5")]
    assert all(item.find(".//render_fib").get("fibtype") == "Decimal" for item in items)
    assert "without the $ sign" in items[3].findtext("presentation/material/mattext")


@pytest.mark.parametrize("answer", ["0.00005", "3/4"])
def test_canvas_marks_as_text_what_it_cannot_read_as_a_number(problem, unzip, answer):
    item = canvas(Quiz("T", [Group("G", [problem(answer=answer, wrong=WRONG)])], typed=True), unzip)
    assert item.findtext(".//fieldentry") == "short_answer_question"
    assert {Fraction(text) for text in item.xpath("//varequal/text()")} == {Fraction(answer)}


def test_a_typed_fraction_cannot_pass_for_a_whole_key(problem):
    (question,) = moodle(Quiz("T", [Group("G", [problem("Kofi walks 3/8 mile and 5/8 mile. How far?", "1")])]))
    assert question.get("type") == "shortanswer"
    assert question.xpath("answer/text/text()")[:2] == ["1", "8/8"]


def test_canvas_choices_score_and_route_feedback(quiz, unzip):
    item = canvas(quiz, unzip).xpath("//item")[-1]
    (right,) = item.xpath(".//respcondition[setvar]//varequal/text()")
    assert shown(item.findtext(f".//response_label[@ident='{right}']//mattext")) == ["5"]
    general, *others = item.xpath("itemfeedback/@ident")
    assert item.xpath(".//displayfeedback/@linkrefid") == [general, *others]
    assert len(others) == 3
    assert not re.search("correct|wrong|solution|general|all", " ".join(others))


def test_another_quiz_shares_no_id_in_canvas(quiz, groups, unzip):
    first, second = (canvas(each, unzip) for each in (quiz, Quiz(TITLE, groups[:-1])))
    path = "//assessment/@ident | //section/section/@ident | //item/@ident"
    assert not set(first.xpath(path)) & set(second.xpath(path))
    assert export(quiz, "canvas") == export(Quiz(TITLE, list(groups)), "canvas")


def test_qti21_is_valid(quiz, typed, unzip, schema):
    qti = schema("qtiv2p1p1/imsqti_v2p1p1.xsd")
    for each in (quiz, typed):
        files = unzip(export(each, "qti21"))
        schema("imscp_v1p1.xsd").assertValid(etree.fromstring(files.pop("imsmanifest.xml")))
        del files["items.csv"]
        for content in files.values():
            qti.assertValid(etree.fromstring(content))


def test_qti21_references_resolve(quiz, unzip):
    files = unzip(export(quiz, "qti21"))
    assert set(parsed(files.pop("imsmanifest.xml")).xpath("//file/@href")) == set(files)
    test = parsed(files["test.xml"])
    assert test.xpath("//selection/@select") == ["1"] * 4
    for path in test.xpath("//assessmentItemRef/@href"):
        item = parsed(files[path])
        used = "//variable/@identifier | //setOutcomeValue/@identifier | //@responseIdentifier | //@outcomeIdentifier"
        assert set(item.xpath(used)) == set(
            item.xpath("responseDeclaration/@identifier|outcomeDeclaration/@identifier")
        )


def scored(item, response):
    """Runs an item's response processing. Returns the score and the feedback shown."""
    outcomes = {"SCORE": "0"}
    for test, *actions in item.find(".//responseCondition"):
        read = float if test.tag == "equal" else str
        if read(test.findtext("baseValue")) == read(response):
            outcomes |= {action.get("identifier"): action.findtext("baseValue") for action in actions}
            break
    return outcomes["SCORE"], item.xpath(f"modalFeedback[@identifier='{outcomes.get('FEEDBACK')}']/p/text()")


def test_qti21_scores(quiz, typed, unzip):
    def items(each):
        return [parsed(data) for name, data in unzip(export(each, "qti21")).items() if name.startswith("items/")]

    price, fraction, number = items(typed)[3:]
    assert [scored(price, typing)[0] for typing in ("12.50", "12.5", "12.49")] == ["1", "1", "0"]
    assert [scored(fraction, typing)[0] for typing in ("1 1/3", "8/6", "1/3")] == ["1", "1", "0"]
    assert scored(number, "11") == ("0", [TRICKY])
    choice = items(quiz)[-1]
    scores = {option.text: scored(choice, option.get("identifier"))[0] for option in choice.iter("simpleChoice")}
    assert scores == {"11": "0", "5": "1", "1/3": "0", "6": "0"}


def test_gift_numbers_are_plain_numbers(typed):
    text = export(typed, "gift").decode()
    answers = [line for block in re.findall(r"\{#\n(.*?)\t####", text, re.S) for line in block.splitlines()]
    assert len(answers) == 6
    assert all(re.match(r"\t=%(0|100)%-?\d+(\.\d+)?:0#", answer) for answer in answers)
    assert "->" not in text


def parse_gift(quiz):
    """Reads a quiz with gift-pegjs: `npm install gift-pegjs@1.0.2`, with its node_modules in NODE_PATH."""
    script = "console.log(JSON.stringify(require('gift-pegjs').parse(require('fs').readFileSync(0, 'utf8'))))"
    found = shutil.which("node") and subprocess.run(["node", "-e", "require('gift-pegjs')"], capture_output=True)
    if not found or found.returncode:
        pytest.skip("needs node and gift-pegjs")
    done = subprocess.run(["node", "-e", script], input=export(quiz, "gift"), capture_output=True, check=True)
    return json.loads(done.stdout)


def test_an_independent_parser_reads_gift(quiz):
    entries = parse_gift(quiz)
    kinds = ["Category", *["Numerical"] * 3, "Category", "Numerical", *["Category", "MC"] * 2]
    assert [entry["type"] for entry in entries] == kinds
    assert [entry["id"] for entry in entries if "stem" in entry] == [problem.id for problem in quiz.problems]
    assert entries[1]["stem"]["text"].splitlines()[0] == TRICKY
    assert entries[1]["globalFeedback"]["text"].splitlines()[0] == STEPS
    options = entries[-1]["choices"]
    assert [(c["text"]["text"], c["isCorrect"]) for c in options] == [("11", 0), ("5", 1), ("1/3", 0), ("6", 0)]
    assert options[0]["feedback"]["text"] == TRICKY


def test_an_independent_parser_reads_typed_gift(typed):
    *_, fraction, _, number = parse_gift(typed)
    assert fraction["type"] == "Short"
    weights = {choice["text"]["text"]: choice["weight"] for choice in fraction["choices"]}
    assert (weights["1 1/3"], weights["4/3"], weights["1/3"]) == (100, 100, 0)
    assert [(choice["text"]["number"], choice["weight"]) for choice in number["choices"]] == [(5, 100), (11, 0)]
