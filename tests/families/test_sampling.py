"""Sampling: seeded, exact, without repeats, and isomorphic."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwpgen import InputError
from mwpgen.items.families import Instance, inspect_family, load_family, sample
from mwpgen.items.families.shuffling import shuffled

EXAMPLES = Path(__file__).parents[2] / "examples"
BAGS = "{person} has {a} bags with {b} pens in each. How many pens does {person.they} have?"


def ids(sampling):
    return [instance.id for instance in sampling.instances]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(1, 9000), st.text(max_size=3))
def test_a_shuffle_holds_every_number_once(size, seed):
    assert sorted(np.concatenate(list(shuffled(size, ascii(seed))))) == list(range(size))


def test_a_seed_gives_the_same_instances_and_a_longer_sample_extends_them(family):
    pears = family()
    assert sample(pears, 300, seed=1).instances[:40] == sample(pears, 40, seed=1).instances
    assert ids(sample(pears, 40, seed=1)) != ids(sample(pears, 40, seed=2))


def test_stored_ids_never_change():
    first = sample(load_family(EXAMPLES / "fractions.yaml"), 1, seed=1).instances[0]
    assert (first.id, first.equation) == ("broad-bcd50a9db80f24", "x = 3/8 + 5/8")


def test_ids_outlast_rewording_and_new_constraints(family):
    def by_values(family):
        return {(i.values["a"], i.values["b"]): i.id for i in sample(family, 10_000).instances}

    before = family(example={"a": 52, "b": 38})
    model = before.models[0]
    edited = replace(model, stem=model.stem.replace("sells", "eats"), constraints=("a > b + 12",))
    after = by_values(replace(before, models=(edited,)))
    assert len(after) > 100
    assert after.items() < by_values(before).items()


def test_500_of_36_gives_36_and_says_so(family):
    drawn = sample(family(BAGS, "a * b", {"a": range(2, 8), "b": range(2, 8), "person": "person"}), 500, seed=1)
    assert len({(one.values["a"], one.values["b"]) for one in drawn.instances}) == len(drawn.instances) == 36
    assert not drawn.complete
    assert "only 36 instances" in drawn.notes[-1]


def test_a_retake_repeats_nothing(family):
    bags = family(BAGS, "a * b", {"a": range(2, 8), "b": range(2, 8), "person": "person"})
    first = ids(sample(bags, 20, seed=1))
    second = sample(bags, 20, seed=1, exclude=first)
    assert len({*first, *ids(second)}) == 36 == 20 + len(second.instances)


def test_a_copied_model_repeats_nothing(family):
    bags = family(BAGS, "a * b", {"a": range(2, 8), "b": range(2, 8), "person": "person"})
    twice = replace(bags, models=(*bags.models, replace(bags.models[0], id="copy")))
    assert len(sample(twice, 500, seed=1).instances) == 36


@pytest.mark.parametrize(("example", "borrows"), [({"a": 52, "b": 38}, True), ({"a": 58, "b": 32}, False)])
def test_instances_share_the_examples_digits_and_regrouping(family, example, borrows):
    drawn = sample(family(example=example, variables={"a": range(5, 300)}), 10_000).instances
    pairs = {(int(one.values["a"]), int(one.values["b"])) for one in drawn}
    assert pairs == {
        (a, b) for a in range(10, 100) for b in range(10, 61) if a - b >= 10 and (a % 10 < b % 10) == borrows
    }


def test_features_are_held_with_no_example_unless_declared_to_vary(family):
    def regroupings(**fields):
        return {int(i.values["a"]) % 10 < int(i.values["b"]) % 10 for i in sample(family(**fields), 200).instances}

    assert len(regroupings()) == 1
    assert len(regroupings(vary=["regrouping"])) == 2
    assert "example does not fit" in sample(family(example={"a": 520, "b": 38}), 1).notes[0]


def test_like_denominators_are_held(family):
    fraction = {"type": "fraction", "denominators": [4, 6, 8], "reduced": False}
    stem = "Ana walks {a} miles. Then she walks {b} miles. How many miles does she walk in all?"
    like = family(stem, "a + b", {"a": fraction, "b": fraction}, vary=[], example={"a": "2/8", "b": "3/8"})
    drawn = sample(like, 1000).instances
    assert len(drawn) == 3 + 10 + 21
    assert all(one.values["a"][-1] == one.values["b"][-1] and Fraction(one.answer) < 1 for one in drawn)


def test_systematic_sampling_is_even_across_radicals_and_loses_nothing(family):
    radical = {"b": {"type": "whole", "values": [5, 15, 45], "role": "radical"}}
    pears = family(variables=radical, vary=["regrouping"])
    drawn = sample(pears, 60, seed=1, systematic=True).instances
    assert set(Counter((one.values["b"], one.features["regrouping"]) for one in drawn).values()) == {10}
    assert set(ids(sample(pears, 1000, systematic=True))) == set(ids(sample(pears, 1000)))


@pytest.mark.parametrize(
    ("constraints", "culprit"),
    [
        (["a > b", "b > 1000000", "a != 30"], "meets `b > 1000000`."),
        (["a > b", "a != 30", "a < b"], "meets `a > b` and `a < b` together."),
    ],
)
@pytest.mark.parametrize("most", [99, 900_000])
def test_impossible_constraints_are_named(family, constraints, culprit, most):
    with pytest.raises(InputError) as error:
        family(constraints=constraints, variables={"a": range(20, most), "b": range(10, most)})
    assert str(error.value).endswith(culprit)


def test_a_huge_space_is_sampled_exactly_and_its_size_estimated(family):
    big = range(10**8, 10**9)
    huge = family(BAGS, "a * b", {"a": big, "b": range(10**4, 10**5), "person": "person"}, constraints=["a mod 2 == 0"])
    assert all(int(i.answer) == int(i.values["a"]) * int(i.values["b"]) for i in sample(huge, 500).instances)
    report = inspect_family(huge).models[0]
    assert not report.exact
    assert report.size == pytest.approx(len(big) * 90_000 / 2, rel=0.01)


def test_an_instance_survives_json(family):
    instance = sample(family(), 1, choices=4).instances[0]
    assert Instance.from_dict(instance.as_dict() | {"seed": 1}) == instance


def test_sampling_loads_no_language_model():
    code = (
        "import sys; from mwpgen.items.families import load_family, sample;"
        f"sample(load_family({str(EXAMPLES / 'dinosaurs.yaml')!r}), 5, choices=4);"
        "print({'mwpgen.generation', 'torch', 'ctranslate2', 'onnxruntime', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
