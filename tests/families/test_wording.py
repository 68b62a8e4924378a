"""Agreement, and the formulas that templates and constraints are made of."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen import InputError
from mwpgen.equation import Name, evaluate
from mwpgen.items.families import sample
from mwpgen.items.families.columns import Column
from mwpgen.items.families.draws import Draws
from mwpgen.items.families.formulas import parse_formula
from mwpgen.items.families.pronouns import agree_with

SCOPE = {"a": Name("a"), "b": Name("b")}


def texts(family, stem, **variables):
    return {one.text for one in sample(family(stem, "1 + 1", variables, own=True), 100).instances}


def value(formula, a=0, b=0):
    numbers = {name: Column(*np.array([Fraction(v).as_integer_ratio()]).T) for name, v in (("a", a), ("b", b))}
    column = Draws(1, numbers, {}).value(parse_formula(formula, SCOPE))
    return column.at(0) if column.defined[0] else None


def test_nouns_verbs_and_articles_agree_with_numbers(family):
    assert texts(family, "There are {a} {things}. {a} {things} are red.", a=[1, 2], things=["boxes", "mice"]) == {
        "There is 1 box. 1 box is red.",
        "There are 2 boxes. 2 boxes are red.",
        "There is 1 mouse. 1 mouse is red.",
        "There are 2 mice. 2 mice are red.",
    }
    assert texts(family, "A {a}-foot rope.", a=[7, 8, 11, 80, 110, 18000]) == {
        *(f"A {n}-foot rope." for n in (7, 110)),
        *(f"An {n}-foot rope." for n in (8, 11, 80, "18,000")),
    }
    fractions = {"type": "fraction", "values": ["1/2", "1", "5/4"]}
    assert texts(family, "Use {a} cups and {a} pies.", a=fractions) == {
        "Use 1/2 cup and 1/2 pie.",
        "Use 1 cup and 1 pie.",
        "Use 1 1/4 cups and 1 1/4 pies.",
    }


def test_words_have_forms_and_companions(family):
    words = [{"word": "eggs", "box": "cartons"}, {"word": "octopi", "one": "octopus", "box": "{a} tanks"}]
    assert texts(family, "{things} go in {things.box}. Take a {things.one}.", things=words) == {
        "Eggs go in cartons. Take an egg.",
        "Octopi go in {a} tanks. Take an octopus.",
    }


def test_money_and_chosen_forms(family):
    prices = {"type": "decimal", "values": [-2.5, 1, 1200.05]}
    assert texts(family, "${a} {a:is|are} {{due}}.", a=prices) == {
        "-$2.50 are {due}.",
        "$1 is {due}.",
        "$1,200.05 are {due}.",
    }


@pytest.mark.parametrize("stem", ["{p.they} has {p.their} bag and carries it. Does {p.they} like {p}?",
                                  "{p.they} have {p.their} bag and carry it. Do {p.they} like {p}?"])  # fmt: skip
def test_verbs_agree_with_he_she_and_they(family, stem):
    people = [{"name": name, "pronoun": pronoun} for name, pronoun in (("Zoë", "she"), ("李明", "he"), ("Sam", "they"))]
    assert texts(family, stem, p={"type": "person", "values": people}) == {
        "She has her bag and carries it. Does she like Zoë?",
        "He has his bag and carries it. Does he like 李明?",
        "They have their bag and carry it. Do they like Sam?",
    }


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (
            "Then ",
            " also buys 3 pens, eats 2 and then gives 1 away.",
            "Then they also buy 3 pens, eat 2 and then give 1 away.",
        ),
        ("", " was at home.", "they were at home."),
        ("", " puts 3 seeds and plants in a box.", "they put 3 seeds and plants in a box."),
        ("", " has 3 and Bo has 4 and eats 2.", "they have 3 and Bo has 4 and eats 2."),
        ("How many did ", " get?", "How many did they get?"),
        ("If ", " sells 3, how many are left?", "If they sell 3, how many are left?"),
        ("", " knits 3 hats. Bo eats 2.", "they knit 3 hats. Bo eats 2."),
    ],
)
def test_they_takes_plural_verbs(before, after, expected):
    assert "they".join(agree_with(before, "they", after)) == expected


def test_two_people_have_different_initials_and_a_clear_pronoun(family):
    stem = "{p} has {a} pens. {q} gives {p.them} 3 more pens. How many pens does {p.they} have now?"
    for one in sample(family(stem, "a + 3", {"a": range(2, 300), "p": "person", "q": "person"}), 300).instances:
        assert one.values["p"][0] != one.values["q"][0]
        assert " they " not in one.text


NUMBERS = st.fractions(-(10**12), 10**12, max_denominator=10**4)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    NUMBERS,
    NUMBERS,
    st.sampled_from(["a * a * b - b / a", "ceil(a / b) + floor(-a)", "(a mod b) * b^3", "a% / (a - b)"]),
)
def test_columns_agree_with_fractions_at_any_size(a, b, formula):
    try:
        expected = evaluate(parse_formula(formula, SCOPE), {"a": a, "b": b})
    except ZeroDivisionError:
        expected = None
    assert value(formula, a, b) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("smaller_from_larger(52, 38)", 26),
        ("borrow_without_reducing(52, 38)", 24),
        ("stop_borrow_at_zero(304, 128)", 276),
        ("drop_carry(47, 38)", 75),
        ("drop_carry(4.7, 3.8)", Fraction("7.5")),
        ("carries(995, 7)", 3),
        ("borrows(304, 128)", 2),
        ("digits(1000) + round(2.5) + lcm(4, 6) + min(3, 1/2, 2)", Fraction("19.5")),
    ],
)
def test_functions(formula, expected):
    assert value(formula) == expected


@pytest.mark.parametrize(
    "formula",
    ["__import__('os')", "a.real", "a[0]", "9 ** 9 ** 9", "lambda: 1", "a if b else 1", "1e999", "a > b", "c", "a b",
     "a % b",
     "(" * 240 + "a" + ")" * 240, "-" * 400 + "a", "a + " * 200 + "a", "True", "'a' + 1", "a\0"],
)  # fmt: skip
def test_a_formula_is_arithmetic_and_nothing_else(formula):
    with pytest.raises(InputError):
        parse_formula(formula, SCOPE)


def test_agreement_leaves_the_words_after_the_noun_alone(family):
    half = {"type": "fraction", "values": ["1/2"]}
    assert texts(family, "{a} pounds costs {a} times as much.", a=half) == {"1/2 pound costs 1/2 times as much."}
    assert texts(family, "{a} pen{a:|s} cost{a:s|} less.", a=[1, 2]) == {"1 pen costs less.", "2 pens cost less."}


@pytest.mark.parametrize(
    ("stem", "key", "said"),
    [
        ("Bo buys {a} dozen eggs. How many eggs does he buy?", "a * 12", "1 dozen eggs."),
        ("Bo has {a} games and buys 5 more games. How many games does he have now?", "a + 5", "1 game and"),
    ],
)
def test_one_takes_the_right_noun(family, stem, key, said):
    assert said in sample(family(stem, key, {"a": [1]}), 1).instances[0].text


@pytest.mark.parametrize(
    "stem",
    [
        "Bo shares 12 pens equally among {a} friends. How many pens does each friend get?",
        "A rope is 12 feet long. Bo cuts it into {a} equal pieces. How long is each piece?",
        "{a} friends share 12 pens equally. How many pens does each friend get?",
    ],
)
def test_one_is_left_out_where_the_wording_needs_several(family, stem):
    drawn = sample(family(stem, "12 / a", {"a": range(1, 5)}), 9).instances
    assert sorted(one.values["a"] for one in drawn) == ["2", "3", "4"]


def test_default_steps_write_money_as_money(family):
    price = {"type": "decimal", "values": [1.75]}
    hats = family(
        "A hat costs ${a}. A pen costs ${b}. How much do they cost together?", "a + b", {"a": price, "b": price}
    )
    assert sample(hats, 1).instances[0].solution == ("$1.75 + $1.75 = $3.50",)


def test_keys_steps_and_options_share_one_form(family):
    stem = "A rope is {b} feet long. Bo cuts it into {a} equal pieces. How long is each piece?"
    for one in sample(family(stem, "b / a", {"a": [3, 4], "b": [5, 7]}), 4, choices=4).instances:
        assert one.solution[-1].endswith(one.key)
        assert [f"{option.text} feet" for option in one.options if option.correct] == [one.key]
