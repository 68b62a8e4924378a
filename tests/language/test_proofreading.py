import pytest

from mwpgen.language.proofreading import find_slip, unknown_word

NOUNS = [("box", "boxes"), ("sheep", "sheep"), ("gold coin", "gold coins")]


@pytest.mark.parametrize(
    "text",
    [
        "Ana has 5 box.",
        "Ana has 1 boxes.",
        "Each boxes has 4 gold coins.",
        "How many gold coin are left?",
        "Ana walks 4 mile.",
        "Ana has 5 gold gold coins.",
        "Ana puts them in the in the box.",
        "Ana has a orange box.",
        "Ana has a 8-foot rope.",
        "There is 5 boxes.",
        "Ana have 5 boxes.",
        "Then she buy 5 boxes.",
        "How many boxes does Ana has?",
        "How many boxes do she have?",
        "Ana has 5 boxes. Ana has 5 boxes.",
        "Ana has 5 boxes,.",
        "Ana has 5",
    ],
)
def test_slips_are_found(text):
    assert find_slip(text, NOUNS)


@pytest.mark.parametrize(
    "text",
    [
        "Ana has 3 sheep and 1 box.",
        "Ana has 21 boxes and 3/4 cup of flour.",
        "Ana has 5 box lids.",
        "Ana waits an hour for a unicorn and a UFO.",
        "Mr. Lee pays $5 each for 2 boxes. How many does he have?",
        "Ana and Leo have 5 boxes. Ana put 2 away.",
        "She puts 4 in each box for 1 day.",
        "There is 1 box with 1 1/2 cups of rice in it.",
        "The temperature is -1 degree.",
    ],
)
def test_good_english_passes(text):
    assert find_slip(text, NOUNS) == ""


def test_a_word_must_be_known_or_a_form_of_a_known_verb():
    known = {"she", "dig", "up", "bones"}
    assert unknown_word("She dug up 5 bones.", known) == ""
    assert unknown_word("She dug up 5 marihos.", known) == "marihos"


def test_one_and_another_take_a_singular():
    nouns = [("kite", "kites")]
    assert find_slip("Al uses 2 feet for one kite and 3 feet for another kites.", nouns) == "a noun that does not agree"
    assert find_slip("Al has one kite. He buys another 3 kites.", nouns) == ""
