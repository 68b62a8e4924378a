from fractions import Fraction

import pytest

from mwpgen.generation.family_drafts import Draft
from mwpgen.items.families import Family, model_from_story, sample
from mwpgen.items.families.looks import stands_out


@pytest.mark.parametrize(
    ("options", "expected"),
    [("13/24 2 2/3 7/12", True), ("68/15 17/4 23/5 83/15", True), ("13/24 11/24 1/2 2/3", False)],
)
def test_a_key_stands_out_by_its_denominator_or_by_its_likeness_to_the_others(options, expected):
    key, *wrongs = map(Fraction, options.split())
    assert stands_out(key, wrongs) is expected


@pytest.mark.parametrize("vary", [(), ("distractors",)])
def test_a_fraction_key_is_seldom_the_only_option_with_the_common_denominator(vary):
    story = "Ana has 11/12 yard of ribbon. She uses 3/8 yard of the ribbon. How much ribbon is left?"
    drawn = sample(Family("f", (model_from_story(story, vary=vary),)), 100, seed=1, choices=4).instances
    alone = [
        one
        for one in drawn
        if all(Fraction(o.value).denominator < Fraction(one.answer).denominator for o in one.options if not o.correct)
    ]
    assert len(alone) < len(drawn) / 10


def test_sharing_is_no_sibling_of_grouping():
    boxes, rockets, stacks = (
        Draft(model_from_story(story), "x = 48 / 8").difficulty
        for story in (
            "A baker puts 48 muffins into boxes. Each box holds 8 muffins. How many boxes does the baker fill?",
            "Ana has 48 inches of tubing. She uses 8 inches for each rocket. How many rockets can she make?",
            "A clerk puts 48 tickets into 8 stacks, with the same number in each. How many tickets go in each stack?",
        )
    )
    assert boxes == rockets != stacks
