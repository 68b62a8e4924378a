"""Nouns, verbs, units and names."""

import pytest

from mwpgen.language import nouns, verbs
from mwpgen.language.names import names_for, pronoun_for
from mwpgen.language.units import find_unit

NOUNS = """pear/pears box/boxes berry/berries toy/toys cookie/cookies child/children person/people mouse/mice foot/feet
sheep/sheep goldfish/goldfish leaf/leaves bookshelf/bookshelves knife/knives glove/gloves potato/potatoes piano/pianos
shoe/shoes bus/buses glass/glasses house/houses peach/peaches snowman/snowmen human/humans pie/pies movie/movies"""
VERBS = """bake bakes baked baked baking; carry carries carried carried carrying; drop drops dropped dropped dropping
eat eats ate eaten eating; have has had had having; wash washes washed washed washing; play plays played played playing
visit visits visited visited visiting; begin begins began begun beginning; see sees saw seen seeing"""
FORMS = ("base", "third", "past", "participle", "ing")


@pytest.mark.parametrize("pair", NOUNS.split())
def test_noun_forms(pair):
    one, many = pair.split("/")
    assert (nouns.plural(one), nouns.singular(many), nouns.singular(one)) == (many, one, one)


def test_categories_are_inherited_and_synonyms_meet():
    assert {"bird", "animal"} <= nouns.categories("robin")
    assert "robin" not in nouns.categories("bird")
    assert nouns.canonical("kid") == nouns.canonical("child")


@pytest.mark.parametrize("row", VERBS.replace("\n", ";").split(";"))
def test_verb_forms(row):
    assert [verbs.inflect(row.split()[0], form) for form in FORMS] == row.split()


def test_a_particle_stays_after_its_verb():
    assert verbs.inflect("dig up", "past") == "dug up"


def test_every_form_of_every_verb_leads_back_to_it():
    for verb in {verb.split()[0] for verb in verbs.classes()}:
        for form in FORMS:
            assert form in verbs.forms()[verbs.inflect(verb, form)][verb]


def test_no_verb_both_gains_and_loses():
    gains, losses = {"gather", "make", "receive", "buy"}, {"consume", "lose", "give", "sell"}
    assert [verb for verb, kinds in verbs.classes().items() if kinds & gains and kinds & losses] == []


@pytest.mark.parametrize(
    ("large", "small", "factor"),
    [
        *(
            ("ft", "inch", 12),
            ("mile", "foot", 5280),
            ("km", "meter", 1000),
            ("pound", "ounce", 16),
            ("ton", "lb", 2000),
        ),
        *(("gallon", "cup", 16), ("liter", "ml", 1000), ("week", "hour", 168), ("dollar", "cent", 100)),
        *(("square yard", "square foot", 9), ("cubic meter", "cubic cm", 10**6)),
    ],
)
def test_units_convert_exactly(large, small, factor):
    large, small = find_unit(large), find_unit(small)
    assert (large.dimension, large.system, large.size) == (small.dimension, small.system, small.size * factor)


def test_units_with_no_exact_factor_are_in_different_systems():
    for first, second in (("meter", "foot"), ("month", "day"), ("euro", "dollar")):
        assert find_unit(first).system != find_unit(second).system
    assert find_unit("pear") is None


@pytest.mark.parametrize("pronoun", ["she", "he"])
def test_each_name_has_one_pronoun(pronoun):
    assert {pronoun_for(name.lower()) for name in names_for(pronoun)} == {pronoun}
    assert pronoun_for("table") == ""


def test_a_name_that_has_no_plural_keeps_its_capital():
    assert nouns.plural("Pokémon") == "Pokémon"
