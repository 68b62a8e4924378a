"""From one story to a model."""

from fractions import Fraction

import pytest

from mwpgen import InputError, check
from mwpgen.items.families import Family, dump_family, model_from_story, parse_family, sample

STORIES = [
    ("Ana has 52 pears. She sells 38. How many are left?", "a - b", "smaller-from-larger"),
    ("Bo has 2 red pens and 2 blue pens. How many pens does Bo have?", "a + b", "counts-the-start"),
    ("Maya has 9 pens. She has 4 more pens than Ana. How many pens does Ana have?", "a - b", "follows-the-keyword"),
    (
        "Ben buys three pens for $1.50 each and pays with $10. How much change does he get?",
        "c - a * b",
        "stops-after-one-step",
    ),
    ("Ana has 50 eggs. Each box holds 8 eggs. How many boxes does she need?", "ceil(a / b)", "ignores-the-remainder"),
    ("Zoë walks 1 1/2 miles. Then she walks ¾ mile. How far does she walk?", "a + b", "adds-tops-and-bottoms"),
    ("A hat costs $80. It is 15% off. What is the sale price?", "a - b% * a", "percent-as-amount"),
    (
        "Leo has 18 pens. He has 3 times as many pens as Mia. How many pens does Mia have?",
        "a / b",
        "reverses-the-comparison",
    ),
    ("The temperature is -5 degrees. It falls 12 degrees. What is the temperature now?", "a - b", "two-negatives"),
    ("Each spider has 8 legs. How many legs do 6 spiders have?", "a * 8", "wrong-operation"),
]


@pytest.mark.parametrize(("story", "key", "misconception"), STORIES)
def test_a_story_becomes_a_model_whose_instances_verify(story, key, misconception):
    model = model_from_story(story)
    assert model.key == key
    assert misconception in [distractor.misconception for distractor in model.distractors]
    drawn = sample(parse_family(dump_family(Family("f", (model,)))), 25, seed=1, choices=4).instances
    assert len(drawn) >= 7
    assert len({str(one.features) for one in drawn}) == 1
    for one in drawn:
        assert check(one.text, one.equation).reading.value == Fraction(one.answer)


def test_the_constraints_and_the_equation_come_from_the_reading():
    model = model_from_story("Ana has 30 pens. She loses 12 pens. Then she finds 25 pens. How many does she have now?")
    assert "a > b" in model.constraints
    start = model_from_story("Ana had some pens. She got 27 more. Now she has 63 pens. How many did she have at first?")
    assert start.equation == "x + a = b"


def test_people_and_their_pronouns_become_slots():
    model = model_from_story("Lily has 48 cookies. Tom gives her 7 cookies. How many cookies does she have now?")
    assert model.stem == (
        "{person1} has {a} {thing}. {person2} gives {person1.them} {b} {thing}. "
        "How many {thing} does {person1.they} have now?"
    )


def test_a_standards_limits_hold_for_every_instance():
    model = model_from_story(
        "Ana has 9 pens. She gets 8 more. How many pens does she have?", standard="1.OA.1", vary=["digits"]
    )
    assert max(int(one.answer) for one in sample(Family("f", (model,)), 500).instances) == 20


def test_only_what_the_checker_passes_is_verified():
    tax = "A state taxes 9% of the first $20,000 of income and 15% of the rest. Ana pays $2,100. What is her income?"
    equation = "x = 20000 + (2100 - 9% * 20000) / 15%"
    with pytest.raises(InputError, match=r"unreadable.*--own"):
        model_from_story(tax, equation)
    with pytest.raises(InputError, match="mismatch"):
        model_from_story(STORIES[0][0], "x = 52 + 38", own=True)
    model = model_from_story(tax, equation, own=True)
    assert (model.own, model.key, model.unit) == (True, "b + (d - a% * b) / c%", "dollars")
