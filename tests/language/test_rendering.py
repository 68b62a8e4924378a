import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen.equation import parse_numeral
from mwpgen.language.currencies import find_currency
from mwpgen.language.names import pronoun_for
from mwpgen.language.proofreading import find_slip
from mwpgen.language.rendering import draw_names, render


def rendered(story, currency="USD", nouns=(), **numbers):
    numbers = {slot: parse_numeral(str(text)) for slot, text in numbers.items()}
    return render(story, numbers, currency=find_currency(currency), nouns=nouns).text


@pytest.mark.parametrize(
    ("story", "number", "expected"),
    [
        ("Mary has B boxes.", 1, "Mary has 1 box."),
        ("Mary has B boxes.", 1250, "Mary has 1,250 boxes."),
        ("Mary has B more sports cars than Tom.", 1, "Mary has 1 more sports car than Tom."),
        ("There are B sheep in the pen.", 1, "There is 1 sheep in the pen."),
        ("There were B children.", 1, "There was 1 child."),
        ("Then B more geese fly away.", 1, "Then 1 more goose flies away."),
        ("Then B more geese flew away.", 1, "Then 1 more goose flew away."),
        ("B of them are red.", 1, "1 of them is red."),
        ("B of the foxes run off.", 1, "1 of the foxes runs off."),
        ("If B leave, who stays?", 1, "If 1 leaves, who stays?"),
        ("She uses B cups of flour.", "3/4", "She uses 3/4 cup of flour."),
        ("She uses B cups of flour.", "1 3/4", "She uses 1 3/4 cups of flour."),
        ("Its area is B square feet.", "3/4", "Its area is 3/4 square foot."),
        ("She walks B miles.", "0.5", "She walks 0.5 miles."),
        ("It is B feet long.", 1, "It is 1 foot long."),
        ("She has a B-foot rope.", 8, "She has an 8-foot rope."),
        ("She has an B-foot rope.", 110, "She has a 110-foot rope."),
        ("A B percent tip is left.", 18, "An 18% tip is left."),
        ("It costs B dollars.", "8.5", "It costs $8.50."),
        ("It costs B cents.", 35, "It costs 35¢."),
    ],
)
def test_words_agree_with_the_number(story, number, expected):
    assert rendered(story, B=number) == expected


def test_a_scenes_own_forms_beat_the_rules():
    assert rendered("Mary has B T. rexes.", nouns=[("T. rex", "T. rexes")], B=1, T=4) == "Mary has 1 T. rex."


def test_another_currency_leaves_no_dollars():
    story = "It costs B dollars. How many more dollars does she need?"
    assert rendered(story, "£", B="8.5") == "It costs £8.50. How much more money does she need?"


def test_slots_are_found_between_chinese_characters():
    assert rendered("小明有B个苹果，吃了C个。", B=8, C=3) == "小明有8个苹果，吃了3个。"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([1, 2, 8, 11, 18, 80, 1000]), st.integers(1, 3))
def test_any_names_and_numbers_read_well(seed, first, second):
    names = draw_names(random.Random(seed))
    story = "Mary has B boxes. There are C mice in a B-inch cage. C of them run away. How many does John see?"
    rendering = render(story, {"B": parse_numeral(str(first)), "C": parse_numeral(str(second))}, names)
    assert find_slip(rendering.text, [("box", "boxes"), ("mouse", "mice")]) == ""
    assert [pronoun_for(names[name].lower()) for name in ("Mary", "John")] == ["she", "he"]
    assert len(set(names.values())) == 4
    written = [rendering.text[start:end].replace(",", "") for start, end, _ in rendering.spans]
    assert written == [str(number) for number in (first, second, first, second)]
