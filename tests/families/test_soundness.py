"""Whatever an author edits, an instance that says "verified" has the right key."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen import InputError, check
from mwpgen.items.families import Family, sample
from mwpgen.items.families.people import PRONOUNS, built_in

GETS = "Ana has {a} pens. She gets {b} more pens. How many pens does she have now?"
BOXES = "Ana has {a} eggs. Each box holds {b} eggs. How many boxes does she need?"
SHARES = "Ana shares {a} pens equally among {b} friends. How many pens does each friend get?"
SMALL = {"a": range(10), "b": range(10)}


def everything(family):
    return sample(family, 100_000, seed=1).instances


@pytest.mark.parametrize(
    ("stem", "key", "variables", "fields"),
    [
        (GETS, "a - b", SMALL, {}),
        (GETS, "a * b", {"a": [2], "b": [2]}, {}),
        (GETS, "2 * a", SMALL, {"constraints": ["a == b", "a > 1"]}),
        (GETS, "a + b + floor(a / 9000)", {"a": range(2, 9001), "b": range(2, 9)}, {}),
        (GETS, "min(a + b, 17)", SMALL, {}),
        (GETS, "a * b", {"a": [0, 1, 2], "b": [0, 2]}, {}),
        (GETS.replace("gets {b} more", "loses {b}"), "a + b", SMALL, {}),
        (GETS.replace("{b} more", "{b} dozen more"), "a + b", SMALL, {}),
        (GETS.replace(" How", " She gets 2 more pens. How"), "a + b", SMALL, {}),
        (BOXES, "a / b", {"a": range(10, 50), "b": range(2, 9)}, {}),
        (BOXES, "floor(a / b)", {"a": range(10, 50), "b": range(2, 9)}, {}),
        ("Ana has {a} pens. She {does} {b} pens. How many pens does she have now?", "a + b",
         SMALL | {"does": ["buys", "finds", "loses"]}, {}),
        ("Ana has {a} {things}. She eats {b} eggs. How many eggs does she have left?", "a - b",
         SMALL | {"things": ["eggs", "dozen eggs"]}, {}),
    ],
)  # fmt: skip
def test_a_wrong_key_is_refused_on_load(family, stem, key, variables, fields):
    with pytest.raises(InputError, match=r"Model m: The key is .* but the story gives"):
        family(stem, key, variables, **fields)


def test_a_key_that_is_wrong_in_one_rare_case_never_reaches_an_instance(family):
    rare = ["whole(a / b) or a == 9973"]
    with pytest.raises(InputError, match="9,973 eggs"):
        everything(family(BOXES, "a / b", {"a": range(2, 12_000), "b": [2]}, constraints=rare))


def test_a_division_may_stand_for_a_rounding_that_changes_nothing(family):
    drawn = everything(family(BOXES, "a / b", {"a": range(10, 50), "b": [5]}, constraints=["whole(key)"]))
    assert sorted(int(one.answer) for one in drawn) == list(range(2, 10))


@pytest.mark.parametrize(
    ("slot", "message"),
    [
        ("{b}0", "runs into"),
        ("1{b}", "runs into"),
        ("{b}{b}", "runs into"),
        ("{b}.5", "runs into"),
        ("{b},000", "runs into"),
        ("{b + 1}", "is a formula"),
        ("{b} ½", "does not (read|pass)"),
        ("some", "does not show the variable b"),
        ("about {b}", "does not pass"),
    ],
)
def test_a_number_that_pupils_would_read_otherwise_is_refused(family, slot, message):
    with pytest.raises(InputError, match=message):
        family(GETS.replace("{b}", slot), "a + b", {"a": range(2, 9), "b": range(2, 9)})


def test_one_unreadable_word_in_a_long_list_is_found(family):
    verbs = ["buys", "finds", "gets", "wins", "imagines"]
    things = [f"{colour} {thing}" for colour in ("red", "blue", "green") for thing in ("pens", "hats", "cups", "cars")]
    stem = (
        "{person} has {a} {things}. {person.they} {does} {b} {things}. How many {things} does {person.they} have now?"
    )
    with pytest.raises(InputError, match=r"imagines?.*own: true"):
        family(stem, "a + b", SMALL | {"does": verbs, "things": things, "person": "person"})


@pytest.mark.parametrize(
    ("stem", "key", "variables"),
    [
        ("Ana has {a} pens. She loses {b} pens. Then she finds {c} pens. How many pens does she have now?",
         "a - b + c", {"a": range(7), "b": range(7), "c": range(4)}),
        ("Ana has {a} cups of milk. She uses {b} cups each day. How many days will the milk last?", "a / b",
         {"a": range(2, 20), "b": range(2, 6)}),
        (SHARES, "a / b", {"a": range(25), "b": range(6)}),
        (BOXES, "ceil(a / b)", {"a": range(20), "b": range(5)}),
        ("Ana has {a} pens. She has {b} more pens than Bo. How many pens does Bo have?", "a - b", SMALL),
        ("A hat costs ${a}. It is {b}% off. What is the sale price?", "a - b% * a",
         {"a": {"type": "decimal", "min": 0.9, "max": 1.1, "step": 0.02}, "b": [0, 1, 25, 50, 100, 150]}),
        ("Ana has {a} pens. She sells {n}/{d} of them. How many pens does she sell?", "n/d * a",
         {"a": range(1, 9), "n": range(5), "d": range(5)}),
        ("Ana has {a} red pens and {b} blue pens. She has {c} pens in all. She loses 2 pens. How many pens are left?",
         "a + b - 2", {"a": range(2, 5), "b": range(2, 5), "c": range(4, 9)}),
    ],
)  # fmt: skip
def test_with_no_constraints_only_what_the_checker_verifies_is_drawn(family, stem, key, variables):
    drawn = everything(family(stem, key, variables))
    assert len(drawn) >= 9
    for one in drawn:
        found = check(one.text, one.equation)
        assert (found.verdict, found.reading.value, found.reading.unit) == ("verified", Fraction(one.answer), one.unit)


def test_the_checkers_conditions_reject_no_more_than_the_checker_does(family):
    drawn = everything(family(SHARES, "a / b", {"a": range(2, 60), "b": range(2, 10)}))
    expected = {(a, b) for a, b in product(range(2, 60), range(2, 10)) if a % b == 0}
    assert {(int(one.values["a"]), int(one.values["b"])) for one in drawn} == expected


VERBS = {"buys": 1, "finds": 1, "loses": -1, "sells": -1}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(sorted(VERBS)), min_size=1, max_size=2, unique=True),
    st.sampled_from(["a + b", "a - b", "a * b", "b + a", "2 * a", "a", "a + b - 1", "a + 2"]),
    st.lists(st.integers(0, 4), min_size=1, max_size=3, unique=True),
    st.lists(st.integers(0, 4), min_size=1, max_size=3, unique=True),
)
def test_any_edit_is_refused_or_right(family, verbs, key, firsts, seconds):
    stem = "Ana has {a} pens. She {does} {b} pens. How many pens does she have now?"
    try:
        drawn = everything(family(stem, key, {"a": firsts, "b": seconds, "does": verbs}))
    except InputError:
        return
    for one in drawn:
        assert int(one.answer) == int(one.values["a"]) + VERBS[one.values["does"]] * int(one.values["b"]) >= 0


def test_a_model_changed_in_memory_is_checked_too(family):
    model = replace(family().models[0], key="a + b")
    with pytest.raises(InputError, match="the story gives a - b"):
        sample(Family("test", (model,)), 1)


def test_every_built_in_name_reads_as_the_others_do():
    story = "{0} has 9 flowers. Bo gives {0} 4 flowers. How many flowers does {0} have now?"
    names = [name for pronoun in PRONOUNS for name in built_in(pronoun)]
    assert [name for name in names if check(story.format(name), "x = 9 + 4").verdict != "verified"] == []


@pytest.mark.parametrize(
    ("solution", "message"),
    [
        (["{a} + {b} = {key}"], "not true for all values"),
        (["{a} pears plus {b} pears is {key} pears"], "not true for all values"),
        (["{a} − {b} = {a + b}"], "not true for all values"),
        (["52 − 38 = 14"], "must be the key"),
        (["{a} + {b} = {a + b}"], "must be the key"),
        (["{a} − {b} = {key}, so the answer is {b}"], "must be the key"),
        (["Work out {a} × {b}.", "The answer is {key}."], "neither given"),
        (["{a} ÷ {b} = {key} remainder {b}"], "not true"),
        (["{a} − {b} = {key} apples"], "asks for pears"),
    ],
)
def test_a_wrong_solution_is_refused(family, solution, message):
    with pytest.raises(InputError, match=message):
        family(solution=solution)


@pytest.mark.parametrize(
    "solution",
    [
        ["Step 1: {person} starts with {a} pears.", "{a} pears − {b} pears = {key} pears."],
        ["{b} + x = {a}", "x = {a} - {b} = {key}"],
        ["Take {b} from {a}. {a} minus {b} is {key}, so {person} has {key} pears left."],
        ["({a} − 10) − ({b} − 10) = {key} pears"],
    ],
)
def test_a_right_solution_may_be_worded_freely(family, solution):
    instance = sample(family(solution=solution), 1, seed=1).instances[0]
    assert instance.answer in instance.solution[-1]


@pytest.mark.parametrize(
    ("fields", "message"),
    [({"unit": "apples"}, "asks for pears"), ({"equation": "x - b = a"}, "does not give the key")],
)
def test_a_stale_unit_or_equation_is_refused(family, fields, message):
    with pytest.raises(InputError, match=message):
        family(**fields)


def test_an_author_may_vouch_for_what_cannot_be_read_but_not_for_a_wrong_key(family):
    stem = "A number is {a} more than the mean of {b} and itself. What is it?"
    with pytest.raises(InputError, match="own: true"):
        family(stem, "2 * a + b", SMALL)
    assert {one.verdict for one in everything(family(stem, "2 * a + b", SMALL, own=True))} == {"unchecked"}
    with pytest.raises(InputError, match="the checker can read it"):
        family(key="a + b", own=True)


def test_nobody_is_they_where_that_could_be_misread(family):
    stem = "{p} has {a} pears. Bo gives {p.them} {b} pears. How many pears does {p.they} have now?"
    drawn = sample(family(stem, "a + b", {"a": range(2, 9), "b": range(2, 9), "p": "person"}), 49, recheck=True)
    assert drawn.complete
    assert not any(" them " in one.text for one in drawn.instances)
    assert 'cannot be verified with "they"' in drawn.notes[0]


@pytest.mark.parametrize(
    "line",
    [
        "Add {a} and {b} to get {key} pears",
        "The sum of {a} and {b} is {key}.",
        "{a} − {b} = ${key}",
        "{a} − {b} = {key}%",
    ],
)
def test_a_step_with_the_wrong_operation_or_sign_is_refused(family, line):
    with pytest.raises(InputError, match="solution"):
        family(solution=[line])


def test_a_step_may_be_told_in_words(family):
    (one,) = sample(family(solution=["Subtract {b} from {a} to get {key} pears."]), 1).instances
    assert one.solution[0].endswith(f"{one.key}.")
