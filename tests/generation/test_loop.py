import json
import re
from collections import Counter
from fractions import Fraction

import pytest

from mwpgen.checker import check
from mwpgen.cli import main
from mwpgen.errors import InputError
from mwpgen.generation import api, generate


@pytest.fixture
def ask(replayed_model, replayer):
    def ask(equation=None, edit=str, **options):
        options = {"topic": None if "keywords" in options else "dinosaurs", "seed": 1, "n": 3} | options
        return generate(equation, model=replayed_model, writer=replayer(edit), **options)

    return ask


def numbers_in(text):
    return [Fraction(number.replace(",", "")) for number in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def test_problems_are_distinct_and_their_keys_are_right(ask):
    result = ask("a + b", n=9)
    assert result.complete and len({problem.id for problem in result.problems}) == 9
    for problem in result.problems:
        assert Fraction(problem.answer) == sum(numbers_in(problem.text))
        assert check(problem.text, problem.equation).verdict == problem.verdict == "verified"
        assert "dinosaur" in problem.text and problem.solution and problem.model == "replay"


def test_a_seed_fixes_the_output(ask):
    assert ask("a - b").problems == ask("a - b").problems != ask("a - b", seed=2).problems
    unseeded = ask("a - b", seed=None)
    assert ask("a - b", seed=unseeded.seed).problems == unseeded.problems


def test_given_numbers_are_kept_and_words_agree_with_them(ask):
    problems = ask("x = 17 + 1").problems
    assert len(problems) == 3
    for problem in problems:
        assert numbers_in(problem.text) == [17, 1]
        assert not re.search(r"\b1 more \w+ \w+s\b", problem.text)


@pytest.mark.parametrize(("equation", "word", "answer"), [("3 - 8", "temperature", "-5"), ("7 / 2", "pounds", "3.5")])
def test_awkward_numbers_find_a_scene(ask, equation, word, answer):
    (problem,) = ask(equation, n=1).problems
    assert word in problem.text and Fraction(problem.answer) == Fraction(answer)


def test_a_standard_spreads_over_its_shapes_within_its_range(ask):
    problems = ask(standard="1.OA.1", n=9).problems
    shapes = Counter(re.sub(r"\d+", "n", problem.equation) for problem in problems)
    assert len(shapes) >= 3 and max(shapes.values()) <= 4
    assert {problem.situation for problem in problems} == {"add-to", "take-from", "compare"}
    assert all(max(*numbers_in(problem.text), int(problem.answer)) <= 20 for problem in problems)


def test_an_array_for_grade_two_is_a_sum(ask):
    for problem in ask(standard="2.OA.4").problems:
        rows, size = numbers_in(problem.text)
        assert problem.equation == "x = " + " + ".join([str(size)] * int(rows))
        assert problem.solution == (f"{problem.equation[4:]} = {rows * size}",)


def test_prices_are_believable_and_in_the_currency(ask):
    problems = ask(standard="5.NBT.7", currency="GBP").problems
    assert len(problems) == 3
    for problem in problems:
        count, price = numbers_in(problem.text)
        assert 2 <= count <= 10 and 2 <= price <= 12
        assert re.search(r"£\d+\.\d\d ", problem.text) and re.fullmatch(r"£\d+(\.\d\d)?", problem.key)


def test_a_topic_without_a_theme_is_named_in_every_story(ask):
    result = ask("a - b", topic="magnetism")
    assert result.complete and all("magnetism" in problem.text for problem in result.problems)
    assert "no theme" in result.notes[0]


def test_keywords_are_used(ask):
    (problem,) = ask("a + b", keywords="pirate, gold coins", n=1).problems
    assert "pirate" in problem.text and "gold coins" in problem.text


@pytest.mark.parametrize(
    ("pattern", "replacement", "reason"),
    [
        ("gives away C of them", "gets C more", "it fits another equation"),
        ("How many", "Nobody knows why, but how many", "the checker could not read it"),
        ("dinosaurs", "rows", "off topic"),
        ("dinosaurs", "marihos", "an invented word"),
        ("dinosaurs", "swords", "unfit for children"),
        (r".+", "", "it did not end"),
    ],
)
def test_bad_stories_are_rejected_within_a_bounded_effort(ask, pattern, replacement, reason):
    story = "Mary has B dinosaurs. She gives away C of them. How many dinosaurs does she have now?"
    result = ask("a - b", edit=lambda _: re.sub(pattern, replacement, story), situation="take-from", max_samples=20)
    assert not result.problems and len(result.samples) == 20
    assert reason in result.rejections


def test_a_story_of_another_situation_is_rejected(ask):
    story = "Mary has B coins. She gives away C of them. How many coins does she have now?"
    result = ask("a - b", edit=lambda _: story, situation="compare", keywords="coins", max_samples=5)
    assert not result.problems and "another situation" in result.rejections


def test_ten_problems_never_share_one_pattern(ask):
    result = ask("a - b", situation="compare", n=10)
    assert len(result.problems) < 10 and "too like another" in result.rejections


def test_chinese_samples_are_shown_and_never_verified(tmp_path, replayer):
    writer = replayer(lambda _: "小明有B个苹果，吃了C个，还剩几个？")
    result = generate("8 - 3", keywords="苹果，小明", model=tmp_path, writer=writer, max_samples=2)
    assert writer.prompts == ["any: 苹果, 小明 | any | x = B - C |"] * 2
    assert {(s.text, s.verdict) for s in result.samples} == {("小明有8个苹果，吃了3个，还剩几个？", "unreadable")}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"equation": "a + b", "standard": "1.OA.1"},
        *(
            {"equation": "a + b", name: value}
            for name, value in [
                ("n", 0),
                ("n", 10**9),
                ("topic", "x" * 10**6),
                ("keywords", "coins, guns"),
                ("keywords", "a | b"),
                ("keywords", ","),
                ("currency", "doubloons"),
                ("units", "cubits"),
                ("temperature", float("nan")),
                ("themes", "no-such-folder"),
            ]
        ),
    ],
    ids=lambda options: str(options)[:60],
)
def test_bad_input_is_refused_before_the_model_loads(replayed_model, monkeypatch, options):
    monkeypatch.setattr(api, "load_writer", lambda _: pytest.fail("the model was loaded"))
    with pytest.raises(InputError):
        generate(model=replayed_model, **options)


