"""Numbers drawn for a story must be believable in its scene."""

import random
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.curriculum.scenes import Noun, Scene
from mwpgen.items.filling import Brief, fill
from mwpgen.items.shapes import parse_shape

HAY = Scene(
    "amount", "", stuff="hay", units=("kilogram", "pound"), group=Noun("bin", "bins"), count=(5, 200), per_group=(2, 20)
)
FELT = Scene(
    "length", "", units=("centimeter", "inch"), product=Noun("hat", "hats"), count=(12, 200), per_group=(6, 18)
)
PEN = Scene("plot", "", thing=Noun("pen", "pens"), units=("meter", "yard"), side=(3, 30))
PLANT = Scene("growth", "", units=("centimeter", "inch"), time="week", count=(2, 30), per_period=(0.25, 4))
seeded = settings(derandomize=True, deadline=None, max_examples=15)


def numbers(story, shape, scene, seed):
    filled = fill(story, Brief(parse_shape(shape), scene), random.Random(seed))
    assert filled.passed, filled
    return {slot: number.value for slot, number in filled.numbers.items()} | {"x": filled.check.reading.value}


@seeded
@given(st.integers())
def test_a_large_container_holds_more_than_a_small_one(seed):
    story = (
        "Mary has B large bins and D small bins of hay. Each large bin holds C pounds, and each small bin holds "
        "E pounds. How much hay does she have in all?"
    )
    drawn = numbers(story, "x = B * C + D * E", HAY, seed)
    assert drawn["C"] > drawn["E"]


@seeded
@given(st.integers())
def test_a_range_in_inches_holds_for_a_story_in_feet(seed):
    story = "Mary needs J feet of felt for each hat. How many feet of felt does she need for B hats?"
    assert Fraction(2, 5) <= numbers(story, "x = B * J", FELT, seed)["J"] <= 2


@seeded
@given(st.integers())
def test_a_rectangle_is_no_sliver(seed):
    drawn = numbers("A rectangular pen is B yards long and C yards wide. What is its area?", "x = B * C", PEN, seed)
    assert 1 < drawn["B"] / drawn["C"] <= 5


@seeded
@given(st.integers())
def test_a_number_of_weeks_is_whole(seed):
    story = "A plant grows K inches each week. How many weeks does it take to grow J inches?"
    assert numbers(story, "x = J / K", PLANT, seed)["x"].denominator == 1


def test_a_discount_may_be_less_than_any_price():
    shop = Scene("shop", "", thing=Noun("songbook", "songbooks"), price=(5, 15))
    story = "A songbook costs B dollars. Then the price decreases by C percent. What is the new price?"
    drawn = [numbers(story, "x = B * ( 1 - C % )", shop, seed) for seed in range(10)]
    assert min(one["B"] - one["x"] for one in drawn) < 5 <= min(one["x"] for one in drawn)
