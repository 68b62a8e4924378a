"""`new_family`, with a writer that replays stories."""

import pytest

from mwpgen import InputError, check
from mwpgen.generation.families import new_family
from mwpgen.generation.family_drafts import Draft
from mwpgen.items.families import dump_family, parse_family, sample

SOURCE = "Ana has 52 pears. She sells 38. How many are left?"


@pytest.fixture
def new(replayed_model, replayer):
    def make(*args, edit=str, **options):
        return new_family(*args, **{"seed": 1, "model": replayed_model, "writer": replayer(edit)} | options)

    return make


def test_an_equation_gives_siblings_with_the_same_features(new):
    made = new("x = a + b", topics=["pirates", "farm"], n=4)
    assert made.complete
    assert {model.topic for model in made.family.models} == {"pirates", "farm"}
    drawn = sample(parse_family(dump_family(made.family)), 40, seed=1).instances
    assert len({(str(one.features), one.situation) for one in drawn}) == 1
    assert all(check(one.text, one.equation).verdict == one.verdict == "verified" for one in drawn)
    assert new("x = a + b", topics=["pirates", "farm"], n=4).family == made.family


def test_a_standard_gives_models_within_its_limits(new):
    made = new(standard="1.OA.1", topics="farm", n=3)
    assert {model.standard for model in made.family.models} == {"1.OA.A.1"}
    assert max(int(one.answer) for one in sample(made.family, 500).instances) <= 20


def test_a_number_beside_letters_is_kept(new):
    assert all("12" in one.equation for one in sample(new("x = a + 12", topics="farm", n=1).family, 20).instances)


def test_a_users_problem_gets_siblings(new):
    source, sibling = new(source=SOURCE, topics="farm", n=2).family.models
    assert dict(sibling.provenance).items() >= {"relation": "sibling", "of": source.id}.items()
    assert (sibling.key, sibling.situation, sibling.example) == (source.key, source.situation, source.example)


def test_a_variant_has_the_same_setting_and_other_maths(new):
    source, variant = new("x = a - b", topics="farm", n=1, variants=1).family.models
    assert dict(variant.provenance)["relation"] == "variant"
    assert (source.key, variant.key) == ("a - b", "a + b")
    assert source.variables[2].values == variant.variables[2].values != ()


def test_a_story_that_the_checker_rejects_never_enters(new):
    made = new(
        "x = a + b", topics="farm", n=2, edit=lambda story: story.replace("gets", "loses").replace("gives", "shows")
    )
    assert (made.family, made.complete) == (None, False)
    assert "Only 0 of 2" in made.notes[-1]


def test_a_users_problem_alone_needs_no_writer():
    assert new_family(source=SOURCE, model="no such folder").complete


@pytest.mark.parametrize(
    "options",
    [{}, {"equation": "x = a + b", "n": 0}, {"source": SOURCE, "vary": ["size"]}, {"source": SOURCE, "id": "1 2"}],
)
def test_bad_requests(options):
    with pytest.raises(InputError):
        new_family(**options)


def test_siblings_have_the_unknown_in_the_same_place():
    stories = (
        "Ana has 52 pears. She sells 38 pears. How many pears are left?",
        "Bo has 52 figs. He eats 38 of the figs. How many figs does he have now?",
        "Ana had 52 pears. She sold some pears. Now she has 38 pears. How many pears did she sell?",
    )
    source, sibling, other = (Draft(new_family(source=story).family.models[0], "").difficulty for story in stories)
    assert source == sibling != other


@pytest.mark.parametrize(
    ("story", "situation"),
    [
        ("Ana puts 42 pears equally into 6 bags. How many pears are in each bag?", "equal-groups"),
        ("A library had 604 books. Students borrowed 258. How many books are in the library now?", "take-from"),
        ("Ana had 18 pears. She picked some more pears. Now she has 46 pears. How many pears did she pick?", "add-to"),
    ],
)
def test_the_situation_fits_the_maths(story, situation):
    assert new_family(source=story).family.models[0].situation == situation


def test_a_note_says_when_siblings_share_their_scene(new):
    assert "share" in " ".join(new("x = a + b", topics="dinosaurs", n=8).notes)
    assert "share" not in " ".join(new("x = a + b", topics=["pirates", "farm"], n=4).notes)
