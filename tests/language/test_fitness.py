import pytest

from mwpgen.language.fitness import find_unfit, find_unfit_subject
from mwpgen.language.names import names_for


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("The knight killed 5 dragons.", "violence"),
        ("Tom shoots 5 birds.", "violence"),
        ("Tom hits Mary 3 times.", "violence"),
        ("Then 3 fish died.", "death"),
        ("Tom has 4 GUNS.", "weapons"),
        ("She has 4 knives.", "weapons"),
        ("He drinks 3 béers.", "alcohol"),
        ("She buys 2 lottery tickets.", "gambling"),
        ("He plays 2 slot machines.", "gambling"),
        ("The stupid child has 3 pears.", "demeaning content"),
        ("A killer whale kills 2 seals.", "violence"),
    ],
)
def test_unfit_text_is_found(text, subject):
    assert find_unfit(text).subject == subject


@pytest.mark.parametrize(
    "text",
    [
        "Ana sees 3 shooting stars and shoots 4 baskets.",
        "The class has 4 bass, 3 grapes, 2 peacocks and 5 dice.",
        "Dick Whittington reads Moby Dick in Essex and Scunthorpe.",
        "Killer whales swim past the glue guns and the root beer.",
        "She dyes 3 scarves for the Day of the Dead tug-of-war.",
        "The firefighter has begun to pull 5 weeds with skill.",
        "He slices 4 chicken sandwiches and adds 3 spices.",
        " ".join(names_for("she") + names_for("he")),
    ],
)
def test_innocent_text_passes(text):
    assert find_unfit(text) is None


def test_some_words_are_unfit_only_as_a_whole_topic():
    assert find_unfit_subject("Weed").subject == "drugs"
    assert find_unfit_subject("treasure hunting") is None


@pytest.mark.parametrize("topic", ["Battles", "the army", "prisons", "muskets", "mojitos", "autopsies", "fat kids"])
def test_unfit_topics_are_found_in_any_form(topic):
    assert find_unfit_subject(topic)


@pytest.mark.parametrize("topic", ["army ants", "monkey bars", "pots", "canals", "scotch tape", "killer whales"])
def test_a_topic_is_not_unfit_for_holding_such_a_word(topic):
    assert find_unfit_subject(topic) is None
