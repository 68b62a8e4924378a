"""Printing, solving and equivalence."""

import random
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mwpgen.equation import Call, Name, Op, evaluate, format_value, parse_equation, parse_numeral, show
from mwpgen.equation.algebra import fingerprint, identical
from mwpgen.equation.equivalence import gives
from mwpgen.equation.solving import isolate

seeded = settings(derandomize=True, deadline=None, max_examples=200)
rng = random.Random(0)
POINTS = [{name: Fraction(rng.randint(2, 10**6), rng.randint(2, 999)) for name in "abc"} for _ in range(4)]
LETTERS = st.sampled_from("abc").map(Name)
NUMBERS = st.sampled_from(["1", "2", "12", "2.5", "3/4", "7/4", "1 1/2"]).map(parse_numeral)


def trees(leaves, size):
    return st.recursive(
        leaves,
        lambda inner: (
            st.builds(Op, st.sampled_from(["+", "-", "*", "/", "mod"]), inner, inner)
            | st.builds(Call, st.sampled_from(["ceil", "floor", "neg"]), inner)
        ),
        max_leaves=size,
    )


def values(expr):
    try:
        return [evaluate(expr, point) for point in POINTS]
    except ZeroDivisionError:
        return assume(False)


def solution(text):
    return parse_equation(text).solution


@seeded
@given(trees(LETTERS | NUMBERS, 6))
def test_what_is_shown_parses_back_to_the_same_values(expr):
    assert values(expr) == values(solution(f"x = {show(expr)}"))


@seeded
@given(st.fractions(-999, 999, max_denominator=200), st.sampled_from(["decimal", "fraction", "mixed", "percent"]))
def test_a_value_is_written_exactly(value, form):
    assert evaluate(solution(f"x = {format_value(value, form)}")) == value


@seeded
@given(st.lists(st.tuples(st.sampled_from("+-*/"), st.booleans(), LETTERS | NUMBERS), max_size=5))
def test_isolating_the_unknown_solves_the_equation(layers):
    side = Name("x")
    for op, on_left, other in layers:
        side = Op(op, side, other) if on_left else Op(op, other, side)
    point = POINTS[0] | {"d": Fraction(1009, 7)}
    found = evaluate(isolate(side, Name("d"), "x"), point)
    assert evaluate(side, point | {"x": found}) == point["d"]


@seeded
@given(trees(LETTERS, 3), trees(LETTERS, 3))
def test_different_functions_are_never_identical(first, second):
    if values(first) != values(second):
        assert not identical(first, second)
    assert identical(first + second, second + first)
    assert fingerprint(first * second) == fingerprint(second * first)


def test_a_reading_gives_only_equations_that_agree_with_it_on_other_numbers():
    shapes = [
        grouping.replace("p", first).replace("q", second)
        for grouping in ("({} p {}) q {}", "{} p ({} q {})")
        for first in "+-*/"
        for second in "+-*/"
    ]
    # With these numbers many different shapes have equal values: 6 - 3 - 2 is 6 / 3 / 2.
    for numbers in ((6, 3, 2), (4, 2, 1)):
        for read in shapes:
            for asked in shapes:
                same = values(solution(read.format(*"abc"))) == values(solution(asked.format(*"abc")))
                assert gives(solution(read.format(*numbers)), parse_equation(asked.format(*numbers))) == same


@pytest.mark.parametrize(
    ("reading", "equation", "expected"),
    [
        ("2 + 2", "x = 2 * 2", False),
        ("8 - 3", "x = 5", False),
        ("8 - 3", "x = 9 - 4", False),
        ("8 - 3", "3 + x = 8", True),
        ("8 - 3", "x = a - b", True),
        ("8 - 3", "x = a + b", False),
        ("3 * 4 + 3 * 5", "x = 3 * 5 + 4 * 3", True),
        ("3 * (4 + 5)", "x = 3 * 4 + 3 * 5", True),
        ("3 * 5", "x = 5 + 5 + 5", True),
        ("1 1/4 - 1/2", "x = 5/4 - 1/2", True),
        ("20% * 50", "x = 50 * 20 / 100", True),
        ("ceil(24 / 4)", "x = floor(24 / 4)", False),
    ],
)
def test_equal_values_are_not_enough(reading, equation, expected):
    assert gives(solution(reading), parse_equation(equation)) is expected