@pytest.fixture
def command(replayed_model, replayer, monkeypatch, capsys):
    monkeypatch.setattr(api, "load_writer", lambda _: replayer())

    def command(*words):
        status = main(["generate", "--topic", "dinosaurs", "--model", str(replayed_model), *map(str, words)])
        return status, *capsys.readouterr()

    return command


def test_the_command_prints_numbered_problems_with_keys(command):
    status, out, err = command("x = 70 - 27", "-n", 2, "--seed", 5)
    assert status == 0 and out.startswith("1. ") and "\n2. " in out
    assert out.count("Answer:   43 ") == 2 and "seed 5" in err


def test_the_command_writes_jsonl(command, tmp_path):
    status, out, _ = command("a + b", "-n", 2, "-o", tmp_path / "out.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert (status, out, len(rows)) == (0, "", 2)
    assert {"id", "text", "equation", "answer", "unit", "solution", "verdict", "topic", "model"} <= set(rows[0])


def test_falling_short_says_why_and_leaves_an_old_file_alone(command, tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("last week's problems")
    status, _, err = command("a * b * c", "-o", path, "--max-samples", 6)
    assert status == 1 and "Only 0 of 10" in err and "6  it did not end" in err
    assert path.read_text() == "last week's problems"


def test_raw_output_has_every_sample(command):
    _, out, _ = command("a + b", "-n", 2, "--raw", "--format", "jsonl")
    rows = [json.loads(line) for line in out.splitlines()]
    assert len(rows) > 2 == sum(row["rejection"] is None for row in rows)
    assert all(row["prompt"] and row["story"] and row["verdict"] for row in rows)


@pytest.mark.parametrize(
    ("words", "line"),
    [(["standards"], "3.OA.A.3 "), (["standards", "3.oa.3"], "b * x = c"), (["topics", "--synonyms"], "dinosaurs: ")],
)
def test_the_lists(capsys, words, line):
    assert main(words) == 0
    assert line in capsys.readouterr().out
