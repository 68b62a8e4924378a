from dataclasses import replace

import pytest

from mwpgen.curriculum.referring import with_whole_names
from mwpgen.curriculum.scenes import Noun, Scene
from mwpgen.generation.clumsiness import find_clumsiness

BONES = Scene(
    "stock",
    "dinosaurs",
    who="museum worker",
    thing=Noun("dinosaur bone", "dinosaur bones"),
    kinds=("rare", "common"),
    lose="give away",
    place="at the museum",
)
INK = Scene("amount", "art", stuff="ink", units=("liter", "cup"))
HOT_DOGS = replace(BONES, thing=Noun("hot dog", "hot dogs"))


@pytest.mark.parametrize(
    ("text", "scene", "fault"),
    [
        ("Al has 4 dinosaur bones. " * 4, BONES, "a long name repeated"),
        ("Al has 4 hot dogs. How many dogs does he have?", HOT_DOGS, "a name cut short"),
        ("At the museum, a museum worker has 4 bones.", BONES, "a place that repeats the role"),
        ("Each crate has 2 bones and 5 rare bones.", BONES, "a kind beside the whole"),
        ("Al has 9 bones. He gives away 3 more bones.", BONES, "more of what has not happened"),
        ("There were 4 bones. How many bones are there now?", BONES, "mixed tenses"),
        ("A small jar holds 9 cups. It holds 2 cups more than a large jar.", BONES, "a small one that holds more"),
        ("A small jar held 9 cups. It held 2 cups more than a large jar.", BONES, "a small one that holds more"),
        ("There are 5 digs this month and 3 digs next month.", BONES, "events as things that are there"),
        ("Al digs up 5 bones on Monday and 3 more on Tuesday.", BONES, "more in two senses"),
        ("Al digs up 5 bones. On Tuesday, he digs up 3 more.", BONES, "more in two senses"),
        ("Al digs up 5 bones before lunch and 3 more after lunch.", BONES, "more in two senses"),
        ("Al is a dig team.", replace(BONES, who="dig team"), "a person who is a group or a thing"),
        ("Al ran 2 miles. Then he ran to the dig. How far did he run to the dig?", BONES, "one leg or the whole trip"),
        ("At the engineer, Al has 4 bones.", replace(BONES, who="engineer"), "a role taken for a place"),
        ("At the Museum, Al has 4 bones.", BONES, "a stray capital"),
        ("Al has 4 bone bones.", BONES, "a noun that describes itself"),
        ("Al gives away 4 of his balls.", BONES, "a phrase that makes a class giggle"),
        ("How many shelves must Al buy?", replace(BONES, group=Noun("shelf", "shelves")), "buying what is not sold"),
        ("A museum worker has 4 bones. It has 2 shells.", BONES, "a person called it"),
        ("Lego fan has 4 bones.", replace(BONES, who="Lego fan"), "a role with no article"),
        ("Omar is a fairy.", replace(BONES, who="fairy"), "a role that does not suit the name"),
        ("There are 5 players playing.", BONES, "a verb that repeats its noun"),
        ("A museum worker has some free time.", BONES, "free time spent at work"),
        ("Al pays $4 for 2 quarts of water.", replace(BONES, stuff="water"), "a price for what is not sold"),
        (
            "They form 4 boats.",
            replace(BONES, kind="crowd", group=Noun("boat", "boats")),
            "forming what is only filled",
        ),
        ("Al was digging. He finds 4 bones. How many does he find?", BONES, "mixed tenses"),
        ("A small sack held 2 times as much as the large sack.", BONES, "a small one that holds more"),
        ("Al has 5 pounds of ink.", INK, "a liquid weighed, or a solid poured"),
        (
            "Al repairs 7 planes on Monday.",
            Scene("tally", "", period=Noun("month", "months")),
            "a month's work in a day",
        ),
        ("A museum worker has some bones. On Monday, it gives away 2.", BONES, "a person called it"),
        ("Al is packing bones. A rectangular box is 2 feet long.", BONES, "a shape that comes from nowhere"),
        ("Al is making an album. At home, he has 4 bones.", BONES, "a stray place"),
        ("Al found bones. So far, he had 4 of them.", BONES, "so far in the past"),
        ("Al needs 9. Each bag has 3. How many bags does Al need to buy?", BONES, "packs that come from nowhere"),
        ("Each piece is 7 feet long. He cuts off 9 feet.", BONES, "one cut from several pieces"),
        ("Soon, 2 come. Soon, 3 come.", BONES, "an opening told twice"),
        ("There are 4 guests left. How many guests left?", BONES, "left in two senses"),
        ("A museum worker finds 4 bones. How many does it have?", BONES, "a person called it"),
        ("Al uses 9 feet and 13 inches of tape.", BONES, "a measure that should be carried"),
    ],
)
def test_clumsy_wording_is_found(text, scene, fault):
    assert find_clumsiness(text, scene) == fault


@pytest.mark.parametrize(
    ("text", "scene"),
    [
        ("Al has 9 dinosaur bones. He gives away 3 bones. Then he gives away 2 more. How many bones are left?", BONES),
        ("Al has 9 hot dogs. He gives Bo 2 hot dogs. Then he gives away 3 more. How many hot dogs are left?", HOT_DOGS),
        ("Al has some bones. He finds 2 more. Now he has 9. How many bones did he have at first?", BONES),
        ("Al digs up 5 bones on Monday. On Tuesday, he digs up 3 more bones than on Monday.", BONES),
        ("Al uses 9 feet and 11 inches of tape. He has 2 feet left. How many inches are left?", BONES),
    ],
)
def test_plain_wording_passes(text, scene):
    assert find_clumsiness(text, scene) == ""


def test_a_name_that_cannot_be_cut_short_is_made_whole():
    story = "Hot dogs cost B dollars. Mary has C hot dogs and eats D dogs. How much is each dog?"
    whole = "Hot dogs cost B dollars. Mary has C hot dogs and eats D hot dogs. How much is each hot dog?"
    assert with_whole_names(story, HOT_DOGS) == with_whole_names(whole, HOT_DOGS) == whole
    assert with_whole_names("Mary has B dinosaur bones and C bones.", BONES) == "Mary has B dinosaur bones and C bones."
