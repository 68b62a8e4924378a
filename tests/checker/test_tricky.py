"""Model-written stories that tempt a reader into a wrong equation."""

import json
from fractions import Fraction
from pathlib import Path

from mwpgen.checker import check

CASES = Path(__file__).parent / "cases"
ROWS = [json.loads(line) for line in (CASES / "tricky.jsonl").read_text("utf-8").splitlines()]
TWISTS = [line.split(" | ") for line in (CASES / "twists.txt").read_text("utf-8").splitlines()[1:]]


def test_no_tempting_equation_is_verified_and_no_wrong_answer_is_given():
    faults = []
    for row in ROWS:
        result = check(row["text"], row["equation"])
        right = row["answer"] and Fraction(row["answer"])
        if result.verdict == "verified" or (result.reading and result.reading.value != right):
            faults.append((row["text"], result.reason))
    assert ROWS
    assert faults == []


def test_a_story_with_a_twist_gets_its_answer_or_a_reason():
    results = [(answer, text, check(text)) for answer, text in TWISTS]
    assert results
    assert [text for answer, text, result in results if result.answer not in (None, answer)] == []
    assert [text for _, text, result in results if result.reason == "I cannot follow this story."] == []


def test_a_step_that_gives_part_of_a_whole_thing_says_what_it_is_for():
    steps = check("The ratio of boys to girls is 2 to 3. There are 12 boys. How many girls are there?").reading.steps
    assert steps[0] == "2 ÷ 3 = 2/3 boys for each girl"


def test_the_unit_of_a_multiple_follows_the_question():
    story = "A poster costs $6. A card costs $2. How many times as much does the poster cost as the card?"
    assert check(story).reading.unit == "times as much"
