"""Retelling a story with other pronouns."""

import pytest

from mwpgen.classroom.retelling import retell, without_plural_they

ALONE = "Mary has B pears. She eats C of her pears. How many does she have?"
FRIENDS = "Mary has B pears. John gives her C pears. He has D. How many does she have?"


@pytest.mark.parametrize(
    ("story", "pronoun", "told"),
    [
        (ALONE, "she", ALONE),
        (ALONE, "he", "Mary has B pears. He eats C of his pears. How many does he have?"),
        (ALONE, "they", "Mary has B pears. They eat C of their pears. How many do they have?"),
        (ALONE, "", "Mary has B pears. Mary eats C of the pears. How many does Mary have?"),
        (FRIENDS, "he", "Mary has B pears. John gives Mary C pears. John has D. How many does Mary have?"),
        (FRIENDS, "they", "Mary has B pears. John gives Mary C pears. He has D. How many does Mary have?"),
        ("Mary has B. She gives C to her friend.", "", "Mary has B. Mary gives C to a friend."),
        ("Mary has B. Her aunt gives her C more.", "", "Mary has B. Mary's aunt gives Mary C more."),
        ("Mary has B. Her aunt gives her C more.", "he", "Mary has B. His aunt gives him C more."),
        ("Mary has B. She also carries C.", "they", "Mary has B. They also carry C."),
        ("Mary had B. She was given C.", "they", "Mary had B. They were given C."),
        ("Mary has B. She buys C and then eats D.", "they", "Mary has B. They buy C and then eat D."),
        ("Mary has B. She zorbles C.", "they", "Mary has B. They zorble C."),
        ("Mary is a chess player. She wins B.", "they", "Mary is a chess player. They win B."),
        ("Mary has B. She keeps C for herself.", "", None),
        ("Mary has B. He eats C.", "she", None),
    ],
)
def test_a_story_is_retold(story, pronoun, told):
    assert retell(story, "Mary", pronoun) == told


def test_a_plural_they_gives_way_to_both_names_or_the_story_is_dropped():
    both = "Mary has B pears. John has C pears. How many do they have in all?"
    assert without_plural_they(both) == both.replace("they", "Mary and John")
    assert without_plural_they("Mary and John have B pears. They eat C. How many are left?") is None
    assert without_plural_they(FRIENDS) == FRIENDS
