"""Verdicts on whole stories."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.checker import MAX_LENGTH, check
from mwpgen.checker.reading import read_story
from mwpgen.checker.verdicts import Rejection
from mwpgen.checker.words.tokens import split_sentences
from mwpgen.equation import evaluate, parse_equation
from mwpgen.errors import InputError


def lines(name):
    return (Path(__file__).parent / "cases" / name).read_text(encoding="utf-8").splitlines()


STORIES = [line.split(" | ") for line in lines("stories.txt") if not line.startswith("#")]
TRAPS = [json.loads(line) for line in lines("traps.jsonl")]
SAMPLES = [json.loads(line) for line in lines("gpt2-stories.jsonl")]
WORDS = sorted({word for _, _, text in STORIES for word in text.split()} | {"0", "0%", "1/0", "9" * 40, "-", "(", "'s"})


@pytest.mark.parametrize(("equation", "answer", "text"), STORIES)
def test_a_good_story_is_verified_and_solved(equation, answer, text):
    result = check(text, equation)
    assert (result.verdict, result.answer) == ("verified", answer), result.reason
    assert result.reading.facts
    assert result.reading.steps
    assert (check(text).verdict, check(text).answer) == ("solved", answer)
    assert check(text, f"x = {answer} + 1").verdict == "mismatch"


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["why"])
def test_a_trap_gets_an_allowed_verdict(trap):
    assert check(trap["text"], trap["equation"]).verdict in trap["allowed"]


def test_no_wrong_sample_of_the_model_is_verified():
    wrong = [row for row in SAMPLES if row["label"] == "wrong"]
    assert wrong
    assert [row["text"] for row in wrong if check(row["text"], row["equation"]).verdict == "verified"] == []


def test_a_rejection_names_its_sentence_and_gives_no_answer():
    result = check("Ana has 8 pears. She zorbles 3 pears. How many pears does she have left?")
    assert (result.verdict, result.sentence, result.answer) == ("unreadable", "She zorbles 3 pears.", None)


@pytest.mark.parametrize("text", ["", " \n", "a" * (MAX_LENGTH + 1)], ids=["empty", "blank", "long"])
def test_an_empty_or_overlong_story_is_bad_input(text):
    with pytest.raises(InputError, match="The story is"):
        check(text)


def test_threads_give_the_same_verdicts():
    pairs = [(text, equation) for equation, _, text in STORIES] + [(row["text"], row["equation"]) for row in TRAPS]
    with ThreadPoolExecutor(8) as pool:
        threaded = list(pool.map(lambda pair: check(*pair), pairs * 3))
    assert threaded == [check(*pair) for pair in pairs] * 3


@settings(derandomize=True, deadline=None)
@given(st.integers(2, 30), st.integers(2, 30), st.integers(2, 999))
def test_a_stock_never_goes_below_zero(boxes, each, sold):
    text = f"Ana has {boxes} boxes with {each} pears in each box. She sells {sold} pears. How many pears are left?"
    result = check(text, f"x = {boxes} * {each} - {sold}")
    left = boxes * each - sold
    if left:
        assert (result.verdict, result.answer) == (("verified", str(left)) if left > 0 else ("flawed", None))


def assert_well_formed(text):
    with suppress(Rejection):
        read_story(split_sentences(text))  # check() would turn a crash into a verdict
    result = check(text)
    assert result.verdict in ("solved", "flawed", "unreadable")
    assert result.reason
    assert (result.answer is not None) == result.passed
    if result.passed:
        assert evaluate(parse_equation(f"x = {result.answer}").solution) == Fraction(result.reading.value)


def test_a_crash_is_unreadable_to_users_but_fails_the_fuzz_tests(monkeypatch):
    monkeypatch.setattr("mwpgen.checker.reading.read_question", lambda clause, refs: [][0])
    text = STORIES[0][2]
    assert check(text).verdict == "unreadable"
    with pytest.raises(IndexError):
        assert_well_formed(text)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(min_size=1).filter(str.strip) | st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join))
def test_any_text_gets_a_verdict(text):
    assert_well_formed(text)


@settings(derandomize=True, deadline=None, max_examples=1000)
@given(st.sampled_from(STORIES), st.randoms(use_true_random=True))
def test_a_damaged_story_gets_a_verdict(story, rng):
    words = story[2].split()
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(words))
        words[at : at + rng.randint(0, 2)] = rng.sample(WORDS, rng.randint(0, 2))
    assert_well_formed(" ".join(words))


@pytest.mark.parametrize(
    "piece",
    [
        *("(", "9", "1 ", "1,", "half of ", "Ana's ", "and ", "if ", "twice as many as ", "each box of ", "red "),
        *(
            "2 pears and ",
            "2 boxes of ",
            "more than ",
            "pears. She gets 2 ",
            "pears. She eats half of her ",
            "in a bag ",
        ),
    ],
)
def test_endless_repetition_gets_a_verdict(piece):
    for count in (12, 35, (MAX_LENGTH - 100) // len(piece)):
        assert_well_formed(f"Ana has 8 {piece * count} pears. How many pears does Ana have?")


@pytest.mark.parametrize(
    "text",
    [
        "Bo has 40 pens. 1/2 of the pens are red, and 1/4 of the red pens are new. How many pens are new?",
        "Bo bakes 9 pies. Then he gives away 2 pies. Bo wants to put plums on the remaining pies. "
        "If he puts 6 plums on each pie, how many plums will he use in total?",
    ],
)
def test_a_part_of_a_part_or_a_rate_with_no_total_gets_a_verdict(text):
    assert_well_formed(text)


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("There are 3 red pens and 5 blue pens. How many red and blue pens are there?", "red and blue pens"),
        ("A car drives 120 miles in 2 hours. What is its average speed?", "miles per hour"),
        ("Ana is 9 years old. Bo is 3 years older than Ana. How old is Bo?", "years"),
    ],
)
def test_the_unit_is_what_the_question_asks_for(text, unit):
    assert check(text).reading.unit == unit


@pytest.mark.parametrize(
    "text",
    [
        "Ana has 9000 pens. She sells 2 pens. " + "She sells half of the rest. " * 36 + "How many pens are left?",
        "Ana has some pens. She sells 2 pens. " + "She sells half of the rest. " * 36 + "She has 5 pens left. "
        "How many pens did she have at first?",
    ],
    ids=["forwards", "backwards"],
)
def test_amounts_that_double_with_each_sentence_are_refused(text):
    assert check(text).reason == "The story has too many amounts that depend on each other."
