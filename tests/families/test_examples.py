"""The example families, against brute-force counts."""

from fractions import Fraction
from itertools import product
from math import gcd
from pathlib import Path

import pytest

from mwpgen import check
from mwpgen.items.families import inspect_family, load_family, sample

EXAMPLES = Path(__file__).parents[2] / "examples"
PROPER = [(n, d) for n in range(1, 10) for d in range(2, 11) if n < d]
BROAD = {(*one, *two): Fraction(*one) + Fraction(*two) for one, two in product(PROPER, PROPER)}
NARROW = {v: key for v, key in BROAD.items() if gcd(v[0], v[1]) == gcd(v[2], v[3]) == 1 and v[1] != v[3]}
INCOMES = {
    (r, t, y, w): y + (w - Fraction(r * y, 100)) / Fraction(t, 100)
    for r, t, y, w in product(range(1, 11), range(11, 16), range(10000, 30001, 5000), range(1000, 10001, 1000))
    if Fraction(r * y, 100) < w
}
GRADUATED = {values: key for values, key in INCOMES.items() if key.denominator == 1}


@pytest.mark.parametrize(
    ("file", "model", "names", "expected"),
    [
        ("fractions", "broad", "n1 d1 n2 d2", BROAD),
        ("fractions", "narrow", "n1 d1 n2 d2", NARROW),
        ("graduated-rate", "tax", "r t y w", GRADUATED),
        ("graduated-rate", "commission", "r t y w", GRADUATED),
    ],
)
def test_the_item_space_and_its_keys_match_brute_force(file, model, names, expected):
    family = load_family(EXAMPLES / f"{file}.yaml")
    instances = sample(family, 10_000, seed=1, models=[model]).instances
    drawn = {tuple(int(one.values[name]) for name in names.split()): Fraction(one.answer) for one in instances}
    assert drawn == expected
    assert len(instances) == len(expected)
    report = next(report for report in inspect_family(family).models if report.id == model)
    assert (report.size, report.exact) == (len(expected), True)


@pytest.mark.parametrize("file", ["fractions", "dinosaurs"])
def test_a_fresh_check_verifies_the_printed_text(file):
    for instance in sample(load_family(EXAMPLES / f"{file}.yaml"), 150, seed=2).instances:
        found = check(instance.text, instance.equation)
        assert (found.verdict, found.answer, found.reading.unit) == (instance.verdict, instance.answer, instance.unit)


def test_the_authors_own_models_say_so():
    instances = sample(load_family(EXAMPLES / "graduated-rate.yaml"), 20, seed=1).instances
    assert {(instance.verdict, instance.unit) for instance in instances} == {("unchecked", "dollars")}
