"""Multiple choice."""

from collections import Counter
from fractions import Fraction

import pytest

from mwpgen import InputError
from mwpgen.items.families import inspect_family, sample

ABOVE = [
    {"misconception": "smaller-from-larger", "value": "smaller_from_larger(a, b)"},
    {"misconception": "adds-everything", "value": "a + b", "feedback": "{person} sells {b}, so there are fewer."},
]
BELOW = {"misconception": "counts-the-start", "value": "key - 1"}
EITHER_SIDE = [{"misconception": "slips-in-a-column", "value": f"key {sign} 10"} for sign in "-+"]
EXAMPLE = {"a": 52, "b": 38}


def shown(instance):
    return frozenset(option.misconception for option in instance.options) - {None, "filler"}


def position(instance):
    return [option.correct for option in instance.options].index(True)


def rank(instance):
    return sum(Fraction(option.value) < Fraction(instance.answer) for option in instance.options)


@pytest.mark.parametrize("choices", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("distractors", [[], ABOVE, [BELOW, *ABOVE]])
def test_options_are_distinct_ordered_and_balanced(family, choices, distractors):
    drawn = sample(family(distractors=distractors, example=EXAMPLE), 400, seed=1, choices=choices).instances
    for one in drawn:
        values = [Fraction(option.value) for option in one.options]
        assert len(set(values)) == choices
        assert values in (sorted(values), sorted(values, reverse=True))
        assert all(value > 0 and value.denominator == 1 for value in values)
        assert [option.value for option in one.options if option.correct] == [one.answer]
        assert all(option.feedback and option.misconception for option in one.options if not option.correct)
    assert len({shown(one) for one in drawn}) == 1
    assert max(Counter(map(position, drawn)).values()) <= 1.45 * 400 / choices
    assert max(Counter(map(rank, drawn)).values()) <= 1.9 * 400 / choices


def test_a_misconception_gives_its_own_value_and_feedback(family):
    for one in sample(family(distractors=ABOVE[1:], example=EXAMPLE), 20, choices=4).instances:
        added = next(option for option in one.options if option.misconception == "adds-everything")
        assert int(added.value) == int(one.values["a"]) + int(one.values["b"])
        assert added.feedback == f"{one.values['person']} sells {one.values['b']}, so there are fewer."


def test_a_distractor_that_would_pin_the_key_is_left_out_unless_the_author_insists(family):
    pinned = family(distractors=[BELOW, ABOVE[1]], example=EXAMPLE)
    drawn = sample(pinned, 5, choices=4)
    assert shown(drawn.instances[0]) == {"counts-the-start"}
    assert "not shown: 1" in drawn.notes[0]
    assert "position" in inspect_family(pinned).models[0].distractors[1].left_out
    insisted = family(distractors=[BELOW | {"always": True}, ABOVE[1] | {"always": True}], example=EXAMPLE)
    assert shown(sample(insisted, 1, choices=4).instances[0]) == {"counts-the-start", "adds-everything"}


def test_the_key_takes_three_ranks_beside_a_one_sided_misconception_and_four_without(family):
    drawn = sample(family(distractors=[*ABOVE, *EITHER_SIDE], example=EXAMPLE), 600, seed=1, choices=4).instances
    assert {shown(one) for one in drawn} == {frozenset({"smaller-from-larger", "slips-in-a-column"})}
    assert all(0.28 < count / 600 < 0.41 for count in Counter(map(rank, drawn)).values())
    report = inspect_family(family(distractors=EITHER_SIDE, example=EXAMPLE)).models[0]
    assert [one.misconception for one in report.distractors] == ["slips-in-a-column"]
    assert all(0.22 < share < 0.28 for share in (*report.key_ranks, *report.key_positions))


def test_misconceptions_that_vary_leave_every_rank_open(family):
    varied = family(distractors=[BELOW, *ABOVE], example=EXAMPLE, vary=["distractors"])
    drawn = sample(varied, 600, seed=1, choices=4).instances
    assert len({shown(one) for one in drawn}) > 2
    assert all(shown(one) for one in drawn)
    assert all(0.22 < count / 600 < 0.28 for count in Counter(map(rank, drawn)).values())


def test_typed_answers_get_every_misconception_and_the_same_instances(family):
    pears = family(distractors=[*ABOVE, BELOW], example=EXAMPLE)
    drawn = sample(pears, 30, seed=1, mistakes=True).instances
    assert [one.id for one in drawn] == [one.id for one in sample(pears, 30, seed=1).instances]
    assert all(one.options[0].correct and "adds-everything" in shown(one) for one in drawn)
    assert max(len(shown(one)) for one in drawn) == 3


def test_collisions_are_reported_and_never_drawn(family):
    repeats = family(distractors=[{"misconception": "repeats-a-given", "value": "b"}], vary=["digits", "regrouping"])
    report = inspect_family(repeats).models[0]
    assert report.size - report.size_with_choices == len(range(10, 50))
    assert 0 < report.distractors[0].equals_key < 0.05
    assert len(sample(repeats, 10_000, choices=4).instances) == report.size_with_choices


def test_a_tiny_model_still_moves_its_key(family):
    tiny = family(variables={"a": [52, 53], "b": [38, 39]}, distractors=ABOVE)
    assert sorted(map(position, sample(tiny, 4, choices=4).instances)) == [0, 1, 2, 3]


def test_an_id_has_the_same_options_under_any_seed(family):
    pears = family(distractors=ABOVE, variables={"a": range(50, 56)})
    assert set(sample(pears, 999, seed=1, choices=4).instances) == set(sample(pears, 999, seed=2, choices=4).instances)


def test_options_are_written_as_the_key_is(family):
    stem = "Ana buys {a} pens for ${b} each. How much does she spend?"
    prices = family(stem, "a * b", {"a": range(2, 9), "b": {"type": "decimal", "min": 1.05, "max": 3, "step": 0.05}})
    for one in sample(prices, 50, seed=1, choices=4).instances:
        assert one.options[position(one)].text in (one.key, f"{one.key}.00")
        assert len({"." in option.text for option in one.options}) == 1
        assert all(Fraction(option.text.removeprefix("$")) == Fraction(option.value) for option in one.options)


def test_bad_choices_and_unexplained_distractors_are_refused(family):
    with pytest.raises(InputError, match="from 2 to 6"):
        sample(family(), 1, choices=1)
    with pytest.raises(InputError, match="needs feedback"):
        family(distractors=[{"misconception": "my-own", "value": "a"}])


def test_a_unit_fraction_has_fillers_below_it(family):
    stem = "Ana shares 1/2 cup of milk equally among {b} cats. How much milk does each cat get?"
    drawn = sample(family(stem, "1/2 / b", {"b": range(2, 10)}), 8, choices=4).instances
    assert sorted(map(position, drawn)) == [0, 0, 1, 1, 2, 2, 3, 3]


def test_a_model_with_only_fillers_is_named(family):
    assert "filler in: pears" in " ".join(sample(family(), 1, choices=4).notes)
